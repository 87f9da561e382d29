"""A delimited text to a data frame, by the rules of R's `read.table`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from pyglmr.base.files import bulk, guessing
from pyglmr.base.files.columns import Column, converted, is_text, text_column
from pyglmr.base.files.records import Dialect, Record, Records
from pyglmr.base.files.repairs import Reading
from pyglmr.base.files.sources import Text
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.departures import FILE_DIALECT

# R counts the columns on this many lines.
_COUNTED = 5
# A file with fewer records is quicker to split here than through pandas.
_HEAD = 100
_SAMPLED = 30


@dataclass(frozen=True, kw_only=True)
class Request:
    """What the caller asked of the text. `free` names the arguments left to their defaults."""

    dialect: Dialect
    header: bool | None
    dec: str
    na: frozenset[str]
    skip: int
    rows: int | None
    fill: bool
    names: list[str] | None
    free: frozenset[str]

    def may_guess(self, argument: str) -> bool:
        return argument in self.free and FILE_DIALECT.active


class Table:
    """The header and the shape of a delimited text, and then its columns."""

    def __init__(self, text: Text, request: Request) -> None:
        self.text, self.request = text, request
        self.dialect = replace(request.dialect, lenient=request.may_guess("quote"))
        if request.may_guess("sep"):
            self.dialect = replace(
                self.dialect, sep=guessing.separator(text, self.dialect, request.skip)
            )
            if self.dialect.sep != request.dialect.sep:
                text.notes.append(f"{guessing.SEPARATORS[self.dialect.sep]} between fields")
        self._records = Records(text, self.dialect, request.skip)
        self._rest = self._kept(self._records)
        self._head = list(islice(self._rest, _HEAD))
        if request.header and request.may_guess("skip"):
            self._drop_title()
        if not self._head and not request.names:
            raise PyglmrError(f"no lines available in input: '{text.name}' is empty")
        self._read_header()
        self.dec = request.dec
        if request.may_guess("dec"):
            rows = [record.fields for record in self._head]
            self.dec = guessing.decimal_mark(rows, self.dialect.sep, request.dec, request.na)

    def _kept(self, records: Iterable[Record], quiet: bool = False) -> Iterator[Record]:
        dropping = self.request.may_guess("blank_lines_skip")
        for record in records:
            if not dropping or record.fields[0].strip() or "".join(record.fields).strip():
                yield record
            elif not quiet:
                self.text.notes.append(f"empty rows left out (first at line {record.line})")
                quiet = True

    def _drop_title(self) -> None:
        if count := guessing.title_rows([record.fields for record in self._head]):
            del self._head[:count]
            self.text.notes.append(f"its header on line {self._head[0].line}")

    def _read_header(self) -> None:
        """Set `names`, `width`, and `named_rows` if the header leaves the first column unnamed."""
        request, head = self.request, self._head
        counted = min(_COUNTED, (request.rows or _COUNTED) + bool(request.header))
        widest = max(head[:counted], key=lambda record: len(record.fields), default=None)
        self.width = len(widest.fields) if widest else 0
        self.named_rows = bool(head) and len(head[0].fields) == self.width - 1
        has_header = self.named_rows if request.header is None else request.header and bool(head)
        self.named_rows &= has_header
        self._skipped = head[0].last_line if has_header else request.skip
        self.names = request.names or [f"V{j + 1}" for j in range(self.width)]
        if has_header:
            stripped = replace(self.dialect, strip=True, skip_blank=False)
            header = next(iter(Records(self.text, stripped, head.pop(0).line - 1))).fields
            if request.names is None:
                self.names = header
            elif len(header) != len(self.names):
                warn("header and 'col.names' are of different lengths")
        self._trailing = self._ends_in_separator()
        self.named_rows &= not self._trailing
        wanted = len(self.names) + self.named_rows + self._trailing
        if widest and (wanted < self.width or (wanted > self.width and not request.fill)):
            more = (
                "columns than column names" if wanted < self.width else "column names than columns"
            )
            raise PyglmrError(
                f"more {more}: line {widest.line} of '{self.text.name}' has {self.width} fields, "
                f"for {len(self.names)} names. Check sep and dec, and pass over a title with skip."
            )
        self.width = wanted

    def _ends_in_separator(self) -> bool:
        """Whether the header only seems short, because the other lines end in a separator."""
        if not (self.named_rows and self.request.may_guess("row_names")):
            return False
        if any(
            record.fields[-1].strip() for record in self._head if len(record.fields) >= self.width
        ):
            return False
        self.text.notes.append("no column after the separator that ends its lines")
        return True

    def columns(self, as_text: list[bool]) -> list[Column]:
        """Each column: as text if `as_text` says so, and else in the type that R gives it."""
        as_text = as_text + [True] * self._trailing
        columns = self._in_bulk(as_text) or self._split(chain(self._head, self._rest))
        if self._trailing and any(columns.pop().fillna("").unique()):
            raise PyglmrError(
                f"only some lines of '{self.text.name}' have a field more than its header: give "
                "row_names=1 if the first column holds row names"
            )
        if line := self._records.stray_quote:
            self.text.notes.append(f"the lone quote on line {line} as part of the text")
        columns = [
            converted(column, self.dec) if is_text(column) and not kept else column
            for column, kept in zip(columns, as_text, strict=False)
        ]
        if self.dec != self.request.dec and any(column.dtype.kind == "f" for column in columns):
            self.text.notes.append(f"the decimal mark '{self.dec}'")
        return columns

    def _in_bulk(self, as_text: list[bool]) -> list[Column] | None:
        if self.text.data.find(b"\n", self.text.offset(self._skipped + _HEAD)) < 0:
            return None
        request, start = self.request, self.text.offset(self._skipped)
        samples = [
            column if kept else converted(column, self.dec)
            for column, kept in zip(self._split(self._head[:_SAMPLED]), as_text, strict=True)
        ]
        body = bulk.Body(self.text, start, self.dialect, self.dec, request.na, request.rows)
        columns = body.columns(samples)
        # pandas fills a short line as R does, but cannot say that it was short.
        return None if columns and not request.fill and bulk.absent(columns[-1]).any() else columns

    def _split(self, records: Iterable[Record]) -> list[Column]:
        fields = list(chain.from_iterable(islice(self._fitted(records), self.request.rows)))
        return [text_column(fields[j :: self.width], self.request.na) for j in range(self.width)]

    def _fitted(self, records: Iterable[Record]) -> Iterator[list[str]]:
        width = self.width
        for record in records:
            fields = record.fields
            if len(fields) == width or (fields[width:] == [""] and self.dialect.skip_blank):
                yield fields[:width]
                continue
            # R starts a new row with the extra fields, which corrupts the table unnoticed.
            wraps = len(fields) > width and FILE_DIALECT.active and self.dialect.sep
            if wraps or (len(fields) % width and not self.request.fill):
                raise PyglmrError(
                    f"line {record.line - self._skipped} did not have {width} elements: line "
                    f"{record.line} of '{self.text.name}' has {len(fields)}. Check quote and sep"
                    + (", or give fill=True." if len(fields) < width else ".")
                )
            fields = fields + [""] * (-len(fields) % width)
            yield from (fields[first : first + width] for first in range(0, len(fields), width))

    def reading(self) -> Reading:
        def where(row: int) -> str:
            records = self._kept(Records(self.text, self.dialect, self._skipped), quiet=True)
            found: Any = next(islice(records, row, None), None)
            return f"on line {found.line if found else '?'} of '{self.text.name}'"

        settled = not self.request.may_guess("dec")
        return Reading(self.dialect.sep, self.dec, settled, self.request.na, where)
