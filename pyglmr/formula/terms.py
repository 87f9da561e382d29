"""From a formula to its terms: R's `terms` and `update.formula`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from typing import Any

import numpy as np

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.result import Result, lines
from pyglmr.core.values import matrix
from pyglmr.core.vector import Array, Integer
from pyglmr.formula.notation import Formula, code, join_sides, substitute_nodes, symbols
from pyglmr.syntax import Call, Constant, Node, Symbol, call, deparse

MOST_TERMS = 10_000

# While a formula is expanded, a term is a set of variables: one bit for each.
Bits = int
DOT = Symbol(".")


@dataclass(frozen=True, repr=False, eq=False)
class Terms(Result):
    """A formula's variables, and its terms in R's order, each as the positions of its variables."""

    given: Formula
    dot: tuple[str, ...] | None
    variables: tuple[Node, ...]
    terms: tuple[tuple[int, ...], ...]
    offsets: tuple[int, ...]
    # 1 or 0, as R has it.
    intercept: int

    r_class = ("terms", "formula")
    r_fields = ("factors", "term.labels", "order", "intercept", "response")

    @cached_property
    def response(self) -> int:
        """1 if the first variable is a response, and else 0."""
        return Integer(self.given.left is not None)

    @property
    def order(self) -> Array:
        return np.array([len(term) for term in self.terms], np.int64)

    @property
    def factors(self) -> Any:
        """For each variable and term: 0 if absent, 1 if coded by contrasts, 2 if by indicators."""
        codes = np.zeros((len(self.variables), len(self.terms)), np.int64)
        for j, (term, margins) in enumerate(zip(self.terms, self.margins, strict=True)):
            codes[list(term), j] = 2 - np.array(margins)
        return matrix(codes, list(self.names), list(self.term_labels)) if self.terms else self.order

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Each variable's text, as it stands in the names of terms and coefficients."""
        return tuple(code(variable) for variable in self.variables)

    @cached_property
    def term_labels(self) -> tuple[str, ...]:
        return tuple(":".join(self.names[i] for i in term) for term in self.terms)

    @cached_property
    def predictors(self) -> tuple[int, ...]:
        """The variables that some term uses."""
        return tuple(sorted({i for term in self.terms for i in term}))

    @cached_property
    def margins(self) -> tuple[tuple[bool, ...], ...]:
        """For each variable of each term: is the rest of the term already in the model?

        If so a factor is coded by contrasts, and otherwise by one column for each level.
        """
        holding: dict[int, list[frozenset[int]]] = {}
        margins = []
        for term in self.terms:
            whole = frozenset(term)
            rests = [whole - {i} for i in term]
            margins.append(
                tuple(
                    not rest or any(rest <= earlier for earlier in holding.get(min(rest), ()))
                    for rest in rests
                )
            )
            for i in term:
                holding.setdefault(i, []).append(whole)
        return tuple(margins)

    @cached_property
    def formula(self) -> Formula:
        """The formula as given, with `.` written out."""
        if self.dot is None or "." not in symbols(self.given.right):
            return self.given
        columns: list[Node] = [Symbol(name) for name in self.dot]
        total = reduce(lambda a, b: call("+", a, b), columns) if columns else Constant(1.0, "1")
        return join_sides(self.given.left, code(_substitute_dot(self.given.right, total)))

    def keeping(self, labels: Iterable[str]) -> Formula:
        """The formula of these terms, with the same response, offsets and intercept."""
        parts = [*labels, *(self.names[i] for i in self.offsets)]
        if len(parts) > 1 or not self.intercept:
            parts = [f"({part})" if _binds_loosely(part, self) else part for part in parts]
        right = " + ".join(parts) or "1"
        return join_sides(self.given.left, right if self.intercept else f"{right} - 1")

    def __reduce__(self) -> tuple[Any, ...]:
        return _expanded, (self.given, self.dot)


@lines.register
def _terms_lines(terms: Terms) -> list[str]:
    shown = [[f'attr(,"{name}")', *lines(terms.field(name))] for name in terms.r_fields]
    return [*lines(terms.formula), *(line for attribute in shown for line in attribute)]


def _binds_loosely(label: str, terms: Terms) -> bool:
    loose = ("|", "||", "&", "&&", "==", "!=", "<", ">", "<=", ">=", "!")
    if label not in terms.names:
        return False
    variable = terms.variables[terms.names.index(label)]
    return isinstance(variable, Call) and variable.name in loose


def expand(formula: Formula, columns: Sequence[str] | None = None) -> Terms:
    """The terms of `formula`. `columns` lists the data's columns, should `.` need them."""
    formula = formula.without_home()
    if not _has_dot(formula):
        return _expanded(formula, None)
    if columns is None:
        raise PyglmrError("'.' in formula and no 'data' argument")
    return _expand_with_columns(formula, tuple(columns))


@lru_cache(maxsize=256)
def _expand_with_columns(formula: Formula, names: tuple[str, ...]) -> Terms:
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise PyglmrError(f"duplicated name '{twice}' in data frame using '.'")
    response = symbols(formula.left)
    return _expanded(formula, tuple(name for name in names if name not in response))


def update_formula(old: Formula, new: Formula) -> Formula:
    """`new`, with each `.` standing for that side of `old`, and simplified."""
    left = old.left
    if new.left is not None:
        left = new.left if old.left is None else _substitute_dot(new.left, old.left)
    terms = expand(join_sides(left, code(_substitute_dot(new.right, old.right))))
    return terms.keeping(terms.term_labels)


