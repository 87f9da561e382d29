"""One item picked out of a named vector, such as `coef(m)[2]`."""

from __future__ import annotations

from functools import cache
from typing import Any

import pandas as pd

from pyglmr.core import index

ARITHMETIC = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "floordiv": "floor_divide",
    "mod": "mod",
    "pow": "pow",
}
_REFLECTED = ARITHMETIC | {"and": "and_", "or": "or_"}
_COMPARISONS = {
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
}
_UNARY = {"neg": "subtract", "invert": "not_", "bool": "truth", "abs": "abs"}


class Single(pd.Series):
    """A Series of one item whose operators are R's: it acts as a number, and keeps its name.

    pandas would line `b[1] + b[2]` up by label, and give two missing values.
    """

    # A frame or another Series leaves the operation to this class.
    __pandas_priority__ = 5000


@cache
def r_operator(name: str) -> Any:
    """The library's function for an operator. It is in base/, which imports this file."""
    return index.load_public(name)


def _make_operator(function: str, reflected: bool = False) -> Any:
    def method(*operands: Any) -> Any:
        result = r_operator(function)(*(operands[::-1] if reflected else operands))
        is_plain = isinstance(result, pd.Series) and result.name is None and not result.attrs
        return Single(result) if is_plain and len(result) == 1 else result

    return method


def give_r_operators(cls: type, unary: tuple[str, ...]) -> None:
    """Make a class's arithmetic and comparisons R's, and the unary operators that are named."""
    for name, function in (_REFLECTED | _COMPARISONS | {n: _UNARY[n] for n in unary}).items():
        if f"__{name}__" not in vars(cls):
            setattr(cls, f"__{name}__", _make_operator(function))
    for name, function in _REFLECTED.items():
        setattr(cls, f"__r{name}__", _make_operator(function, reflected=True))


give_r_operators(Single, unary=("neg", "invert", "bool"))
