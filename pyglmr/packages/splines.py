"""Spline bases for one numeric variable: `bs` and `ns`.

A result's attributes hold the knots, under the names of the arguments that take them back, so
that a prediction uses the training basis.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.formula.design import combine_rows
from pyglmr.formula.poly import pack_basis, require_numbers


def _place_knots(x: Array, count: int | None, knots: Any, boundary: Any) -> tuple[Array, Array]:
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


def _count_interior_knots(df: Any, fixed: int) -> int | None:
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
    x: VectorLike,
    df: int | None = None,
    knots: VectorLike = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: VectorLike = None,
) -> Any:
    """Build the B-spline basis of a piecewise polynomial, as in the formula "y ~ bs(x, df = 5)".

    Parameters
    ----------
    x
        Numbers. A missing one gives a missing row.
    df
        The number of columns. It sets how many inner knots there are, at quantiles of `x`.
    knots
        The inner knots, in place of `df`.
    degree
        The degree of each piece.
    intercept
        Whether the basis spans the constant too, which takes one more column.
    Boundary_knots
        The two outer knots: by default, the range of `x`. Values beyond them give a warning.

    Returns
    -------
    DataFrame
        One row for each value. Its `attrs` hold the knots, which a model reuses when it predicts.

    Examples
    --------
    >>> r.coef(r.lm("mpg ~ bs(wt, 3)", data=r.data("mtcars")))
    (Intercept)    32.248201
    bs(wt, 3)1    -12.286338
    bs(wt, 3)2    -19.994691
    bs(wt, 3)3    -20.377049
    dtype: float64
    """
    if (degree := int(degree)) < 1:
        raise PyglmrError("'degree' must be integer >= 1")
    vector = require_numbers(x, "bs")
    points = vector.floats()
    count = _count_interior_knots(df if knots is None else None, degree + intercept)
    inner, edges = _place_knots(points, count, knots, Boundary_knots)
    if ((points < edges[0]) | (points > edges[1])).any():
        warn("some 'x' values beyond boundary knots may cause ill-conditioned bases")
    values = _b_splines(inner, edges, degree, intercept)(points)
    return pack_basis(values, vector, _spline_attributes(degree, inner, edges, intercept))


@mirrors("splines", "ns", in_formula=True)
def ns(
    x: VectorLike,
    df: int | None = None,
    knots: VectorLike = None,
    intercept: bool = False,
    Boundary_knots: VectorLike = None,
) -> Any:
    """Build the basis of a natural cubic spline, which is straight beyond its outer knots.

    Parameters
    ----------
    x
        Numbers. A missing one gives a missing row.
    df
        The number of columns. It sets how many inner knots there are, at quantiles of `x`.
    knots
        The inner knots, in place of `df`.
    intercept
        Whether the basis spans the constant too, which takes one more column.
    Boundary_knots
        The two outer knots: by default, the range of `x`.

    Returns
    -------
    DataFrame
        One row for each value. Its `attrs` hold the knots, which a model reuses when it predicts.

    Examples
    --------
    >>> r.coef(r.lm("mpg ~ ns(wt, 2)", data=r.data("mtcars")))
    (Intercept)    32.170373
    ns(wt, 2)1    -30.164418
    ns(wt, 2)2    -13.218484
    dtype: float64
    """
    vector = require_numbers(x, "ns")
    points = vector.floats()
    count = _count_interior_knots(df if knots is None else None, 1 + intercept)
    inner, edges = _place_knots(points, count, knots, Boundary_knots)
    splines = _b_splines(inner, edges, 3, intercept)
    within = np.clip(points, *edges)
    values = splines(within)
    if (beyond := np.flatnonzero(points != within)).size:
        values[beyond] += (points - within)[beyond, None] * splines(within[beyond], 1)
    unbent = np.linalg.qr(splines(edges, 2).T, mode="complete").Q[:, 2:]
    rows = np.ascontiguousarray(values.T)
    natural = np.array([combine_rows(weights, rows) for weights in unbent.T])
    return pack_basis(natural.T, vector, _spline_attributes(3, inner, edges, intercept))
