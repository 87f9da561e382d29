"""Eigenvalues and singular values. The signs of the vectors are LAPACK's, as R's are."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyglmr.base.vectors.coercion import numeric
from pyglmr.base.vectors.containers import as_grid
from pyglmr.core.argument_types import MatrixLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.lists import List
from pyglmr.core.result import Result, lines
from pyglmr.core.vector import EPSILON, Array


@dataclass(repr=False, eq=False)
class Eigen(Result):
    values: Array
    vectors: Array

    r_class = ("eigen",)
    r_fields = ("values", "vectors")


@lines.register
def _eigen_lines(found: Eigen, **options: Any) -> list[str]:
    fields = List([found.values, found.vectors], list(found.r_fields))
    return ["eigen() decomposition", *lines(fields, **options)]


def finite_matrix(x: MatrixLike, argument: str = "x") -> Array:
    """The numbers of a matrix or a frame. A vector is one column."""
    grid = numeric(as_grid(x), f"'{argument}' must be a numeric matrix")
    if not len(grid) or len(grid.dim or ()) > 2:
        raise PyglmrError(f"'{argument}' must be a matrix with at least one row and one column")
    if not np.isfinite(values := grid.floats()).all():
        raise PyglmrError(f"infinite or missing values in '{argument}'")
    return values.reshape((grid.dim or (len(grid),))[0], -1, order="F")


def symmetric_eigen(square: Array) -> tuple[Array, Array]:
    """The eigenvalues from the largest, and their vectors. Only the lower triangle is read."""
    from scipy.linalg import eigh

    values, vectors = eigh(square, driver="evr")
    return values[::-1].copy(), vectors[:, ::-1].copy()


@mirrors("base", "eigen")
def eigen(x: MatrixLike, symmetric: bool | None = None, only_values: bool = False) -> Any:
    """The eigenvalues of a square matrix, from the largest, and its eigenvectors as columns.

    A vector's sign is arbitrary: here as in R, a change in the last digit of `x` can flip it.
    """
    square = finite_matrix(x)
    if square.shape[0] != square.shape[1]:
        raise PyglmrError("non-square matrix in 'eigen'")
    if symmetric is None:
        symmetric = np.abs(square - square.T).sum() <= 100 * EPSILON * np.abs(square).sum()
    if symmetric:
        values, vectors = symmetric_eigen(square)
    else:
        values, vectors = np.linalg.eig(square)
        if values.imag.any():
            raise Unsupported("eigen of a matrix whose eigenvalues are complex")
        order = np.argsort(-np.abs(values), kind="stable")
        values, vectors = values.real[order], vectors.real[:, order]
    return List([values, None], ["values", "vectors"]) if only_values else Eigen(values, vectors)


@mirrors("base", "svd", returns="list")
def svd(x: MatrixLike) -> List:
    """The singular values `d` of a matrix, and its left and right vectors `u` and `v`."""
    left, values, right = np.linalg.svd(finite_matrix(x), full_matrices=False)
    return List([values, left, right.T], ["d", "u", "v"])
