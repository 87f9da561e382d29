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
from pyglmr.stats.model.classes import Glm


@mirrors("questionr", "odds.ratio", in_formula=True)
def odds_ratios(x: Any, level: float = 0.95, *, method: str | None = None) -> pd.DataFrame:
    """Each coefficient's exponential, with its interval and the p-value of `summary`.

    They are odds ratios for the logit link, and rate or risk ratios for the log link.
    `method` is "profile", the default but for Firth's estimates, or "wald".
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
