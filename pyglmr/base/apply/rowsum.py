"""`rowsum`: the sums of each column within groups of rows."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.factors import drop_unused_levels, make_factor
from pyglmr.base.vectors.coercion import axis, numeric, texts
from pyglmr.base.vectors.containers import build_frame, frame_columns
from pyglmr.base.vectors.names_dims import NROW
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import as_frame, is_frame, pack
from pyglmr.core.vector import Vector, blank_missing


@mirrors("base", "rowsum")
def rowsum(x: MatrixLike, group: VectorLike, *, na_rm: bool = False) -> Any:
    """A matrix, or a frame, with one row for each value of `group`: the sums of its rows of `x`."""
    groups = drop_unused_levels(make_factor(group))
    if len(groups) != NROW(x):
        raise PyglmrError("incorrect length for 'group'")
    if groups.missing.any():
        raise Unsupported("rowsum with missing groups")
    labels = axis(texts(groups.levels))

    def add_up(value: Any) -> Vector:
        vector = numeric(value, "'x' must be numeric")
        if vector.kind == "logical":
            raise PyglmrError("'x' must be numeric")
        cells = np.where(vector.missing & na_rm, 0, vector.floats())
        columns = cells.reshape(-1, len(groups))
        sums = np.concatenate([np.bincount(groups.data, one) for one in columns])
        gaps = np.isnan(sums)
        totals = blank_missing(np.where(gaps, 0, sums).astype(vector.data.dtype), gaps)
        names = vector.dimnames[1] if vector.dimnames and len(vector.dimnames) > 1 else None
        return Vector(totals, gaps, dim=(len(labels), len(columns)), dimnames=(labels, names))

    if not is_frame(x):
        return pack(add_up(x))
    table = as_frame(x)
    columns = [replace(add_up(one), dim=None, dimnames=None) for one in frame_columns(table)]
    return build_frame(columns, list(table.columns), labels)
