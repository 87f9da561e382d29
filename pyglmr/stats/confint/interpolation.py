"""Where a profile crosses a level, read off a spline as R's `confint` does."""

from __future__ import annotations

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.stats.spline import average_ties, spline_values


def crossings(values: Array, statistics: Array, levels: Array) -> Array:
    """The values at which the statistic reaches each level; NaN if the profile stops short.

    R joins with straight lines three times as many points of the spline as the profile has.
    """
    order = np.argsort(values)
    grid = np.linspace(values.min(), values.max(), 3 * len(values))
    heights = spline_values(values[order], statistics[order], grid)
    return np.interp(levels, *average_ties(heights, grid), left=np.nan, right=np.nan)
