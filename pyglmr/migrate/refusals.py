"""Which calls the library will refuse, read off its own `raise Unsupported` statements.

The library's source is followed with what the script writes out for each argument. Only tests and
assignments made of constants and of a few harmless functions are computed, so no data is read,
nothing is fitted, and no list of limits has to be kept in step with the library.
"""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from types import NoneType
from typing import Any

from pyglmr.core.conditions import collect_warnings
from pyglmr.migrate.library_source import (
    MAX_DEPTH,
    can_compute,
    compute,
    definition,
    is_ours,
    may_refuse,
    names_of,
    parts_of,
)
from pyglmr.migrate.stand_ins import UNKNOWN, VECTOR, is_stand_in

_signature = cache(inspect.signature)


class _Refused(Exception):
    """A `raise Unsupported` is reached. It holds the message."""


class _Ended(Exception):
    """The function surely returns, or raises another error."""

    def __init__(self, value: Any = UNKNOWN) -> None:
        self.value = value


def refusal(
    function: Callable[..., Any], positional: Sequence[Any], named: Mapping[str, Any]
) -> str | None:
    """The message of the `Unsupported` that the call will raise, if these values foretell one."""
    try:
        with collect_warnings():
            _follow(inspect.unwrap(function), positional, named, MAX_DEPTH)
    except _Refused as refused:
        return str(refused)
    return None


def _follow(
    function: Any,
    positional: Sequence[Any],
    named: Mapping[str, Any],
    depth: int,
    is_whole: bool = True,
) -> Any:
    """The call's value, if it is known. Unless the call `is_whole`, it may have more arguments."""
    if hasattr(function, "registry"):
        is_known = positional and positional[0] is not UNKNOWN and positional[0] is not VECTOR
        function = function.dispatch(positional[0].__class__) if is_known else None
    function = inspect.unwrap(function) if callable(function) else function
    is_constant = is_whole and not any(map(is_stand_in, (*positional, *named.values())))
    is_of_use = may_refuse(function) or (is_constant and is_ours(function))
    if not depth or not is_of_use or not (tree := definition(function)):
        return UNKNOWN
    signature = _signature(function)
    try:
        bound = signature.bind_partial(*positional, **named)
    except TypeError:
        return UNKNOWN
    given = set(bound.arguments)
    switches = {
        name
        for name, value in bound.arguments.items()
        if type(value) in (bool, NoneType)
        and (default := signature.parameters[name].default) is not inspect.Parameter.empty
        and default is not value
    }
    if is_whole:
        bound.apply_defaults()
    variables = dict.fromkeys(signature.parameters, UNKNOWN) | bound.arguments
    try:
        _Walk(function.__globals__, variables, depth, given, switches).run(tree.body)
    except _Ended as ended:
        return ended.value
    return UNKNOWN


@cache
def _comparison(operator: ast.cmpop) -> ast.Compare:
    return ast.Compare(ast.Name("left", ast.Load()), [operator], [ast.Name("right", ast.Load())])


