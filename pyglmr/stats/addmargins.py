"""Totals, or other summaries, added along the edges of a table."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pyglmr.base.arithmetic.reductions import sum_
from pyglmr.base.tables import as_numeric_grid, dimension_titles, dimensions
from pyglmr.base.vectors.coercion import axis, texts
from pyglmr.base.vectors.containers import entries, is_recursive
from pyglmr.core.argument_types import FunctionLike, ListLike, MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.printing.console import write


def _margin_functions(FUN: Any) -> list[tuple[str, Callable[..., Any]]]:
    if FUN is None:
        return [("Sum", sum_)]
    pairs = entries(FUN).items() if is_recursive(FUN) else [("", FUN)]
    return [(name or function.__name__.rstrip("_"), function) for name, function in pairs]


@mirrors("stats", "addmargins")
def addmargins(
    A: MatrixLike,
    margin: VectorLike = None,
    FUN: FunctionLike | ListLike | None = None,
    quiet: bool = False,
) -> Any:
    """The table with a last level, "Sum" by default, along each dimension of `margin`."""
    grid = as_numeric_grid(A)
    if grid.dim is None:
        raise PyglmrError("'A' must be an array or table")
    along = list(range(len(grid.dim))) if margin is None else dimensions(grid, margin)
    functions, titles = _margin_functions(FUN), dimension_titles(grid)
    each = (
        [[pair] for pair in functions] if len(functions) == len(along) else [functions] * len(along)
    )
    if FUN is not None and len(along) > 1 and not quiet:
        order = [f"{step}: {titles[k]}" for step, k in enumerate(along, 1)]
        write(["Margins computed over dimensions", "in the following order:", *order])
    cells = grid.floats().reshape(grid.dim, order="F")
    axes = list(grid.dimnames or [None] * len(grid.dim))
    for k, pairs in zip(along, each, strict=True):
        labels = [""] * cells.shape[k] if axes[k] is None else texts(axes[k]).tolist()
        margins = [_summarise_along(function, cells, k) for _, function in pairs]
        cells = np.concatenate([cells, *margins], k)
        axes[k] = axis(labels + [name for name, _ in pairs], getattr(axes[k], "name", None))
    data = cells.ravel("F")
    na = None if grid.na is None else np.isnan(data)
    classed = {"class": "table"} if "class" in grid.attributes else {}
    return pack(Vector(data, na, dim=cells.shape, dimnames=tuple(axes), attributes=classed))


def _summarise_along(function: Callable[..., Any], cells: Array, k: int) -> Array:
    if function is sum_:
        return cells.sum(k, keepdims=True)
    return np.apply_along_axis(lambda line: unpack(function(line)).floats()[:1], k, cells)
