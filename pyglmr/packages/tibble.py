"""Tibbles, their groups, and dplyr's rules for sizes and types."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.frames.data_frame import as_data_frame, given
from pyglmr.base.frames.subset import computed
from pyglmr.base.indexing.frames import as_column, renumbered, take_rows
from pyglmr.base.vectors.coercion import (
    bare,
    joined,
    picked,
    recycled,
    texts,
    unfactored,
)
from pyglmr.base.vectors.containers import build_frame, entries
from pyglmr.base.vectors.names_dims import NROW
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.nested import mark, with_marks
from pyglmr.core.values import is_frame
from pyglmr.core.vector import Array, Vector


def regrouped(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    result = table.copy(deep=False)
    result.attrs.pop("groups", None)
    if names:
        result.attrs["groups"] = list(names)
    return result


def rows_at(table: pd.DataFrame, found: Array) -> pd.DataFrame:
    """dplyr numbers the rows again, unless their names are text."""
    if table.index.dtype.kind != "i":
        return take_rows(table, found)
    marks = {name: mark(table, name) for name in ("omitted", "spec")}
    return with_marks(renumbered(table.take(found)), **marks)


def common_size(values: Iterable[Any]) -> int:
    return next((count for count in map(NROW, values) if count != 1), 1)


def filled(value: Any, count: int, name: str) -> Vector:
    """dplyr recycles a single value, and nothing else."""
    if (length := NROW(value)) not in (1, count):
        wanted = "1" if count == 1 else f"{count} or 1"
        raise PyglmrError(f"`{name}` must be size {wanted}, not {length}.")
    return recycled(as_column(value, length), count)


def combined(parts: Sequence[Vector]) -> Vector:
    """The items end to end. dplyr mixes no text with numbers, and gives NA any type."""
    typed = [part for part in parts if part.kind != "logical" or not part.missing.all()]
    if len({part.kind in ("character", "factor") for part in typed}) > 1:
        raise PyglmrError("Can't combine text and numbers: convert one of them first")
    if typed and len(typed) < len(parts):
        model = bare(typed[0])
        parts = [
            picked(model, np.full(len(one), -1))
            if one.missing.all() and one.kind == "logical"
            else one
            for one in parts
        ]
    return joined(
        parts if all(one.levels is not None for one in parts) else [*map(unfactored, parts)]
    )


@mirrors("tibble", "as_tibble", in_formula=True, returns="frame", also_in=("dplyr", "tidyr"))
def as_tibble(x: Any, *, rownames: str | None = None) -> pd.DataFrame:
    """A frame that prints as a tibble. Its row names go, or become the column `rownames`."""
    source = as_data_frame(x, stringsAsFactors=False, responseName="n", check_names=False)
    table = renumbered(source)
    if rownames is not None:
        table.insert(0, rownames, texts(source.index))
    table.attrs = {"r_class": "tbl_df"}
    return table


@mirrors(
    "tibble", "tibble", in_formula=True, returns="frame", dots="columns", also_in=("dplyr", "tidyr")
)
def tibble(*args: Any, **kwargs: Any) -> pd.DataFrame:
    """A tibble of columns, each a value or a function of the dict of those before it."""
    columns: dict[str, Any] = {}
    for name, code, value in given(args, kwargs):
        value = computed(value, columns)
        if is_frame(value) and not name:
            columns |= entries(value).items()
        elif value is not None:
            columns[name or code or getattr(value, "name", None) or f"...{len(columns) + 1}"] = (
                value
            )
    count = common_size(columns.values())
    return as_tibble(
        build_frame([filled(v, count, name) for name, v in columns.items()], list(columns))
    )
