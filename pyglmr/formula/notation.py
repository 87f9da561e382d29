"""A model formula: R's text, its two sides, and R's printing of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from pyglmr.base.strings.format import format_
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.result import Result, lines
from pyglmr.core.values import is_atomic, unpack
from pyglmr.formula.scope import Environment
from pyglmr.syntax import (
    Argument,
    Call,
    Node,
    Symbol,
    backticked,
    deparse,
    deparse_lines,
    parse_expression,
    walk,
)


@dataclass(frozen=True, repr=False)
class Formula(Result):
    """A formula is kept as text, which hashes, compares and pickles at any length."""

    text: str
    # It has one if `as_formula` made it.
    home: Environment | None = field(default=None, compare=False)

    r_class = ("formula",)

    def without_home(self) -> Formula:
        """The formula to store, which keeps none of the caller's variables alive."""
        return self if self.home is None else Formula(self.text)

    def __deepcopy__(self, memo: object) -> Formula:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Formula, (self.text,)

    @cached_property
    def tree(self) -> Call:
        tree = parse_expression(self.text)
        if not isinstance(tree, Call) or tree.name != "~":
            raise PyglmrError(f"invalid formula {self.text!r}: it needs a '~', as in 'y ~ x'")
        return tree

    @property
    def left(self) -> Node | None:
        return self.tree.operands[0] if len(self.tree.arguments) == 2 else None

    @property
    def right(self) -> Node:
        return self.tree.operands[-1]

    def deparsed(self, width_cutoff: int = 60) -> list[str]:
        """R's `deparse(formula)`: its text, in lines."""
        return deparse_lines(self.tree, width_cutoff)

    def as_character(self) -> Any:
        """The operator, then each side."""
        return np.array(["~", *map(code, self.tree.operands)], object)


@format_.register
def _format_formula(x: Formula) -> Any:
    texts = x.deparsed()
    return texts[0] if len(texts) == 1 else np.array(texts, object)


@lines.register
def _formula_lines(value: Formula) -> list[str]:
    return value.deparsed()


def to_formula(value: Any) -> Formula:
    """The formula of a string, of a formula, or of anything that has one, such as a model."""
    if isinstance(value, str):
        return Formula(value)
    if isinstance(value, Formula):
        return value
    if isinstance(value, Result):
        # A model or its summary has terms, and terms have the formula with `.` written out.
        for holder in (getattr(value, "terms", None), value):
            if isinstance(formula := getattr(holder, "formula", None), Formula):
                return formula
    if is_atomic(value) and (vector := unpack(value)).kind == "character" and len(vector):
        return Formula(" ".join(vector.data))
    raise PyglmrError(f"a formula is a string such as 'y ~ x', not {type(value).__name__}")


def home_of(formula: Any) -> Environment | None:
    return formula.home if isinstance(formula, Formula) else None


def join_sides(left: Node | None, right: str) -> Formula:
    return Formula(f"~{right}" if left is None else f"{code(left)} ~ {right}")


def symbols(node: Node | None) -> list[str]:
    """The names of the variables in an expression, once each: R's `all.vars`."""
    parts = [] if node is None else list(walk(node))
    functions = {
        id(head) for part in parts if isinstance(part, Call) for head in walk(part.function)
    }
    found = (part for part in parts if isinstance(part, Symbol) and id(part) not in functions)
    return list(dict.fromkeys(part.name for part in found))


def code(node: Node) -> str:
    """An expression as it stands inside a formula: a name that needs backticks has them."""
    return backticked(node.name) if isinstance(node, Symbol) else deparse(node)


def substitute_nodes(node: Node, replace: Callable[[Node], Node | None]) -> Node:
    """`node`, where `replace` gives the stand-in of any part, or None to look inside it."""
    # A sum leans to the left, one level per term: follow that side in a loop.
    spine = []
    while (stand_in := replace(node)) is None and isinstance(node, Call) and node.arguments:
        spine.append(node)
        if (first := node.arguments[0].value) is None:
            return node
        node = first
    node = stand_in or node
    for outer in reversed(spine):
        head, *rest = outer.arguments
        others = [
            Argument(one.value and substitute_nodes(one.value, replace), one.name) for one in rest
        ]
        node = Call(outer.function, (Argument(node, head.name), *others))
    return node
