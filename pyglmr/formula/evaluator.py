"""The value of a formula's variable. Only our own functions and the caller's can be called."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import count
from typing import Any

import pandas as pd

from pyglmr.core.catalogue import all_mirrors, argument_name, find_mirror
from pyglmr.core.conditions import PyglmrError, Unsupported, suggestion
from pyglmr.core.values import is_frame, pack, unpack
from pyglmr.formula.data import Table
from pyglmr.formula.learning import Learned, Operands
from pyglmr.formula.scope import ABSENT, Scope
from pyglmr.syntax import Call, Constant, Function, Node, Symbol, deparse

_CONSTANTS = {"T": True, "F": False, "pi": math.pi}
# Their third argument is a function, which the evaluator finds for them.
_REORDERING = ("reorder", "fct_reorder")
_NAME_THEIR_ITEMS = ("c", "fct_recode", "fct_collapse", "recode")
_CONTRAST_WORDS = ("sum", "treatment", "helmert", "poly", "SAS")


class Evaluator:
    """Evaluates expressions on training data, and notes what they learn."""

    def __init__(self, table: Table, scope: Scope) -> None:
        self.table, self.scope, self.learned = table, scope, Learned()
        # The number of rows, once it is known.
        self.rows = None if table.index is None else len(table.index)

    def value(self, node: Node) -> Any:
        if isinstance(node, Symbol):
            return self.lookup(node.name)
        if isinstance(node, Constant):
            return node.value
        if isinstance(node, Function):
            raise Unsupported("a function cannot be defined inside a formula")
        if node.name in ("(", "I", "offset") and len(node.operands) == 1:
            return self.value(node.operands[0])
        if node.name in ("$", "@"):
            owner, member = node.operands
            name = member.name if isinstance(member, Symbol) else str(self.value(member))
            return self.member(owner, name, node.name)
        return self.evaluate_call(node)

    def variable(self, node: Node) -> Any:
        """The value of a whole variable, for which a plain column needs no labels."""
        if isinstance(node, Symbol) and node.name in self.table:
            return self.table.array(node.name)
        return self.value(node)

    def lookup(self, name: str) -> Any:
        if name in self.table:
            return self.table[name]
        if (value := self.scope.variable(name)) is not ABSENT:
            return value
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if name.startswith("contr."):
            return name
        raise PyglmrError(f"object '{name}' not found{self._hint(name)}")

    def member(self, owner: Node, name: str, operator: str) -> Any:
        holder = self.value(owner)
        if is_frame(holder):
            columns = self.table if holder is self.table.given else Table(holder)
            if name not in columns:
                hint = suggestion(name, columns.names)
                raise PyglmrError(f"{deparse(owner)} has no column '{name}'{hint}")
            if isinstance(owner, Symbol):
                alone = self.table.given is None
                self.learned.frames[owner.name] = alone or holder is self.table.given
            return columns[name]
        return formula_function(operator)(holder, name)

    def evaluate_call(self, node: Call) -> Any:
        name, function = self._function(node)
        operands: Operands = {}
        for key, given in self.operand_nodes(node, name):
            if name == "C" and isinstance(given, Symbol) and given.name in _CONTRAST_WORDS:
                operands[key] = f"contr.{given.name}"
            elif name == "case_when" and isinstance(given, Call) and given.name == "~":
                operands[key] = tuple(self.operand(side, "ifelse") for side in given.operands)
            elif name in _REORDERING and key in (2, "FUN", "fun"):
                operands[key if key == "FUN" else 2] = self._summary(given)
            else:
                operands[key] = ... if given is None else self.operand(given, name)
        value = self.apply(node, name, function, operands)
        return _name_bound_columns(value, node) if name == "cbind" else value

    @staticmethod
    def operand_nodes(node: Call, name: str) -> Iterator[tuple[int | str, Node | None]]:
        """Each argument of a call, by its position or by its name in Python."""
        places = count()
        for argument in node.arguments:
            if argument.name is None or name == "cbind":
                yield next(places), argument.value
            else:
                yield keyword_in_python(argument.name, name), argument.value

    def operand(self, node: Node, function: str) -> Any:
        """The value of an argument of `function`."""
        value = self.value(node)
        if not isinstance(node, Constant):
            self.learned.note_operand(node, value)
        return value

    def apply(self, node: Call, name: str, function: Callable[..., Any], operands: Operands) -> Any:
        value = call_with(function, node, operands)
        self.learned.note_call(node, name, operands, value, self.rows)
        return value

    def is_callers(self, function: str) -> bool:
        return f"{function}()" in self.scope.used

    def _summary(self, node: Node | None) -> Callable[..., Any]:
        """A function given to another, under the same rules as one that is called."""
        if not isinstance(node, Symbol):
            raise Unsupported("in a formula, give the summary by its name, as in FUN = median")
        return self._function(Call(node, ()))[1]

    def _function(self, node: Call) -> tuple[str, Callable[..., Any]]:
        head = node.function
        if isinstance(head, Call) and head.name in ("::", ":::"):
            head = head.operands[1]
        if not isinstance(head, Symbol):
            raise Unsupported(f"a formula cannot call {deparse(head)}")
        own = (
            self.scope.function(head.name) if head.name.replace(".", "_").isidentifier() else ABSENT
        )
        if own is not ABSENT:
            return head.name, own
        if not find_mirror(head.name) and callable(self.scope.current(head.name)):
            raise Unsupported(
                f'could not find function "{head.name}": a formula reaches an imported one only '
                f'if you pass it, as in as_formula(text, env={{"{head.name}": {head.name}}})'
            )
        return head.name, formula_function(head.name)

    def _hint(self, name: str) -> str:
        columns = self.table.names
        if not columns:
            return suggestion(name, self.scope.names())
        listed = ", ".join(columns[:12]) + (", ..." if len(columns) > 12 else "")
        return suggestion(name, columns) or f"; the data's columns are {listed}"


def keyword_in_python(name: str, function: str) -> str:
    """The keyword for an argument that a formula gives to `function` under R's `name`."""
    if function in _NAME_THEIR_ITEMS:
        return name
    return argument_name(name.removeprefix(".") if function.startswith(("fct_", "case_")) else name)


