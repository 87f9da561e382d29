"""A plot as both sides describe it: marks in the data's units, labels, and a frame."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Self

import numpy as np

from pyglmr.core.vector import Array, Mask
from pyglmr.parity.values import Value

_ENDS = ("x0", "y0", "x1", "y1")
# The coordinates of each kind of mark. One that starts with neither x nor y has no unit.
COLUMNS: dict[str, tuple[str, ...]] = {
    "points": ("x", "y"),
    "lines": _ENDS,
    # Lines across the whole plot, each through two points.
    "ablines": _ENDS,
    "arrowheads": ("x", "y"),
    "bars": _ENDS,
    "polygons": _ENDS,
    "cells": _ENDS,
    "contours": _ENDS,
    "slices": ("cos", "sin", "share"),
    "tiles": ("column", "row", "share"),
    "text": ("x", "y"),
    "xaxis": ("x",),
    "yaxis": ("y",),
    "xrug": ("x",),
    "yrug": ("y",),
    "legend": (),
}
# The columns of a mark's look. Only who shares a look is compared, never the look itself.
COLOUR, OUTLINE, SYMBOL, DASHES, HATCH, SIZE = range(6)
# The place of a label, for each of R's sides.
SIDES = {1: "xlab", 2: "ylab", 3: "main", 4: "side4"}


@dataclass(slots=True)
class Marks:
    """One row for each mark. `fresh` ones were drawn by the cell that is being compared."""

    kind: str
    at: Array
    look: Array
    words: Array
    fresh: bool = True

    def __len__(self) -> int:
        return len(self.at)

    def take(self, rows: Array | Mask) -> Self:
        return replace(self, at=self.at[rows], look=self.look[rows], words=self.words[rows])

    def columns(self, axis: str) -> list[int]:
        return [at for at, name in enumerate(COLUMNS[self.kind]) if name.startswith(axis)]


@dataclass(slots=True)
class Label:
    """A line of a title. An `echo` is a default that repeats the caller's code."""

    place: str
    text: str
    echo: bool = False
    math: bool = False
    fresh: bool = True


@dataclass(slots=True)
class Scale:
    """`chosen`: the R script asked for these limits, or the twin does not leave them automatic."""

    low: float = 0.0
    high: float = 1.0
    log: bool = False
    chosen: bool = False


@dataclass(slots=True)
class Plot:
    device: str = "screen"
    # Empty on screen, and for a temporary file.
    file: str = ""
    page: int = 0
    # The row and column of its panel from 1, then the page's numbers of rows and columns.
    # What lies on a page outside its panels has none.
    panel: list[int] = field(default_factory=lambda: [1, 1, 1, 1])
    x: Scale = field(default_factory=Scale)
    y: Scale = field(default_factory=Scale)
    marks: list[Marks] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    # The lines of the page's own titles that are new.
    outer: list[Label] = field(default_factory=list)
    # What it holds that cannot be read.
    unchecked: list[str] = field(default_factory=list)
    # On R's side: the functions that began it, and the axis along which it sets categories.
    makers: list[str] = field(default_factory=list)
    categories: str = ""
    # On Python's side: the twin changed or erased something that it had drawn.
    altered: bool = False

    @property
    def is_blank(self) -> bool:
        return not self.marks and not self.unchecked and all(one.echo for one in self.labels)

    def only(self, fresh: bool) -> Self:
        return replace(
            self,
            marks=[one for one in self.marks if one.fresh == fresh],
            labels=[one for one in self.labels if one.fresh == fresh],
            unchecked=self.unchecked if fresh else [],
        )

    def of_kind(self, kind: str) -> Marks:
        parts = [marks(kind, np.zeros((0, len(COLUMNS[kind])))), *self.layers(kind)]
        at, look, words = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("at", "look", "words")
        )
        return Marks(kind, at, look, words)

    def layers(self, kind: str) -> list[Marks]:
        return [one for one in self.marks if one.kind == kind]


def code_of(name: object) -> int:
    """A number that stands for a symbol or a pattern of dashes. It is never 0."""
    return zlib.crc32(repr(name).encode()) + 1


def tidy(text: str) -> str:
    return " ".join(text.split())


def labels(place: str, text: str, echo: bool = False, math: bool = False) -> list[Label]:
    return [Label(place, tidy(line), echo, math) for line in text.split("\n") if line.strip()]


def looks(
    count: int,
    colour: Any = 0,
    outline: Any = 0,
    symbol: Any = 0,
    dashes: Any = 0,
    hatch: Any = 0,
    size: Any = 0,
) -> Array:
    """Each part is recycled. A colour is one number, whose last byte is its opacity."""
    parts = (colour, outline, symbol, dashes, hatch, size)
    return np.column_stack([recycled(part, count) for part in parts]).astype(float)


def recycled(values: Any, count: int) -> Array:
    values = np.ravel(values)
    return values[np.arange(count) % len(values)] if len(values) else np.zeros(count)


def painted(fill: Array, border: Array) -> tuple[Array, Array]:
    """The colour and the outline of shapes. Either stands in for the other if that is unseen."""
    fill, border = (np.where(part % 256 > 0, part, 0) for part in (fill, border))
    return np.where(fill > 0, fill, border), np.where(border > 0, border, fill)


