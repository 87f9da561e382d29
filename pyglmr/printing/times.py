"""The text of dates and times, by the codes of R's `strftime`. Names are English."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.times import DAY, in_zone, seconds_in_unit, time_class
from pyglmr.core.vector import Array, Vector

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
SHORTHANDS = {
    "c": "%a %b %e %H:%M:%S %Y",
    "D": "%m/%d/%y",
    "F": "%Y-%m-%d",
    "h": "%b",
    "n": "\n",
    "r": "%I:%M:%S %p",
    "R": "%H:%M",
    "t": "\t",
    "T": "%H:%M:%S",
    "x": "%m/%d/%y",
    "X": "%H:%M:%S",
}
_CODE = re.compile(r"%OS(\d?)|%([-_0^#]?)(\d*)[EO]?(.)", re.S)


class Clock:
    """The calendar's and the clock's fields of dates or times, in their zone."""

    def __init__(self, vector: Vector) -> None:
        numbers = vector.floats()
        self.seconds = np.where(np.isfinite(numbers), numbers, 0) * seconds_in_unit(vector)
        self.zone = vector.attributes.get("tzone") or "UTC"
        self.offset = np.zeros(len(vector), np.int64)
        if time_class(vector) == "Date":
            self.seconds = self.seconds // DAY * DAY
        elif self.zone != "UTC":
            times = in_zone(self.seconds, self.zone)
            shifts = times.tz_localize(None) - times.tz_convert(None)
            self.offset = shifts.total_seconds().to_numpy(np.int64, na_value=0)
        self.days, self.time = np.divmod(np.floor(self.seconds).astype(np.int64) + self.offset, DAY)

    @cached_property
    def months(self) -> Array:
        """Months since January 1970."""
        return self.days.astype("M8[D]").astype("M8[M]").astype(np.int64)

    @property
    def year(self) -> Array:
        return self.months // 12 + 1970

    @property
    def day(self) -> Array:
        return self.days - first_days(self.months) + 1

    @property
    def weekday(self) -> Array:
        """From 0 for Sunday."""
        return (self.days + 4) % 7

    @property
    def year_day(self) -> Array:
        """From 0 for the first of January."""
        return self.days - first_days(self.months // 12 * 12)

    @cached_property
    def thursday(self) -> Clock:
        """The day that gives its week's ISO number and year."""
        days = self.days - (self.weekday + 6) % 7 + 3
        return Clock(Vector(days.astype(np.float64), attributes={"class": "Date"}))

    def zone_names(self) -> list[str]:
        if self.zone == "UTC":
            return ["UTC"] * len(self.days)
        return [time.tzname() or "" for time in in_zone(self.seconds, self.zone)]


def first_days(months: Any) -> Array:
    """The day on which each month since January 1970 starts."""
    return np.asarray(months).astype("M8[M]").astype("M8[D]").astype(np.int64)


