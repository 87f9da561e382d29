"""dplyr's functions of an item's place in a vector: offsets, ranks and positions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.frames.groups import code_point_order
from pyglmr.base.vectors.coercion import axis, bare, on_rows, pick_items, refuse_null, size, texts
from pyglmr.base.vectors.ordering import ordering
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Vector, blank_missing
from pyglmr.packages.vctrs import combine_vectors, recycle_single


def append_default(vector: Vector, default: VectorLike) -> Vector:
    """The items, then the value that fills the places which a shift leaves empty."""
    filler = recycle_single(pd.NA if default is None else default, 1, "default")
    return combine_vectors([bare(vector), filler])


@mirrors("dplyr", "lag", in_formula=True)
def lag(x: VectorLike, n: int = 1, default: VectorLike = None) -> Any:
    """Give for each item the one `n` places earlier, or `default` (NA) where there is none."""
    refuse_null(x, "`x` must be a vector, not `NULL`")
    vector, by = unpack(x), size(n, "n")
    both = append_default(vector, default)
    places = np.maximum(np.arange(len(vector)) - by, -1)
    names = (
        vector.index if vector.names is None else axis(np.append(texts(vector.names), "")[places])
    )
    return pack(replace(both.take(places), index=names, column=vector.column))


@mirrors("dplyr", "ntile", in_formula=True)
def ntile(x: VectorLike, n: int) -> Any:
    """Number the items by rank into `n` groups of nearly equal sizes, the larger ones first."""
    refuse_null(x, "`x` must be a vector, not `NULL`")
    vector, n = code_point_order(unpack(x)), size(n, "n")
    if not n:
        raise PyglmrError("`n` must be positive.")
    order = ordering([vector], na_last=pd.NA)
    small, extra = divmod(len(order), n)
    tiles = np.zeros(len(vector), np.int64)
    tiles[order] = np.arange(1, n + 1).repeat(small + (np.arange(n) < extra))
    return on_rows(pack(Vector(tiles, vector.missing)), x)


@mirrors("dplyr", "lead")
def lead(x: VectorLike, n: int = 1, default: VectorLike = None) -> Any:
    """Give for each item the one `n` places later, or `default` (NA) where there is none."""
    back = np.arange(len(unpack(x)))[::-1]
    return on_rows(pack(unpack(lag(unpack(x).take(back), n, default)).take(back)), x)


@mirrors("dplyr", "min_rank")
def min_rank(x: VectorLike) -> Any:
    """Rank the items from 1. Ties share their lowest rank, as in 1, 1, 3, and NA has none."""
    return _rank_items(x, np.sort)


@mirrors("dplyr", "dense_rank")
def dense_rank(x: VectorLike) -> Any:
    """Rank the items from 1, with no gap after a tie, as in 1, 1, 2. NA has no rank."""
    return _rank_items(x, np.unique)


def _rank_items(x: Any, ladder: Callable[[Array], Array]) -> Any:
    vector = code_point_order(bare(unpack(x)))
    ranks = ladder(vector.data[~vector.missing]).searchsorted(vector.data) + 1
    source = unpack(x)
    result = Vector(
        blank_missing(ranks, vector.missing), vector.missing, source.index, source.column
    )
    return pack(result)


@mirrors("dplyr", "nth")
def nth(x: VectorLike, n: float) -> Any:
    """Give the item at position `n`, counted from the end if negative, or NA if there is none."""
    vector = bare(unpack(x))
    place = int(n) - 1 if n > 0 else len(vector) + int(n)
    return pack(replace(pick_items(vector, np.array([max(place, -1)])), scalar=True))


@mirrors("dplyr", "first")
def first(x: VectorLike) -> Any:
    """Give the first item of a vector, or NA if it is empty."""
    return nth(x, 1)


@mirrors("dplyr", "last")
def last(x: VectorLike) -> Any:
    """Give the last item of a vector, or NA if it is empty."""
    return nth(x, -1)


@mirrors("dplyr", "row_number")
def row_number(x: VectorLike) -> Any:
    """Rank the items from 1. Ties go by position, and NA has no rank."""
    vector = code_point_order(bare(unpack(x)))
    order, ranks = ordering([vector], na_last=pd.NA), np.zeros(len(vector), np.int64)
    ranks[order] = np.arange(1, len(order) + 1)
    return on_rows(pack(Vector(ranks, vector.missing)), x)


@mirrors("dplyr", "percent_rank")
def percent_rank(x: VectorLike) -> Any:
    """Give for each item the share of the other known items that are smaller."""
    ranks = unpack(min_rank(x))
    with np.errstate(invalid="ignore"):
        return pack(ranks.like((ranks.floats() - 1) / (np.sum(~ranks.missing) - 1), ranks.na))


@mirrors("dplyr", "cume_dist")
def cume_dist(x: VectorLike) -> Any:
    """Give for each item the share of the known items that are no larger."""
    ranks = unpack(min_rank(x))
    known = np.sort(ranks.data[~ranks.missing])
    with np.errstate(invalid="ignore"):
        return pack(ranks.like(known.searchsorted(ranks.data, "right") / len(known), ranks.na))


@mirrors("dplyr", "cummean")
def cummean(x: VectorLike) -> Any:
    """Give the mean of the items up to each one."""
    vector = unpack(x)
    means = vector.floats().cumsum() / np.arange(1, len(vector) + 1)
    after_gap = None if vector.na is None else np.logical_or.accumulate(vector.na)
    return on_rows(pack(Vector(means, after_gap)), x)
