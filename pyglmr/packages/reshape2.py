"""reshape2's `melt`: wide data, or an array, as a long frame."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.argument_types import Subscript
from pyglmr.base.frames.data_frame import cross_vectors, factor_by_appearance
from pyglmr.base.indexing.frames import column_positions, take_rows
from pyglmr.base.vectors.coercion import (
    coerce,
    join_vectors,
    read_number,
    recycle_vector,
    texts,
    unfactor,
)
from pyglmr.base.vectors.containers import build_frame, frame_columns, is_recursive
from pyglmr.core.argument_types import FrameLike, MatrixLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported, inform, warn
from pyglmr.core.values import as_frame, is_frame, unpack
from pyglmr.core.vector import Vector


def _melt_frame(
    table: pd.DataFrame, id_vars: Any, measure_vars: Any, names: list[str]
) -> pd.DataFrame:
    columns, everything = frame_columns(table), range(table.shape[1])
    measured = None if measure_vars is ... else column_positions(table, measure_vars).tolist()
    if id_vars is not ...:
        ids = column_positions(table, id_vars).tolist()
    elif measured is not None:
        ids = [i for i in everything if i not in measured]
    else:
        ids = [i for i in everything if columns[i].kind in ("factor", "character", "logical")]
        inform(f"Using {', '.join(table.columns[ids]) or 'no column'} as id variables")
    measured = [i for i in everything if i not in ids] if measured is None else measured
    values = [columns[i] for i in measured]
    if len({None if one.levels is None else tuple(one.levels) for one in values}) > 1:
        warn("attributes are not identical across measure variables; they will be dropped")
        values = [*map(unfactor, values)]
    which = factor_by_appearance(unpack(texts(table.columns[measured])))
    kept = [recycle_vector(columns[i], len(table) * len(measured)) for i in ids]
    long = [*kept, which.take(np.arange(len(measured)).repeat(len(table))), join_vectors(values)]
    return build_frame(long, [*table.columns[ids], *names])


def _convert_labels(labels: pd.Index | None, extent: int) -> Vector:
    """Names that are all numbers become numbers."""
    if labels is None:
        return Vector(np.arange(1, extent + 1))
    names = Vector(texts(labels))
    if any(read_number(name) is None for name in names.data):
        return factor_by_appearance(names)
    whole = all(name.lstrip("-").isdecimal() for name in names.data)
    return coerce(names, "integer" if whole else "double")


@mirrors("reshape2", "melt", in_formula=True, returns="frame", also_in=("reshape",))
def melt(
    data: MatrixLike | FrameLike,
    id_vars: Subscript = ...,
    measure_vars: Subscript = ...,
    variable_name: str = "variable",
    *,
    na_rm: bool = False,
    value_name: str = "value",
) -> pd.DataFrame:
    """One row for each cell of an array, or for each measured value of a frame."""
    if is_frame(data):
        table = _melt_frame(as_frame(data), id_vars, measure_vars, [variable_name, value_name])
    elif is_recursive(data) or (grid := unpack(data)).dim is None or id_vars is not ...:
        raise Unsupported("melt of anything but a frame, or an array with no other argument")
    else:
        labels = grid.dimnames or (None,) * len(grid.dim)
        names = [getattr(one, "name", None) or f"Var{i}" for i, one in enumerate(labels, 1)]
        margins = cross_vectors([*map(_convert_labels, labels, grid.dim)])
        table = build_frame([*margins, grid], [*names, value_name])
    return take_rows(table, np.flatnonzero(~unpack(table[value_name]).missing)) if na_rm else table
