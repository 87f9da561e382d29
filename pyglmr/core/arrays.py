"""The items of numpy's, pandas' and polars' arrays, and of Python's lists, in the normal form."""

from __future__ import annotations

import decimal
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from pyglmr.core.classed_arrays import ClassedArray
from pyglmr.core.collation import sort_key
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.time_values import TimeArray
from pyglmr.core.times import (
    TIME_TYPES,
    from_numpy_times,
    from_pandas_times,
    from_time_items,
)
from pyglmr.core.vector import Array, Integer, Vector, blank_missing

SCALARS = (bool, int, float, str, np.generic, type(pd.NA), decimal.Decimal, *TIME_TYPES)
_DTYPES = {"b": np.bool_, "i": np.int64, "u": np.int64, "f": np.float64}
_TIME_ARRAYS = (pd.arrays.DatetimeArray, pd.arrays.TimedeltaArray, TimeArray)
_ABSENT = frozenset((type(None), type(pd.NA), type(pd.NaT)))


def from_pandas(array: ExtensionArray) -> Vector:
    if isinstance(array, _TIME_ARRAYS):
        return from_pandas_times(array)
    # Without pyarrow, pandas holds text in a subclass, which must stay text when all is missing.
    if type(array) is pd.arrays.NumpyExtensionArray:
        return from_numpy(np.asarray(array))
    if isinstance(array, pd.Categorical):
        codes, dtype = array.codes, array.dtype
        return Vector(codes, codes < 0, levels=_as_levels(dtype.categories), ordered=dtype.ordered)
    if isinstance(array, ClassedArray):
        vector = from_pandas(array.plain)
        vector.attributes = dict(array.dtype.attributes)
        return vector
    na = np.asarray(array.isna())
    if (kind := array.dtype.kind) in _DTYPES:
        filler = {"f": np.nan, "b": False}.get(kind, 0)
        return Vector(array.to_numpy(_DTYPES[kind], na_value=filler), na)
    if pd.api.types.is_string_dtype(array.dtype):
        return Vector(array.to_numpy(object, na_value=""), na)
    return from_items(list(array))


def _as_levels(categories: pd.Index) -> pd.Index:
    """R's levels are text, whatever the categories of a Categorical made by pandas."""
    if categories.inferred_type == "string":
        return categories
    return pd.Index([as_label(category) for category in categories], dtype=object)


def as_label(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def from_numpy(array: Array) -> Vector:
    kind = array.dtype.kind
    if kind in _DTYPES:
        return Vector(array.astype(_DTYPES[kind], copy=False))
    if kind in "mM":
        return from_numpy_times(array)
    if kind in "UT" or pd.api.types.infer_dtype(array, skipna=False) == "string":
        return Vector(array.astype(object, copy=False))
    if kind != "O":
        raise PyglmrError(f"R has no vector of dtype {array.dtype}")
    return from_items(array) if len(array) else Vector(array)


@lru_cache(maxsize=256)
def common_type(types: frozenset[type]) -> type | None:
    """The one type that holds Python scalars of these types, or None if some are no scalars."""
    known = types - _ABSENT
    if not all(issubclass(kind, SCALARS) for kind in known):
        return None
    if types == {type(pd.NaT)} or any(issubclass(kind, TIME_TYPES) for kind in known):
        return np.datetime64
    if any(issubclass(kind, str) for kind in known):
        return str
    if all(issubclass(kind, bool | np.bool_) for kind in known):
        return np.bool_
    whole = all(issubclass(kind, bool | np.bool_ | Integer | np.integer) for kind in known)
    return np.int64 if whole else np.float64


def from_items(items: Sequence[Any] | Array) -> Vector:
    """Python scalars, in the one type that holds them all. None stands for NA."""
    types = frozenset(map(type, items))
    if (dtype := common_type(types)) is None:
        stray = next(kind for kind in types - _ABSENT if not issubclass(kind, SCALARS))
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
        return Vector(blank_missing(np.array([as_label(value) for value in items], object), na), na)
    filled = [0 if gone else value for value, gone in zip(items, absent, strict=True)]
    return Vector(blank_missing(np.array(filled, dtype), na), na)


def from_polars(series: Any) -> Vector:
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
        return from_numpy(series.to_numpy())
    present = from_numpy(series.drop_nulls().to_numpy())
    data = np.zeros(len(series), present.data.dtype)
    data[~na] = present.data
    return Vector(blank_missing(data, na), na)
