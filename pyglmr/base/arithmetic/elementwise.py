"""What R's operators do to two vectors: recycling, types, missing values and labels."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.dates.arithmetic import on_one_scale, plain_operands, refuse_undefined
from pyglmr.base.dates.dates import in_units
from pyglmr.base.vectors.coercion import (
    INTEGER_MAX,
    bare,
    coerce,
    common_kind,
    common_length,
    cycle_array,
    either_mask,
    join_vectors,
    make_missing,
    mask_or_none,
    numeric,
    text_places,
    unfactor,
)
from pyglmr.base.vectors.keys import sort_keys
from pyglmr.core.classed_arrays import column_class
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.times import time_class
from pyglmr.core.vector import Array, Mask, Vector, blank_missing


def _quotient(x: Array, y: Array) -> Array:
    return np.where(np.isinf(x), x / y, np.floor_divide(x, y)) if x.dtype.kind == "f" else x // y


def _power(x: Array, y: Array) -> Array:
    if len(y) == 1 and y[0] == 2:
        return x * x
    # A negative number has only whole powers in R, even where C gives an infinite one a limit.
    whole = y % 1 == 0
    return np.power(x, y) if whole.all() else np.where((x < 0) & ~whole, np.nan, np.power(x, y))


_ARITHMETIC: dict[str, Callable[[Array, Array], Array]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    "%%": np.mod,
    "%/%": _quotient,
}
COMPARISONS: dict[str, Callable[[Array, Array], Mask]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def label_result(data: Array, na: Mask | None, a: Vector, b: Vector) -> Vector:
    """An elementwise result under the labels, shape and attributes that R takes from `a` or `b`."""
    count = len(data)
    result = Vector(data, na, scalar=a.scalar and b.scalar)
    # Arithmetic has already put NaN under the NAs of doubles.
    if data.dtype.kind != "f":
        result.data = blank_missing(data, na)
    full = [vector for vector in (a, b) if len(vector) == count]
    for vector in (b, a):
        if vector.attributes and vector in full and not column_class(vector):
            result.attributes |= vector.attributes
    if grids := [vector for vector in full if vector.dim is not None]:
        result.dim = grids[0].dim
        result.dimnames = next((grid.dimnames for grid in grids if grid.dimnames), None)
    elif indexed := [vector for vector in full if vector.index is not None]:
        source = next((vector for vector in indexed if vector.names is not None), indexed[0])
        result.index, result.column = source.index, source.column
    return result


def _check_shapes(a: Vector, b: Vector) -> int:
    """The length of the result. It is an error if the shapes of the two sides do not fit."""
    if a.dim is not None and b.dim is not None and a.dim != b.dim:
        raise PyglmrError(f"non-conformable arrays: their dimensions are {a.dim} and {b.dim}")
    count = common_length(a, b)
    for vector in (a, b):
        if vector.dim is not None and 1 < len(vector) < count:
            raise PyglmrError(
                f"dims [product {len(vector)}] do not match the length of object [{count}]"
            )
    return count


def _recycle_items(data: Array, count: int) -> Array:
    """Recycled items. numpy spreads a single one by itself."""
    return data if len(data) in (1, count) and count else cycle_array(data, count)


def _merge_masks(first: Mask | None, second: Mask | None, count: int) -> Mask | None:
    masks = [None if mask is None else cycle_array(mask, count) for mask in (first, second)]
    return either_mask(*masks)


def warn_of_factors(symbol: str, *operands: Vector) -> Vector:
    if any(vector.ordered for vector in operands):
        warn(f"'{symbol}' is not meaningful for ordered factors")
    else:
        warn(f"‘{symbol}’ not meaningful for factors")
    return make_missing("logical", max(map(len, operands)))


def arithmetic(symbol: str, a: Vector, b: Vector) -> Vector:
    if a.levels is not None or b.levels is not None:
        return warn_of_factors(symbol, a, b)
    for vector in (a, b):
        numeric(vector, "non-numeric argument to binary operator")
    if time_class(a) or time_class(b):
        return _time_arithmetic(symbol, a, b)
    count = _check_shapes(a, b)
    whole = symbol not in ("/", "^") and common_kind(a, b) != "double"
    x, y = (
        _recycle_items(v.data.astype(np.int64, copy=False) if whole else v.floats(), count)
        for v in (a, b)
    )
    na = _merge_masks(a.na, b.na, count)
    with np.errstate(all="ignore"):
        data = _ARITHMETIC[symbol](x, y)
    if whole and count:
        if max(_largest(x), _largest(y)) > INTEGER_MAX:
            # pandas' integers go further than R's, which would hold these as doubles.
            return arithmetic(symbol, coerce(a, "double"), b)
        na = either_mask(na, _find_lost_integers(symbol, data, y))
    elif symbol == "^" and na is not None:
        na = na & np.isnan(data)  # 1^NA and NA^0 are 1
    elif symbol == "%%" and na is not None:
        na = na & (y != 0)  # even NA %% 0 is NaN
    return label_result(data, na, a, b)


def _time_arithmetic(symbol: str, a: Vector, b: Vector) -> Vector:
    a, b, marks = plain_operands(symbol, a, b)
    result = arithmetic(symbol, a, b)
    return (
        in_units(result, "auto")
        if marks.get("units") == "auto"
        else replace(result, attributes=marks)
    )


def _largest(data: Array) -> int:
    return max(int(data.max()), -int(data.min()))


def _find_lost_integers(symbol: str, data: Array, divisor: Array) -> Mask | None:
    if symbol in ("%%", "%/%"):
        return mask_or_none(cycle_array(divisor == 0, len(data)))
    if _largest(data) <= INTEGER_MAX:
        return None
    warn("NAs produced by integer overflow")
    return np.abs(data) > INTEGER_MAX


def _keep_tsp(vector: Vector) -> dict[str, Any]:
    """Of all attributes, comparisons and logic keep only a time series' own."""
    return {"tsp": vector.attributes["tsp"]} if "tsp" in vector.attributes else {}


