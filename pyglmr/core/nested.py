"""A frame with what pandas has no place for: named columns, matrices, and `na.action`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pandas as pd

from pyglmr.core.values import matrix, unpack
from pyglmr.core.vector import Vector

# Each matrix: its columns in pandas, such as `x.mean`, and whether R has names for them.
Matrices = Mapping[str, tuple[list[str], bool]]


class NestedFrame(pd.DataFrame):
    """What pandas derives from it is a plain DataFrame, so that no mark outlives its rows."""

    _metadata = ["named", "matrices", "omitted"]  # noqa: RUF012  (pandas' own protocol)
    # The columns that have the frame's row labels for names.
    named: frozenset[str] = frozenset()
    matrices: Matrices = {}  # noqa: RUF012  (it is replaced, never changed)
    # R's attribute `na.action`: the rows that `na.omit` took out.
    omitted: pd.Series | None = None

    def __getitem__(self, key: Any) -> Any:
        if self.matrices and isinstance(key, str) and key in self.whole_matrices():
            columns, has_names = self.matrices[key]
            block = unpack(_as_matrix(super().__getitem__(columns)))
            names = [column[len(key) + 1 :] for column in columns] if has_names else None
            na = None if block.na is None else block.na.reshape(block.dim or -1, order="F")
            return matrix(block.grid(), None, names, na)
        value = super().__getitem__(key)
        if isinstance(key, str) and key in self.named:
            value = value.rename(None)
            value.attrs = {}
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        super().__setitem__(key, value)
        if isinstance(key, str):
            keeping_names(self, key, value)

    def copy(self, deep: bool = True) -> NestedFrame:
        return nested(super().copy(deep), self)

    def whole_matrices(self) -> dict[str, list[str]]:
        held = {name: columns for name, (columns, _) in self.matrices.items()}
        return {name: columns for name, columns in held.items() if set(columns) <= set(self)}


def _as_matrix(block: pd.DataFrame) -> pd.DataFrame:
    block.attrs = {"class": "matrix"}
    return block


def nested(table: pd.DataFrame, like: pd.DataFrame | None = None) -> NestedFrame:
    """The same frame, with the marks of `like`."""
    result = NestedFrame(table)
    result.attrs = table.attrs
    if isinstance(like, NestedFrame):
        result.named, result.matrices, result.omitted = like.named, like.matrices, like.omitted
    return result


def with_matrices(table: pd.DataFrame, matrices: Matrices) -> NestedFrame:
    result = nested(table)
    result.matrices = matrices
    return result


def omitted_of(value: Any) -> pd.Series | None:
    return value.omitted if isinstance(value, NestedFrame) else None


def with_omitted(table: pd.DataFrame, omitted: pd.Series | None) -> pd.DataFrame:
    if omitted is omitted_of(table):
        return table
    result = nested(table, table)
    result.omitted = omitted
    return result


def keeping_names(table: pd.DataFrame, column: str, value: Any) -> pd.DataFrame:
    """A new frame, once `value` is its `column`."""
    is_named = own_names(value, table) is not None
    if is_named and not isinstance(table, NestedFrame):
        table = nested(table)
    if isinstance(table, NestedFrame):
        table.named = table.named | {column} if is_named else table.named - {column}
    return table


def own_names(value: Any, table: pd.DataFrame) -> pd.Index | None:
    """The names that a tibble would keep of a new column: here, only its own row labels."""
    if table.attrs.get("r_class") != "tbl_df" or not isinstance(value, pd.Series | Vector):
        return None
    vector, rows = unpack(value), table.index
    names = vector.names
    # pandas' arithmetic on a tibble's columns leaves their index, and the tibble's class with it.
    if names is None or "r_class" in vector.attributes or len(names) != len(rows):
        return None
    return names if names.equals(rows) or names.astype(str).equals(rows.astype(str)) else None


def r_columns(table: pd.DataFrame) -> list[tuple[str, Any]]:
    """Each column with its name, those of a matrix being one."""
    matrices = table.whole_matrices() if isinstance(table, NestedFrame) else {}
    owners: dict[Any, str] = {one: name for name, columns in matrices.items() for one in columns}
    return [
        (owners[label], table[owners[label]]) if label in owners else (str(label), column)
        for label, column in table.items()
        if label not in owners or label == matrices[owners[label]][0]
    ]
