"""Cleveland's (1979) robust locally weighted regression."""

from __future__ import annotations

import numpy as np

from pyglmr.core.argument_types import RValue, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.vector import Array
from pyglmr.stats.xy_coords import numbers, read_points


@mirrors("stats", "lowess", returns="list")
def lowess(
    x: RValue, y: VectorLike = None, f: float = 2 / 3, iter: int = 3, delta: float | None = None
) -> List:
    """Smooth `y` with local straight lines, and list the sorted `x` and the smoothed `y`.

    Each line is fitted to the share `f` of the points that are nearest. `iter` further passes give
    outliers less weight. Points within `delta` of a fitted one are interpolated.
    """
    given = read_points(x, y)
    xs, ys = numbers(given.x), numbers(given.y)
    if not len(xs) or not np.isfinite(xs + ys).all() or not f > 0:
        raise PyglmrError("lowess needs a positive 'f' and finite values, none of them missing")
    order = xs.argsort(kind="stable")
    xs, ys = xs[order], ys[order]
    anchors = _choose_anchors(xs, 0.01 * np.ptp(xs) if delta is None else delta)
    neighbours, trust = (
        max(min(int(f * len(xs) + 1e-7), len(xs)), min(2, len(xs))),
        np.ones(len(xs)),
    )
    for _ in range(int(iter) + 1):
        fits = [_fit_local_line(xs, ys, at, neighbours, trust) for at in anchors]
        smooth = np.interp(xs, xs[anchors], fits)
        errors = np.abs(ys - smooth)
        if (cutoff := 6 * np.median(errors)) <= 1e-7 * errors.mean():
            break
        trust = _taper_weights(errors / cutoff, 2)
    return List({"x": xs, "y": smooth})


def _choose_anchors(x: Array, delta: float) -> list[int]:
    """The points that get a fit of their own: the farthest within `delta` of the one before."""
    anchors = [0]
    while (fresh := int(x.searchsorted(x[anchors[-1]], "right"))) < len(x):
        anchors.append(max(fresh, int(x.searchsorted(x[anchors[-1]] + delta, "right")) - 1))
    return anchors


def _taper_weights(share: Array, power: int) -> Array:
    """Tukey's biweight for a power of 2, and the tricube for 3."""
    return np.where(share <= 0.001, 1, np.where(share <= 0.999, (1 - share**power) ** power, 0))


def _fit_local_line(x: Array, y: Array, at: int, neighbours: int, trust: Array) -> float:
    distances = np.abs(x - x[at])
    reach = np.partition(distances, neighbours - 1)[neighbours - 1]
    weights = trust * (_taper_weights(distances / reach, 3) if reach else distances == 0)
    if not (total := weights.sum()):
        return y[at]
    weights /= total
    centred = x - weights @ x
    spread = weights @ centred**2
    # Points that are nearly at one place give no slope.
    slope = (weights * centred) @ y / spread if spread**0.5 > 0.001 * (x[-1] - x[0]) else 0
    return weights @ y + slope * centred[at]
