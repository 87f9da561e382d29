"""Compare two grids. Default row labels, and the order of rows and columns, are not results."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from pyglmr.core.vector import Array, Mask
from pyglmr.parity.compare import fingerprints, tolerance
from pyglmr.parity.compare.instability import Memory
from pyglmr.parity.outcomes import Finding, Verdict
from pyglmr.parity.ports.grids import Column, Grid, as_texts, holds_numbers, spell_levels
from pyglmr.parity.ports.names import heading_key, pair_names, term_key
from pyglmr.parity.ports.numbers import Gauge
from pyglmr.parity.values import DTYPES, Value, atomic

_MOST_NAMED = 4
_MOST_ORDERS = 8
_KEYS = (str, term_key, heading_key)


@dataclass(slots=True)
class Tally:
    """What comparing one result found."""

    findings: list[Finding] = field(default_factory=list)
    error: float | None = None
    numbers: int = 0
    # R's numbers that were compared.
    proved: list[Array] = field(default_factory=list)

    @property
    def failures(self) -> list[Finding]:
        return [one for one in self.findings if one.verdict.fails]

    @property
    def distance(self) -> tuple[int, float]:
        """Of two tallies, the one with the lesser distance is nearer to agreeing."""
        failures = self.failures
        return len(failures), max((one.error for one in failures), default=self.error or 0.0)

    def add(self, other: Tally) -> None:
        self.findings += other.findings
        self.numbers += other.numbers
        self.proved += other.proved
        if other.error is not None:
            self.error = max(self.error or 0.0, other.error)

    @classmethod
    def of_difference(cls, kind: str, subject: str, r: object = "", python: object = "") -> Tally:
        return cls([Finding(Verdict.DIFFERENT, kind, subject, str(r), str(python))])


@dataclass(slots=True)
class Lessons:
    """What the results compared so far teach about the later ones."""

    # The keys of the terms of R's fits.
    terms: set[str] = field(default_factory=set)
    # R's spelling of each term that Python spells in a way of its own, by the key of Python's.
    spellings: dict[str, str] = field(default_factory=dict)
    # Orders in which Python was found to hold R's rows, or R's terms.
    orders: list[Array] = field(default_factory=list)
    # The numbers of a separated fit that stand for R's.
    unstable: Memory = field(default_factory=Memory)

    def note_order(self, order: Array) -> None:
        known = (np.arange(len(order)), *self.orders)
        if not any(np.array_equal(order, one) for one in known):
            self.orders = [order, *self.orders][:_MOST_ORDERS]

    def are_terms(self, labels: list[str]) -> bool:
        return bool(labels) and self.terms.issuperset(map(term_key, labels))


@dataclass(frozen=True, slots=True)
class GridComparer:
    gauge: Gauge
    lessons: Lessons
    path: str
    # Another program reads a file by its headings, so they must be R's.
    is_file: bool = False
    # Whether Python may lack some of the columns of R's frame.
    may_lack_columns: bool = False

    def compare(self, r: Grid, python: Grid) -> Tally:
        if _is_transposed(r, python) and (turned := python.transposed()):
            python = turned
        python = _label_rows_by_column(r, python)
        if (r.has_text_labels or r.is_table) and r.labels and _has_labels_like(r, python):
            return self._compare_by_label(r, python)
        if r.size != python.size:
            return Tally.of_difference("shape", self.path, _describe(r), _describe(python))
        tally = self._compare_columns(r, python)
        is_concealed = any(column.value.fingerprint for column in r.columns)
        if tally.failures and r.size > 1 and not is_concealed:
            return self._compare_in_another_order(r, python) or tally
        return tally

    def _compare_by_label(self, r: Grid, python: Grid) -> Tally:
        spelled = [self.lessons.spellings.get(term_key(one), one) for one in python.labels]
        pairs = pair_names(r.labels, python.labels, _KEYS)
        pairs = max(pairs, pair_names(r.labels, spelled, _KEYS), key=len)
        theirs = [at for at in range(r.size) if at not in pairs]
        ours = sorted(set(range(python.size)) - set(pairs.values()))
        if len(theirs) == len(ours):
            pairs |= self._pair_other_labels(r, python, theirs, ours)
        if len(pairs) < max(r.size, python.size):
            tally = Tally()
            for kind, grid, rows in (("no label", r, theirs), ("extra label", python, ours)):
                if rows:
                    names = _preview([grid.labels[at] or "a row with no label" for at in rows])
                    tally.add(Tally.of_difference(kind, self.path, names, names))
            return tally
        order = np.array([pairs[at] for at in range(r.size)], int)
        tally = self._compare_columns(r, python.take(order))
        if not tally.failures:
            self.lessons.note_order(order)
        return tally

    def _pair_other_labels(
        self, r: Grid, python: Grid, theirs: list[int], ours: list[int]
    ) -> dict[int, int]:
        """Pair rows whose labels do not match, where the labels are spelling and not data."""
        labels = [r.labels[at] for at in theirs]
        if labels == [python.labels[at] for at in ours] or python.has_numbered_rows:
            return dict(zip(theirs, ours, strict=True))
        is_named_by_author = r.kind == "vector" and not r.is_table and not self.is_file
        if not theirs or not (self.lessons.are_terms(labels) or is_named_by_author):
            return {}
        # Each library spells `log(x)` or a dummy in its own way, so these pair by their values.
        rows = [_sort_rows(grid.take(np.array(at))) for grid, at in ((r, theirs), (python, ours))]
        pairs = {theirs[a]: ours[b] for a, b in zip(*rows, strict=True)}
        trial = self._compare_columns(
            r.take(np.array([*pairs])), python.take(np.array([*pairs.values()]))
        )
        if trial.failures:
            return {} if any(python.labels[at] for at in ours) else pairs
        if self.lessons.are_terms(labels):
            named = ((python.labels[b], r.labels[a]) for a, b in pairs.items() if python.labels[b])
            self.lessons.spellings |= {term_key(own): theirs for own, theirs in named}
        return pairs

    def _compare_in_another_order(self, r: Grid, python: Grid) -> Tally | None:
        if r.kind == "frame" and (keyed := self._pair_by_key(r, python)):
            key, order = keyed
            return self._compare_reordered(r, python, order, "reordered by key", key)
        orders = [order for order in self.lessons.orders if len(order) == r.size]
        by_value = np.empty(r.size, int)
        by_value[_sort_rows(r)] = _sort_rows(_arrange_like(r, python))
        # Rows of several values hold together, and terms have no order. Lone values do not.
        is_free = (len(r.columns) > 1 and r.kind == "frame") or self.lessons.are_terms(r.labels)
        for order in [*orders, by_value] if is_free else orders:
            tally = self._compare_reordered(r, python, order, "reordered")
            if not tally.failures:
                return tally
        is_shuffled = not self._compare_columns(r, python.take(by_value)).failures
        return Tally.of_difference("order", self.path) if is_shuffled else None

    def _compare_reordered(
        self, r: Grid, python: Grid, order: Array, kind: str, key: str = ""
    ) -> Tally:
        tally = self._compare_columns(r, python.take(order))
        tally.findings.append(Finding(Verdict.EQUIVALENT, kind, self.path, key))
        if key or not tally.failures:
            self.lessons.note_order(order)
        return tally

    def _pair_by_key(self, r: Grid, python: Grid) -> tuple[str, Array] | None:
        """The columns that tell rows apart, and Python's row for each of R's, if it is another."""
        ours = [*python.columns, *python.index]
        pairs = pair_names([one.name for one in r.columns], [one.name for one in ours])
        texts = {
            r.columns[a].name: (as_texts(r.columns[a].value), as_texts(ours[b].value))
            for a, b in sorted(pairs.items())
            if _may_be_key(r.columns[a].value) and ours[b].value.kind in DTYPES
        }
        worded = [one.name for one in r.columns if one.name in texts and not one.value.is_numeric]
        for names in [*([name] for name in texts), *([worded] if len(worded) > 1 else [])]:
            theirs, mine = (
                list(zip(*(texts[n][side] for n in names), strict=True)) for side in (0, 1)
            )
            places = {key: at for at, key in enumerate(mine)}
            if len(places) == r.size and places.keys() == set(theirs):
                order = np.array([places[key] for key in theirs])
                return (", ".join(names), order) if theirs != mine else None
        return None

    def _compare_columns(self, r: Grid, python: Grid) -> Tally:
        ours = [*python.columns, *python.index]
        if python.has_text_labels and not python.index and r.kind == "frame":
            ours.append(Column("", atomic("character", np.array(python.labels, object))))
        pairs = pair_names([one.name for one in r.columns], [one.name for one in ours], _KEYS)
        names = [one.name for one in python.columns]
        is_by_position = len(names) == len(r.columns) and not pairs
        if is_by_position and (r.is_table or not (_are_named(names) and r.columns[0].name)):
            pairs = {at: at for at in range(len(names))}
        tally = Tally()
        for at, column in enumerate(r.columns):
            if at in pairs:
                tally.add(self._compare_column(r, column, ours[pairs[at]].value))
                continue
            free = (b for b in range(len(ours)) if b not in pairs.values())
            spare = [b for b in free if not (self.is_file and ours[b].name and column.name)]
            trials = {b: self._compare_column(r, column, ours[b].value) for b in spare}
            if agreeing := [b for b in trials if not trials[b].failures]:
                pairs[at] = agreeing[0]
                tally.add(trials[agreeing[0]])
            elif trials and (r.kind == "vector" or python.kind == "vector"):
                tally.add(min(trials.values(), key=lambda trial: trial.distance))
            elif self.may_lack_columns:
                tally.findings.append(
                    Finding(Verdict.EQUIVALENT, "no label", self.path, column.name)
                )
            else:
                tally.add(Tally.of_difference("no label", self.path, f"the column {column.name}"))
        extra = [names[b] for b in range(len(names)) if b not in pairs.values()]
        if extra and r.kind == "matrix" and (r.is_table or not _are_named(names)):
            tally.add(Tally.of_difference("shape", self.path, _describe(r), _describe(python)))
        elif self.is_file:
            subjects = (f"{self.path}${name}" for name in extra)
            tally.findings += (Finding(Verdict.NOT_COMPARED, "extra column", s) for s in subjects)
        return tally

    def _compare_column(self, grid: Grid, column: Column, python: Value) -> Tally:
        r = column.value
        path = f"{self.path}${column.name}" if grid.kind == "frame" and column.name else self.path
        if r.kind not in DTYPES or python.kind not in DTYPES or r.length != python.length:
            return Tally.of_difference("type", path, r.kind, python.kind)
        if r.fingerprint:
            spellings = _list_spellings(python, r.kind == "character")
            matches = (
                fingerprints.match(r.fingerprint, one, self.gauge.allowed) for one in spellings
            )
            if (found := next((one for one in matches if not one.block), None)) is None:
                return Tally.of_difference("concealed", path)
            return Tally(error=found.error, numbers=r.length * r.is_numeric)
        if holds_numbers(r) and holds_numbers(python):
            return self._compare_numbers(grid, column, python.floats())
        theirs, ours = as_texts(r), as_texts(python)
        for at in np.flatnonzero(theirs != ours).tolist():
            is_term = self.lessons.are_terms([theirs[at]])
            if not (is_term and term_key(theirs[at]) == term_key(ours[at])):
                subject = self._locate(grid, column, at)
                return Tally.of_difference("value", subject, f'"{theirs[at]}"', f'"{ours[at]}"')
        return Tally(proved=[r.floats()] if r.is_numeric else [])

    def _compare_numbers(self, grid: Grid, column: Column, ours: Array) -> Tally:
        r, theirs = column.value, column.value.floats()
        if not r.length:
            return Tally()
        scales = self.gauge.scales(r, heading_key(column.name), not grid.has_text_labels)
        errors, is_rounded = self.gauge.errors(r, ours, scales)
        is_beyond = (errors > self.gauge.allowed) & ~is_rounded
        is_unstable = is_beyond & self._find_excused(theirs, ours)
        errors = np.where(is_rounded | is_unstable, 0.0, errors)
        at = int(errors.argmax())
        tally = Tally(error=float(errors[at]), numbers=len(ours))
        if errors[at] > self.gauge.allowed:
            tally.error = float(tolerance.errors(theirs, ours)[at])
            shown = (_spell(side[at]) for side in (theirs, ours))
            subject, digits = self._locate(grid, column, at), tolerance.digits(tally.error)
            finding = Finding(Verdict.DIFFERENT, "number", subject, *shown)  # type: ignore[arg-type]
            tally.findings.append(replace(finding, digits=digits, error=float(errors[at])))
            return tally
        if is_rounded.any():
            tally.findings.append(Finding(Verdict.EQUIVALENT, "rounded", self.path))
        if is_unstable.any():
            at = int(is_unstable.argmax())
            subject, r_text, text = (
                self._locate(grid, column, at),
                _spell(theirs[at]),
                _spell(ours[at]),
            )
            tally.findings.append(Finding(Verdict.UNSTABLE, "value", subject, r_text, text))
        tally.proved.append(theirs)
        return tally

    def _find_excused(self, theirs: Array, ours: Array) -> Mask:
        """The items that are infinite estimates, which each side left where it stopped."""
        if not self.lessons.unstable.excused:
            return np.zeros(len(ours), bool)
        restated = tolerance.errors(theirs, self.lessons.unstable.as_in_r(ours))
        return (restated <= tolerance.TOLERANCE) & (tolerance.errors(theirs, ours) > restated)

    def _locate(self, grid: Grid, column: Column, at: int) -> str:
        row = f'"{grid.labels[at]}"' if grid.labels and not grid.has_numbered_rows else at + 1
        if grid.kind == "matrix":
            position = next(n for n, one in enumerate(grid.columns, 1) if one is column)
            heading = f'"{column.name}"' if column.name else position
            return f"{self.path}[{row}, {heading}]"
        path = f"{self.path}${column.name}" if column.name else self.path
        return path if grid.size == 1 and not grid.has_text_labels else f"{path}[{row}]"


def _list_spellings(value: Value, as_text: bool) -> Iterator[Value]:
    """The forms in which R may hold a column. pandas reads an empty field as missing."""
    if (value.kind == "character") == as_text:
        yield value
    if as_text and value.has("levels"):
        value = Value("character", spell_levels(value), value.na)
        yield value
    if as_text and value.kind == "character" and value.na is not None:
        yield Value("character", np.where(value.na, "", value.data))


def _spell(number: float) -> str:
    return "NA" if np.isnan(number) else f"{number:.10g}"


def _describe(grid: Grid) -> str:
    return str(grid.size) if grid.kind == "vector" else f"{grid.size} x {len(grid.columns)}"


def _preview(labels: list[str]) -> str:
    more = f" and {len(labels) - _MOST_NAMED} more" if len(labels) > _MOST_NAMED else ""
    return ", ".join(labels[:_MOST_NAMED]) + more


def _are_named(names: list[str]) -> bool:
    """pandas numbers the columns that it has no name for."""
    return any(names) and names != [str(at) for at in range(len(names))]


def _count_shared(first: list[str], second: list[str]) -> int:
    return len(pair_names(first, second, _KEYS))


def _is_transposed(r: Grid, python: Grid) -> bool:
    if python.size == 1 < r.size == len(python.columns) and len(r.columns) == 1:
        return True
    if r.size == 1 == len(python.columns) and python.size > 1:
        return len(r.columns) > 1
    headings, ours = ([one.name for one in grid.columns] for grid in (r, python))
    if r.kind != "matrix" or not r.has_text_labels:
        return False
    straight = _count_shared(r.labels, python.labels) + _count_shared(headings, ours)
    return _count_shared(r.labels, ours) + _count_shared(headings, python.labels) > straight


def _has_labels_like(r: Grid, python: Grid) -> bool:
    """Whether Python's labels mean something. Numbers do only if they are R's."""
    if python.has_numbered_rows:
        return _count_shared(r.labels, python.labels) == r.size
    return bool(python.labels)


def _label_rows_by_column(r: Grid, python: Grid) -> Grid:
    """Where R has labels, Python may have a column of them, as after `reset_index`."""
    if not (r.has_text_labels or r.is_table) or python.kind != "frame" or python.has_text_labels:
        return python
    headings = {term_key(one.name) for one in r.columns}
    for column in python.columns:
        if _may_be_key(column.value) and term_key(column.name) not in headings - {""}:
            labels = as_texts(column.value).tolist()
            if 2 * _count_shared(r.labels, labels) > r.size:
                others = [one for one in python.columns if one is not column]
                return replace(python, columns=others, labels=labels, has_numbered_rows=False)
    return python


def _may_be_key(value: Value) -> bool:
    if value.kind == "double":
        return bool(tolerance.is_whole(value.data).all())
    return value.kind in DTYPES


def _arrange_like(r: Grid, python: Grid) -> Grid:
    """Python's columns in the order of R's, if all of those have a namesake."""
    ours = [*python.columns, *python.index]
    pairs = pair_names([one.name for one in r.columns], [one.name for one in ours], _KEYS)
    if len(pairs) < len(r.columns):
        return python
    return replace(python, columns=[ours[pairs[at]] for at in range(len(r.columns))])


def _sort_rows(grid: Grid) -> Array:
    """The rows' positions, in the order of their values."""
    keys = list(_find_sort_keys(grid))
    return np.lexsort(keys[::-1]) if keys else np.arange(grid.size)


def _find_sort_keys(grid: Grid) -> Iterator[Array]:
    values = [one.value for one in grid.columns if len(one.value.data) == grid.size]
    # Exact columns come first, since two near numbers may sort in either order.
    for value in sorted(values, key=lambda one: not _may_be_key(one)):
        yield value.floats() if holds_numbers(value) else as_texts(value).astype(str)
