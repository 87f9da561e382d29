"""Interpolation by straight lines or by steps."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pyglmr.base.vectors.coercion import numeric, size
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg
from pyglmr.core.lists import List
from pyglmr.core.values import pack
from pyglmr.core.vector import Array, Vector
from pyglmr.stats.spline import average_ties
from pyglmr.stats.xy_coords import numbers, read_points


def _known_points(x: VectorLike, y: VectorLike) -> tuple[Array, Array]:
    points = read_points(x, y)
    along, heights = numbers(points.x), numbers(points.y)
    known = ~(np.isnan(along) | np.isnan(heights))
    return average_ties(along[known], heights[known])


def _interpolator(x: Array, y: Array, method: str, rule: VectorLike) -> Callable[[Any], Any]:
    is_linear = match_arg(method, ("linear", "constant"), "method") == "linear"
    if len(x) < 1 + is_linear:
        raise PyglmrError("need at least two non-NA values to interpolate")
    left, right = np.where(np.resize(numbers(rule), 2) == 2, y[[0, -1]], np.nan)

    def interpolate(v: VectorLike) -> Any:
        given = numeric(v, "the places to interpolate at must be numbers")
        at = given.floats()
        inside = np.interp(at, x, y) if is_linear else y[x.searchsorted(at, "right") - 1]
        heights = np.select([np.isnan(at), at < x[0], at > x[-1]], [np.nan, left, right], inside)
        return pack(Vector(heights, np.isnan(heights), scalar=given.scalar))

    return interpolate


@mirrors("stats", "approxfun", returns="function")
def approxfun(
    x: VectorLike, y: VectorLike = None, method: str = "linear", *, rule: VectorLike = 1
) -> Callable[[Any], Any]:
    """The function that joins the points by straight lines, or for "constant" by steps.

    Outside their range it gives NA, or with `rule=2` the nearest height.
    """
    return _interpolator(*_known_points(x, y), method, rule)


@mirrors("stats", "approx", returns="list")
def approx(
    x: VectorLike,
    y: VectorLike = None,
    xout: VectorLike = None,
    method: str = "linear",
    n: int = 50,
    *,
    rule: VectorLike = 1,
) -> List:
    """List places `x` and the heights `y` of `approxfun` there: at `xout`, or at `n` even steps."""
    along, heights = _known_points(x, y)
    interpolate = _interpolator(along, heights, method, rule)
    places = np.linspace(along[0], along[-1], size(n, "n")) if xout is None else xout
    return List([places, interpolate(places)], ["x", "y"])
