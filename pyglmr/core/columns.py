"""A frame's columns as bare arrays, and back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.conditions import PyglmrError


def _bare_values(column: pd.Series) -> Any:
    """A numpy array where that is what the column holds, or else pandas' array."""
    array = column.array
    return np.asarray(array) if type(array) is pd.arrays.NumpyExtensionArray else array


def column_array(table: pd.DataFrame, place: int) -> Any:
    """The values of a column, which must not be written into."""
    # By label takes half the time. A subclass may give that label another meaning.
    column = pd.DataFrame.__getitem__(table, table.columns[place])
    return _bare_values(column if isinstance(column, pd.Series) else table.iloc[:, place])


def _is_one_block(dtypes: Sequence[Any]) -> bool:
    """Whether these columns fit in one array of numbers, which pandas handles all at once."""
    return len(set(dtypes)) == 1 and isinstance(dtypes[0], np.dtype) and dtypes[0].kind in "biuf"


def column_arrays(table: pd.DataFrame) -> list[Any]:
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
