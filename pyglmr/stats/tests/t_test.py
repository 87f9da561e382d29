"""Student's and Welch's tests of means."""

from __future__ import annotations

import math
from typing import Any

from scipy.special import stdtrit

from pyglmr.base.arithmetic.reductions import average
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import Array
from pyglmr.printing.numbers import EPSILON
from pyglmr.stats.tests.checks import confidence_level, number
from pyglmr.stats.tests.htest import HTest, interval, sidedness, student_tail
from pyglmr.stats.tests.samples import Samples, samples


@mirrors("stats", "t.test", hints=("formula text", "in order"))
def t_test(
    x: Any = None,
    y: Any = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    formula: Any = None,
    data: Any = None,
    subset: Any = None,
) -> HTest:
    """One sample, two paired or two independent ones, or a formula such as "score ~ group"."""
    given = samples(CallSite("x", "y"), x if formula is None else formula, y, paired, data, subset)
    alternative, mu, level = sidedness(alternative), number(mu, "mu"), confidence_level(conf_level)
    means, error, df = _estimates(given.x, given.y, var_equal)
    if error < 10 * EPSILON * max(map(abs, means)):
        raise PyglmrError("data are essentially constant")
    effect = means[0] - sum(means[1:])
    t = (effect - mu) / error if error else math.nan if effect == mu else (effect - mu) * math.inf
    method, null, estimates = _wording(given, paired, var_equal)
    return HTest(
        statistic={"t": t},
        parameter={"df": df},
        p_value=student_tail(t, df, alternative),
        conf_int=interval(
            lambda risk: effect + error * stdtrit(df, risk),
            lambda risk: effect - error * stdtrit(df, risk),
            level,
            alternative,
        ),
        estimate=dict(zip(estimates, means, strict=True)),
        null_value={null: mu},
        stderr=error,
        alternative=alternative,
        method=method,
        data_name=given.name,
    )


def _moments(values: Array, name: str, least: int) -> tuple[float, float]:
    """The mean, and the sum of squares around it."""
    if len(values) < least:
        raise PyglmrError(f"not enough '{name}' observations: there are {len(values)}")
    mean = average(values)
    if not math.isfinite(mean):
        raise PyglmrError(f"'{name}' has infinite values")
    centred = values - mean
    return mean, float(centred @ centred)


def _estimates(x: Array, y: Array | None, pooled: bool) -> tuple[list[float], float, float]:
    """The means, the standard error of the effect, and its degrees of freedom."""
    least = 1 if pooled and y is not None else 2
    m, (mean_x, squares_x) = len(x), _moments(x, "x", least)
    if y is None:
        return [mean_x], math.sqrt(squares_x / (m - 1) / m), m - 1.0
    n, (mean_y, squares_y) = len(y), _moments(y, "y", least)
    if not pooled:
        u, v = squares_x / (m - 1) / m, squares_y / (n - 1) / n
        df = (u + v) ** 2 / (u**2 / (m - 1) + v**2 / (n - 1)) if u + v else math.nan
        return [mean_x, mean_y], math.sqrt(u + v), df
    if (df := m + n - 2.0) < 1:
        raise PyglmrError("not enough observations")
    return [mean_x, mean_y], math.sqrt((squares_x + squares_y) / df * (1 / m + 1 / n)), df


def _wording(given: Samples, paired: bool, pooled: bool) -> tuple[str, str, list[str]]:
    """The names of the test, of what it tests and of its estimates."""
    if paired:
        return "Paired t-test", "mean difference", ["mean difference"]
    if given.y is None:
        return "One Sample t-test", "mean", ["mean of x"]
    method = f"{'' if pooled else 'Welch'} Two Sample t-test"
    if not given.groups:
        return method, "difference in means", ["mean of x", "mean of y"]
    null = "difference in means between group {} and group {}".format(*given.groups)
    return method, null, [f"mean in group {group}" for group in given.groups]
