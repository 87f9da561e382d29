"""Python's values as R's, and back. docs/values.md gives the correspondence."""

from __future__ import annotations

import decimal
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from pyglmr.core.classed import CLASSED, Classed, FormalClass, NamedNumber
from pyglmr.core.collation import sort_key
from pyglmr.core.columns import side_by_side
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.marks import GRIDS, is_derived_column, valid_marks
from pyglmr.core.single import Single
from pyglmr.core.time_values import TimeArray
from pyglmr.core.times import (
    TIME_TYPES,
    from_numpy_times,
    from_pandas_times,
    from_time_items,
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
    blanked,
    is_unlabelled,
    row_numbers,
)

_SCALARS = (bool, int, float, str, np.generic, type(pd.NA), decimal.Decimal, *TIME_TYPES)
_VECTORS = (np.ndarray, pd.Series, *_SCALARS, Vector, pd.Index, ExtensionArray, range)
_DTYPES = {"b": np.bool_, "i": np.int64, "u": np.int64, "f": np.float64}
_NULLABLE = {"b": pd.arrays.BooleanArray, "i": pd.arrays.IntegerArray, "f": pd.arrays.FloatingArray}
_TIME_ARRAYS = (pd.arrays.DatetimeArray, pd.arrays.TimedeltaArray, TimeArray)
_NA_KIND: ContextVar[Kind] = ContextVar("na_kind", default="logical")
_ABSENT = frozenset((type(None), type(pd.NA), type(pd.NaT)))


def is_scalar(value: Any) -> bool:
    return isinstance(value, _SCALARS)


def is_frame(value: Any) -> bool:
    """Whether R would call it a data frame: a DataFrame not marked as a matrix, or polars'."""
    if isinstance(value, pd.DataFrame):
        return "class" not in value.attrs or not valid_marks(value)
    return _is_polars(value, "DataFrame", "LazyFrame")


def is_list(value: Any) -> bool:
    """Whether R would call it a plain list: a `List`, a dict, or a list of more than scalars."""
    if isinstance(value, (list, tuple)):
        return isinstance(value, List) or _holder(frozenset(map(type, value))) is None
    return isinstance(value, Mapping)


def is_atomic(value: Any) -> bool:
    """Whether it is an R vector, factor, matrix, array or table."""
    if isinstance(value, _VECTORS):
        return True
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
    labels = tuple(None if axis is None else pd.Index(axis) for axis in (rows, columns))
    data = blanked(values.ravel("F"), mask)
    return pack(Vector(data, mask, dim=values.shape, dimnames=labels))


def typed_na(kind: Kind) -> Any:
    """`pd.NA`, which has no type of its own. `keeping_na_type` learns which type it stands for."""
    _NA_KIND.set(kind)
    return pd.NA


def keeping_na_type(compute: Callable[[], Any]) -> Any:
    """The result of `compute`. An NA comes as a vector, typed as the last NA that was made."""
    _NA_KIND.set("logical")
    if (result := compute()) is not pd.NA:
        return result
    dtype = {"integer": np.int64, "double": np.float64, "character": object}.get(
        _NA_KIND.get(), bool
    )
    na = np.ones(1, bool)
    return pack(Vector(blanked(np.zeros(1, dtype), na), na))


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
            return _from_numpy(value)
        vector = _from_numpy(value.ravel("F"))
        vector.dim, vector.scalar = value.shape if value.ndim > 1 else None, value.ndim == 0
        return vector
    if isinstance(value, ExtensionArray):
        return _from_pandas(value)
    if is_scalar(value):
        vector = _from_items([value])
        vector.scalar = True
        if isinstance(value, Classed | FormalClass):
            vector.attributes = value.attrs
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
        return Vector(np.array([".".join(map(_label, parts)) for parts in value], object))
    if isinstance(value, pd.Index):
        return _from_pandas(value.array)
    if isinstance(value, range):
        return Vector(np.arange(value.start, value.stop, value.step, dtype=np.int64))
    return _from_items(value) if isinstance(value, list | tuple) else _from_polars(value)


def pack(vector: Vector, fresh: bool = False) -> Any:
    """The value that users get for a normal form. `fresh` items are no one else's: no copy."""
    if vector.dim is not None:
        return _to_grid(vector, vector.dim)
    array = as_array(vector)
    r_class = vector.attributes.get("class")
    classed = isinstance(r_class, str) and r_class in CLASSED
    if classed and vector.scalar and vector.kind == "double":
        return CLASSED[vector.attributes["class"]](vector.data[0], vector.attributes)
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
    if na is None:
        return data
    if data.dtype.kind == "O":
        return pd.array(np.where(na, np.array(None), data), dtype="string")
    return _NULLABLE[data.dtype.kind](data, na)


