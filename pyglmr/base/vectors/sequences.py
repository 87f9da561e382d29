"""Regular sequences and repetitions."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pyglmr.base.dates.calendars import date_sequence
from pyglmr.base.factors import cross_factors
from pyglmr.base.vectors.coercion import (
    INTEGER_MAX,
    coerce,
    cycle_array,
    recycle_vector,
    refuse_null,
    single,
    size,
)
from pyglmr.base.vectors.combining import take_items
from pyglmr.base.vectors.containers import is_recursive
from pyglmr.base.vectors.names_dims import length
from pyglmr.core.argument_types import RValue, VectorLike
from pyglmr.core.catalogue import export_constants, mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Integer
from pyglmr.printing.items import is_time

# R lets a sequence reach an end that rounding leaves just out of its way.
_SLACK = 1e-10

pi = math.pi
letters = np.array(list("abcdefghijklmnopqrstuvwxyz"), object)
LETTERS = np.array([letter.upper() for letter in letters], object)
export_constants(__name__, "pi", "letters", "LETTERS")


def _read_end(value: Any) -> float:
    if type(value) in (int, Integer):
        return value
    vector = coerce(unpack(value), "double")
    if len(vector) == 0:
        raise PyglmrError("argument of length 0")
    if len(vector) > 1:
        warn(f"numerical expression has {len(vector)} elements: only the first used")
    if vector.missing[0]:
        raise PyglmrError("NA/NaN argument")
    return float(vector.data[0])


def _check_length(count: float) -> None:
    if not count <= INTEGER_MAX:
        raise PyglmrError(f"result would be too long a vector: {count:.3g} items")


def _steps(count: float) -> Array:
    _check_length(count)
    return np.arange(int(count))


@mirrors("base", ":", in_formula=True)
def colon(from_: VectorLike, to: VectorLike) -> Any:
    """`from:to`, which counts down when `to` is the smaller. Two factors give their interaction."""
    if hasattr(from_, "dtype") and all(unpack(side).levels is not None for side in (from_, to)):
        return pack(cross_factors([unpack(from_), unpack(to)], ":", first_fastest=False))
    start, end = _read_end(from_), _read_end(to)
    steps = _steps(abs(end - start) + 1 + _SLACK)
    if start == int(start) and max(abs(start), abs(end)) <= INTEGER_MAX:
        start = int(start)
    else:
        start = float(start)
    return start + steps if start <= end else start - steps


@mirrors("base", "seq_len", in_formula=True)
def seq_len(length_out: int) -> Any:
    """The whole numbers from 1 to `length_out`, and none if that is zero."""
    return np.arange(1, size(length_out, "length.out") + 1)


@mirrors("base", "seq_along", in_formula=True)
def seq_along(along_with: RValue) -> Any:
    """The positions, from 1, of the items of `along_with`."""
    return seq_len(length(along_with))


def _read_bound(value: Any, argument: str) -> Any:
    if value is None:
        return None
    if len(vector := unpack(value)) != 1:
        raise PyglmrError(f"'{argument}' must be of length 1, not {len(vector)}")
    if not np.isfinite(number := coerce(vector, "double").data[0]):
        raise PyglmrError(f"'{argument}' must be a finite number")
    return int(number) if vector.kind == "integer" else float(number)


def _step_by(start: Any, end: Any, by: Any) -> Array:
    if start == end:
        return np.array([start])
    if by == 0:
        raise PyglmrError("invalid '(to - from)/by' in seq(.)")
    if (count := (end - start) / by) < 0:
        raise PyglmrError("wrong sign in 'by' argument")
    values = start + _steps(int(count + _SLACK) + 1) * by
    if values.dtype.kind == "i":
        return values if isinstance(end, int) else values.astype(np.float64)
    return np.minimum(values, end) if by > 0 else np.maximum(values, end)


def _step_to_length(start: Any, end: Any, by: Any, count: int) -> Array:
    if start is not None and end is not None:
        if by is not None:
            raise PyglmrError("too many arguments: give three of from, to, by and length.out")
        return np.linspace(start, end, count)
    by = 1 if by is None else by
    if end is not None:
        return end - _steps(count)[::-1] * by
    return (1 if start is None else start) + _steps(count) * by


@mirrors("base", "seq", "seq.int", in_formula=True, hints=("in order",))
def seq(
    from_: RValue = None,
    to: VectorLike = None,
    by: VectorLike = None,
    length_out: float | None = None,
    along_with: RValue = None,
) -> Any:
    """Evenly spaced numbers or dates, from any three of `from_`, `to`, `by` and `length_out`.

    Unlike Python's `range`, it includes `to`, and starts at 1 by default. For dates, `by` may be
    a period such as "month".
    """
    if along_with is not None:
        length_out = length(along_with)
    if to is None and by is None and length_out is None:
        counts = length(from_) == 1 and not is_recursive(from_)
        counts = counts and unpack(from_).kind in ("integer", "double")
        return colon(1, from_) if counts else seq_along(from_)
    if length_out is not None:
        length_out = size(math.ceil(single(length_out, "length.out")), "length.out")
    if is_time(unpack(from_)) or is_time(unpack(to)):
        return pack(date_sequence(from_, to, by, length_out))
    start, end, by = _read_bound(from_, "from"), _read_bound(to, "to"), _read_bound(by, "by")
    if length_out is not None:
        return _step_to_length(start, end, by, length_out)
    start, end = (1 if bound is None else bound for bound in (start, end))
    return colon(start, end) if by is None else _step_by(start, end, by)


@mirrors("base", "rep", "rep.int", in_formula=True, hints=("in order",))
def rep(x: RValue, times: VectorLike = 1, length_out: int | None = None, each: int = 1) -> Any:
    """The items of `x` repeated: `each` one in place, then the whole `times` over.

    `times` may also give one count per item. `length_out` sets the length of the result instead.
    """
    if x is None:
        return None
    positions = np.arange(length(x)).repeat(size(each, "each"))
    counts = coerce(unpack(times), "integer")
    if length_out is not None:
        count = size(length_out, "length.out")
        if not len(positions):
            return pack(recycle_vector(unpack(x), count))
        return take_items(x, cycle_array(positions, count))
    if not length(x):
        return x
    if counts.na is not None or (counts.data < 0).any() or len(counts) not in (1, len(positions)):
        raise PyglmrError(f"invalid 'times' argument: give one count, or {len(positions)}")
    _check_length(int(counts.data.sum()) * (len(positions) if len(counts) == 1 else 1))
    if len(counts) > 1:
        return take_items(x, positions.repeat(counts.data))
    return take_items(x, cycle_array(positions, len(positions) * int(counts.data.sum())))


@mirrors("base", "rep_len", in_formula=True)
def rep_len(x: RValue, length_out: int) -> Any:
    """The items of `x`, recycled or cut to `length_out`, with no names."""
    if size(length_out, "length.out"):
        refuse_null(x, "cannot replicate NULL to a non-zero length")
    return pack(recycle_vector(unpack(x), size(length_out, "length.out")))
