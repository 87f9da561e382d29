"""Distinct and repeated items, or rows."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.base.arithmetic.all_equal import identical
from pyglmr.base.frames.data_frame import split_into_columns
from pyglmr.base.indexing.brackets import rows
from pyglmr.base.vectors.coercion import bare, is_text_column, on_rows
from pyglmr.base.vectors.combining import take_items
from pyglmr.base.vectors.containers import entries, is_recursive
from pyglmr.base.vectors.keys import first_appearances, row_identities
from pyglmr.base.vectors.names_dims import has_two_dimensions, length, unname
from pyglmr.base.vectors.sets import distinct
from pyglmr.core.argument_types import RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.values import is_frame, pack, unpack
from pyglmr.core.vector import Array, Integer


def _identities(x: Any, from_last: bool) -> Array:
    if is_frame(x) and not length(x):
        return np.zeros(0, np.int64)
    if not is_recursive(x) or is_frame(x):
        backwards = slice(None, None, -1 if from_last else 1)
        return row_identities([bare(column).take(backwards) for column in split_into_columns(x)])  # type: ignore[arg-type]
    seen: list[Any] = []
    codes = []
    for value in entries(x)[:: -1 if from_last else 1]:
        codes.append(next((i for i, old in enumerate(seen) if identical(old, value)), len(seen)))
        if codes[-1] == len(seen):
            seen.append(value)
    return np.array(codes, np.int64)


@mirrors("base", "duplicated", in_formula=True)
def duplicated(x: RValue, *, fromLast: bool = False) -> Any:
    """Whether each item, or each row, repeats an earlier one."""
    return on_rows(~first_appearances(_identities(x, fromLast))[:: -1 if fromLast else 1], x)


@mirrors("base", "anyDuplicated", in_formula=True, returns="count")
def any_duplicated(x: RValue) -> Integer:
    """The position of the first repeat, or 0."""
    repeats = duplicated(x)
    return Integer(repeats.argmax() + 1 if repeats.any() else 0)


@mirrors("base", "unique", in_formula=True)
def unique(x: RValue, *, fromLast: bool = False) -> Any:
    """The distinct items, or rows, in the order in which they come."""
    if has_two_dimensions(x):
        return rows(x, ~duplicated(x, fromLast=fromLast), drop=False)
    if x is None or is_recursive(x) or fromLast:
        return (
            x
            if x is None
            else unname(take_items(x, np.flatnonzero(~duplicated(x, fromLast=fromLast))))
        )
    return pack(distinct(unpack(x.unique() if is_text_column(x) else x)))
