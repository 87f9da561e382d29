"""Round numbers that cover a range."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pyglmr.base.vectors.coercion import numeric
from pyglmr.core.catalogue import mirrors
from pyglmr.core.vector import EPSILON, Array


def unit_for(cell: float, biases: tuple[float, float] = (1.5, 2.75)) -> float:
    """1, 2, 5 or 10 times a power of ten, near `cell`. The biases favour the larger units."""
    unit = base = 10.0 ** math.floor(math.log10(cell))
    for multiple, bias in ((2, biases[0]), (5, biases[1]), (10, biases[0])):
        if multiple * base - cell < bias * (cell - unit):
            unit = multiple * base
    return unit


@mirrors("base", "pretty")
def pretty(x: Any, n: float = 5, min_n: float | None = None) -> Array:
    """About `n` + 1 equally spaced round values that cover the range of `x`."""
    vector = numeric(x, "'x' must be numeric")
    values = vector.floats()[np.isfinite(vector.floats())]
    if not len(values):
        return vector.data[:0]
    n = int(n)
    least = n // 3 if min_n is None else int(min_n)
    low, high = float(values.min()), float(values.max())
    cell = max(abs(low), abs(high))
    if high - low <= 4 * cell * max(1, n) * EPSILON:
        cell = 0.75 * (9 + cell / 10 if cell > 10 else cell or 1) / max(1, least)
    else:
        cell = (high - low) / max(1, n)
    unit = unit_for(cell)
    first, last = math.floor(low / unit + 1e-7), math.ceil(high / unit - 1e-7)
    first -= first * unit > low + 1e-10 * unit
    last += last * unit < high - 1e-10 * unit
    if (lacking := least - (last - first)) > 0:
        below = 0 if low == 0 < high else (lacking + (first >= 0)) // 2
        first, last = first - below, last + lacking - below
    breaks = np.linspace(first * unit, last * unit, last - first + 1)
    breaks[np.abs(breaks) < 1e-14 * unit] = 0
    # R's result is of integers when it can be, unless it holds a zero.
    whole = breaks.all() and not (breaks % 1).any() and np.abs(breaks).max() < 2**31
    return breaks.astype(np.int64) if whole else breaks


def ticks(low: float, high: float) -> Array:
    """Where R marks an axis that runs from `low` to `high`."""
    low, high = sorted((low, high))
    if not 0 < high - low < np.inf:
        return np.array([low])
    unit = unit_for((high - low) / 5, (0.8, 1.7))
    return unit * np.arange(math.ceil(low / unit - 1e-10), math.floor(high / unit + 1e-10) + 1)
