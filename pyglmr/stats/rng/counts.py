"""Counts, by the published methods that R uses. Each is a `chain.Method`."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import gammaln

from pyglmr.core.vector import Array, Mask
from pyglmr.stats.rng.chain import (
    Drawn,
    Method,
    choose_method,
    repeat_until_accepted,
    take_parameters,
)
from pyglmr.stats.rng.continuous import laplace, normal, polynomial

Tried = tuple[Array, Array, Mask]

# Ahrens and Dieter (1982), algorithm PD: (log(1 + v) - v) / v^2, highest power first.
_POISSON_A = (0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5)
_CELLS = 1024
# For few draws, a table of all the low counts is quicker than a loop that stops at each.
_FEW_DRAWS, _LOW_COUNTS = 400, np.arange(1.0, 16)[:, None]


def _invert_distribution(
    uniform: Array, first: Any, step: Callable[..., Any], most: int, *given: Any
) -> Array:
    """The count at which probabilities add up to `uniform`, or `most` + 1 if they never do.

    `first` is the probability of 0, and `step(k, *given)` that of k over that of k - 1.
    """
    if not any(isinstance(value, np.ndarray) for value in (first, *given)):
        ends = np.append(first, step(np.arange(1, most + 1), *given)).cumprod().cumsum()
        return _search_cumulative(ends, uniform)
    if len(uniform) < _FEW_DRAWS:
        masses = np.empty((len(_LOW_COUNTS) + 1, len(uniform)))
        masses[0], masses[1:] = first, step(_LOW_COUNTS, *given)
        passed = masses.cumprod(0).cumsum(0) <= uniform
        if not np.count_nonzero(passed[-1]):
            return np.add.reduce(passed, 0, float)
    counts, going = np.zeros(len(uniform)), np.arange(len(uniform))
    left, mass = uniform, np.broadcast_to(first, uniform.shape)
    for k in range(1, most + 2):
        if not len(beyond := np.flatnonzero(left >= mass)):
            break
        going, mass = going.take(beyond), mass.take(beyond)
        left = left.take(beyond) - mass
        mass *= step(k, *take_parameters(given, going))
        counts[going] = k
    return counts


def _search_cumulative(ends: Array, uniform: Array) -> Array:
    """`searchsorted`, sped up by a table of equal cells, most of which hold one answer."""
    if len(uniform) < _CELLS:
        return ends.searchsorted(uniform, "right").astype(float)
    edges = ends.searchsorted(np.arange(_CELLS + 1) / _CELLS, "right")
    table = np.where(edges[:-1] == edges[1:], edges[1:], -1.0)
    counts = table.take((uniform * _CELLS).astype(np.intp))
    split = np.flatnonzero(counts < 0)
    counts[split] = ends.searchsorted(uniform[split], "right")
    return counts


def poisson(u: Array, start: Array, mu: Any) -> Drawn:
    return choose_method(mu < 10, _small_poisson, _large_poisson, u, start, mu)


def _small_poisson(u: Array, start: Array, mu: Any) -> Drawn:
    def attempt(u: Array, start: Array, mu: Any) -> Tried:
        counts = _invert_distribution(u.take(start), np.exp(-mu), lambda k, mu: mu / k, 35, mu)
        return counts, start + (mu > 0), counts <= 35

    return repeat_until_accepted(attempt, u, start, mu)


def _large_poisson(u: Array, start: Array, mu: Any) -> Drawn:
    """Ahrens and Dieter (1982), algorithm PD: a normal deviate, rounded down and corrected."""
    z, end = normal(u, start)
    k = np.floor(mu + np.sqrt(mu) * z)
    uniform, low, gap = u.take(end), k < np.floor(mu - 1.1484), mu - k
    end += low & (k >= 0)
    unsure = np.flatnonzero((k < 0) | (low & (6 * mu * mu * uniform < gap * gap * gap)))
    wanted, proposed = _poisson_masses(k[unsure], *take_parameters((mu,), unsure))
    fits = (k[unsure] >= 0) & (proposed * (1 - uniform[unsure]) <= wanted)
    if len(hat := unsure[~fits]):
        k[hat], end[hat] = repeat_until_accepted(
            _poisson_hat, u, end[hat], *take_parameters((mu,), hat)
        )
    return k, end


def _poisson_hat(u: Array, start: Array, mu: Any) -> Tried:
    size, side, end = laplace(u, start)
    t = 1.8 + np.copysign(size, side)
    k = np.floor(mu + np.sqrt(mu) * t)
    wanted, proposed = _poisson_masses(k, mu)
    under = 0.1069 / mu * np.abs(side) <= (wanted - proposed) * np.exp(size)
    return k, end, (t > -0.6744) & under


def _poisson_masses(k: Array, mu: Any) -> tuple[Array, Array]:
    """The paper's approximations to the probability of k: Poisson's, and the rounded normal's."""
    gap, delta = mu - k, 1 / (12 * k)
    v = gap / k
    deviation = np.where(
        np.abs(v) <= 0.25, gap * v * polynomial(_POISSON_A, v), k * np.log1p(v) - gap
    )
    stirling = np.exp(deviation - delta + 4.8 * delta**3) / np.sqrt(2 * math.pi * k)
    wanted = np.where(k < 10, np.exp(k * np.log(mu) - mu - gammaln(k + 1)), stirling)
    b1 = 1 / (24 * mu)
    b2 = 0.3 * b1 * b1
    c3 = b1 * b2 / 7
    x = (0.5 - gap) ** 2 / mu
    series = polynomial((c3, b2 - 15 * c3, b1 - 6 * b2 + 45 * c3, 1 - b1 + 3 * b2 - 15 * c3), x)
    return wanted, series * np.exp(-x / 2) / np.sqrt(2 * math.pi * mu)


