"""Finding and dropping the rows that have a missing value."""

from __future__ import annotations

import functools
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.frames.data_frame import split_into_columns
from pyglmr.base.indexing.brackets import at, rows
from pyglmr.base.vectors.coercion import axis, gaps_in, texts
from pyglmr.base.vectors.containers import is_recursive
from pyglmr.base.vectors.names_dims import has_two_dimensions
from pyglmr.core.argument_types import RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.nested import with_marks
from pyglmr.core.times import time_class
from pyglmr.core.values import as_frame, is_frame, pack, unpack
from pyglmr.core.vector import Mask, Vector


def _gaps(x: Any) -> list[Mask]:
    if is_frame(x):
        table = as_frame(x)
        return [np.zeros(len(table), bool), *(gaps_in(column) for _, column in table.items())]
    return [column.missing for column in split_into_columns(x)]


@mirrors("stats", "complete.cases", in_formula=True, returns="flags")
def complete_cases(*args: RValue) -> Mask:
    """Whether each row has no missing value."""
    if all(value is None for value in args):
        raise PyglmrError("no input has determined the number of cases: every argument is None")
    gaps = [mask for value in args for mask in _gaps(value)]
    if len(set(map(len, gaps))) != 1:
        raise PyglmrError("not all arguments have the same length")
    return ~functools.reduce(np.logical_or, gaps)


def _omissions(complete: Mask, labels: pd.Index | None, kind: str) -> Any:
    gone = np.flatnonzero(~complete)
    names = None if labels is None else axis(texts(labels[gone]))
    return pack(Vector(gone + 1, index=names, attributes={"class": kind}))


@mirrors("stats", "na.omit", in_formula=True)
def na_omit(object: RValue) -> Any:
    """The rows, or the items, with no missing value. The attribute `na.action` says which went."""
    return _drop_incomplete(object, "omit")


@mirrors("stats", "na.exclude", in_formula=True)
def na_exclude(object: RValue) -> Any:
    """As `na_omit`. As a model's `na_action`, it gives the dropped rows NA for residuals."""
    return _drop_incomplete(object, "exclude")


def _drop_incomplete(object: RValue, kind: str) -> Any:
    if is_recursive(object) and not is_frame(object):
        return object
    complete = complete_cases(object)
    if complete.all():
        return rows(object, complete, drop=False) if is_frame(object) else object
    if is_frame(object):
        record = _omissions(complete, as_frame(object).index, kind)
        return with_marks(rows(object, complete, drop=False), omitted=record)
    vector = unpack(object)
    record = _omissions(complete, vector.dimnames[0] if vector.dimnames else vector.names, kind)
    kept = unpack(
        rows(object, complete, drop=False) if has_two_dimensions(object) else at(object, complete)
    )
    if time_class(kept):
        return pack(kept)
    return pack(replace(kept, attributes=kept.attributes | {"na.action": record}))
