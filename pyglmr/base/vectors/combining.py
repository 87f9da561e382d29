"""Joining values end to end."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.base.vectors.coercion import axis, joined, single, texts
from pyglmr.base.vectors.containers import arguments, entries, is_recursive
from pyglmr.core.catalogue import mirrors
from pyglmr.core.lists import List
from pyglmr.core.values import is_atomic, is_scalar, pack, unpack
from pyglmr.core.vector import Vector


def _tagged(tag: str, names: Any, count: int) -> list[Any]:
    """The names of `count` items under an outer name: `a`, or `a1`, `a2`, or `a.x`."""
    inner = [""] * count if names is None else list(names)
    if not tag:
        return inner
    if count == 1 and inner[0] == "":
        return [tag]
    return [
        f"{tag}{place}" if name == "" else f"{tag}.{'NA' if name is None else name}"
        for place, name in enumerate(inner, 1)
    ]


def _flattened(items: List, use_names: bool) -> Vector:
    """One vector from items that are all vectors or NULL."""
    parts = [(tag, unpack(value)) for tag, value in items.items() if value is not None]
    vector = joined([part for _, part in parts])
    if use_names and len(vector) and any(tag or part.names is not None for tag, part in parts):
        labels = [
            _tagged(tag, None if part.names is None else texts(part.names), len(part))
            for tag, part in parts
        ]
        vector.index = axis([name for group in labels for name in group])
    return vector


def _spliced(items: List, use_names: bool) -> List:
    """One list from the items of each item."""
    values: list[Any] = []
    names: list[str] = []
    for tag, value in items.items():
        divisible = value is None or is_atomic(value) or is_recursive(value)
        inner = entries(value) if divisible else List([value])
        values += inner
        names += _tagged(tag, inner.names, len(inner))
    return List(values, names if use_names and any(names) else None)


def _combined(items: List, use_names: bool) -> Any:
    if all(value is None for value in items):
        return None
    plain = items.names is None and all(map(is_scalar, items))
    if plain and len({isinstance(value, str) for value in items}) == 1:
        return pack(unpack(list(items)))
    if all(value is None or is_atomic(value) for value in items):
        return pack(_flattened(items, use_names))
    return _spliced(items, use_names)


@mirrors("base", "c")
def c(*args: Any, recursive: bool = False, use_names: bool = True, **kwargs: Any) -> Any:
    """One vector of the widest type, or a list if any argument is one."""
    items = arguments(args, kwargs)
    return unlist(items, use_names=use_names) if recursive else _combined(items, use_names)


@mirrors("base", "list")
def list_(*args: Any, **kwargs: Any) -> List:
    return arguments(args, kwargs)


@mirrors("base", "unlist")
def unlist(x: Any, recursive: bool = True, use_names: bool = True) -> Any:
    if not is_recursive(x):
        return x
    items = entries(x)
    if recursive:
        items = List([unlist(value, True, use_names) for value in items], items.names)
    return _combined(items, use_names)


@mirrors("base", "append")
def append(x: Any, values: Any, after: Any = None) -> Any:
    whole = c(x, values)
    if after is None or whole is None:
        return whole
    count = len(entries(x)) if is_recursive(x) else len(unpack(x))
    cut = min(int(single(after, "after")), count)
    return taken(whole, np.r_[:cut, count : len(whole), cut:count])


def taken(x: Any, positions: Any) -> Any:
    """The items of a vector or a list at valid 0-based positions, with their names."""
    if not is_recursive(x):
        return pack(unpack(x).take(positions))
    items = entries(x)
    places = positions.tolist()
    return List([items[i] for i in places], items.names and [items.names[i] for i in places])
