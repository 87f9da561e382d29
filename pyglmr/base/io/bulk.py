"""The body of a large file through pandas' parser, wherever that provably reads as R does."""

from __future__ import annotations

import csv
import io
import os
import re
import threading
import warnings
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.io.columns import Column, is_text
from pyglmr.base.io.notation import is_number
from pyglmr.base.io.records import BLANKS, Dialect
from pyglmr.base.io.sources import Origin, SourceText
from pyglmr.base.vectors.coercion import INTEGER_MAX
from pyglmr.core.vector import Array, Mask

_BLOCK = 2**18
_FAILURES = (
    pd.errors.ParserError,
    pd.errors.ParserWarning,
    OverflowError,
    UnicodeDecodeError,
    OSError,
)
# The filters of warnings belong to the process: two readers must not change them at once.
_WARNINGS = threading.Lock()


@dataclass(frozen=True)
class Body:
    """The records of a text from the byte at `start`."""

    text: SourceText
    start: int
    dialect: Dialect
    dec: str
    na: Collection[str]
    rows: int | None

    def columns(self, samples: list[Column]) -> list[Column] | None:
        """The columns, or None if pandas might misread them.

        One whose first values, in `samples`, are numbers comes as numbers if all are, and any
        other comes as text.
        """
        dialect = self.dialect
        foreign = dialect.quote.replace('"', "") + dialect.comment + ("" if dialect.sep else "\\")
        if not dialect.skip_blank or not dialect.sep.isascii() or any(map(self._holds, foreign)):
            return None
        if not dialect.doubled_quotes and self._holds('""'):
            return None
        # pandas takes -9.0 for the missing code -9, and R does not.
        exact = not any(map(is_number, self.na))
        dtypes = {
            j: "category"
            if is_text(sample) and 2 * len(sample.unique()) <= len(sample)
            else "string"
            for j, sample in enumerate(samples)
            if not (exact and sample.dtype.kind in "if")
        }
        try:
            with ThreadPoolExecutor(1) as beside:
                checking = beside.submit(self._padding)
                columns = self._read(len(samples), dtypes)
            if (padded := checking.result()) is None:
                return None
            # R makes a double of a whole number that a space follows.
            trusted = "f" if padded else "if"
            others = [
                j for j, column in columns.items() if not _is_exact(column, trusted, j in dtypes)
            ]
            if others:
                columns |= self._read(len(samples), dict.fromkeys(others, "string"), usecols=others)
        except _FAILURES:
            return None
        finished = [_finish_column(columns.pop(j), sample) for j, sample in enumerate(samples)]
        return None if (padded or lacks_a_row(finished)) and self._has_empty_row() else finished

    def _read(self, width: int, dtypes: dict[int, str], **more: Any) -> dict[int, Column]:
        stream = io.BytesIO(self.text.data)
        stream.seek(self.start)
        origin = self._origin()
        with _WARNINGS, warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            table = pd.read_csv(
                origin.path if origin else stream,
                skiprows=1 if origin else 0,
                compression=None,
                sep=self.dialect.sep or r"\s+",
                header=None,
                names=range(width),
                index_col=False,
                quoting=csv.QUOTE_MINIMAL if '"' in self.dialect.quote else csv.QUOTE_NONE,
                decimal=self.dec,
                dtype=dtypes,
                keep_default_na=False,
                na_values={j: [*self.na] if j in dtypes else ["", *self.na] for j in range(width)},
                nrows=self.rows,
                dtype_backend="numpy_nullable",
                **more,
            )
        if origin and not origin.is_unchanged():
            raise pd.errors.ParserError("the file has changed since it was checked")
        return {j: column.array for j, column in table.items()}

    def _origin(self) -> Origin | None:
        """The file, if pandas may be given its path, which it reads on several threads."""
        sep = re.escape(self.dialect.sep)
        # joblib sets this in its workers, whose cores are all taken.
        if not sep or "OMP_NUM_THREADS" in os.environ:
            return None
        # pandas must skip the header, and no more: it has to be one line of plain fields.
        field = rf'(?:"[^"\n{sep}]*"|[^"\n{sep}]*)'
        header = re.compile(rf"{field}(?:{sep}{field})*\n".encode())
        return self.text.origin if header.fullmatch(self.text.data, 0, self.start) else None

    def _padding(self) -> bool | None:
        """Whether a space ends some field, or None if the text has what pandas reads otherwise."""
        dialect, data = self.dialect, self.text.data
        if '"' in dialect.quote and self._holds('"') and not self._quotes_enclose_fields():
            return None
        blanks = [
            blank for blank in BLANKS if dialect.sep not in ("", blank) and self._holds(blank)
        ]
        ends, padded = _build_byte_mask(dialect.sep + "\n"), False
        for blank in blanks:
            for before, after, _ in self._around(blank):
                padded = padded or bool(ends[after].any())
                if dialect.strip and (padded or ends[before].any()):
                    return None
        return padded or data.endswith(b" ")

    def _holds(self, mark: str) -> bool:
        return self.text.data.find(mark.encode(), self.start) >= 0

    def _around(self, mark: str) -> Iterator[tuple[Array, Array, int]]:
        """Block by block, the bytes before and after each `mark`, and how many came earlier."""
        codes, seen = np.frombuffer(self.text.data, np.uint8, offset=self.start), 0
        for first in range(0, len(codes), _BLOCK):
            places = np.flatnonzero(codes[first : first + _BLOCK] == ord(mark)) + first
            before, after = codes.take(places - 1), codes.take(places + 1, mode="clip")
            before[places == 0] = after[places == len(codes) - 1] = ord("\n")
            yield before, after, seen
            seen += len(places)

    def _quotes_enclose_fields(self) -> bool:
        """Whether each opening quote follows a separator, and each closing one precedes one."""
        sep = self.dialect.sep
        bounds, count = _build_byte_mask("\n" + (sep + '"' if sep else BLANKS)), 0
        for before, after, seen in self._around('"'):
            if not (bounds[before[seen % 2 :: 2]].all() and bounds[after[1 - seen % 2 :: 2]].all()):
                return False
            count = seen + len(before)
        return count % 2 == 0

    def _has_empty_row(self) -> bool:
        pattern = rf'\n[{BLANKS}"{re.escape(self.dialect.sep)}]++$'.encode()
        return bool(
            re.compile(pattern, re.MULTILINE).search(self.text.data, max(self.start - 1, 0))
        )


