"""Scatter plot matrices, and surfaces."""

from __future__ import annotations

from collections.abc import Callable
from types import EllipsisType
from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.base.factors import as_factor
from pyglmr.base.pretty import pretty
from pyglmr.base.vectors.coercion import strings
from pyglmr.base.vectors.containers import entries
from pyglmr.core.argument_types import FormulaLike, FrameLike, MatrixLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import as_frame, is_frame, unpack
from pyglmr.core.vector import Array
from pyglmr.graphics.canvas import echo, font, join_lines, set_axis, start_plot
from pyglmr.graphics.colours import colours, heat_colors
from pyglmr.graphics.coordinates import variables
from pyglmr.graphics.devices import current, device, overlay, settings
from pyglmr.graphics.marks import draw_points, stroke
from pyglmr.stats.tests.formula_variables import is_formula
from pyglmr.stats.xy_coords import columns, numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_COLUMNS = 30


@mirrors("graphics", "pairs", invisible=True, effect="plot", dots="graphical")
def pairs(
    x: MatrixLike | FrameLike | FormulaLike,
    labels: VectorLike | FrameLike = None,
    panel: Callable[..., Any] | None = None,
    *,
    data: FrameLike | None = None,
    lower_panel: Callable[..., Any] | EllipsisType | None = ...,
    upper_panel: Callable[..., Any] | EllipsisType | None = ...,
    diag_panel: Callable[..., Any] | None = None,
    cex_labels: float | None = None,
    gap: float = 1,
    **par: Any,
) -> Figure:
    """Plot each column of `x` against each other on a page of its own, and return that figure.

    `panel(x, y)` draws in place of the points. `lower_panel` and `upper_panel` do so on one side of
    the diagonal, which None leaves blank, and `diag_panel(x)` draws on the diagonal.
    """
    if is_formula(x):
        x, labels = variables(x, labels if data is None else data), None if data is None else labels
    parts = entries(x) if is_frame(x) else None
    if parts and (
        words := [name for name, part in parts.items() if unpack(part).kind == "character"]
    ):
        x = as_frame(x).assign(**{name: as_factor(parts[name]) for name in words})
    count = len(values := columns(x))
    if not 2 <= count <= _MOST_COLUMNS:
        raise PyglmrError(f"'pairs' takes 2 to {_MOST_COLUMNS} columns, not {count}")
    own = parts.names if parts else (unpack(x).dimnames or (None, None))[1]
    names = strings(own if labels is None else labels) or [f"var {j + 1}" for j in range(count)]
    par, scale = settings(par), 0.66 if count > 2 else 0.83
    # The page is not one of the layout's, so its text does not shrink with that.
    figure, full = device().new_page(square=True), 1 / device().scale
    figure.set_layout_engine("none")
    top = 0.88 if "main" in par else 0.93
    margins = {"left": 0.07, "right": 0.93, "bottom": 0.07, "top": top}
    grid = figure.subplots(
        count, count, gridspec_kw=margins | {"wspace": 0.1 * gap, "hspace": 0.1 * gap}
    )
    figure.suptitle(join_lines(par.pop("main", "")), **font({"cex_main": 1.2 * full} | par, "main"))
    window = {name: par.pop(name) for name in ("xlim", "ylim", "log") if name in par}
    passed = {name: value for name, value in par.items() if name not in device().par}
    for (i, j), ax in np.ndenumerate(grid):
        painter = upper_panel if i < j else lower_panel
        if i != j and painter is None:
            ax.set_visible(False)
            continue
        start_plot(ax, values[j], values[i], window | {"axes": False, "frame_plot": True})
        outer = (
            i == count - 1 and j % 2 == 0,
            j == 0 and i % 2,
            i == 0 and j % 2,
            j == count - 1 and i % 2 == 0,
        )
        for side in np.flatnonzero(outer):
            set_axis(ax, int(side) + 1, {"cex_axis": scale * full})
        if i == j:
            if diag_panel is not None:
                diag_panel(values[i], **passed)
            fitting = min(2, 8 * figure.get_figwidth() / count / max(map(len, names)))
            height = 0.5 if diag_panel is None else 0.5 + 1 / 3
            _name_panel(ax, names[i], height, (cex_labels or fitting) * full)
        elif painter := panel if painter is ... else painter:
            painter(values[j], values[i], **passed)
        else:
            draw_points(ax, values[j], values[i], par, scale)
    return figure


