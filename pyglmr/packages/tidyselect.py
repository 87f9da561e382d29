"""Columns chosen by name, by position, by a test or by a pattern, as the tidyverse chooses them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.apply.lapply import match_fun
from pyglmr.base.argument_types import TextLike
from pyglmr.base.arithmetic.logic import truth
from pyglmr.base.frames.subset import evaluate_on_data
from pyglmr.base.indexing.frames import column_positions
from pyglmr.base.strings.regex import Pattern
from pyglmr.base.vectors.coercion import strings
from pyglmr.base.vectors.containers import entries
from pyglmr.core.argument_types import FrameLike, FunctionLike, RValue, VectorLike
from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import PyglmrError, Unsupported, suggestion
from pyglmr.core.values import as_frame, unpack
from pyglmr.packages.argument_types import ColumnsLike
from pyglmr.syntax import Call, Constant, Node, RSyntaxError, Symbol, deparse, parse_expression

# The 0-based positions, and whether they are to be left out.
Choice = tuple[list[int], bool]


@exported()
class Cols:
    """A selection of columns, by names, positions from 1 or other selections.

    `-Cols("a")` takes columns out of those chosen so far, and `~Cols("a")` is all the others.
    `&` and `|` combine selections. Patterns ignore case, as dplyr's do.
    """

    def __init__(self, *choices: ColumnsLike) -> None:
        def find(table: pd.DataFrame) -> Choice:
            found = [_read_choice(table, one) for one in choices]
            return found[0] if len(found) == 1 else (_gather_choices(table, found), False)

        self.find: Callable[[pd.DataFrame], Choice] = find

    @classmethod
    def _found_by(cls, find: Callable[[pd.DataFrame], Choice]) -> Cols:
        selection = cls()
        selection.find = find
        return selection

    @classmethod
    def _named(cls, texts: TextLike, fits: Callable[[str, str], object]) -> Cols:
        def find(table: pd.DataFrame) -> Choice:
            names = list(enumerate(map(str, table.columns)))
            return [i for text in strings(texts) for i, name in names if fits(name, text)], False

        return cls._found_by(find)

    @classmethod
    def starts_with(cls, match: TextLike) -> Cols:
        """The columns whose names start with any of these texts."""
        return cls._named(match, lambda name, text: name.lower().startswith(text.lower()))

    @classmethod
    def ends_with(cls, match: TextLike) -> Cols:
        """The columns whose names end with any of these texts."""
        return cls._named(match, lambda name, text: name.lower().endswith(text.lower()))

    @classmethod
    def contains(cls, match: TextLike) -> Cols:
        """The columns whose names hold any of these texts."""
        return cls._named(match, lambda name, text: text.lower() in name.lower())

    @classmethod
    def matches(cls, match: TextLike) -> Cols:
        """The columns whose names match any of these regular expressions."""
        return cls._named(
            match, lambda name, text: Pattern(text, True, False, False).regex.search(name)
        )

    @classmethod
    def any_of(cls, x: TextLike) -> Cols:
        """Those of the named columns that the frame has."""
        return cls._named(x, str.__eq__)

    @classmethod
    def column_or(cls, name: str, other: ColumnsLike) -> Cols:
        """The column `name` if the frame has it, or else `other`: a column hides a variable."""
        return cls._found_by(lambda table: _read_choice(table, name if name in table else other))

    @classmethod
    def where(cls, fn: FunctionLike) -> Cols:
        """The columns for which a function such as `is_numeric` is true."""
        return cls(match_fun(fn))

    @classmethod
    def everything(cls) -> Cols:
        """All the columns."""
        return cls._found_by(lambda table: (list(range(table.shape[1])), False))

    @classmethod
    def last_col(cls) -> Cols:
        """The last column."""
        return cls._found_by(lambda table: (list(range(table.shape[1]))[-1:], False))

    @classmethod
    def span(cls, first: ColumnsLike, last: ColumnsLike) -> Cols:
        """The columns from `first` to `last`, both included: R's `first:last`."""

        def find(table: pd.DataFrame) -> Choice:
            (starts, left_out), (ends, _) = _read_choice(table, first), _read_choice(table, last)
            step = 1 if starts[0] <= ends[0] else -1
            return list(range(starts[0], ends[0] + step, step)), left_out

        return cls._found_by(find)

    def __neg__(self) -> Cols:
        def find(table: pd.DataFrame) -> Choice:
            places, left_out = self.find(table)
            return places, not left_out

        return self._found_by(find)

    def __invert__(self) -> Cols:
        return Cols.everything() - self

    def __or__(self, other: ColumnsLike) -> Cols:
        return self._found_by(lambda table: (self._in(table) + Cols(other)._in(table), False))

    def __and__(self, other: ColumnsLike) -> Cols:
        return self - ~Cols(other)

    def __sub__(self, other: ColumnsLike) -> Cols:
        def find(table: pd.DataFrame) -> Choice:
            gone = set(Cols(other)._in(table))
            return [place for place in self._in(table) if place not in gone], False

        return self._found_by(find)

    def _in(self, table: pd.DataFrame) -> list[int]:
        return selected(table, [self])


