"""Log densities and tails that stay exact where the textbook formula cancels or underflows."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import special

from pyglmr.stats.rng.continuous import polynomial

_STIRLING = (1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)


def log_poisson(k: Any, mu: Any) -> Any:
    """log(mu^k e^-mu / k!), for any k >= 0, in Loader's (2000) saddle-point form if k is large."""
    plain = np.where(np.isinf(mu), -np.inf, special.xlogy(k, mu) - mu - special.gammaln(k + 1))
    if not (large := (k > 15) & (mu > 1) & np.isfinite(mu)).any():
        return plain
    deviance = special.xlog1py(k, (k - mu) / mu) - (k - mu)
    correction = polynomial(_STIRLING, 1 / (k * k)) / k
    return np.where(large & (k > mu / 2), -deviance - correction - np.log(2 * np.pi * k) / 2, plain)


def log_binomial(successes: Any, failures: Any, p: Any, q: Any) -> Any:
    n = successes + failures
    ratio = log_poisson(successes, n * p) + log_poisson(failures, n * q) - log_poisson(n, n)
    all_alike = special.xlogy(successes, p) + special.xlog1py(failures, -p)
    return np.where((successes == 0) | (failures == 0), all_alike, ratio)


def log_gamma_density(x: Any, shape: Any) -> Any:
    at_zero = special.xlogy(shape - 1, 0)
    return np.where(x == 0, at_zero, log_poisson(shape, x) + np.log(shape / x))


def gamma_tail(x: Any, shape: Any, lower: bool, log: bool) -> Any:
    if not log:
        return (special.gammainc if lower else special.gammaincc)(shape, x)

    def tiny(x: Any, shape: Any) -> Any:
        if lower:
            return log_poisson(shape, x) + np.log(special.hyp1f1(1, shape + 1, x))
        return log_poisson(shape, x) + np.log(shape * _legendre_fraction(x, shape))

    tails = gamma_tail(x, shape, lower, False), gamma_tail(x, shape, not lower, False)
    return _take_log_of_tail(*tails, (x > 0) & (x < np.inf), tiny, x, shape)


def _legendre_fraction(x: Any, shape: Any) -> Any:
    """The upper incomplete gamma function over x^shape e^-x, far in the tail."""
    rest = 0.0
    for k in range(30, 0, -1):
        rest = k * (shape - k) / (x - shape + 2 * k + 1 + rest)
    return 1 / (x - shape + 1 + rest)


def beta_tail(x: Any, y: Any, a: Any, b: Any, lower: bool, log: bool) -> Any:
    """A tail of the beta distribution at x. The caller gives y, which is 1 - x, unrounded."""
    if not lower:
        x, y, a, b = y, x, b, a
    if not log:
        x, y, a, b = np.broadcast_arrays(x, y, a, b)
        # Near 1, x has lost the digits that y still has. The complement is slow, so it is rare.
        tail, near = special.betainc(a, b, x), y < 1e-4
        tail[near] = special.betaincc(b[near], a[near], y[near])
        return tail

    def tiny(x: Any, y: Any, a: Any, b: Any) -> Any:
        first = a * np.log(x) + b * np.log(y) - np.log(a) - special.betaln(a, b)
        return first - np.log(_beta_fraction(x, a, b))

    tails = beta_tail(x, y, a, b, True, False), beta_tail(x, y, a, b, False, False)
    return _take_log_of_tail(*tails, (x > 0) & (a > 0) & (b > 0), tiny, x, y, a, b)


def _beta_fraction(x: Any, a: Any, b: Any) -> Any:
    """Abramowitz and Stegun, 26.5.8."""
    rest = 1.0
    for m in range(30, -1, -1):
        even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        rest = 1 + odd / (1 + even / rest)
    return rest


def _take_log_of_tail(tail: Any, other: Any, positive: Any, tiny: Any, *arguments: Any) -> Any:
    """The log of a tail, from the other one if it is near 1 and from `tiny` if it underflows."""
    logged = np.where(tail > 0.5, np.log1p(-other), np.log(tail))
    if (lost := (tail < 1e-280) & positive).any():
        logged[lost] = tiny(*(values[lost] for values in np.broadcast_arrays(*arguments)))
    return logged
