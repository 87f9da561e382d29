"""Pictures of proportions."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.base.factors import cross_factors, make_factor
from pyglmr.base.vectors.coercion import axis, strings, texts
from pyglmr.core.argument_types import FormulaLike, FrameLike, MatrixLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import unpack
from pyglmr.graphics.barplot import draw_spine_plot
from pyglmr.graphics.canvas import echo, font, set_axis, start_plot
from pyglmr.graphics.colours import ColourLike, colours, gray_colors
from pyglmr.graphics.coordinates import variables
from pyglmr.graphics.devices import settings
from pyglmr.graphics.lines_points import fill
from pyglmr.stats.density import density
from pyglmr.stats.tests.formula_variables import is_formula
from pyglmr.stats.xy_coords import numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PASTELS = ("white", "lightblue", "mistyrose", "lightcyan", "lavender", "cornsilk")


@mirrors("graphics", "pie", invisible=True, effect="plot")
def pie(
    x: VectorLike,
    labels: VectorLike = None,
    *,
    clockwise: bool = False,
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    """Draw a pie chart of the shares of `x`, whose names are the default `labels`.

    It draws on the matplotlib axes `ax`, if given. See `par` for the graphical parameters.
    """
    values, par = numbers(x), settings(par)
    if not (values >= 0).all() or not values.any():
        raise PyglmrError("'x' values must be positive.")
    words = strings(unpack(x).names if labels is None else labels) or strings(
        range(1, len(values) + 1)
    )
    ax = start_plot(ax, [-1.2, 1.2], [-1.2, 1.2], par | {"axes": False, "asp": 1})
    ax.pie(
        values,
        labels=np.resize(words, len(values)).tolist(),
        colors=colours(par.get("col", _PASTELS)).tolist(),
        counterclock=not clockwise,
        startangle=90 if clockwise else 0,
        wedgeprops={"edgecolor": "black", "linewidth": 0.75},
        textprops=font(par | {"col": "black"}),
    )
    # Before 3.11, matplotlib finds the angles in single precision.
    shares = np.append(0, values.cumsum()) / values.sum()
    angles = 90 - 360 * shares if clockwise else 360 * shares
    drawn = zip(ax.patches[-len(values) :], ax.texts[-len(values) :], pairwise(angles), strict=True)
    for wedge, label, ends in drawn:
        wedge.set(theta1=min(ends), theta2=max(ends))
        middle, distance = np.radians(np.mean(ends)), np.hypot(*label.get_position())
        label.set_position((distance * np.cos(middle), distance * np.sin(middle)))
    return ax


@mirrors("graphics", "mosaicplot", invisible=True, effect="plot")
def mosaicplot(
    x: MatrixLike | FormulaLike,
    *,
    data: FrameLike | None = None,
    color: ColourLike = None,
    shade: bool = False,
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    """Draw a two-way table, or that of a formula "~ a + b", as tiles whose areas are its counts.

    It draws on the matplotlib axes `ax`, if given. See `par` for the graphical parameters.
    """
    if shade is not False:
        raise Unsupported("pyglmr does not shade a mosaic by its residuals")
    if is_formula(x):
        table = variables(x, data)
        factors = [make_factor(column) for _, column in table.items()]
        axes: list[Any] = [
            axis(factor.levels, name) for factor, name in zip(factors, table, strict=True)
        ]
        cells = cross_factors(factors)
        counts = np.bincount(cells.data[~cells.missing], minlength=len(texts(cells.levels)))
    else:
        axes, counts = list(unpack(x).dimnames or ()), numbers(x)
    if len(axes) != 2 or any(labels is None for labels in axes):
        raise Unsupported("pyglmr draws a mosaic of two labelled dimensions only")
    look = {
        "main": echo(CallSite("x"), "data" if is_formula(x) else "x"),
        "xlab": axes[0].name or "",
        "ylab": axes[1].name or "",
    }
    color = par.pop("col", color)
    if color is None or isinstance(color, bool):
        color = gray_colors(len(axes[1])) if color else "gray"
    # R colours from the top down.
    par = settings(look | {"col": colours(color, len(axes[1]))[::-1]} | par)
    return draw_spine_plot(
        counts.reshape(-1, len(axes[0])).T.astype(float), (axes[0], axes[1]), ax, par
    )


@mirrors("graphics", "cdplot", invisible=True, effect="plot")
def cdplot(
    x: VectorLike | FormulaLike,
    y: VectorLike | FrameLike = None,
    *,
    data: FrameLike | None = None,
    subset: VectorLike = None,
    bw: str | float = "nrd0",
    n: int = 512,
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    """Draw how the shares of the levels of the factor `y` change along the numbers `x`.

    It also takes a formula "y ~ x". `bw` and `n` are those of `density`, which smooths the shares.
    It draws on the matplotlib axes `ax`, if given. See `par` for the graphical parameters.
    """
    site = CallSite("x", "y")
    titles: dict[str, Any] = {"xlab": echo(site, "x"), "ylab": echo(site, "y")}
    if is_formula(x):
        table = variables(x, y if data is None else data, subset)
        (titles["ylab"], y), (titles["xlab"], x) = table.items()
    if (groups := unpack(y)).levels is None:
        raise PyglmrError("dependent variable should be a factor")
    known = np.isfinite(numbers(x)) & ~groups.missing
    values, codes, labels = numbers(x)[known], groups.data[known], texts(groups.levels)[::-1]
    whole = density(values, bw, n=n)
    inside = (values.min() <= whole.x) & (whole.x <= values.max())
    along, edges = whole.x[inside], [np.zeros(inside.sum())]
    for code in reversed(range(len(labels))):
        share = np.zeros(len(along))
        if len(part := values[codes == code]):
            mass = density(part, whole.bw, n=n, from_=whole.x[0], to=whole.x[-1]).y
            share = len(part) / len(values) * (mass / np.maximum(whole.y, 1e-300))[inside]
        edges.append(edges[-1] + share)
    par = settings(titles | {"col": gray_colors(len(labels)), "xaxs": "i", "yaxs": "i"} | par)
    ax = start_plot(ax, along, [0, 1], par | {"yaxt": "n"})
    around = np.r_[along, along[::-1]]
    fill(ax, [np.c_[around, np.r_[low, high[::-1]]] for low, high in pairwise(edges)], par)
    set_axis(ax, 2, par, (np.arange(len(labels)) + 0.5) / len(labels), labels, tick=False)
    set_axis(ax, 4, par)
    return ax
