"""caret's helpers that screen predictors and balance classes before a fit."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.factors import make_factor
from pyglmr.base.frames.data_frame import as_data_frame
from pyglmr.base.indexing.brackets import set_item
from pyglmr.base.indexing.frames import renumber_rows
from pyglmr.base.vectors.coercion import texts
from pyglmr.base.vectors.containers import frame_columns
from pyglmr.base.vectors.names_dims import has_two_dimensions
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import frame, unpack
from pyglmr.core.vector import Array
from pyglmr.stats.rng.sample import sample_int


def _as_columns(x: MatrixLike) -> pd.DataFrame:
    return as_data_frame(x) if has_two_dimensions(x) else frame({"x": x})


@mirrors("caret", "nearZeroVar", "nzv")
def near_zero_var(
    x: MatrixLike,
    freqCut: float = 95 / 5,
    uniqueCut: float = 10,
    saveMetrics: bool = False,
    names: bool = False,
) -> Any:
    """Find the columns that are constant or nearly so, and give their positions from 1, or `names`.

    In such a column, the commonest value is over `freqCut` times as common as the next, and the
    distinct values number at most `uniqueCut` percent of the rows. `saveMetrics` gives a frame of
    those figures for every column.
    """
    table = _as_columns(x)
    factors = map(make_factor, frame_columns(table))
    counts = [np.sort(np.unique(one.data[~one.missing], return_counts=True)[1]) for one in factors]
    ratios = np.array([one[-1] / one[-2] if len(one) > 1 else 0.0 for one in counts])
    distinct = np.array([len(one) for one in counts])
    percent = 100 * distinct / len(table)
    found = (distinct < 2) | ((ratios > freqCut) & (percent <= uniqueCut))
    if saveMetrics:
        metrics = {"freqRatio": ratios, "percentUnique": percent, "zeroVar": distinct < 2}
        return frame(metrics | {"nzv": found}, list(table.columns))
    return texts(table.columns)[found] if names else np.flatnonzero(found) + 1


def _resample_classes(
    x: MatrixLike, y: VectorLike, yname: str, draw: Callable[[Array, list[int]], Array]
) -> pd.DataFrame:
    """The rows that `draw` picks from each class in turn, given the sizes of all the classes."""
    table, classes = _as_columns(x), unpack(y)
    if classes.levels is None or classes.missing.any() or len(classes) != len(table):
        raise PyglmrError("'y' must be a factor, with a known class for each row of 'x'")
    members = [np.flatnonzero(classes.data == code) for code in range(len(classes.levels))]
    if not all(sizes := [len(one) for one in members]):
        raise PyglmrError("a level of 'y' has no row: drop it with droplevels")
    rows = np.concatenate([draw(one, sizes) for one in members])
    return renumber_rows(set_item(table, yname, value=y).take(rows))


def _draw_rows(rows: Array, count: int, replace: bool) -> Array:
    return rows[unpack(sample_int(len(rows), count, replace)).data - 1] if count else rows[:0]


@mirrors("caret", "upSample", effect="random", returns="frame")
def up_sample(x: MatrixLike, y: VectorLike, *, yname: str = "Class") -> pd.DataFrame:
    """Repeat random rows until each class of `y` is as large as the largest, and add `y` last."""

    def fill_up(rows: Array, sizes: list[int]) -> Array:
        return np.append(rows, _draw_rows(rows, max(sizes) - len(rows), replace=True))

    return _resample_classes(x, y, yname, fill_up)


@mirrors("caret", "downSample", effect="random", returns="frame")
def down_sample(x: MatrixLike, y: VectorLike, *, yname: str = "Class") -> pd.DataFrame:
    """Draw from each class of `y` as many rows as the smallest has, and add `y` last."""
    return _resample_classes(x, y, yname, lambda rows, sizes: _draw_rows(rows, min(sizes), False))
