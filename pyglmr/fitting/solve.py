"""One weighted least-squares step: by Cholesky, or by QR when conditioning or rank is in doubt."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from scipy.linalg import lapack

from pyglmr.core.vector import Array
from pyglmr.fitting.problem import Block, Point, Problem
from pyglmr.fitting.threads import limit_blas

# Cholesky loses as many digits as a column's unexplained share of variance has zeros. Above this
# share, more than the 8 digits that parity needs are left.
_SOUND_SHARE = 1e-5
# Enough for a step whose error the next one corrects, where no standard error is wanted.
STEP_SHARE = 1e-8
# Below this one, X'WX cannot tell a weak column from an aliased one.
_LEAST_SHARE = 1e-12
# With more weak columns than this, QR is quicker than replacing each by its residual.
_MOST_WEAK = 64
# Below this share a column may be aliased, which a pass over X then checks.
_SUSPECT_SHARE = 1e-9
# Added to the diagonal, in proportion, so that Cholesky goes on past an aliased column.
_RIDGE = 1e-13
_ALL = slice(None)


@dataclass(eq=False)
class Cholesky:
    """X'WX = R'R on the columns that are `kept`; `aliases` gives the others in terms of those."""

    root: Array
    kept: Array | None = None
    aliases: Array | None = None

    @property
    def rank(self) -> int:
        return len(self.root)

    @cached_property
    def inverse_root(self) -> Array:
        """The inverse of R, with a row of zeros for each aliased column."""
        with limit_blas(self.rank):
            inverse = lapack.dtrtri(self.root)[0] if self.rank else self.root
        if self.kept is None:
            return inverse
        spread = np.zeros((len(self.kept), self.rank))
        spread[self.kept] = inverse
        return spread

    @cached_property
    def covariance(self) -> Array:
        """The inverse of X'WX, with zeros for aliased columns."""
        return self.inverse_root @ self.inverse_root.T

    @cached_property
    def variances(self) -> Array:
        """The diagonal of `covariance`."""
        return np.add.reduce(self.inverse_root * self.inverse_root, axis=1)

    def solve(self, score: Array) -> Array:
        """The step that a score asks for, with zeros for aliased columns."""
        if self.kept is None:
            return lapack.dpotrs(self.root, score)[0] if len(score) else score
        return self.inverse_root @ (score @ self.inverse_root)

    def null_space(self) -> Array:
        """One direction, in each column, along which X beta does not change."""
        assert self.kept is not None
        directions = np.zeros((len(self.kept), len(self.kept) - self.rank))
        directions[self.kept] = self.aliases
        directions[~self.kept] = -np.eye(directions.shape[1])
        return directions

    def moved(self, beta: Array | None, step: Array) -> Array:
        """`beta + step`, with what aliased columns held handed to those that are kept."""
        if beta is None:
            return step
        if self.kept is None:
            return beta + step
        return beta + step + self.null_space() @ beta[~self.kept]


def solve(problem: Problem, point: Point, tolerance: float) -> tuple[Cholesky, Array]:
    """The factor of the information at `point`, and the step from it.

    As in R, a column is aliased when those to its left leave less than `tolerance` of its norm.
    """
    if isinstance(problem, Block) and len(problem.y) < problem.width:
        # Some columns are sure to be aliased, and so few rows cost QR little.
        return _solve_by_qr(problem, point.beta, tolerance)
    assert point.gram is not None
    information, score = point.gram[:-1, :-1], point.gram[-1, :-1]
    cholesky = _decompose(problem, point.beta, information)
    cholesky = cholesky or _decompose_with_aliases(problem, point.beta, information, tolerance)
    if cholesky:
        return cholesky, cholesky.solve(score)
    return _solve_by_qr(problem, point.beta, tolerance)


def root_and_shares(information: Array) -> tuple[Array, Array]:
    """Cholesky's R, and the share of each column's variance that those to its left leave."""
    root, failed = lapack.dpotrf(information)
    pivots = root.diagonal()
    return root, np.zeros(len(root)) if failed else pivots * pivots / information.diagonal()


def _decompose(
    problem: Problem, beta: Array | None, information: Array, kept: Array | slice = _ALL
) -> Cholesky | None:
    """The factor of the columns that are `kept`, if X'WX shows that none of them is aliased."""
    if not len(information):
        return Cholesky(information)
    root, shares = root_and_shares(information)
    if (least := np.minimum.reduce(shares)) > _SOUND_SHARE:
        return Cholesky(root)
    (weak,) = (shares <= _SOUND_SHARE).nonzero()
    if not least > _LEAST_SHARE or len(weak) > _MOST_WEAK:
        return None
    # A weak column, such as a calendar year, gives way to its residual on those to its left.
    # One pass finds the residuals' products, and Cholesky then loses nothing.
    directions = np.zeros((len(weak), problem.width))
    units = (weak[:, None] == np.arange(len(root))) * root.diagonal()
    directions[:, kept] = turn = lapack.dtrtrs(root, units.T)[0].T
    products = problem.total(_residual_products, beta, directions)
    across, turned = products[:, : problem.width][:, kept], information.copy()
    across[:, weak] = products[:, problem.width :]
    turned[weak], turned[:, weak] = across, across.T
    root, shares = root_and_shares(turned)
    for column, direction in zip(weak.tolist(), turn, strict=True):
        root[:, column] -= root[:, :column] @ direction[:column]
    least = np.minimum.reduce(root.diagonal() ** 2 / information.diagonal())
    return (
        Cholesky(root)
        if np.minimum.reduce(shares) > _SOUND_SHARE and least > _LEAST_SHARE
        else None
    )


