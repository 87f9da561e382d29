"""Joining values end to end."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.argument_types import Argument
from pyglmr.base.dates.dates import as_class_of
from pyglmr.base.vectors.coercion import axis, join_vectors, single, texts
from pyglmr.base.vectors.containers import arguments, entries, is_recursive
from pyglmr.core.argument_types import RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.lists import List
from pyglmr.core.times import TIME_TYPES, time_class
from pyglmr.core.values import is_atomic, is_scalar, pack, unpack
from pyglmr.core.vector import Integer, Vector
from pyglmr.printing.items import is_time


def _tag_names(tag: str, names: Any, count: int, alone: bool = False) -> list[Any]:
    """The names of `count` items under an outer name: `a`, or `a1`, `a2`, or `a.x`."""
    inner = [""] * count if names is None else list(names)
    if not tag:
        return inner
    return [
        f"{tag}{'' if alone or count == 1 else place}"
        if name == ""
        else f"{tag}.{'NA' if name is None else name}"
        for place, name in enumerate(inner, 1)
    ]


def _count_unnamed(value: Any) -> int:
    """How many items have no name of their own. R numbers them (a1, a2) if there are several."""
    if not is_recursive(value):
        return len(unpack(value))
    return sum(_count_unnamed(inner) for name, inner in entries(value).items() if not name)


def _align_dates(parts: list[Vector], keeps_class: bool) -> list[Vector]:
    """After a first date `c` reads text as dates. Otherwise dates count as their numbers."""
    if keeps_class and time_class(parts[0]):
        if not is_time(parts[0]):
            return parts
        return [as_class_of(parts[0], one) if one.kind == "character" else one for one in parts]
    return [replace(one, attributes={}) if one.attributes else one for one in parts]


def _flatten_vectors(items: List, use_names: bool, sources: List, keeps_class: bool) -> Vector:
    """One vector from items that are all vectors or NULL, made from `sources` by unlisting."""
    parts = [
        (tag, unpack(value), source)
        for (tag, value), source in zip(items.items(), sources, strict=True)
        if value is not None
    ]
    vector = join_vectors(_align_dates([part for _, part, _ in parts], keeps_class))
    if use_names and len(vector) and any(tag or part.names is not None for tag, part, _ in parts):
        labels: list[Any] = []
        for tag, part, source in parts:
            alone = is_recursive(source) and _count_unnamed(source) == 1
            labels += _tag_names(
                tag, None if part.names is None else texts(part.names), len(part), alone
            )
        vector.index = axis(labels)
    return vector


def _splice_lists(items: List, use_names: bool) -> List:
    """One list from the items of each item."""
    values: list[Any] = []
    names: list[str] = []
    for tag, value in items.items():
        divisible = value is None or is_atomic(value) or is_recursive(value)
        inner = entries(value) if divisible else List([value])
        values += inner
        names += _tag_names(tag, inner.names, len(inner))
    return List(values, names if use_names and any(names) else None)


def _combine_items(items: List, use_names: bool, sources: List | None = None) -> Any:
    if all(value is None for value in items):
        return None
    plain = items.names is None and all(map(is_scalar, items))
    plain = plain and not any(isinstance(value, TIME_TYPES) for value in items)
    if plain and len({isinstance(value, str) for value in items}) == 1:
        return pack(unpack(list(items)))
    if all(value is None or is_atomic(value) for value in items):
        return pack(
            _flatten_vectors(items, use_names, sources or items, keeps_class=sources is None)
        )
    return _splice_lists(items, use_names)


def _extends_doubles(x: Any, item: Any) -> bool:
    """Whether it is the `c(x, item)` by which a loop collects its results."""
    is_number = type(item) in (float, int, Integer, np.float64)
    return is_number and type(x) is np.ndarray and x.ndim == 1 and x.dtype == np.float64


@mirrors("base", "c", in_formula=True, dots="labels", hints=("cannot fail",))
def c(*args: Argument, recursive: bool = False, use_names: bool = True, **kwargs: RValue) -> Any:
    """The arguments end to end: one vector of the widest type, or a list if any argument is one."""
    if len(args) == 2 and not kwargs and _extends_doubles(*args):
        return np.concatenate((args[0], args[1:]))  # type: ignore[arg-type]
    items = arguments(args, kwargs)
    return unlist(items, use_names=use_names) if recursive else _combine_items(items, use_names)


@mirrors(
    "base",
    "list",
    in_formula=True,
    returns="list",
    dots="labels",
    hints=("cannot fail", "keeps arguments"),
)
def list_(*args: Argument, **kwargs: RValue) -> List:
    """R's list of the arguments. Keywords give the items their names."""
    return arguments(args, kwargs)


@mirrors("base", "unlist", in_formula=True)
def unlist(x: RValue, recursive: bool = True, use_names: bool = True) -> Any:
    """The items of a list, and of the lists inside it, in one vector of the widest type."""
    if not is_recursive(x):
        return x
    items = entries(x)
    flat = (
        List([unlist(value, True, use_names) for value in items], items.names)
        if recursive
        else items
    )
    whole = _combine_items(flat, use_names, items)
    if recursive and is_atomic(whole) and any(map(is_recursive, items)):
        # Each item goes straight to the final type: TRUE among text is "TRUE", and never "1".
        return pack(replace(join_vectors([*_leaves(items)]), index=unpack(whole).index))
    return whole


def _leaves(items: List) -> Iterator[Vector]:
    for value in items:
        if is_recursive(value):
            yield from _leaves(entries(value))
        elif value is not None:
            yield replace(unpack(value), attributes={})


@mirrors("base", "append", in_formula=True, hints=("in order",))
def append(x: RValue, values: RValue, after: int | None = None) -> Any:
    """`x` with `values` added at its end, or after its first `after` items."""
    whole = c(x, values)
    if after is None or whole is None:
        return whole
    count = len(entries(x)) if is_recursive(x) else len(unpack(x))
    cut = min(int(single(after, "after")), count)
    return take_items(whole, np.r_[:cut, count : len(whole), cut:count])


def take_items(x: Any, positions: Any) -> Any:
    """The items of a vector or a list at valid 0-based positions, with their names."""
    if not is_recursive(x):
        return pack(unpack(x).take(positions))
    items = entries(x)
    places = positions.tolist()
    return List([items[i] for i in places], items.names and [items.names[i] for i in places])
