"""MASS's correlated normal draws and generalised inverse."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.base.arithmetic.decompositions import finite_matrix, symmetric_eigen
from pyglmr.base.vectors.coercion import numeric, size
from pyglmr.base.vectors.names_dims import rownames
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import matrix, named, unpack
from pyglmr.core.vector import EPSILON, Array
from pyglmr.stats.rng.draws import rnorm


@mirrors("MASS", "mvrnorm", effect="random")
def mvrnorm(n: int = 1, mu: VectorLike = None, Sigma: MatrixLike = None, tol: float = 1e-6) -> Any:
    """Draw `n` rows from the normal distribution of means `mu` and covariance matrix `Sigma`.

    One row comes as a vector. After `set_seed`, the draws are R's for the very same `Sigma`. They
    rest on its eigenvectors, whose signs can flip with its last digit, as they do in R.
    """
    means, count = numeric(mu, "'mu' must be numeric"), size(n, "n")
    covariance = finite_matrix(Sigma, "Sigma")
    if covariance.shape != (len(means), len(means)):
        raise PyglmrError("incompatible arguments: 'Sigma' needs a row and a column for each mean")
    values, vectors = symmetric_eigen(covariance)
    if (values < -tol * abs(values[0])).any():
        raise PyglmrError("'Sigma' is not positive definite")
    deviates = unpack(rnorm(count * len(means))).data.reshape(len(means), count)
    draws = means.floats() + ((vectors * np.sqrt(np.maximum(values, 0))) @ deviates).T
    if (names := rownames(Sigma) if means.names is None else means.names) is None:
        return draws[0] if count == 1 else draws
    return named(draws[0], names) if count == 1 else matrix(draws, None, names)


@mirrors("MASS", "ginv", returns="matrix")
def ginv(X: MatrixLike, tol: float = EPSILON**0.5) -> Array:
    """Moore and Penrose's inverse. A singular value below `tol` times the largest counts as 0."""
    return np.linalg.pinv(finite_matrix(X, "X"), tol)
