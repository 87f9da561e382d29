"""Data to R's `.rds` and `.RData` files."""

from __future__ import annotations

import gzip
import struct
from typing import Any

import numpy as np

from pyglmr.base.files import serialization as tags
from pyglmr.base.files.saved import NA_INTEGER, NA_PAYLOAD, WORKSPACE_MAGICS
from pyglmr.base.files.writing import deliver
from pyglmr.base.vectors.coercion import bare, label_vector, na_mask
from pyglmr.base.vectors.containers import frame_columns, has_row_names
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.core.lists import List
from pyglmr.core.values import as_frame, as_list, is_atomic, is_frame, is_list, unpack
from pyglmr.core.vector import Vector, own_contrasts

_NA_DOUBLE = 0x7FF << 52 | NA_PAYLOAD
_ASCII = 1 << 18


def _integers(*values: int) -> bytes:
    return struct.pack(f">{len(values)}i", *values)


# Format 3, which R 3.5.0 and later read.
_HEADER = b"X\n" + _integers(3, 0x30500, 0x30500, 5) + b"UTF-8"


def _chars(text: str | None) -> bytes:
    if text is None:
        return _integers(tags.CHARS, -1)
    raw = text.encode()
    return _integers(tags.CHARS | (_ASCII if raw.isascii() else tags.UTF8), len(raw)) + raw


def _pairs(values: dict[str, Any]) -> bytes:
    cell = _integers(tags.PAIRLIST | tags.HAS_TAG, tags.SYMBOL)
    cells = (cell + _chars(name) + _item(value) for name, value in values.items())
    return b"".join(cells) + _integers(tags.NULL)


def _whole(kind: int, count: int, body: bytes, attributes: dict[str, Any]) -> bytes:
    attributes = {name: value for name, value in attributes.items() if value is not None}
    flags = kind | tags.HAS_ATTRIBUTES * bool(attributes) | tags.HAS_CLASS * ("class" in attributes)
    return _integers(flags, count) + body + (_pairs(attributes) if attributes else b"")


def _list(items: Any, attributes: dict[str, Any]) -> bytes:
    return _whole(tags.LIST, len(items), b"".join(map(_item, items)), attributes)


def _labels(index: Any) -> Vector | None:
    return None if index is None else label_vector(index)


def _atomic(vector: Vector) -> bytes:
    attributes, na = {"names": _labels(vector.names), **vector.attributes}, na_mask(vector)
    if attributes.get("class") == "POSIXct":
        attributes |= {"class": ["POSIXct", "POSIXt"], "tzone": "UTC"}
    if vector.dim is not None:
        attributes |= {"names": None, "dim": np.array(vector.dim)}
        if vector.dimnames is not None:
            titles = [getattr(axis, "name", None) or "" for axis in vector.dimnames]
            attributes["dimnames"] = List(
                map(_labels, vector.dimnames), titles if any(titles) else None
            )
    data = vector.data
    if vector.levels is not None:
        data = data.astype(np.int64) + 1
        attributes |= {
            "levels": _labels(vector.levels),
            "class": ["ordered", "factor"][not vector.ordered :],
            "contrasts": own_contrasts(vector),
        }
    if vector.kind == "character":
        kind, body = tags.STRINGS, b"".join(map(_chars, np.where(na, np.array(None), data)))
    elif vector.kind == "double" or (np.abs(data.astype(np.int64)) >= -NA_INTEGER).any():
        bits = np.where(na, _NA_DOUBLE, vector.floats().view(np.int64))
        kind, body = tags.DOUBLE, bits.astype(">i8").tobytes()
    else:
        kind = tags.LOGICAL if vector.kind == "logical" else tags.INTEGER
        body = np.where(na, NA_INTEGER, data).astype(">i4").tobytes()
    return _whole(kind, len(vector), body, attributes)


def _item(value: Any) -> bytes:
    if value is None:
        return _integers(tags.NULL)
    if is_frame(value):
        table = as_frame(value)
        automatic = Vector(np.array([0, -len(table)]), np.array([True, False]))
        rows = table.index if table.index.dtype.kind == "i" else _labels(table.index)
        attributes = {"names": _labels(table.columns), "class": "data.frame"}
        attributes["row.names"] = rows if has_row_names(table) else automatic
        return _list([bare(column) for column in frame_columns(table)], attributes)
    if is_list(value):
        return _list(items := as_list(value), {"names": items.names})
    if not is_atomic(value):
        raise Unsupported(f"pyglmr saves data only for R, not {type(value).__name__}: use pickle")
    return _atomic(unpack(value))


@mirrors("base", "saveRDS")
def save_rds(object: Any, file: Any) -> None:
    deliver(gzip.compress(_HEADER + _item(object), 6, mtime=0), file)


@mirrors("base", "save")
def save(*, file: Any, **objects: Any) -> None:
    """A workspace that holds each keyword's value under its name."""
    deliver(gzip.compress(WORKSPACE_MAGICS[0] + _HEADER + _pairs(objects), 6, mtime=0), file)
