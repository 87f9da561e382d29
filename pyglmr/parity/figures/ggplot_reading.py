"""Describe each plot that plotnine draws, as ggplots.R describes those of ggplot2."""

from __future__ import annotations

import functools
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9
from plotnine.composition import plot_spacer
from plotnine.iapi import strip_label_details
from plotnine.layer import Layers
from plotnine.scales.scale_discrete import scale_discrete

from pyglmr.core.vector import Array
from pyglmr.packages.ggplot2.mappings import INVISIBLE
from pyglmr.packages.ggplot2.orientation import SWAPPED

Entry = dict[str, Any]

_ENDS = "xmin xmax ymin ymax"
_BOX = "xmin xmax ymin lower middle upper ymax"
# Each kind of mark: plotnine's geoms that draw it, and the columns that place it when upright.
_KINDS = {
    "point": ("point jitter count qq", "x y"),
    "text": ("text label", "x y"),
    "line": ("line path freqpoly qq_line", "x y"),
    "step": ("step", "x y"),
    "polygon": ("polygon", "x y"),
    "smooth": ("smooth", "x y ymin ymax"),
    "ribbon": ("ribbon area density", "x ymin ymax"),
    "rect": ("rect bar col histogram tile raster bin_2d bin2d", _ENDS),
    "segment": ("segment", "x y xend yend"),
    "errorbar": ("errorbar errorbarh", "x ymin ymax"),
    "linerange": ("linerange", "x ymin ymax"),
    "pointrange": ("pointrange", "x y ymin ymax"),
    "crossbar": ("crossbar", "x y ymin ymax"),
    "boxplot": ("boxplot", _BOX),
    "violin": ("violin", "y xmin xmax violinwidth"),
    "rug": ("rug", "x y"),
    "hline": ("hline", "yintercept"),
    "vline": ("vline", "xintercept"),
    "abline": ("abline", "intercept slope"),
    "blank": ("blank", "x y"),
}
_KIND_OF = {f"geom_{geom}": kind for kind, (geoms, _) in _KINDS.items() for geom in geoms.split()}
_SCALED = {"color": "colour"} | {one: one for one in ("fill", "shape", "linetype", "size", "alpha")}
_TITLES = {name: f"plot_{name}" for name in ("title", "subtitle", "caption", "tag")}
_MEANING = "meaning of {}"

# The plots drawn since they were last taken, and the legends of the one being drawn.
_drawn: list[tuple[Entry, Any]] = []
_guides: list[Any] = []


def _precede(owner: type, name: str, action: Callable[..., None]) -> None:
    method = getattr(owner, name)

    @functools.wraps(method)
    def preceded(*arguments: Any, **options: Any) -> Any:
        action(*arguments, **options)
        return method(*arguments, **options)

    setattr(owner, name, preceded)


@functools.cache
def watch_plotnine() -> None:
    """Note every plot that is drawn from now on, however it is shown or saved."""
    _precede(Layers, "map", _keep_meanings)
    _precede(p9.guide_legend, "draw", _guides.append)
    _precede(p9.guide_colorbar, "draw", _guides.append)
    draw = p9.ggplot.draw

    @functools.wraps(draw)
    def draw_and_note(plot: Any, **options: Any) -> Any:
        _guides.clear()
        figure = draw(plot, **options)
        if not isinstance(plot, plot_spacer):
            try:
                entry = _read_plot(plot)
            except Exception:
                # The twin must go on, and the verdict says that this plot was not checked.
                entry = {"unchecked": "plot"}
            _drawn.append((entry, figure))
            _label_when_saved(figure)
        return figure

    p9.ggplot.draw = draw_and_note  # type: ignore[method-assign, assignment]


def take_entries() -> list[Entry]:
    """The entries of the plots drawn since the last call."""
    entries = [entry | {"file": _file_name(figure.get_label())} for entry, figure in _drawn]
    _drawn.clear()
    return entries


