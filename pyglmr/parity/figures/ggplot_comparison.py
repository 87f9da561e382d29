"""Compare the entries of two ggplots. The order in which marks are drawn does not count."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.parity.compare import tolerance
from pyglmr.parity.outcomes import Finding, Verdict
from pyglmr.parity.values import Value

if TYPE_CHECKING:
    from pyglmr.parity.compare.values import ValueComparer

Entry = dict[Any, Any]
Marks = dict[str, Array]

# The kinds of marks that are joined up, each to the next of its group.
_JOINED = ("line", "step", "polygon", "smooth", "ribbon")
_JOINED_OVER_GAPS = ("polygon", "smooth")
# Without its range, a mark of these kinds still shows its point or its curve.
_PLACED_BY_POINT = ("pointrange", "smooth")
# plotnine has one aesthetic for ggplot2's two, and no other name for horizontal notches.
_SYNONYMS = {"linewidth": "size"}
_SYNONYMS |= {f"{axis}notch{end}": f"notch{end}" for axis in "xy" for end in ("lower", "upper")}
_AESTHETICS = ("colour", "fill", "shape", "linetype", "size", "alpha")
_ON_Y = ("lower", "middle", "upper", "intercept")
_NEXT = "next "
_EXPRESSION = re.compile(r"expression\((.*)\)", re.DOTALL)
_THOUSANDS = re.compile(r"(?<=\d)[, ](?=\d{3}(?!\d))")
_TICK = re.compile(
    r"(?P<before>\D*?)(?P<number>-?\d+(?:\.(?P<decimals>\d+))?(?:e(?P<power>[-+]?\d+))?)"
    r"(?P<after>\D*)"
)
_SHOWN_ITEMS = 6


class PlotComparer:
    """Gathers the findings on the plots of one cell, and counts their numbers in `values`."""

    def __init__(self, values: ValueComparer) -> None:
        self.values = values
        self.findings: list[Finding] = []

    def compare(self, r: Entry, python: Entry, path: str) -> None:
        self._any(r["file"], python["file"], f"{path}$file")
        if self._is_unchecked(r, python, path):
            return
        for name in ("labels", "flipped", "scales"):
            self._any(r[name], python[name], f"{path}${name}")
        self._any(r["panels"], python["panels"], f"{path}$panel")
        self._any(_renamed(r["legends"]), python["legends"], f"{path}$legend")
        if len(r["layers"]) != len(python["layers"]):
            self._differ("shape", f"{path}$layer", len(r["layers"]), len(python["layers"]))
            return
        ranges = _axis_ranges(r["layers"])
        for number, layer in r["layers"].items():
            self._layer(layer, python["layers"][number], f"{path}$layer[[{number}]]", ranges)

    def _differ(self, kind: str, path: str, r: object, python: object) -> None:
        self.findings.append(Finding(Verdict.DIFFERENT, kind, path, str(r), str(python)))

    def _is_unchecked(self, r: Entry, python: Entry, path: str) -> bool:
        """Report what a side could not describe. Returns whether it described nothing else."""
        sides = [side for side in (r, python) if "unchecked" in side]
        if sides:
            subject = f"{path}${sides[0]['unchecked'][0]}"
            self.findings.append(Finding(Verdict.NOT_COMPARED, "figure unchecked", subject))
        return any(side.keys() <= {"unchecked", "file"} for side in sides)

    def _any(self, r: Any, python: Any, path: str) -> None:
        """Settings and labels, whose order counts."""
        if isinstance(r, dict) and isinstance(python, dict):
            self._is_unchecked(r, python, path)
            if 1 in r and len(r) != len(python):
                self._differ("shape", path, len(r), len(python))
                return
            if "ticks" in r or "ticks" in python:
                self._ticks(r.get("ticks"), python.get("ticks"), f"{path}$ticks")
            for name in (one for one in r | python if one not in ("unchecked", "ticks")):
                inner = f"{path}[[{name}]]" if isinstance(name, int) else f"{path}${name}"
                self._any(r.get(name), python.get(name), inner)
        elif r is None or python is None or len(r) != len(python):
            self._differ("value", path, _preview(r), _preview(python))
        elif r.dtype.kind == "f":
            self._numbers(r, python, path, _extent(r))
        else:
            self._texts(r, python, path)

    def _ticks(self, r: Entry | None, python: Entry | None, path: str) -> None:
        """Where ticks fall is style. What a formatter writes at those that both have is not."""
        if r is None or python is None or not (r["formatted"][0] or python["formatted"][0]):
            return
        errors = tolerance.errors(r["breaks"][:, None], python["breaks"], _extent(r["breaks"]))
        shared = np.nonzero(errors <= tolerance.TOLERANCE)
        # Most formatters agree at zero.
        if not r["breaks"][shared[0]].any():
            self.findings.append(Finding(Verdict.NOT_COMPARED, "figure unchecked", path))
        for theirs, ours in zip(r["labels"][shared[0]], python["labels"][shared[1]], strict=True):
            if not _reads_the_same(theirs, ours):
                self._differ("value", path, f'"{theirs}"', f'"{ours}"')
                return

    def _texts(self, r: Array, python: Array, path: str) -> bool:
        if r.dtype.kind == "O" and not np.array_equal(r, python):
            # A twin shows mathematical annotation as its R code, unless R draws it.
            r = np.array([_without_expression(text) for text in r], object)
        if np.array_equal(r, python):
            return True
        kind = "character" if r.dtype.kind == "O" else "logical"
        self.values.compare(Value(kind, r), Value(kind, python), path)
        return False

    def _numbers(self, r: Array, python: Array, path: str, scale: float, rows: Any = None) -> bool:
        errors = tolerance.errors(r, python, scale)
        if not len(errors):
            return True
        self.values.numbers += len(errors)
        at = int(errors.argmax())
        self.values.error = max(self.values.error or 0.0, float(errors[at]))
        if errors[at] <= self.values.memory.allowed:
            return True
        subject = f"{path}[{1 + (at if rows is None else rows[at])}]"
        shown = _number(r[at]), _number(python[at])
        digits = tolerance.digits(float(errors[at]))
        self.findings.append(Finding(Verdict.DIFFERENT, "number", subject, *shown, digits))
        return False

    def _layer(self, r: Entry, python: Entry, path: str, ranges: dict[str, float]) -> None:
        if self._is_unchecked(r, python, path):
            return
        if not self._texts(r["geom"], python["geom"], f"{path}$geom"):
            return
        if (kind := r["geom"][0]) == "blank":
            self._any(r.get("marks", {}), python.get("marks", {}), path)
            return
        if kind == "step" and "marks" in r and "marks" in python:
            self._texts(r["direction"], python["direction"], f"{path}$direction")
        for part, shape in (("marks", kind), ("outliers", "point")):
            theirs, ours = (_visible(_renamed(side.get(part, {})), shape) for side in (r, python))
            self._marks(theirs, ours, path if part == "marks" else f"{path}${part}", ranges)

    def _marks(self, r: Marks, python: Marks, path: str, ranges: dict[str, float]) -> None:
        """One finding at most: once a column differs, the rows no longer face each other."""
        if (counts := (_count(r), _count(python)))[0] != counts[1]:
            self._differ("shape", path, *counts)
            return
        if not counts[0]:
            return
        rows, _ = r.pop("row"), python.pop("row")
        if odd := sorted(r.keys() ^ python.keys()):
            shown = (_preview(side.get(odd[0])) for side in (r, python))
            self._differ("value", f"{path}${odd[0]}", *shown)
            return
        scales = {name: _scale(name, r[name], ranges) for name in r if name != "label"}
        theirs, ours = _pair_rows(r, python, scales, self.values.memory.allowed)
        for name in r:
            first, second = r[name][theirs], python[name][ours]
            if name == "label":
                agree = self._texts(first, second, f"{path}$label")
            else:
                joined = name.removeprefix(_NEXT)
                subject = f"{path}${name}" if joined == name else f"{path}$group$next_{joined}"
                agree = self._numbers(first, second, subject, scales[name], rows[theirs])
            if not agree:
                return


def _renamed(entry: Entry) -> Entry:
    return {_SYNONYMS.get(name, name): part for name, part in entry.items()}


def _without_expression(text: str) -> str:
    return found[1] if (found := _EXPRESSION.fullmatch(text)) else text


def _reads_the_same(r: str, python: str) -> bool:
    """Whether two tick labels are one number, to R's decimals, in the same unit."""
    found = [_TICK.fullmatch(_THOUSANDS.sub("", text)) for text in (r, python)]
    if not (found[0] and found[1]):
        return r == python
    first, second = found[0], found[1]
    half = 0.5 * 10.0 ** (int(first["power"] or 0) - len(first["decimals"] or ""))
    is_close = abs(float(first["number"]) - float(second["number"])) <= half
    return is_close and first.group("before", "after") == second.group("before", "after")


