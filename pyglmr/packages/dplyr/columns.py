"""dplyr's ways to rename, extract and test columns, built on `select` and `rename`."""

from __future__ import annotations

from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.apply.lapply import bind_arguments, match_fun
from pyglmr.base.arithmetic.operators import and_, or_
from pyglmr.base.frames.groups import group_names
from pyglmr.base.vectors.coercion import strings
from pyglmr.base.vectors.containers import Named, entries
from pyglmr.base.vectors.names_dims import unname
from pyglmr.core.argument_types import FrameLike, FunctionLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.values import as_frame
from pyglmr.packages.argument_types import ColumnsLike
from pyglmr.packages.dplyr.verbs import rename, select, selected_names
from pyglmr.packages.tibble import as_tibble
from pyglmr.packages.tidyselect import Cols, selected
from pyglmr.packages.vctrs import set_groups


@mirrors("dplyr", "select_if", "select_at")
def select_if(data: FrameLike, columns: ColumnsLike, /) -> pd.DataFrame:
    """Keep the columns that are named, or for which a function such as `is_numeric` is true."""
    return select(data, columns)


@mirrors("dplyr", "rename_with", "rename_all")
def rename_with(data: FrameLike, fn: FunctionLike, cols: ColumnsLike = None, /) -> pd.DataFrame:
    """Rename the columns `cols`, by default all, by a function from old names to new."""
    old = selected_names(as_frame(data), [Cols.everything() if cols is None else cols])
    new = strings(bind_arguments(fn, (), {})(np.array(old, object)))
    return rename(data, *map(Named, new, old))


@mirrors("dplyr", "pull", in_formula=True)
def pull(data: FrameLike, /, var: ColumnsLike = -1) -> Any:
    """Give one column as a vector, by name or by position. A negative one counts from the last."""
    table = as_frame(data)
    if isinstance(var, int | float) and var < 0:
        return entries(table)[int(var)]
    return entries(table)[selected(table, [var])[0]]


@mirrors("dplyr", "pick", returns="frame")
def pick(data: FrameLike, /, *args: ColumnsLike) -> pd.DataFrame:
    """Give some columns of a group as a tibble. The groups' keys cannot be chosen."""
    table = as_frame(data)
    return as_tibble(select(set_groups(table.drop(columns=group_names(table)), []), *args))


def _test_columns(data: Any, cols: Any, fns: Any) -> list[Any]:
    columns = entries(pick(data, cols))
    return [unname(column if fns is None else match_fun(fns)(column)) for column in columns]


@mirrors("dplyr", "if_all")
def if_all(data: FrameLike, cols: ColumnsLike, fns: FunctionLike | None = None, /) -> Any:
    """Tell for each row whether the test `fns` holds in all the columns `cols`."""
    return reduce(and_, _test_columns(data, cols, fns), np.ones(len(as_frame(data)), bool))


@mirrors("dplyr", "if_any")
def if_any(data: FrameLike, cols: ColumnsLike, fns: FunctionLike | None = None, /) -> Any:
    """Tell for each row whether the test `fns` holds in any of the columns `cols`."""
    return reduce(or_, _test_columns(data, cols, fns), np.zeros(len(as_frame(data)), bool))


@mirrors("dplyr", "rename_at", "rename_if")
def rename_at(data: FrameLike, columns: ColumnsLike, fn: FunctionLike, /) -> pd.DataFrame:
    """Rename by a function the columns that are named, or that pass a test."""
    return rename_with(data, fn, columns)
