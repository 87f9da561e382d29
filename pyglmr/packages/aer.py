"""AER's `dispersiontest`: a test of overdispersion for Poisson models."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.stats.model.classes import Glm
from pyglmr.stats.tests.htest import HTest, normal_tail


@mirrors("AER", "dispersiontest")
def dispersiontest(
    object: Glm,
    trafo: float | Callable[[Array], VectorLike] | None = None,
    alternative: str = "greater",
) -> HTest:
    """Test whether a Poisson model's variance is its mean (Cameron and Trivedi 1990).

    Parameters
    ----------
    object
        A fit from `glm` with the Poisson family.
    trafo
        The variance under the alternative is `mu + alpha * trafo(mu)`, where a number stands for
        that power of `mu`. By default it is `dispersion * mu`.
    alternative
        "greater" for overdispersion, "less" for underdispersion, or "two.sided".

    Returns
    -------
    HTest
        The z test, with the estimate of the dispersion or of `alpha`.

    Examples
    --------
    >>> warpbreaks = r.data("warpbreaks")
    >>> m = r.glm("breaks ~ wool + tension", family="poisson", data=warpbreaks)
    >>> r.dispersiontest(m).estimate
    dispersion    3.944448
    dtype: float64
    """
    site = CallSite("object")
    if not isinstance(object, Glm) or object.family.family != "poisson":
        raise PyglmrError("only Poisson GLMs can be tested")
    alternative = match_arg(alternative, ("greater", "two.sided", "less"), "alternative")
    y, mu = object.response.to_numpy(float), object.fitted_values.to_numpy()
    excess = ((y - mu) ** 2 - y) / mu
    shape = unpack(trafo(mu)).floats() if callable(trafo) else mu ** (1 if trafo is None else trafo)
    x = shape / mu
    alpha = x @ excess / (x @ x)
    z = alpha / np.sqrt(((excess - alpha * x) ** 2).sum() / (len(x) - 1) / (x @ x))
    name, null = ("dispersion", 1.0) if trafo is None else ("alpha", 0.0)
    titles = {"greater": "Overdispersion", "two.sided": "Dispersion", "less": "Underdispersion"}
    return HTest(
        statistic={"z": z},
        p_value=normal_tail(z, alternative),
        estimate={name: alpha + null},
        null_value={name: null},
        alternative=alternative,
        method=f"{titles[alternative]} test",
        data_name=lambda: site.source("object"),
    )
