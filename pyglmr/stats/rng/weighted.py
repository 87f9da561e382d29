"""Random positions from 0 with unequal probabilities, which sum to one."""

from __future__ import annotations

import math

import numpy as np

from pyglmr.core.vector import EPSILON, Array
from pyglmr.stats.rng import indices
from pyglmr.stats.rng.stream import STREAM


def with_replacement(prob: Array, size: int) -> Array:
    if np.count_nonzero(len(prob) * prob > 0.1) > 200:
        return _draw_by_aliases(prob, size)
    order = _order_largest_first(prob)
    return order[np.searchsorted(np.cumsum(prob[order])[:-1], STREAM.uniforms(size))]


def without_replacement(prob: Array, size: int) -> Array:
    """Each draw inverts the distribution of the items that are left, largest first."""
    order, width = _order_largest_first(prob), math.isqrt(len(prob)) + 1
    left = np.zeros(width * width)
    left[: len(prob)] = prob[order]
    # Searching a row's total, then the row, makes a draw cost the square root of R's.
    rows = left.reshape(width, width)
    starts = np.r_[0, rows.sum(axis=1).cumsum()]
    rounding = 4 * EPSILON * len(prob)
    drawn, total = np.empty(size, np.intp), 1.0
    for turn, uniform in enumerate(STREAM.uniforms(size).tolist()):
        target = total * uniform
        row = min(max(int(starts.searchsorted(target)) - 1, 0), width - 1)
        ends, within = rows[row].cumsum(), target - starts[row]
        column = min(int(ends.searchsorted(within)), width - 1)
        chosen = row * width + column
        if not rounding < ends[column] - within < left[chosen] - rounding:
            # So near an edge, only R's own order of additions gives R's choice.
            chosen = int(left.cumsum().searchsorted(target))
            chosen = chosen if chosen < len(left) else int(np.flatnonzero(left)[-1])
        drawn[turn], total = chosen, total - left[chosen]
        starts[chosen // width + 1 :] -= left[chosen]
        left[chosen] = 0
    return order[drawn]


def _draw_by_aliases(prob: Array, size: int) -> Array:
    """Walker's method (1977), with the tables of Ripley's Stochastic Simulation, 3.13B."""
    n = len(prob)
    short = prob * n < 1
    queue = np.r_[np.flatnonzero(short), np.flatnonzero(~short)[::-1]].tolist()
    share, alias, donor = (prob * n).tolist(), list(range(n)), int(short.sum())
    for taker in queue[: n - 1] if 0 < donor < n else ():
        alias[taker] = giver = queue[donor]
        share[giver] += share[taker] - 1
        donor += share[giver] < 1
        if donor == n:
            break
    edges = share + np.arange(n)
    if STREAM.sample_kind == "Rounding":
        scaled = STREAM.uniforms(size) * n
        cell = scaled.astype(np.int64)
        stays = scaled < edges[cell]
    else:
        cell, uniform = indices.draw_with_uniforms(n, size)
        stays = uniform < edges[cell] - cell
    return np.where(stays, cell, np.array(alias)[cell])


def _order_largest_first(prob: Array) -> Array:
    order = np.argsort(-prob)
    positive = prob[order[: np.count_nonzero(prob)]]
    return order if np.diff(positive).all() else np.array(_heapsort(prob.tolist()))


def _heapsort(keys: list[float]) -> list[int]:
    """Williams' heapsort, descending. It leaves ties in R's order, which decides the draws."""
    heap = list(range(len(keys)))

    def sink(item: int, hole: int, end: int) -> None:
        key = keys[item]
        while (child := 2 * hole + 1) < end:
            child += child + 1 < end and keys[heap[child]] > keys[heap[child + 1]]
            if key <= keys[heap[child]]:
                break
            heap[hole], hole = heap[child], child
        heap[hole] = item

    for root in reversed(range(len(heap) // 2)):
        sink(heap[root], root, len(heap))
    for end in reversed(range(1, len(heap))):
        item, heap[end] = heap[end], heap[0]
        sink(item, 0, end)
    return heap
