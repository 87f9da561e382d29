"""Negative binomial counts, by their mean and `theta`."""

from __future__ import annotations

from typing import Any

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.stats.rng.draws import read_arguments, rgamma, rpois


@mirrors("MASS", "rnegbin", in_formula=True, effect="random", hints=("in order",))
def rnegbin(n: VectorLike, mu: VectorLike = None, theta: VectorLike = None) -> Any:
    """Draw `n` negative binomial counts with mean `mu` and variance `mu + mu**2 / theta`.

    Without `mu`, `n` holds the means. After `set_seed`, the draws are those that R makes.
    """
    if theta is None:
        raise PyglmrError("'theta' must be specified")
    count, mu, theta = read_arguments(n, mu=n if mu is None else mu, theta=theta)
    return rpois(count, mu * rgamma(count, theta) / theta)
