"""R's text for a search, a cross-validation and a bootstrap."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pyglmr.core.result import lines
from pyglmr.printing.frames import column_texts
from pyglmr.printing.items import label_texts
from pyglmr.printing.layout import matrix_lines
from pyglmr.printing.numbers import format_number
from pyglmr.printing.rounding import to_decimals
from pyglmr.stats.model.classes import Model


def stage_lines(word: str, criterion: float, model: Model) -> list[str]:
    """What a trace says of each model on the path."""
    first, *others = model.terms.formula.deparsed()
    value = format_number(float(to_decimals(np.array([criterion]), 2)[0]))
    return [f"{word}:  AIC={value}", first, *others, ""]


@lines.register("Anova")
def _path_lines(table: pd.DataFrame, digits: int | None = None) -> list[str]:
    heading = [line for text in table.attrs.get("heading", ()) for line in text.split("\n")]
    columns = [
        np.where(column.isna(), "", column_texts(column, digits)).tolist()
        for _, column in table.items()
    ]
    return heading + matrix_lines(columns, label_texts(table.index), label_texts(table.columns))
