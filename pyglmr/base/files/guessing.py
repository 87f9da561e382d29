"""How a file was really saved, judged from its first records."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from pyglmr.base.files.notation import decimal_marks, is_number
from pyglmr.base.files.records import Dialect, Records
from pyglmr.base.files.sources import Text
from pyglmr.core.conditions import PyglmrError

Rows = Sequence[Sequence[str]]

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", "": "spaces"}
_RECORDS = 40
_MISSING = ("", "NA")


def filled(row: Sequence[str]) -> int:
    return sum(bool(field.strip()) for field in row)


def title_rows(rows: Rows) -> int:
    """How many rows, such as a title and a source, lie above the header."""
    counts = [filled(row) for row in rows]
    width = max(counts, default=0)
    most = max(1, min(width // 2, width - 2))
    first = next((place for place, count in enumerate(counts) if count > most), 0)
    if not first or counts[first] < width - 1 or len(rows) < first + 2:
        return 0
    header, *body = rows[first:]
    numbers = [
        is_number(name)
        for name, *column in zip_longest(header, *body, fillvalue="")
        if _are_numbers(column)
    ]
    if numbers:
        return first if not all(numbers) else 0
    return first if max(counts[:first]) < width - 1 else 0


def _are_numbers(column: Sequence[str]) -> bool:
    present = [is_number(field) for field in column if field.strip() not in _MISSING]
    return 2 * sum(present) > len(present)


def _fit(text: Text, dialect: Dialect, skip: int) -> tuple[bool, float]:
    """Whether the dialect gives a table, and a score for its numbers and its header."""
    try:
        head = islice(Records(text, replace(dialect, lenient=True), skip), _RECORDS)
        rows = [record.fields for record in head if filled(record.fields)]
    except PyglmrError:
        return False, 0
    if not (rows := rows[title_rows(rows) :]):
        return False, 0
    header, body = rows[0], rows[1:] or rows
    width, count = Counter(map(len, body)).most_common(1)[0]
    regular = width > 1 and len(header) >= max(2, width - 1) and count >= 0.75 * len(body)
    cells = [is_number(field) for row in body for field in row[:20]]
    return regular, sum(cells) / len(cells) + (len(header) == width) / 2


def separator(text: Text, dialect: Dialect, skip: int) -> str:
    """The separator that makes the best table. The reader's own wins a tie."""
    start = text.data[(offset := text.offset(skip)) : offset + 2**16].decode(errors="ignore")
    others = [sep for sep in SEPARATORS if sep != dialect.sep and (sep or " ") in start]
    fits = {sep: _fit(text, replace(dialect, sep=sep), skip) for sep in others}
    # Most text holds spaces, so they separate only what is then mostly numbers.
    fits = {sep: fit for sep, fit in fits.items() if fit[0] and (sep or fit[1] > 1)}
    if not fits:
        return dialect.sep if dialect.sep != "," or not _one_column(text, skip) else ";"
    fits = {dialect.sep: _fit(text, dialect, skip)} | fits
    return max(fits, key=fits.__getitem__)


def _one_column(text: Text, skip: int) -> bool:
    """Whether the commas under a lone name are decimal marks, and no row numbers come first."""
    lines = [line.strip() for line in islice(text.lines(skip), _RECORDS)]
    body = [line for line in lines[1:] if line not in _MISSING]
    numbered = all(line.startswith(f"{row},") for row, line in enumerate(body, 1))
    decimal = any("," in line for line in body) and "," in decimal_marks(body)
    return decimal and not numbered and "," not in lines[0]


def decimal_mark(rows: Rows, sep: str, dec: str, na: Collection[str]) -> str:
    """The mark that some column needs and none forbids, or else the one that goes with `sep`."""
    needed = set()
    for column in zip_longest(*rows, fillvalue=""):
        texts = [text for field in set(column) if (text := field.strip()) and text not in na]
        if len(marks := decimal_marks(texts)) == 1:
            needed |= marks
    if len(needed) == 1:
        return needed.pop()
    return "." if sep == "," else dec
