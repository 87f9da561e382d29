"""Fields of text to columns of R's types."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.dates.dates import as_date
from pyglmr.base.factors import factor
from pyglmr.base.vectors.coercion import INTEGER_MAX, coerce, pick_items, read_number
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import as_array
from pyglmr.core.vector import Array, Vector
from pyglmr.syntax import backticked

# A numpy array, or one of pandas' arrays.
Column = Any

_LOGICALS = {"T", "F", "TRUE", "FALSE"}
_INTEGER = re.compile(r"\s*[+-]?\d{1,18}", re.ASCII)
_SWAPPED = str.maketrans(",.", ".,")
# Most columns of text show it in their first rows, which spares reading the others.
GLANCE = 50


def text_column(fields: Sequence[str], na: Collection[str]) -> Column:
    return pd.array([None if field in na else field for field in fields], dtype="string")


def is_text(column: Column) -> bool:
    return isinstance(column.dtype, pd.StringDtype)


def as_read(column: Column) -> Column:
    """Text in the dtype that pyglmr returns: the nullable one only if some is NA."""
    return column if column.isna().any() else column.astype("str")


def _infer_type(texts: Array, dec: str) -> Vector | None:
    """Distinct fields in the narrowest type that holds them, or None if that is text."""
    blank = np.array([not text.strip() for text in texts], bool)
    present = texts[~blank].tolist()
    if _LOGICALS.issuperset(present):
        return Vector(np.isin(texts, ("T", "TRUE")), blank)
    numbers = []
    for text in present:
        if (number := read_number(_use_decimal_point(text, dec).strip())) is None:
            return None
        numbers.append(number)
    values = np.full(len(texts), np.nan)
    values[~blank] = numbers
    whole = all(map(_INTEGER.fullmatch, present)) and max(map(abs, numbers)) <= INTEGER_MAX
    return coerce(Vector(values, blank), "integer" if whole else "double")


def _use_decimal_point(text: str, dec: str) -> str:
    return text if dec == "." else text.translate(_SWAPPED).replace(dec, ".", dec != ",")


def by_value(column: Column, convert: Callable[[Array], Vector | None]) -> Column | None:
    """`convert` applied once to each distinct text, unless it gives None."""
    codes, distinct = column.factorize()
    vector = convert(distinct.to_numpy(object))
    return None if vector is None else as_array(pick_items(vector, codes))


def convert_column(column: Column, dec: str = ".") -> Column:
    """R's `type.convert`: logical, integer, double or else text."""
    if len(column) > GLANCE and _infer_type(column[:GLANCE].dropna().to_numpy(object), dec) is None:
        return as_read(column)
    typed = by_value(column, lambda texts: _infer_type(texts, dec))
    return as_read(column) if typed is None else typed


def as_class(column: Column, r_class: str, dec: str, name: str) -> Column:
    """The column in the class that `colClasses` names."""
    if r_class == "character":
        return as_read(column)
    if r_class == "factor":
        return factor(column)
    if r_class == "Date":
        return as_date(column)
    if r_class not in _EXPECTED:
        raise Unsupported(f"colClasses cannot be '{r_class}', as it is for column '{name}'")
    kind, expected = _EXPECTED[r_class]

    def convert(texts: Array) -> Vector:
        texts = np.array([_normalise_spelling(text.strip(), kind) for text in texts], object)
        if (vector := _read_as_kind(texts, dec, kind)) is not None:
            return vector
        place = next(
            i for i in range(len(texts)) if _read_as_kind(texts[i : i + 1], dec, kind) is None
        )
        raise PyglmrError(f"scan() expected '{expected}', got '{texts[place]}' in column '{name}'")

    return by_value(column, convert)


def _normalise_spelling(text: str, kind: str) -> str:
    if kind == "logical" and text in ("true", "True", "false", "False"):
        return text.upper()
    return "" if text == "NA" else text


def _read_as_kind(texts: Array, dec: str, kind: Any) -> Vector | None:
    vector = _infer_type(texts, dec)
    if vector is None:
        return None
    fits = vector.kind == kind or (vector.kind, kind) == ("integer", "double")
    return coerce(vector, kind) if fits or vector.missing.all() else None


_EXPECTED = {
    "numeric": ("double", "a real"),
    "double": ("double", "a real"),
    "integer": ("integer", "an integer"),
    "logical": ("logical", "a logical"),
}


_COLLECTOR_ARGUMENTS = {
    "factor": "levels = NULL, ordered = FALSE, include_na = FALSE",
    **dict.fromkeys(("date", "datetime", "time"), 'format = ""'),
}


def collector_code(name: str, kind: str) -> str:
    """One line of readr's `spec`, which says how a column was read."""
    return f"{backticked(name)} = col_{kind}({_COLLECTOR_ARGUMENTS.get(kind, '')})"
