"""A frame's columns as bare arrays, and back, with little of pandas' overhead."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray
from pandas.api.internals import create_dataframe_from_blocks

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import Array


def column_array(table: pd.DataFrame, place: int) -> Any:
    """The values of a column, which must not be written into."""
    # pandas has no public way to a column but through a Series, which takes 20 times as long.
    return table._get_column_array(place)


def column_arrays(table: pd.DataFrame) -> list[Any]:
    return [column_array(table, place) for place in range(table.shape[1])]


def side_by_side(columns: Sequence[Any], index: pd.Index, names: pd.Index) -> pd.DataFrame:
    """A frame of copies of arrays, in a fraction of the time that `pd.DataFrame` takes."""
    if len(names) != len(columns) or any(len(column) != len(index) for column in columns):
        raise PyglmrError(f"the columns do not fit {len(index)} rows and {len(names)} names")
    blocks: list[tuple[Any, Array]] = []
    places: dict[Any, list[int]] = {}
    for place, column in enumerate(columns):
        if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
            places.setdefault(column.dtype, []).append(place)
        else:
            own = column.copy() if isinstance(column, ExtensionArray) else pd.Series(column).array
            is_bare = type(own) is pd.arrays.NumpyExtensionArray
            blocks.append((np.asarray(own)[None] if is_bare else own, np.array([place])))
    blocks += [
        (np.array([columns[j] for j in group]), np.array(group)) for group in places.values()
    ]
    return create_dataframe_from_blocks(blocks, index.view(), names.view())
