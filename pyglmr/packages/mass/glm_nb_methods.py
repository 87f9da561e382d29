"""The `summary`, `anova` and `simulate` of a `glm.nb`."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.summary import summary
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.result import lines
from pyglmr.packages.mass.anova_tables import compare_likelihoods
from pyglmr.packages.mass.glm_nb import NegativeBinomial
from pyglmr.packages.mass.rnegbin import rnegbin
from pyglmr.printing.numbers import format_numbers
from pyglmr.printing.rounding import to_decimals
from pyglmr.stats.anova.anova import anova, anova_glm, require_same_size
from pyglmr.stats.model.text import glm_summary_lines
from pyglmr.stats.simulate import Sampler, find_sampler
from pyglmr.stats.summary_glm import SUMMARY_NAMES, GlmSummary


class NegativeBinomialSummary(GlmSummary):
    r_class = ("summary.negbin", "summary.glm")
    r_fields = (*GlmSummary.r_fields, "theta", "SE.theta", "twologlik", "th.warn")

    @property
    def r_names(self) -> tuple[str, ...]:
        return self.model.present(f"{SUMMARY_NAMES} theta SE.theta twologlik")

    def __getattr__(self, name: str) -> Any:
        own = name in ("theta", "se_theta", "twologlik", "th_warn")
        return getattr(self.model, name) if own else super().__getattr__(name)


@summary.register
def summary_negbin(
    object: NegativeBinomial, dispersion: float | None = 1, correlation: bool = False
) -> NegativeBinomialSummary:
    return NegativeBinomialSummary(object, float(dispersion or 1), False, correlation)


@lines.register
def _negbin_summary_lines(fit: NegativeBinomialSummary, **options: Any) -> list[str]:
    places = max(2 - math.floor(math.log10(fit.se_theta)), 0) if 0 < fit.se_theta < math.inf else 0
    theta, error, likelihood = (
        format_numbers([to_decimals(value, decimals)], nsmall=places)[0]
        for value, decimals in ((fit.theta, places), (fit.se_theta, places), (fit.twologlik, 3))
    )
    return [
        *glm_summary_lines(fit, **options),
        *("", f"              Theta:  {theta} ", f"          Std. Err.:  {error} "),
        *([f"Warning while fitting theta: {fit.th_warn} "] if fit.th_warn else []),
        *("", f" 2 x log-likelihood:  {likelihood} "),
    ]


@anova.register
def anova_negbin(object: NegativeBinomial, *others: Any, test: str = "Chisq") -> pd.DataFrame:
    """For one model theta is held fixed; between models, each has its own."""
    if not others:
        warn("tests made without re-estimating 'theta'")
        return anova_glm(object, test=test)
    if test != "Chisq":
        warn("only Chi-squared LR tests are implemented")
    if not all(isinstance(other, NegativeBinomial) for other in others):
        raise PyglmrError('not all objects are of class "negbin": for other models, use lrtest')
    models = sorted([object, *others], key=lambda model: -model.df_residual)
    require_same_size([model.census.rows for model in models])
    likelihoods = np.array([model.twologlik for model in models])
    columns = {
        "theta": [model.theta for model in models],
        "Resid. df": np.array([model.df_residual for model in models]),
        "   2 x log-lik.": likelihoods,
    }
    return compare_likelihoods(models, columns, likelihoods, "   df", "Negative Binomial Models")


@find_sampler.register
def _find_negbin_sampler(model: NegativeBinomial) -> Sampler:
    return lambda _, mu, weights: rnegbin(len(mu), mu, model.theta)
