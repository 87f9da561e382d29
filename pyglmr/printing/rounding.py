"""R's rounding of doubles, which its tables apply before they are written."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.printing.numbers import FULL_DIGITS


def to_decimals(x: Any, digits: Any) -> Array:
    """R's `round`: the nearer of the two neighbours that doubles can hold, or the even one."""
    size, digits = np.abs(x), np.floor(np.add(digits, 0.5))
    with np.errstate(all="ignore"):
        scale = 10.0**digits
        scaled = size * scale
        floor = np.floor(scaled)
        ceiling = np.ceil(scaled)
        below, above = size - floor / scale, ceiling / scale - size
        is_odd = np.floor(floor * 0.5) * 2 != floor
        rises = (below > above) | ((below == above) & is_odd)
        nearest = np.copysign((floor + rises * (ceiling - floor)) / scale, x)
        exact = digits + (np.frexp(size)[1] - 0.5) * np.log10(2) > FULL_DIGITS
    return np.where(exact | ~np.isfinite(scaled), x, nearest)


def to_significant(x: Any, digits: Any) -> Array:
    """R's `signif`."""
    with np.errstate(all="ignore"):
        shift = np.maximum(digits, 1) - 1 - np.floor(np.log10(np.abs(x)))
        scale = 10.0 ** np.abs(shift)
        rounded = np.where(shift > 0, np.rint(x * scale) / scale, np.rint(x / scale) * scale)
    return np.where(np.isfinite(rounded), rounded, x)


def zap_small(x: Array, digits: int) -> Array:
    """R's `zapsmall`: rounded to `digits` digits of the largest value."""
    largest = np.abs(x[~np.isnan(x)]).max(initial=0)
    return to_decimals(x, max(0, digits - np.log10(largest)) if largest else digits)
