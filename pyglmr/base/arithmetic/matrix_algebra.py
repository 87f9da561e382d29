"""Matrix algebra."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import numeric
from pyglmr.base.vectors.containers import as_grid, is_recursive
from pyglmr.base.vectors.names_dims import tidy_axes
from pyglmr.core.argument_types import MatrixLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import pack
from pyglmr.core.vector import EPSILON, Array, Vector

_NOT_NUMBERS = "requires numeric/complex matrix/vector arguments"
# From this size on, it pays to look whether a square matrix is diagonal.
_LARGE = 200

# The numbers, the names of the rows and of the columns, and whether any number is NA.
Operand = tuple[Array, pd.Index | None, pd.Index | None, bool]


def _operand(value: Any) -> Operand:
    """A matrix's numbers and labels. A vector stays flat: the product makes it a row or column."""
    if type(value) is np.ndarray and value.ndim <= 2 and value.dtype == np.float64:
        return value, None, None, False
    if value is None:
        raise PyglmrError(f"{_NOT_NUMBERS}, not None")
    if is_recursive(value):
        raise PyglmrError(f"{_NOT_NUMBERS}: convert a frame with as_matrix()")
    vector = numeric(value, _NOT_NUMBERS)
    if len(vector.dim or ()) != 2:
        return vector.floats(), None, None, vector.na is not None
    rows, columns = vector.dimnames or (None, None)
    return vector.floats().reshape(vector.dim, order="F"), rows, columns, vector.na is not None


def _transpose_operand(operand: Operand) -> Operand:
    values, rows, columns, gapped = operand
    return values.T, columns, rows, gapped


def _pack_matrix(values: Array, rows: Any, columns: Any, gapped: bool = False) -> Any:
    if rows is None and columns is None and not gapped:
        return values
    data, labels = values.ravel("F"), tidy_axes((rows, columns))
    return pack(Vector(data, np.isnan(data) if gapped else None, dim=values.shape, dimnames=labels))


def _diagonal(values: Array) -> Array | None:
    """The diagonal of a large matrix that has nothing else, as in `t(X) %*% diag(w) %*% X`."""
    if values.shape[0] != values.shape[1] or len(values) < _LARGE or values[0, 1:].any():
        return None
    diagonal = values.diagonal()
    bits = values.ravel("K").view(np.int64)
    return diagonal if np.count_nonzero(bits) == np.count_nonzero(diagonal.view(np.int64)) else None


def _product(first: Operand, second: Operand) -> Any:
    (a, rows, _, a_gapped), (b, _, columns, b_gapped) = first, second
    if a.ndim == 1:
        a = a[:, None] if b.ndim == 2 and len(b) == 1 else a[None, :]
    if b.ndim == 1:
        b = b[:, None] if len(b) == a.shape[1] else b[None, :]
    if a.shape[1] != b.shape[0]:
        raise PyglmrError(
            f"non-conformable arguments: their dimensions are {a.shape} and {b.shape}"
        )
    return _pack_matrix(_multiply_matrices(a, b), rows, columns, a_gapped or b_gapped)


@np.errstate(all="ignore")
def _multiply_matrices(a: Array, b: Array) -> Array:
    if (weights := _diagonal(b)) is not None and _are_finite(a, weights):
        return a * weights
    if (weights := _diagonal(a)) is not None and _are_finite(b, weights):
        return weights[:, None] * b
    return a @ b


def _are_finite(*arrays: Array) -> bool:
    return all(np.isfinite(one).all() for one in arrays)


@mirrors("base", "%*%", in_formula=True, returns="matrix", hints=("in order",))
def matmul(x: MatrixLike, y: MatrixLike) -> Any:
    """The matrix product, by position. The result is a matrix, even of one cell."""
    return _product(_operand(x), _operand(y))


@mirrors("base", "crossprod", in_formula=True, returns="matrix")
def crossprod(x: MatrixLike, y: MatrixLike = None) -> Any:
    """The matrix product of the transpose of `x` and of `y`, which is `x` by default."""
    first = _operand(x)
    return _product(_transpose_operand(first), first if y is None else _operand(y))


@mirrors("base", "tcrossprod", in_formula=True)
def tcrossprod(x: MatrixLike, y: MatrixLike = None) -> Any:
    """The matrix product of `x` and of the transpose of `y`, which is `x` by default."""
    first = _operand(x)
    second = first if y is None else _operand(y)
    if first[0].ndim == second[0].ndim == 1:
        first = (first[0][:, None], *first[1:])
        second = (second[0][:, None], *second[1:])
    return _product(first, _transpose_operand(second))


def _require_square(value: Any, complaint: str) -> Operand:
    values, rows, columns, gapped = _operand(as_grid(value))
    values = values if values.ndim == 2 else values[:, None]
    if values.shape[0] != values.shape[1]:
        raise PyglmrError(complaint.format(*values.shape))
    return values, rows, columns, gapped


@mirrors("base", "solve", in_formula=True, returns="doubles")
def solve(a: MatrixLike, b: MatrixLike = None, tol: float = EPSILON) -> Any:
    """The solution of `a %*% x = b`, or the inverse of `a`."""
    from scipy.linalg import lapack

    values, rows, columns, gapped = _require_square(a, "'a' ({} x {}) must be square")
    if not len(values):
        raise PyglmrError("'a' is 0-diml")
    right, _, names, b_gapped = (
        (np.eye(len(values)), None, rows, False) if b is None else _operand(b)
    )
    if len(right) != len(values):
        width, order = right.size // max(len(right), 1), len(values)
        raise PyglmrError(
            f"'b' ({len(right)} x {width}) must be compatible with 'a' ({order} x {order})"
        )
    factors, _, solution, failed = lapack.dgesv(values, right)
    if failed:
        raise PyglmrError(
            f"Lapack routine dgesv: system is exactly singular: U[{failed},{failed}] = 0"
        )
    if (
        np.isfinite(norm := np.linalg.norm(values, 1))
        and (rcond := lapack.dgecon(factors, norm)[0]) < tol
    ):
        raise PyglmrError(
            f"system is computationally singular: reciprocal condition number = {rcond:g}"
        )
    if right.ndim == 2:
        return _pack_matrix(solution, columns, names, gapped or b_gapped)
    return pack(Vector(solution, np.isnan(solution) & (gapped or b_gapped), columns))


@mirrors("base", "det", in_formula=True, returns="double")
def det(x: MatrixLike) -> Any:
    """The determinant of a square matrix."""
    values, _, _, gapped = _require_square(x, "'x' must be a square matrix")
    with np.errstate(all="ignore"):
        sign, logarithm = np.linalg.slogdet(values)
        return pd.NA if gapped else float(sign * np.exp(logarithm))


@mirrors("base", "chol", in_formula=True)
def chol(x: MatrixLike) -> Any:
    """The upper triangle R such that `t(R) %*% R` is `x`."""
    from scipy.linalg import lapack

    values, rows, columns, _ = _require_square(x, "'a' must be a square matrix")
    triangle, failed = lapack.dpotrf(values)
    if failed:
        raise PyglmrError(f"the leading minor of order {failed} is not positive")
    return _pack_matrix(triangle, rows, columns)


@mirrors("base", "chol2inv", in_formula=True)
def chol2inv(x: MatrixLike) -> Any:
    """The inverse of a matrix, given the triangle that `chol` made of it."""
    from scipy.linalg import cho_solve

    values = _require_square(x, "'a' must be a square matrix")[0]
    return cho_solve((values, False), np.eye(len(values)))