def _is_exact(column: Column, kinds: str, as_text: bool) -> bool:
    """Whether it is text as typed, or numbers of one of `kinds`."""
    if isinstance(column, pd.Categorical):
        return is_text(column.categories)
    return as_text or column.dtype.kind in kinds


def _build_byte_mask(characters: str) -> Mask:
    return np.isin(np.arange(256), list(characters.encode()))


def find_empty_fields(column: Column) -> Mask:
    """Where a field is NA or empty."""
    if is_text(column):
        return (column == "").to_numpy(bool, na_value=True)
    return pd.isna(column)


def lacks_a_row(columns: list[Column]) -> bool:
    lacking = np.ones(len(columns[0]), bool)
    for column in columns:
        lacking &= find_empty_fields(column)
        if not lacking.any():
            return False
    return True


def _finish_column(column: Column, sample: Column) -> Column:
    if isinstance(column, pd.Categorical):
        # In blocks, Arrow never has to move a large buffer to grow it.
        words = column.categories.array.astype("string")
        blocks = np.array_split(column.codes, len(column) // 2**16 + 1)
        return pd.concat(
            [pd.Series(words.take(codes, allow_fill=True)) for codes in blocks], ignore_index=True
        ).array
    if column.dtype.kind == "i":
        extremes = (int(end) for end in (column.min(), column.max()) if end is not pd.NA)
        if sample.dtype.kind == "f" or max(map(abs, extremes), default=0) > INTEGER_MAX:
            column = column.astype("Float64")
    return column if is_text(column) or column.isna().any() else column.to_numpy()
