"""R's families, each made from its link."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, suggestion
from pyglmr.core.values import is_list
from pyglmr.fitting import deviances
from pyglmr.fitting.deviances import ResponseDistribution
from pyglmr.fitting.family import Family
from pyglmr.fitting.links import LINKS, Link


def make_family(
    name: str,
    distribution: ResponseDistribution,
    maker: Callable[..., Family],
    link: Any,
    *more: Any,
) -> Family:
    if is_list(link):
        raise Unsupported("a link made of your own functions: give a link's name, or power()")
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
        How the variance follows the mean: "constant", "mu(1-mu)", "mu", or a power such as "mu^2"
        or "mu^1.5". R itself has only the powers 2 and 3.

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
        raise Unsupported('quasi takes a variance by its name, such as "mu^1.5", not as a function')
    return make_family("quasi", _find_variance(variance), quasi, link, variance)


def _find_variance(variance: str) -> ResponseDistribution:
    name = variance.replace(" ", "")
    if name in deviances.QUASI_DISTRIBUTIONS:
        return deviances.QUASI_DISTRIBUTIONS[name]
    if power := re.fullmatch(r"mu\^(-?\d*\.?\d+)", name):
        return deviances.power_distribution(float(power[1]))
    raise PyglmrError(
        f"'variance' \"{variance}\" is invalid",
        detail='possible values are "constant", "mu(1-mu)", "mu" and powers such as "mu^1.5"',
    )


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