def _label_when_saved(figure: Any) -> None:
    """pyglmr labels a figure with the file that it goes to. This does so for plotnine's `save`."""
    save = figure.savefig

    def label_and_save(fname: Any, **options: Any) -> None:
        if not figure.get_label() and isinstance(fname, str | os.PathLike):
            figure.set_label(os.fspath(fname))
        save(fname, **options)

    figure.savefig = label_and_save


def _file_name(label: str) -> str:
    path = Path(label)
    is_temporary = path.is_absolute() and path.is_relative_to(tempfile.gettempdir())
    return re.sub(r"^.*[0-9a-f]{8,}", "*", path.name) if is_temporary else path.name


def _keep_meanings(layers: Any, scales: Any) -> None:
    """Before they become colours and sizes, keep each row's number or the rank of its level."""
    for layer in layers:
        for name in _SCALED.keys() & set(layer.data.columns):
            if (scale := scales.get_scales(name)) is None:
                continue
            values = layer.data[name]
            if type(scale).__name__.endswith("_identity") and isinstance(scale, scale_discrete):
                values = _ranks(values, sorted(set(values), key=str))
            elif isinstance(scale, scale_discrete):
                values = _ranks(values, scale.final_limits)
            layer.data[_MEANING.format(name)] = values


def _ranks(values: Any, levels: Any) -> Array:
    ranks = {str(level): rank for rank, level in enumerate(levels, 1)}
    return np.array([ranks.get(str(value), np.nan) for value in values], float)


def _texts(labels: Any) -> Array:
    return np.array([str(label).replace(INVISIBLE, "") for label in labels], object)


def _numbers(values: Any) -> Array:
    return np.array(() if values is None else values, float)


def _read_plot(plot: Any) -> Entry:
    if type(plot.coordinates) not in (p9.coord_cartesian, p9.coord_flip, p9.coord_fixed):
        return {"unchecked": "coord"}
    is_flipped = isinstance(plot.coordinates, p9.coord_flip)
    sides = dict(zip("xy", "yx" if is_flipped else "xy", strict=True))
    targets = _TITLES | {axis: f"axis_title_{side}" for axis, side in sides.items()}
    texts = {name: getattr(plot.theme.targets, target) for name, target in targets.items()}
    return {
        "labels": {
            name: _texts([text.get_text() if text and text.get_visible() else ""])
            for name, text in texts.items()
        },
        "flipped": is_flipped,
        "panels": [_read_panel(plot, panel, sides) for panel in plot.layout.get_details()],
        "scales": {axis: _read_position_scale(plot, axis) for axis in "xy"},
        "legends": _read_legends(plot),
        "layers": [_read_layer(layer) for layer in plot.layers],
    }


def _read_panel(plot: Any, panel: Any, sides: dict[str, str]) -> Entry:
    strips: list[str] = []
    for side, place in (("vars", "top"), ("rows", "right"), ("cols", "top")):
        if (names := getattr(plot.facet, side, ())) and not plot.theme.T.is_blank("strip_text"):
            label = strip_label_details.make(panel, names, place)  # type: ignore[arg-type]
            strips += plot.facet.labeller(label).variables.values()
    entry: Entry = {"strip": _texts(strips)}
    for axis, side in sides.items():
        view = getattr(plot.layout.panel_params[panel.panel_index], side)
        entry[axis] = {} if plot.theme.T.is_blank(f"axis_text_{side}") else _read_axis(view)
    return entry


def _read_axis(view: Any) -> Entry:
    if not len(view.labels):
        return {}
    scale, at = view.scale, _numbers(view.breaks)
    shown = {"breaks": at[~np.isnan(at)], "labels": _texts(view.labels)[~np.isnan(at)]}
    is_written = np.iterable(scale.labels) and np.iterable(scale.breaks)
    if is_written or isinstance(scale, scale_discrete):
        return shown
    return {"ticks": shown | {"formatted": scale.labels is not True}}


