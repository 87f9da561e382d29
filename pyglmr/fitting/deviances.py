"""The response's distributions: variance, deviance and likelihood, each as in the textbook."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import gammaln, xlogy

from pyglmr.core.vector import Array
from pyglmr.fitting.links import POSITIVE, REALS, UNIT, OpenInterval


@dataclass(frozen=True)
class ResponseDistribution:
    """A distribution, or for a quasi family its first two moments."""

    means: OpenInterval
    variance: Callable[[Array], Array]
    unit_deviance: Callable[[Array, Array], Array]
    # The mean that the iterations start from, given the response and its number of trials.
    start: Callable[[Array, Array | float], Array]
    # The log density of y when its mean is y, given the dispersion. A quasi family has none.
    saturated: Callable[[Array, float], Array] | None = None
    dispersed: bool = True
    # The responses that are refused, and R's words for them.
    refuses: Callable[[Array], Array] | None = None
    complaint: str = ""
    # Whether a response can sit on the edge of `means`, and so pull an estimate to infinity.
    reaches_edge: bool = False


def _y_log_ratio(y: Array, mu: Array) -> Array:
    """y log(y / mu), which is 0 where y is. Several times faster than `xlogy`."""
    return y * np.log(y / mu + (y == 0))


def poisson_peak(y: Array | float) -> Array:
    """log(y^y e^-y / y!). For large y, Stirling's series avoids the cancellation."""
    large = np.maximum(y, 100.0)
    series = -0.5 * np.log(2 * np.pi * large) - (1 - 1 / (30 * large * large)) / (12 * large)
    return np.where(np.less(y, 100), xlogy(y, y) - y - gammaln(np.add(y, 1)), series)


def binary_deviance(y: Array, mu: Array) -> Array:
    """The binomial's unit deviance when y is 0 or 1, with one logarithm in place of two."""
    chance = (1.0 - y) - mu
    return -2.0 * np.log(np.abs(chance, chance), chance)


def _gamma_deviance(y: Array, mu: Array) -> Array:
    return 2 * ((y - mu) / mu - np.log(np.where(y == 0, 1, y) / mu))


GAUSSIAN = ResponseDistribution(
    means=REALS,
    variance=np.ones_like,
    unit_deviance=lambda y, mu: (y - mu) ** 2,
    start=lambda y, _: y,
    saturated=lambda y, dispersion: np.full_like(y, -0.5 * np.log(2 * np.pi * dispersion)),
)
BINOMIAL = ResponseDistribution(
    means=UNIT,
    variance=lambda mu: mu * (1.0 - mu),
    unit_deviance=lambda y, mu: 2 * (_y_log_ratio(y, mu) + _y_log_ratio(1 - y, 1 - mu)),
    start=lambda y, trials: (trials * y + 0.5) / (trials + 1),
    saturated=lambda y, _: np.zeros_like(y),
    dispersed=False,
    refuses=lambda y: (y < 0) | (y > 1),
    complaint="y values must be 0 <= y <= 1",
    reaches_edge=True,
)
POISSON = ResponseDistribution(
    means=POSITIVE,
    variance=lambda mu: mu,
    unit_deviance=lambda y, mu: 2 * (_y_log_ratio(y, mu) - (y - mu)),
    start=lambda y, _: y + 0.1,
    saturated=lambda y, _: np.where(is_whole(y), poisson_peak(y), -np.inf),
    dispersed=False,
    refuses=lambda y: y < 0,
    complaint="negative values not allowed for the 'Poisson' family",
    reaches_edge=True,
)
GAMMA = ResponseDistribution(
    means=POSITIVE,
    variance=lambda mu: mu * mu,
    unit_deviance=_gamma_deviance,
    start=lambda y, _: y,
    saturated=lambda y, dispersion: poisson_peak(1 / dispersion) - np.log(dispersion * y),
    refuses=lambda y: y <= 0,
    complaint="non-positive values not allowed for the 'Gamma' family",
)
INVERSE_GAUSSIAN = ResponseDistribution(
    means=REALS,
    variance=lambda mu: mu * mu * mu,
    unit_deviance=lambda y, mu: (y - mu) ** 2 / (y * mu * mu),
    start=lambda y, _: y,
    saturated=lambda y, dispersion: -0.5 * np.log(2 * np.pi * dispersion * y**3),
    refuses=lambda y: y <= 0,
    complaint="positive values only are allowed for the 'inverse.gaussian' family",
)


