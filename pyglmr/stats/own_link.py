"""A link function of one's own, which R holds as a list of class "link-glm"."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NoReturn

import numpy as np

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import Unsupported
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.fitting.links import LINKS, Link

ItemFunction = Callable[[Array], VectorLike]


@dataclass(frozen=True, repr=False)
class OwnLink(Link):
    linkfun: ItemFunction = field(kw_only=True)
    linkinv: ItemFunction = field(kw_only=True)
    mu_eta: ItemFunction = field(kw_only=True)
    valideta: ItemFunction = field(kw_only=True)

    r_fields = ("linkfun", "linkinv", "mu.eta", "valideta", "name")  # type: ignore[assignment]

    def __reduce__(self) -> NoReturn:
        raise Unsupported(f"the link '{self.name}', your own, cannot be pickled")


def _apply(function: ItemFunction, values: Array) -> Array:
    """A fit hands over its rows in blocks, and those of several small fits side by side."""
    results = unpack(function(values.ravel())).floats()
    return np.broadcast_to(results, values.size).reshape(values.shape).copy()


@exported()
def own_link(
    linkfun: ItemFunction,
    linkinv: ItemFunction,
    mu_eta: ItemFunction,
    valideta: ItemFunction,
    name: str,
) -> Link:
    """Make a link from its functions, each of which must treat every row alike.

    Parameters
    ----------
    linkfun
        From means to linear predictors.
    linkinv
        From linear predictors to means.
    mu_eta
        The derivative of `linkinv`.
    valideta
        Whether the linear predictors are all allowed. A fit stops if they are not.
    name
        What is printed. It may not be that of one of R's links.

    Returns
    -------
    Link
        The value for the argument `link` of a family.

    Examples
    --------
    >>> link = r.own_link(r.qlogis, r.plogis, r.dlogis, lambda eta: True, "mine")
    >>> print(round(r.deviance(r.glm("am ~ wt", r.binomial(link), r.data("mtcars"))), 3))
    19.176
    """
    if name in LINKS:
        raise Unsupported(f"a link of one's own cannot be called '{name}'")
    if len(unpack(linkinv(np.ones(1)))) != 1:
        raise Unsupported("a link that differs from row to row, as with one exposure for each")

    def inverse(eta: Array) -> tuple[Array, Array]:
        if not unpack(valideta(eta.ravel())).data.all():
            raise Unsupported(f"the fit has left the domain of the link '{name}'")
        return _apply(linkinv, eta), _apply(mu_eta, eta)

    return OwnLink(
        name,
        lambda mu: _apply(linkfun, mu),
        inverse,
        linkfun=linkfun,
        linkinv=linkinv,
        mu_eta=mu_eta,
        valideta=valideta,
    )
