"""One cell of a vector, a matrix or a frame, read or written without converting the others."""

from __future__ import annotations

from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from pyglmr.base.arithmetic.scalars import INTEGERS, NUMBERS
from pyglmr.base.indexing.subscripts import WHOLE
from pyglmr.core.classed import NamedNumber
from pyglmr.core.columns import column_array
from pyglmr.core.lists import List
from pyglmr.core.values import is_frame, typed_na
from pyglmr.core.vector import Integer, is_unlabelled

_FLAGS = frozenset((bool, np.bool_))
# By numpy's kind of array: the Python type of its items, and the types that R would store in it.
_ITEMS = {"f": float, "i": Integer, "b": bool, "O": str}
_CONVERSIONS = {np.float64: float, np.int64: Integer, np.bool_: bool, str: str}
_STORED = {
    "f": NUMBERS | _FLAGS | {NamedNumber},
    "i": INTEGERS | _FLAGS,
    "b": _FLAGS,
    "O": frozenset((str,)),
}
_VECTORS = (np.ndarray, pd.Series)
_NULLABLE = (pd.arrays.FloatingArray, pd.arrays.IntegerArray, pd.arrays.BooleanArray)
# A subclass may have a class of R's.
_READABLE = frozenset((*_NULLABLE, pd.arrays.StringArray, pd.arrays.ArrowStringArray))
_DTYPES: dict[Any, str] = {np.dtype(name): np.dtype(name).kind for name in ("f8", "i8", "?", "O")}
# By class, since pandas' types are slow to hash.
_PANDAS_DTYPES = {
    pd.Float64Dtype: "f",
    pd.Int64Dtype: "i",
    pd.BooleanDtype: "b",
    pd.StringDtype: "O",
}


def kind_of_items(dtype: Any) -> str | None:
    """numpy's letter for the type of R's doubles, integers, logicals or text; else None."""
    return _PANDAS_DTYPES.get(type(dtype)) or _DTYPES.get(dtype)


def is_position(i: object, count: int) -> TypeGuard[int]:
    """Whether it is a whole number from 1 to `count`."""
    return type(i) in WHOLE and 0 < i <= count  # type: ignore[operator]


def locate_cell(x: Any, subscripts: tuple[Any, ...]) -> tuple[int, ...] | None:
    """Python's index, when the subscripts are whole numbers that name one cell inside `x`."""
    if not subscripts or len(subscripts) != len(shape := x.shape):
        return None
    if len(shape) == 1 and type(i := subscripts[0]) in WHOLE:
        return (int(i) - 1,) if 0 < i <= shape[0] else None
    cell = []
    for i, extent in zip(subscripts, shape):  # noqa: B905  (`strict` would double the time)
        if not ((type(i) in WHOLE or (type(i) is float and i.is_integer())) and 0 < i <= extent):
            return None
        cell.append(int(i) - 1)
    return tuple(cell)


def locate_frame_cell(table: pd.DataFrame, subscripts: tuple[Any, ...]) -> tuple[int, ...] | None:
    """The same, where a column may be given by its name too."""
    if len(subscripts) == 2 and type(name := subscripts[1]) is str:
        place = table.columns.get_loc(name) if name in table.columns else None
        subscripts = (subscripts[0], place + 1 if isinstance(place, int) else None)
    return locate_cell(table, subscripts)


def read_cell(x: Any, subscripts: tuple[Any, ...]) -> Any:
    """`x[i]` or `x[i, j]`, if that is one item with no name; else None."""
    if type(x) is pd.Series and x.name is not None:
        x = x.values
    if type(x) is np.ndarray or type(x) in _READABLE:
        if len(subscripts) == 1 == x.ndim and type(i := subscripts[0]) in WHOLE and 0 < i <= len(x):
            item = x[i - 1]
        elif cell := locate_cell(x, subscripts):
            item = x[cell if len(cell) > 1 else cell[0]]
        else:
            return None
        if convert := _CONVERSIONS.get(type(item)):
            return convert(item)
        return typed_na("double") if item is pd.NA and x.dtype.kind == "f" else None
    if (
        type(x) is pd.DataFrame
        and _has_bare_cells(x)
        and (cell := locate_frame_cell(x, subscripts))
    ):
        item = x.iat[cell]
        # Text may be the label of a factor, and NaN may stand for missing text.
        return None if type(item) is str or item is pd.NA or item != item else _as_item(item)
    return None


def read_item(x: Any, i: Any) -> Any:
    """`x[[i]]`, for a position inside a list or a plain vector; else None."""
    if type(x) is List:
        return x[i - 1] if is_position(i, len(x)) else None
    return read_cell(x.values if type(x) is pd.Series and not x.attrs else x, (i,))


def _has_bare_cells(table: pd.DataFrame) -> bool:
    """A tibble's cell is a frame, and that of a matrix with labels on one side has a name."""
    if table.attrs == {"class": "matrix"}:
        return is_unlabelled(table.index) == is_unlabelled(table.columns)
    return not table.attrs


def _as_item(item: Any) -> Any:
    convert = _CONVERSIONS.get(type(item))
    return convert and convert(item)


def as_stored(value: Any, kind: str | None) -> Any:
    """The value as one item of that kind, or None if R would do more than store it."""
    if isinstance(value, _VECTORS) and value.shape == (1,):
        is_plain = kind_of_items(value.dtype) and not getattr(value, "attrs", None)
        value = np.asarray(value)[0] if is_plain else None
    if kind is None or type(value) not in _STORED[kind]:
        return None
    # pandas' nullable arrays would take NaN for NA.
    return None if (item := _ITEMS[kind](value)) != item else item


def write_cell(x: Any, subscripts: tuple[Any, ...], value: Any) -> bool:
    """Do `x[i] <- value` or `x[i, j] <- value` in place, if that only changes one cell."""
    if isinstance(x, pd.DataFrame):
        return type(x) is pd.DataFrame and _write_frame_cell(x, subscripts, value)
    if type(x) is pd.Series:
        cell = locate_cell(x, subscripts)
        kind = None if isinstance(x.dtype, pd.StringDtype) else kind_of_items(x.dtype)
        if cell is None or x.attrs or (item := as_stored(value, kind)) is None:
            return False
        x.iat[cell[0]] = item
        return True
    if type(x) is np.ndarray:
        is_writable = x.flags.writeable
    else:
        is_writable = isinstance(x, (*_NULLABLE, pd.arrays.StringArray))
    cell = locate_cell(x, subscripts) if is_writable else None
    if cell is None or (item := as_stored(value, kind_of_items(x.dtype))) is None:
        return False
    x[cell if len(cell) > 1 else cell[0]] = item
    return True


def _write_frame_cell(table: pd.DataFrame, subscripts: tuple[Any, ...], value: Any) -> bool:
    if (cell := locate_frame_cell(table, subscripts)) is None:
        return False
    dtype = column_array(table, cell[1]).dtype
    if (item := as_stored(value, kind_of_items(dtype))) is None:
        return False
    if isinstance(dtype, pd.StringDtype) and dtype.storage != "python":
        if not is_frame(table):
            return False
        # pyarrow's arrays cannot change, so each write would build the whole column again.
        column = table.iloc[:, cell[1]].astype(pd.StringDtype("python", dtype.na_value))
        table.isetitem(cell[1], column.array)
    table.iat[cell] = item
    return True
