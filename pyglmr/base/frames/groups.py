"""The groups of a frame that `group_by` has marked, as dplyr works on them and R saves them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from pyglmr.base.apply.tapply import find_members
from pyglmr.base.vectors.containers import frame_columns
from pyglmr.base.vectors.keys import first_appearances, inverse, row_identities
from pyglmr.base.vectors.ordering import ordering
from pyglmr.core.columns import column_arrays
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array, Vector


def group_names(table: pd.DataFrame) -> list[str]:
    return [name for name in table.attrs.get("groups", ()) if name in table.columns]


def code_point_order(vector: Vector) -> Vector:
    """Text as its ranks by code point, which is how dplyr sorts it."""
    if vector.kind != "character":
        return vector
    codes, found = pd.factorize(vector.data)
    return vector.like(inverse(found.argsort())[codes], vector.na)


def _as_key(column: Array | ExtensionArray) -> Vector:
    """pandas numbers its own texts faster than it hands them out."""
    is_text = isinstance(column.dtype, pd.StringDtype)
    return Vector(pd.factorize(column)[0].astype(np.int64)) if is_text else unpack(column)


def group_codes(table: pd.DataFrame, names: Sequence[str], as_met: bool = False) -> Array:
    """Each row's group, from 0, in the order of the keys or in that in which they are met."""
    keys = table[list(names)]
    codes = row_identities([_as_key(column) for column in column_arrays(keys)])
    if as_met:
        return codes
    distinct = frame_columns(keys.take(np.flatnonzero(first_appearances(codes))))
    return inverse(ordering([*map(code_point_order, distinct)]))[codes]


def groups_of(table: pd.DataFrame, names: Sequence[str]) -> list[Array]:
    """The 0-based rows of each group, in the order of the keys. Missing keys make groups too."""
    if not names:
        return [np.arange(len(table))]
    codes = group_codes(table, names)
    return find_members(codes, codes.max(initial=-1) + 1)
