"""generalhoslem's `logitgof`: Hosmer and Lemeshow's test for two outcomes or more."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.cut import cut
from pyglmr.base.factors import make_factor
from pyglmr.base.vectors.containers import as_grid
from pyglmr.base.vectors.keys import inverse, stable_order
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.collation import collate
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.departures import OUTCOME_COLUMNS, UNUSABLE_INPUT
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import frame, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.stats.tests.checks import (
    check_probabilities,
    check_same_length,
    describe_positions,
    levels_of,
    numbers,
    quote_labels,
)
from pyglmr.stats.tests.htest import HTest
from pyglmr.stats.tests.risk_groups import (
    as_xtabs,
    check_groups,
    chi_squared_fields,
    cut_risk_groups,
    read_events,
    sum_by_group,
    tabulate_binary,
)

_SMALL_CELL = (
    "At least one cell in the expected frequencies table is < 1. "
    "Chi-square approximation may be incorrect."
)


@mirrors("generalhoslem", "logitgof")
def logitgof(obs: VectorLike, exp: MatrixLike, g: int = 10, ord: bool = False) -> HTest:
    """Test the fit of a binary, multinomial or ordinal model, by Hosmer and Lemeshow's groups.

    Parameters
    ----------
    obs
        The outcomes.
    exp
        The fitted probabilities: a vector for two outcomes, or else a column for each outcome.
    g
        The number of groups.
    ord
        Whether the outcomes are ordered. Rows are then grouped by their expected rank.

    Returns
    -------
    HTest
        The chi-squared test, with each group's `observed` and `expected` counts and their
        standardised differences, `stddiffs`.

    Examples
    --------
    >>> birthwt = r.data("birthwt")
    >>> m = r.glm("low ~ age + lwt", family="binomial", data=birthwt)
    >>> print(round(r.logitgof(birthwt["low"], r.fitted(m), g=5).p_value, 4))
    0.716
    """
    site = CallSite("obs", "exp")
    refuse_reordered({"obs": obs, "exp": exp})
    fitted = as_grid(exp)
    check_groups(g)
    if fitted.dim is None or len(fitted.dim) == 1:
        kind, fields = "binary", _test_binary(unpack(obs), numbers(fitted, "exp"), g)
    else:
        kind, fields = (
            "ordinal" if ord else "multinomial",
            _test_multinomial(make_factor(obs), fitted, g, ord),
        )
    verdict = {name: fields.pop(name) for name in ("statistic", "parameter", "p_value")}
    return HTest(
        **verdict,
        method=f"Hosmer and Lemeshow test ({kind} model)",
        data_name=lambda: f"{site.source('obs')}, {site.source('exp')}",
        **fields,
    )


def _check_cells(expected: Array, rows: int, g: int) -> None:
    if (expected < 1).any():
        warn(_SMALL_CELL)
    if rows < g:
        warn(f"Not possible to compute {g:g} rows. There might be too few observations.")


def _standardise_differences(observed: Array, expected: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.abs(observed - expected) / np.sqrt(expected)


def _test_binary(outcome: Vector, risks: Array, g: int) -> dict[str, Any]:
    miscoded = outcome.kind != "character" and (outcome.floats() > 1).any()
    events = outcome.floats() if miscoded else read_events(outcome, "obs", UNUSABLE_INPUT)
    groups, observed, expected = tabulate_binary(events, risks, g, ("obs", "exp"))
    _check_cells(expected, len(expected), g)
    if miscoded:
        raise PyglmrError(
            "Observed or expected values < 0. Check that observed and fitted values entered "
            "correctly. With one column of probabilities, 'obs' is 0 and 1, or has two levels."
        )
    return chi_squared_fields(observed, expected, len(expected) - 2) | {
        "observed": lambda: as_xtabs(observed, groups, "y"),
        "expected": lambda: as_xtabs(expected, groups, "yhat"),
        "stddiffs": lambda: as_xtabs(_standardise_differences(observed, expected), groups, "y"),
    }


def _test_multinomial(outcome: Vector, fitted: Vector, g: int, ordinal: bool) -> dict[str, Any]:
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
        groups = cut_risk_groups(1 - risks[:, 0], g, "exp")
    axis = fitted.dimnames[1] if fitted.dimnames else None
    titles = [f"V{j + 1}" for j in range(count)] if axis is None else [str(t) for t in axis]
    titles = [title or f"V{j + 1}" for j, title in enumerate(titles)]
    counts = sum_by_group(groups, (outcome.data == code for code in range(count))).astype(np.int64)
    filled = np.flatnonzero(counts.any(axis=1))
    observed = dict(zip(levels, counts[filled].T, strict=True))
    expected = dict(zip(titles, sum_by_group(groups, risks.T)[filled].T, strict=True))
    seen = np.column_stack([observed[level] for level in collate(levels)])
    due = np.column_stack([expected[title] for title in _match_columns(levels, titles)])
    _check_cells(due, len(filled), g)
    df = (len(filled) - 2) * (count - 1) + (count - 2 if ordinal else 0)
    rows = {"cutyhats": pd.Categorical.from_codes(filled, levels_of(groups))}
    gaps = dict(zip(collate(levels), _standardise_differences(seen, due).T, strict=True))
    return chi_squared_fields(seen, due, df) | {
        "observed": lambda: frame(rows | _by_name(observed)),
        "expected": lambda: frame(rows | _by_name(expected)),
        "stddiffs": lambda: frame(_by_name(gaps)),
    }


def _by_name(columns: dict[str, Array]) -> dict[str, Any]:
    return {f"y_{name}": columns[name] for name in collate(columns)}


def _match_columns(levels: list[str], titles: list[str]) -> list[str]:
    """The column of probabilities that goes with each outcome, in the outcomes' sorted order."""
    in_order = [titles[levels.index(level)] for level in collate(levels)]
    if OUTCOME_COLUMNS.active and set(levels) != set(titles) and in_order != collate(titles):
        OUTCOME_COLUMNS.announce(
            f"The columns of 'exp' stand for {quote_labels(levels)}, in that order"
        )
        return in_order
    return collate(titles)
