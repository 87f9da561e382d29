"""Tibbles, their groups, and dplyr's functions of vectors and of two frames."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.frames.cleaning import computed
from pyglmr.base.frames.construction import as_data_frame, given
from pyglmr.base.frames.grouping import members
from pyglmr.base.frames.merging import key_codes, paired, suffixed
from pyglmr.base.frames.parts import as_column, classed_like, renumbered, take_rows
from pyglmr.base.vectors.coercion import (
    absent,
    bare,
    joined,
    picked,
    recycled,
    size,
    strings,
    texts,
    unfactored,
)
from pyglmr.base.vectors.containers import build_frame, entries, frame_columns
from pyglmr.base.vectors.keys import first_appearances, inverse, row_identities, stable_order
from pyglmr.base.vectors.labels import NROW
from pyglmr.base.vectors.ordering import ordering
from pyglmr.base.vectors.sets import distinct
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, inform
from pyglmr.core.values import as_frame, is_frame, is_list, pack, unpack
from pyglmr.core.vector import Array, Integer, Vector


def group_names(table: pd.DataFrame) -> list[str]:
    return [name for name in table.attrs.get("groups", ()) if name in table.columns]


def regrouped(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    result = table.copy(deep=False)
    result.attrs.pop("groups", None)
    if names:
        result.attrs["groups"] = list(names)
    return result


def code_point_order(vector: Vector) -> Vector:
    """Text as its ranks by code point, which is how dplyr sorts it."""
    if vector.kind != "character":
        return vector
    codes, found = pd.factorize(vector.data)
    return vector.like(inverse(found.argsort())[codes], vector.na)


def groups_of(table: pd.DataFrame, names: Sequence[str]) -> list[Array]:
    """The 0-based rows of each group, in the order of the keys. Missing keys make groups too."""
    if not names:
        return [np.arange(len(table))]
    keys = frame_columns(table[list(names)])
    codes = row_identities(keys)
    first = np.flatnonzero(first_appearances(codes))
    order = ordering([code_point_order(key.take(first)) for key in keys])
    return members(inverse(order)[codes], len(first))


def rows_at(table: pd.DataFrame, found: Array) -> pd.DataFrame:
    """dplyr numbers the rows again, unless their names are text."""
    if table.index.dtype.kind != "i":
        return take_rows(table, found)
    return renumbered(table.take(found))


def filled(value: Any, count: int, name: str) -> Vector:
    """dplyr recycles a single value, and nothing else."""
    if (length := NROW(value)) not in (1, count):
        wanted = "1" if count == 1 else f"{count} or 1"
        raise PyglmrError(f"`{name}` must be size {wanted}, not {length}.")
    return recycled(as_column(value, length), count)


def combined(parts: Sequence[Vector]) -> Vector:
    """The items end to end. dplyr mixes no text with numbers, and gives NA any type."""
    typed = [part for part in parts if part.kind != "logical" or not part.missing.all()]
    if len({part.kind in ("character", "factor") for part in typed}) > 1:
        raise PyglmrError("Can't combine text and numbers: convert one of them first")
    if typed and len(typed) < len(parts):
        model = bare(typed[0])
        parts = [
            picked(model, np.full(len(one), -1))
            if one.missing.all() and one.kind == "logical"
            else one
            for one in parts
        ]
    return joined(
        parts if all(one.levels is not None for one in parts) else [*map(unfactored, parts)]
    )


@mirrors("tibble", "as_tibble")
def as_tibble(x: Any, *, rownames: str | None = None) -> pd.DataFrame:
    """A frame that prints as a tibble. Its row names go, or become the column `rownames`."""
    source = as_data_frame(x, stringsAsFactors=False, responseName="n", check_names=False)
    table = renumbered(source)
    if rownames is not None:
        table.insert(0, rownames, texts(source.index))
    table.attrs = {"r_class": "tbl_df"}
    return table


@mirrors("tibble", "tibble")
def tibble(*args: Any, **kwargs: Any) -> pd.DataFrame:
    """A tibble of columns, each a value or a function of the dict of those before it."""
    columns: dict[str, Any] = {}
    for name, code, value in given(args, kwargs):
        value = computed(value, columns)
        if is_frame(value) and not name:
            columns |= entries(value).items()
        elif value is not None:
            columns[name or code or getattr(value, "name", None) or f"...{len(columns) + 1}"] = (
                value
            )
    count = next((size for size in map(NROW, columns.values()) if size != 1), 1)
    return as_tibble(
        build_frame([filled(v, count, name) for name, v in columns.items()], list(columns))
    )


def _condition(value: Any, name: str) -> Vector:
    if (flags := unpack(value)).kind != "logical":
        raise PyglmrError(f"`{name}` must be a logical vector, not a {flags.kind} vector.")
    return flags


def _picked_from(values: Sequence[Any], which: Array) -> Vector:
    """For each place, the item there of the value that `which` numbers."""
    count = len(which)
    parts = [bare(unpack(v)) if NROW(v) == 1 else filled(v, count, "value") for v in values]
    lengths = np.array([len(part) for part in parts])
    offsets = (lengths.cumsum() - lengths)[which]
    return combined(parts).take(offsets + np.arange(count) * (lengths > 1)[which])


@mirrors("dplyr", "if_else")
def if_else(condition: Any, true: Any, false: Any, missing: Any = pd.NA) -> Any:
    """Like `ifelse`, but it keeps factors and dates, and refuses to mix text with numbers."""
    flags = _condition(condition, "condition")
    result = _picked_from((false, true, missing), flags.data + 2 * flags.missing)
    return pack(replace(result, index=flags.index, column=flags.column, scalar=flags.scalar))


@mirrors("dplyr", "case_when")
def case_when(*cases: tuple[Any, Any], default: Any = pd.NA) -> Any:
    """The value of the first `(condition, value)` pair whose condition holds."""
    tests = [_condition(test, f"..{number}") for number, (test, _) in enumerate(cases, 1)]
    values = [*(value for _, value in cases), default]
    count = next((size for size in map(NROW, (*tests, *values)) if size != 1), 1)
    holds = [filled(test, count, "condition").data for test in tests]
    return pack(_picked_from(values, np.select(holds, range(len(cases)), len(cases))))


@mirrors("dplyr", "n_distinct")
def n_distinct(x: Any, *, na_rm: bool = False) -> Integer:
    found = distinct(unpack(x))
    return Integer(len(found) - na_rm * found.missing.sum())


@mirrors("dplyr", "ntile")
def ntile(x: Any, n: Any) -> Any:
    """`n` groups by rank, whose sizes differ by one at most. The larger come first."""
    vector, n = code_point_order(unpack(x)), size(n, "n")
    if not n:
        raise PyglmrError("`n` must be positive.")
    order = ordering([vector], na_last=pd.NA)
    small, extra = divmod(len(order), n)
    tiles = np.zeros(len(vector), np.int64)
    tiles[order] = np.arange(1, n + 1).repeat(small + (np.arange(n) < extra))
    return pack(Vector(tiles, vector.missing))


@mirrors("dplyr", "bind_rows")
def bind_rows(*args: Any) -> pd.DataFrame:
    """Frames one below the other. A column that one lacks is NA there."""
    parts = [part for value in args for part in (entries(value) if is_list(value) else [value])]
    tables = [as_frame(part) for part in parts if part is not None]
    names = list(dict.fromkeys(name for table in tables for name in table.columns))
    columns = [
        combined(
            [unpack(t[name]) if name in t.columns else absent("logical", len(t)) for t in tables]
        )
        for name in names
    ]
    result = build_frame(columns, names)
    if any(table.index.dtype.kind != "i" for table in tables):
        result.index = _bound_row_names(tables)
    return classed_like(result, tables[0]) if tables else as_tibble(result)


def _bound_row_names(tables: Sequence[pd.DataFrame]) -> pd.Index:
    """A name that is missing or repeated gets its row's number."""
    names = pd.Index(
        [name for t in tables for name in ([""] * len(t) if t.index.dtype.kind == "i" else t.index)]
    )
    unfit = names.duplicated(keep=False) | (names == "")
    return names.where(~unfit, names + "..." + texts(pd.RangeIndex(1, len(names) + 1)))


