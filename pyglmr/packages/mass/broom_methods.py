"""broom's `tidy` and `glance` for MASS's negative binomial and ordinal models."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pyglmr.base.conditions.stop_warning import suppress_messages
from pyglmr.base.summary import summary
from pyglmr.core.values import nullable, unpack
from pyglmr.packages.broom.models import build_tibble, glance, tidy, tidy_columns
from pyglmr.packages.mass.glm_nb import NegativeBinomial
from pyglmr.packages.mass.polr import Polr
from pyglmr.stats.aic import aic, bic, log_lik
from pyglmr.stats.confint.confint import confint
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


@tidy.register
def tidy_polr(
    x: Polr, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> pd.DataFrame:
    """The cut points follow the coefficients, and have no interval."""
    estimates, errors, statistics = summary(x).coefficients.to_numpy().T
    to_scale = np.exp if exponentiate else np.array
    columns = {"term": np.array(x.parameter_names, object), "estimate": to_scale(estimates)}
    columns |= {"std.error": errors, "statistic": statistics}
    if conf_int:
        limits = suppress_messages(lambda: confint(x, level=conf_level))
        bounds = to_scale(unpack(limits).floats()).reshape(2, -1)
        padded = np.pad(bounds, ((0, 0), (0, len(x.cuts))), constant_values=np.nan)
        columns["conf.low"], columns["conf.high"] = map(nullable, padded)
    kinds = np.array(["coefficient", "scale"], object).repeat([len(x.beta), len(x.cuts)])
    return build_tibble(columns | {"coef.type": kinds})


@glance.register
def glance_polr(x: Polr) -> pd.DataFrame:
    row = {"edf": x.edf, "logLik": x.log_likelihood, "AIC": aic(x), "BIC": bic(x)}
    row |= {"deviance": x.deviance, "df.residual": x.df_residual, "nobs": x.nobs}
    return build_tibble({name: np.array([value]) for name, value in row.items()})
