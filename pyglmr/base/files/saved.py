"""The data in R's `.rds` and `.RData` files."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.files.serialization import (
    DOUBLE,
    INTEGER,
    LIST,
    LOGICAL,
    NULL,
    PAIRLIST,
    STRINGS,
    Node,
    parse,
)
from pyglmr.base.files.sources import content, name_of
from pyglmr.base.frames import as_tibble
from pyglmr.base.vectors.coercion import as_axis, coerce, mask_or_none
from pyglmr.base.vectors.containers import build_frame
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.lists import List
from pyglmr.core.nested import with_marks
from pyglmr.core.values import pack
from pyglmr.core.vector import Chosen, Vector, blanked, row_numbers

NA_INTEGER = -(2**31)
# R's NA is the NaN whose low word is 1954.
NA_PAYLOAD = 1954
WORKSPACE_MAGICS = (b"RDX3\n", b"RDX2\n")

_ATOMIC = (LOGICAL, INTEGER, DOUBLE, STRINGS)
# Classes that pyglmr has, and classes that only decorate the values under them.
_KEPT = ("Date", "POSIXct", "table")
_DECORATIONS = {"factor", "AsIs", "labelled", "haven_labelled", "ts", "matrix", "list"}
_KINDS = {3: "a function", 4: "an environment", 6: "a call", 15: "complex", 24: "raw bytes"}


def _classes(node: Node) -> list[str]:
    return list(_vector(node.attributes["class"]).data) if "class" in node.attributes else []


def _items(node: Node) -> Vector:
    values = node.value
    if isinstance(values, Node):
        return coerce(_items(values), "character")
    if node.type == STRINGS:
        na = mask_or_none(pd.isna(values))
        return Vector(blanked(values, na), na)
    values = (
        np.arange(values.start, values.stop, values.step) if isinstance(values, range) else values
    )
    if node.type == DOUBLE:
        numbers = values.astype(np.float64)
        na = np.isnan(numbers) & (numbers.view(np.uint64) & 0xFFFFFFFF == NA_PAYLOAD)
        return Vector(blanked(numbers, na), na)
    na = values == NA_INTEGER
    return Vector(blanked(values.astype(bool if node.type == LOGICAL else np.int64), na), na)


def _labels(node: Node | None, name: str | None = None) -> pd.Index | None:
    return None if node is None or node.type == NULL else as_axis(_items(node)).rename(name or None)


def _vector(node: Node) -> Vector:
    classes, attributes = _classes(node), node.attributes
    if node.type not in _ATOMIC or (classes and not {*_KEPT, *_DECORATIONS} & set(classes)):
        raise Unsupported(
            f"of class {classes[0]}" if classes else _KINDS.get(node.type, "no vector")
        )
    vector = _items(node)
    if "factor" in classes:
        vector.data, vector.levels = vector.data - 1, _labels(attributes["levels"])
        vector.ordered = "ordered" in classes
        if vector.levels is None or vector.levels.hasnans:
            raise Unsupported("a factor with NA as a level")
        if ((vector.data < -1) | (vector.data >= len(vector.levels))).any():
            raise ValueError("a factor's code has no level")
        if "contrasts" in attributes:
            vector.levels = vector.levels.rename(Chosen(pack(_vector(attributes["contrasts"]))))
    for r_class in set(_KEPT) & set(classes):
        vector = vector if r_class == "table" else coerce(vector, "double")
        vector.attributes = {"class": r_class}
    if "dim" in attributes:
        vector.dim = tuple(_items(attributes["dim"]).data.tolist())
        if axes := attributes.get("dimnames"):
            titles = _labels(axes.attributes.get("names"))
            vector.dimnames = tuple(
                map(_labels, axes.value, [None] * len(axes.value) if titles is None else titles)
            )
    vector.index = _labels(attributes.get("names"))
    vector.scalar = len(vector) == 1
    return vector


def _frame(node: Node) -> pd.DataFrame:
    rows, columns = _items(node.attributes["row.names"]), []
    names = _items(node.attributes["names"]).data
    for name, column in zip(names, node.value, strict=True):
        try:
            columns.append(_vector(column))
        except Unsupported as reason:
            raise Unsupported(f"a data frame whose column '{name}' is {reason}") from None
        if (columns[-1].dim or (0, 1))[1:] not in ((), (1,)):
            raise Unsupported(f"a data frame whose column '{name}' is a matrix")
    # R stores automatic row names as NA and minus their number.
    automatic = rows.kind == "integer" and (rows.na is not None or not len(rows))
    index = row_numbers(abs(rows.data[1:].sum())) if automatic else pd.Index(rows.data)
    return build_frame(columns, names, index)


def _own_attributes(frame: Node) -> dict[str, Any]:
    """Those that hold data, such as the labels of a survey's variables."""
    found = {}
    for name, node in frame.attributes.items():
        if name not in ("names", "row.names", "class"):
            with suppress(Unsupported):
                found[name] = _value(node)
    return found


def _value(node: Node) -> Any:
    if node.type == NULL:
        return None
    classes = _classes(node)
    if node.type == LIST and "data.frame" in classes:
        table = as_tibble(_frame(node)) if "tbl_df" in classes else _frame(node)
        return with_marks(table, saved=_own_attributes(node) or None)
    if node.type == LIST and _DECORATIONS.issuperset(classes) and "dim" not in node.attributes:
        return List(map(_value, node.value), _labels(node.attributes.get("names")))
    return pack(_vector(node))


def _converted(node: Node, name: str) -> Any:
    try:
        return _value(node)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise PyglmrError(f"error reading from connection: '{name}' is damaged") from error


@mirrors("base", "readRDS")
def read_rds(file: Any) -> Any:
    """The data frame, vector, factor, matrix, table or list that R saved."""
    data, name = content(file), name_of(file)
    if data.startswith(WORKSPACE_MAGICS):
        raise PyglmrError(f"unknown input format: '{name}' is a workspace, which load reads")
    try:
        return _converted(parse(data, 0, name), name)
    except Unsupported as reason:
        raise Unsupported(f"pyglmr reads data only, and what '{name}' holds is {reason}") from None


def _workspace(file: Any) -> tuple[dict[str, Any], dict[str, str]]:
    data, name = content(file), name_of(file)
    if not data.startswith(WORKSPACE_MAGICS):
        hint = "read_rds reads it" if data.startswith(b"X\n") else "it is no binary workspace"
        raise PyglmrError(
            f"bad restore file magic number (file may be corrupted) -- no data loaded: "
            f"'{name}': {hint}"
        )
    values, left_out, objects = {}, {}, parse(data, len(WORKSPACE_MAGICS[0]), name)
    for label, node in objects.value if objects.type == PAIRLIST else ():
        try:
            values[label] = _converted(node, name)
        except Unsupported as reason:
            left_out[label] = str(reason)
    return values, left_out


@mirrors("base", "load")
def load(file: Any) -> List:
    """The data in a workspace, by name. A warning names the rest: models, functions and so on."""
    values, left_out = _workspace(file)
    if left_out:
        listed = ", ".join(f"{label} ({reason})" for label, reason in left_out.items())
        warn(UserWarning(f"load reads data only, and left out of '{name_of(file)}': {listed}"))
    return List(values)


def saved_names(file: Any) -> list[str]:
    """The names that `load` would give."""
    return list(_workspace(file)[0])
