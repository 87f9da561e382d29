"""arm's binned residuals."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pyglmr.base.vectors.coercion import size
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.values import matrix
from pyglmr.core.vector import Array
from pyglmr.graphics.lines_points import abline, lines, points
from pyglmr.graphics.plot import plot
from pyglmr.stats.xy_coords import numbers

_COLUMNS = ["xbar", "ybar", "n", "x.lo", "x.hi", "2se"]


def _find_breaks(ordered: Array, count: int) -> Array:
    """Midway between neighbours. A break that falls among equal values moves past them."""
    breaks = [-np.inf]
    for place in len(ordered) * np.arange(1, count) // count:
        low, high = ordered[place - 1], ordered[place]
        if low == high == ordered[0]:
            low = -np.inf
        elif low == high:
            low = ordered[ordered < high].max()
        breaks.append((low + high) / 2)
    return np.unique([*breaks, np.inf])


def _summarise_bins(x: Array, y: Array, count: int) -> Array:
    if len(x) != len(y) or not np.isfinite([x, y]).all() or not 1 <= count <= len(x):
        raise PyglmrError("'x' and 'y' must be complete, of one length, and fill every bin")
    bins = np.searchsorted(_find_breaks(np.sort(x), count), x)
    rows = []
    for chosen in (bins == one for one in np.unique(bins)):
        xs, ys = x[chosen], y[chosen]
        spread = ys.std(ddof=1) if len(ys) > 1 else 0.0
        rows.append(
            [xs.mean(), ys.mean(), len(xs), xs.min(), xs.max(), 2 * spread / len(ys) ** 0.5]
        )
    return np.array(rows)


@mirrors("arm", "binned.resids")
def binned_resids(x: VectorLike, y: VectorLike, nclass: int | None = None) -> List:
    """Average `y` in `nclass` bins of `x` of equal counts: by default, the root of its length.

    The result's matrix `binned` has each bin's means, count, range of `x`, and twice the standard
    error of its mean of `y`.
    """
    xs = numbers(x)
    count = math.isqrt(len(xs)) if nclass is None else size(nclass, "nclass")
    table = matrix(_summarise_bins(xs, numbers(y), count), None, _COLUMNS)
    return List([table, None], ["binned", "xbreaks"])


@mirrors("arm", "binnedplot", invisible=True, effect="plot", dots="graphical")
def binnedplot(
    x: VectorLike,
    y: VectorLike,
    nclass: int | None = None,
    xlab: str = "Expected Values",
    ylab: str = "Average residual",
    main: str = "Binned residual plot",
    cex_pts: float = 0.8,
    col_pts: VectorLike = 1,
    col_int: VectorLike = "gray",
    **par: Any,
) -> None:
    """Plot the mean residual `y` in bins of the fitted values `x`, within two standard errors of 0.

    `cex_pts` and `col_pts` are for the points, and `col_int` for the two bounds.
    """
    xs = numbers(x)
    usual = math.isqrt(len(xs)) if len(xs) >= 100 else 10 if len(xs) > 10 else len(xs) // 2
    count = usual if nclass is None else size(nclass, "nclass")
    centres, means, *_, bounds = _summarise_bins(xs, numbers(y), count).T
    heights = np.r_[means, bounds, -bounds]
    corners = [centres.min(), centres.max()], [heights.min(), heights.max()]
    plot(*corners, type="n", xlab=xlab, ylab=ylab, main=main, **par)
    abline(0, 0, lty=2)
    lines(centres, bounds, col=col_int)
    lines(centres, -bounds, col=col_int)
    points(centres, means, pch=19, cex=cex_pts, col=col_pts)
