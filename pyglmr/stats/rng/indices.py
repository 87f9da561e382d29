"""Random positions from 0, drawn as R's `sample` draws them."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pyglmr.core.vector import Array, Mask
from pyglmr.stats.rng.chain import Drawn, draw, repeat_until_accepted
from pyglmr.stats.rng.stream import STREAM

_BLOCK = 2**14
# Up to this many draws, a plain loop costs less than the calls to numpy.
_FEW = 96


def with_replacement(n: int, size: int) -> Array:
    if STREAM.sample_kind == "Rounding":
        return (_fine_uniforms(size, n) * n).astype(np.int64)
    bits, drawn, done = (n - 1).bit_length(), np.empty(size, np.int64), 0
    while done < size:
        tries = _peek_integers(min(2 * (size - done) + 8, 4 * _BLOCK), bits)
        kept = (tries < n).nonzero()[0][: size - done]
        drawn[done : done + len(kept)] = tries[kept]
        done += len(kept)
        STREAM.advance(_words(bits) * (kept[-1] + 1 if done == size else len(tries)))
    return drawn


def without_replacement(n: int, size: int) -> Array:
    """A partial Fisher-Yates shuffle, in which the last item fills each hole."""
    if size < 2:
        return with_replacement(n, size)
    from scipy.linalg.lapack import dlaswp

    # Seen from the end, the shuffle is a series of row swaps, which LAPACK does in one call.
    pivots = (n - 1 - _draw_below_falling_bound(n, size)).astype(np.int32)
    items = np.arange(n - 1, -1, -1, dtype=np.float64)[:, None]
    return dlaswp(items, pivots, overwrite_a=True)[:size, 0].astype(np.int64)


def draw_skipping_repeats(n: int, size: int) -> Array:
    """Draws with replacement, less the repeats: R's way for few items out of very many."""
    drawn = np.zeros(0, np.int64)
    while len(drawn) < size:
        drawn = pd.unique(np.concatenate([drawn, with_replacement(n, size - len(drawn))]))
    return drawn


def draw_with_uniforms(n: int, size: int) -> tuple[Array, Array]:
    """Draws with replacement by the Rejection sampler, and the uniform that follows each."""
    bits = (n - 1).bit_length()

    def attempt(u: Array, start: Array) -> tuple[Array, Array, Mask]:
        parts = [(u[part:].take(start) * 2**16).astype(np.int64) for part in range(_words(bits))]
        tries = _join_words(parts, bits)
        return tries, start + len(parts), tries < n

    def method(u: Array, start: Array) -> Drawn:
        tries, end = repeat_until_accepted(attempt, u, start)
        return tries + u.take(end), end + 1

    uniform, cell = np.modf(draw(method, size))
    return cell.astype(np.int64), uniform


def _fine_uniforms(size: int, n: int) -> Array:
    if n < 2**31:
        return STREAM.uniforms(size)
    pairs = STREAM.uniforms(2 * size)
    return (np.floor(pairs[::2] * 2**25) + pairs[1::2]) / 2**25


def _words(bits: int) -> int:
    return bits // 16 + 1


def _peek_integers(count: int, bits: int) -> Array:
    """The next integers of `bits` bits. R builds each from the top 16 bits of several words."""
    width = _words(bits)
    halves = STREAM.peek(count * width) >> 16
    return _join_words([halves[part::width] for part in range(width)], bits)


def _join_words(parts: list[Array], bits: int) -> Array:
    joined = parts[0].astype(np.int64)
    for part in parts[1:]:
        joined = joined << 16 | part
    return joined & (2**bits - 1)


def _draw_below_falling_bound(n: int, size: int) -> Array:
    """One integer below n, one below n - 1, and so on."""
    if STREAM.sample_kind == "Rounding":
        return (STREAM.uniforms(size) * np.arange(n, n - size, -1)).astype(np.int64)
    drawn, done = np.empty(size, np.int64), 0
    while done < size:
        bound = n - done
        bits = (bound - 1).bit_length()
        # The tries keep their number of bits until the bound falls to a power of two.
        wanted = min(size - done, bound - 2**bits // 2)
        tries = _peek_integers(min(2 * wanted + 8, _BLOCK), bits)
        kept = _find_accepted(tries, bound, wanted)
        drawn[done : done + len(kept)] = tries[kept]
        done += len(kept)
        STREAM.advance(_words(bits) * (kept[-1] + 1 if len(kept) == wanted else len(tries)))
    return drawn


def _find_accepted(tries: Array, bound: int, wanted: int) -> Array:
    """The first `wanted` tries below a bound that falls by one with each that is accepted."""
    if wanted <= _FEW:
        kept: list[int] = []
        for position, value in enumerate(tries.tolist()):
            if value < bound - len(kept):
                kept.append(position)
        return np.array(kept[:wanted], np.intp)
    accepted = tries <= bound - min(wanted, len(tries))
    doubtful = np.flatnonzero(~accepted & (tries < bound))
    room = bound - tries[doubtful] - np.cumsum(accepted)[doubtful]
    # Each verdict depends on earlier ones only, so repeating the test settles them all.
    verdicts = room > 0
    while ((revised := room > verdicts.cumsum() - verdicts) != verdicts).any():
        verdicts = revised
    accepted[doubtful] = verdicts
    return np.flatnonzero(accepted)[:wanted]