def _write_offsets(clock: Clock) -> list[str]:
    minutes = (np.abs(clock.offset) // 60).tolist()
    signs = np.where(clock.offset < 0, "-", "+")
    return [f"{sign}{m // 60:02d}{m % 60:02d}" for sign, m in zip(signs, minutes, strict=True)]


# Each number, with its width and what pads it.
_NUMBERS: dict[str, tuple[Callable[[Clock], Array], int, str]] = {
    "C": (lambda t: t.year // 100, 1, "0"),
    "d": (lambda t: t.day, 2, "0"),
    "e": (lambda t: t.day, 2, " "),
    "g": (lambda t: t.thursday.year % 100, 2, "0"),
    "G": (lambda t: t.thursday.year, 1, "0"),
    "H": (lambda t: t.time // 3600, 2, "0"),
    "I": (lambda t: (t.time // 3600 + 11) % 12 + 1, 2, "0"),
    "j": (lambda t: t.year_day + 1, 3, "0"),
    "k": (lambda t: t.time // 3600, 2, " "),
    "l": (lambda t: (t.time // 3600 + 11) % 12 + 1, 2, " "),
    "m": (lambda t: t.months % 12 + 1, 2, "0"),
    "M": (lambda t: t.time // 60 % 60, 2, "0"),
    "s": (lambda t: np.floor(t.seconds).astype(np.int64), 1, " "),
    "S": (lambda t: t.time % 60, 2, "0"),
    "u": (lambda t: (t.weekday + 6) % 7 + 1, 1, "0"),
    "U": (lambda t: (t.year_day + 7 - t.weekday) // 7, 2, "0"),
    "V": (lambda t: t.thursday.year_day // 7 + 1, 2, "0"),
    "w": (lambda t: t.weekday, 1, "0"),
    "W": (lambda t: (t.year_day + 7 - (t.weekday + 6) % 7) // 7, 2, "0"),
    "y": (lambda t: t.year % 100, 2, "0"),
    "Y": (lambda t: t.year, 1, "0"),
}
_WORDS: dict[str, Callable[[Clock], Any]] = {
    "a": lambda t: np.array(WEEKDAYS, "U3")[t.weekday],
    "A": lambda t: np.array(WEEKDAYS)[t.weekday],
    "b": lambda t: np.array(MONTHS, "U3")[t.months % 12],
    "B": lambda t: np.array(MONTHS)[t.months % 12],
    "p": lambda t: np.where(t.time < DAY // 2, "AM", "PM"),
    "P": lambda t: np.where(t.time < DAY // 2, "am", "pm"),
    "z": _write_offsets,
    "Z": Clock.zone_names,
}


def _write_field(clock: Clock, code: re.Match[str]) -> Any:
    decimals, flag, width, letter = code.groups()
    if letter is None:
        # R cuts the fraction of a second, and does not round it.
        places = min(int(decimals or 0), 6)
        seconds = np.floor((clock.time % 60 + clock.seconds % 1) * 10**places) / 10**places
        size = places + 3 if places else 2
        return np.array([f"{second:0{size}.{places}f}" for second in seconds], object)
    if letter in _NUMBERS:
        read, usual, filler = _NUMBERS[letter]
        size = int(width or (0 if flag == "-" else usual))
        filler = {"_": " ", "0": "0"}.get(flag, filler)
        codes, numbers = pd.factorize(read(clock))
        return np.array([str(number).rjust(size, filler) for number in numbers], object)[codes]
    if letter in SHORTHANDS:
        words = _write_pattern(clock, SHORTHANDS[letter])
    elif letter in _WORDS:
        words = np.array(_WORDS[letter](clock), object)
    else:
        return "%" if letter == "%" else code[0]
    if flag in ("^", "#") or width:
        case = str.upper if flag in ("^", "#") else str
        words = np.array([case(word).rjust(int(width or 0)) for word in words], object)
    return words


def _write_pattern(clock: Clock, pattern: str) -> Array:
    texts, end = np.full(len(clock.days), "", object), 0
    for code in _CODE.finditer(pattern):
        texts, end = texts + pattern[end : code.start()] + _write_field(clock, code), code.end()
    return texts + pattern[end:]


def format_times(vector: Vector, pattern: str | None = None, with_zone: bool = False) -> Array:
    """Each date or time by `pattern`; with none, the clock is shown if any is past midnight."""
    codes, numbers = pd.factorize(vector.floats(), use_na_sentinel=False)
    clock, is_finite = Clock(vector.like(numbers)), np.isfinite(numbers)
    pattern = pattern or ("%F %T" if clock.time[is_finite].any() else "%F")
    texts = _write_pattern(clock, f"{pattern} %Z" if with_zone else pattern)
    texts[~is_finite] = [
        {np.inf: "Inf", -np.inf: "-Inf"}.get(x, "NaN") for x in numbers[~is_finite]
    ]
    return texts[codes]


def time_texts(vector: Vector) -> Array:
    """R's `as.character`: each time has its own format, with any fraction of a second."""
    if time_class(vector) == "Date":
        return format_times(vector)
    microseconds = np.rint(np.nan_to_num(vector.floats(), posinf=0, neginf=0) % 1 * 1e6)
    stamps = format_times(vector.like(vector.floats() + (microseconds == 1e6) * 0.5), "%F %T")
    texts = [
        f"{stamp}.{int(part):06d}".rstrip("0") if part % 1e6 else stamp.removesuffix(" 00:00:00")
        for stamp, part in zip(stamps, microseconds.tolist(), strict=True)
    ]
    return np.array(texts, object)