def negative_binomial_distribution(theta: float) -> ResponseDistribution:
    """Counts with variance mu + mu^2 / theta."""

    def saturated(y: Array, _: float) -> Array:
        # The density is written with three log-factorials. `poisson_peak(k)` is k log k - k
        # - log k!, so taking them from it avoids a difference of large numbers.
        return poisson_peak(y) + poisson_peak(theta) - poisson_peak(y + theta) - np.log1p(y / theta)

    return replace(
        POISSON,
        variance=lambda mu: mu + mu * mu / theta,
        unit_deviance=lambda y, mu: (
            2
            * (y * np.log(np.maximum(1, y) / mu) - (y + theta) * np.log1p((y - mu) / (mu + theta)))
        ),
        start=lambda y, _: y + (y == 0) / 6,
        saturated=saturated,
        dispersed=True,
        complaint="negative values not allowed for the negative binomial family",
    )


def power_distribution(power: float) -> ResponseDistribution:
    """Tweedie's moments: the variance is mu^power, times a dispersion to estimate."""

    def integrate(exponent: float, mu: Array, y: Array) -> Array:
        """The integral of t^(exponent - 1) from mu to y."""
        return np.log(y / mu) if exponent == 0 else (y**exponent - mu**exponent) / exponent

    def unit_deviance(y: Array, mu: Array) -> Array:
        # At zero the first term vanishes, and so it may be computed at any other place.
        lifted = _lift_zeros(y)
        second = integrate(2 - power, mu, lifted if power == 2 else y)
        return 2 * (y * integrate(1 - power, mu, lifted) - second)

    moments = ResponseDistribution(
        means=POSITIVE if power else REALS,
        variance=lambda mu: mu**power,
        unit_deviance=unit_deviance,
        start=lambda y, _: _lift_zeros(y),
        reaches_edge=0 < power < 2,
    )
    if power <= 0:
        return moments
    refused = "non-positive" if power > 2 else "negative"
    return replace(
        moments,
        refuses=lambda y: y <= 0 if power > 2 else y < 0,
        complaint=f"{refused} values not allowed when the variance is mu^{power:g}",
    )


def _lift_zeros(y: Array) -> Array:
    return y + 0.1 * (y == 0)


def without_likelihood(distribution: ResponseDistribution) -> ResponseDistribution:
    """The same moments, times a dispersion to estimate."""
    complaint = distribution.complaint.replace("'Poisson'", "'quasiPoisson'")
    return replace(distribution, saturated=None, dispersed=True, complaint=complaint)


def _make_quasi(distribution: ResponseDistribution, **changes: object) -> ResponseDistribution:
    lifted = {"start": lambda y, _: _lift_zeros(y), "refuses": None} | changes
    return replace(without_likelihood(distribution), **lifted)  # type: ignore[arg-type]


QUASI_DISTRIBUTIONS = {
    "constant": without_likelihood(GAUSSIAN),
    "mu(1-mu)": _make_quasi(BINOMIAL, start=lambda y, _: y.clip(0.001, 0.999)),
    "mu": _make_quasi(POISSON),
    "mu^2": _make_quasi(GAMMA, unit_deviance=lambda y, mu: np.maximum(_gamma_deviance(y, mu), 0)),
    "mu^3": _make_quasi(INVERSE_GAUSSIAN, means=POSITIVE),
}


def is_whole(x: Array, tolerance: float = 1e-7) -> Array:
    return np.abs(x - np.rint(x)) <= tolerance * np.maximum(1, np.abs(x))
