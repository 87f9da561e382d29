"""Compare two values: numbers, labels, shapes, and where items are missing."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import numpy as np

from pyglmr.core.vector import Array, Mask
from pyglmr.parity.compare import fingerprints, tolerance
from pyglmr.parity.compare.fields import (
    compared_attributes,
    compared_fields,
    is_bookkeeping,
    is_echo,
)
from pyglmr.parity.compare.instability import DESIGN, Memory, find_excuses, is_same_design
from pyglmr.parity.compare.kept_printouts import as_comparable
from pyglmr.parity.compare.samples import is_same_abstract, sample_positions, take_sample
from pyglmr.parity.compare.text import holds_words
from pyglmr.parity.outcomes import Finding, Verdict
from pyglmr.parity.values import Fingerprint, Value, atomic

_LABELS = ("names", "row.names", "levels", "dimnames")
_SECONDS = {"Date": 86400.0, "POSIXct": 1.0}
_DECIMAL = re.compile(r"(-?(?<![\d.])\d+\.\d+(?:e[-+]\d+)?)")
_NULL = Value("null")
_LABEL_MARK = ("labels",)


@dataclass(frozen=True, slots=True)
class _Place:
    path: str
    name: str = ""
    owner: Value | None = None
    # In an unstable fit, the items that may differ freely. None anywhere else.
    free: Mask | bool | None = None


def agree(r: Value, python: Value, memory: Memory) -> bool:
    trial = ValueComparer(memory)
    trial.compare(r, python, "")
    return not any(finding.verdict.fails for finding in trial.findings)


class ValueComparer:
    """Gathers the findings on one cell's values. R's value decides what is compared."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.findings: list[Finding] = []
        self.error: float | None = None
        self.numbers = 0
        self.sampled: list[str] = []
        # The numbers that were compared, which alone may explain a printed digit that differs.
        self.pairs: list[tuple[Array, ...]] = []

    def compare(self, r: Value, python: Value, path: str) -> None:
        self._any(r, python, _Place(path))

    def _differ(self, kind: str, path: str, r: object = "", python: object = "") -> None:
        self.findings.append(Finding(Verdict.DIFFERENT, kind, path, str(r), str(python)))

    def _any(self, r: Value, python: Value, place: _Place) -> None:
        if not r.abstract:
            r, python = as_comparable(r, place.owner), as_comparable(python, place.owner)
        if python.kind == "failed":
            self._differ("unreadable", place.path, python=python.text)
        elif r.kind == "omitted":
            pass
        elif (caught := _message(r)) is not None and (ours := _message(python)) is not None:
            if not holds_words(ours, caught):
                self._differ("value", place.path, caught, ours)
        elif python.is_result and r.kind != "null":
            self._result(r, python, place)
        elif _nature(r) != _nature(python) and not _are_both_blank(r, python):
            self._differ("type", place.path, _nature(r), _nature(python))
        elif r.kind == "formula":
            if re.sub(r"\s+", " ", r.text) != re.sub(r"\s+", " ", python.text):
                self._differ("value", place.path, r.text, python.text)
        elif (shape := _shape(r, place)) != _shape(python, place):
            self._differ("shape", place.path, shape, _shape(python, place))
        elif r.kind == "list":
            self._list(r, python, place)
        elif r.kind != "null":
            self._attributes(r, python, place)
            if _nature(r) == _nature(python):
                self._items(r, python, place)

    def _result(self, r: Value, python: Value, place: _Place) -> None:
        if r.classes and python.classes and r.classes[0] != python.classes[0]:
            self._differ("type", place.path, r.classes[0], python.classes[0])
            return
        excuses = find_excuses(r, python, self.memory)
        if r.has(DESIGN) and python.has(DESIGN) and not is_same_design(r, python):
            self._differ("design", place.path)
        for name in dict.fromkeys([*python.names, *compared_fields(r)]):
            path, ours = f"{place.path}${name}", python.part(name)
            # `value` stands for the object itself, where R's is a vector or a frame with a class.
            theirs = r.part(name) or (_drop_class(r) if name == "value" else None)
            if is_echo(name):
                continue
            if ours is None and not python.is_ours:
                self._differ("no field", path)
            elif ours is None:
                if name == "value" or not is_bookkeeping(name):
                    self.findings.append(Finding(Verdict.NOT_COMPARED, "no field", path))
            elif theirs is not None:
                self._any(theirs, ours, _Place(path, name, r, excuses.get(name)))
            elif ours.kind != "null" and name in python.declared:
                self._differ("field", path)

    def _list(self, r: Value, python: Value, place: _Place) -> None:
        self._attributes(r, python, place)
        names = r.names or [""] * len(r.parts)
        for position, (name, theirs, ours) in enumerate(
            zip(names, r.parts, python.parts, strict=True), 1
        ):
            path = f"{place.path}${name}" if name else f"{place.path}[[{position}]]"
            self._any(theirs, ours, _Place(path, name, r))

    def _attributes(self, r: Value, python: Value, place: _Place) -> None:
        theirs, ours = _labelling(r, place), _labelling(python, place)
        for name in theirs | ours:
            path = name.replace("{}", place.path)
            first, second = theirs.get(name, _NULL), ours.get(name, _NULL)
            if first.length != second.length:
                self._differ("value", path, _preview(first), _preview(second))
            elif first.length:
                self._items(_as_labels(first), _as_labels(second, first), _Place(path))
        for name in compared_attributes(r, python):
            inner = _Place(f'attr({place.path}, "{name}")')
            if python.has(name) or name == "contrasts":
                self._any(r.attributes.get(name, _NULL), python.attributes.get(name, _NULL), inner)
            elif r.attributes[name].kind != "omitted":
                # pandas has no place for many of R's attributes.
                self.findings.append(Finding(Verdict.NOT_COMPARED, "no field", inner.path))

    def _items(self, r: Value, python: Value, place: _Place) -> None:
        if not r.length:
            return
        python = _in_units_of(r, python)
        if r.fingerprint:
            self._fingerprint(r, r.fingerprint, python, place)
            return
        if r.abstract:
            self.sampled.append(place.path)
            python = take_sample(python)
        count = len(self.findings)
        if r.is_numeric and python.is_numeric and r.classes != _LABEL_MARK:
            self._numbers(r, python, place)
        else:
            self._exact(r, python, place.path)
        is_settled = len(self.findings) > count or place.free is not None
        if r.abstract and not is_settled and not is_same_abstract(r.abstract, python):
            self._differ("unsampled", place.path)

    def _exact(self, r: Value, python: Value, path: str) -> None:
        if r.kind == python.kind:
            unequal = r.data != python.data
        else:
            unequal = np.array(r.texts(), object) != np.array(python.texts(), object)
        if r.na is not None or python.na is not None:
            unequal = unequal | (_missing(r) != _missing(python))
        if not unequal.any():
            return
        if (spelled := _close_decimals(r.data[unequal], python.data[unequal], r.floor)) is not None:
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
        self.pairs.append((theirs, ours))
        errors = _errors(r, ours, place, self.memory.allowed)
        largest, beyond = float(errors.max()), errors > self.memory.allowed
        if beyond.any():
            wrong = beyond & ~self._find_excused(r, ours, place)
            verdict = Verdict.DIFFERENT if wrong.any() else Verdict.UNSTABLE
            if verdict is Verdict.UNSTABLE:
                self.memory.note(theirs[beyond], ours[beyond])
            at = int(np.where(wrong if wrong.any() else beyond, errors, 0).argmax())
            # The floor decides whether numbers agree, not on how many digits.
            largest = float(tolerance.errors(theirs, ours)[at])
            path, digits = _item_path(r, place.path, at), tolerance.digits(largest)
            shown = _item(r, at), _item(python, at)
            self.findings.append(Finding(verdict, "number", path, *shown, digits, errors[at]))
        if place.name == "coefficients" and place.free is not None and len(r.dim) < 2:
            # A huge standard error lets two infinite estimates agree, but not their exponentials.
            apart = place.free & ~beyond & ((theirs < ours) | (theirs > ours))
            self.memory.note(theirs[apart], ours[apart])
        self.error = max(self.error or 0.0, largest)

    def _find_excused(self, r: Value, ours: Array, place: _Place) -> Mask:
        allowed = self.memory.allowed
        excused = _errors(r, self.memory.as_in_r(ours), place, allowed) <= allowed
        if place.free is None:
            return excused | self.memory.are_roundings(r.floats(), ours)
        is_free = place.free & (np.isnan(r.floats()) == np.isnan(ours))
        scales = tolerance.scale(r, place.name, place.owner)
        return np.asarray(excused | is_free | tolerance.agree_if_unstable(r.floats(), ours, scales))

    def _fingerprint(self, r: Value, held: Fingerprint, python: Value, place: _Place) -> None:
        allowed = self.memory.allowed
        found = fingerprints.match(held, python, allowed)
        as_in_r = python
        if found.block and python.is_numeric:
            as_in_r = atomic("double", self.memory.as_in_r(python.floats()))
            allowed = allowed if place.free is None else max(allowed, tolerance.UNSTABLE_TOLERANCE)
        if found.block:
            is_excused = place.free is True or not fingerprints.match(held, as_in_r, allowed).block
            verdict = Verdict.UNSTABLE if is_excused else Verdict.DIFFERENT
            items = str(found.block.start + 1), str(found.block.stop)
            kind = "fingerprint" if len(found.block) < r.length else "fingerprint whole"
            error = fingerprints.find_least_tolerance(held, python)
            self.findings.append(Finding(verdict, kind, place.path, *items, error=error))
        if r.is_numeric and r.classes != _LABEL_MARK:
            self.numbers += r.length
            theirs = as_in_r.floats()
            self.pairs.append((theirs, python.floats(), fingerprints.slack(held, theirs, allowed)))
            self.error = max(self.error or 0.0, found.error)


