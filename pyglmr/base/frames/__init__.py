"""Data frames, and the functions that take frames as well as vectors: indexing, binding, apply."""

from pyglmr.base.frames.binding import cbind, cbind_data_frame, rbind, rbind_data_frame
from pyglmr.base.frames.construction import (
    as_data_frame,
    as_data_frame_matrix,
    as_matrix,
    data_frame,
    data_matrix,
    expand_grid,
    stack,
)
from pyglmr.base.frames.indexing import (
    at,
    columns,
    drop,
    drop_columns,
    drop_rows,
    each,
    field,
    item,
    rows,
    set_at,
    set_field,
    set_item,
)

__all__ = [
    "as_data_frame",
    "as_data_frame_matrix",
    "as_matrix",
    "at",
    "cbind",
    "cbind_data_frame",
    "columns",
    "data_frame",
    "data_matrix",
    "drop",
    "drop_columns",
    "drop_rows",
    "each",
    "expand_grid",
    "field",
    "item",
    "rbind",
    "rbind_data_frame",
    "rows",
    "set_at",
    "set_field",
    "set_item",
    "stack",
]
