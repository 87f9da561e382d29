"""`glm`, `lm` and `update`."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np

from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import find_mirror, mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg, suggestion, warn
from pyglmr.core.departures import SEPARATION, WEIGHTED_LIKELIHOOD
from pyglmr.core.values import as_list, is_frame, unpack
from pyglmr.core.vector import Array
from pyglmr.fitting.families import Family, to_family
from pyglmr.fitting.firth import firth_fit
from pyglmr.fitting.irls import R_CONTROL, Control, irls
from pyglmr.fitting.likelihood import Census, census
from pyglmr.fitting.problem import Problem
from pyglmr.fitting.response import block_of, fractional_counts
from pyglmr.fitting.safeguards import Outcome, announce_separation, guarded_fit
from pyglmr.formula.columns import Layout, column_suffixes, layout
from pyglmr.formula.data import Table
from pyglmr.formula.model_frame import ModelFrame, model_frame
from pyglmr.formula.notation import home_of, to_formula
from pyglmr.formula.scope import Scope
from pyglmr.formula.terms import expand, update_formula
from pyglmr.stats.glm_control import glm_control
from pyglmr.stats.model.call import ModelCall
from pyglmr.stats.model.classes import Glm, Lm, Model, is_partitioned
from pyglmr.stats.model.edited import EditedModel
from pyglmr.stats.offset_null_model import may_warn
from pyglmr.syntax import quoted

LM_CONTROL = Control(rank_tolerance=1e-7)

_ROW_ARGUMENTS = ("weights", "etastart", "mustart", "offset")
_CONTROL_ARGUMENTS = ("epsilon", "maxit", "trace")
_DEFAULTS = {"model": True, "method": "glm.fit", "x": False, "y": True, "singular_ok": True}


@mirrors(
    "stats", "glm", in_formula=True, in_data=("weights", "subset", "offset", "etastart", "mustart")
)
def glm(
    formula: Any,
    family: Any = None,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = None,
    start: Any = None,
    etastart: Any = None,
    mustart: Any = None,
    offset: Any = None,
    control: Any = None,
    model: bool = True,
    method: str = "glm.fit",
    x: bool = False,
    y: bool = True,
    singular_ok: bool = True,
    contrasts: Any = None,
    *,
    epsilon: float | None = None,
    maxit: int | None = None,
    trace: bool | None = None,
) -> Glm:
    """Fit a generalized linear model; the family is gaussian unless given.

    `formula` is R's, in a string. `weights`, `subset`, `offset`, `etastart` and `mustart` take
    values, or R code in a string, which is evaluated in `data`.
    """
    return fit_glm(model_call("glm", fit_glm, locals()), Scope(home=home_of(formula)))


@mirrors(
    "stats", "lm", in_formula=True, in_data=("weights", "subset", "offset"), hints=("data once",)
)
def lm(
    formula: Any,
    data: Any = None,
    subset: Any = None,
    weights: Any = None,
    na_action: Any = None,
    *,
    model: bool = True,
    x: bool = False,
    y: bool | None = None,
    singular_ok: bool = True,
    contrasts: Any = None,
    offset: Any = None,
) -> Lm:
    """Fit a linear model by least squares. The arguments are as for `glm`."""
    return fit_lm(model_call("lm", fit_lm, locals()), Scope(home=home_of(formula)))


def model_call(function: str, fitter: Any, parameters: dict[str, Any]) -> ModelCall:
    defaults = _DEFAULTS | {"y": None} if function == "lm" else _DEFAULTS
    given = {
        name: value
        for name, value in parameters.items()
        if value is not None and not (name in defaults and value == defaults[name])
    }
    given["formula"] = to_formula(parameters["formula"]).without_home()
    return ModelCall(function, fitter, given, CallSite(*parameters))


def prepared(call: ModelCall, scope: Scope, family: Family) -> tuple[ModelFrame, Layout, Problem]:
    """A call's rows and columns."""
    given = call.arguments
    extras = {name: given[name] for name in _ROW_ARGUMENTS if name in given}
    if is_partitioned(given.get("data")):
        from pyglmr.stats.glm_dask import survey_partitions

        return survey_partitions(call, scope, family, extras)
    table = call.table or Table(given.get("data"))
    terms = expand(call.formula, None if table.given is None else table.names)
    frame = model_frame(terms, table, scope, extras, given.get("subset"), given.get("na_action"))
    frame.require_usable()
    if call.function == "lm" and terms.response and len(column_suffixes(frame.held[0].vector)) > 1:
        raise Unsupported("lm with several responses: fit one model for each")
    call.remembered = scope.used
    columns = layout(frame, given.get("contrasts"))
    return frame, columns, block_of(frame, columns.design(frame), family, warn)


def fit_glm(call: ModelCall, scope: Scope) -> Glm:
    given = call.arguments
    if is_frame(given.get("family")):
        raise PyglmrError("'family' not recognized: as in R, it comes before 'data'; write data=")
    family, control = to_family(given.get("family", "gaussian")), control_of(given)
    frame, columns, problem = prepared(call, scope, family)
    rows = used_rows(problem)
    start = start_of(given, columns)
    if match_arg(given.get("method", "glm.fit"), ("glm.fit", "firth"), "method") == "firth":
        outcome = firth_fit(problem, control, start)
    else:
        outcome = guarded_fit(problem, rows.used, frame.terms.intercept, control, start)
    model = Glm(call, frame, columns, problem, outcome, rows, control or R_CONTROL)
    announced(model)
    if may_warn(model):
        # If it cannot be fitted, the error comes when its deviance is read.
        with suppress(PyglmrError):
            _ = model.null_deviance
    return model


