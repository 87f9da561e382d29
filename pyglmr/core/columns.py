"""A frame's columns as bare arrays, and back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks
from pandas.api.types import infer_dtype, pandas_dtype

from pyglmr.core.conditions import PyglmrError

# From this many columns, `make_column_reader` is quicker than `column_array`.
MANY_COLUMNS = 5
ColumnReader = Callable[[int], Any]
_TEXT = pandas_dtype("str")


def _bare_values(column: pd.Series) -> Any:
    """A numpy array where that is what the column holds, or else pandas' array."""
    array = column.array
    return np.asarray(array) if type(array) is pd.arrays.NumpyExtensionArray else array


def make_column_reader(table: pd.DataFrame) -> ColumnReader:
    """A function that gives `column_array` by position, for a caller that reads many columns."""
    # pandas would convert an empty frame to one array whatever it holds.
    if len(table.columns) > 1 and len(table.index):
        # It refuses unless it holds the whole frame in one array.
        with suppress(ValueError):
            if (numbers := table.__array__(copy=False)).dtype.kind in "biuf":
                return numbers.T.__getitem__
    # Numbers are the quickest labels to look up, and pandas would copy `attrs` for each column.
    numbered = table.copy(deep=False)
    numbered.columns, numbered.attrs = pd.RangeIndex(len(table.columns)), {}
    return lambda place: _bare_values(numbered[place])


def column_array(table: pd.DataFrame, place: int) -> Any:
    """The values of a column, which must not be written into.

    pandas' only public way to them is through a Series, which takes some 7 microseconds.
    """
    # A label is twice as quick as `iloc`. `NestedFrame` gives some labels another meaning.
    column = pd.DataFrame.__getitem__(table, table.columns[place])
    return _bare_values(column if isinstance(column, pd.Series) else table.iloc[:, place])


def column_arrays(table: pd.DataFrame) -> list[Any]:
    """The values of each column, which must not be written into."""
    if (count := len(table.columns)) >= MANY_COLUMNS:
        return list(map(make_column_reader(table), range(count)))
    return [_bare_values(column) for _, column in table.items()]


def side_by_side(columns: Sequence[Any], index: pd.Index, names: pd.Index) -> pd.DataFrame:
    """A frame of copies of arrays, whose names may repeat."""
    if len(names) != len(columns) or set(map(len, columns)) - {len(index)}:
        raise PyglmrError(f"the columns do not fit {len(index)} rows and {len(names)} names")
    # pandas holds the numbers of one dtype in one block, and gives each other column its own.
    blocks, numeric = [], defaultdict(list)
    for place, column in enumerate(columns):
        if type(column) is np.ndarray and column.dtype.kind in "biuf":
            numeric[column.dtype].append(place)
        else:
            blocks.append((_copy_as_block(column), np.array([place])))
    for places in numeric.values():
        blocks.append((np.array([columns[place] for place in places]), np.array(places)))
    return create_dataframe_from_blocks(blocks, index.view(), names.view())


def _copy_as_block(column: Any) -> Any:
    """A copy of a column in the type that pandas would infer, such as its own for text."""
    is_text = type(column) is np.ndarray and infer_dtype(column, skipna=False) == "string"
    if is_text:
        return pd.array(column, _TEXT)
    values = _bare_values(pd.Series(column, copy=True))
    return values[np.newaxis] if isinstance(values, np.ndarray) else values
