"""dplyr's ways to move, rename and extract columns, built on `select` and `rename`."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.apply.lapply import bind_arguments
from pyglmr.base.vectors.coercion import strings
from pyglmr.base.vectors.containers import Named, entries
from pyglmr.core.argument_types import FrameLike, FunctionLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.values import as_frame
from pyglmr.packages.argument_types import ColumnsLike
from pyglmr.packages.dplyr.verbs import rename, select, selected_names
from pyglmr.packages.tidyselect import selected


@mirrors("dplyr", "relocate")
def relocate(
    data: FrameLike, /, *args: ColumnsLike, before: ColumnsLike = None, after: ColumnsLike = None
) -> pd.DataFrame:
    """Move the chosen columns to the front, or `before` or `after` others."""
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
def select_if(data: FrameLike, columns: ColumnsLike, /) -> pd.DataFrame:
    """Keep the columns that are named, or for which a function such as `is_numeric` is true."""
    return select(data, columns)


@mirrors("dplyr", "rename_with", "rename_all")
def rename_with(
    data: FrameLike, fn: FunctionLike, cols: ColumnsLike = "everything()", /
) -> pd.DataFrame:
    """Rename the columns `cols` by a function from their old names to the new."""
    old = selected_names(as_frame(data), [cols])
    new = strings(bind_arguments(fn, (), {})(np.array(old, object)))
    return rename(data, *map(Named, new, old))


@mirrors("dplyr", "pull", in_formula=True)
def pull(data: FrameLike, /, var: str | int = -1) -> Any:
    """Give one column as a vector, by name or by position. A negative one counts from the last."""
    table = as_frame(data)
    from_end = not isinstance(var, str) and var < 0
    return entries(table)[int(var) if from_end else selected(table, [var])[0]]
