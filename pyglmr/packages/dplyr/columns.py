"""More of dplyr and tibble: columns moved, renamed, added and counted."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.apply.lapply import bound
from pyglmr.base.frames.groups import code_point_order, group_names
from pyglmr.base.indexing.frames import classed_like, is_tibble, renumbered
from pyglmr.base.vectors.coercion import bare, on_rows, picked, strings, texts
from pyglmr.base.vectors.containers import Named, arguments, entries
from pyglmr.base.vectors.sets import lookup
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import as_frame, is_frame, is_list, pack, unpack
from pyglmr.core.vector import Array, Vector, blanked
from pyglmr.packages.dplyr.recoding import lag
from pyglmr.packages.dplyr.summarise import count, n
from pyglmr.packages.dplyr.verbs import keyed, mutate, rename, select, selected_names
from pyglmr.packages.tibble import regrouped, tibble


@mirrors("dplyr", "relocate")
def relocate(data: Any, /, *args: Any, before: Any = None, after: Any = None) -> pd.DataFrame:
    """The columns chosen come first, or else next to those given."""
    table = as_frame(data)
    names, moved, place = list(table.columns), selected_names(table, args), 0
    if before is not None or after is not None:
        places = [*map(names.index, selected_names(table, [after if before is None else before]))]
        place = max(places) + 1 if before is None else min(places)
    sides = [
        [name for name in side if name not in moved] for side in (names[:place], names[place:])
    ]
    return select(table, np.array(sides[0] + moved + sides[1], object))


@mirrors("dplyr", "select_if", "select_at")
def select_if(data: Any, columns: Any, /) -> pd.DataFrame:
    """The columns that pass a test."""
    return select(data, columns)


@mirrors("dplyr", "rename_with", "rename_all")
def rename_with(data: Any, fn: Any, cols: Any = "everything()", /) -> pd.DataFrame:
    """New names, which `fn` makes out of the old."""
    old = selected_names(as_frame(data), [cols])
    new = strings(bound(fn, (), {})(np.array(old, object)))
    return rename(data, *map(Named, new, old))


@mirrors("dplyr", "tally")
def tally(x: Any, /, wt: Any = None, sort: bool = False, name: str | None = None) -> pd.DataFrame:
    """The size of each group. The last grouping is dropped."""
    return regrouped(count(x, wt=wt, sort=sort, name=name), group_names(as_frame(x))[:-1])


@mirrors("dplyr", "add_count")
def add_count(x: Any, /, *args: Any, name: str = "n", **kwargs: Any) -> pd.DataFrame:
    """A column with the number of rows that share the keys."""
    table, names = keyed(as_frame(x), args, kwargs)
    if name in table.columns:
        raise Unsupported(f"add_count where '{name}' is already a column: give another `name`")
    groups = group_names(table)
    grouped = regrouped(table, list(dict.fromkeys([*groups, *names])))
    return regrouped(mutate(grouped, Named(name, n)), groups)


@mirrors("dplyr", "bind_cols", returns="frame", dots="labels")
def bind_cols(*args: Any, **kwargs: Any) -> pd.DataFrame:
    """Frames and named vectors side by side."""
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
    return classed_like(table.set_axis(first.index) if is_named else table, first)


@mirrors("tibble", "rownames_to_column")
def rownames_to_column(data: Any, /, var: str = "rowname") -> pd.DataFrame:
    source = as_frame(data)
    table = renumbered(source)
    if var in table.columns:
        raise PyglmrError(f"Column name `{var}` must not be duplicated.")
    table.insert(0, var, texts(source.index))
    return table


@mirrors("dplyr", "na_if")
def na_if(x: Any, y: Any) -> Any:
    """`x`, with NA where it is the value `y`."""
    vector, value = unpack(x), unpack(y)
    if len(value) != 1:
        raise Unsupported("na_if with several values")
    if (vector.kind in ("character", "factor")) != (value.kind == "character"):
        raise PyglmrError("Can't convert `y` to match type of `x`.")
    places = np.where(lookup(vector, value) == 0, -1, np.arange(len(vector)))
    return pack(replace(picked(bare(vector), places), index=vector.index, column=vector.column))


@mirrors("dplyr", "lead")
def lead(x: Any, n: int = 1, default: Any = None) -> Any:
    """Each item's `n`th successor, or `default` where there is none."""
    back = np.arange(len(unpack(x)))[::-1]
    return on_rows(pack(unpack(lag(unpack(x).take(back), n, default)).take(back)), x)


@mirrors("dplyr", "min_rank")
def min_rank(x: Any) -> Any:
    """Ranks in which ties share the lowest, and a missing value has none."""
    return _ranked(x, np.sort)


@mirrors("dplyr", "dense_rank")
def dense_rank(x: Any) -> Any:
    """The same, with no gap after a tie."""
    return _ranked(x, np.unique)


def _ranked(x: Any, ladder: Callable[[Array], Array]) -> Any:
    vector = code_point_order(bare(unpack(x)))
    ranks = ladder(vector.data[~vector.missing]).searchsorted(vector.data) + 1
    source = unpack(x)
    result = Vector(blanked(ranks, vector.missing), vector.missing, source.index, source.column)
    return pack(result)


@mirrors("dplyr", "nth")
def nth(x: Any, n: Any) -> Any:
    """An item by its position, from the end if that is negative. NA if there is none."""
    vector = bare(unpack(x))
    place = int(n) - 1 if n > 0 else len(vector) + int(n)
    return pack(replace(picked(vector, np.array([max(place, -1)])), scalar=True))


@mirrors("dplyr", "first")
def first(x: Any) -> Any:
    return nth(x, 1)


@mirrors("dplyr", "last")
def last(x: Any) -> Any:
    return nth(x, -1)
