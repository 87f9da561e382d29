"""boot's diagnostics of a glm, after Davison and Snell (1991)."""

from __future__ import annotations

import numpy as np

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.core.lists import List
from pyglmr.fitting import rowwise
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.influence.cases import Cases
from pyglmr.stats.model.classes import Glm


@mirrors("boot", "glm.diag", returns="list")
def glm_diag(glmfit: Glm) -> List:
    """Give a glm's scaled residuals, Cook's statistics and leverages.

    Parameters
    ----------
    glmfit
        A glm.

    Returns
    -------
    List
        The jackknife residuals `res`, the standardised deviance and Pearson residuals `rd` and
        `rp`, then `cook`, the leverages `h`, and the scale `sd`. As in boot, the scale is estimated
        for the gaussian and Gamma families only, and is 1 for every other.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.glm_diag(m).h[:2].round(4).tolist()
    [0.1258, 0.1082]
    """
    model = fitted_model(glmfit, "glm_diag")
    cases = Cases(model, "glm_diag")
    if cases.excluded is not None:
        raise Unsupported('glm_diag of a fit with na_action="exclude": use "omit"')
    deviance, pearson = (
        model.per_row(kind, model.fit.beta)
        for kind in (rowwise.deviance_residuals, rowwise.pearson_residuals)
    )
    hat = np.zeros(len(pearson))
    hat[slice(None) if cases.shown is None else cases.shown] = cases.hat
    with np.errstate(all="ignore"):
        estimated = model.family.family in ("gaussian", "Gamma")
        sd = np.sqrt(pearson @ pearson / model.df_residual) if estimated else 1.0
        rd, rp = (residuals / sd / np.sqrt(1 - hat) for residuals in (deviance, pearson))
        jackknife = np.sign(deviance) * np.sqrt((deviance / sd) ** 2 + hat * rp**2)
        cook = hat * rp**2 / ((1 - hat) * model.rank)
    return List({"res": jackknife, "rd": rd, "rp": rp, "cook": cook, "h": hat, "sd": float(sd)})
