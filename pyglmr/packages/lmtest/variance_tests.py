"""Tests of a model's variance."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.special import chdtrc

from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.values import unpack
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Glm, Lm
from pyglmr.stats.tests.htest import HTest, normal_tail


@mirrors("AER", "dispersiontest")
def dispersiontest(object: Any, trafo: Any = None, alternative: str = "greater") -> HTest:
    """Whether a Poisson model's variance is its mean (Cameron and Trivedi 1990).

    The alternative is `dispersion * mu`, or else `mu + alpha * trafo(mu)`; a number is a power.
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


@mirrors("lmtest", "bptest")
def bptest(formula: Any, *, studentize: bool = True) -> HTest:
    """Breusch and Pagan's test of a constant variance, for a fitted linear model."""
    site = CallSite("formula")
    if not isinstance(formula, Lm) or formula.weights is not None or formula.offset is not None:
        raise Unsupported("bptest takes a fitted linear model, with no weights or offset")
    model = fitted_model(formula, "bptest")
    if model.rank < 2:
        raise PyglmrError(
            "the auxiliary variance regression requires at least an intercept and a regressor"
        )
    squares = model.residuals.to_numpy() ** 2
    centred = squares - squares.mean()
    explained = np.sum((centred @ model.x.to_numpy() @ model.fit.cholesky.inverse_root) ** 2)
    statistic = explained / (np.mean(centred**2) if studentize else 2 * squares.mean() ** 2)
    return HTest(
        statistic={"BP": statistic},
        parameter={"df": model.rank - 1},
        method=f"{'studentized ' * bool(studentize)}Breusch-Pagan test",
        p_value={"BP": chdtrc(model.rank - 1, statistic)},
        data_name=lambda: site.source("formula"),
    )
