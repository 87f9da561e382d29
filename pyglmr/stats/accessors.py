"""R's small functions on a fitted model."""

from __future__ import annotations

from copy import copy
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.indexing.brackets import field
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg, warn
from pyglmr.core.lists import List
from pyglmr.core.values import is_atomic, matrix, pack, unpack
from pyglmr.core.vector import Integer
from pyglmr.fitting import rowwise
from pyglmr.fitting.families import Family
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.model.edited import EditedModel
from pyglmr.stats.predict import term_contributions
from pyglmr.stats.summary_glm import ModelSummary, deviance_residuals, estimated_dispersion

_RESIDUALS = {
    "pearson": rowwise.pearson_residuals,
    "working": rowwise.working_residuals,
    "response": rowwise.response_residuals,
}


def fitted_model(value: Any, function: str) -> Model:
    """`value`, once it is known to be a model."""
    if isinstance(value, EditedModel):
        value.refuse(function)
    if not isinstance(value, Model):
        in_r = " ($ operator is invalid for atomic vectors)" * is_atomic(value)
        raise PyglmrError(f"{function} needs a fitted model, not {type(value).__name__}{in_r}")
    return value


@mirrors("stats", "coef", "coefficients", in_formula=True, returns="doubles")
def coef(object: Any, complete: bool = True) -> Any:
    """A model's coefficients, NA where aliased unless not `complete`; or a summary's table."""
    if isinstance(object, ModelSummary):
        return object.coefficients
    if isinstance(object, List):
        return field(object, "coefficients")
    if isinstance(object, EditedModel) and complete:
        return copy(object.coefficients)
    model = fitted_model(object, "coef")
    if complete:
        return model.per_column(model.fit.beta)
    return pd.Series(model.fit.beta, model.column_names)[~model.aliased]


@mirrors("stats", "vcov", in_formula=True, returns="matrix")
def vcov(object: Any, complete: bool = True, *, dispersion: float | None = None) -> pd.DataFrame:
    """The coefficients' covariance matrix."""
    summary = object if isinstance(object, ModelSummary) else None
    model = summary.model if summary else fitted_model(object, "vcov")
    scale = (summary or model).dispersion if dispersion is None else dispersion
    return model_covariance(model, scale, complete)


def model_covariance(model: Model, dispersion: float, complete: bool) -> pd.DataFrame:
    values, names, aliased = (
        dispersion * model.fit.cholesky.covariance,
        model.column_names,
        model.aliased,
    )
    if complete:
        return matrix(values, names, names, aliased | aliased[:, None] if aliased.any() else None)
    return matrix(values[np.ix_(~aliased, ~aliased)], names[~aliased], names[~aliased])


@mirrors("stats", "fitted", "fitted.values", in_formula=True)
def fitted(object: Any) -> Any:
    """The fitted means."""
    if isinstance(object, List):
        return field(object, "fitted")
    if isinstance(object, EditedModel) and "na.action" not in object.changes:
        return object.unedited.padded(object.fitted_values)
    model = fitted_model(object, "fitted")
    return model.padded(model.fitted_values.copy())


@mirrors("stats", "residuals", "resid", in_formula=True, returns="doubles")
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
def deviance(object: Any) -> float:
    """The deviance; for a linear model, the residual sum of squares."""
    if isinstance(object, List):
        return field(object, "deviance")
    return fitted_model(object, "deviance").deviance


@mirrors("stats", "df.residual", in_formula=True)
def df_residual(object: Any) -> int:
    """The residual degrees of freedom."""
    return Integer(fitted_model(object, "df_residual").df_residual)


@mirrors("stats", "nobs", in_formula=True, returns="positive count")
def nobs(object: Any) -> int:
    """The number of rows of positive weight."""
    return Integer(fitted_model(object, "nobs").census.used)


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
