"""MASS's standardised and studentised residuals."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.stats.accessors import fitted_model, residuals
from pyglmr.stats.influence.influence import hatvalues
from pyglmr.stats.model.classes import Glm, Model


@mirrors("MASS", "stdres")
def stdres(object: Model) -> pd.Series:
    """Pearson's residuals over their standard errors. The dispersion is estimated in any family."""
    model = fitted_model(object, "stdres")
    if model.census.used < model.census.rows or model.frame.na_action == "exclude":
        raise Unsupported('stdres and studres with weights of zero, or with na_action="exclude"')
    if isinstance(model, Glm):
        errors = model.residuals * np.sqrt(model.weights)
    else:
        errors = residuals(model, "pearson")
    return errors / np.sqrt((errors**2).sum() / model.df_residual * (1 - hatvalues(model)))


@mirrors("MASS", "studres")
def studres(object: Model) -> pd.Series:
    """As `stdres`, but with the dispersion of a fit that lacks the row."""
    standard, df = stdres(object), object.df_residual
    return standard / np.sqrt((df - standard**2) / (df - 1))
