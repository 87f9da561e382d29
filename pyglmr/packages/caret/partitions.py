"""Stratified splits into training and test rows, as caTools and caret draw them."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.apply.tapply import members
from pyglmr.base.cut import cut
from pyglmr.base.factors import as_factor
from pyglmr.base.vectors.coercion import texts
from pyglmr.base.vectors.containers import entries, is_recursive
from pyglmr.base.vectors.keys import identities
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.lists import List
from pyglmr.core.values import matrix, unpack
from pyglmr.core.vector import Array, Mask
from pyglmr.stats.quantiles import quantile
from pyglmr.stats.rng.sample import draw_positions, sample
from pyglmr.stats.rng.stream import STREAM


def _lowest(count: int, wanted: float) -> Array:
    """The positions of the `wanted` lowest of `count` uniforms: like R's 1:0, never none."""
    wanted, uniforms = min(max(int(wanted + 1e-10), 1), count), STREAM.uniforms(count)
    edge = np.partition(uniforms, wanted - 1)[wanted - 1]
    return np.r_[np.flatnonzero(uniforms < edge), np.flatnonzero(uniforms == edge)][:wanted]


@mirrors(
    "caTools",
    "sample.split",
    in_formula=True,
    effect="random",
    returns="flags",
    hints=("in order",),
)
def sample_split(Y: Any, SplitRatio: float = 2 / 3) -> Mask:
    """True for a share, or a number, of the items, keeping the labels' proportions.

    As in R, the items of a data frame are its columns: pass the response instead.
    """
    if is_recursive(Y):
        codes = np.arange(len(entries(Y)))
        missing = np.zeros(len(codes), bool)
    else:
        codes, missing = pd.factorize(identities(unpack(Y)))[0], unpack(Y).missing
    count, ratio = len(codes), abs(SplitRatio)
    if ratio >= count:
        raise PyglmrError(
            "Error in sample.split: 'SplitRatio' parameter has to be i [0, 1] range or "
            f"[1, length(Y)] range: it is {ratio}, for {count} items"
        )
    chosen, labels = np.zeros(count, bool), int(codes.max()) + 1
    if 2 * labels > count or labels == 1:
        chosen[_lowest(count, ratio if ratio >= 1 else ratio * count)] = True
        return chosen
    share = ratio / count if ratio >= 1 else ratio
    for rows in filter(len, members(np.where(missing, -1, codes), labels)):
        chosen[rows[_lowest(len(rows), round(len(rows) * share))]] = True
    if ratio >= 1 and (excess := chosen.sum() - ratio):
        flipped = sample(np.flatnonzero(chosen == (excess > 0)) + 1, abs(excess))
        chosen[unpack(flipped).data - 1] = excess < 0
    return chosen


@mirrors("caret", "createDataPartition", in_formula=True, effect="random", hints=("in order",))
def create_data_partition(
    y: Any, times: int = 1, p: float = 0.5, list: bool = True, groups: int | None = None
) -> Any:
    """The rows, from 1, of `times` training sets. A numeric `y` is first cut at its quantiles."""
    vector = unpack(y)
    if len(vector) < 2:
        raise PyglmrError("y must have at least 2 data points")
    if vector.kind in ("integer", "double"):
        count = max(2, int(min(5, len(vector)) if groups is None else groups))
        cuts = np.unique(unpack(quantile(y, np.linspace(0, 1, count))).data)
        classes = unpack(cut(y, cuts, include_lowest=True))
    else:
        classes = unpack(as_factor(y))
    classed = members(classes.data.astype(np.int64), len(texts(classes.levels)))
    if vector.kind not in ("integer", "double"):
        _warn_of_small_classes(classes.levels, classed)
    strata = [rows for rows in (*classed, np.flatnonzero(classes.missing)) if len(rows)]
    sets = [
        np.sort(np.concatenate([_share(rows, p) for rows in strata])) + 1 for _ in range(int(times))
    ]
    names = [f"Resample{number:0{len(str(int(times)))}}" for number in range(1, int(times) + 1)]
    return List(sets, names) if list else matrix(np.column_stack(sets), None, names)


def _share(rows: Array, p: float) -> Array:
    return rows if len(rows) == 1 else rows[draw_positions(len(rows), math.ceil(len(rows) * p))]


def _warn_of_small_classes(levels: Any, classed: list[Array]) -> None:
    for count, words in enumerate(
        (
            "no records ( {} ) and these will be ignored",
            "a single record ( {} ) and these will be selected for the sample",
        )
    ):
        if small := [
            level for level, rows in zip(levels, classed, strict=True) if len(rows) == count
        ]:
            warn(f"Some classes have {words.format(', '.join(small))}")
