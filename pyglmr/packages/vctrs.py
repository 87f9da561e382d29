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
from pyglmr.core.conditions import PyglmrError, inform
from pyglmr.core.nested import get_mark, with_marks
from pyglmr.core.vector import Array, Vector


def set_groups(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    result = table.copy(deep=False)
    result.attrs.pop("groups", None)
    if names:
        result.attrs["groups"] = list(names)
    return result


def rows_at(table: pd.DataFrame, found: Array) -> pd.DataFrame:
    """dplyr numbers the rows again, unless their names are text."""
    if table.index.dtype.kind != "i":
        return take_rows(table, found)
    marks = {name: get_mark(table, name) for name in ("omitted", "spec")}
    return with_marks(renumber_rows(table.take(found)), **marks)


def common_size(values: Iterable[Any]) -> int:
    return next((count for count in map(NROW, values) if count != 1), 1)


def recycle_single(value: Any, count: int, name: str) -> Vector:
    """dplyr recycles a single value, and nothing else."""
    if (length := NROW(value)) not in (1, count):
        wanted = "1" if count == 1 else f"{count} or 1"
        raise PyglmrError(f"`{name}` must be size {wanted}, not {length}.")
    return recycle_vector(as_column(value, length), count)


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
    return join_vectors(
        parts if all(one.levels is not None for one in parts) else [*map(unfactor, parts)]
    )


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
