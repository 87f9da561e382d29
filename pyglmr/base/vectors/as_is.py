"""The `as.*` and `is.*` families, and a value's type."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.dates.dates import set_units
from pyglmr.base.vectors.coercion import DTYPES, coerce, join_vectors, size, unfactor
from pyglmr.base.vectors.containers import (
    entries,
    frame_columns,
    frame_matrix,
    is_recursive,
)
from pyglmr.core import values
from pyglmr.core.argument_types import MatrixLike, RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.lists import List
from pyglmr.core.times import time_class
from pyglmr.core.values import as_frame, is_atomic, is_frame, pack, unpack
from pyglmr.core.vector import NA, Integer, Kind, Mask, Vector

MODES: dict[str, Kind] = {kind: kind for kind in DTYPES} | {"numeric": "double"}


def strip_attributes(vector: Vector) -> Vector:
    """No names, shape or attributes. A column keeps the caller's index."""
    index = None if vector.column is None else vector.index
    return Vector(vector.data, vector.na, index, vector.column, scalar=vector.scalar)


def _convert_value(x: Any, kind: Kind) -> Any:
    if not is_recursive(x):
        return pack(strip_attributes(coerce(unpack(x), kind)))
    items = [unpack(value) if values.is_atomic(value) else None for value in entries(x)]
    if any(value is None or len(value) != 1 for value in items):
        if kind == "character":
            raise Unsupported("as.character of a list whose items are not single values")
        raise PyglmrError(f"'list' object cannot be coerced to type '{kind}'; see unlist()")
    plain = [coerce(v, "integer") if v.levels is not None else v for v in items if v is not None]
    return pack(
        strip_attributes(coerce(join_vectors([coerce(value, kind) for value in plain]), kind))
    )


@mirrors(
    "base",
    "as.numeric",
    "as.double",
    in_formula="rowwise",
    elementwise="double",
    hints=("reads condition",),
)
def as_numeric(x: RValue, units: str = "auto") -> Any:
    """`x` as doubles. A factor gives its codes from 1, not its labels; a duration, its `units`."""
    return _convert_value(x if units == "auto" else set_units(x, units), "double")


@mirrors(
    "base", "as.integer", in_formula="rowwise", elementwise="integer", hints=("reads condition",)
)
def as_integer(x: RValue) -> Any:
    """`x` as integers, cut toward zero. A factor gives its codes from 1, not its labels."""
    return _convert_value(x, "integer")


@mirrors("base", "as.logical", in_formula="rowwise", elementwise="logical")
def as_logical(x: RValue) -> Any:
    """`x` as logicals. Zero is false, and text other than "TRUE", "F" and their kin is NA."""
    return _convert_value(x, "logical")


@mirrors(
    "base",
    "as.character",
    "as.character.factor",
    in_formula="rowwise",
    elementwise="string",
    hints=("cannot fail",),
)
def as_character(x: RValue) -> Any:
    """`x` as text. A factor gives its labels, and a number up to 15 significant digits."""
    if x is not None and hasattr(x, "as_character"):
        return x.as_character()
    return _convert_value(x, "character")


@mirrors("base", "as.vector", "as.vector.factor", in_formula=True)
def as_vector(x: RValue, mode: str = "any") -> Any:
    """The items of `x` with no names, shape or levels, in the type `mode` if one is given."""
    if mode == "list" or (mode == "any" and is_recursive(x)):
        return as_list(x)
    if mode != "any":
        return _convert_value(x, _mode(mode))
    return None if x is None else pack(strip_attributes(unfactor(unpack(x))))


@mirrors("base", "as.list", in_formula=True, returns="list")
def as_list(x: RValue) -> List:
    """A list of the items of a vector, the columns of a frame or the fields of a result."""
    items = entries(x)
    return List(items, items.names)


def _mode(mode: str) -> Kind:
    if mode not in MODES:
        raise PyglmrError(f"vector: cannot make a vector of mode '{mode}'.")
    return MODES[mode]


