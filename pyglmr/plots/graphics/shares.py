"""Pictures of proportions."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.base.vectors.coercion import axis, strings, texts
from pyglmr.base.vectors.factors import crossed, factored
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import unpack
from pyglmr.evaluation.variables import is_formula
from pyglmr.plots.graphics.additions import fill
from pyglmr.plots.graphics.bars import tiles
from pyglmr.plots.graphics.canvas import font, framed, numbers, set_axis
from pyglmr.plots.graphics.colours import colours, gray_colors
from pyglmr.plots.graphics.coordinates import variables
from pyglmr.plots.graphics.densities import density
from pyglmr.plots.graphics.devices import settings

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PASTELS = ("white", "lightblue", "mistyrose", "lightcyan", "lavender", "cornsilk")


@mirrors("graphics", "pie")
def pie(
    x: Any, labels: Any = None, *, clockwise: bool = False, ax: Axes | None = None, **par: Any
) -> Axes:
    values, par = numbers(x), settings(par)
    if not (values >= 0).all() or not values.any():
        raise PyglmrError("'x' values must be positive.")
    words = strings(unpack(x).names if labels is None else labels) or strings(
        range(1, len(values) + 1)
    )
    ax = framed(ax, [-1.2, 1.2], [-1.2, 1.2], par | {"axes": False, "asp": 1})
    ax.pie(
        values,
        labels=np.resize(words, len(values)).tolist(),
        colors=colours(par.get("col", _PASTELS)).tolist(),
        counterclock=not clockwise,
        startangle=90 * clockwise,
        wedgeprops={"edgecolor": "black", "linewidth": 0.75},
        textprops=font(par | {"col": "black"}),
    )
    return ax


@mirrors("graphics", "mosaicplot")
def mosaicplot(
    x: Any, *, data: Any = None, color: Any = None, ax: Axes | None = None, **par: Any
) -> Axes:
    """A table of two dimensions, or a formula of two variables, as tiles."""
    if is_formula(x):
        table = variables(x, data)
        factors = [factored(column) for _, column in table.items()]
        axes: list[Any] = [
            axis(factor.levels, name) for factor, name in zip(factors, table, strict=True)
        ]
        cells = crossed(factors)
        counts = np.bincount(cells.data[~cells.missing], minlength=len(texts(cells.levels)))
    else:
        axes, counts = list(unpack(x).dimnames or ()), numbers(x)
    if len(axes) != 2 or any(labels is None for labels in axes):
        raise Unsupported("pyglmr draws a mosaic of two labelled dimensions only")
    look = {
        "main": CallSite("x").as_r("data" if is_formula(x) else "x"),
        "xlab": axes[0].name or "",
        "ylab": axes[1].name or "",
    }
    if color is not None and not isinstance(color, bool):
        look["col"] = color
    par = settings(look | par)
    if "col" in par:
        # R colours from the top down.
        par["col"] = colours(par["col"], len(axes[1]))[::-1]
    return tiles(counts.reshape(-1, len(axes[0])).T.astype(float), (axes[0], axes[1]), ax, par)


@mirrors("graphics", "cdplot")
def cdplot(
    x: Any, y: Any = None, *, data: Any = None, bw: Any = "nrd0", ax: Axes | None = None, **par: Any
) -> Axes:
    """How the shares of a factor's levels change along a number."""
    site = CallSite("x", "y")
    titles = {"xlab": site.as_r("x"), "ylab": site.as_r("y")}
    if is_formula(x):
        (titles["ylab"], y), (titles["xlab"], x) = variables(x, y if data is None else data).items()
    if (groups := unpack(y)).levels is None:
        raise PyglmrError("dependent variable should be a factor")
    known = np.isfinite(numbers(x)) & ~groups.missing
    values, codes, labels = numbers(x)[known], groups.data[known], texts(groups.levels)[::-1]
    whole = density(values, bw, from_=values.min(), to=values.max())
    edges = [np.zeros(len(whole.x))]
    for code in reversed(range(len(labels))):
        part = values[codes == code]
        mass = density(part, whole.bw, from_=whole.x[0], to=whole.x[-1]).y if len(part) else 0
        edges.append(edges[-1] + len(part) / len(values) * mass / np.maximum(whole.y, 1e-300))
    par = settings(titles | {"col": gray_colors(len(labels)), "xaxs": "i", "yaxs": "i"} | par)
    ax = framed(ax, values, [0, 1], par | {"yaxt": "n"})
    around = np.r_[whole.x, whole.x[::-1]]
    fill(ax, [np.c_[around, np.r_[low, high[::-1]]] for low, high in pairwise(edges)], par)
    set_axis(ax, 2, par, (np.arange(len(labels)) + 0.5) / len(labels), labels, tick=False)
    set_axis(ax, 4, par)
    return ax