def _errors(r: Value, ours: Array, place: _Place, allowed: float) -> Array:
    theirs = r.floats()
    if theirs.tobytes() == ours.tobytes():
        return np.zeros(len(ours))
    errors = tolerance.errors(theirs, ours)
    if errors.max() > allowed:
        errors = tolerance.errors(theirs, ours, tolerance.scale(r, place.name, place.owner))
    return np.where(tolerance.must_be_equal(r, ours) & (errors > 0), np.inf, errors)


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


def _are_both_blank(r: Value, python: Value) -> bool:
    """Python has one NA and one empty list, where R has one for each type."""
    if not all(x.kind in ("logical", "integer", "double", "character") for x in (r, python)):
        return False
    if r.has("levels") or python.has("levels") or not _missing(python).all():
        return False
    if r.fingerprint is None:
        return bool(_missing(r).all())
    filler = np.full(r.length, "", object) if r.kind == "character" else np.full(r.length, np.nan)
    blank = Value(r.kind, filler, np.ones(r.length, bool))
    return not fingerprints.match(r.fingerprint, blank).block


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
    found = {f"{name}({{}})": labels for name, labels in held.items()}
    titles = axes.attributes.get("names", _NULL)
    # A `List` has no place for the titles of dimensions; its printed text shows them.
    if (titles.fingerprint or any(titles.texts())) and value.kind != "list":
        found["names(dimnames({}))"] = titles
    for axis, labels in enumerate(axes.parts, 1):
        found["names({})" if len(axes.parts) == 1 else f"dimnames({{}})[[{axis}]]"] = labels
    return found


