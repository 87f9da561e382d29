"""Python's side: a plot, from the artists that are on matplotlib's axes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import singledispatch
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.category import StrCategoryFormatter
from matplotlib.collections import (
    Collection,
    LineCollection,
    PathCollection,
    PolyCollection,
    QuadMesh,
)
from matplotlib.colors import to_rgba_array
from matplotlib.container import ErrorbarContainer
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import AxLine, Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import FancyArrowPatch, Patch, PathPatch, Polygon, Rectangle, Wedge
from matplotlib.path import Path
from matplotlib.text import Annotation, Text

from pyglmr.core.vector import Array
from pyglmr.graphics.roles import ECHOES, ROLES
from pyglmr.parity.figures import base_marks as shapes
from pyglmr.parity.figures.base_marks import Label, Marks, Plot, Scale, looks, marks

# A string names what cannot be read.
Drawn = Iterator[Marks | Label | str]
_WORDED = (ticker.FuncFormatter, ticker.FixedFormatter, StrCategoryFormatter)


def read_axes(ax: Axes) -> Plot:
    plot = Plot(x=_scale(ax, "x"), y=_scale(ax, "y"))
    if (spot := ax.get_subplotspec()) is not None:
        spot = spot.get_topmost_subplotspec()
        plot.panel = [spot.rowspan.start + 1, spot.colspan.start + 1, *spot.get_geometry()[:2]]
    for found in _contents(ax):
        if isinstance(found, str):
            plot.unchecked.append(found)
        elif isinstance(found, Label):
            plot.labels.append(found)
        elif len(found):
            plot.marks.append(found)
    return plot


def read_page(figure: Figure) -> Plot:
    """What a figure holds outside its axes."""
    page = Plot(panel=[])
    for artist in figure.get_children():
        if isinstance(artist, Text):
            page.outer += _lines_of(artist, "outer")
        elif artist is not figure.patch and not isinstance(artist, Axes):
            page.unchecked.append(type(artist).__name__)
    return page


def _scale(ax: Axes, axis: str) -> Scale:
    low, high = getattr(ax, f"get_{axis}lim")()
    is_automatic = getattr(ax, f"get_autoscale{axis}_on")()
    return Scale(
        float(low), float(high), getattr(ax, f"get_{axis}scale")() == "log", not is_automatic
    )


def _contents(ax: Axes) -> Drawn:
    if ax.name != "rectilinear":
        yield ax.name
        return
    yield from {ax.get_xscale(), ax.get_yscale()} - {"linear", "log"}
    caps = [cap for one in ax.containers if isinstance(one, ErrorbarContainer) for cap in one[1]]
    levels = [one for c in ax.collections if isinstance(c, ContourSet) for one in c.labelTexts]
    skipped = {ax.patch, ax.xaxis, ax.yaxis, *ax.spines.values(), *caps, *levels}
    written = set(ax.texts)
    for artist in ax.get_children():
        if artist in skipped or not artist.get_visible() or ROLES.get(artist) == "decoration":
            continue
        if isinstance(artist, Text) and artist not in written:
            yield from _lines_of(artist, "main")
        else:
            yield from _read_or_name(artist, ax)
    yield from _axes_labels(ax)


def _read_or_name(artist: Artist, ax: Axes) -> list[Marks | Label | str]:
    # A twin may hold any artist, built in any way.
    try:
        return list(_read(artist, ax))
    except (TypeError, ValueError, IndexError):
        return [type(artist).__name__]


def _axes_labels(ax: Any) -> Drawn:
    for name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        if not (ax.axison and axis.get_visible()):
            continue
        yield from _lines_of(axis.label, f"{name}lab")
        formatter, at = axis.get_major_formatter(), axis.get_majorticklocs()
        if isinstance(formatter, _WORDED) and ROLES.get(formatter) != "decoration":
            yield shapes.axis_labels(name, np.asarray(at, float), formatter.format_ticks(at))


def _lines_of(text: Text, place: str) -> list[Label]:
    found = shapes.labels(place, text.get_text()) if text.get_visible() else []
    for label in found:
        label.echo = label.text == shapes.tidy(ECHOES.get(text, ""))
    return found


def _colours(colours: Any, alpha: Any = None) -> Array:
    numbers = np.round(255 * to_rgba_array(colours, alpha)) @ 256.0 ** np.arange(3, -1, -1)
    return numbers if len(numbers) else np.zeros(1)


def _in_data(xy: Any, transform: Any, ax: Axes) -> Array:
    return np.array((transform - ax.transData).transform(np.ma.filled(xy, np.nan)), float)


def _dash_code(pattern: Any, width: float = 1) -> int:
    """`pattern` is an offset and lengths, which `width` has stretched."""
    if not pattern[1]:
        return shapes.code_of("solid")
    return shapes.code_of([round(float(length / (width or 1)), 3) for length in pattern[1]])


def _symbol_code(outline: Path, face: Array) -> Array:
    # An open symbol differs from the same one filled.
    return shapes.code_of((np.asarray(outline.vertices).round(3) + 0).tolist()) * 2 + (
        face % 256 > 0
    )


def _line_look(line: Line2D) -> Array:
    if line.get_linestyle() == "None" or not line.get_linewidth():
        return looks(1)
    colour = _colours([line.get_color()], line.get_alpha())
    # Every pattern of one's own is "--" to `get_linestyle`.
    pattern = getattr(line, "_unscaled_dash_pattern", None)
    code = shapes.code_of(line.get_linestyle()) if pattern is None else _dash_code(pattern)
    return looks(1, colour, colour, dashes=code)


def _marker_look(line: Line2D) -> Array:
    style = MarkerStyle(line.get_marker())
    if not style or not line.get_markersize():
        return looks(1)
    edge = _colours([line.get_markeredgecolor()], line.get_alpha())
    face = _colours([line.get_markerfacecolor()], line.get_alpha()) if style.is_filled() else edge
    code = _symbol_code(style.get_path().transformed(style.get_transform()), face)
    return looks(1, *shapes.painted(face, edge), code, size=line.get_markersize())


def _fill_look(shape: Patch | Collection, count: int) -> Array:
    face, edge = (
        shapes.recycled(_colours(colours), count)
        for colours in (shape.get_facecolor(), shape.get_edgecolor())
    )
    return looks(count, *shapes.painted(face, edge), hatch=shapes.code_of(shape.get_hatch()))


def _scatter_look(points: PathCollection, count: int) -> Array:
    points.update_scalarmappable()
    look = _fill_look(points, count)
    outline = points.get_paths()[0]
    look[:, shapes.SYMBOL] = _symbol_code(
        outline, shapes.recycled(_colours(points.get_facecolor()), count)
    )
    look[:, shapes.SIZE] = np.sqrt(shapes.recycled(points.get_sizes(), count))
    look[~(look[:, shapes.SIZE] > 0) | (len(outline) == 0)] = 0
    return look


@singledispatch
def _read(artist: Artist, ax: Axes) -> Drawn:
    if ROLES.get(artist) == "axis":
        yield from _axes_labels(artist)
    else:
        yield type(artist).__name__


@_read.register
def _line(line: Line2D, ax: Axes) -> Drawn:
    look, transform, xy = _line_look(line), line.get_transform(), np.array(line.get_xydata(), float)
    if isinstance(line, AxLine):
        first, given = np.array(line.get_xy1(), float), line.get_xy2()
        second = first + np.array([1, line.get_slope()]) if given is None else np.array(given)
        yield marks("ablines", np.r_[first, second][None], look)
    elif transform is ax.get_yaxis_transform("grid") and xy[:, 0].tolist() == [0, 1]:
        yield marks("ablines", np.array([[1, xy[0, 1], 10, xy[1, 1]]]), look)
    elif transform is ax.get_xaxis_transform("grid") and xy[:, 1].tolist() == [0, 1]:
        yield marks("ablines", np.array([[xy[0, 0], 1, xy[1, 0], 10]]), look)
    elif ROLES.get(line) == "abline":
        yield marks("ablines", xy.reshape(1, 4), look)
    elif line.get_drawstyle() == "steps-mid" or line.get_markevery() is not None:
        yield "Line2D"
    else:
        xy = _in_data(xy, transform, ax)
        steps = {"default": "", "steps-post": "post"}.get(line.get_drawstyle(), "pre")
        yield shapes.polyline(xy, look, steps)
        if (marker := _marker_look(line)).any():
            yield marks("points", xy, marker.repeat(len(xy), axis=0))


@_read.register
def _scatter(points: PathCollection, ax: Axes) -> Drawn:
    xy = _in_data(points.get_offsets(), points.get_offset_transform(), ax)
    if len(points.get_paths()) != 1:
        yield "PathCollection"
    elif len(xy):
        yield marks("points", xy, _scatter_look(points, len(xy)))


@_read.register
def _segments(lines: LineCollection, ax: Axes) -> Drawn:
    lines.update_scalarmappable()
    pieces = [np.asarray(path.vertices) for path in lines.get_paths()]
    if not pieces:
        return
    xy = np.concatenate(pieces)
    if (role := ROLES.get(lines, "")).endswith("rug"):
        yield marks(role, xy[::2, ["xy".index(role[0])]])
        return
    widths = np.ravel(lines.get_linewidth())
    codes = [_dash_code(*pair) for pair in zip(lines.get_linestyle(), widths, strict=False)]
    colour = shapes.recycled(_colours(lines.get_edgecolor()), len(pieces))
    colour = colour * shapes.recycled(widths > 0, len(pieces))
    owners = np.arange(len(pieces)).repeat([len(piece) for piece in pieces])
    xy, joined = _in_data(xy, lines.get_transform(), ax), owners[:-1] == owners[1:]
    look = looks(len(pieces), colour, colour, dashes=codes)[owners[1:][joined]]
    yield marks("lines", np.hstack([xy[:-1], xy[1:]])[joined], look)


def _outline(path: Path, transform: Any, ax: Axes) -> Array:
    codes = np.full(len(path), Path.LINETO) if path.codes is None else np.asarray(path.codes)
    return _in_data(np.asarray(path.vertices)[codes != Path.CLOSEPOLY], transform, ax)


@_read.register
def _polygons(polygons: PolyCollection, ax: Axes) -> Drawn:
    # Other offsets repeat one shape, as the cells of `hexbin` do.
    if np.any(polygons.get_offsets()):
        yield type(polygons).__name__
        return
    polygons.update_scalarmappable()
    outlines = [_outline(path, polygons.get_transform(), ax) for path in polygons.get_paths()]
    yield from shapes.areas(outlines, _fill_look(polygons, len(outlines)))


@_read.register
def _patch(patch: Polygon | Rectangle | PathPatch, ax: Axes) -> Drawn:
    outline = _outline(patch.get_path(), patch.get_transform(), ax)
    yield from shapes.areas([outline], _fill_look(patch, 1))


@_read.register
def _wedge(wedge: Wedge, ax: Axes) -> Drawn:
    yield shapes.pie_slice(np.radians(wedge.theta1), np.radians(wedge.theta2), _fill_look(wedge, 1))


@_read.register
def _arrow(arrow: FancyArrowPatch, ax: Axes) -> Drawn:
    # The public path is cut short to make room for the heads.
    if (ends := getattr(arrow, "_posA_posB", None)) is None:
        yield "FancyArrowPatch"
        return
    style: Any = arrow.get_linestyle()
    stroke = Line2D([], [], lw=arrow.get_linewidth(), ls=style, color=arrow.get_edgecolor())
    yield (shaft := marks("lines", np.array(ends, float).reshape(1, 4), _line_look(stroke)))
    heads = getattr(arrow.get_arrowstyle(), "arrow", "")
    for sign, tips in (("<", shaft.at[:, :2]), (">", shaft.at[:, 2:])):
        if sign in heads:
            yield marks("arrowheads", tips)


@_read.register
def _text(text: Text, ax: Axes) -> Drawn:
    role, is_anchored = ROLES.get(text), isinstance(text, Annotation)
    anchor = text.xy if isinstance(text, Annotation) else text.get_unitless_position()
    if role in ("xaxis", "yaxis"):
        at = np.array([anchor["xy".index(role[0])]], float)
        yield shapes.axis_labels(role[0], at, [text.get_text()])
    elif role is not None:
        yield from _lines_of(text, role)
    elif isinstance(text, Annotation) and (text.xycoords != "data" or text.arrow_patch):
        yield "Annotation"
    else:
        xy = _in_data([anchor], ax.transData if is_anchored else text.get_transform(), ax)
        look = looks(1, _colours([text.get_color()], text.get_alpha()))
        yield marks("text", xy, look, [text.get_text()])


@_read.register
def _legend(legend: Legend, ax: Axes) -> Drawn:
    words = [text.get_text() for text in legend.get_texts()]
    look = np.vstack([looks(0), *map(_key_look, legend.legend_handles)])
    yield marks("legend", np.zeros((len(words), 0)), look, words)
    yield from _lines_of(legend.get_title(), "legend")


def _key_look(key: Artist | None) -> Array:
    if isinstance(key, Line2D):
        line, marker = _line_look(key), _marker_look(key)
        marker[:, shapes.DASHES] = line[:, shapes.DASHES]
        return marker if marker[0, shapes.SYMBOL] else line
    if isinstance(key, PathCollection):
        return _scatter_look(key, 1)
    if isinstance(key, Patch | Collection):
        return _fill_look(key, 1)
    return looks(1)


@_read.register
def _mesh(mesh: QuadMesh, ax: Axes) -> Drawn:
    corners = np.asarray(mesh.get_coordinates())
    heights: np.ma.MaskedArray = np.ma.asarray(mesh.get_array())
    if heights.size != (corners.shape[0] - 1) * (corners.shape[1] - 1):
        yield "QuadMesh"
        return
    count = mesh.get_cmap().N
    shades = np.floor(np.ma.filled(mesh.norm(heights.ravel()), np.nan) * count).clip(0, count - 1)
    yield shapes.cells(corners[0, :, 0], corners[:, 0, 1], shades)


@_read.register
def _contours(curves: ContourSet, ax: Axes) -> Drawn:
    if curves.filled:
        yield "contourf"
        return
    for level, pieces in zip(np.asarray(curves.levels), curves.allsegs, strict=True):
        yield shapes.contour(pieces, level)
