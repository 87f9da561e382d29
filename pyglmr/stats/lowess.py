"""Cleveland's (1979) robust locally weighted regression."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.vector import Array
from pyglmr.graphics.canvas import numbers
from pyglmr.graphics.coordinates import coordinates


@mirrors("stats", "lowess", returns="list")
def lowess(
    x: Any, y: Any = None, f: float = 2 / 3, iter: int = 3, delta: float | None = None
) -> List:
    """A smooth of `y`, from lines fitted to the share `f` of points nearest to each `x`."""
    given = coordinates(x, y)
    xs, ys = numbers(given.x), numbers(given.y)
    if not len(xs) or not np.isfinite(xs + ys).all() or not f > 0:
        raise PyglmrError("lowess needs a positive 'f' and finite values, none of them missing")
    order = xs.argsort(kind="stable")
    xs, ys = xs[order], ys[order]
    anchors = _anchors(xs, 0.01 * np.ptp(xs) if delta is None else delta)
    neighbours, trust = (
        max(min(int(f * len(xs) + 1e-7), len(xs)), min(2, len(xs))),
        np.ones(len(xs)),
    )
    for _ in range(int(iter) + 1):
        fits = [_local_fit(xs, ys, at, neighbours, trust) for at in anchors]
        smooth = np.interp(xs, xs[anchors], fits)
        errors = np.abs(ys - smooth)
        if (cutoff := 6 * np.median(errors)) <= 1e-7 * errors.mean():
            break
        trust = _tapered(errors / cutoff, 2)
    return List({"x": xs, "y": smooth})


def _anchors(x: Array, delta: float) -> list[int]:
    """The points that get a fit of their own: the farthest within `delta` of the one before."""
    anchors = [0]
    while (fresh := int(x.searchsorted(x[anchors[-1]], "right"))) < len(x):
        anchors.append(max(fresh, int(x.searchsorted(x[anchors[-1]] + delta, "right")) - 1))
    return anchors


def _tapered(share: Array, power: int) -> Array:
    """Tukey's biweight for a power of 2, and the tricube for 3."""
    return np.where(share <= 0.001, 1, np.where(share <= 0.999, (1 - share**power) ** power, 0))


def _local_fit(x: Array, y: Array, at: int, neighbours: int, trust: Array) -> float:
    distances = np.abs(x - x[at])
    reach = np.partition(distances, neighbours - 1)[neighbours - 1]
    weights = trust * (_tapered(distances / reach, 3) if reach else distances == 0)
    if not (total := weights.sum()):
        return y[at]
    weights /= total
    centred = x - weights @ x
    spread = weights @ centred**2
    # Points that are nearly at one place give no slope.
    slope = (weights * centred) @ y / spread if spread**0.5 > 0.001 * (x[-1] - x[0]) else 0
    return weights @ y + slope * centred[at]
