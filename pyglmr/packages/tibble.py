"""tibble: frames that print briefly and have no row names."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.frames.data_frame import as_data_frame, collect_arguments
from pyglmr.base.frames.subset import evaluate_on_data
from pyglmr.base.indexing.frames import renumber_rows
from pyglmr.base.vectors.as_is import as_character
from pyglmr.base.vectors.coercion import bare, texts
from pyglmr.base.vectors.containers import Named, build_frame, entries
from pyglmr.base.vectors.names_dims import length, names, set_names, set_rownames
from pyglmr.core.argument_types import FrameLike, RValue
from pyglmr.core.attributes import SUBCLASS, column_attributes
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.nested import describe_columns, get_mark, own_names, with_named_columns
from pyglmr.core.values import as_frame, is_atomic, is_frame, is_list, unpack
from pyglmr.packages.vctrs import combine_vectors, common_size, recycle_single


@mirrors("tibble", "as_tibble", in_formula=True, returns="frame", also_in=("dplyr", "tidyr"))
def as_tibble(x: RValue, *, rownames: str | None = None) -> pd.DataFrame:
    """Make a frame that prints as a tibble. Row names are dropped, or go to column `rownames`."""
    source = as_data_frame(x, stringsAsFactors=False, responseName="n", check_names=False)
    table = renumber_rows(source)
    if rownames is not None:
        table.insert(0, rownames, texts(source.index))
    table.attrs = {SUBCLASS: "tbl_df"}
    table = describe_columns(table, column_attributes(source))
    return with_named_columns(
        table, get_mark(x, "named") if table.index.equals(source.index) else ()
    )


@mirrors(
    "tibble", "tibble", in_formula=True, returns="frame", dots="columns", also_in=("dplyr", "tidyr")
)
def tibble(
    *args: RValue | Named, **kwargs: RValue | Callable[[dict[str, Any]], RValue]
) -> pd.DataFrame:
    """Make a tibble from columns, each a value or a function of the dict of those before it."""
    columns: dict[str, Any] = {}
    for name, code, value in collect_arguments(args, kwargs):
        value = evaluate_on_data(value, columns)
        if is_frame(value) and not name:
            columns |= entries(value).items()
        elif value is not None:
            columns[name or code or getattr(value, "name", None) or f"...{len(columns) + 1}"] = (
                value
            )
    count = common_size(columns.values())
    table = as_tibble(
        build_frame([recycle_single(v, count, name) for name, v in columns.items()], list(columns))
    )
    named = [name for name, value in columns.items() if own_names(value, table) is not None]
    return with_named_columns(table, named)


@mirrors("tibble", "rownames_to_column")
def rownames_to_column(data: FrameLike, /, var: str = "rowname") -> pd.DataFrame:
    """Move a frame's row names into a first column, named `var`."""
    source = as_frame(data)
    table = renumber_rows(source)
    if var in table.columns:
        raise PyglmrError(f"Column name `{var}` must not be duplicated.")
    table.insert(0, var, texts(source.index))
    return table


@mirrors("tibble", "column_to_rownames", returns="frame")
def column_to_rownames(data: FrameLike, /, var: str = "rowname") -> pd.DataFrame:
    """Make a plain frame whose row names are the column `var`."""
    source = as_frame(data)
    if var not in source.columns:
        raise PyglmrError(f"Can't find column `{var}` in `.data`.")
    table = source.drop(columns=var)
    table.attrs = {}
    return set_rownames(table, as_character(source[var]))


@mirrors("tibble", "tribble", returns="frame", also_in=("dplyr", "tidyr"))
def tribble(names: Sequence[str], /, *rows: Sequence[RValue]) -> pd.DataFrame:
    """Make a tibble from its columns' names, then its rows."""
    if uneven := [number for number, row in enumerate(rows, 1) if len(row) != len(names)]:
        raise PyglmrError(f"Data must be rectangular: row {uneven[0]} lacks {len(names)} cells.")
    if any(length(cell) != 1 or not is_atomic(cell) for row in rows for cell in row):
        raise Unsupported("tribble with cells that are not single values")
    columns = [combine_vectors([unpack(row[j]) for row in rows]) for j in range(len(names))]
    return as_tibble(build_frame(columns, list(names)))


@mirrors("tibble", "rowid_to_column")
def rowid_to_column(data: FrameLike, /, var: str = "rowid") -> pd.DataFrame:
    """Number a frame's rows in a first column, named `var`. Its row names are dropped."""
    table = rownames_to_column(data, var)
    table[var] = np.arange(1, len(table) + 1)
    return table


@mirrors("tibble", "enframe", returns="frame")
def enframe(x: RValue, name: str | None = "name", value: str = "value") -> pd.DataFrame:
    """Make a tibble of a vector's or a list's items, after their names or else their positions."""
    labels = names(x)
    columns = [unpack(np.arange(1, length(x) + 1) if labels is None else labels)] if name else []
    columns.append(recycle_single(x if is_list(x) else bare(unpack(x)), length(x), value))
    return as_tibble(build_frame(columns, [name, value] if name else [value]))


@mirrors("tibble", "deframe")
def deframe(x: FrameLike) -> Any:
    """Give a frame's second column, named after its first. A lone column has no names."""
    if len(columns := entries(as_frame(x))) not in (1, 2):
        raise PyglmrError("`x` must be a one- or two-column data frame in `deframe()`.")
    return set_names(columns[-1], as_character(columns[0]) if len(columns) == 2 else None)
