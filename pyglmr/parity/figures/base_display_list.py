"""R's side: plots, from the primitives that base_graphics.R recorded."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import Array
from pyglmr.graphics.marks import LOG_FLOOR, dashes, hatch, symbol
from pyglmr.parity.figures import base_marks as shapes
from pyglmr.parity.figures.base_marks import SIDES, Label, Marks, Plot, Scale, looks, marks
from pyglmr.parity.values import Value

Drawn = Iterator[Marks | Label]
_BLACK = 255.0
_DEVICES = {"cairo_pdf": "pdf", "agg_png": "png", "quartz_off_screen": "bitmap"}
_DEVICES |= dict.fromkeys(("windows", "quartz", "X11", "X11cairo"), "screen")
# Their primitives only decorate, or repeat the limits as dates.
_DECORATORS = {"grid", "axis.Date", "axis.POSIXct"}


class Primitive:
    """A call of one of R's drawing routines, with its arguments by name."""

    def __init__(self, value: Value) -> None:
        self.parts = dict(zip(value.names, value.parts, strict=True))
        self.routine = self.word("routine")

    @cached_property
    def by(self) -> set[str]:
        """The functions of R and its packages through which it was called."""
        return set(self.words("by"))

    def _vector(self, name: str) -> Value | None:
        """Mathematical notation comes as a list of one vector."""
        part = self.parts.get(name)
        return part.parts[0] if part is not None and part.kind == "list" else part

    def numbers(self, name: str, default: float | None = None) -> Array:
        if (vector := self._vector(name)) is None:
            return np.array([] if default is None else [default])
        return vector.floats().copy()

    def items(self, name: str, default: Any = None) -> list[Any]:
        """With None for NA."""
        if (vector := self._vector(name)) is None:
            return [default]
        absent = np.isnan(vector.data) if vector.kind == "double" else vector.na
        data = vector.data.astype(object)
        found = data if absent is None else np.where(absent, np.array(None), data)
        return found.tolist() or [default]

    def words(self, name: str) -> list[str]:
        spelled = {None: "", True: "TRUE", False: "FALSE"}
        return [spelled.get(item, item) for item in self.items(name)]

    def word(self, name: str) -> str:
        return self.words(name)[0]

    def is_set(self, name: str) -> bool:
        return bool(self.items(name)[0])

    def is_math(self, name: str) -> bool:
        return name in self.parts and self.parts[name].names == ["math"]

    def table(self, *names: str) -> Array:
        """These arguments as columns, recycled as R does."""
        columns = [self.numbers(name) for name in names]
        count = max(map(len, columns)) if all(map(len, columns)) else 0
        return np.column_stack([shapes.recycled(column, count) for column in columns])


def read_entries(entries: list[Value]) -> list[Plot]:
    """The plots of a cell's statements. One that several drew on is as the last left it."""
    latest: dict[float, Primitive] = {}
    earliest: dict[float, float] = {}
    pages = []
    for entry in map(Primitive, entries):
        if entry.word("kind") == "grid":
            pages.append(Plot(unchecked=["grid"]))
            continue
        serial = Primitive(entry.parts["primitives"].parts[0]).numbers("serial")[0]
        latest[serial] = entry
        earliest.setdefault(serial, entry.numbers("earlier")[0])
    return pages + [plot for key in latest for plot in _plots(latest[key], earliest[key])]


def _plots(about: Primitive, earlier: float) -> list[Plot]:
    """An entry's plot, then one more for each time that `par(usr =)` changed its units."""
    start, *primitives = map(Primitive, about.parts["primitives"].parts)
    device = about.word("kind")
    frame = Plot(_DEVICES.get(device, device), about.word("name"), int(start.numbers("page")[0]))
    frame.panel = start.numbers("cell").astype(int).tolist()
    plots = [replace(frame, makers=sorted(start.by), marks=[], labels=[], outer=[], unchecked=[])]
    for count, primitive in enumerate(primitives, 1):
        if primitive.routine == "usr" and "mosaicplot.default" not in start.by:
            left, right, bottom, top = primitive.numbers("usr")
            x, y = Scale(left, right, chosen=True), Scale(bottom, top, chosen=True)
            plots.append(replace(frame, x=x, y=y, marks=[], labels=[], outer=[], unchecked=[]))
        elif primitive.routine == "plot_window":
            _set_window(plots[-1], primitive)
        elif primitive.routine != "usr" and not primitive.by & _DECORATORS:
            _add(plots[-1], primitive, fresh=bool(count >= earlier))
    return plots


