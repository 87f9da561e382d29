"""Sorted scores with a running count of each class, behind ROC curves and Wilcoxon's tests."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from pyglmr.core.vector import Array, Mask


class Ranking:
    """`values` holds the distinct scores, rising.

    `positives_below[i]` and `negatives_below[i]` count the scores under `values[i]`. Each has one
    more item at its end, which counts them all.
    """

    def __init__(self, scores: Array, positive: Mask) -> None:
        self.scores, self.positive = scores, positive
        # numpy sorts values several times as fast as it finds their order, so the labels do not
        # travel with the scores: the positives are looked up among them afterwards.
        ordered = np.sort(scores)
        fresh = np.ones(len(ordered) + 1, bool)
        np.not_equal(ordered[1:], ordered[:-1], out=fresh[1:-1])
        self.below = np.flatnonzero(fresh)
        self.values = ordered if fresh.all() else ordered[self.below[:-1]]
        found = self.values.searchsorted(np.sort(scores.compress(positive)))
        self.positives_below = np.bincount(found + 1, minlength=len(self.below)).cumsum()
        self.negatives_below = self.below - self.positives_below
        self.n_pos = len(found)
        self.n_neg = len(scores) - len(found)

    @cached_property
    def places(self) -> Array:
        """For each row, the position of its score in `values`."""
        places = np.empty(len(self.scores), np.intp)
        places[self.scores.argsort()] = np.repeat(np.arange(len(self.values)), np.diff(self.below))
        return places

    def above(self, thresholds: Array, inclusive: bool | Mask = False) -> tuple[Array, Array]:
        """How many positives and negatives score above each threshold, or at it if inclusive."""
        left, right = (
            self.values.searchsorted(thresholds),
            self.values.searchsorted(thresholds, "right"),
        )
        at = np.where(inclusive, left, right)
        return self.n_pos - self.positives_below[at], self.n_neg - self.negatives_below[at]

    def histogram(self, bins: int) -> Array:
        """The positives, then the negatives, in equal bins of 0 to 1, closed on the right."""
        edges = np.linspace(0, 1, bins + 1)
        return -np.diff(self.above(edges, inclusive=edges == 0)).astype(float)

    @cached_property
    def wins(self) -> float:
        """Mann and Whitney's count of the pairs whose positive is ahead, a tie being a half."""
        twice_beaten = self.negatives_below[:-1] + self.negatives_below[1:]
        return int(np.diff(self.positives_below) @ twice_beaten) / 2

    @property
    def auc(self) -> float:
        return self.wins / (self.n_pos * self.n_neg)

    def placements(self) -> tuple[Array, Array]:
        """DeLong's components at each of `values`, for a positive and for a negative.

        Each is the share of the other class with which such a row is rightly ordered.
        """
        negatives, positives = self.negatives_below, self.positives_below
        return (
            (negatives[:-1] + negatives[1:]) / (2 * self.n_neg),
            1 - (positives[:-1] + positives[1:]) / (2 * self.n_pos),
        )

    def auc_variance(self) -> float:
        """DeLong, DeLong and Clarke-Pearson's (1988) estimate."""
        if min(self.n_pos, self.n_neg) < 2:
            return np.nan
        counts = (self.positives_below, self.negatives_below)
        return sum(
            float((np.diff(below) * (share - self.auc) ** 2).sum() / (below[-1] - 1) / below[-1])
            for share, below in zip(self.placements(), counts, strict=True)
        )


def area(x: Array, y: Array, start: float = 0.0, stop: float = 1.0) -> float:
    """The area from `start` to `stop` under a broken line whose `x` never falls."""
    first, last = x.searchsorted(start, "right"), x.searchsorted(stop)
    if start >= stop:
        return 0.0

    def height(at: float, after: int) -> float:
        return np.interp(at, x[after - 1 : after + 1], y[after - 1 : after + 1])

    xs = np.concatenate([[start], x[first:last], [stop]])
    ys = np.concatenate([[height(start, int(first))], y[first:last], [height(stop, int(last))]])
    return float(np.trapezoid(ys, xs))
