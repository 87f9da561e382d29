"""Dates and durations that numpy's types cannot hold: half a day, or a count of weeks.

They hold R's number and attributes, and their operators are R's.
"""

from __future__ import annotations

import datetime
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray, ExtensionDtype, take
from pandas.api.indexers import check_array_indexer

from pyglmr.core.classed import Attributed
from pyglmr.core.single import give_r_operators, r_operator
from pyglmr.core.vector import Array, Mask

EPOCH = datetime.datetime(1970, 1, 1)


class Duration(Attributed):
    """One `difftime`: a number of `attrs["units"]`."""

    __pandas_priority__ = 5000
    __hash__ = float.__hash__

    def __ne__(self, other: object) -> Any:
        # pandas finds NaN by comparing a number with itself.
        return math.isnan(self) if other is self else r_operator("not_equal")(self, other)


class Moment(datetime.datetime):
    """One date with a fraction of a day, or one time at midnight, which keeps its class in R."""

    number: float
    attrs: dict[str, Any]

    @classmethod
    def of(cls, number: float, attrs: dict[str, Any]) -> Moment:
        seconds = number * 86400 if attrs["class"] == "Date" else number
        try:
            clock = EPOCH + datetime.timedelta(seconds=seconds)
        except OverflowError:
            clock = datetime.datetime.max if number > 0 else datetime.datetime.min
        moment = cls.combine(clock.date(), clock.time())
        moment.number, moment.attrs = number, attrs
        return moment

    def __reduce_ex__(self, protocol: object) -> Any:
        if not hasattr(self, "attrs"):
            return datetime.datetime.combine, (self.date(), self.timetz())
        return Moment.of, (self.number, self.attrs)


class TimeDtype(ExtensionDtype):
    """`difftime[weeks]` and the like, or `Date` where there are no `units`."""

    _metadata = ("units",)
    na_value = np.nan

    def __init__(self, units: str | None = None) -> None:
        self.units = units

    @property
    def name(self) -> str:
        return "Date" if self.units is None else f"difftime[{self.units}]"

    @property
    def attributes(self) -> dict[str, Any]:
        if self.units is None:
            return {"class": "Date"}
        return {"class": "difftime", "units": self.units}

    @classmethod
    def construct_from_string(cls, string: str) -> TimeDtype:
        if not (match := re.fullmatch(r"Date|difftime\[(secs|mins|hours|days|weeks)\]", string)):
            raise TypeError(f"Cannot construct a 'TimeDtype' from '{string}'")
        return cls(match[1])

    @classmethod
    def construct_array_type(cls) -> type[TimeArray]:
        return TimeArray

    @property
    def type(self) -> Any:
        return Moment if self.units is None else Duration


class TimeArray(ExtensionArray):
    """R's numbers, with NaN for NA, under a dtype that pandas keeps in a frame's column."""

    def __init__(self, numbers: Array, dtype: TimeDtype) -> None:
        self.numbers, self._dtype = numbers, dtype

    @classmethod
    def _from_sequence(
        cls, scalars: Iterable[Any], *, dtype: Any = None, copy: bool = False
    ) -> Self:
        items = list(scalars)
        known = [item for item in items if not pd.isna(item)]
        if dtype is None:
            dtype = TimeDtype(getattr(known[0], "attrs", {}).get("units") if known else None)
        for item in known:
            if getattr(item, "attrs", None) != dtype.attributes:
                raise TypeError(f"{item!r} is no {dtype.name}; assign it with set_at()")
        numbers = [np.nan if pd.isna(item) else getattr(item, "number", item) for item in items]
        return cls(np.array(numbers, np.float64), dtype)

    @classmethod
    def _from_factorized(cls, values: Array, original: TimeArray) -> Self:
        return cls(values, original.dtype)

    @classmethod
    def _concat_same_type(cls, to_concat: Sequence[TimeArray]) -> Self:
        return cls(np.concatenate([part.numbers for part in to_concat]), to_concat[0].dtype)

    def _values_for_factorize(self) -> tuple[Array, float]:
        return self.numbers, np.nan

    def _values_for_argsort(self) -> Array:
        return self.numbers

    def _reduce(self, name: str, *, skipna: bool = True, keepdims: bool = False, **how: Any) -> Any:
        result = getattr(pd.Series(self.numbers), name)(skipna=skipna, **how)
        if name not in ("min", "max", "mean", "median", "sum"):
            return np.array([result]) if keepdims else result
        reduced = type(self)(np.array([result]), self.dtype)
        return reduced if keepdims else reduced[0]

    @property
    def dtype(self) -> TimeDtype:
        return self._dtype

    @property
    def nbytes(self) -> int:
        return self.numbers.nbytes

    def __len__(self) -> int:
        return len(self.numbers)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if dtype is not None and np.dtype(dtype).kind == "O":
            return np.fromiter(self, object, len(self))
        return np.array(self.numbers, dtype, copy=copy)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, int | np.integer):
            return type(self)(self.numbers[check_array_indexer(self, key)], self.dtype)
        number = float(self.numbers[key])
        if self.dtype.units is not None:
            return Duration(number, self.dtype.attributes)
        return pd.NaT if np.isnan(number) else Moment.of(number, self.dtype.attributes)

    def __setitem__(self, key: Any, value: Any) -> None:
        many = pd.api.types.is_list_like(value)
        numbers = self._from_sequence(value if many else [value], dtype=self.dtype).numbers
        self.numbers[check_array_indexer(self, key)] = numbers if many else numbers[0]

    def isna(self) -> Mask:
        return np.isnan(self.numbers)

    def take(self, indices: Any, *, allow_fill: bool = False, fill_value: Any = None) -> Self:
        filler = self._from_sequence([fill_value], dtype=self.dtype).numbers[0]
        taken = take(self.numbers, indices, allow_fill=allow_fill, fill_value=filler)
        return type(self)(taken, self.dtype)

    def copy(self) -> Self:
        return type(self)(self.numbers.copy(), self.dtype)


give_r_operators(Duration, unary=("neg", "abs"))
give_r_operators(TimeArray, unary=("neg", "abs"))
