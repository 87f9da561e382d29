"""One value from many. A missing item makes it missing, unless `na_rm` is set."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.arithmetic.logic import choose_items
from pyglmr.base.arithmetic.scalars import choose_number, is_plain_doubles
from pyglmr.base.dates.arithmetic import refuse_undefined
from pyglmr.base.dates.dates import as_class_of
from pyglmr.base.vectors.coercion import (
    INTEGER_MAX,
    bare,
    coerce,
    join_vectors,
    make_missing,
    numeric,
    recycle_vector,
)
from pyglmr.base.vectors.containers import element, frame_columns, is_recursive
from pyglmr.base.vectors.keys import sort_keys
from pyglmr.core.argument_types import MatrixLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.times import time_attributes, time_class
from pyglmr.core.values import as_frame, is_atomic, is_frame, item, pack, typed_na, unpack
from pyglmr.core.vector import Array, Integer, Vector

# Up to this many items, sums follow R's order in long double, so that even the rounding noise
# of a true zero is R's. Above it, numpy's pairwise sum is as accurate and much faster.
SEQUENTIAL_LIMIT = 50_000


@np.errstate(all="ignore")
def total(data: Array, axis: int = 0) -> Any:
    """Sums of doubles along an axis."""
    if not 0 < data.size <= SEQUENTIAL_LIMIT:
        return data.sum(axis)
    sums = np.add.accumulate(data.astype(np.longdouble, copy=False), axis)
    return sums[-1] if data.ndim == 1 else sums.take(-1, axis)


def average(data: Array) -> float:
    """The mean of doubles, refined by a second pass as in R."""
    if not len(data):
        return np.nan
    if len(data) > SEQUENTIAL_LIMIT:
        return float(total(data) / len(data))
    first = total(wide := data.astype(np.longdouble)) / len(data)
    return float(first + total(wide - first) / len(data) if math.isfinite(first) else first)


def drop_missing(vector: Vector) -> Vector:
    """The bare items that are not missing."""
    missing = vector.missing
    return bare(vector).take(~missing) if missing.any() else bare(vector)


def single_like(vector: Vector, number: Any) -> Any:
    """A statistic of a vector, which is a date, a time or a duration if the items are."""
    if not (marks := time_attributes(vector)):
        return number
    return item(Vector(np.array([np.nan if number is pd.NA else number]), attributes=marks), 0)


def _pool_arguments(name: str, args: Sequence[Any], na_rm: bool, ordered: bool = False) -> Vector:
    parts: list[Vector] = []
    for value in args:
        if is_frame(value):
            complaint = "only defined on a data frame with all numeric-alike variables"
            parts += [numeric(column, complaint) for column in frame_columns(as_frame(value))]
        elif is_recursive(value):
            raise PyglmrError("invalid 'type' (list) of argument; see unlist()")
        elif value is not None:
            parts.append(unpack(value))
    for part in parts:
        if part.levels is not None and not (ordered and part.ordered):
            numeric(part, f"‘{name}’ not meaningful for factors")
    vector = parts[0] if len(parts) == 1 else join_vectors(parts)
    return drop_missing(vector) if na_rm else vector


@mirrors("base", "sum", in_formula=True, hints=("ignores names", "reads condition"))
def sum_(*args: MatrixLike, na_rm: bool = False) -> Any:
    """The total of the items of all the arguments. It is NA if one is, unless `na_rm` is set."""
    vector = numeric(_pool_arguments("sum", args, na_rm), "invalid 'type' (character) of argument")
    refuse_undefined("sum", vector)
    if time_class(vector):
        return single_like(vector, float(total(vector.data)))
    if vector.na is not None:
        return typed_na("double" if vector.kind == "double" else "integer")
    if vector.kind == "double":
        return float(total(vector.data))
    whole = np.count_nonzero(vector.data) if vector.kind == "logical" else vector.data.sum()
    return Integer(whole) if abs(whole) <= INTEGER_MAX else float(whole)


@mirrors("base", "prod", in_formula=True, returns="double")
def prod(*args: MatrixLike, na_rm: bool = False) -> Any:
    """The product of the items of all the arguments. It is NA if one is, unless `na_rm` is set."""
    vector = numeric(_pool_arguments("prod", args, na_rm), "invalid 'type' (character) of argument")
    refuse_undefined("prod", vector)
    with np.errstate(all="ignore"):
        return (
            typed_na("double")
            if vector.na is not None
            else float(vector.floats().prod(dtype=np.longdouble))
        )


@mirrors(
    "base", "mean", in_formula=True, returns="double", hints=("ignores names", "reads condition")
)
def mean(x: MatrixLike, trim: float = 0, na_rm: bool = False) -> Any:
    """The arithmetic mean. It is NA if an item is, unless `na_rm` is set.

    `trim` is the share of the items to leave out at each end, once they are sorted.
    """
    if is_plain_doubles(x) and x.ndim == 1 and not (trim or na_rm):
        return average(x)
    if not is_atomic(x) or (vector := unpack(x)).kind in ("character", "factor"):
        warn("argument is not numeric or logical: returning NA")
        return typed_na("double")
    vector = drop_missing(vector) if na_rm else bare(vector)
    if vector.na is not None or (trim > 0 and vector.missing.any()):
        return single_like(vector, typed_na("double"))
    data = vector.data
    if trim > 0 and len(data):
        cut = min(int(len(data) * trim), (len(data) - 1) // 2)
        data = np.sort(data)[cut : len(data) - cut]
    if vector.kind != "double" and len(data):
        return int(np.count_nonzero(data) if vector.kind == "logical" else data.sum()) / len(data)
    return single_like(vector, average(data))


def _find_extreme(name: str, vector: Vector) -> Vector:
    if vector.kind == "logical":
        vector = coerce(vector, "integer")
    if vector.na is not None:
        return bare(vector).take(np.array([vector.na.argmax()]))
    if len(vector):
        keys = sort_keys(vector)
        return bare(vector).take(np.array([keys.argmax() if name == "max" else keys.argmin()]))
    if vector.kind == "character":
        warn("no non-missing arguments, returning NA")
        return make_missing("character", 1)
    warn(f"no non-missing arguments to {name}; returning {'-Inf' if name == 'max' else 'Inf'}")
    return bare(vector).like(np.array([-np.inf if name == "max" else np.inf]))


@mirrors("base", "max", in_formula=True, hints=("ignores names",))
def max_(*args: MatrixLike, na_rm: bool = False) -> Any:
    """The largest item of all the arguments. It is NA if one is, unless `na_rm` is set."""
    if (number := choose_number(max, args)) is not None:
        return number
    return element(_find_extreme("max", _pool_arguments("max", args, na_rm, ordered=True)), 0)


@mirrors("base", "min", in_formula=True, hints=("ignores names",))
def min_(*args: MatrixLike, na_rm: bool = False) -> Any:
    """The smallest item of all the arguments. It is NA if one is, unless `na_rm` is set."""
    if (number := choose_number(min, args)) is not None:
        return number
    return element(_find_extreme("min", _pool_arguments("min", args, na_rm, ordered=True)), 0)


@mirrors("base", "range", in_formula=True)
def range_(*args: MatrixLike, na_rm: bool = False, finite: bool = False) -> Any:
    """The smallest and the largest item. `finite` leaves out infinities and missing values."""
    vector = _pool_arguments("range", args, na_rm or finite, ordered=True)
    if finite and vector.kind == "double":
        vector = bare(vector).take(np.isfinite(vector.data))
    return pack(join_vectors([_find_extreme("min", vector), _find_extreme("max", vector)]))


def _pool_flags(name: str, args: Sequence[Any], na_rm: bool) -> Vector:
    vector = _pool_arguments(name, args, False)
    if vector.kind in ("double", "character") and len(vector):
        warn(f"coercing argument of type '{vector.kind}' to logical")
    flags = coerce(vector, "logical")
    return drop_missing(flags) if na_rm else flags


@mirrors(
    "base", "any", in_formula=True, returns="logical", hints=("ignores names", "reads condition")
)
def any_(*args: MatrixLike, na_rm: bool = False) -> Any:
    """Whether some item is true. If none is and some are missing, the answer is NA."""
    flags = _pool_flags("any", args, na_rm)
    return True if flags.data.any() else False if flags.na is None else typed_na("logical")


@mirrors(
    "base", "all", in_formula=True, returns="logical", hints=("ignores names", "reads condition")
)
def all_(*args: MatrixLike, na_rm: bool = False) -> Any:
    """Whether every item is true. If none is false and some are missing, the answer is NA."""
    flags = _pool_flags("all", args, na_rm)
    if not (flags.data | flags.missing).all():
        return False
    return True if flags.na is None else typed_na("logical")


def _choose_in_parallel(
    args: Sequence[Any], na_rm: bool, beats: Callable[[Array, Array], Array]
) -> Any:
    if not args:
        raise PyglmrError("no arguments")
    alike = [as_class_of(unpack(args[0]), unpack(value)) for value in args]
    vectors = [numeric(value, "pmin and pmax take numbers") for value in alike]
    count = max(map(len, vectors)) if all(map(len, vectors)) else 0
    if count and any(count % len(vector) for vector in vectors):
        warn("an argument will be fractionally recycled")
    best = recycle_vector(vectors[0], count)
    best = coerce(best, "integer") if best.kind == "logical" else best
    for vector in vectors[1:]:
        rival = vector if len(vector) == 1 else recycle_vector(vector, count)
        wins = beats(rival.data, best.data)
        if na_rm:
            wins = (wins & ~rival.missing) | best.missing
        else:
            wins = (wins & ~best.missing) | rival.missing
        best = choose_items(wins, rival, best)
    first = replace(vectors[0], scalar=all(vector.scalar for vector in vectors))
    if len(first) != count:
        first = Vector(best.data, attributes=time_attributes(first))
    return pack(first.like(best.data, best.na))


@mirrors("base", "pmax", in_formula="rowwise")
def pmax(*args: MatrixLike, na_rm: bool = False) -> Any:
    """At each position, the largest of the arguments' items. Shorter arguments are recycled."""
    return _choose_in_parallel(args, na_rm, np.greater)


