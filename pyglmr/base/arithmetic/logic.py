"""Conditions, and choices between values."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.argument_types import Deferred
from pyglmr.base.arithmetic.scalars import DOUBLES
from pyglmr.base.vectors.coercion import (
    coerce,
    common_kind,
    either_mask,
    na_mask,
    recycle_vector,
    refuse_frame,
)
from pyglmr.base.vectors.containers import as_grid, is_recursive
from pyglmr.core.argument_types import MatrixLike, RValue, VectorLike
from pyglmr.core.catalogue import exported, mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import is_atomic, item, pack, unpack
from pyglmr.core.vector import Mask, Vector


@exported()
def truth(condition: VectorLike) -> bool:
    """The condition of an `if` or a `while`, which must be one known value."""
    if condition is True or condition is False:
        return condition
    vector = unpack(condition)
    if len(vector) > 1:
        raise PyglmrError(f"the condition has length > 1: it has {len(vector)} values")
    if len(vector) == 0:
        raise PyglmrError("argument is of length zero")
    flag = coerce(vector if vector.levels is None else coerce(vector, "integer"), "logical")
    if flag.na is not None and vector.kind == "logical":
        raise PyglmrError("missing value where TRUE/FALSE needed")
    if flag.na is not None:
        raise PyglmrError(f"argument is not interpretable as logical: {item(vector, 0)!r}")
    return bool(flag.data[0])


def _read_flag(value: Any, side: str, symbol: str) -> Any:
    value = value() if callable(value) else value
    if type(value) is bool:
        return value
    if not is_atomic(value) or (vector := unpack(value)).kind == "character":
        raise PyglmrError(f"invalid '{side}' type in 'x {symbol} y'")
    if len(vector) > 1:
        raise PyglmrError(f"'length = {len(vector)}' in coercion to 'logical(1)'")
    return item(coerce(vector, "logical"), 0) if len(vector) else pd.NA


@mirrors("base", "&&", in_formula=True)
def and_then(x: VectorLike | Deferred, y: VectorLike | Deferred) -> Any:
    """`x && y`. Given as a function of no arguments, `y` is computed only if it is needed."""
    first = _read_flag(x, "x", "&&")
    return False if first is False else first & _read_flag(y, "y", "&&")


@mirrors("base", "||", in_formula=True)
def or_else(x: VectorLike | Deferred, y: VectorLike | Deferred) -> Any:
    """`x || y`. Given as a function of no arguments, `y` is computed only if it is needed."""
    first = _read_flag(x, "x", "||")
    return True if first is True else first | _read_flag(y, "y", "||")


def _is_flag(x: Any, wanted: bool) -> bool:
    if not is_atomic(x):
        return False
    vector = unpack(x)
    return vector.kind == "logical" and len(vector) == 1 and item(vector, 0) is wanted


@mirrors("base", "isTRUE", in_formula=True, returns="flag", hints=("cannot fail",))
def is_true(x: RValue) -> bool:
    """Whether `x` is one logical value, and that value is true. NA is not."""
    return _is_flag(x, True)


@mirrors("base", "isFALSE", in_formula=True, returns="flag", hints=("cannot fail",))
def is_false(x: RValue) -> bool:
    """Whether `x` is one logical value, and that value is false. NA is not."""
    return _is_flag(x, False)


def choose_items(mask: Mask, yes: Vector, no: Vector) -> Vector:
    """The recycled items of `yes` under the mask and of `no` elsewhere, in their widest type."""
    kind = common_kind(yes, no)
    a, b = (coerce(vector, kind) for vector in (yes, no))
    a, b = (vector if len(vector) == 1 else recycle_vector(vector, len(mask)) for vector in (a, b))
    na = None if a.na is None and b.na is None else np.where(mask, na_mask(a), na_mask(b))
    return Vector(np.where(mask, a.data, b.data), na)


def _compute_branch(value: Any, needed: bool) -> Vector:
    if not needed:
        return Vector(np.zeros(1, bool))
    if callable(value):
        value = value()
    if is_recursive(value):
        raise Unsupported("ifelse with a list or a frame to choose from; pass one of its columns")
    vector = unpack(value)
    if value is None:
        raise PyglmrError("replacement has length zero: a branch of ifelse is NULL")
    return replace(
        coerce(vector, "integer") if vector.levels is not None else vector, attributes={}
    )


@mirrors("base", "ifelse", in_formula="rowwise", hints=("cannot fail", "in order", "keeps names"))
def ifelse(test: MatrixLike, yes: MatrixLike | Deferred, no: MatrixLike | Deferred) -> Any:
    """`yes` where `test` holds and `no` where it fails, under the names and shape of `test`.

    Given as a function of no arguments, a branch is computed only if it is needed, as in R.
    """
    if type(test) is bool or type(test) is np.bool_:
        chosen: Any = yes if test else no
        yes = no = chosen = chosen() if callable(chosen) else chosen
        if type(chosen) in DOUBLES or type(chosen) is str:
            return chosen if type(chosen) is str else float(chosen)
    refuse_frame(test, "logical")
    flags = coerce(as_grid(test), "logical")
    true = int(np.count_nonzero(flags.data))
    false = len(flags) - true - (0 if flags.na is None else int(np.count_nonzero(flags.na)))
    result = choose_items(
        flags.data, _compute_branch(yes, true > 0), _compute_branch(no, false > 0)
    )
    return pack(flags.like(result.data, either_mask(flags.na, result.na)))
