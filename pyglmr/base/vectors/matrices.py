"""Making and reshaping matrices and arrays."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import NAType

from pyglmr.base.indexing.replacement import write_items
from pyglmr.base.vectors.coercion import (
    INTEGER_MAX,
    bare,
    coerce,
    numeric,
    recycle_vector,
    refuse_frame,
    refuse_null,
    size,
    texts,
    unfactor,
)
from pyglmr.base.vectors.containers import as_grid, is_recursive
from pyglmr.base.vectors.names_dims import check_dimnames, shape, tidy_axes
from pyglmr.core.argument_types import ListLike, MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Vector


def _cells(data: Any) -> Vector:
    if is_recursive(data):
        raise Unsupported("a matrix of lists; see unlist() and as_matrix()")
    if data is None:
        raise PyglmrError("'data' must be of a vector type, was 'NULL'")
    return replace(bare(unfactor(unpack(data))), attributes={})


def _fill_array(cells: Vector, dim: tuple[int, ...]) -> Vector:
    if math.prod(dim) > INTEGER_MAX:
        raise PyglmrError(f"too many elements specified: {' x '.join(map(str, dim))}")
    return replace(recycle_vector(cells, math.prod(dim)), dim=dim)


def _check_fit(count: int, rows: int, columns: int) -> None:
    if count <= 1 or count == rows * columns:
        return
    if not rows * columns:
        warn("non-empty data for zero-extent matrix")
    elif rows * columns % count:
        for extent, unit in ((rows, "rows"), (columns, "columns")):
            if max(count, extent) % min(count, extent):
                return warn(
                    f"data length [{count}] is not a sub-multiple or multiple "
                    f"of the number of {unit} [{extent}]"
                )
        warn(f"data length differs from size of matrix: [{count} != {rows} x {columns}]")


@mirrors("base", "matrix", in_formula=True, hints=("in order",))
def matrix(
    data: MatrixLike | NAType = pd.NA,
    nrow: int | None = None,
    ncol: int | None = None,
    byrow: bool = False,
    dimnames: ListLike | None = None,
) -> Any:
    """A matrix filled column by column, unless `byrow` is set."""
    cells = _cells(data)
    if nrow is None:
        columns = 1 if ncol is None else size(ncol, "ncol")
        rows = math.ceil(len(cells) / max(columns, 1))
    else:
        rows = size(nrow, "nrow")
        columns = math.ceil(len(cells) / max(rows, 1)) if ncol is None else size(ncol, "ncol")
    _check_fit(len(cells), rows, columns)
    grid = (
        transpose_matrix(_fill_array(cells, (columns, rows)))
        if byrow
        else _fill_array(cells, (rows, columns))
    )
    return pack(replace(grid, dimnames=check_dimnames(dimnames, (rows, columns))))


@mirrors("base", "array", in_formula=True)
def array(
    data: MatrixLike | NAType = pd.NA, dim: VectorLike = None, dimnames: ListLike | None = None
) -> Any:
    """An array of dimensions `dim`, filled with `data` along its first dimension first."""
    cells = _cells(data)
    extents = (len(cells),) if dim is None else tuple(size(n, "dim") for n in unpack(dim).data)
    return pack(replace(_fill_array(cells, extents), dimnames=check_dimnames(dimnames, extents)))


def permute_dimensions(grid: Vector, order: tuple[int, ...]) -> Vector:
    """The array with its dimensions in another order, counted from 0."""
    assert grid.dim is not None
    na = (
        None
        if grid.na is None
        else grid.na.reshape(grid.dim, order="F").transpose(order).ravel("F")
    )
    return replace(
        grid,
        data=grid.grid().transpose(order).ravel("F"),
        na=na,
        dim=tuple(grid.dim[place] for place in order),
        dimnames=grid.dimnames and tuple(grid.dimnames[place] for place in order),
    )


def transpose_matrix(grid: Vector) -> Vector:
    return permute_dimensions(grid, (1, 0))


@mirrors("base", "t", in_formula=True)
def t(x: MatrixLike) -> Any:
    """The transpose. A vector gives one row."""
    refuse_null(x, "argument is not a matrix")
    if type(x) is np.ndarray and x.ndim == 2:
        return x.T
    grid = as_grid(x)
    if len(grid.dim or ()) > 2:
        raise PyglmrError("argument is not a matrix")
    if len(grid.dim or ()) == 2:
        return pack(transpose_matrix(grid))
    row = replace(grid, index=None, column=None, dim=(1, len(grid)))
    return pack(replace(row, dimnames=tidy_axes((None, grid.names))))


@mirrors("base", "aperm", in_formula=True)
def aperm(a: MatrixLike, perm: VectorLike = None) -> Any:
    """An array with its dimensions in the order `perm`, counted from 1, or else reversed."""
    grid = unpack(a)
    places = range(len(grid.dim or ()))
    order = places[::-1] if perm is None else (coerce(unpack(perm), "integer").data - 1).tolist()
    if grid.dim is None or sorted(order) != list(places):
        raise PyglmrError("invalid 'perm' argument: give each dimension of the array once")
    return pack(permute_dimensions(grid, tuple(order)))


def _diagonal_cells(dim: tuple[int, ...]) -> Any:
    return np.arange(min(dim)) * (dim[0] + 1)


@mirrors("base", "diag", in_formula=True)
def diag(
    x: MatrixLike = 1, nrow: int | None = None, ncol: int | None = None, names: bool = True
) -> Any:
    """A matrix's diagonal; the identity of size `x`; or the matrix with `x` on its diagonal."""
    refuse_frame(x, "double")
    vector = as_grid(x)
    if vector.dim is not None and len(vector.dim) == 2:
        result = bare(vector).take(_diagonal_cells(vector.dim))
        rows, columns = vector.dimnames or (None, None)
        if names and rows is not None and columns is not None:
            first, second = (texts(labels[: len(result)]).tolist() for labels in (rows, columns))
            result.index = rows[: len(result)].rename(None) if first == second else None
        return pack(result)
    vector = numeric(vector, "'x' must be numeric")
    if len(vector) == 1 and nrow is None:
        nrow, vector = size(vector, "x"), Vector(np.ones(1))
    height = len(vector) if nrow is None else size(nrow, "nrow")
    dim = (height, height if ncol is None else size(ncol, "ncol"))
    values = recycle_vector(vector, min(dim))
    # Untouched zeros cost no memory, which matters for the weights of thousands of rows.
    data, na = np.zeros(math.prod(dim), values.data.dtype), None
    data[_diagonal_cells(dim)] = values.data
    if values.na is not None:
        na = np.zeros(len(data), bool)
        na[_diagonal_cells(dim)] = values.na
    return pack(Vector(data, na, dim=dim))


