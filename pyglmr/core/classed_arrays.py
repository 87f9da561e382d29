"""Vectors whose class must follow them into a frame: values with labels, and glue's text.

pandas keeps no attributes on a column, but it does keep its dtype.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray, ExtensionDtype

from pyglmr.core.single import give_r_operators
from pyglmr.core.vector import Array, Mask, Vector

LABELLED, GLUE = "haven_labelled", "glue"


def column_class(vector: Vector) -> str | None:
    """Which of those two classes the vector has, if any."""
    r_class = vector.attributes.get("class")
    return r_class if r_class in (LABELLED, GLUE) and vector.levels is None else None


class Glue(str):
    """One text that `glue` made, which prints without quotes."""

    __slots__ = ()


class ClassedDtype(ExtensionDtype):
    """It holds R's attributes, such as the `labels` of the values."""

    na_value = pd.NA

    def __init__(self, attributes: dict[str, Any], is_text: bool) -> None:
        self.attributes, self.is_text = attributes, is_text

    def __eq__(self, other: object) -> bool:
        if isinstance(other, ClassedDtype):
            return self._identity() == other._identity()
        return isinstance(other, str) and other == self.name

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[object, ...]:
        labels = self.attributes.get("labels")
        pairs = () if labels is None else tuple((name, str(x)) for name, x in labels.items())
        return self.name, self.is_text, pairs

    @property
    def name(self) -> str:
        return str(self.attributes["class"])

    @property
    def type(self) -> Any:
        return str if self.is_text else float

    @classmethod
    def construct_array_type(cls) -> Any:
        return ClassedArray


class ClassedArray(ExtensionArray):
    """Plain values in one of pandas' nullable arrays. Its operators are R's."""

    def __init__(self, plain: Any, dtype: ClassedDtype) -> None:
        self.plain, self._dtype = plain, dtype

    @classmethod
    def _from_sequence(
        cls, scalars: Iterable[Any], *, dtype: Any = None, copy: bool = False
    ) -> Self:
        if not isinstance(dtype, ClassedDtype):
            raise TypeError("values with labels need the dtype that holds those labels")
        return cls(pd.array(list(scalars), "string" if dtype.is_text else "Float64"), dtype)

    @classmethod
    def _from_factorized(cls, values: Array, original: ClassedArray) -> Self:
        return cls(pd.array(values, original.plain.dtype), original.dtype)

    @classmethod
    def _concat_same_type(cls, to_concat: Sequence[ClassedArray]) -> Self:
        whole = pd.concat([pd.Series(part.plain) for part in to_concat])
        return cls(whole.array, to_concat[0].dtype)

    def _values_for_factorize(self) -> tuple[Array, None]:
        return self.plain.to_numpy(object, na_value=None), None

    def _values_for_argsort(self) -> Array:
        return self.plain.to_numpy(object, na_value="") if self.dtype.is_text else np.asarray(self)

    def _reduce(self, name: str, *, skipna: bool = True, keepdims: bool = False, **how: Any) -> Any:
        result = getattr(pd.Series(self.plain), name)(skipna=skipna, **how)
        return np.array([result]) if keepdims else result

    @property
    def dtype(self) -> ClassedDtype:
        return self._dtype

    @property
    def nbytes(self) -> int:
        return int(self.plain.nbytes)

    def __len__(self) -> int:
        return len(self.plain)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if self.dtype.is_text:
            return self.plain.to_numpy(dtype or object)
        return self.plain.to_numpy(dtype or np.float64, na_value=np.nan)

    def __getitem__(self, key: Any) -> Any:
        part = self.plain[key]
        return type(self)(part, self.dtype) if isinstance(part, ExtensionArray) else part

    def __setitem__(self, key: Any, value: Any) -> None:
        self.plain[key] = value.plain if isinstance(value, ClassedArray) else value

    def isna(self) -> Mask:
        return np.asarray(self.plain.isna())

    def take(self, indices: Any, *, allow_fill: bool = False, fill_value: Any = None) -> Self:
        taken = self.plain.take(indices, allow_fill=allow_fill, fill_value=fill_value)
        return type(self)(taken, self.dtype)

    def copy(self) -> Self:
        return type(self)(self.plain.copy(), self.dtype)


give_r_operators(ClassedArray, unary=("neg", "abs"))
