"""The lines that people put around a table: a title and a source above it, a total below."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import zip_longest

from pyglmr.base.io.notation import is_number, is_present, mostly_numbers
from pyglmr.core.conditions import PyglmrError, warn

Row = Sequence[str]

_TOTAL = re.compile(r"\s*(grand )?tota(l|ls|ux)( général)?\s*:?\s*", re.IGNORECASE)
_YEAR = re.compile(r"(1[89]|20)\d\d")


def _count_filled(row: Row) -> int:
    return sum(bool(field.strip()) for field in row)


def count_title_rows(rows: Sequence[Row]) -> int:
    """How many rows lie above the header: none, unless the first is too bare to be the header."""
    counts = [_count_filled(row) for row in rows]
    if len(rows) > 1 and counts[0] == 1 and rows[0][0].startswith("sep="):
        return 1
    width = max(counts, default=0)
    most = max(1, min(width // 2, width - 2))
    place = next((place for place, count in enumerate(counts) if count > most), 0)
    if not place or counts[place] < width - 1 or _names_all_but_one(rows[0], width):
        return 0
    header, body = rows[place], [row for row in rows[place + 1 :] if _count_filled(row)]
    if not body or not all(map(_may_be_a_name, header)):
        return 0
    columns = [column for _, *column in zip_longest(header, *body, fillvalue="")]
    # Notes in the margin make rows longer, but they fill a few rows only.
    full = [2 * sum(map(is_present, column)) > len(body) for column in columns]
    if not any(full[most:]):
        return 0
    # A first row of two names or more is the header, unless the next names numbers below it.
    named = [j for j, field in enumerate(rows[0]) if field.strip()]
    reach = named[-1] + 1 if len(named) > 1 else len(columns)
    names_numbers = any(
        is_full and name.strip() and not is_number(name) and mostly_numbers(column)
        for name, column, is_full in zip(header, columns[:reach], full, strict=False)
    )
    return place if names_numbers or not counts[place - 1] or len(rows[0]) < width - 1 else 0


def _names_all_but_one(row: Row, width: int) -> bool:
    """Whether it is a header as R and pandas write it, with no name over the row names."""
    return len(row) == width > 1 and _count_filled(row[1:]) == width - 1


def _may_be_a_name(field: str) -> bool:
    text = field.strip()
    return text != "NA" and (not is_number(text) or bool(_YEAR.fullmatch(text)))


def warn_of_empty_row(place: str) -> None:
    """Among data, an empty row is a gap in the layout, or else a row of missing values."""
    warn(UserWarning(f"{place} has no value. As in R, it is a row of missing values: see na_omit."))


def warn_of_total(last_label: object, name: str) -> None:
    """Say so if the first cell of the last row calls it a total, which may or may not be wanted."""
    if isinstance(last_label, str) and _TOTAL.fullmatch(last_label):
        warn(
            UserWarning(
                f"the last row of '{name}' starts with '{last_label}'. As in R, it is read as "
                "data: head(d, -1) leaves it out."
            )
        )


def refuse_data_in_title(rows: Sequence[Row], lines: Sequence[int], count: int, name: str) -> None:
    """Stop if one of the `count` rows of a title could be data under the first."""
    body = rows[count + 1 :]
    numeric = [mostly_numbers(column) for column in zip_longest(*body, fillvalue="")]
    is_set_apart = not _count_filled(rows[count - 1]) or lines[count] > lines[count - 1] + 1
    above = [
        (row, line) for row, line in zip(rows[:count], lines, strict=False) if _count_filled(row)
    ]
    for row, line in above[1:]:
        fits_columns = len(row) >= len(numeric) and all(
            is_number(field) == holds_numbers
            for field, holds_numbers in zip(row, numeric, strict=False)
            if field.strip()
        )
        if _count_filled(row) > 1 or (fits_columns and not is_set_apart):
            raise PyglmrError(
                f"'{name}' can be read in two ways. If its header is on line {lines[count]}, give "
                f"skip={lines[count] - 1}. If it is on line {above[0][1]}, and line {line} holds "
                f"data, give skip={above[0][1] - 1}."
            )
