"""Wald's statistic and quantiles, which lmtest, car, aod and broom share."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.special import ndtri, stdtrit

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.stats.confint.confint import tails
from pyglmr.stats.model.classes import Model


def wald_statistic(departure: Array, covariance: Array) -> float:
    """d' V^-1 d. It is solved on correlations, so that units do not matter."""
    with np.errstate(all="ignore"):
        errors = np.sqrt(covariance.diagonal())
        correlation, z = covariance / np.outer(errors, errors), departure / errors
    if not np.isfinite(correlation).all() or not np.isfinite(z).all():
        raise PyglmrError(
            "NA/NaN/Inf in the hypothesis: a coefficient is aliased, or has no variance"
        )
    sizes, axes = np.linalg.eigh(correlation)
    if sizes[0] < 1e-14 * sizes[-1]:
        raise PyglmrError(
            "singular matrix 'a' in solve: a row of the hypothesis follows from others"
        )
    return float(((z @ axes) ** 2 / sizes).sum())


def given_covariance(model: Model, vcov_: Any, **options: Any) -> Array:
    """The argument `vcov_`: a matrix, or a function that makes one from the model."""
    return np.atleast_2d(unpack(vcov_(model, **options) if callable(vcov_) else vcov_).grid())


def wald_quantiles(df: float, level: float) -> Array:
    """Student's two quantiles, or the normal's where `df` is 0 or infinite."""
    return stdtrit(df, tails(level)) if 0 < df < np.inf else ndtri(tails(level))
