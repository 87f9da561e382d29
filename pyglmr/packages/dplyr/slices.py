"""dplyr's ways to pick some rows of each group."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.frames.groups import code_point_order
from pyglmr.base.vectors.coercion import bare
from pyglmr.base.vectors.keys import stable_order
from pyglmr.base.vectors.ordering import ordering
from pyglmr.core.argument_types import FrameLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import as_frame, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.packages.argument_types import ColumnCode, ColumnsLike
from pyglmr.packages.dplyr.groups import Groups, places_within
from pyglmr.packages.dplyr.verbs import compute_column, grouping, key_function, rows_within
from pyglmr.packages.vctrs import rows_at
from pyglmr.stats.rng.sample import sample_int


def _slice_size(count: int, n: Any, prop: Any, capped: bool = True) -> int:
    """A negative size leaves that many rows out."""
    if n is not None and prop is not None:
        raise PyglmrError("Must supply `n` or `prop`, but not both.")
    wanted = (1 if n is None else n) if prop is None else prop * count
    if wanted < 0:
        return max(math.ceil(count + wanted), 0)
    return math.floor(min(wanted, count) if capped else wanted)


def _slice_groups(data: FrameLike, by: ColumnsLike, places: Callable[[int], Array]) -> pd.DataFrame:
    """`places` gives the 0-based rows to keep of a group, from its size."""
    groups = grouping(table := as_frame(data), by)
    return rows_within(table, groups, map(places, groups.sizes.tolist()))


@mirrors("dplyr", "slice_head")
def slice_head(
    data: FrameLike, /, *, n: float | None = None, prop: float | None = None, by: ColumnsLike = None
) -> pd.DataFrame:
    """Keep the first `n` rows of each group, or the first share `prop`. By default, one row."""
    return _slice_groups(data, by, cache(lambda count: np.arange(_slice_size(count, n, prop))))


@mirrors("dplyr", "slice_tail")
def slice_tail(
    data: FrameLike, /, *, n: float | None = None, prop: float | None = None, by: ColumnsLike = None
) -> pd.DataFrame:
    """Keep the last `n` rows of each group, or the last share `prop`. By default, one row."""
    return _slice_groups(
        data, by, cache(lambda count: np.arange(count - _slice_size(count, n, prop), count))
    )


def _compute_key(table: pd.DataFrame, groups: Groups, key: ColumnCode) -> Vector:
    column = compute_column(table, groups, key_function(table, key), "order_by")
    if column is None:
        raise PyglmrError("`order_by` must be a vector, not `NULL`.")
    return code_point_order(bare(column))


def _find_first_rows(
    key: Vector, groups: Groups, size: Callable[[int], int], decreasing: bool, with_ties: bool
) -> Array:
    """The first `size` rows of each group in the key's order. Missing values come last, and tie."""
    numbers = np.arange(len(groups)).repeat(groups.sizes)
    order = ordering([key.take(groups.rows)], decreasing)
    rows = groups.rows[order[stable_order(numbers[order])]]
    ranks = places_within(groups.sizes)
    if with_ties:
        data, missing = key.data[rows], key.missing[rows]
        is_tied = ranks > 0
        is_tied[1:] &= (missing[1:] == missing[:-1]) & (missing[1:] | (data[1:] == data[:-1]))
        ranks = ranks[np.maximum.accumulate(np.where(is_tied, 0, np.arange(len(rows))))]
    counts = np.array([*map(cache(size), groups.sizes.tolist())], np.intp)
    return rows[ranks < counts[numbers]]


def _slice_ends(
    data: FrameLike,
    key: ColumnCode,
    by: ColumnsLike,
    size: Callable[[int], int],
    decreasing: bool,
    with_ties: bool,
) -> pd.DataFrame:
    groups = grouping(table := as_frame(data), by)
    values = _compute_key(table, groups, key)
    return rows_at(table, _find_first_rows(values, groups, size, decreasing, with_ties))


@mirrors("dplyr", "slice_min")
def slice_min(
    data: FrameLike,
    order_by: ColumnCode,
    *,
    n: float | None = None,
    prop: float | None = None,
    by: ColumnsLike = None,
    with_ties: bool = True,
) -> pd.DataFrame:
    """Keep the `n` rows of each group, or the share `prop`, with the lowest `order_by`.

    Rows that tie with the last one are kept too, unless `with_ties` is false.
    """
    return _slice_ends(data, order_by, by, partial(_slice_size, n=n, prop=prop), False, with_ties)


@mirrors("dplyr", "slice_max")
def slice_max(
    data: FrameLike,
    order_by: ColumnCode,
    *,
    n: float | None = None,
    prop: float | None = None,
    by: ColumnsLike = None,
    with_ties: bool = True,
) -> pd.DataFrame:
    """Keep the `n` rows of each group, or the share `prop`, with the highest `order_by`.

    Rows that tie with the last one are kept too, unless `with_ties` is false.
    """
    return _slice_ends(data, order_by, by, partial(_slice_size, n=n, prop=prop), True, with_ties)


@mirrors("dplyr", "top_n")
def top_n(x: FrameLike, n: float, wt: ColumnCode = None) -> pd.DataFrame:
    """Keep, in their order, the `n` rows with the highest `wt`, or the lowest if `n` is negative.

    Ties are kept. By default `wt` is the last column.
    """
    groups = grouping(table := as_frame(x), None)
    key = _compute_key(table, groups, table.columns[-1] if wt is None else wt)
    rows = _find_first_rows(key, groups, lambda _: int(abs(n)), n > 0, with_ties=True)
    return rows_at(table, np.sort(rows[~key.missing[rows]]))


def _sample_groups(
    data: Any, size: Callable[[int], int], replace: bool, by: Any = None
) -> pd.DataFrame:
    return _slice_groups(
        data, by, lambda count: unpack(sample_int(count, size(count), replace)).data - 1
    )


@mirrors("dplyr", "slice_sample", effect="random")
def slice_sample(
    data: FrameLike,
    /,
    *,
    n: float | None = None,
    prop: float | None = None,
    by: ColumnsLike = None,
    replace: bool = False,
) -> pd.DataFrame:
    """Draw `n` rows of each group at random, or the share `prop`. By default, one row."""
    return _sample_groups(
        data, lambda count: _slice_size(count, n, prop, capped=not replace), replace, by
    )


@mirrors("dplyr", "sample_n", effect="random")
def sample_n(tbl: FrameLike, size: int, replace: bool = False) -> pd.DataFrame:
    """Draw `size` rows of each group at random."""
    return _sample_groups(tbl, lambda _: size, replace)


@mirrors("dplyr", "sample_frac", effect="random")
def sample_frac(tbl: FrameLike, size: float = 1, replace: bool = False) -> pd.DataFrame:
    """Draw the share `size` of each group's rows at random."""
    return _sample_groups(tbl, lambda count: round(count * size), replace)
