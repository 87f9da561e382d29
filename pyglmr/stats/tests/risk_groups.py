"""Hosmer and Lemeshow's groups of rising risk, which `hoslem.test` and `logitgof` share."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from pyglmr.base.arithmetic.quantile_types import quantiles
from pyglmr.base.cut import cut
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.departures import Departure
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.stats.tests.checks import (
    check_probabilities,
    check_same_length,
    describe_positions,
    levels_of,
    number,
    numbers,
    quote_labels,
    refuse,
)

MOST_GROUPS = 100_000


def check_groups(g: Any) -> None:
    if number(g, "g") < 2:
        raise PyglmrError(f"Argument g must be at least 2. It is {g}.")
    if g > MOST_GROUPS:
        raise PyglmrError(f"'g' may ask for at most {MOST_GROUPS:,} groups")


def read_events(outcome: Vector, name: str, departure: Departure) -> Array:
    """The outcomes as 0 and 1."""
    if outcome.missing.any():
        refuse(f"'{name}' is missing {describe_positions(outcome.missing)}")
    if outcome.kind == "factor":
        if len(levels := levels_of(outcome)) != 2:
            refuse(
                f"'{name}' must have two levels, not {len(levels)}: {quote_labels(levels)}",
                departure,
            )
        events = outcome.floats()
    else:
        events = numbers(outcome, name)
        if (other := (events != 0) & (events != 1) & ~outcome.missing).any():
            refuse(
                f"'{name}' must hold 0 and 1, or be a factor of two levels, but has other values "
                f"{describe_positions(other)} ({events[other][0]:g})",
                departure,
            )
    if len(events) and events.min() == events.max():
        refuse(f"'{name}' has one class only: the test needs both outcomes")
    return events


def cut_risk_groups(risks: Array, g: int, name: str) -> Vector:
    if (missing := np.isnan(risks)).any():
        raise PyglmrError(
            "missing values and NaN's not allowed if 'na.rm' is FALSE: "
            f"'{name}' is missing {describe_positions(missing)}"
        )
    shares = np.minimum(np.arange(int(g) + 1) * (1 / g), 1)
    bounds = np.unique(quantiles(risks, shares)) if len(risks) else risks
    if len(bounds) < 2:
        raise PyglmrError(
            f"invalid number of intervals: '{name}' has too few distinct values for the groups"
        )
    return unpack(cut(risks, bounds, include_lowest=True))


def sum_by_group(groups: Vector, columns: Any) -> Array:
    codes, size = groups.data.astype(np.intp), len(levels_of(groups))
    return np.column_stack([np.bincount(codes, column, size) for column in columns])


def tabulate_binary(
    events: Array, risks: Array, g: int, names: tuple[str, str]
) -> tuple[Vector, Array, Array]:
    lengths = dict(zip(names, (len(events), len(risks)), strict=True))
    check_same_length("variable lengths differ (found for 'cutyhat')", **lengths)
    check_probabilities(risks, f"'{names[1]}'")
    groups = cut_risk_groups(risks, g, names[1])
    totals = sum_by_group(groups, (1 - events, events, 1 - risks, risks))
    if not totals.any(axis=1).all():
        refuse(
            f"'{names[1]}' has too few distinct values for {g} groups, "
            "so that some are empty: lower g"
        )
    return groups, totals[:, :2], totals[:, 2:]


def chi_squared_fields(observed: Array, expected: Array, df: float) -> dict[str, Any]:
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = float(((observed - expected) ** 2 / expected).sum())
    if df < 0:
        refuse("the fitted values have too few distinct values for the groups: the df is negative")
        warn("NaNs produced")
    lost = np.isnan(observed).any()
    # R subtracts the lower tail from 1, so that its p-values below 1e-16 are zero.
    p = 0.0 if df == 0 and statistic > 0 else 1 - (1 - chdtrc(df, statistic))
    return {
        "statistic": pack(Vector(np.array([statistic]), np.array([lost]), pd.Index(["X-squared"]))),
        "parameter": {"df": float(df)},
        "p_value": pd.NA if lost else p,
    }


def as_xtabs(values: Array, groups: Vector, prefix: str) -> Any:
    axes = (
        pd.Index(levels_of(groups), name="cutyhat"),
        pd.Index([f"{prefix}0", f"{prefix}1"], name=""),
    )
    flat = values.ravel("F")
    table = Vector(flat, np.isnan(flat), dim=values.shape, dimnames=axes)
    table.attributes = {"class": "xtabs"}
    return pack(table)
