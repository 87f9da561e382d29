"""Dates, which R holds as days since 1970."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import coerce, unfactored
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Vector

_STANDARD_FORMATS = ("%Y-%m-%d", "%Y/%m/%d")
_DAY = 86400


@mirrors("base", "as.Date")
def as_date(x: Any, format: str | None = None, *, origin: Any = None) -> Any:
    """Dates from text, from times, or from days since `origin`."""
    vector = unfactored(unpack(x))
    if vector.kind == "character":
        days = _read(vector.data, format or _standard_format(vector))
    elif vector.attributes.get("class") == "POSIXct":
        days = np.floor(vector.data / _DAY)
    else:
        days = coerce(vector, "double").data
        if (start := origin or format) is not None and not vector.attributes:
            days = days + unpack(as_date(start)).data
    return pack(replace(vector.like(days, np.isnan(days)), attributes={"class": "Date"}))


def _read(texts: Array, format: str) -> Array:
    codes, distinct = pd.factorize(texts)
    # R reads from the start of the text, and ignores what follows the date.
    starts = pd.Series(distinct, dtype=object).str.strip()
    times = pd.to_datetime(starts, format=format, errors="coerce")
    if times.hasnans:
        dated = starts.str.replace(r"[ T]\d+:.*", "", regex=True)
        times = times.fillna(pd.to_datetime(dated, format=format, errors="coerce"))
    return np.floor((times.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "D"))[codes]


def _standard_format(vector: Vector) -> str:
    first = vector.data[vector.data != ""][:1]
    for format in _STANDARD_FORMATS:
        if not np.isnan(_read(first, format)).any():
            return format
    raise PyglmrError(
        f"character string is not in a standard unambiguous format: {first[0]!r}; give `format`"
    )
