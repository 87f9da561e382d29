"""R's binary serialization ("R Internals", section 1.8), read as inert data.

Calls and environments are kept as trees, and bytecode and pointers are walked past: nothing in a
file is ever run.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.io.sources import MOST_UNPACKED_BYTES, codec
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.stray_bytes import KEEP_BYTES
from pyglmr.core.vector import Array

SYMBOL, PAIRLIST, CHARS, LOGICAL, INTEGER, DOUBLE, STRINGS, LIST = 1, 2, 9, 10, 13, 14, 16, 19
NULL, HAS_CLASS, HAS_ATTRIBUTES, HAS_TAG, UTF8, LATIN1 = (
    254,
    1 << 8,
    1 << 9,
    1 << 10,
    1 << 15,
    1 << 14,
)
ATOMIC = (LOGICAL, INTEGER, DOUBLE, STRINGS)
FUNCTION, ENVIRONMENT, PROMISE, CALL, EXPRESSION = 3, 4, 5, 6, 20
NAMESPACE, MISSING_ARGUMENT, GLOBAL_ENVIRONMENT = 249, 251, 253
_BYTECODE, _REFERENCE = 21, 255
# Pairlists, functions, promises, calls and `...` share one layout.
_CELLS = (PAIRLIST, FUNCTION, PROMISE, CALL, 17)
_CONSTANTS = (NULL, 241, 242, 250, 251, 252, 253)
_ARRAYS = {LOGICAL: ">i4", INTEGER: ">i4", DOUBLE: ">f8", 15: ">c16", 24: "u1", 7: "u1", 8: "u1"}
# Inside bytecode, calls and pairlists are written in a form of their own.
_SHARED_CELL, _SEEN_CELL, _CELLS_WITH_ATTRIBUTES = 244, 243, (239, 240)
_INT, _TWO_INTS = struct.Struct(">i"), struct.Struct(">ii")
# One string: 4 bytes of flags, 4 of size, then text up to the zero that starts the next flags.
_STRING = re.compile(rb"(?s).{8}[^\0]*+")


@dataclass(slots=True, eq=False, repr=False)
class SavedObject:
    """An environment may hold itself, so these are neither compared nor printed."""

    type: int
    value: Any = None
    attributes: dict[str, SavedObject] = field(default_factory=dict)
    # For a function, the environment in which it was made.
    environment: SavedObject | None = None


def parse(data: bytes, start: int, name: str) -> SavedObject:
    if data[start : start + 2] != b"X\n":
        raise PyglmrError(f"unknown input format: '{name}' is not in R's default binary format")
    try:
        return _Parser(data, start + 2).item()
    except RecursionError:
        raise PyglmrError(f"'{name}' nests its objects too deeply") from None
    except (
        struct.error,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        OverflowError,
    ) as error:
        raise PyglmrError(f"error reading from connection: '{name}' is damaged") from error


class _Parser:
    def __init__(self, data: bytes, place: int) -> None:
        self.data, self.place, self.native = data, place, "utf-8"
        self.shared: list[SavedObject] = []
        version, _, _ = self.integer(), self.integer(), self.integer()
        if version == 3:
            self.native = self.array("u1").tobytes().decode()

    def integer(self) -> int:
        self.place += 4
        return _INT.unpack_from(self.data, self.place - 4)[0]

    def length(self) -> int:
        if not 0 <= (count := self.integer()) <= len(self.data) - self.place:
            raise ValueError("a length runs past the end")
        return count

    def array(self, dtype: str) -> Array:
        values = np.frombuffer(self.data, dtype, self.length(), self.place)
        self.place += values.nbytes
        return values

    def strings(self) -> Array:
        """An array of texts, with None for NA."""
        count = self.length()
        items: list[bytes] = []
        # A string takes 8 bytes or more, so this reads none too many. The last may be cut.
        while found := _STRING.findall(
            self.data, self.place, self.place + 8 * (count - len(items))
        )[:-1]:
            items += found
            self.place += len(b"".join(found))
        rest = [
            match[0]
            for match in islice(_STRING.finditer(self.data, self.place), count - len(items))
        ]
        if len(items) + len(rest) < count:
            raise ValueError("strings run past the end")
        if rest:
            # What follows the last one need not start with a zero.
            rest[-1] = rest[-1][: 8 + max(_TWO_INTS.unpack_from(rest[-1])[1], 0)]
        self.place += sum(map(len, rest))
        codes, distinct = pd.factorize(np.fromiter(items + rest, object, count))
        return np.array([self.string(item) for item in distinct], object)[codes]

    def string(self, item: bytes) -> str | None:
        flags, size = _TWO_INTS.unpack_from(item)
        if len(item) != 8 + max(size, 0):
            raise ValueError("a string is not of its stated size")
        return None if size < 0 else self.decoded(item[8:], flags)

    def decoded(self, raw: bytes, flags: int) -> str:
        if flags & UTF8 or raw.isascii():
            return raw.decode()
        return raw.decode(codec("latin1" if flags & LATIN1 else self.native), KEEP_BYTES)

    def item(self, flags: int | None = None) -> SavedObject:
        flags = self.integer() if flags is None else flags
        node = SavedObject(flags & 255)
        if node.type == _REFERENCE:
            return self.shared[(flags >> 8 or self.integer()) - 1]
        if node.type in _CELLS:
            return self.cells(node, flags)
        if node.type in _ARRAYS:
            node.value = self.array(_ARRAYS[node.type])
        elif node.type == CHARS:
            node.value = self.decoded(self.array("u1").tobytes(), flags)
        elif node.type not in _CONSTANTS:
            _READERS[node.type](self, node)
        if flags & HAS_ATTRIBUTES:
            node.attributes = self.attributes()
        return node

    def attributes(self) -> dict[str, SavedObject]:
        return dict(self.item().value or ())

    def cells(self, node: SavedObject, flags: int) -> SavedObject:
        """A chain of cells, as pairs of a name and an item. A last item has no name."""
        node.value = []
        # A formula nests one call for each term, so calls are followed without recursion.
        outer: list[SavedObject] = []
        while flags & 255 in _CELLS or outer:
            if flags & 255 not in _CELLS:
                self.end_cells(node, flags)
                node, flags = outer.pop(), self.integer()
                continue
            if flags & HAS_ATTRIBUTES:
                node.attributes |= self.attributes()
            tag = self.item() if flags & HAS_TAG else SavedObject(NULL)
            if flags & 255 == FUNCTION:
                node.environment = tag
            name, flags = tag.value if tag.type == SYMBOL else "", self.integer()
            if flags & 255 == CALL:
                outer.append(node)
                node = SavedObject(CALL, [])
                outer[-1].value.append((name, node))
            else:
                node.value.append((name, self.item(flags)))
                flags = self.integer()
        self.end_cells(node, flags)
        return node

    def end_cells(self, node: SavedObject, flags: int) -> None:
        if flags & 255 != NULL:
            node.value.append(("", self.item(flags)))

    def remembered(self, node: SavedObject, integers: int, items: int) -> None:
        """An environment or a pointer, to which later items may refer."""
        self.shared.append(node)
        self.place += 4 * integers
        node.value = [self.item() for _ in range(items)]

    def symbol(self, node: SavedObject) -> None:
        self.shared.append(node)
        node.value = self.item().value

    def package(self, node: SavedObject) -> None:
        self.remembered(node, 1, 0)
        node.value = self.strings()

    def bytecode(self, preamble: int = 0) -> None:
        self.place += 4 * preamble
        self.item()
        for _ in range(self.length()):
            if (kind := self.integer()) == _BYTECODE:
                self.bytecode()
            else:
                self.bytecode_cells(kind)

    def bytecode_cells(self, kind: int) -> None:
        while kind in (PAIRLIST, 6, _SHARED_CELL, *_CELLS_WITH_ATTRIBUTES):
            if kind == _SHARED_CELL:
                _, kind = self.integer(), self.integer()
            for _ in range(1 + (kind in _CELLS_WITH_ATTRIBUTES)):
                self.item()
            self.bytecode_cells(self.integer())
            kind = self.integer()
        self.integer() if kind == _SEEN_CELL else self.item()

    def compact(self, node: SavedObject) -> None:
        """A vector in one of R's alternative representations, such as 1:n."""
        form, state = self.item().value[0][1].value, self.item()
        node.attributes = self.attributes()
        if form in ("compact_intseq", "compact_realseq"):
            count, first, step = state.value
            if 8 * count <= MOST_UNPACKED_BYTES:
                node.type = INTEGER if form == "compact_intseq" else DOUBLE
                node.value = range(int(first), int(first + count * step), int(step))
        elif form == "deferred_string" or form.startswith("wrap_"):
            inner = state.value[0][1] if state.type == PAIRLIST else state.value[0]
            deferred = form == "deferred_string"
            node.type, node.value = (STRINGS, inner) if deferred else (inner.type, inner.value)


def _items(parser: _Parser, node: SavedObject) -> None:
    node.value = [parser.item() for _ in range(parser.length())]


_READERS: dict[int, Callable[[_Parser, SavedObject], object]] = {
    SYMBOL: _Parser.symbol,
    STRINGS: lambda parser, node: setattr(node, "value", parser.strings()),
    LIST: _items,
    EXPRESSION: _items,
    # Its parent, its variables as a pairlist or as a hash table, and its attributes.
    ENVIRONMENT: lambda parser, node: parser.remembered(node, 1, 4),
    22: lambda parser, node: parser.remembered(node, 0, 2),  # an external pointer
    23: lambda parser, node: parser.remembered(node, 0, 0),  # a weak reference
    25: lambda parser, node: None,  # an S4 object, which is all attributes
    _BYTECODE: lambda parser, node: parser.bytecode(preamble=1),
    238: _Parser.compact,
    **dict.fromkeys((247, 248, NAMESPACE), _Parser.package),
}
