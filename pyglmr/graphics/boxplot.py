"""Box plots."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyglmr.base.factors import cross_factors, make_factor
from pyglmr.base.vectors.coercion import join_vectors, numeric, strings, texts
from pyglmr.base.vectors.containers import entries, is_recursive
from pyglmr.core.argument_types import (
    FormulaLike,
    FrameLike,
    ListLike,
    MatrixLike,
    RValue,
    VectorLike,
)
from pyglmr.core.catalogue import argument_name, mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.values import as_list, is_frame, matrix, pack, unpack
from pyglmr.core.vector import Array, Integer, Vector
from pyglmr.graphics.canvas import set_axis, start_plot
from pyglmr.graphics.colours import colours
from pyglmr.graphics.coordinates import variables
from pyglmr.graphics.devices import current, device, settings
from pyglmr.graphics.lines_points import fill, fill_boxes
from pyglmr.graphics.marks import draw_points, draw_segments
from pyglmr.stats.quantiles import fivenum
from pyglmr.stats.tests.formula_variables import is_formula
from pyglmr.stats.xy_coords import columns, numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# R styles each part of a box. Here, only the fill and the points beyond the whiskers follow.
_DETAIL = re.compile(r"(box|med|whisk|staple|out)(col|fill|lty|lwd|pch|cex|bg|wex)")


@mirrors("grDevices", "boxplot.stats", returns="list")
def boxplot_stats(x: MatrixLike, coef: float = 1.5) -> List:
    """The numbers behind one box of a box plot.

    `stats` holds the lower whisker, lower hinge, median, upper hinge and upper whisker; `n` the
    count; `conf` the ends of the notch; and `out` the values that lie more than `coef` box lengths
    from the box.
    """
    vector = numeric(x, "non-numeric argument to binary operator")
    vector = vector.take(~vector.missing)
    values, stats = vector.floats(), numbers(fivenum(vector.floats())).copy()
    spread = stats[3] - stats[1]
    out = np.zeros(len(values), bool)
    if coef:
        out = (values < stats[1] - coef * spread) | (values > stats[3] + coef * spread)
    if out.any():
        stats[[0, 4]] = values[~out].min(), values[~out].max()
    notch = stats[2] + np.array([-1.58, 1.58]) * spread / np.sqrt(len(values) or np.nan)
    stats, notch = (pack(Vector(part, np.isnan(part))) for part in (stats, notch))
    return List(
        {"stats": stats, "n": Integer(len(values)), "conf": notch, "out": pack(vector.take(out))}
    )


def split_by_factors(values: Any, factors: list[Any]) -> List:
    """The values for each combination of levels, the first factor varying fastest."""
    vector = numeric(values, "non-numeric argument to binary operator")
    cells = cross_factors([make_factor(column) for column in factors])
    return List(
        [vector.take(cells.data == code) for code, _ in enumerate(texts(cells.levels))],
        cells.levels,
    )


def read_groups(
    x: Any, others: tuple[Any, ...], data: Any, subset: Any
) -> tuple[List, dict[str, str]]:
    if is_formula(x):
        table = variables(x, others[0] if others else data, subset)
        response, *factors = (column for _, column in table.items())
        labels = {"xlab": " : ".join(table.columns[1:]), "ylab": table.columns[0]}
        return split_by_factors(response, factors), labels
    if is_recursive(x):
        return entries(x), {}
    vector = unpack(x)
    if len(vector.dim or ()) == 2:
        return List(columns(x), (vector.dimnames or (None, None))[1]), {}
    return List([x, *others]), {}


@mirrors(
    "graphics",
    "boxplot",
    invisible=True,
    effect="plot",
    returns="list",
    dots="graphical",
    hints=("formula text", "short names"),
)
def boxplot(
    x: RValue | FormulaLike,
    *others: RValue,
    data: FrameLike | None = None,
    subset: VectorLike = None,
    range: float = 1.5,
    varwidth: bool = False,
    notch: bool = False,
    outline: bool = True,
    names: VectorLike = None,
    plot: bool = True,
    boxwex: float = 0.8,
    horizontal: bool = False,
    add: bool = False,
    at: VectorLike = None,
    pars: ListLike = (),
    ax: Axes | None = None,
    **par: Any,
) -> List:
    """Draw a box for each vector, column or list item, or for each group of "y ~ group".

    Whiskers reach the last value within `range` box lengths of the box. The result lists
    `boxplot_stats` for all boxes, with each outlier's `group` and the boxes' `names`. It draws on
    the matplotlib axes `ax`, if given. See `par` for the graphical parameters, which `pars` may
    list.
    """
    par = {argument_name(name): value for name, value in as_list(pars).items()} | par
    boxwex = par.pop("boxwex", boxwex)
    groups, labels = read_groups(x, others, data, subset)
    if not groups or any(map(is_frame, groups)):
        raise PyglmrError("invalid first argument: there is nothing to draw a box for")
    parts = [
        boxplot_stats(numbers(group) if unpack(group).levels is not None else group, range)
        for group in groups
    ]
    counted = [str(j + 1) for j, _ in enumerate(groups)]
    value = _summarise_boxes(parts, strings(names) or groups.names or counted)
    if not plot:
        return value
    places = np.arange(1.0, len(parts) + 1) if at is None else numbers(at)
    stats = numbers(value["stats"]).reshape(-1, 5).T
    out, owners = (numbers(value[name]) if outline else np.zeros(0) for name in ("out", "group"))
    if horizontal:
        labels = dict(zip(labels, reversed(labels.values()), strict=True))
    details = {name: par.pop(name) for name in list(par) if _DETAIL.fullmatch(name)}
    par = settings(labels | {"col": details.get("boxfill", "lightgray")} | par)
    along, order = "y" if horizontal else "x", -1 if horizontal else 1
    if horizontal:
        swapped = {"xlim": "ylim", "ylim": "xlim"}
        par = {swapped.get(name, name): setting for name, setting in par.items()}
    xs, ys = (
        np.r_[places - 0.5, places + 0.5],
        np.r_[stats.ravel(), out, *(numbers(value["conf"]) if notch else ())],
    )[::order]
    ax = current(ax) if add else start_plot(ax, xs, ys, par | {f"{along}axt": "n"})
    if len(parts) > 1 and par.get("axes", True) and par.get(f"{along}axt") != "n":
        set_axis(ax, 2 if horizontal else 1, par, places, value["names"])
    counts = numbers(value["n"])
    half = numbers(boxwex) / (2 if len(parts) > 1 or varwidth else 4)
    half = half * (np.sqrt(counts / counts.max()) if varwidth else 1)
    notches = numbers(value["conf"]).reshape(-1, 2).T if notch else None
    _draw_boxes(ax, places, half, stats, notches, order, par)
    owners = owners.astype(int) - 1
    look = par | {"col": colours(par.get("border", "black"), len(parts))[owners]}
    look |= {name[3:]: setting for name, setting in details.items() if name.startswith("out")}
    xs, ys = (places[owners], out)[::order]
    draw_points(ax, xs, ys, look, device().scale)
    return value


def _summarise_boxes(parts: list[List], names: list[str]) -> List:
    def stacked(name: str) -> Any:
        grid = np.column_stack([numbers(part[name]) for part in parts])
        return matrix(grid, na=np.isnan(grid) if np.isnan(grid).any() else None)

    beyond = [unpack(part["out"]) for part in parts]
    out = Vector(join_vectors(beyond).floats())
    if labelled := [vector.names for vector in beyond if len(vector) and vector.names is not None]:
        out.index = (
            pd.Index(np.concatenate(labelled)) if sum(map(len, labelled)) == len(out) else None
        )
    return List(
        {
            "stats": stacked("stats"),
            "n": np.array([part["n"] for part in parts], float),
            "conf": stacked("conf"),
            "out": pack(out),
            "group": np.arange(1.0, len(parts) + 1).repeat([len(vector) for vector in beyond]),
            "names": np.array(names, object),
        }
    )


def _draw_boxes(
    ax: Axes,
    at: Array,
    half: Array,
    stats: Array,
    notches: Array | None,
    order: int,
    par: dict[str, Any],
) -> None:
    def turned(x0: Array, y0: Array, x1: Array, y1: Array) -> list[Array]:
        return [*(x0, y0)[::order], *(x1, y1)[::order]]

    low, lower, median, upper, high = stats
    line = {"col": par.get("border", "black"), "lwd": par.get("lwd", 1)}
    waist = half if notches is None else half / 2
    if notches is None:
        fill_boxes(ax, turned(at - half, lower, at + half, upper), par)
    else:
        side = np.array([half, half, waist, half, half])
        heights = np.array([lower, notches[0], median, notches[1], upper])
        corners = np.vstack([at + side, at - side]), np.vstack([heights, heights[::-1]])
        fill(ax, np.stack(corners[::order], axis=-1).swapaxes(0, 1), par)
    thick = line | {"lwd": 3 * numbers(line["lwd"])}
    draw_segments(ax, turned(at - waist, median, at + waist, median), thick)
    for hinge, end in ((lower, low), (upper, high)):
        draw_segments(ax, turned(at, hinge, at, end), line | {"lty": par.get("lty", "dashed")})
        draw_segments(ax, turned(at - half / 2, end, at + half / 2, end), line)