def mixed_poisson(mixing: Method, u: Array, start: Array, *parameters: Any) -> Drawn:
    """Poisson counts, each with a mean that `mixing` draws first."""
    mu, end = mixing(u, start, *parameters)
    return poisson(u, end, mu)


def binomial(u: Array, start: Array, n: Any, p: Any) -> Drawn:
    """Binomial counts, for p up to one half."""
    return choose_method(n * p < 30, _small_binomial, _large_binomial, u, start, n, p)


def _small_binomial(u: Array, start: Array, n: Any, p: Any) -> Drawn:
    def step(k: Any, n: Any, p: Any) -> Any:
        return np.maximum(n + 1 - k, 0) / k * (p / (1 - p))

    def attempt(u: Array, start: Array, n: Any, p: Any) -> Tried:
        if np.all(n == 1):
            return (u.take(start) >= 1 - p).astype(float), start + 1, np.ones(len(start), bool)
        counts = _invert_distribution(u.take(start), (1 - p) ** n, step, 111, n, p)
        return counts, start + 1, counts <= 111

    return repeat_until_accepted(attempt, u, start, n, p)


def _large_binomial(u: Array, start: Array, n: Any, p: Any) -> Drawn:
    return repeat_until_accepted(btpe, u, start, n, p)


def btpe_shape(n: Any, p: Any) -> tuple[Any, ...]:
    """The hat's middle, the running areas of its four parts, and their heights or rates."""
    q, peak = 1 - p, n * p + p
    middle = np.floor(peak) + 0.5
    p1 = np.trunc(2.195 * np.sqrt(n * p * q) - 4.6 * q) + 0.5
    left, right, c = middle - p1, middle + p1, 0.134 + 20.5 / (15.3 + np.floor(peak))
    slopes = (peak - left) / (peak - left * p), (right - peak) / (right * q)
    rate_left, rate_right = (a * (1 + 0.5 * a) for a in slopes)
    p2 = p1 * (1 + c + c)
    p3 = p2 + c / rate_left
    return middle, p1, p2, p3, p3 + c / rate_right, c, rate_left, rate_right


def btpe(uniforms: Array, start: Array, n: Any, p: Any) -> Tried:
    """Kachitvichyanukul and Schmeiser (1988): a triangle, parallelograms and exponential tails."""
    middle, p1, p2, p3, total, c, rate_left, rate_right = btpe_shape(n, p)
    u, v = uniforms.take(start) * total, uniforms[1:].take(start)
    counts, accepted = np.floor(middle - p1 * v + u), u <= p1

    rest = np.flatnonzero(~accepted)
    shape = (u, v, n, p, p1, p2, p3, middle, c, rate_left, rate_right)
    u, v, n, p, p1, p2, p3, middle, c, rate_left, rate_right = take_parameters(shape, rest)
    x = middle - p1 + (u - p1) / c
    height = v * c + 1 - np.abs(middle - x) / p1
    tail, on_right = u > p2, u > p3
    rate = np.where(on_right, rate_right, rate_left)
    x = np.where(tail, middle + np.where(on_right, 1, -1) * (p1 - np.log(v) / rate), x)
    height = np.where(tail, v * (u - np.where(on_right, p3, p2)) * rate, height)
    counts[rest] = k = np.trunc(x)
    possible = (height > 0) & (height <= 1) & (k >= 0) & (k <= n)
    accepted[rest] = possible & _under_binomial(np.log(height), k, middle - 0.5, n, p)
    return counts, start + 2, accepted


def _under_binomial(height: Array, k: Array, mode: Any, n: Any, p: Any) -> Mask:
    """Whether a log height lies under the probability of k, relative to that of the mode."""
    variance, gap = n * p * (1 - p), np.abs(k - mode)
    excess = height + gap * gap / (2 * variance)
    under = excess < 0
    unsure = (np.abs(excess) <= squeeze_margin(gap, variance)) | (gap >= variance / 2 - 1)
    near = np.flatnonzero(unsure)
    k, mode, n, p = take_parameters((k, mode, n, p), near)
    under[near] = height[near] <= log_ratio(k, mode, n, p, np.log, gammaln)
    return under


def squeeze_margin(gap: Any, variance: Any) -> Any:
    """How far the normal's log ratio can be from `log_ratio`, at `gap` from the mode."""
    return gap / variance * ((gap * (gap / 3 + 0.625) + 1 / 6) / variance + 0.5)


def log_ratio(k: Any, mode: Any, n: Any, p: Any, log: Any, lgamma: Any) -> Any:
    """log(P(k) / P(mode)). `log` and `lgamma` are those for arrays, or those for numbers."""
    ratio = lgamma(mode + 1) + lgamma(n - mode + 1) - lgamma(k + 1) - lgamma(n - k + 1)
    ratio += (k - mode) * log(p / (1 - p))
    # The paper adds all four of Stirling's corrections, where two should be subtracted.
    slip, gap = 1 / (6 * (k + 1)) + 1 / (6 * (n - k + 1)), abs(k - mode)
    return ratio + slip * ((gap > 20) & (gap < n * p * (1 - p) / 2 - 1))
