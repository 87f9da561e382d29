"""The adapter for statsmodels' fits."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.parity.foreign.adapters import Fit, adapter

_FAMILIES = {
    "Binomial": "binomial",
    "Poisson": "poisson",
    "Gaussian": "gaussian",
    "Gamma": "Gamma",
    "InverseGaussian": "inverse.gaussian",
}
_LINKS = {"inversepower": "inverse", "inversesquared": "1/mu^2", "cauchy": "cauchit"}
# The family and link of each model that is not a `GLM`.
_MODELS = {
    "OLS": ("gaussian", "identity"),
    "WLS": ("gaussian", "identity"),
    "Logit": ("binomial", "logit"),
    "Probit": ("binomial", "probit"),
    "Poisson": ("poisson", "log"),
    "NegativeBinomial": ("negative.binomial", "log"),
    "NegativeBinomialP": ("negative.binomial", "log"),
}
_OF_SEVERAL_LEVELS = ("MNLogit", "OrderedModel")
# statsmodels' name for each of R's measures.
_MEASURES = {
    "df.residual": "df_resid",
    "nobs": "nobs",
    "deviance": "deviance",
    "null.deviance": "null_deviance",
    "dispersion": "scale",
    "aic": "aic",
    "logLik": "llf",
}
_LEAST_SQUARES = {
    "deviance": "ssr",
    "r.squared": "rsquared",
    "adj.r.squared": "rsquared_adj",
    "fstatistic": "fvalue",
    "f.p.value": "f_pvalue",
}


@adapter("statsmodels.ResultsWrapper")
def read_results(results: Any) -> Fit | None:
    if np.ndim(getattr(results, "params", 0)) == 0:
        return None
    model, kind = results.model, type(results.model).__name__
    estimates = np.asarray(results.params, float).ravel("F")
    family, link = _MODELS.get(kind, ("", ""))
    if hasattr(model, "family"):
        name, link = type(model.family).__name__, type(model.family.link).__name__.lower()
        family = "negative.binomial" if name == "NegativeBinomial" else _FAMILIES.get(name, name)
        link = _LINKS.get(link, link)
    names = _MEASURES | (_LEAST_SQUARES if kind in ("OLS", "WLS") else {})
    measures = {ours: _read_number(results, theirs) for ours, theirs in names.items()}
    measures["df.null"] = measures["nobs"] - 1
    measures["df.model"] = _read_number(results, "df_model")
    measures["sigma"] = np.sqrt(measures["dispersion"])
    kept, has_errors = slice(None), hasattr(results, "bse")
    # The discrete models' `fittedvalues` are linear predictors.
    fitted = results.predict() if has_errors and (kind in _MODELS or kind == "GLM") else None
    if kind.startswith("NegativeBinomial"):
        # Its last parameter is no coefficient, but the inverse of R's theta.
        kept, measures["theta"] = slice(-1), 1 / estimates[-1]
        measures["twologlik"] = 2 * measures["logLik"]
    if kind in _OF_SEVERAL_LEVELS:
        fitted = np.ravel(results.predict(), "F")
    if kind == "OrderedModel":
        # Its last parameters are the cut points, which its probabilities restate.
        kept = slice(model.k_vars)
    if kind in ("Logit", "Probit", *_OF_SEVERAL_LEVELS):
        measures["deviance"] = -2 * measures["logLik"]
        measures["null.deviance"] = -2 * _read_number(results, "llnull")
    return Fit(
        terms=_name_terms(results, len(estimates))[kept],
        estimates=estimates[kept],
        standard_errors=np.ravel(results.bse, "F")[kept] if has_errors else None,
        p_values=np.ravel(results.pvalues, "F")[kept] if has_errors else None,
        fitted=fitted,
        family=family,
        link=link,
        measures={name: value for name, value in measures.items() if np.isfinite(value)},
    )


def _read_number(results: Any, name: str) -> float:
    try:
        return float(getattr(results, name))
    except (AttributeError, NotImplementedError, TypeError, ValueError):
        return np.nan


def _name_terms(results: Any, count: int) -> list[str]:
    """Fitted on arrays, statsmodels calls the columns x1, x2 and so on, whatever they hold."""
    if np.ndim(results.params) == 1 and hasattr(results.params, "index"):
        return [name if isinstance(name, str) else "" for name in results.params.index]
    return [""] * count
