"""Statistics of ranks: quantiles, the median and their kin."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.arithmetic.maths import abs_
from pyglmr.base.arithmetic.operators import multiply, subtract
from pyglmr.base.arithmetic.quantile_types import FUZZ, quantiles
from pyglmr.base.arithmetic.reductions import average, drop_missing, single_like
from pyglmr.base.vectors.coercion import axis, bare, coerce, numeric
from pyglmr.base.vectors.containers import is_recursive
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import item, pack, typed_na, unpack
from pyglmr.core.vector import Vector
from pyglmr.printing.numbers import with_decimal_mark


@mirrors("stats", "quantile", in_formula=True)
def quantile(
    x: MatrixLike,
    probs: VectorLike = (0, 0.25, 0.5, 0.75, 1),
    na_rm: bool = False,
    names: bool = True,
    type: int = 7,
) -> Any:
    """The sample quantiles of `x` at the probabilities `probs`, named by their percentages.

    `type` picks one of Hyndman and Fan's nine definitions; 7 is also numpy's default. Missing
    values are an error unless `na_rm`.
    """
    vector = unpack(x)
    if vector.levels is not None:
        raise PyglmrError("(unordered) factors are not allowed")
    vector = numeric(vector, "non-numeric argument to binary operator")
    if not na_rm and vector.missing.any():
        raise PyglmrError("missing values and NaN's not allowed if 'na.rm' is FALSE")
    if type not in range(1, 10):
        raise PyglmrError(f"'type' must be a whole number from 1 to 9, not {type}")
    wanted = coerce(unpack(probs), "double")
    if (np.abs(wanted.data - 0.5) > 0.5 + 25 * FUZZ).any():
        raise PyglmrError("'probs' outside [0,1]")
    p, vector = np.clip(np.nan_to_num(wanted.data), 0, 1), drop_missing(vector)
    data = quantiles(vector.floats(), p, int(type)) if len(vector) else p
    result = vector.like(data, wanted.missing | (len(vector) == 0))
    if names and len(p):
        percents = [with_decimal_mark(f"{100 * value:.7g}%") for value in p]
        result.index = axis(np.where(wanted.missing, "", percents))
    result.scalar = wanted.scalar
    return pack(result)


@mirrors("stats", "median", in_formula=True, hints=("ignores names",))
def median(x: MatrixLike, na_rm: bool = False) -> Any:
    """The middle value of `x`, or the mean of the middle two. NA gives NA, unless `na_rm`."""
    if x is None:
        return None
    if is_recursive(x):
        raise PyglmrError("need numeric data: it is a list or a frame")
    vector = numeric(x, "need numeric data")
    vector = drop_missing(vector) if na_rm else bare(vector)
    if not len(vector) or vector.missing.any():
        return single_like(vector, typed_na(vector.kind))
    half, odd = divmod(len(vector), 2)
    parted = np.partition(vector.data, half)
    if odd:
        return item(vector.like(parted[half : half + 1]), 0)
    middle = average(np.array([parted[:half].max(), parted[half]], np.float64))
    return item(vector.like(np.array([middle])), 0)


@mirrors("stats", "IQR", in_formula=True, returns="double")
def iqr(x: MatrixLike, na_rm: bool = False, type: int = 7) -> Any:
    """The third quartile of `x` less the first, as `quantile` computes them for that `type`."""
    ends = replace(unpack(quantile(x, (0.25, 0.75), na_rm, False, type)), attributes={})
    return subtract(item(ends, 1), item(ends, 0))


@mirrors("stats", "mad", in_formula=True, returns="double")
def mad(
    x: MatrixLike, center: VectorLike = None, constant: float = 1.4826, na_rm: bool = False
) -> Any:
    """The median distance of `x` from `center` (by default its median), times `constant`.

    The default constant makes it estimate the standard deviation of normal data.
    """
    center = median(x, na_rm) if center is None else center
    return multiply(constant, median(abs_(subtract(x, center)), na_rm))


@mirrors("stats", "fivenum", in_formula=True)
def fivenum(x: MatrixLike, na_rm: bool = True) -> Any:
    """Tukey's five numbers: the minimum, lower hinge, median, upper hinge and maximum."""
    vector = numeric(x, "non-numeric argument to binary operator")
    known = np.flatnonzero(~vector.missing)
    if not len(known) or (len(known) < len(vector) and not na_rm):
        return pack(Vector(np.full(5, np.nan), np.ones(5, bool)))
    ranked = vector.take(known[vector.data[known].argsort(kind="stable")])
    count = len(ranked)
    hinge = (count + 3) // 2 / 2
    depths = np.array([1, hinge, (count + 1) / 2, count + 1 - hinge, count]) - 1
    low, high = (ranked.take(side(depths).astype(np.int64)) for side in (np.floor, np.ceil))
    return pack(low.like(0.5 * (low.floats() + high.floats())))
