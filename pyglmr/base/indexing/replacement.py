"""R's `[<-` on vectors, arrays and lists."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.dates.dates import as_class_of
from pyglmr.base.indexing.subscripts import by_coordinates, cells, extend_names, targets
from pyglmr.base.vectors.coercion import (
    bare,
    coerce,
    common_kind,
    cycle_array,
    na_mask,
    pick_items,
    recycle_vector,
)
from pyglmr.base.vectors.containers import entries
from pyglmr.base.vectors.sets import lookup
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.lists import List
from pyglmr.core.times import time_class
from pyglmr.core.vector import Array, Vector

_UNEVEN = "number of items to replace is not a multiple of replacement length"


def _unify_types(vector: Vector, value: Vector) -> tuple[Vector, Vector]:
    """Both in the type that the result has."""
    if vector.levels is not None:
        codes = lookup(value, Vector(vector.levels.to_numpy(object)))
        if ((codes < 0) & ~value.missing).any():
            warn("invalid factor level, NA generated")
        return vector, Vector(codes, codes < 0)
    if time_class(vector):
        value = as_class_of(vector, value)
    elif value.levels is not None:
        value = coerce(value, "integer")
    kind = common_kind(vector, value)
    return coerce(vector, kind), coerce(replace(value, attributes={}), kind)


def _drop_missing_positions(found: Array, supplied: int) -> Array:
    """The positions that are not NA, which R allows only for a single value."""
    if len(found) and not supplied:
        raise PyglmrError("replacement has length zero")
    if not len(found) or found.min() >= 0:
        return found
    if supplied > 1:
        raise PyglmrError("NAs are not allowed in subscripted assignments")
    return found[found >= 0]


def write_items(vector: Vector, found: Array, value: Vector) -> Vector:
    """A copy with the recycled value at positions that are all inside, or NA."""
    vector, value = _unify_types(vector, value)
    found = _drop_missing_positions(found, len(value))
    if len(value) != 1:
        value = recycle_vector(value, len(found))
    data, na = vector.data.copy(), None
    data[found] = value.data
    if vector.na is not None or value.na is not None:
        na = na_mask(vector).copy()
        na[found] = na_mask(value)
    return replace(vector, data=data, na=na)


def vector_with(vector: Vector, where: Any, value: Vector) -> Vector:
    """`x[i] <- value`, which grows `x` as far as it must."""
    count, found = len(vector), by_coordinates(vector, where)
    if found is None:
        found, total, added = targets(where, count, vector.names)
        if total > count:
            names = extend_names(vector.names, count, total, added)
            vector = replace(pick_items(bare(vector), np.arange(total)), index=names)
    result = write_items(vector, found, value)
    if len(found) and len(found) % len(value):
        warn(_UNEVEN)
    return result


def array_with(grid: Vector, subscripts: Sequence[Any], value: Vector) -> Vector:
    """`x[i, j, ...] <- value`."""
    if len(subscripts) != len(grid.dim or ()):
        kind = " on matrix" if len(subscripts) == 2 else ""
        raise PyglmrError(f"incorrect number of subscripts{kind}")
    flat, _ = cells(grid, subscripts)
    _drop_missing_positions(flat, len(value))
    if len(value) and len(flat) % len(value):
        raise PyglmrError(f"{_UNEVEN}: {len(value)} values for {len(flat)} cells")
    return write_items(grid, flat, value)


def list_with(items: List, where: Any, value: Any) -> List:
    """`x[i] <- value`. NULL removes the items."""
    found, total, added = targets(where, len(items), items.names)
    values = [*items, *[None] * (total - len(items))]
    names = extend_names(items.names, len(items), total, added)
    if value is None:
        kept = np.setdiff1d(np.arange(total), found)
        return List([values[i] for i in kept], None if names is None else names[kept])
    new = List([value]) if callable(value) else entries(value)
    found = _drop_missing_positions(found, len(new))
    if len(found) and len(found) % len(new):
        warn(_UNEVEN)
    for place, source in zip(found, cycle_array(np.arange(len(new)), len(found)), strict=True):
        values[place] = new[source]
    return List(values, names)
