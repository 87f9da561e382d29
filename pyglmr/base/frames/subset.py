"""Keeping, dropping and adding rows and columns. Where R takes code, these take `lambda d:` too."""

from __future__ import annotations

import functools
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.arithmetic.all_equal import identical
from pyglmr.base.arithmetic.operators import subtract
from pyglmr.base.frames.data_frame import data_frame, matrix_columns
from pyglmr.base.indexing.brackets import at, rows, set_at, set_item
from pyglmr.base.vectors.coercion import (
    axis,
    bare,
    coerce,
    gaps_in,
    is_text_column,
    on_rows,
    refuse_null,
    single,
    size,
    texts,
)
from pyglmr.base.vectors.combining import taken
from pyglmr.base.vectors.containers import Named, arguments, entries, frame_columns, is_recursive
from pyglmr.base.vectors.keys import first_appearances, row_identities
from pyglmr.base.vectors.names_dims import NROW, length, shape, unname
from pyglmr.base.vectors.sets import distinct
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.nested import with_marks
from pyglmr.core.times import time_class
from pyglmr.core.values import as_frame, is_frame, keeping_na_type, pack, unpack
from pyglmr.core.vector import Array, Integer, Mask, Vector
from pyglmr.printing.items import is_time


def computed(value: Any, data: Any) -> Any:
    """A value, or what a function makes of the data."""
    return keeping_na_type(lambda: value(data)) if callable(value) else value


def _has_rows(x: Any) -> bool:
    return len(shape(x) or ()) == 2


@mirrors("base", "subset", in_formula=True, hints=("new frame",))
def subset(x: Any, subset: Any = True, select: Any = ..., drop: bool = False) -> Any:
    """The rows, or the items, where `subset` holds. A missing condition does not hold."""
    refuse_null(condition := computed(subset, x), "'subset' must be logical")
    flags = unpack(condition)
    if flags.kind != "logical":
        raise PyglmrError("'subset' must be logical")
    if not _has_rows(x):
        return at(x, flags.data)
    part = at(x, flags.data if NROW(x) else ..., computed(select, x), drop=drop)
    return with_marks(part, omitted=None)


@mirrors("base", "transform", in_formula=True, hints=("new frame",))
def transform(data: Any, /, *args: Any, **kwargs: Any) -> pd.DataFrame:
    """The frame with columns changed or added. Each is computed from the frame as it was."""
    table = data_frame(data, check_names=False) if not is_frame(data) else as_frame(data)
    values = [(name, computed(value, table)) for name, value in arguments(args, kwargs).items()]
    result, added = table, []
    for name, value in values:
        if name in table.columns:
            result = set_item(result, name, value=value)
        elif value is not None:
            added.append(Named(name, value))
    return data_frame(result, *added, check_names=False) if added else result.copy(deep=False)


def _columns(x: Any) -> list[Vector]:
    if is_frame(x):
        return frame_columns(as_frame(x))
    if is_recursive(x):
        return [column for part in entries(x) for column in _columns(part)]
    return matrix_columns(unpack(x)) if _has_rows(x) else [unpack(x)]


def _gaps(x: Any) -> list[Mask]:
    if is_frame(x):
        table = as_frame(x)
        return [np.zeros(len(table), bool), *(gaps_in(column) for _, column in table.items())]
    return [column.missing for column in _columns(x)]


@mirrors("stats", "complete.cases", in_formula=True, returns="flags")
def complete_cases(*args: Any) -> Mask:
    """Whether each row has no missing value."""
    if all(value is None for value in args):
        raise PyglmrError("no input has determined the number of cases: every argument is None")
    gaps = [mask for value in args for mask in _gaps(value)]
    if len(set(map(len, gaps))) != 1:
        raise PyglmrError("not all arguments have the same length")
    return ~functools.reduce(np.logical_or, gaps)


def _omissions(complete: Mask, labels: pd.Index | None) -> Any:
    gone = np.flatnonzero(~complete)
    names = None if labels is None else axis(texts(labels[gone]))
    return pack(Vector(gone + 1, index=names, attributes={"class": "omit"}))


