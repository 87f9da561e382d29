"""Exact tests of one Poisson rate, or of the ratio of two."""

from __future__ import annotations

import math
from bisect import bisect_left
from typing import Any

import numpy as np
from scipy.special import gammainc, gammaincc, gammainccinv, gammaincinv, gammaln, xlogy

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.departures import EXPECTED_COUNT
from pyglmr.core.vector import Array
from pyglmr.fitting.deviances import is_whole
from pyglmr.stats.tests.checks import confidence_level, number, numbers
from pyglmr.stats.tests.first_cell import NEARLY_ONE
from pyglmr.stats.tests.htest import ConfidenceInterval, HTest, build_interval, match_alternative
from pyglmr.stats.tests.prop_test import binom_test


@mirrors("stats", "poisson.test")
def poisson_test(
    x: VectorLike,
    T: VectorLike = 1,
    r: float = 1,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
) -> HTest:
    """Test exactly the rate of a Poisson count, or the ratio of two rates.

    Parameters
    ----------
    x
        One or two numbers of events.
    T
        The time or exposure over which each was counted.
    r
        The rate, or the ratio of the first rate to the second, under the null hypothesis.
    alternative
        "two.sided", "less" or "greater".
    conf_level
        The level of the confidence interval.

    Returns
    -------
    HTest
        Its fields include `estimate`, `p_value` and `conf_int`.

    Examples
    --------
    >>> round(r.poisson_test([10, 23], [2, 7]).p_value, 4)
    0.2935
    """
    site, counts, times = CallSite("x", "T"), numbers(x, "x"), numbers(T, "T")
    if len(times) not in (1, len(counts)):
        raise PyglmrError("'x' and 'T' have incompatible length")
    if not (np.isfinite(counts).all() and (counts >= 0).all() and is_whole(counts).all()):
        raise PyglmrError("'x' must be finite, nonnegative, and integer")
    if not (np.isfinite(times) & (times >= 0)).all():
        raise PyglmrError("'T' must be nonnegative", detail="and finite")
    if len(counts) not in (1, 2):
        raise PyglmrError("the case k > 2 is unimplemented" if len(counts) else "not enough data")
    if not 0 <= (null := number(r, "r")) < np.inf:
        raise PyglmrError("'r' must be a single positive number")
    alternative, level = match_alternative(alternative), confidence_level(conf_level)
    test = _test_rate if len(counts) == 1 else _test_ratio
    with np.errstate(divide="ignore", invalid="ignore"):
        fields = test(counts.round(), np.resize(times, len(counts)), null, alternative, level)
    return HTest(
        **fields, data_name=lambda: f"{site.source('x')} time base: {site.arguments.get('T', 1)}"
    )


def _test_rate(
    counts: Array, times: Array, rate: float, alternative: str, level: float
) -> dict[str, Any]:
    (count,), (time,) = counts, times
    tails = {"less": _at_most, "greater": _at_least, "two.sided": _sum_rarer}
    return {
        "statistic": {"number of events": count},
        "parameter": {"time base": time},
        "p_value": tails[alternative](int(count), rate * time),
        "conf_int": build_interval(
            lambda risk: (gammaincinv(count, risk) if count else 0) / time,
            lambda risk: gammainccinv(count + 1, risk) / time,
            level,
            alternative,
            (0, np.inf),
        ),
        "estimate": {"event rate": count / time},
        "null_value": {"event rate": rate},
        "alternative": alternative,
        "method": "Exact Poisson test",
    }


def _test_ratio(
    counts: Array, times: Array, ratio: float, alternative: str, level: float
) -> dict[str, Any]:
    """Given their sum, the first count is binomial."""
    share = ratio * times[0] / (ratio * times[0] + times[1])
    test = binom_test(counts, p=share, alternative=alternative, conf_level=level)
    shares = test.conf_int.to_numpy()
    lower, upper = shares / (1 - shares) * times[1] / times[0]
    if not EXPECTED_COUNT.active:
        share = ratio * times[0] / (times[0] + ratio * times[1])
    elif ratio not in (0, 1) and times[0] != times[1] and counts.any():
        EXPECTED_COUNT.announce("the expected count is that of the hypothesis tested")
    return {
        "statistic": {"count1": counts[0]},
        "parameter": {"expected count1": counts.sum() * share},
        "p_value": test.p_value,
        "conf_int": ConfidenceInterval(lower, upper, level),
        "estimate": {"rate ratio": (counts[0] / times[0]) / (counts[1] / times[1])},
        "null_value": {"rate ratio": ratio},
        "alternative": alternative,
        "method": "Comparison of Poisson rates",
    }


def _at_most(count: int, mean: float) -> float:
    return float(gammaincc(count + 1, mean)) if count >= 0 else 0.0


def _at_least(count: int, mean: float) -> float:
    return float(gammainc(count, mean)) if count > 0 else 1.0


def _sum_rarer(count: int, mean: float) -> float:
    """The chance of an outcome no likelier than `count`."""
    if mean in (0, count):
        return float(count == mean)

    def rarity(outcome: int) -> float:
        return gammaln(outcome + 1) - xlogy(outcome, mean)

    # The outcomes on the other side of the mean, from the nearest. Even 0 is likelier than 3 means.
    if count < mean:
        others = range(math.ceil(mean), math.ceil(3 * mean) + 1)
    else:
        others = range(math.floor(mean), -1, -1)
    steps = bisect_left(others, rarity(count) - math.log(NEARLY_ONE), key=rarity)
    low, high = sorted((count, others.start + steps * others.step))
    return min(_at_most(low, mean) + _at_least(high, mean), 1.0)
