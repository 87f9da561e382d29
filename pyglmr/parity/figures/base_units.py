"""Put both sides' marks in units where only style is lost."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from pyglmr.core.vector import Array
from pyglmr.parity.compare import tolerance
from pyglmr.parity.figures.base_marks import COLUMNS, Marks, Plot, Scale

# R shows this share of an axis's range beyond each limit.
MARGIN = 0.04
# These place the names of the response's levels wherever there is room.
_NAMES_IN_ORDER = {"spineplot.default", "cdplot.default"}


def limits(scale: Scale, margin: float = 0) -> Array:
    """The ends of an axis, as logarithms if it is logarithmic."""
    ends = np.log10([scale.low, scale.high]) if scale.log else np.array([scale.low, scale.high])
    if ends[0] == ends[1]:
        ends = ends + np.array([-1, 1]) * (0.4 * abs(ends[0]) or 1)
    return ends + np.array([-margin, margin]) * (ends[1] - ends[0])


def in_units(r: Plot, python: Plot) -> tuple[dict[str, Marks], dict[str, Marks]]:
    """Each side's marks by kind, along the axes of R's plot."""
    theirs, ours = {}, {}
    for axis in "xy":
        ours[axis], scale = limits(getattr(python, axis)), getattr(r, axis)
        is_tight = np.allclose(limits(scale), ours[axis], rtol=tolerance.TOLERANCE, atol=0)
        theirs[axis] = limits(scale, 0 if is_tight else MARGIN)
    return _in_units(r, r, theirs), _in_units(python, r, ours)


def count_hidden(plot: Plot, axis: str, ends: Array) -> int:
    """How many points, and corners of bars, lie beyond these ends of an axis."""
    found = [_on_scales(plot.of_kind(kind), plot) for kind in ("points", "bars")]
    at = np.concatenate([marks.at[:, marks.columns(axis)].ravel() for marks in found])
    slack = tolerance.TOLERANCE * np.ptp(ends)
    return int(((at < ends.min() - slack) | (at > ends.max() + slack)).sum())


def _in_units(plot: Plot, r: Plot, shown: dict[str, Array]) -> dict[str, Marks]:
    found = {kind: _on_scales(plot.of_kind(kind), r) for kind in COLUMNS}
    found["ablines"] = _across(found["ablines"], limits(r.x), limits(r.y))
    if "mosaicplot.default" in r.makers:
        found["tiles"], found["bars"] = _tiles(found["bars"]), found["bars"].take(np.zeros(0, int))
        return found | {kind: _ranked(found[kind]) for kind in ("xaxis", "yaxis")}
    for kind in ("xaxis", "yaxis", "xrug", "yrug"):
        # Neither side draws a tick beyond its axis.
        low, high = np.sort(shown[kind[0]])
        at, slack = found[kind].at[:, 0], tolerance.TOLERANCE * (high - low)
        found[kind] = found[kind].take(~((at < low - slack) | (at > high + slack)))
    if not _NAMES_IN_ORDER.isdisjoint(r.makers):
        found["yaxis"] = _ranked(found["yaxis"])
    found["text"] = _written_once(found["text"])
    if "plot.lm" in r.makers:
        found["text"] = _untied(found["text"], found, float(np.ptp(limits(r.y))))
    if "pie" in r.makers:
        # A slice's name may stand at any distance from the centre.
        text = found["text"]
        found["text"] = replace(text, at=text.at / np.fmax(np.hypot(*text.at.T), 1e-9)[:, None])
    return found


def _on_scales(marks: Marks, r: Plot) -> Marks:
    for axis in "xy":
        if getattr(r, axis).log:
            marks.at[:, marks.columns(axis)] = np.log10(marks.at[:, marks.columns(axis)])
    return marks.take(np.asarray(np.isfinite(marks.at).all(axis=1)))


def _across(lines: Marks, across: Array, up: Array) -> Marks:
    """Each line, from one side of the plot to the other."""
    x0, y0, x1, y1 = lines.at.T[:, :, None]
    upright = x0 == x1
    x = np.where(upright, x0, across)
    y = np.where(upright, up, y0 + (y1 - y0) / (x1 - x0) * (across - x0))
    return replace(lines, at=np.column_stack([x[:, 0], y[:, 0], x[:, 1], y[:, 1]]))


def _written_once(text: Marks) -> Marks:
    """pROC writes some of its text twice over."""
    return text.take(~pd.DataFrame(text.at).assign(word=text.words).duplicated().to_numpy())


def _untied(names: Marks, found: dict[str, Marks], span: float) -> Marks:
    """A model's panel names its most extreme rows. Among equal ones, rounding decides which."""
    heights = found["points"].at[:, 1] if len(found["points"]) else found["lines"].at[:, 3]
    at, words = names.at.copy(), names.words.copy()
    for row, size in enumerate(np.abs(names.at[:, 1])):
        equals, named = (
            (tolerance.errors(np.abs(one), size, span) <= tolerance.TOLERANCE).sum()
            for one in (heights, names.at[:, 1])
        )
        if equals > 1:
            at[row] = 0, size
        if equals > named:
            words[row] = "one of equal rows"
    return replace(names, at=at, words=words)


