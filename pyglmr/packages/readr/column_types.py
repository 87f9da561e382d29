"""The types that readr gives to columns of text."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from pyglmr.base.dates.dates import as_date, on_clock_of
from pyglmr.base.dates.posix import time_marks
from pyglmr.base.dates.strptime import fits_format
from pyglmr.base.io.columns import GLANCE, Column, as_class, by_value, convert_column
from pyglmr.base.io.notation import OTHER_MARK, decimal_marks, is_address
from pyglmr.base.vectors.coercion import coerce
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.departures import FILE_DIALECT
from pyglmr.core.values import as_array, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.packages.readr.locales import Locale

_LOGICAL = re.compile("[TFtf]|TRUE|FALSE|True|False|true|false")
_DATE = re.compile(r"\d{4}([-/])\d\d\1\d\d")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d(:\d\d(:\d\d(\.\d+)?)?)?(Z|[-+]\d\d(:?\d\d)?)?)?")
_OFFSET = r"[T ].*(?:Z|[-+]\d\d(?::?\d\d)?)$"
_CLOCK = re.compile(r"(\d\d?):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?(?: ?([ap])m)?", re.IGNORECASE)


def _all_match(pattern: re.Pattern[str], column: Column) -> bool:
    # Most columns of text show it in their first rows, which spares reading the others.
    parts = (column[:GLANCE], column)
    return all(all(map(pattern.fullmatch, part.dropna().unique())) for part in parts)


def as_logical(column: Column, name: str) -> Column:
    """readr's logicals, which may be written t, f, 1 and 0."""
    spellings = {"t": "T", "f": "F", "1": "T", "0": "F"}
    return as_class(pd.Series(column).replace(spellings).array, "logical", ".", name)


def as_double(column: Column) -> Column:
    """Numbers as readr holds them, whole or not."""
    return as_array(coerce(unpack(column), "double"))


def _seconds(texts: Array) -> Vector:
    def count(text: str) -> float:
        match = _CLOCK.fullmatch(text)
        assert match
        hours = int(match[1])
        if match[4]:
            hours = hours % 12 + (12 if match[4] in "pP" else 0)
        return 3600 * hours + 60 * int(match[2]) + int(match[3] or 0)

    seconds = np.array([count(text) for text in texts], np.float64)
    return Vector(seconds, attributes={"class": "difftime", "units": "secs"})


def are_dates(column: Column, locale: Locale) -> bool:
    """Whether the locale has a format of its own for dates, which reads every text."""
    return locale.date_format != Locale.date_format and all(
        fits_format(text, locale.date_format) for text in column.dropna().unique()
    )


def as_dates(column: Column, format: str, name: str) -> Column:
    """Dates that `format` reads whole."""
    for text in column.dropna().unique().tolist():
        if not fits_format(text, format):
            raise PyglmrError(f"column '{name}' holds '{text}', which is no date like {format}")
    return as_date(column, format)


def _as_moments(column: Column, zone: str) -> Column:
    """A time that gives no offset of its own is on the clock of `zone`."""
    times = pd.to_datetime(column, format="ISO8601", errors="coerce", utc=True).array
    if zone in ("UTC", ""):
        return times
    read = unpack(times)
    has_offset = pd.Series(column).str.contains(_OFFSET).to_numpy(bool, na_value=False)
    seconds = np.where(has_offset, read.data, on_clock_of(read.data, zone))
    return as_array(Vector(seconds, read.na, attributes=time_marks(zone)))


def guess_from_text(column: Column, locale: Locale) -> Column | None:
    """Logicals, dates, times or clock times, if all the texts are. An impossible date is NA."""
    if _all_match(_LOGICAL, column):
        return as_logical(column, "")
    if are_dates(column, locale):
        return as_date(column, locale.date_format)
    if locale.date_format == Locale.date_format and _all_match(_DATE, column):
        days = pd.Series(column).str.replace("/", "-")
        return pd.to_datetime(days, format="%Y-%m-%d", errors="coerce").to_numpy()
    if _all_match(_MOMENT, column):
        return _as_moments(column, locale.tz)
    return by_value(column, _seconds) if _all_match(_CLOCK, column) else None


def looks_grouped(column: Column, dec: str, grouping: str) -> bool:
    """Whether readr takes it for numbers, from which it drops each mark of thousands."""
    mark, point = re.escape(grouping), re.escape(dec)
    number = re.compile(rf"(?!0[^{point}])-?\d[\d{mark}]*({point}[\d{mark}]*)?([eE][-+]?\d+)?")
    return _all_match(number, column)


def read_grouped(column: Column, dec: str, grouping: str) -> Column | None:
    """Read numbers that have marks of thousands. None if a mark cannot be one, as in 1,5."""
    texts = column.dropna().unique().tolist()
    is_in_doubt = FILE_DIALECT.active and grouping in OTHER_MARK
    if is_in_doubt and (dec not in decimal_marks(texts) or all(map(is_address, texts))):
        return None
    bare = pd.Series(column, dtype="string").str.replace(grouping, "")
    return as_double(convert_column(bare.array, dec))
