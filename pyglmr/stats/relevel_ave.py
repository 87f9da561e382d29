"""What stats does with factors: putting their levels in order, and averaging within them."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.apply.lapply import match_fun
from pyglmr.base.apply.tapply import cell_codes, factors_of, find_members, parts_of, tapply
from pyglmr.base.arithmetic.reductions import mean
from pyglmr.base.factors import make_factor, reorder_levels
from pyglmr.base.indexing.replacement import write_items
from pyglmr.base.vectors.coercion import cycle_array, join_vectors, single
from pyglmr.base.vectors.ordering import ordering
from pyglmr.core.argument_types import FunctionLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, suggestion
from pyglmr.core.lists import List
from pyglmr.core.values import pack, unpack


@mirrors("stats", "relevel", in_formula="levels", elementwise="factor")
def relevel(x: VectorLike, ref: str | int) -> Any:
    """The factor with `ref`, a level or its position from 1, as its first level."""
    vector = unpack(x)
    if vector.levels is None:
        raise PyglmrError("'relevel' only for (unordered) factors; make it one with factor()")
    if vector.ordered:
        raise PyglmrError("'relevel' only for unordered factors")
    ref, count = single(ref, "ref"), len(vector.levels)
    if isinstance(ref, str) and ref not in vector.levels:
        hint = suggestion(ref, vector.levels)
        raise PyglmrError(f"'ref' must be an existing level, and {ref!r} is not{hint}")
    first = vector.levels.get_loc(ref) if isinstance(ref, str) else int(ref) - 1
    if not 0 <= first < count:
        raise PyglmrError(f"ref = {first + 1} must be in 1L:{count}")
    return pack(reorder_levels(vector, np.append(first, np.delete(np.arange(count), first))))


@mirrors("stats", "ave")
def ave(x: VectorLike, *args: VectorLike, FUN: FunctionLike = mean) -> Any:
    """Each item of `x` replaced by `FUN` of its group, the groups being those of `args`."""
    vector = unpack(x)
    codes, dim = cell_codes(factors_of(List(args or [np.zeros(len(vector))]), x), len(vector))
    groups = [found for found in find_members(codes, math.prod(dim)) if len(found)]
    results = [unpack(match_fun(FUN)(part)) for part in parts_of(vector, groups)]
    if not groups:
        return x
    spread = [
        one.take(cycle_array(np.arange(len(one)), len(found)))
        for one, found in zip(results, groups, strict=True)
    ]
    return pack(write_items(vector, np.concatenate(groups), join_vectors(spread)))


@mirrors("stats", "reorder", in_formula=True)
def reorder(
    x: VectorLike,
    X: VectorLike,
    FUN: FunctionLike = mean,
    *args: Any,
    decreasing: bool = False,
    **kwargs: Any,
) -> Any:
    """The factor `x`, with its levels in the order of `FUN` of `X` in each."""
    vector = make_factor(x)
    scores = unpack(tapply(X, vector, FUN, *args, **kwargs))
    result = reorder_levels(vector, ordering([scores], decreasing))
    return pack(replace(result, attributes={"scores": pack(scores)}))
