"""X'WX of a mid-sized design, where one product takes most of an iteration's time."""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import Any

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.fitting.threads import spread
from pyglmr.formula.design import Design

# With fewer products than this in X'WX, a second thread costs more to wake than it saves.
LEAST_WORK = 6_000_000
# What the caller gets done while that thread wakes and goes back to sleep.
_WAKING_WORK = 1_500_000
# A product with a sparse matrix costs as much as this many in BLAS, scaling included.
_SPARSE_COST = 6
# A split holds X twice more, so it is for designs of a few megabytes.
_MOST_ROWS, _MOST_FLOATS = 16_000, 1_000_000
_ROWS_SAMPLED = 256
# Memory fresh from the system costs more than a split saves, so the last ones' is kept.
_SPARE: deque[Array] = deque(maxlen=2)


@dataclass(frozen=True, slots=True, kw_only=True)
class _Split(Design):
    """A design in which the columns that are mostly zero are also held as a sparse matrix."""

    full: Design
    sparse: Any
    # X, with one row for each observation.
    by_rows: Array
    # What holds `full` and `by_rows`.
    memory: Array
    # The positions of the sparse columns, and the flat ones of the others' products in X'WX.
    thin: Array
    corner: Array

    def __del__(self) -> None:
        _SPARE.append(self.memory)

    def gram(self, root_weights: Array, r: Array) -> Array:
        parts = [partial(part, root_weights, r) for part in (self.full.gram, self._band)]
        corner, band = spread(call, parts)
        whole = np.empty((band.shape[1], band.shape[1]))
        whole.put(self.corner, corner)
        whole[self.thin], whole[:, self.thin] = band, band.T
        return whole

    def _band(self, root_weights: Array, r: Array) -> Array:
        weighted = copy(self.sparse)
        weighted.data = weighted.data * (root_weights * root_weights).take(weighted.indices)
        return np.column_stack([weighted @ self.by_rows, weighted @ r])


def for_many_products(design: Design) -> Design:
    """The same X, laid out so that its zeros cost nothing, if there are enough of them."""
    height, width = design.height, design.width
    if type(design) is not Design or design.mapping is not None or height * width**2 < LEAST_WORK:
        return design
    if height > _MOST_ROWS or height * width > _MOST_FLOATS:
        return design
    shares = (design.dense[:, :: -(-height // _ROWS_SAMPLED)] != 0).mean(axis=1)
    order = np.argsort(-shares, kind="stable")
    costs = np.arange(width) ** 2 + _SPARSE_COST * width * shares[order][::-1].cumsum()[::-1]
    if costs[k := int(costs.argmin())] > 0.7 * width**2:
        return design
    from scipy.sparse import csr_array

    dense, thin, others = design.dense, np.sort(order[k:]), np.append(order[:k], width)
    columns, rows = np.divmod(np.flatnonzero((dense != 0)[thin]), height)
    starts = columns.searchsorted(np.arange(len(thin) + 1))
    memory = _memory((k + width) * height)
    room = memory[: (k + width) * height].reshape(-1, height)
    by_rows = room[k:].reshape(height, width)
    by_rows[:] = dense.T
    return _Split(
        dense,
        full=Design(dense.take(order[:k], 0, room[:k], "clip")),
        sparse=csr_array((by_rows[rows, thin[columns]], rows, starts), (len(thin), height)),
        by_rows=by_rows,
        memory=memory,
        thin=thin,
        corner=others[:, None] * (width + 1) + others,
    )


def _memory(floats: int) -> Array:
    with suppress(IndexError):
        if len(spare := _SPARE.pop()) >= floats:
            return spare
    return np.empty(floats)


def shared_gram(design: Design, roots: Array, r: Array) -> Array:
    """`design.gram`, on two threads where that pays. They would only queue for a pass's rest."""
    work = len(r) * design.width**2
    if (
        type(design) is not Design
        or design.cells
        or work < LEAST_WORK
        or len(r) < 16 * design.width
    ):
        return design.gram(roots, r)
    middle = int(len(r) * (1 + _WAKING_WORK / work) / 2)
    halves = (slice(middle), slice(middle, None))
    first, second = spread(lambda rows: design.take(rows).gram(roots[rows], r[rows]), halves)
    return first + second
