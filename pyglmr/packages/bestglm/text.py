"""R's text for the result of `bestglm`, and its summary."""

from __future__ import annotations

import numpy as np
from scipy.special import chdtrc

from pyglmr.base.summary import summary
from pyglmr.core.result import lines
from pyglmr.core.values import matrix
from pyglmr.packages.bestglm.bestglm import BestGlm
from pyglmr.printing.console import write
from pyglmr.stats.aov import aov
from pyglmr.stats.tests.htest import HTest


@lines.register(BestGlm)
def _best_glm_lines(found: BestGlm) -> list[str]:
    model = found.best_model
    if (found.model_report["NumDF"] > 1).any():
        # Whatever the family, bestglm then shows the analysis of variance of a linear model.
        table = summary(aov(model.terms.formula, model.call.spec.data))
    else:
        table = summary(model).coefficients
    return [*found.title.split("\n"), "Best Model:", *lines(table)]


@summary.register(BestGlm)
def _summary_best_glm(object: BestGlm) -> None:
    """It prints the test of the best model against the null one, under bestglm's own labels."""
    model, report = object.best_model, object.model_report
    engine = "leaps" if report["LEAPSQ"] else "glm" if report["glmQ"] else "lm"
    algorithm = f"{object.title.splitlines()[0]}-{engine}"
    null_deviance, null_df = report["NullModel"]
    table = np.array([[model.df_residual, model.deviance], [null_df, null_deviance]])
    df, statistic = table[1] - table[0]
    write(
        [f"Fitting algorithm:  {algorithm}", "Best Model:" if df else "Best model is null model!"]
    )
    if not df:
        return
    write(lines(matrix(table, ["Null Model", "Full Model"], ["df", "deviance"])))
    test = HTest(
        statistic={"X": statistic},
        parameter={"df": df},
        p_value=chdtrc(df, statistic),
        method="likelihood-ratio test - GLM",
        data_name=f"H0: Null Model vs. H1: Best Fit {algorithm}",
    )
    write(lines(test))
