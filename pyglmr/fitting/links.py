"""Link functions. Their bounds are R's: they keep a mean off the edge of its range."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.result import Result
from pyglmr.core.vector import EPSILON, Array


@dataclass(frozen=True, slots=True)
class OpenInterval:
    """An open interval."""

    low: float = -inf
    high: float = inf

    def holds(self, x: Array) -> bool:
        return not x.size or bool(self.low < x.min() and x.max() < self.high)

    def covers(self, other: OpenInterval) -> bool:
        return self.low <= other.low and other.high <= self.high


REALS, POSITIVE, UNIT = OpenInterval(), OpenInterval(0), OpenInterval(0, 1)


@dataclass(frozen=True, repr=False)
class Link(Result):
    """`inverse` gives the mean and its derivative together, since they share their work."""

    name: str
    forward: Callable[[Array], Array]
    inverse: Callable[[Array], tuple[Array, Array]]
    means: OpenInterval = REALS
    domain: OpenInterval = REALS
    exponent: float | None = None

    r_class = ("link-glm",)
    r_fields = ("name",)

    def __repr__(self) -> str:
        return f"<{self.name} link>"

    def __reduce__(self) -> tuple[Any, ...]:
        return (make_link, (self.name,)) if self.exponent is None else (power, (self.exponent,))


def _invert_logit(eta: Array) -> tuple[Array, Array]:
    odds = np.exp(eta)
    if eta.size and np.maximum.reduce(size := np.abs(eta), None) > 30:
        far = np.nonzero(size > 30)
        odds[far] = np.where(eta[far] < 0, EPSILON, 1 / EPSILON)
    total = odds + 1.0
    mu = odds / total
    return mu, mu / total


def _invert_probit(eta: Array) -> tuple[Array, Array]:
    edge = -ndtri(EPSILON)
    density = np.exp(-0.5 * eta * eta) / np.sqrt(2 * np.pi)
    return ndtr(eta.clip(-edge, edge)), np.maximum(density, EPSILON)


def _invert_cauchit(eta: Array) -> tuple[Array, Array]:
    edge = 1 / (np.pi * EPSILON)
    mu = np.arctan2(1, -eta.clip(-edge, edge)) / np.pi
    return mu, np.maximum(1 / (np.pi * (1 + eta * eta)), EPSILON)


def _invert_cloglog(eta: Array) -> tuple[Array, Array]:
    hazard = np.exp(np.minimum(eta, 700))
    mu = (-np.expm1(-hazard)).clip(EPSILON, 1 - EPSILON)
    return mu, np.maximum(hazard * np.exp(-hazard), EPSILON)


def _invert_log(eta: Array) -> tuple[Array, Array]:
    mu = np.maximum(np.exp(eta), EPSILON)
    return mu, mu


LINKS = {
    link.name: link
    for link in (
        Link("logit", lambda mu: np.log(mu / (1.0 - mu)), _invert_logit, UNIT),
        Link("probit", ndtri, _invert_probit, UNIT),
        Link("cauchit", lambda mu: np.tan(np.pi * (mu - 0.5)), _invert_cauchit, UNIT),
        Link("cloglog", lambda mu: np.log(-np.log(1 - mu)), _invert_cloglog, UNIT),
        Link("identity", lambda mu: mu, lambda eta: (eta, np.ones_like(eta))),
        Link("log", np.log, _invert_log, POSITIVE),
        Link("sqrt", np.sqrt, lambda eta: (eta * eta, 2 * eta), POSITIVE, POSITIVE),
        Link("inverse", lambda mu: 1 / mu, lambda eta: (1 / eta, -1 / (eta * eta))),
        Link(
            "1/mu^2",
            lambda mu: 1 / (mu * mu),
            lambda eta: (1 / np.sqrt(eta), -0.5 / eta**1.5),
            POSITIVE,
            POSITIVE,
        ),
    )
}


@mirrors("stats", "make.link", in_formula=True)
def make_link(link: str) -> Link:
    """Give the link function of that name.

    Parameters
    ----------
    link
        "logit", "probit", "cauchit", "cloglog", "identity", "log", "sqrt", "inverse" or "1/mu^2".

    Returns
    -------
    Link
        The value for the argument `link` of a family.

    Examples
    --------
    >>> print(round(r.binomial(r.make_link("probit")).linkinv(1.96), 3))
    0.975
    """
    if not isinstance(link, str) or link not in LINKS:
        raise PyglmrError(f"‘{link}’ link not recognised: the links are {', '.join(LINKS)}")
    return LINKS[link]


@mirrors("stats", "power", in_formula=True)
def power(lambda_: float = 1) -> Link:
    """Make the link that raises the mean to a power.

    Parameters
    ----------
    lambda_
        The power. At zero or below, the link is the logarithm.

    Returns
    -------
    Link
        The value for the argument `link` of a family.

    Examples
    --------
    >>> m = r.glm("breaks ~ wool + tension", r.poisson(r.power(1 / 3)), r.data("warpbreaks"))
    >>> print(round(r.deviance(m), 3))
    211.945
    """
    if lambda_ <= 0 or lambda_ == 1:
        return LINKS["identity" if lambda_ == 1 else "log"]

    def inverse(eta: Array) -> tuple[Array, Array]:
        slope = eta ** (1 / lambda_ - 1) / lambda_
        return np.maximum(eta ** (1 / lambda_), EPSILON), np.maximum(slope, EPSILON)

    name = f"mu^{round(lambda_, 3):g}"
    return Link(name, lambda mu: mu**lambda_, inverse, POSITIVE, POSITIVE, lambda_)
