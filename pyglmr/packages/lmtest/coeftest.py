"""lmtest's `coeftest` and `coefci`: each coefficient's test and interval, for any covariance."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtr

from pyglmr.core.argument_types import RValue, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.result import lines
from pyglmr.core.values import matrix, unpack
from pyglmr.core.vector import Array, Mask
from pyglmr.packages.argument_types import CovarianceLike
from pyglmr.printing.coefficients import coefficient_lines
from pyglmr.printing.style import marked
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.confint.confint import label_bounds, positions_among
from pyglmr.stats.generics import FittedModel
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.summary_glm import estimated_dispersion
from pyglmr.stats.wald import given_covariance, wald_quantiles


def _variances(model: Model, vcov_: Any, options: dict[str, Any]) -> tuple[Array, Array]:
    """Each coefficient's variance, and the positions of those that the covariance has."""
    every = np.arange(model.problem.width)
    if options and not callable(vcov_):
        raise Unsupported(f"'{next(iter(options))}' is passed on only to a function in 'vcov_'")
    if vcov_ is None:
        return estimated_dispersion(model) * model.fit.cholesky.variances, every
    variances = np.diagonal(given_covariance(model, vcov_, **options))
    if len(variances) == model.rank:
        # A sandwich covariance has no row for an aliased coefficient.
        spread = np.full(len(every), np.nan)
        spread[~model.aliased] = variances
        return spread, every[~model.aliased]
    if len(variances) != model.problem.width:
        raise PyglmrError(f"'vcov_' must have {model.problem.width} rows and columns")
    return variances, every


def _freedom(model: Model, df: float | None) -> float:
    return (np.inf if isinstance(model, Glm) else model.df_residual) if df is None else df


@mirrors("lmtest", "coeftest", in_formula=True)
def coeftest(
    x: FittedModel, vcov_: CovarianceLike = None, df: float | None = None, **options: RValue
) -> pd.DataFrame:
    """Test each coefficient against zero, with a covariance matrix of your choice.

    Parameters
    ----------
    x
        A fitted model.
    vcov_
        The coefficients' covariance matrix, or a function that gives it from the model, such as
        `vcov_hc`. By default, the model's own.
    df
        The degrees of freedom of Student's distribution. By default a linear model has its residual
        ones, and a glm takes the normal distribution.
    **options
        Passed on to the function `vcov_`.

    Returns
    -------
    DataFrame
        Each coefficient's estimate, standard error, z or t value, and p-value.

    Examples
    --------
    >>> warpbreaks = r.data("warpbreaks")
    >>> m = r.glm("breaks ~ wool", family="poisson", data=warpbreaks)
    >>> r.coeftest(m, vcov_=r.vcov_hc(m))
    z test of coefficients:
    <BLANKLINE>
                Estimate Std. Error z value Pr(>|z|)
    (Intercept)  3.43518    0.10016 34.2964  < 2e-16 ***
    woolB       -0.20599    0.12348 -1.6682  0.09528 .
    ---
    Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1
    """
    if isinstance(x, FittedModel) and not isinstance(x, Model):
        if options or (estimates := x.coefficients).ndim > 1:
            raise Unsupported(f"coeftest on this {x.r_class[0]}: tidy gives its tests")
        given = x.covariance if vcov_ is None else vcov_(x) if callable(vcov_) else vcov_
        variances = np.diagonal(unpack(given).grid())[: len(estimates)]
        if df is None:
            df = x.df_residual if "df.residual" in x.r_fields else 0
        return _tabulate_tests(estimates.to_numpy(), variances, estimates.index, df)
    model = fitted_model(x, "coeftest")
    (variances, shown), df = _variances(model, vcov_, options), _freedom(model, df)
    names, aliased = model.column_names[shown], np.repeat(model.aliased[shown, None], 4, 1)
    return _tabulate_tests(model.fit.beta[shown], variances[shown], names, df, aliased)


def _tabulate_tests(
    beta: Array, variances: Array, names: pd.Index, df: float, aliased: Mask | None = None
) -> pd.DataFrame:
    letter = "t" if 0 < df < np.inf else "z"
    with np.errstate(all="ignore"):
        statistics = beta / np.sqrt(variances)
        p = 2 * (stdtr(df, -np.abs(statistics)) if letter == "t" else ndtr(-np.abs(statistics)))
        values = np.column_stack([beta, np.sqrt(variances), statistics, p])
    headers = ["Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"]
    table = matrix(values, names, headers, aliased)
    return marked(table, r_class="coeftest", method=f"{letter} test of coefficients", df=df)


@mirrors("lmtest", "coefci", in_formula=True)
def coefci(
    x: Model,
    parm: VectorLike = None,
    level: float = 0.95,
    vcov_: CovarianceLike = None,
    df: float | None = None,
    **options: RValue,
) -> pd.DataFrame:
    """Compute Wald's interval for each coefficient, with a covariance matrix of your choice.

    Parameters
    ----------
    x
        A fitted model.
    parm
        The coefficients, by name or by position from 1. By default, all.
    level
        The confidence level.
    vcov_
        The coefficients' covariance matrix, or a function that gives it from the model, such as
        `vcov_hc`. By default, the model's own.
    df
        The degrees of freedom of Student's distribution. By default a linear model has its residual
        ones, and a glm takes the normal distribution.
    **options
        Passed on to the function `vcov_`.

    Returns
    -------
    DataFrame
        The lower and the upper limit of each coefficient.

    Examples
    --------
    >>> warpbreaks = r.data("warpbreaks")
    >>> m = r.glm("breaks ~ wool", family="poisson", data=warpbreaks)
    >>> r.coefci(m, vcov_=r.vcov_hc(m))
                    2.5 %    97.5 %
    (Intercept)  3.238868  3.631494
    woolB       -0.448004  0.036027
    """
    model = fitted_model(x, "coefci")
    (variances, shown), df = _variances(model, vcov_, options), _freedom(model, df)
    positions = shown[positions_among(model.column_names[shown], parm, "parm")]
    bounds = model.fit.beta[:, None] + np.sqrt(variances)[:, None] * wald_quantiles(df, level)
    return label_bounds(model, positions, bounds[positions], level)


@lines.register("coeftest")
def _coeftest_lines(table: pd.DataFrame, **options: Any) -> list[str]:
    return ["", f"{table.attrs['method']}:", "", *coefficient_lines(table, **options), ""]
