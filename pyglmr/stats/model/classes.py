"""Fitted models. Each labelled field is built when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import axis
from pyglmr.core.catalogue import exported, snake_case
from pyglmr.core.lists import List
from pyglmr.core.result import Result
from pyglmr.core.values import as_array, matrix
from pyglmr.core.vector import Array, Integer, Vector
from pyglmr.fitting import rowwise
from pyglmr.fitting.families import Family
from pyglmr.fitting.irls import Control, Fit
from pyglmr.fitting.likelihood import Census, has_dispersion_parameter, log_likelihood
from pyglmr.fitting.null_model import null_deviance
from pyglmr.fitting.problem import Problem
from pyglmr.fitting.safeguards import Outcome, infinite_columns
from pyglmr.formula.labelled import design_matrix
from pyglmr.stats.generics import METHODS, FittedModel
from pyglmr.stats.glm_control import glm_control
from pyglmr.stats.model.edited import EditedModel
from pyglmr.stats.model.fields import Coefficients, series_field
from pyglmr.stats.model.qr import Qr, decompose_model
from pyglmr.stats.offset_null_model import fit_null_model, has_null_fit

FIT_NAMES = (
    "coefficients residuals fitted.values effects R rank qr family linear.predictors deviance aic "
    "null.deviance iter weights prior.weights df.residual df.null y converged boundary"
)
KEPT_FIT_NAMES = FIT_NAMES.replace(" y ", " y? ")


def is_partitioned(data: Any) -> bool:
    """Whether it is a Dask frame, which is known without importing Dask."""
    return hasattr(type(data), "__dask_graph__")


@dataclass(repr=False, eq=False)
class Model(FittedModel):
    """What `lm` and `glm` share: a fit by iteratively reweighted least squares."""

    problem: Problem
    outcome: Outcome
    census: Census
    settings: Control
    # Whether the likelihood is R's even where R's is wrong: see `log_likelihood`.
    r_likelihood: bool = False

    has_extra_parameters: ClassVar[bool] = False

    def with_field(self, r_name: str, value: Any) -> Result:
        """A field of one's own leaves a whole model; see `EditedModel` for the others."""
        attribute = snake_case(r_name)
        is_own = r_name in (*self.added, *METHODS)
        if not is_own and (r_name in self.r_names or hasattr(self, attribute)):
            return EditedModel(self, {r_name: value})
        model = copy(self)
        added = tuple(name for name in (*self.added, r_name) if name != r_name or value is not None)
        vars(model).update({attribute: value, "added": tuple(dict.fromkeys(added))})
        return model

    def field(self, r_name: str) -> Any:
        # R keeps these only on request, though the attributes are there.
        return None if r_name in ("x", "y") and not self._has(r_name) else super().field(r_name)

    @property
    def fit(self) -> Fit:
        return self.outcome.fit

    @property
    def family(self) -> Family:
        return self.problem.family

    @property
    def rank(self) -> int:
        return Integer(self.fit.rank)

    @property
    def deviance(self) -> float:
        return self.fit.deviance

    @property
    def df_residual(self) -> int:
        return Integer(self.census.used - self.rank)

    @property
    def assign(self) -> Array:
        return self.layout.assign

    @cached_property
    def column_names(self) -> pd.Index:
        return axis(self.layout.names)

    @cached_property
    def aliased(self) -> Array:
        """Whether each column is a combination of those before it."""
        kept = self.fit.cholesky.kept
        return np.zeros(self.problem.width, bool) if kept is None else ~kept

    def per_column(self, values: Array) -> pd.Series:
        """One value for each coefficient, with NA for the aliased ones."""
        if self.fit.cholesky.kept is not None:
            values = as_array(Vector(np.where(self.aliased, np.nan, values), self.aliased))
        return pd.Series(values, self.column_names)

    def per_row(self, function: Callable[..., Array], *arguments: Any) -> Any:
        """`function(block, *arguments)` over the rows that were fitted, with their labels."""
        return self.problem.labelled(self.frame.index, function, *arguments)

    @property
    def coefficients(self) -> pd.Series:
        return Coefficients(self.per_column(self.fit.beta))

    @cached_property
    def dispersion(self) -> float:
        """1 where the family fixes it, and else Pearson's estimate, as `summary` gives it."""
        if not self.family.distribution.dispersed:
            return 1.0
        fit = self.fit
        if self.family.fixed_weights and fit.point.score is not None:
            squares = fit.point.score[-1]
        else:
            squares = self.problem.total(rowwise.working_squares, fit.weights_at, fit.beta)
        return float(squares) / self.df_residual if self.df_residual > 0 else np.nan

    @series_field
    def std_errors(self) -> pd.Series:
        """The second column of `summary`, without the cost of the rest."""
        return self.per_column(np.sqrt(self.dispersion * self.fit.cholesky.variances))

    @cached_property
    def log_likelihood(self) -> float:
        """NaN for a quasi family."""
        return log_likelihood(
            self.problem, self.fit.beta, self.deviance, self.census, self.r_likelihood
        )

    @property
    def parameter_count(self) -> int:
        """What AIC counts."""
        quasi = self.family.distribution.saturated is None and self.family.states_dispersion
        return self.rank + (quasi or has_dispersion_parameter(self.family))

    @property
    def observation_count(self) -> int:
        return self.census.used

    @property
    def likelihood_count(self) -> int:
        return self.census.rows if self.r_likelihood else self.census.used

    @property
    def step_df(self) -> int:
        """R counts rows of weight zero among the parameters here, which shifts all models alike."""
        return self.census.rows - self.df_residual

    @property
    def covariance(self) -> pd.DataFrame:
        return model_covariance(self, self.dispersion, complete=True)

    @series_field
    def fitted_values(self) -> pd.Series:
        return self.per_row(rowwise.means, self.fit.beta)

    @series_field
    def residuals(self) -> pd.Series:
        """The working residuals, as R's field; see the function `residuals` for the others."""
        return self.per_row(rowwise.working_residuals, self.fit.beta)

    @property
    def y(self) -> pd.Series | None:
        return None if self.call.spec.y is False else self.response

    @series_field
    def response(self) -> pd.Series:
        """The field `y`, whatever the call said of keeping it."""
        y = self.per_row(rowwise.responses)
        return (
            y.astype(bool)
            if self.frame.held[0].type == "logical" and not self.family.is_binomial
            else y
        )

    @cached_property
    def qr(self) -> Qr:
        return decompose_model(self)

    @property
    def effects(self) -> pd.Series:
        return self.qr.effects

    @property
    def offset(self) -> Array | None:
        return self.frame.offset()

    @property
    def x(self) -> pd.DataFrame:
        return design_matrix(self.frame, self.layout)

    @property
    def diverged(self) -> bool:
        """Whether R's own iterations end above a point that they passed, or never settle."""
        return self.outcome.diverged or (self.fit.wavered and bool(self.outcome.warnings))

    @cached_property
    def infinite(self) -> list[str]:
        """The coefficients whose estimates are really infinite, because the data are separated."""
        with self.problem.cores():
            return [self.layout.names[j] for j in infinite_columns(self.problem, self.outcome)]

    @property
    def separated(self) -> bool:
        return bool(self.infinite)


