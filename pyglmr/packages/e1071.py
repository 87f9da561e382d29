"""e1071's measures of a sample's shape."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.base.arithmetic.reductions import average, drop_missing
from pyglmr.base.vectors.coercion import bare, coerce, numeric
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.values import typed_na


def _standard_moment(x: Any, power: int, na_rm: bool) -> Any:
    vector = coerce(bare(numeric(x, "non-numeric argument to binary operator")), "double")
    if vector.missing.any() and not na_rm:
        return typed_na("double")
    data = drop_missing(vector).data
    with np.errstate(all="ignore"):
        deviations = data - average(data)
        variance = np.sum(deviations**2) / (len(data) - 1)
        return float(np.mean(deviations**power) / variance ** (power / 2))


@mirrors("e1071", "skewness", in_formula=True)
def skewness(x: VectorLike, na_rm: bool = False) -> Any:
    """The third central moment of `x`, over the cube of its sample standard deviation."""
    return _standard_moment(x, 3, na_rm)


@mirrors("e1071", "kurtosis", in_formula=True)
def kurtosis(x: VectorLike, na_rm: bool = False) -> Any:
    """The fourth central moment of `x`, over the square of its sample variance, less 3."""
    return _standard_moment(x, 4, na_rm) - 3
