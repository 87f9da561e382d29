"""A frame's columns as bare arrays, and back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import Array

# From this many columns, `view_numbers` is quicker than reading them one by one.
MANY_COLUMNS = 5


def _bare_values(column: pd.Series) -> Any:
    """A numpy array where that is what the column holds, or else pandas' array."""
    array = column.array
    return np.asarray(array) if type(array) is pd.arrays.NumpyExtensionArray else array


def view_numbers(table: pd.DataFrame) -> Array | None:
    """All the columns, one in each row, if pandas holds them as one array of numbers.

    pandas' only other public way to a column is through a Series. This costs as much as three.
    """
    # pandas converts an empty frame to one array, whatever it holds.
    if len(table.columns) < MANY_COLUMNS or not len(table.index):
        return None
    try:
        numbers = table.__array__(copy=False)
    except ValueError:
        return None
    return numbers.T if numbers.dtype.kind in "biuf" else None


def column_array(table: pd.DataFrame, place: int, label: str | None = None) -> Any:
    """The values of a column, which must not be written into.

    A caller that has its `label` saves time by giving it.
    """
    # A label is twice as quick as `iloc`. `NestedFrame` gives some labels another meaning.
    column = pd.DataFrame.__getitem__(table, table.columns[place] if label is None else label)
    return _bare_values(column if isinstance(column, pd.Series) else table.iloc[:, place])


def _is_one_block(dtypes: Sequence[Any]) -> bool:
    """Whether these columns fit in one array of numbers, which pandas handles all at once."""
    return len(set(dtypes)) == 1 and isinstance(dtypes[0], np.dtype) and dtypes[0].kind in "biuf"


def column_arrays(table: pd.DataFrame) -> list[Any]:
    """The values of each column, which must not be written into."""
    if (numbers := view_numbers(table)) is not None:
        return list(numbers)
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
