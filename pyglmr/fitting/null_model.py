"""The null model: an intercept and the offset, or the offset alone."""

from __future__ import annotations

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.fitting.problem import Block, Problem


def _sum_response(block: Block) -> Array:
    if block.weights is None:
        return np.array([block.y.sum(), len(block.y)])
    return np.array([block.weights @ block.y, block.weights.sum()])


@np.errstate(all="ignore")
def _sum_deviance(block: Block, mean: float | None) -> float:
    mu = block.mean(np.zeros(block.width)) if mean is None else np.full(len(block.y), mean)
    deviances = block.deviances(mu)
    # A response that sits on the edge of its range, as its mean then does, is fitted exactly.
    return float(deviances[block.y != mu].sum())


def null_deviance(problem: Problem, intercept: int) -> float:
    """That of the mean response, whatever the offset; with no intercept, of the offset alone."""
    if not intercept:
        return float(problem.total(_sum_deviance, None))
    weighted, weight = problem.total(_sum_response)
    return float(problem.total(_sum_deviance, weighted / weight))


def null_coefficients(problem: Problem, intercept: int) -> Array:
    """Coefficients that give every row the mean response, offsets apart."""
    beta = np.zeros(problem.width)
    if intercept:
        weighted, weight = problem.total(_sum_response)
        with np.errstate(all="ignore"):
            beta[:1] = problem.family.link_function.forward(np.array([weighted / weight]))
    return beta
