"""Doubles among which NaN stands beside NA."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.single import ARITHMETIC, r_operator
from pyglmr.core.vector import Array, Mask


class MixedDoubles(pd.arrays.FloatingArray):
    """A nullable array whose arithmetic is R's: that of pandas would make NA of each NaN."""


def masked_doubles(data: Array, na: Mask) -> pd.arrays.FloatingArray:
    """The nullable array of doubles that have NA where the mask says."""
    is_mixed = np.count_nonzero(np.isnan(data) > na)
    return (MixedDoubles if is_mixed else pd.arrays.FloatingArray)(data, na)


def _make_operator(function: str, reflected: bool) -> Any:
    def method(self: MixedDoubles, other: Any) -> Any:
        if isinstance(other, pd.Series | pd.DataFrame | pd.Index):
            return NotImplemented
        return r_operator(function)(*((other, self) if reflected else (self, other)))

    return method


for _name, _function in ARITHMETIC.items():
    setattr(MixedDoubles, f"__{_name}__", _make_operator(_function, reflected=False))
    setattr(MixedDoubles, f"__r{_name}__", _make_operator(_function, reflected=True))
