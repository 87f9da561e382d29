"""What each row does to a fit: leverages, scaled residuals and the effects of leaving it out.

They are the one-step approximations of Pregibon (1981) and Williams (1987), exact for `lm`.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import match_arg
from pyglmr.core.lists import List
from pyglmr.fitting import rowwise
from pyglmr.stats.influence.cases import Cases, label_rows
from pyglmr.stats.influence.leverage import (
    blank_infinite,
    compute_cooks,
    is_lazy,
    measure_lazily,
    standardised,
)
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.summary_glm import estimated_dispersion


def _list_influence(cases: Cases, do_coef: bool, name: str) -> dict[str, Any]:
    fields = {"hat": cases.of_deviance(cases.hat, blank=False)}
    if do_coef:
        fields["coefficients"] = cases.by_coefficient(cases.coefficient_changes())
    fields["sigma"] = cases.of_deviance(cases.sigma, blank=False)
    return fields | {name: cases.of_deviance(cases.residuals)}


@mirrors("stats", "influence", in_formula=True, returns="list")
def influence(model: Model, do_coef: bool = True) -> List:
    """Give what the measures of influence are computed from.

    Parameters
    ----------
    model
        A glm or a linear model.
    do_coef
        Whether to compute `coefficients`, the changes that `dfbeta` gives.

    Returns
    -------
    List
        `hat`, `coefficients`, `sigma` without each row, and residuals: `dev_res` and `pear_res` for
        a glm, `wt_res` for a linear model. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.lm("mpg ~ wt", r.data("mtcars"))
    >>> r.influence(m).sigma.iloc[:2].round(3).tolist()
    [3.067, 3.093]
    """
    cases = Cases(model, "influence")
    if not cases.is_glm:
        return List(_list_influence(cases, do_coef, "wt.res"))
    return List(
        _list_influence(cases, do_coef, "dev.res") | {"pear.res": cases.series(cases.pearson)}
    )


@mirrors("stats", "lm.influence", in_formula=True, returns="list")
def lm_influence(model: Model, do_coef: bool = True) -> List:
    """Give what the measures of influence are computed from, under a linear model's names.

    Parameters
    ----------
    model
        A glm or a linear model.
    do_coef
        Whether to compute `coefficients`, the changes that `dfbeta` gives.

    Returns
    -------
    List
        `hat`, `coefficients`, `sigma` without each row, and `wt_res`. Rows of weight zero are left
        out.

    Examples
    --------
    >>> m = r.lm("mpg ~ wt", r.data("mtcars"))
    >>> r.lm_influence(m).hat.iloc[:2].round(3).tolist()
    [0.043, 0.035]
    """
    return List(_list_influence(Cases(model, "lm_influence"), do_coef, "wt.res"))


@mirrors("stats", "hatvalues", in_formula=True, returns="doubles")
def hatvalues(model: Model, infl: List | None = None) -> pd.Series:
    """Give each row's leverage: how much its own response weighs in its fitted value.

    Parameters
    ----------
    model
        A glm or a linear model.
    infl
        The model's own `influence`, which R takes to save time. It changes nothing.

    Returns
    -------
    Series
        They lie between 0 and 1, and add up to the rank. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.hatvalues(m).iloc[:2].round(4).tolist()
    [0.1258, 0.1082]
    """
    if infl is None and is_lazy(model):
        return measure_lazily(model)
    cases = Cases(model, "hatvalues", infl)
    return cases.of_deviance(cases.hat, blank=False)


@mirrors("stats", "cooks.distance", in_formula=True, returns="doubles")
def cooks_distance(model: Model, infl: List | None = None) -> pd.Series:
    """Give Cook's distances: how far the coefficients move when each row is left out.

    Parameters
    ----------
    model
        A glm or a linear model.
    infl
        The model's own `influence`, which R takes to save time. It changes nothing.

    Returns
    -------
    Series
        One for each row. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.cooks_distance(m).iloc[:2].round(4).tolist()
    [0.0184, 0.0424]
    """
    if infl is None and is_lazy(model):
        scale = estimated_dispersion(model) * model.rank
        return measure_lazily(model, compute_cooks, rowwise.pearson_residuals, scale)
    cases = Cases(model, "cooks_distance", infl)
    return (cases.series if cases.is_glm else cases.in_places)(cases.cooks_distances())


@mirrors("stats", "rstandard", in_formula=True, returns="doubles")
def rstandard(model: Model, infl: List | None = None, *, type: str | None = None) -> pd.Series:
    """Give the residuals, scaled to a variance of 1.

    Parameters
    ----------
    model
        A glm or a linear model.
    infl
        The model's own `influence`, which R takes to save time. It changes nothing.
    type
        For a glm, "deviance" or "pearson". For a linear model, "sd.1", or "predictive" for the
        errors of leave-one-out prediction.

    Returns
    -------
    Series
        One for each row. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.rstandard(m).iloc[:2].round(4).tolist()
    [0.6796, 1.0428]
    """
    kinds = ("deviance", "pearson") if isinstance(model, Glm) else ("sd.1", "predictive")
    kind = match_arg(type or kinds[0], kinds, "type")
    if infl is None and is_lazy(model) and kind != "predictive":
        raw = rowwise.deviance_residuals if kind == "deviance" else rowwise.pearson_residuals
        return measure_lazily(model, standardised, raw, estimated_dispersion(model))
    cases = Cases(model, "rstandard", infl)
    if kind == "predictive":
        return cases.series(np.where(cases.hat < 1, cases.deleted, np.nan))
    if kind == "pearson":
        return cases.series(cases.standardised(cases.pearson, estimated_dispersion(model)))
    cases.warn_of_negative_variances()
    return cases.of_deviance(cases.standardised(cases.residuals, estimated_dispersion(model)))


@mirrors("stats", "rstudent", in_formula=True, returns="doubles")
def rstudent(model: Model, infl: List | None = None) -> pd.Series:
    """Give the residuals, each scaled by the dispersion of the other rows.

    Parameters
    ----------
    model
        A glm or a linear model.
    infl
        The model's own `influence`, which R takes to save time. It changes nothing.

    Returns
    -------
    Series
        One for each row. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.rstudent(m).iloc[:2].round(4).tolist()
    [0.6602, 1.0225]
    """
    cases = Cases(model, "rstudent", infl)
    e, hat = cases.residuals, cases.hat
    if not cases.is_glm:
        return cases.series(cases.standardised(e, cases.sigma**2))
    with np.errstate(all="ignore"):
        likelihood = blank_infinite(
            np.sign(e) * np.sqrt(e * e + hat * cases.pearson**2 / (1 - hat))
        )
        fixed = model.family.family in ("binomial", "poisson")
        return cases.series(likelihood if fixed else likelihood / cases.sigma)


@mirrors("stats", "dfbeta", in_formula=True)
def dfbeta(model: Model, infl: List | None = None) -> pd.DataFrame:
    """Give each coefficient less its estimate without each row.

    Parameters
    ----------
    model
        A glm or a linear model.
    infl
        The model's own `influence`, which R takes to save time. It changes nothing.

    Returns
    -------
    DataFrame
        A column for each coefficient. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.dfbeta(m).iloc[0].round(4).to_dict()
    {'(Intercept)': 0.9855, 'wt': -0.2859}
    """
    cases = Cases(model, "dfbeta", infl)
    return cases.by_coefficient(cases.coefficient_changes())


@mirrors("stats", "dfbetas", in_formula=True)
def dfbetas(model: Model, infl: List | None = None) -> pd.DataFrame:
    """Give how many standard errors each coefficient moves when each row is left out.

    Parameters
    ----------
    model
        A glm or a linear model.
    infl
        The model's own `influence`, which R takes to save time. It changes nothing.

    Returns
    -------
    DataFrame
        A column for each coefficient. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.dfbetas(m).iloc[0].round(4).to_dict()
    {'(Intercept)': 0.272, 'wt': -0.2477}
    """
    cases = Cases(model, "dfbetas", infl)
    return cases.by_coefficient(cases.coefficient_changes(standardised=True))


@mirrors("stats", "dffits", in_formula=True)
def dffits(model: Model, infl: List | None = None) -> pd.Series:
    """Give how many standard errors each fitted value moves when its row is left out.

    Parameters
    ----------
    model
        A glm or a linear model.
    infl
        The model's own `influence`, which R takes to save time. It changes nothing.

    Returns
    -------
    Series
        One for each row. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.dffits(m).iloc[:2].round(4).tolist()
    [0.3209, 0.4598]
    """
    cases = Cases(model, "dffits", infl)
    return cases.in_places(cases.dffits(cases.placed_residuals()))


@mirrors("stats", "covratio", in_formula=True)
def covratio(model: Model, infl: List | None = None) -> pd.Series:
    """Give the determinant of the coefficients' covariance without each row, over that with it.

    Parameters
    ----------
    model
        A glm or a linear model.
    infl
        The model's own `influence`, which R takes to save time. It changes nothing.

    Returns
    -------
    Series
        One for each row. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.covratio(m).iloc[:2].round(4).tolist()
    [1.1659, 1.0677]
    """
    cases = Cases(model, "covratio", infl)
    df, t = model.df_residual, cases.standardised(cases.placed_residuals(), cases.sigma**2)
    with np.errstate(all="ignore"):
        ratios = 1 / ((1 - cases.hat) * ((df - 1 + t * t) / df) ** model.rank)
    return label_rows(ratios, cases.index, cases.places[1])
