"""car's `outlierTest`: Bonferroni tests of the studentized residuals."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtr

from pyglmr.base.arithmetic.maths import signif
from pyglmr.core.catalogue import mirrors
from pyglmr.core.result import Result, lines
from pyglmr.core.values import frame, named, nullable
from pyglmr.printing.numbers import format_number
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.influence.influence import rstudent
from pyglmr.stats.model.classes import Glm, Model


@dataclass(repr=False, eq=False)
class OutlierTest(Result):
    rstudent: pd.Series
    p: pd.Series
    bonf_p: pd.Series
    signif: bool
    cutoff: float

    r_class = ("outlierTest",)
    r_fields = ("rstudent", "p", "bonf.p", "signif", "cutoff")


@mirrors("car", "outlierTest", in_formula=True)
def outlier_test(
    model: Model, cutoff: float = 0.05, n_max: int = 10, order: bool = True
) -> OutlierTest:
    """Test the largest studentized residuals, with Bonferroni's correction.

    Parameters
    ----------
    model
        A fitted model.
    cutoff
        Rows are reported if their corrected p-value is at most this.
    n_max
        The most rows to report.
    order
        Whether the most extreme rows come first.

    Returns
    -------
    OutlierTest
        `rstudent`, `p` and `bonf_p` for the rows found or, if `signif` is false, for the most
        extreme row.

    Examples
    --------
    >>> cars = r.data("cars")
    >>> r.outlier_test(r.lm("dist ~ speed", data=cars))
    No Studentized residuals with Bonferroni p < 0.05
    Largest |rstudent|:
       rstudent unadjusted p-value Bonferroni p
    49 3.184993          0.0025707      0.12853
    """
    fit = fitted_model(model, "outlier_test")
    residuals = rstudent(fit).astype(float).dropna()
    tails = -np.abs(residuals.to_numpy())
    p = 2 * (ndtr(tails) if isinstance(fit, Glm) else stdtr(fit.df_residual - 1, tails))
    adjusted = len(p) * p
    rows = np.argsort(adjusted, kind="stable") if order else np.arange(len(p))
    rows = rows[adjusted[rows] <= cutoff][: int(n_max)]
    if not (is_found := bool(len(rows))):
        rows = tails.argmin(keepdims=True)
    names = residuals.index[rows]
    return OutlierTest(
        residuals.iloc[rows], named(p[rows], names), named(adjusted[rows], names), is_found, cutoff
    )


@lines.register
def _outlier_lines(test: OutlierTest, digits: int = 5) -> list[str]:
    columns = {
        "rstudent": test.rstudent,
        "unadjusted p-value": signif(test.p, digits),
        "Bonferroni p": signif(nullable(test.bonf_p.where(test.bonf_p <= 1).to_numpy()), digits),
    }
    none = [
        f"No Studentized residuals with Bonferroni p < {format_number(test.cutoff)}",
        "Largest |rstudent|:",
    ]
    return [*([] if test.signif else none), *lines(frame(columns, test.p.index))]
