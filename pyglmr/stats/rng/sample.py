"""R's `sample`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.arithmetic.scalars import NUMBERS, is_plain_doubles
from pyglmr.base.vectors.containers import element
from pyglmr.core.argument_types import RValue, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.values import as_frame, as_list, is_atomic, is_frame, is_list, pack, unpack
from pyglmr.core.vector import Array, Integer, Vector
from pyglmr.stats.rng import indices, single, weighted


@mirrors("base", "sample", in_formula=True, effect="random", hints=("in order",))
def sample(
    x: RValue, size: VectorLike = None, replace: bool = False, prob: VectorLike = None
) -> Any:
    """Draw `size` items of `x` at random, or shuffle them all. One number stands for 1 to `x`.

    `replace` allows repeats, and `prob` weighs the items. From a data frame it draws columns, as R
    does. After `set_seed`, the draws are those that R makes.
    """
    if prob is None and (drawn := _draw_one(x, size)) is not None:
        return drawn
    if is_plain_doubles(x) and x.ndim == 1:
        numbers = x[draw_positions(len(x), size, replace, prob)]
        return numbers.item() if len(numbers) == 1 else numbers
    if is_frame(x):
        table = as_frame(x)
        return table.iloc[:, draw_positions(table.shape[1], size, replace, prob)]
    if is_list(x):
        items = as_list(x)
        chosen = draw_positions(len(items), size, replace, prob).tolist()
        return List([items[i] for i in chosen], items.names and [items.names[i] for i in chosen])
    vector = unpack(x)
    is_number = vector.kind in ("integer", "double") and "class" not in vector.attributes
    if len(vector) == 1 and is_number and 1 <= vector.floats()[0] < np.inf:
        return sample_int(x, size, replace, prob)
    return _pack_sample(vector.take(draw_positions(len(vector), size, replace, prob)))


@mirrors("base", "sample.int", in_formula=True, effect="random", hints=("in order",))
def sample_int(
    n: VectorLike, size: VectorLike = None, replace: bool = False, prob: VectorLike = None
) -> Any:
    """Draw `size` integers from 1 to `n`, or shuffle them all. See `sample` for the options."""
    count = _read_count(n, "invalid first argument")
    drawn = draw_positions(count, size, replace, prob) + 1
    return _pack_sample(Vector(drawn if count < 2**31 else drawn.astype(float)))


def _draw_one(x: Any, size: Any) -> Any:
    """`sample(x, 1)` for a whole number or a plain vector; else None."""
    if type(x) in (int, Integer):
        position = single.draw_position(int(x), size)
        return None if position is None else Integer(position + 1)
    is_plain = type(x) in (list, range) or (type(x) is np.ndarray and x.ndim == 1)
    if not (is_plain and len(x) > 1 and is_atomic(x)):
        return None
    position = single.draw_position(len(x), size)
    return None if position is None else element(unpack(x), position)


def _pack_sample(vector: Vector) -> Any:
    return pack(replace(vector, scalar=True) if len(vector) == 1 else vector)


def _read_count(value: Any, complaint: str) -> float:
    if type(value) not in NUMBERS:
        vector = unpack(value)
        value = vector.floats()[0] if len(vector) == 1 and vector.kind != "character" else np.nan
    if not 0 <= value <= 4.5e15:
        raise PyglmrError(f"{complaint}: it must be one number, 0 or more")
    return float(value)


def draw_positions(n: float, size: Any = None, replace: bool = False, prob: Any = None) -> Array:
    """R's `sample.int(n, size, replace, prob) - 1`, always as an array."""
    asked = n if size is None else _read_count(size, "invalid 'size' argument")
    count, whole = int(asked), int(n)
    if count and not whole:
        raise PyglmrError("invalid first argument: there is nothing to draw from")
    if count > whole and not replace:
        raise PyglmrError(
            "cannot take a sample larger than the population when 'replace = FALSE': "
            f"{count} out of {whole}"
        )
    if prob is not None:
        weights = _normalise_probabilities(prob, whole, 1 if replace else count)
        draw = weighted.with_replacement if replace else weighted.without_replacement
        return draw(weights, count)
    if replace:
        return indices.with_replacement(whole, count)
    if n > 1e7 and asked <= n / 2:
        return indices.draw_skipping_repeats(whole, count)
    return indices.without_replacement(whole, count)


def _normalise_probabilities(prob: Any, n: int, needed: int) -> Array:
    vector = unpack(prob)
    if len(vector) != n or vector.kind == "character":
        raise PyglmrError(f"incorrect number of probabilities: {n} numbers are needed")
    weights = vector.floats()
    for wrong, complaint in (
        (~np.isfinite(weights), "NA in probability vector"),
        (weights < 0, "negative probability"),
    ):
        if wrong.any():
            raise PyglmrError(f"{complaint}, at position {wrong.argmax() + 1}")
    if np.count_nonzero(weights) < max(needed, 1):
        raise PyglmrError("too few positive probabilities")
    return weights / weights.cumsum()[-1]
