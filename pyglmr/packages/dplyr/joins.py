"""dplyr's joins."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.frames.merge import add_suffixes, key_codes, pair_rows
from pyglmr.base.indexing.frames import copy_class
from pyglmr.base.vectors.coercion import bare, pick_items, strings
from pyglmr.base.vectors.containers import build_frame, entries, frame_columns
from pyglmr.base.vectors.keys import stable_order
from pyglmr.core.argument_types import FrameLike
from pyglmr.core.attributes import column_attributes
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, inform, warn
from pyglmr.core.nested import describe_columns, get_mark, with_named_columns
from pyglmr.core.values import as_frame, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.packages.argument_types import KeysLike
from pyglmr.packages.vctrs import columns_of, combine_vectors, rows_at


def _code_keys(x: FrameLike, y: FrameLike, by: Any) -> tuple[list[str], list[str], Array, Array]:
    """The keys of each side, and for its rows, numbers that are equal where the keys match."""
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
    x_keys, y_keys = frame_columns(x[x_by]), frame_columns(y[y_by])
    for x_key, y_key in zip(x_keys, y_keys, strict=True):
        _require_one_type(x_key, y_key)
    return x_by, y_by, *key_codes(x_keys, y_keys, x_by)


def _require_one_type(x_key: Vector, y_key: Vector) -> None:
    """dplyr joins no text with numbers. A key that is all NA has any type."""
    typed = [key for key in (x_key, y_key) if key.kind != "logical" or not key.missing.all()]
    if len({key.kind in ("character", "factor") for key in typed}) > 1:
        raise PyglmrError(
            f"Can't join `x${x_key.column}` with `y${y_key.column}` due to incompatible types.\n"
            f"ℹ `x${x_key.column}` is a <{x_key.kind}>.\n"
            f"ℹ `y${y_key.column}` is a <{y_key.kind}>.\n"
            "A code that was read as a number has lost its leading zeros: read it as text."
        )


def _unmatched_rows(rows: Array, table: pd.DataFrame) -> Array:
    return np.flatnonzero(np.bincount(rows, minlength=len(table)) == 0)


def _warn_of_many(x_rows: Array, y_rows: Array) -> None:
    x_again, y_again = (rows[pd.Index(rows).duplicated()] for rows in (x_rows, y_rows))
    if len(x_again) and len(y_again):
        warn(
            "Detected an unexpected many-to-many relationship between `x` and `y`.\n"
            f"ℹ Row {x_again[0] + 1} of `x` matches multiple rows in `y`.\n"
            f"ℹ Row {y_again[0] + 1} of `y` matches multiple rows in `x`.\n"
            "ℹ If a many-to-many relationship is expected, set `relationship =\n"
            '  "many-to-many"` to silence this warning.'
        )


def _join(x: Any, y: Any, by: Any, suffix: Any, all_x: bool, all_y: bool = False) -> pd.DataFrame:
    x, y = as_frame(x), as_frame(y)
    x_by, y_by, x_codes, y_codes = _code_keys(x, y, by)
    x_rows, y_rows = pair_rows(x_codes, y_codes, stable_order(y_codes))
    _warn_of_many(x_rows, y_rows)
    only_y = _unmatched_rows(y_rows, y) if all_y else np.arange(0)
    if all_x:
        alone = _unmatched_rows(x_rows, x)
        order = stable_order(x_rows := np.concatenate((x_rows, alone)))
        x_rows, y_rows = x_rows[order], np.concatenate((y_rows, np.full(len(alone), -1)))[order]
    columns = [
        combine_vectors(
            [bare(one).take(x_rows), bare(unpack(y[y_by[x_by.index(name)]])).take(only_y)]
        )
        if name in x_by and (len(only_y) or _differ_in_type(one, y[y_by[x_by.index(name)]]))
        else pick_items(bare(one), np.concatenate((x_rows, np.full(len(only_y), -1))))
        for name, one in zip(x.columns, columns_of(x), strict=True)
    ]
    y = y.drop(columns=y_by)
    columns += [pick_items(bare(one), np.concatenate((y_rows, only_y))) for one in columns_of(y)]
    names = add_suffixes(list(x.columns), list(y.columns), [], suffix)
    described = [column_attributes(side).get(name, {}) for side in (x, y) for name in side.columns]
    joined = copy_class(build_frame(columns, names), x)
    joined = describe_columns(joined, dict(zip(names, described, strict=True)))
    keeps_rows = joined.index.equals(x.index) and np.array_equal(x_rows, np.arange(len(x)))
    return with_named_columns(joined, get_mark(x, "named") if keeps_rows else ())


def _differ_in_type(x_key: Vector, y_column: pd.Series) -> bool:
    """Whether a joined key takes another type than `x` gave it, or more levels."""
    y_key = unpack(y_column)
    return x_key.kind != y_key.kind or x_key.kind == "factor"


def _has_keys(table: pd.DataFrame, names: Sequence[str]) -> bool:
    return bool(names) and set(names) <= set(table.columns)


@mirrors("dplyr", "left_join", in_formula=True, returns="frame")
def left_join(
    x: FrameLike, y: FrameLike, by: KeysLike = None, *, suffix: Sequence[str] = (".x", ".y")
) -> pd.DataFrame:
    """Keep every row of `x`, in its order, with the columns of the rows of `y` that match it.

    `by` names the keys, as a dict where `x` and `y` name them differently. By default they are the
    shared columns. Other shared names get a `suffix`.
    """
    return _join(x, y, by, suffix, all_x=True)


@mirrors("dplyr", "inner_join", in_formula=True, returns="frame")
def inner_join(
    x: FrameLike, y: FrameLike, by: KeysLike = None, *, suffix: Sequence[str] = (".x", ".y")
) -> pd.DataFrame:
    """Keep the pairs of rows of `x` and `y` whose keys match. `by` is as for `left_join`."""
    return _join(x, y, by, suffix, all_x=False)


@mirrors("dplyr", "right_join", in_formula=True, returns="frame")
def right_join(
    x: FrameLike, y: FrameLike, by: KeysLike = None, *, suffix: Sequence[str] = (".x", ".y")
) -> pd.DataFrame:
    """Keep the pairs of rows that match, then the other rows of `y`. `by` is as for `left_join`."""
    return _join(x, y, by, suffix, all_x=False, all_y=True)


@mirrors("dplyr", "full_join", in_formula=True, returns="frame")
def full_join(
    x: FrameLike, y: FrameLike, by: KeysLike = None, *, suffix: Sequence[str] = (".x", ".y")
) -> pd.DataFrame:
    """Keep every row of `x` and of `y`, paired where keys match. `by` is as for `left_join`."""
    return _join(x, y, by, suffix, all_x=True, all_y=True)


@mirrors("dplyr", "semi_join", in_formula=True)
def semi_join(x: FrameLike, y: FrameLike, by: KeysLike = None) -> pd.DataFrame:
    """Keep the rows of `x` whose keys `by` match some row of `y`. No column is added."""
    return rows_at(as_frame(x), np.flatnonzero(np.isin(*_code_keys(x, y, by)[2:])))


@mirrors("dplyr", "anti_join", in_formula=True)
def anti_join(x: FrameLike, y: FrameLike, by: KeysLike = None) -> pd.DataFrame:
    """Keep the rows of `x` whose keys `by` match no row of `y`."""
    return rows_at(as_frame(x), np.flatnonzero(~np.isin(*_code_keys(x, y, by)[2:])))
