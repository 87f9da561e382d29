"""Whether a penalty, applied to R's own design, gives the coefficients of a Python fit."""

from __future__ import annotations

import numpy as np

import pyglmr
from pyglmr.core.vector import Array
from pyglmr.parity.ports.names import term_key
from pyglmr.parity.ports.slips import read_family
from pyglmr.parity.values import Value

REMEDY = "turn the penalty off: alpha=0, or C=np.inf in scikit-learn before 1.10"
# Solvers stop short of the penalised optimum. It must leave at most this share of the gap to R.
_UNEXPLAINED_SHARE = 0.1
_ITERATIONS = 50
_FAMILIES = {"binomial", "poisson", "gaussian", "Gamma", "inverse.gaussian"}


def is_penalised(python: Value) -> bool:
    return bool(python.numbers("penalty")[:2].any())


def explains(r: Value, design: Value, python: Value) -> bool:
    name, link = read_family(r)
    start, ours = r.numbers("coefficients"), python.numbers("coefficients")
    if name.removeprefix("quasi") not in _FAMILIES or not len(start) == len(ours) == design.dim[1]:
        return False
    x = design.floats().reshape(design.dim, order="F")
    y = (
        r.numbers("y")
        if "glm" in r.classes
        else r.numbers("fitted.values") + r.numbers("residuals")
    )
    weights = r.numbers("prior.weights" if "glm" in r.classes else "weights")
    weights = weights if len(weights) else np.ones(len(x))
    l1, l2, is_per_row, is_standardised = python.numbers("penalty")
    spreads = x.std(axis=0)
    sizes = spreads if is_standardised else np.ones(len(start))
    is_slope = np.array([term_key(one) != "intercept" for one in design.labels(1)])
    strength = is_slope * (weights.sum() if is_per_row else 1.0)
    family = getattr(pyglmr, name.replace(".", "_").replace("Gamma", "Gamma"))(link)
    penalised = start
    for _ in range(_ITERATIONS):
        eta = x @ penalised
        mu, slope = np.asarray(family.linkinv(eta)), np.asarray(family.mu_eta(eta))
        working = weights * slope**2 / np.asarray(family.variance(mu))
        hessian = x.T @ (x * working[:, None]) + np.diag(l2 * strength * sizes**2)
        target = x.T @ (working * (eta + (y - mu) / slope))
        penalised, before = _minimise(hessian, target, l1 * strength * sizes, penalised), penalised
        if np.allclose(penalised, before, rtol=1e-9, atol=0):
            break
    # Sorted, the coefficients need no names.
    gaps = [np.abs(np.sort(one) - np.sort(ours)).sum() for one in (penalised, start)]
    return bool(gaps[0] <= _UNEXPLAINED_SHARE * gaps[1])


def _minimise(hessian: Array, target: Array, l1: Array, start: Array) -> Array:
    """The minimum of b'Hb / 2 - target'b + l1'|b|, by coordinate descent if `l1` is not zero."""
    if not l1.any():
        return np.linalg.lstsq(hessian, target)[0]
    beta = start.copy()
    for _ in range(_ITERATIONS):
        for at in range(len(beta)):
            rest = target[at] - hessian[at] @ beta + hessian[at, at] * beta[at]
            beta[at] = np.sign(rest) * max(abs(rest) - l1[at], 0) / hessian[at, at]
    return beta
