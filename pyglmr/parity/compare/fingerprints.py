"""Fingerprints: what a recording keeps of the items that the script did not show.

Items are taken in blocks of up to 256. Text, logicals and whole numbers leave a digest of each
block. Other numbers cannot, since they may differ by rounding. They leave two weighted sums of
asinh(x / scale), in which a change of x counts by its size relative to x, as the tolerance does.
"""

from __future__ import annotations

import hashlib
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from pyglmr.core.vector import Array, Mask
from pyglmr.parity.compare import tolerance
from pyglmr.parity.values import Fingerprint, Value

BLOCK = 256
# So many blocks stay in the processor's cache while their sums are taken.
_BLOCKS_AT_ONCE = 48
# RandomState's stream is frozen, which the newer generators' is not. No weight is near zero, so no
# item can change unseen; they all differ, so no two can change places.
_DRAWS = np.random.RandomState(0).uniform(-1, 1, (2, BLOCK))
_WEIGHTS = _DRAWS + np.sign(_DRAWS)
# Errors within the tolerance add up to less than this many standard deviations.
_DEVIATIONS = 5
# The sums keep a hundredth of the tolerance, and no more of the data than that.
_SUM_UNIT = 2.0**-34
_DECIMAL = re.compile(r"-?(?<![\d.])(?=[\d.]{12})\d+\.\d+(?:e[-+]\d+)?")
_MISSING_TEXT = "\x01"


@dataclass(frozen=True, slots=True)
class Match:
    """How a vector compares with a fingerprint."""

    # The positions of the first block that differs, or None.
    block: range | None = None
    # The typical relative error of an item, in the worst block.
    error: float = 0.0


def take_fingerprint(value: Value, scales: Array | float = 0.0) -> Fingerprint:
    """`scales` is the tolerance's scale for each item."""
    if value.kind == "character":
        digests, numbers = _text_digests(value)
        spelled = (
            take_fingerprint(Value("double", numbers), np.max(scales)) if len(numbers) else None
        )
        return Fingerprint(value.length, digests, spelled=spelled)
    numbers, starts = value.floats(), _starts(value.length)
    if value.kind != "double":
        return Fingerprint(value.length, _digests(numbers, starts))
    block_scales = np.maximum.reduceat(np.broadcast_to(scales, numbers.shape), starts)
    block_scales = tolerance.blur_scales(np.fmax(block_scales, tolerance.LEAST_SCALE))
    is_special = ~np.isfinite(numbers)
    is_whole = np.logical_and.reduceat(tolerance.is_whole(numbers) | is_special, starts)
    exact = np.where(_spread(is_whole, value.length) | is_special, numbers, 0.0)
    sums = np.round(_sums(numbers, block_scales) / _SUM_UNIT) * _SUM_UNIT
    sums[:, is_whole] = np.nan
    return Fingerprint(value.length, _digests(exact, starts), block_scales, sums.ravel())


def match(fingerprint: Fingerprint, value: Value, allowed: float = tolerance.TOLERANCE) -> Match:
    """Compare a vector with a fingerprint of the same length."""
    length = fingerprint.length
    starts, error = _starts(length), 0.0
    if value.kind == "character":
        digests, numbers = _text_digests(value)
        differs = digests != fingerprint.digests
        spelled = fingerprint.spelled
        if spelled and not differs.any() and match(spelled, Value("double", numbers)).block:
            return Match(range(length))
    elif not len(fingerprint.scales):
        differs = _digests(value.floats(), starts) != fingerprint.digests
    else:
        differs, error = _match_doubles(fingerprint, value.floats(), allowed)
    if not differs.any():
        return Match(None, error)
    first = int(differs.argmax())
    return Match(range(starts[first], [*starts, length][first + 1]), error)


def find_least_tolerance(fingerprint: Fingerprint, value: Value) -> float:
    """The least power of ten under which a vector matches, or infinity."""
    powers = (10.0**power for power in range(-8, 0))
    return next((one for one in powers if not match(fingerprint, value, one).block), np.inf)


def slack(fingerprint: Fingerprint, numbers: Array, allowed: float) -> Array:
    """How far each of R's items may be from `numbers`, which match the fingerprint."""
    if not len(fingerprint.scales):
        return np.zeros(len(numbers))
    return allowed * np.fmax(np.abs(numbers), _spread(fingerprint.scales, len(numbers)))


