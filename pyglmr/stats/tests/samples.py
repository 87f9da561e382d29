"""What a test is given: one or two samples, pairs, or a table, from vectors or from a formula."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.factors import drop_unused_levels, make_factor
from pyglmr.base.tables import table
from pyglmr.base.vectors.containers import Named, as_grid
from pyglmr.core.caller import CallSite
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.stats.tests.checks import check_same_length, levels_of, numbers, quote_labels
from pyglmr.stats.tests.formula_variables import is_formula, variables

# The text of a `data:` line. Reading the caller's source waits until it is printed.
Name = Callable[[], str]


@dataclass(frozen=True, slots=True)
class Samples:
    """Complete values. For paired samples, `x` holds the differences and `y` is None."""

    x: Array
    y: Array | None
    name: Name
    groups: tuple[str, ...] = ()


def _drop_missing(values: Array) -> Array:
    missing = np.isnan(values)
    return values[~missing] if missing.any() else values


def _name_both_samples(site: CallSite) -> Name:
    return lambda: f"{site.source('x')} and {site.source('y')}"


def refuse_formula_options(data: Any, subset: Any) -> None:
    if data is not None or subset is not None:
        raise PyglmrError("'data' and 'subset' need a formula, as in 'score ~ group'")


def read_samples(site: CallSite, x: Any, y: Any, paired: bool, data: Any, subset: Any) -> Samples:
    if is_formula(x):
        if paired:
            raise PyglmrError("cannot use 'paired' in formula method: pass the two vectors")
        return _split_by_group(variables(x, y if data is None else data, subset))
    refuse_formula_options(data, subset)
    first = numbers(x, "x")
    if y is None:
        if paired:
            raise PyglmrError("'y' is missing for paired test")
        return Samples(_drop_missing(first), None, lambda: site.source("x"))
    second = numbers(y, "y")
    if not paired:
        return Samples(_drop_missing(first), _drop_missing(second), _name_both_samples(site))
    check_same_length("'x' and 'y' must have the same length", x=len(first), y=len(second))
    refuse_reordered({"x": x, "y": y})
    return Samples(_drop_missing(first - second), None, _name_both_samples(site))


def _split_by_group(columns: dict[str, Vector]) -> Samples:
    if len(columns) not in (1, 2):
        raise PyglmrError("'formula' missing or incorrect: write it as 'score ~ group'")
    (name, response), *others = columns.items()
    values, described = numbers(response, name), " by ".join(columns)
    if not others:
        return Samples(_drop_missing(values), None, lambda: described)
    groups = make_factor(others[0][1])
    if (missing := np.isnan(values)).any():
        groups, values = groups.take(~missing), values[~missing]
    groups = drop_unused_levels(groups)
    if len(levels := levels_of(groups)) != 2:
        raise PyglmrError(
            f"grouping factor must have exactly 2 levels, but '{others[0][0]}' has "
            f"{len(levels)}: {quote_labels(levels)}"
        )
    x, y = (values.compress(groups.data == code) for code in (0, 1))
    return Samples(x, y, lambda: described, tuple(levels))


def read_pairs(site: CallSite, x: Any, y: Any, data: Any, subset: Any) -> tuple[Array, Array, Name]:
    """Two vectors of numbers, on the rows where both are known."""
    name = _name_both_samples(site)
    if is_formula(x):
        columns = variables(x, y if data is None else data, subset)
        if len(columns) != 2:
            raise PyglmrError("invalid formula: write it as '~ u + v'")
        (x, y), name = columns.values(), lambda: " and ".join(columns)
    else:
        refuse_formula_options(data, subset)
    refuse_reordered({"x": x, "y": y})
    u, v = numbers(x, "x"), numbers(y, "y")
    check_same_length("'x' and 'y' must have the same length", x=len(u), y=len(v))
    known = ~(np.isnan(u) | np.isnan(v))
    return u[known], v[known], name


def read_contingency_table(
    site: CallSite, x: Any, y: Any, keep_levels: bool = False
) -> tuple[Vector, Name]:
    """The counts in `x`, or else the table of `x` by `y` on the rows where both are known."""
    titles = [side.name if isinstance(side, Named) else None for side in (x, y)]
    x, y = (side.value if isinstance(side, Named) else side for side in (x, y))
    given = as_grid(x)
    if y is None or (len(given.dim or ()) == 2 and min(given.dim or ()) > 1):
        counts = numbers(given, "x")
        if not (np.isfinite(counts) & (counts >= 0)).all():
            raise PyglmrError("all entries of 'x' must be nonnegative and finite")
        return replace(given, data=given.data.copy()), lambda: site.source("x")
    refuse_reordered({"x": x, "y": y})
    rows, columns = make_factor(x), make_factor(y)
    check_same_length("'x' and 'y' must have the same length", x=len(rows), y=len(columns))
    crossed = unpack(table(rows, columns))
    grid, axes = crossed.grid(), crossed.dimnames or ()
    kept = [grid.any(axis=1 - side) | keep_levels for side in (0, 1)]
    if min(mask.sum() for mask in kept) < 2:
        raise PyglmrError("'x' and 'y' must have at least 2 levels")
    grid = grid[np.ix_(*kept)]
    titles = [_dimension_name(t or site.as_r(side)) for t, side in zip(titles, "xy", strict=True)]
    axes = tuple(pd.Index(a)[m].rename(t) for a, m, t in zip(axes, kept, titles, strict=True))
    return replace(
        crossed, data=grid.ravel("F"), dim=grid.shape, dimnames=axes
    ), _name_both_samples(site)


def _dimension_name(name: str) -> str:
    """R names a dimension after its argument, unless that is long."""
    return name if len(name) <= 30 else ""
