"""The value of a formula's variable. Only our own functions and the caller's can be called."""

from __future__ import annotations

import importlib
import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import pandas as pd

from pyglmr.core.catalogue import MIRRORS, argument_name
from pyglmr.core.conditions import PyglmrError, Unsupported, suggestion
from pyglmr.core.departures import DOLLAR_COLUMNS
from pyglmr.core.values import is_atomic, is_frame, pack, unpack
from pyglmr.formula.scope import ABSENT, Scope
from pyglmr.formula.table import Table
from pyglmr.syntax import Call, Constant, Function, Node, Symbol, deparse

_CONSTANTS = {"T": True, "F": False, "pi": math.pi}
_CALLABLE_FOLDERS = ("base.vectors", "base.frames", "base.display", "base.random", "formula")
# A function with one of these could write a file, or call by name another that does.
_UNSAFE_PARAMETERS = {"file", "con", "FUN", "what"}
# What a transform learned from the data: the attribute that holds it, and the argument for it.
LEARNS = {
    "poly": {"coefs": "coefs"},
    "scale": {"scaled:center": "center", "scaled:scale": "scale"},
    "bs": {name: name for name in ("degree", "knots", "Boundary.knots", "intercept")},
    "ns": {name: name for name in ("knots", "Boundary.knots", "intercept")},
}
_CONTRAST_WORDS = ("sum", "treatment", "helmert", "poly", "SAS")


@dataclass
class Learned:
    """What the training data settled, which a prediction must not work out again."""

    # The arguments that rebuild each transform, such as the knots of a spline.
    arguments: dict[Node, dict[str, Any]] = field(default_factory=dict)
    # Summaries inside a variable, such as the mean in `I(x - mean(x))`.
    constants: dict[Node, Any] = field(default_factory=dict)
    # Each `d` of a `d$x`, and whether it was the data.
    frames: dict[str, bool] = field(default_factory=dict)


class Evaluator:
    """Evaluates expressions on training data, and notes what they learn."""

    def __init__(self, table: Table, scope: Scope) -> None:
        self.table, self.scope, self.learned = table, scope, Learned()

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
        return self.called(node)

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
        return _library_function(operator)(holder, name)

    def called(self, node: Call) -> Any:
        name, function = self._function(node)
        positional, named = self._arguments(node, name)
        value = self._apply(function, node, positional, named)
        self.learn(node, name, value, [*positional, *named.values()])
        return _labelled(value, node) if name == "cbind" else value

    def learn(self, node: Call, name: str, value: Any, arguments: list[Any]) -> None:
        if not is_atomic(value):
            return
        vector = unpack(value)
        if name in LEARNS:
            self.learned.arguments[node] = {
                argument_name(argument): vector.attributes[attribute]
                for attribute, argument in LEARNS[name].items()
                if attribute in vector.attributes
            }
        elif any(_height(given) > _height(vector) for given in arguments if is_atomic(given)):
            self.learned.constants[node] = value

    def _function(self, node: Call) -> tuple[str, Callable[..., Any]]:
        head = node.function
        if isinstance(head, Call) and head.name in ("::", ":::"):
            head = head.operands[1]
        if not isinstance(head, Symbol):
            raise Unsupported(f"a formula cannot call {deparse(head)}")
        own = (
            self.scope.function(head.name) if head.name.replace(".", "_").isidentifier() else ABSENT
        )
        return head.name, _library_function(head.name) if own is ABSENT else own

    def _arguments(self, node: Call, name: str) -> tuple[list[Any], dict[str, Any]]:
        positional, named = [], {}
        for argument in node.arguments:
            given = argument.value
            if name == "C" and isinstance(given, Symbol) and given.name in _CONTRAST_WORDS:
                value: Any = f"contr.{given.name}"
            else:
                value = ... if given is None else self.value(given)
            if argument.name is None or name == "cbind":
                positional.append(value)
            else:
                named[argument.name if name == "c" else argument_name(argument.name)] = value
        return positional, named

    def _apply(
        self, function: Callable[..., Any], node: Call, positional: list[Any], named: dict[str, Any]
    ) -> Any:
        try:
            return function(*positional, **named)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:
                raise
            raise Unsupported(f"in {deparse(node)}: {error}") from None

    def _hint(self, name: str) -> str:
        columns = self.table.names
        if not columns:
            return suggestion(name, self.scope.names())
        listed = ", ".join(columns[:12]) + ", ..." * (len(columns) > 12)
        return suggestion(name, columns) or f"; the data's columns are {listed}"


class Predictor(Evaluator):
    """Evaluates expressions on new data, with what training `learned`.

    With `as_r`, only a whole variable keeps what it learned, and `d$x` ignores the new data.
    """

    def __init__(self, table: Table, scope: Scope, learned: Learned, as_r: bool) -> None:
        super().__init__(table, scope)
        self._trained, self._as_r = learned, as_r
        self._variable: Node | None = None
        self.departed: set[str] = set()

    def variable(self, node: Node) -> Any:
        self._variable = node
        return super().variable(node)

    def member(self, owner: Node, name: str, operator: str) -> Any:
        frames = [frame for frame, was_data in self._trained.frames.items() if was_data]
        is_data = isinstance(owner, Symbol) and frames == [owner.name]
        if is_data and name in self.table and not self._as_r:
            self.departed.add(DOLLAR_COLUMNS.name)
            return self.table[name]
        return super().member(owner, name, operator)

    def called(self, node: Call) -> Any:
        whole = node is self._variable
        if not self._as_r and not whole and node in self._trained.constants:
            self.departed.add("constants")
            return self._trained.constants[node]
        kept = self._trained.arguments.get(node)
        if not kept or (self._as_r and not whole):
            return super().called(node)
        if not whole:
            self.departed.add("constants")
        name, function = self._function(node)
        positional, named = self._arguments(node, name)
        if name == "poly":
            return function(*positional, **named | kept)
        return function(positional[0] if positional else named["x"], **_defaults(name) | kept)

    def learn(self, node: Call, name: str, value: Any, arguments: list[Any]) -> None:
        """New data teach nothing."""


def _defaults(name: str) -> dict[str, Any]:
    """`scale` stores only the parts that it applied."""
    return {"center": False, "scale": False} if name == "scale" else {}


def _height(value: Any) -> int:
    vector = unpack(value)
    return vector.dim[0] if vector.dim else len(vector)


def _labelled(value: Any, node: Call) -> Any:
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
def _library_function(name: str) -> Callable[..., Any]:
    for folder in _CALLABLE_FOLDERS:
        importlib.import_module(f"pyglmr.{folder}")
        if name in MIRRORS:
            break
    # Whoever holds a model for `fitted(m)` has loaded its folder already.
    folders = tuple(f"pyglmr.{folder}." for folder in (*_CALLABLE_FOLDERS, "models"))
    known = [
        key for key, mirror in MIRRORS.items() if mirror.function.__module__.startswith(folders)
    ]
    if name in known:
        function = MIRRORS[name].function
        if _UNSAFE_PARAMETERS & inspect.signature(function).parameters.keys():
            raise Unsupported(f"a formula cannot call {name}(): compute it as a column first")
        return function
    bare = name.removeprefix("np.").removeprefix("r.").replace("_", ".")
    hint = f"; a formula is R code: write {bare}" if bare in known else suggestion(name, known)
    raise Unsupported(f'could not find function "{name}"{hint}')
