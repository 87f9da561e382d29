"""dplyr's verbs. Where dplyr takes code on columns, these take `lambda d:`, run on each group."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.apply.lapply import bind_arguments, match_fun
from pyglmr.base.frames.groups import code_point_order, group_names
from pyglmr.base.frames.subset import evaluate_on_data
from pyglmr.base.indexing.brackets import set_item
from pyglmr.base.indexing.frames import take_columns
from pyglmr.base.indexing.subscripts import positions
from pyglmr.base.vectors.coercion import coerce, refuse_null
from pyglmr.base.vectors.combining import c
from pyglmr.base.vectors.containers import Named, arguments, entries, is_recursive
from pyglmr.base.vectors.ordering import ordering
from pyglmr.base.vectors.unique import duplicated
from pyglmr.core.argument_types import FrameLike, FunctionLike, ListLike, RValue, VectorLike
from pyglmr.core.attributes import column_attributes
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, inform
from pyglmr.core.lists import List
from pyglmr.core.nested import (
    describe_columns,
    descriptions_of,
    get_mark,
    keep_names,
    own_names,
    with_class,
    with_marks,
    with_named_columns,
)
from pyglmr.core.values import as_frame, pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.packages.argument_types import ColumnCode, ColumnsLike
from pyglmr.packages.dplyr.all_groups import compute_at_once
from pyglmr.packages.dplyr.groups import (
    Groups,
    OfColumn,
    combine_results,
    find_groups,
    run_on_each,
    split_groups,
)
from pyglmr.packages.tibble import as_tibble
from pyglmr.packages.tidyselect import Cols, Quoted, selected, unquote
from pyglmr.packages.vctrs import recycle_single, rows_at, set_groups


def compute_column(table: pd.DataFrame, groups: Groups, value: Any, name: str) -> Vector | None:
    """One item per row, from a value or from a function of each group."""
    if isinstance(value, Quoted):
        value = partial(unquote, value)
    if not callable(value):
        if value is None:
            return None
        column = recycle_single(value, len(table), name)
        marks = descriptions_of(value) | column.attributes
        return replace(column, index=own_names(value, table), attributes=marks)
    if len(groups) < 2:
        return compute_column(table, groups, evaluate_on_data(value, with_class(table)), name)
    if (items := compute_at_once(value, table, groups, "rows")) is None:
        results = run_on_each(value, table, groups, {})
        if results[0] is None:
            return None
        items = combine_results(results, groups.sizes, name)
    return groups.in_frame_order(items)


def selected_names(table: pd.DataFrame, choices: Sequence[Any]) -> list[str]:
    return [table.columns[place] for place in selected(table, choices)]


@dataclass(frozen=True)
class Across:
    """The result of `across`, which a verb expands into one argument for each new column."""

    columns: Any
    functions: List
    names: str


@mirrors("dplyr", "across", in_formula=True)
def across(
    cols: ColumnsLike, fns: FunctionLike | ListLike, /, *, names: str | None = None
) -> Across:
    """Apply a function, or each of a dict of them, to several columns in `mutate` or `summarise`.

    `names` is a pattern for the results' names, such as "{.col}_{.fn}".
    """
    several = is_recursive(fns)
    pattern = names or ("{.col}_{.fn}" if several else "{.col}")
    if "{" in re.sub(r"\{\.?(col|fn)\}", "", pattern):
        raise Unsupported(f"across fills in {{.col}} and {{.fn}} only, not all of '{pattern}'")
    return Across(cols, entries(fns) if several else List([fns]), pattern)


def expand_across(
    table: pd.DataFrame, keys: Sequence[str], name: str, value: Any
) -> dict[str, Any]:
    """The columns that one argument of a verb asks for. `across` leaves the groups' `keys` out."""
    if not isinstance(value, Across):
        return {name: value}
    if name:
        raise Unsupported(f"a data frame as the column '{name}': give `across` no name")
    wanted = {}
    for column in selected_names(table.drop(columns=keys), [value.columns]):
        for number, (title, function) in enumerate(value.functions.items(), 1):
            parts = {"col": column, "fn": title or str(number)}
            label = re.sub(r"\{\.?(col|fn)\}", lambda found: parts[found[1]], value.names)  # noqa: B023
            wanted[label] = OfColumn(match_fun(function), column)
    return wanted


