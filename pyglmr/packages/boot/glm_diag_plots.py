"""boot's `glm.diag.plots`."""

from __future__ import annotations

import numpy as np

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.core.lists import List
from pyglmr.graphics.devices import par
from pyglmr.graphics.lines_points import abline
from pyglmr.graphics.plot import plot
from pyglmr.packages.boot.glm_diag import glm_diag
from pyglmr.stats.distributions.functions import qnorm
from pyglmr.stats.distributions.ppoints import ppoints
from pyglmr.stats.model.classes import Glm
from pyglmr.stats.predict import predict
from pyglmr.stats.xy_coords import numbers


@mirrors("boot", "glm.diag.plots", invisible=True, effect="plot")
def glm_diag_plots(glmfit: Glm, glmdiag: List | None = None) -> None:
    """Plot the results of `glm_diag` in four panels: two of residuals, and two of influence.

    Dashed lines mark a large Cook's statistic and a large leverage, where some row passes them.
    """
    found = glm_diag(glmfit) if glmdiag is None else glmdiag
    jackknife, deviance, cook, hat = (numbers(found[name]) for name in ("res", "rd", "cook", "h"))
    if not np.isfinite([jackknife, deviance, cook]).all():
        raise Unsupported("glm_diag_plots where a row has no residual, as at a leverage of 1")
    n, odds = len(hat), hat / (1 - hat)
    high_cook, high_odds = np.array([8, 2 * glmfit.rank]) / np.float64(n - 2 * glmfit.rank)
    par(mfrow=(2, 2))
    plot(numbers(predict(glmfit)), jackknife, xlab="Linear predictor", ylab="Residuals")
    theory = numbers(qnorm(ppoints(n)))[deviance.argsort(kind="stable").argsort()]
    # boot has these two titles the wrong way round.
    plot(theory, deviance, xlab="Ordered deviance residuals", ylab="Quantiles of standard normal")
    abline(0, 1, lty=2)
    for x, title in ((odds, "h/(1-h)"), (np.arange(1, n + 1), "Case")):
        plot(x, cook, xlab=title, ylab="Cook statistic")
        if cook.min() <= high_cook <= cook.max():
            abline(h=high_cook, lty=2)
        if x is odds and odds.min() <= high_odds <= odds.max():
            abline(v=high_odds, lty=2)
    par(mfrow=(1, 1))
