"""`influence.measures`: every measure in one table, with the rows that stand out."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtri

from pyglmr.base.summary import summary
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.options import SETTINGS
from pyglmr.core.result import Result, lines
from pyglmr.core.values import frame, matrix, unpack
from pyglmr.core.vector import Array, Mask
from pyglmr.printing.abbreviate import abbreviate_names
from pyglmr.printing.console import write
from pyglmr.printing.numbers import format_numbers
from pyglmr.printing.rounding import to_decimals
from pyglmr.stats.influence.cases import Cases
from pyglmr.stats.influence.leverage import blank_infinite
from pyglmr.stats.model.call import ModelCall
from pyglmr.stats.model.classes import Model

_MEASURES = ["dffit", "cov.r", "cook.d", "hat"]


@dataclass(repr=False, eq=False)
class InfluenceMeasures(Result):
    call: ModelCall
    rows: pd.Index
    names: list[str]
    values: Array
    flags: Mask
    # R's NAs, in the rows that `na.exclude` left out.
    blank: Mask

    r_class = ("infl",)
    r_fields = ("infmat", "is.inf")

    @cached_property
    def infmat(self) -> pd.DataFrame:
        return matrix(self.values, self.rows, self.names, self.blank if self.blank.any() else None)

    @cached_property
    def is_inf(self) -> pd.DataFrame:
        """Whether each measure is past its usual bound; NA where it is undefined."""
        return matrix(self.flags, self.rows, self.names, np.isnan(self.values))


@mirrors("stats", "influence.measures", in_formula=True)
def influence_measures(model: Model) -> InfluenceMeasures:
    """Tabulate `dfbetas`, `dffits`, `covratio`, Cook's distances and leverages.

    Parameters
    ----------
    model
        A glm or a linear model.

    Returns
    -------
    InfluenceMeasures
        The table is `infmat`, and `is_inf` flags its large values. Its `summary` lists the flagged
        rows.

    Examples
    --------
    >>> m = r.lm("mpg ~ wt", r.data("mtcars"))
    >>> r.influence_measures(m).infmat["cook.d"].iloc[:2].round(4).tolist()
    [0.0133, 0.0017]
    """
    cases = Cases(model, "influence_measures")
    n, k = int(np.count_nonzero(cases.hat)), model.rank
    if n <= k:
        raise PyglmrError(
            f"too few cases i with h_ii > 0), n < k: {n} rows for {k} coefficients are too few"
        )
    with np.errstate(all="ignore"):
        ratios = (cases.sigma / cases.scale) ** (2 * k) / (1 - cases.hat)
    changes = cases.coefficient_changes(standardised=True)
    values = blank_infinite(
        np.vstack(
            [
                changes,
                cases.dffits(cases.placed_residuals()),
                ratios,
                cases.cooks_distances(),
                cases.hat,
            ]
        )
    )
    blank = np.zeros(values.shape, bool)
    if cases.excluded is not None:
        blank[k], blank[k + 2] = (
            cases.places[1],
            cases.excluded if cases.is_glm else cases.places[1],
        )
        values[blank] = np.nan
    # The bounds of Belsley, Kuh and Welsch (1980); Cook's is the median of F(k, n - k).
    bounds = [*[1] * k, 3 * np.sqrt(k / (n - k)), 3 * k / (n - k), fdtri(k, n - k, 0.5), 3 * k / n]
    sizes = np.abs(values)
    sizes[k + 1] = np.abs(1 - values[k + 1])
    columns = [
        "1_" if name == "(Intercept)" else name for name in model.column_names[~model.aliased]
    ]
    names = [f"dfb.{name}" for name in abbreviate_names(columns)] + _MEASURES
    flags = np.array(bounds) < sizes.T
    return InfluenceMeasures(model.call, cases.index, names, values.T, flags, blank.T)


def _title_lines(title: str, measures: InfluenceMeasures) -> list[str]:
    return [f"{title} of", f"\t {' '.join(measures.call.as_r())} :"]


@lines.register
def _measures_lines(measures: InfluenceMeasures, digits: int | None = None) -> list[str]:
    columns = dict(measures.infmat.items()) | {
        "inf": np.where(measures.flags.any(axis=1), "*", " ")
    }
    digits = max(3, SETTINGS.digits - 4) if digits is None else digits
    table = lines(frame(columns, measures.rows), digits=digits)
    return [*_title_lines("Influence measures", measures), "", *table]


@summary.register
def summary_measures(object: InfluenceMeasures, digits: int | None = None) -> Any:
    """Print the rows that some measure finds influential, and return their measures."""
    heading = _title_lines("Potentially influential observations", object)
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
