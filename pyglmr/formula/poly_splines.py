"""Bases for one numeric variable: `poly`, `bs` and `ns`.

Each result's attributes hold what was learned from `x`, under the names of the arguments that
take it back, so that a prediction uses the training basis.
"""

from __future__ import annotations

import math
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.lists import List
from pyglmr.core.values import as_list, pack, unpack
from pyglmr.core.vector import Array, Vector, blanked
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


def _by_recurrence(x: Array, degree: int, coefs: List) -> Array:
    alpha, norm2 = unpack(coefs["alpha"]).floats(), unpack(coefs["norm2"]).floats()
    monic = [np.zeros_like(x), np.ones_like(x)]
    for k in range(degree):
        monic.append((x - alpha[k]) * monic[-1] - norm2[k + 1] / norm2[k] * monic[-2])
    return np.column_stack(monic[2:]) / np.sqrt(norm2[2 : degree + 2])


def _numbers(x: Any, function: str) -> Vector:
    vector = unpack(x)
    if vector.kind in ("character", "factor"):
        raise PyglmrError(f"{function}() needs numbers, not a {vector.kind} vector")
    return vector


def _basis(values: Array, source: Vector, attributes: dict[str, Any]) -> Any:
    labels = pd.Index([str(j + 1) for j in range(values.shape[1])], dtype=object)
    na = None if source.na is None else np.tile(source.na, values.shape[1])
    data, dimnames = blanked(values.ravel("F"), na), (source.names, labels)
    return pack(Vector(data, na, dim=values.shape, dimnames=dimnames, attributes=attributes))


@mirrors("stats", "poly", in_formula=True)
def poly(x: Any, *more: Any, degree: int = 1, coefs: Any = None, raw: bool = False) -> Any:
    """Orthogonal polynomials of `x`, or its plain powers when `raw`. The degree may come second.

    Several variables, or a matrix, give all their products up to that total degree.
    """
    if len(more) == 1 and len(unpack(more[0])) == 1 and not _is_second_variable(x, degree, coefs):
        degree, more = unpack(more[0]).data[0], ()
    if (degree := int(degree)) < 1:
        raise PyglmrError("'degree' must be at least 1")
    vector = _numbers(x, "poly")
    if more or (vector.dim and len(vector) != vector.dim[0]):
        return _surface([vector, *(_numbers(one, "poly") for one in more)], degree, coefs, raw)
    points = vector.floats()
    learned: dict[str, Any] = {}
    if raw:
        values = points[:, None] ** np.arange(1, degree + 1)
    elif coefs is not None:
        values, learned["coefs"] = _by_recurrence(points, degree, as_list(coefs)), coefs
    elif vector.missing.any():
        raise PyglmrError("missing values are not allowed in 'poly'")
    elif degree >= (distinct := len(pd.unique(points))):
        raise PyglmrError(
            f"'degree' must be less than number of unique points: {degree}, for {distinct} points"
        )
    else:
        values, learned["coefs"] = orthogonal_polynomials(points, degree)
    return _basis(values, vector, learned | {"degree": np.arange(1, degree + 1)})


def _is_second_variable(x: Any, degree: int, coefs: Any) -> bool:
    """On a single new row, a second variable is one number too."""
    several = coefs is not None and as_list(coefs).names is None
    return unpack(x).dim is None and (several or (degree != 1 and len(unpack(x)) == 1))


def _surface(vectors: list[Vector], degree: int, coefs: Any, raw: bool) -> Any:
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


def _knots(x: Array, count: int | None, knots: Any, boundary: Any) -> tuple[Array, Array]:
    """The interior and boundary knots: as given, or else `count` quantiles within the range."""
    present = x[~np.isnan(x)]
    if boundary is None and not len(present):
        raise PyglmrError("a spline needs values that are not missing")
    edges = np.array([present.min(), present.max()] if boundary is None else unpack(boundary).data)
    edges = np.sort(edges.astype(float))
    if knots is not None or count is None:
        return unpack(knots).floats(), edges
    inside = present[(present >= edges[0]) & (present <= edges[1])]
    inner = np.quantile(inside, np.linspace(0, 1, count + 2)[1:-1])
    for edge, away in ((edges[0], 1), (edges[1], -1)):
        # A quantile that ties with a boundary moves an eighth of the way to the next knot.
        if (tied := inner == edge).any():
            if tied.all():
                raise PyglmrError("all interior knots match a boundary knot: lower 'df'")
            inner[tied] += away * np.abs(inner[~tied] - edge).min() / 8
            warn("shoving 'interior' knots matching boundary knots to inside")
    return inner, edges


def _interior_count(df: Any, fixed: int) -> int | None:
    if df is None:
        return None
    if df < fixed:
        warn(f"'df' was too small; have used {fixed}")
    return max(int(df) - fixed, 0)


def _b_splines(inner: Array, edges: Array, degree: int, intercept: bool) -> Any:
    from scipy.interpolate import BSpline

    knots = np.sort(np.concatenate([np.repeat(edges, degree + 1), inner]))
    return BSpline(knots, np.eye(len(knots) - degree - 1)[:, not intercept :], degree)


def _spline_attributes(degree: int, inner: Array, edges: Array, intercept: bool) -> dict[str, Any]:
    return {"degree": degree, "knots": inner, "Boundary.knots": edges, "intercept": intercept}


@mirrors("splines", "bs", in_formula=True)
def bs(
    x: Any,
    df: int | None = None,
    knots: Any = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: Any = None,
) -> Any:
    """The B-spline basis of a polynomial spline."""
    if (degree := int(degree)) < 1:
        raise PyglmrError("'degree' must be integer >= 1")
    vector = _numbers(x, "bs")
    points = vector.floats()
    count = _interior_count(df if knots is None else None, degree + intercept)
    inner, edges = _knots(points, count, knots, Boundary_knots)
    if ((points < edges[0]) | (points > edges[1])).any():
        warn("some 'x' values beyond boundary knots may cause ill-conditioned bases")
    values = _b_splines(inner, edges, degree, intercept)(points)
    return _basis(values, vector, _spline_attributes(degree, inner, edges, intercept))


@mirrors("splines", "ns", in_formula=True)
def ns(
    x: Any,
    df: int | None = None,
    knots: Any = None,
    intercept: bool = False,
    Boundary_knots: Any = None,
) -> Any:
    """The basis of a natural cubic spline: one that is straight beyond its boundary knots."""
    vector = _numbers(x, "ns")
    points = vector.floats()
    count = _interior_count(df if knots is None else None, 1 + intercept)
    inner, edges = _knots(points, count, knots, Boundary_knots)
    splines = _b_splines(inner, edges, 3, intercept)
    within = np.clip(points, *edges)
    values = splines(within)
    if (beyond := np.flatnonzero(points != within)).size:
        values[beyond] += (points - within)[beyond, None] * splines(within[beyond], 1)
    unbent = np.linalg.qr(splines(edges, 2).T, mode="complete").Q[:, 2:]
    rows = np.ascontiguousarray(values.T)
    natural = np.array([combine_rows(weights, rows) for weights in unbent.T])
    return _basis(natural.T, vector, _spline_attributes(3, inner, edges, intercept))
