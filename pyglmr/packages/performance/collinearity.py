"""performance's `check_collinearity`: variance inflation factors, with their intervals."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtri

from pyglmr.core.attributes import SUBCLASS, as_attrs
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported, inform
from pyglmr.core.result import lines
from pyglmr.core.values import frame
from pyglmr.packages.car.vif import inflation_factors
from pyglmr.printing.text import align_texts
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Model

_BOUNDS = ["VIF_CI_low", "VIF_CI_high", "Tolerance_CI_low", "Tolerance_CI_high"]
_GRADES = {"Low": (0, 5), "Moderate": (5, 10), "High": (10, np.inf)}


@mirrors("performance", "check_collinearity", "multicollinearity")
def check_collinearity(x: Model, ci: float = 0.95) -> pd.DataFrame:
    """Grade the terms of a model by how much collinearity inflates their variance.

    Parameters
    ----------
    x
        A fit with an intercept, two terms or more, and no aliased coefficient.
    ci
        The level of the intervals (Marcoulides and Raykov 2019).

    Returns
    -------
    DataFrame
        For each `Term`, its `VIF`, which is generalized if it has several columns, the `SE_factor`
        by which its standard error grows, and its `Tolerance`.

    Examples
    --------
    >>> m = r.lm("mpg ~ wt + hp + disp", data=r.data("mtcars"))
    >>> r.check_collinearity(m)["VIF"].round(2).tolist()
    [4.84, 2.74, 7.32]
    """
    model = fitted_model(x, "check_collinearity")
    terms = model.terms
    if len(terms.terms) < 2 or not terms.intercept or model.aliased.any():
        raise Unsupported(
            "check_collinearity needs an intercept, two terms, and no aliased coefficient"
        )
    vif, n, k = inflation_factors(model), model.observation_count, model.rank
    if np.isclose(vif, 1, 0, 1e-10).any():
        raise Unsupported("check_collinearity of a term that is orthogonal to the others: see vif")
    has_interactions = any(len(term) > 1 for term in terms.terms)
    wide = [term for term, width in zip(terms.terms, model.layout.widths, strict=True) if width > 1]
    if any(has_interactions or term[0] not in model.frame.factors for term in wide):
        raise Unsupported(
            "check_collinearity of terms of several columns, other than factors in a model with no "
            "interaction: see vif"
        )
    if has_interactions:
        inform(
            "Model has interaction terms. VIFs might be inflated.\n"
            "  Try to center the variables used for the interaction, or check\n"
            "  multicollinearity among predictors of a model without interaction terms."
        )
    with np.errstate(all="ignore"):
        explained = 1 - 1 / vif
        # performance's standard error of each term's R-squared, carried to the scale of its logit.
        error = (1 + explained) / explained * (n - k - 1) / np.sqrt((n**2 - 1) * (n + 3))
        reach = ndtri((1 + ci) / 2) * error
        low, high = (1 / (1 - expit(logit(explained) + side * reach)) for side in (-1, 1))
    columns = {"Term": np.array(terms.term_labels, object), "VIF": vif}
    columns |= {"VIF_CI_low": low, "VIF_CI_high": high}
    columns["SE_factor"] = vif ** (1 / (2 * np.array(model.layout.widths)))
    columns |= {"Tolerance": 1 / vif, "Tolerance_CI_low": 1 / high, "Tolerance_CI_high": 1 / low}
    table = frame(columns)
    parts = {"data": table[["Term", "VIF", "SE_factor"]], "CI": table[_BOUNDS]}
    table.attrs = as_attrs({"ci": ci, **parts})
    table.attrs[SUBCLASS] = ("check_collinearity", "see_check_collinearity")
    return table


def _write_numbers(values: pd.Series, least: float = 0.01) -> list[str]:
    return [f"{x:.2{'f' if least <= x < 1e5 else 'e'}}".replace("inf", "Inf") for x in values]


def _write_intervals(table: pd.DataFrame, name: str) -> list[str]:
    ends = (_write_numbers(table[f"{name}_CI_{side}"], 0) for side in ("low", "high"))
    low, high = (align_texts(one, "right") for one in ends)
    return [f"[{a}, {b}]" for a, b in zip(low, high, strict=True)]


@lines.register("check_collinearity")
def _collinearity_lines(table: pd.DataFrame) -> list[str]:
    level = f"{table.attrs['ci'] * 100:g}% CI"
    columns = {
        "Term": table["Term"].tolist(),
        "VIF": _write_numbers(table["VIF"]),
        f"VIF {level}": _write_intervals(table, "VIF"),
        "adj. VIF": _write_numbers(table["SE_factor"]),
        "Tolerance": _write_numbers(table["Tolerance"]),
        f"Tolerance {level}": _write_intervals(table, "Tolerance"),
    }
    text = ["# Check for Multicollinearity"]
    for grade, (least, most) in _GRADES.items():
        if (chosen := table["VIF"].between(least, most, "left").to_numpy()).any():
            part = frame(columns)[chosen]
            text += ["", f"{grade} Correlation", "", *lines(part, row_names=False)]
    return text
