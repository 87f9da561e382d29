"""Many small fits of one design at once, each on its own rows or columns.

On a few hundred rows, most of a fit's time goes to Python's and numpy's overhead for each call.
Cross-validation and stepwise selection make hundreds of such fits, so here each call serves many.

This loop takes its starting values, weights, deviances and stopping rule from the same code as
`irls`. It cannot be that loop: `irls` decides for one fit at a time whether to halve a step, drop
an aliased column or warn, whereas here every fit must take the same branch. So it only takes whole
steps on designs of full rank. A fit that needs anything else is marked as not `regular`, and the
caller does it again with `guarded_fit`.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pyglmr.core.vector import EPSILON, Array, Mask
from pyglmr.fitting.irls import R_CONTROL
from pyglmr.fitting.problem import Block
from pyglmr.fitting.solve import STEP_SHARE

# An array with a value for each fit and row stays in a core's own cache at this size.
_CELLS = 24_000
# The most products of two columns, over all rows, that are worth keeping.
_PAIRS = 2_000_000


class Batch(NamedTuple):
    betas: Array
    deviances: Array
    # The other fields mean nothing for a fit that is not regular.
    regular: Mask


def batch_size(rows: int, width: int) -> int:
    """How many fits to take together; 0 where one at a time is as quick."""
    return max(_CELLS // rows, 8) if 0 < rows * width * width <= 2 * _PAIRS else 0


class Batcher:
    def __init__(self, block: Block) -> None:
        self.block = block
        self.x = x = np.ascontiguousarray(block.design.expanded().T)
        first, second = np.triu_indices(len(x))
        # One product of matrices then gives every fit's X'WX.
        self._pairs = x[first] * x[second]
        self._places = np.empty((len(x), len(x)), np.intp)
        self._places[first, second] = self._places[second, first] = np.arange(len(first))

    @np.errstate(all="ignore")
    def fit(self, rows: Mask | None = None, columns: Mask | None = None) -> Batch:
        """One fit for each line of `rows`, or of `columns`, from R's starting values."""
        block, family = self.block, self.block.family
        count = len(columns if rows is None else rows)  # type: ignore[arg-type]
        result = Batch(np.zeros((count, len(self.x))), np.zeros(count), np.zeros(count, bool))
        shares = None if rows is None else rows.astype(float)
        going, betas = np.arange(count), result.betas
        roots, r = block.working(None)
        deviances = np.broadcast_to(_sum_rows(block.deviances(block.mean(None)), shares), count)
        for iteration in range(R_CONTROL.maxit):
            weights = roots * roots if shares is None else roots * roots * shares
            steps, sound = self._solve_steps(weights, r, columns)
            betas = betas + steps
            eta = betas @ self.x if block.offset is None else betas @ self.x + block.offset
            mu, slope = family.link_function.inverse(eta)
            previous, deviances = deviances, _sum_rows(block.deviances(mu), shares)
            change = deviances - previous
            slack = R_CONTROL.slack(deviances)
            sound &= np.isfinite(deviances) & ((change <= slack) | (iteration == 0))
            if not family.is_valid(eta, mu):
                sound &= [family.is_valid(*pair) for pair in zip(eta, mu, strict=True)]
            ended = sound & (np.abs(change) <= slack)
            if ended.any():
                done = going[ended]
                result.betas[done], result.deviances[done] = betas[ended], deviances[ended]
                result.regular[done] = self._is_well_converged(mu, change, deviances)[ended]
            if not (left := sound & ~ended).any():
                break
            if not left.all():
                going, betas, deviances, mu, slope = (
                    held[left] for held in (going, betas, deviances, mu, slope)
                )
                shares, columns = (m if m is None else m[left] for m in (shares, columns))
            roots, r = family.working(block.y, mu, slope, block.weights)
        return result

    def _solve_steps(self, weights: Array, r: Array, columns: Mask | None) -> tuple[Array, Mask]:
        """Each fit's step, and whether Cholesky could be trusted with it."""
        information = (weights @ self._pairs.T)[..., self._places]
        scores, identity = (weights * r) @ self.x.T, np.eye(len(self.x))
        if columns is not None:
            information = np.where(columns[:, None] & columns[..., None], information, identity)
            scores = scores * columns
        scales = 1 / np.sqrt(information.diagonal(axis1=1, axis2=2))
        unit = information * scales[:, None] * scales[..., None]
        sound = np.isfinite(unit.sum(axis=(1, 2)))
        unit[~sound] = identity
        # The ridge keeps one singular fit from failing them all.
        pivots = np.linalg.cholesky(unit + 1e-12 * identity).diagonal(axis1=1, axis2=2)
        sound &= pivots.min(axis=1) ** 2 > STEP_SHARE
        unit[~sound] = identity
        return scales * np.linalg.solve(unit, (scales * scores)[..., None])[..., 0], sound

    def _is_well_converged(self, mu: Array, change: Array, deviances: Array) -> Mask:
        """Whether no mean is extreme, and the last step was far below a standard error."""
        distribution = self.block.family.distribution
        dispersion = deviances / mu.shape[1] if distribution.dispersed else 1
        calm = np.abs(change) < 1e-4 * dispersion
        if distribution.reaches_edge:
            calm &= (
                np.minimum(mu.min(axis=1), distribution.means.high - mu.max(axis=1)) > 100 * EPSILON
            )
        return calm


def _sum_rows(values: Array, shares: Array | None) -> Array:
    return values.sum(axis=-1) if shares is None else np.vecdot(values, shares)
