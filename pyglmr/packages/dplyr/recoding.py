"""dplyr's functions that test, choose and replace the items of vectors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import NAType

from pyglmr.base.arithmetic.operators import and_, greater_equal, less_equal
from pyglmr.base.factors import factor, set_levels
from pyglmr.base.vectors.coercion import (
    bare,
    coerce,
    on_rows,
    pick_items,
    refuse_null,
    strings,
    texts,
)
from pyglmr.base.vectors.containers import Named, arguments
from pyglmr.base.vectors.names_dims import NROW
from pyglmr.base.vectors.sets import distinct, is_in, lookup
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Integer, Vector
from pyglmr.packages.vctrs import combine_vectors, common_size, recycle_single
from pyglmr.printing.items import is_time


def _condition(value: Any, name: str) -> Vector:
    if (flags := unpack(value)).kind != "logical":
        raise PyglmrError(f"`{name}` must be a logical vector, not a {flags.kind} vector.")
    return flags


def _pick_items(values: Sequence[Any], which: Array) -> Vector:
    """For each place, the item there of the value that `which` numbers."""
    count = len(which)
    parts = [bare(unpack(v)) if NROW(v) == 1 else recycle_single(v, count, "value") for v in values]
    lengths = np.array([len(part) for part in parts])
    offsets = (lengths.cumsum() - lengths)[which]
    return combine_vectors(parts).take(offsets + np.arange(count) * (lengths > 1)[which])


@mirrors("dplyr", "if_else", in_formula=True)
def if_else(
    condition: VectorLike, true: VectorLike, false: VectorLike, missing: VectorLike | NAType = pd.NA
) -> Any:
    """Take each item from `true`, `false` or `missing`, as `condition` is true, false or NA.

    Unlike `ifelse`, it keeps factors and dates, and refuses to mix text with numbers.
    """
    flags = _condition(condition, "condition")
    result = _pick_items((false, true, missing), flags.data + 2 * flags.missing)
    return pack(replace(result, index=flags.index, column=flags.column, scalar=flags.scalar))


@mirrors("dplyr", "case_when", in_formula="rowwise")
def case_when(*cases: tuple[Any, Any], default: VectorLike | NAType = pd.NA) -> Any:
    """Take each item from the first `(condition, value)` pair that holds, or from `default`."""
    if not cases or not all(isinstance(case, tuple | list) and len(case) == 2 for case in cases):
        raise PyglmrError("case_when takes pairs: (condition, value)")
    tests = [_condition(test, f"..{number}") for number, (test, _) in enumerate(cases, 1)]
    values = [*(value for _, value in cases), default]
    count = common_size((*tests, *values))
    holds = [recycle_single(test, count, "condition").data for test in tests]
    result = pack(_pick_items(values, np.select(holds, range(len(cases)), len(cases))))
    return on_rows(result, *(test for test, _ in cases))


@mirrors("dplyr", "case_match", "recode_values", in_formula="rowwise")
def case_match(
    x: VectorLike, /, *cases: tuple[Any, Any], default: VectorLike | NAType = pd.NA
) -> Any:
    """Take each item from the first `(values, result)` pair whose values hold that of `x`.

    Where none does, it comes from `default`.
    """
    if not cases or not all(isinstance(case, tuple | list) and len(case) == 2 for case in cases):
        raise PyglmrError("case_match takes pairs: (values, result)")
    items = bare(unpack(x))
    # dplyr compares no text with numbers.
    combine_vectors([items.take(np.arange(0)), *(bare(unpack(old)) for old, _ in cases)])
    result = case_when(*((is_in(items, old), new) for old, new in cases), default=default)
    return on_rows(result, x)


@mirrors("dplyr", "n_distinct", in_formula=True, returns="count")
def n_distinct(x: VectorLike, *, na_rm: bool = False) -> Integer:
    """Count the distinct values. NA counts as one, unless `na_rm`."""
    found = distinct(unpack(x))
    return Integer(len(found) - found.missing.sum() if na_rm else len(found))


@mirrors("dplyr", "coalesce", in_formula=True)
def coalesce(*args: VectorLike) -> Any:
    """Take at each position the first of the vectors' values that is not missing."""
    count = common_size(args)
    known = [~recycle_single(value, count, "value").missing for value in args]
    return on_rows(pack(_pick_items(args, np.select(known, range(len(args)), 0))), *args)


@mirrors("dplyr", "between", in_formula=True)
def between(x: VectorLike, left: VectorLike, right: VectorLike) -> Any:
    """Tell whether each item lies from `left` to `right`, both included."""
    refuse_null(x, "`x` must be a vector, not `NULL`")
    if not is_time(unpack(x)):
        # dplyr compares no text with numbers.
        combine_vectors([bare(unpack(one)) for one in (x, left, right)])
    return and_(greater_equal(x, left), less_equal(x, right))


@mirrors("dplyr", "recode", in_formula=True, dots="labels")
def recode(x: VectorLike, /, *args: Named, default: VectorLike = None, **kwargs: VectorLike) -> Any:
    """Replace values or levels by name, as in `recode(x, old="new")`.

    Other values become `default`. With none, they stay if their type fits, and else become NA.
    """
    vector, new = unpack(x), arguments(args, kwargs)
    if not new.names or "" in new.names:
        raise Unsupported("recode by position; name each value that is replaced")
    if vector.levels is not None:
        labels = recode(texts(vector.levels), *args, default=default, **kwargs)
        return (
            set_levels(x, labels)
            if unpack(labels).kind == "character"
            else pack(pick_items(unpack(labels), vector.data))
        )
    which = lookup(vector, coerce(unpack(new.names), vector.kind))
    left = (which < 0) & ~vector.missing
    if default is None and (unpack(new[0]).kind == "character") == (vector.kind == "character"):
        default = bare(vector)
    elif default is None and left.any():
        warn(
            "Unreplaced values treated as NA as `.x` is not compatible.\n"
            "Please specify replacements exhaustively or supply `.default`."
        )
    values = [*new, pd.NA if default is None else default, pd.NA]
    return pack(
        _pick_items(values, np.select([left, vector.missing], [len(new), len(new) + 1], which))
    )


@mirrors("dplyr", "recode_factor", in_formula=True, returns="classed", dots="labels")
def recode_factor(
    x: VectorLike,
    /,
    *args: Named,
    default: VectorLike = None,
    ordered: bool = False,
    **kwargs: VectorLike,
) -> Any:
    """Recode as `recode` does, into a factor whose levels follow the order of the replacements."""
    recoded = recode(x, *args, default=default, **kwargs)
    vector = unpack(recoded)
    given = [text for one in (*arguments(args, kwargs), default) for text in strings(one)]
    held = (
        texts(vector.levels) if vector.levels is not None else strings(vector.take(~vector.missing))
    )
    levels = [text for text in dict.fromkeys([*given, *held]) if text in held]
    return factor(recoded, levels=levels, ordered=ordered)


@mirrors("dplyr", "na_if")
def na_if(x: VectorLike, y: VectorLike) -> Any:
    """Replace by NA the items of `x` that equal the single value `y`."""
    vector, value = unpack(x), unpack(y)
    if len(value) != 1:
        raise Unsupported("na_if with several values")
    if (vector.kind in ("character", "factor")) != (value.kind == "character"):
        raise PyglmrError("Can't convert `y` to match type of `x`.")
    places = np.where(lookup(vector, value) == 0, -1, np.arange(len(vector)))
    return pack(replace(pick_items(bare(vector), places), index=vector.index, column=vector.column))
