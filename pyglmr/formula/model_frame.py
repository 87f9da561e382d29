"""The model frame: a formula's variables, on the rows that a model uses."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyglmr.base.factors import drop_unused_levels
from pyglmr.base.indexing.brackets import at
from pyglmr.base.strings.make_names import make_unique
from pyglmr.core.argument_types import FunctionLike
from pyglmr.core.conditions import PyglmrError, match_arg, warn
from pyglmr.core.departures import BAR_TERMS, DOLLAR_COLUMNS, FORMULA_HOME
from pyglmr.core.options import SETTINGS
from pyglmr.core.pairing import is_reordered, refuse_reordered
from pyglmr.core.values import named, pack, unpack
from pyglmr.core.vector import Array, Mask, is_unlabelled, own_contrasts, row_numbers
from pyglmr.formula.data import Table
from pyglmr.formula.evaluator import Evaluator
from pyglmr.formula.learning import Learned
from pyglmr.formula.notation import symbols
from pyglmr.formula.scope import ABSENT, Scope
from pyglmr.formula.terms import Terms
from pyglmr.formula.variables import Variable
from pyglmr.syntax import Call, Node, deparse, parse_expression

# What to do with incomplete rows: a name such as "omit" or "na.omit", or the function `na_omit`.
NaActionLike: TypeAlias = FunctionLike | None

_NA_ACTIONS = ("omit", "exclude", "fail", "pass")


@dataclass
class ModelFrame:
    """`held` keeps each variable whole, as the data's own memory; `rows` are the ones in use."""

    terms: Terms
    table: Table
    held: dict[int, Variable]
    # Weights, offset and starting values, by the name of the argument.
    extras: dict[str, Variable]
    index: pd.Index
    rows: Array | None = None
    # The labels before missing rows were left out, and which of them were.
    all_rows: pd.Index | None = None
    omitted: Mask | None = None
    omitted_count: int = 0
    na_action: str = "omit"
    learned: Learned = field(default_factory=Learned)
    # Factors on the rows in use, with their final levels.
    factors: dict[int, Variable] = field(default_factory=dict)
    infinite: list[tuple[Variable, Mask]] = field(default_factory=list)

    def variable(self, position: int) -> Variable:
        """One of `terms.variables`, on the rows in use."""
        return self.factors.get(position) or self.held[position].take(self.rows)

    def numbers(self, argument: str) -> Array | None:
        """A copy of `weights`, `etastart` or `mustart`, if it was given."""
        if argument not in self.extras:
            return None
        return _require_numbers(self.extras[argument].take(self.rows), argument)

    def offset(self) -> Array | None:
        """The sum of the formula's offsets and of the argument."""
        parts = [_require_numbers(self.variable(i), "offset") for i in self.terms.offsets]
        if (given := self.numbers("offset")) is not None:
            parts.append(given)
        return sum(parts[1:], parts[0]) if parts else None

    def missing(self, positions: Iterable[int] | None = None) -> Mask | None:
        """The rows in use where one of these variables is NA; by default, any variable."""
        every = [*self.held.values(), *self.extras.values()]
        chosen = every if positions is None else [self.held[i] for i in positions]
        masks = [held.by_row(held.vector.na) for held in chosen if held.vector.na is not None]
        if not masks:
            return None
        mask = np.logical_or.reduce(masks)
        return mask if self.rows is None else mask[self.rows]

    def padded(self, value: Any) -> Any:
        """A vector or matrix over the rows in use, with NA in those that `na.exclude` left out."""
        if self.omitted is None or self.na_action != "exclude":
            return value
        vector, kept = unpack(value), ~self.omitted
        places = np.where(kept, kept.cumsum() - 1, 0)
        wider = Variable("", vector).take(places).vector
        na = np.resize(self.omitted, len(wider)) | wider.missing & (wider.na is not None)
        if wider.dim:
            wider.dimnames = (self.all_rows, *(wider.dimnames or (None, None))[1:])
        elif vector.index is not None:
            wider.index = self.all_rows
        if wider.levels is not None:
            return pack(replace(wider, data=np.where(na, -1, wider.data), na=na))
        return pack(wider.like(wider.data, na))

    def require_usable(self) -> None:
        """Refuse a frame that no model can be fitted to."""
        if not len(self.index):
            raise PyglmrError(f"0 (non-NA) cases: {self._why_empty()}")
        terms = self.terms
        for variable, mask in self.infinite:
            unused = [
                held
                for i, held in self.held.items()
                if i not in (0, *terms.predictors, *terms.offsets)
            ]
            mask = mask if self.rows is None else mask[self.rows]
            if mask.any() and not any(variable is other for other in unused):
                side = (
                    "y"
                    if variable is self.held[0] or variable.name.strip("(")[:6] == "offset"
                    else "x"
                )
                raise PyglmrError(
                    f"NA/NaN/Inf in '{side}'",
                    detail=f"{variable.name} is not finite in row {self.index[mask.argmax()]}",
                )

    def _why_empty(self) -> str:
        if self.omitted is None:
            return "the data have no rows" if self.rows is None else "'subset' keeps no row"
        variables = [*self.held.values(), *self.extras.values()]
        worst = max(variables, key=lambda variable: variable.vector.missing.mean())
        return f"every row has a missing value, most often in '{worst.name}'"


