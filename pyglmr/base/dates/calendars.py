"""Dates at regular steps of the calendar, for `seq` and `cut`."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from pyglmr.base.dates.dates import as_date
from pyglmr.base.vectors.coercion import INTEGER_MAX, rescale_times, single
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.times import time_class
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.printing.times import Clock, first_days

# Each step, in days or in months.
_DAYS = {"days": 1, "weeks": 7}
_MONTHS = {"months": 1, "quarters": 3, "years": 12}
_STEP = re.compile(r"(?:([+-]?\d+) )?([a-z]+)")


def date_vector(days: Any) -> Vector:
    return Vector(np.array(days, np.float64, ndmin=1), attributes={"class": "Date"})


def _parse_step(text: str, complaint: str) -> tuple[int, str]:
    """ "2 weeks" as its count and its unit."""
    match = _STEP.fullmatch(text)
    units = [unit for unit in _DAYS | _MONTHS if match and unit.startswith(match[2])]
    if match is None or len(units) != 1 or int(match[1] or 1) == 0:
        raise PyglmrError(f"{complaint}: {text!r} is no count of {', '.join(_DAYS | _MONTHS)}")
    return int(match[1] or 1), units[0]


def _step_dates(start: float, count: float, unit: str, steps: Array) -> Array:
    """As in R, a month after 31 January is 31 February, which is in March."""
    if unit in _DAYS:
        return start + steps * count * _DAYS[unit]
    clock = Clock(date_vector(start))
    return first_days(clock.months + steps * int(count) * _MONTHS[unit]) + clock.day - 1.0


def _step_until(start: float, end: float, count: float, unit: str) -> Array:
    if (end - start) * count < 0 or count == 0:
        raise PyglmrError("wrong sign in 'by' argument")
    if unit in _DAYS:
        last = (end - start) / (count * _DAYS[unit]) + 1e-10
    else:
        last = np.diff(Clock(date_vector([start, end])).months)[0] / (count * _MONTHS[unit])
    if last > INTEGER_MAX:
        raise PyglmrError("'by' argument is much too small")
    days = _step_dates(start, count, unit, np.arange(int(last) + 1))
    return days[days <= end] if count > 0 else days[days >= end]


def _read_end(value: Any, argument: str) -> float | None:
    if value is None:
        return None
    if time_class(vector := unpack(value)) == "POSIXct":
        raise Unsupported("sequences of times; see as_date() and pandas.date_range")
    if time_class(vector) != "Date" or len(vector) != 1 or not np.isfinite(vector.data[0]):
        raise PyglmrError(f"'{argument}' must be a \"Date\" object, of length 1 and not missing")
    return float(vector.data[0])


def date_sequence(from_: Any, to: Any, by: Any, length: int | None) -> Vector:
    """R's `seq` of dates. `by` is a number of days, a duration or text such as "3 months"."""
    start, end = _read_end(from_, "from"), _read_end(to, "to")
    if start is not None and end is not None and length is not None and by is None:
        return date_vector(np.linspace(start, end, length))
    if [start, end, length].count(None) != 1 or (by is None and length is not None):
        raise PyglmrError("exactly three of 'to', 'from', 'by' and 'length.out' must be specified")
    if by is None:
        by = 1 if start <= end else -1  # type: ignore[operator]
    step = single(rescale_times(unpack(by), {"class": "difftime", "units": "days"}), "by")
    count, unit = (
        _parse_step(step, "invalid string for 'by'")
        if isinstance(step, str)
        else (float(step), "days")
    )
    if start is not None and end is not None:
        return date_vector(_step_until(start, end, count, unit))
    steps = np.arange(length or 0)
    if start is not None:
        return date_vector(_step_dates(start, count, unit, steps))
    return date_vector(_step_dates(end or 0, count, unit, -steps[::-1]))


def calendar_breaks(days: Array, breaks: str, start_on_monday: bool) -> Array:
    """The first day of each period that the dates span, and that of the next."""
    count, unit = _parse_step(breaks, "invalid specification of 'breaks'")
    if count < 0 or not len(known := days[np.isfinite(days)]):
        raise PyglmrError(f"invalid specification of 'breaks': no date to cut by {breaks!r}")
    first = Clock(date_vector(known.min()))
    if unit in _MONTHS:
        start = first_days(first.months // _MONTHS[unit] * _MONTHS[unit])
    else:
        start = first.days - (first.weekday - start_on_monday) % _DAYS[unit]
    starts = _step_until(float(start[0]), known.max(), count, unit)
    return np.append(starts, _step_dates(starts[-1], count, unit, np.array([1])))


def local_days(vector: Vector) -> Array:
    """The day of each date, or of each time in its own zone."""
    return unpack(as_date(vector, tz=vector.attributes.get("tzone") or "UTC")).data
