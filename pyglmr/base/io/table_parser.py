"""A delimited text to a data frame, by the rules of R's `read.table`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from pyglmr.base.io import bulk, guessing, spreadsheets, titles
from pyglmr.base.io.columns import Column, convert_column, is_text, text_column
from pyglmr.base.io.records import BLANKS, Dialect, Record, Records
from pyglmr.base.io.repairs import NumberNotation, find_decimal_mark
from pyglmr.base.io.sources import SourceText
from pyglmr.core.conditions import PyglmrError, collect_warnings, warn
from pyglmr.core.departures import FILE_DIALECT, SPREADSHEET_TEXT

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


class ParsedTable:
    """The header and the shape of a delimited text, and then its columns."""

    def __init__(self, text: SourceText, request: Request) -> None:
        self.text, self.request, self.dec = text, request, request.dec
        self.dialect = replace(request.dialect, lenient=request.may_guess("quote"))
        if request.may_guess("sep"):
            sep = guessing.find_separator(text, self.dialect, request.skip, request.dec)
            self.dialect = replace(self.dialect, sep=sep)
            if sep != request.dialect.sep:
                text.note(f"{guessing.SEPARATORS[sep]} between fields")
        with collect_warnings():
            first = list(islice(Records(text, self.dialect, request.skip), _SAMPLED))
        self._is_one_column = all(len(record.fields) == 1 for record in first)
        self._has_empty_end = False
        if request.may_guess("blank_lines_skip"):
            self.dialect = replace(self.dialect, keeps_empty_text=self._is_one_column)
            self._cut_empty_end()
        self._records = Records(self.text, self.dialect, request.skip)
        self._rest = self._kept(self._records)
        self._head = list(islice(self._rest, _HEAD))
        if request.header and request.may_guess("skip"):
            self._drop_title()
        if not self._head and not request.names:
            raise PyglmrError(f"no lines available in input: '{text.name}' is empty")
        self._read_header()
        if request.may_guess("dec"):
            self.dec = find_decimal_mark([record.fields for record in self._head], self.reading())

    def _cut_empty_end(self) -> None:
        """Leave out the rows of bare separators that a spreadsheet puts below a table."""
        data, sep = self.text.data, self.dialect.sep.encode()
        filler, end = sep + BLANKS.encode() + b"\n", len(data)
        while end and not data[(start := data.rfind(b"\n", 0, end - 1) + 1) : end].strip(filler):
            end = start
        is_blank = self.dialect.white_is_blank and sep.isspace()
        if sep and end and sep in data[end:] and not is_blank:
            self.text = replace(self.text, data=data[:end], origin=None)
            self._has_empty_end = True

    def _kept(self, records: Iterable[Record]) -> Iterator[Record]:
        """The records, less those of spaces alone, of which R makes rows of NA."""
        is_free = self.request.may_guess("blank_lines_skip")
        for record in records:
            if len(record.fields) == 1 and not record.fields[0].strip():
                if is_free and not self._is_one_column:
                    self.text.note("its lines of spaces left out")
                    continue
                if is_free and not record.fields[0] and not self.request.dialect.keeps_empty_text:
                    self.text.note('each line of "" as a row')
            yield record

    def _drop_title(self) -> None:
        rows = [record.fields for record in self._head]
        if count := titles.count_title_rows(rows):
            lines = [record.line for record in self._head]
            titles.refuse_data_in_title(rows, lines, count, self.text.name)
            del self._head[:count]
            self.text.note(f"its header on line {self._head[0].line}")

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
        # R, and writers like it, quote every name and every text, and no number.
        line = next(self.text.lines(head[0].line - 1)) if has_header else ""
        self._quotes_text = line.startswith('"') and line.endswith('"')
        self._has_guards = SPREADSHEET_TEXT.active and spreadsheets.may_hold_guards(self.text.data)
        if has_header:
            stripped = replace(self.dialect, strip=True, skip_blank=False)
            header = next(iter(Records(self.text, stripped, head.pop(0).line - 1))).fields
            if request.names is None:
                self.names = [self._unguarded(name) for name in header]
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
        if not self.named_rows or self._quotes_text or not self.request.may_guess("row_names"):
            return False
        if any(
            record.fields[-1].strip() for record in self._head if len(record.fields) >= self.width
        ):
            return False
        self.text.note("no column after the separator that ends its lines")
        return True

    def columns(self, as_text: list[bool]) -> list[Column]:
        """Each column: as text if `as_text` says so, and else in the type that R gives it."""
        if self._trailing:
            as_text = [*as_text, True]
        columns = self._in_bulk(as_text) or self._split(chain(self._head, self._rest))
        if self._trailing and any(columns.pop().fillna("").unique()):
            raise PyglmrError(
                f"only some lines of '{self.text.name}' have a field more than its header: give "
                "row_names=1 if the first column holds row names"
            )
        if line := self._records.stray_quote:
            self.text.note(f"the lone quote on line {line} as part of the text")
        if line := self._records.escaped_quote:
            self.text.note(f"quotes after a backslash, first on line {line}, as part of the text")
        if self._has_empty_end and len(columns[0]) != self.request.rows:
            self.text.note("the empty rows at its end left out")
        self._warn_of_empty_row(columns)
        if FILE_DIALECT.active and len(columns) > 1 and len(columns[0]) > 1:
            titles.warn_of_total(columns[0][-1], self.text.name)
        if self._has_guards:
            columns = [self._without_guards(one) if is_text(one) else one for one in columns]
        columns = [
            convert_column(column, self.dec) if is_text(column) and not kept else column
            for column, kept in zip(columns, as_text, strict=False)
        ]
        if self.dec != self.request.dec and any(column.dtype.kind == "f" for column in columns):
            self.text.note(f"the decimal mark '{self.dec}'")
        return columns

    def _warn_of_empty_row(self, columns: list[Column]) -> None:
        sep, data = self.dialect.sep, self.text.data
        if not sep or not self.request.may_guess("blank_lines_skip"):
            return
        pattern = re.compile(rf"^{re.escape(sep)}+$".encode(), re.MULTILINE)
        start = self.text.offset(self._skipped)
        if bulk.lacks_a_row(columns) and (found := pattern.search(data, start)):
            line = data.count(b"\n", 0, found.start()) + 1
            titles.warn_of_empty_row(f"line {line} of '{self.text.name}'")

    def _unguarded(self, text: str) -> str:
        if self._has_guards and (bare := spreadsheets.remove_guard(text)) != text:
            self.text.note("no apostrophe before text that a spreadsheet would run")
            return bare
        return text

    def _without_guards(self, column: Column) -> Column:
        codes, distinct = column.factorize()
        texts = [self._unguarded(text) for text in distinct.tolist()]
        return text_column(texts, ()).take(codes, allow_fill=True)

    def _in_bulk(self, as_text: list[bool]) -> list[Column] | None:
        if self.text.data.find(b"\n", self.text.offset(self._skipped + _HEAD)) < 0:
            return None
        request, start = self.request, self.text.offset(self._skipped)
        samples = [
            column if kept else convert_column(column, self.dec)
            for column, kept in zip(self._split(self._head[:_SAMPLED]), as_text, strict=True)
        ]
        body = bulk.Body(self.text, start, self.dialect, self.dec, request.na, request.rows)
        columns = body.columns(samples)
        # pandas fills a short line as R does, but cannot say that it was short.
        return (
            None
            if columns and not request.fill and bulk.find_empty_fields(columns[-1]).any()
            else columns
        )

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

    def reading(self) -> NumberNotation:
        def where(row: int) -> str:
            records = self._kept(Records(self.text, self.dialect, self._skipped))
            found = next(islice(records, row, None), None)
            return f"on line {found.line if found else '?'} of '{self.text.name}'"

        def is_declared_text(value: str) -> bool:
            return has_own_sep and self._quotes_text and f'"{value}"'.encode() in self.text.data

        has_own_sep = self.dialect.sep == self.request.dialect.sep
        return NumberNotation(
            sep=self.dialect.sep,
            dec=self.dec,
            settled=not self.request.may_guess("dec"),
            as_in_r=has_own_sep and self.dec == self.request.dec,
            na=self.request.na,
            is_declared_text=is_declared_text,
            where=where,
        )