def _set_window(plot: Plot, window: Primitive) -> None:
    turned, given = window.is_set("horizontal"), window.words("given")
    # A horizontal box plot takes `ylim` for its values, which run along x.
    for axis, argument in zip("xy", "yx" if turned and "bxp" in window.by else "xy", strict=True):
        low, high = window.numbers(f"{axis}lim")
        setattr(plot, axis, Scale(low, high, axis in window.word("log"), f"{argument}lim" in given))
    if "horizontal" in window.parts:
        plot.categories = "y" if turned else "x"


def _add(plot: Plot, primitive: Primitive, fresh: bool) -> None:
    if (drawn := _read(plot, primitive)) is None:
        plot.unchecked += [primitive.routine] if fresh else []
        return
    for found in drawn:
        found.fresh = fresh
        if isinstance(found, Marks):
            plot.marks += [found] if len(found) else []
        elif not primitive.is_set("outer"):
            plot.labels.append(found)
        elif fresh:
            plot.outer.append(found)


def _read(plot: Plot, primitive: Primitive) -> list[Marks | Label] | None:
    """None if it cannot be read."""
    reader = _READERS.get(primitive.routine)
    # On a log scale, `untf` bends a line.
    if reader is None or (primitive.is_set("untf") and (plot.x.log or plot.y.log)):
        return None
    # R's routines accept arguments of many more types than their manuals give.
    try:
        return list(_as_meant(plot, primitive) or reader(primitive, plot))
    except (PyglmrError, TypeError, ValueError, IndexError):
        return None


def _as_meant(plot: Plot, primitive: Primitive) -> Drawn | None:
    """Where a function lays out its parts by the device's size, what those parts stand for."""
    routine, by = primitive.routine, primitive.by
    if "pie" in by and routine in ("polygon", "plotXY"):
        return _slice(primitive) if routine == "polygon" else iter(())
    if "mosaicplot.default" in by and routine not in ("polygon", "title"):
        return _mosaic_labels(primitive) if routine == "text" else iter(())
    if "interaction.plot" in by and routine == "text":
        return iter(shapes.labels("legend", primitive.word("labels"), echo=True))
    is_far_axis = routine == "axis" and primitive.numbers("side")[0] > 2
    if ".plot.performance" in by and (routine == "rect" or is_far_axis):
        # The key of a colorized curve, which its cutoffs determine.
        return iter(())
    if "plot.lm" in by and any("h[ii]" in one.text for one in plot.labels if one.place == "xlab"):
        # The guides of a model's sixth panel, which R draws too steep, count by their labels.
        if routine == "text" and "text.id" not in by:
            return iter(shapes.labels("guides", primitive.word("labels")))
        if routine == "abline" or (
            routine == "plotXY" and by.isdisjoint({"panel", "plot.default"})
        ):
            return iter(())
    return None


def _strokes(primitive: Primitive, count: int) -> Array:
    patterns = [dashes(lty) for lty in primitive.items("lty", 1)]
    shown = shapes.recycled([pattern != "none" for pattern in patterns], count)
    shown = shown * shapes.recycled(primitive.numbers("lwd", 1) > 0, count)
    colour = shapes.recycled(primitive.numbers("col", _BLACK), count) * shown
    return looks(count, colour, colour, dashes=[_dash_code(pattern) for pattern in patterns])


def _dash_code(pattern: Any) -> int:
    return 0 if pattern == "none" else shapes.code_of(pattern)


def _symbols(primitive: Primitive, count: int, background: str = "bg") -> Array:
    """Symbols that look alike, such as 16 and 19, are one."""
    listed = primitive.items("pch")
    places = {pch: place for place, pch in enumerate(dict.fromkeys(listed))}
    chosen = shapes.recycled([places[pch] for pch in listed], count)
    col = shapes.recycled(primitive.numbers("col", _BLACK), count)
    bg = shapes.recycled(primitive.numbers(background, 0), count)
    cex = np.nan_to_num(shapes.recycled(primitive.numbers("cex", 1), count))
    look = looks(count)
    for pch, place in places.items():
        rows = (chosen == place) & (cex > 0)
        shape, size, face, edge = symbol(pch, col[rows], bg[rows])
        if isinstance(shape, str) and not shape:
            continue
        face, edge = (0 * col[rows] if isinstance(one, str) else one for one in (face, edge))
        # An open symbol differs from the same one filled.
        name = shapes.code_of(shape) * 2 + (face % 256 > 0)
        look[rows] = looks(rows.sum(), *shapes.painted(face, edge), name, size=size * cex[rows])
    return look


