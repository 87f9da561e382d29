"""The groups of a frame that `group_by` has marked, as dplyr works on them and R saves them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pyglmr.base.apply.tapply import find_members
from pyglmr.base.vectors.containers import frame_columns
from pyglmr.base.vectors.keys import first_appearances, inverse, row_identities
from pyglmr.base.vectors.ordering import ordering
from pyglmr.core.vector import Array, Vector


def group_names(table: pd.DataFrame) -> list[str]:
    return [name for name in table.attrs.get("groups", ()) if name in table.columns]


def code_point_order(vector: Vector) -> Vector:
    """Text as its ranks by code point, which is how dplyr sorts it."""
    if vector.kind != "character":
        return vector
    codes, found = pd.factorize(vector.data)
    return vector.like(inverse(found.argsort())[codes], vector.na)


def group_codes(table: pd.DataFrame, names: Sequence[str], as_met: bool = False) -> Array:
    """Each row's group, from 0, in the order of the keys or in that in which they are met."""
    keys = frame_columns(table[list(names)])
    codes = row_identities(keys)
    if as_met:
        return codes
    first = np.flatnonzero(first_appearances(codes))
    return inverse(ordering([code_point_order(key.take(first)) for key in keys]))[codes]


def groups_of(table: pd.DataFrame, names: Sequence[str]) -> list[Array]:
    """The 0-based rows of each group, in the order of the keys. Missing keys make groups too."""
    if not names:
        return [np.arange(len(table))]
    codes = group_codes(table, names)
    return find_members(codes, codes.max(initial=-1) + 1)
