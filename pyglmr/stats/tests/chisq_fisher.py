"""Tests on tables of counts: Pearson's, McNemar's and Fisher's."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import chdtrc

from pyglmr.base.vectors.containers import Named
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import pack
from pyglmr.core.vector import EPSILON, Array, Integer, Vector
from pyglmr.stats.tests.checks import check_same_length, confidence_level, number, numbers
from pyglmr.stats.tests.first_cell import FirstCell
from pyglmr.stats.tests.fisher_table import exact_p_value
from pyglmr.stats.tests.htest import HTest, build_interval, match_alternative
from pyglmr.stats.tests.samples import read_contingency_table

_FISHER = "Fisher's Exact Test for Count Data"


def warn_if_sparse(expected: Array) -> None:
    if (expected < 5).any():
        warn("Chi-squared approximation may be incorrect")


@mirrors("stats", "chisq.test")
def chisq_test(
    x: MatrixLike | Named,
    y: VectorLike | Named = None,
    correct: bool = True,
    p: VectorLike = None,
    rescale_p: bool = False,
    simulate_p_value: bool = False,
) -> HTest:
    """Pearson's chi-squared test of independence, or of the fit of counts to given shares.

    Parameters
    ----------
    x
        A table of counts to test for independence, a vector of counts to test against `p`, or the
        classes of each row.
    y
        A second class for each row, to be crossed with `x`.
    correct
        Whether to apply Yates' continuity correction to a 2 x 2 table.
    p
        The expected share of each count. By default they are equal.
    rescale_p
        Whether to divide `p` by its sum, which must otherwise be 1.
    simulate_p_value
        Only False is supported.

    Returns
    -------
    HTest
        Its fields include `statistic`, `parameter`, `p_value`, `observed`, `expected`, `residuals`
        and `stdres`. An expected count under 5 gives a warning.

    Examples
    --------
    >>> cars = r.data("mtcars")
    >>> round(r.chisq_test(cars["am"], cars["vs"]).p_value, 6)
    0.555512
    """
    if simulate_p_value:
        raise Unsupported("chisq_test does not simulate p-values")
    refuse_reordered({"x": x, "p": p})
    table, name = read_contingency_table(CallSite("x", "y"), x, y)
    if table.dim is not None and len(table.dim) == 2 and min(table.dim) == 1:
        table = Vector(table.data)
    observed = table.floats().reshape(table.dim or -1, order="F")
    if not (n := observed.sum()):
        raise PyglmrError("at least one entry of 'x' must be positive")
    method, yates, df = "Pearson's Chi-squared test", 0.0, len(table) - 1.0
    if observed.ndim == 2:
        rows, columns = observed.sum(axis=1), observed.sum(axis=0)
        expected = np.outer(rows, columns) / n
        variance = expected * np.outer(1 - rows / n, 1 - columns / n)
        df = Integer((len(rows) - 1) * (len(columns) - 1))
        if correct and df == 1 and (yates := min(0.5, np.abs(observed - expected).min())):
            method += " with Yates' continuity correction"
        plain = replace(table, attributes={})
    else:
        shares, observed = _read_shares(p, len(table), rescale_p), table.floats()
        expected, variance = n * shares, n * shares * (1 - shares)
        method = "Chi-squared test for given probabilities"
        plain = Vector(table.data, index=table.names)
    warn_if_sparse(expected)
    with np.errstate(divide="ignore", invalid="ignore"):
        gap = observed - expected
        statistic = float(((np.abs(gap) - yates) ** 2 / expected).sum())
        residuals, standardized = gap / np.sqrt(expected), gap / np.sqrt(variance)
    return HTest(
        statistic={"X-squared": statistic},
        parameter={"df": df},
        p_value=chdtrc(df, statistic),
        method=method,
        data_name=name,
        observed=lambda: pack(table),
        expected=lambda: pack(plain.like(expected.ravel("F"))),
        residuals=lambda: pack(table.like(residuals.ravel("F"))),
        stdres=lambda: pack(table.like(standardized.ravel("F"))),
    )


def _read_shares(p: Any, count: int, rescale: bool) -> Array:
    if count == 1:
        raise PyglmrError("'x' must at least have 2 elements")
    shares = np.full(count, 1 / count) if p is None else numbers(p, "p")
    check_same_length("'x' and 'p' must have the same number of elements", x=count, p=len(shares))
    if not (shares >= 0).all():
        raise PyglmrError("probabilities must be non-negative.")
    if abs(shares.sum() - 1) <= EPSILON**0.5:
        return shares
    if not rescale:
        raise PyglmrError(f"probabilities must sum to 1. They sum to {shares.sum():g}.")
    return shares / shares.sum()


@mirrors("stats", "mcnemar.test")
def mcnemar_test(
    x: MatrixLike | Named, y: VectorLike | Named = None, correct: bool = True
) -> HTest:
    """McNemar's test of whether two classifications of the same rows disagree symmetrically.

    Parameters
    ----------
    x
        A square table of counts, or the classes of each row.
    y
        A second class for each row, to be crossed with `x`.
    correct
        Whether to apply a continuity correction to a 2 x 2 table.

    Returns
    -------
    HTest
        Its fields include `statistic`, `parameter` and `p_value`.

    Examples
    --------
    >>> round(r.mcnemar_test(r.matrix([40, 5, 15, 40], 2)).p_value, 6)
    0.044171
    """
    table, name = read_contingency_table(CallSite("x", "y"), x, y, keep_levels=True)
    if table.dim is None or len(table.dim) != 2 or not table.dim[0] == table.dim[1] >= 2:
        raise PyglmrError("'x' must be square with at least two rows and columns")
    counts = table.grid().astype(float)
    above = np.triu_indices(len(counts), 1)
    gaps, totals = np.abs(counts - counts.T)[above], (counts + counts.T)[above]
    corrected = bool(correct and len(counts) == 2 and gaps.any())
    with np.errstate(invalid="ignore"):
        statistic = float(((gaps - corrected) ** 2 / totals).sum())
    method = "McNemar's Chi-squared test"
    return HTest(
        statistic={"McNemar's chi-squared": statistic},
        parameter={"df": float(len(gaps))},
        p_value=chdtrc(len(gaps), statistic),
        method=f"{method} with continuity correction" if corrected else method,
        data_name=name,
    )


@mirrors("stats", "fisher.test")
def fisher_test(
    x: MatrixLike | Named,
    y: VectorLike | Named = None,
    *,
    or_: float = 1,
    alternative: str = "two.sided",
    conf_int: bool = True,
    conf_level: float = 0.95,
) -> HTest:
    """Fisher's exact test of independence in a table.

    One larger than 2 x 2 has only a two-sided p-value, and is refused if it has too many rivals to
    count.

    Parameters
    ----------
    x
        A table of counts, or the classes of each row.
    y
        A second class for each row, to be crossed with `x`.
    or_
        The odds ratio under the null hypothesis.
    alternative
        "two.sided", "less" or "greater".
    conf_int
        Whether to give an interval for the odds ratio.
    conf_level
        The level of the confidence interval.

    Returns
    -------
    HTest
        Its fields include `p_value`, `conf_int` and `estimate`: the odds ratio that is likeliest
        given the margins, which is not the table's cross-product ratio.

    Examples
    --------
    >>> test = r.fisher_test(r.matrix([8, 2, 3, 7], 2))
    >>> round(test.p_value, 6)
    0.069779
    >>> test.estimate
    odds ratio    8.153063
    dtype: float64
    """
    table, name = read_contingency_table(CallSite("x", "y"), x, y, keep_levels=True)
    alternative, odds, level = (
        match_alternative(alternative),
        number(or_, "or"),
        confidence_level(conf_level),
    )
    if table.dim is None or len(table.dim) != 2 or min(table.dim) < 2:
        raise PyglmrError("'x' must have at least 2 rows and columns")
    if (table.data != (counts := table.grid().round()).ravel("F")).any():
        warn("'x' has been rounded to integer")
    if table.dim != (2, 2):
        return HTest(
            p_value=exact_p_value(counts), alternative=alternative, method=_FISHER, data_name=name
        )
    if odds < 0:
        raise PyglmrError("'or' must be a single number between 0 and Inf")
    corner = FirstCell([counts])
    bounds = {
        "conf_int": lambda: build_interval(
            corner.lower, corner.upper, level, alternative, (0, np.inf)
        )
    }
    return HTest(
        p_value=corner.p_value(odds, alternative),
        **(bounds if conf_int else {}),
        estimate=lambda: {"odds ratio": corner.estimate()},
        null_value={"odds ratio": odds},
        alternative=alternative,
        method=_FISHER,
        data_name=name,
    )
