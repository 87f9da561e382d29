"""The text of a vector's items: one by one (`as.character`), or aligned (`format`, `print`)."""

from __future__ import annotations

import numpy as np

from pyglmr.core.vector import Array, Vector
from pyglmr.printing.numbers import FULL_DIGITS, format_each

_LOGICALS = np.array(["FALSE", "TRUE"], object)
_DAY = 86400


def is_time(vector: Vector) -> bool:
    return vector.attributes.get("class") in ("Date", "POSIXct")


def item_texts(vector: Vector, na: str = "NA", digits: int = FULL_DIGITS) -> Array:
    """Each item as R's `as.character` gives it, in an array of objects, with `na` for NA."""
    data = vector.data
    if vector.levels is not None:
        return np.append(vector.levels.to_numpy(object, na_value=na), na)[data]
    if is_time(vector):
        texts = _time_texts(vector)
    elif vector.kind == "double":
        texts = format_each(data, vector.na, digits)
    elif vector.kind == "integer":
        texts = _integer_texts(data)
    else:
        texts = _LOGICALS[data.view(np.int8)] if vector.kind == "logical" else data
    return texts if vector.na is None else np.where(vector.na, np.array(na, object), texts)


def _integer_texts(data: Array) -> Array:
    if len(data) > 100 and (high := int(data.max())) - (low := int(data.min())) < len(data) // 2:
        return _integer_texts(np.arange(low, high + 1))[data - low]
    return np.fromiter(map(str, data.tolist()), object, len(data))


def _time_texts(vector: Vector) -> Array:
    known = np.where(np.isfinite(vector.data), vector.data, 0)
    if vector.attributes["class"] == "Date":
        return np.datetime_as_string(np.floor(known).astype("M8[D]")).astype(object)
    stamps = np.datetime_as_string(np.round(known * 1e6).astype("M8[us]")).tolist()
    trimmed = (stamp.rstrip("0").rstrip(".").removesuffix("T00:00:00") for stamp in stamps)
    return np.array([stamp.replace("T", " ") for stamp in trimmed], object)
