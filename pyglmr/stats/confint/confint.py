"""Confidence intervals for coefficients, and the table of odds ratios."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from pyglmr.base.summary import summary
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, inform, match_arg, suggestion
from pyglmr.core.departures import SEPARATION
from pyglmr.core.values import frame, matrix, named, nullable, unpack
from pyglmr.core.vector import Array
from pyglmr.fitting.safeguards import announce_separation
from pyglmr.printing.numbers import format_number, format_numbers
from pyglmr.printing.rounding import to_decimals
from pyglmr.printing.style import marked
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.confint.interpolation import crossings
from pyglmr.stats.confint.profile_likelihood import Profiler
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.summary_glm import estimated_dispersion


def positions_among(names: Any, chosen: Any, argument: str) -> Array:
    """The positions from 0 of coefficients given by name, or by position from 1."""
    known, vector = list(names), unpack(chosen)
    if chosen is None:
        return np.arange(len(known))
    if vector.kind == "character":
        for name in set(vector.data) - set(known):
            raise PyglmrError(f"'{argument}': no coefficient '{name}'{suggestion(name, known)}")
        return np.array([known.index(name) for name in vector.data], int)
    if vector.kind == "logical":
        return np.flatnonzero(np.resize(vector.data, len(known)))
    numbers = vector.floats()
    if len(numbers) and (numbers < 0).all():
        return np.setdiff1d(np.arange(len(known)), -numbers.astype(int) - 1)
    for number in numbers[~((numbers >= 1) & (numbers <= len(known)))]:
        raise PyglmrError(
            f"'{argument}': no coefficient {number:g}; they are numbered from 1 to {len(known)}"
        )
    return numbers.astype(int) - 1


def tails(level: float) -> Array:
    if not 0 < level < 1:
        raise PyglmrError(f"'level' must lie between 0 and 1, as 0.95 does: got {level}")
    return np.array([(1 - level) / 2, 1 - (1 - level) / 2])


def _percentages(level: float) -> list[str]:
    texts = format_numbers(100 * tails(level), digits=3, scipen=100)
    return [f"{text.strip()} %" for text in texts]


def wald_bounds(model: Model, positions: Array, quantiles: Array) -> Array:
    """NaN for aliased coefficients."""
    errors = np.sqrt(estimated_dispersion(model) * model.fit.cholesky.variances)
    bounds = model.fit.beta[:, None] + errors[:, None] * quantiles
    bounds[model.aliased] = np.nan
    return bounds[positions]


def usual_bounds(model: Model, positions: Array, level: float, rao: bool = False) -> Array:
    """By profile for a glm, and by Student's t for a linear model."""
    if not isinstance(model, Glm):
        return wald_bounds(model, positions, stdtrit(model.df_residual, tails(level)))
    cutoffs, bounds = ndtri(tails(level)), np.full((len(positions), 2), np.nan)
    rows = np.flatnonzero(~model.aliased[positions])
    if SEPARATION.active and model.separated:
        announce_separation(model.infinite)
    profiles = Profiler(model, (1 - level) / 4, rao).profiles(positions[rows].tolist())
    for row, profile in zip(rows, profiles, strict=True):
        bounds[row] = crossings(profile.values, profile.statistics, cutoffs)
    return bounds


def labelled_bounds(model: Model, positions: Array, bounds: Array, level: float) -> pd.DataFrame:
    aliased = np.repeat(model.aliased[positions, None], 2, axis=1)
    return matrix(bounds, model.column_names[positions], _percentages(level), aliased)


@mirrors("stats", "confint", in_formula=True, returns="doubles", also_in=("MASS",))
def confint(object: Any, parm: Any = None, level: float = 0.95, *, test: str = "LRT") -> Any:
    """Intervals for the coefficients `parm`, given by name or position; by default, all.

    For a glm they invert the profile of `test`, "LRT" or "Rao"; a bound that the profile does
    not reach is NA, and a single interval is a vector, as in R.
    """
    model = fitted_model(object, "confint")
    positions = positions_among(model.column_names, parm, "parm")
    rao = match_arg(test, ("LRT", "Rao")[: 1 + isinstance(model, Glm)], "test") == "Rao"
    if not isinstance(model, Glm):
        return labelled_bounds(model, positions, usual_bounds(model, positions, level), level)
    labels = [f"{format_number(share)} %" for share in to_decimals(100 * tails(level), 1)]
    inform("Waiting for profiling to be done...")
    bounds = usual_bounds(model, positions, level, rao)
    if len(bounds) == 1:
        return named(nullable(bounds[0]), labels)
    return matrix(bounds, model.column_names[positions], labels, np.isnan(bounds))


@mirrors("stats", "confint.default", in_formula=True, returns="doubles")
def confint_default(object: Any, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    """Wald's intervals: each estimate, give or take a normal quantile of standard errors."""
    model = fitted_model(object, "confint_default")
    positions = positions_among(model.column_names, parm, "parm")
    return labelled_bounds(
        model, positions, wald_bounds(model, positions, ndtri(tails(level))), level
    )


def coefficient_table(model: Model) -> Array:
    """The four columns of `summary`, with NaN for aliased coefficients."""
    return np.where(model.aliased[:, None], np.nan, summary(model).table)


@mirrors("questionr", "odds.ratio", in_formula=True)
def odds_ratios(x: Any, level: float = 0.95, *, method: str | None = None) -> pd.DataFrame:
    """Each coefficient's exponential, with its interval and the p-value of `summary`.

    They are odds ratios for the logit link, and rate or risk ratios for the log link.
    `method` is "profile", the default but for Firth's estimates, or "wald".
    """
    model = fitted_model(x, "odds_ratios")
    if not isinstance(model, Glm) or model.family.link not in ("logit", "log"):
        raise PyglmrError(
            f"exponentials are ratios only for the logit and log links, not {model.family.link}"
        )
    default = "wald" if model.method == "firth" else "profile"
    every, table = np.arange(model.problem.width), coefficient_table(model)
    if match_arg(method or default, ("profile", "wald"), "method") == "wald":
        bounds = wald_bounds(model, every, ndtri(tails(level)))
    else:
        inform("Waiting for profiling to be done...")
        bounds = usual_bounds(model, every, level)
    with np.errstate(over="ignore"):
        values = [np.exp(table[:, 0]), *np.exp(bounds).T, table[:, 3]]
    names = ["OR" if model.family.link == "logit" else "RR", *_percentages(level), "p"]
    columns = dict(zip(names, map(nullable, values), strict=True))
    return marked(frame(columns, model.column_names), r_class="odds.ratio")
