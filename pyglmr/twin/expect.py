"""What a twin takes for granted of a data file."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import INTEGER_MAX
from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import Unsupported
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array, Vector

_HELD = {"integer": "numbers", "double": "numbers", "character": "text", "logical": "logicals"}
_NOT_FINITE = "holds NaN or Inf"
_LARGEST_SMALL = math.isqrt(INTEGER_MAX)

Data = TypeVar("Data", pd.DataFrame, Array)


@exported()
def expect(
    data: Data,
    *,
    numbers: Sequence[str] = (),
    text: Sequence[str] = (),
    logicals: Sequence[str] = (),
    complete: Sequence[str] = (),
    small: Sequence[str] = (),
    binary: Sequence[str] = (),
    finite: bool = False,
    min_rows: int = 0,
    min_columns: int = 0,
) -> Data:
    """Check that these columns hold finite numbers, text or logicals, or NA, and return `data`.

    Python's operators then mean on them what R's do. The `complete` columns must have no NA,
    the `small` ones no integer whose square would overflow in R, and the `binary` ones two values.
    With `finite`, no column may hold NaN or Inf. The frame must be at least as large as the minima.
    A vector, as `scan` gives it, must hold finite numbers alone.
    """
    if not isinstance(data, pd.DataFrame):
        _require_finite_numbers(unpack(data))
        return data
    for what, least, count in zip(
        ("rows", "columns"), (min_rows, min_columns), data.shape, strict=True
    ):
        if count < least:
            _refuse(f"the data had {least} {what} or more", f"has {count}")
    for name in complete:
        if name in data.columns and (gaps := unpack(data[name]).missing).any():
            _refuse(f"the column '{name}' had no NA", f"has one in row {gaps.argmax() + 1}")
    for name in small:
        vector = unpack(data[name] if name in data.columns else None)
        if vector.kind == "integer" and not are_small(vector.data):
            _refuse(f"the column '{name}' had no integer beyond {_LARGEST_SMALL}", "has one")
    for name in binary:
        if name in data.columns and (count := data[name].nunique()) > 2:
            _refuse(f"the column '{name}' had two values at most", f"has {count}")
    for name in data.columns if finite else ():
        if (held := _describe_column(data, name)) == _NOT_FINITE:
            _refuse(f"the column '{name}' held finite values", held)
    for wanted, names in (("numbers", numbers), ("text", text), ("logicals", logicals)):
        for name in names:
            if (held := _describe_column(data, name)) not in (f"holds {wanted}", None):
                _refuse(f"the column '{name}' held {wanted}", held)
    return data


def _require_finite_numbers(vector: Vector) -> None:
    if not len(vector):
        _refuse("the file held numbers", "holds none")
    if (others := vector.missing | np.isinf(vector.data)).any():
        _refuse("the file held finite numbers alone", f"its item {others.argmax() + 1} is none")


def are_small(integers: Array) -> bool:
    """Whether the product of any two is still one of R's integers."""
    return bool((np.abs(integers) <= _LARGEST_SMALL).all())


def _refuse(before: str, now: str | None) -> None:
    raise Unsupported(
        f"{before} when this script was migrated, and now {now}:"
        " correct the data, or migrate the script again"
    )


def _describe_column(data: pd.DataFrame, name: str) -> str | None:
    if name not in data.columns:
        return "is absent"
    vector = unpack(data[name])
    values = vector.data if vector.na is None else vector.data[~vector.na]
    if not len(values):
        return None
    if vector.attributes.get("class") or vector.kind == "factor":
        return "holds dates or a factor"
    if vector.kind == "double" and not np.isfinite(values).all():
        return _NOT_FINITE
    return f"holds {_HELD[vector.kind]}"
