"""The adapters for the results of scipy's tests."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.parity.foreign.adapters import INTERCEPT, Fit, HypothesisTest, adapter

# Their statistic is the one that R gives.
_AS_IN_R = (
    *("TtestResult", "Ttest_indResult", "Chi2ContingencyResult", "Power_divergenceResult"),
    *("MannwhitneyuResult", "KruskalResult", "ShapiroResult", "F_onewayResult", "KstestResult"),
    *("BartlettResult", "LeveneResult", "FriedmanchisquareResult"),
)
# Theirs is another: a correlation, an odds ratio, a proportion or the smaller sum of ranks.
_OTHER_STATISTIC = ("PearsonRResult", "SignificanceResult", "BinomTestResult", "WilcoxonResult")


@adapter(*(f"scipy.{name}" for name in (*_AS_IN_R, *_OTHER_STATISTIC)))
def read_test(result: Any) -> HypothesisTest | None:
    if np.size(result.pvalue) != 1:
        return None
    find_interval = getattr(result, "confidence_interval", getattr(result, "proportion_ci", None))
    low, high = find_interval(0.95) if find_interval else (None, None)
    is_as_in_r = type(result).__name__ in _AS_IN_R
    return HypothesisTest(
        p_value=result.pvalue,
        statistic=result.statistic if is_as_in_r else None,
        estimate=None if is_as_in_r else result.statistic,
        df=getattr(result, "df", getattr(result, "dof", None)),
        interval=None if low is None or high is None else (low, high),
    )


@adapter("scipy.LinregressResult")
def read_line(line: Any) -> Fit:
    return Fit(
        terms=[INTERCEPT, ""],
        estimates=[line.intercept, line.slope],
        standard_errors=[line.intercept_stderr, line.stderr],
        family="gaussian",
        link="identity",
        measures={"r.squared": line.rvalue**2},
    )
