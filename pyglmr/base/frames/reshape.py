"""Frames as matrices, and wide data as long."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.factors import make_factor
from pyglmr.base.frames.data_frame import factor_by_appearance
from pyglmr.base.vectors.as_is import is_vector
from pyglmr.base.vectors.coercion import (
    bare,
    coerce,
    join_vectors,
    refuse_null,
)
from pyglmr.base.vectors.containers import (
    build_frame,
    entries,
    frame_columns,
    frame_matrix,
)
from pyglmr.base.vectors.names_dims import tidy_axes
from pyglmr.core.argument_types import FrameLike, MatrixLike, RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.values import as_frame, is_frame, pack, unpack
from pyglmr.core.vector import Vector


@mirrors("base", "as.matrix", in_formula=True)
def as_matrix(x: RValue) -> Any:
    """A frame or a vector as a matrix. A frame that holds any text gives a matrix of text."""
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
def data_matrix(frame: MatrixLike | FrameLike) -> Any:
    """A matrix of numbers, in which factors and text are their codes."""
    if not is_frame(frame):
        return as_matrix(frame)
    table = as_frame(frame)
    columns = [make_factor(v) if v.kind == "character" else v for v in frame_columns(table)]
    numbers = [v if v.kind == "double" else coerce(v, "integer") for v in columns]
    return pack(frame_matrix(table, [replace(v, attributes={}) for v in numbers]))


@mirrors("utils", "stack", in_formula=True)
def stack(x: RValue) -> pd.DataFrame:
    """The vectors of a list or a frame end to end, beside the factor of their names."""
    kept = [(name, unpack(value)) for name, value in entries(x).items() if is_vector(value)]
    if len(kept) < len(entries(x)):
        warn("non-vector columns will be ignored")
    if not kept:
        raise PyglmrError("at least one vector element is required")
    names = factor_by_appearance(Vector(np.array([name for name, _ in kept], object)))
    which = np.arange(len(kept)).repeat([len(vector) for _, vector in kept])
    return build_frame(
        [join_vectors([vector for _, vector in kept]), names.take(which)], ["values", "ind"]
    )
