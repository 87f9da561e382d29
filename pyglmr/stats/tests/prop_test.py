"""Tests of proportions: exact for one, by the normal approximation for any number."""

from __future__ import annotations

from bisect import bisect_left
from typing import Any

import numpy as np
from scipy.special import betainc, betaincinv, chdtrc, gammaln, ndtri, xlog1py, xlogy

from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array, Integer
from pyglmr.printing.numbers import format_number
from pyglmr.stats.tests.checks import check_same_length, confidence_level, number, numbers
from pyglmr.stats.tests.chisq_fisher import warn_if_sparse
from pyglmr.stats.tests.first_cell import NEARLY_ONE
from pyglmr.stats.tests.htest import (
    ConfidenceInterval,
    HTest,
    build_interval,
    match_alternative,
    normal_tail,
)


def exact_lower(successes: Any, trials: Any, risk: float) -> Any:
    """Clopper and Pearson's lower bound for a proportion."""
    return np.where(successes == 0, 0.0, betaincinv(successes, trials - successes + 1, risk))


def exact_upper(successes: Any, trials: Any, risk: float) -> Any:
    return np.where(
        successes == trials, 1.0, betaincinv(successes + 1, trials - successes, 1 - risk)
    )


def at_least(successes: float, trials: float, p: float) -> float:
    """The chance of that many successes or more."""
    if not 0 < successes <= trials:
        return float(successes <= 0)
    return float(betainc(successes, trials - successes + 1, p))


@mirrors("stats", "binom.test")
def binom_test(
    x: VectorLike,
    n: VectorLike = None,
    p: float = 0.5,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
) -> HTest:
    """Test a probability of success exactly, from the binomial distribution.

    Parameters
    ----------
    x
        The number of successes, or the two numbers of successes and of failures.
    n
        The number of trials, if `x` is one number.
    p
        The probability under the null hypothesis.
    alternative
        "two.sided", "less" or "greater".
    conf_level
        The level of Clopper and Pearson's interval.

    Returns
    -------
    HTest
        Its fields include `estimate`, `p_value` and `conf_int`.

    Examples
    --------
    >>> round(r.binom_test(15, 20).p_value, 6)
    0.041389
    """
    site, counts = CallSite("x", "n"), numbers(x, "x")
    alternative, p, level = (
        match_alternative(alternative),
        number(p, "p"),
        confidence_level(conf_level),
    )
    if not ((counts >= 0) & (np.abs(counts - counts.round()) <= 1e-7)).all():
        raise PyglmrError("'x' must be nonnegative and integer")
    if len(counts) not in (1, 2):
        raise PyglmrError(f"incorrect length of 'x': it has {len(counts)} items")
    k, trials = round(counts[0]), counts.sum() if len(counts) == 2 else number(n, "n")
    if abs(trials - round(trials)) > 1e-7 or trials < max(k, 1):
        raise PyglmrError("'n' must be a positive integer >= 'x'")
    if not 0 <= p <= 1:
        raise PyglmrError("'p' must be a single number between 0 and 1")
    trials = round(trials)
    tails = {"greater": at_least(k, trials, p), "less": at_least(trials - k, trials, 1 - p)}
    return HTest(
        statistic={"number of successes": k},
        parameter={"number of trials": trials},
        p_value=tails[alternative] if alternative in tails else _two_sided_p_value(k, trials, p),
        conf_int=build_interval(
            lambda risk: exact_lower(k, trials, risk),
            lambda risk: exact_upper(k, trials, risk),
            level,
            alternative,
            (0, 1),
        ),
        estimate={"probability of success": k / trials},
        null_value={"probability of success": p},
        alternative=alternative,
        method="Exact binomial test",
        data_name=lambda: " and ".join(map(site.source, ["x", "n"] if len(counts) == 1 else ["x"])),
    )


def _two_sided_p_value(k: int, n: int, p: float) -> float:
    """The chance of an outcome no likelier than `k`."""
    if p in (0, 1) or k == n * p:
        return float(k == n * p)
    if k > n * p:
        k, p = n - k, 1 - p

    def rarity(count: int) -> float:
        ways = gammaln(count + 1) + gammaln(n - count + 1)
        return ways - xlogy(count, p) - xlog1py(n - count, -p)

    beyond = range(int(np.ceil(n * p)), n + 1)
    first = beyond.start + bisect_left(beyond, rarity(k) - float(np.log(NEARLY_ONE)), key=rarity)
    return min(at_least(n - k, n, 1 - p) + at_least(first, n, p), 1.0)


