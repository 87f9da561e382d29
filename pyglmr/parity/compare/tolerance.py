"""When two numbers agree. Every bound that `verify` uses on a twin is in this file.

1. Whole numbers agree when they are equal.
2. Other numbers agree when |a - b| <= 1e-8 * max(|a|, |b|, scale).
3. The scale matters only for a true zero, which R prints as 1.011e-15 or 1.189e-15 by its BLAS. It
   is the size of what the number is measured against, and always comes from R's side.
4. In a fit that both sides find separated or diverged, 1e-4 stands for 1e-8.
"""

from __future__ import annotations

import math
import re

import numpy as np

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import Array, Mask
from pyglmr.parity.values import Value

TOLERANCE = 1e-8
UNSTABLE_TOLERANCE = 1e-4
# What `--tolerance` and an acceptance may ask for.
_TIGHTEST, _LOOSEST = 1e-15, 0.1
MOST_DIGITS = 16.0
# From here up most doubles are whole, so that being whole says nothing of a number.
_LARGEST_WHOLE = 1e15
# A number written out in full has 15 digits, less any final zeros. Fewer than these are a label.
_FULL_DIGITS = 11
# An item under this share of the largest is rounding noise, and says nothing of the scale.
_NOISE = 1e-10
# Among peers, a zero's scale is this share of the typical item.
_SHARE = 1e-2
# Where numbers cancel, the result's scale is this share of theirs.
OPERAND_SHARE = 1e-4
_LAST_BITS = 1e-15
# Under this a double loses its digits, and a tail may as well be 0.
_UNDERFLOW = float(np.finfo(float).tiny)
LEAST_SCALE = _UNDERFLOW / TOLERANCE
# The root of a true zero has half its digits.
_ROOT_NOISE = 1e-6
# A vector of residuals has many items, the largest being some `_RANGE` times the median.
_MANY, _RANGE = 100, 20
_P_VALUE = re.compile(r"Pr\(.*|P\(.*|p\.value")
_STATISTIC = re.compile(r"[zt] value|statistic|F|F value|Chisq|LR Chisq|LR stat\.|Rao|Rao score")
_DEVIANCE = re.compile(r"[dD]eviance|null\.deviance|Resid\. Dev|LRT|RSS|Sum of Sq|Sum Sq")


def check_tolerance(allowed: float) -> None:
    if not _TIGHTEST <= allowed <= _LOOSEST:
        raise PyglmrError(f"a tolerance is from {_TIGHTEST:g} to {_LOOSEST:g}, not {allowed:g}")


def errors(r: Array, python: Array, scale: Array | float = 0.0) -> Array:
    """Relative errors: 0 where both are missing, and infinite where only one is."""
    with np.errstate(all="ignore"):
        error = np.abs(r - python) / np.fmax(np.maximum(np.abs(r), np.abs(python)), scale)
    same = (r == python) | (np.isnan(r) & np.isnan(python))
    return np.where(same, 0.0, np.where(np.isnan(error), np.inf, error))


def agree_if_unstable(r: Array, python: Array, scale: Array) -> Mask:
    """The standard errors of such a fit are huge, so its scales count for no more than 1."""
    return np.asarray(errors(r, python, np.fmin(scale, 1.0)) <= UNSTABLE_TOLERANCE)


def is_whole(numbers: Array) -> Mask:
    with np.errstate(invalid="ignore"):
        return np.asarray((numbers == np.round(numbers)) & (np.abs(numbers) < _LARGEST_WHOLE))


def must_be_equal(r: Value, python: Array) -> Mask:
    """The items to which no tolerance applies."""
    if r.kind == "integer":
        return np.ones(len(python), bool)
    return is_whole(r.floats()) & is_whole(python)


def is_written_in_full(number: str) -> bool:
    return len(number.partition("e")[0].replace(".", "").lstrip("-0")) >= _FULL_DIGITS


def blur_scales(scales: Array) -> Array:
    """Scales rounded down to a power of two, so that a recording does not give the data away."""
    return np.asarray(np.ldexp(0.5, np.frexp(np.fmin(scales, np.finfo(float).max))[1]))


def digits(error: float) -> float:
    return MOST_DIGITS if error == 0 else min(MOST_DIGITS, max(0.0, -math.log10(error)))


def scale(value: Value, name: str, owner: Value | None) -> Array:
    """The scale of each item of `value`, which is the field or column `name` of `owner`."""
    numbers, dim = value.floats(), value.dim
    if len(dim) == 2 and not value.abstract:
        own: Array = _matrix_scale(value, numbers.reshape(dim, order="F")).ravel("F")
    else:
        own = np.broadcast_to(_vector_scale(numbers, name, owner), numbers.shape)
    return np.fmax(np.fmax(own, value.floor), LEAST_SCALE)


def zero_scale(value: Value, name: str, owner: Value | None) -> Array:
    """`scale`, but only for the items that it could take for true zeros."""
    scales, sizes = scale(value, name, owner), np.abs(value.floats())
    # Few items are under their scale, which spares the others a logarithm.
    at = np.flatnonzero(scales > sizes)
    small, kept = sizes[at], np.zeros(len(sizes))
    with np.errstate(all="ignore"):
        at = at[scales[at] > np.fmax(small, -small * np.log(small)) * 1.01]
    kept[at] = scales[at]
    return kept


