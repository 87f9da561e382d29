"""ROCR's plot of a performance."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.conditions import PyglmrError, match_arg
from pyglmr.core.values import as_list, is_list, unpack
from pyglmr.core.vector import Array
from pyglmr.graphics.boxplot import boxplot
from pyglmr.graphics.canvas import font, set_axis, start_plot
from pyglmr.graphics.colours import colours, rainbow
from pyglmr.graphics.devices import current, settings
from pyglmr.graphics.lines_points import arrows, lines, points, text
from pyglmr.graphics.marks import stroke
from pyglmr.graphics.plot import plot
from pyglmr.graphics.prefixed import Look, pop_prefixed
from pyglmr.graphics.roles import assign_role
from pyglmr.graphics.translations import Say, build_translator
from pyglmr.packages.rocr.averaging import (
    ALONG,
    DrawnCurve,
    average_curves,
    curves_of,
    space_evenly,
    spread_places,
)
from pyglmr.packages.rocr.performance import Performance
from pyglmr.printing.items import item_texts
from pyglmr.stats.xy_coords import numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COMPONENTS = ("text", "points", "plotCI", "boxplot", "xaxis", "yaxis", "coloraxis", "box")
_CUTOFF = ALONG["threshold"]


@plot.register(Performance)
def plot_performance(
    x: Performance,
    *,
    avg: str = "none",
    spread_estimate: str = "none",
    spread_scale: float = 1,
    show_spread_at: VectorLike = None,
    colorize: bool = False,
    colorize_palette: VectorLike = None,
    colorkey: bool | None = None,
    colorkey_relwidth: float = 0.25,
    colorkey_pos: str = "right",
    print_cutoffs_at: VectorLike = None,
    cutoff_label_function: Callable[[Any], Any] = lambda cutoffs: np.round(cutoffs, 2),
    downsampling: float = 0,
    add: bool = False,
    ax: Axes | None = None,
    language: str | None = None,
    **par: Any,
) -> Axes:
    """Each run's curve, or their average. `text_adj` or `points_pch` style the cutoffs' labels."""
    curves, along = curves_of(x, downsampling), ALONG.get(match_arg(avg, ["none", *ALONG], "avg"))
    spread = match_arg(
        spread_estimate, ("none", "stderror", "stddev", "boxplot"), "spread.estimate"
    )
    if not x.alpha_values and (colorize or print_cutoffs_at is not None or along == _CUTOFF):
        raise PyglmrError(
            "Threshold coloring or labeling cannot be performed: performance object has no "
            "threshold information. Plot one measure against another."
        )
    parts = {name: pop_prefixed(par, name) for name in _COMPONENTS}
    frame = {name: value for name, value in par.items() if not is_list(value)}
    frame = _labels(x, along, build_translator(language)) | frame
    ax = current(ax) if add else _draw_frame(ax, curves, settings(_without_type(frame)), parts)
    if along is not None and spread != "none":
        places = spread_places(curves, along) if show_spread_at is None else numbers(show_spread_at)
        runs = np.array([curve.at(along, places) for curve in curves])
        _draw_spread(ax, runs, along, spread, spread_scale, parts)
    shown = curves if along is None else [average_curves(curves, along)]
    looks = [_of_run(par, run) for run in range(len(shown))]
    if colorize:
        scale = _draw_coloured(ax, shown, looks, colorize_palette)
        if colorkey is None or colorkey:
            side = match_arg(colorkey_pos, ("right", "top"), "colorkey.pos")
            _draw_colour_key(ax, scale, side, 0.06 * colorkey_relwidth, parts)
    for curve, look in zip(shown, looks, strict=True):
        if not colorize:
            lines(curve.rows[0], curve.rows[1], ax=ax, **look)
        if print_cutoffs_at is not None:
            across, up, cutoffs = curve.at(_CUTOFF, numbers(print_cutoffs_at))
            points(across, up, ax=ax, **parts["points"])
            labels = item_texts(unpack(cutoff_label_function(cutoffs)))
            beside = {} if "adj" in parts["text"] else {"pos": 4}
            text(across, up, labels, ax=ax, **beside | parts["text"])
    return ax


def _draw_frame(ax: Axes | None, curves: list[DrawnCurve], par: Look, parts: Look) -> Axes:
    xs, ys = (np.concatenate([curve.rows[row] for curve in curves]) for row in (0, 1))
    own = {side: parts[f"{name}axis"] for side, name in enumerate("xy", 1) if parts[f"{name}axis"]}
    ax = start_plot(ax, xs, ys, par | {f"{' xy'[side]}axt": "n" for side in own})
    for side, look in own.items():
        places = {name: look.pop(name) for name in ("at", "labels") if name in look}
        set_axis(ax, side, par | settings(look), **places)
    if parts["box"]:
        ax.spines[:].set(**stroke(settings(parts["box"])))
    return ax


def _without_type(par: Look) -> Look:
    return {name: value for name, value in par.items() if name != "type"}


def _of_run(par: Look, run: int) -> Look:
    """A list holds one value for each run."""
    lists = {name: as_list(value) for name, value in par.items() if is_list(value)}
    return par | {name: values[run % len(values)] for name, values in lists.items()}


def _labels(x: Performance, along: int | None, say: Say) -> Look:
    labels = {}
    for row, (axis, name) in enumerate((("xlab", x.x_name), ("ylab", x.y_name))):
        label = say(name)
        if along is not None and along != row:
            pattern = say("Average {}")
            label = pattern.format(label if pattern.startswith("{") else label.lower())
        labels[axis] = label
    return labels


def _draw_spread(ax: Axes, runs: Array, along: int, kind: str, scale: float, parts: Look) -> None:
    """`runs` is indexed by run, then by row of the curve, then by place."""
    means = runs.mean(axis=0)
    if kind == "boxplot":
        points(means[0], means[1], ax=ax)
    for row in (row for row in (0, 1) if row != along):
        if kind == "boxplot":
            width = 1 / (2 * means.shape[1])
            look = {"boxwex": width, "horizontal": not row} | parts["boxplot"]
            boxplot(list(runs[:, row].T), at=means[1 - row], add=True, axes=False, ax=ax, **look)
            continue
        size = scale * runs[:, row].std(axis=0, ddof=1)
        size /= np.sqrt(len(runs)) if kind == "stderror" else 1
        for side in (-1, 1):
            ends = means[:2].copy()
            ends[row] += side * size
            bar = {"length": 0.04, "angle": 90, "code": 1} | parts["plotCI"]
            arrows(ends[0], ends[1], means[0], means[1], ax=ax, **bar)


def _draw_coloured(ax: Axes, curves: list[DrawnCurve], looks: list[Look], palette: Any) -> Any:
    from matplotlib.collections import LineCollection
    from matplotlib.colors import ListedColormap, Normalize

    palette = rainbow(256, end=4 / 6)[::-1] if palette is None else palette
    scale: Look = {"cmap": ListedColormap(colours(palette).tolist())}
    scale["norm"] = Normalize(*space_evenly(curves, _CUTOFF, 2))
    for curve, look in zip(curves, looks, strict=True):
        corners, line = curve.rows[:2].T, stroke(settings(_without_type(look)))
        pieces = LineCollection(
            list(np.stack([corners[:-1], corners[1:]], axis=1)),
            array=curve.rows[_CUTOFF][:-1],
            linewidths=line["linewidth"],
            capstyle="round",
            **scale,
        )
        ax.add_collection(pieces, autolim=False)
    return pieces


def _draw_colour_key(ax: Axes, scale: Any, side: Any, width: float, parts: Look) -> None:
    bounds = (1.01, 0.04, width, 0.92) if side == "right" else (0.04, 1.01, 0.92, width)
    ticks = np.linspace(scale.norm.vmin, scale.norm.vmax, 6)
    key = ax.figure.colorbar(
        scale, ax.inset_axes(bounds), location=side, ticks=ticks, format="%.2f"
    )
    assign_role("decoration", key.ax)
    key.outline.set_visible(False)
    look = font(settings(parts["coloraxis"]), "axis")
    key.ax.tick_params(labelsize=look["fontsize"], labelcolor=look["color"])
