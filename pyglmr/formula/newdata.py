"""A model's variables on new rows."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import common_length, recycled
from pyglmr.core.conditions import PyglmrError, collected, warn
from pyglmr.core.departures import DOLLAR_COLUMNS, TRAINING_CONSTANTS
from pyglmr.core.vector import Vector
from pyglmr.formula.evaluation import Predictor
from pyglmr.formula.frame import ModelFrame, drop_incomplete, row_labels
from pyglmr.formula.scope import Scope
from pyglmr.formula.table import Table
from pyglmr.formula.variables import Variable
from pyglmr.printing.layout import counted
from pyglmr.syntax import Node, parse_expression

_FACTORS = {"factor", "ordered", "character"}


def new_frame(
    trained: ModelFrame, newdata: Any, scope: Scope, offset: Any, na_action: Any
) -> ModelFrame:
    """The predictors and offsets of `trained` on the rows of `newdata`.

    `offset` is the argument that the model was given.
    """
    terms, table = trained.terms, Table(newdata, "newdata")
    held = {
        i: _variable(terms.names[i], terms.variables[i], trained, table, scope)
        for i in (*terms.predictors, *terms.offsets)
    }
    index = row_labels(list(held.values()), table, response=False)
    if table.index is not None and len(index) != len(table.index):
        had, found = counted(len(table.index), "row"), counted(len(index), "row")
        differs = f"'newdata' had {had} but variables found have {found}"
        name = next(iter(held.values())).name
        if DOLLAR_COLUMNS.active:
            DOLLAR_COLUMNS.refuse(f"{differs}: '{name}' is not taken from its columns")
        warn(differs)
    frame = ModelFrame(terms, table, held, {}, index)
    if offset is not None:
        frame.extras["offset"] = _offset(offset, trained, frame, scope)
    if na_action != "pass":
        drop_incomplete(frame, na_action)
    for i in terms.predictors:
        _conform(frame, i, trained.factors.get(i) or trained.held[i])
    return frame


def _variable(name: str, node: Node, trained: ModelFrame, table: Table, scope: Scope) -> Variable:
    predictor = Predictor(table, scope, trained.learned, as_r=not DOLLAR_COLUMNS.active)
    variable = Variable.of(name, predictor.variable(node))
    if predictor.departed and not _same(variable.vector, _as_in_r(node, trained, table, scope)):
        if DOLLAR_COLUMNS.name in predictor.departed:
            DOLLAR_COLUMNS.announce(f"{name} was read from 'newdata', which R ignores")
        else:
            TRAINING_CONSTANTS.announce(f"{name} keeps the values that it had in training")
    return variable


def _as_in_r(node: Node, trained: ModelFrame, table: Table, scope: Scope) -> Vector | None:
    with suppress(PyglmrError), collected():
        value = Predictor(table, scope, trained.learned, as_r=True).variable(node)
        return Variable.of("", value).vector
    return None


def _same(ours: Vector, theirs: Vector | None) -> bool:
    if theirs is None or len(ours) != len(theirs):
        return False
    return bool(np.allclose(ours.floats(), theirs.floats(), rtol=1e-12, atol=0, equal_nan=True))


def _conform(frame: ModelFrame, position: int, trained: Variable) -> None:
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
        frame.factors[position] = variable.take(frame.rows).with_levels(trained.vector.levels)


def _offset(given: Any, trained: ModelFrame, frame: ModelFrame, scope: Scope) -> Variable:
    if isinstance(given, str):
        offset = _variable("(offset)", parse_expression(given), trained, frame.table, scope)
    else:
        offset = trained.extras["offset"]
    height = len(frame.index)
    fits = offset.height == height and (isinstance(given, str) or _same_rows(trained, frame))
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
    return replace(offset, vector=recycled(offset.vector, longest))


def _same_rows(trained: ModelFrame, frame: ModelFrame) -> bool:
    old, new = trained.table.given, frame.table.given
    return old is new or (hasattr(old, "equals") and type(old) is type(new) and old.equals(new))
