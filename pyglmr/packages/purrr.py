"""purrr's maps."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import pandas as pd

from pyglmr.base.apply.lapply import lapply
from pyglmr.base.indexing.brackets import item
from pyglmr.base.vectors.coercion import absent, axis, bare, coerce, joined
from pyglmr.base.vectors.containers import Named
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.lists import List
from pyglmr.core.values import as_frame, is_atomic, is_list, pack, unpack
from pyglmr.core.vector import Kind
from pyglmr.packages.dplyr.joins import bind_rows
from pyglmr.packages.tibble import as_tibble, tibble

_TAKEN = {"double": ("double", "integer", "logical"), "character": ("character",)}


@mirrors("purrr", "map", returns="list")
def map_each(x: Any, f: Any, /, *args: Any, **kwargs: Any) -> List:
    """A list of `f` of each item. A name or a position as `f` picks that part of each."""
    if isinstance(f, str | int | float):
        return lapply(x, lambda one: item(one, f))
    return lapply(x, f, *args, **kwargs)


def _simplified(results: List, kind: Kind) -> Any:
    vectors = [unpack(one) if is_atomic(one) else absent(kind, 0) for one in results]
    for index, vector in enumerate(vectors, 1):
        if len(vector) != 1:
            raise PyglmrError(f"In index: {index}. Result must be length 1, not {len(vector)}.")
        if vector.kind not in _TAKEN.get(kind, (kind,)) and not vector.missing[0]:
            raise PyglmrError(f"In index: {index}. Can't coerce a {vector.kind} to a {kind}.")
    values = joined([absent(kind, 0), *(coerce(bare(one), kind) for one in vectors)])
    return pack(replace(values, index=None if results.names is None else axis(results.names)))


@mirrors("purrr", "map_dbl")
def map_dbl(x: Any, f: Any, /, *args: Any, **kwargs: Any) -> Any:
    return _simplified(map_each(x, f, *args, **kwargs), "double")


@mirrors("purrr", "map_chr")
def map_chr(x: Any, f: Any, /, *args: Any, **kwargs: Any) -> Any:
    return _simplified(map_each(x, f, *args, **kwargs), "character")


@mirrors("purrr", "map_lgl")
def map_lgl(x: Any, f: Any, /, *args: Any, **kwargs: Any) -> Any:
    return _simplified(map_each(x, f, *args, **kwargs), "logical")


@mirrors("purrr", "map_dfr", "map_df", returns="frame")
def map_dfr(x: Any, f: Any, /, *args: Any) -> pd.DataFrame:
    """The frames that `f` gives, one below the other; or one row, if it gives single values."""
    results = map_each(x, f, *args)
    if results.names and all(is_atomic(one) and unpack(one).names is None for one in results):
        return tibble(*map(Named, results.names, results))
    if any(map(is_atomic, results)):
        raise Unsupported("map_dfr of vectors: make a frame of each")
    return bind_rows(*(as_tibble(as_frame(one)) if is_list(one) else one for one in results))