def _series(primitive: Primitive, plot: Plot) -> Drawn:
    xy, kind = primitive.table("x", "y"), primitive.word("type")[:1]
    if kind in "pbo":
        yield marks("points", xy, _symbols(primitive, len(xy)))
    if kind == "h":
        feet = np.column_stack([xy[:, 0], np.full(len(xy), LOG_FLOOR if plot.y.log else 0)])
        yield marks("lines", np.hstack([feet, xy]), _strokes(primitive, len(xy)))
    if kind in "lbocsS":
        yield shapes.polyline(xy, _strokes(primitive, 1), {"s": "post", "S": "pre"}.get(kind, ""))


def _segments(primitive: Primitive, plot: Plot) -> Drawn:
    ends = primitive.table("x0", "y0", "x1", "y1")
    found = marks("lines", ends, _strokes(primitive, len(ends)))
    yield found
    if primitive.routine == "arrows" and primitive.numbers("angle")[0] != 90:
        code = int(primitive.numbers("code")[0]) if primitive.numbers("length")[0] else 0
        for bit, tips in ((1, found.at[:, :2]), (2, found.at[:, 2:])):
            if code & bit:
                yield marks("arrowheads", tips)


def _fills(primitive: Primitive, count: int) -> Array:
    lined = [dashes(lty) != "none" for lty in primitive.items("lty", 1)]
    border = shapes.recycled(primitive.numbers("border", _BLACK), count)
    fill = shapes.recycled(
        primitive.numbers("fill" if "density" in primitive.parts else "col", 0), count
    )
    paint = shapes.painted(fill, border * shapes.recycled(lined, count))
    return looks(count, *paint, hatch=_hatching(primitive))


def _hatching(primitive: Primitive) -> list[int]:
    return [shapes.code_of(hatch(*pair)) for pair in primitive.table("density", "angle")] or [
        shapes.code_of(None)
    ]


def _rectangles(primitive: Primitive, plot: Plot) -> Drawn:
    corners = primitive.table("x0", "y0", "x1", "y1")
    yield marks("bars", corners, _fills(primitive, len(corners)))


def _polygons(primitive: Primitive, plot: Plot) -> Drawn:
    xy = primitive.table("x", "y")
    pieces = np.split(xy, np.flatnonzero(~np.isfinite(xy).all(axis=1)))
    outlines = [kept for piece in pieces if len(kept := piece[np.isfinite(piece).all(axis=1)])]
    for found in shapes.areas(outlines, _fills(primitive, len(outlines))):
        twin = plot.layers(found.kind)[-1:] if "bxp" in primitive.by else []
        # A box is filled first, and outlined last.
        if twin and primitive.word("lty") != "blank" and np.array_equal(twin[0].at, found.at):
            twin[0].look[:, shapes.OUTLINE] = found.look[:, shapes.OUTLINE]
        else:
            yield found


def _slice(primitive: Primitive) -> Drawn:
    x, y = primitive.table("x", "y")[:-1].T
    angles = np.unwrap(np.arctan2(y, x))
    yield shapes.pie_slice(angles[0], angles[-1], _fills(primitive, 1))


def _ablines(primitive: Primitive, plot: Plot) -> Drawn:
    ends, through = np.array([plot.x.low, plot.x.high]), []
    ends = ends if ends[0] != ends[1] else ends + np.array([0, 1])
    if "a" in primitive.parts:
        a, b = np.r_[primitive.numbers("a"), primitive.numbers("b")][:2]
        heights = a + b * (np.log10(ends) if plot.x.log else ends)
        through.append(np.column_stack([ends, 10**heights if plot.y.log else heights]).ravel())
    through += [np.array([1, h, 10, h]) for h in primitive.numbers("h")]
    through += [np.array([v, 1, v, 10]) for v in primitive.numbers("v")]
    yield marks("ablines", np.reshape(through, (-1, 4)), _strokes(primitive, len(through)))


def _text(primitive: Primitive, plot: Plot) -> Drawn:
    xy, words = primitive.table("x", "y"), np.array(primitive.words("labels"), object)
    count = max(len(xy), len(words)) if len(xy) else 0
    look = looks(count, primitive.numbers("col", _BLACK))
    if lowered := primitive.numbers("lowered", 0)[0]:
        # Against fitted values, and in no other panel, plot.lm sets a negative residual's name low.
        is_beside_point = np.isin(xy[:, 1], plot.of_kind("points").at[:, 1])
        xy[(xy[:, 1] < 0) & ~is_beside_point, 1] += lowered
    yield marks("text", xy[np.arange(count) % max(len(xy), 1)], look, shapes.recycled(words, count))


