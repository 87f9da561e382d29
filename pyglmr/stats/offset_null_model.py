"""The null model of a glm that has an intercept and an offset, which takes a fit of its own."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pyglmr.core.conditions import warn
from pyglmr.core.vector import Array
from pyglmr.fitting.problem import Block
from pyglmr.fitting.safeguards import guarded_fit

if TYPE_CHECKING:
    from pyglmr.stats.model.classes import Glm

# With the log link, the first step overshoots the intercept by less than the range of X beta, and
# each later step takes back about 1. From this range on, R's 25 iterations may not be enough.
_WIDE_RANGE = 10


def has_null_fit(model: Glm) -> bool:
    terms = model.terms
    return bool(terms.intercept and (terms.offsets or "offset" in model.frame.extras))


def may_warn(model: Glm) -> bool:
    """Whether the null fit may have something to say, and so cannot wait until it is read."""
    block = model.problem
    if not has_null_fit(model) or not isinstance(block, Block):
        return False
    if model.is_controlled or model.family.link not in ("log", "identity"):
        return True
    if model.family.link == "identity" or "poisson" not in model.family.family:
        return not model.family.fixed_weights
    with block.cores():
        return bool(np.ptp(block.design.times(model.fit.beta)) > _WIDE_RANGE)


def fit_null_model(model: Glm) -> float:
    """Its deviance, with R's warnings and the same safeguards as any fit."""
    alone = model.problem.transformed(_intercept_from, model.fit.beta)
    control = model.settings if model.is_controlled else None
    outcome = guarded_fit(alone, model.census.used, 1, control)
    for warning in outcome.warnings:
        warn(warning)
    if not outcome.fit.converged:
        warn("fitting to calculate the null deviance did not converge -- increase 'maxit'?")
    if outcome.departure:
        outcome.departure.announce(f"for the null deviance, {outcome.detail}")
    return outcome.fit.deviance


def _intercept_from(block: Block, beta: Array) -> Block:
    """The intercept alone, which R starts from the full model's fitted means."""
    with np.errstate(all="ignore"):
        eta = block.family.link_function.forward(block.mean(beta))
    return replace(block.select([0]), eta_start=eta)
