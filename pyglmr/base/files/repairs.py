"""Columns that R leaves as text, although each of their values is a number."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyglmr.base.files.columns import GLANCE, Column, converted, is_text
from pyglmr.base.files.notation import decimal_marks, plain
from pyglmr.core.conditions import PyglmrError

# A column's position and its name.
Key = tuple[int, str]


@dataclass(frozen=True)
class Reading:
    """What is known of a file's numbers."""

    sep: str
    dec: str
    # Whether the caller chose `dec`.
    settled: bool
    na: Collection[str]
    # The words that place a row, from 0, in its file.
    where: Callable[[int], str]

    def texts(self, column: Column) -> list[str]:
        stripped = (text.strip() for text in column.dropna().unique().to_numpy(object))
        return [text for text in stripped if text and text not in self.na]


def repaired(columns: dict[Key, Column], reading: Reading) -> dict[Key, Column]:
    """Those of the columns that hold numbers in another notation, as numbers."""
    possible = {
        key: marks & {reading.dec} if reading.settled else marks
        for key, column in columns.items()
        if is_text(column)
        and decimal_marks(reading.texts(column[:GLANCE]))
        and (texts := reading.texts(column))
        and (marks := decimal_marks(texts))
    }
    if not possible:
        return {}
    native = {reading.dec} if any(map(_has_fractions, columns.values())) else set()
    shown = native.union(*(marks for marks in possible.values() if len(marks) == 1))
    mended = {}
    for key, marks in possible.items():
        # Beside decimal points and between commas, "1,2" is a list of codes.
        if marks and not (marks == {","} and native == {"."} and reading.sep == ","):
            dec = min(marks) if len(marks) == 1 else _chosen(key[1], columns[key], shown, reading)
            mended[key] = _as_numbers(columns[key], dec, reading)
    return mended


def _has_fractions(column: Column) -> bool:
    return column.dtype.kind == "f" and bool(np.nansum(np.asarray(column, float) % 1))


def _chosen(name: str, column: Column, shown: set[str], reading: Reading) -> str:
    """The decimal mark of a column such as 1,234, which reads either way."""
    example = next((text for text in reading.texts(column) if "," in text or "." in text), None)
    if example is None:
        return "."
    mark = "," if "," in example else "."
    if shown == {mark} or (not shown and (mark, reading.sep) == (",", ";")):
        return mark
    if shown == {"."} and reading.sep != ";":
        return "."
    row = next(row for row, text in enumerate(column) if text is not pd.NA and example in str(text))
    other = "." if mark == "," else ","
    raise PyglmrError(
        f"'{example}' in column '{name}', {reading.where(row)}, is {plain(example, mark)} or "
        f'{plain(example, other)}: give dec="{mark}" for the first, dec="{other}" for the second'
    )


def _as_numbers(column: Column, dec: str, reading: Reading) -> Column:
    codes, distinct = column.factorize()
    stripped = (text.strip() for text in distinct.to_numpy(object))
    texts = [None if text in reading.na else plain(text, dec) for text in stripped]
    return converted(pd.array(texts, dtype="string").take(codes, allow_fill=True))
