"""Tests of equal variances, and of equal means where the variances differ."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.special import chdtrc, fdtr, fdtrc, fdtri

from pyglmr.base.factors import make_factor
from pyglmr.core.argument_types import FormulaLike, FrameLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.vector import Array, Integer
from pyglmr.stats.tests.checks import check_same_length, confidence_level, number, numbers
from pyglmr.stats.tests.formula_variables import is_formula, variables
from pyglmr.stats.tests.htest import HTest, build_interval, choose_p_value, match_alternative
from pyglmr.stats.tests.samples import read_samples, refuse_formula_options


def split_into_groups(x: Any, g: Any, data: Any, subset: Any) -> tuple[list[Array], list[str]]:
    """The known values of each group, and the names of a formula's two variables."""
    names = []
    if is_formula(x):
        columns = variables(x, g if data is None else data, subset)
        if len(names := list(columns)) != 2:
            raise PyglmrError("'formula' should be of the form response ~ group")
        x, g = columns.values()
    else:
        refuse_formula_options(data, subset)
        refuse_reordered({"x": x, "g": g})
    values, groups = numbers(x, "x"), make_factor(g)
    check_same_length("'x' and 'g' must have the same length", x=len(values), g=len(groups))
    known = ~(np.isnan(values) | groups.missing)
    samples = [values[known & (groups.data == code)] for code in np.unique(groups.data[known])]
    if len(samples) < 2:
        raise PyglmrError("all observations are in the same group")
    return samples, names


def compare_means(samples: list[Array]) -> tuple[float, int, int]:
    """The F statistic of a one-way analysis of variance, and its degrees of freedom."""
    whole = np.concatenate(samples)
    between = sum(len(one) * (one.mean() - whole.mean()) ** 2 for one in samples)
    within = sum(np.sum((one - one.mean()) ** 2) for one in samples)
    above, below = len(samples) - 1, len(whole) - len(samples)
    with np.errstate(all="ignore"):
        return between / above / (within / below), above, below


def _sizes_and_variances(samples: list[Array]) -> tuple[Array, Array]:
    if min(sizes := [len(one) for one in samples]) < 2:
        raise PyglmrError("there must be at least 2 observations in each group")
    return np.array(sizes), np.array([one.var(ddof=1) for one in samples])


@mirrors("stats", "var.test", in_data=("subset",))
def var_test(
    x: VectorLike | FormulaLike,
    y: VectorLike | FrameLike = None,
    ratio: float = 1,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    *,
    data: FrameLike | None = None,
    subset: VectorLike = None,
) -> HTest:
    """Test whether the variances of two normal samples, or of "score ~ group", are in `ratio`."""
    samples = read_samples(CallSite("x", "y"), x, y, False, data, subset)
    if samples.y is None:
        raise PyglmrError("var_test needs two samples")
    side, level = match_alternative(alternative), confidence_level(conf_level)
    sizes, (first, second) = _sizes_and_variances([samples.x, samples.y])
    above, below = (Integer(count - 1) for count in sizes)
    with np.errstate(all="ignore"):
        estimate = first / second
    statistic = estimate / number(ratio, "ratio")
    return HTest(
        statistic={"F": statistic},
        parameter={"num df": above, "denom df": below},
        p_value=choose_p_value(fdtr(above, below, statistic), fdtrc(above, below, statistic), side),
        conf_int=build_interval(
            lambda risk: estimate / fdtri(above, below, 1 - risk),
            lambda risk: estimate / fdtri(above, below, risk),
            level,
            side,
            (0, np.inf),
        ),
        estimate={"ratio of variances": estimate},
        null_value={"ratio of variances": ratio},
        alternative=side,
        method="F test to compare two variances",
        data_name=samples.name,
    )


@mirrors("stats", "bartlett.test", in_data=("subset",))
def bartlett_test(
    x: VectorLike | FormulaLike,
    g: VectorLike | FrameLike = None,
    *,
    data: FrameLike | None = None,
    subset: VectorLike = None,
) -> HTest:
    """Test whether normal values have one variance in all the groups `g`, or of "score ~ group"."""
    site = CallSite("x", "g")
    samples, names = split_into_groups(x, g, data, subset)
    sizes, variances = _sizes_and_variances(samples)
    df, count = sizes - 1, len(samples)
    correction = 1 + (np.sum(1 / df) - 1 / df.sum()) / (3 * (count - 1))
    with np.errstate(all="ignore"):
        statistic = df @ np.log(np.average(variances, weights=df) / variances) / correction
    return HTest(
        statistic={"Bartlett's K-squared": statistic},
        parameter={"df": count - 1},
        p_value=chdtrc(count - 1, statistic),
        data_name=lambda: " by ".join(names) or f"{site.source('x')} and {site.source('g')}",
        method="Bartlett test of homogeneity of variances",
    )


@mirrors("stats", "oneway.test", in_data=("subset",))
def oneway_test(
    formula: FormulaLike,
    data: FrameLike | None = None,
    subset: VectorLike = None,
    *,
    var_equal: bool = False,
) -> HTest:
    """Test whether the groups of "score ~ group" have one mean: by Welch, unless `var_equal`."""
    samples, names = split_into_groups(formula, None, data, subset)
    sizes, variances = _sizes_and_variances(samples)
    below: float
    statistic, above, below = compare_means(samples)
    if not var_equal:
        count, means = len(samples), np.array([one.mean() for one in samples])
        with np.errstate(all="ignore"):
            weights = sizes / variances
            spread = np.sum((1 - weights / weights.sum()) ** 2 / (sizes - 1)) / (count**2 - 1)
            between = weights @ (means - np.average(means, weights=weights)) ** 2 / above
            statistic, below = between / (1 + 2 * (count - 2) * spread), 1 / (3 * spread)
    assumption = "" if var_equal else " (not assuming equal variances)"
    return HTest(
        statistic={"F": statistic},
        parameter={"num df": above, "denom df": below},
        p_value=fdtrc(above, below, statistic),
        method=f"One-way analysis of means{assumption}",
        data_name=" and ".join(names),
    )
