"""Noise that sets apart equal values in a plot."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.base.vectors.coercion import numeric
from pyglmr.core.argument_types import MatrixLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import pack, unpack
from pyglmr.stats.rng.draws import runif


@mirrors("base", "jitter", in_formula=True, effect="random", hints=("in order",))
def jitter(x: MatrixLike, factor: float = 1, amount: float | None = None) -> Any:
    """Add uniform noise to `x`, so that equal values can be told apart in a plot.

    The noise is at most `amount`: by default, `factor` fifths of the smallest gap between values.
    It comes from the stream that `set_seed` starts.
    """
    vector = numeric(x, "'x' must be numeric")
    if not len(vector):
        return x
    if not len(finite := vector.floats()[np.isfinite(vector.floats())]):
        raise PyglmrError("argument is of length zero: 'x' has no finite value to jitter")
    span = np.ptp(finite) or abs(finite[0]) or 1
    if amount is None:
        distinct = np.unique(finite.round(3 - int(np.floor(np.log10(span)))))
        gap = np.diff(distinct).min() if len(distinct) > 1 else (distinct[0] or span) / 10
        amount = factor / 5 * abs(gap)
    amount = amount or factor * span / 50
    return pack(
        vector.like(vector.floats() + unpack(runif(len(vector), -amount, amount)).data, vector.na)
    )
