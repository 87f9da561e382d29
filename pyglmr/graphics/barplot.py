"""Bars, dots and tiles for counts and other values by category."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.base.factors import as_factor, cross_factors
from pyglmr.base.vectors.coercion import numeric, strings, texts
from pyglmr.core.argument_types import FormulaLike, FrameLike, ListLike, MatrixLike, VectorLike
from pyglmr.core.catalogue import argument_name, mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import as_list, is_frame, matrix, named, pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.graphics.canvas import set_axis, start_plot
from pyglmr.graphics.colours import ColourLike, colours, gray_colors
from pyglmr.graphics.coordinates import variables
from pyglmr.graphics.devices import current, device, settings
from pyglmr.graphics.lines_points import abline, fill_boxes
from pyglmr.graphics.marks import draw_points, items
from pyglmr.graphics.titles_legends import legend
from pyglmr.stats.tests.formula_variables import is_formula
from pyglmr.stats.xy_coords import numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _as_grid(value: Any, complaint: str) -> tuple[Array, Any, Any]:
    """A matrix with the names of its rows and columns. A vector is one row."""
    vector = numeric(value, complaint)
    if len(vector.dim or ()) > 2 or not len(vector):
        raise PyglmrError(complaint)
    if vector.dim is None or len(vector.dim) == 1:
        return vector.floats()[None, :], None, vector.names
    rows, columns = vector.dimnames or (None, None)
    return vector.floats().reshape(vector.dim, order="F"), rows, columns


@mirrors(
    "graphics", "barplot", invisible=True, effect="plot", dots="graphical", hints=("short names",)
)
def barplot(
    height: MatrixLike | FormulaLike,
    width: VectorLike | FrameLike = 1,
    space: VectorLike = None,
    names_arg: VectorLike = None,
    legend_text: VectorLike = None,
    beside: bool = False,
    horiz: bool = False,
    *,
    axisnames: bool = True,
    cex_names: float | None = None,
    plot: bool = True,
    add: bool = False,
    args_legend: ListLike | None = None,
    ax: Axes | None = None,
    **par: Any,
) -> Any:
    """Draw a bar for each value of `height`, and return the bars' midpoints.

    Each column of a matrix is one stack of bars, or one group if `beside`. A formula "y ~ group"
    takes `data`. `names_arg` labels the bars, and `legend_text` the rows. It draws on the
    matplotlib axes `ax`, if given. See `par` for the graphical parameters.
    """
    if is_formula(height):
        if is_frame(width):
            par["data"], width = width, 1
        height, par = _read_formula(height, horiz, par)
    heights, rows, groups = _as_grid(height, "'height' must be a vector or a matrix")
    is_matrix = len(unpack(height).dim or ()) == 2
    grouped = beside and is_matrix
    lefts, rights = _bar_edges(
        heights.shape if grouped else (1, heights.shape[1]), width, space, grouped
    )
    middles = (lefts + rights) / 2
    shape = middles.shape if grouped else (middles.size, 1)
    value = pack(Vector(middles.ravel("F"), dim=None if is_matrix and not beside else shape))
    if not plot:
        return value
    legend_text = par.pop("legend", legend_text)
    names_arg = par.pop("names", names_arg)
    par = settings({"col": gray_colors(len(heights)) if is_matrix else "gray"} | par)
    if np.isnan(heights).all():
        raise PyglmrError("need finite 'ylim' values: every height is missing")
    tops = heights if grouped else heights.cumsum(axis=0)
    along, across = ("y", "x") if horiz else ("x", "y")
    floor = 0.9 * np.nanmin(tops) if across in par.get("log", "") else 0
    if floor and (shown := par.get(f"{across}lim")) is not None:
        floor = numbers(shown)[0]
    bottoms = np.full(heights.shape, float(floor))
    if not grouped:
        bottoms[1:] = tops[:-1]
    extent = (
        np.r_[lefts.ravel(), rights.ravel()],
        np.r_[tops.ravel(), floor or -0.01 * np.nanmax(tops), floor],
    )
    frame = {"frame_plot": False, f"{across}axs": "i"} | par | {f"{along}axt": "n"}
    xs, ys = extent[:: -1 if horiz else 1]
    ax = current(ax) if add else start_plot(ax, xs, ys, frame)
    edges = [
        np.broadcast_to(side, heights.shape).ravel("F") for side in (lefts, bottoms, rights, tops)
    ]
    earlier = len(ax.collections)
    fill_boxes(ax, [edges[j] for j in ((1, 0, 3, 2) if horiz else range(4))], par)
    # The tallest bar ends on the plot's edge, which would cut its outline.
    for bars in ax.collections[earlier:]:
        bars.set_clip_on(f"{across}lim" in par or add)
    names = groups if names_arg is None else names_arg
    if axisnames and names is not None and par.get(f"{along}axt") != "n":
        at = middles.ravel("F") if len(strings(names)) == middles.size else middles.mean(axis=0)
        look = par | {"cex_axis": par.get("cex_axis", 1) if cex_names is None else cex_names}
        set_axis(ax, 2 if horiz else 1, look, at, names, tick=False)
    keys = rows if legend_text is True else None if legend_text is False else legend_text
    if keys is not None:
        _draw_bar_legend(ax, strings(keys), par, 1 if grouped != horiz else -1, args_legend)
    return value


def _read_formula(formula: Any, horiz: bool, par: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    table = variables(formula, par.pop("data", None), par.pop("subset", None))
    if table.shape[1] not in (2, 3):
        raise Unsupported("barplot takes a formula such as y ~ group, with one or two groups")
    (ylab, y), *others = table.items()
    groups = [unpack(as_factor(column)) for _, column in others]
    cells, levels = cross_factors(groups), [texts(group.levels) for group in groups]
    if len(set(cells.data.tolist())) < len(cells):
        raise PyglmrError("duplicated categorical values - try using xtabs or aggregate first")
    heights = np.full(len(texts(cells.levels)), np.nan)
    heights[cells.data[~cells.missing]] = numbers(y)[~cells.missing]
    xlab, ylab = (others[-1][0], ylab)[:: -1 if horiz else 1]
    par = {"xlab": xlab, "ylab": ylab} | par
    if len(groups) == 1:
        return named(heights, levels[0]), par
    return matrix(heights.reshape(len(levels[0]), -1, order="F"), *levels), par


def _draw_bar_legend(
    ax: Axes, labels: list[str], par: dict[str, Any], order: int, given: Any
) -> None:
    options: dict[str, Any] = {"x": "topright", "legend": labels[::order]}
    options["fill"] = colours(par["col"], len(labels))[::order]
    for name in par.keys() & {"density", "angle"}:
        options[name] = items(par[name], len(labels))[::order]
    options |= {argument_name(name): value for name, value in as_list(given or {}).items()}
    legend(ax=ax, **options)


def _bar_edges(
    shape: tuple[int, ...], width: Any, space: Any, grouped: bool
) -> tuple[Array, Array]:
    gaps = numbers(((0, 1) if grouped else 0.2) if space is None else space)
    if grouped and len(gaps) == 2:
        gaps = np.r_[gaps[1], np.full(shape[0] - 1, gaps[0])]
    count = shape[0] * shape[1]
    widths = np.resize(np.resize(numbers(width), shape[0] if grouped else count), count)
    rights = np.cumsum(np.resize(gaps, count) * numbers(width).mean() + widths)
    return (rights - widths).reshape(shape, order="F"), rights.reshape(shape, order="F")


@mirrors("graphics", "dotchart", invisible=True, effect="plot")
def dotchart(
    x: MatrixLike,
    labels: VectorLike = None,
    groups: VectorLike = None,
    *,
    color: ColourLike = "black",
    lcolor: ColourLike = "gray",
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    """Draw Cleveland's dot plot: each value on a labelled line of its own.

    `groups`, or the columns of a matrix, set the lines apart in blocks. It draws on the matplotlib
    axes `ax`, if given. See `par` for the graphical parameters.
    """
    grid, rows, names = _as_grid(x, "'x' must be a numeric vector or matrix")
    values = grid.ravel("F")
    if len(grid) > 1:
        titles = [str(j + 1) for j in range(grid.shape[1])] if names is None else list(texts(names))
        codes, names = np.arange(grid.shape[1]).repeat(len(grid)), rows
    else:
        kinds = unpack(as_factor([""] * len(values) if groups is None else groups))
        titles, codes = list(texts(kinds.levels)), kinds.data.astype(int)
    order = np.argsort(-codes, kind="stable")
    heights = np.empty(len(values))
    heights[order] = np.arange(1, len(values) + 1) + 2 * (codes.max() - codes[order])
    words = np.resize(strings(names if labels is None else labels) or [""], len(values))
    heads = {heights[codes == code].max() + 1: titles[code] for code in set(codes) if titles[code]}
    par = settings({"col": color, "pch": 21, "las": 1} | par)
    ax = start_plot(
        ax, values, np.r_[0, heights.max() + 1 + bool(heads)], par | {"yaxs": "i", "yaxt": "n"}
    )
    look = par | {"cex_axis": par.get("cex", 1), "las": 1}
    marks = {place: word for place, word in zip(heights, words, strict=True) if word} | heads
    set_axis(ax, 2, look, np.array(list(marks)), list(marks.values()), tick=False)
    for label in ax.get_yticklabels()[len(marks) - len(heads) :]:
        label.set_fontweight("bold")
    abline(h=heights, col=lcolor, lty="dotted", ax=ax)
    draw_points(ax, values, heights, par, device().scale)
    return ax


def draw_spine_plot(
    counts: Array, names: tuple[Any, Any], ax: Axes | None, par: dict[str, Any], gap: float = 0.02
) -> Axes:
    """A spine plot: one bar for each row of counts, as wide as its share and split by column."""
    shares = counts.sum(axis=1) / counts.sum()
    rights = np.cumsum(shares + gap) - gap
    with np.errstate(invalid="ignore"):
        parts = (counts / counts.sum(axis=1, keepdims=True))[:, ::-1]
    tops, levels = parts.cumsum(axis=1), counts.shape[1]
    par = {"col": gray_colors(levels)} | par
    ax = start_plot(ax, [0, rights[-1]], [0, 1], par | {"axes": False, "xaxs": "i", "yaxs": "i"})
    sides = [
        (rights - shares).repeat(levels),
        (tops - parts).ravel(),
        rights.repeat(levels),
        tops.ravel(),
    ]
    fill_boxes(ax, sides, par | {"col": colours(par["col"], levels)})
    if gap:
        set_axis(ax, 1, par, rights - shares / 2, names[0], tick=False)
    else:
        edges = np.r_[0, rights]
        set_axis(ax, 1, par, edges, names[0])
        crowded = np.diff(edges, prepend=-1) <= 0.06
        for label in np.array(ax.get_xticklabels())[crowded]:
            label.set_visible(False)
    first = np.flatnonzero(shares)[0]
    spans = parts[first] if parts[first].min() > 0.1 else np.full(levels, 1 / levels)
    set_axis(ax, 2, par, spans.cumsum() - spans / 2, strings(names[1])[::-1], tick=False)
    set_axis(ax, 4, par)
    return ax
