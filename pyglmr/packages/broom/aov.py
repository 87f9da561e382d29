"""broom's tables of an analysis of variance."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pyglmr.core.values import nullable
from pyglmr.packages.broom.models import build_tibble, glance, tidy
from pyglmr.stats.aov import Aov, tabulate_terms
from pyglmr.stats.model.classes import Lm

_NAMES = ("df", "sumsq", "meansq", "statistic", "p.value")


@tidy.register
def _tidy_aov(x: Aov) -> pd.DataFrame:
    columns, terms = tabulate_terms(x)
    numbers = zip(_NAMES, map(nullable, columns.values()), strict=False)
    return build_tibble({"term": np.array(terms, object), **dict(numbers)})


@glance.register
def _glance_aov(x: Aov) -> pd.DataFrame:
    row = glance.dispatch(Lm)(x)
    kept = ("logLik", "AIC", "BIC", "deviance", "nobs", "r.squared")
    return build_tibble({name: row[name] for name in kept})
