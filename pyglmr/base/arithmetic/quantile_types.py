"""The nine types of sample quantile of Hyndman and Fan (1996), for `quantile` and `summary`."""

from __future__ import annotations

import numpy as np

from pyglmr.core.vector import EPSILON, Array

# The k-th smallest of n values is the quantile (k - a) / (n + 1 - a - b).
_PLOTTING = {4: (0, 1), 5: (0.5, 0.5), 6: (0, 0), 7: (1, 1), 8: (1 / 3, 1 / 3), 9: (3 / 8, 3 / 8)}

FUZZ = 4 * EPSILON


def _places(count: int, probs: Array, type: int) -> tuple[Array, Array]:
    """For each probability, the rank of the value below, and the weight of the value above."""
    if type == 7:
        place = 1 + max(count - 1, 0) * probs
        return np.floor(place), place - np.floor(place)
    if type in _PLOTTING:
        a, b = _PLOTTING[type]
        place = a + probs * (count + 1 - a - b)
        rank = np.floor(place + FUZZ)
        return rank, np.where(np.abs(place - rank) < FUZZ, 0, place - rank)
    place = count * probs - (0.5 if type == 3 else 0)
    rank = np.floor(place * (1 + FUZZ))
    on_the_value = {1: 0, 2: 0.5, 3: rank % 2}[type]
    return rank, np.where(place != rank if type == 3 else place > rank, 1.0, on_the_value)


def quantiles(data: Array, probs: Array, type: int = 7) -> Array:
    """The quantiles of doubles, of which there is at least one and none is missing."""
    ranked = np.sort(data)
    rank, weight = _places(len(data), probs, type)
    below, above = (ranked[np.clip(rank.astype(np.int64) + i, 0, len(data) - 1)] for i in (-1, 0))
    with np.errstate(invalid="ignore"):
        between = (1 - weight) * below + weight * above
    return np.select([(weight == 0) | (below == above), weight == 1], [below, above], between)