def _name_panel(ax: Axes, name: str, height: float, cex: float) -> None:
    cover = overlay(ax)
    cover.set(xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[], frame_on=False)
    cover.text(0.5, height, name, ha="center", va="center", **font({"cex": cex}))


def _read_surface(x: Any, y: Any, z: Any) -> tuple[Array, Array, Array]:
    """The grid's coordinates, and its heights with one row for each y."""
    heights = np.array(columns(x if z is None else z))
    across, up = (
        np.linspace(0, 1, count) if given is None or z is None else numbers(given)
        for given, count in zip((x, y), heights.shape[::-1], strict=True)
    )
    if (len(up), len(across)) != heights.shape:
        raise PyglmrError("dimensions of 'x', 'y' and 'z' do not match")
    return across, up, heights


@mirrors("graphics", "contour", invisible=True, effect="plot")
def contour(
    x: MatrixLike = None,
    y: VectorLike = None,
    z: MatrixLike = None,
    nlevels: int = 10,
    levels: VectorLike = None,
    *,
    drawlabels: bool = True,
    labcex: float = 0.6,
    add: bool = False,
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    """Draw the level curves of the matrix `z`, whose rows go with `x` and columns with `y`.

    The curves are at `levels`, or at about `nlevels` round numbers. A matrix may come alone. It
    draws on the matplotlib axes `ax`, if given. See `par` for the graphical parameters.
    """
    x, y, z = _read_surface(x, y, z)
    line = stroke(par := settings(par))
    ax = current(ax) if add else start_plot(ax, x, y, par)
    curves = ax.contour(
        *(x, y, z),
        np.unique(numbers(pretty(z, nlevels) if levels is None else levels)),
        colors=colours(par.get("col", "black")).tolist(),
        linewidths=line["linewidth"],
        linestyles=[line["linestyle"]],
    )
    if drawlabels:
        size = font({"cex": labcex})["fontsize"]
        for label in ax.clabel(curves, fmt="%g", fontsize=size, inline=False, zorder=3):
            label.set_bbox({"facecolor": "white", "edgecolor": "none", "pad": 0.5})
    return ax


@mirrors("graphics", "image", invisible=True, effect="plot")
def image(
    x: MatrixLike = None,
    y: VectorLike = None,
    z: MatrixLike = None,
    *,
    add: bool = False,
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    """Draw the matrix `z` as cells shaded along `col`. Its rows go with `x`, its columns with `y`.

    It draws on the matplotlib axes `ax`, if given. See `par` for the graphical parameters.
    """
    from matplotlib.colors import ListedColormap

    site = CallSite("x", "y")
    if z is not None and x is not None and y is not None:
        par = {"xlab": echo(site, "x"), "ylab": echo(site, "y")} | par
    x, y, z = _read_surface(x, y, z)
    par = settings({"xaxs": "i", "yaxs": "i", "col": heat_colors(12)[::-1]} | par)
    edges = [
        np.r_[1.5 * v[0] - v[1] / 2, (v[:-1] + v[1:]) / 2, 1.5 * v[-1] - v[-2] / 2] for v in (x, y)
    ]
    ax = current(ax) if add else start_plot(ax, edges[0], edges[1], par)
    shades = ListedColormap(colours(par["col"]).tolist())
    # A height at the limit between two shades takes the lower, as in R.
    top = np.nanmax(z) + 1e-5 * (np.nanmax(z) - np.nanmin(z)) / shades.N
    ax.pcolormesh(*edges, z, cmap=shades, vmin=np.nanmin(z), vmax=top, zorder=2)
    return ax
