"""The library's own source, and the parts of it that may be computed while migrating."""

from __future__ import annotations

import ast
import builtins
import copy
import inspect
import linecache
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from types import CodeType, FunctionType
from typing import Any

from pyglmr.migrate.stand_ins import UNKNOWN, has_attribute, is_callable, is_instance
from pyglmr.syntax.queries import words

# Python functions that only look at their arguments, and so are safe to run while translating.
_BUILT_IN = words(
    """isinstance len set frozenset dict list tuple str int float bool any all min max abs sorted
    next iter zip enumerate map repr callable hasattr getattr"""
)
HARMLESS_HELPERS = words(
    """match_arg suggestion unpack strings entries arguments is_atomic is_frame is_list
    is_recursive argument_name coerce is_record"""
)
_HARMLESS = _BUILT_IN | HARMLESS_HELPERS
_HARMLESS_IN_MODULES = words("np.isfinite np.any np.all np.inf pd.NA re.sub re.fullmatch re.search")
_CONSTANTS = (str, int, float, tuple, frozenset, dict, set, list, range, re.Pattern)
# Python syntax that could take any time or memory, or assign a variable.
_NEVER_COMPUTED = (
    ast.Mult,
    ast.Pow,
    ast.LShift,
    ast.Lambda,
    ast.Yield,
    ast.YieldFrom,
    ast.NamedExpr,
)
# How many calls deep a refusal is looked for.
MAX_DEPTH = 5


def is_ours(function: object) -> bool:
    return type(function) is FunctionType and function.__module__.startswith("pyglmr.")


def may_refuse(function: Any, depth: int = MAX_DEPTH) -> bool:
    """Whether it, or a function that it calls, names `Unsupported`."""
    return is_ours(function) and _reaches_refusal(function, depth)


@cache
def _reaches_refusal(function: FunctionType, depth: int) -> bool:
    names = set(_names_in(function.__code__))
    called = filter(callable, map(function.__globals__.get, names if depth > 1 else ()))
    return "Unsupported" in names or any(may_refuse(inspect.unwrap(f), depth - 1) for f in called)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for held in code.co_consts:
        if isinstance(held, CodeType):
            yield from _names_in(held)


def definition(function: FunctionType) -> ast.FunctionDef | None:
    """The tree of a function that stands at the top level of its file."""
    return _definitions(function.__code__.co_filename).get(function.__code__.co_firstlineno)


@cache
def _definitions(file: str) -> dict[int, ast.FunctionDef]:
    tree = ast.parse("".join(linecache.getlines(file)))
    found = (node for node in tree.body if isinstance(node, ast.FunctionDef))
    return {
        min([node.lineno, *(one.lineno for one in node.decorator_list)]): node for node in found
    }


@lru_cache(maxsize=20_000)
def parts_of(node: ast.AST) -> tuple[ast.AST, ...]:
    return tuple(ast.walk(node))


@lru_cache(maxsize=20_000)
def names_of(node: ast.AST) -> frozenset[str]:
    return frozenset(part.id for part in parts_of(node) if isinstance(part, ast.Name))


@dataclass(frozen=True, slots=True)
class _Needs:
    """The names that an expression reads: all, those it calls, and those it takes a member of."""

    read: frozenset[str]
    called: frozenset[str]
    opened: frozenset[str]
    code: CodeType


@lru_cache(maxsize=20_000)
def _needs(node: ast.expr) -> _Needs | None:
    parts = parts_of(node)
    if any(isinstance(part, _NEVER_COMPUTED) for part in parts) or isinstance(node, ast.Starred):
        return None
    members = [part for part in parts if isinstance(part, ast.Attribute)]
    harmless = {part.value for part in members if ast.unparse(part) in _HARMLESS_IN_MODULES}
    names = [part for part in parts if isinstance(part, ast.Name) and part not in harmless]
    looped = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    heads = {part.func for part in parts if isinstance(part, ast.Call)}
    owners = {part.value for part in members}
    return _Needs(
        frozenset(name.id for name in names) - looped,
        frozenset(name.id for name in names if name in heads),
        frozenset(name.id for name in names if name in owners),
        compile(ast.fix_missing_locations(ast.Expression(node)), "library", "eval"),
    )


def can_compute(node: ast.expr, variables: Mapping[str, Any], module: Mapping[str, Any]) -> bool:
    """Whether it is made of known variables, constants and harmless functions alone."""
    if (needs := _needs(node)) is None or needs.called - (_HARMLESS - variables.keys()):
        return False
    for name in needs.read - needs.called:
        if name in variables:
            is_at_hand = variables[name] is not UNKNOWN
        else:
            is_class = isinstance(module.get(name), type) and name not in needs.opened
            is_at_hand = name in _HARMLESS or is_class or isinstance(module.get(name), _CONSTANTS)
        if not is_at_hand:
            return False
    return True


def compute(node: ast.expr, variables: Mapping[str, Any], module: Mapping[str, Any]) -> Any:
    """The value of an expression of the library, or UNKNOWN."""
    if (needs := _needs(node)) is None or not can_compute(node, variables, module):
        return UNKNOWN
    space: dict[str, Any] = {"__builtins__": builtins, "isinstance": is_instance}
    space |= {"callable": is_callable, "hasattr": has_attribute}
    for name in names_of(node):
        if name in variables:
            space[name] = variables[name]
        elif name in module:
            held = module[name]
            space[name] = copy.copy(held) if isinstance(held, dict | set | list) else held
    try:
        return eval(needs.code, space)
    except Exception:
        # It used what is not known, or it is an error that the twin will raise in its turn.
        return UNKNOWN
