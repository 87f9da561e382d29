"""dplyr's verbs that give one row per group."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from pyglmr.base.apply.lapply import bound
from pyglmr.base.arithmetic.reductions import sum_
from pyglmr.base.frames.groups import group_names, groups_of
from pyglmr.base.frames.subset import computed
from pyglmr.base.indexing.frames import is_tibble
from pyglmr.base.vectors.coercion import bare
from pyglmr.base.vectors.containers import Named, arguments, build_frame, frame_columns
from pyglmr.base.vectors.names_dims import nrow
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import inform, match_arg
from pyglmr.core.values import as_frame, pack, unpack
from pyglmr.core.vector import Vector
from pyglmr.packages.dplyr.verbs import (
    arrange,
    at_columns,
    desc,
    expanded,
    group_keys,
    keyed,
    pieces,
)
from pyglmr.packages.tibble import as_tibble, combined, filled, regrouped


@mirrors("dplyr", "n", in_formula=True, hints=("cannot fail",))
def n(data: Any) -> Any:
    """The size of the group: `summarise(d, size=n)`."""
    return nrow(data)


class _Summarised(pd.DataFrame):
    """A group whose columns are looked up first among the summaries already made of it."""

    _metadata: ClassVar[list[str]] = ["made"]

    def __getitem__(self, key: Any) -> Any:
        return (
            self.made[key]
            if isinstance(key, str) and key in self.made
            else super().__getitem__(key)
        )


@mirrors("dplyr", "summarise", "summarize", in_formula=True)
def summarise(
    data: Any, /, *args: Any, by: Any = None, groups: str | None = None, **kwargs: Any
) -> pd.DataFrame:
    """One row per group. Each summary sees those before it, and the last grouping is dropped."""
    table = as_frame(data)
    names = group_keys(table, by)
    wanted = [expanded(table, names, *argument) for argument in arguments(args, kwargs).items()]
    found = groups_of(table, names)
    if by is not None:
        found.sort(key=lambda places: places[0])
    rows = []
    for piece in pieces(table, found) or [table]:
        view = _Summarised(piece)
        view.made = {}
        for together in wanted:
            made = {
                name: filled(computed(value, view), 1, name) for name, value in together.items()
            }
            # As a scalar, an NA would lose its type.
            view.made |= {k: pack(replace(one, scalar=one.na is None)) for k, one in made.items()}
        rows.append(view.made)
    first = np.array([places[0] for places in found if names], np.intp)
    columns = [bare(key).take(first) for key in frame_columns(table[names])]
    columns += [
        combined([unpack(row[name]) for row in rows]).take(np.arange(len(found)))
        for name in rows[0]
    ]
    result = build_frame(columns, [*names, *rows[0]])
    result = as_tibble(result) if is_tibble(table) else result
    kept = {"drop_last": names[:-1], "drop": [], "keep": names}
    if groups is None and by is None and len(names) > 1:
        inform(f"`summarise()` has regrouped the output by {', '.join(names[:-1])}.")
    return regrouped(
        result,
        [] if by is not None else kept[match_arg(groups or "drop_last", list(kept), "groups")],
    )


@mirrors("dplyr", "count", in_formula=True)
def count(
    x: Any,
    /,
    *args: Any,
    wt: Any = None,
    sort: bool = False,
    name: str | None = None,
    **kwargs: Any,
) -> pd.DataFrame:
    """The number of rows, or the sum of `wt`, for each combination of the keys."""
    table, names = keyed(as_frame(x), args, kwargs)
    names = list(dict.fromkeys([*group_names(table), *names]))
    name = name or next("n" * size for size in range(1, len(names) + 2) if "n" * size not in names)
    if wt is None:
        found = groups_of(table, names)
        first = np.array([places[0] for places in found if names], np.intp)
        columns = [bare(key).take(first) for key in frame_columns(table[names])]
        result = build_frame(
            [*columns, Vector(np.array([*map(len, found)], np.int64))], [*names, name]
        )
    else:
        total = lambda d: sum_(d[wt] if isinstance(wt, str) else computed(wt, d), na_rm=True)  # noqa: E731
        result = summarise(regrouped(table, names), Named(name, total), groups="drop")
    result = regrouped(as_tibble(result) if is_tibble(table) else result, group_names(table))
    return arrange(result, desc(result[name])) if sort else result


@mirrors("dplyr", "summarise_all", "summarize_all", in_formula=True)
def summarise_all(data: Any, funs: Any, /, *args: Any, **kwargs: Any) -> pd.DataFrame:
    """One function of every column, but those that make the groups."""
    return summarise_at(data, "everything()", funs, *args, **kwargs)


@mirrors("dplyr", "summarise_at", "summarize_at", "summarise_if", "summarize_if", in_formula=True)
def summarise_at(data: Any, columns: Any, funs: Any, /, *args: Any, **kwargs: Any) -> pd.DataFrame:
    """One function of the columns that are named, or that pass a test."""
    return summarise(data, at_columns(data, columns, bound(funs, args, kwargs)), groups="drop_last")
