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
from pyglmr.stats.generics import ModelLike, missing_method, require_model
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
def coef(object: ModelLike | Result | List, complete: bool = True) -> pd.Series | pd.DataFrame:
    """Give a model's coefficients, or the table of its summary.

    Parameters
    ----------
    object
        A fitted model, or its summary.
    complete
        Whether to keep the aliased coefficients, which are NA.

    Returns
    -------
    Series or DataFrame
        The estimates by name. For a summary, also their errors and tests.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.coef(m).round(3).to_dict()
    {'(Intercept)': 12.04, 'wt': -4.024}
    """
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
def vcov(
    object: ModelLike | ModelSummary, complete: bool = True, *, dispersion: float | None = None
) -> pd.DataFrame:
    """Give the covariance matrix of a model's estimates.

    Parameters
    ----------
    object
        A fitted model, or the summary of a glm or a linear model.
    complete
        Whether aliased coefficients keep their rows and columns, which are NA.
    dispersion
        A known dispersion to use in place of the model's.

    Returns
    -------
    DataFrame
        A row and a column for each coefficient.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.vcov(m).round(3)
                 (Intercept)     wt
    (Intercept)       20.337 -6.423
    wt                -6.423  2.063
    """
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
def fitted(object: ModelLike | List, *, type: str = "response") -> Any:
    """Give the fitted means of a model's own rows.

    Parameters
    ----------
    object
        A fitted model of any kind.
    type
        "response", or "probs" for classes. R takes any word here and ignores it.

    Returns
    -------
    Series
        With `na_action="exclude"`, the rows left out are NA. A `polr` gives a frame of
        probabilities.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.fitted(m).iloc[:2].round(3).tolist()
    [0.817, 0.616]
    """
    if type not in ("response", "probs"):
        raise Unsupported(f'fitted gives means, even in R with type = "{type}": use predict')
    if isinstance(object, List):
        return field(object, "fitted")
    if isinstance(object, EditedModel) and "na.action" not in object.changes:
        return object.unedited.padded(object.fitted_values)
    model: Any = require_model(object, "fitted")
    if not hasattr(model.__class__, "fitted_values"):
        raise missing_method(model, "fitted")
    return model.padded(model.fitted_values.copy())


@mirrors("stats", "residuals", "resid", in_formula=True, returns="doubles")
@generic
def residuals(object: Model, type: str | None = None) -> Any:
    """Give a model's residuals.

    Parameters
    ----------
    object
        A glm or a linear model.
    type
        "deviance" (a glm's default), "pearson", "working" (a linear model's), "response" or
        "partial".

    Returns
    -------
    Series or DataFrame
        One for each row. Partial residuals have a column for each term.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.residuals(m, "pearson").iloc[:2].round(3).tolist()
    [0.473, 0.79]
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
def deviance(object: ModelLike | List) -> float:
    """Give a model's deviance: for a linear model, its residual sum of squares.

    Parameters
    ----------
    object
        A fitted model of any kind.

    Returns
    -------
    float
        The residual deviance.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> round(r.deviance(m), 3)
    19.176
    """
    if isinstance(object, List):
        return field(object, "deviance")
    return require_model(object, "deviance").deviance


@mirrors("stats", "df.residual", in_formula=True)
@generic
def df_residual(object: ModelLike) -> int:
    """Give a model's residual degrees of freedom.

    Parameters
    ----------
    object
        A fitted model of any kind.

    Returns
    -------
    int
        The number of observations, less that of the parameters.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.df_residual(m)
    30
    """
    return as_count(require_model(object, "df_residual").df_residual)


@mirrors("stats", "nobs", in_formula=True, returns="positive count")
@generic
def nobs(object: ModelLike) -> int:
    """Count the observations that a model was fitted to.

    Parameters
    ----------
    object
        A fitted model of any kind.

    Returns
    -------
    int
        The complete rows of positive weight. For `polr`, the sum of the weights.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.nobs(m)
    32
    """
    return as_count(require_model(object, "nobs").observation_count)


@mirrors("stats", "sigma", in_formula=True, returns="double")
def sigma(object: Model) -> float:
    """Give the root of a model's dispersion.

    Parameters
    ----------
    object
        A glm or a linear model.

    Returns
    -------
    float
        For a linear model, the residual standard error.

    Examples
    --------
    >>> m = r.lm("mpg ~ wt", r.data("mtcars"))
    >>> round(r.sigma(m), 3)
    3.046
    """
    return float(np.sqrt(estimated_dispersion(fitted_model(object, "sigma"))))


@mirrors("stats", "weights", in_formula=True)
def weights(object: Model, type: str = "prior") -> Any:
    """Give a model's weights.

    Parameters
    ----------
    object
        A glm or a linear model.
    type
        "prior" for those of the call, or "working" for those of a glm's last iteration.

    Returns
    -------
    Series, array or None
        One for each row; None for a linear model without weights.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.weights(m, "working").iloc[:2].round(3).tolist()
    [0.149, 0.237]
    """
    model: Any = fitted_model(object, "weights")
    working = match_arg(type, ("prior", "working"), "type") == "working"
    held = model.weights if working or not isinstance(model, Glm) else model.prior_weights
    return None if held is None else model.padded(held.copy())


@mirrors("stats", "family", in_formula=True)
def family(object: Model) -> Family:
    """Give a model's family.

    Parameters
    ----------
    object
        A glm or a linear model.

    Returns
    -------
    Family
        It has the names `family` and `link`, and functions such as `linkinv` and `variance`.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.family(m).link
    'logit'
    """
    return fitted_model(object, "family").family


def as_count(number: float) -> Any:
    """An integer, unless weights that are not whole have made it a fraction."""
    return Integer(number) if number == int(number) else number
