"""R's subscripts as 0-based positions, in which -1 stands for NA."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import INTEGER_MAX, axis, coerce, cycle_array, label_vector
from pyglmr.base.vectors.sets import lookup
from pyglmr.core.conditions import PyglmrError, suggestion
from pyglmr.core.values import is_atomic, unpack
from pyglmr.core.vector import Array, Integer, Vector
from pyglmr.printing.items import label_texts

# The types of a subscript that the quick paths read as one position.
WHOLE = frozenset((int, Integer, np.int64))
# Below this, searching a list for one name is quicker than hashing them all.
_FEW_NAMES = 500


def subscript(value: Any) -> Vector:
    """The normal form of a subscript. A factor stands for its codes, as in R."""
    if value is None:
        return Vector(np.zeros(0, np.int64))
    if isinstance(value, slice):
        raise PyglmrError("a Python slice is no subscript: write ... for all, or colon(from, to)")
    if not is_atomic(value):
        raise PyglmrError("invalid subscript type 'list'")
    vector = unpack(value)
    return vector if vector.levels is None else coerce(vector, "integer")


def _is_position(value: Any) -> bool:
    return type(value) in WHOLE and 0 < value <= INTEGER_MAX


def positions(value: Any, count: int, names: Any = None) -> Array:
    """What a subscript selects among `count` items. Positions may lie past the end."""
    if value is ...:
        return np.arange(count)
    if _is_position(value):
        return np.array([value - 1])
    vector = subscript(value)
    if vector.kind == "character":
        return name_positions(vector, names)
    if vector.kind == "logical":
        return _locate_flags(vector, max(count, len(vector)) if len(vector) else 0)
    return _locate_numbers(vector, count)


def name_positions(wanted: Vector, names: Any) -> Array:
    """Where each name first stands. An empty name and NA match nothing."""
    if names is None:
        return np.full(len(wanted), -1)
    if len(wanted) == 1 and len(names) < _FEW_NAMES:
        listed, name = names if isinstance(names, list) else label_texts(names), wanted.data[0]
        return np.array([listed.index(name) if name and name in listed else -1])
    found = lookup(wanted, label_vector(names))
    return np.where(wanted.data == "", -1, found)


def _locate_flags(flags: Vector, count: int) -> Array:
    if flags.na is None:
        return cycle_array(flags.data, count).nonzero()[0]
    na = cycle_array(flags.na, count)
    found = (cycle_array(flags.data, count) | na).nonzero()[0]
    return np.where(na[found], -1, found)


def _whole_numbers(vector: Vector) -> tuple[Array, Any]:
    """The numbers cut toward zero, with 0 under the mask of those that are unknown."""
    if vector.kind != "double":
        return vector.data, vector.na
    known = np.abs(vector.data) < 2.0**62
    if np.count_nonzero(known) == len(known):
        return vector.data.astype(np.int64), None
    return np.where(known, vector.data, 0).astype(np.int64), ~known


def _locate_numbers(vector: Vector, count: int) -> Array:
    numbers, na = _whole_numbers(vector)
    if not len(numbers) or (lowest := numbers.min()) > 0:
        return numbers - 1
    if lowest == 0:
        return numbers[numbers > 0 if na is None else (numbers > 0) | na] - 1
    if na is not None or numbers.max() > 0:
        raise PyglmrError("only 0's may be mixed with negative subscripts")
    kept = np.ones(count + 2, bool)
    kept[np.minimum(-numbers, count + 1)] = False
    return kept[1:-1].nonzero()[0]


def targets(value: Any, count: int, names: Any) -> tuple[Array, int, list[str]]:
    """For an assignment: the positions, the length that results, and the names that are new."""
    found = positions(value, count, names)
    vector = None if value is ... or _is_position(value) else subscript(value)
    added: list[str] = []
    if vector is not None and vector.kind == "character" and (new := found < 0).any():
        codes, distinct = pd.factorize(vector.data[new])
        found[new], added = count + codes, distinct.tolist()
    reach = len(vector) if vector is not None and vector.kind == "logical" else 0
    if (total := max(count, reach, int(found.max(initial=-1)) + 1)) > INTEGER_MAX:
        raise PyglmrError(f"subscript too large: position {total}")
    return found, total, added


def extend_names(names: Any, count: int, total: int, added: Sequence[str]) -> pd.Index | None:
    """The names once an assignment has taken the length from `count` to `total`."""
    if names is None and not added:
        return None
    old = [""] * count if names is None else label_vector(names).data.tolist()
    return axis([*old, *(added or [""] * (total - count))])


def locate_along(value: Any, extent: int, labels: pd.Index | None, any_labels: bool) -> Array:
    """Positions along one dimension of an array, where nothing may lie outside."""
    found = positions(value, extent, labels)
    if value is ... or (_is_position(value) and value <= extent):
        return found
    vector = subscript(value)
    if vector.kind == "logical" and len(vector) > extent:
        raise PyglmrError(f"(subscript) logical subscript too long: {len(vector)} for {extent}")
    if vector.kind == "character" and (found < 0).any():
        if not any_labels:
            raise PyglmrError("no 'dimnames' attribute for array")
        name = vector.data[found.argmin()]
        hint = suggestion(name, () if labels is None else labels)
        raise PyglmrError(f"subscript out of bounds: nothing is named {name!r}{hint}")
    if (last := int(found.max(initial=-1))) >= extent:
        raise PyglmrError(f"subscript out of bounds: position {last + 1} of {extent}")
    return found


def cells(grid: Vector, subscripts: Sequence[Any]) -> tuple[Array, list[Array]]:
    """The flat positions that one subscript per dimension selects, and those along each."""
    if grid.dim is None or len(subscripts) != len(grid.dim):
        raise PyglmrError(
            f"incorrect number of dimensions: {len(subscripts)} subscripts "
            f"for {len(grid.dim or (0,))}"
        )
    labels = grid.dimnames or (None,) * len(grid.dim)
    chosen = [
        locate_along(value, extent, names, grid.dimnames is not None)
        for value, extent, names in zip(subscripts, grid.dim, labels, strict=True)
    ]
    flat, stride = np.zeros(1, np.int64), 1
    for found, extent in zip(chosen, grid.dim, strict=True):
        # An NA must stay negative whatever the other dimensions add.
        offsets = np.where(found < 0, -len(grid) - 1, found * stride)
        flat, stride = np.add.outer(offsets, flat).ravel(), stride * extent
    return np.maximum(flat, -1), chosen


def by_coordinates(grid: Vector, value: Any) -> Array | None:
    """The flat positions that a matrix with one column per dimension gives; None for any other."""
    if grid.dim is None or value is ... or _is_position(value):
        return None
    table = subscript(value)
    if table.kind == "logical" or table.dim is None or table.dim[1:] != (len(grid.dim),):
        return None
    rows, stride = table.dim[0], 1
    flat, lost, void = np.zeros(rows, np.int64), np.zeros(rows, bool), np.zeros(rows, bool)
    for place, extent in enumerate(grid.dim):
        column = table.take(np.arange(place * rows, (place + 1) * rows))
        if column.kind == "character":
            numbers = locate_along(column, extent, grid.dimnames and grid.dimnames[place], True) + 1
        elif ((numbers := _whole_numbers(column)[0]) < 0).any():
            raise PyglmrError("negative values are not allowed in a matrix subscript")
        locate_along(numbers, extent, None, True)
        lost |= column.missing & ~void
        void |= (numbers == 0) & ~lost
        flat, stride = flat + (numbers - 1) * stride, stride * extent
    return np.where(lost, -1, flat)[~void]


def one_position(value: Any, count: int, names: Any) -> int:
    """The position for `[[`: -1 for NA or an unknown name, and possibly past the end."""
    if type(value) in WHOLE and value > 0:
        return int(value) - 1
    vector = subscript(value)
    if len(vector) != 1:
        raise PyglmrError(f"attempt to select {'more' if len(vector) else 'less'} than one element")
    found = positions(
        coerce(vector, "integer") if vector.kind == "logical" else vector, count, names
    )
    if len(found) == 1:
        return int(found[0])
    if vector.data[0] < 0:
        raise PyglmrError("invalid negative subscript in get1index <real>")
    raise PyglmrError("attempt to select less than one element in get1index <real>: count from 1")
