"""Student's and Welch's tests of means."""

from __future__ import annotations

import math

from scipy.special import stdtrit

from pyglmr.base.arithmetic.reductions import average
from pyglmr.core.argument_types import FormulaLike, FrameLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import EPSILON, Array
from pyglmr.stats.tests.checks import confidence_level, number
from pyglmr.stats.tests.htest import HTest, build_interval, match_alternative, student_tail
from pyglmr.stats.tests.samples import Samples, read_samples


@mirrors("stats", "t.test", hints=("formula text", "in order"))
def t_test(
    x: VectorLike | FormulaLike = None,
    y: VectorLike | FrameLike = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    formula: FormulaLike | None = None,
    data: FrameLike | None = None,
    subset: VectorLike = None,
) -> HTest:
    """Test a mean, or the difference between two means, by Student's or Welch's t.

    Parameters
    ----------
    x
        The first sample, or the formula. Missing values are dropped.
    y
        The second sample, if there is one.
    alternative
        "two.sided", "less" or "greater".
    mu
        The mean, or the difference, under the null hypothesis.
    paired
        Whether `x` and `y` are measured on the same rows, so that their differences are tested.
    var_equal
        True pools the two variances. The default is Welch's test, unlike scipy's.
    conf_level
        The level of the confidence interval.
    formula, data, subset
        A formula "score ~ group" with two groups, the frame that holds its variables, and the rows
        to use.

    Returns
    -------
    HTest
        Its fields include `statistic`, `parameter` (the degrees of freedom), `p_value`, `conf_int`,
        `estimate` and `stderr`.

    Examples
    --------
    >>> test = r.t_test("mpg ~ am", data=r.data("mtcars"))
    >>> round(test.p_value, 6)
    0.001374
    >>> test.estimate
    mean in group 0    17.147368
    mean in group 1    24.392308
    dtype: float64
    """
    given = read_samples(
        CallSite("x", "y"), x if formula is None else formula, y, paired, data, subset
    )
    alternative, mu, level = (
        match_alternative(alternative),
        number(mu, "mu"),
        confidence_level(conf_level),
    )
    means, error, df = _estimate_means(given.x, given.y, var_equal)
    if error < 10 * EPSILON * max(map(abs, means)):
        raise PyglmrError("data are essentially constant")
    effect = means[0] - sum(means[1:])
    t = (effect - mu) / error if error else math.nan if effect == mu else (effect - mu) * math.inf
    method, null, estimates = _choose_wording(given, paired, var_equal)
    return HTest(
        statistic={"t": t},
        parameter={"df": df},
        p_value=student_tail(t, df, alternative),
        conf_int=build_interval(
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


def _estimate_means(x: Array, y: Array | None, pooled: bool) -> tuple[list[float], float, float]:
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


def _choose_wording(given: Samples, paired: bool, pooled: bool) -> tuple[str, str, list[str]]:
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
