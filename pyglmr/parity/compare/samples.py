"""Long vectors as recordings of format 1 hold them: a sample, and an `Abstract` of the rest."""

from __future__ import annotations

import hashlib
from dataclasses import replace

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.parity.compare import tolerance
from pyglmr.parity.values import Abstract, Value

SAMPLE_SIZE = 2_000
BLOCKS = 256


def sample_positions(length: int) -> Array:
    # RandomState's stream is frozen, which the newer generators' is not.
    return np.sort(np.random.RandomState(0).randint(0, length, SAMPLE_SIZE, np.int64))


def take_sample(value: Value) -> Value:
    kept = sample_positions(value.length)
    na = None if value.na is None else value.na[kept]
    return replace(value, data=value.data[kept], na=na, abstract=_abstract(value))


def is_same_abstract(r: Abstract, sample: Value) -> bool:
    python = sample.abstract
    if python is None or r.gaps != python.gaps or len({r.exact, python.exact} - {""}) > 1:
        return False
    if not len(r.sums) or not len(python.sums):
        return True
    errors = tolerance.errors(r.sums, python.sums, np.tile(r.sums[BLOCKS:], 2))
    return bool(errors.max() <= tolerance.TOLERANCE)


def _abstract(value: Value) -> Abstract:
    data = value.data
    gaps = np.zeros(0, np.int64) if value.na is None else np.flatnonzero(value.na)
    if value.kind == "character":
        exact = "\0".join(data.tolist()).encode(errors="replace")
        return Abstract(len(data), _digest(gaps.tobytes()), _digest(exact), np.zeros(0))
    signs = np.zeros(len(gaps))
    if value.kind == "double":
        gaps = np.flatnonzero(~np.isfinite(data))
        signs = np.sign(np.nan_to_num(data[gaps]))
    finite = (part[np.isfinite(part)].astype(np.float64) for part in np.array_split(data, BLOCKS))
    sums = np.array([(block.sum(), np.abs(block).sum()) for block in finite]).ravel("F")
    whole = "" if value.kind == "double" else _digest(data.astype("<i8").tobytes())
    return Abstract(len(data), _digest((gaps * 3 + signs).astype("<i8").tobytes()), whole, sums)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
