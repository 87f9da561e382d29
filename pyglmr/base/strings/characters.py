"""Arguments as text, and text as results."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.vectors.as_is import as_character
from pyglmr.base.vectors.coercion import coerce
from pyglmr.core.values import is_atomic, pack, unpack
from pyglmr.core.vector import Array, Mask, Vector


def characters(value: Any) -> Vector:
    """R's `as.character`, but an atomic value keeps its labels and shape."""
    atomic = value is None or is_atomic(value)
    return coerce(unpack(value if atomic else as_character(value)), "character")


def objects(items: Sequence[Any] | Array) -> Array:
    return items if isinstance(items, np.ndarray) else np.fromiter(items, object, len(items))


def text_vector(texts: Sequence[str] | Array) -> Any:
    """Texts with no labels: a `str` if there is just one."""
    return texts[0] if len(texts) == 1 else objects(texts)


def shape_like(model: Vector, items: Sequence[Any] | Array, na: Mask | None = None) -> Any:
    """Items under the names and shape of `model`, less its class."""
    return pack(replace(model.like(objects(items), na), attributes={}))


def drop_names(vector: Vector) -> Vector:
    """The vector with no names or shape. A column keeps its index, which holds no names."""
    index = None if vector.column is None else vector.index
    return replace(vector, index=index, dim=None, dimnames=None)


# What follows each of the texts that `join_texts` joins. R's strings cannot hold it.
END = "\0"


def join_texts(texts: Array) -> str:
    """The texts as one string, on which a single call can do the work of one for each."""
    joined = END.join([*texts.tolist(), ""])
    if joined.count(END) == len(texts):
        return joined
    return "".join(text.replace(END, "\ufffd") + END for text in texts)


def map_texts(function: Callable[[str], Any], texts: Array, dtype: type = object) -> Array:
    """`function` of each text. Columns repeat their values, so it runs once for each."""
    if len(texts) < 1000 or len(set(texts[:: len(texts) // 1000].tolist())) > 990:
        return np.fromiter(map(function, texts), dtype, len(texts))
    codes, distinct = pd.factorize(texts)
    return np.fromiter(map(function, distinct.tolist()), dtype, len(distinct))[codes]
