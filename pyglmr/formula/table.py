"""The `data` of a call: a pandas or polars frame, a list of variables, or none."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pandas as pd

from pyglmr.core.columns import column_array
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.values import as_frame, is_atomic, is_frame, unpack
from pyglmr.core.vector import row_numbers


def texts(labels: pd.Index) -> list[str]:
    """Labels as a list. From Arrow, pandas' own `tolist` takes five times as long."""
    array: Any = labels.array
    in_arrow = isinstance(array, pd.arrays.ArrowStringArray)
    return list(map(str, array.__arrow_array__().to_pylist() if in_arrow else labels.tolist()))


class Table:
    """`snapshot` holds the columns as they were at the call; of two with one name, the first."""

    def __init__(self, data: Any, argument: str = "data") -> None:
        self.given = self.snapshot = data
        self.index: pd.Index | None = None
        if isinstance(data, pd.DataFrame) and is_frame(data):
            # While this copy shares its arrays, pandas copies them before the user writes to them.
            self.snapshot, self.index = data.copy(deep=False), data.index
            self.names = texts(data.columns)
        elif data is None or isinstance(data, List | Mapping):
            self.snapshot = dict(data.items()) if data else {}
            self.names = list(self.snapshot)
        elif is_atomic(data) and unpack(data).dim:
            raise PyglmrError(f"'{argument}' must be a data.frame, not a matrix or an array")
        elif is_frame(data):
            self.snapshot, self.index, self.names = (
                data.clone(),
                row_numbers(len(data)),
                data.columns,
            )
        else:
            as_frame(data, argument)
        self._places = dict(zip(self.names[::-1], range(len(self.names))[::-1], strict=True))

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def __getitem__(self, name: str) -> Any:
        if not isinstance(self.snapshot, pd.DataFrame):
            return self.snapshot[name]
        return pd.Series(self.array(name), self.index, name=name, copy=False)

    def array(self, name: str) -> Any:
        """A column's values, without its labels."""
        if not isinstance(self.snapshot, pd.DataFrame):
            return self.snapshot[name]
        return column_array(self.snapshot, self._places[name])
