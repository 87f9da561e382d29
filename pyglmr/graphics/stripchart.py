"""`stripchart`: the values of each group along a line."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.base.vectors.coercion import strings
from pyglmr.core.argument_types import FormulaLike, FrameLike, RValue, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.graphics.boxplot import read_groups
from pyglmr.graphics.lines_points import points
from pyglmr.graphics.marks import items
from pyglmr.graphics.plot import plot
from pyglmr.graphics.titles_legends import axis
from pyglmr.stats.rng.draws import runif
from pyglmr.stats.tests.formula_variables import is_formula
from pyglmr.stats.xy_coords import numbers


@mirrors("graphics", "stripchart", invisible=True, effect="plot", hints=("formula text",))
def stripchart(
    x: RValue | FormulaLike,
    data: FrameLike | None = None,
    *,
    method: str = "overplot",
    jitter: float = 0.1,
    vertical: bool = False,
    group_names: VectorLike = None,
    add: bool = False,
    pch: VectorLike = 0,
    col: VectorLike = "black",
    cex: float = 1,
    **par: Any,
) -> None:
    """Plot the values of a vector, of each item of a list, or of each group of "y ~ group".

    `method="jitter"` moves each point across by up to `jitter`, on R's random stream. `pch` and
    `col` have one item for each group. See `par` for the graphical parameters.
    """
    method = match_arg(method, ("overplot", "jitter", "stack"), "method")
    if method == "stack" or (data is not None and not is_formula(x)):
        raise Unsupported('stripchart has no method "stack", and takes `data` only with a formula')
    groups, titles = read_groups(x, (), data, None)
    values, count, order = [numbers(one) for one in groups], len(groups), -1 if vertical else 1
    if not add:
        margin = jitter * (5 if count == 1 else 2) if method == "jitter" else 0
        ends = [1 - margin, count + margin]
        if not np.isfinite(whole := np.concatenate([[], *values])).any():
            raise PyglmrError("invalid first argument: there is no value to plot")
        xs, ys = ([np.nanmin(whole), np.nanmax(whole)], ends)[::order]
        along, across = ("x", "y")[::order]
        look: dict[str, Any] = {f"{along}lab": titles.get("ylab", ""), f"{across}lab": ""}
        look[f"{across}axt"] = "n"
        plot(xs, ys, type="n", **look | par)
        if count > 1:
            names = strings(group_names) or groups.names or np.arange(1, count + 1)
            axis(1 if vertical else 2, np.arange(1, count + 1), names)
    symbols, colours = items(pch), items(col)
    for place, own in enumerate(values):
        spread = runif(len(own), -jitter, jitter) if method == "jitter" else np.zeros(len(own))
        xy = (own, place + 1 + spread)[::order]
        symbol, colour = symbols[place % len(symbols)], colours[place % len(colours)]
        points(xy[0], xy[1], pch=symbol, col=colour, cex=cex)
