"""Aesthetic mappings as R code, and their values as plotnine's columns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.factors import as_factor
from pyglmr.base.vectors.as_is import as_character
from pyglmr.base.vectors.coercion import recycle_vector
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import pack, unpack
from pyglmr.formula.data import Table
from pyglmr.formula.evaluator import Evaluator
from pyglmr.formula.scope import Scope
from pyglmr.syntax import Call, Node, Symbol, deparse_lines, parse_expression, walk

# A zero-width space, which makes a name differ from another that looks the same.
INVISIBLE = "\u200b"
# ggplot2 shows missing values as one more level.
MISSING_LEVEL = f"NA{INVISIBLE}"
_STAGES = ("after_stat", "stat")
_DOTTED = re.compile(r"\.\.(\w+)\.\.")


class Code(str):
    """R code in a mapping. As text, it is the label that ggplot2 gives to it."""

    node: Node
    scope: Scope
    # Whether it reads the results of the layer's statistic, and not its data.
    is_after_stat: bool

    def __deepcopy__(self, memo: Any) -> Code:
        return self

    def evaluate(self, data: pd.DataFrame) -> Any:
        """As in R, the caller's variables are read when the plot is drawn."""
        self.scope.used.clear()
        return Evaluator(Table(data), self.scope).value(self.node)


def parse_mapping(text: str) -> Code:
    """The R code in a string of `aes`, tied to the caller's variables."""
    scope, written = Scope(), parse_expression(text)
    node = _strip_markers(written, scope)
    first, *others = deparse_lines(node)
    label = f"{first}..." if others else first
    # plotnine would take these spellings for Python to evaluate.
    code = Code(re.sub(r"(?<=\.)(?=\.)|(?<=stat)(?=\()", INVISIBLE, label))
    code.node, code.scope = node, scope
    code.is_after_stat = any(
        isinstance(part, Symbol) and _DOTTED.fullmatch(part.name) for part in walk(written)
    ) or any(isinstance(part, Call) and part.name in _STAGES for part in walk(written))
    return code


def _strip_markers(node: Node, scope: Scope) -> Node:
    """`after_stat(count)`, `..count..` and `.data[["count"]]` all become `count`."""
    if isinstance(node, Symbol) and (dotted := _DOTTED.fullmatch(node.name)):
        return Symbol(dotted[1])
    if not isinstance(node, Call):
        return node
    if node.name in _STAGES and len(node.operands) == 1:
        return _strip_markers(node.operands[0], scope)
    if node.name in ("$", "[[") and node.operands[0] == Symbol(".data"):
        column = node.operands[1]
        if node.name == "$" and isinstance(column, Symbol):
            return column
        return Symbol(str(Evaluator(Table(None), scope).value(column)))
    arguments = (
        one if one.value is None else replace(one, value=_strip_markers(one.value, scope))
        for one in node.arguments
    )
    return replace(node, arguments=tuple(arguments))


def plain_column(value: Any) -> Any:
    """A column as plotnine takes it: numbers with NaN for NA, dates, or a factor in R's order."""
    vector = unpack(value)
    if vector.kind in ("character", "factor", "logical"):
        return pd.Categorical(as_factor(pack(replace(vector, dim=None, dimnames=None))))
    if vector.attributes.get("class") in ("Date", "POSIXct"):
        return pd.Series(pack(vector)).array
    return vector.floats()


def aesthetic_column(aesthetic: str, value: Any, rows: int) -> Any:
    """The value of an aesthetic, for each of so many rows."""
    vector = unpack(value)
    if len(vector) not in (1, rows):
        raise PyglmrError(
            f"Aesthetics must be either length 1 or the same as the data ({rows}): "
            f"{aesthetic} has {len(vector)} values"
        )
    value = pack(replace(recycle_vector(vector, rows), scalar=False))
    return label_texts(value) if aesthetic == "label" else plain_column(value)


def label_texts(value: Any) -> Any:
    """Labels as R writes them. A missing one shows nothing."""
    return unpack(as_character(value)).data


def share_levels(columns: Sequence[pd.Series], keep_order: Sequence[bool]) -> list[Any]:
    """The columns of several layers as factors with one list of levels, and NA as the last.

    Levels are sorted, unless a column is to `keep_order`, as a factor is.
    """
    factors = [column.array for column in columns]
    levels = list(dict.fromkeys(level for one in factors for level in one.categories))
    if len(factors) > 1 and not any(keep_order):
        levels = list(plain_column(np.array(levels, object)).categories)
    if any(one.isna().any() for one in factors) and MISSING_LEVEL not in levels:
        levels.append(MISSING_LEVEL)
    shared = [one.set_categories(levels) for one in factors]
    return [one.fillna(MISSING_LEVEL) if one.isna().any() else one for one in shared]