@mirrors("base", "pmin", in_formula="rowwise")
def pmin(*args: MatrixLike, na_rm: bool = False) -> Any:
    """At each position, the smallest of the arguments' items. Shorter arguments are recycled."""
    return _choose_in_parallel(args, na_rm, np.less)


def _accumulate(name: str, function: np.ufunc, x: Any) -> Any:
    source = unpack(x)
    if source.levels is not None:
        numeric(source, f"‘{name}’ not meaningful for factors")
    refuse_undefined(name, source)
    whole = source.kind in ("logical", "integer") and name != "cumprod" and x is not None
    vector = coerce(source, "integer" if whole else "double")
    with np.errstate(all="ignore"):
        wide = np.longdouble if not whole and name in ("cumsum", "cumprod") else None
        data = function.accumulate(vector.data, dtype=wide).astype(vector.data.dtype, copy=False)
    na = None if vector.na is None else np.logical_or.accumulate(vector.na)
    if whole and len(data) and max(data.max(), -data.min()) > INTEGER_MAX:
        lost = np.logical_or.accumulate((np.abs(data) > INTEGER_MAX) | vector.missing)
        if not vector.missing[lost.argmax()]:
            warn("integer overflow in 'cumsum'; use 'cumsum(as.numeric(.))'")
        na = lost
    index = source.index if source.dim is None else source.names
    return pack(Vector(data, index=index, column=source.column).like(data, na))


@mirrors("base", "cumsum", in_formula=True)
def cumsum(x: MatrixLike) -> Any:
    """The running total. From the first missing item on, it is missing."""
    return _accumulate("cumsum", np.add, x)


@mirrors("base", "cumprod", in_formula=True)
def cumprod(x: MatrixLike) -> Any:
    """The running product. From the first missing item on, it is missing."""
    return _accumulate("cumprod", np.multiply, x)


@mirrors("base", "cummax", in_formula=True)
def cummax(x: MatrixLike) -> Any:
    """The largest item so far, at each position. From the first missing item on, it is missing."""
    return _accumulate("cummax", np.maximum, x)


@mirrors("base", "cummin", in_formula=True)
def cummin(x: MatrixLike) -> Any:
    """The smallest item so far, at each position. From the first missing item on, it is missing."""
    return _accumulate("cummin", np.minimum, x)
