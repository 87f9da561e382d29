"""A value of either side, in R's own shape: a type, items or parts, and attributes."""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pyglmr.core.vector import Array, Mask

# A longer vector is kept as an `Abstract` and a sample.
MOST_ITEMS = 50_000
SAMPLE_SIZE = 2_000
BLOCKS = 256
DTYPES: dict[str, Any] = {
    "logical": bool,
    "integer": np.int64,
    "double": float,
    "character": object,
}
_NO_DATA: Array = np.zeros(0)


@dataclass(frozen=True, slots=True)
class Abstract:
    """What stands for the items of a long vector that its sample leaves out."""

    length: int
    # Digests of where items are missing or infinite, and of all items unless they are doubles.
    gaps: str
    exact: str
    # The sum of each block of items, then the sum of each block's absolute values.
    sums: Array


@dataclass(slots=True, eq=False)
class Value:
    """`kind` is a key of `DTYPES`, "null", "list", "formula", "omitted" or "failed".

    A factor is its codes from 1 and its levels, and an object is the list of its fields. Missing
    doubles are NaN in `data`; `na` marks the missing items of the other types.
    """

    kind: str
    data: Array = field(default_factory=lambda: _NO_DATA)
    na: Mask | None = None
    abstract: Abstract | None = None
    parts: list[Value] = field(default_factory=list)
    attributes: dict[str, Value] = field(default_factory=dict)
    classes: tuple[str, ...] = ()
    # A formula's text, or why the value was omitted or could not be read.
    text: str = ""
    # On Python's side: the parts are a result's declared fields; the fit separated or diverged.
    is_result: bool = False
    unstable: bool = False
    # On R's side: the least scale of its items, from the statement that computed it.
    floor: Array | float = 0.0

    @property
    def length(self) -> int:
        if self.kind == "list":
            return len(self.parts)
        return self.abstract.length if self.abstract else len(self.data)

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("integer", "double") and "levels" not in self.attributes

    @property
    def names(self) -> list[str]:
        return self.attributes["names"].texts() if "names" in self.attributes else []

    @property
    def dim(self) -> tuple[int, ...]:
        return tuple(map(int, self.attributes["dim"].data)) if "dim" in self.attributes else ()

    def labels(self, axis: int) -> list[str]:
        """The labels along one dimension of an array."""
        return self.attributes["dimnames"].parts[axis].texts() if self.has("dimnames") else []

    def has(self, attribute: str) -> bool:
        return attribute in self.attributes

    def texts(self) -> list[str]:
        return [str(item) for item in self.data.tolist()]

    def floats(self) -> Array:
        if self.kind == "double":
            return self.data
        numbers = self.data.astype(np.float64)
        return numbers if self.na is None else np.where(self.na, np.nan, numbers)

    def part(self, name: str) -> Value | None:
        """A list's item, or else an attribute, by its exact name."""
        if self.kind == "list" and name in (names := self.names):
            return self.parts[names.index(name)]
        return self.attributes.get(name)

    def numbers(self, name: str) -> Array:
        """The numbers of a part; none if it is absent or holds something else."""
        part = self.part(name)
        return part.floats() if part is not None and part.is_numeric else _NO_DATA


def atomic(kind: str, data: Array, na: Mask | None = None) -> Value:
    """A vector with its own copy of `data`, which holds a fixed filler under `na`."""
    if kind == "double" or (na is not None and not na.any()):
        na = None
    if len(data) <= MOST_ITEMS:
        return Value(kind, data.astype(DTYPES[kind]), None if na is None else na.copy())
    kept = sample_positions(len(data))
    sample = data[kept].astype(DTYPES[kind])
    return Value(kind, sample, None if na is None else na[kept], _abstract(kind, data, na))


def sample_positions(length: int) -> Array:
    # RandomState's stream is frozen, which the newer generators' is not.
    return np.sort(np.random.RandomState(0).randint(0, length, SAMPLE_SIZE, np.int64))


def _abstract(kind: str, data: Array, na: Mask | None) -> Abstract:
    gaps = np.zeros(0, np.int64) if na is None else np.flatnonzero(na)
    if kind == "character":
        exact = "\0".join(data.tolist()).encode(errors="replace")
        return Abstract(len(data), _digest(gaps), _digest(exact), _NO_DATA)
    signs = np.zeros(len(gaps))
    if kind == "double":
        gaps = np.flatnonzero(~np.isfinite(data))
        signs = np.sign(np.nan_to_num(data[gaps]))
    blocks = np.array_split(data, BLOCKS)
    finite = (block[np.isfinite(block)].astype(np.float64) for block in blocks)
    sums = np.array([(block.sum(), np.abs(block).sum()) for block in finite]).ravel("F")
    whole = "" if kind == "double" else _digest(data.astype("<i8"))
    return Abstract(len(data), _digest((gaps * 3 + signs).astype("<i8")), whole, sums)


def _digest(content: Any) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def labels(items: Array | Iterable[str]) -> Value:
    """Names or levels. Row numbers, which R holds as text, are kept as integers on both sides."""
    data = items if isinstance(items, np.ndarray) else np.array(list(items), object)
    if data.dtype.kind == "O" and len(data) and data[0].isdigit():
        with contextlib.suppress(ValueError, OverflowError):
            numbers = data.astype(np.int64)
            if numbers.astype(str).tolist() == data.tolist():
                data = numbers
    return atomic("character" if data.dtype.kind == "O" else "integer", data)


def listed(parts: Iterable[Value], names: Iterable[str] | None = None, **more: Any) -> Value:
    attributes = {} if names is None else {"names": labels(names)}
    return Value("list", parts=list(parts), attributes=attributes, **more)
