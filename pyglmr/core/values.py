"""Python's values as R's, and back. docs/values.md gives the correspondence."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from pyglmr.core.arrays import (
    SCALARS,
    as_label,
    common_type,
    from_items,
    from_numpy,
    from_pandas,
    from_polars,
)
from pyglmr.core.attributes import (
    GRIDS,
    as_attrs,
    column_attributes,
    from_attrs,
    is_derived_column,
    valid_marks,
)
from pyglmr.core.classed import CLASSED, Classed, FormalClass, NamedNumber
from pyglmr.core.classed_arrays import GLUE, ClassedArray, ClassedDtype, Glue, column_class
from pyglmr.core.columns import side_by_side
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.mixed_doubles import masked_doubles
from pyglmr.core.single import Single
from pyglmr.core.times import (
    time_class,
    to_time_array,
    to_time_item,
)
from pyglmr.core.vector import (
    Array,
    Integer,
    Kind,
    Mask,
    Vector,
    blank_missing,
    is_unlabelled,
    row_numbers,
)

_VECTORS = (np.ndarray, pd.Series, *SCALARS, Vector, pd.Index, ExtensionArray, range)
_NULLABLE = {"b": pd.arrays.BooleanArray, "i": pd.arrays.IntegerArray, "f": pd.arrays.FloatingArray}
_NA_KIND: ContextVar[Kind] = ContextVar("na_kind", default="logical")


def is_scalar(value: Any) -> bool:
    return isinstance(value, SCALARS)


def is_frame(value: Any) -> bool:
    """Whether R would call it a data frame: a DataFrame not marked as a matrix, or polars'."""
    if isinstance(value, pd.DataFrame):
        return "class" not in value.attrs or not valid_marks(value)
    return _is_polars(value, "DataFrame", "LazyFrame")


def is_list(value: Any) -> bool:
    """Whether R would call it a plain list: a `List`, a dict, or a list of more than scalars."""
    if isinstance(value, (list, tuple)):
        return isinstance(value, List) or common_type(frozenset(map(type, value))) is None
    return _holds_objects(value) if isinstance(value, pd.Series) else isinstance(value, Mapping)


def _holds_objects(column: pd.Series) -> bool:
    """Whether it is a frame's column of fits, frames or vectors, which R holds as a list."""
    if column.dtype != object:
        return False
    first = next((item for item in column.to_numpy() if item is not None), "")
    return not isinstance(first, SCALARS)


def is_atomic(value: Any) -> bool:
    """Whether it is an R vector, factor, matrix, array or table."""
    if isinstance(value, _VECTORS):
        return not (isinstance(value, pd.Series) and _holds_objects(value))
    if isinstance(value, pd.DataFrame):
        return not is_frame(value)
    return not is_list(value) if isinstance(value, (list, tuple)) else _is_polars(value, "Series")


def as_list(value: Any) -> List:
    """A `List` for anything that `is_list`."""
    return value if isinstance(value, List) else List(value)


def collect_lazy(value: Any) -> Any:
    """A polars LazyFrame's rows, or any other value as it is."""
    return value.collect() if _is_polars(value, "LazyFrame") else value


def as_frame(value: Any, argument: str = "data") -> pd.DataFrame:
    """A pandas frame for a pandas or polars one, or for a dict or `List` of columns."""
    if isinstance(value, pd.DataFrame):
        if value.attrs and not valid_marks(value):
            value = value.copy(deep=False)
            value.attrs = {}
        return value
    if _is_polars(value := collect_lazy(value), "DataFrame"):
        return frame({name: value[name] for name in value.columns})
    if isinstance(value, List | Mapping):
        return frame(dict(value.items()))
    raise PyglmrError(f"'{argument}' must be a data frame, not {type(value).__name__}")


def frame(columns: Mapping[str, Any], index: Sequence[Any] | None = None) -> pd.DataFrame:
    """A data frame of columns of one length, joined by position, its rows numbered from 1."""
    arrays = {name: as_array(unpack(column)) for name, column in columns.items()}
    if len(lengths := {len(array): None for array in arrays.values()}) > 1:
        counts = ", ".join(map(str, lengths))
        raise PyglmrError(f"arguments imply differing number of rows: {counts}")
    return pd.DataFrame(arrays, row_numbers(next(iter(lengths), 0)) if index is None else index)


def named(values: Any, names: Sequence[Any] | pd.Index) -> pd.Series:
    """A named vector."""
    return pd.Series(as_array(unpack(values)), names)


