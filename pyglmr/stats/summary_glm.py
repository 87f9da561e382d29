"""`summary` of a glm and of a linear model."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtr

from pyglmr.base.summary import summary
from pyglmr.base.vectors.coercion import axis
from pyglmr.core.catalogue import mirrors
from pyglmr.core.classed_arrays import ClassedDtype
from pyglmr.core.conditions import Unsupported, warn
from pyglmr.core.result import Result
from pyglmr.core.values import as_array, matrix, named, unpack
from pyglmr.core.vector import Array
from pyglmr.fitting import rowwise
from pyglmr.stats.model.classes import Glm, Lm, Model
from pyglmr.stats.saved.rowless import if_saved
from pyglmr.syntax import Symbol

SUMMARY_NAMES = (
    "call terms family deviance aic contrasts df.residual null.deviance df.null iter "
    "na.action? deviance.resid coefficients aliased dispersion df cov.unscaled cov.scaled"
)
_OF_THE_MODEL = (
    *("call", "terms", "family", "deviance", "aic", "contrasts", "df_residual", "null_deviance"),
    *("df_null", "iter", "na_action", "weights", "separated", "diverged"),
)


@dataclass(repr=False, eq=False)
class ModelSummary(Result):
    model: Model
    dispersion: float
    # Whether the dispersion was estimated, so that the tests are t tests.
    estimated: bool
    with_correlation: bool = False

    def __getattr__(self, name: str) -> Any:
        if name not in _OF_THE_MODEL:
            raise AttributeError(f"a model's summary has no field '{name}'")
        return getattr(self.model, name)

    @cached_property
    @np.errstate(all="ignore")
    def table(self) -> Array:
        """Estimates, errors, statistics and p-values, with a row for aliased columns too."""
        fit, df = self.model.fit, self.model.df_residual
        errors = np.sqrt(self.dispersion * fit.cholesky.variances)
        statistics = fit.beta / errors
        tails = -np.abs(statistics)
        p = 2 * (stdtr(df, tails) if self.estimated else ndtr(tails))
        return np.array([fit.beta, errors, statistics, p]).T

    @property
    def headers(self) -> list[str]:
        letter = "t" if self.estimated else "z"
        return ["Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"]

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        table, names = self.table, self.model.column_names
        if (kept := self.model.fit.cholesky.kept) is not None:
            table, names = table[kept], names[kept]
        return matrix(table, names, axis(self.headers, dtype="str"))

    @property
    def aliased(self) -> pd.Series:
        return pd.Series(self.model.aliased, self.model.column_names)

    @property
    def df(self) -> Array:
        return np.array([self.model.rank, self.model.df_residual, self.model.problem.width])

    def _square(self, scale: Any) -> pd.DataFrame:
        kept = ~self.model.aliased
        names = self.model.column_names[kept]
        return matrix(self.model.fit.cholesky.covariance[np.ix_(kept, kept)] * scale, names, names)

    @property
    def cov_unscaled(self) -> pd.DataFrame:
        return self._square(1.0)

    @property
    def correlation(self) -> pd.DataFrame | None:
        errors = np.sqrt(self.model.fit.cholesky.variances[~self.model.aliased])
        return self._square(1 / np.outer(errors, errors)) if self.with_correlation else None


class GlmSummary(ModelSummary):
    r_class: ClassVar[tuple[str, ...]] = ("summary.glm",)
    r_fields: ClassVar[tuple[str, ...]] = (
        *("family", "deviance", "aic", "df.residual", "null.deviance", "df.null", "iter"),
        *("deviance.resid", "coefficients", "aliased", "dispersion", "df"),
        *("cov.unscaled", "cov.scaled"),
    )

    @property
    def r_names(self) -> tuple[str, ...]:
        return self.model.present(SUMMARY_NAMES)

    @property
    def cov_scaled(self) -> pd.DataFrame:
        return self._square(self.dispersion)

    @property
    def deviance_resid(self) -> Any:
        return deviance_residuals(self.model)


class LmSummary(ModelSummary):
    r_class = ("summary.lm",)
    r_fields = (
        *("residuals", "coefficients", "aliased", "sigma", "df", "r.squared", "adj.r.squared"),
        "cov.unscaled",
    )

    @property
    def r_names(self) -> tuple[str, ...]:
        return self.model.present(
            "call terms weights? residuals coefficients aliased sigma df r.squared adj.r.squared "
            f"{'fstatistic' if self.explaining else ''} cov.unscaled na.action?"
        )

    @property
    def residuals(self) -> Any:
        """Times the roots of the weights."""
        return self.model.per_row(rowwise.pearson_residuals, self.model.fit.beta)

    @property
    def sigma(self) -> float:
        return float(np.sqrt(self.dispersion))

    @property
    def explaining(self) -> int:
        """The number of coefficients besides the intercept."""
        return self.model.rank - self.model.terms.intercept

    @cached_property
    def explained(self) -> np.float64:
        """The sum of squares that the terms account for."""
        model = self.model
        if (stated := vars(model).get("explained_squares")) is not None:
            # A model file gives it, and has no rows to work it out from.
            return np.float64(stated)
        weighted, weight = model.problem.total(_sum_fitted, model.fit.beta)
        centre = weighted / weight if model.terms.intercept else 0.0
        return np.float64(model.problem.total(_sum_fitted_squares, model.fit.beta, centre))

    @property
    @np.errstate(all="ignore")
    def r_squared(self) -> float:
        return (
            float(self.explained / (self.explained + self.model.deviance))
            if self.explaining
            else 0.0
        )

    @property
    def adj_r_squared(self) -> float:
        model = self.model
        if not self.explaining or not model.df_residual:
            return np.nan if self.explaining else 0.0
        return (
            1
            - (1 - self.r_squared) * (model.census.used - model.terms.intercept) / model.df_residual
        )

    @property
    @np.errstate(all="ignore")
    def fstatistic(self) -> pd.Series | None:
        if not self.explaining:
            return None
        value = self.explained / self.explaining / self.dispersion
        return named([value, self.explaining, self.model.df_residual], ["value", "numdf", "dendf"])


def _sum_fitted(block: Any, beta: Array) -> Array:
    weights = rowwise.prior_weights(block)
    return np.array([weights @ block.design.times(beta), weights.sum()])


def _sum_fitted_squares(block: Any, beta: Array, centre: float) -> float:
    return rowwise.prior_weights(block) @ (block.design.times(beta) - centre) ** 2


def deviance_residuals(model: Model) -> Any:
    """R takes those of a saturated fit to be exact zeros."""
    if model.df_residual <= 0:
        return model.padded(np.zeros(model.census.rows))
    residuals = model.padded(model.per_row(rowwise.deviance_residuals, model.fit.beta))
    return as_array(unpack(residuals)) if _has_labelled_response(model) else residuals


def _has_labelled_response(model: Model) -> bool:
    """R's arithmetic on haven's labelled values drops their names, and so those of the rows."""
    data = model.call.spec.data
    if not isinstance(data, pd.DataFrame) or not isinstance(left := model.formula.left, Symbol):
        return False
    return left.name in data.columns and isinstance(data.dtypes[left.name], ClassedDtype)


def estimated_dispersion(model: Model) -> float:
    """The model's dispersion, with the warning that R's `summary.glm` gives along the way."""
    rows = model.census
    if (
        isinstance(model, Glm)
        and model.family.distribution.dispersed
        and model.df_residual
        and rows.used < rows.rows
    ):
        warn("observations with zero weight not used for calculating dispersion")
    return model.dispersion


@summary.register
def summary_glm(
    object: Glm, dispersion: float | None = None, correlation: bool = False
) -> GlmSummary:
    if dispersion is not None:
        return GlmSummary(object, float(dispersion), False, correlation)
    return GlmSummary(
        object, estimated_dispersion(object), object.family.distribution.dispersed, correlation
    )


@mirrors("stats", "summary.lm")
@summary.register
def summary_lm(object: Lm, correlation: bool = False) -> LmSummary:
    """Give the `summary` of a linear model: its coefficients' table, even for a fit by `aov`."""
    if not isinstance(object, Lm):
        raise Unsupported(f"summary_lm takes a fit by lm or aov, not {type(object).__name__}")
    squares = if_saved(lambda: object.problem.total(_sum_fitted_squares, object.fit.beta, 0.0))
    if squares is not None and object.dispersion < 1e-30 * squares / object.census.used:
        warn("essentially perfect fit: summary may be unreliable")
    return LmSummary(object, object.dispersion, True, correlation)
