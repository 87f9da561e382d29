"""Dates and durations: making them, and reading their parts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.argument_types import TextLike
from pyglmr.base.dates.strptime import parse_times
from pyglmr.base.vectors.coercion import (
    bare,
    coerce,
    cycle_array,
    describe_items,
    rescale_times,
    single,
    strings,
    unfactor,
)
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg
from pyglmr.core.times import DAY, UNITS, time_attributes, time_class
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.printing.items import is_time
from pyglmr.printing.times import Clock, format_times

_DATE_FORMATS = ("%Y-%m-%d", "%Y/%m/%d")
TIME_FORMATS = [day + time for time in (" %H:%M:%OS", " %H:%M", "") for day in _DATE_FORMATS]


def with_time_class(model: Vector, numbers: Array, attributes: dict[str, Any]) -> Vector:
    """Numbers of a class, NaN being NA, under the labels of `model`."""
    return replace(model.like(numbers, np.isnan(numbers)), attributes=attributes)


@mirrors("base", "as.Date", in_formula=True, elementwise="classed")
def as_date(
    x: VectorLike,
    format: TextLike | None = None,
    *,
    origin: VectorLike = None,
    tz: str = "UTC",
    tryFormats: Sequence[str] = _DATE_FORMATS,
) -> Any:
    """Dates from text, from times as they read in the zone `tz`, or from days since `origin`."""
    vector = unfactor(unpack(x))
    if vector.kind == "character":
        formats = strings(format) or [find_format(vector, strings(tryFormats), first=True)]
        vector, seconds = parse_texts(vector, formats)
        days = seconds // DAY
    elif time_class(vector) == "POSIXct":
        zone = strings(format)[0] if format is not None else tz
        clock = Clock(replace(vector, attributes={"class": "POSIXct", "tzone": zone}))
        days = np.where(np.isfinite(vector.data), clock.days, vector.data)
    elif time_class(vector) == "difftime" or (
        vector.kind == "logical" and not vector.missing.all()
    ):
        raise PyglmrError("do not know how to convert 'x' to class “Date”: it is no count of days")
    else:
        days = coerce(vector, "double").data
        # For numbers, R's second argument is the origin.
        if origin is None and format is not None and "%" not in str(format):
            origin = format
        if origin is not None and not is_time(vector):
            days = days + unpack(as_date(origin)).data
    return pack(with_time_class(vector, days, {"class": "Date"}))


def parse_texts(vector: Vector, formats: Sequence[str]) -> tuple[Vector, Array]:
    """The texts, recycled if there are more formats, and the seconds that each stands for."""
    if 0 < len(vector) < len(formats):
        vector = bare(vector).take(cycle_array(np.arange(len(vector)), len(formats)))
    which, distinct = pd.factorize(np.array(formats, object))
    seconds = np.full(len(vector), np.nan)
    for number, format in enumerate(distinct):
        chosen = (cycle_array(which, len(vector)) == number) & ~vector.missing
        seconds[chosen] = parse_times(vector.data[chosen], format)
    return vector, seconds


def find_format(vector: Vector, formats: Sequence[str], first: bool) -> str:
    """The first format that reads every text, or only the first text if `first` is set."""
    texts = vector.data[vector.data != ""][: 1 if first else None]
    for format in formats:
        if not (unread := np.isnan(parse_times(texts, format))).any():
            return format
    example = texts[unread.argmax()]
    raise PyglmrError(
        f"character string is not in a standard unambiguous format: {example!r}; give `format`"
    )


def as_moments(vector: Vector, zone: str | None = None) -> Vector:
    """R's `as.POSIXct`. Text and dates are read on the clock of `zone`, or else of UTC."""
    if time_class(vector) == "POSIXct":
        return vector
    marks = {"class": "POSIXct"} | ({"tzone": zone} if zone else {})
    if (vector := unfactor(vector)).kind == "character":
        _, seconds = parse_texts(vector, [find_format(vector, TIME_FORMATS, first=False)])
    elif is_time(vector):
        seconds = vector.floats() * DAY
    else:
        return with_time_class(vector, vector.floats(), marks)
    return with_time_class(vector, on_clock_of(seconds, zone), marks)


