"""Which calls the library will refuse, read off its own `raise Unsupported` statements.

The library's source is followed with what the script writes out for each argument. Only tests and
assignments made of constants and of a few harmless functions are computed, so no data is read,
nothing is fitted, and no list of limits has to be kept in step with the library.
"""

from __future__ import annotations

import ast
import builtins
import copy
import inspect
import linecache
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from types import CodeType, FunctionType, NoneType
from typing import Any

from pyglmr.core.conditions import collected
from pyglmr.core.gaps import Placeholder
from pyglmr.migrate.analysis import words
from pyglmr.migrate.stand_ins import UNKNOWN, is_instance

_HARMLESS = words(
    """isinstance len set frozenset dict list tuple str int float bool any all min max abs sorted
    next iter zip enumerate map repr callable hasattr getattr match_arg suggestion unpack strings
    entries arguments is_atomic is_frame is_list is_recursive argument_name coerce is_record"""
)
_HARMLESS_IN_MODULES = words("np.isfinite np.any np.all np.inf pd.NA re.sub re.fullmatch re.search")
_CONSTANTS = (str, int, float, tuple, frozenset, dict, set, list, range, re.Pattern, type)
# These could take any time or memory.
_COSTLY = (ast.Mult, ast.Pow, ast.LShift, ast.Lambda, ast.Await, ast.Yield)
_MAX_DEPTH = 5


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
        with collected():
            _follow(inspect.unwrap(function), positional, named, _MAX_DEPTH)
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
        is_known = positional and positional[0] is not UNKNOWN
        function = function.dispatch(positional[0].__class__) if is_known else None
    function = inspect.unwrap(function) if callable(function) else function
    is_constant = is_whole and not any(map(_is_stand_in, (*positional, *named.values())))
    is_of_use = _may_refuse(function) or (is_constant and _is_ours(function))
    if not depth or not is_of_use or not (tree := _definition(function.__code__)):
        return UNKNOWN
    signature = inspect.signature(function)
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


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for held in code.co_consts:
        if isinstance(held, CodeType):
            yield from _names_in(held)


def _is_ours(function: object) -> bool:
    return type(function) is FunctionType and function.__module__.startswith("pyglmr.")


def _may_refuse(function: Any, depth: int = _MAX_DEPTH) -> bool:
    return _is_ours(function) and _reaches_refusal(function, depth)


@cache
def _reaches_refusal(function: FunctionType, depth: int) -> bool:
    names = set(_names_in(function.__code__))
    called = (function.__globals__.get(name) for name in names)
    return "Unsupported" in names or (
        depth > 1
        and any(
            _may_refuse(inspect.unwrap(one), depth - 1)
            for one in called
            if one is not None and callable(one)
        )
    )


@cache
def _definitions(file: str) -> dict[int, ast.FunctionDef]:
    """A file's functions, by their first line."""
    tree = ast.parse("".join(linecache.getlines(file)))
    found = (node for node in tree.body if isinstance(node, ast.FunctionDef))
    return {min(one.lineno for one in (node, *node.decorator_list)): node for node in found}


def _definition(code: CodeType) -> ast.FunctionDef | None:
    return _definitions(code.co_filename).get(code.co_firstlineno)


def _is_stand_in(value: Any) -> bool:
    # `isinstance` would ask it for its class, which it may refuse to tell.
    return issubclass(type(value), Placeholder)


