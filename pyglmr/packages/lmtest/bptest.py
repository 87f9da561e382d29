"""lmtest's `bptest`: a test of constant variance for linear models."""

from __future__ import annotations

import numpy as np
from scipy.special import chdtrc

from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Lm
from pyglmr.stats.tests.htest import HTest


@mirrors("lmtest", "bptest")
def bptest(formula: Lm, *, studentize: bool = True) -> HTest:
    """Test whether a linear model's variance is constant, by Breusch and Pagan's test.

    Parameters
    ----------
    formula
        A fit from `lm`, with no weights or offset. The parameter has R's name, but takes no
        formula.
    studentize
        Whether to use Koenker's form, which does not assume normal errors.

    Returns
    -------
    HTest
        The chi-squared test. A small p-value says that the variance moves with the predictors.

    Examples
    --------
    >>> cars = r.data("cars")
    >>> r.bptest(r.lm("dist ~ speed", data=cars)).p_value
    BP    0.072972
    dtype: float64
    """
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
        method="studentized Breusch-Pagan test" if studentize else "Breusch-Pagan test",
        p_value={"BP": chdtrc(model.rank - 1, statistic)},
        data_name=lambda: site.source("formula"),
    )
