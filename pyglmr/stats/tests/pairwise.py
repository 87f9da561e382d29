"""Tests of every pair of groups, with p-values adjusted for their number."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyglmr.base.factors import drop_unused_levels, make_factor
from pyglmr.base.vectors.coercion import strings
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import match_arg
from pyglmr.core.result import Result, lines
from pyglmr.core.values import matrix, unpack
from pyglmr.core.vector import Array
from pyglmr.printing.numbers import format_p_values
from pyglmr.stats.tests.checks import check_same_length, numbers
from pyglmr.stats.tests.htest import match_alternative, student_tail
from pyglmr.stats.tests.p_adjust import p_adjust
from pyglmr.stats.tests.t_test import t_test

_ADJUSTMENTS = ("holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none")


@dataclass(repr=False, eq=False)
class PairwiseTest(Result):
    method: str
    data_name: str
    p_value: pd.DataFrame
    p_adjust_method: str

    r_class = ("pairwise.htest",)
    r_fields = ("method", "data.name", "p.value", "p.adjust.method")


@mirrors("stats", "pairwise.t.test")
def pairwise_t_test(
    x: VectorLike,
    g: VectorLike,
    p_adjust_method: str = "holm",
    pool_sd: bool = True,
    *,
    alternative: str = "two.sided",
) -> PairwiseTest:
    """Compare the means of every pair of groups by t tests.

    Parameters
    ----------
    x, g
        The values, and the group of each.
    p_adjust_method
        One of the methods of `p_adjust`.
    pool_sd
        Whether all the groups share one variance. If not, the tests are Welch's.
    alternative
        "two.sided", or "less" or "greater" for the row's group against the column's.

    Returns
    -------
    PairwiseTest
        `p_value` is a matrix, filled below its diagonal.

    Examples
    --------
    >>> d = r.data("warpbreaks")
    >>> round(float(r.pairwise_t_test(d["breaks"], d["tension"]).p_value.loc["H", "L"]), 4)
    0.0015
    """
    site, side = CallSite("x", "g"), match_alternative(alternative)
    values, groups = numbers(x, "x"), drop_unused_levels(make_factor(g))
    check_same_length("'x' and 'g' must have the same length", x=len(values), g=len(groups))
    names = strings(groups.levels)
    samples = [values[(groups.data == code) & ~np.isnan(values)] for code in range(len(names))]
    df = sum(len(one) - 1 for one in samples)
    variance = sum(np.sum((one - one.mean()) ** 2) for one in samples) / df

    def test(first: Array, second: Array) -> float:
        if not pool_sd:
            return float(t_test(first, second, alternative=side).p_value)
        error = np.sqrt(variance * (1 / len(first) + 1 / len(second)))
        return student_tail((first.mean() - second.mean()) / error, df, side)

    adjustment = match_arg(p_adjust_method, _ADJUSTMENTS, "p.adjust.method")
    rows, columns = np.tril_indices(len(names) - 1)
    table = np.full((len(names) - 1,) * 2, np.nan)
    found = [test(samples[i + 1], samples[j]) for i, j in zip(rows, columns, strict=True)]
    table[rows, columns] = unpack(p_adjust(found, adjustment)).floats()
    return PairwiseTest(
        f"t tests with {'pooled' if pool_sd else 'non-pooled'} SD",
        f"{site.source('x')} and {site.source('g')}",
        matrix(table, names[1:], names[:-1], np.isnan(table)),
        adjustment,
    )


@lines.register
def _pairwise_lines(test: PairwiseTest, digits: int = 2) -> list[str]:
    p = unpack(test.p_value)
    texts = np.array(format_p_values(p.floats(), digits, na_form="-"), object)
    table = matrix(texts.reshape(p.dim or -1, order="F"), *test.p_value.axes)
    return [
        *("", f"\tPairwise comparisons using {test.method} ", "", f"data:  {test.data_name} ", ""),
        *lines(table, quote=False),
        *("", f"P value adjustment method: {test.p_adjust_method} "),
    ]