def call_with(function: Callable[..., Any], node: Call, operands: Operands) -> Any:
    """`function` of the arguments of the call `node`."""
    positional = [operands[key] for key in sorted(key for key in operands if isinstance(key, int))]
    named = {key: value for key, value in operands.items() if isinstance(key, str)}
    try:
        return function(*positional, **named)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:
            raise
        raise Unsupported(f"in {deparse(node)}: {error}") from None


def _name_bound_columns(value: Any, node: Call) -> Any:
    """R's `cbind` names each column after its argument."""
    vector = unpack(value)
    if not vector.dim or vector.dim[1] != len(node.arguments):
        return value
    labels = [
        argument.name or (argument.value.name if isinstance(argument.value, Symbol) else "")
        for argument in node.arguments
    ]
    rows = vector.dimnames[0] if vector.dimnames else None
    columns = pd.Index(labels, dtype=object) if any(labels) else None
    return pack(replace(vector, dimnames=(rows, columns)))


@cache
def formula_function(name: str) -> Callable[..., Any]:
    """Our function of that R name, if a formula may call it."""
    if mirror := find_mirror(name):
        if not mirror.in_formula:
            raise Unsupported(f"a formula cannot call {name}(): compute it as a column first")
        return mirror.function
    known = [mirror.name for mirror in all_mirrors() if mirror.in_formula]
    bare = name.removeprefix("np.").removeprefix("r.").replace("_", ".")
    hint = f"; a formula is R code: write {bare}" if bare in known else suggestion(name, known)
    raise Unsupported(f'could not find function "{name}"{hint}')
