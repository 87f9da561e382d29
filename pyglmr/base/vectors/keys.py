"""Items as numbers that sort or match as R's values do."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pyglmr.core.collation import sort_key
from pyglmr.core.vector import Array, Vector


def collation_order(texts: Array) -> Array:
    """The 0-based positions that put texts in R's order."""
    keys = [sort_key(text) for text in texts]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)


def inverse(order: Array) -> Array:
    """Where each item goes, given which item comes at each place."""
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order))
    return places


def sort_keys(vector: Vector) -> Array:
    """Numbers in the order of the items. Those of missing items mean nothing."""
    if vector.kind != "character":
        return vector.data.view(np.int8) if vector.kind == "logical" else vector.data
    codes, distinct = pd.factorize(vector.data)
    return inverse(collation_order(distinct))[codes]


def identities(vector: Vector) -> Array:
    """A number from 0 for each distinct item, by first appearance. NA and NaN are two items."""
    if vector.na is None:
        return pd.factorize(vector.data, use_na_sentinel=False)[0]
    return pd.factorize(np.where(vector.na, -2, pd.factorize(vector.data)[0]))[0]


def row_identities(columns: Sequence[Vector]) -> Array:
    """A number from 0 for each distinct row of several vectors, by first appearance."""
    codes = identities(columns[0])
    for column in columns[1:]:
        if len(codes) and codes[-1] == len(codes) - 1:
            break  # The rows are all distinct already.
        more = identities(column)
        codes = pd.factorize(codes * (more.max(initial=0) + 1) + more)[0]
    return codes


def first_appearances(codes: Array) -> Array:
    """Whether each of `identities` is the first of its value."""
    first = np.ones(len(codes), bool)
    first[1:] = codes[1:] > np.maximum.accumulate(codes)[:-1]
    return first


def stable_order(keys: Array) -> Array:
    """`argsort` that keeps ties in place, by the quickest way for the keys."""
    if keys.dtype.kind == "i" and len(keys):
        low = int(keys.min())
        span, bits = int(keys.max()) - low, len(keys).bit_length()
        if span < 2**16:
            # numpy sorts 16-bit integers by radix.
            return (keys.astype(np.int64) - low).astype(np.uint16).argsort(kind="stable")
        if span.bit_length() + bits < 63:
            return np.sort((keys - low) << bits | np.arange(len(keys))) & (2**bits - 1)
    if len(keys) < 1000 or keys.dtype != np.float64:
        return keys.argsort(kind="stable")
    # numpy sorts integers several times faster than it ranks doubles. So the doubles become
    # integers of the same order, whose last bits give way to their positions.
    whole, low_bits = (keys + 0.0).view(np.int64), 2 ** len(keys).bit_length() - 1
    whole ^= (whole >> 63) & (2**63 - 1)
    whole &= ~low_bits
    whole |= np.arange(len(keys))
    whole.sort()
    order = whole & low_bits
    ranked = keys.take(order)
    # Only neighbours that differ in those last bits can still be out of order.
    return order if (ranked[:-1] <= ranked[1:]).all() else order[ranked.argsort(kind="stable")]


def tie_runs(keys: Array) -> tuple[Array, Array, Array]:
    """The order of the keys, and where each run of equal ones starts and ends in it."""
    order = stable_order(keys)
    ranked = keys[order]
    starts = np.flatnonzero(np.append(True, ranked[1:] != ranked[:-1])[: len(keys)])
    return order, starts, np.append(starts[1:], len(keys))[: len(starts)]


def average_ranks(keys: Array) -> Array:
    """Ranks from 1, which ties share."""
    order, starts, ends = tie_runs(keys)
    ranks = np.empty(len(keys))
    ranks[order] = ((starts + ends + 1) / 2).repeat(ends - starts)
    return ranks
