"""A frame's columns as bare arrays, and back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.conditions import PyglmrError

# From this many columns, `make_column_reader` is quicker than `column_array`.
MANY_COLUMNS = 5
ColumnReader = Callable[[int], Any]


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


def _is_one_block(dtypes: Sequence[Any]) -> bool:
    """Whether these columns fit in one array of numbers, which pandas handles all at once."""
    return len(set(dtypes)) == 1 and isinstance(dtypes[0], np.dtype) and dtypes[0].kind in "biuf"


def column_arrays(table: pd.DataFrame) -> list[Any]:
    """The values of each column, which must not be written into."""
    if (count := len(table.columns)) >= MANY_COLUMNS:
        return list(map(make_column_reader(table), range(count)))
    return [_bare_values(column) for _, column in table.items()]


def side_by_side(columns: Sequence[Any], index: pd.Index, names: pd.Index) -> pd.DataFrame:
    """A frame of copies of arrays, whose names may repeat."""
    if len(names) != len(columns) or any(len(column) != len(index) for column in columns):
        raise PyglmrError(f"the columns do not fit {len(index)} rows and {len(names)} names")
    if _is_one_block([column.dtype for column in columns]):
        return pd.DataFrame(np.array(columns).T, index.view(), names.view(), copy=False)
    table = pd.DataFrame(dict(enumerate(columns)), index.view())
    table.columns = names.view()
    return table
