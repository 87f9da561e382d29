"""The `data` of a call: a pandas or polars frame, a list of variables, or none."""

from __future__ import annotations

from collections.abc import Mapping, Sized
from types import MappingProxyType
from typing import Any

import pandas as pd

from pyglmr.base.frames.data_frame import as_data_frame
from pyglmr.core.columns import (
    MANY_COLUMNS,
    ColumnReader,
    column_array,
    column_arrays,
    make_column_reader,
)
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.nested import matrix_members, r_names
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import as_frame, collect_lazy, is_atomic, is_frame, unpack


def texts(labels: pd.Index) -> list[str]:
    """Labels as a list. From Arrow, pandas' own `tolist` takes five times as long."""
    array: Any = labels.array
    in_arrow = isinstance(array, pd.arrays.ArrowStringArray)
    return list(map(str, array.__arrow_array__().to_pylist() if in_arrow else labels.tolist()))


def _shared_index(columns: Mapping[str, Any]) -> pd.Index | None:
    """The labels that pandas would give a frame of these columns, so that results line up."""
    refuse_reordered(columns)
    longest = max(
        (
            len(one)
            for one in columns.values()
            if isinstance(one, Sized) and not isinstance(one, str)
        ),
        default=None,
    )
    for column in columns.values():
        if isinstance(column, pd.Series) and len(column) == longest:
            return column.index
    return None if longest is None else pd.RangeIndex(longest)


class Table:
    """`snapshot` holds the columns as they were at the call; of two with one name, the first."""

    _read_column: ColumnReader | None = None
    # The matrices that a frame holds, each of which is one variable.
    _matrices: Mapping[str, Any] = MappingProxyType({})

    def __init__(self, data: Any, argument: str = "data") -> None:
        data = collect_lazy(data)
        if is_atomic(data) and unpack(data).attributes.get("class") in ("table", "xtabs"):
            data = as_data_frame(data)
        self.given = self.snapshot = data
        self.index: pd.Index | None = None
        if isinstance(data, pd.DataFrame) and is_frame(data):
            # While this copy shares its arrays, pandas copies them before the user writes to them.
            self.snapshot, self.index = data.copy(deep=False), data.index
            self.names = texts(data.columns)
            if members := matrix_members(data):
                self._matrices = {name: data[name] for name in members}
        elif data is None or isinstance(data, List | Mapping):
            self.snapshot = dict(data.items()) if data else {}
            self.names = list(self.snapshot)
            if isinstance(data, Mapping):
                self.index = _shared_index(self.snapshot)
        elif is_atomic(data) and unpack(data).dim:
            raise PyglmrError(f"'{argument}' must be a data.frame, not a matrix or an array")
        elif is_frame(data):
            self.snapshot, self.names = data.clone(), data.columns
            self.index = pd.RangeIndex(len(data))
        else:
            as_frame(data, argument)
        self._places = dict(zip(self.names[::-1], range(len(self.names))[::-1], strict=True))
        if self._matrices:
            self.names = texts(r_names(data))

    def __contains__(self, name: str) -> bool:
        return name in self._places or name in self._matrices

    def __getitem__(self, name: str) -> Any:
        if not isinstance(self.snapshot, pd.DataFrame) or name in self._matrices:
            return self.array(name)
        return pd.Series(self.array(name), self.index, name=name, copy=False)

    def array(self, name: str) -> Any:
        """A column's values, without its labels."""
        if not isinstance(self.snapshot, pd.DataFrame):
            return self.snapshot[name]
        if name in self._matrices:
            return self._matrices[name]
        if self._read_column:
            return self._read_column(self._places[name])
        return column_array(self.snapshot, self._places[name])

    def expect_reads(self, count: int) -> None:
        """Prepare for `count` columns to be read, where it is quicker to take all at once."""
        if not isinstance(self.snapshot, pd.DataFrame):
            return
        if count >= MANY_COLUMNS:
            self._read_column = make_column_reader(self.snapshot)
        elif len(self.names) < MANY_COLUMNS:
            self._read_column = column_arrays(self.snapshot).__getitem__

    def __getstate__(self) -> dict[str, Any]:
        # The reader would not pickle, or would be a second copy of the data.
        return {name: held for name, held in vars(self).items() if name != "_read_column"}