@mirrors("stats", "na.omit", in_formula=True)
def na_omit(object: Any) -> Any:
    """The rows, or the items, with no missing value. The attribute `na.action` says which went."""
    if is_recursive(object) and not is_frame(object):
        return object
    complete = complete_cases(object)
    if complete.all():
        return rows(object, complete, drop=False) if is_frame(object) else object
    if is_frame(object):
        record = _omissions(complete, as_frame(object).index)
        return with_marks(rows(object, complete, drop=False), omitted=record)
    vector = unpack(object)
    record = _omissions(complete, vector.dimnames[0] if vector.dimnames else vector.names)
    kept = unpack(rows(object, complete, drop=False) if _has_rows(object) else at(object, complete))
    if time_class(kept):
        return pack(kept)
    return pack(replace(kept, attributes=kept.attributes | {"na.action": record}))


def _identities(x: Any, from_last: bool) -> Array:
    if is_frame(x) and not length(x):
        return np.zeros(0, np.int64)
    if not is_recursive(x) or is_frame(x):
        backwards = slice(None, None, -1 if from_last else 1)
        return row_identities([bare(column).take(backwards) for column in _columns(x)])  # type: ignore[arg-type]
    seen: list[Any] = []
    codes = []
    for value in entries(x)[:: -1 if from_last else 1]:
        codes.append(next((i for i, old in enumerate(seen) if identical(old, value)), len(seen)))
        seen += [value] * (codes[-1] == len(seen))
    return np.array(codes, np.int64)


@mirrors("base", "duplicated", in_formula=True)
def duplicated(x: Any, *, fromLast: bool = False) -> Any:
    """Whether each item, or each row, repeats an earlier one."""
    return on_rows(~first_appearances(_identities(x, fromLast))[:: -1 if fromLast else 1], x)


@mirrors("base", "anyDuplicated", in_formula=True, returns="count")
def any_duplicated(x: Any) -> Integer:
    """The position of the first repeat, or 0."""
    repeats = duplicated(x)
    return Integer(repeats.argmax() + 1 if repeats.any() else 0)


@mirrors("base", "unique", in_formula=True)
def unique(x: Any, *, fromLast: bool = False) -> Any:
    """The distinct items, or rows, in the order in which they come."""
    if _has_rows(x):
        return rows(x, ~duplicated(x, fromLast=fromLast), drop=False)
    if x is None or is_recursive(x) or fromLast:
        return (
            x if x is None else unname(taken(x, np.flatnonzero(~duplicated(x, fromLast=fromLast))))
        )
    return pack(distinct(unpack(x.unique() if is_text_column(x) else x)))


@mirrors("base", "rev", in_formula=True)
def rev(x: Any) -> Any:
    return at(x, np.arange(length(x), 0, -1))


@mirrors("base", "diff", in_formula=True)
def diff(x: Any, lag: Any = 1, differences: Any = 1) -> Any:
    """Each item, or each row, less the one `lag` before it."""
    lag = size(lag, "lag")
    if lag < 1 or single(differences, "differences") < 1:
        raise PyglmrError("'lag' and 'differences' must be integers >= 1")
    if lag * differences >= NROW(x):
        return (
            subtract(at(x, 0), at(x, 0)) if not is_recursive(x) and is_time(unpack(x)) else at(x, 0)
        )
    for _ in range(int(differences)):
        later, earlier = slice(lag, None), slice(None, -lag)
        if _has_rows(x):
            places = np.arange(1, NROW(x) + 1)
            x = subtract(*(rows(x, places[part], drop=False) for part in (later, earlier)))
        else:
            vector = unpack(x)
            vector = coerce(vector, "integer") if vector.levels is not None else vector
            x = subtract(vector.take(later), bare(vector).take(earlier))  # type: ignore[arg-type]
    return x


@mirrors("base", "replace", in_formula=True)
def replace_(x: Any, list: Any, values: Any) -> Any:
    """`x`, with `values` at the places that `list` picks."""
    return set_at(x, list, value=values)