def _read_position_scale(plot: Any, axis: str) -> Entry:
    scales = getattr(plot.layout, f"panel_scales_{axis}")
    scale, zoom = scales[0], getattr(plot.coordinates.limits, axis)
    entry: Entry = {"type": "discrete", "free": len(scales) > 1}
    if isinstance(scale, scale_discrete):
        return entry | {"zoom": _numbers(zoom)}
    if scale.domain_is_numerical:
        entry |= {"type": "continuous", "transform": _numbers(scale.transform([0.25, 0.75]))}
    else:
        entry["type"] = "date"
        zoom = None if zoom is None else scale.transform(zoom)
    limits = None if scale.limits is None else scale.final_limits
    return entry | {"zoom": _numbers(zoom), "limits": _numbers(limits)}


def _read_legends(plot: Any) -> Entry:
    legends = {}
    for guide in _guides:
        for name in _SCALED.keys() & set(guide.key.columns):
            title = "" if plot.theme.T.is_blank("legend_title") else guide.title or ""
            legend = legends[_SCALED[name]] = {"title": _texts([title])}
            if isinstance(scale := plot.scales.get_scales(name), scale_discrete):
                legend["breaks"] = _ranks(scale.get_bounded_breaks(), scale.final_limits)
                legend["labels"] = _texts(guide.key["label"])
            elif scale.limits is not None:
                legend["limits"] = _numbers(scale.final_limits)
    return legends


def _shown_columns(kind: str, settings: dict[str, Any]) -> list[str]:
    if kind == "rug":
        return [axis for axis, at in (("x", "bt"), ("y", "lr")) if set(at) & set(settings["sides"])]
    notches = ["notchlower", "notchupper"] if settings.get("notch") else []
    return _KINDS[kind][1].split() + notches


def _read_layer(layer: Any) -> Entry:
    geom, data = layer.geom, layer.data
    if (kind := _KIND_OF.get(type(geom).__name__)) is None:
        return {"unchecked": type(geom).__name__}
    if data.empty:
        return {"geom": kind}
    is_horizontal = getattr(layer, "is_horizontal", isinstance(geom, p9.geom_errorbarh))
    columns = _shown_columns(kind, geom.params)
    if is_horizontal:
        columns = [SWAPPED.get(name, name) for name in columns]
    marks = {name: _numbers(data[name]) for name in columns if name in data}
    if kind == "blank":
        ends = {name: pd.Series(values).agg(["min", "max"]) for name, values in marks.items()}
        return {"geom": kind, "marks": {name: _numbers(pair) for name, pair in ends.items()}}
    marks |= {name: _numbers(data[name]) for name in ("PANEL", "group")}
    entry: Entry = {"geom": kind, "marks": marks | _read_aesthetics(geom, data)}
    if kind == "text":
        entry["marks"]["label"] = _texts(data["label"].fillna(""))
    if kind == "step":
        entry["direction"] = geom.params["direction"]
    if geom.params.get("parse"):
        entry["unchecked"] = "parse"
    if kind == "boxplot":
        across, along = "yx" if is_horizontal else "xy"
        counts = [len(outliers) for outliers in data["outliers"]]
        entry["outliers"] = {one: _numbers(data[one]).repeat(counts) for one in ("PANEL", across)}
        entry["outliers"][along] = _numbers(np.concatenate(data["outliers"].tolist()))
    return entry


def _read_aesthetics(geom: Any, data: pd.DataFrame) -> dict[str, Array]:
    """What each aesthetic stands for in each row, unless it is plain style."""
    found = {}
    for name in _SCALED.keys() & geom.aesthetics():
        if name not in geom.aes_params:
            if _MEANING.format(name) in data:
                found[_SCALED[name]] = _numbers(data[_MEANING.format(name)])
            continue
        given = geom.aes_params[name]
        # A tuple that starts with a number is one colour, one symbol or one pattern of dashes.
        is_one = isinstance(given, tuple) and isinstance(given[0], int | float)
        if pd.api.types.is_list_like(given) and not is_one and len(set(given)) > 1:
            found[_SCALED[name]] = _ranks(data[name], dict.fromkeys(given))
    return found