@mirrors("base", "vector", in_formula=True)
def vector(mode: str = "logical", length: int = 0) -> Any:
    """A vector of `length` zeros, falses or empty texts, or a list of Nones, as `mode` says."""
    count = size(length, "length")
    if mode == "list":
        return List([None] * count)
    return np.full(count, "" if mode == "character" else 0, DTYPES[_mode(mode)])


@mirrors("base", "numeric", "double", in_formula=True)
def numeric(length: int = 0) -> Any:
    """A vector of `length` doubles, all zero."""
    return vector("double", length)


@mirrors("base", "integer", in_formula=True)
def integer(length: int = 0) -> Any:
    """A vector of `length` integers, all zero."""
    return vector("integer", length)


@mirrors("base", "character", in_formula=True)
def character(length: int = 0) -> Any:
    """A vector of `length` empty texts."""
    return vector("character", length)


@mirrors("base", "logical", in_formula=True)
def logical(length: int = 0) -> Any:
    """A vector of `length` logicals, all false."""
    return vector("logical", length)


def _test_items(x: Any, test: Callable[[Vector], Mask]) -> Any:
    if is_frame(x):
        table = as_frame(x)
        return pack(frame_matrix(table, [Vector(test(column)) for column in frame_columns(table)]))
    if is_recursive(x):
        items = entries(x)
        flags = [values.is_atomic(v) and test(unpack(v)).tolist() == [True] for v in items]
        found = np.array(flags, bool)
        return found if items.names is None else values.named(found, items.names)
    source = unpack(x)
    return pack(replace(source.like(test(source)), attributes={}))


def _refuse_list(x: Any) -> Any:
    if is_recursive(x):
        raise PyglmrError("default method not implemented for type 'list': test each column")
    return x


def _of_doubles(test: Callable[[Any], Mask]) -> Callable[[Vector], Mask]:
    def applied(x: Vector) -> Mask:
        if x.kind != "double":
            return np.zeros(len(x), bool)
        return test(x.data) if x.na is None else test(x.data) & ~x.na

    return applied


@mirrors("base", "is.na", in_formula="rowwise", elementwise="logical", hints=("cannot fail",))
def is_na(x: RValue) -> Any:
    """Where items are NA or NaN. A frame gives a matrix."""
    if type(x) is np.float64 or type(x) is float or type(x) is Integer:
        return math.isnan(x)
    if x is NA:
        return True
    return _test_items(x, lambda v: v.missing.copy())


@mirrors("base", "is.nan", in_formula=True)
def is_nan(x: MatrixLike) -> Any:
    """Where items are NaN, as 0/0 is. NA is not."""
    return _test_items(_refuse_list(x), _of_doubles(np.isnan))


@mirrors("base", "is.infinite", in_formula=True)
def is_infinite(x: MatrixLike) -> Any:
    """Where items are plus or minus infinity."""
    return _test_items(_refuse_list(x), _of_doubles(np.isinf))


@mirrors("base", "is.finite", in_formula=True, elementwise="logical")
def is_finite(x: MatrixLike) -> Any:
    """Where items are numbers that are neither infinite nor missing."""
    return _test_items(
        _refuse_list(x),
        lambda v: (
            np.isfinite(v.data) if v.kind == "double" else ~v.missing & (v.kind != "character")
        ),
    )


@mirrors("base", "anyNA", in_formula=True, returns="flag")
def any_na(x: RValue) -> bool:
    """Whether any item is NA or NaN."""
    return bool(unpack(is_na(x)).data.any())


def _get_kind(x: Any) -> Kind | None:
    return unpack(x).kind if values.is_atomic(x) else None


@mirrors("base", "is.null", in_formula=True, returns="flag", hints=("cannot fail",))
def is_null(x: RValue) -> bool:
    """Whether `x` is None, which stands for R's NULL."""
    return x is None


