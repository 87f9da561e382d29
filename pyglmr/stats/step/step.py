"""`step` and `stepAIC`: one search."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import single
from pyglmr.base.vectors.containers import entries
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.departures import MODEL_SCOPE, WEIGHTED_LIKELIHOOD
from pyglmr.core.lists import List
from pyglmr.core.values import as_frame, frame, is_frame, is_scalar, matrix, nullable, unpack
from pyglmr.formula.terms import Terms
from pyglmr.packages.mass.dropterm_addterm import changed
from pyglmr.printing.console import write
from pyglmr.printing.style import marked
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.aic import step_criterion
from pyglmr.stats.anova.drop1_add1 import scope_terms
from pyglmr.stats.anova.tables import after_blank
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.step.moves import Mover
from pyglmr.stats.step.text import stage_lines
from pyglmr.stats.workers import each_warning_once, progress, worker_count

Keep = Callable[[Any, float], Any]

_DIRECTIONS = {"both": (-1, 1), "backward": (-1,), "forward": (1,)}


class _Stage(NamedTuple):
    change: str
    df_residual: int
    deviance: float
    criterion: float
    kept: Any


@mirrors("stats", "step", effect="console")
def step(
    object: Any,
    scope: Any = None,
    scale: float = 0,
    direction: Any = None,
    trace: int = 1,
    keep: Keep | None = None,
    steps: int = 1000,
    k: float = 2,
    *,
    test: str = "none",
    data: Any = None,
    n_jobs: int | None = None,
) -> Any:
    """The model that dropping or adding one term at a time leads to; its `anova` is the path.

    `scope` is the largest formula, or `{"lower": ..., "upper": ...}`. `direction` is "both",
    "backward" or "forward": by default "backward" without a scope, and "both" with one.
    `k` is the penalty for a degree of freedom, and `test` adds a test to the trace. `data`, which R
    ignores, can only be the model's own.
    """
    _require_own_data(object, data)
    mover = _mover(False, object, scope, direction, scale, k, test, trace, n_jobs)
    return _search(object, mover, keep, _number(steps, "steps"))


@mirrors("MASS", "stepAIC", effect="console")
def step_aic(
    object: Any,
    scope: Any = None,
    scale: float = 0,
    direction: Any = None,
    trace: int = 1,
    keep: Keep | None = None,
    steps: int = 1000,
    use_start: bool = False,
    k: float = 2,
    *,
    test: str = "none",
    data: Any = None,
    n_jobs: int | None = None,
) -> Any:
    """`step` as MASS has it: it prints its path otherwise, and estimates theta for each candidate
    of a `glm_nb`. `use_start` has no effect, as in R.
    """
    _require_own_data(object, data)
    mover = _mover(True, object, scope, direction, scale, k, test, trace, n_jobs)
    return _search(object, mover, keep, _number(steps, "steps"))


def _require_own_data(model: Any, data: Any) -> None:
    if data is None or data is (own := fitted_model(model, "step").call.arguments.get("data")):
        return
    if not (is_frame(own) and is_frame(data) and _holds_columns(as_frame(data), as_frame(own))):
        raise Unsupported("the search uses the model's own data: refit it with update(m, data=...)")


def _holds_columns(data: pd.DataFrame, own: pd.DataFrame) -> bool:
    return all(name in data and column.equals(data[name]) for name, column in own.items())


def _mover(
    mass: bool,
    model: Any,
    scope: Any,
    direction: Any,
    scale: Any,
    k: Any,
    test: str,
    trace: Any,
    n_jobs: int | None,
) -> Mover:
    model = fitted_model(model, "step_aic" if mass else "step")
    worker_count(n_jobs)
    if direction is None:
        direction = "backward" if scope is None else "both"
    elif unpack(direction).data.tolist() == list(_DIRECTIONS):
        direction = "both"
    signs = _DIRECTIONS[match_arg(direction, tuple(_DIRECTIONS), "direction")]
    tests = ("none", "Chisq", "F") + ("LRT",) * (isinstance(model, Glm) and not mass)
    numbers = [_number(scale, "scale"), _number(k, "k")]
    level = int(_number(trace, "trace"))
    test = match_arg(test, tests, "test")
    return Mover(mass, *_limits(model, scope), signs, numbers[0], numbers[1], test, level, n_jobs)


def _number(value: Any, argument: str) -> float:
    if isinstance(number := single(value, argument), str):
        raise PyglmrError(f"'{argument}' must be a number, not {number!r}")
    return number


def _limits(model: Model, scope: Any) -> tuple[Terms | None, Terms | None]:
    """The terms that must stay, and those that may come."""
    if scope is None:
        return None, model.terms
    if isinstance(scope, Model):
        if MODEL_SCOPE.active and set(scope.terms.term_labels) - set(model.terms.term_labels):
            MODEL_SCOPE.announce("the terms of 'scope' may be added, and R would add none")
            return None, scope_terms(model, scope)
        # To R a model is a list, and it has no item called `upper`.
        return None, None
    given = dict(scope.items()) if isinstance(scope, List | Mapping) else {"upper": scope}
    lower, upper = (
        None if limit is None else scope_terms(model, limit)
        for limit in (given.get("lower"), given.get("upper"))
    )
    return lower, upper


def _search(start: Model, mover: Mover, keep: Keep | None, steps: float) -> Any:
    model = copy.copy(start)
    model.call = replace(
        start.call, arguments=start.call.arguments | {"formula": start.terms.formula}
    )
    criterion = step_criterion(model, mover.scale, mover.k)
    if math.isnan(criterion) or criterion == -math.inf:
        state, cause = ("not defined", "a quasi family has no likelihood")
        state, cause = (
            (state, cause) if math.isnan(criterion) else ("-infinity", "the fit is exact")
        )
        name = "stepAIC" if mover.mass else "step"
        raise PyglmrError(f"AIC is {state} for this model, so '{name}' cannot proceed: {cause}")
    if mover.trace:
        write(stage_lines("Start", criterion, model))
    path = [_stage("", model, criterion, keep)]
    # A trace shows the progress by itself.
    with each_warning_once(), progress(None if mover.trace else "Steps", None) as advance:
        while len(path) <= steps and (move := mover.best(model)):
            model = changed(model, *move)
            criterion = step_criterion(model, mover.scale, mover.k)
            if mover.trace:
                write(["", *stage_lines("Step", criterion, model)])
            if criterion >= path[-1].criterion + 1e-7:
                break
            path.append(_stage(str(move), model, criterion, keep))
            advance()
    cp = mover.scale > 0 and not isinstance(model, Glm) and len(path) > 1
    vars(model).update(
        anova=_path_table(path, start, model, mover.mass, "Cp" if cp else "AIC"),
        keep=keep and _kept([stage.kept for stage in path]),
        r_fields=(*type(model).r_fields, "anova"),
    )
    return model


def _stage(change: str, model: Model, criterion: float, keep: Keep | None) -> _Stage:
    kept = keep and keep(model, criterion)
    return _Stage(change, model.df_residual, model.deviance, criterion, kept)


def _path_table(path: list[_Stage], start: Model, end: Model, mass: bool, name: str) -> Any:
    changes, df, deviances, values, _ = zip(*path, strict=True)
    if weightless := start.census.rows - start.census.used:
        if WEIGHTED_LIKELIHOOD.active:
            WEIGHTED_LIKELIHOOD.announce("R's path takes the rows of weight zero twice from the df")
        else:
            df = tuple(each - weightless for each in df)
    df_changes = np.abs(np.diff(df)) if mass else np.diff(df)
    table = frame(
        {
            "Step": list(changes),
            "Df": nullable(after_blank(df_changes)),
            "Deviance": nullable(after_blank(np.abs(np.diff(deviances)))),
            "Resid. Df": np.array(df, float),
            "Resid. Dev": np.array(deviances),
            name: np.array(values),
        }
    )
    heading = ["Stepwise Model Path \nAnalysis of Deviance Table", "\nInitial Model:"]
    heading += [*start.terms.formula.deparsed(), "\nFinal Model:", *end.terms.formula.deparsed()]
    return marked(table, heading=[*heading, "\n"], r_class="Anova" if mass else "data.frame")


def _kept(values: list[Any]) -> Any:
    """R's matrix, with a column for each stage, where that holds numbers; else a list by stage."""
    columns = list(map(entries, values))
    if not all(is_scalar(x) and not isinstance(x, str) for column in columns for x in column):
        return List(values)
    if len({len(column) for column in columns}) > 1:
        return List(values)
    numbers = np.array([unpack(list(column)).floats() for column in columns]).T
    return matrix(numbers, columns[0].names and pd.Index(columns[0].names), None)