def _match_doubles(fingerprint: Fingerprint, numbers: Array, allowed: float) -> tuple[Mask, float]:
    starts, recorded = _starts(len(numbers)), fingerprint.sums.reshape(2, -1)
    is_whole = np.isnan(recorded[0])
    with np.errstate(invalid="ignore"):
        rounded = np.round(numbers)
        is_near = np.abs(numbers - rounded) <= slack(fingerprint, numbers, allowed)
    exact = np.where(_spread(is_whole, len(numbers)), np.where(is_near, rounded, numbers), 0.0)
    exact = np.where(np.isfinite(numbers), exact, numbers)
    gaps = np.nan_to_num(np.abs(_sums(numbers, fingerprint.scales) - recorded))
    sizes = np.diff(starts, append=len(numbers)) - 1
    most = np.cumsum(np.abs(_WEIGHTS), axis=1)[:, sizes]
    typical = np.sqrt(np.cumsum(_WEIGHTS**2, axis=1))[:, sizes]
    beyond = gaps > allowed * np.minimum(most, _DEVIATIONS * typical) + _SUM_UNIT
    error = float((np.fmax(gaps, _SUM_UNIT * ~is_whole) / typical).max())
    return beyond.any(axis=0) | (_digests(exact, starts) != fingerprint.digests), error


def _starts(length: int) -> Array:
    """Blocks are of one size, give or take an item: a short last one could be guessed."""
    count = -(-length // BLOCK)
    return np.arange(count, dtype=np.int64) * length // count


def _spread(by_block: Array, length: int) -> Array:
    return np.repeat(by_block, np.diff(_starts(length), append=length))


def _sums(numbers: Array, block_scales: Array) -> Array:
    starts = _starts(len(numbers))
    lengths, sums = np.diff(starts, append=len(numbers)), np.empty((2, len(starts)))
    for first in range(0, len(starts), _BLOCKS_AT_ONCE):
        some = slice(first, first + _BLOCKS_AT_ONCE)
        # One block in each row. A zero, which pads the shorter ones, adds nothing to the sums.
        is_item = np.arange(BLOCK) < lengths[some, None]
        items = numbers[starts[first] :][: lengths[some].sum()]
        grid = np.zeros(is_item.shape)
        grid[is_item] = np.where(np.isfinite(items), items, 0.0)
        sums[:, some] = np.einsum("ij,kj->ik", _WEIGHTS, _asinh(grid, block_scales[some, None]))
    return sums


def _asinh(numbers: Array, scales: Array) -> Array:
    """asinh(numbers / scales), written so that a tiny scale cannot overflow."""
    sizes = np.abs(numbers)
    larger = np.maximum(sizes, scales)
    # `hypot` takes several times as long. Under 1e-10, the ratio's square is lost beside 1.
    ratio = np.maximum(np.minimum(sizes, scales), larger * 1e-10) / larger
    lengths = sizes / 4 + larger / 4 * np.sqrt(1 + ratio * ratio)
    return np.copysign(np.log(lengths) - np.log(scales / 4), numbers)


def _blocks(starts: Array, length: int) -> Iterator[slice]:
    return itertools.starmap(slice, itertools.pairwise([*starts.tolist(), length]))


def _digest_each(contents: Iterable[bytes | memoryview]) -> Array:
    digests = b"".join([hashlib.sha256(content).digest()[:8] for content in contents])
    return np.frombuffer(digests, "<i8")


def _digests(numbers: Array, starts: Array) -> Array:
    # R's NA is a signalling NaN, of which numpy would warn.
    with np.errstate(invalid="ignore"):
        is_blank = not numbers.any()
    if is_blank:
        # So it is for most doubles, of which only the sums tell. Their blocks have two lengths.
        lengths, places = np.unique(np.diff(starts, append=len(numbers)), return_inverse=True)
        return _digest_each(bytes(8 * length) for length in lengths.tolist())[places]
    # Adding 0.0 turns -0.0 into 0.0, and NaN has many bit patterns.
    with np.errstate(invalid="ignore"):
        plain = (numbers + 0.0).astype("<f8", copy=False)
    plain[np.isnan(plain)] = np.nan
    items = plain.data
    return _digest_each(items[block] for block in _blocks(starts, len(numbers)))


def _text_digests(value: Value) -> tuple[Array, Array]:
    """The digest of each block, and apart from them the numbers that are written out in full."""
    numbers: list[float] = []

    def set_aside(found: re.Match[str]) -> str:
        # 0.299999999999999 is 0.3 but for rounding, and must leave the same text.
        short = f"{float(found[0]):.13g}"
        if not tolerance.is_written_in_full(short):
            return short if tolerance.is_written_in_full(found[0]) else found[0]
        numbers.append(float(found[0]))
        return "\x02"

    texts = value.data if value.na is None else np.where(value.na, _MISSING_TEXT, value.data)
    blocks = (
        "\0".join(texts[block].tolist()) for block in _blocks(_starts(len(texts)), len(texts))
    )
    plain = (_DECIMAL.sub(set_aside, text) if "." in text else text for text in blocks)
    digests = _digest_each(text.encode(errors="replace") for text in plain)
    return digests, np.array(numbers)