def _as_labels(labels: Value, like: Value | None = None) -> Value:
    """Labels, marked as such: row numbers are held as integers, and are not results."""
    if like is not None and labels.kind != like.kind:
        labels = atomic("character", np.array(labels.texts(), object))
    return replace(labels, classes=_LABEL_MARK)


def _drop_class(value: Value) -> Value:
    plain = ("data.frame", "factor", "ordered", *_SECONDS)
    return replace(value, classes=tuple(name for name in value.classes if name in plain))


@np.errstate(invalid="ignore")  # R's NA is a NaN that signals.
def _in_units_of(r: Value, python: Value) -> Value:
    """pandas does not tell a date, counted in days, from a time at midnight, counted in seconds."""
    theirs, ours = (next(filter(None, map(_SECONDS.get, x.classes)), None) for x in (r, python))
    if theirs is None or ours is None or theirs == ours:
        return python
    return replace(python, kind="double", data=python.floats() * ours / theirs, na=None)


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
    if not all(any(map(tolerance.is_written_in_full, pair)) for pair in pairs):
        return None
    first, second = np.array(pairs, float).T
    is_close = tolerance.errors(first, second, floor).max() <= tolerance.TOLERANCE
    return (first, second) if is_close else None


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
    more = f"... ({labels.length})" if labels.length > 4 or labels.fingerprint else ""
    return ", ".join(labels.texts()[:4]) + more
