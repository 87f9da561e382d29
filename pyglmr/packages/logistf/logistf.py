"""`logistf`: Firth's logistic regression (Heinze and Schemper 2002)."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy.special import chdtrc, expit, ndtri

from pyglmr.core.argument_types import FormulaLike, FrameLike, ListLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.values import matrix, named
from pyglmr.core.vector import Array, Mask
from pyglmr.fitting.penalised_likelihood import Height, PenalisedLikelihood
from pyglmr.formula.columns import Layout, layout
from pyglmr.formula.model_frame import ModelFrame, NaActionLike
from pyglmr.formula.notation import to_formula
from pyglmr.formula.scope import Scope
from pyglmr.packages.logistf.iterations import (
    Limits,
    climb,
    find_start,
    logistf_control,
    logistpl_control,
    seek_bound,
)
from pyglmr.stats.generics import FittedModel
from pyglmr.stats.glm import build_frame
from pyglmr.stats.model.call import ModelCall, Specification, fit_specification

_UNFINISHED = (
    "logistf.fit: Maximum number of iterations for full model exceeded. Try to increase the number "
    "of iterations or alter step size by passing 'logistf.control(maxit=..., maxstep=...)' to "
    "parameter control"
)
_UNSETTLED = (
    "Nonconverged PL confidence limits: maximum number of iterations for variables: {} exceeded. "
    "Try to increase the number of iterations by passing 'logistpl.control(maxit=...)' to "
    "parameter plcontrol"
)


def _read_likelihood(frame: ModelFrame, columns: Layout) -> PenalisedLikelihood:
    if not frame.terms.response:
        raise PyglmrError("logistf needs a formula with a response")
    response, weights, offset = frame.variable(0).vector, frame.numbers("weights"), frame.offset()
    if response.dim or not np.isin(response.data, (0, 1)).all():
        raise PyglmrError("the response must be logical, 0 and 1, or a factor of two levels")
    if ((weights := np.ones(len(response)) if weights is None else weights) < 0).any():
        raise PyglmrError("negative weights not allowed")
    x = np.ascontiguousarray(columns.design(frame).expanded().T)
    return PenalisedLikelihood(
        x, response.data.astype(float), weights, 0.0 if offset is None else offset
    )


@dataclass(repr=False, eq=False)
class Logistf(FittedModel):
    """The result of `logistf`."""

    beta: Array
    var: Array
    hat_diag: Array
    heights: Array  # The penalised log-likelihood, and that of the null model.
    counts: Array  # The steps that each of the two took.
    bounds: Array  # A line for each side.
    chances: Array  # The p-values.

    r_class = ("logistf",)
    r_fields = (
        *("coefficients", "alpha", "var", "df", "loglik", "iter", "n", "y", "firth"),
        *("linear.predictors", "predict", "hat.diag", "method", "conflev", "ci.lower", "ci.upper"),
        *("prob", "method.ci", "flic"),
    )
    firth, flic, method = True, False, "Penalized ML"

    @property
    def spec(self) -> LogistfSpecification:
        return cast("LogistfSpecification", self.call.spec)

    @cached_property
    def likelihood(self) -> PenalisedLikelihood:
        return _read_likelihood(self.frame, self.layout)

    @cached_property
    def start(self) -> Height:
        return find_start(self.likelihood)

    def field(self, r_name: str) -> Any:
        """R's `terms` are here the names of the columns, and its `predict` the fitted values."""
        if r_name == "terms":
            return np.array(self.layout.names, object)
        return expit(self.linear_predictors) if r_name == "predict" else super().field(r_name)

    def test_columns(self, free: Mask) -> float:
        """The penalised likelihood ratio statistic for holding the other coefficients at zero."""
        restricted, _ = climb(self.likelihood, self.start, free, self.spec.limits)
        return float(2 * (self.heights[0] - restricted.value))

    def _label(self, values: Array) -> pd.Series:
        return named(values.copy(), self.layout.names)

    @property
    def coefficients(self) -> pd.Series:
        return self._label(self.beta)

    @property
    def covariance(self) -> pd.DataFrame:
        return matrix(self.var.copy(), self.layout.names, self.layout.names)

    @property
    def log_likelihood(self) -> float:
        raise Unsupported("a penalised likelihood compares no models: use drop1 or anova")

    @property
    def parameter_count(self) -> int:
        return len(self.beta)

    @property
    def observation_count(self) -> float:
        return float(self.likelihood.weights.sum())

    n = observation_count

    @property
    def df(self) -> int:
        return len(self.beta) - 1

    @property
    def ratio(self) -> float:
        """The statistic of the test against the null model."""
        return float(2 * (self.heights[0] - self.heights[1]))

    @property
    def loglik(self) -> pd.Series:
        return named(self.heights.copy(), ["full", "null"])

    @property
    def iter(self) -> pd.Series:
        return named(self.counts.copy(), ["full", "null"])

    @property
    def y(self) -> pd.Series | Array:
        y = self.likelihood.y.copy()
        return named(y, self.frame.index) if self.frame.held[0].vector.levels is None else y

    @property
    def linear_predictors(self) -> Array:
        return self.beta @ self.likelihood.x + self.likelihood.offset

    @property
    def alpha(self) -> float:
        return self.spec.risk

    @property
    def conflev(self) -> float:
        return 1 - self.alpha

    @property
    def ci_lower(self) -> pd.Series:
        return self._label(self.bounds[0])

    @property
    def ci_upper(self) -> pd.Series:
        return self._label(self.bounds[1])

    @property
    def prob(self) -> pd.Series:
        return self._label(self.chances)

    @property
    def method_ci(self) -> Array:
        name = "Profile Likelihood" if self.spec.pl else "Wald"
        return np.full(len(self.beta), name, object)


