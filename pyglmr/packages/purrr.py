"""purrr's maps."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import pandas as pd

from pyglmr.base.apply.lapply import lapply
from pyglmr.base.indexing.brackets import item
from pyglmr.base.vectors.coercion import axis, bare, coerce, join_vectors, make_missing
from pyglmr.base.vectors.containers import Named
from pyglmr.core.argument_types import FunctionLike, RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.lists import List
from pyglmr.core.values import as_frame, is_atomic, is_list, pack, unpack
from pyglmr.core.vector import Kind
from pyglmr.packages.dplyr.bind import bind_rows
from pyglmr.packages.tibble import as_tibble, tibble

_TAKEN = {"double": ("double", "integer", "logical"), "character": ("character",)}


@mirrors("purrr", "map", returns="list")
def map_each(x: RValue, f: FunctionLike | int, /, *args: RValue, **kwargs: RValue) -> List:
    """Apply `f` to each item, and give a list. A name or position as `f` picks that part."""
    if isinstance(f, str | int | float):
        return lapply(x, lambda one: item(one, f))
    return lapply(x, f, *args, **kwargs)


def _simplify_results(results: List, kind: Kind) -> Any:
    vectors = [unpack(one) if is_atomic(one) else make_missing(kind, 0) for one in results]
    for index, vector in enumerate(vectors, 1):
        if len(vector) != 1:
            raise PyglmrError(f"In index: {index}. Result must be length 1, not {len(vector)}.")
        if vector.kind not in _TAKEN.get(kind, (kind,)) and not vector.missing[0]:
            raise PyglmrError(f"In index: {index}. Can't coerce a {vector.kind} to a {kind}.")
    values = join_vectors([make_missing(kind, 0), *(coerce(bare(one), kind) for one in vectors)])
    return pack(replace(values, index=None if results.names is None else axis(results.names)))


@mirrors("purrr", "map_dbl")
def map_dbl(x: RValue, f: FunctionLike | int, /, *args: RValue, **kwargs: RValue) -> Any:
    """Apply `f` to each item, and give a vector of numbers. Each result must be one number."""
    return _simplify_results(map_each(x, f, *args, **kwargs), "double")


@mirrors("purrr", "map_chr")
def map_chr(x: RValue, f: FunctionLike | int, /, *args: RValue, **kwargs: RValue) -> Any:
    """Apply `f` to each item, and give a vector of text. Each result must be one string."""
    return _simplify_results(map_each(x, f, *args, **kwargs), "character")


@mirrors("purrr", "map_lgl")
def map_lgl(x: RValue, f: FunctionLike | int, /, *args: RValue, **kwargs: RValue) -> Any:
    """Apply `f` to each item, and give a logical vector. Each result must be one logical value."""
    return _simplify_results(map_each(x, f, *args, **kwargs), "logical")


@mirrors("purrr", "map_dfr", "map_df", returns="frame")
def map_dfr(x: RValue, f: FunctionLike | int, /, *args: RValue) -> pd.DataFrame:
    """Apply `f` to each item, and stack the frames that it gives. Single values make one row."""
    results = map_each(x, f, *args)
    if results.names and all(is_atomic(one) and unpack(one).names is None for one in results):
        return tibble(*map(Named, results.names, results))
    if any(map(is_atomic, results)):
        raise Unsupported("map_dfr of vectors: make a frame of each")
    return bind_rows(*(as_tibble(as_frame(one)) if is_list(one) else one for one in results))
