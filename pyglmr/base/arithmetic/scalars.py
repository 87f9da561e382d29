"""R's operators and functions on single numbers and plain arrays, which loops compute with.

Each function gives None where the answer needs R's full rules: a missing value, a warning, an
overflow or a division by zero.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from pyglmr.base.arithmetic.elementwise import COMPARISONS
from pyglmr.base.vectors.coercion import INTEGER_MAX
from pyglmr.core.vector import Integer

# Exact types: a subclass may have a name or a class of R's.
DOUBLES = frozenset((float, int, np.float64))
INTEGERS = frozenset((Integer, np.int64))
NUMBERS = DOUBLES | INTEGERS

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


def operate_on_doubles(symbol: str, e1: Any, e2: Any) -> Any:
    """`e1 symbol e2`, for an array of doubles with no NA, and a number or another of its shape."""
    arrays = [one for one in (e1, e2) if type(one) not in NUMBERS]
    for one in arrays:
        is_plain = type(one) is np.ndarray and one.dtype == np.float64 and one.size > 1
        if not is_plain or one.shape != arrays[0].shape:
            return None
    x, y = (float(one) if type(one) in NUMBERS else one for one in (e1, e2))
    with np.errstate(all="ignore"):
        return _ARITHMETIC[symbol](x, y)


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
