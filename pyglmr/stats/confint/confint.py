"""Confidence intervals for coefficients."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from pyglmr.base.summary import summary
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, inform, match_arg, suggestion
from pyglmr.core.departures import SEPARATION
from pyglmr.core.generics import generic
from pyglmr.core.values import matrix, named, nullable, unpack
from pyglmr.core.vector import Array
from pyglmr.fitting.safeguards import announce_separation
from pyglmr.printing.numbers import format_number, format_numbers
from pyglmr.printing.rounding import to_decimals
from pyglmr.stats.anova.penalised import find_penalised_bounds
from pyglmr.stats.anova.refits import is_firth
from pyglmr.stats.confint.interpolation import crossings
from pyglmr.stats.confint.profile_likelihood import (
    MOST_STEPS,
    STEPS_EXPECTED,
    Profiler,
    root_of_excess,
)
from pyglmr.stats.generics import FittedModel, ModelLike, require_model
from pyglmr.stats.model.classes import Glm, Lm, Model
from pyglmr.stats.summary_glm import estimated_dispersion, summary_lm


def positions_among(names: Any, chosen: Any, argument: str) -> Array:
    """The positions from 0 of coefficients given by name, or by position from 1."""
    known, vector = list(names), unpack(chosen)
    if chosen is None:
        return np.arange(len(known))
    if vector.kind == "character":
        if strays := [name for name in vector.data if name not in known]:
            name = strays[0]
            raise PyglmrError(f"'{argument}': no coefficient '{name}'{suggestion(name, known)}")
        return np.array([known.index(name) for name in vector.data], int)
    if vector.kind == "logical":
        return np.flatnonzero(np.resize(vector.data, len(known)))
    numbers = vector.floats()
    if len(numbers) and (numbers < 0).all():
        return np.setdiff1d(np.arange(len(known)), -numbers.astype(int) - 1)
    if len(outside := numbers[~((numbers >= 1) & (numbers <= len(known)))]):
        number = outside[0]
        raise PyglmrError(
            f"'{argument}': no coefficient {number:g}; they are numbered from 1 to {len(known)}"
        )
    return numbers.astype(int) - 1


def tails(level: float) -> Array:
    if not 0 < level < 1:
        raise PyglmrError(f"'level' must lie between 0 and 1, as 0.95 does: got {level}")
    return np.array([(1 - level) / 2, 1 - (1 - level) / 2])


def label_percentages(level: float) -> list[str]:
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
    if is_firth(model) and not rao:
        return find_penalised_bounds(model, positions, ndtri(tails(level)))
    cutoffs, bounds = ndtri(tails(level)), np.full((len(positions), 2), np.nan)
    rows = np.flatnonzero(~model.aliased[positions])
    if SEPARATION.active and model.separated:
        announce_separation(model.infinite)
    profiles = Profiler(model, (1 - level) / 4, rao).profiles(positions[rows].tolist())
    for row, profile in zip(rows, profiles, strict=True):
        bounds[row] = crossings(profile.values, profile.statistics, cutoffs)
    return bounds


def label_bounds(model: Model, positions: Array, bounds: Array, level: float) -> pd.DataFrame:
    aliased = np.repeat(model.aliased[positions, None], 2, axis=1)
    return matrix(bounds, model.column_names[positions], label_percentages(level), aliased)


@mirrors("stats", "confint", in_formula=True, returns="doubles", also_in=("MASS",))
@generic
def confint(
    object: ModelLike, parm: VectorLike = None, level: float = 0.95, *, test: str = "LRT"
) -> pd.DataFrame | pd.Series:
    """Give confidence intervals for a model's coefficients.

    Those of a glm or a `polr` come from the profile likelihood, and those of a linear model from
    Student's t. For Wald's intervals, use `confint_default`.

    Parameters
    ----------
    object
        A fitted model of any kind.
    parm
        The coefficients, by name or by position from 1. By default, all.
    level
        The confidence level.
    test
        For a glm, the statistic to profile: "LRT" or "Rao".

    Returns
    -------
    DataFrame or Series
        A row for each coefficient. As in R, a single profiled interval is a vector, and a bound
        that the profile does not reach is NA.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.confint(m, "wt").round(3).to_dict()
    {'2.5 %': -7.699, '97.5 %': -1.833}
    """
    match_arg(test, ("LRT",), "test")
    return confint_default(require_model(object, "confint"), parm, level)


@confint.register(Model)
def _confint_irls(
    object: Model, parm: VectorLike = None, level: float = 0.95, *, test: str = "LRT"
) -> pd.DataFrame | pd.Series:
    positions = positions_among(object.column_names, parm, "parm")
    if not isinstance(object, Glm):
        match_arg(test, ("LRT",), "test")
        return label_bounds(object, positions, usual_bounds(object, positions, level), level)
    rao = match_arg(test, ("LRT", "Rao"), "test") == "Rao"
    tails(level)
    inform("Waiting for profiling to be done...")
    bounds = usual_bounds(object, positions, level, rao)
    return label_profile_bounds(object.column_names[positions], bounds, level)


def confint_by_profile(
    model: FittedModel, parm: VectorLike, level: float, deviance_at: Callable[[int, float], float]
) -> pd.DataFrame | pd.Series:
    """For any model that can give its lowest deviance with one coefficient held at a value."""
    estimates, reach = model.coefficients, -ndtri(tails(level)[0] / 4)
    positions, bounds = positions_among(estimates.index, parm, "parm"), []
    inform("Waiting for profiling to be done...")
    strides = np.sqrt(np.diag(model.covariance.to_numpy())) * reach / STEPS_EXPECTED
    for j in positions:
        values, roots = [estimates.iloc[j]], [0.0]
        for side in (-1, 1):
            for step in range(1, MOST_STEPS + 1):
                values.append(values[0] + side * step * strides[j])
                roots.append(side * root_of_excess(deviance_at(j, values[-1]) - model.deviance))
                if abs(roots[-1]) >= reach:
                    break
        bounds.append(crossings(np.array(values), np.array(roots), ndtri(tails(level))))
    return label_profile_bounds(estimates.index[positions], np.reshape(bounds, (-1, 2)), level)


def label_profile_bounds(names: pd.Index, bounds: Array, level: float) -> pd.DataFrame | pd.Series:
    """As in R, a single interval is a vector."""
    labels = [f"{format_number(share)} %" for share in to_decimals(100 * tails(level), 1)]
    if len(bounds) == 1:
        return named(nullable(bounds[0]), labels)
    return matrix(bounds, names, labels, np.isnan(bounds))


@mirrors("stats", "confint.default", in_formula=True, returns="doubles")
def confint_default(
    object: ModelLike, parm: VectorLike = None, level: float = 0.95
) -> pd.DataFrame:
    """Give Wald's intervals: each estimate, give or take a normal quantile of standard errors.

    Parameters
    ----------
    object
        A fitted model of any kind.
    parm
        The coefficients, by name or by position from 1. By default, all.
    level
        The confidence level.

    Returns
    -------
    DataFrame
        A row for each coefficient, and a column for each bound.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.confint_default(m).round(3)
                 2.5 %  97.5 %
    (Intercept)  3.202  20.879
    wt          -6.839  -1.209
    """
    model = require_model(object, "confint_default")
    estimates = model.coefficients
    positions = positions_among(estimates.index, parm, "parm")
    if not isinstance(model, Model):
        errors = np.sqrt(np.diag(model.covariance.to_numpy()))[positions, None]
        bounds = estimates.to_numpy()[positions, None] + errors * ndtri(tails(level))
        return matrix(bounds, estimates.index[positions], label_percentages(level))
    return label_bounds(model, positions, wald_bounds(model, positions, ndtri(tails(level))), level)


def coefficient_table(model: Model) -> Array:
    """The four columns of `summary`, with NaN for aliased coefficients."""
    table = (summary_lm(model) if isinstance(model, Lm) else summary(model)).table
    return np.where(model.aliased[:, None], np.nan, table)
