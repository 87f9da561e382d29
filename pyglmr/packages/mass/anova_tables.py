"""The tables of MASS's class `Anova`: likelihood ratio tests, and the path of a search."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.result import lines
from pyglmr.core.values import frame, nullable
from pyglmr.core.vector import Array
from pyglmr.formula.notation import code
from pyglmr.printing.frames import column_texts
from pyglmr.printing.items import label_texts
from pyglmr.printing.layout import matrix_lines
from pyglmr.printing.style import marked
from pyglmr.stats.anova.tables import after_blank, chisq_tail, response_name, whole
from pyglmr.stats.generics import FittedModel


def compare_likelihoods(
    models: Sequence[FittedModel],
    columns: dict[str, Any],
    likelihoods: Array,
    df_title: str,
    subject: str,
    tested: bool = True,
) -> pd.DataFrame:
    """Each model against the one before. `likelihoods` holds twice each log-likelihood."""
    df = after_blank(-np.diff([model.df_residual for model in models]))
    statistics = after_blank(np.diff(likelihoods))
    tails = np.where(df == 0, statistics <= 0, chisq_tail(statistics, df))
    table = {
        "Model": [code(model.terms.formula.right) for model in models],
        **columns,
        "Test": ["", *(f"{number} vs {number + 1}" for number in range(1, len(models)))],
        df_title: whole(np.rint(df)),
        "LR stat.": nullable(statistics),
        # MASS subtracts from 1, so what is below 1e-16 prints as 0.
        "Pr(Chi)": nullable(1 - (1 - tails)),
    }
    if not tested:
        del table["Pr(Chi)"]
    responses = dict.fromkeys(f"Response: {response_name(model)}" for model in models)
    heading = [f"Likelihood ratio tests of {subject}\n", *responses]
    return marked(frame(table), r_class="Anova", heading=heading)


@lines.register("Anova")
def _path_lines(table: pd.DataFrame, digits: int | None = None) -> list[str]:
    heading = [line for text in table.attrs.get("heading", ()) for line in text.split("\n")]
    columns = [
        np.where(column.isna(), "", column_texts(column, digits)).tolist()
        for _, column in table.items()
    ]
    return heading + matrix_lines(columns, label_texts(table.index), label_texts(table.columns))
