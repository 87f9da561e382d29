"""`poly`: polynomial bases of numeric variables.

Each result's attributes hold what was learned from `x`, under the names of the arguments that
take it back, so that a prediction uses the training basis.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import ListLike, MatrixLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.values import as_list, pack, unpack
from pyglmr.core.vector import Array, Vector, blank_missing
from pyglmr.formula.design import combine_rows

_MOST_PRODUCTS = 10_000


def orthogonal_polynomials(x: Array, degree: int) -> tuple[Array, List]:
    """Orthonormal polynomials of degrees 1 to `degree` over `x`, and their recurrence."""
    centre = x.mean()
    centred = x - centre
    basis = np.empty((degree + 1, len(x)))
    basis[0] = 1 / np.sqrt(len(x))
    norm2 = [1.0, float(len(x))]
    for k in range(degree):
        following = centred * basis[k]
        for _ in range(2):  # The second pass removes what rounding left of the first.
            following -= combine_rows(basis[: k + 1] @ following, basis[: k + 1])
        size = following @ following
        norm2.append(norm2[-1] * size)
        basis[k + 1] = following / np.sqrt(size)
    alpha = basis[:degree] ** 2 @ centred + centre
    return basis[1:].T, List({"alpha": alpha, "norm2": np.array(norm2)})


def run_recurrence(x: Any, alpha: Sequence[float], norm2: Sequence[float]) -> list[Any]:
    """One orthonormal polynomial for each of `alpha`, at a number or at an array of them."""
    monic: list[Any] = [0.0, 1.0]
    for k, centre in enumerate(alpha):
        monic.append((x - centre) * monic[-1] - norm2[k + 1] / norm2[k] * monic[-2])
    return [values / math.sqrt(norm2[k + 2]) for k, values in enumerate(monic[2:])]


def _evaluate_recurrence(x: Array, degree: int, coefs: List) -> Array:
    alpha, norm2 = (list(unpack(coefs[key]).floats()) for key in ("alpha", "norm2"))
    if len(alpha) < degree or len(norm2) < degree + 2:
        raise PyglmrError(f"'coefs' are not those of a polynomial of degree {degree}")
    return np.array(run_recurrence(x, alpha[:degree], norm2)).T


def require_numbers(x: Any, function: str) -> Vector:
    vector = unpack(x)
    if vector.kind in ("character", "factor"):
        raise PyglmrError(f"{function}() needs numbers, not a {vector.kind} vector")
    return vector


def pack_basis(values: Array, source: Vector, attributes: dict[str, Any]) -> Any:
    labels = pd.Index([str(j + 1) for j in range(values.shape[1])], dtype=object)
    na = None if source.na is None else np.tile(source.na, values.shape[1])
    data, dimnames = blank_missing(values.ravel("F"), na), (source.names, labels)
    return pack(Vector(data, na, dim=values.shape, dimnames=dimnames, attributes=attributes))


@mirrors("stats", "poly", in_formula=True)
def poly(
    x: MatrixLike,
    *more: MatrixLike,
    degree: int = 1,
    coefs: ListLike | None = None,
    raw: bool = False,
) -> Any:
    """Build a polynomial basis, as in the formula "y ~ poly(x, 2)".

    Parameters
    ----------
    x
        Numbers. None may be missing, unless `raw` or `coefs` is given.
    *more
        The degree, or further variables. Several variables, or a matrix, give all their products up
        to that total degree.
    degree
        The highest power.
    coefs
        The `attrs["coefs"]` of an earlier result, to evaluate that basis at new values. A model
        does this by itself when it predicts.
    raw
        True gives plain powers, in place of polynomials that are orthonormal over `x`.

    Returns
    -------
    DataFrame
        One row for each value, and one column for each polynomial but the constant.

    Examples
    --------
    >>> r.coef(r.lm("mpg ~ poly(wt, 2)", data=r.data("mtcars")))
    (Intercept)     20.090625
    poly(wt, 2)1   -29.115722
    poly(wt, 2)2     8.635768
    dtype: float64
    """
    if len(more) == 1 and len(unpack(more[0])) == 1 and not _is_second_variable(x, degree, coefs):
        degree, more = unpack(more[0]).data[0], ()
    if (degree := int(degree)) < 1:
        raise PyglmrError("'degree' must be at least 1")
    vector = require_numbers(x, "poly")
    if more or (vector.dim and len(vector) != vector.dim[0]):
        return _build_surface(
            [vector, *(require_numbers(one, "poly") for one in more)], degree, coefs, raw
        )
    points = vector.floats()
    learned: dict[str, Any] = {}
    if raw:
        values = points[:, None] ** np.arange(1, degree + 1)
    elif coefs is not None:
        values, learned["coefs"] = _evaluate_recurrence(points, degree, as_list(coefs)), coefs
    elif vector.missing.any():
        raise PyglmrError("missing values are not allowed in 'poly'")
    elif degree >= (distinct := len(pd.unique(points))):
        raise PyglmrError(
            f"'degree' must be less than number of unique points: {degree}, for {distinct} points"
        )
    else:
        values, learned["coefs"] = orthogonal_polynomials(points, degree)
    return pack_basis(values, vector, learned | {"degree": np.arange(1, degree + 1)})


def _is_second_variable(x: Any, degree: int, coefs: Any) -> bool:
    """On a single new row, a second variable is one number too."""
    several = coefs is not None and as_list(coefs).names is None
    return unpack(x).dim is None and (several or (degree != 1 and len(unpack(x)) == 1))


def _build_surface(vectors: list[Vector], degree: int, coefs: Any, raw: bool) -> Any:
    grids = [one.floats().reshape((one.dim or [len(one)])[0], -1, order="F") for one in vectors]
    if len({len(grid) for grid in grids}) > 1:
        raise PyglmrError("arguments must have the same length")
    variables = np.hstack(grids).T
    if math.comb(len(variables) + degree, degree) > _MOST_PRODUCTS:
        raise PyglmrError(f"poly() would give more than {_MOST_PRODUCTS} columns")
    given = [None] * len(variables) if coefs is None else as_list(coefs)
    bases = [
        unpack(poly(x, degree=degree, coefs=own, raw=raw))
        for x, own in zip(variables, given, strict=True)
    ]
    # Each product is a choice of `degree` variables, where -1 stands for none.
    choices = combinations_with_replacement(range(-1, len(bases)), degree)
    powers = [[choice.count(k) for k in range(len(bases))] for choice in choices][1:]
    powers.sort(key=lambda row: row[::-1])
    values = np.ones((variables.shape[1], len(powers)))
    for j, row in enumerate(powers):
        for basis, power in zip(bases, row, strict=True):
            if power:
                values[:, j] *= basis.grid()[:, power - 1]
    attributes: dict[str, Any] = {"degree": np.sum(powers, axis=1).astype(float)}
    if not raw:
        attributes["coefs"] = List([basis.attributes["coefs"] for basis in bases])
    labels = pd.Index([".".join(map(str, row)) for row in powers], dtype=object)
    return pack(
        Vector(values.ravel("F"), dim=values.shape, dimnames=(None, labels), attributes=attributes)
    )