@mirrors("base", "is.numeric", in_formula=True, returns="flag", hints=("cannot fail",))
def is_numeric(x: RValue) -> bool:
    """Whether `x` holds integers or doubles. Factors, dates and durations do not count."""
    return _get_kind(x) in ("integer", "double") and not time_class(unpack(x))


@mirrors("base", "is.double", in_formula=True, returns="flag")
def is_double(x: RValue) -> bool:
    """Whether `x` is stored as doubles, as dates and Python's plain numbers are."""
    return _get_kind(x) == "double"


@mirrors("base", "is.integer", in_formula=True, returns="flag")
def is_integer(x: RValue) -> bool:
    """Whether `x` is stored as integers. This tests its type, not whether its values are whole."""
    return _get_kind(x) == "integer"


@mirrors("base", "is.logical", in_formula=True, returns="flag")
def is_logical(x: RValue) -> bool:
    """Whether `x` holds logical values."""
    return _get_kind(x) == "logical"


@mirrors("base", "is.character", in_formula=True, returns="flag", hints=("cannot fail",))
def is_character(x: RValue) -> bool:
    """Whether `x` holds text. A factor does not count."""
    return _get_kind(x) == "character"


@mirrors("base", "is.factor", in_formula=True, returns="flag", hints=("cannot fail",))
def is_factor(x: RValue) -> bool:
    """Whether `x` is a factor, which pandas calls categorical."""
    return _get_kind(x) == "factor"


@mirrors("base", "is.ordered", in_formula=True, returns="flag")
def is_ordered(x: RValue) -> bool:
    """Whether `x` is a factor whose levels are ranked."""
    return is_factor(x) and bool(unpack(x).ordered)


@mirrors("base", "is.list", in_formula=True, returns="flag")
def is_list(x: RValue) -> bool:
    """Whether R would hold `x` as a list, as it does a frame and a fitted model."""
    return is_recursive(x)


@mirrors("base", "is.data.frame", in_formula=True, returns="flag")
def is_data_frame(x: RValue) -> bool:
    """Whether `x` is a data frame. A matrix with labels, though a DataFrame too, is not."""
    return is_frame(x)


@mirrors("base", "is.matrix", in_formula=True, returns="flag")
def is_matrix(x: RValue) -> bool:
    """Whether `x` is an array of two dimensions. A data frame is not."""
    return values.is_atomic(x) and len(unpack(x).dim or ()) == 2


@mirrors("base", "is.array", in_formula=True, returns="flag")
def is_array(x: RValue) -> bool:
    """Whether `x` is a matrix, a table or another array. A plain vector is not."""
    return values.is_atomic(x) and unpack(x).dim is not None


@mirrors("base", "is.vector", in_formula=True, returns="flag")
def is_vector(x: RValue) -> bool:
    """Whether `x` is a vector or a list with no attribute but names."""
    if not values.is_atomic(x):
        return values.is_list(x)
    source = unpack(x)
    return source.levels is None and source.dim is None and not source.attributes


@mirrors("base", "is.function", in_formula=True, returns="flag")
def is_function(x: RValue | Callable[..., Any]) -> bool:
    """Whether `x` can be called."""
    return callable(x)


@mirrors("base", "typeof", in_formula=True, returns="string")
def typeof(x: RValue) -> str:
    """How R would store `x`: "double", "integer", "character", "logical", "list" and so on."""
    if kind := _get_kind(x):
        return "integer" if kind == "factor" else kind
    return "NULL" if x is None else "closure" if callable(x) else "list"


@mirrors("base", "mode", in_formula=True, returns="string")
def mode(x: RValue) -> str:
    """The broad type of `x`: as `typeof`, but integers and doubles are both "numeric"."""
    kind = typeof(x)
    return {"integer": "numeric", "double": "numeric", "closure": "function"}.get(kind, kind)


@mirrors("base", "is.atomic", returns="flag")
def is_atomic_(x: RValue) -> bool:
    """Whether `x` is a vector, a factor or an array, and no list or frame."""
    return is_atomic(x)
