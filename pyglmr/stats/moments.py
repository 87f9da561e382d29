"""Variances, covariances and correlations."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from types import EllipsisType
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.arithmetic.operators import divide, multiply
from pyglmr.base.arithmetic.reductions import (
    SEQUENTIAL_LIMIT,
    average,
    drop_missing,
    single_like,
    sum_,
    total,
)
from pyglmr.base.vectors.coercion import bare, coerce, numeric, refuse_null
from pyglmr.base.vectors.containers import as_grid, frame_columns
from pyglmr.base.vectors.keys import average_ranks
from pyglmr.base.vectors.names_dims import tidy_axes
from pyglmr.core.argument_types import MatrixLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg, warn
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import as_frame, is_frame, pack, typed_na, unpack
from pyglmr.core.vector import Array, Mask, Vector, blank_missing

_USES = ("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")
_METHODS = ("pearson", "kendall", "spearman")
_MOST_EXTENDED_PRODUCTS = 500_000

# From two matrices: the statistic of each pair of columns, and where one of the two is constant.
Statistic = Callable[[Array, Array], tuple[Array, Mask]]


def _variance(vector: Vector, na_rm: bool) -> Any:
    vector = coerce(bare(vector), "double")
    data = drop_missing(vector).data
    if len(data) < 2 or (len(data) < len(vector) and not na_rm):
        return typed_na("double")
    with np.errstate(invalid="ignore"):
        if len(data) > SEQUENTIAL_LIMIT:
            deviations = data - average(data)
            return float(deviations @ deviations) / (len(data) - 1)
        return float(total((data - np.longdouble(average(data))) ** 2) / (len(data) - 1))


def _refuse_factor(x: Any) -> Vector:
    vector = as_grid(x)
    if vector.levels is not None:
        numeric(vector, "Calling var(x) on a factor x is defunct")
    return vector


@mirrors("stats", "var", in_formula=True, returns="doubles", hints=("ignores names",))
def var(x: MatrixLike, y: MatrixLike = None, na_rm: bool = False, use: str | None = None) -> Any:
    """The sample variance of a vector, or the covariances between the columns of `x` and `y`.

    The divisor is n - 1. A missing value gives NA unless `na_rm`; see `cor` for `use`.
    """
    refuse_null(x, "'x' is NULL")
    vector = _refuse_factor(x)
    if y is None and use is None and len(vector.dim or ()) < 2:
        return _variance(vector, na_rm)
    use = use or ("na.or.complete" if na_rm else "everything")
    return _compute_for_column_pairs(_covariances, x, x if y is None else y, use)


@mirrors("stats", "sd", in_formula=True, returns="double", hints=("ignores names",))
def sd(x: MatrixLike, na_rm: bool = False) -> Any:
    """The sample standard deviation, with divisor n - 1. It is NA if a value is, unless `na_rm`."""
    variance = _variance(_refuse_factor(unpack(x)), na_rm)
    return math.sqrt(variance) if isinstance(variance, float) else variance


def _centre_columns(columns: Array, precision: type[np.floating[Any]]) -> Array:
    return columns - np.array([average(column) for column in columns.T], precision)


def _products(x: Array, y: Array) -> tuple[Array, Array, Array]:
    """Centred columns, and their covariances."""
    # Extended precision gives R's last bit, on which the signs of eigenvectors turn.
    precision = np.longdouble if x.size * y.shape[1] <= _MOST_EXTENDED_PRODUCTS else np.float64
    a = _centre_columns(x, precision)
    b = a if y is x else _centre_columns(y, precision)
    return a, b, (a.T @ b / (len(x) - 1)).astype(float)


def _covariances(x: Array, y: Array) -> tuple[Array, Mask]:
    covariances = _products(x, y)[2]
    return covariances, np.zeros(covariances.shape, bool)


def _pearson(x: Array, y: Array) -> tuple[Array, Mask]:
    a, b, covariances = _products(x, y)
    variances = (np.einsum("ij,ij->j", side, side) / (len(x) - 1) for side in (a, b))
    spread = np.outer(*(np.sqrt(side.astype(float)) for side in variances))
    correlations = np.clip(covariances / spread, -1, 1)
    if y is x:
        known = np.flatnonzero(~np.isnan(correlations.diagonal()))
        correlations[known, known] = 1
    return correlations, spread == 0


def _rank_columns(columns: Array) -> Array:
    return np.array([average_ranks(column) for column in columns.T]).T


def _spearman(x: Array, y: Array) -> tuple[Array, Mask]:
    ranks = _rank_columns(x)
    return _pearson(ranks, ranks if y is x else _rank_columns(y))


def _kendall(x: Array, y: Array) -> tuple[Array, Mask]:
    from scipy.stats import kendalltau

    taus = np.array([[kendalltau(a, b).statistic for b in y.T] for a in x.T])
    return taus, np.isnan(taus)


def _read_columns(value: Any, argument: str) -> tuple[Array, pd.Index | None, bool]:
    """The numbers by column, the columns' names, and whether they came as a matrix."""
    complaint = f"'{argument}' must be numeric"
    if is_frame(value):
        table = as_frame(value)
        columns = [numeric(column, complaint).floats() for column in frame_columns(table)]
        return np.array(columns).reshape(table.shape[::-1]).T, table.columns, True
    vector = numeric(value, complaint)
    if len(vector.dim or ()) != 2:
        return vector.floats()[:, None], None, False
    return coerce(vector, "double").grid(), vector.dimnames and vector.dimnames[1], True