def _mosaic_labels(primitive: Primitive) -> Drawn:
    x, y = primitive.table("x", "y").T
    # The names of the columns stand above the tiles, which end at 950.
    axis, at = ("x", x) if (y > 950).all() else ("y", y)
    yield marks(f"{axis}axis", at[:, None], words=primitive.words("labels"))


def _is_echo(primitive: Primitive, argument: str, text: str) -> bool:
    given = primitive.words("given")
    if "plot.lm" in primitive.by:
        return (argument == "sub" or primitive.is_set("outer")) and "sub.caption" not in given
    if "plot.density" in primitive.by:
        return argument == "main" and argument not in given
    patterns = (
        rf"(?<![\w.]){re.escape(code)}(?![\w.])" for code in primitive.words("echoes") if code
    )
    return argument not in given and any(re.search(pattern, text) for pattern in patterns)


def _titles(primitive: Primitive, plot: Plot) -> Drawn:
    for place in ("main", "sub", "xlab", "ylab"):
        text = "\n".join(primitive.words(place))
        yield from shapes.labels(
            place, text, _is_echo(primitive, place, text), primitive.is_math(place)
        )


def _margin_text(primitive: Primitive, plot: Plot) -> Drawn:
    words = np.array(primitive.words("labels"), object)
    count = max(len(words), len(places := primitive.table("side", "at")))
    places = places if len(places) else np.array([[primitive.numbers("side")[0], np.nan]])
    for row, word in enumerate(shapes.recycled(words, count)):
        side, at = places[row % len(places)]
        if np.isfinite(at) and not primitive.is_set("outer"):
            yield shapes.axis_labels("yx"[int(side) % 2], np.array([at]), [word])
        else:
            echo = "plot.lm" in primitive.by and _is_echo(primitive, "", word)
            yield from shapes.labels(SIDES[int(side)], word, echo, primitive.is_math("labels"))


def _axis(primitive: Primitive, plot: Plot) -> Drawn:
    axis, at = "yx"[int(primitive.numbers("side")[0]) % 2], primitive.numbers("at")
    if "rug" in primitive.by:
        yield marks(f"{axis}rug", at[:, None])
    elif len(at) and "labels" in primitive.parts and primitive.parts["labels"].kind != "logical":
        yield shapes.axis_labels(axis, at, primitive.words("labels"))


def _legend(primitive: Primitive, plot: Plot) -> Drawn:
    words = [word if word is not None else "NA" for word in primitive.items("legend", "")]
    count, look = len(words), _symbols(primitive, len(words), "pt.bg")
    if "fill" in primitive.parts or "density" in primitive.parts:
        look = looks(count, primitive.numbers("fill", _BLACK), hatch=_hatching(primitive))
    elif any(primitive.items("lty")):
        lines = _strokes(primitive, count)
        look = np.where(look[:, [shapes.SYMBOL]] > 0, look, lines)
        look[:, shapes.DASHES] = lines[:, shapes.DASHES] * (lines[:, shapes.COLOUR] > 0)
    yield marks("legend", np.zeros((count, 0)), look, words)
    yield from shapes.labels("legend", primitive.word("title"), math=primitive.is_math("title"))


def _image(primitive: Primitive, plot: Plot) -> Drawn:
    yield shapes.cells(*(primitive.numbers(name) for name in "xyz"))


def _contours(primitive: Primitive, plot: Plot) -> Drawn:
    """R records the surface, which is cut here as matplotlib cuts it."""
    from contourpy import contour_generator

    x, y, z = (primitive.numbers(name) for name in "xyz")
    surface = contour_generator(x, y, np.ma.masked_invalid(z.reshape(len(y), -1)), name="mpl2014")
    for level in np.unique(primitive.numbers("levels")):
        pieces: Any = surface.lines(level)[0]
        yield shapes.contour(pieces, level)


_READERS: dict[str, Callable[[Primitive, Plot], Drawn]] = {
    "plotXY": _series,
    "segments": _segments,
    "arrows": _segments,
    "rect": _rectangles,
    "polygon": _polygons,
    "abline": _ablines,
    "text": _text,
    "title": _titles,
    "mtext": _margin_text,
    "axis": _axis,
    "legend": _legend,
    "image": _image,
    "contour": _contours,
}
