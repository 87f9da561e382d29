"""`glm` and `lm`."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from pyglmr.core.argument_types import FormulaLike, FrameLike, ListLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg, suggestion, warn
from pyglmr.core.departures import SEPARATION, WEIGHTED_LIKELIHOOD
from pyglmr.core.values import as_frame, as_list, is_frame, unpack
from pyglmr.core.vector import Array
from pyglmr.fitting.families import Family, to_family
from pyglmr.fitting.firth import firth_fit
from pyglmr.fitting.irls import R_CONTROL, Control, irls
from pyglmr.fitting.likelihood import Census, take_census
from pyglmr.fitting.problem import Problem
from pyglmr.fitting.response import build_block, fractional_counts
from pyglmr.fitting.safeguards import Outcome, announce_separation, guarded_fit
from pyglmr.formula.columns import Layout, column_suffixes, layout
from pyglmr.formula.data import Table
from pyglmr.formula.model_frame import ModelFrame, NaActionLike, model_frame
from pyglmr.formula.notation import Formula, to_formula
from pyglmr.formula.scope import Scope
from pyglmr.formula.terms import expand
from pyglmr.stats.glm_control import glm_control
from pyglmr.stats.model.call import (
    DataLike,
    FamilyLike,
    ModelCall,
    Specification,
    fit_specification,
)
from pyglmr.stats.model.classes import Glm, Lm, Model, is_partitioned
from pyglmr.stats.offset_null_model import may_warn
from pyglmr.syntax import backticked, quoted

LM_CONTROL = Control(rank_tolerance=1e-7)

_ROW_ARGUMENTS = ("weights", "etastart", "mustart", "offset")
_CONTROL_ARGUMENTS = ("epsilon", "maxit", "trace")


@mirrors(
    "stats", "glm", in_formula=True, in_data=("weights", "subset", "offset", "etastart", "mustart")
)
def glm(
    formula: FormulaLike,
    family: FamilyLike | None = None,
    data: DataLike = None,
    weights: VectorLike = None,
    subset: VectorLike = None,
    na_action: NaActionLike = None,
    start: VectorLike = None,
    etastart: VectorLike = None,
    mustart: VectorLike = None,
    offset: VectorLike = None,
    control: ListLike | None = None,
    model: bool = True,
    method: str = "glm.fit",
    x: bool = False,
    y: bool = True,
    singular_ok: bool = True,
    contrasts: ListLike | None = None,
    *,
    epsilon: float | None = None,
    maxit: int | None = None,
    trace: bool | None = None,
) -> Glm:
    """Fit a generalized linear model, with R's estimates, errors and text.

    Parameters
    ----------
    formula
        R's formula in a string, such as "y ~ x + factor(g)". Its names are looked up in `data`, and
        then among your own variables.
    family
        A name such as "binomial", or a family with its link, such as `r.binomial("probit")`. The
        default is gaussian.
    data
        A pandas, polars or Dask frame, or a dictionary of columns.
    weights, subset, offset
        Prior weights, the rows to use, and a known part of the linear predictor. Each is a vector,
        or R code in a string that is evaluated in `data`, such as "age > 30".
    na_action
        For rows with missing values: "omit" them (the default), "exclude" them but keep their
        places in residuals and predictions, or "fail".
    start, etastart, mustart
        Starting values for the coefficients, the linear predictor or the means.
    control
        When to stop iterating, as `glm_control` gives it.
    model, x, y
        Whether the fields `model`, `x` and `y` are among those that R would keep.
    method
        "glm.fit", or "firth" for estimates that stay finite on separated data.
    singular_ok
        If False, a column that depends on the others is an error, and not an NA coefficient.
    contrasts
        The coding of some factors, by name, such as `{"g": "contr.sum"}`.
    epsilon, maxit, trace
        The items of `control`, given one by one.

    Returns
    -------
    Glm
        The model. Pass it to `summary`, `predict`, `anova`, `confint` or `step`.

    Examples
    --------
    >>> m = r.glm("am ~ wt", family="binomial", data=r.data("mtcars"))
    >>> r.coef(m).round(3).to_dict()
    {'(Intercept)': 12.04, 'wt': -4.024}
    """
    formula, data = _read_formula(formula, data)
    spec = GlmSpecification(
        formula=formula,
        family=family,
        data=data,
        weights=weights,
        subset=subset,
        na_action=na_action,
        start=start,
        etastart=etastart,
        mustart=mustart,
        offset=offset,
        control=control,
        model=model,
        method=method,
        x=x,
        y=y,
        singular_ok=singular_ok,
        contrasts=contrasts,
        epsilon=epsilon,
        maxit=maxit,
        trace=trace,
    )
    return fit_specification(spec)


@mirrors(
    "stats", "lm", in_formula=True, in_data=("weights", "subset", "offset"), hints=("data once",)
)
def lm(
    formula: FormulaLike,
    data: FrameLike | None = None,
    subset: VectorLike = None,
    weights: VectorLike = None,
    na_action: NaActionLike = None,
    *,
    model: bool = True,
    x: bool = False,
    y: bool | None = None,
    singular_ok: bool = True,
    contrasts: ListLike | None = None,
    offset: VectorLike = None,
) -> Lm:
    """Fit a linear model by least squares.

    Parameters
    ----------
    formula
        R's formula in a string, such as "y ~ x + factor(g)".
    data
        A pandas or polars frame, or a dictionary of columns.
    subset, weights, offset
        The rows to use, the inverse variances, and a known part of the mean. Each is a vector, or R
        code in a string that is evaluated in `data`.
    na_action
        For rows with missing values: "omit" (the default), "exclude" or "fail".
    model, x, y, singular_ok, contrasts
        As for `glm`.

    Returns
    -------
    Lm
        The model. Pass it to `summary`, `predict`, `anova`, `confint` or `step`.

    Examples
    --------
    >>> m = r.lm("mpg ~ wt", r.data("mtcars"))
    >>> r.coef(m).round(3).to_dict()
    {'(Intercept)': 37.285, 'wt': -5.344}
    """
    formula, data = _read_formula(formula, data)
    spec = LmSpecification(
        formula=formula,
        data=data,
        subset=subset,
        weights=weights,
        na_action=na_action,
        model=model,
        x=x,
        y=y,
        singular_ok=singular_ok,
        contrasts=contrasts,
        offset=offset,
    )
    return fit_specification(spec)


def _read_formula(formula: FormulaLike, data: DataLike) -> tuple[Formula, DataLike]:
    """A frame in the formula's place is the data too: its first column, explained by the others."""
    if not is_frame(formula) or data is not None:
        return to_formula(formula), data
    table = as_frame(formula)
    if table.shape[1] < 2:
        raise Unsupported("a frame in the place of a formula needs two columns or more")
    response, *predictors = map(backticked, map(str, table.columns))
    return Formula(f"{response} ~ {' + '.join(predictors)}"), table


