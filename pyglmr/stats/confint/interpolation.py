"""Where a profile crosses a level, read off a spline as R's `confint` does."""

from __future__ import annotations

import numpy as np

from pyglmr.core.conditions import warn
from pyglmr.core.vector import Array


def spline_values(x: Array, y: Array, at: Array) -> Array:
    """The cubic spline of Forsythe, Malcolm and Moler (1977) through points sorted by `x`.

    At each end its third derivative is that of the cubic through the four nearest points.
    """
    n, h = len(x), np.diff(x)
    slopes = np.diff(y) / h
    curvatures: Array = np.zeros(n)
    if n > 2:
        system, sides, inner = np.zeros((n, n)), np.zeros(n), np.arange(1, n - 1)
        system[inner, inner - 1], system[inner, inner + 1] = h[:-1], h[1:]
        system[inner, inner], sides[inner] = 2 * (h[:-1] + h[1:]), 6 * np.diff(slopes)
        system[0, :2], system[-1, -2:] = (-h[0], h[0]), (-h[-1], h[-1])
        if n > 3:
            thirds = np.diff(np.diff(slopes) / (x[2:] - x[:-2])) / (x[3:] - x[:-3])
            sides[0], sides[-1] = 6 * thirds[0] * h[0] ** 2, 6 * thirds[-1] * h[-1] ** 2
        curvatures = np.linalg.solve(system, sides)
    piece = np.clip(np.searchsorted(x, at, "right") - 1, 0, n - 2)
    t, width, left, right = at - x[piece], h[piece], curvatures[piece], curvatures[piece + 1]
    slope = slopes[piece] - width * (2 * left + right) / 6
    return y[piece] + t * (slope + t * (left / 2 + t * (right - left) / (6 * width)))


def crossings(values: Array, statistics: Array, levels: Array) -> Array:
    """The values at which the statistic reaches each level; NaN if the profile stops short.

    R joins with straight lines three times as many points of the spline as the profile has.
    """
    order = np.argsort(values)
    grid = np.linspace(values.min(), values.max(), 3 * len(values))
    heights = spline_values(values[order], statistics[order], grid)
    distinct, group = np.unique(heights, return_inverse=True)
    if len(distinct) < len(heights):
        warn("collapsing to unique 'x' values")
    means = np.bincount(group, grid) / np.bincount(group)
    return np.interp(levels, distinct, means, left=np.nan, right=np.nan)
