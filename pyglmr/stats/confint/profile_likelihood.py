"""The profile likelihood of each coefficient (Venables and Ripley 2002, section 8.4)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import Array
from pyglmr.fitting.irls import Fit
from pyglmr.fitting.problem import Block
from pyglmr.fitting.safeguards import Outcome
from pyglmr.stats.anova.refits import Refits, linearise_block, sum_explained
from pyglmr.stats.model.classes import Glm
from pyglmr.stats.summary_glm import estimated_dispersion

# R walks to each side in steps of a fifth of the way, and gives up after nine.
STEPS_EXPECTED = 5
MOST_STEPS = 9


class Profile(NamedTuple):
    """Values of one coefficient, and the signed root of the test statistic at each."""

    values: Array
    statistics: Array
    outcomes: list[Outcome]


@dataclass(eq=False)
class _Pinned(Block):
    """Rows from whose design one column was taken, to go into the offset."""

    column: Any = None


def _take_column_out(block: Block, position: int, others: Array) -> Block:
    column = block.design.times(np.eye(1, block.width, position)[0])
    rest = block.select(others)
    return _Pinned(
        **{field.name: getattr(rest, field.name) for field in fields(Block)}, column=column
    )


def _hold_column_at(block: _Pinned, value: float, last_value: float, last_beta: Array) -> Block:
    """R starts each fit from the linear predictor of the one before."""
    offset = block.column * value if block.offset is None else block.offset + block.column * value
    return replace(block, offset=offset, eta_start=block.eta(last_beta) + block.column * last_value)


def _linearise_after(block: Block, last: Array, weights_at: Array | None, beta: Array) -> Block:
    return linearise_block(replace(block, eta_start=block.eta(last)), weights_at, beta)


class Profiler:
    """Profiles that go on until the statistic passes the level `alpha`."""

    def __init__(self, model: Glm, alpha: float, rao: bool) -> None:
        self.model, self.rao = model, rao
        # Unlike R's other refits, these keep the totals of a two-column response.
        self.refits = replace(Refits.of(model), problem=model.problem)
        self.dispersion = estimated_dispersion(model)
        if model.family.family in ("binomial", "poisson"):
            self.reach = -ndtri(alpha / 2)
        else:
            self.reach = -stdtrit(model.census.rows - model.problem.width, alpha / 2)
        if not self.reach * self.dispersion > 0:
            raise PyglmrError(
                "missing value where TRUE/FALSE needed: the model leaves no residual variation, "
                "so its coefficients have no profile"
            )

    def profiles(self, positions: Sequence[int]) -> list[Profile]:
        found = self.refits.each(self._profile, positions)
        self.refits.announce(outcome for profile in found for outcome in profile.outcomes)
        return found

    def _profile(self, position: int) -> Profile:
        model, fit = self.model, self.model.fit
        others = np.flatnonzero(~model.aliased & (np.arange(len(fit.beta)) != position))
        pinned = model.problem.transformed(_take_column_out, position, others)
        intercept = bool(model.terms.intercept and position)
        error = np.sqrt(self.dispersion * fit.cholesky.variances[position])
        values, statistics, outcomes = [fit.beta[position]], [0.0], []
        for side in (-1, 1):
            last = fit.beta
            for step in range(1, MOST_STEPS + 1):
                value = fit.beta[position] + side * step * (self.reach / STEPS_EXPECTED) * error
                problem = pinned.transformed(_hold_column_at, value, last[position], last[others])
                outcomes.append(outcome := self.refits.guarded(problem, intercept))
                beta = np.zeros(len(last))
                beta[position], beta[others] = value, outcome.fit.beta
                root = self._root(outcome.fit, others, last, beta)
                values.append(value)
                statistics.append(side * root)
                last = beta
                if root >= self.reach:
                    break
        return Profile(np.array(values), np.array(statistics), outcomes)

    def _root(self, fit: Fit, others: Array, last: Array, beta: Array) -> float:
        excess = fit.deviance - self.model.deviance
        if self.rao:
            weights_at = None
            if fit.weights_at is not None:
                weights_at = beta.copy()
                weights_at[others] = fit.weights_at
            linear = self.model.problem.transformed(_linearise_after, last, weights_at, beta)
            excess = sum_explained(linear, centred=False)
        return root_of_excess(excess / self.dispersion)


def root_of_excess(excess: float) -> float:
    """The root of a rise in scaled deviance, which only rounding may make negative."""
    if excess <= -1e-3:
        raise PyglmrError(
            "profiling has found a better solution, so original fit had not converged: "
            "fit the model again with a larger 'maxit'"
        )
    return float(np.sqrt(max(excess, 0)))
