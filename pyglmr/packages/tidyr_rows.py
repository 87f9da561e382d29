"""tidyr's functions that make rows, or fill them in."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pyglmr.base.frames.data_frame import collect_arguments, cross_vectors
from pyglmr.base.frames.groups import group_names, groups_of
from pyglmr.base.indexing.brackets import set_item
from pyglmr.base.indexing.frames import renumber_rows
from pyglmr.base.vectors.coercion import bare
from pyglmr.base.vectors.containers import Named, build_frame
from pyglmr.base.vectors.unique import unique
from pyglmr.core.argument_types import FrameLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.values import as_frame, is_atomic, pack, unpack
from pyglmr.packages.argument_types import ColumnCode, ColumnsLike
from pyglmr.packages.dplyr.verbs import arrange, evaluate_key, selected_names
from pyglmr.packages.tibble import as_tibble
from pyglmr.packages.vctrs import recycle_single


@mirrors("tidyr", "expand_grid", returns="frame", dots="columns")
def tidyr_expand_grid(*args: VectorLike | Named, **kwargs: VectorLike) -> pd.DataFrame:
    """Make a tibble of every combination of the vectors, the last varying fastest."""
    given = collect_arguments(args, kwargs)
    if not all(is_atomic(one.value) and (one.name or one.code) for one in given):
        raise Unsupported("expand_grid and crossing take named vectors")
    columns = [*cross_vectors([bare(unpack(one.value)) for one in given[::-1]])][::-1]
    return as_tibble(build_frame(columns, [one.name or one.code for one in given]))


@mirrors("tidyr", "crossing", returns="frame", dots="columns")
def crossing(*args: VectorLike | Named, **kwargs: VectorLike) -> pd.DataFrame:
    """As `tidyr_expand_grid`, of the sorted distinct values. A factor gives all its levels."""
    given = collect_arguments(args, kwargs)
    grid = tidyr_expand_grid(
        *(Named(one.name or one.code, _all_values(one.value)) for one in given)
    )
    return arrange(grid, *grid.columns)


def _all_values(x: VectorLike) -> VectorLike:
    if not is_atomic(x):
        return x
    vector = bare(unpack(x))
    if vector.levels is None:
        return unique(pack(vector))
    codes = np.r_[np.arange(len(vector.levels)), [-1] * bool(vector.missing.any())].astype(int)
    return pd.Categorical.from_codes(codes, vector.levels, vector.ordered)


@mirrors("tidyr", "uncount", returns="frame")
def uncount(data: FrameLike, /, weights: ColumnCode, *, remove: bool = True) -> pd.DataFrame:
    """Repeat each row `weights` times. A column of weights is dropped, if `remove`."""
    table = as_frame(data)
    counts = recycle_single(evaluate_key(table, weights), len(table), "weights").floats()
    if not ((counts >= 0) & (counts == np.round(counts))).all():
        raise PyglmrError("`weights` must be whole numbers, none of them negative or missing.")
    result = renumber_rows(table.take(np.arange(len(table)).repeat(counts.astype(int))))
    return result.drop(columns=weights) if remove and isinstance(weights, str) else result


@mirrors("tidyr", "fill", returns="frame")
def fill(data: FrameLike, /, *args: ColumnsLike, direction: str = "down") -> pd.DataFrame:
    """Fill each gap of the chosen columns with its group's last known value.

    `direction` is "down", "up" for the next known value, or "downup" or "updown" for both in turn.
    """
    table = as_frame(data).copy(deep=False)
    way = match_arg(direction, ("down", "up", "downup", "updown"), ".direction")
    turns = {"down": [1], "up": [-1], "downup": [1, -1], "updown": [-1, 1]}[way]
    groups = groups_of(table, group_names(table))
    for name in selected_names(table, args):
        column, sources = bare(unpack(table[name])), np.arange(len(table))
        for rows in (group[::step] for step in turns for group in groups):
            known = np.where(column.missing[sources[rows]], 0, np.arange(len(rows)))
            sources[rows] = sources[rows[np.maximum.accumulate(known)]]
        table = set_item(table, name, value=column.take(sources))
    return table
