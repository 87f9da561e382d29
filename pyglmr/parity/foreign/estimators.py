"""The adapters for the linear models of scikit-learn and glum."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.parity.foreign.adapters import INTERCEPT, Fit, adapter, find_adapter

_POWERS = {0: "gaussian", 1: "poisson", 2: "Gamma", 3: "inverse.gaussian"}
_GLUM_FAMILIES = {
    "Binomial": "binomial",
    "Normal": "gaussian",
    "NegativeBinomial": "negative.binomial",
}


def _read_coefficients(estimator: Any, names: Any, **more: Any) -> Fit:
    slopes = np.ravel(estimator.coef_)
    is_named = names is not None and len(names) == len(slopes)
    terms = [str(name) for name in names] if is_named else [""] * len(slopes)
    intercepts = np.ravel(estimator.intercept_) if estimator.fit_intercept else np.zeros(0)
    labels = [INTERCEPT] if len(intercepts) == 1 else [""] * len(intercepts)
    return Fit(terms=[*labels, *terms], estimates=np.append(intercepts, slopes), **more)


def _read_estimator(estimator: Any, **more: Any) -> Fit | None:
    if not hasattr(estimator, "coef_"):
        return None
    return _read_coefficients(estimator, getattr(estimator, "feature_names_in_", None), **more)


def _split_penalty(strength: Any, l1_share: Any) -> dict[str, float]:
    if not isinstance(strength, int | float):
        return {}
    share = l1_share if isinstance(l1_share, int | float) else 0.0
    return {"l1": strength * share, "l2": strength * (1 - share)}


@adapter("sklearn.LogisticRegression")
def read_logistic(estimator: Any) -> Fit | None:
    # Over scikit-learn's versions, the strength is spelled `penalty`, `C` or `alpha`.
    penalty, inverse = getattr(estimator, "penalty", "l2"), getattr(estimator, "C", None)
    strength = getattr(estimator, "alpha", 1.0)
    if isinstance(inverse, int | float) and inverse != 1:
        strength = 1 / inverse
    share = 1.0 if penalty == "l1" else getattr(estimator, "l1_ratio", 0.0)
    sizes = _split_penalty(0.0 if penalty is None else strength, share)
    return _read_estimator(estimator, family="binomial", link="logit", **sizes)


@adapter("sklearn.LinearRegression", "sklearn.Ridge", "sklearn.ElasticNet")
def read_least_squares(estimator: Any) -> Fit | None:
    share = getattr(estimator, "l1_ratio", None)
    sizes = _split_penalty(getattr(estimator, "alpha", 0.0), share)
    return _read_estimator(
        estimator, family="gaussian", link="identity", is_penalty_per_row=share is not None, **sizes
    )


@adapter("sklearn._GeneralizedLinearRegressor")
def read_glm(estimator: Any) -> Fit | None:
    powers = {"PoissonRegressor": 1, "GammaRegressor": 2}
    power = powers.get(type(estimator).__name__, getattr(estimator, "power", 0))
    link = getattr(estimator, "link", "auto")
    return _read_estimator(
        estimator,
        family=_POWERS.get(power, "Tweedie"),
        link=link if link != "auto" else "log" if power > 0 else "identity",
        l2=estimator.alpha,
        is_penalty_per_row=True,
    )


@adapter("glum.GeneralizedLinearRegressorBase")
def read_glum(estimator: Any) -> Fit | None:
    if not hasattr(estimator, "coef_"):
        return None
    distribution, covariance = estimator.family_instance, estimator.covariance_matrix_
    name = type(distribution).__name__.removesuffix("Distribution")
    powers = {"Poisson": 1, "Gamma": 2, "InverseGaussian": 3}
    power = powers.get(name, getattr(distribution, "power", None))
    names = estimator.feature_names_
    return _read_coefficients(
        estimator,
        None if names is None or str(names[0]).startswith("_col_") else names,
        standard_errors=None if covariance is None else np.sqrt(np.diag(covariance)),
        family=_GLUM_FAMILIES.get(name) or _POWERS.get(power or 0, "Tweedie"),
        link=type(estimator.link_instance).__name__.removesuffix("Link").lower(),
        is_penalty_per_row=True,
        **_split_penalty(getattr(estimator, "alpha", None), estimator.l1_ratio),
    )


@adapter("sklearn.Pipeline")
def read_pipeline(pipeline: Any) -> Fit | None:
    """Its last step, with the names and the units of the columns that went in."""
    read = find_adapter(pipeline[-1])
    fit = read(pipeline[-1]) if read else None
    if not isinstance(fit, Fit) or len(pipeline) == 1:
        return fit if isinstance(fit, Fit) else None
    count = np.size(pipeline[-1].coef_)
    start, estimates = len(fit.terms) - count, np.array(fit.estimates, float)
    means, spreads = np.zeros(count), np.ones(count)
    for columns, scaler in _find_scalers(pipeline[-2], slice(None)):
        means[columns] = scaler.mean_ if scaler.with_mean else 0.0
        spreads[columns] = scaler.scale_ if scaler.with_std else 1.0
    estimates[start:] /= spreads
    estimates[:start] -= estimates[start:] @ means
    terms = [*fit.terms[:start], *_name_outputs(pipeline, count)]
    return replace(fit, terms=terms, estimates=estimates, is_standardised=any(spreads != 1))


def _name_outputs(pipeline: Any, count: int) -> list[str]:
    try:
        names = pipeline[:-1].get_feature_names_out() if len(pipeline.feature_names_in_) else ()
    except (AttributeError, ValueError):
        names = ()
    # A ColumnTransformer puts the name of each of its parts first.
    return [str(name).split("__")[-1] for name in names] if len(names) == count else [""] * count


def _find_scalers(step: Any, columns: slice) -> list[tuple[slice, Any]]:
    kind = type(step).__name__
    if kind == "StandardScaler":
        return [(columns, step)]
    if kind == "Pipeline":
        return _find_scalers(step[-1], columns)
    if kind != "ColumnTransformer" or columns != slice(None):
        return []
    parts = ((step.output_indices_[name], part) for name, part, _ in step.transformers_)
    return [one for at, part in parts if at.stop > at.start for one in _find_scalers(part, at)]
