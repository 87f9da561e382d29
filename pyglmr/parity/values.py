"""A value of either side, in R's own shape: a type, items or parts, and attributes."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import numpy as np

from pyglmr.core.options import SETTINGS
from pyglmr.core.stray_bytes import encode_with_bytes, has_stray_bytes, spell_stray_bytes

if TYPE_CHECKING:
    from pyglmr.core.vector import Array, Mask

# A longer vector is held once, however many steps or variables have it.
_LONG = 10_000
DTYPES: dict[str, Any] = {
    "logical": bool,
    "integer": np.int64,
    "double": float,
    "character": object,
}
# On Python's side, the attribute that holds the levels of a pandas index that has names.
INDEX = "pandas index"
_NO_DATA: Array = np.zeros(0)
_LONG_ARRAYS: WeakValueDictionary[tuple[str, int, str], Array] = WeakValueDictionary()


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """What stands for the items of a vector that the script did not show. See fingerprints.py."""

    length: int
    digests: Array
    # For doubles: the scale of each block, and its two sums.
    scales: Array = field(default_factory=lambda: _NO_DATA)
    sums: Array = field(default_factory=lambda: _NO_DATA)
    # For text: the numbers that are written out in it.
    spelled: Fingerprint | None = None


@dataclass(frozen=True, slots=True)
class Abstract:
    """In format 1, what stands for a long vector's items outside its sample. See samples.py."""

    length: int
    # Digests of where items are missing or infinite, and of all items unless they are doubles.
    gaps: str
    exact: str
    # The sum of each block of items, then the sum of each block's absolute values.
    sums: Array


@dataclass(frozen=True, slots=True)
class Instability:
    """What pyglmr finds of a fit that R may not reproduce."""

    diverged: bool = False
    infinite: tuple[str, ...] = ()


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
    fingerprint: Fingerprint | None = None
    # On Python's side: its parts are an object's fields; that object's class is pyglmr's own.
    is_result: bool = False
    is_ours: bool = False
    # The fields that it says R's object has. Others were read because the recording names them.
    declared: tuple[str, ...] = ()
    instability: Instability | None = None
    # On R's side: the least scale of its items, from the statement that computed it.
    floor: Array | float = 0.0

    @property
    def length(self) -> int:
        if self.kind == "list":
            return len(self.parts)
        summary = self.fingerprint or self.abstract
        return summary.length if summary else len(self.data)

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

    def walk(self) -> Iterator[Value]:
        """This value, and its parts and attributes at any depth."""
        yield self
        for part in (*self.parts, *self.attributes.values()):
            yield from part.walk()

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
    if kind == "character":
        data = _spell_bytes(data)
    items = data.astype(DTYPES[kind]) if len(data) < _LONG else _shared_copy(kind, data)
    return Value(kind, items, None if na is None else na.copy())


def _spell_bytes(texts: Array) -> Array:
    """A recording holds as its number each byte that is no character in R's locale."""
    joined = "".join(map(str, texts.tolist()))
    if SETTINGS.LC_CTYPE and not joined.isascii():
        spelled = (
            "".join(chr(one) if one < 128 else f"<{one:x}>" for one in encode_with_bytes(text))
            for text in texts
        )
        return np.array(list(spelled), object)
    return (
        np.array(list(map(spell_stray_bytes, texts)), object) if has_stray_bytes(joined) else texts
    )


def _shared_copy(kind: str, data: Array) -> Array:
    data = data.astype(DTYPES[kind], copy=False)
    key = (kind, len(data), repr(data[:: len(data) // 50].tolist()))
    known = _LONG_ARRAYS.get(key)
    if known is None or not np.array_equal(known, data, equal_nan=kind == "double"):
        known = _LONG_ARRAYS[key] = data.copy()
    return known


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
