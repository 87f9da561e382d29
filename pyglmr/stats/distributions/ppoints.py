"""The probabilities of a quantile plot."""

from __future__ import annotations

import numpy as np

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.vector import Array
from pyglmr.stats.xy_coords import numbers


@mirrors("stats", "ppoints")
def ppoints(n: VectorLike, a: float | None = None) -> Array:
    """The probabilities (i - a) / (n + 1 - 2a) at which a quantile plot puts `n` sorted values.

    A vector stands for its length. By default `a` is 3/8 up to ten values, and then 1/2.
    """
    count = len(values) if len(values := numbers(n)) != 1 else int(values[0])
    a = (3 / 8 if count <= 10 else 1 / 2) if a is None else a
    return (np.arange(1, count + 1) - a) / (count + 1 - 2 * a)
