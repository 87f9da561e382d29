"""forcats: the levels of a factor put in order, renamed or merged."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.base.apply.tapply import tapply
from pyglmr.base.factors import factored, reordered, set_levels
from pyglmr.base.vectors.coercion import strings
from pyglmr.base.vectors.containers import arguments
from pyglmr.base.vectors.ordering import ordering
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported, warn
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Vector
from pyglmr.stats.quantiles import median


def _levels(vector: Vector) -> list[str]:
    return [] if vector.levels is None else list(vector.levels)


@mirrors("forcats", "fct_relevel", in_formula=True, returns="classed")
def fct_relevel(f: Any, /, *args: Any, after: Any = 0) -> Any:
    """The levels given come first, or after that many others."""
    levels = _levels(vector := factored(f))
    wanted = [name for one in args for name in strings(one)]
    if unknown := [name for name in wanted if name not in levels]:
        warn(f"{len(unknown)} unknown level{'s' * (len(unknown) > 1)} in `f`: {', '.join(unknown)}")
    moved = [levels.index(name) for name in dict.fromkeys(wanted) if name in levels]
    others = [place for place in range(len(levels)) if place not in moved]
    cut = int(min(after, len(others)))
    return pack(reordered(vector, np.array(others[:cut] + moved + others[cut:], np.intp)))


@mirrors("forcats", "fct_rev", in_formula=True, returns="classed")
def fct_rev(f: Any) -> Any:
    return pack(reordered(vector := factored(f), np.arange(len(_levels(vector)))[::-1]))


@mirrors("forcats", "fct_infreq", in_formula=True, returns="classed")
def fct_infreq(f: Any) -> Any:
    """The commonest level comes first."""
    vector = factored(f)
    counts = np.bincount(vector.data[~vector.missing], minlength=len(_levels(vector)))
    return pack(reordered(vector, np.argsort(-counts, kind="stable")))


@mirrors("forcats", "fct_reorder", in_formula=True, returns="classed")
def fct_reorder(f: Any, x: Any, fun: Any = median, /, *, desc: bool = False) -> Any:
    """The levels in the order of a summary of `x`."""
    if unpack(x).missing.any():
        raise Unsupported("fct_reorder by values that hold NA: leave those rows out first")
    vector = factored(f)
    return pack(reordered(vector, ordering([unpack(tapply(x, vector, fun))], desc)))


@mirrors("forcats", "fct_recode", "fct_collapse", in_formula=True, returns="classed", dots="labels")
def fct_recode(f: Any, /, *args: Any, **kwargs: Any) -> Any:
    """`fct_recode(f, new="old")`. Levels that are given one name merge."""
    vector, changes = factored(f), arguments(args, kwargs)
    if {"", "NULL", "other_level"} & set(changes.names or ()):
        raise Unsupported("fct_recode takes only `new = old`")
    new = {old: name for name, olds in changes.items() for old in strings(olds)}
    if unknown := [old for old in new if old not in _levels(vector)]:
        warn(f"Unknown levels in `f`: {', '.join(unknown)}")
    return set_levels(pack(vector), [new.get(level, level) for level in _levels(vector)])
