"""`ymd`, `dmy_hms` and their kin, which need only the order of the parts."""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.dates.dates import as_date, on_clock_of, with_time_class
from pyglmr.base.dates.posix import time_marks
from pyglmr.base.vectors.coercion import coerce
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import warn
from pyglmr.core.time_values import EPOCH
from pyglmr.core.times import DAY, time_class
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.printing.times import MONTHS, Clock

_ABBREVIATIONS = [month[:3].lower() for month in MONTHS]
_MONTH_NAME = f"(?<![a-z])(?:{'|'.join([*MONTHS, *_ABBREVIATIONS])})(?![a-z])"
# Each part in two digits or more, as it must be where nothing separates it from the next.
_PARTS = {
    "y": r"\d{4}|\d\d",
    "m": f"0[1-9]|1[0-2]|{_MONTH_NAME}",
    "d": r"0[1-9]|[12]\d|3[01]",
    "H": r"[01]\d|2[0-4]",
    "M": r"[0-5]\d",
    "S": r"[0-6]\d(?:[.,]\d+)?",
}
# What may follow a time: its half of the day, and its offset from UTC.
_ENDING = r"(?: ?(?P<half>[ap])m)?(?: ?(?P<offset>Z|[-+]\d\d(?::?\d\d)?))?"
_WORDS = {"y": "year", "m": "month", "d": "day", "H": "hour", "M": "minute", "S": "second"}


@cache
def _patterns(order: str) -> list[re.Pattern[str]]:
    """With its parts set apart, where one digit is enough; then with its parts run together."""
    apart = [
        rf"(?:(?<!\d)|(?!\d))(?P<{part}>{_PARTS[part]}{'' if part == 'y' else '|[0-9]'})"
        r"(?:(?<!\d)|(?!\d))"
        for part in order
    ]
    together = [f"(?P<{part}>{_PARTS[part]})" for part in order]
    ending = _ENDING if "H" in order else ""
    return [
        re.compile(r"\D*?" + r"\D*?".join(parts) + ending + r"\D*", re.IGNORECASE | re.ASCII)
        for parts in (apart, together)
    ]


def _read_seconds(fields: dict[str, str | None]) -> float:
    """The seconds since 1970 on the text's own clock, or NaN for a day that does not exist."""
    year, month = str(fields["y"]), str(fields["m"])
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    number = int(month) if month.isdigit() else _ABBREVIATIONS.index(month[:3].lower()) + 1
    try:
        day = datetime.datetime(century + int(year), number, int(fields.get("d") or 1))
    except ValueError:
        return np.nan
    hour, minute, second = (float((fields.get(part) or "0").replace(",", ".")) for part in "HMS")
    if half := fields.get("half"):
        hour = hour % 12 + (12 if half.lower() == "p" else 0)
    return (day - EPOCH).total_seconds() + hour * 3600 + minute * 60 + second


def _read_offset(text: str | None) -> float:
    if text is None:
        return np.nan
    digits = text[1:].replace(":", "").ljust(4, "0")
    return (int(digits[:2]) * 3600 + int(digits[2:]) * 60) * (-1 if text[0] == "-" else 1)


def _as_texts(x: Any) -> Vector:
    """A number has lost the zero that its first part may start with."""
    vector = unpack(x)
    if vector.kind not in ("integer", "double") or time_class(vector):
        return coerce(vector, "character")
    digits = [f"{number:.0f}" for number in vector.floats().tolist()]
    padded = np.array([text.zfill(len(text) + len(text) % 2) for text in digits], object)
    return replace(vector.like(padded, vector.missing), attributes={})


def _parse(texts: Array, orders: tuple[str, ...], zone: str, quiet: bool) -> Array:
    """The seconds since 1970, from the first of the orders that fits each text."""
    places, distinct = pd.factorize(texts)
    patterns = [pattern for order in orders for pattern in _patterns(order)]
    clock, offsets, fitted = np.full(len(distinct), np.nan), np.full(len(distinct), np.nan), False
    for place, text in enumerate(distinct.tolist()):
        if match := next(filter(None, (pattern.fullmatch(text) for pattern in patterns)), None):
            fields, fitted = match.groupdict(), True
            clock[place], offsets[place] = _read_seconds(fields), _read_offset(fields.get("offset"))
    local = on_clock_of(clock, zone)
    # A time that the clocks skip in spring is no time.
    local[local + Clock(Vector(local, attributes=time_marks(zone))).offset != clock] = np.nan
    seconds = np.where(np.isnan(offsets), local, clock - offsets)[places]
    if not quiet and (failed := np.count_nonzero(np.isnan(seconds) & (texts != ""))):
        warn(
            f" {failed} failed to parse."
            if fitted
            else "All formats failed to parse. No formats found."
        )
    return seconds


def _pack_times(source: Vector, numbers: Array, marks: dict[str, Any]) -> Any:
    index = None if source.column is None else source.index
    return pack(replace(with_time_class(source, numbers, marks), index=index))


def _make_parser(name: str) -> Callable[..., Any]:
    date, _, time = name.partition("_")
    order = date + time.upper()

    def parser(x: VectorLike, /, *, quiet: bool = False, tz: str | None = None) -> Any:
        texts = _as_texts(x)
        seconds = _parse(texts.data, (order,), tz or "UTC", quiet)
        if time or tz is not None:
            return _pack_times(texts, seconds, time_marks("UTC" if tz is None else tz))
        return _pack_times(texts, seconds / DAY, {"class": "Date"})

    parser.__name__ = parser.__qualname__ = name
    result = (
        "times on the clock of `tz`, by default UTC" if time else "dates, or times if given `tz`"
    )
    parser.__doc__ = (
        f"Read text that gives the {', '.join(_WORDS[part] for part in order)}, in that order.\n\n"
        f"The results are {result}. Any separator will do, and a month may be named in\n"
        "English. What cannot be read is NA, with a warning unless `quiet`."
    )
    return mirrors("lubridate", name, in_formula="rowwise", elementwise="classed")(parser)


ymd = _make_parser("ymd")
dmy = _make_parser("dmy")
mdy = _make_parser("mdy")
ym = _make_parser("ym")
my = _make_parser("my")
ymd_hms = _make_parser("ymd_hms")
ymd_hm = _make_parser("ymd_hm")
dmy_hms = _make_parser("dmy_hms")
dmy_hm = _make_parser("dmy_hm")
mdy_hms = _make_parser("mdy_hms")
mdy_hm = _make_parser("mdy_hm")


@mirrors("lubridate", "as_date", in_formula="rowwise", elementwise="classed")
def lubridate_as_date(x: VectorLike, *, format: str | None = None) -> Any:
    """Dates from text that starts with the year, from days since 1970, or from times.

    Unlike `as_date`, it takes a time's day in that time's own zone.
    """
    vector = unpack(x)
    if vector.kind not in ("character", "factor"):
        return as_date(x, tz=vector.attributes.get("tzone") or "UTC")
    if format is not None:
        return as_date(x, format)
    seconds = _parse(_as_texts(x).data, ("ymd", "ymdHMS", "ymdHM"), "UTC", quiet=False)
    return _pack_times(vector, seconds // DAY, {"class": "Date"})