def root_of_zero(numbers: Array, size: float) -> Array:
    """The scale of the items that are tiny beside `size`, and may be roots of a true zero."""
    return (np.abs(numbers) < _ROOT_NOISE * size) * (_ROOT_NOISE * size / TOLERANCE)


def square_of_zero(squares: Array, cancelled: float) -> Array:
    """The scale of squares of numbers that cancel: noise `e` moves `x ** 2` by `2 x e + e ** 2`.

    `cancelled` is the square of the operands' size.
    """
    linear = 2 * np.sqrt(np.abs(squares) * cancelled)
    return OPERAND_SHARE * (linear + TOLERANCE * OPERAND_SHARE * cancelled)


def true_zeros(value: Value, scales: Array) -> dict[float, float]:
    """The scale of each item that may be a true zero, for wherever it turns up later."""
    numbers = value.floats()
    tiny = np.abs(numbers) < scales * _SHARE
    return dict(zip(numbers[tiny].tolist(), scales[tiny].tolist(), strict=True))


def _vector_scale(numbers: Array, name: str, owner: Value | None) -> Array | float:
    if _P_VALUE.fullmatch(name):
        # A tail's relative error is its statistic's, times about |log p|. With one degree of
        # freedom, 1 - p is the root of a tiny statistic.
        with np.errstate(all="ignore"):
            return np.fmax(np.abs(numbers * np.log(numbers)), root_of_zero(1 - numbers, 1))
    if _STATISTIC.fullmatch(name):
        return 1.0
    if owner is None:
        return _among_peers(numbers)
    if name == "coefficients" and len(spread := owner.numbers("standard errors")) == len(numbers):
        return np.fmax(spread, _typical(numbers))
    if name == "estimate" and len(spread := owner.numbers("std.error")) == len(numbers):
        return spread
    if _DEVIANCE.fullmatch(name):
        return max(
            largest(owner.numbers(one)) for one in [name, *filter(_DEVIANCE.fullmatch, owner.names)]
        )
    if name == "y" and "density" in owner.classes:
        # R's Fourier transform leaves noise in the tails.
        return 1e-6 * largest(numbers)
    if name == "deviance.resid":
        root = math.sqrt(largest(owner.numbers("null.deviance")))
        return np.fmax(root_of_zero(numbers, root), _among_peers(numbers))
    if name in ("residuals", "linear.predictors") and "lm" in owner.classes:
        fitted = owner.numbers("linear.predictors" if "glm" in owner.classes else "fitted.values")
        return max(_typical(numbers), _SHARE * largest(fitted))
    return _among_peers(numbers)


def _matrix_scale(value: Value, grid: Array) -> Array:
    rows, columns = value.labels(0), value.labels(1)
    if (
        1 < len(grid) == grid.shape[1]
        and rows == columns
        and np.allclose(grid, grid.T, atol=0, equal_nan=True)
    ):
        with np.errstate(invalid="ignore"):
            spread = np.sqrt(np.abs(np.diag(grid)))
        return np.outer(spread, spread)
    scales = np.zeros(grid.shape)
    top, overall = largest(grid), _typical(grid)
    for position, column in enumerate(grid.T):
        name = columns[position] if columns else ""
        if name == "Estimate" and "Std. Error" in columns:
            scales[:, position] = grid[:, columns.index("Std. Error")]
        elif largest(column) < min(_NOISE * top, _NOISE) and not _P_VALUE.fullmatch(name):
            scales[:, position] = np.fmax(overall, _vector_scale(column, name, None))
        else:
            scales[:, position] = _vector_scale(column, name, None)
    return scales


def largest(numbers: Array) -> float:
    """The size of the largest finite number."""
    ends = np.fmax.reduce(numbers, None, initial=0), np.fmin.reduce(numbers, None, initial=0)
    if math.isfinite(size := float(np.abs(ends).max())):
        return size
    return float(np.abs(numbers[np.isfinite(numbers)]).max(initial=0))


def _among_peers(numbers: Array) -> Array:
    # Where R has an exact zero, even a probability may hold the last bits of a sum.
    typical = _typical(numbers)
    scales = np.full(numbers.shape, typical)
    if (is_zero := numbers == 0).any():
        scales[is_zero] = max(typical, _LAST_BITS / TOLERANCE * largest(numbers))
    if len(numbers) < _MANY or not (numbers < 0).any():
        return scales
    # These may be deviance residuals, where a tiny one is the root of a rounding error.
    unit = _RANGE * typical / _SHARE
    with np.errstate(all="ignore"):
        return np.fmax(scales, np.minimum(unit, TOLERANCE * unit**2 / np.abs(numbers)))


def _typical(numbers: Array) -> float:
    is_finite = np.isfinite(numbers)
    finite = numbers if is_finite.all() else numbers[is_finite]
    # A probability of 1e-20 is no zero, however large its neighbours.
    if len(finite) < 2 or (finite.min() >= 0 and finite.max() <= 1):
        return 0.0
    sizes = np.abs(finite).ravel()
    # The place of the lower median of the items that are not noise.
    noise_count = np.count_nonzero(sizes < _NOISE * sizes.max())
    middle = (noise_count + len(sizes) - 1) // 2
    sizes.partition(middle)
    return _SHARE * min(float(sizes[middle]), 1 / _SHARE)