class _Sealed:
    """An attribute in `attrs`, which pandas copies and compares: an array would make that fail."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __deepcopy__(self, _: object) -> _Sealed:
        return self

    def __repr__(self) -> str:
        return repr(self.value)


def as_attrs(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """R's attributes as pandas' `attrs`. `r.attr` reads them back."""
    bulky = (np.ndarray, ExtensionArray, pd.Series, pd.DataFrame, List)
    return {k: _Sealed(v) if isinstance(v, bulky) else v for k, v in attributes.items()}


def from_attrs(attrs: Mapping[str, Any]) -> dict[str, Any]:
    return {k: v.value if isinstance(v, _Sealed) else v for k, v in attrs.items()}


def _is_polars(value: Any, *class_names: str) -> bool:
    return type(value).__name__ in class_names and type(value).__module__.startswith("polars.")


def _from_series(series: pd.Series) -> Vector:
    vector, index = _from_pandas(series.array), series.index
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
    return vector


def _grid_attributes(value: pd.Series | pd.DataFrame) -> dict[str, Any]:
    implied = value.attrs["class"] in ("matrix", "array")
    attributes = from_attrs(value.attrs)
    return {key: held for key, held in attributes.items() if key != "class" or not implied}


def _from_matrix(value: pd.DataFrame) -> Vector:
    if all(isinstance(dtype, np.dtype) for dtype in set(value.dtypes.tolist())):
        vector = _from_numpy(value.to_numpy().ravel("F"))
    else:
        vector = _from_pandas(pd.concat([column for _, column in value.items()]).array)
    axes = tuple(None if is_unlabelled(axis) else axis for axis in value.axes)
    vector.dim, vector.attributes = value.shape, _grid_attributes(value)
    vector.dimnames = axes if any(axis is not None for axis in axes) else None
    return vector


def _from_pandas(array: ExtensionArray) -> Vector:
    if isinstance(array, _TIME_ARRAYS):
        return from_pandas_times(array)
    # Without pyarrow, pandas holds text in a subclass, which must stay text when all is missing.
    if type(array) is pd.arrays.NumpyExtensionArray:
        return _from_numpy(np.asarray(array))
    if isinstance(array, pd.Categorical):
        codes, dtype = array.codes, array.dtype
        return Vector(codes, codes < 0, levels=_as_levels(dtype.categories), ordered=dtype.ordered)
    na = np.asarray(array.isna())
    if (kind := array.dtype.kind) in _DTYPES:
        filler = {"f": np.nan, "b": False}.get(kind, 0)
        return Vector(array.to_numpy(_DTYPES[kind], na_value=filler), na)
    if pd.api.types.is_string_dtype(array.dtype):
        return Vector(array.to_numpy(object, na_value=""), na)
    return _from_items(list(array))


def _as_levels(categories: pd.Index) -> pd.Index:
    """R's levels are text, whatever the categories of a Categorical made by pandas."""
    if categories.inferred_type == "string":
        return categories
    return pd.Index([_label(category) for category in categories], dtype=object)


def _label(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _from_numpy(array: Array) -> Vector:
    kind = array.dtype.kind
    if kind in _DTYPES:
        return Vector(array.astype(_DTYPES[kind], copy=False))
    if kind in "mM":
        return from_numpy_times(array)
    if kind in "UT" or pd.api.types.infer_dtype(array, skipna=False) == "string":
        return Vector(array.astype(object, copy=False))
    if kind != "O":
        raise PyglmrError(f"R has no vector of dtype {array.dtype}")
    return _from_items(array) if len(array) else Vector(array)


@lru_cache(maxsize=256)
def _holder(types: frozenset[type]) -> type | None:
    """The one type that holds Python scalars of these types, or None if some are no scalars."""
    known = types - _ABSENT
    if not all(issubclass(kind, _SCALARS) for kind in known):
        return None
    if types == {type(pd.NaT)} or any(issubclass(kind, TIME_TYPES) for kind in known):
        return np.datetime64
    if any(issubclass(kind, str) for kind in known):
        return str
    if all(issubclass(kind, bool | np.bool_) for kind in known):
        return np.bool_
    whole = all(issubclass(kind, bool | np.bool_ | Integer | np.integer) for kind in known)
    return np.int64 if whole else np.float64


def _from_items(items: Sequence[Any] | Array) -> Vector:
    """Python scalars, in the one type that holds them all. None stands for NA."""
    types = frozenset(map(type, items))
    if (dtype := _holder(types)) is None:
        stray = next(kind for kind in types - _ABSENT if not issubclass(kind, _SCALARS))
        raise PyglmrError(f"a vector holds numbers, logicals or text, not {stray.__name__}")
    if dtype is np.datetime64:
        return from_time_items(items)
    if dtype is str and types == {str}:
        return Vector(np.array(items, object))
    if dtype is not str and types.isdisjoint(_ABSENT):
        return Vector(np.array(items, dtype))
    # pandas marks missing text with NaN too.
    absent = [type(value) in _ABSENT or (dtype is str and value != value) for value in items]
    na = np.array(absent)
    if dtype is str:
        return Vector(blanked(np.array([_label(value) for value in items], object), na), na)
    filled = [0 if gone else value for value, gone in zip(items, absent, strict=True)]
    return Vector(blanked(np.array(filled, dtype), na), na)


def _from_polars(series: Any) -> Vector:
    na = series.is_null().to_numpy() if series.null_count() else None
    if type(series.dtype).__name__ == "Categorical":
        import polars

        levels = sorted(series.drop_nulls().unique().to_list(), key=sort_key)
        series = series.cast(str).cast(polars.Enum(levels))
    if type(series.dtype).__name__ == "Enum":
        codes = series.to_physical().cast(int).fill_null(-1).to_numpy()
        return Vector(codes, na, levels=pd.Index(series.dtype.categories.to_list(), dtype=object))
    if zone := getattr(series.dtype, "time_zone", None):
        return from_pandas_times(pd.DatetimeIndex(series.to_numpy(), tz="UTC").tz_convert(zone))
    if na is None or series.dtype.is_temporal():
        return _from_numpy(series.to_numpy())
    present = _from_numpy(series.drop_nulls().to_numpy())
    data = np.zeros(len(series), present.data.dtype)
    data[~na] = present.data
    return Vector(blanked(data, na), na)


def _to_grid(vector: Vector, dim: tuple[int, ...]) -> Any:
    axes = vector.dimnames or (None,) * len(dim)
    bare = vector.na is None and vector.levels is None and not vector.attributes
    if bare and all(axis is None for axis in axes):
        return vector.grid()
    labels = [pd.RangeIndex(n) if axis is None else axis for n, axis in zip(dim, axes, strict=True)]
    array = as_array(replace(vector, attributes={}))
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