@dataclass
class _Walk:
    """One call of a function of the library."""

    module: Mapping[str, Any]
    variables: dict[str, Any]
    depth: int = 0
    # The variables that hold what the script wrote, or what was computed from it; and those of
    # them that come from an option which is not at its default.
    given: set[str] = field(default_factory=set)
    switches: set[str] = field(default_factory=set)
    # After a `return` that may have been taken, only what the script wrote is to blame.
    may_have_returned: bool = False

    def run(self, statements: Sequence[ast.stmt], is_asked_for: bool = False) -> None:
        for statement in statements:
            match statement:
                case ast.If():
                    self.branch(statement, is_asked_for)
                case ast.For(target, items, body) if (known := self.items(items)) is not None:
                    for item in known:
                        self.assign(target, item, items)
                        self.run(body, is_asked_for or bool(names_of(items) & self.given))
                case ast.With(body=body) | ast.Try(body=body, handlers=[]):
                    self.run(body, is_asked_for)
                case ast.Assign([target], value) | ast.AnnAssign(target, value=ast.expr() as value):
                    self.assign(target, self.value(value), value)
                case ast.Expr(value):
                    self.value(value)
                case ast.Raise(ast.Call(ast.Name("Unsupported"), [message])) if (
                    is_asked_for or not self.may_have_returned
                ):
                    raise _Refused(self.text(message))
                case ast.Return(ast.expr() as value):
                    result = self.value(value)
                    raise _Ended(UNKNOWN if self.may_have_returned else result)
                case ast.Return() | ast.Raise() | ast.Break() | ast.Continue():
                    raise _Ended
                case _:
                    self.skip(statement)

    def branch(self, node: ast.If, is_asked_for: bool) -> None:
        if (verdict := self.truth(node.test)) is not None:
            blamed = is_asked_for or bool(names_of(node.test) & self.given)
            return self.run(node.body if verdict else node.orelse, blamed)
        match node:
            case ast.If(
                ast.BoolOp(ast.And(), parts), [ast.Raise(ast.Call(ast.Name("Unsupported")))]
            ):
                # The option is refused on some data, which are those that it is written for.
                if any(names_of(one) & self.switches and self.truth(one) for one in parts):
                    return self.run(node.body, is_asked_for=True)
        for block in filter(None, (node.body, node.orelse)):
            self.follow_options(block)
            # What a block assigns before it leaves the function changes nothing for what follows.
            for statement in [] if isinstance(block[-1], ast.Return | ast.Raise) else block:
                self.skip(statement)
        if any(isinstance(part, ast.Return) for part in parts_of(node)):
            self.may_have_returned = True
            tested = names_of(node.test) & self.variables.keys()
            self.given -= {name for name in tested if is_stand_in(self.variables[name])}

    def follow_options(self, block: Sequence[ast.stmt]) -> None:
        """Follow the script's options into the calls that `block`, if it runs, hands them to."""
        for call in (part for one in block for part in parts_of(one)):
            match call:
                case ast.Call(ast.Name(name), _, [*_, ast.keyword(None, ast.Name(options))]) if (
                    named := self._tried(dict, self.variables.get(options))
                ):
                    _follow(self.module.get(name), [], named, self.depth - 1, is_whole=False)

    def skip(self, node: ast.AST) -> None:
        """Forget all that `node`, which may or may not run, could change."""
        for part in parts_of(node):
            match part:
                case ast.Return():
                    self.may_have_returned = True
                case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.alias(name):
                    self.variables[name] = UNKNOWN
                case ast.Subscript(ast.Name(name), ctx=ast.Store() | ast.Del()) | ast.Attribute(
                    ast.Name(name), "pop" | "update" | "append" | "setdefault" | "extend" | "add"
                ) if name in self.variables:
                    self.variables[name] = UNKNOWN

    def assign(self, target: ast.expr, value: Any, source: ast.expr) -> None:
        if isinstance(target, ast.Name):
            self.variables[target.id] = value
            for sources in (self.given, self.switches):
                if names_of(source) & sources:
                    sources.add(target.id)
        elif isinstance(target, ast.Tuple) and type(value) is tuple:
            for part, item in zip(target.elts, value, strict=False):
                self.assign(part, item, source)
        else:
            self.skip(target)

    def items(self, node: ast.expr) -> list[Any] | None:
        return self._tried(list, self.value(node))

    def truth(self, node: ast.expr) -> bool | None:
        """None if only running will tell."""
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return None if (verdict := self.truth(operand)) is None else not verdict
            case ast.BoolOp(operator, operands):
                decisive, is_sure = isinstance(operator, ast.Or), True
                for operand in operands:
                    if (verdict := self.truth(operand)) is decisive:
                        return decisive
                    is_sure &= verdict is not None
                return not decisive if is_sure else None
        return self._tried(bool, self.value(node))

    def value(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(name) if name in self.variables:
                return self.variables[name]
            case ast.NamedExpr(target, source):
                self.assign(target, value := self.value(source), source)
                return value
            case ast.Tuple(parts) | ast.List(parts) if ast.Starred not in map(type, parts):
                return (tuple if isinstance(node, ast.Tuple) else list)(map(self.value, parts))
            case ast.IfExp(test, yes, no) if (verdict := self.truth(test)) is not None:
                return self.value(yes if verdict else no)
        if can_compute(node, self.variables, self.module):
            return compute(node, self.variables, self.module)
        match node:
            case ast.Call():
                return self._call(node)
            case ast.Compare(left, [operator], [right]):
                sides = {"left": self.value(left), "right": self.value(right)}
                return compute(_comparison(operator), sides, {})
            case ast.Attribute(inner) | ast.Subscript(inner) | ast.Starred(inner):
                self.value(inner)
            case ast.BinOp(left, _, right):
                self.value(left), self.value(right)
            case (
                ast.ListComp(item, [loop])
                | ast.GeneratorExp(item, [loop])
                | ast.DictComp(_, item, [loop])
            ) if not loop.ifs:
                for known in self.items(loop.iter) or [UNKNOWN]:
                    self.assign(loop.target, known, loop.iter)
                    self.value(item)
            case _:
                self.skip(node)
        return UNKNOWN

    def _call(self, node: ast.Call) -> Any:
        positional: list[Any] = []
        named: dict[str, Any] = {}
        is_whole = True
        for one in node.args:
            items = self.items(one.value) if isinstance(one, ast.Starred) else [self.value(one)]
            is_whole &= items is not None
            positional += items if items and is_whole else []
        for keyword in node.keywords:
            value = self.value(keyword.value)
            more = {keyword.arg: value} if keyword.arg else self._tried(dict, value)
            is_whole &= more is not None
            named |= more or {}
        if isinstance(node.func, ast.Name) and node.func.id not in self.variables:
            if node.func.id == "len" and is_whole and positional:
                return UNKNOWN if (count := self._tried(len, positional[0])) is None else count
            is_blamed = not self.may_have_returned or names_of(node) & self.given
            if is_blamed and any(one is not UNKNOWN for one in (*positional, *named.values())):
                function = self.module.get(node.func.id)
                return _follow(function, positional, named, self.depth - 1, is_whole)
        elif isinstance(node.func, ast.Attribute) and isinstance(node.func.value, ast.Call):
            self.value(node.func.value)
        else:
            self.skip(node.func)
        return UNKNOWN

    def text(self, node: ast.expr) -> str:
        """A message, with dots for what only running will tell."""
        if isinstance(node, ast.JoinedStr):
            pieces = (self.value(ast.JoinedStr([piece])) for piece in node.values)
            return "".join(piece if type(piece) is str else "..." for piece in pieces)
        return whole if type(whole := self.value(node)) is str else "pyglmr lacks this case"

    @staticmethod
    def _tried(convert: Callable[[Any], Any], value: Any) -> Any:
        if is_stand_in(value):
            return None
        try:
            return convert(value)
        except Exception:
            return None
