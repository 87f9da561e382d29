"""A family: a distribution and a link, with the parts that R's families have."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.result import Result, lines
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array
from pyglmr.fitting.deviances import ResponseDistribution
from pyglmr.fitting.links import Link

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
_TWEEDIE_PARTS = (
    *("family", "variance", "dev.resids", "aic", "link", "linkfun", "linkinv", "mu.eta"),
    *("initialize", "validmu", "valideta"),
)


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
        if self.family == "Tweedie":
            return _TWEEDIE_PARTS
        return (*_PARTS, *_LAST_PARTS.get(self.family, ("simulate",)))

    @property
    def arguments(self) -> dict[str, Any]:
        """The arguments of the function that makes it, by name."""
        maker, arguments = self.recipe
        return dict(inspect.signature(maker).bind(*arguments).arguments)

    @property
    def states_dispersion(self) -> bool:
        """Whether it tells R if its dispersion is known. MASS's and statmod's families do not."""
        return self.family in _LAST_PARTS

    @property
    def varfun(self) -> str | None:
        """The name of a quasi family's variance."""
        return self.arguments.get("variance")

    @property
    def dispersion(self) -> Any:
        if not self.states_dispersion:
            return None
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

    def aic(
        self,
        y: VectorLike,
        n: VectorLike = None,
        mu: VectorLike = None,
        wt: VectorLike = 1,
        dev: float | None = None,
    ) -> Any:
        """The AIC of the means `mu`, less twice the number of coefficients. NA for a quasi family.

        `n` is a binomial's numbers of trials, `wt` the prior weights and `dev` the deviance.
        """
        # The likelihoods are computed on blocks of rows, which hold a family.
        from pyglmr.fitting.likelihood import compute_family_aic

        if self.distribution.saturated is None:
            return pd.NA
        responses, trials, means, weights = (unpack(one).floats() for one in (y, n, mu, wt))
        if {len(means), len(weights), len(trials) or 1} - {1, len(responses)}:
            raise PyglmrError("'n', 'mu' and 'wt' must each have one item, or as many as 'y'")
        deviance = np.sum(self.dev_resids(responses, means, weights)) if dev is None else dev
        return float(compute_family_aic(self, responses, trials, means, weights, float(deviance)))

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