def comparison(symbol: str, a: Vector, b: Vector) -> Vector:
    ordering = symbol not in ("==", "!=")
    if a.levels is not None or b.levels is not None:
        if ordering and any(v.levels is not None and not v.ordered for v in (a, b)):
            return warn_of_factors(symbol, *(replace(v, ordered=False) for v in (a, b)))
        a, b = _level_codes(a, b, ordering)
    elif time_class(a) or time_class(b):
        a, b = on_one_scale(symbol, a, b)
    count = _check_shapes(a, b)
    na = _merge_masks(mask_or_none(a.missing), mask_or_none(b.missing), count)
    x, y = a.data, b.data
    if common_kind(a, b) == "character":
        a, b = coerce(a, "character"), coerce(b, "character")
        x, y, na = a.data, b.data, _merge_masks(a.na, b.na, count)
        if ordering:
            x, y = np.split(sort_keys(join_vectors([a, b])), [len(a)])
    result = label_result(
        COMPARISONS[symbol](_recycle_items(x, count), _recycle_items(y, count)), na, a, b
    )
    result.attributes = _keep_tsp(result)
    return result


def _level_codes(a: Vector, b: Vector, ordering: bool) -> tuple[Vector, Vector]:
    """Both sides as positions among the factor's levels, which spares comparing text."""
    if not ordering and len(a) == 1 and a.levels is not None and b.levels is not None:
        a = unfactor(bare(a))  # R then compares labels, whatever the sets of levels
    levels = a.levels if a.levels is not None else b.levels
    assert levels is not None
    if a.levels is not None and b.levels is not None:
        alike = list(a.levels) == list(b.levels) if ordering else set(a.levels) == set(b.levels)
        if not alike:
            raise PyglmrError(
                f"level sets of factors are different: {list(a.levels)} and {list(b.levels)}"
            )

    def codes(vector: Vector) -> Vector:
        if vector.levels is levels:
            data, na = vector.data, vector.na
        elif vector.levels is not None:
            data, na = np.append(text_places(vector.levels, levels), -1)[vector.data], vector.na
        else:
            data = text_places(coerce(vector, "character").data, levels)
            na = either_mask(vector.missing, data < 0 if ordering else None)
        # R drops a factor's names here, but a column keeps the caller's index.
        kept = vector if vector.column is not None or vector.levels is None else bare(vector)
        return kept.like(data, None if na is None else mask_or_none(na))

    return codes(a), codes(b)


def logic(symbol: str, a: Vector, b: Vector) -> Vector:
    if a.levels is not None or b.levels is not None:
        return warn_of_factors(symbol, a, b)
    for vector in (a, b):
        refuse_undefined(symbol, vector)
    complaint = "operations are possible only for numeric, logical or complex types"
    a, b = (coerce(numeric(vector, complaint), "logical") for vector in (a, b))
    count = _check_shapes(a, b)
    x, y = _recycle_items(a.data, count), _recycle_items(b.data, count)
    data, na = x & y if symbol == "&" else x | y, _merge_masks(a.na, b.na, count)
    if na is not None and symbol == "|":
        na = na & ~data
    elif na is not None:
        for vector in (a, b):
            na = na & cycle_array(vector.data | vector.missing, count)
    result = label_result(data, na, a, b)
    result.attributes = _keep_tsp(result)
    return result
