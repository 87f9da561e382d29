"""A vector reversed, differenced, or with some of its items replaced."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.base.argument_types import Subscript
from pyglmr.base.arithmetic.operators import subtract
from pyglmr.base.indexing.brackets import at, rows, set_at
from pyglmr.base.vectors.coercion import bare, coerce, single, size
from pyglmr.base.vectors.containers import is_recursive
from pyglmr.base.vectors.names_dims import NROW, has_two_dimensions, length
from pyglmr.core.argument_types import MatrixLike, RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import unpack
from pyglmr.core.vector import NA
from pyglmr.printing.items import is_time


@mirrors("base", "rev", in_formula=True)
def rev(x: RValue) -> Any:
    """The items of a vector or a list, or the columns of a frame, from the last to the first."""
    return at(x, np.arange(length(x), 0, -1))


@mirrors("base", "diff", in_formula=True)
def diff(x: MatrixLike, lag: int = 1, differences: int = 1) -> Any:
    """Each item, or each row, less the one `lag` before it."""
    lag = size(lag, "lag")
    if lag < 1 or single(differences, "differences") < 1:
        raise PyglmrError("'lag' and 'differences' must be integers >= 1")
    if lag * differences >= NROW(x):
        return (
            subtract(at(x, 0), at(x, 0)) if not is_recursive(x) and is_time(unpack(x)) else at(x, 0)
        )
    for _ in range(int(differences)):
        later, earlier = slice(lag, None), slice(None, -lag)
        if has_two_dimensions(x):
            places = np.arange(1, NROW(x) + 1)
            x = subtract(*(rows(x, places[part], drop=False) for part in (later, earlier)))
        else:
            vector = unpack(x)
            vector = coerce(vector, "integer") if vector.levels is not None else vector
            x = subtract(vector.take(later), bare(vector).take(earlier))  # type: ignore[arg-type]
    return x


@mirrors("base", "replace", in_formula=True)
def replace_(x: RValue, list: Subscript, values: RValue) -> Any:
    """`x`, with `values` at the places that `list` picks."""
    return set_at(x, list, value=values)


@mirrors("base", "is.na<-")
def set_is_na(x: RValue, value: Subscript) -> Any:
    """A copy of `x` in which the items that `value` picks are NA."""
    return replace_(x, value, NA)
