"""Whether a penalty, applied to R's own design, gives the coefficients of a Python fit."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

import pyglmr
from pyglmr.core.vector import Array
from pyglmr.fitting.family import Family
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
    if name.removeprefix("quasi") not in _FAMILIES or len(start) != design.dim[1]:
        return False
    x = design.floats().reshape(design.dim, order="F")
    terms = design.labels(1)
    if len(ours) > len(start):
        # By default, get_dummies and OneHotEncoder keep a column for each factor's reference.
        references = list(_find_references(r, x, terms))
        x, start = np.column_stack([x, *references]), np.append(start, [0.0] * len(references))
        terms = terms + [""] * len(references)
    if len(start) != len(ours):
        return False
    y = (
        r.numbers("y")
        if "glm" in r.classes
        else r.numbers("fitted.values") + r.numbers("residuals")
    )
    weights = r.numbers("prior.weights" if "glm" in r.classes else "weights")
    weights = weights if len(weights) else np.ones(len(x))
    l1, l2, is_per_row, is_standardised = python.numbers("penalty")
    is_slope = np.array([term_key(one) != "intercept" for one in terms])
    strength = is_slope * (weights.sum() if is_per_row else 1.0)
    family = getattr(pyglmr, name.replace(".", "_"))(link)
    # A pipeline standardises all the columns, or else all but the dummies.
    spreads, is_dummy = x.std(axis=0), np.isin(x, (0, 1)).all(axis=0)
    scalings = (
        [spreads, np.where(is_dummy, 1, spreads)] if is_standardised else [np.ones(len(start))]
    )
    fits = (
        _fit(x, y, weights, family, l1 * strength * sizes, l2 * strength * sizes**2, start)
        for sizes in scalings
    )

    def measure_gap(estimates: Array) -> float:
        # Sorted, the coefficients need no names.
        return float(np.abs(np.sort(estimates) - np.sort(ours)).sum())

    return min(map(measure_gap, fits)) <= _UNEXPLAINED_SHARE * measure_gap(start)


def _find_references(r: Value, x: Array, terms: list[str]) -> Iterator[Array]:
    """The dummy of each factor's first level."""
    factors = r.part("xlevels")
    for name, levels in zip(factors.names, factors.parts, strict=False) if factors else ():
        is_dummy = np.isin(terms, [name + level for level in levels.texts()])
        yield 1 - x[:, is_dummy].sum(axis=1)


def _fit(
    x: Array, y: Array, weights: Array, family: Family, l1: Array, l2: Array, start: Array
) -> Array:
    penalised = start
    for _ in range(_ITERATIONS):
        eta = x @ penalised
        mu, slope = np.asarray(family.linkinv(eta)), np.asarray(family.mu_eta(eta))
        working = weights * slope**2 / np.asarray(family.variance(mu))
        hessian = x.T @ (x * working[:, None]) + np.diag(l2)
        target = x.T @ (working * (eta + (y - mu) / slope))
        penalised, before = _minimise(hessian, target, l1, penalised), penalised
        if np.allclose(penalised, before, rtol=1e-9, atol=0):
            break
    return penalised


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
