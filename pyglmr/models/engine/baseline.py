"""The null model: an intercept and the offset, or the offset alone."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.models.engine.irls import Control, irls
from pyglmr.models.engine.problem import Block, Problem


def _totals(block: Block) -> Array:
    if block.weights is None:
        return np.array([block.y.sum(), len(block.y), block.offset is not None])
    return np.array([block.weights @ block.y, block.weights.sum(), block.offset is not None])


@np.errstate(all="ignore")
def _deviance(block: Block, mean: float | None) -> float:
    mu = block.mean(np.zeros(block.width)) if mean is None else np.full(len(block.y), mean)
    deviances = block.deviances(mu)
    # A response that sits on the edge of its range, as its mean then does, is fitted exactly.
    return float(deviances[block.y != mu].sum())


def _intercept_from(block: Block, beta: Array) -> Block:
    """The intercept alone, which R starts from the full model's fitted means."""
    with np.errstate(all="ignore"):
        eta = block.family.g.forward(block.mean(beta))
    return replace(block.select([0]), eta_start=eta)


def null_deviance(problem: Problem, intercept: int, beta: Array, control: Control) -> float:
    if not intercept:
        return float(problem.total(_deviance, None))
    weighted, weight, has_offset = problem.total(_totals)
    if has_offset:
        return irls(problem.transformed(_intercept_from, beta), control).deviance
    return float(problem.total(_deviance, weighted / weight))


def null_coefficients(problem: Problem, intercept: int) -> Array:
    """Coefficients that give every row the mean response, offsets apart."""
    beta = np.zeros(problem.width)
    if intercept:
        weighted, weight, _ = problem.total(_totals)
        with np.errstate(all="ignore"):
            beta[:1] = problem.family.g.forward(np.array([weighted / weight]))
    return beta