def _require_numbers(variable: Variable, argument: str) -> Array:
    if variable.vector.levels is not None:
        raise PyglmrError(f"'{argument}' must be a numeric vector: {variable.name} holds text")
    if len(variable.vector) != variable.height:
        raise PyglmrError(f"'{argument}' must have one column")
    return np.array(variable.vector.floats())


def model_frame(
    terms: Terms,
    table: Table,
    scope: Scope,
    extras: Mapping[str, Any] | None = None,
    subset: Any = None,
    na_action: Any = None,
    drop_unused_levels: bool = True,
) -> ModelFrame:
    """Evaluate the variables on all rows, then keep those of `subset` that are complete.

    `subset` and each of `extras` is a value, or R code in a string.
    """
    evaluator = Evaluator(table, scope)
    frame = whole_frame(terms, evaluator, extras or {})
    if subset is not None:
        _keep_subset(frame, evaluate_argument(subset, evaluator))
    drop_incomplete(frame, na_action)
    for i, variable in frame.held.items():
        if variable.vector.levels is not None:
            kept = variable.take(frame.rows)
            frame.factors[i] = (
                _drop_unused_levels(kept) if drop_unused_levels or kept.text else kept
            )
    return frame


def whole_frame(terms: Terms, evaluator: Evaluator, extras: Mapping[str, Any]) -> ModelFrame:
    """The variables on every row."""
    evaluator.table.expect_reads(len(terms.variables))
    held = {}
    for i, (name, node) in enumerate(zip(terms.names, terms.variables, strict=True)):
        if i >= terms.response:
            _refuse_grouping_bar(node, evaluator)
        held[i] = Variable.of(name, evaluator.variable(node))
        evaluator.rows = held[0].height
    given = {
        name: Variable.of(f"({name})", value)
        for name, argument in extras.items()
        if (value := evaluate_argument(argument, evaluator)) is not None
    }
    index = row_labels([*held.values(), *given.values()], evaluator.table, terms.response)
    evaluator.learned.homes = evaluator.scope.homes
    return ModelFrame(terms, evaluator.table, held, given, index, learned=evaluator.learned)


def _refuse_grouping_bar(node: Node, evaluator: Evaluator) -> None:
    """Refuse `x | g`, which means groups or instruments to other packages, and `or` to `glm`."""
    if not isinstance(node, Call) or node.name not in ("|", "||") or not BAR_TERMS.active:
        return
    if any(unpack(evaluator.value(side)).kind != "logical" for side in node.operands):
        BAR_TERMS.refuse(
            f"in {deparse(node)}, the bar is a logical or: there are no random or absorbed effects "
            "here. Write + factor(g) for a coefficient in each group, or I(a | b) for the condition"
        )


def evaluate_argument(argument: Any, evaluator: Evaluator) -> Any:
    """The value of an argument such as `weights`, which may be R code in a string."""
    if not isinstance(argument, str):
        return argument
    node, scope = parse_expression(argument), evaluator.scope
    for name in symbols(node) if FORMULA_HOME.active else ():
        if name not in evaluator.table and (own := scope.hidden(name)) is not ABSENT:
            FORMULA_HOME.announce(
                f"'{name}' is the caller's, and R takes the one beside the formula"
            )
            scope.used[name] = own
    return evaluator.value(node)