def matrix(values: Array, rows: Any = None, columns: Any = None, na: Mask | None = None) -> Any:
    """A matrix with labels, from a two-dimensional array and a mask of its NAs."""
    mask = None if na is None else na.ravel("F")
    labels = (_as_index(rows), _as_index(columns))
    data = blank_missing(values.ravel("F"), mask)
    return pack(Vector(data, mask, dim=values.shape, dimnames=labels))


def _as_index(labels: Any) -> pd.Index | None:
    if labels is None:
        return None
    return labels.view() if type(labels) is pd.Index else pd.Index(labels)


def typed_na(kind: Kind) -> Any:
    """`pd.NA`, which has no type of its own. `keep_na_type` learns which type it stands for."""
    _NA_KIND.set(kind)
    return pd.NA


def keep_na_type(compute: Callable[[], Any]) -> Any:
    """The result of `compute`. An NA comes as a vector, typed as the last NA that was made."""
    forget_na_type()
    return _make_last_na() if (result := compute()) is pd.NA else result


def forget_na_type() -> None:
    """Start a computation whose result will go to `with_na_type`."""
    _NA_KIND.set("logical")


def with_na_type(result: Any) -> Any:
    """The result; or for an NA that is no logical, a `Single` of its type."""
    is_typed = result is pd.NA and _NA_KIND.get() != "logical"
    return Single(_make_last_na()) if is_typed else result


def _make_last_na() -> Any:
    dtype = {"integer": np.int64, "double": np.float64, "character": object}.get(
        _NA_KIND.get(), bool
    )
    na = np.ones(1, bool)
    return pack(Vector(blank_missing(np.zeros(1, dtype), na), na))


def nullable(values: Array) -> Any:
    """Floats in which NaN stands for R's NA, as an array that says so."""
    return as_array(Vector(values, np.isnan(values)))


def unpack(value: Any) -> Vector:
    """The normal form of an atomic value. NULL (None) is an empty logical vector."""
    if isinstance(value, Vector):
        return value
    if isinstance(value, pd.Series):
        return _from_series(value)
    if isinstance(value, np.ndarray):
        if value.ndim == 1:
            return from_numpy(value)
        vector = from_numpy(value.ravel("F"))
        vector.dim, vector.scalar = value.shape if value.ndim > 1 else None, value.ndim == 0
        return vector
    if isinstance(value, ExtensionArray):
        return from_pandas(value)
    if is_scalar(value):
        vector = from_items([value])
        vector.scalar = True
        if isinstance(value, Classed | FormalClass):
            vector.attributes = value.attrs
        elif isinstance(value, Glue):
            vector.attributes = {"class": GLUE}
        elif isinstance(value, NamedNumber):
            vector.index, vector.scalar = pd.Index([value.attrs["names"]], dtype=object), False
        return vector
    if value is None:
        return Vector(np.zeros(0, bool))
    if not is_atomic(value):
        what = "a data frame" if is_frame(value) else "a list" if is_list(value) else None
        raise PyglmrError(f"expected a vector, not {what or type(value).__name__}")
    if isinstance(value, pd.DataFrame):
        return _from_matrix(value)
    if isinstance(value, pd.MultiIndex):
        return Vector(np.array([".".join(map(as_label, parts)) for parts in value], object))
    if isinstance(value, pd.Index):
        return from_pandas(value.array)
    if isinstance(value, range):
        return Vector(np.arange(value.start, value.stop, value.step, dtype=np.int64))
    return from_items(value) if isinstance(value, list | tuple) else from_polars(value)


def pack(vector: Vector, fresh: bool = False) -> Any:
    """The value that users get for a normal form. `fresh` items are no one else's: no copy."""
    if vector.dim is not None:
        return _to_grid(vector, vector.dim)
    array = as_array(vector)
    r_class = vector.attributes.get("class")
    classed = isinstance(r_class, str) and r_class in CLASSED
    if classed and vector.scalar and vector.kind == "double":
        return CLASSED[vector.attributes["class"]](vector.data[0], vector.attributes)
    if isinstance(array, ClassedArray):
        if vector.scalar and r_class == GLUE and vector.na is None:
            return Glue(vector.data[0])
        return array if vector.index is None else pd.Series(array, vector.index, name=vector.column)
    attributes = {} if classed or time_class(vector) else vector.attributes
    if vector.index is not None or attributes:
        is_single = vector.scalar and vector.column is None and len(vector) == 1
        series = (Single if is_single else pd.Series)(
            array, vector.index, name=vector.column, copy=not fresh
        )
        if attributes:
            series.attrs = as_attrs(attributes)
        return series
    if vector.scalar and vector.levels is None:
        return item(vector, 0)
    return array


