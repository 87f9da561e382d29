"""Python's values in R's shape."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

import pyglmr
from pyglmr.core.attributes import column_attributes
from pyglmr.core.conditions import Unsupported
from pyglmr.core.nested import r_columns
from pyglmr.core.result import Result
from pyglmr.core.values import as_frame, as_list, is_atomic, is_frame, is_list, unpack
from pyglmr.core.vector import Vector, own_contrasts
from pyglmr.parity.compare.fields import is_bookkeeping
from pyglmr.parity.compare.instability import DESIGN, ERRORS, design_sums, is_suspect
from pyglmr.parity.foreign.adapters import Fit, HypothesisTest, find_adapter
from pyglmr.parity.foreign.values import fit_value, hypothesis_test_value
from pyglmr.parity.values import INDEX, Instability, Value, atomic, labels, listed

MOST_DEPTH = 12
# By exact class, what reads a value that only its owner can, such as a handle of the bridge.
OWN_READERS: dict[type, Callable[[Any], Value]] = {}


@dataclass(frozen=True, slots=True)
class _Reading:
    # By R's class, the fields that R's objects have.
    fields: Mapping[str, Iterable[str]]
    as_foreign: bool
    depth: int = 0


def capture(
    value: Any, fields: Mapping[str, Iterable[str]] | None = None, as_foreign: bool = False
) -> Value:
    """A snapshot of a value, which later changes to it do not reach.

    Of an object, it reads the fields that it declares, and the `fields` named for its class.
    With `as_foreign`, pyglmr's own fits are read as another library's are.
    """
    # Reading a lazy field is our doing, so its warnings are not the twin's.
    with warnings.catch_warnings(action="ignore"):
        return _value(value, _Reading(fields or {}, as_foreign))


def _value(value: Any, reading: _Reading) -> Value:
    try:
        return _convert(value, replace(reading, depth=reading.depth + 1))
    except Exception as error:
        return Value("failed", text=f"{type(error).__name__}: {error}")


def _convert(value: Any, reading: _Reading) -> Value:
    if value is None:
        return Value("null")
    if reading.depth > MOST_DEPTH:
        return Value("omitted", text="nested too deeply")
    if read := OWN_READERS.get(type(value)):
        return read(value)
    is_own = isinstance(value, Result)
    if (reading.as_foreign or not is_own) and (adapt := find_adapter(value)):
        if (adapted := adapt(value)) is not None:
            return _adapted(adapted, reading)
    elif is_own:
        return _result(value, reading)
    if is_frame(value):
        return _note_index(_frame(as_frame(value), reading), value, reading)
    if is_list(value):
        items = as_list(value)
        # A `List` spells a missing name as R prints it.
        names = None if items.names is None else ["NA" if n == "<NA>" else n for n in items.names]
        return listed((_value(item, reading) for item in items), names)
    if is_atomic(value):
        return _note_index(_vector(unpack(value), reading), value, reading)
    return Value("omitted", text=type(value).__name__)


def _adapted(value: object, reading: _Reading) -> Value:
    if isinstance(value, Fit):
        return fit_value(value)
    if isinstance(value, HypothesisTest):
        return hypothesis_test_value(value)
    return _value(value, reading)


def _note_index(value: Value, source: object, reading: _Reading) -> Value:
    """After `groupby`, pandas holds in the index what R holds in columns."""
    index = source.index if isinstance(source, pd.Series | pd.DataFrame) else None
    if index is not None and (index.nlevels > 1 or index.name is not None):
        levels = (index.get_level_values(at) for at in range(index.nlevels))
        parts = (_value(level.array, reading) for level in levels)
        value.attributes[INDEX] = listed(parts, ("" if n is None else str(n) for n in index.names))
    return value


def _result(result: Result, reading: _Reading) -> Value:
    classes = tuple(result.r_class)
    if "formula" in classes:
        return Value("formula", text=repr(getattr(result, "formula", result)), classes=classes)
    names = dict.fromkeys([*result.r_fields, *reading.fields.get(classes[0], ())])
    fields = {name: _field(result, name, reading) for name in names}
    held = {name: field for name, field in fields.items() if field is not None}
    is_ours = type(result).__module__.startswith("pyglmr.")
    value = listed(held.values(), held, classes=classes, is_result=True, is_ours=is_ours)
    value.declared = tuple(result.r_fields)
    if ERRORS in reading.fields.get(classes[0], ()):
        covariance = unpack(pyglmr.vcov(result))  # type: ignore[arg-type]
        spread = np.sqrt(np.diag(covariance.floats().reshape(covariance.dim or (0, 0))))
        value.attributes[ERRORS] = atomic("double", spread)
    # Looking for separation is costly, so only suspect fits are asked.
    if is_suspect(value):
        _note_instability(result, value)
    return value


def _note_instability(fit: Result, value: Value) -> None:
    diverged = getattr(fit, "diverged", False)
    if diverged or getattr(fit, "separated", False):
        value.instability = Instability(diverged, tuple(getattr(fit, "infinite", ())))
        if "glm" in value.classes:
            design = np.asarray(pyglmr.model_matrix(fit), float)
            value.attributes[DESIGN] = atomic("double", design_sums(design))


def _field(result: Result, name: str, reading: _Reading) -> Value | None:
    try:
        return _value(result.field(name), reading)
    except Exception as error:
        if isinstance(error, Unsupported) and name not in result.r_fields:
            return None
        return Value("failed", text=f"{type(error).__name__}: {error}")


def _frame(frame: pd.DataFrame, reading: _Reading) -> Value:
    columns = r_columns(frame)
    parts = (_column(column, reading) for _, column in columns)
    value = listed(parts, (name for name, _ in columns), classes=("data.frame",))
    value.attributes["row.names"] = _labels(frame.index)
    for name, held in as_list(pyglmr.attributes(frame)).items():
        if name != "class" and not is_bookkeeping(name) and not value.has(name):
            value.attributes[name] = _value(held, reading)
    return value


def _column(column: Any, reading: _Reading) -> Value:
    if column.ndim == 2:
        return _value(column, reading)
    if column.dtype == object and is_list(items := column.tolist()):
        return _value(items, reading)
    value = _value(column.array, reading)
    for name, held in column_attributes(column).get(column.name, {}).items():
        value.attributes[name] = _value(held, reading)
    return value


def _vector(vector: Vector, reading: _Reading) -> Value:
    if vector.levels is None:
        value = atomic(vector.kind, vector.data, vector.na)
    else:
        value = atomic("integer", vector.data.astype(np.int64) + 1, vector.na)
        value.attributes["levels"] = _labels(vector.levels)
        value.classes = ("ordered", "factor") if vector.ordered else ("factor",)
        if (contrasts := own_contrasts(vector)) is not None:
            value.attributes["contrasts"] = _value(contrasts, reading)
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
            value.attributes.setdefault(name, _value(held, reading))
    return value


def _labels(index: pd.Index) -> Value:
    if isinstance(index.dtype, np.dtype) and index.dtype.kind in "iu":
        return labels(index.to_numpy())
    return labels(_label(item) for item in index.tolist())


def _label(item: Any) -> str:
    if isinstance(item, str):
        return item
    return "NA" if pd.isna(item) is True else str(item)
