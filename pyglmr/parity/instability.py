"""Fits whose digits R itself cannot reproduce from one BLAS to another."""

from __future__ import annotations

import numpy as np

from pyglmr.parity.values import Value

# The fields that hold a fit's coefficients or deviance, or restate them. No other is excused.
UNSTABLE_FIELDS = frozenset(
    {
        "aic",
        "coefficients",
        "cov.scaled",
        "cov.unscaled",
        "deviance",
        "deviance.resid",
        "fitted.values",
        "iter",
        "linear.predictors",
        "residuals",
        "weights",
    }
)
_EDGE = 1e-6
# IRLS needs that many iterations to bring a mean within `_EDGE` of its bound.
_MANY_ITERATIONS = 12


def looks_unstable(fit: Value) -> bool:
    """Whether a glm or its summary shows the marks of divergence or separation."""
    if not {"glm", "summary.glm"} & set(fit.classes):
        return False
    deviance, null = fit.numbers("deviance"), fit.numbers("null.deviance")
    if len(deviance) and len(null) and deviance[0] > null[0] * (1 + _EDGE):
        return True
    means = fit.numbers("fitted.values")
    if len(means):
        return bool((np.minimum(np.abs(means), np.abs(1 - means)) < _EDGE).any())
    return bool((fit.numbers("iter") >= _MANY_ITERATIONS).any())
