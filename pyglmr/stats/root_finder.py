"""Brent's (1973) root finder.

R stops it early, near the fourth digit, and prints the iterate that it reached. scipy's variant
takes other steps, so it would print other confidence bounds.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from pyglmr.core.vector import EPSILON

Point = tuple[float, float]


def find_root(
    f: Callable[[float], float], low: float, high: float, tol: float = EPSILON**0.25
) -> float:
    """A zero of `f`, which changes sign between `low` and `high`."""
    last, best = (low, f(low)), (high, f(high))
    across = last
    if last[1] == 0:
        return low
    for _ in range(1000):
        previous_step = best[0] - last[0]
        if abs(across[1]) < abs(best[1]):
            last, best, across = best, across, best
        least = 2 * EPSILON * abs(best[0]) + tol / 2
        step = (across[0] - best[0]) / 2
        if abs(step) <= least or best[1] == 0:
            break
        if abs(previous_step) >= least and abs(last[1]) > abs(best[1]):
            guess = _interpolate_step(last, best, across)
            inside = guess < 1.5 * step - least / 2 if guess > 0 else guess > 1.5 * step + least / 2
            if guess * step >= 0 and inside and abs(guess) < abs(previous_step) / 2:
                step = guess
        x = best[0] + (step if abs(step) >= least else math.copysign(least, step))
        last, best = best, (x, f(x))
        if best[1] * across[1] > 0:
            across = last
    return best[0]


def _interpolate_step(last: Point, best: Point, across: Point) -> float:
    """The step from `best` along the secant, or along the inverse parabola through three points."""
    (a, fa), (b, fb), (c, fc) = last, best, across
    s = fb / fa
    if a == c:
        return -(c - b) * s / (1 - s)
    q, r = fa / fc, fb / fc
    scale = (q - 1) * (r - 1) * (s - 1)
    return -s * ((c - b) * q * (q - r) - (b - a) * (r - 1)) / scale if scale else math.inf
