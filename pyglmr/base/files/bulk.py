"""The body of a large file through pandas' parser, wherever that provably reads as R does."""

from __future__ import annotations

import csv
import io
import re
import warnings
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.files.columns import Column
from pyglmr.base.files.notation import is_number
from pyglmr.base.files.records import BLANKS, Dialect
from pyglmr.base.files.sources import Text
from pyglmr.base.vectors.coercion import INTEGER_MAX
from pyglmr.core.values import as_array, unpack

_BLOCK = 2**20


def parsed(
    text: Text,
    dialect: Dialect,
    skip: int,
    numeric: list[bool],
    dec: str,
    na: Collection[str],
    rows: int | None,
) -> list[Column] | None:
    """The columns, or None if pandas might misread the file.

    One that is expected to be `numeric` comes as numbers if it is, and any other as text.
    """
    start = text.offset(skip)
    if not _is_plain(text.data, start, dialect):
        return None

    def read(dtypes: dict[int, str], **more: Any) -> pd.DataFrame:
        stream = io.BytesIO(text.data)
        stream.seek(start)
        return pd.read_csv(
            stream,
            sep=dialect.sep or r"\s+",
            header=None,
            names=range(len(numeric)),
            index_col=False,
            quoting=csv.QUOTE_MINIMAL if '"' in dialect.quote else csv.QUOTE_NONE,
            decimal=dec,
            dtype=dtypes,
            keep_default_na=False,
            na_values={j: [*na] if j in dtypes else ["", *na] for j in range(len(numeric))},
            nrows=rows,
            dtype_backend="numpy_nullable",
            **more,
        )

    # pandas takes -9.0 for the missing code -9, and R does not.
    exact = not any(map(is_number, na))
    texts = {j: "string" for j, expected in enumerate(numeric) if not (expected and exact)}
    with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        try:
            columns = {j: column.array for j, column in read(texts).items()}
        except (pd.errors.ParserError, pd.errors.ParserWarning, OverflowError):
            return None
    # R makes a double of a whole number that a space follows.
    padded = dialect.sep and any(f" {end}".encode() in text.data for end in (dialect.sep, "\n"))
    trusted = "f" if padded else "if"
    others = [j for j in columns if j not in texts and columns[j].dtype.kind not in trusted]
    if others:
        again = read(dict.fromkeys(others, "string"), usecols=others)
        columns |= {j: column.array for j, column in again.items()}
    return [_narrowed(columns.pop(j)) for j in range(len(numeric))]


def _narrowed(column: Column) -> Column:
    if column.dtype.kind not in "if":
        return column
    vector = unpack(column)
    if vector.kind == "integer" and max(vector.data.max(), -int(vector.data.min())) > INTEGER_MAX:
        vector.data = vector.floats()
    return as_array(vector)


def _is_plain(data: bytes, start: int, dialect: Dialect) -> bool:
    if dialect.strip or not dialect.skip_blank or not dialect.sep.isascii():
        return False
    foreign = dialect.quote.replace('"', "") + dialect.comment + ("" if dialect.sep else "\\")
    if any(data.find(mark.encode(), start) >= 0 for mark in foreign):
        return False
    empty_row = re.compile(rf'\n[{BLANKS}"{re.escape(dialect.sep)}]++$'.encode(), re.MULTILINE)
    if empty_row.search(data, max(start - 1, 0)):
        return False
    quoted = '"' in dialect.quote and data.find(b'"', start) >= 0
    return not quoted or _quotes_enclose_fields(data, start, dialect.sep)


def _quotes_enclose_fields(data: bytes, start: int, sep: str) -> bool:
    """Whether each opening quote follows a separator, and each closing one precedes one."""
    bounds = np.zeros(256, bool)
    bounds[list(("\n" + (sep + '"' if sep else BLANKS)).encode())] = True
    codes, seen = np.frombuffer(data, np.uint8, offset=start), 0
    for first in range(0, len(codes), _BLOCK):
        quotes = np.flatnonzero(codes[first : first + _BLOCK] == ord('"')) + first
        neighbours = np.r_[quotes[seen % 2 :: 2] - 1, quotes[1 - seen % 2 :: 2] + 1]
        if not bounds[codes[neighbours[(neighbours >= 0) & (neighbours < len(codes))]]].all():
            return False
        seen += len(quotes)
    return seen % 2 == 0
