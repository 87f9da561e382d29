"""Covariances that allow for unequal variances (Zeileis 2004 and 2006)."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported, match_arg
from pyglmr.core.values import matrix
from pyglmr.core.vector import Array
from pyglmr.models import rowwise
from pyglmr.models.accessors import fitted_model
from pyglmr.models.engine.problem import Block

# What multiplies a row's squared residual, given its leverage and that over the mean leverage.
_INFLATIONS: dict[str, Callable[[Array, Array], Any]] = {
    "HC3": lambda hat, _: (1 - hat) ** -2.0,
    "HC": lambda *_: 1.0,
    "HC0": lambda *_: 1.0,
    "HC1": lambda hat, _: 1 / (1 - hat.mean()),
    "HC2": lambda hat, _: 1 / (1 - hat),
    "HC4": lambda hat, ratio: (1 - hat) ** -np.minimum(ratio, 4),
    "HC4m": lambda hat, ratio: (1 - hat) ** -(np.minimum(ratio, 1) + np.minimum(ratio, 1.5)),
    "HC5": lambda hat, ratio: (1 - hat) ** -(np.minimum(ratio, max(4, 0.7 * ratio.max())) / 2),
}


@mirrors("sandwich", "vcovHC")
def vcov_hc(x: Any, type: str = "HC3") -> pd.DataFrame:
    """The sandwich covariance of the coefficients; `type` is one of "HC0" to "HC5", or "HC4m"."""
    model = fitted_model(x, "vcov_hc")
    block, fit, kept = model.problem, model.fit, ~model.aliased
    if type == "const" or not isinstance(block, Block) or model.census.used < model.census.rows:
        raise Unsupported('vcov_hc of type "const", of a Dask fit, or with weights of zero')
    inflation = _INFLATIONS[match_arg(type, list(_INFLATIONS), "type")]
    hat = rowwise.leverages(block, fit.weights_at, fit.factor.inverse_root)
    scores = rowwise.working_weights(block, fit.weights_at) * rowwise.working_residuals(
        block, fit.beta
    )
    with np.errstate(all="ignore"):
        roots = scores * np.sqrt(inflation(hat, hat / hat.mean()))
    meat, bread = block.design.gram(roots, roots)[:-1, :-1], fit.factor.covariance[kept]
    names = model.column_names[kept]
    return matrix(bread @ meat @ bread.T, names, names)


@mirrors("sandwich", "sandwich")
def sandwich(x: Any, *, adjust: bool = False) -> pd.DataFrame:
    """`vcov_hc` of type "HC0", or of type "HC1" with `adjust`."""
    return vcov_hc(x, "HC1" if adjust else "HC0")