@mirrors("base", "diag<-", in_formula=True)
def set_diag(x: MatrixLike, value: VectorLike) -> Any:
    """A copy of a matrix with `value` on its diagonal."""
    grid, new = unpack(x), unpack(value)
    if grid.dim is None or len(grid.dim) != 2:
        raise PyglmrError("only matrix diagonals can be replaced")
    if len(new) not in (1, min(grid.dim)):
        raise PyglmrError("replacement diagonal has wrong length")
    return pack(write_items(grid, _diagonal_cells(grid.dim), new))


def _coordinates(x: Any, name: str) -> Any:
    if len(dim := shape(x) or ()) != 2:
        raise PyglmrError(f"a matrix-like object is required as argument to '{name}'")
    return np.indices(dim) + 1


@mirrors("base", "row", in_formula=True)
def row(x: MatrixLike) -> Any:
    """A matrix of the shape of `x`, in which each cell holds its row's number from 1."""
    return _coordinates(x, "row")[0]


@mirrors("base", "col", in_formula=True)
def col(x: MatrixLike) -> Any:
    """A matrix of the shape of `x`, in which each cell holds its column's number from 1."""
    return _coordinates(x, "col")[1]


@mirrors("base", "lower.tri", in_formula=True)
def lower_tri(x: MatrixLike, diag: bool = False) -> Any:
    """A logical matrix that is true below the diagonal of `x`, and on it if `diag` is set."""
    return row(x) >= col(x) if diag else row(x) > col(x)


@mirrors("base", "upper.tri", in_formula=True)
def upper_tri(x: MatrixLike, diag: bool = False) -> Any:
    """A logical matrix that is true above the diagonal of `x`, and on it if `diag` is set."""
    return row(x) <= col(x) if diag else row(x) < col(x)
