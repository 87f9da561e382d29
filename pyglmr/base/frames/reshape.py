"""Frames as matrices, and wide data as long."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.factors import factored
from pyglmr.base.frames.data_frame import as_met, crossing
from pyglmr.base.indexing.frames import column_positions, take_rows
from pyglmr.base.vectors.as_is import is_vector
from pyglmr.base.vectors.coercion import (
    bare,
    coerce,
    joined,
    read_number,
    recycled,
    refuse_null,
    texts,
    unfactored,
)
from pyglmr.base.vectors.containers import (
    build_frame,
    entries,
    frame_columns,
    frame_matrix,
    is_recursive,
)
from pyglmr.base.vectors.names_dims import tidy_axes
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, inform, warn
from pyglmr.core.values import as_frame, is_frame, pack, unpack
from pyglmr.core.vector import Vector


@mirrors("base", "as.matrix", in_formula=True)
def as_matrix(x: Any) -> Any:
    """A frame that holds any text gives a matrix of text."""
    refuse_null(x, "'data' must be of a vector type, was 'NULL'")
    if is_frame(x):
        return pack(frame_matrix(as_frame(x)))
    vector = unpack(x)
    if len(vector.dim or ()) == 2:
        return pack(vector)
    names = None if vector.names is None else vector.names.rename(None)
    items = bare(vector if vector.levels is None else coerce(vector, "character"))
    return pack(replace(items, dim=(len(vector), 1), dimnames=tidy_axes((names, None))))


@mirrors("base", "data.matrix", in_formula=True)
def data_matrix(frame: Any) -> Any:
    """A matrix of numbers, in which factors and text are their codes."""
    if not is_frame(frame):
        return as_matrix(frame)
    table = as_frame(frame)
    columns = [factored(v) if v.kind == "character" else v for v in frame_columns(table)]
    numbers = [v if v.kind == "double" else coerce(v, "integer") for v in columns]
    return pack(frame_matrix(table, [replace(v, attributes={}) for v in numbers]))


@mirrors("utils", "stack", in_formula=True)
def stack(x: Any) -> pd.DataFrame:
    """The vectors of a list or a frame end to end, beside the factor of their names."""
    kept = [(name, unpack(value)) for name, value in entries(x).items() if is_vector(value)]
    if len(kept) < len(entries(x)):
        warn("non-vector columns will be ignored")
    if not kept:
        raise PyglmrError("at least one vector element is required")
    names = as_met(Vector(np.array([name for name, _ in kept], object)))
    which = np.arange(len(kept)).repeat([len(vector) for _, vector in kept])
    return build_frame(
        [joined([vector for _, vector in kept]), names.take(which)], ["values", "ind"]
    )


def _melted_frame(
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
        values = [*map(unfactored, values)]
    which = as_met(unpack(texts(table.columns[measured])))
    kept = [recycled(columns[i], len(table) * len(measured)) for i in ids]
    long = [*kept, which.take(np.arange(len(measured)).repeat(len(table))), joined(values)]
    return build_frame(long, [*table.columns[ids], *names])


def _margin(labels: pd.Index | None, extent: int) -> Vector:
    """Names that are all numbers become numbers."""
    if labels is None:
        return Vector(np.arange(1, extent + 1))
    names = Vector(texts(labels))
    if any(read_number(name) is None for name in names.data):
        return as_met(names)
    whole = all(name.lstrip("-").isdecimal() for name in names.data)
    return coerce(names, "integer" if whole else "double")


@mirrors("reshape2", "melt", in_formula=True, returns="frame", also_in=("reshape",))
def melt(
    data: Any,
    id_vars: Any = ...,
    measure_vars: Any = ...,
    variable_name: str = "variable",
    *,
    na_rm: bool = False,
    value_name: str = "value",
) -> pd.DataFrame:
    """One row for each cell of an array, or for each measured value of a frame."""
    if is_frame(data):
        table = _melted_frame(as_frame(data), id_vars, measure_vars, [variable_name, value_name])
    elif is_recursive(data) or (grid := unpack(data)).dim is None or id_vars is not ...:
        raise Unsupported("melt of anything but a frame, or an array with no other argument")
    else:
        labels = grid.dimnames or (None,) * len(grid.dim)
        names = [getattr(one, "name", None) or f"Var{i}" for i, one in enumerate(labels, 1)]
        margins = crossing([*map(_margin, labels, grid.dim)])
        table = build_frame([*margins, grid], [*names, value_name])
    return take_rows(table, np.flatnonzero(~unpack(table[value_name]).missing)) if na_rm else table
