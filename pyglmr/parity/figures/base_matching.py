"""Pair the marks of two plots, in whatever order they were drawn, and compare them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from pyglmr.core.vector import Array, Mask
from pyglmr.parity.compare import tolerance
from pyglmr.parity.figures.base_marks import COLOUR, COLUMNS, DASHES, HATCH, SIZE, SYMBOL, Marks
from pyglmr.parity.outcomes import Finding, Verdict

# Marks that are the same from either end, and are nothing if their ends meet.
_UNDIRECTED = ("lines", "polygons", "contours")
# In these, sharing a look puts marks in a group.
GROUPED = frozenset({"points", "lines", "bars", "polygons", "slices", "tiles", "text"})
# A size is a square root away from what matplotlib holds.
_SIZE_TOLERANCE = 1e-6


@dataclass(slots=True)
class Tally:
    """What the comparison of one plot found."""

    path: str
    # The range of each axis, which is the scale of a coordinate along it.
    spans: dict[str, float]
    # How many times wider than usual the tolerance is.
    slack: float = 1.0
    findings: list[Finding] = field(default_factory=list)
    numbers: int = 0
    error: float = 0.0

    def differ(self, kind: str, subject: str, *sides: object, digits: float | None = None) -> None:
        """`sides` are R's and Python's."""
        r, python = map(str, sides)
        subject = f"{self.path}${subject}" if subject else self.path
        self.findings.append(Finding(Verdict.DIFFERENT, kind, subject, r, python, digits))

    def scales(self, kind: str) -> Array:
        return self.slack * np.array([self.spans.get(name[0], 1.0) for name in COLUMNS[kind]])


def pair(r: Marks, python: Marks, tally: Tally, grouped: bool) -> tuple[Marks, Marks] | None:
    """The marks of both sides in one order, or None if they differ, which `tally` then says."""
    scales = tally.scales(r.kind)
    r, python = (_directed(side, scales) for side in (r, python))
    if len(r) != len(python):
        tally.differ("shape", r.kind, _summary(r, python), _summary(python, r))
        return None
    if _misses(r, python, scales).any() or (grouped and any(_regrouped(r, python))):
        python = _in_order_of(r, python, scales)
    if (missed := _misses(r, python, scales)).any():
        _report_miss(r, python, int(missed.argmax()), tally)
        return None
    tally.numbers += r.at.size
    tally.error = max(
        tally.error, tolerance.errors(r.at, python.at, scales / tally.slack).max(initial=0)
    )
    for subject, theirs, ours in _regrouped(r, python) if grouped else ():
        tally.differ("value", f"{r.kind}${subject}", theirs, ours)
    return r, python


def _summary(marks: Marks, others: Marks) -> str:
    """How many they are, with the first words that the other side lacks."""
    known = set(others.words)
    own = [word for word in dict.fromkeys(marks.words) if word and word not in known]
    return f"{len(marks)} ({', '.join(own[:3])})" if own else str(len(marks))


def _directed(marks: Marks, scales: Array) -> Marks:
    """Segments from their lower end and bars from their lower corner, but for the empty ones."""
    if marks.kind not in (*_UNDIRECTED, "bars", "cells"):
        return marks
    first, last = marks.at[:, :2], marks.at[:, 2:]
    # The cut is at an odd length, so that round steps such as 1e-8 fall on one side of it.
    apart = tolerance.errors(first, last, scales[:2]) > 0.37 * tolerance.TOLERANCE
    if marks.kind not in _UNDIRECTED:
        at = np.hstack([np.minimum(first, last), np.maximum(first, last)])
        return replace(marks, at=at).take(np.asarray(apart.all(axis=1)))
    backwards = np.where(apart[:, 0], first[:, 0] > last[:, 0], first[:, 1] > last[:, 1])
    at = np.where(backwards[:, None], marks.at[:, [2, 3, 0, 1]], marks.at)
    return replace(marks, at=at).take(np.asarray(apart.any(axis=1)))


def _misses(r: Marks, python: Marks, scales: Array) -> Mask:
    beyond = tolerance.errors(r.at, python.at, scales) > tolerance.TOLERANCE
    return np.asarray(beyond.any(axis=1) | (r.words != python.words))


def _report_miss(r: Marks, python: Marks, row: int, tally: Tally) -> None:
    if r.words[row] != python.words[row]:
        tally.differ("value", f"{r.kind}$label[{row + 1}]", r.words[row], python.words[row])
        return
    errors = tolerance.errors(r.at[row], python.at[row], tally.scales(r.kind))
    column = int(errors.argmax())
    subject = f"{r.kind}${COLUMNS[r.kind][column]}[{row + 1}]"
    shown = (f"{side.at[row, column]:.15g}" for side in (r, python))
    tally.differ("number", subject, *shown, digits=tolerance.digits(float(errors[column])))


def _places(r: Marks, python: Marks, scales: Array) -> tuple[Array, Array]:
    """A number for each mark, shared by those that agree in their coordinates and words."""
    columns = {"words": pd.factorize(np.concatenate([r.words, python.words]))[0]}
    for name, values, scale in zip(
        COLUMNS[r.kind], np.vstack([r.at, python.at]).T, scales, strict=True
    ):
        order = values.argsort()
        gaps = tolerance.errors(values[order][:-1], values[order][1:], scale) > tolerance.TOLERANCE
        columns[name] = np.empty(len(values), int)
        columns[name][order] = np.r_[0, gaps.cumsum()]
    places = pd.util.hash_pandas_object(pd.DataFrame(columns), index=False).to_numpy()
    return places[: len(r)], places[len(r) :]


def _in_order_of(r: Marks, python: Marks, scales: Array) -> Marks:
    """Python's marks, each beside its like in R's. Those with none keep their order."""
    keys = [
        _ranked(side, places)
        for side, places in zip((r, python), _places(r, python, scales), strict=True)
    ]
    rows = keys[1].get_indexer(keys[0])
    unused = np.ones(len(python), bool)
    unused[rows[rows >= 0]] = False
    rows[rows < 0] = np.flatnonzero(unused)
    return python.take(rows)


def _ranked(marks: Marks, places: Array) -> pd.Index:
    """Tell apart the marks that share a place, by where the rest of their group lies."""
    groups = _groups(marks)
    spread = np.zeros(groups.max() + 1, np.uint64)
    np.add.at(spread, groups, places)
    order = np.lexsort((*marks.at.T, marks.look[:, SIZE], groups, spread[groups], places))
    ranks = np.empty(len(order), np.uint64)
    ranks[order] = np.arange(len(order)) - places[order].searchsorted(places[order])
    return pd.Index(places + ranks)


def _groups(marks: Marks) -> Array:
    """From 0, in the order in which each look first comes."""
    look = pd.DataFrame(marks.look[:, :SIZE])
    return pd.factorize(pd.util.hash_pandas_object(look, index=False).to_numpy())[0]


def _regrouped(r: Marks, python: Marks) -> Iterator[tuple[str, object, object]]:
    """The first mark that is in another group, or else whose size ranks otherwise in its group."""
    groups = _groups(r), _groups(python)
    if (moved := groups[0] != groups[1]).any():
        row = int(moved.argmax())
        yield f"group[{row + 1}]", groups[0][row] + 1, groups[1][row] + 1
        return
    sizes = [_relative(side.look[:, SIZE], groups[0]) for side in (r, python)]
    if (resized := np.abs(sizes[0] - sizes[1]) > _SIZE_TOLERANCE).any():
        row = int(resized.argmax())
        yield f"size[{row + 1}]", f"{sizes[0][row]:.6g}", f"{sizes[1][row]:.6g}"


def _relative(sizes: Array, groups: Array) -> Array:
    """From 0 for the smallest of a group to 1 for its largest."""
    each = pd.Series(sizes).groupby(groups)
    low, high = each.transform("min").to_numpy(), each.transform("max").to_numpy()
    return (sizes - low) / np.where(high - low > _SIZE_TOLERANCE * high, high - low, np.inf)


def explains(legend: Marks, marks: Marks) -> bool:
    """Boxes of colour may stand for points or lines, but one black line among them is chance."""
    if legend.look[:, [SYMBOL, DASHES]].any() or marks.kind not in ("points", "lines", "ablines"):
        return True
    return sum(bool(keyed(legend, row, marks).any()) for row in range(len(legend))) > 1


def keyed(legend: Marks, row: int, marks: Marks) -> Mask:
    """The marks that a legend's key stands for: those like it in what tells the keys apart."""
    key = legend.look[row]
    if key[SYMBOL] or key[DASHES]:
        is_line = marks.kind in ("lines", "ablines")
        if not (key[DASHES] if is_line else key[SYMBOL] and marks.kind == "points"):
            return np.zeros(len(marks), bool)
        parts = [COLOUR, DASHES if is_line else SYMBOL]
    else:
        parts = [COLOUR] if marks.kind in ("points", "lines", "ablines") else [COLOUR, HATCH]
    # A key is often opaque where its marks are not.
    units = np.array([256 if part == COLOUR else 1 for part in parts])
    keys, own = legend.look[:, parts] // units, marks.look[:, parts] // units
    telling = (keys != keys[0]).any(axis=0)
    return np.asarray((own == keys[row])[:, telling].all(axis=1) & telling.any())
