"""Columns chosen as R writes it: `c(a:c, -b)`, `starts_with("x")`. The text is never run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.apply.lapply import match_fun
from pyglmr.base.arithmetic.logic import truth
from pyglmr.base.indexing.frames import column_positions
from pyglmr.base.strings.regex import Pattern
from pyglmr.base.vectors.containers import entries
from pyglmr.core.argument_types import FrameLike, FunctionLike, VectorLike
from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import PyglmrError, Unsupported, suggestion
from pyglmr.core.values import as_frame, unpack
from pyglmr.syntax import Call, Constant, Node, RSyntaxError, Symbol, deparse, parse_expression

# These ignore case, as dplyr's do.
_PATTERNS: dict[str, Callable[[str, str], Any]] = {
    "starts_with": lambda name, text: name.lower().startswith(text.lower()),
    "ends_with": lambda name, text: name.lower().endswith(text.lower()),
    "contains": lambda name, text: text.lower() in name.lower(),
    "matches": lambda name, text: Pattern(text, True, False, False).regex.search(name),
    "any_of": str.__eq__,
}

# The 0-based positions, and whether they are to be left out.
Choice = tuple[list[int], bool]


def _place(table: pd.DataFrame, label: Any) -> int:
    if not isinstance(label, str):
        return int(column_positions(table, label)[0])
    if label not in table.columns:
        raise PyglmrError(f"Column `{label}` doesn't exist{suggestion(label, table.columns)}")
    return table.columns.tolist().index(label)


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


def _evaluate_choice(table: pd.DataFrame, node: Node) -> Choice:
    if isinstance(node, Symbol | Constant):
        return [_place(table, node.name if isinstance(node, Symbol) else node.value)], False
    name, parts = (node.name, node.operands) if isinstance(node, Call) else (None, [])
    everything = list(range(table.shape[1]))
    if name in _PATTERNS:
        test, titles = _PATTERNS[name], list(map(str, table.columns))
        return [i for text in _texts(parts) for i in everything if test(titles[i], text)], False
    if name == "where" and isinstance(parts[0], Symbol):
        return _find_passing_columns(table, match_fun(parts[0].name)), False
    if name in ("everything", "last_col") and not parts:
        return everything[-1:] if name == "last_col" else everything, False
    if name not in ("c", "(", "all_of", "one_of", "-", "!", ":", "&", "|"):
        raise Unsupported(f"`{deparse(node)}` in a selection of columns")
    choices = [_evaluate_choice(table, part) for part in parts]
    if name == ":":
        (first, left_out), (last, _) = choices
        step = 1 if first[0] <= last[0] else -1
        return list(range(first[0], last[0] + step, step)), left_out
    if name == "-" and len(choices) == 1:
        return choices[0][0], not choices[0][1]
    if name in ("c", "(", "all_of", "one_of"):
        return choices[0] if len(choices) == 1 else (_gather_choices(table, choices), False)
    first, *others = (_gather_choices(table, [choice]) for choice in choices)
    if name == "|":
        return first + others[0], False
    if name == "!":
        return [i for i in everything if i not in first], False
    return [i for i in first if (i in others[0]) == (name == "&")], False


def _find_passing_columns(table: pd.DataFrame, test: Callable[[Any], Any]) -> list[int]:
    return [place for place, column in enumerate(entries(table)) if truth(test(column))]


def _read_choice(table: pd.DataFrame, value: Any) -> Choice:
    if callable(value):
        return _find_passing_columns(table, value), False
    if isinstance(value, str) and value not in table.columns:
        try:
            return _evaluate_choice(table, parse_expression(value))
        except RSyntaxError:
            return [_place(table, value)], False
    vector = unpack(value)
    if vector.kind == "character":
        return [_place(table, name) for name in vector.data], False
    if vector.kind in ("integer", "double") and len(vector) and (vector.data < 0).all():
        return column_positions(table, -vector.data).tolist(), True
    return column_positions(table, value).tolist(), False


def selected(table: pd.DataFrame, values: Sequence[Any]) -> list[int]:
    """The 0-based positions for names, selections in R, positions from 1, or tests of a column."""
    return _gather_choices(table, [_read_choice(table, value) for value in values])


@exported()
def which_columns(x: FrameLike, *choices: VectorLike | FunctionLike) -> Any:
    """The positions, from 1, of the columns that a selection such as `"c(a:c, -b)"` chooses."""
    return np.array(selected(as_frame(x), choices), np.int64) + 1
