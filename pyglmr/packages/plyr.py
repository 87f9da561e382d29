"""plyr's two ways to replace values."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.factors import set_levels
from pyglmr.base.indexing.replacement import write_items
from pyglmr.base.vectors.coercion import bare, label_vector, strings
from pyglmr.base.vectors.sets import match
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, inform
from pyglmr.core.values import pack, unpack


@mirrors("plyr", "mapvalues")
def mapvalues(x: VectorLike, from_: VectorLike, to: VectorLike, warn_missing: bool = True) -> Any:
    """Replace each of the values `from_` by the one at its place in `to`: in a factor, the levels.

    `warn_missing` tells of those that `x` lacks.
    """
    vector, old, new = unpack(x), bare(unpack(from_)), bare(unpack(to))
    if len(old) != len(new):
        raise PyglmrError("`from` and `to` vectors are not the same length.")
    if vector.levels is not None:
        return set_levels(x, mapvalues(label_vector(vector.levels), old, new, warn_missing))
    found = unpack(match(bare(vector), old, nomatch=0)).data
    if warn_missing and len(absent := np.setdiff1d(np.arange(len(old)), found - 1)):
        names = ", ".join(strings(old.take(absent)))
        inform(f"The following `from` values were not present in `x`: {names}")
    # As in any assignment into a vector, a factor gives its codes.
    values = replace(new, data=new.data + 1, levels=None) if new.levels is not None else new
    return pack(write_items(vector, np.flatnonzero(found), values.take(found[found > 0] - 1)))


@mirrors("plyr", "revalue")
def revalue(x: VectorLike, replace: VectorLike = None, warn_missing: bool = True) -> Any:
    """Replace the texts, or a factor's levels, that are the names of `replace` by its values."""
    if x is None:
        return None
    if unpack(x).kind not in ("factor", "character"):
        raise PyglmrError("x is not a factor or a character vector.")
    names = unpack(replace).names
    return mapvalues(x, None if names is None else label_vector(names), replace, warn_missing)