def _substitute_dot(node: Node, meaning: Node) -> Node:
    """`node` with `meaning` for `.`, in brackets only where the operator around it needs them."""
    tight = ("-", "*", "/", ":", "^", "%in%")
    compound = isinstance(meaning, Call) and meaning.name in ("+", *tight)

    def replace(part: Node) -> Node | None:
        if isinstance(part, Symbol):
            return meaning if part == DOT else part
        if compound and isinstance(part, Call) and part.name in tight and _has_dot_operand(part):
            bracketed = call("(", meaning)
            sides = [bracketed if x == DOT else _substitute_dot(x, meaning) for x in part.operands]
            return call(part.name, *sides)
        return None

    return substitute_nodes(node, replace)


def _has_dot_operand(node: Call) -> bool:
    return any(isinstance(operand, Symbol) and operand == DOT for operand in node.operands)


@lru_cache(maxsize=256)
def _has_dot(formula: Formula) -> bool:
    return "." in symbols(formula.right)


@lru_cache(maxsize=256)
def _expanded(formula: Formula, dot: tuple[str, ...] | None) -> Terms:
    expansion = _Expansion(dot or ())
    if formula.left is not None:
        expansion.variable(formula.left)
    found = expansion.terms(formula.right)
    variables = tuple(expansion.variables)
    offsets = tuple(
        i for i, node in enumerate(variables) if isinstance(node, Call) and node.name == "offset"
    )
    barred = sum(1 << i for i in offsets)
    kept = sorted((bits for bits in found if not bits & barred), key=int.bit_count)
    terms = tuple(tuple(_positions(bits)) for bits in kept)
    return Terms(formula, dot, variables, terms, offsets, Integer(expansion.intercept))


def _positions(bits: Bits) -> Iterable[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def _drop_repeated_terms(terms: Iterable[Bits]) -> list[Bits]:
    seen: dict[Bits, None] = {}
    for bits in terms:
        seen[bits] = None
        if len(seen) > MOST_TERMS:
            raise PyglmrError(f"the formula expands to more than {MOST_TERMS} terms")
    return list(seen)


def _cross_terms(left: list[Bits], right: list[Bits]) -> list[Bits]:
    return _drop_repeated_terms(a | b for a in left for b in right)


def _merge_terms(terms: list[Bits]) -> list[Bits]:
    return [reduce(int.__or__, terms, 0)]


_OPERATORS: dict[str, Callable[[list[Bits], list[Bits]], list[Bits]]] = {
    ":": _cross_terms,
    "*": lambda a, b: _drop_repeated_terms([*a, *b, *_cross_terms(a, b)]),
    "%in%": lambda a, b: _cross_terms(a, _merge_terms(b)),
    "/": lambda a, b: _drop_repeated_terms([*a, *_cross_terms(_merge_terms(a), b)]),
}


class _Expansion:
    """Wilkinson and Rogers' algebra of terms, noting the variables in the order they are met."""

    def __init__(self, dot: tuple[str, ...]) -> None:
        self.dot = dot
        self.variables: dict[Node, int] = {}
        self.intercept = True

    def variable(self, node: Node) -> Bits:
        return 1 << self.variables.setdefault(node, len(self.variables))

    def terms(self, node: Node, adding: bool = True) -> list[Bits]:
        if isinstance(node, Constant):
            if isinstance(node.value, str) or node.text not in ("0", "1", "0L", "1L", "NULL"):
                raise PyglmrError(
                    f"invalid term {node.text} in model formula: put arithmetic inside I(), "
                    "and a column's name between backticks"
                )
            if node.value is not None:
                self.intercept = adding == bool(node.value)
            return []
        if isinstance(node, Symbol) and node == DOT:
            return _drop_repeated_terms(self.variable(Symbol(name)) for name in self.dot)
        if not isinstance(node, Call):
            return [self.variable(node)]
        if node.name in ("+", "-"):
            return self._sum(node, adding)
        if node.name == "(":
            return self.terms(node.operands[0], adding)
        if node.name == "^":
            return self._power(node, adding)
        if node.name in _OPERATORS:
            return _OPERATORS[node.name](*(self.terms(side, adding) for side in node.operands))
        return [self.variable(node)]

    def _sum(self, node: Node | None, adding: bool) -> list[Bits]:
        signed = []
        while isinstance(node, Call) and node.name in ("+", "-"):
            signed.append((node.name == "+", node.operands[-1]))
            node = node.operands[0] if len(node.arguments) == 2 else None
        found = dict.fromkeys([] if node is None else self.terms(node, adding))
        for plus, part in reversed(signed):
            for bits in self.terms(part, adding == plus):
                if plus:
                    found[bits] = None
                else:
                    found.pop(bits, None)
        return _drop_repeated_terms(found)

    def _power(self, node: Call, adding: bool) -> list[Bits]:
        base, exponent = node.operands
        order = exponent.value if isinstance(exponent, Constant) else None
        if not isinstance(order, int | float) or not order >= 2:
            raise PyglmrError(f"invalid power in formula: {deparse(node)}; use I() for arithmetic")
        single = found = self.terms(base, adding)
        for _ in range(int(min(order, len(single))) - 1):
            found = _cross_terms(single, found)
        return found
