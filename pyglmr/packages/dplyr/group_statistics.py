"""The commonest statistics of many groups at once, with the very digits of `r.sum` and its kin.

Groups of one size are the columns of a matrix. A group whose result needs more of R's rules, as
with NaN, an infinity or no value at all, is left to the function itself.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from pyglmr.base.arithmetic.reductions import SEQUENTIAL_LIMIT, total
from pyglmr.base.vectors.coercion import INTEGER_MAX
from pyglmr.base.vectors.keys import tie_runs
from pyglmr.core.times import time_attributes
from pyglmr.core.vector import Array, Mask, Vector, blank_missing


def _sums(block: Array) -> Array:
    return total(block).astype(np.float64) if block.dtype.kind == "f" else block.sum(0, np.int64)


def _means(block: Array) -> Array:
    if block.dtype.kind != "f":
        return _sums(block) / len(block)
    first = total(block) / len(block)
    return (first + total(block - first) / len(block)).astype(np.float64)


def _variances(block: Array) -> Array:
    block = block.astype(np.float64, copy=False)
    squares = (block - _means(block).astype(np.longdouble)) ** 2
    return (total(squares) / (len(block) - 1)).astype(np.float64)


def _pick_items(block: Array, places: Array) -> Array:
    items = block[places, np.arange(len(places))]
    return items.astype(np.int64) if items.dtype.kind == "b" else items


STATISTICS: dict[str, Callable[[Array], Array]] = {
    "sum": _sums,
    "mean": _means,
    "var": _variances,
    "sd": lambda block: np.sqrt(_variances(block)),
    "min": lambda block: _pick_items(block, block.argmin(0)),
    "max": lambda block: _pick_items(block, block.argmax(0)),
    "any": np.logical_or.reduce,
    "all": np.logical_and.reduce,
}


def count_in_groups(flags: Mask, sizes: Array) -> Array:
    """How many flags are true in each of the groups, which are end to end."""
    counts = np.zeros(len(flags) + 1, np.int64)
    np.cumsum(flags, out=counts[1:])
    return np.diff(counts[sizes.cumsum()], prepend=0)


def _is_supported(name: str, items: Vector) -> bool:
    if name in ("any", "all"):
        return items.kind == "logical"
    is_plain = not time_attributes(items) or name in ("min", "max")
    return is_plain and items.kind in ("logical", "integer", "double")


def _blocks(sizes: Array, wanted: Array) -> Iterator[Array]:
    """The `wanted` groups, in sets of one size that `total` still adds up in R's order."""
    order, starts, ends = tie_runs(sizes[wanted])
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        alike = wanted[order[start:end]]
        step = SEQUENTIAL_LIMIT // sizes[alike[0]]
        yield from (alike[first : first + step] for first in range(0, len(alike), step))


def _find_missing_results(name: str, items: Vector, sizes: Array) -> Mask:
    is_missing = sizes < (2 if name in ("var", "sd") else 0)
    if items.na is not None and name not in ("any", "all"):
        is_missing |= count_in_groups(items.na, sizes) > 0
    return is_missing


def compute_ordinary(name: str, items: Vector, sizes: Array, na_rm: bool) -> tuple[Array, Vector]:
    """The positions of the groups that need no special rule, and the statistic of each."""
    nothing = np.arange(0), Vector(np.zeros(0, bool))
    if not _is_supported(name, items):
        return nothing
    if na_rm and not (known := ~items.missing).all():
        items, sizes = items.take(known), count_in_groups(known, sizes)
    data, is_missing = items.data, _find_missing_results(name, items, sizes)
    is_computed = ~is_missing & (sizes > 0) & (sizes <= SEQUENTIAL_LIMIT)
    if (is_odd := ~np.isfinite(data) if items.kind == "double" else items.missing).any():
        is_computed &= count_in_groups(is_odd, sizes) == 0
    starts, blocks = sizes.cumsum() - sizes, list(_blocks(sizes, np.flatnonzero(is_computed)))
    matrices = (data[starts[one, None] + np.arange(sizes[one[0]])].T for one in blocks)
    # The statistic of zeros gives the missing results their type.
    fillers = STATISTICS[name](np.zeros((2, 1), data.dtype)).repeat(is_missing.sum())
    values = np.concatenate([*map(STATISTICS[name], matrices), fillers])
    numbers = values if name == "sum" else data
    if numbers.dtype.kind == "i" and np.abs(numbers).max(initial=0) > INTEGER_MAX:
        return nothing
    na = np.arange(len(values)) >= len(values) - len(fillers)
    result = Vector(blank_missing(values, na), na, attributes=time_attributes(items))
    return np.concatenate([*blocks, np.flatnonzero(is_missing)]), result