def _count(marks: Marks) -> int:
    return len(marks.get("row", ()))


def _extent(numbers: Array) -> float:
    finite = numbers[np.isfinite(numbers)]
    return float(np.ptp(finite)) if len(finite) else 0.0


def _axis_of(column: str) -> str | None:
    name = column.removeprefix(_NEXT)
    return name[0] if name[0] in "xy" else "y" if name in _ON_Y else None


def _axis_ranges(layers: Entry) -> dict[str, float]:
    """The range that R's marks cover along x and along y."""
    columns = [one for layer in layers.values() for one in layer.get("marks", {}).items()]
    return {
        axis: _extent(np.concatenate([[], *(one for name, one in columns if name[0] == axis)]))
        for axis in "xy"
    }


def _scale(column: str, numbers: Array, ranges: dict[str, float]) -> float:
    return ranges[axis] if (axis := _axis_of(column)) else _extent(numbers)


def _visible(marks: Marks, kind: str) -> Marks:
    """The marks that show, with their rows. A joined one also holds the place of the next.

    Groups then need no numbers: they are the same if the same points are joined.
    """
    if not marks:
        return {}
    marks = marks | {"row": np.arange(len(marks["PANEL"]))}
    groups = marks.pop("group", marks["PANEL"])
    places = [name for name in marks if name not in (*_AESTHETICS, "PANEL", "row", "label")]
    needed = ["x", "y"] if kind in _PLACED_BY_POINT else places
    gaps = np.isnan([marks[name] for name in needed]).reshape(len(needed), len(marks["row"]))
    is_shown = np.asarray(~gaps.all(axis=0) if kind == "rug" else ~gaps.any(axis=0))
    if kind == "text":
        is_shown &= marks["label"] != ""
    if kind in _JOINED and is_shown.any():
        # A step is drawn from left to right, whatever the order of its rows.
        order = np.lexsort([marks["x" if kind == "step" else "row"], groups, marks["PANEL"]])
        if kind in _JOINED_OVER_GAPS:
            order = order[is_shown[order]]
        marks = {name: column[order] for name, column in marks.items()}
        groups, is_shown = groups[order], is_shown[order]
        goes_on = (np.diff(groups) == 0) & (np.diff(marks["PANEL"]) == 0) & is_shown[1:]
        for name in needed:
            marks[_NEXT + name] = np.append(np.where(goes_on, marks[name][1:], np.nan), np.nan)
    return {name: column[is_shown] for name, column in marks.items()}