def on_clock_of(readings: Array, zone: str | None) -> Array:
    """The seconds since 1970 at which the clock of `zone` gives these readings."""
    # A zone's offset depends on the true time, which is not known yet: two passes find both.
    guess = readings
    for _ in range(2):
        guess = (
            readings - Clock(Vector(guess, attributes={"class": "POSIXct", "tzone": zone})).offset
        )
    return guess


def as_class_of(model: Vector, value: Vector) -> Vector:
    """`value` on the scale of a date, a time or a duration, where R would convert it."""
    r_class, is_text = time_class(model), value.kind in ("character", "factor")
    if r_class == "Date" and (is_text or time_class(value) == "POSIXct"):
        return unpack(as_date(value))
    if r_class == "POSIXct" and is_text:
        return as_moments(value, model.attributes.get("tzone"))
    return rescale_times(value, time_attributes(model))


def in_units(seconds: Vector, units: str) -> Vector:
    """Seconds as a duration. "auto" is the largest unit, up to days, that the least one fills."""
    units = match_arg(units, ["auto", *UNITS], "units")
    numbers = seconds.floats()
    if units == "auto":
        sizes = np.abs(numbers[np.isfinite(numbers)])
        least = sizes.min() if len(sizes) else 0
        units = next((unit for unit in ("days", "hours", "mins") if least >= UNITS[unit]), "secs")
    return with_time_class(seconds, numbers / UNITS[units], {"class": "difftime", "units": units})


@mirrors("base", "as.difftime", in_formula=True, returns="classed")
def as_difftime(tim: VectorLike, format: str = "%X", units: str = "auto") -> Any:
    """Durations from numbers of `units`, or from text such as "01:30:00"."""
    vector = unpack(tim)
    if time_class(vector) == "difftime":
        return tim
    if vector.kind == "character":
        seconds = parse_texts(vector, strings(format))[1] - parse_times(np.array([""], object), "")
        return pack(in_units(vector.like(seconds), units))
    if units not in UNITS:
        raise PyglmrError(f"need explicit units for numeric conversion: one of {', '.join(UNITS)}")
    return pack(with_time_class(vector, vector.floats(), {"class": "difftime", "units": units}))


def duration(x: Any) -> Vector:
    if time_class(vector := unpack(x)) != "difftime":
        raise PyglmrError(f"only a difference of times has units: {describe_items(vector)}")
    return vector


@mirrors("base", "units", in_formula=True, returns="string")
def units(x: VectorLike) -> str:
    """The unit of a duration: "secs", "mins", "hours", "days" or "weeks"."""
    return duration(x).attributes["units"]


@mirrors("base", "units<-", in_formula=True, returns="classed")
def set_units(x: VectorLike, value: str) -> Any:
    """The same durations in another unit."""
    if (unit := single(value, "units")) not in UNITS:
        raise PyglmrError(f"invalid units specified: {unit!r} is none of {', '.join(UNITS)}")
    return pack(rescale_times(duration(x), {"class": "difftime", "units": unit}))


def _require_dates(x: Any, function: str) -> Vector:
    if not is_time(vector := unpack(x)):
        raise PyglmrError(
            f"no applicable method for '{function}': {describe_items(vector)}, not dates"
        )
    return vector


def _format_part(vector: Vector, pattern: str) -> Any:
    return pack(replace(vector.like(format_times(vector, pattern), vector.na), attributes={}))


@mirrors("base", "weekdays", in_formula=True)
def weekdays(x: VectorLike, abbreviate: bool = False) -> Any:
    """The English name of each date's day."""
    return _format_part(_require_dates(x, "weekdays"), "%a" if abbreviate else "%A")


@mirrors("base", "months", in_formula=True)
def months(x: VectorLike, abbreviate: bool = False) -> Any:
    """The English name of each date's month."""
    return _format_part(_require_dates(x, "months"), "%b" if abbreviate else "%B")


@mirrors("base", "quarters", in_formula=True)
def quarters(x: VectorLike) -> Any:
    """Each date's quarter, from "Q1" to "Q4"; "QNA" where it is missing, as in R."""
    vector = _require_dates(x, "quarters")
    labels = np.array(["Q1", "Q2", "Q3", "Q4", "QNA"], object)
    texts = labels[np.where(np.isfinite(vector.data), Clock(vector).months % 12 // 3, -1)]
    index = None if vector.column is None else vector.index
    return pack(replace(vector.like(texts), index=index, attributes={}))
