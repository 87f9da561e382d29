"""dplyr's verbs that give one row per group."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.arithmetic.reductions import sum_
from pyglmr.base.frames.groups import group_names
from pyglmr.base.indexing.frames import is_tibble
from pyglmr.base.vectors.coercion import bare
from pyglmr.base.vectors.containers import Named, arguments, build_frame, frame_columns
from pyglmr.base.vectors.names_dims import nrow
from pyglmr.core.argument_types import FrameLike, FunctionLike, RValue
from pyglmr.core.attributes import column_attributes
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported, inform, match_arg
from pyglmr.core.nested import describe_columns
from pyglmr.core.values import as_frame
from pyglmr.core.vector import Vector
from pyglmr.packages.argument_types import ColumnCode, ColumnsLike
from pyglmr.packages.dplyr.all_groups import compute_at_once
from pyglmr.packages.dplyr.groups import (
    Groups,
    combine_results,
    find_groups,
    run_on_each,
)
from pyglmr.packages.dplyr.verbs import (
    Across,
    add_keys,
    arrange,
    at_columns,
    desc,
    expand_across,
    group_keys,
    grouping,
    key_function,
    mutate,
)
from pyglmr.packages.tibble import as_tibble
from pyglmr.packages.tidyselect import Cols
from pyglmr.packages.vctrs import recycle_single, set_groups


@mirrors("dplyr", "n", in_formula=True, hints=("cannot fail",))
def n(data: FrameLike) -> Any:
    """Count the rows of a group, as in `summarise(d, size=n)`."""
    return nrow(data)


def _compute_summary(
    table: pd.DataFrame, groups: Groups, made: dict[str, Vector], name: str, value: ColumnCode
) -> Vector:
    """One item for each group, or a single one if there is no group."""
    if (column := compute_at_once(value, table, groups, "groups", made)) is not None:
        return column
    ones = np.ones(max(len(groups), 1), np.intp)
    if not callable(value):
        return recycle_single(value, 1, name).take(ones - 1)
    return combine_results(run_on_each(value, table, groups, made), ones, name)


def _key_columns(table: pd.DataFrame, groups: Groups, keys: list[str]) -> list[Vector]:
    if not keys:
        return []
    return [*map(bare, frame_columns(table[keys].take(groups.rows[groups.starts])))]


def _describe_keys(result: pd.DataFrame, table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    return describe_columns(result, {key: column_attributes(table).get(key, {}) for key in keys})


@mirrors("dplyr", "summarise", "summarize", in_formula=True)
def summarise(
    data: FrameLike,
    /,
    *args: Named | Across,
    by: ColumnsLike = None,
    groups: str | None = None,
    **kwargs: ColumnCode,
) -> pd.DataFrame:
    """Reduce each group to one row, as in `summarise(d, top=lambda d: d["x"].max())`.

    Each summary sees those before it. `by` groups for this call alone. `groups` says which
    groupings the result keeps: "drop_last" (the default), "drop" or "keep".
    """
    table = as_frame(data)
    names = group_keys(table, by)
    wanted = [
        expand_across(table, names, *argument) for argument in arguments(args, kwargs).items()
    ]
    found, view = grouping(table, by), set_groups(table, names)
    made: dict[str, Vector] = {}
    for together in wanted:
        made = made | {
            name: _compute_summary(view, found, made, name, value)
            for name, value in together.items()
        }
    columns = _key_columns(table, found, names)
    columns += [column.take(np.arange(len(found))) for column in made.values()]
    result = _describe_keys(build_frame(columns, [*names, *made]), table, names)
    result = as_tibble(result) if is_tibble(table) else result
    kept = {"drop_last": names[:-1], "drop": [], "keep": names}
    if groups is None and by is None and len(names) > 1:
        inform(f"`summarise()` has regrouped the output by {', '.join(names[:-1])}.")
    return set_groups(
        result,
        [] if by is not None else kept[match_arg(groups or "drop_last", list(kept), "groups")],
    )


@mirrors("dplyr", "count", in_formula=True)
def count(
    x: FrameLike,
    /,
    *args: ColumnsLike | Named,
    wt: ColumnCode = None,
    sort: bool = False,
    name: str | None = None,
    **kwargs: ColumnCode,
) -> pd.DataFrame:
    """Count the rows, or sum `wt`, for each combination of the keys. `sort` puts the most first."""
    table, names = add_keys(as_frame(x), args, kwargs)
    names = list(dict.fromkeys([*group_names(table), *names]))
    name = name or next("n" * size for size in range(1, len(names) + 2) if "n" * size not in names)
    if wt is None:
        found = find_groups(table, names)
        sizes = Vector(found.sizes.astype(np.int64))
        result = build_frame([*_key_columns(table, found, names), sizes], [*names, name])
    else:
        weights = key_function(table, wt)

        def total(group: pd.DataFrame) -> Any:
            return sum_(weights(group), na_rm=True)

        result = summarise(set_groups(table, names), Named(name, total), groups="drop")
    result = _describe_keys(result, table, names)
    result = set_groups(as_tibble(result) if is_tibble(table) else result, group_names(table))
    return arrange(result, desc(result[name])) if sort else result


@mirrors("dplyr", "summarise_all", "summarize_all", in_formula=True)
def summarise_all(
    data: FrameLike, funs: FunctionLike, /, *args: RValue, **kwargs: RValue
) -> pd.DataFrame:
    """Summarise every column but the groups' keys by one function, given the other arguments."""
    return summarise_at(data, Cols.everything(), funs, *args, **kwargs)


@mirrors("dplyr", "summarise_at", "summarize_at", "summarise_if", "summarize_if", in_formula=True)
def summarise_at(
    data: FrameLike, columns: ColumnsLike, funs: FunctionLike, /, *args: RValue, **kwargs: RValue
) -> pd.DataFrame:
    """Summarise the columns that are named, or that pass a test, by a function or several."""
    return summarise(data, *at_columns(data, columns, funs, args, kwargs), groups="drop_last")


@mirrors("dplyr", "tally")
def tally(
    x: FrameLike, /, wt: ColumnCode = None, sort: bool = False, name: str | None = None
) -> pd.DataFrame:
    """Count the rows of each group, or sum `wt` over them. The last grouping is dropped."""
    return set_groups(count(x, wt=wt, sort=sort, name=name), group_names(as_frame(x))[:-1])


@mirrors("dplyr", "add_count")
def add_count(
    x: FrameLike, /, *args: ColumnsLike, name: str = "n", **kwargs: ColumnCode
) -> pd.DataFrame:
    """Add a column with the number of rows that share each row's keys."""
    table, names = add_keys(as_frame(x), args, kwargs)
    if name in table.columns:
        raise Unsupported(f"add_count where '{name}' is already a column: give another `name`")
    groups = group_names(table)
    grouped = set_groups(table, list(dict.fromkeys([*groups, *names])))
    return set_groups(mutate(grouped, Named(name, n)), groups)
