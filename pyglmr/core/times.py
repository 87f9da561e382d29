"""R's dates, times and durations as pandas' values, and back.

A `Date` counts days since 1970, a `POSIXct` seconds, and a `difftime` its own units.
"""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.time_values import Duration, Moment, TimeArray, TimeDtype
from pyglmr.core.vector import Array, Vector

DAY = 86400
TIME_CLASSES = ("Date", "POSIXct", "difftime")
TIME_TYPES = (datetime.date, datetime.timedelta, np.datetime64, np.timedelta64, Duration)
# The seconds in each unit of a duration.
UNITS = {"secs": 1, "mins": 60, "hours": 3600, "days": DAY, "weeks": 7 * DAY}
# Microseconds since 1970 fit in 64 bits up to about here.
_MOST_SECONDS = 9e12


def time_class(vector: Vector) -> str | None:
    """Which of "Date", "POSIXct" and "difftime" the vector is, if any."""
    r_class = vector.attributes.get("class")
    return r_class if r_class in TIME_CLASSES else None


def time_attributes(vector: Vector) -> dict[str, Any]:
    """The attributes that make it a date, a time or a duration; none for other vectors."""
    if not vector.attributes or time_class(vector) is None:
        return {}
    return {k: v for k, v in vector.attributes.items() if k in ("class", "tzone", "units")}


def seconds_in_unit(vector: Vector) -> int:
    """How many seconds the number 1 stands for."""
    r_class = time_class(vector)
    if r_class == "difftime":
        return UNITS[vector.attributes["units"]]
    return DAY if r_class == "Date" else 1


def in_zone(seconds: Array, zone: Any) -> pd.DatetimeIndex:
    """Seconds since 1970 as pandas' times in a zone, which is a name or a `tzinfo`."""
    try:
        return pd.DatetimeIndex(_to_microseconds(seconds, "M8[us]"), tz="UTC").tz_convert(zone)
    except (KeyError, ValueError):
        raise PyglmrError(f"unknown timezone {zone!r}") from None


def _to_microseconds(seconds: Array, dtype: str) -> Array:
    known = np.abs(seconds) < _MOST_SECONDS
    fraction, whole = np.modf(np.where(known, seconds, 0))
    counts = whole.astype(np.int64) * 10**6 + np.rint(fraction * 1e6).astype(np.int64)
    return np.where(known, counts, np.iinfo(np.int64).min).view(dtype)


def _count_units(array: Array, seconds: int) -> Array:
    """A timedelta64 array as doubles, in a unit of so many seconds."""
    return array / np.timedelta64(seconds, "s")


def _are_midnights(seconds: Array) -> bool:
    return not (np.nan_to_num(seconds) % DAY).any()


def from_numpy_times(array: Array) -> Vector:
    """numpy has no type for dates alone, so times that are all midnight stand for dates."""
    if array.dtype.kind == "m":
        days = _count_units(array, DAY)
        return Vector(days, np.isnan(days), attributes={"class": "difftime", "units": "days"})
    seconds = _count_units(array - np.datetime64(0, "s"), 1)
    if _are_midnights(seconds):
        return Vector(seconds / DAY, np.isnan(seconds), attributes={"class": "Date"})
    return Vector(seconds, np.isnan(seconds), attributes={"class": "POSIXct"})


def from_pandas_times(array: Any) -> Vector:
    """The normal form of a `TimeArray`, or of pandas' array of times or of durations."""
    if isinstance(array, TimeArray):
        return Vector(array.numbers, array.isna(), attributes=array.dtype.attributes)
    if (zone := getattr(array, "tz", None)) is None:
        return from_numpy_times(np.asarray(array))
    seconds = _count_units(np.asarray(array.tz_convert(None)) - np.datetime64(0, "s"), 1)
    name = "UTC" if zone == datetime.UTC else getattr(zone, "key", zone)
    return Vector(seconds, np.isnan(seconds), attributes={"class": "POSIXct", "tzone": name})


def from_time_items(items: Sequence[Any] | Array) -> Vector:
    """Python's dates, times or durations, among which None stands for NA."""
    known = [item for item in items if not pd.isna(item) or isinstance(item, Duration)]
    marks = [getattr(item, "attrs", None) for item in known]
    if marks and marks[0] and marks.count(marks[0]) == len(marks):
        numbers = [np.nan if pd.isna(item) else getattr(item, "number", item) for item in items]
        data = np.array(numbers, np.float64)
        return Vector(data, np.isnan(data), attributes=dict(marks[0]))
    if strays := [item for item in known if not isinstance(item, TIME_TYPES)]:
        raise PyglmrError(f"a vector of dates or durations cannot hold {strays[0]!r}")
    plain = [None if pd.isna(item) else _to_python_time(item) for item in items]
    is_duration = any(isinstance(item, datetime.timedelta | np.timedelta64) for item in plain)
    try:
        return from_pandas_times((pd.to_timedelta if is_duration else pd.to_datetime)(plain).array)
    except (TypeError, ValueError):
        raise PyglmrError("a vector cannot mix dates with durations, nor time zones") from None


def _to_python_time(item: Any) -> Any:
    if isinstance(item, Duration):
        return datetime.timedelta(seconds=float(item) * UNITS[item.attrs["units"]])
    return item


def to_time_array(vector: Vector) -> Any:
    """The items as datetime64 or timedelta64, or else in an array that loses nothing of them."""
    numbers, r_class = vector.floats(), time_class(vector)
    if r_class == "POSIXct":
        zone = vector.attributes.get("tzone")
        if zone or _are_midnights(numbers):
            return in_zone(numbers, zone or "UTC").array
        return _to_microseconds(numbers, "M8[us]")
    if r_class == "Date":
        known = numbers[~np.isnan(numbers)]
        if (np.abs(known) < _MOST_SECONDS / DAY).all() and not (known % 1).any():
            return _to_microseconds(numbers * DAY, "M8[us]")
    elif vector.attributes["units"] == "days":
        array = _to_microseconds(numbers * DAY, "m8[us]")
        if np.array_equal(_count_units(array, DAY), numbers, equal_nan=True):
            return array
    return TimeArray(numbers.copy(), TimeDtype(vector.attributes.get("units")))


def to_time_item(vector: Vector, position: int) -> Any:
    """One item, as a scalar that unpacks to the same."""
    one, marks = vector.take(np.array([position])), time_attributes(vector)
    number = float(one.floats()[0])
    if marks["class"] == "difftime":
        return Duration(number, marks)
    if np.isnan(number):
        return pd.NaT
    if marks["class"] == "POSIXct" and not marks.get("tzone") and not number % DAY:
        return Moment.of(number, marks)
    held = to_time_array(one)[0]
    return held if isinstance(held, Moment) else pd.Timestamp(held)
