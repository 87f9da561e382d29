"""One deviate at a time, with Python's own numbers: an array would cost far more than the draw.

Each function takes the arguments of R's, and gives None if they ask for anything but one ordinary
deviate. The deviates, and the uniforms that they use, are those of the vectorised methods.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import Any

from pyglmr.base.arithmetic.scalars import NUMBERS
from pyglmr.core.vector import Integer
from pyglmr.stats.rng import continuous
from pyglmr.stats.rng.stream import SMALLEST_UNIFORM, STREAM

_LN2 = math.log(2)
# Python has Wichura's algorithm too.
_normal_quantile = NormalDist().inv_cdf


def _asks_for_one(n: Any, first: Any, second: Any = 0) -> bool:
    are_numbers = type(n) in NUMBERS and type(first) in NUMBERS and type(second) in NUMBERS
    return are_numbers and n == 1 and math.isfinite(first) and math.isfinite(second)


def _next_uniform() -> float:
    return STREAM.next_word() * 2.0**-32 or SMALLEST_UNIFORM


def draw_uniform(n: Any, low: Any, high: Any) -> float | None:
    if not (_asks_for_one(n, low, high) and low < high):
        return None
    return float(low + (high - low) * _next_uniform())


def draw_normal(n: Any, mean: Any, sd: Any) -> float | None:
    if not (_asks_for_one(n, mean, sd) and sd > 0):
        return None
    p = (int(_next_uniform() * 2**27) + _next_uniform()) * 2.0**-27
    return float(mean + sd * _normal_quantile(p))


def draw_exponential(n: Any, rate: Any) -> float | None:
    """Ahrens and Dieter (1972), algorithm SA."""
    if not (_asks_for_one(n, rate) and rate > 0):
        return None
    whole, fraction = 0.0, 2 * _next_uniform()
    while fraction <= 1:
        whole, fraction = whole + _LN2, 2 * fraction
    fraction -= 1
    if fraction > _LN2:
        count = 1 + int(continuous.LN2_SERIES.searchsorted(fraction))
        fraction = min(_next_uniform() for _ in range(count)) * _LN2
    return float((whole + fraction) * (1 / rate))


def _invert_distribution(first: float, step: Callable[[int], float], most: int) -> int:
    """`first` is the probability of 0, and `step(k)` that of k over that of k - 1."""
    while True:
        uniform, mass, total = _next_uniform(), first, first
        for k in range(most + 1):
            if uniform < total:
                return k
            mass *= step(k + 1)
            total += mass


def draw_poisson(n: Any, mu: Any) -> Integer | None:
    if not (_asks_for_one(n, mu) and 0 < mu < 10):
        return None
    return Integer(_invert_distribution(math.exp(-mu), lambda k: mu / k, 35))


def draw_binomial(n: Any, size: Any, prob: Any) -> Integer | None:
    if not (_asks_for_one(n, size, prob) and 0 < prob < 1 and 0 < size < 2**30 and size % 1 == 0):
        return None
    trials, p = int(size), float(min(prob, 1 - prob))
    if trials * p >= 30:
        return None
    odds = p / (1 - p)
    rarer = _invert_distribution((1 - p) ** trials, lambda k: (trials + 1 - k) / k * odds, 111)
    return Integer(trials - rarer if prob > 0.5 else rarer)


def draw_position(count: int, size: Any) -> int | None:
    """A position from 0, as `sample(count, 1)` draws it."""
    if not (_asks_for_one(size, count) and 0 < count < 2**31 and STREAM.sample_kind == "Rejection"):
        return None
    bits = (count - 1).bit_length()
    while True:
        joined = 0
        for _ in range(bits // 16 + 1):
            joined = joined << 16 | STREAM.next_word() >> 16
        if (position := joined & (2**bits - 1)) < count:
            return position
