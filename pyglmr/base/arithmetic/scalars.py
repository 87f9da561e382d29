"""R's operators and functions on single numbers and plain arrays, which loops compute with.

Each function gives None where the answer needs R's full rules: a missing value, a warning, an
overflow or a division by zero.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any, TypeGuard

import numpy as np

from pyglmr.base.arithmetic.elementwise import COMPARISONS
from pyglmr.base.vectors.coercion import INTEGER_MAX
from pyglmr.core.vector import Array, Integer

# Exact types: a subclass may have a name or a class of R's.
DOUBLES = frozenset((float, int, np.float64))
INTEGERS = frozenset((Integer, np.int64))
NUMBERS = DOUBLES | INTEGERS
_DOUBLE = np.dtype(np.float64)

_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": lambda x, y: x * x if y == 2 else math.pow(x, y),
    "%%": operator.mod,
    "%/%": operator.floordiv,
}
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "exp": math.exp,
    "log": math.log,
    "sqrt": math.sqrt,
    "sin": math.sin,
    "cos": math.cos,
    "floor": lambda x: x // 1,
}


def operate_on_numbers(symbol: str, e1: Any, e2: Any) -> Any:
    """`e1 symbol e2`, for two of `NUMBERS`."""
    try:
        x, y = float(e1), float(e2)
        if symbol in COMPARISONS:
            return COMPARISONS[symbol](x, y) if x == x and y == y else None  # type: ignore[arg-type]
        result = _ARITHMETIC[symbol](x, y)
    except (ArithmeticError, ValueError, KeyError):
        return None
    if not math.isfinite(x + y + result):
        return None
    if type(e1) in DOUBLES or type(e2) in DOUBLES or symbol in "/^":
        return result
    return Integer(result) if max(abs(x), abs(y), abs(result)) <= INTEGER_MAX else None


def is_plain_doubles(x: object) -> TypeGuard[Array]:
    """Whether it is numpy's vector or matrix of several doubles: it has no NA and no label."""
    return type(x) is np.ndarray and x.dtype is _DOUBLE and x.size > 1


def operate_on_doubles(symbol: str, e1: Any, e2: Any) -> Any:
    """`e1 symbol e2`, for plain doubles on one side, and numbers that fit them on the other."""
    if type(e1) in NUMBERS:
        return _apply_quietly(symbol, float(e1), e2) if is_plain_doubles(e2) else None
    if type(e2) in NUMBERS:
        return _apply_quietly(symbol, e1, float(e2)) if is_plain_doubles(e1) else None
    if not (type(e1) is type(e2) is np.ndarray and (is_plain_doubles(e1) or is_plain_doubles(e2))):
        return None
    if e1.size != e2.size or e1.dtype.kind not in "fib" or e2.dtype.kind not in "fib":
        return None
    # A vector fills the matrix on the other side column by column.
    if e1.ndim == 1 < e2.ndim:
        e1 = e1.reshape(e2.shape, order="F")
    elif e2.ndim == 1 < e1.ndim:
        e2 = e2.reshape(e1.shape, order="F")
    return _apply_quietly(symbol, e1, e2) if e1.shape == e2.shape else None


@np.errstate(all="ignore")
def _apply_quietly(symbol: str, x: Any, y: Any) -> Any:
    return _ARITHMETIC[symbol](x, y)


@np.errstate(all="ignore")
def map_doubles(function: Callable[[Array], Array], x: Array) -> Array | None:
    """`function` of plain doubles, if it is one of numpy's own, which keep any shape."""
    if not isinstance(function, np.ufunc):
        return None
    result = function(x)
    return None if np.count_nonzero(np.isnan(result)) else result


def map_number(name: str, x: Any) -> float | None:
    """R's function `name` of one of `NUMBERS`."""
    try:
        result = _FUNCTIONS[name](float(x))
    except (ArithmeticError, ValueError, KeyError):
        return None
    return result if result == result else None


def choose_number(choose: Callable[..., Any], numbers: tuple[Any, ...]) -> Any:
    """Python's `max` or `min` of the arguments, if they are all known numbers."""
    types = set(map(type, numbers))
    if not types or not types <= NUMBERS or any(x != x for x in numbers):
        return None
    return Integer(choose(numbers)) if types <= INTEGERS else float(choose(numbers))