def _mentioned(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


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
                        self.run(body, is_asked_for or bool(_mentioned(items) & self.given))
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
            blamed = is_asked_for or bool(_mentioned(node.test) & self.given)
            return self.run(node.body if verdict else node.orelse, blamed)
        match node:
            case ast.If(
                ast.BoolOp(ast.And(), parts), [ast.Raise(ast.Call(ast.Name("Unsupported")))]
            ):
                # The option is refused on some data, which are those that it is written for.
                if any(_mentioned(one) & self.switches and self.truth(one) for one in parts):
                    return self.run(node.body, is_asked_for=True)
        for block in filter(None, (node.body, node.orelse)):
            self.follow_options(block)
            # What a block assigns before it leaves the function changes nothing for what follows.
            for statement in [] if isinstance(block[-1], ast.Return | ast.Raise) else block:
                self.skip(statement)
        if any(isinstance(part, ast.Return) for part in ast.walk(node)):
            self.may_have_returned = True
            tested = _mentioned(node.test) & self.variables.keys()
            self.given -= {name for name in tested if _is_stand_in(self.variables[name])}

    def follow_options(self, block: Sequence[ast.stmt]) -> None:
        """Follow the script's options into the calls that `block`, if it runs, hands them to."""
        for call in (part for one in block for part in ast.walk(one)):
            match call:
                case ast.Call(ast.Name(name), _, [*_, ast.keyword(None, ast.Name(options))]) if (
                    named := self._tried(dict, self.variables.get(options))
                ):
                    _follow(self.module.get(name), [], named, self.depth - 1, is_whole=False)

    def skip(self, node: ast.AST) -> None:
        """Forget all that `node`, which may or may not run, could change."""
        for part in ast.walk(node):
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
                if _mentioned(source) & sources:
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
        if self._is_computable(node):
            return self._computed(node)
        match node:
            case ast.Call():
                return self._call(node)
            case ast.Compare(left, [operator], [right]):
                sides = {"left": self.value(left), "right": self.value(right)}
                names = [ast.Name(name, ast.Load()) for name in sides]
                compared = ast.Compare(names[0], [operator], names[1:])
                return _Walk({}, sides)._computed_if_known(compared)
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
            is_blamed = not self.may_have_returned or _mentioned(node) & self.given
            if is_blamed and any(one is not UNKNOWN for one in (*positional, *named.values())):
                function = self.module.get(node.func.id)
                return _follow(function, positional, named, self.depth - 1, is_whole)
        elif isinstance(node.func, ast.Attribute) and isinstance(node.func.value, ast.Call):
            self.value(node.func.value)
        else:
            self.skip(node.func)
        return UNKNOWN

    def _is_computable(self, node: ast.expr) -> bool:
        parts = list(ast.walk(node))
        if any(isinstance(part, (*_COSTLY, ast.NamedExpr)) for part in parts):
            return False
        names = [part for part in parts if isinstance(part, ast.Name)]
        allowed = {part.id for part in names if isinstance(part.ctx, ast.Store)}
        in_modules = {
            id(part.value)
            for part in parts
            if isinstance(part, ast.Attribute) and ast.unparse(part) in _HARMLESS_IN_MODULES
        }
        called = {id(part.func) for part in parts if isinstance(part, ast.Call)}
        return all(
            part.id in allowed
            or id(part) in in_modules
            or self._is_at_hand(part, id(part) in called)
            for part in names
        )

    def _is_at_hand(self, name: ast.Name, is_called: bool) -> bool:
        if name.id in self.variables:
            return self.variables[name.id] is not UNKNOWN and not is_called
        is_constant = isinstance(self.module.get(name.id), _CONSTANTS)
        return name.id in _HARMLESS or (is_constant and not is_called)

    def _computed_if_known(self, node: ast.expr) -> Any:
        return self._computed(node) if self._is_computable(node) else UNKNOWN

    def _computed(self, node: ast.expr) -> Any:
        space: dict[str, Any] = {"__builtins__": builtins, "isinstance": is_instance}
        for name in _mentioned(node):
            if name in self.variables:
                space[name] = self.variables[name]
            elif isinstance(held := self.module.get(name), dict | set | list):
                space[name] = copy.copy(held)
            elif name in self.module:
                space[name] = held
        code = compile(ast.fix_missing_locations(ast.Expression(node)), "library", "eval")
        try:
            return eval(code, space)
        except Exception:
            # It used what is not known, or it is an error that the twin will raise in its turn.
            return UNKNOWN

    def text(self, node: ast.expr) -> str:
        """A message, with dots for what only running will tell."""
        if isinstance(node, ast.JoinedStr):
            pieces = (self.value(ast.JoinedStr([piece])) for piece in node.values)
            return "".join(piece if type(piece) is str else "..." for piece in pieces)
        return whole if type(whole := self.value(node)) is str else "pyglmr lacks this case"

    @staticmethod
    def _tried(convert: Callable[[Any], Any], value: Any) -> Any:
        if _is_stand_in(value):
            return None
        try:
            return convert(value)
        except Exception:
            return None
