"""The text of a vector's items: one by one (`as.character`), or aligned (`format`, `print`)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.values import is_scalar, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.printing.numbers import FULL_DIGITS, format_each, format_numbers
from pyglmr.printing.text import align_texts
from pyglmr.printing.times import format_times, time_texts

_LOGICALS = np.array(["FALSE", "TRUE"], object)


def is_time(vector: Vector) -> bool:
    return vector.attributes.get("class") in ("Date", "POSIXct")


def is_duration(vector: Vector) -> bool:
    return vector.attributes.get("class") == "difftime"


def item_texts(vector: Vector, na: str = "NA", digits: int = FULL_DIGITS) -> Array:
    """Each item as R's `as.character` gives it, in an array of objects, with `na` for NA."""
    data = vector.data
    if vector.levels is not None:
        return np.append(vector.levels.to_numpy(object, na_value=na), na)[data]
    if is_time(vector):
        texts = time_texts(vector)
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


def label_texts(labels: pd.Index | Sequence[Any], na: str = "<NA>") -> list[str]:
    """Names or row labels as text, whatever pandas holds them as."""
    if isinstance(labels, pd.MultiIndex):
        return [".".join(label_texts(list(parts), "NA")) for parts in labels]
    items = labels.tolist() if isinstance(labels, pd.Index) else list(labels)
    if set(map(type, items)) <= {str, int}:
        return list(map(str, items))
    if all(map(is_scalar, items)):
        return item_texts(unpack(labels), na).tolist()
    return [na if label is None or label is pd.NaT else str(label) for label in items]


def format_items(
    vector: Vector, digits: int | None = None, na: str = "NA", nsmall: int = 0
) -> list[str]:
    """The items as R's `format` writes them together; text and dates are left unpadded."""
    if is_time(vector):
        return np.where(vector.missing, na, format_times(vector)).tolist()
    if vector.kind == "double":
        texts = format_numbers(vector.data, vector.na, digits, nsmall, na_text=na)
        if is_duration(vector):
            return [f"{text} {vector.attributes['units']}" for text in texts]
        return texts
    texts = item_texts(vector, na).tolist()
    return align_texts(texts, "right") if vector.kind in ("integer", "logical") else texts
