"""Wilcoxon's signed rank and rank sum tests."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from statistics import NormalDist

import numpy as np

from pyglmr.core.argument_types import FormulaLike, FrameLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.vector import EPSILON, Array
from pyglmr.printing.rounding import to_significant
from pyglmr.stats.ranking import Ranking
from pyglmr.stats.root_finder import find_root
from pyglmr.stats.tests.checks import confidence_level, number
from pyglmr.stats.tests.htest import (
    ConfidenceInterval,
    HTest,
    build_interval,
    choose_p_value,
    match_alternative,
    normal_tail,
)
from pyglmr.stats.tests.samples import read_samples

# R is exact by default below this many values in each sample.
_EXACT_BELOW = 50
_MOST_EXACT_WORK = 50_000_000


@dataclass(frozen=True)
class Ranks:
    """The ranks of `x - shift` among those of `y` or, without `y`, by size."""

    x: Array
    y: Array | None
    shift: float
    digits: float

    @cached_property
    def ranking(self) -> Ranking:
        moved = self.x - self.shift
        if self.y is None:
            moved = moved[moved != 0]
            scores, chosen = np.abs(moved), moved > 0
        else:
            scores = np.concatenate([moved, self.y])
            chosen = np.arange(len(scores)) < len(moved)
        return Ranking(
            scores if self.digits == np.inf else to_significant(scores, self.digits), chosen
        )

    @property
    def sizes(self) -> tuple[int, ...]:
        ranking = self.ranking
        return (len(ranking.scores),) if self.y is None else (ranking.n_pos, ranking.n_neg)

    @property
    def statistic(self) -> float:
        positives = self.ranking.n_pos
        return self.ranking.wins + (positives * (positives + 1) / 2 if self.y is None else 0)

    @property
    def tied(self) -> bool:
        return len(self.ranking.values) < len(self.ranking.scores)

    def z(self, alternative: str, correct: bool) -> float:
        n, runs = float(len(self.ranking.scores)), np.diff(self.ranking.below).astype(float)
        ties = float(runs @ (runs * runs - 1))
        if self.y is None:
            mean, variance = n * (n + 1) / 4, n * (n + 1) * (2 * n + 1) / 24 - ties / 48
        else:
            pairs = self.ranking.n_pos * self.ranking.n_neg
            mean, variance = pairs / 2, pairs / 12 * (n + 1 - ties / (n * (n - 1)))
        excess = self.statistic - mean
        side = {"two.sided": np.sign(excess), "greater": 1, "less": -1}[alternative]
        with np.errstate(divide="ignore", invalid="ignore"):
            return float((excess - (side / 2 if correct else 0)) / np.sqrt(variance))


@mirrors("stats", "wilcox.test", hints=("formula text", "in order"))
def wilcox_test(
    x: VectorLike | FormulaLike = None,
    y: VectorLike | FrameLike = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    exact: bool | None = None,
    correct: bool = True,
    conf_int: bool = False,
    conf_level: float = 0.95,
    tol_root: float = 1e-4,
    digits_rank: float = np.inf,
    *,
    formula: FormulaLike | None = None,
    data: FrameLike | None = None,
    subset: VectorLike = None,
) -> HTest:
    """Test a location by ranks: Wilcoxon's signed rank test, or the rank sum (Mann-Whitney) test.

    Parameters
    ----------
    x
        The first sample, or the formula. Missing values are dropped.
    y
        The second sample, if there is one.
    alternative
        "two.sided", "less" or "greater".
    mu
        The location, or the shift, under the null hypothesis.
    paired
        Whether `x` and `y` are measured on the same rows, so that their differences are tested.
    exact
        Whether the p-value is exact: by default, if each sample has under 50 values. With ties or
        zero differences it is approximate, and a warning says so.
    correct
        Whether the normal approximation has a continuity correction.
    conf_int
        Whether to estimate the location, with a confidence interval.
    conf_level
        The level of the confidence interval.
    tol_root
        The tolerance of the search for an approximate interval's bounds.
    digits_rank
        Values are rounded to this many significant digits before they are ranked.
    formula, data, subset
        A formula "score ~ group" with two groups, the frame that holds its variables, and the rows
        to use.

    Returns
    -------
    HTest
        Its fields include `statistic`, `p_value` and, if asked for, `conf_int` and `estimate`.

    Examples
    --------
    >>> r.wilcox_test("mpg ~ am", data=r.data("mtcars"), exact=False)
        Wilcoxon rank sum test with continuity correction
    data:  mpg by am
    W = 42, p-value = 0.001871
    alternative hypothesis: true location shift is not equal to 0
    """
    given = read_samples(
        CallSite("x", "y"), x if formula is None else formula, y, paired, data, subset
    )
    alternative, mu, level = (
        match_alternative(alternative),
        number(mu, "mu"),
        confidence_level(conf_level),
    )
    if not len(given.x):
        raise PyglmrError("not enough (non-missing) 'x' observations")
    if given.y is not None and not len(given.y):
        raise PyglmrError("not enough 'y' observations")
    single = given.y is None
    ranks = Ranks(given.x[given.x != mu] if single else given.x, given.y, mu, digits_rank)
    wanted = max(ranks.sizes) < _EXACT_BELOW if exact is None else exact
    obstacles = ["ties"] if ranks.tied else []
    if len(ranks.x) < len(given.x):
        obstacles.append("zeroes")
    method, located = f"Wilcoxon {'signed rank' if single else 'rank sum'}", None
    if wanted and not obstacles:
        cumulative, at = _null_distribution(*ranks.sizes), int(ranks.statistic)
        p, method = (
            choose_p_value(cumulative[at], cumulative[-1 - at], alternative),
            f"{method} exact test",
        )
        located = _exact_interval(ranks, cumulative, level, alternative) if conf_int else None
    else:
        p = normal_tail(ranks.z(alternative, correct), alternative)
        method += " test with continuity correction" if correct else " test"
        if conf_int:
            located = _normal_interval(ranks, level, alternative, correct, tol_root)
        for obstacle in obstacles if wanted else ():
            warn(f"cannot compute exact p-value with {obstacle}")
            if conf_int:
                noun = "interval" if single else "intervals"
                warn(f"cannot compute exact confidence {noun} with {obstacle}")
    estimate = "(pseudo)median" if single else "difference in location"
    return HTest(
        statistic={"V" if single else "W": ranks.statistic},
        parameter=None,
        p_value=p,
        null_value={"location" if single and not paired else "location shift": mu},
        alternative=alternative,
        method=method,
        data_name=given.name,
        **({"conf_int": located[0], "estimate": {estimate: located[1]}} if located else {}),
    )


@lru_cache(maxsize=16)
def _null_distribution(m: int, n: int | None = None) -> Array:
    """The chance of a statistic of at most 0, 1, 2..., from its generating polynomial."""
    steps, top = (m, m * (m + 1) // 2) if n is None else (min(m, n), m * n)
    if steps * top > _MOST_EXACT_WORK:
        raise PyglmrError("these samples are too large for an exact test: use exact=False")
    # Python's integers, because the subtractions would cancel every digit of a float.
    ways = np.zeros(top + 1, object)
    ways[0] = 1
    for i in range(1, steps + 1):
        if n is None:
            ways[i:] = ways[i:] + ways[:-i]
            continue
        if (power := max(m, n) + i) <= top:
            ways[power:] = ways[power:] - ways[:-power]
        ways = np.append(ways, [0] * (-len(ways) % i)).reshape(-1, i).cumsum(0).ravel()[: top + 1]
    return (ways.cumsum() / ways.sum()).astype(float)


def _exact_interval(
    ranks: Ranks, cumulative: Array, level: float, alternative: str
) -> tuple[ConfidenceInterval, float]:
    """Hodges and Lehmann's estimate, and Bauer's (1972) bounds."""
    if ranks.y is None:
        shifts = np.sort(np.add.outer(ranks.x, ranks.x)[np.triu_indices(len(ranks.x))]) / 2
    else:
        shifts = np.sort(np.subtract.outer(ranks.x, ranks.y), axis=None)
    sides, risk = 2 if alternative == "two.sided" else 1, 1 - level
    depth = max(int(cumulative.searchsorted(risk / sides - 10 * EPSILON)), 1)
    achieved = sides * float(cumulative[depth - 1])
    if achieved - risk > risk / 2:
        warn(f"{'requested' if ranks.y is None else 'Requested'} conf.level not achievable")
        level = 1 - (float(to_significant(achieved, 2)) if ranks.y is None else achieved)
    bounds = build_interval(
        lambda _: shifts[depth - 1], lambda _: shifts[-depth], level, alternative
    )
    return bounds, float(np.median(shifts))


def _normal_interval(
    ranks: Ranks, level: float, alternative: str, correct: bool, tol: float
) -> tuple[ConfidenceInterval, float]:
    """The shifts that the normal approximation does not reject, and the one that centres it."""
    if ranks.y is None:
        # R gets one sample back by adding `mu` to the differences, which moves its last bits.
        ranks = replace(ranks, x=ranks.x - ranks.shift + ranks.shift)
    x, y = ranks.x, np.zeros(1) if ranks.y is None else ranks.y
    low, high = (x.min() - y.max(), x.max() - y.min()) if len(x) else (0, 0)
    if low == high or not np.isfinite(high - low):
        cause = "all observations are tied" if low == high else "observations are infinite"
        if ranks.y is not None or low != high:
            raise PyglmrError(f"cannot compute confidence interval when {cause}")
        warn("cannot compute confidence interval when all observations are zero or tied")
        return build_interval(lambda _: np.nan, lambda _: np.nan, 0, alternative), float(low)

    def z(shift: float, correct: bool = correct) -> float:
        return replace(ranks, shift=shift).z(alternative, correct)

    def bound(target: float) -> float:
        if highest <= target or lowest >= target:
            return low if highest <= target else high
        return find_root(lambda shift: z(shift) - target, low, high, tol)

    highest, lowest, risk = z(low), z(high), 1 - level
    while (
        ranks.y is None
        and 0 < risk < 1
        and _is_level_unreachable(risk, highest, lowest, alternative)
    ):
        risk *= 2
    if risk > 1 - level:
        warn("requested conf.level not achievable")
        level = 1 - min(1, risk)
    if risk >= 1:
        middle = float(np.median(x))
        bounds = build_interval(lambda _: middle, lambda _: middle, level, alternative)
    else:
        bounds = build_interval(
            lambda a: bound(_upper_normal_quantile(a)),
            lambda a: bound(_lower_normal_quantile(a)),
            level,
            alternative,
        )
    return bounds, find_root(lambda shift: z(shift, correct=False), low, high, tol)


def _lower_normal_quantile(risk: float) -> float:
    # The last bit decides which shifts tie. Python has R's algorithm (Wichura, 1988); scipy hasn't.
    return NormalDist().inv_cdf(risk) if 0 < risk < 1 else np.copysign(np.inf, risk - 0.5)


def _upper_normal_quantile(risk: float) -> float:
    return (
        -_lower_normal_quantile(risk) if risk < 0.075 else _lower_normal_quantile(0.5 - risk + 0.5)
    )


def _is_level_unreachable(risk: float, highest: float, lowest: float, alternative: str) -> bool:
    if alternative == "greater":
        return highest < _upper_normal_quantile(risk)
    return lowest > _lower_normal_quantile(risk / 2) or (
        alternative != "less" and highest < _upper_normal_quantile(risk / 2)
    )
