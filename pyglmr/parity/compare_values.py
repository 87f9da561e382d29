"""Compare two values: numbers, labels, shapes, and where items are missing."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.parity import tolerance
from pyglmr.parity.compare_text import holds_words
from pyglmr.parity.instability import Memory, unstable_fields
from pyglmr.parity.outcomes import Finding, Verdict
from pyglmr.parity.values import BLOCKS, Value, sample_positions

# Fields that echo source code.
ECHO_FIELDS = frozenset({"call", "data.name"})
_LABELS = ("names", "row.names", "levels", "dimnames")
_SECONDS = {"Date": 86400.0, "POSIXct": 1.0}
_DECIMAL = re.compile(r"(-?(?<![\d.])\d+\.\d+(?:e[-+]\d+)?)")
# A number written out in full has 15 digits, less any final zeros. Fewer than these are a label.
_FULL_DIGITS = 11
_NULL = Value("null")


@dataclass(frozen=True, slots=True)
class _Place:
    path: str
    name: str = ""
    owner: Value | None = None
    excused: bool = False


class ValueComparer:
    """Gathers the findings on one cell's values."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.findings: list[Finding] = []
        self.error: float | None = None
        self.numbers = 0
        self.sampled: list[str] = []
        # The numbers that were compared, which alone may explain a printed digit that differs.
        self.pairs: list[tuple[Array, Array]] = []

    def compare(self, r: Value, python: Value, path: str) -> None:
        self._any(r, python, _Place(path))

    def _differ(self, kind: str, path: str, r: object = "", python: object = "") -> None:
        self.findings.append(Finding(Verdict.DIFFERENT, kind, path, str(r), str(python)))

    def _any(self, r: Value, python: Value, place: _Place) -> None:
        if python.kind == "failed":
            self._differ("unreadable", place.path, python=python.text)
        elif r.kind == "omitted":
            pass
        elif (caught := _message(r)) is not None and (ours := _message(python)) is not None:
            if not holds_words(ours, caught):
                self._differ("value", place.path, caught, ours)
        elif python.is_result and r.kind != "null":
            self._result(r, python, place)
        elif _nature(r) != _nature(python) and not (_is_blank(r) and _is_blank(python)):
            self._differ("type", place.path, _nature(r), _nature(python))
        elif r.kind == "formula":
            if re.sub(r"\s+", " ", r.text) != re.sub(r"\s+", " ", python.text):
                self._differ("value", place.path, r.text, python.text)
        elif (shape := _shape(r, place)) != _shape(python, place):
            self._differ("shape", place.path, shape, _shape(python, place))
        elif r.kind == "list":
            self._list(r, python, place)
        elif r.kind != "null":
            self._labels(r, python, place)
            self._items(r, python, place)

    def _result(self, r: Value, python: Value, place: _Place) -> None:
        if r.classes and python.classes and r.classes[0] != python.classes[0]:
            self._differ("type", place.path, r.classes[0], python.classes[0])
            return
        if not python.parts:
            self.findings.append(Finding(Verdict.NOT_COMPARED, "no fields", place.path))
        unstable = unstable_fields(r) & unstable_fields(python) if python.unstable else frozenset()
        self.memory.note(r, python, unstable)
        self.memory.scales |= tolerance.known_scales(r)
        for name, ours in zip(python.names, python.parts, strict=True):
            path = f"{place.path}${name}"
            # `value` stands for the object itself, where R's is a vector or a frame with a class.
            theirs = r.part(name) or (_unclassed(r) if name == "value" else None)
            if name in ECHO_FIELDS:
                continue
            if theirs is None and ours.kind != "null":
                self._differ("field", path)
            else:
                self._any(theirs or _NULL, ours, _Place(path, name, r, name in unstable))

    def _list(self, r: Value, python: Value, place: _Place) -> None:
        self._labels(r, python, place)
        names = r.names or [""] * len(r.parts)
        for position, (name, theirs, ours) in enumerate(
            zip(names, r.parts, python.parts, strict=True), 1
        ):
            path = f"{place.path}${name}" if name else f"{place.path}[[{position}]]"
            self._any(theirs, ours, _Place(path, name, r))

    def _labels(self, r: Value, python: Value, place: _Place) -> None:
        theirs, ours = _labelling(r, place), _labelling(python, place)
        for name in theirs | ours:
            path = name.format(place.path)
            first, second = theirs.get(name, _NULL), ours.get(name, _NULL)
            if first.length != second.length:
                self._differ("value", path, _preview(first), _preview(second))
            elif first.kind != "null" and second.kind != "null":
                self._exact(first, second, path)
        for name, held in python.attributes.items():
            if held.is_numeric and name not in (*_LABELS, "dim") and r.has(name):
                self._any(r.attributes[name], held, _Place(f'attr({place.path}, "{name}")'))

    def _items(self, r: Value, python: Value, place: _Place) -> None:
        if r.abstract:
            self.sampled.append(place.path)
        if r.is_numeric and python.is_numeric:
            self._numbers(_in_seconds(r), _in_seconds(python), place)
        elif r.kind == python.kind:
            self._exact(r, python, place.path)

    def _exact(self, r: Value, python: Value, path: str) -> None:
        if r.kind == python.kind:
            unequal = r.data != python.data
        else:
            unequal = np.array(r.texts(), object) != np.array(python.texts(), object)
        if r.na is not None or python.na is not None:
            unequal = unequal | (_missing(r) != _missing(python))
        if not unequal.any():
            if not _same_digests(r, python):
                self._differ("unsampled", path)
        elif (
            spelled := _close_decimals(r.data[unequal], python.data[unequal], r.floor)
        ) is not None:
            self.pairs.append(spelled)
            self.findings.append(Finding(Verdict.EQUIVALENT, "decimals", path))
        elif r.length == 1 and (r.data[0], python.data[0]) in self.memory.families:
            shown = _item(r, 0), _item(python, 0)
            self.findings.append(Finding(Verdict.UNSTABLE, "value", path, *shown))
        else:
            at = int(unequal.argmax())
            self._differ("value", _item_path(r, path, at), _item(r, at), _item(python, at))

    def _numbers(self, r: Value, python: Value, place: _Place) -> None:
        theirs, ours = r.floats(), python.floats()
        self.numbers += len(theirs)
        if not len(theirs):
            return
        self.pairs.append((theirs, ours))
        largest = 0.0
        if theirs.tobytes() != ours.tobytes():
            errors = self._errors(r, ours, place)
            largest = float(errors[at := int(errors.argmax())])
        if largest > tolerance.TOLERANCE:
            is_excused = self._excuses(theirs, ours, errors > tolerance.TOLERANCE, place)
            verdict = Verdict.UNSTABLE if is_excused else Verdict.DIFFERENT
            # The floor decides whether numbers agree, not on how many digits.
            largest = float(tolerance.errors(theirs, ours)[at])
            path, digits = _item_path(r, place.path, at), tolerance.digits(largest)
            shown = _item(r, at), _item(python, at)
            self.findings.append(Finding(verdict, "number", path, *shown, digits))
        elif r.abstract and not place.excused:
            largest = max(largest, self._sums(r, python, place.path))
        self.error = max(self.error or 0.0, largest)

    def _errors(self, r: Value, ours: Array, place: _Place) -> Array:
        theirs = r.floats()
        errors = tolerance.errors(theirs, ours)
        if errors.max() <= tolerance.TOLERANCE:
            return errors
        scales = np.array(tolerance.scale(r, place.name, place.owner))
        if known := self.memory.scales:
            scales = np.fmax(scales, [known.get(number, 0.0) for number in theirs.tolist()])
        return tolerance.errors(theirs, ours, scales)

    def _excuses(self, theirs: Array, ours: Array, beyond: Array, place: _Place) -> bool:
        same_gaps = np.array_equal(np.isnan(theirs), np.isnan(ours))
        return same_gaps and (place.excused or self.memory.explains(theirs[beyond], ours[beyond]))

    def _sums(self, r: Value, python: Value, path: str) -> float:
        assert r.abstract and python.abstract
        sizes = np.tile(r.abstract.sums[BLOCKS:], 2)
        error = float(tolerance.errors(r.abstract.sums, python.abstract.sums, sizes).max())
        if error > tolerance.TOLERANCE or not _same_digests(r, python):
            self._differ("unsampled", path)
        return error


