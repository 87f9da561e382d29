"""Matching, distinct values and sets."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import NAType

from pyglmr.base.dates.dates import as_class_of
from pyglmr.base.vectors.as_is import strip_attributes
from pyglmr.base.vectors.coercion import (
    MANY,
    bare,
    coerce,
    common_kind,
    gaps_in,
    is_text_column,
    join_vectors,
    unfactor,
)
from pyglmr.base.vectors.combining import unlist
from pyglmr.base.vectors.keys import first_appearances, identities
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.core.values import is_frame, pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.printing.items import is_time


def lookup(x: Vector, table: Vector) -> Array:
    """The 0-based position in `table` of each item's first match, or -1."""
    if x.levels is not None:
        labels = Vector(
            np.append(x.levels.to_numpy(object), ""), np.arange(len(x.levels) + 1) == len(x.levels)
        )
        return lookup(labels, table)[x.data]
    table = unfactor(table)
    if is_time(x):
        table = as_class_of(x, table)
    kind = common_kind(x, table)
    x, table = coerce(x, kind), coerce(table, kind)
    known = np.arange(len(table)) if table.na is None else np.flatnonzero(~table.na)
    found = np.append(known, -1)[_first_matches(x.data, table.data[known])]
    if x.na is not None:
        found[x.na] = -1 if table.na is None else table.na.argmax()
    return found


def _first_matches(items: Array, keys: Array) -> Array:
    if len(items) < MANY:
        codes = pd.factorize(np.concatenate((keys, items)))[0]
        first = np.full(len(codes) + 1, -1)
        first[codes[: len(keys)][::-1]] = np.arange(len(keys))[::-1]
        return first[codes[len(keys) :]]
    index, wanted = (pd.Index(part, part.dtype, copy=False) for part in (keys, items))
    if index.is_unique:
        return index.get_indexer(wanted)
    first = np.flatnonzero(~index.duplicated())
    return np.append(first, -1)[index[first].get_indexer(wanted)]


def _items(value: Any) -> Vector:
    if is_frame(value):
        raise Unsupported("a data frame where items are matched: pass one of its columns")
    return unpack(unlist(value))


@mirrors("base", "match", in_formula=True)
def match(x: VectorLike, table: VectorLike, nomatch: int | NAType = pd.NA) -> Any:
    """The position from 1 of each item's first match in `table`."""
    vector = _items(x)
    found = lookup(vector, _items(table))
    if nomatch is pd.NA:
        return pack(strip_attributes(vector.like(found + 1, found < 0)))
    return pack(strip_attributes(vector.like(np.where(found < 0, int(nomatch), found + 1))))


@mirrors("base", "is.element", in_formula=True)
@mirrors("base", "%in%", in_formula=True, elementwise="logical", hints=("cannot fail", "in order"))
def is_in(x: VectorLike, table: VectorLike) -> Any:
    """Whether each item of `x` is among those of `table`. The answer is never NA."""
    if is_text_column(x):
        wanted = coerce(_items(table), "character")
        flags = x.isin(wanted.data[~wanted.missing]).to_numpy(bool)
        flags = flags if wanted.na is None else flags | gaps_in(x)
        return pack(Vector(flags, index=x.index, column=x.name))
    vector = _items(x)
    return pack(strip_attributes(vector.like(lookup(vector, _items(table)) >= 0)))


def distinct(vector: Vector) -> Vector:
    """The bare items, each at its first appearance."""
    if vector.na is None:
        return replace(bare(vector), data=pd.unique(vector.data))
    return bare(vector).take(first_appearances(identities(vector)))


def _unify_sets(x: Any, y: Any) -> list[Vector]:
    """Two factors stay factors. Otherwise a factor stands for its labels."""
    vectors = [bare(_items(x)), bare(_items(y))]
    return vectors if all(v.levels is not None for v in vectors) else list(map(unfactor, vectors))


@mirrors("base", "union", in_formula=True)
def union(x: VectorLike, y: VectorLike) -> Any:
    """The distinct items of `x`, then those that only `y` has."""
    return None if x is None and y is None else pack(distinct(join_vectors(_unify_sets(x, y))))


@mirrors("base", "intersect", in_formula=True)
def intersect(x: VectorLike, y: VectorLike) -> Any:
    """The distinct items of `x` that `y` has too, in the order of `x`."""
    if x is None or y is None:
        return None
    a, b = _unify_sets(x, y)
    return pack(join_vectors([distinct(a.take(lookup(a, b) >= 0)), b.take(np.arange(0))]))


@mirrors("base", "setdiff", in_formula=True)
def setdiff(x: VectorLike, y: VectorLike) -> Any:
    """The distinct items of `x` that `y` lacks, in the order of `x`."""
    a, b = _unify_sets(x, y)
    return None if x is None else pack(distinct(a.take(lookup(a, b) < 0)))


@mirrors("base", "setequal", in_formula=True, returns="flag")
def setequal(x: VectorLike, y: VectorLike) -> bool:
    """Whether `x` and `y` have the same items, whatever their order and their repeats."""
    a, b = _unify_sets(x, y)
    return bool((lookup(a, b) >= 0).all() and (lookup(b, a) >= 0).all())
