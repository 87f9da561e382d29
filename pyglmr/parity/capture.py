"""Python's values in R's shape."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.nested import r_columns
from pyglmr.core.result import Result
from pyglmr.core.values import as_frame, as_list, is_atomic, is_frame, is_list, unpack
from pyglmr.core.vector import Vector
from pyglmr.parity.instability import unstable_fields
from pyglmr.parity.values import Value, atomic, labels, listed

MOST_DEPTH = 12


def capture(value: Any) -> Value:
    """A snapshot of a value, which later changes to it do not reach."""
    # Reading a lazy field is our doing, so its warnings are not the twin's.
    with warnings.catch_warnings(action="ignore"):
        return _value(value, 0)


def _value(value: Any, depth: int) -> Value:
    try:
        return _converted(value, depth + 1)
    except Exception as error:
        return Value("failed", text=f"{type(error).__name__}: {error}")


def _converted(value: Any, depth: int) -> Value:
    if value is None:
        return Value("null")
    if depth > MOST_DEPTH:
        return Value("omitted", text="nested too deeply")
    if isinstance(value, Result):
        return _result(value, depth)
    if is_frame(value):
        return _frame(as_frame(value), depth)
    if is_list(value):
        items = as_list(value)
        # A `List` spells a missing name as R prints it.
        names = None if items.names is None else ["NA" if n == "<NA>" else n for n in items.names]
        return listed((_value(item, depth) for item in items), names)
    if is_atomic(value):
        return _vector(unpack(value), depth)
    return Value("omitted", text=type(value).__name__)


def _result(result: Result, depth: int) -> Value:
    classes = tuple(result.r_class)
    if "formula" in classes:
        return Value("formula", text=repr(getattr(result, "formula", result)), classes=classes)
    fields = [_field(result, name, depth) for name in result.r_fields]
    value = listed(fields, result.r_fields, classes=classes, is_result=True)
    # Looking for separation is costly, so only suspect fits are asked.
    value.unstable = bool(unstable_fields(value)) and any(
        getattr(result, flag, False) for flag in ("diverged", "separated")
    )
    return value


def _field(result: Result, name: str, depth: int) -> Value:
    try:
        return _value(result.field(name), depth)
    except Exception as error:
        return Value("failed", text=f"{type(error).__name__}: {error}")


def _frame(frame: pd.DataFrame, depth: int) -> Value:
    columns = r_columns(frame)
    parts = (_column(column, depth) for _, column in columns)
    value = listed(parts, (name for name, _ in columns), classes=("data.frame",))
    value.attributes["row.names"] = _labels(frame.index)
    return value


def _column(column: Any, depth: int) -> Value:
    if column.ndim == 2:
        return _value(column, depth)
    if column.dtype == object and is_list(items := column.tolist()):
        return _value(items, depth)
    return _value(column.array, depth)


def _vector(vector: Vector, depth: int) -> Value:
    if vector.levels is None:
        value = atomic(vector.kind, vector.data, vector.na)
    else:
        value = atomic("integer", vector.data.astype(np.int64) + 1, vector.na)
        value.attributes["levels"] = _labels(vector.levels)
        value.classes = ("ordered", "factor") if vector.ordered else ("factor",)
    if vector.dim is not None:
        value.attributes["dim"] = atomic("integer", np.array(vector.dim))
    elif (names := vector.names) is not None:
        value.attributes["names"] = _labels(names)
    if axes := vector.dimnames:
        titles = ["" if axis is None or axis.name is None else str(axis.name) for axis in axes]
        parts = (Value("null") if axis is None else _labels(axis) for axis in axes)
        value.attributes["dimnames"] = listed(parts, titles if any(titles) else None)
    for name, held in vector.attributes.items():
        if name == "class":
            value.classes = (held,) if isinstance(held, str) else tuple(held)
        else:
            value.attributes.setdefault(name, _value(held, depth))
    return value


def _labels(index: pd.Index) -> Value:
    if isinstance(index.dtype, np.dtype) and index.dtype.kind in "iu":
        return labels(index.to_numpy())
    return labels(_label(item) for item in index.tolist())


def _label(item: Any) -> str:
    if isinstance(item, str):
        return item
    return "NA" if pd.isna(item) is True else str(item)
