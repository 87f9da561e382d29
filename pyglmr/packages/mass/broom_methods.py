"""Where broom's `tidy` and `glance` treat a negative binomial model unlike other glms."""

from __future__ import annotations

import pandas as pd

from pyglmr.packages.broom.models import build_tibble, glance, tidy, tidy_columns
from pyglmr.packages.mass.glm_nb import NegativeBinomial
from pyglmr.stats.aic import log_lik
from pyglmr.stats.model.classes import Glm


@tidy.register
def tidy_negbin(
    x: NegativeBinomial,
    conf_int: bool = False,
    conf_level: float = 0.95,
    exponentiate: bool = False,
) -> pd.DataFrame:
    """An aliased coefficient has no row."""
    columns = tidy_columns(x, conf_int, conf_level, exponentiate)
    return build_tibble({name: values[~x.aliased] for name, values in columns.items()})


@glance.register
def glance_negbin(x: NegativeBinomial) -> pd.DataFrame:
    """The column `logLik` keeps its class, which changes how it prints."""
    table = glance.dispatch(Glm)(x)
    table["logLik"] = pd.Series([log_lik(x)], table.index, object)
    return table
