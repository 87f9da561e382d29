"""R's functions on formulas."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import strings
from pyglmr.core.argument_types import FormulaLike, FrameLike, ListLike, MatrixLike, VectorLike
from pyglmr.core.caller import caller
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, collect_warnings
from pyglmr.core.departures import TRAINING_CONSTANTS
from pyglmr.core.result import Result
from pyglmr.core.vector import Vector
from pyglmr.formula.columns import layout
from pyglmr.formula.conforming import same_items
from pyglmr.formula.data import Table
from pyglmr.formula.labelled import design_matrix, label_model_frame
from pyglmr.formula.model_frame import ModelFrame, NaActionLike, model_frame
from pyglmr.formula.newdata import new_frame
from pyglmr.formula.notation import Formula, home_of, symbols, to_formula
from pyglmr.formula.scope import Environment, Scope, index_names
from pyglmr.formula.terms import Terms, expand


@mirrors("stats", "as.formula", "formula", in_formula=True, hints=("formula text",))
def as_formula(
    object: FormulaLike | Result | VectorLike, env: Mapping[str, Any] | None = None
) -> Formula:
    """Make a formula from text, or get that of a model. `r.formula` is the same function.

    Parameters
    ----------
    object
        Text such as "y ~ x + z", a formula, or a fitted model.
    env
        Functions and values that the formula may use, by name, such as `{"cap": cap}`. They come
        before the caller's own, and a model keeps them for its predictions.

    Returns
    -------
    Formula
        It remembers where it was made, and looks there for variables that the data lack.

    Examples
    --------
    >>> fit = r.lm("mpg ~ .", data=r.data("mtcars")[["mpg", "wt", "hp"]])
    >>> r.as_formula(fit)
    mpg ~ wt + hp
    """
    formula = to_formula(object)
    if env is not None or not isinstance(object, Result):
        formula = Formula(formula.text, Environment(caller()[0], index_names(env)))
    _ = formula.tree  # A syntax error belongs to this line, not to the first use.
    return formula


@mirrors("stats", "reformulate", in_formula=True)
def reformulate(
    termlabels: VectorLike, response: str | None = None, intercept: bool = True
) -> Formula:
    """Build a formula from the names of its terms.

    Parameters
    ----------
    termlabels
        The terms of the right side, as R code.
    response
        The left side. Without it the formula is one-sided.
    intercept
        False removes the intercept.

    Returns
    -------
    Formula
        The terms, joined by `+`.

    Examples
    --------
    >>> r.reformulate(["wt", "log(hp)"], response="mpg")
    mpg ~ wt + log(hp)
    """
    right = " + ".join(strings(termlabels)) + ("" if intercept else " - 1")
    return as_formula(f"{response or ''} ~ {right}")


@mirrors("base", "all.vars", in_formula=True)
def all_vars(expr: FormulaLike | Result) -> Any:
    """List the variables that a formula mentions.

    Parameters
    ----------
    expr
        A formula, or a fitted model.

    Returns
    -------
    array of str
        Each name once, in order of appearance. The names of functions are left out.

    Examples
    --------
    >>> r.all_vars("log(y) ~ x + poly(z, 2) + x:z").tolist()
    ['y', 'x', 'z']
    """
    return np.array(symbols(to_formula(expr).tree), object)


@mirrors("stats", "terms", in_formula=True, hints=("formula text",))
def terms(x: FormulaLike | Result, data: FrameLike | None = None) -> Terms:
    """Expand a formula into its terms, or get those of a model.

    Parameters
    ----------
    x
        A formula, or a fitted model.
    data
        The frame whose other columns a `.` in the formula stands for.

    Returns
    -------
    Terms
        Its fields are `term_labels`, `order`, `factors`, `intercept` and `response`.

    Examples
    --------
    >>> r.terms("y ~ a * b + c").term_labels
    ('a', 'b', 'c', 'a:b')
    """
    if isinstance(x, Result) and isinstance(held := getattr(x, "terms", None), Terms):
        return held
    return expand(to_formula(x), None if data is None else Table(data).names)


def frame_of(formula: Any, data: Any, **options: Any) -> ModelFrame:
    """The rows of a formula's variables, for a function that fits no model."""
    return model_frame(terms(formula, data), Table(data), Scope(home=home_of(formula)), **options)


