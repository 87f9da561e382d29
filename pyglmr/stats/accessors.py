"""R's small functions on a fitted model."""

from __future__ import annotations

from copy import copy
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.indexing.brackets import field
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported, match_arg, warn
from pyglmr.core.generics import generic
from pyglmr.core.lists import List
from pyglmr.core.result import Result
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Integer
from pyglmr.fitting import rowwise
from pyglmr.fitting.families import Family
from pyglmr.stats.generics import missing_method, require_model
from pyglmr.stats.model.classes import Glm, Model, model_covariance
from pyglmr.stats.model.edited import EditedModel
from pyglmr.stats.predict import term_contributions
from pyglmr.stats.summary_glm import ModelSummary, deviance_residuals, estimated_dispersion

_RESIDUALS = {
    "pearson": rowwise.pearson_residuals,
    "working": rowwise.working_residuals,
    "response": rowwise.response_residuals,
}


def fitted_model(value: object, function: str) -> Model:
    """`value`, once it is known to be a glm or a linear model."""
    if not isinstance(model := require_model(value, function), Model):
        raise missing_method(model, function)
    return model


@mirrors("stats", "coef", "coefficients", in_formula=True, returns="doubles")
@generic
def coef(object: Any, complete: bool = True) -> Any:
    if isinstance(object, List):
        return field(object, "coefficients")
    is_summary = isinstance(object, Result) and object.r_class[0].startswith("summary.")
    if is_summary or (isinstance(object, EditedModel) and complete):
        return copy(object.field("coefficients"))
    return pd.Series(require_model(object, "coef").coefficients)


@coef.register
def _coef_irls(object: Model, complete: bool = True) -> pd.Series:
    if complete:
        return object.per_column(object.fit.beta)
    return pd.Series(object.fit.beta, object.column_names)[~object.aliased]


@coef.register
def _coef_summary(object: ModelSummary, complete: bool = True) -> pd.DataFrame:
    return object.coefficients


@mirrors("stats", "vcov", in_formula=True, returns="matrix")
@generic
def vcov(object: Any, complete: bool = True, *, dispersion: float | None = None) -> pd.DataFrame:
    model = require_model(object, "vcov")
    if dispersion is not None:
        raise Unsupported(f"a {model.r_class[0]} model has no 'dispersion'")
    return model.covariance


@vcov.register(Model)
@vcov.register(ModelSummary)
def _vcov_irls(
    object: Model | ModelSummary, complete: bool = True, *, dispersion: float | None = None
) -> pd.DataFrame:
    model = object.model if isinstance(object, ModelSummary) else object
    scale = object.dispersion if dispersion is None else dispersion
    return model_covariance(model, scale, complete)


@mirrors("stats", "fitted", "fitted.values", in_formula=True)
@generic
def fitted(object: Any) -> Any:
    """The fitted means."""
    if isinstance(object, List):
        return field(object, "fitted")
    if isinstance(object, EditedModel) and "na.action" not in object.changes:
        return object.unedited.padded(object.fitted_values)
    model: Any = require_model(object, "fitted")
    if not hasattr(type(model), "fitted_values"):
        raise missing_method(model, "fitted")
    return model.padded(model.fitted_values.copy())


@mirrors("stats", "residuals", "resid", in_formula=True, returns="doubles")
@generic
def residuals(object: Any, type: str | None = None) -> Any:
    """Residuals of a `type`: "deviance" (a glm's default), "pearson", "working" (an lm's),
    "response", or "partial", which has a column for each term.
    """
    model = fitted_model(object, "residuals")
    default = "deviance" if isinstance(model, Glm) else "working"
    kind = match_arg(type or default, ["deviance", *_RESIDUALS, "partial"], "type")
    if kind == "partial":
        terms = unpack(term_contributions(model))
        partial = terms.grid() + model.residuals.to_numpy()[:, None]
        return model.padded(pack(terms.like(partial.ravel("F"))))
    if kind == "deviance":
        return deviance_residuals(model)
    values = model.per_row(_RESIDUALS[kind], model.fit.beta)
    # The mean of a row of weight zero may be out of range, and its variance negative.
    if kind == "pearson" and isinstance(values, pd.Series) and values.hasnans:
        warn("NaNs produced")
    return model.padded(values)


@mirrors("stats", "deviance", in_formula=True, returns="double")
@generic
def deviance(object: Any) -> float:
    """The deviance; for a linear model, the residual sum of squares."""
    if isinstance(object, List):
        return field(object, "deviance")
    return require_model(object, "deviance").deviance


@mirrors("stats", "df.residual", in_formula=True)
@generic
def df_residual(object: Any) -> int:
    """The residual degrees of freedom."""
    return as_count(require_model(object, "df_residual").df_residual)


@mirrors("stats", "nobs", in_formula=True, returns="positive count")
@generic
def nobs(object: Any) -> int:
    """The number of rows of positive weight."""
    return as_count(require_model(object, "nobs").observation_count)


@mirrors("stats", "sigma", in_formula=True, returns="double")
def sigma(object: Any) -> float:
    """The root of the dispersion."""
    return float(np.sqrt(estimated_dispersion(fitted_model(object, "sigma"))))


@mirrors("stats", "weights", in_formula=True)
def weights(object: Any, type: str = "prior") -> Any:
    """A model's "prior" weights, or a glm's "working" ones."""
    model: Any = fitted_model(object, "weights")
    working = match_arg(type, ("prior", "working"), "type") == "working"
    held = model.weights if working or not isinstance(model, Glm) else model.prior_weights
    return None if held is None else model.padded(held.copy())


@mirrors("stats", "family", in_formula=True)
def family(object: Any) -> Family:
    """A model's family."""
    return fitted_model(object, "family").family


def as_count(number: float) -> Any:
    """An integer, unless weights that are not whole have made it a fraction."""
    return Integer(number) if number == int(number) else number