@dataclass(frozen=True, kw_only=True, eq=False)
class GlmSpecification(Specification):
    function = "glm"

    family: FamilyLike | None = None

    def fit(self, call: ModelCall, scope: Scope) -> Glm:
        if is_frame(self.family):
            raise PyglmrError(
                "'family' not recognized: as in R, it comes before 'data'; write data="
            )
        family = to_family("gaussian" if self.family is None else self.family)
        control = read_control(self)
        frame, columns, problem = build_problem(call, scope, family)
        rows = count_used_rows(problem)
        start = read_start(self, columns)
        if match_arg(self.method, ("glm.fit", "firth"), "method") == "firth":
            outcome = firth_fit(problem, control, start)
        else:
            outcome = guarded_fit(problem, rows.used, frame.terms.intercept, control, start)
        r_likelihood = not WEIGHTED_LIKELIHOOD.active
        model = Glm(
            call, frame, columns, problem, outcome, rows, control or R_CONTROL, r_likelihood
        )
        warn_about_fit(model)
        _check_rank(model)
        if may_warn(model):
            # If it cannot be fitted, the error comes when its deviance is read.
            with suppress(PyglmrError):
                _ = model.null_deviance
        return model


@dataclass(frozen=True, kw_only=True, eq=False)
class LmSpecification(Specification):
    function = "lm"
    model_class: ClassVar[type[Lm]] = Lm

    y: bool | None = None

    def fit(self, call: ModelCall, scope: Scope) -> Lm:
        if is_partitioned(self.data):
            raise Unsupported("lm takes no Dask frame: glm fits the same model")
        frame, columns, problem = build_problem(call, scope, to_family("gaussian"))
        rows = count_used_rows(problem)
        outcome = Outcome(irls(problem, LM_CONTROL), [])
        model = self.model_class(call, frame, columns, problem, outcome, rows, LM_CONTROL)
        _check_rank(model)
        return model


