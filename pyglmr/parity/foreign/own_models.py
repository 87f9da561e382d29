"""The adapter for pyglmr's own fits, which a port may use as it would any library's."""

from __future__ import annotations

import numpy as np

import pyglmr
from pyglmr.parity.foreign.adapters import Fit, adapter
from pyglmr.stats.model.classes import Model

_SUMMARY_MEASURES = (
    *("null.deviance", "df.null", "aic", "dispersion", "theta", "twologlik"),
    *("sigma", "r.squared", "adj.r.squared", "fstatistic"),
)


@adapter("pyglmr.Model")
def read_model(model: Model) -> Fit:
    summary = pyglmr.summary(model)
    table = summary.coefficients
    shown = (name for name in _SUMMARY_MEASURES if name in summary.r_fields)
    measures = {name: float(np.ravel(summary.field(name))[0]) for name in shown}
    measures |= {"deviance": pyglmr.deviance(model), "df.residual": pyglmr.df_residual(model)}
    family = pyglmr.family(model)
    return Fit(
        terms=list(table.index),
        estimates=table.iloc[:, 0],
        standard_errors=table.iloc[:, 1],
        p_values=table.iloc[:, 3],
        fitted=np.asarray(model.fitted_values, float),
        family=family.family,
        link=family.link,
        measures=measures,
    )
