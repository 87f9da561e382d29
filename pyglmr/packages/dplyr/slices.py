"""dplyr's ways to pick some rows of each group."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.frames.groups import code_point_order
from pyglmr.base.vectors.ordering import ordering
from pyglmr.core.argument_types import FrameLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.packages.argument_types import ColumnCode, ColumnsLike
from pyglmr.packages.dplyr.verbs import evaluate_key, filter_, slice_
from pyglmr.stats.rng.sample import sample_int


def _slice_size(count: int, n: Any, prop: Any, capped: bool = True) -> int:
    """A negative size leaves that many rows out."""
    if n is not None and prop is not None:
        raise PyglmrError("Must supply `n` or `prop`, but not both.")
    wanted = (1 if n is None else n) if prop is None else prop * count
    if wanted < 0:
        return max(math.ceil(count + wanted), 0)
    return math.floor(min(wanted, count) if capped else wanted)


def _slice_groups(data: Any, by: Any, places: Callable[[pd.DataFrame], Array]) -> pd.DataFrame:
    return slice_(data, lambda group: places(group) + 1, by=by)


@mirrors("dplyr", "slice_head")
def slice_head(
    data: FrameLike, /, *, n: float | None = None, prop: float | None = None, by: ColumnsLike = None
) -> pd.DataFrame:
    """Keep the first `n` rows of each group, or the first share `prop`. By default, one row."""
    return _slice_groups(data, by, lambda group: np.arange(_slice_size(len(group), n, prop)))


@mirrors("dplyr", "slice_tail")
def slice_tail(
    data: FrameLike, /, *, n: float | None = None, prop: float | None = None, by: ColumnsLike = None
) -> pd.DataFrame:
    """Keep the last `n` rows of each group, or the last share `prop`. By default, one row."""
    return _slice_groups(
        data, by, lambda group: np.arange(len(group) - _slice_size(len(group), n, prop), len(group))
    )


def _key(group: pd.DataFrame, key: Any) -> Vector:
    return code_point_order(unpack(evaluate_key(group, key)))


def _find_first_rows(key: Vector, count: int, decreasing: bool, with_ties: bool) -> Array:
    """The places of the first items in order. Missing values come last, and tie."""
    order = ordering([key], decreasing)
    if with_ties and 0 < count < len(order):
        last, rest = order[count - 1], order[count:]
        same = (key.data[rest] == key.data[last]) & ~key.missing[rest]
        count += int((key.missing[rest] if key.missing[last] else same).sum())
    return order[:count]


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
    return _slice_groups(
        data,
        by,
        lambda d: _find_first_rows(
            _key(d, order_by), _slice_size(len(d), n, prop), False, with_ties
        ),
    )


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
    return _slice_groups(
        data,
        by,
        lambda d: _find_first_rows(
            _key(d, order_by), _slice_size(len(d), n, prop), True, with_ties
        ),
    )


@mirrors("dplyr", "top_n")
def top_n(x: FrameLike, n: float, wt: ColumnCode = None) -> pd.DataFrame:
    """Keep, in their order, the `n` rows with the highest `wt`, or the lowest if `n` is negative.

    Ties are kept. By default `wt` is the last column.
    """

    def is_top(group: pd.DataFrame) -> Array:
        key = _key(group, group.columns[-1] if wt is None else wt)
        kept = np.zeros(len(group), bool)
        kept[_find_first_rows(key, int(abs(n)), n > 0, with_ties=True)] = True
        return kept & ~key.missing

    return filter_(x, is_top)


def _sample_groups(
    data: Any, size: Callable[[int], int], replace: bool, by: Any = None
) -> pd.DataFrame:
    return slice_(data, lambda group: sample_int(len(group), size(len(group)), replace), by=by)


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
