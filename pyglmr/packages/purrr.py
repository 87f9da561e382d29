"""purrr's maps."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.apply.lapply import bind_arguments, lapply
from pyglmr.base.arithmetic.operators import greater, subtract
from pyglmr.base.indexing.brackets import at, item
from pyglmr.base.indexing.frames import is_tibble
from pyglmr.base.vectors.coercion import axis, bare, coerce, join_vectors, make_missing, strings
from pyglmr.base.vectors.containers import Named, entries
from pyglmr.base.vectors.names_dims import length, names, set_names
from pyglmr.core.argument_types import FunctionLike, ListLike, RValue, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.lists import List
from pyglmr.core.result import Result
from pyglmr.core.values import as_frame, is_atomic, is_frame, is_list, pack, unpack
from pyglmr.core.vector import Integer, Kind
from pyglmr.packages.dplyr.bind import bind_rows, stack_frames
from pyglmr.packages.tibble import as_tibble, tibble
from pyglmr.stats.rng.draws import runif

_TAKEN = {"double": ("double", "integer", "logical"), "integer": ("integer", "logical")}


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
        is_whole = kind == "integer" and vector.kind == "double" and not vector.data[0] % 1
        if vector.kind not in _TAKEN.get(kind, (kind,)) and not (vector.missing[0] or is_whole):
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
def map_dfr(
    x: RValue, f: FunctionLike | int, /, *args: RValue, _id: str | None = None, **kwargs: RValue
) -> pd.DataFrame:
    """Apply `f` to each item, and stack the frames that it gives. Single values make one row.

    `_id` names a first column, which gives the name or the number of each row's item.
    """
    results = map_each(x, f, *args, **kwargs)
    if (
        _id is None
        and results.names
        and all(is_atomic(one) and unpack(one).names is None for one in results)
    ):
        return tibble(*map(Named, results.names, results))
    if any(map(is_atomic, results)):
        raise Unsupported("map_dfr of vectors: make a frame of each")
    frames = [as_tibble(as_frame(one)) if is_list(one) else one for one in results]
    return bind_rows(List(frames, results.names), _id=_id)


@mirrors("purrr", "map_int")
def map_int(x: RValue, f: FunctionLike | int, /, *args: RValue, **kwargs: RValue) -> Any:
    """Apply `f` to each item, and give a vector of integers. Each result must be a whole number."""
    return _simplify_results(map_each(x, f, *args, **kwargs), "integer")


@mirrors("purrr", "map2", returns="list")
def map2(x: RValue, y: RValue, f: FunctionLike, /, *args: RValue, **kwargs: RValue) -> List:
    """Apply `f` to the items of `x` and `y`, pair by pair, and give a list."""
    firsts, seconds = entries(x), entries(y)
    if len(sizes := {len(firsts), len(seconds)} - {1}) > 1:
        raise PyglmrError(
            f"Can't recycle `.x` (size {len(firsts)}) to match `.y` (size {len(seconds)})."
        )
    count, function = sizes.pop() if sizes else 1, bind_arguments(f, args, kwargs)
    results = [function(firsts[i % len(firsts)], seconds[i % len(seconds)]) for i in range(count)]
    return List(results, firsts.names and (firsts.names * count)[:count])


@mirrors("purrr", "map2_dbl")
def map2_dbl(x: RValue, y: RValue, f: FunctionLike, /, *args: RValue, **kwargs: RValue) -> Any:
    """Apply `f` to the items of `x` and `y`, pair by pair, and give a vector of numbers."""
    return _simplify_results(map2(x, y, f, *args, **kwargs), "double")


@mirrors("purrr", "imap", returns="list")
def imap(x: RValue, f: FunctionLike, /, *args: RValue, **kwargs: RValue) -> List:
    """Apply `f` to each item and its name, or its position from 1 if it has none."""
    items = entries(x)
    positions = [Integer(number) for number in range(1, len(items) + 1)]
    return map2(items, List(items.names or positions), f, *args, **kwargs)


@mirrors("purrr", "walk", invisible=True, hints=("keeps arguments",))
def walk(x: RValue, f: FunctionLike, /, *args: RValue, **kwargs: RValue) -> Any:
    """Call `f` on each item for what it prints, draws or writes, and give back `x`."""
    map_each(x, f, *args, **kwargs)
    return x


@mirrors("purrr", "set_names", also_in=("rlang",))
def purrr_set_names(x: RValue, nm: VectorLike = ...) -> Any:
    """Name the items of `x`, by default after themselves."""
    if callable(nm):
        raise Unsupported("set_names with a function: pass the new names")
    return set_names(x, x if nm is ... else nm)


@mirrors("purrr", "list_rbind", returns="frame")
def list_rbind(x: ListLike, *, names_to: str | None = None) -> pd.DataFrame:
    """Stack a list of frames. The column `names_to` gives each row's name or place in the list."""
    items = entries(x)
    kept = [place for place, one in enumerate(items) if one is not None]
    if stray := [place + 1 for place in kept if not is_frame(items[place])]:
        raise PyglmrError(
            f"Each element of `x` must be either a data frame or `NULL`. Element {stray[0]} is not."
        )
    labels = np.array(items.names, object) if items.names else np.arange(1, len(items) + 1)
    stacked = stack_frames([items[place] for place in kept], names_to, labels[kept])
    if any(is_tibble(as_frame(items[place])) for place in kept):
        return stacked if is_tibble(stacked) else as_tibble(stacked)
    return stacked if kept else pd.DataFrame()


@mirrors("purrr", "keep")
def keep(x: RValue, f: FunctionLike, /) -> Any:
    """Keep the items, or a frame's columns, for which `f` is true."""
    return at(x, _test_each(x, f))


@mirrors("purrr", "discard")
def discard(x: RValue, f: FunctionLike, /) -> Any:
    """Keep the items, or a frame's columns, for which `f` is false."""
    return at(x, ~_test_each(x, f))


def _test_each(x: RValue, f: FunctionLike) -> Any:
    if (flags := unpack(map_lgl(x, f))).na is not None:
        raise PyglmrError("`.p()` must return a single `TRUE` or `FALSE`, not `NA`.")
    return flags.data


@mirrors("purrr", "pluck")
def pluck(x: RValue, /, *path: str | int, _default: RValue = None) -> Any:
    """Follow names, or positions from 1, into a nested value. What is absent gives `_default`."""
    for step in path:
        if isinstance(x, Result) and isinstance(step, str):
            x = x.field(step) if step in x.r_names else None
        elif isinstance(step, str):
            x = item(x, step) if step in strings(names(x)) else None
        elif not isinstance(step, int | float):
            raise Unsupported("pluck takes names and positions")
        elif 1 <= abs(step) <= (count := length(x)):
            x = item(x, step if step > 0 else count + step + 1)
        else:
            x = None
    return _default if x is None else x


@mirrors("purrr", "rbernoulli", effect="random")
def rbernoulli(n: int | VectorLike, p: VectorLike = 0.5) -> Any:
    """Draw `n` logical values, each true with the chance `p`."""
    return greater(runif(n), subtract(1.0, p))
