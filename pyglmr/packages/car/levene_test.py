"""car's `leveneTest`."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from pyglmr.core.argument_types import FormulaLike, FrameLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.values import unpack
from pyglmr.stats.anova.tables import tests_table, whole
from pyglmr.stats.tests.formula_variables import is_formula, variables
from pyglmr.stats.tests.variances import compare_means, split_into_groups


@mirrors("car", "leveneTest", hints=("formula text",))
def levene_test(
    y: VectorLike | FormulaLike,
    group: VectorLike | FrameLike = None,
    *,
    data: FrameLike | None = None,
) -> pd.DataFrame:
    """Test whether `y` spreads as far from its median in each `group`, or in "y ~ group"."""
    if is_formula(y):
        *_, grouping = variables(y, group if data is None else data, None).values()
        if grouping.kind in ("integer", "double"):
            raise PyglmrError(
                "Levene's test is not appropriate with quantitative explanatory variables."
            )
    elif unpack(group).levels is None:
        warn("coerced to factor.")
    samples, _ = split_into_groups(y, group, data, None)
    f, above, below = compare_means([np.abs(one - np.median(one)) for one in samples])
    columns = {"Df": whole([above, below]), "F value": [f, np.nan]}
    columns["Pr(>F)"] = [fdtrc(above, below, f), np.nan]
    title = "Levene's Test for Homogeneity of Variance (center = median)"
    return tests_table(columns, ["group", " "], [title])
