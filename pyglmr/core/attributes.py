"""How a pandas value holds R's attributes: in its `attrs`, under R's names.

R's class is in two parts. `attrs["class"]` says which kind of vector the data are, such as
"matrix", "table" or "Date", so a DataFrame that has it is no data frame. `attrs[SUBCLASS]` is a
class in front of that, such as "tbl_df", "anova" or "noquote", which only chooses methods.
`marked_classes` reads both, and generic functions dispatch on it.

pandas hands `attrs` on to whatever it derives from a value. A class therefore counts only while
the value still has the form that the class describes: see `valid_marks`.

Three things cannot be in `attrs`. A scalar has none (classed.py). A factor's contrasts must follow
it into a frame (`own_contrasts` in vector.py). What describes a frame's rows must not pass to a
frame derived from it (nested.py).
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

SUBCLASS = "r_class"
CLASS_KEYS = ("class", SUBCLASS)
# In a frame's `attrs`: what describes each column, such as the label that SPSS gave it.
COLUMNS_KEY = "column_attributes"
# The keys that are not listed among R's attributes. Most make up R's `class()`.
OWN_KEYS = (*CLASS_KEYS, "groups", COLUMNS_KEY)
GRIDS = ("matrix", "array", "table", "xtabs")
# The classes of frames and matrices that hold numbers alone.
_TABLES_OF_NUMBERS = ("anova", "coeftest", "odds.ratio", "fractions")
_FRAMES = ("data.frame", "tbl_df", "Anova", *_TABLES_OF_NUMBERS)


class _Sealed:
    """An attribute in `attrs`, which pandas copies and compares: an array would make that fail."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __deepcopy__(self, _: object) -> _Sealed:
        return self

    def __repr__(self) -> str:
        return repr(self.value)


def as_attrs(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """R's attributes as pandas' `attrs`. `r.attr` reads them back."""
    return {k: _Sealed(v) if _holds_arrays(v) else v for k, v in attributes.items()}


def _holds_arrays(value: Any) -> bool:
    # `List`, the subclass for R's lists, imports this file and so cannot be named here.
    is_r_list = isinstance(value, list) and type(value) is not list
    return is_r_list or isinstance(value, np.ndarray | ExtensionArray | pd.Series | pd.DataFrame)


def from_attrs(attrs: Mapping[str, Any]) -> dict[str, Any]:
    """pandas' `attrs` as R's attributes."""
    return {
        k: v.value if isinstance(v, _Sealed) else v for k, v in attrs.items() if k != COLUMNS_KEY
    }


def column_attributes(value: pd.Series | pd.DataFrame) -> dict[Any, dict[str, Any]]:
    """By name, the attributes of a frame's columns. A column reads those of its frame."""
    held = value.attrs.get(COLUMNS_KEY)
    return {} if held is None else held.value


def set_column_attributes(table: pd.DataFrame, described: Mapping[Any, dict[str, Any]]) -> None:
    """Change a frame that we have just made. Names that it lacks are left out."""
    table.attrs.pop(COLUMNS_KEY, None)
    if kept := {name: held for name, held in described.items() if held and name in table.columns}:
        table.attrs[COLUMNS_KEY] = _Sealed(kept)


def marked_classes(value: Any) -> list[str]:
    """The R classes that a value's `attrs` give it, the most particular first."""
    if isinstance(value, pd.DataFrame) or (isinstance(value, pd.Series) and value.name is None):
        return class_names(valid_marks(value))
    return []


def class_names(attrs: dict[Any, Any]) -> list[str]:
    """The R classes that `attrs` names, the most particular first."""
    marks = [attrs.get(SUBCLASS, ()), attrs.get("class", ())]
    return [name for mark in marks for name in ([mark] if isinstance(mark, str) else mark)]


def valid_marks(value: pd.Series | pd.DataFrame) -> dict[Any, Any]:
    """The value's `attrs`, or none if pandas has made it another kind of thing since."""
    if not (names := class_names(value.attrs)):
        return value.attrs
    fits = _fits_series(value, names) if isinstance(value, pd.Series) else _fits_frame(value, names)
    return value.attrs if fits else {}


def _fits_frame(table: pd.DataFrame, names: list[str]) -> bool:
    if "tbl_df" in names:
        # A tibble would hide the row labels that `set_index` or `describe` gave it.
        return table.index.dtype.kind == "i" or not len(table)
    if "class" not in table.attrs and not set(names) & set(_TABLES_OF_NUMBERS):
        return True
    kinds = {"f" if dtype.kind in "iu" else dtype.kind for dtype in table.dtypes.tolist()}
    if set(names) & set(_TABLES_OF_NUMBERS) and not kinds <= {"f", "b"}:
        return False
    return len(kinds) <= 1 or "class" not in table.attrs


def _fits_series(series: pd.Series, names: list[str]) -> bool:
    if series.name is not None:
        return SUBCLASS not in series.attrs and names[-1] not in (*GRIDS, "ftable")
    if set(names) & {*_FRAMES, "matrix", "ftable"}:
        return False
    if names[-1] in ("Date", "POSIXct", "difftime"):
        return series.dtype.kind == "f"
    return names[-1] not in GRIDS or series.index.nlevels == 1 or _is_in_r_order(series.index)


def _is_in_r_order(cells: Any) -> bool:
    """Whether a MultiIndex lists every cell of an array, the first label varying fastest."""
    codes, extents = zip(*((c, len(u)) for c, u in map(pd.factorize, cells.codes)), strict=True)
    if math.prod(extents) != len(cells):
        return False
    places = np.ravel_multi_index(codes, extents, order="F") if len(cells) else np.arange(0)
    return bool((places == np.arange(len(cells))).all())


def is_derived_column(series: pd.Series) -> bool:
    """Whether pandas computed it from a marked frame's columns, so its index holds no names."""
    r_class = series.attrs.get(SUBCLASS)
    return r_class == "data.frame" or (r_class == "tbl_df" and series.index.dtype.kind == "i")
