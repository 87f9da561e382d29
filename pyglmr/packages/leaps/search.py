"""The subsets of each size that leave the least sum of squares.

The exhaustive search is a branch and bound (Furnival and Wilson 1974): no subset fits better than
a set that contains it. Here many branches advance together, as arrays.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import qr, solve_triangular

from pyglmr.core.conditions import Unsupported
from pyglmr.core.vector import Array, Mask
from pyglmr.fitting.threads import limit_blas

# The most numbers that the branches of one step may hold.
_CELLS = 2_000_000
# A branch is cut only if it is behind by more than rounding could explain.
_MARGIN = 1 + 1e-7


def reduce_rows(x: Array, y: Array, names: list[str], weights: Array | None = None) -> Array:
    """The triangle of [1 x y], on which any regression with an intercept has the same solution."""
    whole = np.empty((len(y), x.shape[1] + 2), order="F")
    whole[:, 0], whole[:, 1:-1], whole[:, -1] = 1, x, y
    if weights is not None:
        whole *= np.sqrt(weights)[:, None]
    if len(y) < whole.shape[1]:
        raise Unsupported("a search for the best subsets needs more rows than coefficients")
    with limit_blas(whole.shape[1]):
        _, triangle = qr(whole, overwrite_a=True, mode="raw", check_finite=False)
    is_aliased = np.abs(triangle.diagonal()) <= 1e-7 * np.linalg.norm(triangle, axis=0)
    if is_aliased[1:-1].any():
        name = names[is_aliased[1:-1].argmax()]
        raise Unsupported(f"linear dependencies found: '{name}' depends on the columns before it")
    return triangle


def select_columns(triangle: Array, columns: Sequence[int] | Array) -> Array:
    """The triangle of these columns alone, in this order."""
    return np.asarray(np.linalg.qr(triangle[:, columns], mode="r"))


def fit_subset(triangle: Array, chosen: Mask) -> tuple[Array, float, Array]:
    """The coefficients with the intercept first, the sum of squares, and the triangle of X."""
    root = select_columns(triangle, np.r_[True, chosen, True])
    return solve_triangular(root[:-1, :-1], root[:-1, -1]), root[-1, -1] ** 2, root[:-1, :-1]


class _Branches(NamedTuple):
    """Each is a model, whose last columns may yet be dropped. The arrays are about those."""

    inverse: Array
    beta: Array
    squares: Array
    members: Mask

    @classmethod
    def start(cls, triangle: Array) -> _Branches:
        root = np.linalg.inv(triangle[:-1, :-1])
        beta, everything = root @ triangle[:-1, -1], np.ones((1, len(root)), bool)
        return cls((root @ root.T)[None], beta[None], triangle[-1:, -1] ** 2, everything)

    def select(self, rows: Mask | slice) -> _Branches:
        return _Branches(*(part[rows] for part in self))

    def split(self) -> tuple[_Branches, _Branches]:
        """Those that keep their next column, and those that drop it."""
        inverse, beta = self.inverse[:, 1:, 1:], self.beta[:, 1:]
        pivot, first, column = self.inverse[:, 0, 0], self.beta[:, 0], self.inverse[:, 1:, 0]
        shares, members = column / pivot[:, None], self.members.copy()
        members[:, -self.beta.shape[1]] = False
        without = _Branches(
            inverse - shares[:, :, None] * column[:, None],
            beta - shares * first[:, None],
            self.squares + first**2 / pivot,
            members,
        )
        return _Branches(inverse, beta, self.squares, self.members), without


def order_forward(triangle: Array) -> Array:
    """The columns in the order in which forward selection takes them."""
    rest, order = triangle.copy(), []
    waiting = list(range(len(triangle) - 1))
    while waiting:
        columns = rest[:, waiting] / np.linalg.norm(rest[:, waiting], axis=0)
        best = int(np.abs(rest[:, -1] @ columns).argmax())
        rest -= np.outer(columns[:, best], columns[:, best] @ rest)
        order.append(waiting.pop(best))
    return np.array(order, int)


def order_backward(triangle: Array) -> Array:
    """The columns, from the last that backward elimination drops to the first."""
    waiting, order = list(range(len(triangle) - 1)), []
    while waiting:
        model = _Branches.start(select_columns(triangle, [*waiting, -1]))
        order.append(waiting.pop(int((model.beta[0] ** 2 / model.inverse[0].diagonal()).argmin())))
    return np.array(order[::-1], int)


def _search_all(triangle: Array, largest: int, count: int) -> list[Mask]:
    order = order_forward(triangle)
    ordered = select_columns(triangle, [*order, -1])
    squares = np.full((largest + 1, count), np.inf)
    members = np.zeros((largest + 1, count, len(order)), bool)
    # Forward selection gives a first bound on the best model of each size.
    known = np.cumsum(ordered[::-1, -1] ** 2)[::-1][: largest + 1] if count == 1 else np.inf
    pending = [_Branches.start(ordered)]
    while pending:
        branches, bounds = pending.pop(), np.minimum(squares[:, -1], known) * _MARGIN
        sizes, left = branches.members.sum(axis=1), branches.beta.shape[1]
        if not left:
            for size in np.unique(sizes[sizes <= largest]):
                pool = np.concatenate((squares[size], branches.squares[sizes == size]))
                best = np.argsort(pool, kind="stable")[:count]
                squares[size] = pool[best]
                members[size] = np.vstack((members[size], branches.members[sizes == size]))[best]
            continue
        # The loosest bound among the sizes that a branch can still reach, by its smallest size.
        bounds[0] = -np.inf
        reachable = np.arange(len(order) + 1)[:, None] + np.arange(left + 1)
        reach = np.append(bounds, -np.inf).take(reachable, mode="clip").max(axis=1)
        branches = branches.select(branches.squares <= reach[sizes - left])
        if len(branches.squares):
            # A large step is taken in parts, the likelier one first, to tighten the bounds.
            parts = branches.split()
            if branches.inverse.size + branches.members.size < _CELLS // 2:
                pending.append(_Branches(*map(np.concatenate, zip(*parts, strict=True))))
            else:
                pending += reversed(parts)
    return list(members[1:][np.isfinite(squares[1:])][:, np.argsort(order)])


def find_subsets(triangle: Array, method: str, largest: int, count: int = 1) -> list[Mask]:
    """The `count` best subsets of each size from 1 to `largest`, the smaller and better first.

    `triangle` has the columns to choose among and the response, less what the others explain.
    A stepwise method gives the one subset of each size on its whole path.
    """
    if method == "exhaustive":
        return _search_all(triangle, largest, count)
    order = order_forward(triangle) if method == "forward" else order_backward(triangle)
    return [np.argsort(order) < size for size in range(1, len(order) + 1)]