def _compute_statistic(statistic: Statistic, x: Array, y: Array) -> tuple[Array, Mask]:
    """The statistics, with NaN where they are unknown, and where a column was constant."""
    if len(x) < 2:
        return np.full((x.shape[1], y.shape[1]), np.nan), np.zeros((x.shape[1], y.shape[1]), bool)
    with np.errstate(all="ignore"):
        return statistic(x, y)


def _compute_for_column_pairs(statistic: Statistic, x: Any, y: Any, use: str) -> Any:
    use = match_arg(use, _USES, "use")
    refuse_reordered({"x": x, "y": y})
    first = _read_columns(x, "x")
    (a, rows, a_is_matrix), (b, columns, b_is_matrix) = (
        first,
        first if y is x else _read_columns(y, "y"),
    )
    if len(a) != len(b):
        raise PyglmrError(f"incompatible dimensions: 'x' has {len(a)} rows and 'y' {len(b)}")
    gaps_a, gaps_b = np.isnan(a), np.isnan(b)
    gapped = np.logical_or.outer(gaps_a.any(0), gaps_b.any(0))
    if gapped.any() and use == "all.obs":
        raise PyglmrError("missing observations in cov/cor")
    if gapped.any() and use in ("complete.obs", "na.or.complete"):
        complete = ~(gaps_a.any(1) | gaps_b.any(1))
        if not complete.any() and use == "complete.obs":
            raise PyglmrError("no complete element pairs")
        a, b, gapped = a[complete], b[complete], np.zeros_like(gapped)
    values, constant = _compute_statistic(statistic, a, b)
    na = gapped | (len(a) < 2)
    constant &= ~gapped
    if use == "pairwise.complete.obs":
        for i, j in zip(*np.nonzero(gapped), strict=True):
            both = ~(gaps_a[:, i] | gaps_b[:, j])
            value, flat = _compute_statistic(statistic, a[both, i : i + 1], b[both, j : j + 1])
            values[i, j], constant[i, j], na[i, j] = value[0, 0], flat[0, 0], both.sum() < 2
    if constant.any():
        warn("the standard deviation is zero")
    na |= constant
    if y is x and a_is_matrix and statistic is not _covariances and len(a) > 1:
        diagonal = np.diag_indices_from(values)
        values[diagonal] = 1
        na[diagonal] &= use == "pairwise.complete.obs"
    result = Vector(blank_missing(values.ravel("F"), na.ravel("F")), na.ravel("F"), scalar=True)
    if a_is_matrix or b_is_matrix:
        result.dim, result.dimnames = values.shape, tidy_axes((rows, columns))
    return pack(result)


def _choose_second_argument(x: Any, y: Any) -> Any:
    if y is None and not is_frame(x) and len(unpack(x).dim or ()) != 2:
        raise PyglmrError("supply both 'x' and 'y' or a matrix-like 'x'")
    return x if y is None else y


@mirrors("stats", "cov", in_formula=True)
def cov(x: MatrixLike, y: MatrixLike = None, use: str = "everything") -> Any:
    """The sample covariance of two vectors, or the matrix of those between columns.

    The divisor is n - 1. See `cor` for `use`, which says what to do with missing values.
    """
    return _compute_for_column_pairs(_covariances, x, _choose_second_argument(x, y), use)


@mirrors("stats", "cor", in_formula=True, returns="doubles", hints=("ignores names",))
def cor(
    x: MatrixLike, y: MatrixLike = None, use: str = "everything", method: str = "pearson"
) -> Any:
    """The correlation of two vectors, or the matrix of those between columns.

    `method` is "pearson", "kendall" or "spearman". With missing values, `use="everything"` gives
    NA, "all.obs" is an error, "complete.obs" and "na.or.complete" drop incomplete rows, and
    "pairwise.complete.obs" drops them for each pair of columns separately.
    """
    statistics = dict(zip(_METHODS, (_pearson, _kendall, _spearman), strict=True))
    return _compute_for_column_pairs(
        statistics[match_arg(method, _METHODS, "method")], x, _choose_second_argument(x, y), use
    )


@mirrors("stats", "cov2cor", in_formula=True)
def cov2cor(V: MatrixLike) -> Any:
    """The correlation matrix that goes with the covariance matrix `V`."""
    vector = coerce(numeric(V, complaint := "'V' is not a square numeric matrix"), "double")
    if vector.dim is None or vector.dim != (vector.dim[0],) * 2:
        raise PyglmrError(complaint)
    spread = np.sqrt(vector.grid().diagonal())
    values = vector.grid() / np.outer(spread, spread)
    np.fill_diagonal(values, 1)
    return pack(vector.like(values.ravel("F"), vector.na))


@mirrors("stats", "weighted.mean", in_formula=True, returns="double")
def weighted_mean(x: MatrixLike, w: MatrixLike | EllipsisType = ..., *, na_rm: bool = False) -> Any:
    """The mean of `x` with weights `w`, equal by default. `na_rm` drops missing values of `x`."""
    refuse_null(w, "'x' and 'w' must have the same length")
    refuse_reordered({"x": x, "w": w})
    if w is ...:
        numeric(x, "invalid 'type' (character) of argument")
    values, weights = (
        coerce(bare(numeric(one, "non-numeric argument to binary operator")), "double")
        for one in (x, np.ones(len(unpack(x))) if w is ... else w)
    )
    if len(weights) != len(values):
        raise PyglmrError("'x' and 'w' must have the same length")
    counted = (weights.data != 0) & ~(values.missing & na_rm)
    values, weights = values.take(counted), weights.take(counted)
    numbers, weights = (replace(one, attributes={}) for one in (values, weights))
    return single_like(values, divide(sum_(multiply(numbers, weights)), sum_(weights)))
