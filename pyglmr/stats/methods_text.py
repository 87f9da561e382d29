"""R's text for the results of this folder that are not plain tables."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.summary import summary
from pyglmr.base.vectors.containers import entries
from pyglmr.core.options import SETTINGS
from pyglmr.core.result import lines
from pyglmr.core.values import frame, matrix, unpack
from pyglmr.packages.mass.glm_nb import NegativeBinomialSummary
from pyglmr.printing.coefficients import coefficient_lines
from pyglmr.printing.console import write
from pyglmr.printing.numbers import format_numbers
from pyglmr.printing.rounding import to_decimals
from pyglmr.stats.confint.profile import Profiles
from pyglmr.stats.influence.measures import InfluenceMeasures
from pyglmr.stats.model.qr import Qr
from pyglmr.stats.model.text import glm_summary_lines
from pyglmr.stats.model_matrix import Aliases, as_fraction
from pyglmr.stats.simulate import GammaShape


def _of_call(title: str, measures: InfluenceMeasures) -> list[str]:
    return [f"{title} of", f"\t {' '.join(measures.call.as_r())} :"]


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


@lines.register
def _negbin_summary_lines(fit: NegativeBinomialSummary, **options: Any) -> list[str]:
    places = max(2 - math.floor(math.log10(fit.se_theta)), 0) if 0 < fit.se_theta < math.inf else 0
    theta, error, likelihood = (
        format_numbers([to_decimals(value, decimals)], nsmall=places)[0]
        for value, decimals in ((fit.theta, places), (fit.se_theta, places), (fit.twologlik, 3))
    )
    return [
        *glm_summary_lines(fit, **options),
        *("", f"              Theta:  {theta} ", f"          Std. Err.:  {error} "),
        *([f"Warning while fitting theta: {fit.th_warn} "] if fit.th_warn else []),
        *("", f" 2 x log-likelihood:  {likelihood} "),
    ]


@lines.register("odds.ratio")
def _odds_ratio_lines(table: pd.DataFrame, **options: Any) -> list[str]:
    return coefficient_lines(table, has_Pvalue=True, **options)


@lines.register
def _qr_lines(value: Qr, **options: Any) -> list[str]:
    return [*lines(entries(value), **options), 'attr(,"class")', '[1] "qr"']


@lines.register
def _profile_lines(profiles: Profiles, **options: Any) -> list[str]:
    """R goes on to print the fit and its summary."""
    return lines(profiles.frames, **options)


@lines.register("glm.dose")
def _dose_lines(doses: pd.Series, **options: Any) -> list[str]:
    vector = unpack(doses)
    both = np.column_stack([vector.data, vector.attributes["SE"]])
    return lines(matrix(both, doses.index, ["Dose", "SE"]), **options)


@lines.register("fractions")
def _fraction_lines(table: pd.DataFrame) -> list[str]:
    texts = [str(as_fraction(number)) for number in table.to_numpy().ravel()]
    cells = np.array([text.rjust(max(map(len, texts))) for text in texts], object)
    return lines(matrix(cells.reshape(table.shape), table.index, table.columns), quote=False)


@lines.register
def _aliases_lines(aliases: Aliases) -> list[str]:
    found = [] if aliases.complete is None else ["Complete :", *lines(aliases.complete), ""]
    return ["Model :", *lines(aliases.model), "", *found]


@lines.register
def _shape_lines(shape: GammaShape, **options: Any) -> list[str]:
    return lines(matrix(np.array([[shape.alpha], [shape.se]]), ["Alpha:", "SE:"], [""]), **options)
