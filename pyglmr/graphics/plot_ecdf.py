"""The steps of an empirical distribution function."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.graphics.canvas import start_plot
from pyglmr.graphics.devices import current, settings
from pyglmr.graphics.lines_points import abline, lines, points, segments
from pyglmr.graphics.plot import plot
from pyglmr.graphics.roles import Echo
from pyglmr.stats.ecdf import Ecdf
from pyglmr.stats.xy_coords import numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_POINTS = 1000


@plot.register(Ecdf)
def plot_ecdf(
    x: Ecdf,
    *,
    add: bool = False,
    verticals: bool = False,
    do_points: bool | None = None,
    col_01line: str = "gray70",
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    """`verticals` joins the steps, and `do_points` marks where each starts."""
    (low, high), margin = _choose_limits(x.knots, par.get("xlim"))
    knots = x.knots[(low - margin <= x.knots) & (x.knots <= high + margin)]
    edges = np.concatenate([[low - margin], knots, [high + margin]])
    heights = x((edges[:-1] + edges[1:]) / 2)
    titles = {"main": Echo(x.call_text), "xlab": "x", "ylab": "Fn(x)"}
    ax = current(ax) if add else start_plot(ax, [low, high], heights, settings(titles | par))
    stroke = {name: par[name] for name in ("col", "lty", "lwd") if name in par}
    segments(edges[:-1], heights, edges[1:], heights, ax=ax, **stroke)
    if len(knots) < _MOST_POINTS if do_points is None else do_points:
        marks: dict[str, Any] = {name: par[name] for name in ("col", "pch", "cex") if name in par}
        points(knots, heights[1:], ax=ax, pch=marks.pop("pch", 19), **marks)
    if verticals:
        segments(knots, heights[:-1], knots, heights[1:], ax=ax, **stroke)
    return abline(h=[0, 1], col=col_01line, lty=2, ax=ax)


@lines.register(Ecdf)
def _add_ecdf(x: Ecdf, *, ax: Axes | None = None, **par: Any) -> Axes:
    return plot_ecdf(x, add=True, ax=ax, **par)


def _choose_limits(knots: Array, xlim: Any) -> tuple[Array, float]:
    """The plot's range, and how far beyond it the steps are drawn."""
    if xlim is not None:
        return numbers(xlim), np.ptp(numbers(xlim))
    low, high = knots[[0, -1]]
    room = max(0.08 * (high - low), np.median(np.diff(knots))) if high > low else abs(low) / 16
    return np.array([low - room, high + room]), float(room)
