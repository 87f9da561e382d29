"""Times of day on a date: R's `as.POSIXct` and `strptime`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pyglmr.base.argument_types import TextLike
from pyglmr.base.dates.dates import (
    TIME_FORMATS,
    as_moments,
    find_format,
    on_clock_of,
    parse_texts,
    with_time_class,
)
from pyglmr.base.vectors.coercion import coerce, describe_items, strings, unfactor
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.times import time_class
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Vector


def time_marks(zone: str | None) -> dict[str, Any]:
    """The attributes of times in a zone, or in none."""
    return {"class": "POSIXct"} | ({"tzone": zone} if zone else {})


def _read_times(texts: Vector, formats: Sequence[str], zone: str) -> Any:
    if len(has_offset := {"%z" in format for format in formats}) != 1:
        raise Unsupported("formats of times of which only some have `%z`")
    texts, seconds = parse_texts(texts, formats)
    if not has_offset.pop():
        seconds = on_clock_of(seconds, zone)
    return pack(with_time_class(texts, seconds, time_marks(zone)))


@mirrors("base", "as.POSIXct", in_formula=True, elementwise="classed")
def as_posixct(
    x: VectorLike,
    tz: str = "",
    format: TextLike | None = None,
    *,
    tryFormats: Sequence[str] = tuple(TIME_FORMATS),
    origin: VectorLike = None,
) -> Any:
    """Times from text that reads the clock of the zone `tz`, from dates, or from seconds.

    With no `tz`, the clock is UTC's. A date is its midnight in UTC, whatever `tz` is.
    """
    vector = unfactor(unpack(x))
    if vector.kind == "character":
        formats = strings(format) or [find_format(vector, strings(tryFormats), first=False)]
        return _read_times(vector, formats, tz)
    r_class = time_class(vector)
    if r_class == "difftime" or (vector.kind == "logical" and not vector.missing.all()):
        raise PyglmrError(
            f"do not know how to convert 'x' to class “POSIXct”: {describe_items(vector)}"
        )
    seconds = as_moments(vector).data
    if r_class is None and origin is not None:
        seconds = seconds + as_moments(unpack(origin)).data
    zone = tz or ("UTC" if r_class == "Date" else vector.attributes.get("tzone"))
    return pack(with_time_class(vector, seconds, time_marks(zone)))


@mirrors("base", "as.POSIXlt", in_formula=True, returns="classed")
def as_posixlt(x: VectorLike, tz: str = "", format: TextLike | None = None) -> Any:
    """The times that `as_posixct` gives, from which `field` reads such parts as "wday"."""
    return as_posixct(x, tz, format)


@mirrors("base", "strptime", in_formula=True, returns="classed")
def strptime(x: VectorLike, format: TextLike, tz: str = "") -> Any:
    """Times from text, by `format`, on the clock of the zone `tz`. What does not fit it is NA.

    R gives a list of fields here, and this gives the times that `as_posixct` does.
    """
    return _read_times(replace(coerce(unpack(x), "character"), attributes={}), strings(format), tz)
