"""Firth's bias-reduced estimates, which are finite even when the data are separated.

For a canonical link they maximise the likelihood of the data plus half of each row's leverage,
added to its successes and to its failures (Firth 1993; Kosmidis and Firth 2021).
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pyglmr.core.conditions import Unsupported
from pyglmr.core.vector import Array
from pyglmr.fitting.irls import Control, Fit, irls
from pyglmr.fitting.problem import Block, Problem
from pyglmr.fitting.rowwise import leverages, prior_weights
from pyglmr.fitting.safeguards import Outcome
from pyglmr.fitting.solve import solve

_FIRTH_CONTROL = Control(epsilon=1e-10, maxit=1000)
_ONE_STEP = Control(maxit=1, descend=True)


def firth_fit(problem: Problem, control: Control | None, start: Array | None) -> Outcome:
    """It stops once a step is below `epsilon` standard errors."""
    family = problem.family
    if (family.family, family.link) not in (("binomial", "logit"), ("poisson", "log")):
        raise Unsupported('method="firth" is for the binomial logit and Poisson log models')
    control, beta = control or _FIRTH_CONTROL, start
    iterations, moved = 0, np.inf
    while True:
        point = problem.at(beta)
        cholesky, _ = solve(problem, point, _ONE_STEP.tolerance)
        if moved < control.epsilon or iterations == control.maxit:
            break
        padded = problem.transformed(_add_leverage, beta, cholesky.inverse_root)
        previous, beta = beta, irls(padded, _ONE_STEP, beta).beta
        if previous is not None:
            step = beta - previous
            kept = step if cholesky.kept is None else step[cholesky.kept]
            moved = float(np.linalg.norm(cholesky.root @ kept))
        iterations += 1
    fit = Fit(point, cholesky, beta, point, iterations, converged=bool(moved < control.epsilon))
    return Outcome(fit, [] if fit.converged else ["glm.fit: algorithm did not converge"])


def _add_leverage(block: Block, beta: Array | None, inverse_root: Array) -> Block:
    hat, weights = leverages(block, beta, inverse_root), prior_weights(block)
    total = weights + hat if block.family.is_binomial else weights
    y = (weights * block.y + hat / 2) / np.where(total > 0, total, 1)
    return replace(block, y=y, weights=total, binary=False)
