"""The parts of dates and times: reading them, building from them, and rounding down to one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.dates.dates import as_moments, duration, on_clock_of, with_time_class
from pyglmr.base.vectors.coercion import (
    axis,
    coerce,
    common_length,
    cycle_array,
    describe_items,
    on_rows,
)
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.times import DAY, seconds_in_unit, time_class
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.printing.items import is_time
from pyglmr.printing.times import MONTHS, WEEKDAYS, Clock, first_days

_YEAR = 365.25 * DAY
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "week": 7 * DAY}
_MONTHS = {"month": 1, "quarter": 3, "halfyear": 6, "year": 12}


def _as_times(x: Any) -> Vector:
    if time_class(vector := unpack(x)) == "difftime":
        raise PyglmrError(f"a duration has no date: {describe_items(vector)}")
    return vector if is_time(vector) else as_moments(vector)


def _read_part(x: Any, read: Callable[[Clock], Array], dtype: type) -> Vector:
    times = _as_times(x)
    part = times.like(read(Clock(times)).astype(dtype), ~np.isfinite(times.data))
    return replace(part, index=None if part.column is None else part.index, attributes={})


def _make_accessor(
    name: str, what: str, read: Callable[[Clock], Array], dtype: type, *aliases: str
) -> Callable[[VectorLike], Any]:
    def accessor(x: VectorLike) -> Any:
        return pack(_read_part(x, read, dtype))

    accessor.__name__ = accessor.__qualname__ = name
    accessor.__doc__ = f"Give {what} of each date or time, in its own zone."
    return mirrors("lubridate", name, *aliases, in_formula="rowwise")(accessor)


year = _make_accessor("year", "the year", lambda t: t.year, float)
isoyear = _make_accessor("isoyear", "the year of the ISO week", lambda t: t.thursday.year, float)
quarter = _make_accessor("quarter", "the quarter, from 1,", lambda t: t.months % 12 // 3 + 1, int)
week = _make_accessor(
    "week", "the week, counted from 1 January,", lambda t: t.year_day // 7 + 1, float
)
isoweek = _make_accessor("isoweek", "the ISO week", lambda t: t.thursday.year_day // 7 + 1, float)
yday = _make_accessor("yday", "the day in the year, from 1,", lambda t: t.year_day + 1, float)
day = _make_accessor("day", "the day in the month", lambda t: t.day, int, "mday")
hour = _make_accessor("hour", "the hour", lambda t: t.time // 3600, int)
minute = _make_accessor("minute", "the minute", lambda t: t.time // 60 % 60, int)
second = _make_accessor("second", "the second", lambda t: t.time % 60 + t.seconds % 1, float)


def _as_names(numbers: Vector, names: Sequence[str], abbr: bool) -> Any:
    codes = np.nan_to_num(numbers.floats(), nan=0).astype(np.int64) - 1
    levels = axis([name[:3] if abbr else name for name in names])
    return pack(replace(numbers, data=codes, levels=levels, ordered=True))


@mirrors("lubridate", "month", in_formula="rowwise")
def month(x: VectorLike, label: bool = False, abbr: bool = True) -> Any:
    """Give each date's month, from 1. With `label`, give an ordered factor of English names."""
    numbers = unpack(x)
    if numbers.kind not in ("integer", "double") or time_class(numbers):
        numbers = _read_part(x, lambda t: t.months % 12 + 1, float)
    elif not np.isin(numbers.data[~numbers.missing], range(1, 13)).all():
        raise PyglmrError("Values are not in 1:12")
    return _as_names(numbers, MONTHS, abbr) if label else pack(numbers)


@mirrors("lubridate", "wday", in_formula="rowwise")
def wday(x: VectorLike, label: bool = False, abbr: bool = True, week_start: int = 7) -> Any:
    """Give each date's day in the week, from 1 for `week_start`: 7 is Sunday, and 1 Monday.

    With `label`, give an ordered factor of English names.
    """
    start = _week_start(week_start)
    if not is_time(vector := unpack(x)) and vector.kind in ("integer", "double"):
        raise Unsupported("wday of numbers: give it dates")
    numbers = _read_part(x, lambda t: (t.weekday - start) % 7 + 1, float)
    return _as_names(numbers, WEEKDAYS[start:] + WEEKDAYS[:start], abbr) if label else pack(numbers)


def _week_start(number: Any) -> int:
    if number not in range(1, 8):
        raise Unsupported(f"week_start is a number from 1 to 7 here, not {number!r}")
    return int(number) % 7


@mirrors("lubridate", "floor_date", in_formula="rowwise", elementwise="classed")
def floor_date(x: VectorLike, unit: str = "seconds", week_start: int = 7) -> Any:
    """Round down to the start of the second, minute, hour, day, week, month, quarter or year."""
    if (unit := unit.removesuffix("s")) not in _SECONDS | _MONTHS:
        raise Unsupported(f"floor_date rounds to one of {', '.join(_SECONDS | _MONTHS)}: {unit!r}")
    if not is_time(times := unpack(x)):
        raise PyglmrError(f"floor_date takes dates or times: {describe_items(times)}")
    clock, is_date = Clock(times), time_class(times) == "Date"
    if unit in ("second", "minute", "hour"):
        seconds = np.floor(clock.seconds) - clock.time % _SECONDS[unit]
        marks = {"class": "POSIXct", "tzone": "UTC"} if is_date else times.attributes
        return pack(with_time_class(times, np.where(times.missing, np.nan, seconds), marks))
    if unit in _MONTHS:
        days = first_days(clock.months - clock.months % _MONTHS[unit])
    else:
        days = clock.days - (clock.weekday - _week_start(week_start)) % (7 if unit == "week" else 1)
    starts = np.where(times.missing, np.nan, days)
    numbers = starts if is_date else on_clock_of(starts * DAY, times.attributes.get("tzone"))
    return pack(with_time_class(times, numbers, times.attributes))


@mirrors("lubridate", "make_date", in_formula="rowwise", elementwise="classed")
def make_date(year: VectorLike = 1970, month: VectorLike = 1, day: VectorLike = 1) -> Any:
    """Build dates from their parts. A day that does not exist is NA."""
    parts = [coerce(unpack(part), "integer") for part in (year, month, day)]
    count = common_length(*parts)
    years, months, days = (cycle_array(part.floats(), count) for part in parts)
    since = np.nan_to_num((years - 1970) * 12 + months - 1).astype(np.int64)
    dates = first_days(since) + days - 1 + 0 * years
    exists = (months >= 1) & (months <= 12) & (days >= 1) & (dates < first_days(since + 1))
    model = Vector(dates, scalar=all(part.scalar for part in parts))
    result = with_time_class(model, np.where(exists, dates, np.nan), {"class": "Date"})
    return on_rows(pack(result), year, month, day)


@mirrors("lubridate", "time_length", in_formula="rowwise")
def time_length(x: VectorLike, unit: str = "second") -> Any:
    """Give durations as numbers of a unit. A year is 365.25 days, and a month a twelfth of it."""
    lengths = _SECONDS | {"month": _YEAR / 12, "year": _YEAR}
    if (unit := unit.removesuffix("s")) not in lengths:
        raise Unsupported(f"time_length counts in one of {', '.join(lengths)}: {unit!r}")
    spans = duration(x)
    return pack(
        replace(spans, data=spans.data * seconds_in_unit(spans) / lengths[unit], attributes={})
    )
