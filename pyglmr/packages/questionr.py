"""questionr's table of odds ratios."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, inform, match_arg
from pyglmr.core.result import lines
from pyglmr.core.values import frame, nullable
from pyglmr.printing.coefficients import coefficient_lines
from pyglmr.printing.style import marked
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.confint.confint import (
    coefficient_table,
    label_percentages,
    tails,
    usual_bounds,
    wald_bounds,
)
from pyglmr.stats.model.classes import Glm, Model


@mirrors("questionr", "odds.ratio", in_formula=True)
def odds_ratios(x: Model, level: float = 0.95, *, method: str | None = None) -> pd.DataFrame:
    """Give each coefficient's exponential, with its interval and the p-value of `summary`.

    They are odds ratios for the logit link, and rate or risk ratios for the log link.

    Parameters
    ----------
    x
        A glm with the logit or the log link.
    level
        The confidence level.
    method
        "profile" or "wald". The default is "profile", except for Firth's estimates.

    Returns
    -------
    DataFrame
        A row for each coefficient, with the ratio, its two limits and the p-value.

    Examples
    --------
    >>> m = r.glm("low ~ smoke", family="binomial", data=r.data("birthwt"))
    >>> r.odds_ratios(m, method="wald")
                     OR   2.5 % 97.5 %         p
    (Intercept) 0.33721 0.22137 0.5137 4.142e-07 ***
    smoke       2.02194 1.08066 3.7831   0.02762 *
    ---
    Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1
    """
    model = fitted_model(x, "odds_ratios")
    if not isinstance(model, Glm) or model.family.link not in ("logit", "log"):
        raise PyglmrError(
            f"exponentials are ratios only for the logit and log links, not {model.family.link}"
        )
    default = "wald" if model.method == "firth" else "profile"
    every, table = np.arange(model.problem.width), coefficient_table(model)
    if match_arg(method or default, ("profile", "wald"), "method") == "wald":
        bounds = wald_bounds(model, every, ndtri(tails(level)))
    else:
        inform("Waiting for profiling to be done...")
        bounds = usual_bounds(model, every, level)
    with np.errstate(over="ignore"):
        values = [np.exp(table[:, 0]), *np.exp(bounds).T, table[:, 3]]
    names = ["OR" if model.family.link == "logit" else "RR", *label_percentages(level), "p"]
    columns = dict(zip(names, map(nullable, values), strict=True))
    return marked(frame(columns, model.column_names), r_class="odds.ratio")


@lines.register("odds.ratio")
def _odds_ratio_lines(table: pd.DataFrame, **options: Any) -> list[str]:
    return coefficient_lines(table, has_Pvalue=True, **options)
