"""A model's call with its rows, to be fitted again on some of them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import as_frame, collect_lazy, is_atomic, is_frame, pack
from pyglmr.core.vector import Array, row_numbers
from pyglmr.formula.data import Table
from pyglmr.formula.learning import is_rowwise
from pyglmr.formula.notation import symbols
from pyglmr.formula.predictor import Predictor
from pyglmr.formula.scope import Scope
from pyglmr.formula.variables import Variable
from pyglmr.stats.model.call import ModelCall
from pyglmr.stats.model.classes import Model
from pyglmr.stats.predict import predict
from pyglmr.syntax import Call, Node, backticked, parse_expression

_ROW_ARGUMENTS = ("weights", "offset", "etastart", "mustart")
# Functions whose codes depend on the other rows, but whose label for a row does not.
_LABELLING = frozenset({"factor", "as.factor", "ordered", "as.ordered", "relevel", "C"})
# Functions whose columns change with the rows, but with an intercept span the same space.
_AFFINE = frozenset({"poly", "scale"})


@dataclass(frozen=True)
class Sample:
    call: ModelCall
    data: pd.DataFrame
    # The caller's variables that have one value for each row, and so follow the rows.
    outside: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, model: Model, every_row: bool = False) -> Sample:
        """The rows that the model was fitted on, whatever each variable was read from."""
        frame, arguments = model.frame, dict(model.call.arguments)
        height, snapshot = frame.held[0].height, frame.table.snapshot
        variables = dict(model.call.remembered)
        if is_frame(snapshot) and len(snapshot) == height:
            data = as_frame(snapshot)
        else:
            data = pd.DataFrame(index=row_numbers(height))
            variables |= {name: frame.table[name] for name in frame.table.names}
        for name in _ROW_ARGUMENTS:
            if name in arguments and not isinstance(arguments[name], str):
                variables[f"({name})"] = pack(frame.extras[name].vector)
                arguments[name] = backticked(f"({name})")
        if not every_row:
            arguments["subset"] = None
        arguments |= {"formula": model.terms.formula, "data": None}
        outside = {name: held for name, held in variables.items() if _height(held) == height}
        fixed = {name: held for name, held in variables.items() if name not in outside}
        call = replace(model.call.with_arguments(**arguments), remembered=fixed, table=None)
        sample = cls(call, data, outside)
        return sample if every_row or frame.rows is None else sample.take(frame.rows)

    @classmethod
    def on(cls, model: Model, data: pd.DataFrame) -> Sample:
        """As in R, only the columns of `data` follow its rows."""
        return cls(replace(model.call.with_arguments(data=None), table=None), data)

    def take(self, rows: Array) -> Sample:
        """Some rows, by their positions from 0."""
        outside = {name: _rows_of(held, rows) for name, held in self.outside.items()}
        return Sample(self.call, self.data.take(rows), outside)

    def fit(self) -> Any:
        call = self.call.with_arguments(data=self.data)
        return call.fit(Scope(call.remembered | self.outside))

    def predicted(self, model: Model) -> Any:
        """The means that `model` gives these rows."""
        if self.outside:
            call = replace(model.call, remembered=model.call.remembered | self.outside)
            model = replace(model, call=call)
        return predict(model, self.data, type="response")

    def observed(self, model: Model) -> Array:
        """These rows' responses, coded as `model` coded its own; NaN where they are missing."""
        scope = Scope(model.call.remembered | self.outside)
        reader = Predictor(Table(self.data), scope, model.frame.learned, as_r=False)
        response = Variable.of(model.terms.names[0], reader.variable(model.terms.variables[0]))
        if response.height != len(self.data):
            raise PyglmrError(f"the response {response.name} must be a column of the data")
        if (trained := model.frame.factors.get(0)) and trained.vector.levels is not None:
            codes = response.with_levels(trained.vector.levels).vector.data
            return np.where(codes < 0, np.nan, codes > 0)
        counts = response.vector.floats().reshape(-1, response.height)
        with np.errstate(invalid="ignore"):
            return counts[0] if len(counts) == 1 else counts[0] / counts.sum(axis=0)


def _height(value: Any) -> int | None:
    if is_frame(value):
        return len(collect_lazy(value))
    return Variable.of("", value).height if is_atomic(value) else None


def _rows_of(value: Any, rows: Array) -> Any:
    if is_frame(value):
        return as_frame(value).take(rows)
    variable = Variable.of("", value).take(rows)
    return variable.values() if variable.text else pack(variable.vector)


def outside_variable(model: Model, data: pd.DataFrame) -> str | None:
    """A variable with a value for each row that is no column of `data`, if there is one."""
    frame, arguments = model.frame, model.call.arguments
    height = frame.held[0].height
    given = [name for name in _ROW_ARGUMENTS if not isinstance(arguments.get(name, ""), str)]
    read = [
        name
        for name, held in model.call.remembered.items()
        if name not in data and _height(held) == height
    ]
    return next(iter(read + given), None)


def _parse_row_arguments(model: Model) -> list[Node]:
    given = (model.call.arguments.get(name) for name in _ROW_ARGUMENTS)
    return [parse_expression(text) for text in given if isinstance(text, str)]


def shares_design(model: Model) -> bool:
    """Whether a fit on some rows of the model's design predicts as a fresh call on them does."""
    terms = model.terms
    if any(name.endswith("()") for name in model.call.remembered):
        return False
    for position, node in enumerate(terms.variables):
        if isinstance(node, Call) and node.name in _AFFINE:
            has_margins = all(
                margins[term.index(position)]
                for term, margins in zip(terms.terms, terms.margins, strict=True)
                if position in term
            )
            inside = all(map(_is_rowwise, node.operands))
            if not (position and terms.intercept and has_margins and inside):
                return False
        elif not _is_rowwise(node, labels=True):
            return False
    return all(map(_is_rowwise, _parse_row_arguments(model)))


def _is_rowwise(node: Node, labels: bool = False) -> bool:
    if not isinstance(node, Call) or not symbols(node):
        return True
    if labels and node.name in _LABELLING:
        return all(_is_rowwise(operand, labels) for operand in node.operands)
    is_known = is_rowwise(node.name) or node.name in ("$", "%in%")
    return is_known and all(map(_is_rowwise, node.operands))


class LoneLevel(NamedTuple):
    group: int
    factor: str
    level: str


def first_lone_level(model: Model, groups: Array) -> LoneLevel | None:
    """The first group of rows that holds every row of some level. Group -1 does not count."""
    lone = []
    for position in model.terms.predictors:
        if (factor := model.frame.factors.get(position)) and factor.vector.levels is not None:
            codes, levels = factor.vector.data, factor.vector.levels
            some = np.full(len(levels), -1)
            some[codes] = groups
            scattered = np.bincount(codes, groups != some[codes], len(levels)) > 0
            alone = np.flatnonzero(~scattered & (some >= 0))
            lone += [LoneLevel(some[level], factor.name, levels[level]) for level in alone]
    return min(lone, default=None)