@dataclass(frozen=True, kw_only=True, eq=False)
class LogistfSpecification(Specification):
    function = "logistf"

    pl: bool = True
    alpha: float | None = None
    plcontrol: ListLike | None = None
    firth: bool = True

    @property
    def risk(self) -> float:
        return 0.05 if self.alpha is None else self.alpha

    @property
    def limits(self) -> Limits:
        return Limits.read(self.control or logistf_control())

    def fit(self, call: ModelCall, scope: Scope) -> Logistf:
        if not 0 < self.risk < 1:
            raise PyglmrError(f"'alpha' must lie between 0 and 1, as 0.05 does: got {self.risk}")
        frame = build_frame(call, scope, drop_unused_levels=False)
        if not frame.terms.intercept:
            raise Unsupported("logistf with no intercept")
        columns = layout(frame)
        try:
            return self._estimate(call, frame, columns)
        except np.linalg.LinAlgError:
            raise PyglmrError(
                "the information matrix is not positive definite: a column depends on the others, "
                "or the steps diverge and need a smaller 'maxstep'"
            ) from None

    def _estimate(self, call: ModelCall, frame: ModelFrame, columns: Layout) -> Logistf:
        likelihood = _read_likelihood(frame, columns)
        start = find_start(likelihood)
        (top, steps), (null, null_steps) = (
            climb(likelihood, start, free, self.limits)
            for free in (columns.assign >= 0, columns.assign == 0)
        )
        if steps >= self.limits.maxit:
            warn(_UNFINISHED)
        covariance, roots = np.linalg.inv(top.information), ndtri(self.risk / 2) * np.r_[1, -1]
        errors = np.sqrt(covariance.diagonal())
        heights, counts = np.array([top.value, null.value]), np.array([steps, null_steps])
        wald = top.beta + roots[:, None] * errors, subtract_tail((top.beta / errors) ** 2, 1)
        fit = (top.beta, covariance, top.leverages, heights, counts)
        model = Logistf(call, frame, columns, *fit, *wald)
        if not self.pl:
            return model
        statistics = [model.test_columns(free) for free in ~np.eye(len(errors), dtype=bool)]
        bounds = self._profile(likelihood, top, roots, columns.names)
        return replace(model, bounds=bounds, chances=subtract_tail(np.array(statistics), 1))

    def _profile(
        self, likelihood: PenalisedLikelihood, top: Height, roots: Array, names: list[str]
    ) -> Array:
        limits = Limits.read(self.plcontrol or logistpl_control())
        found = np.array(
            [[seek_bound(likelihood, top, j, z, limits) for j in range(len(names))] for z in roots]
        )
        if (stuck := (found[..., 1] >= limits.maxit).any(axis=0)).any():
            warn(_UNSETTLED.format(", ".join(np.array(names)[stuck])))
        return found[..., 0]


def subtract_tail(statistics: Array | float, df: Array | int) -> Array:
    """A chi-squared p-value. logistf subtracts from 1, so what is below 1e-16 becomes 0."""
    return 1 - (1 - chdtrc(df, np.maximum(statistics, 0)))


@mirrors("logistf", "logistf", in_data=("weights",))
def logistf(
    formula: FormulaLike,
    data: FrameLike | None = None,
    pl: bool = True,
    alpha: float | None = None,
    control: ListLike | None = None,
    plcontrol: ListLike | None = None,
    *,
    firth: bool = True,
    weights: VectorLike = None,
    na_action: NaActionLike = None,
) -> Logistf:
    """Fit Firth's logistic regression, whose estimates are finite even on separated data.

    Parameters
    ----------
    formula, data, weights, na_action
        As for `glm`. The response is 0 or 1, logical, or a factor of two levels.
    pl
        Whether intervals and tests come from the profile penalised likelihood, or are Wald's.
    alpha
        One less the confidence level; 0.05 by default.
    control, plcontrol
        When the fits stop, and the searches for the intervals: see `logistf_control` and
        `logistpl_control`.
    firth
        It must be True.

    Returns
    -------
    Logistf
        A model with `ci_lower`, `ci_upper` and the p-values `prob`. `drop1` and `anova` give
        penalised likelihood-ratio tests.

    Examples
    --------
    >>> r.confint(r.logistf("am ~ wt", r.data("mtcars"))).loc["wt"].round(3).to_dict()
    {'Lower 95%': -6.426, 'Upper 95%': -1.446}
    """
    if not firth:
        raise Unsupported("logistf with firth = FALSE: glm fits that model")
    spec = LogistfSpecification(
        formula=to_formula(formula), data=data, pl=pl, alpha=alpha, control=control,
        plcontrol=plcontrol, weights=weights, na_action=na_action,
    )  # fmt: skip
    return fit_specification(spec)