@exported()
@dataclass(frozen=True, slots=True)
class Quoted:
    """An argument about columns, for a function that hands it to a verb as R's `{{ }}` does.

    `Quoted("age")` is a column. For anything else, `label` names the result, `compute` gives its
    values from a frame, and `columns` says what it selects.
    """

    label: str
    compute: Callable[[pd.DataFrame], Any] | None = None
    columns: ColumnsLike = None

    def __str__(self) -> str:
        return self.label

    @property
    def is_name(self) -> bool:
        return self.compute is None and self.columns is None

    @property
    def name(self) -> str:
        """The column's name, for what takes nothing but a column."""
        if not self.is_name:
            raise Unsupported(f"`{self.label}` must be the name of a column here")
        return self.label


@exported()
def unquote(argument: Quoted | RValue, data: FrameLike) -> Any:
    """The values that a `Quoted` argument has in `data`. Any other argument is its own value."""
    if not isinstance(argument, Quoted):
        return argument
    if argument.compute is not None:
        return evaluate_on_data(argument.compute, data)
    try:
        return data[argument.name]  # type: ignore[index]
    except KeyError:
        raise PyglmrError(f"object '{argument.label}' not found among the columns") from None


def _place(table: pd.DataFrame, name: str) -> int:
    if name not in table.columns:
        raise PyglmrError(f"Column `{name}` doesn't exist{suggestion(name, table.columns)}")
    return table.columns.tolist().index(name)


def _texts(nodes: Sequence[Node]) -> list[str]:
    found: list[str] = []
    for node in nodes:
        if isinstance(node, Call) and node.name == "c":
            found += _texts(node.operands)
        elif isinstance(node, Constant) and isinstance(node.value, str):
            found.append(node.value)
        else:
            raise Unsupported(f"`{deparse(node)}` in a selection: pass its value instead")
    return found


def _gather_choices(table: pd.DataFrame, choices: Sequence[Choice]) -> list[int]:
    """A first choice that leaves columns out starts from all of them."""
    kept = dict.fromkeys(range(table.shape[1]) if choices and choices[0][1] else ())
    for places, left_out in choices:
        kept = (
            {i: None for i in kept if i not in places} if left_out else kept | dict.fromkeys(places)
        )
    return list(kept)


PATTERNS = ("starts_with", "ends_with", "contains", "matches", "any_of")
_OPERATORS: dict[tuple[str | None, int], Callable[..., Cols]] = {
    (":", 2): Cols.span,
    ("-", 1): Cols.__neg__,
    ("-", 2): Cols.__sub__,
    ("!", 1): Cols.__invert__,
    ("&", 2): Cols.__and__,
    ("|", 2): Cols.__or__,
    ("everything", 0): Cols.everything,
    ("last_col", 0): Cols.last_col,
}


def _read_r_selection(node: Node) -> Cols:
    """A selection as R writes it, such as `c(a:c, -b)`. The text is never run."""
    if isinstance(node, Symbol | Constant):
        return Cols([node.name if isinstance(node, Symbol) else node.value])
    name, parts = (node.name, node.operands) if isinstance(node, Call) else (None, [])
    if name in PATTERNS:
        return getattr(Cols, name)(_texts(parts))
    if name == "where" and isinstance(parts[0], Symbol):
        return Cols.where(parts[0].name)
    if name in ("c", "(", "all_of", "one_of"):
        return Cols(*map(_read_r_selection, parts))
    if (name, len(parts)) not in _OPERATORS:
        raise Unsupported(f"`{deparse(node)}` in a selection of columns")
    return _OPERATORS[name, len(parts)](*map(_read_r_selection, parts))


def _read_choice(table: pd.DataFrame, value: Any) -> Choice:
    if isinstance(value, Quoted):
        value = [value.label] if value.columns is None else value.columns
    if isinstance(value, Cols):
        return value.find(table)
    if callable(value):
        return [place for place, one in enumerate(entries(table)) if truth(value(one))], False
    if isinstance(value, str) and value not in table.columns:
        try:
            return _read_r_selection(parse_expression(value)).find(table)
        except RSyntaxError:
            return [_place(table, value)], False
    vector = unpack(value)
    if vector.kind == "character":
        return [_place(table, name) for name in vector.data], False
    if vector.kind in ("integer", "double") and len(vector) and (vector.data < 0).all():
        return column_positions(table, -vector.data).tolist(), True
    return column_positions(table, value).tolist(), False


def selected(table: pd.DataFrame, values: Sequence[Any]) -> list[int]:
    """The 0-based positions for names, selections, positions from 1, or tests of a column."""
    return _gather_choices(table, [_read_choice(table, value) for value in values])


@exported()
def which_columns(x: FrameLike, *choices: Cols | VectorLike | FunctionLike) -> Any:
    """The positions, from 1, of the columns that a selection such as `-Cols("b")` chooses."""
    return np.array(selected(as_frame(x), choices), np.int64) + 1
