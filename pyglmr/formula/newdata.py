"""A model's variables on new rows."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import coerce, common_length, recycle_vector
from pyglmr.core.conditions import PyglmrError, collect_warnings, warn
from pyglmr.core.departures import DOLLAR_COLUMNS, TRAINING_CONSTANTS
from pyglmr.core.times import time_class
from pyglmr.core.values import is_atomic, is_scalar, unpack
from pyglmr.core.vector import Mask, Vector, own_contrasts
from pyglmr.formula.conforming import in_trained_unit, same_items
from pyglmr.formula.data import Table
from pyglmr.formula.model_frame import ModelFrame, drop_incomplete, row_labels
from pyglmr.formula.notation import symbols
from pyglmr.formula.predictor import Predictor
from pyglmr.formula.scope import Scope
from pyglmr.formula.variables import NewLevels, Variable
from pyglmr.printing.layout import count_text
from pyglmr.syntax import Call, Node, Symbol, parse_expression

_FACTORS = {"factor", "ordered", "character"}
_MOST_NAMED = 10
# All that R's terms record of a date, a time or a duration.
UNKNOWN_CLASS = "other"


def new_frame(
    trained: ModelFrame,
    newdata: Any,
    scope: Scope,
    offset: Any,
    na_action: Any,
    whole: bool = False,
) -> ModelFrame:
    """The predictors and offsets of `trained` on the rows of `newdata`.

    `offset` is the argument that the model was given. A `whole` frame has the response too.
    """
    terms, table = trained.terms, Table(newdata, "newdata")
    with _naming_rows(table.index):
        held = {
            i: _evaluate_variable(trained.held[i], terms.variables[i], trained, table, scope)
            for i in (trained.held if whole else (*terms.predictors, *terms.offsets))
        }
    index = row_labels(list(held.values()), table, response=False)
    if table.index is not None and len(index) != len(table.index):
        had, found = count_text(len(table.index), "row"), count_text(len(index), "row")
        differs = f"'newdata' had {had} but variables found have {found}"
        name = next(iter(held.values())).name
        if DOLLAR_COLUMNS.active:
            DOLLAR_COLUMNS.refuse(f"{differs}: '{name}' is not taken from its columns")
        warn(differs)
    frame = ModelFrame(terms, table, held, {}, index)
    if offset is not None and "offset" in trained.extras:
        frame.extras["offset"] = _evaluate_offset(offset, trained, frame, scope)
    if na_action != "pass":
        drop_incomplete(frame, na_action)
    with _naming_rows(frame.index):
        for i in terms.predictors:
            _conform_variable(frame, i, trained.factors.get(i) or trained.held[i])
    return frame


def name_rows(index: pd.Index, rows: Mask) -> str:
    """The labels of the first rows under a mask, as in "rows 2, 7"."""
    labels = index[rows]
    more = f" and {len(labels) - _MOST_NAMED} more" if len(labels) > _MOST_NAMED else ""
    listed = ", ".join(map(str, labels[:_MOST_NAMED]))
    return f"{'rows' if len(labels) > 1 else 'row'} {listed}{more}"


@contextmanager
def _naming_rows(index: pd.Index | None) -> Iterator[None]:
    """Add to an error about new levels the rows that have them."""
    try:
        yield
    except NewLevels as error:
        if index is not None and len(index) == len(error.rows):
            where = f" ({name_rows(index, error.rows)})"
            error.args, error.detail = (f"{error}{where}",), error.detail + where
        raise


def list_trained_types(trained: ModelFrame) -> dict[str, Vector]:
    """By name, the columns whose type in training is known, whether or not they are in a call."""
    kinds, terms = trained.learned.kinds, trained.terms
    types = {node.name: kind for node, kind in kinds.items() if isinstance(node, Symbol)}
    for i in terms.predictors:
        if isinstance(node := terms.variables[i], Symbol):
            types[node.name] = trained.held[i].vector
    return types


def require_trained_types(trained: ModelFrame, table: Table) -> None:
    """Refuse a column of another sort than in training. In `x > 5`, R would compare text."""
    for name, old in list_trained_types(trained).items():
        if name not in table or old.attributes.get("class") == UNKNOWN_CLASS:
            continue
        if not is_atomic(column := table.array(name)):
            continue
        # A typed column's first item tells its type, unless that item is missing.
        is_typed = not is_scalar(column) and str(getattr(column, "dtype", "object")) != "object"
        new = unpack(column[:1] if is_typed else column)
        new = unpack(column) if new.missing.all() else new
        if (had := _name_sort(old)) != (has := _name_sort(new)) and not new.missing.all():
            raise PyglmrError(
                f"the column '{name}' held {had} in training, and now holds {has}: convert it"
            )


def _name_sort(vector: Vector) -> str:
    if vector.kind in _FACTORS:
        return "text or levels"
    r_class = time_class(vector)
    return "numbers" if r_class is None else "durations" if r_class == "difftime" else "dates"


def _evaluate_variable(
    old: Variable, node: Node, trained: ModelFrame, table: Table, scope: Scope
) -> Variable:
    """Evaluate on the new rows the variable whose training values are `old`."""
    # R reads the caller's variables again, whatever has become of them since the fit.
    changed = scope.changed(trained.learned.homes)
    in_r = Scope(scope.used | changed) if changed else scope
    as_r = not TRAINING_CONSTANTS.active
    predictor = Predictor(table, in_r if as_r else scope, trained.learned, as_r)
    try:
        variable = Variable.of(old.name, predictor.variable(node))
    except PyglmrError as error:
        if not error.detail and str(error).startswith(("non-numeric", "'x' must be numeric")):
            raise PyglmrError(error, detail=f"in {old.name}, for 'newdata'") from None
        raise
    if as_r:
        return variable
    if not predictor.reads:
        _refuse_other_rows(variable, old, trained.table.index, table.index)
    if isinstance(node, Call) and node.name == "ifelse" and _is_narrower(variable, old):
        TRAINING_CONSTANTS.announce(f"{old.name} keeps the type that it had in training")
        return Variable.of(old.name, coerce(variable.vector, "character" if old.text else "double"))
    stale = changed and any(name in changed and name not in table for name in symbols(node))
    if (stale or predictor.departed) and not _is_as_in_r(variable, node, trained, table, in_r):
        if DOLLAR_COLUMNS.name in predictor.departed:
            DOLLAR_COLUMNS.announce(f"{old.name} was read from 'newdata', which R ignores")
        else:
            TRAINING_CONSTANTS.announce(f"{old.name} keeps the values that it had in training")
    return variable


def _is_narrower(new: Variable, old: Variable) -> bool:
    """The type of `ifelse` depends on the branches that a batch happens to take."""
    return (new.type, old.type) in (
        ("logical", "numeric"),
        ("logical", "character"),
        ("numeric", "character"),
    )


def _is_as_in_r(
    ours: Variable, node: Node, trained: ModelFrame, table: Table, scope: Scope
) -> bool:
    with suppress(PyglmrError), collect_warnings():
        value = Predictor(table, scope, trained.learned, as_r=True).variable(node)
        return same_items(ours.vector, Variable.of("", value).vector)
    return False


def _refuse_other_rows(
    variable: Variable, old: Variable, had: pd.Index | None, has: pd.Index | None
) -> None:
    """A variable that is no column of the new data still describes the training rows."""
    if had is None or has is None or len(had) != len(has) or had.equals(has):
        return
    numbered = all(
        isinstance(rows, pd.RangeIndex) and rows.step == 1 and rows.start in (0, 1)
        for rows in (had, has)
    )
    if not numbered and same_items(variable.vector, old.vector):
        DOLLAR_COLUMNS.refuse(
            f"'{variable.name}' holds values for the training rows, and 'newdata' has other rows: "
            "make it a column of both"
        )


def _conform_variable(frame: ModelFrame, position: int, trained: Variable) -> None:
    """Give a new variable the type and levels that it had in training."""
    variable = frame.held[position]
    had, has = trained.type, variable.type
    if had in _FACTORS and has not in _FACTORS:
        warn(f"variable '{variable.name}' is not a factor")
    if had != has and not {had, has} <= _FACTORS:
        remedy = "give its levels as text, or as a factor" if had in _FACTORS else "convert it"
        raise PyglmrError(
            f"variable '{variable.name}' was fitted with type \"{had}\" "
            f'but type "{has}" was supplied: {remedy}'
        )
    if trained.vector.levels is not None:
        if variable.vector.levels is not None and own_contrasts(variable.vector) is not None:
            # The fit's contrasts are used all the same.
            warn(f"contrasts dropped from factor {variable.name}")
        frame.factors[position] = variable.take(frame.rows).with_levels(trained.vector.levels)
    elif (timed := in_trained_unit(variable.vector, trained.vector)) is not variable.vector:
        frame.held[position] = replace(variable, vector=timed)


def _evaluate_offset(given: Any, trained: ModelFrame, frame: ModelFrame, scope: Scope) -> Variable:
    if isinstance(given, str):
        offset = _evaluate_variable(
            trained.extras["offset"], parse_expression(given), trained, frame.table, scope
        )
    else:
        offset = trained.extras["offset"]
    height = len(frame.index)
    fits = offset.height == height and (isinstance(given, str) or _has_same_rows(trained, frame))
    if not fits and DOLLAR_COLUMNS.active:
        DOLLAR_COLUMNS.refuse(
            "the model's offset holds values for the training rows, not for 'newdata': "
            'fit with offset="log(t)", or with offset(log(t)) in the formula'
        )
    longest = common_length(Vector(np.empty(height)), offset.vector)
    if longest > height:
        # R recycles the predictions too, which then have no names.
        again = np.arange(longest) % height
        frame.held = {i: held.take(again) for i, held in frame.held.items()}
        frame.index = pd.RangeIndex(longest)
    return replace(offset, vector=recycle_vector(offset.vector, longest))


def _has_same_rows(trained: ModelFrame, frame: ModelFrame) -> bool:
    old, new = trained.table.given, frame.table.given
    return old is new or (hasattr(old, "equals") and type(old) is type(new) and old.equals(new))