@exported()
class Lm(Model):
    """A linear model, as `lm` gives it. R's fields are its attributes, such as `df_residual`."""

    r_class: ClassVar[tuple[str, ...]] = ("lm",)
    log_lik_attributes = ("nall", "nobs", "df")
    r_fields = (
        "coefficients",
        "residuals",
        "rank",
        "fitted.values",
        "assign",
        "df.residual",
        "xlevels",
    )

    @property
    def r_names(self) -> tuple[str, ...]:
        plain, weighted = "effects rank fitted.values", "fitted.values effects weights rank"
        return self.present(
            f"coefficients residuals {plain if self.weights is None else weighted} assign qr "
            "df.residual na.action? offset? contrasts? xlevels call terms model? x? y? anova?"
        )

    @property
    def weights(self) -> Array | None:
        return self.frame.numbers("weights")

    @np.errstate(divide="ignore")
    def step_criterion(self, scale: float, k: float) -> float:
        """Mallows' Cp for a known variance `scale`, and else the AIC less a constant."""
        rows = self.census.rows
        misfit = self.deviance / scale - rows if scale > 0 else rows * np.log(self.deviance / rows)
        return float(misfit + k * self.step_df)


@exported()
class Glm(Model):
    """A model as `glm` gives it. R's fields are its attributes, such as `null_deviance`."""

    r_class: ClassVar[tuple[str, ...]] = ("glm", "lm")
    log_lik_attributes: ClassVar[tuple[str, ...]] = ("nobs", "df")
    r_fields: ClassVar[tuple[str, ...]] = (
        "coefficients",
        "residuals",
        "fitted.values",
        "rank",
        "family",
        "linear.predictors",
        "deviance",
        "aic",
        "null.deviance",
        "iter",
        "weights",
        "prior.weights",
        "df.residual",
        "df.null",
        "y",
        "converged",
        "boundary",
        "xlevels",
    )

    @property
    def r_names(self) -> tuple[str, ...]:
        return self.present(
            f"{KEPT_FIT_NAMES} model? na.action? x? call formula terms data offset control method "
            "contrasts xlevels anova?"
        )

    @property
    def is_controlled(self) -> bool:
        """Whether the caller gave a control, which is then honoured."""
        return not {"control", "epsilon", "maxit", "trace"}.isdisjoint(self.call.given)

    @property
    def iter(self) -> int:
        return Integer(self.fit.iterations)

    @property
    def converged(self) -> bool:
        return self.fit.converged

    @property
    def boundary(self) -> bool:
        return self.fit.boundary

    @property
    def df_null(self) -> int:
        return Integer(self.census.used - self.terms.intercept)

    @cached_property
    def null_deviance(self) -> float:
        if has_null_fit(self):
            return fit_null_model(self)
        return null_deviance(self.problem, self.terms.intercept)

    @property
    def aic(self) -> Any:
        """NA for a quasi family."""
        if self.family.distribution.saturated is None:
            return pd.NA
        return 2 * (self.parameter_count - self.log_likelihood)

    def step_criterion(self, scale: float, k: float) -> float:
        return 2 * (self.parameter_count - self.log_likelihood) + (k - 2) * self.step_df

    @series_field
    def linear_predictors(self) -> pd.Series:
        return self.per_row(rowwise.linear_predictors, self.fit.beta)

    @series_field
    def weights(self) -> pd.Series:
        """The working weights of the last iteration."""
        return self.per_row(rowwise.working_weights, self.fit.weights_at)

    @series_field
    def prior_weights(self) -> pd.Series:
        return self.per_row(rowwise.prior_weights)

    @property
    def r(self) -> pd.DataFrame:
        """R's field `R`: the triangle of the last iteration's QR decomposition."""
        return self.qr.triangle

    @property
    def control(self) -> List:
        return glm_control(self.settings.epsilon, self.settings.maxit, self.settings.trace)

    @property
    def method(self) -> str:
        return self.call.spec.method

    @property
    def data(self) -> Any:
        return self.call.spec.data


def model_covariance(model: Model, dispersion: float, complete: bool) -> pd.DataFrame:
    values, names, aliased = (
        dispersion * model.fit.cholesky.covariance,
        model.column_names,
        model.aliased,
    )
    if complete:
        return matrix(values, names, names, aliased | aliased[:, None] if aliased.any() else None)
    return matrix(values[np.ix_(~aliased, ~aliased)], names[~aliased], names[~aliased])
