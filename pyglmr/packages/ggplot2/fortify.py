"""ggplot2's `fortify` of a fit."""

from __future__ import annotations

import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.core.values import frame
from pyglmr.formula.labelled import label_model_frame
from pyglmr.stats.accessors import fitted_model, residuals
from pyglmr.stats.influence.influence import cooks_distance, hatvalues, influence, rstandard
from pyglmr.stats.model.classes import Model
from pyglmr.stats.predict import predict


@mirrors("ggplot2", "fortify", returns="frame")
def fortify(model: Model) -> pd.DataFrame:
    """A fit's variables, with `.hat`, `.sigma`, `.cooksd`, `.fitted`, `.resid` and `.stdresid`."""
    fit = fitted_model(model, "fortify")
    rows = label_model_frame(fit.frame)
    if any(one.vector.dim for one in fit.frame.held.values()) or len(hatvalues(fit)) != len(rows):
        raise Unsupported(
            "fortify with a matrix among the variables, or rows left out: see augment"
        )
    added = {".hat": hatvalues(fit), ".sigma": influence(fit, do_coef=False)["sigma"]}
    added |= {".cooksd": cooks_distance(fit), ".fitted": predict(fit), ".resid": residuals(fit)}
    columns = {str(name): column for name, column in rows.items()}
    return frame(columns | added | {".stdresid": rstandard(fit)}, rows.index)
