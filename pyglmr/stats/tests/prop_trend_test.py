"""Cochran and Armitage's test for a trend in proportions."""

from __future__ import annotations

import numpy as np
from scipy.special import chdtrc

from pyglmr.base.vectors.coercion import strings
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.pairing import refuse_reordered
from pyglmr.stats.tests.checks import check_same_length, numbers
from pyglmr.stats.tests.htest import HTest


@mirrors("stats", "prop.trend.test")
def prop_trend_test(x: VectorLike, n: VectorLike, score: VectorLike = None) -> HTest:
    """Test whether the share of successes rises or falls along ordered groups.

    Parameters
    ----------
    x
        Each group's number of successes.
    n
        Each group's number of trials.
    score
        Each group's place along the trend. By default 1, 2, 3 and so on.

    Returns
    -------
    HTest
        Its fields include `statistic`, `parameter` and `p_value`.

    Examples
    --------
    >>> round(r.prop_trend_test([5, 9, 14], [30, 30, 31], [1, 2.5, 1 / 3]).p_value, 4)
    0.4054
    """
    site = CallSite("x", "n")
    refuse_reordered({"x": x, "n": n, "score": score})
    successes, trials = numbers(x, "x"), numbers(n, "n")
    scores = np.arange(1.0, len(trials) + 1) if score is None else numbers(score, "score")
    lengths = {"x": len(successes), "n": len(trials), "score": len(scores)}
    check_same_length("'x', 'n' and 'score' must have the same length", **lengths)
    if not (np.isfinite(trials + scores) & (successes >= 0) & (successes <= trials)).all():
        raise PyglmrError("each group needs a score, and 'x' between 0 and 'n'")
    if not 0 < successes.sum() < trials.sum() or not np.ptp(scores[trials > 0]):
        raise PyglmrError("a trend needs both successes and failures, and two different scores")
    share, centred = successes.sum() / trials.sum(), scores - np.average(scores, weights=trials)
    statistic = (successes @ centred) ** 2 / (share * (1 - share) * (trials @ centred**2))
    scale = f"using scores: {' '.join(strings(scores))}"
    return HTest(
        statistic={"X-squared": statistic},
        parameter={"df": 1.0},
        p_value=chdtrc(1, statistic),
        method="Chi-squared Test for Trend in Proportions",
        data_name=lambda: f"{site.source('x')} out of {site.source('n')} ,\n {scale}",
    )
