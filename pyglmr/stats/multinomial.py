"""The multinomial distribution."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.special import gammaln, xlogy

from pyglmr.base.vectors.coercion import numeric
from pyglmr.base.vectors.coercion import size as read_count
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import matrix, unpack
from pyglmr.core.vector import Array
from pyglmr.stats.rng.draws import rbinom


def _read_shares(prob: VectorLike) -> Array:
    shares = numeric(prob, "invalid 'prob'").floats()
    if not np.isfinite(shares).all() or (shares < 0).any() or not shares.sum():
        raise PyglmrError("probabilities must be finite, non-negative and not all 0")
    return shares / sum(shares.tolist())


@mirrors("stats", "dmultinom")
def dmultinom(
    x: VectorLike, size: int | None = None, prob: VectorLike = None, log: bool = False
) -> float:
    """The probability of the counts `x`, whose sum is `size`, given the classes' chances `prob`."""
    counts, shares = np.floor(numeric(x, "invalid 'x'").floats() + 0.5), _read_shares(prob)
    if len(counts) != len(shares):
        raise PyglmrError("x[] and prob[] must be equal length vectors.")
    if not (counts >= 0).all():
        raise PyglmrError("'x' must be non-negative")
    if size is not None and size != counts.sum():
        raise PyglmrError("size != sum(x), i.e. one is wrong")
    logged = gammaln(counts.sum() + 1) + np.sum(xlogy(counts, shares) - gammaln(counts + 1))
    return float(logged if log else np.exp(logged))


@mirrors("stats", "rmultinom", effect="random")
def rmultinom(n: int, size: int, prob: VectorLike) -> Any:
    """A matrix of `n` columns, each sharing `size` draws among classes whose chances are `prob`."""
    shares, total = _read_shares(prob), read_count(size, "size")
    counts = np.zeros((len(shares), read_count(n, "n")), np.int64)
    for column in counts.T:
        # Each class in turn takes a binomial share of the draws that are left.
        left, room = total, np.sum(shares, dtype=np.longdouble)
        for place, share in enumerate(shares[:-1]):
            if share and left:
                chance = float(share / room)
                column[place] = unpack(rbinom(1, left, chance)).data[0] if chance < 1 else left
            left, room = left - int(column[place]), room - share
        column[-1] = left
    return matrix(counts, unpack(prob).names)
