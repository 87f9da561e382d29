"""The multinomial likelihood, and its minimisation by BFGS (Venables and Ripley 2002, 7.3).

R stops far from the optimum, after up to a hundred steps that magnify any rounding. So each sum
here runs from left to right as R's does: sparse products add in order, where BLAS does not.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.linalg import qr
from scipy.sparse import csr_array
from scipy.special import inv_boxcox

from pyglmr.core.vector import Array
from pyglmr.fitting.threads import limit_blas
from pyglmr.printing.console import write
from pyglmr.stats.minimisers import Minimum, Stop, variable_metric

# With two classes, R takes a probability for 0 or 1 beyond this logit.
_SATURATED = 15
# What R takes for minus the log of a probability of zero: with two classes, and with more.
_IMPOSSIBLE_OF_TWO, _IMPOSSIBLE = -np.log(1e-80), 1000
_MANY_ROWS = 2000


def _exp(values: Array) -> Array:
    """The C library's, as in R. On some processors numpy's own differs in the last bit."""
    return inv_boxcox(values, 0.0)


@np.errstate(over="ignore")
def compute_chances(x: csr_array | Array, beta: Array, is_binary: bool) -> Array:
    """A line for each class. `beta` has one for each class but the first.

    From a sparse `x` they have R's very bits, and from a dense one they come sooner.
    """
    eta = np.zeros((len(beta) + 1, x.shape[0]))
    exp: Callable[[Array], Array]
    if isinstance(x, np.ndarray):
        eta[1:], exp = beta @ x.T, np.exp
    else:
        eta[1:], exp = (x @ beta.T).T, _exp
    if is_binary:
        second = np.where(np.abs(eta[1]) > _SATURATED, eta[1] > 0, 1 / (1 + exp(-eta[1])))
        return np.array([1 - second, second])
    eta -= eta.max(axis=0)
    odds = exp(eta)
    odds /= odds.sum(axis=0)
    return odds


class Likelihood:
    """`shares` has a line for each class, and each of its columns adds up to 1."""

    def __init__(
        self, x: Array, shares: Array, weights: Array, is_binary: bool, decay: float = 0
    ) -> None:
        self.x, self.shares, self.weights = csr_array(x), shares, weights
        self.is_binary, self.decay = is_binary, decay
        self.shape = (len(shares) - 1, x.shape[1])
        # R fits a network, which also has weights fixed at zero for a bias and for the first class.
        self.network_size = (x.shape[1] + 1) * (1 if is_binary else len(shares))
        self._transposed, self._totals = self.x.T, shares.sum(axis=0)
        rows, classes = np.nonzero(shares.T)
        self._seen = classes * len(x) + rows
        self._counts = shares.take(self._seen) * weights[rows]
        # The misfit only accepts or rejects a step, so its last bits do not steer the search.
        self._rough = x if len(x) > _MANY_ROWS else self.x
        self._last: tuple[object, bytes, Array] = None, b"", x

    def _find_chances(self, x: csr_array | Array, free: Array) -> Array:
        # The search asks for the gradient where it has just computed the misfit.
        if x is not self._last[0] or free.tobytes() != self._last[1]:
            chances = compute_chances(x, free.reshape(self.shape), self.is_binary)
            self._last = x, free.tobytes(), chances
        return self._last[2]

    @np.errstate(divide="ignore")
    def misfit(self, free: Array) -> float:
        """Minus the log-likelihood, plus the penalty."""
        surprises = -np.log(self._find_chances(self._rough, free).take(self._seen))
        surprises[surprises == np.inf] = _IMPOSSIBLE_OF_TWO if self.is_binary else _IMPOSSIBLE
        return float((self._counts * surprises).cumsum()[-1] + self.decay * (free @ free))

    def gradient(self, free: Array) -> Array:
        chances = self._find_chances(self.x, free)
        errors = (self._totals * chances[1:] - self.shares[1:]) * self.weights
        return (self._transposed @ errors.T).T.ravel() + 2 * self.decay * free

    def minimise(self, stop: Stop, trace: bool = False) -> Minimum:
        start = np.zeros(self.shape).ravel()
        value = self.misfit(start)
        if not trace:
            return variable_metric(self.misfit, self.gradient, start, value, stop)
        write([f"# weights:  {self.network_size} ({len(start)} variable)"])
        write([f"initial  value {value:f} "])
        found = variable_metric(self.misfit, self.gradient, start, value, stop, _report)
        ending = f"stopped after {found.gradients} iterations" if found.convergence else "converged"
        write([f"final  value {found.value:f} ", ending])
        return found


def _report(iteration: int, value: float) -> None:
    if iteration % 10 == 0:
        write([f"iter{iteration:4} value {value:f}"])


def compute_information(x: Array, chances: Array, weights: Array) -> Array:
    """The Hessian of the misfit, with the coefficients of one class after another's."""
    others = chances[1:]
    blocks = [
        [x.T @ (x * (weights * p * ((i == j) - q))[:, None]) for j, q in enumerate(others)]
        for i, p in enumerate(others)
    ]
    return np.block(blocks)


def count_rank(x: Array) -> int:
    """The number of columns that are not, within R's tolerance, combinations of the others."""
    lengths = np.linalg.norm(x, axis=0)
    unit = x[:, lengths > 0] / lengths[lengths > 0]
    with limit_blas(unit.shape[1]):
        triangle = qr(unit, mode="r", pivoting=True)[0]
    return int(np.count_nonzero(np.abs(triangle.diagonal()) > 1e-7))
