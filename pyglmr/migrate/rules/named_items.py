"""Operators on one item of a named vector, such as `coef(m)[2]`.

The item is a Series of one, which keeps the name. pandas would line two of them up by label, so
only the operand whose name R keeps stays a Series, and the other is a plain number.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from pyglmr.migrate.code import Code
from pyglmr.migrate.inference import CallInfo
from pyglmr.migrate.static_types import Kind, Shape, of_items
from pyglmr.migrate.translator import Translator


@dataclass(frozen=True, slots=True)
class NamedItem(Code):
    """A Series of one item, with a shorter way than `.iloc[0]` to write the item alone."""

    alone: Code | None = None


def as_scalar(kind: Kind) -> Kind:
    """The kind of what a Series of one item holds."""
    scalar = of_items([kind], Shape.SCALAR, kind.mode, nonzero=kind.nonzero, tame=kind.tame)
    return replace(scalar, numpy=True, surely_numpy=True)


def without_name(code: Code) -> Code:
    """The plain number, if the value is a Series of one item; else the value."""
    if not code.kind.lone:
        return code
    alone = code.alone if isinstance(code, NamedItem) else None
    return alone or Code(f"{code.atom}.iloc[0]", as_scalar(code.kind))


def note_item_alone(t: Translator, code: Code, given: CallInfo) -> Code:
    """`exp(b[2])` without its name is `exp` of the plain number."""
    item = given.arguments[0][1] if given.arguments else None
    if not (code.kind.lone and item and item.kind.lone):
        return code
    function, _, rest = code.text.partition("(")
    if not rest.startswith(item.text):
        return code
    text = f"{function}({without_name(item)}{rest.removeprefix(item.text)}"
    kind = replace(as_scalar(code.kind), numpy=False, surely_numpy=False)
    return NamedItem(code.text, code.kind, alone=Code(text, kind))


def operate(t: Translator, left: Code, right: Code, write: Callable[[Code, Code], Code]) -> Code:
    """`write(left, right)`, for operands that may be such items."""
    others = [one.kind for one in (left, right) if not one.kind.lone]
    if len(others) == 2:
        return write(left, right)
    if all(kind.shape is Shape.SCALAR for kind in others):
        named = write(left, without_name(right) if left.kind.lone else right)
        alone = write(without_name(left), without_name(right))
        kind = replace(named.kind, lone=True, nonzero=alone.kind.nonzero)
        return NamedItem(named.text, kind, named.binding, alone=alone)
    # Beside a longer vector, R drops the name.
    if t.readings.has_rows(others[0].rows, 2):
        return write(without_name(left), without_name(right))
    return write(left, right)
