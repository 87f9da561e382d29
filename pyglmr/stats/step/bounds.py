"""Lower bounds on candidates' deviances, by duality.

Where each row's deviance d is convex in its linear predictor, it lies above its tangents. Take
any means m whose scores v = -d'/2 are orthogonal to a candidate's columns. Whatever its
coefficients, its deviance is then at least the sum of d(y, m) + 2 v (g(m) - offset). A Newton
step, applied to the current scores, gives such a v.
"""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pyglmr.core.vector import EPSILON, Array
from pyglmr.fitting.families import Family
from pyglmr.fitting.problem import Block, Problem
from pyglmr.stats.step.newton import Steps

# The pairs whose deviance is convex, and for each whether V(m) / g^-1'(eta) is affine in m. The
# score (y - m) / (a + b m) can then be inverted.
_CONVEX = {
    ("gaussian", "identity"): False,
    ("binomial", "logit"): True,
    ("binomial", "probit"): False,
    ("binomial", "cloglog"): False,
    ("poisson", "log"): True,
    ("Gamma", "inverse"): True,
    ("Gamma", "log"): True,
    ("Negative Binomial", "log"): True,
}
_CELLS = 32_000
# A mean may overshoot the edge of its range by this much, which moves a bound by far less than
# the search's margin. Means within rounding of the edge would otherwise forbid every step.
_OVERSHOOT = 1e-12
# The logit link clamps the mean, and so caps the deviance of a row that is fitted badly enough.
# Convexity ends there. This is the odds against a row's response, well before that.
_CLAMPED = 1e10
# A row's share of a step shrinks once its linear predictor's standard error exceeds this.
_STEADY_ERROR = 0.5


def _key(family: Family) -> tuple[str, str]:
    return family.family.partition("(")[0], family.link


def is_convex(family: Family) -> bool:
    """Whether a fit that converges has the lowest deviance there is, wherever it started."""
    return _key(family) in _CONVEX


def is_canonical(family: Family) -> bool:
    """Whether the information that IRLS uses is the deviance's own curvature."""
    return has_bounds(family) and _affine(family)[1] == 0


def has_bounds(family: Family) -> bool:
    return _CONVEX.get(_key(family), False)


class _Rows(NamedTuple):
    scores: Array
    variances: Array
    # How fast each score falls along a step, damped where it would soon leave its range.
    slopes: Array
    a: float
    b: float


@lru_cache(maxsize=16)
def _affine(family: Family) -> tuple[float, float]:
    """The a and b of the score, read off the family at two means."""
    means = np.array([0.25, 0.5])
    near, far = (
        family.distribution.variance(means)
        / family.link_function.inverse(family.link_function.forward(means))[1]
    )
    b = 0 if math.isclose(near, far, rel_tol=1e-13) else 4 * (far - near)
    return 0 if math.isclose(far, b / 2, rel_tol=1e-13) else far - b / 2, b


def _rows(block: Block, beta: Array, inverse_root: Array | None) -> _Rows:
    family, (a, b) = block.family, _affine(block.family)
    mu, slope = family.link_function.inverse(block.eta(beta))
    divisors = a + b * mu
    slopes = slope * (a + b * block.y) / divisors**2
    if inverse_root is not None:
        errors = np.sqrt(block.design.squared_norms(inverse_root.T))
        slopes /= np.maximum(errors / _STEADY_ERROR, 1)
    return _Rows((block.y - mu) / divisors, slope * divisors, slopes, a, b)


@np.errstate(all="ignore")
def _gram(block: Block, beta: Array, inverse_root: Array | None) -> Array:
    rows = _rows(block, beta, inverse_root)
    roots = np.sqrt(rows.slopes if block.weights is None else rows.slopes * block.weights)
    return block.design.gram(roots, rows.scores / rows.slopes)


@np.errstate(all="ignore")
def _dual(block: Block, beta: Array, inverse_root: Array | None, own: Array, steps: Array) -> Array:
    """For each step: the bound, and the share of the room in the scores' range that it takes."""
    family, whole = block.family, _rows(block, beta, inverse_root)
    a, b, law = whole.a, whole.b, family.distribution
    scores = whole.scores - whole.slopes * block.design.times(own)
    low, high = (EPSILON, law.means.high - EPSILON) if law.reaches_edge else (0, np.inf)
    ends = (
        block.y / a,
        ((block.y - 1) / a if family.is_binomial else -np.sign(a or 1) / np.float64(b)),
    )
    slack = _OVERSHOOT * law.reaches_edge
    below = whole.slopes / np.maximum(scores - np.minimum(*ends) + slack, 0)
    above = whole.slopes / np.maximum(np.maximum(*ends) - scores + slack, 0)
    if block.weights is not None:
        below, above = (np.where(block.weights > 0, room, 0) for room in (below, above))
    bounds, taken = np.zeros((2, len(steps)))
    if family.is_binomial and (np.abs(whole.scores) > _CLAMPED * whole.variances).any():
        return np.full((2, len(steps)), np.nan)
    size = max(_CELLS // len(steps), 64)
    for rows in (slice(start, start + size) for start in range(0, len(scores), size)):
        part = block.take(rows)
        moves = part.design.times(steps)
        taken = np.maximum(taken, np.maximum(moves * below[rows], moves * -above[rows]).max(axis=1))
        v = scores[rows] - whole.slopes[rows] * moves
        means = ((part.y - a * v) / (1 + b * v) if b else part.y - a * v).clip(low, high)
        eta = family.link_function.forward(means)
        v *= eta if part.offset is None else eta - part.offset
        tangents = v.sum(axis=1) if part.weights is None else v @ part.weights
        bounds += part.deviances(means).sum(axis=1) + 2 * tangents
    return np.array([bounds, taken])


def curvature(problem: Problem, beta: Array, inverse_root: Array | None) -> Array:
    """The bordered information to step by. With the fit's `inverse_root`, outliers are damped."""
    return problem.total(_gram, beta, inverse_root)


def lower_bounds(problem: Problem, beta: Array, inverse_root: Array | None, found: Steps) -> Array:
    """For each step that is sure, taken by the same `curvature`; 0 where none was found."""
    result, wanted = np.zeros(len(found.sure)), np.flatnonzero(found.sure)
    steps = found.steps[wanted] - found.own
    # Any part of a step that drops a term leaves the scores orthogonal to the other columns.
    for _ in range(1 if found.sign > 0 else 2):
        if not len(wanted):
            break
        parts = np.array(list(problem.map(_dual, beta, inverse_root, found.own, steps)))
        bounds, taken = parts[:, 0].sum(axis=0), parts[:, 1].max(axis=0)
        feasible = (taken < 1) & np.isfinite(bounds)
        result[wanted[feasible]] = bounds[feasible]
        again = ~feasible & np.isfinite(taken)
        wanted, steps = wanted[again], steps[again] * (0.9 / np.maximum(taken[again, None], 1))
    return result
