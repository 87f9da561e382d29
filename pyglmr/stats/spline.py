"""Cubic splines through given points."""

from __future__ import annotations

import numpy as np
from scipy.linalg import solve_banded

from pyglmr.core.argument_types import RValue, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg, warn
from pyglmr.core.lists import List
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import nullable
from pyglmr.core.vector import Array
from pyglmr.stats.tests.checks import number
from pyglmr.stats.xy_coords import numbers, read_points


@mirrors("stats", "spline", returns="list")
def spline(
    x: RValue,
    y: VectorLike = None,
    n: int | None = None,
    method: str = "fmm",
    xmin: float | None = None,
    xmax: float | None = None,
    xout: VectorLike = None,
) -> List:
    """Interpolate points by a cubic spline.

    Parameters
    ----------
    x, y
        The points, as `plot` takes them. Incomplete ones are dropped, and those that share an `x`
        are averaged, with a warning.
    n, xmin, xmax
        How many evenly spaced places to give, and their range. By default, three for each point,
        from the first to the last.
    method
        "fmm" ends each side with the cubic through its last four points, and "natural" with a
        straight line.
    xout
        The places themselves.

    Returns
    -------
    List
        The places `x`, and the heights `y`.

    Examples
    --------
    >>> r.spline([1, 2, 3, 4], [1, 8, 27, 64], xout=[2.5]).y.round(3).tolist()
    [15.625]
    """
    method = match_arg(method, ("fmm", "natural", "periodic", "hyman"), "method")
    if method not in ("fmm", "natural"):
        raise Unsupported(f'spline has the methods "fmm" and "natural", not "{method}"')
    refuse_reordered({"x": x, "y": y})
    points = read_points(x, y)
    across, up = numbers(points.x), numbers(points.y)
    known = ~(np.isnan(across) | np.isnan(up))
    if not known.any():
        raise PyglmrError("zero non-NA points")
    if np.isinf(across[known]).any() or np.isinf(up[known]).any():
        raise PyglmrError("a spline cannot pass through an infinite point")
    across, up = average_ties(across[known], up[known])
    if xout is None:
        low = across[0] if xmin is None else number(xmin, "xmin")
        high = across[-1] if xmax is None else number(xmax, "xmax")
        if (count := 3 * len(across) if n is None else number(n, "n")) <= 0:
            raise PyglmrError("'spline' requires n >= 1")
        xout = np.linspace(low, high, int(np.ceil(count)))
    places = numbers(xout)
    heights = spline_values(across, up, places, natural=method == "natural")
    return List({"x": nullable(places), "y": nullable(heights)})


def average_ties(x: Array, y: Array) -> tuple[Array, Array]:
    """The distinct values of `x` in order, and the mean of `y` at each."""
    distinct, group = np.unique(x, return_inverse=True)
    if len(distinct) < len(x):
        warn("collapsing to unique 'x' values")
    return distinct, np.bincount(group, y) / np.bincount(group)


def spline_values(x: Array, y: Array, at: Array, natural: bool = False) -> Array:
    """The heights of the cubic spline through points sorted by `x`."""
    if len(x) == 1:
        return np.full(len(at), y[0])
    h = np.diff(x)
    slopes = np.diff(y) / h
    curvatures = _solve_curvatures(x, slopes, natural) if len(x) > 2 else np.zeros(2)
    inside = at.clip(x[0], x[-1]) if natural else at
    piece = np.clip(np.searchsorted(x, inside, "right") - 1, 0, len(x) - 2)
    t, width, left, right = inside - x[piece], h[piece], curvatures[piece], curvatures[piece + 1]
    slope = slopes[piece] - width * (2 * left + right) / 6
    heights = y[piece] + t * (slope + t * (left / 2 + t * (right - left) / (6 * width)))
    if natural:
        heights += (at - inside) * (slope + t * (left + t * (right - left) / (2 * width)))
    return heights


def _solve_curvatures(x: Array, slopes: Array, natural: bool) -> Array:
    """The second derivative at each point.

    At each end it is zero for a natural spline. For that of Forsythe, Malcolm and Moler (1977),
    the third derivative there is that of the cubic through the four nearest points.
    """
    h = np.diff(x)
    bands, sides = np.zeros((3, len(x))), np.zeros(len(x))
    above, diagonal, below = bands[0, 1:], bands[1], bands[2, :-1]
    above[:], below[:] = h, h
    diagonal[1:-1], sides[1:-1] = 2 * (h[:-1] + h[1:]), 6 * np.diff(slopes)
    diagonal[0], diagonal[-1] = -h[0], -h[-1]
    if natural:
        above[0] = below[-1] = 0
    elif len(x) > 3:
        thirds = np.diff(np.diff(slopes) / (x[2:] - x[:-2])) / (x[3:] - x[:-3])
        sides[0], sides[-1] = 6 * thirds[0] * h[0] ** 2, -6 * thirds[-1] * h[-1] ** 2
    return solve_banded((1, 1), bands, sides, check_finite=False)
