"""R's operators: by position, with recycling, and with missing values that spread."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import replace
from types import EllipsisType
from typing import Any

import numpy as np

from pyglmr.base.arithmetic.elementwise import (
    COMPARISONS,
    arithmetic,
    comparison,
    logic,
    warn_of_factors,
)
from pyglmr.base.arithmetic.scalars import NUMBERS, operate_on_doubles, operate_on_numbers
from pyglmr.base.dates.dates import as_moments, in_units
from pyglmr.base.vectors.coercion import (
    bare,
    coerce,
    gaps_in,
    is_text_column,
    mask_or_none,
    numeric,
    recycle_vector,
    refuse_null,
    unfactor,
)
from pyglmr.base.vectors.containers import (
    as_grid,
    build_frame,
    frame_columns,
    frame_matrix,
    map_columns,
)
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import as_frame, is_frame, is_list, pack, unpack
from pyglmr.core.vector import Vector
from pyglmr.printing.items import is_time

Rule = Callable[[str, Vector, Vector], Vector]

# Plain numbers need none of R's rules for the operators that cannot fail.
_PLAIN = (float, int)


def _operand(value: Any) -> Vector:
    if is_list(value):
        raise PyglmrError("non-numeric argument to binary operator: it is a list; see unlist()")
    return unpack(value)


def _operate(rule: Rule, symbol: str, e1: Any, e2: Any) -> Any:
    if type(e1) in NUMBERS and type(e2) in NUMBERS:
        if (number := operate_on_numbers(symbol, e1, e2)) is not None:
            return number
    elif type(e1) is type(e2) is str and symbol in ("==", "!="):
        return (e1 == e2) == (symbol == "==")
    elif type(e1) is type(e2) is bool and rule is logic:
        return (e1 and e2) if symbol == "&" else (e1 or e2)
    elif symbol in "+-*/" and (doubles := operate_on_doubles(symbol, e1, e2)) is not None:
        return doubles
    if is_frame(e1) or is_frame(e2):
        return _operate_on_frames(rule, symbol, e1, e2)
    if symbol in ("==", "!=") and isinstance(e2, str) and is_text_column(e1):
        flags = COMPARISONS[symbol](e1, e2).to_numpy(bool, na_value=False)  # type: ignore[attr-defined, arg-type]
        return pack(
            Vector(flags, index=e1.index, column=e1.name).like(flags, mask_or_none(gaps_in(e1)))
        )
    result = rule(symbol, _operand(e1), _operand(e2))
    # The mask of NAs may be an operand's own.
    result.na = None if result.na is None else result.na.copy()
    return pack(result, fresh=True)


def _operate_on_frames(rule: Rule, symbol: str, e1: Any, e2: Any) -> Any:
    """Column by column. Arithmetic gives a frame, and the other operators a matrix."""
    table = as_frame(e1 if is_frame(e1) else e2)
    rows, width = table.shape

    def columns(value: Any) -> list[Vector]:
        if is_frame(value):
            if as_frame(value).shape != table.shape:
                raise PyglmrError(f"‘{symbol}’ only defined for equally-sized data frames")
            return frame_columns(as_frame(value))
        if len(vector := bare(_operand(value))) == 1:
            return [vector] * width
        cells = recycle_vector(unfactor(vector), rows * width)
        return [cells.take(np.arange(j * rows, (j + 1) * rows)) for j in range(width)]

    results = [rule(symbol, a, b) for a, b in zip(columns(e1), columns(e2), strict=True)]
    if rule is arithmetic:
        return build_frame(results, table.columns, table.index)
    return pack(frame_matrix(table, results))


def _apply_sign(symbol: str, value: Any) -> Any:
    if type(value) is float:
        return -value if symbol == "-" else value
    if is_frame(value):
        return map_columns(value, lambda column: _apply_sign(symbol, column))
    if (vector := _operand(value)).levels is not None:
        return pack(warn_of_factors(symbol, vector))
    if symbol == "-" and is_time(vector):
        raise PyglmrError(f'unary - is not defined for "{vector.attributes["class"]}" objects')
    vector = numeric(vector, "invalid argument to unary operator")
    vector = coerce(vector, "integer") if vector.kind == "logical" else vector
    return pack(replace(vector, data=-vector.data) if symbol == "-" else vector)


@mirrors("base", "+", in_formula="rowwise")
def add(e1: MatrixLike, e2: MatrixLike | EllipsisType = ...) -> Any:
    """`e1 + e2`, item by item and by position. The shorter side is recycled."""
    if type(e1) in _PLAIN and type(e2) in _PLAIN:
        return float(operator.add(e1, e2))
    return _apply_sign("+", e1) if e2 is ... else _operate(arithmetic, "+", e1, e2)


@mirrors("base", "-", in_formula="rowwise")
def subtract(e1: MatrixLike, e2: MatrixLike | EllipsisType = ...) -> Any:
    """`e1 - e2`, item by item and by position; with one argument, `-e1`."""
    if type(e1) in _PLAIN and type(e2) in _PLAIN:
        return float(operator.sub(e1, e2))
    return _apply_sign("-", e1) if e2 is ... else _operate(arithmetic, "-", e1, e2)


@mirrors("base", "difftime", in_formula=True, returns="classed")
def difftime(
    time1: VectorLike, time2: VectorLike, tz: str | None = None, units: str = "auto"
) -> Any:
    """`time1 - time2` in "secs", "mins", "hours", "days" or "weeks". Text is read in zone `tz`."""
    # A date is UTC's midnight, whatever `tz` is.
    sides = (as_moments(v, None if is_time(v) else tz) for v in map(unpack, (time1, time2)))
    later, earlier = (replace(side, attributes={}) for side in sides)
    return pack(in_units(arithmetic("-", later, earlier), units))


@mirrors("base", "*", in_formula="rowwise")
def multiply(e1: MatrixLike, e2: MatrixLike) -> Any:
    """`e1 * e2`, item by item and by position. For the matrix product, see `matmul`."""
    if type(e1) in _PLAIN and type(e2) in _PLAIN:
        return operator.mul(float(e1), e2)  # type: ignore[arg-type]
    return _operate(arithmetic, "*", e1, e2)


@mirrors("base", "/", in_formula="rowwise")
def divide(e1: MatrixLike, e2: MatrixLike) -> Any:
    """`e1 / e2`, item by item and by position. Dividing by zero gives an infinity or NaN."""
    if type(e1) in _PLAIN and type(e2) in _PLAIN and e2:
        return operator.truediv(e1, e2)
    return _operate(arithmetic, "/", e1, e2)


@mirrors("base", "^", in_formula="rowwise")
def pow_(e1: MatrixLike, e2: MatrixLike) -> Any:
    """`e1` to the power `e2`, item by item and by position."""
    return _operate(arithmetic, "^", e1, e2)


@mirrors("base", "%%", in_formula="rowwise")
def mod(e1: MatrixLike, e2: MatrixLike) -> Any:
    """The remainder of `e1` divided by `e2`, item by item. It has the sign of `e2`."""
    return _operate(arithmetic, "%%", e1, e2)


@mirrors("base", "%/%", in_formula="rowwise")
def floor_divide(e1: MatrixLike, e2: MatrixLike) -> Any:
    """`e1` divided by `e2` and rounded down, item by item."""
    return _operate(arithmetic, "%/%", e1, e2)


@mirrors("base", "==", in_formula="rowwise")
def equal(e1: MatrixLike, e2: MatrixLike) -> Any:
    """Where `e1` equals `e2`, by position. The answer is NA where either is missing."""
    return _operate(comparison, "==", e1, e2)


@mirrors("base", "!=", in_formula="rowwise")
def not_equal(e1: MatrixLike, e2: MatrixLike) -> Any:
    """Where `e1` differs from `e2`, by position. The answer is NA where either is missing."""
    return _operate(comparison, "!=", e1, e2)


@mirrors("base", "<", in_formula="rowwise")
def less(e1: MatrixLike, e2: MatrixLike) -> Any:
    """Where `e1 < e2`, by position. The answer is NA where either is missing."""
    return _operate(comparison, "<", e1, e2)


@mirrors("base", "<=", in_formula="rowwise")
def less_equal(e1: MatrixLike, e2: MatrixLike) -> Any:
    """Where `e1 <= e2`, by position. The answer is NA where either is missing."""
    return _operate(comparison, "<=", e1, e2)


@mirrors("base", ">", in_formula="rowwise")
def greater(e1: MatrixLike, e2: MatrixLike) -> Any:
    """Where `e1 > e2`, by position. The answer is NA where either is missing."""
    return _operate(comparison, ">", e1, e2)


@mirrors("base", ">=", in_formula="rowwise")
def greater_equal(e1: MatrixLike, e2: MatrixLike) -> Any:
    """Where `e1 >= e2`, by position. The answer is NA where either is missing."""
    return _operate(comparison, ">=", e1, e2)


@mirrors("base", "&", in_formula="rowwise")
def and_(e1: MatrixLike, e2: MatrixLike) -> Any:
    """Where both are true, item by item. NA and false give false; NA and true give NA."""
    return _operate(logic, "&", e1, e2)


@mirrors("base", "|", in_formula="rowwise")
def or_(e1: MatrixLike, e2: MatrixLike) -> Any:
    """Where either is true, item by item. NA or true gives true; NA or false gives NA."""
    return _operate(logic, "|", e1, e2)


@mirrors("base", "!", in_formula="rowwise")
def not_(x: MatrixLike) -> Any:
    """The opposite of each logical item. NA stays NA, and a number is true unless it is zero."""
    if type(x) is bool:
        return not x
    refuse_null(x, "invalid argument type")
    if (vector := as_grid(x)).levels is not None:
        return pack(warn_of_factors("!", vector))
    vector = coerce(numeric(vector, "invalid argument type"), "logical")
    return pack(replace(vector.like(~vector.data, vector.na), attributes={}))


@mirrors("base", "xor", in_formula=True)
def xor(x: MatrixLike, y: MatrixLike) -> Any:
    """Where exactly one of the two is true, item by item."""
    return and_(or_(x, y), not_(and_(x, y)))