def group_keys(table: pd.DataFrame, by: Any) -> list[str]:
    if by is not None and group_names(table):
        raise PyglmrError("Can't supply `.by` when `.data` is a grouped data frame.")
    return group_names(table) if by is None else selected_names(table, [by])


def grouping(table: pd.DataFrame, by: ColumnsLike) -> Groups:
    """The frame's groups, or those of `by`, which come in the order in which they are met."""
    return find_groups(table, group_keys(table, by), as_met=by is not None)


def _mark_keys(table: pd.DataFrame, by: Any) -> pd.DataFrame:
    """The frame as functions of its groups see it: `pick` must know the keys, to leave them out."""
    return table if by is None else set_groups(table, group_keys(table, by))


@mirrors("dplyr", "select", in_formula=True)
def select(data: FrameLike, /, *args: ColumnsLike | Named, **kwargs: ColumnsLike) -> pd.DataFrame:
    """Keep columns by name, position or a selection such as `-Cols("b")`. Keywords rename."""
    table, choices = as_frame(data), arguments(args, kwargs)
    places = selected(table, choices)
    if forgotten := [i for i in selected(table, group_names(table)) if i not in places]:
        inform(f"Adding missing grouping variables: `{'`, `'.join(table.columns[forgotten])}`")
    renames = [(name, selected_names(table, [one])) for name, one in choices.items() if name]
    part = take_columns(table, np.array(forgotten + places, np.intp))
    return _rename_columns(with_named_columns(part, get_mark(table, "named")), renames)


def _rename_columns(table: pd.DataFrame, renames: Sequence[tuple[str, list[str]]]) -> pd.DataFrame:
    new = {
        old: name if len(olds) == 1 else f"{name}{number}"
        for name, olds in renames
        for number, old in enumerate(olds, 1)
    }
    result = table.rename(columns=new)
    described = {new.get(name, name): held for name, held in column_attributes(table).items()}
    result = describe_columns(result, described)
    if new and result.columns.has_duplicates:
        raise PyglmrError(f"Names must be unique: {result.columns[result.columns.duplicated()][0]}")
    result = set_groups(result, [new.get(name, name) for name in group_names(table)])
    return with_named_columns(result, (new.get(n, n) for n in get_mark(table, "named") or ()))


@mirrors("dplyr", "rename", in_formula=True)
def rename(data: FrameLike, /, *args: Named, **kwargs: ColumnsLike) -> pd.DataFrame:
    """Rename columns, as in `rename(d, new="old")`."""
    table = as_frame(data)
    return _rename_columns(
        table,
        [(name, selected_names(table, [old])) for name, old in arguments(args, kwargs).items()],
    )


@mirrors("dplyr", "filter", in_formula=True)
def filter_(data: FrameLike, /, *args: ColumnCode, by: ColumnsLike = None) -> pd.DataFrame:
    """Keep the rows where every condition is true, as in `filter(d, lambda d: d["x"] > 0)`.

    A function is run on each group. `by` groups for this call alone.
    """
    table = as_frame(data)
    groups, kept = grouping(table, by), np.ones(len(table), bool)
    for number, condition in enumerate(args, 1):
        flags = compute_column(_mark_keys(table, by), groups, condition, f"..{number}")
        if flags is None or flags.kind != "logical":
            raise PyglmrError(f"`..{number}` must be a logical vector")
        kept &= flags.data
    return rows_at(table, np.flatnonzero(kept))


@mirrors("dplyr", "slice", in_formula=True)
def slice_(
    data: FrameLike, /, rows: ColumnCode, *more: ColumnCode, by: ColumnsLike = None
) -> pd.DataFrame:
    """Keep rows of each group by their positions in it, from 1. Negative ones are left out.

    `by` groups for this call alone.
    """
    table = as_frame(data)
    groups, given = grouping(table, by), (rows, *more)

    def find_places(count: int, piece: pd.DataFrame | None = None) -> Array:
        places = positions(c(*(evaluate_on_data(one, piece) for one in given)), count)
        return places[(places >= 0) & (places < count)]

    single = None if more else compute_at_once(rows, table, groups, "groups")
    if single is not None and single.kind == "integer" and (single.data > 0).all():
        places = groups.starts + single.data - 1
        return rows_at(table, groups.rows[places[single.data <= groups.sizes]])
    sizes = groups.sizes.tolist()
    if any(map(callable, given)):
        return rows_within(table, groups, map(find_places, sizes, split_groups(table, groups)))
    return rows_within(table, groups, map(cache(find_places), sizes))


