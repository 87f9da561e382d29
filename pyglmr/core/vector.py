"""One normal form for R's atomic values, so that each of R's rules is written once.

Users never see a `Vector`: `values.unpack` makes one from any input, and `values.pack` turns it
back into a scalar, an array, a Series or a DataFrame.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyglmr.core.catalogue import export_constants, exported
from pyglmr.core.conditions import PyglmrError

Kind = Literal["logical", "integer", "double", "character", "factor"]
Array = NDArray[Any]
Mask = NDArray[np.bool_]

NA = pd.NA
export_constants(__name__, "NA")

# R's `.Machine$double.eps`.
EPSILON = sys.float_info.epsilon

_KINDS: dict[str, Kind] = {"b": "logical", "i": "integer", "f": "double", "O": "character"}


def _keep_integer(operator: Callable[[int, Any], Any]) -> Any:
    def method(self: Integer, other: Any) -> Any:
        result = operator(self, other)
        return Integer(result) if type(other) in (Integer, bool) else result

    return method


@exported()
class Integer(int):
    """R's integer, as in `5L` or `nrow(d)`. A plain `int` is a number as typed in R: a double."""

    __slots__ = ()

    __add__ = _keep_integer(int.__add__)
    __sub__ = _keep_integer(int.__sub__)
    __mul__ = _keep_integer(int.__mul__)
    __mod__ = _keep_integer(int.__mod__)

    def __neg__(self) -> Integer:
        return Integer(-int(self))

    def __truediv__(self, other: Any) -> Any:
        if type(other) in (int, Integer) and not other:
            return int(self) * math.inf
        return int.__truediv__(self, other)

    def __rtruediv__(self, other: Any) -> Any:
        if isinstance(other, int) and not self:
            return other * math.inf
        return int.__rtruediv__(self, other)


@dataclass(slots=True, eq=False)
class Vector:
    """An R vector, factor, matrix, array or table.

    `data` is flat, in column order, and may be the caller's own memory: never write into it.
    Its dtype is bool, int64, float64 or object (str); a factor holds integer codes from 0.
    `na` marks R's NA and is None when there is none. Under it, `data` holds False, 0, NaN, ""
    or the code -1, so arithmetic on doubles needs no mask.
    """

    data: Array
    na: Mask | None = None
    # A Series' index. These are R's names, unless `column` says that it came from a frame.
    index: pd.Index | None = None
    column: Any = None
    levels: pd.Index | None = None
    ordered: bool = False
    dim: tuple[int, ...] | None = None
    # One Index or None per dimension. An Index's name is R's name for that dimension.
    dimnames: tuple[pd.Index | None, ...] | None = None
    # R's other attributes, such as "class" ("table", "Date") or "scaled:center".
    attributes: dict[str, Any] = field(default_factory=dict)
    # Whether it was a Python scalar, and so goes back to being one.
    scalar: bool = False

    def __post_init__(self) -> None:
        if self.na is not None and not np.count_nonzero(self.na):
            self.na = None

    def __len__(self) -> int:
        return len(self.data)

    @property
    def kind(self) -> Kind:
        return "factor" if self.levels is not None else _KINDS[self.data.dtype.kind]

    @property
    def names(self) -> pd.Index | None:
        """R's `names`. Labels may be integers (row numbers), which R holds as text."""
        if self.dimnames is not None and len(self.dimnames) == 1:
            return self.dimnames[0]
        if self.column is not None or self.index is None or is_unlabelled(self.index):
            return None
        return self.index

    @property
    def missing(self) -> Mask:
        """R's `is.na`: NA or NaN."""
        if self.data.dtype.kind == "f":
            return np.isnan(self.data)
        return np.zeros(len(self), bool) if self.na is None else self.na

    def floats(self) -> Array:
        """Logicals and numbers as float64, with NaN where they are missing."""
        if self.data.dtype.kind == "f":
            return self.data
        if self.data.dtype.kind == "O" and len(self):
            raise PyglmrError(f"expected numbers, not text such as {self.data[0]!r}")
        numbers = self.data.astype(np.float64)
        if self.na is not None:
            numbers[self.na] = np.nan
        return numbers

    def grid(self) -> Array:
        """`data` in the shape of `dim`."""
        return self.data.reshape(self.dim or -1, order="F")

    def like(self, data: Array, na: Mask | None = None) -> Vector:
        """Other values, which are no factor, under the same labels and shape."""
        return replace(self, data=blank_missing(data, na), na=na, levels=None, ordered=False)

    def take(self, positions: Array) -> Vector:
        """The items at valid 0-based positions, or under a mask, with their names and levels."""
        names = self.names
        return Vector(
            self.data[positions],
            None if self.na is None else self.na[positions],
            None if names is None else names[positions],
            levels=self.levels,
            ordered=self.ordered,
            attributes=self.attributes if self.dim is None else {},
        )


@dataclass(frozen=True, eq=False)
class OwnContrasts:
    """Contrasts set on a factor. They ride as the name of its levels, which pandas keeps."""

    choice: Any

    def __repr__(self) -> str:
        return "contrasts"


def own_contrasts(vector: Vector) -> Any:
    """R's "contrasts" attribute: a matrix, the name of a function, or None."""
    held = None if vector.levels is None else vector.levels.name
    return held.choice if isinstance(held, OwnContrasts) else None


def blank_missing(data: Array, na: Mask | None) -> Array:
    """`data` with the filler that a `Vector` keeps under its missing values."""
    if na is None:
        return data
    filler = {"b": False, "i": 0, "f": np.nan, "O": ""}[data.dtype.kind]
    return np.where(na, np.array(filler, data.dtype), data)


def is_unlabelled(axis: pd.Index) -> bool:
    """Whether an axis is pandas' default, 0, 1, 2..., which stands for no names."""
    return isinstance(axis, pd.RangeIndex) and axis.start == 0 and axis.step == 1


def row_numbers(count: int) -> pd.Index:
    """R's automatic row names."""
    return pd.RangeIndex.from_range(range(1, count + 1))
