"""statmod's Tweedie family."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, inform
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.fitting.deviances import power_distribution
from pyglmr.fitting.family import Family
from pyglmr.fitting.links import LINKS, Link
from pyglmr.printing.numbers import format_number

_VARIANCE_POWERS = {"gaussian": 0, "poisson": 1, "gamma": 2, "Gamma": 2, "inverse.gaussian": 3}
_LINK_POWERS = {"identity": 1, "log": 0, "inverse": -1}


@mirrors("statmod", "tweedie", in_formula=True)
def tweedie(var_power: float | str = 0, link_power: float | str | None = None) -> Family:
    """Make the Tweedie family, whose variance and link are both powers of the mean.

    With `var_power` between 1 and 2 the response is an amount that may be exactly zero, such as
    the yearly cost of an insurance policy. As in R, a fit has no likelihood and no AIC.

    Parameters
    ----------
    var_power
        The variance is a dispersion times `mu ** var_power`: 0 is the normal family, 1 Poisson's,
        2 the gamma and 3 the inverse gaussian.
    link_power
        The link is `mu ** link_power`, and 0 stands for the logarithm. The default is the
        canonical link, `1 - var_power`.

    Returns
    -------
    Family
        The value for the argument `family` of `glm`.

    Examples
    --------
    >>> m = r.glm("count ~ spray", r.tweedie(var_power=1.5, link_power=0), r.data("InsectSprays"))
    >>> print(round(r.deviance(m), 3))
    44.459
    """
    if link_power is not None:
        link_power = _read_power(link_power, "link.power", _LINK_POWERS)
    variance = _read_power(var_power, "var.power", _VARIANCE_POWERS)
    link = 1 - variance if link_power is None else link_power
    return Family(
        "Tweedie", power_distribution(variance), _make_link(link), (tweedie, (variance, link))
    )


def _read_power(given: float | str, argument: str, by_name: dict[str, int]) -> float:
    if isinstance(given, str) and given in by_name:
        inform(f"Setting {argument} = {by_name[given]}")
        return float(by_name[given])
    items = unpack(given).data
    if items.dtype.kind in "if" and len(items) == 1 and np.isfinite(items[0]):
        return float(items[0])
    raise PyglmrError(f"{argument} should be a number", detail=f"it is {given!r}")


def _make_link(power: float) -> Link:
    """Unlike `stats::power`, it takes a negative power, and bounds neither side."""
    name = f"mu^{format_number(power, 15)}"
    if power in (0, 1):
        return replace(LINKS["identity" if power else "log"], name=name)

    def inverse(eta: Array) -> tuple[Array, Array]:
        return eta ** (1 / power), eta ** (1 / power - 1) / power

    return Link(name, lambda mu: mu**power, inverse)