@mirrors("stats", "prop.test")
def prop_test(
    x: MatrixLike,
    n: VectorLike = None,
    p: VectorLike = None,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    correct: bool = True,
) -> HTest:
    """Test whether proportions equal each other, or given values, by a chi-squared statistic.

    Parameters
    ----------
    x
        The successes of each group, or a table whose two columns count successes and failures.
    n
        The trials of each group, unless `x` is a table.
    p
        Each group's proportion under the null hypothesis. For one group it is 0.5 by default.
    alternative
        "two.sided", "less" or "greater". It counts only for one group, or for two without `p`.
    conf_level
        The level of the interval for one proportion, or for the difference of two.
    correct
        Whether to apply Yates' continuity correction, for one or two groups.

    Returns
    -------
    HTest
        Its fields include `estimate`, `statistic`, `parameter`, `p_value` and `conf_int`.

    Examples
    --------
    >>> round(r.prop_test([30, 45], [100, 100]).p_value, 6)
    0.040872
    """
    site, (successes, trials) = CallSite("x", "n", "p"), _read_counts(x, n)
    k, level, alternative = (
        len(trials),
        confidence_level(conf_level),
        match_alternative(alternative),
    )
    null = _read_null_shares(0.5 if p is None and k == 1 else p, k)
    compares_two = k == 2 and null is None
    alternative = alternative if k == 1 or compares_two else "two.sided"
    shares, yates = successes / trials, 0.5 if correct and k <= 2 else 0.0
    common = np.full(k, successes.sum() / trials.sum()) if null is None else null
    effect, bounds = shares[0] - (shares[1] if compares_two else common[0]), None
    if k == 1:
        yates = min(yates, abs(successes[0] - trials[0] * common[0]))
        bounds = _wilson_interval(shares[0], trials[0], yates, level, alternative)
    elif compares_two:
        yates = min(yates, abs(effect) / (1 / trials).sum())
        bounds = _difference_interval(shares, trials, yates, level, alternative)
    expected = np.array([trials * common, trials * (1 - common)])
    warn_if_sparse(expected)
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = float(((np.abs(successes - expected[0]) - yates) ** 2 / expected).sum())
    df = k - 1.0 if null is None else Integer(k)
    one_sided = normal_tail(np.sign(effect) * statistic**0.5, alternative)
    names = ["p"] if k == 1 else [f"prop {i + 1}" for i in range(k)]
    subject = f"test for {'equality of' if null is None else 'given'} proportions"
    return HTest(
        statistic={"X-squared": statistic},
        parameter={"df": df},
        p_value=chdtrc(df, statistic) if alternative == "two.sided" else one_sided,
        estimate=dict(zip(names, shares, strict=True)),
        null_value=None if null is None else dict(zip(names, null, strict=True)),
        conf_int=bounds,
        alternative=alternative,
        method=f"{k}-sample {'proportions test' if k == 1 else subject} "
        f"{'with' if yates else 'without'} continuity correction",
        data_name=lambda: _describe_data(site, n is not None, null),
    )


def _read_counts(x: Any, n: Any) -> tuple[Array, Array]:
    dim, successes = unpack(x).dim, numbers(x, "x")
    if dim is None:
        refuse_reordered({"x": x, "n": n})
        trials = numbers(n, "n")
        check_same_length("'x' and 'n' must have the same length", x=len(successes), n=len(trials))
    elif len(dim) > 2 or dim[-1] != 2:
        raise PyglmrError(
            "'x' must have 2 columns" if dim[1:] else "table 'x' should have 2 entries"
        )
    else:
        successes, failures = successes.reshape(2, -1)
        trials = successes + failures
    known = ~np.isnan(successes + trials)
    successes, trials = successes[known], trials[known]
    faults = {
        "not enough data": not len(trials),
        "elements of 'n' must be positive": (trials <= 0).any(),
        "elements of 'x' must be nonnegative": (successes < 0).any(),
        "elements of 'x' must not be greater than those of 'n'": (successes > trials).any(),
    }
    for problem, found in faults.items():
        if found:
            raise PyglmrError(problem)
    return successes, trials


def _read_null_shares(p: Any, count: int) -> Array | None:
    if p is None:
        return None
    shares = numbers(p, "p")
    check_same_length("'p' must have the same length as 'x' and 'n'", p=len(shares), x=count)
    if not ((shares > 0) & (shares < 1)).all():
        raise PyglmrError("elements of 'p' must be in (0,1)")
    return shares


def _wilson_interval(
    share: float, n: float, yates: float, level: float, alternative: str
) -> ConfidenceInterval:
    def bound(side: int, risk: float) -> float:
        z, centre = -ndtri(risk), share + side * yates / n
        if centre <= 0 if side < 0 else centre >= 1:
            return float(side > 0)
        spread = z * np.sqrt(centre * (1 - centre) / n + (z / (2 * n)) ** 2)
        return float(np.clip((centre + z * z / (2 * n) + side * spread) / (1 + z * z / n), 0, 1))

    return build_interval(lambda a: bound(-1, a), lambda a: bound(1, a), level, alternative, (0, 1))


def _difference_interval(
    shares: Array, n: Array, yates: float, level: float, alternative: str
) -> ConfidenceInterval:
    def width(risk: float) -> float:
        return -ndtri(risk) * np.sqrt((shares * (1 - shares) / n).sum()) + yates * (1 / n).sum()

    effect = shares[0] - shares[1]
    return build_interval(
        lambda risk: max(effect - width(risk), -1),
        lambda risk: min(effect + width(risk), 1),
        level,
        alternative,
        (-1, 1),
    )


def _describe_data(site: CallSite, has_trials: bool, null: Array | None) -> str:
    text = site.source("x") + (f" out of {site.source('n')}" if has_trials else "")
    if null is None:
        return text
    if len(null) == 1:
        return f"{text}, null probability {site.arguments.get('p', format_number(null[0]))}"
    return f"{text}, null probabilities {site.source('p')}"
