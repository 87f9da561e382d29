"""pscl's `pR2`: pseudo R-squared."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.values import named, nullable
from pyglmr.packages.lmtest.lrtest import INTERCEPT_ONLY, refit_on_same_rows
from pyglmr.printing.console import write
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.anova.refits import require_likelihood_fit
from pyglmr.stats.model.classes import Model


@mirrors("pscl", "pR2", in_formula=True)
def p_r2(object: Model) -> pd.Series:
    """Compute three pseudo R-squared, by comparing a model with its intercept alone.

    Parameters
    ----------
    object
        A fitted model.

    Returns
    -------
    Series
        The two log-likelihoods (`llh`, `llhNull`), twice their difference (`G2`), and the measures
        of McFadden, of Cox and Snell (`r2ML`) and of Nagelkerke (`r2CU`).

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> r.p_r2(r.glm("am ~ wt", family="binomial", data=mtcars))
    fitting null model for pseudo-r2
    llh         -9.588042
    llhNull    -21.614867
    G2          24.053648
    McFadden     0.556414
    r2ML         0.528425
    r2CU         0.713123
    dtype: float64
    """
    model = fitted_model(object, "p_r2")
    require_likelihood_fit(model)
    write(["fitting null model for pseudo-r2"])
    own, null = model.log_likelihood, refit_on_same_rows(model, INTERCEPT_ONLY).log_likelihood
    with np.errstate(all="ignore"):
        ratio, n = 2 * np.float64(own - null), model.census.rows
        cox_snell = -np.expm1(-ratio / n)
        values = [own, null, ratio, 1 - np.float64(own) / null, cox_snell]
        values.append(cox_snell / -np.expm1(2 * null / n))
    return named(nullable(np.array(values)), ["llh", "llhNull", "G2", "McFadden", "r2ML", "r2CU"])
