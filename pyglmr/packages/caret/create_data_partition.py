"""caret's `createDataPartition`: stratified training sets."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pyglmr.base.apply.tapply import find_members
from pyglmr.base.cut import cut
from pyglmr.base.factors import as_factor
from pyglmr.base.vectors.coercion import texts
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.lists import List
from pyglmr.core.values import matrix, unpack
from pyglmr.core.vector import Array
from pyglmr.stats.quantiles import quantile
from pyglmr.stats.rng.sample import draw_positions


@mirrors("caret", "createDataPartition", in_formula=True, effect="random", hints=("in order",))
def create_data_partition(
    y: VectorLike, times: int = 1, p: float = 0.5, list: bool = True, groups: int | None = None
) -> Any:
    """Draw training sets at random, within each class of the response.

    Parameters
    ----------
    y
        The response. A numeric one is first cut into classes at its quantiles.
    times
        The number of training sets.
    p
        The share of each class that goes to training, rounded up.
    list
        Whether to give a list, or a matrix with a column for each set.
    groups
        For a numeric `y`, the number of quantiles at which it is cut: by default 5.

    Returns
    -------
    List or DataFrame
        The rows of each set, from 1, in rising order.

    Examples
    --------
    >>> iris = r.data("iris")
    >>> r.set_seed(1)
    >>> r.create_data_partition(iris["Species"], p=0.04)
    $Resample1
    [1]   4  39  51  84 123 143
    """
    vector = unpack(y)
    if len(vector) < 2:
        raise PyglmrError("y must have at least 2 data points")
    if vector.kind in ("integer", "double"):
        count = max(2, int(min(5, len(vector)) if groups is None else groups))
        cuts = np.unique(unpack(quantile(y, np.linspace(0, 1, count))).data)
        classes = unpack(cut(y, cuts, include_lowest=True))
    else:
        classes = unpack(as_factor(y))
    classed = find_members(classes.data.astype(np.int64), len(texts(classes.levels)))
    if vector.kind not in ("integer", "double"):
        _warn_of_small_classes(classes.levels, classed)
    strata = [rows for rows in (*classed, np.flatnonzero(classes.missing)) if len(rows)]
    sets = [
        np.sort(np.concatenate([_draw_share(rows, p) for rows in strata])) + 1
        for _ in range(int(times))
    ]
    names = [f"Resample{number:0{len(str(int(times)))}}" for number in range(1, int(times) + 1)]
    return List(sets, names) if list else matrix(np.column_stack(sets), None, names)


def _draw_share(rows: Array, p: float) -> Array:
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
