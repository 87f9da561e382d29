"""dplyr's `bind_rows` and `bind_cols`."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd

from pyglmr.base.indexing.frames import copy_class, is_tibble
from pyglmr.base.vectors.coercion import make_missing, texts
from pyglmr.base.vectors.containers import Named, arguments, build_frame, entries
from pyglmr.core.argument_types import FrameLike, ListLike, RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.core.values import as_frame, is_frame, is_list, unpack
from pyglmr.packages.tibble import as_tibble, tibble
from pyglmr.packages.vctrs import combine_vectors


@mirrors("dplyr", "bind_rows", in_formula=True, returns="frame", dots="labels")
def bind_rows(*args: FrameLike | ListLike | None) -> pd.DataFrame:
    """Stack frames, or lists of frames, matching columns by name. An absent column is NA."""
    parts = [part for value in args for part in (entries(value) if is_list(value) else [value])]
    tables = [as_frame(part) for part in parts if part is not None]
    names = list(dict.fromkeys(name for table in tables for name in table.columns))
    columns = [
        combine_vectors(
            [
                unpack(t[name]) if name in t.columns else make_missing("logical", len(t))
                for t in tables
            ]
        )
        for name in names
    ]
    result = build_frame(columns, names)
    if any(table.index.dtype.kind != "i" for table in tables):
        result.index = _bound_row_names(tables)
    return copy_class(result, tables[0]) if tables else as_tibble(result)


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
