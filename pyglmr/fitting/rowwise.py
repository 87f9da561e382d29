"""A fit's value in each row of a block. `Model.per_row` joins and labels them."""

from __future__ import annotations

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.fitting.problem import Block


def linear_predictors(block: Block, beta: Array) -> Array:
    """Equal rows get equal bits, and so stay tied on a ROC curve."""
    product = block.design.times_by_row(beta)
    return product if block.offset is None else product + block.offset


@np.errstate(all="ignore")
def means(block: Block, beta: Array) -> Array:
    return block.family.link_function.inverse(linear_predictors(block, beta))[0]


def responses(block: Block) -> Array:
    return block.y


def prior_weights(block: Block) -> Array:
    return np.ones(len(block.y)) if block.weights is None else block.weights


def working_weights(block: Block, beta: Array | None) -> Array:
    return block.working(beta)[0] ** 2


def working_residuals(block: Block, beta: Array) -> Array:
    return block.working(beta)[1]


def response_residuals(block: Block, beta: Array) -> Array:
    return block.y - block.mean(beta)


@np.errstate(invalid="ignore")
def pearson_residuals(block: Block, beta: Array) -> Array:
    """NaN, as in R, where a row of weight zero has a mean out of range."""
    mu = block.mean(beta)
    return (
        (block.y - mu)
        * np.sqrt(prior_weights(block))
        / np.sqrt(block.family.distribution.variance(mu))
    )


@np.errstate(all="ignore")
def deviance_residuals(block: Block, beta: Array) -> Array:
    mu = block.mean(beta)
    return np.copysign(np.sqrt(np.maximum(block.deviances(mu), 0)), block.y - mu)


def working_squares(block: Block, weights_at: Array | None, beta: Array) -> float:
    """Pearson's statistic as R has it: the last iteration's weights with the final residuals."""
    weighted = block.working(weights_at)[0] * working_residuals(block, beta)
    return float(weighted @ weighted)


def leverages(block: Block, weights_at: Array | None, inverse_root: Array) -> Array:
    """The diagonal of the hat matrix."""
    return working_weights(block, weights_at) * block.design.squared_norms(inverse_root.T)
