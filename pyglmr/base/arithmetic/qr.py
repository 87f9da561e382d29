"""The QR decomposition of a matrix, with the signs and the order of columns that R gives."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from pyglmr.base.vectors.containers import as_grid, entries
from pyglmr.core.argument_types import FrameLike, MatrixLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.result import Result, lines
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Integer, Vector


@dataclass(repr=False, eq=False)
class MatrixQr(Result):
    """Householder's QR in LINPACK's compact form: R on and above the diagonal of `qr`.

    Each column's reflection starts with its item of `qraux`, and goes on below the diagonal.
    """

    qr: Any
    rank: int
    qraux: Array
    pivot: Array

    r_class = ("qr",)
    r_fields: ClassVar[tuple[str, ...]] = ("qr", "rank", "qraux", "pivot")

    def rotate(self, values: Array, back: bool = False) -> Array:
        """Q' times the columns of `values`, or with `back`, Q times them."""
        compact, values = unpack(self.qr).grid(), values.astype(float)
        steps = range(min(self.rank, len(compact) - 1))
        for j in reversed(steps) if back else steps:
            if self.qraux[j]:
                _reflect(values[j:], np.append(self.qraux[j], compact[j + 1 :, j]))
        return values


@lines.register
def _qr_lines(value: MatrixQr, **options: Any) -> list[str]:
    return [*lines(entries(value), **options), 'attr(,"class")', '[1] "qr"']


def _reflect(columns: Array, direction: Array) -> None:
    columns -= np.multiply.outer(direction, direction @ columns / direction[0])


@mirrors("base", "qr", in_formula=True)
def qr(x: MatrixLike | FrameLike | Result, tol: float = 1e-7) -> MatrixQr:
    """Decompose a matrix as Q times R, or give the decomposition that a fitted model holds.

    A column moves to the end when those before it leave less than `tol` of its norm. The result's
    `rank` counts the others, and its `pivot` gives the new order, from 1. See `qr_r` and `qr_q`.
    """
    if isinstance(x, Result) and isinstance(held := getattr(x, "qr", None), MatrixQr):
        return held
    given = as_grid(x)
    if len(given.dim or ()) != 2:
        given = Vector(given.floats(), dim=(len(given), 1), dimnames=(given.names, None))
    compact = given.floats().reshape(given.dim or -1, order="F").copy("F")
    if not np.isfinite(compact).all():
        raise PyglmrError("NA/NaN/Inf in foreign function call (arg 1)", detail="'x' has some")
    rank, firsts, order = _triangularise(compact, tol)
    rows, columns = given.dimnames or (None, None)
    labels = (rows, None if columns is None else columns[order])
    packed = pack(replace(given.like(compact.ravel("F")), dimnames=labels))
    return MatrixQr(packed, Integer(rank), firsts, order + 1)


def _triangularise(a: Array, tol: float) -> tuple[int, Array, Array]:
    """Overwrite `a`, and give its rank, each reflection's first item, and the columns' order."""
    height, width = a.shape
    norms = np.linalg.norm(a, axis=0)
    floors = tol * np.where(norms > 0, norms, 1)
    kept, firsts, order = width, np.zeros(width), np.arange(width)
    for j in range(min(height, width)):
        while j < kept and np.linalg.norm(a[j:, j]) < floors[order[j]]:
            a[:, j:], order[j:] = np.roll(a[:, j:], -1, axis=1), np.roll(order[j:], -1)
            kept -= 1
        if j == height - 1:
            firsts[j:] = np.abs(a[j, j:])
        elif length := np.linalg.norm(a[j:, j]) * (-1 if a[j, j] < 0 else 1):
            a[j:, j] /= length
            a[j, j] += 1
            _reflect(a[j:, j + 1 :], a[j:, j])
            firsts[j], a[j, j] = a[j, j], -length
    return min(kept, height), firsts, order


def _read_compact(qr: MatrixQr) -> Vector:
    if not isinstance(qr, MatrixQr):
        raise PyglmrError("argument is not a QR decomposition")
    return unpack(qr.qr)


@mirrors("base", "qr.R", in_formula=True, returns="matrix")
def qr_r(qr: MatrixQr, complete: bool = False) -> Any:
    """Give the triangle of a QR decomposition. With `complete`, it has all the matrix's rows."""
    compact = _read_compact(qr)
    grid = np.triu(compact.grid())
    grid = grid if complete else grid[: grid.shape[1]]
    rows, columns = compact.dimnames or (None, None)
    labels = (None if rows is None else rows[: len(grid)], columns)
    return pack(Vector(grid.ravel("F"), dim=grid.shape, dimnames=labels))


@mirrors("base", "qr.Q", in_formula=True, returns="matrix")
def qr_q(qr: MatrixQr, complete: bool = False) -> Array:
    """Give the orthonormal columns of a QR decomposition. With `complete`, they make a square."""
    height, width = _read_compact(qr).grid().shape
    return qr.rotate(np.eye(height, height if complete else min(height, width)), back=True)