def _ranks(values: Array) -> Array:
    return np.unique(values, return_inverse=True)[1].astype(float)


def _ranked(names: Marks) -> Marks:
    return replace(names, at=_ranks(names.at[:, 0])[:, None])


def _tiles(bars: Marks) -> Marks:
    """A mosaic's tiles, by their column, their place in it and their share of the whole area."""
    sizes = np.abs((bars.at[:, 2] - bars.at[:, 0]) * (bars.at[:, 3] - bars.at[:, 1]))
    kept = sizes > 1e-12 * sizes.sum()
    bars, sizes = bars.take(kept), sizes[kept]
    columns = _ranks(bars.at[:, 0])
    order = np.lexsort((-bars.at[:, 1], columns))
    rows = np.arange(len(order)) - columns[order].searchsorted(columns[order])
    at = np.column_stack([columns[order] + 1, rows + 1, sizes[order] / sizes.sum()])
    return replace(bars.take(order), kind="tiles", at=at)


def by_category(found: dict[str, Marks], axis: str) -> dict[str, Marks]:
    """With bars or boxes at 1, 2, 3... and the widest 1 wide, whatever their spacing."""
    sides = found["bars"].at[:, found["bars"].columns(axis)]
    if not len(sides) or not (widest := np.ptp(sides, axis=1).max()):
        return found
    centres = np.sort(sides.mean(axis=1))
    centres = centres[np.r_[True, np.diff(centres) > 1e-9 * widest]]
    step = np.diff(centres).mean() if len(centres) > 1 else widest

    def numbered(at: Array) -> Array:
        inside = at.clip(centres[0], centres[-1])
        return np.interp(inside, centres, np.arange(1, len(centres) + 1)) + (at - inside) / step

    def moved(marks: Marks) -> Marks:
        columns, at = marks.columns(axis), marks.at.copy()
        if not columns:
            return marks
        if marks.kind == "ablines":
            # One that runs across the categories ends at the plot's sides, whatever its spacing.
            between = np.ptp(at[:, columns], axis=1, keepdims=True) == 0
            at[:, columns] = np.where(between, numbered(at[:, columns]), at[:, columns])
            return replace(marks, at=at)
        middles = at[:, columns].mean(axis=1, keepdims=True)
        # A bar, or a line across a box, keeps its width beside the others.
        centred = np.isclose(numbered(middles) % 1, [0, 1], rtol=0, atol=1e-9).any(axis=1)
        centred &= np.ptp(at[:, columns], axis=1) <= widest * (1 + 1e-9)
        kept = numbered(middles) + (at[:, columns] - middles) / widest
        at[:, columns] = np.where(centred[:, None], kept, numbered(at[:, columns]))
        return replace(marks, at=at)

    return {kind: moved(marks) for kind, marks in found.items()}
