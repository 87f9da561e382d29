"""The tidyverse's rules for sizes, types, names and rows, most of which in R are those of vctrs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.indexing.frames import as_column, renumber_rows, take_rows
from pyglmr.base.vectors.coercion import bare, join_vectors, pick_items, recycle_vector, unfactor
from pyglmr.base.vectors.names_dims import NROW
from pyglmr.core.attributes import column_attributes
from pyglmr.core.classed_arrays import GLUE, LABELLED, column_class
from pyglmr.core.columns import column_arrays
from pyglmr.core.conditions import PyglmrError, inform
from pyglmr.core.nested import describe_columns, get_mark, with_marks
from pyglmr.core.values import as_array, as_list, is_atomic, is_list, is_scalar, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.printing.frames import is_list_column


def set_groups(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    result = table.copy(deep=False)
    result.attrs.pop("groups", None)
    if names:
        result.attrs["groups"] = list(names)
    return result


def rows_at(table: pd.DataFrame, found: Array) -> pd.DataFrame:
    """dplyr numbers the rows again, unless their names are text."""
    if table.index.dtype.kind != "i":
        return describe_columns(take_rows(table, found), column_attributes(table))
    marks = {name: get_mark(table, name) for name in ("omitted", "spec")}
    return with_marks(renumber_rows(table.take(found)), **marks)


def list_vector(items: Iterable[Any]) -> Vector:
    """A list, in the form of a vector, to be picked from, joined and put in a frame as one is."""
    # A scalar is held as a vector of one, or the column would pass for a plain vector.
    held = [as_array(unpack(one)) if is_scalar(one) else one for one in items]
    return Vector(np.fromiter(held, object, len(held)))


def columns_of(table: pd.DataFrame) -> list[Vector]:
    """A frame's columns, those that are lists too."""
    return [
        list_vector(one) if is_list_column(one) else unpack(one) for one in column_arrays(table)
    ]


def common_size(values: Iterable[Any]) -> int:
    return next((count for count in map(NROW, values) if count != 1), 1)


def recycle_single(value: Any, count: int, name: str) -> Vector:
    """dplyr recycles a single value, and nothing else."""
    if is_atomic(value):
        value = unpack(value)
        if len(value) == count and value.dim is None:
            return bare(value)
    if (length := NROW(value)) not in (1, count):
        wanted = "1" if count == 1 else f"{count} or 1"
        raise PyglmrError(f"`{name}` must be size {wanted}, not {length}.")
    items = list_vector(as_list(value)) if is_list(value) else as_column(value, length)
    return recycle_vector(items, count)


def combine_vectors(parts: Sequence[Vector]) -> Vector:
    """The items end to end. dplyr mixes no text with numbers, and gives NA any type."""
    typed = [part for part in parts if part.kind != "logical" or not part.missing.all()]
    if len({part.kind in ("character", "factor") for part in typed}) > 1:
        raise PyglmrError("Can't combine text and numbers: convert one of them first")
    if typed and len(typed) < len(parts):
        model = bare(typed[0])
        parts = [
            pick_items(model, np.full(len(one), -1))
            if one.missing.all() and one.kind == "logical"
            else one
            for one in parts
        ]
    levels = parts[0].levels if parts else None
    if levels is not None and all(one.levels is levels for one in parts):
        # Pieces of one factor: matching the levels of each would take time for every level.
        codes = np.concatenate([one.data for one in parts])
        parts = [Vector(codes, codes < 0, levels=levels, ordered=all(p.ordered for p in parts))]
    whole = join_vectors(
        parts if all(one.levels is not None for one in parts) else [*map(unfactor, parts)]
    )
    whole.attributes = whole.attributes or _shared_class(typed)
    return whole


def _shared_class(parts: Sequence[Vector]) -> dict[str, Any]:
    """Glue's text stays so among its like. Labels add up, and a value keeps its first one."""
    if parts and all(column_class(part) == GLUE for part in parts):
        return parts[0].attributes
    if not (labelled := [part.attributes for part in parts if column_class(part) == LABELLED]):
        return {}
    known = [one["labels"] for one in labelled if "labels" in one]
    return labelled[0] | ({"labels": pd.concat(known).drop_duplicates()} if known else {})


def repair_names(names: list[str]) -> list[str]:
    """The tidyverse's repair: a name that is empty or repeated gets its position."""
    counts = Counter(names)
    mended = [
        name if name and counts[name] == 1 else f"{name}...{j}" for j, name in enumerate(names, 1)
    ]
    if changes := [
        f"• `{old}` -> `{new}`" for old, new in zip(names, mended, strict=True) if old != new
    ]:
        inform("\n".join(["New names:", *changes]))
    return mended
