"""`step`, and the search that MASS's `stepAIC` shares with it."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import single
from pyglmr.base.vectors.containers import entries
from pyglmr.core.argument_types import FormulaLike, FrameLike, ListLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.departures import MODEL_SCOPE, WEIGHTED_LIKELIHOOD
from pyglmr.core.generics import generic
from pyglmr.core.lists import List
from pyglmr.core.values import as_frame, frame, is_frame, is_scalar, matrix, nullable, unpack
from pyglmr.formula.terms import Terms
from pyglmr.printing.console import write
from pyglmr.printing.numbers import format_number
from pyglmr.printing.rounding import to_decimals
from pyglmr.printing.style import marked
from pyglmr.stats.anova.drop1_add1 import scope_terms
from pyglmr.stats.anova.refitted_terms import refit_with_change
from pyglmr.stats.anova.tables import after_blank
from pyglmr.stats.generics import FittedModel, ModelT, require_model
from pyglmr.stats.model.classes import Glm, Lm, Model
from pyglmr.stats.step.moves import Mover
from pyglmr.stats.workers import each_warning_once, progress, worker_count

Keep = Callable[[Any, float], Any]
# The largest formula or model, or both limits: `{"lower": ..., "upper": ...}`.
ScopeLike: TypeAlias = "FormulaLike | FittedModel | ListLike | None"

_DIRECTIONS = {"both": (-1, 1), "backward": (-1,), "forward": (1,)}


class _Stage(NamedTuple):
    change: str
    df_residual: float
    deviance: float
    criterion: float
    kept: Any


@mirrors("stats", "step", effect="console")
def step(
    object: ModelT,
    scope: ScopeLike = None,
    scale: float = 0,
    direction: VectorLike = None,
    trace: int = 1,
    keep: Keep | None = None,
    steps: int = 1000,
    k: float = 2,
    *,
    test: str = "none",
    data: FrameLike | None = None,
    n_jobs: int | None = None,
) -> ModelT:
    """Choose a model by AIC, dropping or adding one term at a time until no change lowers it.

    Parameters
    ----------
    object
        The model to start from.
    scope
        The largest formula, or both limits as `{"lower": "~ a", "upper": "~ a + b + c"}`. By
        default the model's own terms are the largest.
    scale
        A known dispersion. For a linear model, it replaces the AIC by Mallows' Cp.
    direction
        "both", "backward" or "forward". The default is "both" with a scope, and "backward" without.
    trace
        0 prints nothing, and 1 prints the table of each step.
    keep
        A function of each model on the path and of its criterion. What it gives is kept in the
        result's `keep`.
    steps
        The largest number of steps.
    k
        The penalty for each degree of freedom: 2 for the AIC, and log(n) for the BIC.
    test
        "Chisq" or "F" adds that test to the printed tables.
    data
        Accepted only if it is the model's own data, since R ignores it.
    n_jobs
        How many workers fit the candidates; -1 for one on each core.

    Returns
    -------
    FittedModel
        The chosen model. Its `anova` is the table of the steps that led to it.

    Examples
    --------
    >>> m = r.glm("low ~ age + smoke", "binomial", r.data("birthwt"))
    >>> r.step(m, "~ . + lwt + ftv", trace=0).terms.term_labels
    ('smoke', 'lwt')
    """
    model = require_model(object, "step")
    require_own_data(model, data)
    mover = build_mover(choose_mover(model), model, scope, direction, scale, k, test, trace, n_jobs)
    return search(model, mover, keep, steps)


@generic
def choose_mover(model: FittedModel) -> type[Mover]:
    """The rules of `step` for this kind of model."""
    return Mover


def require_own_data(model: FittedModel, data: Any) -> None:
    if data is None or data is (own := model.call.spec.data):
        return
    if not (is_frame(own) and is_frame(data) and _holds_columns(as_frame(data), as_frame(own))):
        raise Unsupported("the search uses the model's own data: refit it with update(m, data=...)")


def _holds_columns(data: pd.DataFrame, own: pd.DataFrame) -> bool:
    return all(name in data and column.equals(data[name]) for name, column in own.items())


def build_mover(
    kind: type[Mover],
    model: FittedModel,
    scope: ScopeLike,
    direction: VectorLike,
    scale: float,
    k: float,
    test: str,
    trace: int,
    n_jobs: int | None,
) -> Mover:
    worker_count(n_jobs)
    if direction is None:
        direction = "backward" if scope is None else "both"
    elif unpack(direction).data.tolist() == list(_DIRECTIONS):
        direction = "both"
    signs = _DIRECTIONS[match_arg(direction, tuple(_DIRECTIONS), "direction")]
    tests = kind.glm_tests if isinstance(model, Glm) else ("none", "Chisq", "F")
    if not isinstance(model, Model):
        tests = ("none", "Chisq")
    numbers = [_read_number(scale, "scale"), _read_number(k, "k")]
    level = int(_read_number(trace, "trace"))
    test = match_arg(test, tests, "test")
    return kind(*_read_limits(model, scope), signs, numbers[0], numbers[1], test, level, n_jobs)


def _read_number(value: Any, argument: str) -> float:
    if isinstance(number := single(value, argument), str):
        raise PyglmrError(f"'{argument}' must be a number, not {number!r}")
    return number


def _read_limits(model: FittedModel, scope: Any) -> tuple[Terms | None, Terms | None]:
    """The terms that must stay, and those that may come."""
    if scope is None:
        return None, model.terms
    if isinstance(scope, FittedModel):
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


def search(start: FittedModel, mover: Mover, keep: Keep | None, steps: float) -> Any:
    """The model at which no move lowers the criterion, with its path as `anova`."""
    steps = _read_number(steps, "steps")
    model = start.with_attributes(call=start.call.with_arguments(formula=start.terms.formula))
    criterion = model.step_criterion(mover.scale, mover.k)
    _check_criterion(criterion, mover.function)
    if mover.trace:
        write(_stage_lines("Start", criterion, model))
    path = [_record_stage("", model, criterion, keep)]
    # A trace shows the progress by itself.
    with each_warning_once(), progress(None if mover.trace else "Steps", None) as advance:
        while len(path) <= steps and (move := mover.best(model)):
            model = refit_with_change(model, *move)
            criterion = model.step_criterion(mover.scale, mover.k)
            if mover.trace:
                write(["", *_stage_lines("Step", criterion, model)])
            if criterion >= path[-1].criterion + 1e-7:
                break
            path.append(_record_stage(str(move), model, criterion, keep))
            advance()
    cp = mover.scale > 0 and isinstance(model, Lm) and len(path) > 1
    return model.with_attributes(
        anova=_tabulate_path(path, start, model, mover, "Cp" if cp else "AIC"),
        keep=keep and _tabulate_kept([stage.kept for stage in path]),
        r_fields=(*type(model).r_fields, "anova"),
    )


def _check_criterion(criterion: float, function: str) -> None:
    if math.isnan(criterion):
        state, cause = "not defined", "a quasi family has no likelihood"
    elif criterion == -math.inf:
        state, cause = "-infinity", "the fit is exact"
    else:
        return
    raise PyglmrError(f"AIC is {state} for this model, so '{function}' cannot proceed: {cause}")


def _stage_lines(word: str, criterion: float, model: FittedModel) -> list[str]:
    """What a trace says of each model on the path."""
    first, *others = model.terms.formula.deparsed()
    value = format_number(float(to_decimals(np.array([criterion]), 2)[0]))
    return [f"{word}:  AIC={value}", first, *others, ""]


def _record_stage(change: str, model: FittedModel, criterion: float, keep: Keep | None) -> _Stage:
    kept = keep and keep(model, criterion)
    return _Stage(change, model.df_residual, model.deviance, criterion, kept)


def _tabulate_path(
    path: list[_Stage], start: FittedModel, end: FittedModel, mover: Mover, name: str
) -> Any:
    changes, df, deviances, values, _ = zip(*path, strict=True)
    if isinstance(start, Model) and (weightless := start.census.rows - start.census.used):
        if WEIGHTED_LIKELIHOOD.active:
            WEIGHTED_LIKELIHOOD.announce("R's path takes the rows of weight zero twice from the df")
        else:
            df = tuple(each - weightless for each in df)
    df_changes = mover.count_changes(np.array(df))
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
    return marked(table, heading=[*heading, "\n"], r_class=mover.path_class)


def _tabulate_kept(values: list[Any]) -> Any:
    """R's matrix, with a column for each stage, where that holds numbers; else a list by stage."""
    columns = list(map(entries, values))
    if not all(is_scalar(x) and not isinstance(x, str) for column in columns for x in column):
        return List(values)
    if len({len(column) for column in columns}) > 1:
        return List(values)
    numbers = np.array([unpack(list(column)).floats() for column in columns]).T
    return matrix(numbers, columns[0].names and pd.Index(columns[0].names), None)
