"""`uniroot`: where a function of one number is zero."""

from __future__ import annotations

import math

from pyglmr.base.apply.lapply import bind_arguments
from pyglmr.core.argument_types import FunctionLike, RValue, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.values import typed_na
from pyglmr.core.vector import EPSILON, Integer
from pyglmr.stats.root_finder import find_root
from pyglmr.stats.xy_coords import numbers


@mirrors("stats", "uniroot", calls="f", dots="passed on", returns="list")
def uniroot(
    f: FunctionLike,
    interval: VectorLike = None,
    *args: RValue,
    lower: float | None = None,
    upper: float | None = None,
    tol: float = EPSILON**0.25,
    **kwargs: RValue,
) -> List:
    """Find a zero of `f`, which changes sign within `interval`, or from `lower` to `upper`.

    The list holds the `root`, the value of `f` there, the number of steps, and the width of the
    last bracket. The other arguments go to `f`.
    """
    if interval is None and (lower is None or upper is None):
        raise PyglmrError("uniroot needs an 'interval', or both 'lower' and 'upper'")
    low = float(numbers(interval).min() if lower is None else lower)
    high = float(numbers(interval).max() if upper is None else upper)
    if not low < high:
        raise PyglmrError("lower < upper  is not fulfilled")
    function, heights = bind_arguments(f, args, kwargs), dict[float, float]()

    def height(x: float) -> float:
        if x not in heights:
            if len(value := numbers(function(x))) != 1 or math.isnan(value[0]):
                raise PyglmrError(f"f({x:g}) must be one number that is not NA")
            heights[x] = float(value[0])
        return heights[x]

    if height(low) * height(high) > 0:
        raise PyglmrError("f() values at end points not of opposite sign")
    root = find_root(height, low, high, tol)
    # The bracket's other end is the last point tried on the other side of zero.
    side = next((y for y in reversed(heights.values()) if y), 0)
    side = heights[root] or side
    across = next((x for x, y in reversed(heights.items()) if y * side < 0), root)
    steps = Integer(len(heights) - 2)
    values = [root, function(root), steps, typed_na("integer"), abs(across - root)]
    return List(values, ["root", "f.root", "iter", "init.it", "estim.prec"])
