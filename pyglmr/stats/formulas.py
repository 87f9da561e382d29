"""R's functions on formulas."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import strings
from pyglmr.core.caller import caller
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, collected
from pyglmr.core.departures import TRAINING_CONSTANTS
from pyglmr.core.result import Result
from pyglmr.core.vector import Vector
from pyglmr.formula.columns import layout
from pyglmr.formula.conforming import same_items
from pyglmr.formula.data import Table
from pyglmr.formula.labelled import design_matrix, variables_frame
from pyglmr.formula.model_frame import ModelFrame, model_frame
from pyglmr.formula.newdata import new_frame
from pyglmr.formula.notation import Formula, home_of, symbols, to_formula
from pyglmr.formula.scope import Scope
from pyglmr.formula.terms import Terms, expand


@mirrors("stats", "as.formula", "formula", in_formula=True, hints=("formula text",))
def as_formula(object: Any) -> Formula:
    """The formula in a string, or that of a model. `r.formula` is the same function."""
    formula = to_formula(object)
    if not isinstance(object, Result):
        formula = Formula(formula.text, caller()[0])
    _ = formula.tree  # A syntax error belongs to this line, not to the first use.
    return formula


@mirrors("stats", "reformulate", in_formula=True)
def reformulate(termlabels: Any, response: str | None = None, intercept: bool = True) -> Formula:
    """The formula with these terms."""
    right = " + ".join(strings(termlabels)) + ("" if intercept else " - 1")
    return as_formula(f"{response or ''} ~ {right}")


@mirrors("base", "all.vars", in_formula=True)
def all_vars(expr: Any) -> Any:
    """The names of a formula's variables."""
    return np.array(symbols(to_formula(expr).tree), object)


@mirrors("stats", "terms", in_formula=True, hints=("formula text",))
def terms(x: Any, data: Any = None) -> Terms:
    """The terms of a model or of a formula; `data` gives the meaning of `.`."""
    if isinstance(x, Result) and isinstance(held := getattr(x, "terms", None), Terms):
        return held
    return expand(to_formula(x), None if data is None else Table(data).names)


def frame_of(formula: Any, data: Any, **options: Any) -> ModelFrame:
    """The rows of a formula's variables, for a function that fits no model."""
    return model_frame(terms(formula, data), Table(data), Scope(home=home_of(formula)), **options)


def _on_other_rows(model: Any, data: Any, na_action: Any) -> ModelFrame:
    """A model's variables on `data`, with the bases and levels that it learned."""
    given = model.call.arguments
    if data is None or {"weights", "subset", "etastart", "mustart"} & given.keys():
        raise Unsupported(
            "the frame of a fit on other rows needs 'data', and a fit with no weights or subset"
        )
    na_action = na_action or given.get("na_action")
    scope = Scope(model.call.remembered)
    offset = given.get("offset")

    def afresh() -> ModelFrame:
        return model_frame(model.terms, Table(data), scope, {"offset": offset}, None, na_action)

    if _is_learned_afresh(model):
        return afresh()
    frame = new_frame(model.frame, data, scope, offset, na_action, whole=True)
    if "glm" in model.r_class and not _agree(frame, afresh):
        TRAINING_CONSTANTS.announce("the frame keeps the levels and bases of the fit")
    return frame


def _is_learned_afresh(model: Any) -> bool:
    """For a glm, R forgets the fit's levels and bases."""
    return "glm" in model.r_class and not TRAINING_CONSTANTS.active


def _levels(vector: Vector) -> list[str]:
    return [] if vector.levels is None else vector.levels.tolist()


def _agree(ours: ModelFrame, build: Callable[[], ModelFrame]) -> bool:
    with suppress(PyglmrError), collected():
        theirs = build()
        pairs = [(ours.variable(i).vector, theirs.variable(i).vector) for i in ours.held]
        return all(same_items(a, b) and _levels(a) == _levels(b) for a, b in pairs)
    return False


@mirrors(
    "stats",
    "model.frame",
    in_formula=True,
    returns="frame",
    in_data=("subset",),
    hints=("data once",),
)
def model_frame_(
    formula: Any,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    drop_unused_levels: bool = False,
) -> pd.DataFrame:
    """The variables of a model, or of a formula in `data`."""
    if data is None and subset is None and na_action is None and hasattr(formula, "frame"):
        return variables_frame(formula.frame)
    if hasattr(formula, "frame"):
        if subset is not None:
            raise Unsupported("'subset' in the model frame of a fit: take the rows of 'data' first")
        return variables_frame(_on_other_rows(formula, data, na_action))
    options = {"subset": subset, "na_action": na_action, "drop_unused_levels": drop_unused_levels}
    return variables_frame(frame_of(formula, data, **options))


@mirrors(
    "stats", "model.matrix", in_formula=True, returns="matrix", hints=("data once", "formula text")
)
def model_matrix(object: Any, data: Any = None, contrasts_arg: Any = None) -> pd.DataFrame:
    """The design matrix of a model, or of a formula in `data`."""
    if hasattr(object, "frame"):
        if contrasts_arg is not None:
            raise Unsupported("'contrasts_arg' in the design matrix of a fit, which has its own")
        frame = object.frame if data is None else _on_other_rows(object, data, None)
        afresh = data is not None and _is_learned_afresh(object)
        chosen = object.call.arguments.get("contrasts")
        return design_matrix(frame, layout(frame, chosen) if afresh else object.layout)
    frame = frame_of(object, data, drop_unused_levels=False)
    return design_matrix(frame, layout(frame, contrasts_arg))
