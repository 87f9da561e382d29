"""Exact inference on an odds ratio, given the margins of one or more 2 x 2 tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce

import numpy as np
from scipy.special import gammaln

from pyglmr.core.vector import EPSILON, Array
from pyglmr.stats.root_finder import find_root

# Chances this close to the observed one count as equal to it.
NEARLY_ONE = 1 + 1e-7


class FirstCell:
    """The distribution of the tables' first cells, summed, given the margins and an odds ratio."""

    def __init__(self, tables: Iterable[Array]) -> None:
        moves, logs = zip(*map(_list_moves, tables), strict=True)
        self._logs = reduce(_convolve_logs, logs)
        # How far each possible sum is from the one observed.
        self.moves = sum(one[0] for one in moves) + np.arange(len(self._logs))

    def chances(self, odds: float) -> Array:
        if odds in (0, np.inf):
            return (self.moves == self.moves[0 if odds == 0 else -1]).astype(float)
        logs = self._logs + np.log(odds) * self.moves
        weights = np.exp(logs - logs.max())
        return weights / weights.sum()

    def at_most(self, odds: float) -> float:
        return float(self.chances(odds)[self.moves <= 0].sum())

    def at_least(self, odds: float) -> float:
        return float(self.chances(odds)[self.moves >= 0].sum())

    def p_value(self, odds: float, alternative: str) -> float:
        if alternative != "two.sided":
            return self.at_most(odds) if alternative == "less" else self.at_least(odds)
        chances = self.chances(odds)
        return float(chances[chances <= chances[self.moves == 0] * NEARLY_ONE].sum())

    def estimate(self) -> float:
        if self.moves[0] == 0 or self.moves[-1] == 0:
            return 0.0 if self.moves[0] == 0 else np.inf
        return _solve_for_odds(lambda odds: float(self.chances(odds) @ self.moves))

    def lower(self, risk: float) -> float:
        return _solve_for_odds(lambda odds: self.at_least(odds) - risk) if self.moves[0] else 0.0

    def upper(self, risk: float) -> float:
        return _solve_for_odds(lambda odds: risk - self.at_most(odds)) if self.moves[-1] else np.inf


def _solve_for_odds(rising: Callable[[float], float]) -> float:
    if rising(1) >= 0:
        return find_root(rising, 0, 1)
    return 1 / find_root(lambda inverse: rising(1 / inverse), EPSILON, 1)


def _list_moves(table: Array) -> tuple[Array, Array]:
    """The changes of the first cell that keep the margins, and their log chances but for a term."""
    (a, b), (c, d) = table
    moves = np.arange(-min(a, d), min(b, c) + 1)
    cells = np.array([a + moves, b - moves, c - moves, d + moves])
    return moves, -gammaln(cells + 1).sum(axis=0)


def _convolve_logs(first: Array, second: Array) -> Array:
    """In logarithms, since a large odds ratio puts its weight where chances would underflow."""
    total = np.full(len(first) + len(second) - 1, -np.inf)
    for shift, log in enumerate(second):
        part = total[shift : shift + len(first)]
        np.logaddexp(part, first + log, out=part)
    return total
