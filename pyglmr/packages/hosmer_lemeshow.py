"""Hosmer and Lemeshow's tests of fit."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from pyglmr.base.arithmetic.quantile_types import quantiles
from pyglmr.base.cut import cut
from pyglmr.base.factors import factored
from pyglmr.base.vectors.containers import as_grid
from pyglmr.base.vectors.keys import inverse, stable_order
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.collation import collate
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.departures import HOSLEM_CODES, OUTCOME_COLUMNS, UNUSABLE_INPUT, Departure
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import frame, pack, unpack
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
from pyglmr.stats.tests.htest import HTest

MOST_GROUPS = 100_000
_SMALL_CELL = (
    "At least one cell in the expected frequencies table is < 1. "
    "Chi-square approximation may be incorrect."
)


@mirrors("ResourceSelection", "hoslem.test")
def hoslem_test(x: Any, y: Any, g: int = 10) -> HTest:
    """Compare outcomes `x` with fitted probabilities `y`, in `g` groups of rising risk."""
    site, outcome = CallSite("x", "y"), unpack(x)
    refuse_reordered({"x": x, "y": y})
    _check_groups(g)
    # R computes 1 - x on a factor, which is NA, and counts its codes from 1.
    lost = outcome.kind == "factor" and not HOSLEM_CODES.active
    if lost:
        warn("‘-’ not meaningful for factors")
    events = outcome.floats() + 1 if lost else _events(outcome, "x", HOSLEM_CODES)
    if outcome.kind == "factor" and not lost:
        HOSLEM_CODES.announce(f"The event is the level '{levels_of(outcome)[1]}'; R gives NA")
    groups, observed, expected = _binary_tables(events, numbers(y, "y"), g, ("x", "y"))
    if lost:
        observed[:, 0] = np.nan
    filled = int(np.count_nonzero(expected.sum(axis=1)))
    if filled < 2:
        raise PyglmrError(
            "The number of bins led to negative df. 'y' has too few distinct values for the groups."
        )
    if filled < g:
        warn("The data did not allow for the requested number of bins.")
    return HTest(
        **_verdict(observed, expected, filled - 2),
        method="Hosmer and Lemeshow goodness of fit (GOF) test",
        data_name=lambda: f"{site.source('x')}, {site.source('y')}",
        observed=lambda: _xtabs(observed, groups, "y"),
        expected=lambda: _xtabs(expected, groups, "yhat"),
    )


@mirrors("generalhoslem", "logitgof")
def logitgof(obs: Any, exp: Any, g: int = 10, ord: bool = False) -> HTest:
    """The test for two outcomes or, if `exp` has a column per outcome, for several."""
    site = CallSite("obs", "exp")
    refuse_reordered({"obs": obs, "exp": exp})
    fitted = as_grid(exp)
    _check_groups(g)
    if fitted.dim is None or len(fitted.dim) == 1:
        kind, fields = "binary", _binary(unpack(obs), numbers(fitted, "exp"), g)
    else:
        kind, fields = "ordinal" if ord else "multinomial", _several(factored(obs), fitted, g, ord)
    verdict = {name: fields.pop(name) for name in ("statistic", "parameter", "p_value")}
    return HTest(
        **verdict,
        method=f"Hosmer and Lemeshow test ({kind} model)",
        data_name=lambda: f"{site.source('obs')}, {site.source('exp')}",
        **fields,
    )


def _check_groups(g: Any) -> None:
    if number(g, "g") < 2:
        raise PyglmrError(f"Argument g must be at least 2. It is {g}.")
    if g > MOST_GROUPS:
        raise PyglmrError(f"'g' may ask for at most {MOST_GROUPS:,} groups")


def _events(outcome: Vector, name: str, departure: Departure) -> Array:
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


def _risk_groups(risks: Array, g: int, name: str) -> Vector:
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


def _totals(groups: Vector, columns: Any) -> Array:
    codes, size = groups.data.astype(np.intp), len(levels_of(groups))
    return np.column_stack([np.bincount(codes, column, size) for column in columns])


def _binary_tables(
    events: Array, risks: Array, g: int, names: tuple[str, str]
) -> tuple[Vector, Array, Array]:
    lengths = dict(zip(names, (len(events), len(risks)), strict=True))
    check_same_length("variable lengths differ (found for 'cutyhat')", **lengths)
    check_probabilities(risks, f"'{names[1]}'")
    groups = _risk_groups(risks, g, names[1])
    totals = _totals(groups, (1 - events, events, 1 - risks, risks))
    if not totals.any(axis=1).all():
        refuse(
            f"'{names[1]}' has too few distinct values for {g} groups, "
            "so that some are empty: lower g"
        )
    return groups, totals[:, :2], totals[:, 2:]


def _verdict(observed: Array, expected: Array, df: float) -> dict[str, Any]:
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


def _xtabs(values: Array, groups: Vector, prefix: str) -> Any:
    axes = (
        pd.Index(levels_of(groups), name="cutyhat"),
        pd.Index([f"{prefix}0", f"{prefix}1"], name=""),
    )
    flat = values.ravel("F")
    table = Vector(flat, np.isnan(flat), dim=values.shape, dimnames=axes)
    table.attributes = {"class": "xtabs"}
    return pack(table)


def _check_cells(expected: Array, rows: int, g: int) -> None:
    if (expected < 1).any():
        warn(_SMALL_CELL)
    if rows < g:
        warn(f"Not possible to compute {g:g} rows. There might be too few observations.")


def _differences(observed: Array, expected: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.abs(observed - expected) / np.sqrt(expected)


def _binary(outcome: Vector, risks: Array, g: int) -> dict[str, Any]:
    miscoded = outcome.kind != "character" and (outcome.floats() > 1).any()
    events = outcome.floats() if miscoded else _events(outcome, "obs", UNUSABLE_INPUT)
    groups, observed, expected = _binary_tables(events, risks, g, ("obs", "exp"))
    _check_cells(expected, len(expected), g)
    if miscoded:
        raise PyglmrError(
            "Observed or expected values < 0. Check that observed and fitted values entered "
            "correctly. With one column of probabilities, 'obs' is 0 and 1, or has two levels."
        )
    return _verdict(observed, expected, len(expected) - 2) | {
        "observed": lambda: _xtabs(observed, groups, "y"),
        "expected": lambda: _xtabs(expected, groups, "yhat"),
        "stddiffs": lambda: _xtabs(_differences(observed, expected), groups, "y"),
    }


def _several(outcome: Vector, fitted: Vector, g: int, ordinal: bool) -> dict[str, Any]:
    risks = numbers(fitted, "exp").reshape(fitted.dim or -1, order="F")
    levels, count = levels_of(outcome), risks.shape[1]
    check_same_length("arguments imply differing number of rows", obs=len(outcome), exp=len(risks))
    check_same_length("'exp' needs a column for each outcome", obs=len(levels), exp=count)
    for name, missing in (("obs", outcome.missing), ("exp", np.isnan(risks).any(axis=1))):
        if missing.any():
            raise PyglmrError(f"'{name}' is missing {describe_positions(np.asarray(missing))}")
    check_probabilities(risks.ravel("F"), "'exp'")
    if ordinal:
        groups = unpack(
            cut(
                inverse(stable_order(risks @ np.arange(1.0, count + 1))) + 1, g, include_lowest=True
            )
        )
    else:
        groups = _risk_groups(1 - risks[:, 0], g, "exp")
    axis = fitted.dimnames[1] if fitted.dimnames else None
    titles = [f"V{j + 1}" for j in range(count)] if axis is None else [str(t) for t in axis]
    titles = [title or f"V{j + 1}" for j, title in enumerate(titles)]
    counts = _totals(groups, (outcome.data == code for code in range(count))).astype(np.int64)
    filled = np.flatnonzero(counts.any(axis=1))
    observed = dict(zip(levels, counts[filled].T, strict=True))
    expected = dict(zip(titles, _totals(groups, risks.T)[filled].T, strict=True))
    seen = np.column_stack([observed[level] for level in collate(levels)])
    due = np.column_stack([expected[title] for title in _partners(levels, titles)])
    _check_cells(due, len(filled), g)
    df = (len(filled) - 2) * (count - 1) + (count - 2 if ordinal else 0)
    rows = {"cutyhats": pd.Categorical.from_codes(filled, levels_of(groups))}
    gaps = dict(zip(collate(levels), _differences(seen, due).T, strict=True))
    return _verdict(seen, due, df) | {
        "observed": lambda: frame(rows | _by_name(observed)),
        "expected": lambda: frame(rows | _by_name(expected)),
        "stddiffs": lambda: frame(_by_name(gaps)),
    }


def _by_name(columns: dict[str, Array]) -> dict[str, Any]:
    return {f"y_{name}": columns[name] for name in collate(columns)}


def _partners(levels: list[str], titles: list[str]) -> list[str]:
    """The column of probabilities that goes with each outcome, in the outcomes' sorted order."""
    in_order = [titles[levels.index(level)] for level in collate(levels)]
    if OUTCOME_COLUMNS.active and set(levels) != set(titles) and in_order != collate(titles):
        OUTCOME_COLUMNS.announce(
            f"The columns of 'exp' stand for {quote_labels(levels)}, in that order"
        )
        return in_order
    return collate(titles)
