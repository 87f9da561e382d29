"""dplyr's functions of vectors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.arithmetic.operators import and_, greater_equal, less_equal
from pyglmr.base.factors import set_levels
from pyglmr.base.frames.groups import code_point_order
from pyglmr.base.vectors.coercion import (
    axis,
    bare,
    coerce,
    on_rows,
    picked,
    refuse_null,
    size,
    texts,
)
from pyglmr.base.vectors.containers import arguments
from pyglmr.base.vectors.names_dims import NROW
from pyglmr.base.vectors.ordering import ordering
from pyglmr.base.vectors.sets import distinct, lookup
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Integer, Vector
from pyglmr.packages.tibble import combined, common_size, filled
from pyglmr.printing.items import is_time


def _condition(value: Any, name: str) -> Vector:
    if (flags := unpack(value)).kind != "logical":
        raise PyglmrError(f"`{name}` must be a logical vector, not a {flags.kind} vector.")
    return flags


def _picked_from(values: Sequence[Any], which: Array) -> Vector:
    """For each place, the item there of the value that `which` numbers."""
    count = len(which)
    parts = [bare(unpack(v)) if NROW(v) == 1 else filled(v, count, "value") for v in values]
    lengths = np.array([len(part) for part in parts])
    offsets = (lengths.cumsum() - lengths)[which]
    return combined(parts).take(offsets + np.arange(count) * (lengths > 1)[which])


@mirrors("dplyr", "lag", in_formula=True)
def lag(x: Any, n: int = 1, default: Any = None) -> Any:
    """Each item's `n`th predecessor, or `default` where there is none."""
    refuse_null(x, "`x` must be a vector, not `NULL`")
    vector, by = unpack(x), size(n, "n")
    both = combined([bare(vector), filled(pd.NA if default is None else default, 1, "default")])
    places = np.maximum(np.arange(len(vector)) - by, -1)
    names = (
        vector.index if vector.names is None else axis(np.append(texts(vector.names), "")[places])
    )
    return pack(replace(both.take(places), index=names, column=vector.column))


@mirrors("dplyr", "if_else", in_formula=True)
def if_else(condition: Any, true: Any, false: Any, missing: Any = pd.NA) -> Any:
    """Like `ifelse`, but it keeps factors and dates, and refuses to mix text with numbers."""
    flags = _condition(condition, "condition")
    result = _picked_from((false, true, missing), flags.data + 2 * flags.missing)
    return pack(replace(result, index=flags.index, column=flags.column, scalar=flags.scalar))


@mirrors("dplyr", "case_when", in_formula="rowwise")
def case_when(*cases: tuple[Any, Any], default: Any = pd.NA) -> Any:
    """The value of the first `(condition, value)` pair whose condition holds."""
    if not cases or not all(isinstance(case, tuple | list) and len(case) == 2 for case in cases):
        raise PyglmrError("case_when takes pairs: (condition, value)")
    tests = [_condition(test, f"..{number}") for number, (test, _) in enumerate(cases, 1)]
    values = [*(value for _, value in cases), default]
    count = common_size((*tests, *values))
    holds = [filled(test, count, "condition").data for test in tests]
    result = pack(_picked_from(values, np.select(holds, range(len(cases)), len(cases))))
    return on_rows(result, *(test for test, _ in cases))


@mirrors("dplyr", "n_distinct", in_formula=True, returns="count")
def n_distinct(x: Any, *, na_rm: bool = False) -> Integer:
    found = distinct(unpack(x))
    return Integer(len(found) - na_rm * found.missing.sum())


@mirrors("dplyr", "ntile", in_formula=True)
def ntile(x: Any, n: Any) -> Any:
    """`n` groups by rank, whose sizes differ by one at most. The larger come first."""
    refuse_null(x, "`x` must be a vector, not `NULL`")
    vector, n = code_point_order(unpack(x)), size(n, "n")
    if not n:
        raise PyglmrError("`n` must be positive.")
    order = ordering([vector], na_last=pd.NA)
    small, extra = divmod(len(order), n)
    tiles = np.zeros(len(vector), np.int64)
    tiles[order] = np.arange(1, n + 1).repeat(small + (np.arange(n) < extra))
    return on_rows(pack(Vector(tiles, vector.missing)), x)


@mirrors("dplyr", "coalesce", in_formula=True)
def coalesce(*args: Any) -> Any:
    """At each place, the first value that is not missing."""
    count = common_size(args)
    known = [~filled(value, count, "value").missing for value in args]
    return on_rows(pack(_picked_from(args, np.select(known, range(len(args)), 0))), *args)


@mirrors("dplyr", "between", in_formula=True)
def between(x: Any, left: Any, right: Any) -> Any:
    refuse_null(x, "`x` must be a vector, not `NULL`")
    if not is_time(unpack(x)):
        # dplyr compares no text with numbers.
        combined([bare(unpack(one)) for one in (x, left, right)])
    return and_(greater_equal(x, left), less_equal(x, right))


@mirrors("dplyr", "recode", in_formula=True, dots="labels")
def recode(x: Any, /, *args: Any, default: Any = None, **kwargs: Any) -> Any:
    """`recode(x, old="new")`. With no `default`, other values stay if their type fits."""
    vector, new = unpack(x), arguments(args, kwargs)
    if not new.names or "" in new.names:
        raise Unsupported("recode by position; name each value that is replaced")
    if vector.levels is not None:
        labels = recode(texts(vector.levels), *args, default=default, **kwargs)
        return (
            set_levels(x, labels)
            if unpack(labels).kind == "character"
            else pack(picked(unpack(labels), vector.data))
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
        _picked_from(values, np.select([left, vector.missing], [len(new), len(new) + 1], which))
    )