def _find_row_arguments(spec: Specification) -> dict[str, Any]:
    return {name: held for name in _ROW_ARGUMENTS if (held := getattr(spec, name)) is not None}


def build_frame(call: ModelCall, scope: Scope, drop_unused_levels: bool = True) -> ModelFrame:
    """A call's variables, on the rows that can be fitted."""
    spec = call.spec
    table = call.table or Table(spec.data)
    terms = expand(call.formula, None if table.given is None else table.names)
    frame = model_frame(
        terms,
        table,
        scope,
        _find_row_arguments(spec),
        spec.subset,
        spec.na_action,
        drop_unused_levels,
    )
    frame.require_usable()
    return frame


def build_problem(
    call: ModelCall, scope: Scope, family: Family
) -> tuple[ModelFrame, Layout, Problem]:
    """A call's rows and columns."""
    if is_partitioned(call.spec.data):
        from pyglmr.stats.glm_dask import survey_partitions

        return survey_partitions(call, scope, family, _find_row_arguments(call.spec))
    frame = build_frame(call, scope)
    is_linear = isinstance(call.spec, LmSpecification) and frame.terms.response
    if is_linear and len(column_suffixes(frame.held[0].vector)) > 1:
        raise Unsupported("lm with several responses: fit one model for each")
    columns = layout(frame, call.spec.contrasts)
    return frame, columns, build_block(frame, columns.design(frame), family, warn)


def count_used_rows(problem: Problem) -> Census:
    rows = take_census(problem)
    if not rows.used:
        raise PyglmrError("no observations informative: every weight is zero")
    return rows


def warn_about_fit(model: Glm) -> None:
    """Give the warnings of a glm that was just fitted."""
    model.outcome.announce()
    family, rows = model.family.family, model.census
    if family == "poisson":
        for warnings in model.problem.map(fractional_counts):
            for warning in warnings:
                warn(warning)
    outcome = model.outcome
    if outcome.moving and not outcome.departure and SEPARATION.active and model.infinite:
        announce_separation(model.infinite)
    if not model.r_likelihood:
        if family == "gaussian" and rows.used < rows.rows:
            WEIGHTED_LIKELIHOOD.announce("the AIC leaves out the rows of weight zero; R's is Inf")
        elif family == "binomial" and rows.rounded_in_r:
            WEIGHTED_LIKELIHOOD.announce("the AIC uses the fractional weights, which R rounds")


def _check_rank(model: Model) -> None:
    if not model.call.spec.singular_ok and model.aliased.any():
        name = model.column_names[model.aliased][0]
        raise PyglmrError(f"singular fit encountered: {name} depends on the columns before it")


def read_control(spec: Specification) -> Control | None:
    """The control that the caller gave, whole or as loose arguments."""
    settings = {
        name: value for name in _CONTROL_ARGUMENTS if (value := getattr(spec, name)) is not None
    }
    if spec.control is not None:
        if settings:
            loose = next(iter(settings))
            raise Unsupported(f"'{loose}' has no effect beside 'control': put it inside")
        settings = dict(as_list(spec.control).items())
    elif not settings:
        return None
    if strays := settings.keys() - _CONTROL_ARGUMENTS:
        name = min(strays)
        raise PyglmrError(
            f"unused argument ({name}) in 'control'{suggestion(name, _CONTROL_ARGUMENTS)}"
        )
    epsilon, maxit, trace = glm_control(**settings)
    return Control(float(epsilon), int(maxit), bool(trace))


def read_start(spec: Specification, columns: Layout) -> Array | None:
    if spec.start is None or spec.etastart is not None:
        return None
    start = np.array(unpack(spec.start).floats())
    if len(start) != len(columns.names):
        listed = ", ".join(map(quoted, columns.names))
        raise PyglmrError(
            f"length of 'start' should equal {len(columns.names)} and correspond to initial coefs "
            f"for {listed if len(columns.names) == 1 else f'c({listed})'}"
        )
    return start
