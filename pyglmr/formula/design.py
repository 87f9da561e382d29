"""The design matrix X, and its products, without ever expanding a large factor."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyglmr.core.vector import Array

# A block of this many floats, scaled, stays in a core's own cache while it is multiplied.
_BLOCK_FLOATS = 64_000
# BLAS shares a longer dot product among its threads, which changes the order of the sum.
LONGEST_DOT = 10_000

Rows = slice | Array


@dataclass(frozen=True, slots=True)
class Cells:
    """Columns with one non-zero entry in each row: a factor's indicators, times any `values`."""

    codes: Array
    count: int
    values: Array | None = None

    def take(self, rows: Rows) -> Cells:
        return Cells(
            self.codes[rows], self.count, None if self.values is None else self.values[rows]
        )

    def scaled(self, by: Array) -> Array:
        return by if self.values is None else by * self.values


@dataclass(frozen=True, slots=True)
class Design:
    """X = [dense', indicators of cells] @ mapping.

    `dense` holds one column of X in each row. Without cells there is no mapping, and it is all of
    X. The mapping, sparse unless it is small, applies contrasts and puts columns in R's order.
    """

    dense: Array
    cells: tuple[Cells, ...] = ()
    mapping: Any = None

    @property
    def height(self) -> int:
        return self.dense.shape[1]

    @property
    def width(self) -> int:
        return len(self.dense) if self.mapping is None else self.mapping.shape[1]

    def take(self, rows: Rows) -> Design:
        """Some rows: a view for a slice, a copy for positions."""
        dense = self.dense[:, rows] if isinstance(rows, slice) else self.dense.take(rows, axis=1)
        return Design(dense, tuple([cells.take(rows) for cells in self.cells]), self.mapping)

    def select(self, columns: Sequence[int] | Array) -> Design:
        """Some columns, by their positions from 0."""
        columns = np.asarray(columns, np.intp)
        if self.mapping is None:
            return Design(self.dense[columns])
        mapping = self.mapping[:, columns]
        used = np.zeros(mapping.shape[0], bool)
        used[mapping.nonzero()[0]] = True
        kept = []
        for cells, span in self._spans():
            used[span] = wanted = used[span].any()
            if wanted:
                kept.append(cells)
        numeric = used[: len(self.dense)]
        dense = self.dense if numeric.all() else self.dense[numeric]
        return replace(self, dense=dense, cells=tuple(kept), mapping=mapping[np.flatnonzero(used)])

    def blocks(self, least_rows: int = 256) -> Iterator[slice]:
        """Slices of rows, few enough in each to be expanded."""
        size = max(_BLOCK_FLOATS // (self.width + 1), least_rows)
        return (slice(start, start + size) for start in range(0, self.height, size))

    def expanded(self) -> Array:
        """X itself, with one row for each observation. It may be a view: do not write to it."""
        return self.dense.T if self.mapping is None else self.times(np.eye(self.width)).T

    def times(self, beta: Array) -> Array:
        """X beta. Several vectors of coefficients, one in each row, give one row each."""
        if self.mapping is None:
            return beta @ self.dense
        spread = (self.mapping @ beta.T).T
        product = spread[..., : len(self.dense)] @ self.dense
        for cells, span in self._spans():
            product += cells.scaled(spread[..., span].take(cells.codes, axis=-1))
        return product

    def times_by_row(self, beta: Array) -> Array:
        """X beta, with the same bits for equal rows. BLAS rounds a row by its place in X."""
        spread = beta if self.mapping is None else self.mapping @ beta
        product = combine_rows(spread[: len(self.dense)], self.dense)
        for cells, span in self._spans():
            product += cells.scaled(spread[span].take(cells.codes))
        return product

    def transposed_times(self, v: Array) -> Array:
        """X'v."""
        if self.mapping is None:
            return self.dense @ v
        sums = [_sum_by_code(cells.codes, cells.scaled(v), cells.count) for cells in self.cells]
        return np.concatenate([self.dense @ v, *sums]) @ self.mapping

    def gram(self, root_weights: Array, r: Array) -> Array:
        """[X r]' W [X r]: the information, bordered by the score and the sum of squares."""
        numeric = _dense_gram(self.dense, root_weights, r)
        if self.mapping is None:
            return numeric
        k, size = len(self.dense), self.mapping.shape[0]
        whole = np.zeros((size + 1, size + 1))
        border = [*range(k), size]
        whole[np.ix_(border, border)] = numeric
        # numpy would widen the codes again at each of many calls.
        spans = [(replace(c, codes=c.codes.astype(np.intp)), span) for c, span in self._spans()]
        weights = root_weights * root_weights
        joined = np.empty(self.height, np.intp)
        for index, (cells, span) in enumerate(spans):
            weighted, own = cells.scaled(weights), None
            for other, other_span in spans[:index]:
                np.multiply(cells.codes, other.count, out=joined)
                joined += other.codes
                sums = _sum_by_code(joined, other.scaled(weighted), cells.count * other.count)
                whole[span, other_span] = table = sums.reshape(cells.count, other.count)
                whole[other_span, span] = table.T
                if own is None and cells.values is None and other.values is None:
                    own = table.sum(axis=1)
            if own is None:
                own = _sum_by_code(cells.codes, cells.scaled(weighted), cells.count)
            np.fill_diagonal(whole[span, span], own)
        for position, column in zip(border, [*self.dense, r], strict=True):
            # A factor's sums with the intercept are those with itself.
            is_intercept = position == 0 and (column == 1).all()
            weighted = weights if is_intercept else weights * column
            for cells, span in spans:
                if is_intercept and cells.values is None:
                    sums = whole[span, span].diagonal()
                else:
                    sums = _sum_by_code(cells.codes, cells.scaled(weighted), cells.count)
                whole[position, span] = whole[span, position] = sums
        to_columns = self.mapping.T
        half = np.vstack([to_columns @ whole[:size], whole[size]])
        return np.vstack([to_columns @ half.T[:size], half.T[size]])

    def squared_norms(self, transform: Array) -> Array:
        """For each row x of X, the squared length of `transform @ x`: leverages and variances."""
        result = np.empty(self.height)
        if self.mapping is None:
            for rows in self.blocks():
                product = transform @ self.dense[:, rows]
                result[rows] = np.einsum("ij,ij->j", product, product)
            return result
        spread = self.mapping @ transform.T
        form, k = spread @ spread.T, len(self.dense)
        for rows in Design(self.dense).blocks(4096):
            block = self.take(rows)
            total = np.einsum("ij,ij->j", form[:k, :k] @ block.dense, block.dense)
            spans = list(block._spans())
            for index, (cells, span) in enumerate(spans):
                linked = form[:k, span].take(cells.codes, axis=1)
                across = np.einsum("ij,ij->j", linked, block.dense)
                for other, other_span in spans[:index]:
                    across += other.scaled(form[span, other_span][cells.codes, other.codes])
                own = cells.scaled(form[span, span].diagonal()[cells.codes])
                total += cells.scaled(2 * across + own)
            result[rows] = total
        return result

    def _spans(self) -> Iterator[tuple[Cells, slice]]:
        start = len(self.dense)
        for cells in self.cells:
            yield cells, slice(start, start := start + cells.count)


def combine_rows(weights: Array, rows: Array) -> Array:
    """`weights @ rows`, where each item is summed in the same order whatever its place."""
    if rows.shape[1] == 1:
        # For one column, numpy would sum in another order.
        return np.einsum("i,ij->j", weights, rows.repeat(2, axis=1))[:1]
    return np.einsum("i,ij->j", weights, rows)


def _dense_gram(dense: Array, root_weights: Array, r: Array) -> Array:
    k, height = dense.shape
    size = min(max(_BLOCK_FLOATS // (k + 1), 2 * k, 512), LONGEST_DOT)
    # BLAS works on four columns at a time, and takes longer over three than over four.
    padded = k + 1 + (k % 4 == 2 and not _is_pairwise_faster(k, height))
    if height <= size:
        return _scaled_gram(dense, root_weights, r, np.empty((padded, height)))
    count = -(-height // size)
    size = -(-height // count)
    scratch, total = np.empty(padded * size), np.zeros((k + 1, k + 1))
    with np.errstate():
        # numpy would copy rows shorter than its buffer, to scale several at once.
        np.setbufsize(512)
        for start in range(0, height, size):
            rows = slice(start, start + size)
            scale = root_weights[rows]
            scaled = scratch[: padded * len(scale)].reshape(padded, -1)
            total += _scaled_gram(dense[:, rows], scale, r[rows], scaled)
    return total


def _scaled_gram(dense: Array, scale: Array, r: Array, scaled: Array) -> Array:
    k = len(dense)
    np.multiply(dense, scale, scaled[:k])
    scaled[k:] = r * scale
    # In the product of a matrix by its transpose, numpy sees the symmetry and calls syrk.
    gram = (
        np.vecdot(scaled[:, None], scaled)
        if _is_pairwise_faster(k, len(r))
        else scaled.dot(scaled.T)
    )
    return gram[: k + 1, : k + 1]


def _is_pairwise_faster(columns: int, rows: int) -> bool:
    """Whether a dot product for each pair of columns is faster than one product of matrices."""
    return columns < 7 and rows > 1000


def _sum_by_code(codes: Array, values: Array, count: int) -> Array:
    """The sum of `values` for each code. Unlike `np.add.at`, it lets other threads run."""
    return np.bincount(codes, values, count)
