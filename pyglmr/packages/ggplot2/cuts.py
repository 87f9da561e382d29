"""ggplot2's ways to cut numbers into groups."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.base.cut import cut
from pyglmr.base.vectors.coercion import numeric, size
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.stats.quantiles import quantile


def _known_values(x: VectorLike) -> Array:
    values = numeric(x, "'x' must be numeric").floats()
    if not np.isfinite(values).any():
        raise PyglmrError("'x' has no finite value to cut")
    return values[np.isfinite(values)]


@mirrors("ggplot2", "cut_number")
def cut_number(x: VectorLike, n: int, *, labels: VectorLike = None, dig_lab: int = 3) -> Any:
    """A factor of `n` groups of about as many values each."""
    breaks = unpack(quantile(_known_values(x), np.linspace(0, 1, size(n, "n") + 1))).floats()
    if len(np.unique(breaks)) < len(breaks):
        raise PyglmrError(f"Insufficient data values to produce {size(n, 'n')} bins.")
    return cut(x, breaks, labels, include_lowest=True, dig_lab=dig_lab)


@mirrors("ggplot2", "cut_interval")
def cut_interval(x: VectorLike, n: int, *, labels: VectorLike = None, dig_lab: int = 3) -> Any:
    """A factor of `n` intervals of one width, from the least value to the greatest."""
    known = _known_values(x)
    breaks = np.linspace(known.min(), known.max(), size(n, "n") + 1)
    return cut(x, breaks, labels, include_lowest=True, dig_lab=dig_lab)
