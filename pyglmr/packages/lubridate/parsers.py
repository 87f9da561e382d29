"""`ymd`, `dmy_hms` and their kin, which need only the order of the parts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.dates.dates import as_date, on_clock_of, with_time_class
from pyglmr.base.dates.posix import time_marks
from pyglmr.base.vectors.coercion import coerce
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import warn
from pyglmr.core.times import DAY, time_class
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.packages.lubridate.fields import read_times
from pyglmr.printing.times import Clock

_WORDS = {"y": "year", "m": "month", "d": "day", "H": "hour", "M": "minute", "S": "second"}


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
    read = read_times(texts, orders)
    local = read.clock
    if zone != "UTC":
        local = on_clock_of(read.clock, zone)
        # A time that the clocks skip in spring is no time.
        offset = Clock(Vector(local, attributes=time_marks(zone))).offset
        local[local + offset != read.clock] = np.nan
    seconds = np.where(np.isnan(read.offset), local, read.clock - read.offset)
    if not quiet and (failed := np.count_nonzero(texts[np.isnan(seconds)] != "")):
        warn(
            f" {failed} failed to parse."
            if read.fits.any()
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