def _message(value: Value) -> str | None:
    """The message of a caught error or warning. The rest of it echoes code."""
    condition = value.part("condition") if "try-error" in value.classes else value
    message = condition.part("message") if condition and "condition" in condition.classes else None
    return None if message is None else "".join(message.texts())


def _nature(value: Value) -> str:
    if value.kind == "omitted":
        return value.text
    if value.has("levels") and value.kind == "integer":
        return "ordered factor" if "ordered" in value.classes else "factor"
    if _SECONDS.keys() & set(value.classes):
        return "date"
    if "data.frame" in value.classes:
        return "data.frame"
    return "numeric" if value.is_numeric else "NULL" if value.kind == "null" else value.kind


def _is_blank(value: Value) -> bool:
    """Python has one NA and one empty list, where R has one for each type."""
    is_vector = value.kind in ("logical", "integer", "double", "character")
    return is_vector and not value.has("levels") and bool(_missing(value).all())


def _is_column(place: _Place) -> bool:
    return place.owner is not None and "data.frame" in place.owner.classes


def _shape(value: Value, place: _Place) -> str:
    if value.has("row.names"):
        return f"{value.attributes['row.names'].length} x {value.length}"
    # A frame of pandas holds as a plain column what R holds as a matrix of one.
    is_flat = len(value.dim) < 2 or (_is_column(place) and value.dim[1:] == (1,))
    return str(value.length) if is_flat else " x ".join(map(str, value.dim))