def _join(x: Any, y: Any, by: Any, suffix: Any, keep_unmatched: bool) -> pd.DataFrame:
    x, y = as_frame(x), as_frame(y)
    if by is None:
        by = [name for name in x.columns if name in y.columns]
        inform(f"Joining with `by = join_by({', '.join(by)})`")
    y_by = strings(by)
    x_by = [name or other for name, other in entries(by).items()]
    if not _has_keys(x, x_by) or not _has_keys(y, y_by):
        raise PyglmrError(
            f"Join columns must be present in the data: {', '.join(x_by) or 'none given'}"
        )
    x_codes, y_codes = key_codes(frame_columns(x[x_by]), frame_columns(y[y_by]))
    x_rows, y_rows = paired(x_codes, y_codes, stable_order(y_codes))
    if keep_unmatched:
        alone = np.flatnonzero(np.bincount(x_rows, minlength=len(x)) == 0)
        order = stable_order(x_rows := np.concatenate((x_rows, alone)))
        x_rows, y_rows = x_rows[order], np.concatenate((y_rows, np.full(len(alone), -1)))[order]
    y = y.drop(columns=y_by)
    columns = [
        picked(bare(one), found)
        for t, found in ((x, x_rows), (y, y_rows))
        for one in frame_columns(t)
    ]
    return classed_like(
        build_frame(columns, suffixed(list(x.columns), list(y.columns), [], suffix)), x
    )


def _has_keys(table: pd.DataFrame, names: Sequence[str]) -> bool:
    return bool(names) and set(names) <= set(table.columns)


@mirrors("dplyr", "left_join")
def left_join(x: Any, y: Any, by: Any = None, *, suffix: Any = (".x", ".y")) -> pd.DataFrame:
    """Every row of `x`, in its order, with the rows of `y` that match it."""
    return _join(x, y, by, suffix, keep_unmatched=True)


@mirrors("dplyr", "inner_join")
def inner_join(x: Any, y: Any, by: Any = None, *, suffix: Any = (".x", ".y")) -> pd.DataFrame:
    return _join(x, y, by, suffix, keep_unmatched=False)
