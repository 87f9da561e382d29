"""dplyr's `bind_rows` and `bind_cols`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.indexing.frames import copy_class, is_tibble
from pyglmr.base.vectors.coercion import make_missing, texts
from pyglmr.base.vectors.containers import Named, arguments, build_frame, entries
from pyglmr.core.argument_types import FrameLike, ListLike, RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.core.nested import describe_columns
from pyglmr.core.values import as_frame, is_frame, is_list
from pyglmr.core.vector import Array, Vector
from pyglmr.packages.tibble import as_tibble, tibble
from pyglmr.packages.vctrs import columns_of, combine_vectors


@mirrors("dplyr", "bind_rows", in_formula=True, returns="frame", dots="labels")
def bind_rows(
    *args: FrameLike | ListLike | Named | None, _id: str | None = None, **kwargs: FrameLike
) -> pd.DataFrame:
    """Stack frames, or lists of frames, matching columns by name. An absent column is NA.

    `_id` names a first column, which gives the name or the number of each row's frame.
    """
    parts = [
        pair
        for name, value in arguments(args, kwargs).items()
        for pair in (entries(value).items() if is_list(value) else [(name, value)])
        if pair[1] is not None
    ]
    labels = [name for name, _ in parts]
    if not all(labels):
        labels = [str(number) for number in range(1, len(parts) + 1)]
    return stack_frames([part for _, part in parts], _id, np.array(labels, object))


def stack_frames(parts: Sequence[Any], title: str | None, labels: Array) -> pd.DataFrame:
    """The frames end to end, after a column `title` that gives each row its frame's label."""
    tables = [as_frame(part) for part in parts]
    held = [dict(zip(table.columns, columns_of(table), strict=True)) for table in tables]
    names = list(dict.fromkeys(name for table in tables for name in table.columns))
    columns = [
        combine_vectors(
            [
                own[name] if name in own else make_missing("logical", len(table))
                for own, table in zip(held, tables, strict=True)
            ]
        )
        for name in names
    ]
    if title is not None:
        if title in names:
            raise Unsupported(f"labelling the frames in '{title}', which is one of their columns")
        columns.insert(0, Vector(labels.repeat([len(table) for table in tables])))
        names.insert(0, title)
    result = build_frame(columns, names)
    if any(table.index.dtype.kind != "i" for table in tables):
        result.index = _bound_row_names(tables)
    return describe_columns(copy_class(result, tables[0]), {}) if tables else as_tibble(result)


def _bound_row_names(tables: Sequence[pd.DataFrame]) -> pd.Index:
    """A name that is missing or repeated gets its row's number."""
    labels = ([""] * len(t) if t.index.dtype.kind == "i" else texts(t.index) for t in tables)
    names = pd.Index([name for part in labels for name in part])
    unfit = names.duplicated(keep=False) | (names == "")
    return names.where(~unfit, names + "..." + texts(pd.RangeIndex(1, len(names) + 1)))


@mirrors("dplyr", "bind_cols", returns="frame", dots="labels")
def bind_cols(*args: RValue | Named, **kwargs: RValue) -> pd.DataFrame:
    """Put frames and named vectors side by side. A repeated name gets its column's position."""
    parts = [
        pair
        for name, value in arguments(args, kwargs).items()
        for pair in (
            entries(value).items() if is_frame(value) or is_list(value) else [(name, value)]
        )
    ]
    names = [name for name, _ in parts]
    if any(is_frame(value) for _, value in parts):
        raise Unsupported("bind_cols of a list of frames: pass them one by one")
    titles = [
        name if name and names.count(name) == 1 else f"{name}...{place}"
        for place, name in enumerate(names, 1)
    ]
    table = tibble(*(Named(title, value) for title, (_, value) in zip(titles, parts, strict=True)))
    first = next((as_frame(one) for one in args if is_frame(one)), None)
    if first is None or (is_tibble(first) and first is not args[0]):
        return table
    is_named = first.index.dtype.kind != "i" and len(first) == len(table)
    return copy_class(table.set_axis(first.index) if is_named else table, first)
