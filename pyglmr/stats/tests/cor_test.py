"""Tests of Pearson's, Kendall's and Spearman's correlations."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from pyglmr.base.vectors.keys import average_ranks
from pyglmr.core.argument_types import FormulaLike, FrameLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg, warn
from pyglmr.core.vector import Array, Integer
from pyglmr.stats.moments import cor
from pyglmr.stats.tests.checks import confidence_level
from pyglmr.stats.tests.htest import (
    HTest,
    build_interval,
    choose_p_value,
    match_alternative,
    normal_tail,
    student_tail,
)
from pyglmr.stats.tests.samples import read_pairs

_METHODS = {
    "pearson": ("Pearson's product-moment correlation", "cor", "correlation"),
    "kendall": ("Kendall's rank correlation tau", "tau", "tau"),
    "spearman": ("Spearman's rank correlation rho", "rho", "rho"),
}
_TIES = "Cannot compute exact p-value with ties"
_MOST_EXACT_PAIRS = 300
Fields = dict[str, Any]


@mirrors("stats", "cor.test", hints=("formula text",))
def cor_test(
    x: VectorLike | FormulaLike = None,
    y: VectorLike | FrameLike = None,
    alternative: str = "two.sided",
    method: str = "pearson",
    exact: bool | None = None,
    conf_level: float = 0.95,
    continuity: bool = False,
    *,
    formula: FormulaLike | None = None,
    data: FrameLike | None = None,
    subset: VectorLike = None,
) -> HTest:
    """Test whether two variables are correlated.

    Parameters
    ----------
    x, y
        Numbers of the same length. Incomplete pairs are dropped. `x` may be the formula instead.
    alternative
        "two.sided", "less" (a negative correlation) or "greater".
    method
        "pearson", "kendall" or "spearman".
    exact
        Whether a rank test uses the distribution of its statistic without ties, in place of a
        normal or t approximation. By default Spearman's does, and Kendall's under 50 pairs.
    conf_level
        The level of the interval, which only Pearson's test gives, from four pairs on.
    continuity
        Whether an approximate rank test has a continuity correction.
    formula, data, subset
        A formula "~ u + v", the frame that holds its variables, and the rows to use.

    Returns
    -------
    HTest
        Its fields include `estimate`, `statistic`, `p_value` and `conf_int`.

    Examples
    --------
    >>> r.cor_test("~ mpg + qsec", data=r.data("mtcars"))
        Pearson's product-moment correlation
    data:  mpg and qsec
    t = 2.5252, df = 30, p-value = 0.01708
    alternative hypothesis: true correlation is not equal to 0
    95 percent confidence interval:
     0.08195487 0.66961864
    sample estimates:
         cor
    0.418684
    """
    u, v, name = read_pairs(CallSite("x", "y"), x if formula is None else formula, y, data, subset)
    alternative, method = (
        match_alternative(alternative),
        match_arg(method, list(_METHODS), "method"),
    )
    if len(u) < (3 if method == "pearson" else 2):
        raise PyglmrError(f"not enough finite observations: there are {len(u)}")
    if u.min() == u.max() or v.min() == v.max():
        raise PyglmrError("the standard deviation is zero: one of the vectors is constant")
    bounds: Fields = {}
    if method == "pearson":
        estimate = float(cor(u, v))
        fields, bounds = _pearson(estimate, len(u), alternative, confidence_level(conf_level))
    else:
        ranked = _kendall if method == "kendall" else _spearman
        estimate, fields = ranked(u, v, alternative, exact, continuity)
    title, symbol, null = _METHODS[method]
    return HTest(
        **fields,
        estimate={symbol: estimate},
        null_value={null: 0},
        alternative=alternative,
        method=title,
        data_name=name,
        **bounds,
    )


def _student(r: float, n: int) -> float:
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(r * np.sqrt(np.float64(n - 2) / (1 - r * r)))


def _pearson(r: float, n: int, alternative: str, level: float) -> tuple[Fields, Fields]:
    def bound(z: float) -> float:
        return r if abs(r) == 1 else float(np.tanh(np.arctanh(r) + z / np.sqrt(n - 3)))

    t = _student(r, n)
    fields = {"statistic": {"t": t}, "parameter": {"df": Integer(n - 2)}}
    if n == 3:
        return fields | {"p_value": student_tail(t, 1, alternative)}, {}
    bounds = build_interval(
        lambda a: bound(ndtri(a)), lambda a: bound(-ndtri(a)), level, alternative, (-1, 1)
    )
    return fields | {"p_value": student_tail(t, n - 2, alternative)}, {"conf_int": bounds}


def _run_lengths(values: Array) -> Array:
    return np.unique(values, return_counts=True)[1].astype(float)


def _kendall(
    u: Array, v: Array, alternative: str, exact: bool | None, continuity: bool
) -> tuple[float, Fields]:
    from scipy.stats import kendalltau

    n, runs = len(u), (_run_lengths(u), _run_lengths(v))
    tau, tied = float(kendalltau(u, v, method="asymptotic").statistic), min(map(len, runs)) < n
    wanted = n < 50 if exact is None else exact
    if wanted and not tied:
        if n > _MOST_EXACT_PAIRS:
            raise PyglmrError(f"{n} pairs are too many for an exact test: use exact=False")
        chances = np.ones(1)
        for size in range(2, n + 1):
            chances = np.convolve(chances, np.full(size, 1 / size))
        concordant = round((tau + 1) * n * (n - 1) / 4)
        p = choose_p_value(chances[: concordant + 1].sum(), chances[concordant:].sum(), alternative)
        return tau, {"statistic": {"T": concordant}, "parameter": None, "p_value": p}
    if wanted:
        warn(_TIES)
    twos, threes = ([t @ (t - 1) for t in runs], [t @ ((t - 1) * (t - 2)) for t in runs])
    ordered = n * (n - 1.0)
    spread = ordered * (2 * n + 5) - sum(t @ ((t - 1) * (2 * t + 5)) for t in runs)
    variance = spread / 18 + np.prod(twos) / (2 * ordered)
    variance += np.prod(threes) / (9 * ordered * (n - 2)) if n > 2 else 0
    score = round(tau * np.sqrt((ordered - twos[0]) * (ordered - twos[1])) / 2)
    z = float((score - continuity * np.sign(score)) / np.sqrt(variance))
    return tau, {"statistic": {"z": z}, "parameter": None, "p_value": normal_tail(z, alternative)}


def _spearman(
    u: Array, v: Array, alternative: str, exact: bool | None, continuity: bool
) -> tuple[float, Fields]:
    n, rho = len(u), float(cor(average_ranks(u), average_ranks(v)))
    middle, wanted = (n**3 - n) / 6, exact is None or exact
    distance = middle * (1 - rho)
    if wanted and min(len(_run_lengths(u)), len(_run_lengths(v))) < n:
        warn(_TIES)
        wanted = False
    if wanted and n <= 1290:
        # The distribution is symmetric, and a short distance between ranks is a high correlation.
        far, near = round(distance), round(2 * middle - distance)
        p = choose_p_value(_distance_at_least(far, n), _distance_at_least(near, n), alternative)
    else:
        p = student_tail(_student(1 - distance / (middle + continuity), n), n - 2, alternative)
    return rho, {"statistic": {"S": distance}, "parameter": None, "p_value": p}


def _distance_at_least(distance: int, n: int) -> float:
    """Exact for few pairs, and otherwise Best and Roberts' (1975) series."""
    if distance <= 0 or n <= 9:
        return 1.0 if distance <= 0 else float(_distance_chances(n)[distance:].sum())
    b = 1 / n
    x = (6 * (distance - 1) * b / (n * n - 1) - 1) * np.sqrt(n - 1)
    terms = (
        0.2274 + b * (0.2531 + 0.1745 * b),
        -0.0758 + b * (0.1033 + 0.3932 * b),
        -b * (0.0879 + 0.0151 * b),
        b * (0.0072 - 0.0831 * b),
        b * b * 0.0131,
        -b * b * 4.6e-4,
    )
    series = x * b * np.polynomial.polynomial.polyval(x * x, terms)
    return float(np.clip(series * np.exp(-x * x / 2) + ndtr(-x), 0, 1))


@cache
def _distance_chances(n: int) -> Array:
    """The chance of each sum of squared rank differences, built up over the sets of ranks used."""
    ways = np.zeros((2**n, (n**3 - n) // 3 + 1))
    ways[0, 0] = 1
    for used in range(2**n - 1):
        for free in (j for j in range(n) if not used >> j & 1):
            ways[used | 1 << free] += np.roll(ways[used], (free - used.bit_count()) ** 2)
    return ways[-1] / ways[-1].sum()
