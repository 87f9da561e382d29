"""Values split by groups, and summaries of each group."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import NAType

from pyglmr.base.apply.lapply import bind_arguments
from pyglmr.base.factors import cross_factors, drop_unused_levels, make_factor
from pyglmr.base.indexing.frames import take_rows
from pyglmr.base.indexing.replacement import write_items
from pyglmr.base.vectors.coercion import bare, cycle_array, join_vectors, refuse_null, texts
from pyglmr.base.vectors.combining import take_items
from pyglmr.base.vectors.containers import entries, is_recursive
from pyglmr.base.vectors.keys import stable_order
from pyglmr.base.vectors.names_dims import NROW, length, tidy_axes
from pyglmr.core.argument_types import FunctionLike, RValue, Scalar
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.lists import List
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import as_frame, is_atomic, is_frame, pack, unpack
from pyglmr.core.vector import Array, Vector


def find_members(codes: Array, count: int) -> list[Array]:
    """The 0-based positions in each of `count` groups. A code of -1 is in none."""
    order = stable_order(codes)
    ends = np.bincount(codes.astype(np.intp) + 1, minlength=count + 1).cumsum().tolist()
    return [order[start:end] for start, end in pairwise(ends)]


def factors_of(by: Any, grouped: Any = None) -> list[Vector]:
    """The factors that `by` holds, which must not have the rows of `grouped` in another order."""
    keys = entries(by) if is_recursive(by) else [by]
    refuse_reordered({"x": grouped} | {f"group {i}": key for i, key in enumerate(keys, 1)})
    return [make_factor(key) for key in keys]


def parts_of(x: Any, groups: Sequence[Array]) -> list[Any]:
    if is_frame(x):
        table = as_frame(x)
        return [take_rows(table, found) for found in groups]
    if is_recursive(x):
        return [take_items(x, found) for found in groups]
    vector = unpack(x)
    if (
        vector.na is None
        and vector.names is None
        and vector.levels is None
        and not vector.attributes
    ):
        return [vector.data.take(found) for found in groups]
    vector = replace(bare(vector), index=vector.names)
    return [pack(vector.take(found)) for found in groups]


def _count_items(x: Any) -> int:
    return NROW(x) if is_frame(x) else length(x)


@mirrors("base", "split", in_formula=True, returns="list", hints=("in order",))
def split(x: RValue, f: RValue, drop: bool = False, sep: str = ".") -> List:
    """A vector's items, or a frame's rows, for each level of `f`."""
    refuse_null(x, "first argument must be a vector")
    factors = factors_of(f, x)
    groups = factors[0] if len(factors) == 1 else cross_factors(factors, sep)
    groups, count = drop_unused_levels(groups) if drop else groups, _count_items(x)
    if count and not len(groups):
        raise PyglmrError("group length is 0 but data length > 0")
    if len(groups) and count % len(groups):
        warn("data length is not a multiple of split variable")
    levels = texts(groups.levels)
    return List(parts_of(x, find_members(cycle_array(groups.data, count), len(levels))), levels)


def cell_codes(factors: Sequence[Vector], count: int) -> tuple[Array, tuple[int, ...]]:
    """Each item's cell in the table of the factors, or -1, and that table's dimensions."""
    if any(len(factor) != count for factor in factors):
        counts = ", ".join(str(len(factor)) for factor in factors)
        raise PyglmrError(
            f"arguments must have same length: {count} values, and {counts} to group by"
        )
    dim = tuple(len(texts(factor.levels)) for factor in factors)
    if len(factors) == 1:
        return factors[0].data, dim
    codes = (
        np.ravel_multi_index([factor.data for factor in factors], dim, "clip", "F")
        if count
        else np.arange(0)
    )
    return np.where(np.logical_or.reduce([factor.missing for factor in factors]), -1, codes), dim


@mirrors("base", "tapply", dots="passed on")
def tapply(
    X: RValue,
    INDEX: RValue,
    FUN: FunctionLike,
    *args: Any,
    default: Scalar | NAType = pd.NA,
    simplify: bool = True,
    **kwargs: Any,
) -> Any:
    """An array of `FUN` of the items in each cell of the factors; `default` in an empty cell."""
    factors = factors_of(INDEX, X)
    codes, dim = cell_codes(factors, _count_items(X))
    groups = find_members(codes, math.prod(dim))
    filled = [place for place, found in enumerate(groups) if len(found)]
    results = [
        *map(bind_arguments(FUN, args, kwargs), parts_of(X, [groups[place] for place in filled]))
    ]
    doubles = bool(results) and all(type(one) is float for one in results)
    if not (simplify and (doubles or all(is_atomic(one) and length(one) == 1 for one in results))):
        if len(dim) > 1:
            raise Unsupported("an array of lists, from results that are not single values")
        by_place = dict(zip(filled, results, strict=True))
        return List(map(by_place.get, range(dim[0])), texts(factors[0].levels))
    values = replace(
        unpack(results) if doubles else join_vectors([*map(unpack, results)]), attributes={}
    )
    cells = write_items(
        unpack(default).take(np.zeros(len(groups), np.intp)), np.array(filled, np.intp), values
    )
    titles: Any = (entries(INDEX).names if is_recursive(INDEX) else None) or [None] * len(dim)
    labels = [pd.Index(one.levels, name=title) for one, title in zip(factors, titles, strict=True)]
    return pack(replace(cells, dim=dim, dimnames=tidy_axes(labels)))
