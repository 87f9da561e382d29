"""What stands for an argument's value when the library's refusals are foreseen."""

from __future__ import annotations

import ast
import inspect
from types import FunctionType, UnionType
from typing import Any, get_args

import pandas as pd

from pyglmr.base.vectors.combining import c
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.lists import List
from pyglmr.core.vector import Integer
from pyglmr.migrate.code import Binding, Code
from pyglmr.migrate.static_types import ATOMIC, Shape
from pyglmr.twin.gaps import Placeholder

# Any use of it raises an error, so nothing can be concluded from it by mistake.
UNKNOWN: Any = Placeholder("a value that only running will tell")
# Like `UNKNOWN`, but it is known not to be None.
VECTOR: Any = Placeholder("a vector that only running will tell")

_CLASSES = {Shape.FRAME: pd.DataFrame, Shape.LIST: List, Shape.FUNCTION: FunctionType}
_NAMED_CONSTANTS = {"r.NA": pd.NA, "np.inf": float("inf"), "-np.inf": -float("inf")}
# Longer code is data, and no option.
_LONGEST = 2000


class _Instance(Placeholder):
    """A value of which only the class is known."""

    def __init__(self, held: type) -> None:
        super().__init__(held.__name__)
        self._class = held

    def __getattribute__(self, name: str) -> Any:
        held = object.__getattribute__(self, "_class")
        if name == "__class__":
            return held
        return getattr(held, name) if name == "r_class" else super().__getattribute__(name)


def is_stand_in(value: Any) -> bool:
    # `isinstance` would ask it for its class, which it may refuse to tell.
    return issubclass(type(value), Placeholder)


def is_callable(value: Any) -> bool:
    """`callable`, which would be true of any stand-in."""
    return value.__class__ is FunctionType if is_stand_in(value) else callable(value)


def has_attribute(value: Any, name: str) -> bool:
    """`hasattr`, which for a stand-in can tell only what its class declares."""
    owners = value.__class__.__mro__ if is_stand_in(value) else ()
    is_declared = any(name in vars(one) or name in inspect.get_annotations(one) for one in owners)
    return is_declared or hasattr(value, name)


def is_instance(value: Any, classes: Any) -> bool:
    """`isinstance`, which raises an error where a value of a subclass would change the answer."""
    if isinstance(value, classes):
        return True
    asked: Any = get_args(classes) if isinstance(classes, UnionType) else classes
    if type(value) is _Instance and any(
        issubclass(one, value.__class__) for one in (asked if type(asked) is tuple else [asked])
    ):
        raise Unsupported("the class is not known that precisely")
    return False


def stand_in(code: Code | str) -> Any:
    """The value of `code` as far as the script writes it out."""
    if isinstance(code, str):
        code = Code(code)
    if code.kind.text is not None:
        return code.kind.text
    if code.binding is Binding.LAMBDA:
        return _Instance(FunctionType)
    if len(code.text) <= _LONGEST:
        value = _written_out(ast.parse(code.text, mode="eval").body)
        if value is not UNKNOWN:
            return value
    if code.kind.flag is not None:
        return code.kind.flag
    held = code.kind.result if code.kind.shape is Shape.RESULT else _CLASSES.get(code.kind.shape)
    if held:
        return _Instance(held)
    return VECTOR if code.kind.shape in ATOMIC else UNKNOWN


def _written_out(node: ast.expr) -> Any:
    if isinstance(node, ast.Call):
        return _built(ast.unparse(node.func), node)
    if isinstance(node, ast.Attribute | ast.UnaryOp) and ast.unparse(node) in _NAMED_CONSTANTS:
        return _NAMED_CONSTANTS[ast.unparse(node)]
    try:
        return ast.literal_eval(node)
    except ValueError:
        return UNKNOWN


def _built(function: str, node: ast.Call) -> Any:
    """The value of `r.list(...)`, `r.c(...)` or `r.Integer(...)`."""
    is_spread = any(isinstance(one, ast.Starred) for one in node.args)
    if function not in ("r.list", "r.c", "r.Integer") or is_spread:
        return UNKNOWN
    if not all(one.arg for one in node.keywords):
        return UNKNOWN
    placed = [_written_out(one) for one in node.args]
    named = {str(one.arg): _written_out(one.value) for one in node.keywords}
    if function == "r.list":
        return List([*placed, *named.values()], [""] * len(placed) + list(named) if named else None)
    try:
        return c(*placed, **named) if function == "r.c" else Integer(*placed)
    except (PyglmrError, Unsupported):
        return UNKNOWN
