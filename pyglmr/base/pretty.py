"""Round values that cover a range: R's `pretty`, and the ticks of an axis.

The letters are those of R's help page: `d` is the width of the range, `c` the width wanted for one
interval, `b` the power of ten below it and `u` the unit chosen. The constants that the page leaves
out were measured on R's results, and tests/base/test_pretty_live.py holds them to R.
"""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pyglmr.base.vectors.coercion import INTEGER_MAX, coerce
from pyglmr.core.argument_types import MatrixLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import unpack
from pyglmr.core.vector import EPSILON, Array
from pyglmr.printing.items import is_time

# A range counts as one value when each interval would be narrower than this share of its ends.
_NO_WIDTH = 4.2 * EPSILON
# An end that passes a round value by less than this share of the unit does not add an interval.
_OVERSHOOT = 1e-10


@dataclass(frozen=True)
class _Preferences:
    """The arguments of R's `pretty` that steer the choice of a unit."""

    shrink_sml: float
    high_u_bias: float
    u5_bias: float


_FOR_BREAKS = _Preferences(shrink_sml=0.75, high_u_bias=1.5, u5_bias=2.75)
_FOR_AXES = _Preferences(shrink_sml=0.25, high_u_bias=0.8, u5_bias=1.7)


def _compute_wanted_width(low: float, high: float, n: int, min_n: int, shrink_sml: float) -> float:
    """The width `c` of one interval, before it is rounded."""
    d, size = high - low, max(abs(low), abs(high))
    if d > _NO_WIDTH * max(n, 1) * size:
        return d / max(n, 1)
    # With no width to share out, the size of the value sets the scale. Above 10, it counts for a
    # tenth: pretty(1234) is 1200 and 1300.
    scale = min(size, 9 + size / 10) or 1
    return scale * shrink_sml / max(min_n, 1)


def _choose_unit(c: float, preferences: _Preferences) -> float:
    """1, 2, 5 or 10 times a power of ten: the nearest to `c`, with a bias for the larger."""
    b = 10.0 ** math.floor(math.log10(c))
    for smaller, larger in pairwise((1, 2, 5, 10)):
        bias = preferences.u5_bias if larger == 5 else preferences.high_u_bias
        if larger * b - c >= bias * (c - smaller * b):
            return smaller * b
    return 10 * b


def _count_added_below(lacking: int, low: float, high: float, first: int) -> int:
    """Of the intervals that `min_n` adds, how many go below the `first` multiple of the unit."""
    # A range that ends at zero does not grow past it.
    if low == 0 and high > 0:
        return 0
    if high == 0 and low < 0:
        return lacking
    # Otherwise both sides grow alike, and an odd interval goes on the side of zero.
    return math.ceil(lacking / 2) if first >= 0 else lacking // 2


def _space_multiples(first: int, last: int, u: float) -> Array:
    values = np.linspace(first * u, last * u, last - first + 1)
    if first < 0 < last:
        values[-first] = 0  # Rounding would leave 1e-17 or so.
    return values


@mirrors("base", "pretty")
def pretty(x: MatrixLike, n: float = 5, min_n: float | None = None) -> Array:
    """About `n + 1` evenly spaced round values that cover the finite values of `x`.

    They lie 1, 2 or 5 times a power of ten apart, and make at least `min_n` intervals, which is a
    third of `n` by default.
    """
    if is_time(vector := unpack(x)):
        raise Unsupported("pretty of dates or times: see seq, with a period such as 'month'")
    values = coerce(vector, "double").data
    if not len(values := values[np.isfinite(values)]):
        return values
    if not 0 <= n <= INTEGER_MAX:
        raise PyglmrError(f"invalid 'n' argument: {n} is not a count")
    min_n = n // 3 if min_n is None else min_n
    if not 0 <= min_n <= n:
        raise PyglmrError(f"invalid 'min.n' argument: {min_n} is not between 0 and n")
    low, high, n, min_n = float(values.min()), float(values.max()), int(n), int(min_n)
    c = _compute_wanted_width(low, high, n, min_n, _FOR_BREAKS.shrink_sml)
    if not sys.float_info.min <= c <= sys.float_info.max / 10:
        raise Unsupported(f"pretty of a range at the limits of doubles: {low:g} to {high:g}")
    u = _choose_unit(c, _FOR_BREAKS)
    first, last = math.floor(low / u + _OVERSHOOT), math.ceil(high / u - _OVERSHOOT)
    if (lacking := min_n - (last - first)) > 0:
        first -= _count_added_below(lacking, low, high, first)
        last = first + min_n
    return _space_multiples(first, last, u)


def ticks(low: float, high: float) -> Array:
    """The round values, in increasing order, that R marks on a linear axis with these limits."""
    low, high = sorted((float(low), float(high)))
    u = _choose_unit(_compute_wanted_width(low, high, 5, 1, _FOR_AXES.shrink_sml), _FOR_AXES)
    return _space_multiples(math.ceil(low / u - _OVERSHOOT), math.floor(high / u + _OVERSHOOT), u)
