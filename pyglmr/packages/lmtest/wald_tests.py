"""Wald's tests: of any linear hypothesis (`aod::wald.test`), and of each coefficient."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtr, fdtr, ndtr, ndtri, stdtr, stdtrit

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.lists import List
from pyglmr.core.result import Result
from pyglmr.core.values import matrix, named, unpack
from pyglmr.core.vector import Array
from pyglmr.printing.style import marked
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.confint.confint import labelled_bounds, positions_among, tails
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.summary_glm import estimated_dispersion


@dataclass(repr=False, eq=False)
class WaldTest(Result):
    sigma: Any
    b: Any
    terms: Array
    h0: Array
    contrasts: Array
    statistic: float
    verbose: bool
    df: float | None

    r_class = ("wald.test",)
    r_fields = ("Sigma", "b", "Terms", "H0", "L", "result", "verbose", "df")

    @cached_property
    def result(self) -> List:
        """`chi2`, and `Ftest` if there is one. aod subtracts from 1: a p below 1e-16 is 0."""
        chi2, count = self.statistic, len(self.contrasts)
        tests = {"chi2": named([chi2, count, 1 - chdtr(count, chi2)], ["chi2", "df", "P"])}
        if self.df is not None:
            f = [chi2 / count, count, self.df, 1 - fdtr(count, self.df, chi2 / count)]
            tests["Ftest"] = named(f, ["Fstat", "df1", "df2", "P"])
        return List(tests)

    @property
    def l(self) -> pd.DataFrame:  # noqa: E743  (R's field is L)
        rows = [f"L{number}" for number in range(1, len(self.contrasts) + 1)]
        return matrix(self.contrasts, rows, unpack(self.b).names)


def wald_statistic(departure: Array, covariance: Array) -> float:
    """d' V^-1 d. It is solved on correlations, so that units do not matter."""
    with np.errstate(all="ignore"):
        errors = np.sqrt(covariance.diagonal())
        correlation, z = covariance / np.outer(errors, errors), departure / errors
    if not np.isfinite(correlation).all() or not np.isfinite(z).all():
        raise PyglmrError(
            "NA/NaN/Inf in the hypothesis: a coefficient is aliased, or has no variance"
        )
    sizes, axes = np.linalg.eigh(correlation)
    if sizes[0] < 1e-14 * sizes[-1]:
        raise PyglmrError(
            "singular matrix 'a' in solve: a row of the hypothesis follows from others"
        )
    return float(((z @ axes) ** 2 / sizes).sum())


def _contrasts(size: int, names: Any, Terms: Any, L: Any) -> tuple[Array, Array]:
    """The hypothesis' matrix, and the positions that R reports for it."""
    if Terms is None and L is None:
        raise PyglmrError("One of the arguments Terms or L must be used.")
    if Terms is not None and L is not None:
        raise PyglmrError("Only one of the arguments Terms or L must be used.")
    if L is None:
        positions = positions_among([""] * size if names is None else names, Terms, "Terms")
        return np.eye(size)[positions], positions + 1
    held = unpack(np.array(L) if isinstance(L, list) else L)
    contrasts = np.atleast_2d(held.like(held.floats()).grid())
    if contrasts.shape[1] != size:
        raise PyglmrError(
            f"non-conformable arguments: 'L' has {contrasts.shape[1]} columns, and 'b' {size}"
        )
    return contrasts, np.flatnonzero(contrasts.sum(axis=0) > 0) + 1


@mirrors("aod", "wald.test", in_formula=True)
def wald_test(
    Sigma: Any,
    b: Any,
    Terms: Any = None,
    L: Any = None,
    H0: Any = None,
    df: float | None = None,
    verbose: bool = False,
) -> WaldTest:
    """Test that the coefficients `Terms` of `b`, or else the combinations `L @ b`, equal `H0`.

    `Sigma` is the covariance of `b`. `Terms` takes names, or positions from 1. `H0` is zero by
    default. With `df`, the residual degrees of freedom, there is an F test too.
    """
    estimates, spread = unpack(b), unpack(Sigma)
    size = len(estimates)
    if spread.dim != (size, size):
        raise PyglmrError(
            f"non-conformable arguments: 'b' has {size} values, so 'Sigma' must be {size} by {size}"
        )
    contrasts, terms = _contrasts(size, estimates.names, Terms, L)
    count = len(contrasts)
    null = np.zeros(count) if H0 is None else unpack(H0).floats()
    if len(null) != count or not count:
        raise PyglmrError(
            "Vectors of tested coefficients and of null hypothesis have different lengths\n"
            f"(there are {count} and {len(null)})"
        )
    used = contrasts.any(axis=0)
    rows, covariance = contrasts[:, used], spread.floats().reshape(size, size)[np.ix_(used, used)]
    chi2 = wald_statistic(rows @ estimates.floats()[used] - null, rows @ covariance @ rows.T)
    return WaldTest(Sigma, b, terms, null, contrasts, chi2, verbose, df)


def given_covariance(model: Model, vcov_: Any, **options: Any) -> Array:
    """The argument `vcov_`: a matrix, or a function that makes one from the model."""
    return np.atleast_2d(unpack(vcov_(model, **options) if callable(vcov_) else vcov_).grid())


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


def wald_quantiles(df: float, level: float) -> Array:
    """Student's two quantiles, or the normal's where `df` is 0 or infinite."""
    return stdtrit(df, tails(level)) if 0 < df < np.inf else ndtri(tails(level))


def _freedom(model: Model, df: float | None) -> float:
    return (np.inf if isinstance(model, Glm) else model.df_residual) if df is None else df


@mirrors("lmtest", "coeftest", in_formula=True)
def coeftest(x: Any, vcov_: Any = None, df: float | None = None, **options: Any) -> pd.DataFrame:
    """The table of `summary`, with any covariance matrix `vcov_`, or a function that gives one.

    The tests are z tests for a glm and t tests for a linear model, unless `df` says otherwise.
    Other `options` go to the function `vcov_`.
    """
    model = fitted_model(x, "coeftest")
    (variances, shown), df = _variances(model, vcov_, options), _freedom(model, df)
    letter = "t" if 0 < df < np.inf else "z"
    with np.errstate(all="ignore"):
        statistics = model.fit.beta / np.sqrt(variances)
        p = 2 * (stdtr(df, -np.abs(statistics)) if letter == "t" else ndtr(-np.abs(statistics)))
        values = np.column_stack([model.fit.beta, np.sqrt(variances), statistics, p])
    headers = ["Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"]
    aliased = np.repeat(model.aliased[shown, None], 4, 1)
    table = matrix(values[shown], model.column_names[shown], headers, aliased)
    return marked(table, r_class="coeftest", method=f"{letter} test of coefficients", df=df)


@mirrors("lmtest", "coefci", in_formula=True)
def coefci(
    x: Any,
    parm: Any = None,
    level: float = 0.95,
    vcov_: Any = None,
    df: float | None = None,
    **options: Any,
) -> pd.DataFrame:
    """The intervals that go with the tests of `coeftest`."""
    model = fitted_model(x, "coefci")
    (variances, shown), df = _variances(model, vcov_, options), _freedom(model, df)
    positions = shown[positions_among(model.column_names[shown], parm, "parm")]
    bounds = model.fit.beta[:, None] + np.sqrt(variances)[:, None] * wald_quantiles(df, level)
    return labelled_bounds(model, positions, bounds[positions], level)
