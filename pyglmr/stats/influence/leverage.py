"""The measures that need only a row's own leverage and residual, and so can stay in partitions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pyglmr.core.vector import EPSILON, Array
from pyglmr.fitting import rowwise
from pyglmr.fitting.irls import Fit
from pyglmr.fitting.problem import Block
from pyglmr.fitting.solve import Cholesky
from pyglmr.stats.model.classes import Model

_MOST_ROUNDING = 1e-9
# No measure is infinite, so this can mark the rows of weight zero.
_LEFT_OUT = -np.inf


def restore_exact_ones(hat: Array, factor: Cholesky) -> Array:
    """A row that is fitted exactly misses 1 by rounding, which collinearity inflates."""
    if hat.max(initial=0) > 1 - _MOST_ROUNDING:
        variances = factor.variances if factor.kept is None else factor.variances[factor.kept]
        inflation = (factor.root**2).sum(axis=0) @ variances
        hat[hat >= 1 - min(10 * EPSILON * inflation, _MOST_ROUNDING)] = 1
    return hat


def blank_infinite(values: Array) -> Array:
    """What a leverage of one makes infinite is really undefined."""
    values[np.isinf(values)] = np.nan
    return values


@np.errstate(all="ignore")
def standardised(residuals: Array, hat: Array, dispersion: Any) -> Array:
    return blank_infinite(residuals / np.sqrt(dispersion * (1 - hat)))


@np.errstate(all="ignore")
def compute_cooks(residuals: Array, hat: Array, scale: float) -> Array:
    """`scale` is the dispersion times the rank."""
    return blank_infinite((residuals / (1 - hat)) ** 2 * hat / scale)


def is_lazy(model: Any) -> bool:
    return isinstance(model, Model) and not isinstance(model.problem, Block)


def measure_lazily(model: Model, *measure: Any) -> Any:
    """The leverages, or a `measure`: its formula, the function of its residuals, and its scale."""
    values = model.per_row(_measure_block, model.fit, *measure)
    return values if model.census.used == model.census.rows else values[values != _LEFT_OUT]


def _measure_block(
    block: Block,
    fit: Fit,
    formula: Callable[..., Array] | None = None,
    residuals: Any = None,
    scale: float = 1,
) -> Array:
    values = restore_exact_ones(
        rowwise.leverages(block, fit.weights_at, fit.cholesky.inverse_root), fit.cholesky
    )
    if formula:
        values = formula(residuals(block, fit.beta), values, scale)
    return np.where(rowwise.prior_weights(block) > 0, values, _LEFT_OUT)
