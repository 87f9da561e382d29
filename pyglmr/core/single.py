"""One item picked out of a named vector, such as `coef(m)[2]`."""

from __future__ import annotations

from typing import Any

import pandas as pd

import pyglmr

_ARITHMETIC = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "floordiv": "floor_divide",
    "mod": "mod",
    "pow": "pow",
    "and": "and_",
    "or": "or_",
}
_COMPARISONS = {
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
}
_UNARY = {"neg": "subtract", "invert": "not_", "bool": "truth"}


class Single(pd.Series):
    """A Series of one item whose operators are R's: it acts as a number, and keeps its name.

    pandas would line `b[1] + b[2]` up by label, and give two missing values.
    """

    # A frame or another Series leaves the operation to this class.
    __pandas_priority__ = 5000


def _operator(function: str, reflected: bool = False) -> Any:
    def method(*operands: Any) -> Any:
        result = getattr(pyglmr, function)(*(operands[::-1] if reflected else operands))
        is_plain = isinstance(result, pd.Series) and result.name is None and not result.attrs
        return Single(result) if is_plain and len(result) == 1 else result

    return method


for _name, _function in (_ARITHMETIC | _COMPARISONS | _UNARY).items():
    setattr(Single, f"__{_name}__", _operator(_function))
for _name, _function in _ARITHMETIC.items():
    setattr(Single, f"__r{_name}__", _operator(_function, reflected=True))