def marks(kind: str, at: Array, look: Array | None = None, words: Any = None) -> Marks:
    """Those that show: with finite coordinates, and with a colour and words if they take them."""
    shown = np.isfinite(at).all(axis=1)
    if look is not None and kind != "legend":
        shown &= look[:, COLOUR] % 256 > 0
    texts = np.full(len(at), "", object)
    if words is not None:
        texts[:] = [tidy(word) for word in words]
        shown &= texts != ""
    return Marks(kind, at, looks(len(at)) if look is None else look, texts).take(np.asarray(shown))


def polyline(xy: Array, look: Array, steps: str = "") -> Marks:
    """A line as its segments. `steps` is "post" or "pre", as in matplotlib."""
    if steps and len(xy):
        x, y = xy.repeat(2, axis=0).T
        xy = np.column_stack([x[1:], y[:-1]] if steps == "post" else [x[:-1], y[1:]])
    if len(xy) == 5 and (xy[0] == xy[-1]).all() and _is_rectangle(xy[:4]):
        return marks("bars", np.r_[xy.min(axis=0), xy.max(axis=0)][None], look[:1])
    ends = np.hstack([xy[:-1], xy[1:]])
    return marks("lines", ends, look[:1].repeat(len(ends), axis=0))


def areas(outlines: Sequence[Array], look: Array) -> list[Marks]:
    """Upright rectangles as bars, and other polygons as their edges."""
    bars, rows, found = [], [], []
    for row, xy in enumerate(outlines):
        corners = xy[:-1] if len(xy) > 4 and (xy[0] == xy[-1]).all() else xy
        if _is_rectangle(corners):
            bars.append([*corners.min(axis=0), *corners.max(axis=0)])
            rows.append(row)
        elif len(corners):
            edges = np.hstack([corners, np.roll(corners, -1, axis=0)])
            found.append(marks("polygons", edges, look[[row] * len(edges)]))
    return [marks("bars", np.reshape(bars, (-1, 4)), look[rows]), *found]


def _is_rectangle(corners: Array) -> bool:
    if len(corners) != 4:
        return False
    a, b, c, d = corners.tolist()
    return [b, d] in ([[a[0], c[1]], [c[0], a[1]]], [[c[0], a[1]], [a[0], c[1]]])


def contour(pieces: Iterable[Array], level: float) -> Marks:
    ends = np.vstack([np.zeros((0, 4)), *(np.hstack([xy[:-1], xy[1:]]) for xy in pieces)])
    return marks("contours", ends, words=[f"{level + 0:.8g}"] * len(ends))


def cells(x: Array, y: Array, shades: Array) -> Marks:
    """An image, from the edges of its cells and their places in the palette, x varying fastest."""
    corners = (*np.meshgrid(x[:-1], y[:-1]), *np.meshgrid(x[1:], y[1:]))
    words = ["" if np.isnan(shade) else f"colour {shade + 1:.0f}" for shade in shades]
    return marks("cells", np.column_stack([side.ravel() for side in corners]), words=words)


def pie_slice(start: float, end: float, look: Array) -> Marks:
    """From its two angles, in radians."""
    middle, share = (start + end) / 2, abs(end - start) / (2 * np.pi)
    return marks("slices", np.array([[np.cos(middle), np.sin(middle), share]]), look)


def axis_labels(axis: str, at: Array, words: Sequence[str]) -> Marks:
    """The labels that say more than the numbers at which they stand."""
    named = dict(zip(at.tolist(), words, strict=True))
    at, numbers = np.array(list(named), float), np.array([_number(word) for word in named.values()])
    if len(at) > 2 and np.allclose(sums := at + numbers, sums[0]):
        # A scale that counts down, as 1 - specificity does, is the same whatever its ticks.
        return marks(f"{axis}axis", np.array([[sums[0]]]), words=["0, and counting down"])
    telling = ~np.isclose(numbers, at, rtol=1e-6, atol=1e-12)
    return marks(f"{axis}axis", at[telling, None], words=np.array([*named.values()])[telling])


def _number(word: str) -> float:
    try:
        return float(word.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return np.nan


# A twin's plots leave its process as values -----------------------------------------------------

_CLASSES = {one.__name__: one for one in (Plot, Scale, Marks, Label)}


def to_value(held: Any) -> Value:
    if is_dataclass(held):
        parts = [to_value(getattr(held, one.name)) for one in fields(held)]
        return Value("list", parts=parts, classes=(type(held).__name__,))
    if isinstance(held, list):
        return Value("list", parts=[to_value(item) for item in held])
    data = np.asarray(held, object if isinstance(held, str) else None)
    kinds = {"O": "character", "b": "logical", "i": "integer", "f": "double"}
    shape = Value("integer", np.array(data.shape, np.int64))
    return Value(kinds[data.dtype.kind], data.ravel(), attributes={"shape": shape})


def from_value(value: Value) -> Any:
    if value.kind != "list":
        data = value.data.reshape(tuple(value.attributes["shape"].data))
        return data if data.ndim else data.item()
    parts = [from_value(part) for part in value.parts]
    return _CLASSES[value.classes[0]](*parts) if value.classes else parts
