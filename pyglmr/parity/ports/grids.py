"""A vector, a matrix, a table or a frame of either side, as labelled rows and columns."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.parity.values import DTYPES, INDEX, Value, atomic

_SECONDS = {"Date": 86400, "POSIXct": 1}
_LOGICALS = {"TRUE": "1", "True": "1", "true": "1", "FALSE": "0", "False": "0", "false": "0"}
_BLANKS = dict.fromkeys(("NA", "nan", "NaN", "<NA>", "None"), "")


@dataclass(frozen=True, slots=True)
class Column:
    # Empty if it has none.
    name: str
    value: Value


@dataclass(frozen=True, slots=True)
class Grid:
    columns: list[Column]
    size: int
    # The rows' labels. `has_numbered_rows` if they are whole numbers, which may be a default.
    labels: list[str] = field(default_factory=list)
    has_numbered_rows: bool = False
    # "vector", "matrix" or "frame".
    kind: str = "vector"
    # Whether it is R's `table` or `tapply`, whose labels are data even when they are numbers.
    is_table: bool = False
    # The levels of a pandas index, which may stand for R's columns.
    index: list[Column] = field(default_factory=list)

    @property
    def has_text_labels(self) -> bool:
        return bool(self.labels) and not self.has_numbered_rows

    def take(self, rows: Array) -> Grid:
        """The same grid, with its rows in another order."""
        columns, index = (
            [Column(one.name, take_items(one.value, rows)) for one in part]
            for part in (self.columns, self.index)
        )
        labels = [self.labels[at] for at in rows] if self.labels else []
        return replace(self, columns=columns, index=index, labels=labels, size=len(rows))

    def transposed(self) -> Grid | None:
        if not all(one.value.is_numeric and not one.value.fingerprint for one in self.columns):
            return None
        rows = np.array([one.value.floats() for one in self.columns]).T
        names = self.labels or [""] * self.size
        columns = [
            Column(name, atomic("double", row)) for name, row in zip(names, rows, strict=True)
        ]
        labels = [one.name for one in self.columns]
        return Grid(columns, len(labels), labels if all(labels) else [], kind="matrix")


def take_items(value: Value, rows: Array) -> Value:
    na = None if value.na is None else value.na[rows]
    floor = np.broadcast_to(value.floor, value.data.shape)[rows]
    return replace(value, data=value.data[rows], na=na, floor=floor)


def as_grid(value: Value) -> Grid | None:
    """None for what is no table: a fit, a function, a list of tables."""
    if value.kind == "list":
        grid = _frame_grid(value) if "data.frame" in value.classes else _list_grid(value)
    elif value.kind not in DTYPES:
        return None
    elif len(dim := value.dim) == 2 and not value.fingerprint:
        names = _read_labels(_axis(value, 1)) or [""] * dim[1]
        cells = np.arange(value.length).reshape(dim, order="F").T
        columns = [
            Column(name, take_items(value, at)) for name, at in zip(names, cells, strict=True)
        ]
        grid = _label(Grid(columns, dim[0], kind="matrix"), _axis(value, 0))
    else:
        rows = _axis(value, 0) if len(dim) == 1 else value.attributes.get("names")
        grid = _label(Grid([Column("", value)], value.length), rows)
    if grid is None:
        return None
    index = value.attributes.get(INDEX)
    levels = list(map(Column, index.names, index.parts)) if index else []
    return replace(grid, index=levels, is_table="table" in value.classes or len(value.dim) == 1)


def _axis(value: Value, axis: int) -> Value | None:
    return value.attributes["dimnames"].parts[axis] if value.has("dimnames") else None


def _read_labels(labels: Value | None) -> list[str]:
    return labels.texts() if labels is not None else []


def _label(grid: Grid, labels: Value | None) -> Grid:
    is_numbered = labels is not None and labels.kind == "integer"
    return replace(grid, labels=_read_labels(labels), has_numbered_rows=is_numbered)


def _frame_grid(frame: Value) -> Grid:
    names = frame.names or [""] * len(frame.parts)
    columns = [Column(name, part) for name, part in zip(names, frame.parts, strict=True)]
    rows = frame.attributes.get("row.names")
    size = rows.length if rows else columns[0].value.length if columns else 0
    return _label(Grid(columns, size, kind="frame"), rows)


def _list_grid(items: Value) -> Grid | None:
    """A list or a dict of lone numbers is a vector."""
    parts = items.parts
    if items.classes or not all(one.is_numeric and len(one.data) == 1 for one in parts):
        return None
    vector = atomic("double", np.array([one.floats()[0] for one in parts]))
    return _label(Grid([Column("", vector)], len(parts)), items.attributes.get("names"))


def holds_numbers(value: Value) -> bool:
    is_time = not _SECONDS.keys().isdisjoint(value.classes)
    return (value.is_numeric or value.kind == "logical") and not is_time


def spell_levels(factor: Value) -> Array:
    """The level of each item, and an empty text for one that is missing."""
    levels = np.array(["", *factor.attributes["levels"].texts()], object)
    return levels.take(factor.data, mode="clip")


def as_texts(value: Value) -> Array:
    """Items in one spelling, whether they are held as text, codes, logicals, dates or numbers."""
    if value.has("levels"):
        texts = spell_levels(value)
    elif value.kind == "character":
        texts = value.data
    else:
        numbers = value.floats()
        unit = next((_SECONDS[name] for name in value.classes if name in _SECONDS), None)
        if unit is None:
            texts = np.array([f"{number:.12g}" for number in numbers.tolist()], object)
        else:
            times = (np.nan_to_num(numbers) * unit).astype("datetime64[s]").astype(str).tolist()
            texts = np.array([one.replace("T", " ").removesuffix(" 00:00:00") for one in times])
        texts = np.where(np.isnan(numbers), "", texts)
    # pandas reads an empty field as missing, where R keeps it as text.
    spelled = _LOGICALS | _BLANKS
    texts = np.array([spelled.get(text, text) for text in texts.tolist()], object)
    return texts if value.na is None else np.where(value.na, "", texts)