def _pair_rows(
    r: Marks, python: Marks, scales: dict[str, float], allowed: float
) -> tuple[Array, Array]:
    """An order for each side's rows, in which marks that agree face each other."""
    count = len(r["PANEL"])
    if all(_agree(r[name], python[name], scales.get(name), allowed) for name in r):
        return np.arange(count), np.arange(count)
    keys = []
    for name in sorted(r, key=lambda name: (name != "PANEL", name == "label")):
        pooled = np.concatenate([r[name], python[name]])
        distinct, ranks = np.unique(pooled, return_inverse=True)
        if name != "label":
            # Numbers that agree take one rank, so that their last bits cannot decide the order.
            errors = tolerance.errors(distinct[:-1], distinct[1:], scales[name])
            ranks = np.append(0, np.cumsum(errors > allowed))[ranks]
        keys.append(ranks)
    # Within a run of close numbers, which may be longer than the tolerance, their values decide.
    keys += [np.concatenate([r[name], python[name]]) for name in scales]
    table = np.array(keys[::-1])
    return np.lexsort(table[:, :count]), np.lexsort(table[:, count:])


def _agree(r: Array, python: Array, scale: float | None, allowed: float) -> bool:
    if scale is None:
        return np.array_equal(r, python)
    return bool(tolerance.errors(r, python, scale).max() <= allowed)


def _number(number: float) -> str:
    return "NA" if np.isnan(number) else repr(float(number))


def _preview(part: Any) -> str:
    if isinstance(part, dict):
        return f"list({', '.join(f'{name} = {_preview(one)}' for name, one in part.items())})"
    if part is None or not len(part):
        return "NULL"
    items = [f'"{one}"' if isinstance(one, str) else f"{one:.7g}" for one in part[:_SHOWN_ITEMS]]
    if len(part) > _SHOWN_ITEMS:
        items.append("...")
    return items[0] if len(part) == 1 else f"c({', '.join(items)})"