def rows_within(table: pd.DataFrame, groups: Groups, places: Iterable[Array]) -> pd.DataFrame:
    """The rows at some 0-based places of each group."""
    chosen = list(places)
    starts = groups.starts.repeat(np.array([*map(len, chosen)], np.intp))
    return rows_at(table, groups.rows[starts + np.concatenate([np.arange(0), *chosen])])


@mirrors("dplyr", "mutate", in_formula=True)
def mutate(
    data: FrameLike,
    /,
    *args: Named | Across,
    by: ColumnsLike = None,
    _before: ColumnsLike = None,
    _after: ColumnsLike = None,
    _keep: str = "all",
    **kwargs: ColumnCode,
) -> pd.DataFrame:
    """Add or change columns, as in `mutate(d, z=lambda d: d["x"] / 2)`. None removes one.

    A function is run on each group, and sees the columns made before it. `by` groups for this call
    alone. New columns go last, or else `_before` or `_after` others. With `_keep="none"`, only
    they and the groups' keys remain.
    """
    if _keep not in ("all", "none"):
        raise Unsupported(f"mutate keeps 'all' or 'none' of the columns, not '{_keep}'")
    table = with_marks(as_frame(data).copy(deep=False), spec=None)
    groups, old, kept = grouping(table, by), table.columns, set(group_keys(table, by))
    for argument in arguments(args, kwargs).items():
        wanted = expand_across(table, group_keys(table, by), *argument)
        if "" in wanted:
            raise PyglmrError("mutate needs a name for each column: write name=...")
        view = _mark_keys(table, by)
        made = {name: compute_column(view, groups, value, name) for name, value in wanted.items()}
        kept.update(made)
        for name, column in made.items():
            table = keep_names(set_item(table, name, value=column), name, column, always=True)
    if _before is not None or _after is not None:
        new = np.array([name for name in table.columns if name not in old], object)
        table = relocate(table, new, before=_before, after=_after)
    return table if _keep == "all" else select(table, *(name for name in table if name in kept))


@mirrors("dplyr", "relocate")
def relocate(
    data: FrameLike, /, *args: ColumnsLike, before: ColumnsLike = None, after: ColumnsLike = None
) -> pd.DataFrame:
    """Move the chosen columns to the front, or `before` or `after` others."""
    if before is not None and after is not None:
        raise PyglmrError("Can't supply both `.before` and `.after`.")
    table = as_frame(data)
    names, moved, place = list(table.columns), selected_names(table, args), 0
    if before is not None or after is not None:
        places = selected(table, [after if before is None else before])
        place = max(places) + 1 if before is None else min(places)
    sides = [
        [name for name in side if name not in moved] for side in (names[:place], names[place:])
    ]
    return select(table, np.array(sides[0] + moved + sides[1], object))


@mirrors("dplyr", "transmute", in_formula=True)
def transmute(data: FrameLike, /, *args: Named | Across, **kwargs: ColumnCode) -> pd.DataFrame:
    """Compute columns as `mutate` does, and keep only those and the groups' keys."""
    table = mutate(data, *args, **kwargs)  # type: ignore[arg-type]
    source, wanted = as_frame(data), group_names(table)
    for argument in arguments(args, kwargs).items():
        wanted += expand_across(source, group_names(table), *argument)
    return select(table, *(name for name in wanted if name in table.columns))


@mirrors("dplyr", "mutate_all", in_formula=True)
def mutate_all(
    data: FrameLike, funs: FunctionLike, /, *args: RValue, **kwargs: RValue
) -> pd.DataFrame:
    """Change every column but the groups' keys by one function, which gets the other arguments."""
    return mutate_at(data, Cols.everything(), funs, *args, **kwargs)


@mirrors("dplyr", "mutate_at", "mutate_if", in_formula=True)
def mutate_at(
    data: FrameLike, columns: ColumnsLike, funs: FunctionLike, /, *args: RValue, **kwargs: RValue
) -> pd.DataFrame:
    """Change by a function the columns that are named, or that pass a test.

    A dict of functions adds columns, named after each column and function.
    """
    return mutate(data, *at_columns(data, columns, funs, args, kwargs))


