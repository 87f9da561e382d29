"""Families: a distribution and a link, under R's names."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import exported, mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, suggestion
from pyglmr.core.result import Result, lines
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array
from pyglmr.fitting import deviances
from pyglmr.fitting.deviances import ResponseDistribution
from pyglmr.fitting.links import LINKS, Link

# R's `names()` of a family: those that all have, then those that depend on the family.
_PARTS = (
    *("family", "link", "linkfun", "linkinv", "variance", "dev.resids", "aic", "mu.eta"),
    *("initialize", "validmu", "valideta"),
)
_LAST_PARTS = {
    **dict.fromkeys(
        ("binomial", "poisson", "Gamma", "inverse.gaussian"), ("simulate", "dispersion")
    ),
    **dict.fromkeys(("gaussian", "quasibinomial", "quasipoisson"), ("dispersion",)),
    "quasi": ("varfun", "dispersion"),
}


@exported()
@dataclass(frozen=True, repr=False, eq=False)
class Family(Result):
    """The distribution of a response and the link of its mean, as `binomial()` and kin give."""

    family: str
    distribution: ResponseDistribution
    link_function: Link
    # The function and arguments that make it again, as functions do not pickle.
    recipe: tuple[Callable[..., Family], tuple[Any, ...]]

    r_class = ("family",)
    r_fields = ("family", "link")

    @property
    def r_names(self) -> tuple[str, ...]:
        return (*_PARTS, *_LAST_PARTS.get(self.family, ("simulate",)))

    @property
    def dispersion(self) -> Any:
        return pd.NA if self.distribution.dispersed or self.distribution.saturated is None else 1.0

    @property
    def link(self) -> str:
        return self.link_function.name

    @cached_property
    def is_binomial(self) -> bool:
        return self.family in ("binomial", "quasibinomial")

    @cached_property
    def always_valid(self) -> bool:
        """Whether every linear predictor gives a mean in the distribution's range."""
        return (
            self.distribution.means.covers(self.link_function.means)
            and self.link_function.domain.low < 0
        )

    @cached_property
    def fixed_weights(self) -> bool:
        """Whether the working weights are the same at every iteration."""
        return (self.family, self.link) in (("gaussian", "identity"), ("Gamma", "log"))

    def is_valid(self, eta: Array, mu: Array) -> bool:
        return self.always_valid or (
            self.link_function.domain.holds(eta) and self.distribution.means.holds(mu)
        )

    def working(
        self, y: Array, mu: Array, slope: Array, weights: Array | None
    ) -> tuple[Array, Array]:
        """The square roots of the working weights, up to their sign, and the working residuals."""
        variance = self.distribution.variance(mu)
        # A row of weight zero may have a mean out of range, and so a variance below zero.
        roots = (
            slope / np.sqrt(variance) if weights is None else slope * np.sqrt(weights / variance)
        )
        return roots, (y - mu) / slope

    def linkfun(self, mu: VectorLike) -> Any:
        """Turn means into linear predictors."""
        return _apply_to_items(self.link_function.forward, mu)

    def linkinv(self, eta: VectorLike) -> Any:
        """Turn linear predictors into means."""
        return _apply_to_items(lambda values: self.link_function.inverse(values)[0], eta)

    def mu_eta(self, eta: VectorLike) -> Any:
        """Give the derivative of the mean with respect to the linear predictor."""
        return _apply_to_items(lambda values: self.link_function.inverse(values)[1], eta)

    def variance(self, mu: VectorLike) -> Any:
        """Give the variance at each mean, for a dispersion of 1."""
        return _apply_to_items(self.distribution.variance, mu)

    def dev_resids(self, y: VectorLike, mu: VectorLike, wt: VectorLike) -> Any:
        """Each row's share of the deviance."""
        means, weights = unpack(mu).floats(), unpack(wt).floats()
        return _apply_to_items(
            lambda values: weights * self.distribution.unit_deviance(values, means), y
        )

    def validmu(self, mu: VectorLike) -> bool:
        """Tell whether every mean is in the range of the distribution."""
        return self.distribution.means.holds(unpack(mu).floats())

    def valideta(self, eta: VectorLike) -> bool:
        """Tell whether the link can invert every linear predictor."""
        values = unpack(eta).floats()
        return self.link_function.domain.holds(values) and (
            self.link != "inverse" or bool(values.all())
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self.recipe


def _apply_to_items(function: Callable[[Array], Array], x: VectorLike) -> Any:
    vector = unpack(x)
    with np.errstate(all="ignore"):
        return pack(vector.like(function(vector.floats()), vector.na))


@lines.register
def _family_lines(value: Family) -> list[str]:
    return ["", f"Family: {value.family} ", f"Link function: {value.link} ", ""]


def make_family(
    name: str,
    distribution: ResponseDistribution,
    maker: Callable[..., Family],
    link: Any,
    *more: Any,
) -> Family:
    if not isinstance(link, Link):
        if link not in LINKS:
            raise PyglmrError(
                f'link "{link}" not available for {name} family; '
                f"available links are {', '.join(f'‘{known}’' for known in LINKS)}"
            )
        link = LINKS[link]
    return Family(name, distribution, link, (maker, (link, *more)))


@mirrors("stats", "gaussian", in_formula=True)
def gaussian(link: str | Link = "identity") -> Family:
    """Make the normal family, for a continuous response of constant variance.

    Parameters
    ----------
    link
        The link's name, such as "identity", "log" or "inverse", or the result of `make_link` or
        `power`.

    Returns
    -------
    Family
        The value for the argument `family` of `glm`.

    Examples
    --------
    >>> m = r.glm("mpg ~ wt", r.gaussian("log"), r.data("mtcars"))
    >>> print(round(r.deviance(m), 3))
    213.527
    """
    return make_family("gaussian", deviances.GAUSSIAN, gaussian, link)


@mirrors("stats", "binomial", in_formula=True)
def binomial(link: str | Link = "logit") -> Family:
    """Make the binomial family, for successes and failures.

    The response is 0 or 1, a factor whose first level is failure, a proportion with its number of
    trials in `weights`, or `cbind(successes, failures)`.

    Parameters
    ----------
    link
        The link's name, such as "logit", "probit", "cloglog", "cauchit" or "log", or the result
        of `make_link` or `power`.

    Returns
    -------
    Family
        The value for the argument `family` of `glm`.

    Examples
    --------
    >>> m = r.glm("am ~ wt", r.binomial("probit"), r.data("mtcars"))
    >>> print(round(r.deviance(m), 3))
    19.199
    """
    return make_family("binomial", deviances.BINOMIAL, binomial, link)


@mirrors("stats", "poisson", in_formula=True)
def poisson(link: str | Link = "log") -> Family:
    """Make the Poisson family, for counts whose variance equals their mean.

    Parameters
    ----------
    link
        The link's name, such as "log", "identity" or "sqrt", or the result of `make_link` or
        `power`.

    Returns
    -------
    Family
        The value for the argument `family` of `glm`.

    Examples
    --------
    >>> m = r.glm("breaks ~ tension", r.poisson(), r.data("warpbreaks"))
    >>> print(round(r.deviance(m), 3))
    226.431
    """
    return make_family("poisson", deviances.POISSON, poisson, link)


@mirrors("stats", "Gamma", in_formula=True)
def Gamma(link: str | Link = "inverse") -> Family:
    """Make the gamma family, for positive amounts whose spread is proportional to their mean.

    The name has a capital because `gamma` is the mathematical function.

    Parameters
    ----------
    link
        The link's name, such as "inverse", "log" or "identity", or the result of `make_link` or
        `power`.

    Returns
    -------
    Family
        The value for the argument `family` of `glm`.

    Examples
    --------
    >>> m = r.glm("mpg ~ wt", r.Gamma("log"), r.data("mtcars"))
    >>> print(round(r.deviance(m), 3))
    0.567
    """
    return make_family("Gamma", deviances.GAMMA, Gamma, link)


@mirrors("stats", "inverse.gaussian", in_formula=True)
def inverse_gaussian(link: str | Link = "1/mu^2") -> Family:
    """Make the inverse gaussian family, for positive amounts whose variance grows as `mu ** 3`.

    Parameters
    ----------
    link
        The link's name, such as "1/mu^2", "inverse", "log" or "identity", or the result of
        `make_link` or `power`.

    Returns
    -------
    Family
        The value for the argument `family` of `glm`.

    Examples
    --------
    >>> m = r.glm("mpg ~ wt", r.inverse_gaussian("log"), r.data("mtcars"))
    >>> print(round(r.deviance(m), 3))
    0.032
    """
    return make_family("inverse.gaussian", deviances.INVERSE_GAUSSIAN, inverse_gaussian, link)


@mirrors("stats", "quasibinomial", in_formula=True)
def quasibinomial(link: str | Link = "logit") -> Family:
    """Make a family with the binomial's variance times a dispersion, which the fit estimates.

    The coefficients are those of `binomial`. The standard errors differ, and there is no AIC.

    Parameters
    ----------
    link
        The link's name, such as "logit", "probit", "cloglog", "cauchit" or "log", or the result
        of `make_link` or `power`.

    Returns
    -------
    Family
        The value for the argument `family` of `glm`.

    Examples
    --------
    >>> m = r.glm("am ~ wt", r.quasibinomial(), r.data("mtcars"))
    >>> print(round(r.deviance(m), 3))
    19.176
    """
    return make_family(
        "quasibinomial", deviances.without_likelihood(deviances.BINOMIAL), quasibinomial, link
    )


@mirrors("stats", "quasipoisson", in_formula=True)
def quasipoisson(link: str | Link = "log") -> Family:
    """Make a family for counts whose variance is their mean times an estimated dispersion.

    The coefficients are those of `poisson`. The standard errors differ, and there is no AIC.

    Parameters
    ----------
    link
        The link's name, such as "log", "identity" or "sqrt", or the result of `make_link` or
        `power`.

    Returns
    -------
    Family
        The value for the argument `family` of `glm`.

    Examples
    --------
    >>> m = r.glm("breaks ~ tension", r.quasipoisson(), r.data("warpbreaks"))
    >>> print(round(r.deviance(m), 3))
    226.431
    """
    return make_family(
        "quasipoisson", deviances.without_likelihood(deviances.POISSON), quasipoisson, link
    )


@mirrors("stats", "quasi", in_formula=True)
def quasi(link: str | Link = "identity", variance: str = "constant") -> Family:
    """Make a family from a link and a variance function alone, with no likelihood.

    Parameters
    ----------
    link
        The link's name, such as "identity", "log" or "logit", or the result of `make_link` or
        `power`.
    variance
        How the variance follows the mean: "constant", "mu(1-mu)", "mu", "mu^2" or "mu^3".

    Returns
    -------
    Family
        The value for the argument `family` of `glm`.

    Examples
    --------
    >>> m = r.glm("breaks ~ tension", r.quasi("log", "mu^2"), r.data("warpbreaks"))
    >>> print(round(r.deviance(m), 3))
    7.88
    """
    if not isinstance(variance, str):
        raise Unsupported("quasi takes one of R's five variances, not a function of your own")
    if (distribution := deviances.QUASI_DISTRIBUTIONS.get(variance.replace(" ", ""))) is None:
        known = ", ".join(f'"{name}"' for name in deviances.QUASI_DISTRIBUTIONS)
        raise PyglmrError(f"'variance' \"{variance}\" is invalid: possible values are {known}")
    return make_family("quasi", distribution, quasi, link, variance)


_BY_NAME = {
    maker.__name__: maker()
    for maker in (
        gaussian,
        binomial,
        poisson,
        Gamma,
        inverse_gaussian,
        quasibinomial,
        quasipoisson,
        quasi,
    )
}


def to_family(family: Any) -> Family:
    """A family, from itself, its name or its function."""
    if isinstance(family, str):
        if (known := _BY_NAME.get(family.replace(".", "_"))) is not None:
            return known
        hint = suggestion(family, _BY_NAME) or f"; the families are {', '.join(_BY_NAME)}"
        raise PyglmrError(f"'family' not recognized: '{family}'{hint}")
    made = family() if callable(family) else family
    if not isinstance(made, Family):
        raise PyglmrError(
            f"'family' not recognized: give a name such as \"binomial\", not {made!r}"
        )
    return made