def item(vector: Vector, position: int) -> Any:
    """One item as a Python scalar; for a factor, its label."""
    if vector.attributes and time_class(vector):
        return to_time_item(vector, position)
    if vector.na is not None and vector.na[position]:
        return typed_na(vector.kind)
    if vector.levels is not None:
        return vector.levels[vector.data[position]]
    value = vector.data.item(position)
    return Integer(value) if vector.data.dtype.kind == "i" else value


def as_array(vector: Vector) -> Any:
    """The bare items: a numpy array, a nullable array if any is NA, or a Categorical."""
    data, na = vector.data, vector.na
    if vector.levels is not None:
        return pd.Categorical.from_codes(data, vector.levels, vector.ordered, validate=False)
    if vector.attributes and time_class(vector):
        return to_time_array(vector)
    if vector.attributes and column_class(vector):
        return _as_classed_array(vector)
    if na is None:
        return data
    if data.dtype.kind == "O":
        return pd.array(np.where(na, np.array(None), data), dtype="string")
    if data.dtype.kind == "f":
        return masked_doubles(data, na)
    return _NULLABLE[data.dtype.kind](data, na)


def _as_classed_array(vector: Vector) -> Any:
    plain, is_text = as_array(replace(vector, attributes={})), vector.kind == "character"
    if vector.kind == "logical" or (column_class(vector) == GLUE and not is_text):
        return plain
    held = (
        pd.array(plain, "string")
        if is_text
        else _NULLABLE[vector.data.dtype.kind](vector.data, vector.missing)
    )
    return ClassedArray(held, ClassedDtype(vector.attributes, is_text))


def _is_polars(value: Any, *class_names: str) -> bool:
    return type(value).__name__ in class_names and type(value).__module__.startswith("polars.")


def _from_series(series: pd.Series) -> Vector:
    vector, index = from_pandas(series.array), series.index
    marks = valid_marks(series) if series.attrs else {}
    if marks.get("class") in GRIDS:
        # A table of one dimension, or of three and more, whose first label varies fastest.
        axes = tuple(index.unique(level) for level in range(index.nlevels))
        axes = (index,) if index.nlevels == 1 else axes
        labels = tuple(None if axis.equals(pd.RangeIndex(len(axis))) else axis for axis in axes)
        vector.dim = tuple(map(len, axes))
        vector.dimnames = labels if any(axis is not None for axis in labels) else None
        vector.attributes = _grid_attributes(series)
    else:
        vector.index, vector.column = index, series.name
        vector.scalar = type(series) is Single and len(series) == 1
        if marks:
            vector.attributes = vector.attributes | from_attrs(marks)
        elif series.name is None and is_derived_column(series):
            vector.column = ""
        if series.attrs and (own := column_attributes(series).get(series.name)):
            vector.attributes = own | vector.attributes
    return vector


def _grid_attributes(value: pd.Series | pd.DataFrame) -> dict[str, Any]:
    implied = value.attrs["class"] in ("matrix", "array")
    attributes = from_attrs(value.attrs)
    return {key: held for key, held in attributes.items() if key != "class" or not implied}


def _from_matrix(value: pd.DataFrame) -> Vector:
    if all(isinstance(dtype, np.dtype) for dtype in set(value.dtypes.tolist())):
        vector = from_numpy(value.to_numpy().ravel("F"))
    else:
        vector = from_pandas(pd.concat([column for _, column in value.items()]).array)
    axes = tuple(None if is_unlabelled(axis) else axis for axis in value.axes)
    vector.dim, vector.attributes = value.shape, _grid_attributes(value)
    vector.dimnames = axes if any(axis is not None for axis in axes) else None
    return vector


def _to_grid(vector: Vector, dim: tuple[int, ...]) -> Any:
    axes = vector.dimnames or (None,) * len(dim)
    bare = vector.na is None and vector.levels is None and not vector.attributes
    if bare and all(axis is None for axis in axes):
        return vector.grid()
    labels = [pd.RangeIndex(n) if axis is None else axis for n, axis in zip(dim, axes, strict=True)]
    array = as_array(replace(vector, attributes={}) if vector.attributes else vector)
    if len(dim) == 2 and isinstance(array, np.ndarray):
        grid = pd.DataFrame(vector.grid(), *labels)
    elif len(dim) == 2:
        columns = [array[j * dim[0] : (j + 1) * dim[0]] for j in range(dim[1])]
        grid = side_by_side(columns, *labels)
    elif len(dim) == 1:
        grid = pd.Series(array, labels[0])
    else:
        backwards = pd.MultiIndex.from_product(labels[::-1])
        grid = pd.Series(array, backwards.reorder_levels(range(len(dim))[::-1]))
    grid.attrs = {"class": "matrix" if len(dim) == 2 else "array"} | as_attrs(vector.attributes)
    return grid