def at_columns(
    data: Any, columns: Any, funs: Any, args: Sequence[Any], kwargs: dict[str, Any]
) -> list[Across]:
    """Unlike `across`, the older verbs count the groups' keys in positions, and go by function."""
    table = as_frame(data)
    names = [name for name in selected_names(table, [columns]) if name not in group_names(table)]
    chosen = np.array(names, object)
    if not is_recursive(funs):
        return [across(chosen, bind_arguments(funs, args, kwargs))]
    pattern = "{.fn}" if len(names) == 1 else "{.col}_{.fn}"
    return [
        Across(chosen, List([bind_arguments(one, args, kwargs)], [title or f"fn{number}"]), pattern)
        for number, (title, one) in enumerate(entries(funs).items(), 1)
    ]


@mirrors("dplyr", "desc", in_formula=True)
def desc(x: VectorLike) -> Any:
    """Give numbers that sort in the opposite order to `x`, for `arrange`."""
    refuse_null(x, "`x` must be a vector, not `NULL`")
    vector = unpack(x)
    keys = coerce(code_point_order(vector), "double")
    return pack(replace(keys, data=-keys.data, attributes={}))


def add_keys(
    table: pd.DataFrame, args: Sequence[Any], kwargs: dict[str, Any]
) -> tuple[pd.DataFrame, list[str]]:
    """The frame with the keys that had to be computed, and the names of all the keys."""
    names = []
    for name, key in arguments(args, kwargs).items():
        if isinstance(key, Quoted) and key.compute is not None:
            name = name or key.label
        if name:
            value = table[key] if isinstance(key, str) else key
            table = set_item(
                table, name, value=compute_column(table, find_groups(table, []), value, name)
            )
        names += [name] if name else selected_names(table, [key])
    return table, names


def key_function(table: pd.DataFrame, key: ColumnCode) -> Callable[[pd.DataFrame], RValue]:
    """What gives, from a group of the frame, a column that is named, quoted or computed."""
    if isinstance(key, str):
        name = selected_names(table, [key])[0]
        return lambda group: group[name]
    if isinstance(key, Quoted):
        return partial(unquote, key)
    return key if callable(key) else lambda _: key


def evaluate_key(table: pd.DataFrame, key: ColumnCode) -> RValue:
    return evaluate_on_data(key_function(table, key), table)


def _sort_keys(table: pd.DataFrame, key: Any) -> list[Vector]:
    if isinstance(key, Cols):
        return [unpack(table[name]) for name in selected_names(table, [key])]
    return [recycle_single(evaluate_key(table, key), len(table), "key")]


@mirrors("dplyr", "arrange", in_formula=True)
def arrange(data: FrameLike, /, *args: ColumnCode, by_group: bool = False) -> pd.DataFrame:
    """Sort the rows by columns or computed keys. As in dplyr, text sorts by code point.

    Groups are ignored, unless `by_group` sorts by them first.
    """
    table = as_frame(data)
    keys = [
        vector
        for key in (*(group_names(table) if by_group else ()), *args)
        for vector in _sort_keys(table, key)
    ]
    return (
        rows_at(table, ordering([*map(code_point_order, keys)])) if keys else table.copy(deep=False)
    )


@mirrors("dplyr", "distinct", in_formula=True)
def distinct(
    data: FrameLike, /, *args: ColumnsLike | Named, keep_all: bool = False, **kwargs: ColumnCode
) -> pd.DataFrame:
    """Keep the first row of each combination of the keys, which by default are all the columns.

    The other columns are dropped, unless `keep_all`.
    """
    table, names = add_keys(as_frame(data), args, kwargs)
    keys = select(table, *group_names(table), *names) if names else table
    return rows_at(table if keep_all else keys, np.flatnonzero(~duplicated(keys)))


@mirrors("dplyr", "group_by", in_formula=True)
def group_by(
    data: FrameLike, /, *args: ColumnsLike | Named, add: bool = False, **kwargs: ColumnCode
) -> pd.DataFrame:
    """Make a tibble on which later verbs work group by group. `add` keeps the present groups."""
    table, names = add_keys(as_frame(data), args, kwargs)
    if add:
        names = [*group_names(table), *names]
    return set_groups(as_tibble(table), list(dict.fromkeys(names)))


@mirrors("dplyr", "ungroup", in_formula=True)
def ungroup(x: FrameLike, /, *args: ColumnsLike) -> pd.DataFrame:
    """Remove a frame's groupings: those named, or by default all."""
    table = as_frame(x)
    return set_groups(
        table,
        [name for name in group_names(table) if args and name not in selected_names(table, args)],
    )
