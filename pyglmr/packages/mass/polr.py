"""`polr`: cumulative link models for ordered responses (Venables and Ripley 2002, 7.3).

R stops BFGS early, so the fit takes R's start and R's steps. It has no `niter`: rounding decides
the last line search, so that even in R the count changes with the order of the rows.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import block_diag
from scipy.special import expit, logit, ndtr

from pyglmr.base.summary import summary
from pyglmr.core.argument_types import FormulaLike, FrameLike, ListLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, inform, match_arg, warn
from pyglmr.core.result import Result, lines
from pyglmr.core.values import matrix, named, pack, unpack
from pyglmr.core.vector import EPSILON, Array, Mask, Vector
from pyglmr.fitting.families import binomial
from pyglmr.formula.columns import layout
from pyglmr.formula.model_frame import ModelFrame, NaActionLike
from pyglmr.formula.newdata import new_frame
from pyglmr.formula.notation import to_formula
from pyglmr.formula.scope import Scope
from pyglmr.packages.mass.anova_tables import compare_likelihoods
from pyglmr.printing.numbers import format_numbers
from pyglmr.printing.rounding import to_decimals
from pyglmr.stats.anova.anova import anova, require_same_size
from pyglmr.stats.confint.confint import (
    confint,
    confint_by_profile,
)
from pyglmr.stats.generics import FittedModel
from pyglmr.stats.glm import build_frame
from pyglmr.stats.glm_fit import glm_fit
from pyglmr.stats.model.call import ModelCall, Specification, fit_specification
from pyglmr.stats.model.text import model_digits, omission_lines
from pyglmr.stats.optim import optim
from pyglmr.stats.predict import predict

# The distribution function and the density of the latent variable's error, by method.
_ERRORS: dict[str, tuple[Callable[[Array], Array], Callable[[Array], Array]]] = {
    "logistic": (expit, lambda z: expit(z) * expit(-z)),
    "probit": (ndtr, lambda z: np.exp(-z * z / 2) / np.sqrt(2 * np.pi)),
    "loglog": (lambda z: np.exp(-np.exp(-z)), lambda z: np.exp(-z - np.exp(-z))),
    "cloglog": (lambda z: -np.expm1(-np.exp(z)), lambda z: np.exp(z - np.exp(z))),
}
# So far from its centre, each of these distributions has no mass left.
_FAR = 100
_FIELDS = ("coefficients", "zeta", "deviance", "df.residual", "edf", "n", "nobs", "lev")


class _OrdinalRows(NamedTuple):
    """The free parameters are the coefficients, the first cut point, and the logs of the gaps."""

    x: Array
    y: Array  # Each row's level, from 0.
    weights: Array
    offset: Array
    method: str

    def _find_limits(self, free: Array) -> tuple[Array, Array]:
        beta, gaps = np.split(np.asarray(free), [self.x.shape[1]])
        cuts, eta = np.r_[-np.inf, _to_cuts(gaps), np.inf], self.offset + self.x @ beta
        return np.maximum(cuts[self.y] - eta, -_FAR), np.minimum(cuts[self.y + 1] - eta, _FAR)

    def misfit(self, free: Array) -> float:
        """Minus the log-likelihood."""
        low, high = map(_ERRORS[self.method][0], self._find_limits(free))
        return -math.fsum(self.weights * np.log(high - low)) if (high > low).all() else np.inf

    def gradient(self, free: Array) -> Array:
        (cdf, density), (low, high) = _ERRORS[self.method], self._find_limits(free)
        shares, gaps = self.weights / (cdf(high) - cdf(low)), np.asarray(free)[self.x.shape[1] :]
        below, above = shares * density(low), shares * density(high)
        by_cut = np.bincount(self.y, below, len(gaps) + 1)[1:]
        by_cut -= np.bincount(self.y, above, len(gaps) + 1)[:-1]
        return np.r_[(above - below) @ self.x, by_cut @ _differentiate_cuts(gaps)]

    def minimise(self, beta: Array, cuts: Array, control: Any = None, hessian: bool = False) -> Any:
        problem = np.r_[beta, _to_gaps(cuts)], self.misfit, self.gradient
        return optim(*problem, method="BFGS", control=control, hessian=hessian)


def _to_gaps(cuts: Array) -> Array:
    return np.r_[cuts[0], np.log(np.diff(cuts))]


def _to_cuts(gaps: Array) -> Array:
    return np.cumsum(np.r_[gaps[0], np.exp(gaps[1:])])


def _differentiate_cuts(gaps: Array) -> Array:
    return np.tril(np.ones((len(gaps), len(gaps))) * np.r_[1, np.exp(gaps[1:])])


def _read_rows(frame: ModelFrame, x: Array, method: str) -> _OrdinalRows:
    weights, offset = frame.numbers("weights"), frame.offset()
    if ((weights := np.ones(len(x)) if weights is None else weights) < 0).any():
        raise PyglmrError("negative weights not allowed")
    offset = np.zeros(len(x)) if offset is None else offset
    return _OrdinalRows(x, frame.variable(0).vector.data, weights, offset, method)


def find_start(rows: _OrdinalRows, levels: int) -> tuple[Array, Array]:
    """A binary model of the upper half of the levels, with NaN for aliased coefficients."""
    middle, is_logistic = levels // 2, rows.method == "logistic"
    x, upper = np.column_stack([np.ones(len(rows.x)), rows.x]), (rows.y >= middle).astype(float)
    family = binomial("logit" if is_logistic else "probit")
    fit = glm_fit(x, upper, rows.weights, offset=rows.offset, family=family)
    if not fit["converged"]:
        raise PyglmrError("attempt to find suitable starting values failed: give 'start'")
    beta = unpack(fit["coefficients"]).floats()
    # The cut points of levels that are equally likely. A logit is about 1.7 probits.
    even = logit(np.arange(1, levels) / levels) / (1 if is_logistic else 1.7)
    return beta[1:], even - even[middle - 1] - beta[0]


@dataclass(repr=False, eq=False)
class Polr(FittedModel):
    """The result of `polr`."""

    method: str
    kept: Mask  # Which of the design's columns have a coefficient.
    beta: Array
    cuts: Array
    misfit: float
    convergence: int
    curvature: Array | None  # The Hessian in the free parameters, if `Hess` asked for it.

    r_class = ("polr",)
    r_fields = (*_FIELDS, "fitted.values", "method", "convergence", "lp", "Hessian")

    @property
    def r_names(self) -> tuple[str, ...]:
        return self.present(
            "coefficients zeta deviance fitted.values lev terms df.residual edf n nobs call method "
            "convergence niter lp Hessian? model? na.action? contrasts? xlevels? anova?"
        )

    @cached_property
    def rows(self) -> _OrdinalRows:
        return _read_rows(self.frame, self.expand_columns(self.frame), self.method)

    def expand_columns(self, frame: ModelFrame) -> Array:
        return self.layout.design(frame).expanded()[:, self.kept]

    @property
    def lev(self) -> Array:
        return np.asarray(self.frame.variable(0).vector.levels, object)

    @property
    def parameter_names(self) -> list[str]:
        cuts = (f"{lower}|{upper}" for lower, upper in pairwise(self.lev))
        return [*np.array(self.layout.names, object)[self.kept], *cuts]

    @property
    def coefficients(self) -> pd.Series:
        return named(self.beta.copy(), self.parameter_names[: len(self.beta)])

    @property
    def zeta(self) -> pd.Series:
        return named(self.cuts.copy(), self.parameter_names[len(self.beta) :])

    @property
    def log_likelihood(self) -> float:
        return -self.misfit

    @property
    def parameter_count(self) -> int:
        return len(self.beta) + len(self.cuts)

    @property
    def observation_count(self) -> float:
        return float(self.rows.weights.sum())

    edf, n, nobs = parameter_count, observation_count, observation_count

    @property
    def lp(self) -> pd.Series | Array:
        eta = self.rows.offset + self.rows.x @ self.beta
        return pd.Series(eta, self.frame.index) if len(self.beta) else eta

    @property
    def fitted_values(self) -> pd.DataFrame:
        return matrix(self.compute_chances(np.asarray(self.lp)), self.frame.index, list(self.lev))

    @np.errstate(over="ignore")
    def compute_chances(self, eta: Array) -> Array:
        return np.diff(_ERRORS[self.method][0](self.cuts - eta[:, None]), prepend=0, append=1)

    @property
    def hessian(self) -> pd.DataFrame | None:
        names = self.parameter_names
        return None if self.curvature is None else matrix(self.curvature.copy(), names, names)

    @property
    def covariance(self) -> pd.DataFrame:
        curvature, first, gaps = self.curvature, len(self.beta), _to_gaps(self.cuts)
        if curvature is None:
            inform("\nRe-fitting to get Hessian\n")
            found = self.rows.minimise(self.beta, self.cuts, self.call.spec.control, True)
            curvature, gaps = unpack(found.hessian).grid(), found.par[first:]
        change = block_diag(np.eye(first), _differentiate_cuts(gaps))
        inverse = np.linalg.pinv(curvature, EPSILON**0.5)
        return matrix(change @ inverse @ change.T, self.parameter_names, self.parameter_names)


@dataclass(frozen=True, kw_only=True, eq=False)
class PolrSpecification(Specification):
    function = "polr"

    method: str = "logistic"
    Hess: bool = False

    def fit(self, call: ModelCall, scope: Scope) -> Polr:
        if (method := match_arg(self.method, (*_ERRORS, "cauchit"), "method")) == "cauchit":
            raise Unsupported('polr has no method "cauchit"')
        frame = build_frame(call, scope, drop_unused_levels=False)
        response = frame.variable(0) if frame.terms.response else None
        if response is None or response.text or response.vector.levels is None:
            raise PyglmrError("response must be a factor, whose levels give the order")
        if (levels := len(response.vector.levels)) < 3:
            raise PyglmrError("response must have 3 or more levels")
        if not frame.terms.intercept:
            warn("an intercept is needed and assumed")
        columns = layout(frame, self.contrasts)
        kept = columns.assign > 0
        rows = _read_rows(frame, columns.design(frame).expanded()[:, kept], method)
        if self.start is None:
            beta, cuts = find_start(rows, levels)
        else:
            beta, cuts = np.split(unpack(self.start).floats(), [kept.sum()])
            if len(cuts) != levels - 1:
                raise PyglmrError("'start' is not of the correct length: give c(coef, zeta)")
            if not np.isfinite(beta).all() or not (np.diff(cuts) > 0).all():
                raise PyglmrError("'start' must be finite, and its cut points must increase")
        if not (known := ~np.isnan(beta)).all():
            warn("design appears to be rank-deficient, so dropping some coefs")
            kept[kept.copy()], rows, beta = known, rows._replace(x=rows.x[:, known]), beta[known]
        found = rows.minimise(beta, cuts, self.control, self.Hess)
        beta, gaps = np.split(unpack(found.par).floats(), [len(beta)])
        curvature = unpack(found.hessian).grid() if self.Hess else None
        fit = (kept, beta, _to_cuts(gaps), found.value, found.convergence, curvature)
        return Polr(call, frame, columns, method, *fit)


@mirrors("MASS", "polr", in_data=("weights", "subset"))
def polr(
    formula: FormulaLike,
    data: FrameLike | None = None,
    weights: VectorLike = None,
    start: VectorLike = None,
    *,
    subset: VectorLike = None,
    na_action: NaActionLike = None,
    contrasts: ListLike | None = None,
    Hess: bool = False,
    model: bool = True,
    method: str = "logistic",
    control: ListLike | None = None,
) -> Polr:
    """Fit an ordered response: logit P(Y <= k) = zeta[k] - eta, or the same with another link.

    Parameters
    ----------
    formula, data, weights, subset, na_action, contrasts, model
        As for `glm`. The response is a factor of three levels or more, and weights count cases.
    start
        The coefficients to start from, followed by the cut points.
    Hess
        Whether to keep the Hessian, which saves `summary` and `vcov` a second fit.
    method
        "logistic", "probit", "loglog" or "cloglog".
    control
        That of `optim`, such as `{"maxit": 200}`.

    Returns
    -------
    Polr
        A model whose cut points are `zeta`. Its `predict` gives each row's likeliest level, or
        with `type="probs"` the probability of every level.

    Examples
    --------
    >>> r.polr("factor(gear) ~ wt", r.data("mtcars")).zeta.round(3).to_dict()
    {'3|4': -5.907, '4|5': -3.3}
    """
    spec = PolrSpecification(
        formula=to_formula(formula), data=data, weights=weights, start=start, subset=subset,
        na_action=na_action, contrasts=contrasts, Hess=Hess, model=model, method=method,
        control=control,
    )  # fmt: skip
    return fit_specification(spec)


@predict.register(Polr)
def predict_polr(object: Polr, newdata: FrameLike | None = None, type: str = "class") -> Any:
    frame, eta = object.frame, np.asarray(object.lp)
    if newdata is not None:
        if object.terms.offsets:
            raise Unsupported("predict with 'newdata' on a polr with an offset, which R leaves out")
        frame = new_frame(frame, newdata, Scope(object.call.remembered), None, "pass")
        eta = object.expand_columns(frame) @ object.beta
        if (missing := frame.missing()) is not None:
            eta[missing] = np.nan
    chances, unknown, levels = object.compute_chances(eta), np.isnan(eta), pd.Index(object.lev)
    if match_arg(type, ("class", "probs"), "type") == "class":
        codes = np.where(unknown, -1, chances.argmax(axis=1))
        return frame.padded(pack(Vector(codes, unknown, levels=levels)))
    if len(eta) == 1:
        return named(chances[0], levels)
    return frame.padded(matrix(chances, frame.index, levels, np.isnan(chances)))


@confint.register(Polr)
def _confint_polr(object: Polr, parm: VectorLike = None, level: float = 0.95) -> Any:
    def deviance_at(j: int, value: float) -> float:
        x, offset = object.rows.x, object.rows.offset
        rows = object.rows._replace(x=np.delete(x, j, axis=1), offset=offset + x[:, j] * value)
        return 2 * rows.minimise(np.delete(object.beta, j), object.cuts).value

    return confint_by_profile(object, parm, level, deviance_at)


@anova.register(Polr)
def _anova_polr(object: Polr, *others: Polr, test: str = "Chisq") -> pd.DataFrame:
    if not others:
        raise PyglmrError('anova is not implemented for a single "polr" object: use dropterm')
    if not all(isinstance(other, Polr) for other in others):
        raise PyglmrError('not all objects are of class "polr"')
    models = sorted([object, *others], key=lambda model: -model.df_residual)
    require_same_size([len(model.frame.index) for model in models])
    left, deviances = np.array([(model.df_residual, model.deviance) for model in models]).T
    columns = {"Resid. df": left, "Resid. Dev": deviances}
    tested = match_arg(test, ("Chisq", "none"), "test") == "Chisq"
    subject = "ordinal regression models"
    return compare_likelihoods(models, columns, -deviances, "   Df", subject, tested)


@dataclass(repr=False, eq=False)
class PolrSummary(Result):
    fit: Polr
    coefficients: pd.DataFrame
    digits: int
    pc: int  # The number of coefficients.

    r_class = ("summary.polr",)
    r_fields = _FIELDS

    def __getattr__(self, name: str) -> Any:
        if "fit" not in vars(self) or name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.fit, name)


@summary.register(Polr)
def _summary_polr(object: Polr, digits: int | None = None) -> PolrSummary:
    values, errors = np.r_[object.beta, object.cuts], np.sqrt(np.diag(object.covariance.to_numpy()))
    table = np.column_stack([values, errors, values / errors])
    labelled = matrix(table, object.parameter_names, ["Value", "Std. Error", "t value"])
    return PolrSummary(object, labelled, int(model_digits(digits)), len(object.beta))


def _frame_lines(model: Polr, coefficients: list[str], cuts: list[str]) -> list[str]:
    measures = (model.deviance, model.step_criterion(0, 2))
    deviance, aic = (format_numbers([value], nsmall=2)[0] for value in measures)
    return [
        *("Call:", *lines(model.call), ""),
        *(["Coefficients:", *coefficients] if len(model.beta) else ["No coefficients"]),
        *("", "Intercepts:", *cuts, "", f"Residual Deviance: {deviance} ", f"AIC: {aic} "),
        *(line.strip() for line in omission_lines(model)),
    ]


@lines.register(Polr)
def _polr_lines(model: Polr, **options: Any) -> list[str]:
    text = _frame_lines(model, lines(model.coefficients, **options), lines(model.zeta, **options))
    if model.convergence:
        text.append("Warning: did not converge as iteration limit reached")
    return text


@lines.register(PolrSummary)
def _polr_summary_lines(value: PolrSummary, digits: int | None = None) -> list[str]:
    table, first, digits = value.coefficients, value.pc, digits or value.digits
    # The cut points are rounded, and written to the width of the whole table.
    texts = np.array(format_numbers(to_decimals(table.to_numpy().ravel(), digits)), object)
    cuts = matrix(texts.reshape(table.shape)[first:], table.index[first:], table.columns)
    return _frame_lines(value.fit, lines(table[:first], digits=digits), lines(cuts, quote=False))
