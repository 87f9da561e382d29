"""The value of a formula's variable on new rows, each of which depends on that row alone."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.factors import make_factor
from pyglmr.core.conditions import collect_warnings
from pyglmr.core.departures import DOLLAR_COLUMNS, TRAINING_CONSTANTS
from pyglmr.core.values import as_array, is_atomic, pack, unpack
from pyglmr.core.vector import Array, Vector, blank_missing
from pyglmr.formula.conforming import (
    in_trained_notation,
    in_trained_unit,
    same_items,
    stack_rows,
    with_trained_levels,
)
from pyglmr.formula.data import Table
from pyglmr.formula.evaluator import Evaluator, call_with
from pyglmr.formula.learning import Example, Learned, Operands, first_key, height
from pyglmr.formula.scope import Scope
from pyglmr.formula.variables import Variable
from pyglmr.syntax import Call, Node, Symbol, deparse

# Functions that see only a factor's labels, so the order of its levels does not matter.
_READ_LABELS = frozenset({"==", "!=", "%in%", "is.na", "as.character", "paste", "paste0"})
# Functions that see a factor's codes, which must be those that it had in training.
READ_CODES = frozenset(
    {"as.numeric", "as.double", "as.integer", "unclass", "cbind", "ifelse", "[", "poly", "scale"}
)
_WRITE_LABELS = frozenset(
    "factor as.factor ordered as.ordered interaction as.character paste paste0".split()  # noqa: SIM905
)
# How many training rows are tried to find whether a function's result depends on other rows.
_EXAMPLE_ROWS = 200


class Predictor(Evaluator):
    """Evaluates expressions on new data, with what training `learned`.

    With `as_r`, only a whole variable keeps what it learned, and `d$x` ignores the new data.
    """

    def __init__(self, table: Table, scope: Scope, learned: Learned, as_r: bool) -> None:
        super().__init__(table, scope)
        self._trained, self._as_r = learned, as_r
        self._variable: Node | None = None
        # The departures that may have changed the value.
        self.departed: set[str] = set()
        # How many times a column of the new data was read, and the arguments that read one.
        self.reads = 0
        self._from_rows: set[Node] = set()

    def variable(self, node: Node) -> Any:
        self._variable = node
        self.reads += isinstance(node, Symbol) and node.name in self.table
        return super().variable(node)

    def lookup(self, name: str) -> Any:
        self.reads += name in self.table
        return super().lookup(name)

    def member(self, owner: Node, name: str, operator: str) -> Any:
        frames = [frame for frame, was_data in self._trained.frames.items() if was_data]
        is_data = isinstance(owner, Symbol) and frames == [owner.name]
        if is_data and name in self.table and not self._as_r:
            self.departed.add(DOLLAR_COLUMNS.name)
            return self.lookup(name)
        return super().member(owner, name, operator)

    def operand(self, node: Node, function: str) -> Any:
        reads, value = self.reads, self.value(node)
        # Another model's `predict` treats each row of a frame on its own.
        if self.reads == reads or function == "predict":
            return value
        self._from_rows.add(node)
        if (trained := self._trained.kinds.get(node)) is None or not is_atomic(value):
            return value
        given = unpack(value)
        if (timed := in_trained_unit(given, trained)) is not given:
            # The converted unit needs a `Vector`, which a user's own function cannot read.
            return value if self.is_callers(function) else timed
        if self._as_r:
            return value
        vector = in_trained_notation(given, trained) if function in _WRITE_LABELS else given
        if function not in _READ_LABELS:
            vector = with_trained_levels(vector, trained)
        if vector is given:
            return value
        if trained.levels is not None and (trained.ordered or function in READ_CODES):
            Variable(deparse(node), vector).with_levels(trained.levels)
        self.departed.add(TRAINING_CONSTANTS.name)
        return pack(vector)

    def evaluate_call(self, node: Call) -> Any:
        if not self._as_r and node is not self._variable and node in self._trained.constants:
            self.departed.add(TRAINING_CONSTANTS.name)
            return self._trained.constants[node]
        return super().evaluate_call(node)

    def apply(self, node: Call, name: str, function: Callable[..., Any], operands: Operands) -> Any:
        trained, whole = self._trained, node is self._variable
        if (kept := trained.arguments.get(node)) and (whole or not self._as_r):
            if not whole:
                self.departed.add(TRAINING_CONSTANTS.name)
            if name == "poly":
                return call_with(function, node, operands | kept)
            # `scale` stores only the parts that it applied.
            unused = {"center": False, "scale": False} if name == "scale" else {}
            return function(operands[first_key(operands)], **unused | kept)
        if self._as_r:
            return call_with(function, node, operands)
        if node in trained.anchors:
            self.departed.add(TRAINING_CONSTANTS.name)
            return _call_anchored(function, node, name, operands, trained.anchors[node])
        keys = [key for key, given in self.operand_nodes(node, name) if given in self._from_rows]
        if not keys or node not in trained.examples or (name == "%in%" and keys == [0]):
            return call_with(function, node, operands)
        if trained.examples[node].value is None:
            TRAINING_CONSTANTS.refuse(
                f"{deparse(node)} depends on the training rows, and the model was saved without "
                "them: R would work it out from the new rows, and predict from another model"
            )
        value = call_with(function, node, operands)
        if _looks_across_rows(
            function, node, trained.examples[node], Example(operands, value), keys
        ):
            TRAINING_CONSTANTS.refuse(
                f"{deparse(node)} depends on the other rows, so it cannot be had for new ones: "
                "write it with fixed numbers, as in cut(x, c(0, 5, 10)) or I(x - mean(x)), or "
                "compute it as a column of both the data and 'newdata'"
            )
        return value


def _take(value: Any, rows: Array) -> Vector:
    return Variable("", unpack(value)).take(rows).vector


def _call_anchored(
    function: Callable[..., Any], node: Call, name: str, operands: Operands, anchors: Vector
) -> Any:
    """The call on the new rows followed by the `anchors`, which alone then set the levels."""
    key = first_key(operands)
    new = unpack(operands[key])
    if name == "cut":
        low, high = anchors.floats()
        outside = ~((new.floats() >= low) & (new.floats() <= high))
        new = replace(new, data=blank_missing(new.floats(), outside), na=outside)
    elif "exclude" not in operands and (levels := make_factor(anchors).levels) is not None:
        Variable(deparse(node), make_factor(new)).with_levels(levels)
    value = call_with(function, node, operands | {key: stack_rows(anchors, new)})
    return pack(_take(value, len(anchors) + np.arange(len(new))))


def _looks_across_rows(
    function: Callable[..., Any], node: Call, old: Example, new: Example, keys: list[int | str]
) -> bool:
    """Whether training rows and new rows change each other's values when they come together.

    `keys` are the arguments that hold the new rows. On the training rows, any call is right.
    """
    if not old.operands.keys() >= set(keys):
        return True
    pairs = {key: (unpack(old.operands[key]), unpack(new.operands[key])) for key in keys}
    if all(same_items(*pair) for pair in pairs.values()) or not height(new.value):
        return False
    count = height(old.value)
    if any(height(before) != count for before, _ in pairs.values()):
        return True
    rows = np.arange(0, count, count // _EXAMPLE_ROWS + 1)
    together = dict(new.operands)
    for key, (before, now) in pairs.items():
        stacked = stack_rows(_take(before, rows), now)
        is_series = isinstance(new.operands[key], pd.Series)
        together[key] = pd.Series(as_array(stacked), name="x") if is_series else pack(stacked)
    with collect_warnings():
        value = unpack(call_with(function, node, together))
    if height(value) != len(rows) + height(new.value):
        return True
    first, last = np.split(np.arange(height(value)), [len(rows)])
    kept = same_items(_take(value, first), _take(old.value, rows))
    return not (kept and same_items(_take(value, last), unpack(new.value)))