def _match_na_action(choice: Any) -> str:
    name = getattr(choice, "__name__", SETTINGS.na_action if choice is None else choice)
    return match_arg(str(name).removeprefix("na.").removeprefix("na_"), _NA_ACTIONS, "na_action")


def row_labels(variables: list[Variable], table: Table, response: int) -> pd.Index:
    """The rows' labels, once every variable is known to line up with them."""
    if not variables:
        return row_numbers(0) if table.index is None else table.index
    first = variables[0]
    height = first.height
    for variable in variables:
        if variable.height != height:
            raise PyglmrError(
                f"variable lengths differ (found for '{variable.name}')",
                detail=f"it has {variable.height} rows, and '{first.name}' has {height}",
            )
    if table.index is not None and len(table.index) == height:
        _refuse_shuffled(variables, table.index)
        return table.index
    refuse_reordered({variable.name: variable.vector for variable in variables})
    own = first.vector.index
    if first.vector.column is not None and own is not None and is_unlabelled(own):
        # The columns come from a pandas frame: keep its index, so that results align with it.
        return own
    names = first.vector.dimnames[0] if first.vector.dimnames else first.vector.names
    return names if response and names is not None else row_numbers(height)


def _refuse_shuffled(variables: Iterable[Variable], index: pd.Index) -> None:
    for variable in variables:
        own = variable.vector.index
        if own is not None and DOLLAR_COLUMNS.active and is_reordered(own, index):
            DOLLAR_COLUMNS.refuse(
                f"'{variable.name}' has the data's rows in another order: "
                "name a column of the data instead, or pass a plain array"
            )


def _keep_subset(frame: ModelFrame, subset: Any) -> None:
    positions: Any = np.arange(len(frame.index))
    if unpack(subset).kind == "character":
        positions = named(positions, frame.index.astype(str))
    if not len(positions):
        return
    if isinstance(subset, pd.Series) and subset.dtype.kind == "b":
        _refuse_shuffled([Variable.of("subset", subset)], frame.index)
    chosen = unpack(at(positions, subset))
    frame.rows, frame.omitted = chosen.data, chosen.na
    frame.index = frame.index[chosen.data]
    if chosen.na is not None:
        labels = frame.index.to_numpy(object, copy=True)
        labels[chosen.na] = make_unique(["NA"] * int(chosen.na.sum()))
        frame.index = pd.Index(labels, dtype=object)
    if frame.index.has_duplicates and not frame.index.equals(frame.table.index):
        frame.index = pd.Index(make_unique(frame.index.astype(str)))


def drop_incomplete(frame: ModelFrame, na_action: Any) -> None:
    rows, frame.na_action = frame.rows, _match_na_action(na_action)
    for variable in [*frame.held.values(), *frame.extras.values()]:
        missing, endless = variable.unusable()
        if endless is not None:
            frame.infinite.append((variable, endless))
        if missing is None:
            continue
        if frame.na_action == "pass":
            frame.infinite.append((variable, missing))
            continue
        missing = missing if rows is None else missing[rows]
        if frame.na_action == "fail" and missing.any():
            row = frame.index[missing.argmax()]
            raise PyglmrError(f"missing values in object: '{variable.name}' in row {row}")
        frame.omitted = missing if frame.omitted is None else frame.omitted | missing
    if frame.omitted is not None and frame.omitted.any():
        kept = np.flatnonzero(~frame.omitted)
        frame.omitted_count = len(frame.index) - len(kept)
        frame.all_rows, frame.index = frame.index, frame.index[kept]
        if frame.index.nlevels == 1:
            frame.index = frame.index.infer_objects()
        frame.rows = kept if rows is None else rows[kept]
    else:
        frame.omitted = None


def _drop_unused_levels(variable: Variable) -> Variable:
    vector = variable.vector
    if (pruned := drop_unused_levels(vector)) is vector:
        return variable
    if own_contrasts(vector) is not None:
        warn(f"contrasts dropped from factor {variable.name} due to missing levels")
    return replace(variable, vector=pruned)
