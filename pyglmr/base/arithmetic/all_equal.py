"""Whether two values are the same, exactly or nearly."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from pyglmr.base.vectors.as_is import mode
from pyglmr.base.vectors.attributes import attributes
from pyglmr.base.vectors.classes import classes
from pyglmr.base.vectors.coercion import coerce, na_mask, unfactor
from pyglmr.base.vectors.containers import entries, is_recursive
from pyglmr.base.vectors.names_dims import names
from pyglmr.core.argument_types import RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.values import is_atomic, unpack
from pyglmr.core.vector import Vector
from pyglmr.printing.numbers import format_number


def _same_items(a: Vector, b: Vector) -> bool:
    if a.kind != b.kind or not np.array_equal(na_mask(a), na_mask(b)):
        return False
    return bool(np.array_equal(a.data, b.data, equal_nan=a.kind == "double"))


def _attributes(x: Any) -> dict[str, Any]:
    return dict(sorted((attributes(x) or List()).items(), key=lambda pair: pair[0]))


@mirrors("base", "identical", in_formula=True, returns="flag", hints=("in order",))
def identical(x: RValue, y: RValue) -> bool:
    """Whether two values have the same type, items and attributes: 1 is not `Integer(1)`."""
    if is_atomic(x) and is_atomic(y):
        same = _same_items(unpack(x), unpack(y))
    elif is_recursive(x) and is_recursive(y):
        a, b = entries(x), entries(y)
        same = len(a) == len(b) and all(map(identical, a, b))
    else:
        return x is y
    first, second = _attributes(x), _attributes(y)
    return (
        same
        and list(first) == list(second)
        and all(map(identical, first.values(), second.values()))
    )


def _missing_differences(a: Vector, b: Vector) -> list[str]:
    if np.array_equal(a.missing, b.missing):
        return []
    return [f"'is.NA' value mismatch: {b.missing.sum()} in current {a.missing.sum()} in target"]


def _number_differences(a: Vector, b: Vector, tolerance: float) -> list[str]:
    if len(a) != len(b):
        return [f"Numeric: lengths ({len(a)}, {len(b)}) differ"]
    if found := _missing_differences(a, b):
        return found
    target, current = a.floats(), b.floats()
    if not (differing := (target != current) & ~a.missing).any():
        return []
    gap, scale = np.abs(target - current)[differing].mean(), np.abs(target[differing]).mean()
    relative = np.isfinite(scale) and scale > tolerance
    gap = gap / scale if relative else gap
    kind = "relative" if relative else "absolute"
    return [] if gap <= tolerance else [f"Mean {kind} difference: {format_number(gap)}"]


def _item_differences(a: Vector, b: Vector) -> Iterator[str]:
    a, b = unfactor(a), unfactor(b)
    unit = "string" if a.kind == "character" else "element"
    if len(a) != len(b):
        shared = np.arange(min(len(a), len(b)))
        how = (
            "string compare on first {}"
            if unit == "string"
            else "comparison on first {} components"
        )
        yield f"Lengths ({len(a)}, {len(b)}) differ ({how.format(len(shared))})"
        a, b = a.take(shared), b.take(shared)
    if found := _missing_differences(a, b):
        yield from found
    elif count := int((a.data != b.data).sum()):
        yield f"{count} {unit} mismatch{'es' if count > 1 else ''}"


def _attribute_differences(target: Any, current: Any, check_names: bool) -> Iterator[str]:
    first, second = names(target), names(current)
    if check_names and (first is None) != (second is None):
        has, lacks = ("target", "current") if second is None else ("current", "target")
        yield f"names for {has} but not for {lacks}"
    elif check_names and first is not None:
        yield from (f"Names: {text}" for text in _item_differences(unpack(first), unpack(second)))
    a, b = ({k: v for k, v in _attributes(x).items() if k != "names"} for x in (target, current))
    if a or b:
        found = _differences(List(a) or None, List(b) or None, 1.5e-8, True, True)
        yield from (f"Attributes: < {text} >" for text in found)


def _differences(
    target: Any, current: Any, tolerance: float, check_attributes: bool, check_names: bool
) -> Iterator[str]:
    if mode(target) != mode(current):
        yield f"Modes: {mode(target)}, {mode(current)}"
        kinds = (classes(x)[0].replace("integer", "numeric") for x in (target, current))
        yield "target is {}, current is {}".format(*kinds)
        return
    if check_attributes:
        yield from _attribute_differences(target, current, check_names)
    if is_recursive(target):
        a, b = entries(target), entries(current)
        if len(a) != len(b):
            yield f"Length mismatch: comparison on first {min(len(a), len(b))} components"
        for place, ((name, x), (other, y)) in enumerate(zip(a.items(), b.items(), strict=False), 1):
            title = f"“{name}”" if name and name == other else place
            found = _differences(x, y, tolerance, check_attributes, check_names)
            yield from (f"Component {title}: {text}" for text in found)
    elif not is_atomic(target):
        yield from () if target is current else ("target, current do not match when deparsed",)
    elif (vector := unpack(target)).kind in ("integer", "double"):
        yield from _number_differences(vector, coerce(unpack(current), "double"), tolerance)
    else:
        yield from _item_differences(vector, unpack(current))


@mirrors("base", "all.equal", in_formula=True)
def all_equal(
    target: RValue,
    current: RValue,
    tolerance: float = 1.5e-8,
    *,
    check_attributes: bool = True,
    check_names: bool = True,
) -> Any:
    """True if two values agree within `tolerance`, and else what differs, in words.

    Text counts as true in Python, so test the result with `is_true`.
    """
    if np.size(tolerance) != 1:
        raise PyglmrError("length(tolerance) == 1L is not TRUE: all_equal compares two values only")
    found = list(_differences(target, current, tolerance, check_attributes, check_names))
    return True if not found else found[0] if len(found) == 1 else np.array(found, object)
