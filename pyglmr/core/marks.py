"""R's classes ride in pandas' `attrs`, which pandas hands on to whatever it derives from a value.

A mark therefore counts only while the value still has the form that the mark describes.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd

GRIDS = ("matrix", "array", "table", "xtabs")
# The classes of frames and matrices that hold numbers alone.
_TABLES_OF_NUMBERS = ("anova", "coeftest", "odds.ratio", "fractions")
_FRAMES = ("data.frame", "tbl_df", "Anova", *_TABLES_OF_NUMBERS)


def class_names(attrs: dict[Any, Any]) -> list[str]:
    """The R classes in `attrs["r_class"]`, then in `attrs["class"]`."""
    marks = [attrs.get("r_class", ()), attrs.get("class", ())]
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
        return "r_class" not in series.attrs and names[-1] not in (*GRIDS, "ftable")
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
    r_class = series.attrs.get("r_class")
    return r_class == "data.frame" or (r_class == "tbl_df" and series.index.dtype.kind == "i")
