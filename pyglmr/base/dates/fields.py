"""The fields of R's `POSIXlt`, such as `x$wday`, read off times."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pyglmr.core.vector import Array, Vector
from pyglmr.printing.times import Clock

TIME_FIELDS: dict[str, Callable[[Clock], Array]] = {
    "sec": lambda clock: clock.time % 60 + clock.seconds % 1,
    "min": lambda clock: clock.time // 60 % 60,
    "hour": lambda clock: clock.time // 3600,
    "mday": lambda clock: clock.day,
    "mon": lambda clock: clock.months % 12,
    "year": lambda clock: clock.year - 1900,
    "wday": lambda clock: clock.weekday,
    "yday": lambda clock: clock.year_day,
}


def read_time_field(times: Vector, name: str) -> Vector:
    part = times.like(TIME_FIELDS[name](Clock(times)), ~np.isfinite(times.data))
    return replace(part, index=None if part.column is None else part.index, attributes={})