def _residual_products(block: Block, beta: Array | None, directions: Array) -> Array:
    """Z'W [X Z], where Z has a column X d for each direction d."""
    roots, residuals = block.working(beta)[0], block.design.times(directions)
    weighted = residuals * (roots * roots)
    with_x = [block.design.transposed_times(row) for row in weighted]
    return np.concatenate([with_x, weighted.dot(residuals.T)], axis=1)


@np.errstate(all="ignore")
def _decompose_with_aliases(
    problem: Problem, beta: Array | None, information: Array, tolerance: float
) -> Cholesky | None:
    """X'WX can only suggest which columns are aliased; one pass over X then proves it."""
    sizes = information.diagonal()
    root, failed = lapack.dpotrf(information + np.diag(np.where(sizes > 0, _RIDGE * sizes, 1)))
    kept = (root.diagonal() ** 2 > _SUSPECT_SHARE * sizes) & (sizes > 0)
    if failed or kept.all():
        return None
    if not (cholesky := _decompose(problem, beta, information[kept][:, kept], kept)):
        return None
    links = information[kept][:, ~kept]
    cholesky = Cholesky(
        cholesky.root, kept, lapack.dpotrs(cholesky.root, links)[0] if links.size else links
    )
    suspects = sizes[~kept]
    if not suspects.any():
        return cholesky
    # Unequal shares, so that the residuals of two suspects cannot cancel.
    shares = np.where(
        suspects > 0, (1.5 + np.sin(np.arange(len(suspects))) / 2) / np.sqrt(suspects), 0
    )
    left = problem.total(_weighted_square, beta, cholesky.null_space() @ shares)
    return cholesky if left < tolerance**2 else None


def _weighted_square(block: Block, beta: Array | None, direction: Array) -> float:
    weighted = block.working(beta)[0] * block.design.times(direction)
    return float(weighted @ weighted)


def _triangularise(*stacked: Array) -> Array:
    """The square R of the QR decomposition of matrices set one below the other."""
    rows, width = sum(map(len, stacked)), stacked[0].shape[1]
    whole = np.concatenate(stacked, out=np.empty((rows, width), order="F"))
    if not whole[-1:].any():
        # With more columns than rows, a triangle ends in rows of zeros, which need no work.
        whole = whole[whole.any(axis=1)]
    triangle, size = np.zeros((width, width)), min(len(whole), width)
    if size:
        triangle[:size] = np.triu(lapack.dgeqrt(min(size, 16), whole, overwrite_a=True)[0][:size])
    return triangle


def _triangularise_block(block: Block, beta: Array | None) -> Array:
    roots, r = block.working(beta)
    triangle = np.zeros((0, block.width + 1))
    for rows in block.design.blocks(4 * block.width):
        weighted = np.vstack([block.design.take(rows).expanded().T, r[rows]]) * roots[rows]
        triangle = _triangularise(triangle, weighted.T)
    return triangle


def _solve_by_qr(problem: Problem, beta: Array | None, tolerance: float) -> tuple[Cholesky, Array]:
    triangle = _triangularise(reduce(_triangularise, problem.map(_triangularise_block, beta)))
    width = problem.width
    floors = tolerance * np.linalg.norm(triangle, axis=0)
    order, rank = np.arange(width + 1), width
    while (weak := np.flatnonzero(np.abs(triangle.diagonal()[:rank]) <= floors[order[:rank]])).size:
        # The first weak column goes to the end, with any other that those to its left explain.
        # The rest are judged again without them.
        first, later = weak[0], np.arange(weak[0], rank)
        is_explained = np.linalg.norm(triangle[first:, later], axis=0) <= floors[order[later]]
        is_explained[0] = True
        aliased = np.r_[rank:width, later[is_explained]]
        turned = np.r_[:first, later[~is_explained], aliased[np.argsort(order[aliased])], width]
        rank = width - len(aliased)
        order, triangle = order[turned], triangle[:, turned]
        triangle[first:, first:] = _triangularise(triangle[first:, first:])
    root, sides = np.asfortranarray(triangle[:rank, :rank]), triangle[:rank, rank:]
    solved = lapack.dtrtrs(root, sides)[0] if rank else sides
    if rank == width:
        return Cholesky(root), solved[:, -1]
    kept, step = np.isin(np.arange(width), order[:rank]), np.zeros(width)
    step[kept] = solved[:, -1]
    return Cholesky(root, kept, solved[:, :-1]), step