def fit_lm(call: ModelCall, scope: Scope) -> Lm:
    if is_partitioned(call.arguments.get("data")):
        raise Unsupported("lm takes no Dask frame: glm fits the same model")
    frame, columns, problem = prepared(call, scope, to_family("gaussian"))
    rows = used_rows(problem)
    outcome = Outcome(irls(problem, LM_CONTROL), [])
    return _full_rank(Lm(call, frame, columns, problem, outcome, rows, LM_CONTROL))


def used_rows(problem: Problem) -> Census:
    rows = census(problem)
    if not rows.used:
        raise PyglmrError("no observations informative: every weight is zero")
    return rows


def announced(model: Any) -> Any:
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
    model.r_likelihood = not WEIGHTED_LIKELIHOOD.active
    if not model.r_likelihood:
        if family == "gaussian" and rows.used < rows.rows:
            WEIGHTED_LIKELIHOOD.announce("the AIC leaves out the rows of weight zero; R's is Inf")
        elif family == "binomial" and rows.rounded_in_r:
            WEIGHTED_LIKELIHOOD.announce("the AIC uses the fractional weights, which R rounds")
    return _full_rank(model)


def _full_rank(model: Any) -> Any:
    if not model.call.arguments.get("singular_ok", True) and model.aliased.any():
        name = model.column_names[model.aliased][0]
        raise PyglmrError(f"singular fit encountered: {name} depends on the columns before it")
    return model


def control_of(given: dict[str, Any]) -> Control | None:
    """The control that the caller gave, whole or as loose arguments."""
    if "control" in given:
        if loose := [name for name in _CONTROL_ARGUMENTS if name in given]:
            raise Unsupported(f"'{loose[0]}' has no effect beside 'control': put it inside")
        settings = dict(as_list(given["control"]).items())
    elif not (settings := {name: given[name] for name in _CONTROL_ARGUMENTS if name in given}):
        return None
    for name in settings.keys() - _CONTROL_ARGUMENTS:
        raise PyglmrError(
            f"unused argument ({name}) in 'control'{suggestion(name, _CONTROL_ARGUMENTS)}"
        )
    epsilon, maxit, trace = glm_control(**settings)
    return Control(float(epsilon), int(maxit), bool(trace))


def start_of(given: dict[str, Any], columns: Layout) -> Array | None:
    if "start" not in given or "etastart" in given:
        return None
    start = np.array(unpack(given["start"]).floats())
    if len(start) != len(columns.names):
        listed = ", ".join(map(quoted, columns.names))
        raise PyglmrError(
            f"length of 'start' should equal {len(columns.names)} and correspond to initial coefs "
            f"for {listed if len(columns.names) == 1 else f'c({listed})'}"
        )
    return start


@mirrors("stats", "update.formula", in_formula=True)
@mirrors(
    "stats",
    "update",
    in_formula=True,
    in_data=("weights", "subset", "offset", "etastart", "mustart"),
)
def update(object: Any, formula: Any = None, *, formula_: Any = None, **changes: Any) -> Any:
    """Fit a model again with a changed formula or arguments; None removes an argument.

    In the formula, `.` stands for what was there. As in R, the data are those that the same
    variable holds now. Given a formula instead of a model, it gives the changed formula.
    """
    formula = formula_ if formula is None else formula
    if isinstance(object, EditedModel):
        object.refuse("update")
    if not isinstance(object, Model):
        for name in changes:
            raise Unsupported(f"update of a formula has no argument '{name}'")
        return replace(
            update_formula(to_formula(object), to_formula(formula)), home=home_of(object)
        )
    old, site = object.call, CallSite("object", "formula")
    known = _parameters(old.function)
    for name in changes.keys() - known:
        raise Unsupported(f"{old.function} has no argument '{name}'{suggestion(name, known)}")
    scope = Scope(fallback=old.remembered)
    arguments = dict(old.arguments)
    if (source := old.source("data")) and is_frame(current := scope.current(source)):
        arguments["data"] = current
    if formula is not None:
        arguments["formula"] = update_formula(object.terms.formula, to_formula(formula))
    arguments = {name: value for name, value in (arguments | changes).items() if value is not None}
    sites = old.later_sites | dict.fromkeys(changes, site)
    call = replace(old, arguments=arguments, later_sites=sites, table=None)
    return old.fitter(call, scope)


def changed_call(model: Model, **changes: Any) -> ModelCall:
    """The model's call on the very same data; None removes an argument."""
    arguments = {k: v for k, v in (model.call.arguments | changes).items() if v is not None}
    return replace(model.call, arguments=arguments, table=model.frame.table)


def refit(model: Model, formula: Any) -> Any:
    """The same call on the same data, with another formula."""
    call = changed_call(model, formula=to_formula(formula).without_home())
    scope = Scope(call.remembered)
    scope.homes |= model.frame.learned.homes
    return call.fitter(call, scope)


def _parameters(function: str) -> list[str]:
    mirror = find_mirror(function)
    return list(signature(mirror.function).parameters) if mirror else []
