"""Where counts that each have their own parameters will start in the stream.

That can only be found one count after another. These loops do the least that tells how many
uniforms a count uses. `counts` then makes the draws, and `chain` checks each forecast against it.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.stats.rng import continuous, counts
from pyglmr.stats.rng.chain import Method, take_parameters

# More uniforms than a normal, exponential or gamma deviate uses.
_MARGIN = 1024


def _find_starts(
    end_of: Callable[..., int], room: int, size: int, rows: Array, *given: Any
) -> Array:
    """`end_of(start, *parameters)` gives the end of each of `rows`. Others use one uniform."""
    columns = [np.broadcast_to(values, rows.shape).data for values in given]
    extra, extras = 0, [0]
    for row, parameters in zip(rows.data, zip(*columns, strict=True), strict=True):
        if row + extra >= room:
            break
        extra = end_of(row + extra, *parameters) - row - 1
        extras.append(extra)
    lengths = np.ones(size, np.intp)
    lengths[rows[: len(extras) - 1]] += np.diff(extras)
    return lengths.cumsum() - lengths


def poisson(u: Array, room: int, size: int, mu: Any) -> Array:
    if not len(rows := (mu >= 10).nonzero()[0]):
        return np.arange(size)
    return _find_starts(_poisson_end(u), room, size, rows, mu[rows])


def mixed_poisson(mixing: Method, u: Array, room: int, size: int, scale: Any) -> Array:
    """For a mean that is `scale` times a deviate of `mixing`."""
    deviates, ends = (table.data for table in mixing(u, np.arange(room), 1.0))
    large_end = _poisson_end(u)

    def end_of(place: int, scale: float) -> int:
        mu = deviates[place] * scale
        return ends[place] + (mu > 0) if mu < 10 else large_end(ends[place], mu)

    return _find_starts(end_of, room, size, np.arange(size), scale)


def _poisson_end(uniforms: Array) -> Callable[[int, Any], int]:
    places = np.arange(len(uniforms) - _MARGIN)
    u: Any = uniforms.data
    normals: Any = continuous.normal_from(uniforms[:-1], uniforms[1:]).data
    sizes, ends = (table.data for table in continuous.exponential(uniforms, places))

    def masses(k: float, mu: float) -> tuple[float, float]:
        width = math.sqrt(2 * mu)
        rounded = (math.erfc((mu - k - 1) / width) - math.erfc((mu - k) / width)) / 2
        return math.exp(k * math.log(mu) - mu - math.lgamma(k + 1)), rounded

    def end_of(place: int, mu: float) -> int:
        if (z := normals[place]) >= 0:
            return place + 2
        k = math.floor(mu + math.sqrt(mu) * z)
        if k + 1 > mu - 1.1484:
            return place + 2
        gap, uniform = mu - k, u[place + 2]
        place += 2 + (k >= 0)
        if k >= 0:
            if 6 * mu * mu * uniform >= gap * gap * gap:
                return place
            wanted, proposed = masses(k, mu)
            if proposed * (1 - uniform) <= wanted:
                return place
        while True:
            size, side, place = sizes[place], 2 * u[ends[place]] - 1, ends[place] + 1
            if (t := 1.8 + math.copysign(size, side)) > -0.6744:
                wanted, proposed = masses(math.floor(mu + math.sqrt(mu) * t), mu)
                if 0.1069 / mu * abs(side) <= (wanted - proposed) * math.exp(size):
                    return place

    return end_of


def binomial(uniforms: Array, room: int, size: int, n: Any, p: Any) -> Array:
    if not len(rows := np.flatnonzero(n * p >= 30)):
        return np.arange(size)
    n, p = take_parameters((n, p), rows[:room])
    shape = counts.btpe_shape(n, p)
    middles, p1s, p2s, p3s, totals, cs, lefts, rights = (values.data for values in shape)
    ns, ps = (np.broadcast_to(values, shape[0].shape).data for values in (n, p))
    u: Any = uniforms.data

    def end_of(place: int, i: int) -> int:
        while (x := u[place] * totals[i]) > (p1 := p1s[i]):
            middle, v, place = middles[i], u[place + 1], place + 2
            if x <= p2s[i]:
                x = middle - p1 + (x - p1) / cs[i]
                height = v * cs[i] + 1 - abs(middle - x) / p1
            elif x <= p3s[i]:
                x, height = middle - p1 + math.log(v) / lefts[i], v * (x - p2s[i]) * lefts[i]
            else:
                x, height = middle + p1 - math.log(v) / rights[i], v * (x - p3s[i]) * rights[i]
            if 0 < height <= 1 and _is_under(math.log(height), int(x), middle - 0.5, ns[i], ps[i]):
                return place
        return place + 2

    return _find_starts(end_of, room, size, rows[:room], np.arange(len(totals)))


def _is_under(height: float, k: int, mode: float, n: float, p: float) -> bool:
    variance, gap = n * p * (1 - p), abs(k - mode)
    excess = height + gap * gap / (2 * variance)
    if gap < variance / 2 - 1 and abs(excess) > counts.squeeze_margin(gap, variance):
        return excess < 0
    return 0 <= k <= n and height <= counts.log_ratio(k, mode, n, p, math.log, math.lgamma)
