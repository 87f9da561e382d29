"""R's text for the results of this folder that are not plain tables."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.display import summary
from pyglmr.core.result import lines
from pyglmr.core.settings import SETTINGS
from pyglmr.core.values import frame, matrix, unpack
from pyglmr.models.methods.measures import InfluenceMeasures
from pyglmr.printing.console import write
from pyglmr.printing.numbers import format_numbers
from pyglmr.printing.rounding import to_decimals


def _of_call(title: str, measures: InfluenceMeasures) -> list[str]:
    return [f"{title} of", f"\t {' '.join(lines(measures.call))} :"]


@lines.register
def _measures_lines(measures: InfluenceMeasures, digits: int | None = None) -> list[str]:
    columns = dict(measures.infmat.items()) | {
        "inf": np.where(measures.flags.any(axis=1), "*", " ")
    }
    digits = max(3, SETTINGS.digits - 4) if digits is None else digits
    table = lines(frame(columns, measures.rows), digits=digits)
    return [*_of_call("Influence measures", measures), "", *table]


@summary.register
def summary_measures(object: InfluenceMeasures, digits: int | None = None) -> Any:
    """Print the rows that some measure finds influential, and return their measures."""
    heading = _of_call("Potentially influential observations", object)
    notable = object.flags.any(axis=1)
    if not notable.any():
        write([*heading, "NONE"])
        return np.empty(0)
    rows: pd.DataFrame = object.infmat[notable]
    digits = max(2, SETTINGS.digits - 5) if digits is None else digits
    vector = unpack(rows)
    texts = np.array(format_numbers(to_decimals(vector.data, digits), vector.na))
    marked = texts.reshape(rows.shape, order="F") + np.where(object.flags[notable], "_*", "")
    write([*heading, "", *lines(matrix(marked, rows.index, rows.columns), quote=False)])
    return rows
