"""forcats: the levels of a factor put in order, renamed or merged."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.base.apply.tapply import tapply
from pyglmr.base.factors import make_factor, reorder_levels, set_levels
from pyglmr.base.vectors.coercion import strings
from pyglmr.base.vectors.containers import Named, arguments
from pyglmr.base.vectors.ordering import ordering
from pyglmr.core.argument_types import FunctionLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported, warn
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Vector
from pyglmr.stats.quantiles import median


def _levels(vector: Vector) -> list[str]:
    return [] if vector.levels is None else list(vector.levels)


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
    counts = np.bincount(vector.data[~vector.missing], minlength=len(_levels(vector)))
    return pack(reorder_levels(vector, np.argsort(-counts, kind="stable")))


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
