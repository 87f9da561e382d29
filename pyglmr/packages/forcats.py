"""forcats: the levels of a factor put in order, renamed or merged."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.apply.tapply import tapply
from pyglmr.base.factors import drop_unused_levels, make_factor, reorder_levels, set_levels
from pyglmr.base.vectors.coercion import axis, strings
from pyglmr.base.vectors.containers import Named, arguments
from pyglmr.base.vectors.ordering import ordering
from pyglmr.core.argument_types import FunctionLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported, warn
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Mask, Vector
from pyglmr.stats.quantiles import median


def _levels(vector: Vector) -> list[str]:
    return [] if vector.levels is None else list(vector.levels)


def _counts(vector: Vector) -> Array:
    return np.bincount(vector.data[~vector.missing], minlength=len(_levels(vector)))


@mirrors("forcats", "fct_relevel", in_formula=True, returns="classed")
def fct_relevel(f: VectorLike, /, *args: VectorLike, after: float = 0) -> Any:
    """Move the levels given to the front of a factor's levels, or `after` that many others."""
    levels = _levels(vector := make_factor(f))
    wanted = [name for one in args for name in strings(one)]
    if unknown := [name for name in wanted if name not in levels]:
        noun = "levels" if len(unknown) > 1 else "level"
        warn(f"{len(unknown)} unknown {noun} in `f`: {', '.join(unknown)}")
    moved = [levels.index(name) for name in dict.fromkeys(wanted) if name in levels]
    others = [place for place in range(len(levels)) if place not in moved]
    cut = int(min(after, len(others)))
    return pack(reorder_levels(vector, np.array(others[:cut] + moved + others[cut:], np.intp)))


@mirrors("forcats", "fct_rev", in_formula=True, returns="classed")
def fct_rev(f: VectorLike) -> Any:
    """Reverse the order of a factor's levels."""
    return pack(reorder_levels(vector := make_factor(f), np.arange(len(_levels(vector)))[::-1]))


@mirrors("forcats", "fct_infreq", in_formula=True, returns="classed")
def fct_infreq(f: VectorLike) -> Any:
    """Order a factor's levels from the commonest to the rarest."""
    vector = make_factor(f)
    return pack(reorder_levels(vector, np.argsort(-_counts(vector), kind="stable")))


@mirrors("forcats", "fct_reorder", in_formula=True, returns="classed")
def fct_reorder(
    f: VectorLike, x: VectorLike, fun: FunctionLike = median, /, *, desc: bool = False
) -> Any:
    """Order a factor's levels by a summary of `x` within each: by default, the median."""
    if unpack(x).missing.any():
        raise Unsupported("fct_reorder by values that hold NA: leave those rows out first")
    vector = make_factor(f)
    return pack(reorder_levels(vector, ordering([unpack(tapply(x, vector, fun))], desc)))


@mirrors("forcats", "fct_recode", "fct_collapse", in_formula=True, returns="classed", dots="labels")
def fct_recode(f: VectorLike, /, *args: Named, **kwargs: VectorLike) -> Any:
    """Rename levels, as in `fct_recode(f, new="old")`. Levels that are given one name merge."""
    vector, changes = make_factor(f), arguments(args, kwargs)
    if {"", "NULL", "other_level"} & set(changes.names or ()):
        raise Unsupported("fct_recode takes only `new = old`")
    new = {old: name for name, olds in changes.items() for old in strings(olds)}
    if unknown := [old for old in new if old not in _levels(vector)]:
        warn(f"Unknown levels in `f`: {', '.join(unknown)}")
    return set_levels(pack(vector), [new.get(level, level) for level in _levels(vector)])


@mirrors("forcats", "fct_inorder", in_formula=True, returns="classed")
def fct_inorder(f: VectorLike) -> Any:
    """Order a factor's levels by their first appearance. Those that never appear come last."""
    vector = make_factor(f)
    order = np.concatenate((vector.data[~vector.missing], np.arange(len(_levels(vector)))))
    return pack(reorder_levels(vector, pd.unique(order)))


@mirrors("forcats", "fct_drop", in_formula=True, returns="classed")
def fct_drop(f: VectorLike) -> Any:
    """Drop the levels that no item has."""
    return pack(drop_unused_levels(make_factor(f)))


@mirrors("forcats", "fct_na_value_to_level", in_formula=True, returns="classed")
def fct_na_value_to_level(f: VectorLike, level: str | None = None) -> Any:
    """Give the missing items the level `level`, which is added last if it is new."""
    if not isinstance(level, str):
        raise Unsupported("NA as a level of a factor: give `level` a name")
    vector = make_factor(f)
    levels = list(dict.fromkeys([*_levels(vector), level]))
    codes = np.where(vector.missing, levels.index(level), vector.data)
    return pack(replace(vector, data=codes, na=None, levels=axis(levels)))


@mirrors("forcats", "fct_explicit_na", in_formula=True, returns="classed")
def fct_explicit_na(f: VectorLike, na_level: str = "(Missing)") -> Any:
    """Give the missing items the level `na_level`, which is added only if some are missing."""
    vector = make_factor(f)
    return fct_na_value_to_level(f, na_level) if vector.missing.any() else pack(vector)


def _lump(vector: Vector, kept: Mask, other_level: str) -> Any:
    if kept.all():
        return pack(vector)
    labels = np.where(kept, np.array(_levels(vector), object), other_level)
    return fct_relevel(set_levels(pack(vector), labels), other_level, after=np.inf)


@mirrors("forcats", "fct_lump_n", in_formula=True, returns="classed")
def fct_lump_n(f: VectorLike, n: int, *, other_level: str = "Other") -> Any:
    """Merge all levels but the `n` commonest, or the rarest if `n` is negative. Ties are kept."""
    counts = _counts(vector := make_factor(f)) * (-1 if n < 0 else 1)
    commoner = len(counts) - np.searchsorted(np.sort(counts), counts, "right")
    return _lump(vector, commoner < abs(n), other_level)


@mirrors("forcats", "fct_lump_min", in_formula=True, returns="classed")
def fct_lump_min(f: VectorLike, min: float, *, other_level: str = "Other") -> Any:
    """Merge the levels that fewer than `min` items have."""
    return _lump(vector := make_factor(f), _counts(vector) >= min, other_level)


@mirrors("forcats", "fct_lump_prop", in_formula=True, returns="classed")
def fct_lump_prop(f: VectorLike, prop: float, *, other_level: str = "Other") -> Any:
    """Merge the levels that hold no more than the share `prop` of the items."""
    if prop < 0:
        raise Unsupported("fct_lump_prop with a negative `prop`")
    return _lump(vector := make_factor(f), _counts(vector) / len(vector) > prop, other_level)


@mirrors("forcats", "fct_lump", in_formula=True, returns="classed")
def fct_lump(
    f: VectorLike, n: int | None = None, prop: float | None = None, *, other_level: str = "Other"
) -> Any:
    """Merge rare levels, as `fct_lump_n` does for `n`, or `fct_lump_prop` for `prop`."""
    if n is not None and prop is None:
        return fct_lump_n(f, n, other_level=other_level)
    if prop is not None and n is None:
        return fct_lump_prop(f, prop, other_level=other_level)
    raise Unsupported("fct_lump takes one of `n` and `prop`")
