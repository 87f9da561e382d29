"""R's `[` on vectors, arrays and lists."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.indexing.subscripts import by_coordinates, cells, positions
from pyglmr.base.vectors.coercion import axis, bare, pick_items, texts
from pyglmr.base.vectors.names_dims import tidy_axes
from pyglmr.core.lists import List
from pyglmr.core.vector import Array, Vector

_TABLES = ("table", "xtabs")


def _table_class(vector: Vector) -> dict[str, Any]:
    return {"class": "table"} if vector.attributes.get("class") in _TABLES else {}


def items_at(vector: Vector, found: Array) -> Vector:
    """The items at 0-based positions. More than one of a table of one dimension stay a table."""
    source = bare(vector)
    source.index = vector.names
    result = pick_items(source, found)
    if vector.dim is not None and len(vector.dim) == 1 and len(found) > 1:
        names = vector.names
        labels = None if names is None or result.index is None else result.index.rename(names.name)
        result.dim, result.dimnames, result.index = (len(found),), tidy_axes([labels]), None
        result.attributes = _table_class(vector)
    return result


def vector_part(vector: Vector, value: Any) -> Vector:
    """`x[i]`."""
    found = by_coordinates(vector, value)
    if found is None:
        found = positions(value, len(vector), vector.names)
    result = items_at(vector, found)
    result.scalar = len(found) == 1 and np.ndim(value) == 0
    return result


def _labels_at(labels: pd.Index | None, found: Array) -> pd.Index | None:
    if labels is None or not np.count_nonzero(found < 0):
        return None if labels is None else labels[found]
    return axis(np.append(texts(labels), np.array(None))[found], labels.name)


def array_part(grid: Vector, subscripts: Sequence[Any], drop: bool = True) -> Vector:
    """`x[i, j, ...]`."""
    flat, chosen = cells(grid, subscripts)
    result = pick_items(bare(grid), flat)
    result.dim, result.attributes = tuple(map(len, chosen)), _table_class(grid)
    if grid.dimnames is not None:
        result.dimnames = tidy_axes(map(_labels_at, grid.dimnames, chosen))
    return without_unit_dimensions(result) if drop else result


def without_unit_dimensions(grid: Vector) -> Vector:
    """R's `drop`. One cell keeps a name only when a single dimension has any."""
    if grid.dim is None or 1 not in grid.dim:
        return grid
    labels = grid.dimnames or (None,) * len(grid.dim)
    kept = [place for place, extent in enumerate(grid.dim) if extent != 1]
    if len(kept) > 1:
        dim = tuple(grid.dim[place] for place in kept)
        return replace(grid, dim=dim, dimnames=tidy_axes(labels[place] for place in kept))
    named = [labels[kept[0]]] if kept else [one for one in labels if one is not None]
    names = named[0] if len(named) == 1 else None
    return replace(bare(grid), index=None if names is None else names.rename(None), scalar=not kept)


def list_part(items: List, value: Any) -> List:
    """`x[i]`, in which what is not there is NULL."""
    found = positions(value, len(items), items.names).tolist()
    inside = range(len(items))
    names = items.names and [items.names[i] if i in inside else "<NA>" for i in found]
    return List([items[i] if i in inside else None for i in found], names)


def partial_match(name: str, names: Sequence[str]) -> int:
    """Where `name` stands, or the only name that starts with it; else -1."""
    if name in names:
        return names.index(name)
    started = [place for place, known in enumerate(names) if name and known.startswith(name)]
    return started[0] if len(started) == 1 else -1
