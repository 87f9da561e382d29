"""tidyr's `nest` and `unnest`: frames as the items of a column."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.frames.groups import group_names
from pyglmr.base.vectors.coercion import bare, make_missing
from pyglmr.base.vectors.containers import Named, arguments, build_frame
from pyglmr.base.vectors.names_dims import NROW
from pyglmr.core.argument_types import FrameLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import as_frame, is_atomic, is_frame, is_list, unpack
from pyglmr.core.vector import Vector
from pyglmr.packages.argument_types import ColumnsLike
from pyglmr.packages.dplyr.bind import bind_rows
from pyglmr.packages.dplyr.groups import find_groups, split_groups
from pyglmr.packages.dplyr.verbs import selected_names
from pyglmr.packages.tibble import as_tibble
from pyglmr.packages.vctrs import columns_of, combine_vectors, list_vector, rows_at, set_groups


@mirrors("tidyr", "nest", returns="frame")
def nest(
    frame: FrameLike,
    /,
    *args: ColumnsLike | Named,
    by: ColumnsLike = None,
    key: str = "data",
    **kwargs: ColumnsLike,
) -> pd.DataFrame:
    """Give one row for each group, with the group's other columns as a frame in the column `key`.

    The groups are the frame's own, or those of the columns `by`. A keyword names a column of
    frames and selects what goes into it, as in `nest(d, data=-Cols("town"))`.
    """
    table = as_frame(frame)
    if by is not None and group_names(table):
        raise PyglmrError("Can't supply `.by` when `.data` is a grouped data frame.")
    outer = group_names(table) if by is None else selected_names(table, [by])
    given = list(arguments(args, kwargs).items())
    inner = {name: selected_names(table, [choice]) for name, choice in given if name}
    if unnamed := [choice for name, choice in given if not name]:
        inner[key] = selected_names(table, unnamed)
    inner = inner or {key: [name for name in table.columns if name not in outer]}
    if by is None:
        outer = [name for name in table.columns if not any(name in one for one in inner.values())]
    groups = find_groups(table, outer, as_met=True)
    first = groups.rows[groups.starts] if outer else np.arange(0)
    columns = [bare(column).take(first) for column in columns_of(table[outer])]
    for names in inner.values():
        part = rows_at(as_tibble(table[names]), np.arange(len(table)))
        columns.append(list_vector(split_groups(part, groups) if len(groups) else []))
    nested = as_tibble(build_frame(columns, [*outer, *inner]))
    return set_groups(nested, [name for name in group_names(table) if name in outer])


def _recycle_rows(item: FrameLike | None, size: int) -> pd.DataFrame:
    if not (count := NROW(item)):
        return pd.DataFrame(index=range(size))
    return as_frame(item) if count == size else as_frame(item).take(np.arange(size) % count)


def _spread_items(
    name: str, items: list[Any], sizes: list[int], names_sep: str | None
) -> list[tuple[str, Vector]]:
    """The columns that the items make end to end. An empty item makes `size` rows of NA."""
    pairs = [(one, size) for one, size in zip(items, sizes, strict=True) if one is not None or size]
    if all(one is None or is_atomic(one) for one in items):
        parts = [
            bare(unpack(one)).take(np.arange(size) % NROW(one))
            if NROW(one)
            else make_missing("logical", size)
            for one, size in pairs
        ]
        return [(name, combine_vectors(parts))]
    if not all(one is None or is_frame(one) for one in items):
        raise Unsupported(f"unnest of the column '{name}', whose items are no frames or vectors")
    frames = [_recycle_rows(one, size) for one, size in pairs]
    empty = [one for one in items if one is not None and not NROW(one)]
    whole = bind_rows(*frames, *empty)
    titles = [title if names_sep is None else f"{name}{names_sep}{title}" for title in whole]
    return list(zip(titles, columns_of(whole), strict=True))


@mirrors("tidyr", "unnest", returns="frame")
def unnest(
    data: FrameLike, cols: ColumnsLike, *, keep_empty: bool = False, names_sep: str | None = None
) -> pd.DataFrame:
    """Give a row for each row of the frames, or each item of the vectors, in the columns `cols`.

    A row whose item is empty is dropped, unless `keep_empty`. With `names_sep`, the new columns'
    names start with that of the column they come from.
    """
    table = as_frame(data)
    lists = {
        name: list(table[name]) for name in selected_names(table, [cols]) if is_list(table[name])
    }
    sizes = []
    for row in range(len(table)):
        found = {NROW(items[row]) for items in lists.values()} - {1}
        if len(found) > 1:
            raise PyglmrError(f"In row {row + 1}, can't recycle inputs of sizes {sorted(found)}.")
        sizes.append(max(found.pop() if found else 1, int(keep_empty)))
    rows = np.repeat(np.arange(len(table)), sizes)
    pairs: list[tuple[str, Vector]] = []
    for name, column in zip(table.columns, columns_of(table), strict=True):
        if name in lists:
            pairs += _spread_items(name, lists[name], sizes, names_sep)
        else:
            pairs.append((name, bare(column).take(rows)))
    names = pd.Index([name for name, _ in pairs])
    if names.has_duplicates:
        raise PyglmrError(
            "Can't duplicate names between the affected columns and the original data: "
            f"`{names[names.duplicated()][0]}`. Give `names_sep`."
        )
    result = as_tibble(build_frame([column for _, column in pairs], list(names)))
    return set_groups(result, group_names(table))
