"""R's default generator: the Mersenne Twister, seeded as R seeds it."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg, warn
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array

_STATE_WORDS = 624
_SCRAMBLES = 51
# R seeds by x -> 69069 x + 1 modulo 2^32. After k steps, x has become A[k] x + B[k].
_A = np.cumprod(np.full(_SCRAMBLES + _STATE_WORDS, 69069, np.uint32), dtype=np.uint32)
_B = np.cumsum(np.r_[np.uint32(1), _A[:-1]], dtype=np.uint32)
# R's uniforms are never 0: a word of 0 gives half the smallest step instead.
SMALLEST_UNIFORM = 0.5 / (2**32 - 1)


class Stream:
    """The 32-bit words behind R's uniforms, which can be looked at before they are used.

    A vectorised draw cannot know how many words it needs. It peeks at more than enough, then
    advances by those that R would have used.
    """

    def __init__(self) -> None:
        self.sample_kind = "Rejection"
        self._bits = np.random.MT19937()
        self._generator = np.random.Generator(self._bits)
        self.seed(None)

    def seed(self, seed: int | None) -> None:
        """Start from `seed`, or from the system's entropy."""
        number = secrets.randbits(32) if seed is None else seed % 2**32
        self._key = (_A * np.uint32(number) + _B)[_SCRAMBLES:]
        state: Any = {"key": self._key.tolist(), "pos": _STATE_WORDS}
        self._bits.state = {"bit_generator": "MT19937", "state": state}
        # Whole turns of the twister, from the one that gave the last word used.
        self._words: Array = np.zeros(0, np.uint32)
        self._used = 0

    def _turn(self) -> int:
        return max(self._used - 1, 0) // _STATE_WORDS * _STATE_WORDS

    def peek(self, count: int) -> Array:
        if (lacking := self._used + count - len(self._words)) > 0:
            size, turn = -(-lacking // _STATE_WORDS) * _STATE_WORDS, self._turn()
            fresh = self._generator.integers(2**32, size=size, dtype=np.uint32)
            self._words, self._used = np.concatenate([self._words[turn:], fresh]), self._used - turn
        return self._words[self._used : self._used + count]

    def next_word(self) -> int:
        if self._used >= len(self._words):
            self.peek(1)
        self._used += 1
        return self._words.item(self._used - 1)

    def advance(self, count: Any) -> None:
        self._used += int(count)

    def state(self) -> Array:
        """R's `.Random.seed`."""
        turn, kinds = self._turn(), 10403 if self.sample_kind == "Rejection" else 403
        key = _untemper_words(self._words[turn : turn + _STATE_WORDS]) if self._used else self._key
        return np.r_[kinds, self._used - turn or _STATE_WORDS, key.view(np.int32)].astype(np.int64)

    def restore(self, state: Array) -> None:
        """Go on from R's `.Random.seed`."""
        self.sample_kind = "Rejection" if state[0] >= 10000 else "Rounding"
        self._key = state[2:].astype(np.int32).view(np.uint32)
        twister: Any = {"key": self._key.tolist(), "pos": 0}
        self._bits.state = {"bit_generator": "MT19937", "state": twister}
        self._words, self._used = np.zeros(0, np.uint32), 0
        self.peek(_STATE_WORDS)
        self.advance(state[1])

    def position(self) -> tuple[object, ...]:
        """A mark that is quick to take, and that any draw or new seed changes."""
        return self._key[:2].tobytes(), self._words[:2].tobytes(), self._used, self.sample_kind

    @contextmanager
    def aside(self) -> Iterator[None]:
        """A fresh stream for the length of a block, after which this one goes on untouched."""
        kept, twister = dict(vars(self)), self._bits.state
        self.seed(None)
        try:
            yield
        finally:
            vars(self).update(kept)
            self._bits.state = twister

    def uniforms(self, count: int) -> Array:
        """The next `count` results of R's `runif(1)`."""
        words = self.peek(count)
        self.advance(count)
        return as_uniforms(words)


def _untemper_words(words: Array) -> Array:
    """The twister's state, from the words that it gave."""
    state = words ^ words >> 18
    state ^= state << 15 & 0xEFC60000
    target = state
    for _ in range(4):
        state = target ^ state << 7 & 0x9D2C5680
    return state ^ state >> 11 ^ state >> 22


def as_uniforms(words: Array) -> Array:
    uniforms = words * 2.0**-32
    return uniforms if words.all() else np.maximum(uniforms, SMALLEST_UNIFORM)


STREAM = Stream()


@mirrors("base", "set.seed", in_formula=True, invisible=True, effect="random", hints=("in order",))
def set_seed(
    seed: VectorLike,
    kind: str | None = None,
    normal_kind: str | None = None,
    sample_kind: str | None = None,
) -> None:
    """Start the random stream from `seed`, so that later draws are the same as R's.

    None seeds it from the system. numpy's own generators are not affected. To repeat the samples of
    R before 3.6, give `sample_kind="Rounding"`.
    """
    number = None if seed is None else _read_seed(seed)
    rngkind(kind, normal_kind, sample_kind)
    STREAM.seed(number)


def _read_seed(seed: Any) -> int:
    try:
        number = float(unpack(seed).data[0])
    except (ValueError, IndexError):
        number = np.nan
    if not abs(number) < 2**31:
        raise PyglmrError(f"supplied seed is not a valid integer: {seed!r}")
    return int(number)


@mirrors("base", "RNGkind", in_formula=True, effect="random", hints=("in order",))
def rngkind(
    kind: str | None = None, normal_kind: str | None = None, sample_kind: str | None = None
) -> Array:
    """Choose how `sample` draws, and return the names of the three methods in use until then.

    `sample_kind` is "Rejection", or "Rounding" as in R before 3.6. The only `kind` is
    "Mersenne-Twister", and the only `normal_kind` is "Inversion".
    """
    previous = ["Mersenne-Twister", "Inversion", STREAM.sample_kind]
    for asked, only in zip((kind, normal_kind), previous, strict=False):
        if asked not in (None, "default") and not (asked and only.startswith(asked)):
            raise Unsupported(f"pyglmr has R's default generator only: '{only}', not '{asked}'")
    if kind is not None:
        # Naming a generator, even the one in use, makes R seed it from the next uniform.
        STREAM.seed(int(STREAM.uniforms(1)[0] * (2**32 - 1)))
    if sample_kind is not None:
        chosen = match_arg(sample_kind, ("Rounding", "Rejection", "default"), "sample_kind")
        STREAM.sample_kind = "Rejection" if chosen == "default" else chosen
        if chosen == "Rounding":
            warn("non-uniform 'Rounding' sampler used")
    return np.array(previous, object)


@mirrors(
    "base", "RNGversion", in_formula=True, invisible=True, effect="random", hints=("in order",)
)
def rngversion(vstr: str) -> Array:
    """Use the generators of R version `vstr`, such as "3.5.3"."""
    parts = str(vstr).split(".")
    if len(parts) < 2 or not all(part.isdecimal() for part in parts):
        raise PyglmrError(f"malformed version string: {vstr!r}")
    version = tuple(map(int, parts[:2]))
    if version < (1, 7):
        raise Unsupported("pyglmr has the generators of R 1.7 and later only")
    return rngkind("default", "default", "Rounding" if version < (3, 6) else "Rejection")