def _labelling(value: Value, place: _Place) -> dict[str, Value]:
    """Each set of labels, under the R code that gives it."""
    held = {name: value.attributes[name] for name in _LABELS if value.has(name)}
    if _is_column(place) and value.kind != "list":
        held = {name: labels for name, labels in held.items() if name == "levels"}
    axes = held.pop("dimnames", _NULL)
    found = {f"{name}({{0}})": labels for name, labels in held.items()}
    # A `List` has no place for the titles of dimensions; its printed text shows them.
    if any(axes.names) and value.kind != "list":
        found["names(dimnames({0}))"] = axes.attributes["names"]
    for axis, labels in enumerate(axes.parts, 1):
        found["names({0})" if len(axes.parts) == 1 else f"dimnames({{0}})[[{axis}]]"] = labels
    return found


def _unclassed(value: Value) -> Value:
    plain = ("data.frame", "factor", "ordered", *_SECONDS)
    return replace(value, classes=tuple(name for name in value.classes if name in plain))


@np.errstate(invalid="ignore")  # R's NA is a NaN that signals.
def _in_seconds(value: Value) -> Value:
    unit = next((_SECONDS[name] for name in value.classes if name in _SECONDS), None)
    if unit is None or value.abstract:
        return value
    return replace(value, kind="double", data=value.floats() * unit, na=None)


def _missing(value: Value) -> Array:
    if value.kind == "double":
        return np.isnan(value.data)
    return np.zeros(len(value.data), bool) if value.na is None else value.na


def _close_decimals(r: Array, python: Array, floor: Array | float) -> tuple[Array, Array] | None:
    """The numbers by which texts differ, if they were written out in full, and agree."""
    pairs = []
    for texts in zip(r, python, strict=True):
        if not all(isinstance(text, str) for text in texts):
            return None
        theirs, ours = map(_DECIMAL.split, texts)
        found = [(a, b) for a, b in zip(theirs[1::2], ours[1::2], strict=False) if a != b]
        if theirs[::2] != ours[::2] or not found:
            return None
        pairs += found
    if any(max(map(_digits_in, pair)) < _FULL_DIGITS for pair in pairs):
        return None
    first, second = np.array(pairs, float).T
    agree = tolerance.errors(first, second, floor).max() <= tolerance.TOLERANCE
    return (first, second) if agree else None


def _digits_in(number: str) -> int:
    return len(number.partition("e")[0].replace(".", "").lstrip("-0"))


def _same_digests(r: Value, python: Value) -> bool:
    if not (r.abstract and python.abstract):
        return True
    exact = {r.abstract.exact, python.abstract.exact} - {""}
    return r.abstract.gaps == python.abstract.gaps and len(exact) < 2


def _item(value: Value, at: int) -> str:
    if _missing(value)[at]:
        return "NA"
    item = value.data[at]
    if value.has("levels") and 0 < item <= len(levels := value.attributes["levels"].texts()):
        return levels[item - 1]
    if value.kind == "character":
        return f'"{item}"'
    return repr(float(item)) if value.kind == "double" else str(item).upper()


def _item_path(value: Value, path: str, at: int) -> str:
    if value.length == 1:
        return path
    if value.abstract:
        at = int(sample_positions(value.length)[at])
    if len(value.dim) > 1:
        indices = np.unravel_index(at, value.dim, order="F")
        return f"{path}[{', '.join(str(index + 1) for index in indices)}]"
    has_name = not value.abstract and len(value.names) > at
    return f'{path}["{value.names[at]}"]' if has_name else f"{path}[{at + 1}]"


def _preview(labels: Value) -> str:
    if labels.kind == "null":
        return "NULL"
    return ", ".join(labels.texts()[:4]) + (f"... ({labels.length})" if labels.length > 4 else "")