def _build_frame_on_new_rows(model: Any, data: Any, na_action: Any) -> ModelFrame:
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
    if "glm" in model.r_class and not _frames_agree(frame, afresh):
        TRAINING_CONSTANTS.announce("the frame keeps the levels and bases of the fit")
    return frame


def _is_learned_afresh(model: Any) -> bool:
    """For a glm, R forgets the fit's levels and bases."""
    return "glm" in model.r_class and not TRAINING_CONSTANTS.active


def _list_levels(vector: Vector) -> list[str]:
    return [] if vector.levels is None else vector.levels.tolist()


def _frames_agree(ours: ModelFrame, build: Callable[[], ModelFrame]) -> bool:
    with suppress(PyglmrError), collect_warnings():
        theirs = build()
        pairs = [(ours.variable(i).vector, theirs.variable(i).vector) for i in ours.held]
        return all(same_items(a, b) and _list_levels(a) == _list_levels(b) for a, b in pairs)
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
    formula: FormulaLike | Result,
    data: FrameLike | MatrixLike = None,
    subset: VectorLike = None,
    na_action: NaActionLike = None,
    drop_unused_levels: bool = False,
) -> pd.DataFrame:
    """Evaluate a formula's variables, on the rows that a model would use.

    Parameters
    ----------
    formula
        A formula, or a fitted model.
    data
        Where the variables are. For a model, new rows to use in place of its own.
    subset
        The rows to keep: logicals, positions from 1, or R code in a string.
    na_action
        "omit", "exclude", "fail" or "pass". By default, that of `options`.
    drop_unused_levels
        Whether factors lose the levels that no kept row has.

    Returns
    -------
    DataFrame
        One column for each variable, the response first. A matrix such as `poly(x, 2)` takes
        several.

    Examples
    --------
    >>> r.model_frame("mpg ~ log(hp)", r.data("mtcars"), subset="wt > 5")
                          mpg   log(hp)
    Cadillac Fleetwood   10.4  5.323010
    Lincoln Continental  10.4  5.370638
    Chrysler Imperial    14.7  5.438079
    """
    if data is None and subset is None and na_action is None and hasattr(formula, "frame"):
        return label_model_frame(formula.frame)
    if hasattr(formula, "frame"):
        if subset is not None:
            raise Unsupported("'subset' in the model frame of a fit: take the rows of 'data' first")
        return label_model_frame(_build_frame_on_new_rows(formula, data, na_action))
    options = {"subset": subset, "na_action": na_action, "drop_unused_levels": drop_unused_levels}
    return label_model_frame(frame_of(formula, data, **options))


@mirrors(
    "stats", "model.matrix", in_formula=True, returns="matrix", hints=("data once", "formula text")
)
def model_matrix(
    object: FormulaLike | Result,
    data: FrameLike | MatrixLike = None,
    contrasts_arg: ListLike | None = None,
) -> pd.DataFrame:
    """Build the design matrix of a formula, or get that of a model.

    Parameters
    ----------
    object
        A formula, or a fitted model.
    data
        Where the variables are. For a model, new rows to use in place of its own.
    contrasts_arg
        For a formula, the contrasts of some factors by name, as in `{"g": "contr.sum"}`.

    Returns
    -------
    DataFrame
        One column for each coefficient. `attrs["assign"]` gives each column's term, with 0 for the
        intercept.

    Examples
    --------
    >>> r.head(r.model_matrix("~ wt + factor(cyl)", r.data("mtcars")), 3)
                   (Intercept)     wt  factor(cyl)6  factor(cyl)8
    Mazda RX4              1.0  2.620           1.0           0.0
    Mazda RX4 Wag          1.0  2.875           1.0           0.0
    Datsun 710             1.0  2.320           0.0           0.0
    """
    if hasattr(object, "frame"):
        if contrasts_arg is not None:
            raise Unsupported("'contrasts_arg' in the design matrix of a fit, which has its own")
        return _build_design_of_fit(object, data)
    frame = frame_of(object, data, drop_unused_levels=False)
    return design_matrix(frame, layout(frame, contrasts_arg))


def _build_design_of_fit(model: Any, data: Any) -> pd.DataFrame:
    frame = model.frame if data is None else _build_frame_on_new_rows(model, data, None)
    afresh = data is not None and _is_learned_afresh(model)
    chosen = model.call.arguments.get("contrasts")
    return design_matrix(frame, layout(frame, chosen) if afresh else model.layout)
