"""Functions applied along the dimensions of an array."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.apply.lapply import bind_arguments, match_fun
from pyglmr.base.arithmetic.reductions import max_, mean, min_, sum_, total
from pyglmr.base.indexing.subscripts import positions
from pyglmr.base.vectors.coercion import (
    axis,
    bare,
    coerce,
    cycle_array,
    join_vectors,
    recycle_vector,
    refuse_null,
    unfactor,
)
from pyglmr.base.vectors.combining import unlist
from pyglmr.base.vectors.containers import as_grid, list_names
from pyglmr.base.vectors.matrices import permute_dimensions
from pyglmr.base.vectors.names_dims import length, shape, tidy_axes
from pyglmr.core.argument_types import FunctionLike, MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.lists import List
from pyglmr.core.values import is_atomic, pack, unpack
from pyglmr.core.vector import Vector

# What `apply` can do to all the slices of doubles at once. Each slice is a column.
_AT_ONCE: dict[Any, Any] = {
    sum_: lambda slices: total(slices).astype(np.float64),
    mean: lambda slices: (total(slices) / len(slices)).astype(np.float64),
    max_: lambda slices: slices.max(0),
    min_: lambda slices: slices.min(0),
}


def _resolve_margins(grid: Vector, margin: Any) -> list[int]:
    if grid.dim is None:
        raise PyglmrError("dim(X) must have a positive length")
    titles = grid.dimnames and axis([getattr(one, "name", None) or "" for one in grid.dimnames])
    places = positions(margin, len(grid.dim), titles).tolist()
    if not places or not set(places) <= set(range(len(grid.dim))):
        raise PyglmrError(f"'MARGIN' does not match dim(X): give 1 to {len(grid.dim)}")
    return places


def _shape_cells(cells: Vector, dim: tuple[int, ...], labels: tuple[Any, ...]) -> Vector:
    """An array, or a named vector for one dimension."""
    if len(dim) == 1:
        return replace(cells, index=None if labels[0] is None else labels[0].rename(None))
    return replace(cells, dim=dim, dimnames=tidy_axes(labels))


@mirrors("base", "apply", dots="passed on")
def apply(
    X: MatrixLike,
    MARGIN: VectorLike,
    FUN: FunctionLike,
    *args: Any,
    simplify: bool = True,
    **kwargs: Any,
) -> Any:
    """`FUN` of each row (`MARGIN` 1) or column (2). Longer results are the columns of a matrix."""
    grid, function = as_grid(X), bind_arguments(FUN, args, kwargs)
    kept = _resolve_margins(grid, MARGIN)
    inner = len(grid.dim or ()) - len(kept)
    grid = permute_dimensions(
        grid, (*(i for i in range(inner + len(kept)) if i not in kept), *kept)
    )
    assert grid.dim is not None
    labels = grid.dimnames or (None,) * len(grid.dim)
    dim, outer_labels, step = grid.dim[inner:], labels[inner:], math.prod(grid.dim[:inner])
    if (
        function in _AT_ONCE
        and simplify
        and grid.kind == "double"
        and len(grid)
        and grid.na is None
    ):
        values = _AT_ONCE[function](grid.data.reshape((step, -1), order="F"))
        return pack(_shape_cells(Vector(values), dim, outer_labels))
    cells = bare(grid)
    slices = (cells.take(slice(i * step, (i + 1) * step)) for i in range(math.prod(dim)))  # type: ignore[arg-type]
    inside = (grid.dim[:inner], labels[:inner]) if inner else ((1,), (None,))
    results = List([function(pack(_shape_cells(one, *inside))) for one in slices])
    if (
        len(lengths := set(map(length, results))) > 1
        or not simplify
        or not all(r is None or is_atomic(r) for r in results)
    ):
        if len(dim) > 1:
            raise Unsupported("an array of lists, from results that are lists or differ in length")
        return List(results, None if outer_labels[0] is None else list_names(outer_labels[0]))
    if lengths <= {0}:
        return unlist(results) if results else pack(cells)
    vectors = [unpack(result) for result in results]
    values = replace(unfactor(join_vectors(vectors)), attributes={})
    if lengths == {1}:
        return pack(_shape_cells(values, dim, outer_labels))
    names = vectors[0].names
    if names is not None and not all(names.equals(vector.names) for vector in vectors):
        names = None
    elif names is not None:
        same = inner == 1 and labels[0] is not None and len(labels[0]) == len(names)
        names = names.rename(labels[0].name if same else None)  # type: ignore[union-attr]
    return pack(_shape_cells(values, (len(vectors[0]), *dim), (names, *outer_labels)))


@mirrors("base", "sweep")
def sweep(
    x: MatrixLike,
    MARGIN: VectorLike,
    STATS: MatrixLike,
    FUN: FunctionLike = "-",
    *args: Any,
    **kwargs: Any,
) -> Any:
    """`FUN` of `x` and of `STATS` spread along the rows (`MARGIN` 1) or the columns (2)."""
    dim = shape(x) or ()
    kept = _resolve_margins(as_grid(x), MARGIN)
    order = (*kept, *(place for place in range(len(dim)) if place not in kept))
    stats, extent = unpack(unlist(STATS)), math.prod(dim[place] for place in kept)
    if len(stats) > extent:
        warn("STATS is longer than the extent of 'dim(x)[MARGIN]'")
    elif len(stats) and extent % len(stats):
        warn("STATS does not recycle exactly across MARGIN")
    spread = replace(
        recycle_vector(stats, math.prod(dim)), dim=tuple(dim[place] for place in order)
    )
    return bind_arguments(FUN, args, kwargs)(
        x, pack(permute_dimensions(spread, tuple(np.argsort(order).tolist())))
    )


@mirrors("base", "outer", "%o%", hints=("in order",))
def outer(X: MatrixLike, Y: MatrixLike, FUN: FunctionLike = "*", *args: Any, **kwargs: Any) -> Any:
    """`FUN`, which must take whole vectors, of each item of `X` with each of `Y`."""
    refuse_null(X, "'X' must be a vector")
    refuse_null(Y, "'Y' must be a vector")
    a, b = unpack(X), unpack(Y)
    count = len(a) * len(b)
    first, second = cycle_array(np.arange(len(a)), count), np.arange(len(b)).repeat(len(a))
    result = unpack(
        match_fun(FUN)(pack(bare(a).take(first)), pack(bare(b).take(second)), *args, **kwargs)
    )
    if len(result) != count:
        raise PyglmrError(
            f"dims [product {count}] do not match the length of object [{len(result)}]: "
            "FUN must work item by item; see vectorize()"
        )
    dim = (*(a.dim or (len(a),)), *(b.dim or (len(b),)))
    labels = [
        one for v in (a, b) for one in v.dimnames or ([None] * len(v.dim) if v.dim else [v.names])
    ]
    cells = coerce(bare(result), "double") if FUN == "*" else bare(result)
    return pack(replace(cells, dim=dim, dimnames=tidy_axes(labels)))
