"""The IRLS loop. R's digits depend on its start and stopping rule, so it takes R's steps."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.vector import Array
from pyglmr.fitting.problem import Block, Point, Problem
from pyglmr.fitting.solve import Cholesky, solve
from pyglmr.printing.numbers import format_number

Deviance = TypeVar("Deviance", float, Array)


@dataclass(frozen=True, slots=True)
class Control:
    epsilon: float = 1e-8
    maxit: int = 25
    trace: bool = False
    # The fields below are not among those of R's `glm.control`.
    rank_tolerance: float | None = None
    # R stops when the deviance changes by less than epsilon * (deviance + floor).
    floor: float = 0.1
    # Whether to halve a step until it lowers the deviance.
    descend: bool = False

    @property
    def tolerance(self) -> float:
        """The share of its norm below which a column counts as aliased."""
        return self.rank_tolerance or min(1e-7, self.epsilon / 1000)

    def slack(self, deviance: Deviance) -> Deviance:
        """R's stopping rule: a fit has converged once its deviance changes by no more than this."""
        return self.epsilon * (abs(deviance) + self.floor)


R_CONTROL = Control()


@dataclass(eq=False, slots=True)
class Fit:
    """Where the iterations ended. Nothing in it grows with the number of rows."""

    point: Point
    # R takes standard errors from the last iteration's weights, not from those at the optimum.
    cholesky: Cholesky
    weights_at: Array | None
    lowest: Point
    iterations: int = 0
    converged: bool = False
    boundary: bool = False
    # Whether the deviance rose by a little: near the optimum, only rounding can make it.
    wavered: bool = False
    # R's warnings, which are given only if this fit is the one that is kept.
    warnings: list[str] = field(default_factory=list)

    @property
    def beta(self) -> Array:
        """The coefficients, with zeros for aliased columns."""
        assert self.point.beta is not None
        return self.point.beta

    @property
    def deviance(self) -> float:
        return self.point.deviance

    @property
    def rank(self) -> int:
        return self.cholesky.rank


def irls(problem: Problem, control: Control = R_CONTROL, start: Array | None = None) -> Fit:
    """Iterate from the coefficients `start`, or else from the problem's starting values."""
    if not problem.width:
        return _fit_without_coefficients(problem)
    with problem.cores():
        return _iterate(problem, control, start)


def _iterate(problem: Problem, control: Control, start: Array | None) -> Fit:
    point = problem.at(start)
    if point.score is None or not math.isfinite(point.score[-1]):
        raise PyglmrError("cannot find valid starting values: please specify some")
    fit = Fit(point, Cholesky(np.empty((0, 0))), start, point if start is not None else _NOWHERE)
    fixed, tolerance = problem.family.fixed_weights, control.tolerance
    while fit.iterations < control.maxit and not fit.converged:
        fit.iterations += 1
        if fixed and fit.iterations > 1:
            step = fit.cholesky.solve(point.score[:-1])
        else:
            point = problem.at(point.beta) if point.gram is None else point
            fit.cholesky, step = solve(problem, point, tolerance)
        fit.weights_at = point.beta
        slack = control.slack(point.deviance)
        gain = float(step.dot(point.score[:-1]))  # type: ignore[index]
        if not math.isfinite(gain):
            raise PyglmrError(
                f"NA/NaN/Inf in 'x': the weights overflow at iteration {fit.iterations}"
            )
        # `gain` is the fall in deviance that the step should bring. When that would end the fit,
        # the next pass skips X'WX, which is most of its cost.
        last = fit.iterations == control.maxit or (gain < slack and point.beta is not None)
        fit.point = problem.at(fit.cholesky.moved(point.beta, step), gram=not (last or fixed))
        if control.trace:
            print(f"Deviance = {format_number(fit.deviance)} Iterations - {fit.iterations}")
        fit.boundary = not fit.point.valid
        if fit.boundary:
            _step_back(problem, fit, point, control)
        if control.descend:
            _descend(problem, fit, point, slack)
        rise, point = fit.point.deviance - point.deviance, fit.point
        fit.converged = abs(rise) <= control.slack(point.deviance)
        fit.wavered |= slack < rise < 1e3 * slack
        if point.deviance < fit.lowest.deviance:
            fit.lowest = point
    fit.point.gram = fit.lowest.gram = None
    return fit


_NOWHERE = Point(None, math.inf, False)
# After this many halvings a step is below rounding.
_MOST_HALVINGS = 60


def _fit_without_coefficients(problem: Problem) -> Fit:
    point = problem.at(np.empty(0))
    if not point.valid:
        in_domain = all(problem.map(_has_valid_offset))
        what = "fitted means" if in_domain else "linear predictor values"
        raise PyglmrError(f"invalid {what} in empty model")
    return Fit(point, Cholesky(np.empty((0, 0))), point.beta, point, converged=True, boundary=True)


def _has_valid_offset(block: Block) -> bool:
    return block.family.valideta(block.eta(np.empty(0)))


def _halve_step(problem: Problem, fit: Fit, previous: Point) -> Point:
    return problem.at((fit.beta + previous.beta) / 2, gram=False)


def _step_back(problem: Problem, fit: Fit, previous: Point, control: Control) -> None:
    """Halve the step until the deviance is finite, and then until the means are in range."""
    # R says so when it takes the logarithm or the root of a negative number, but not for 0/1 data.
    if math.isnan(fit.deviance) and not (problem.family.is_binomial or problem.family.always_valid):
        fit.warnings.append("NaNs produced")
    if previous.beta is None:
        for warning in fit.warnings:
            warn(warning)
        raise PyglmrError(
            "no valid set of coefficients has been found: please supply starting values"
        )
    stages = (
        ("step size truncated due to divergence", lambda: math.isfinite(fit.deviance)),
        ("step size truncated: out of bounds", lambda: fit.point.valid),
    )
    for stage, (warning, cured) in enumerate(stages, 1):
        if cured():
            continue
        fit.warnings.append(warning)
        for _ in range(_MOST_HALVINGS if control.descend else control.maxit):
            fit.point = _halve_step(problem, fit, previous)
            if cured():
                break
        else:
            raise PyglmrError(f"inner loop {stage}; cannot correct step size")
        if control.trace:
            print(f"Step halved: new deviance = {format_number(fit.deviance)}")


def _descend(problem: Problem, fit: Fit, previous: Point, slack: float) -> None:
    """Halve a step that raised the deviance, for as long as halving lowers it."""
    if previous.beta is None or fit.deviance <= previous.deviance + slack / 2:
        return
    for _ in range(_MOST_HALVINGS):
        shorter = _halve_step(problem, fit, previous)
        if fit.deviance <= previous.deviance and not shorter.deviance < fit.deviance:
            return
        fit.point = shorter
    fit.point = previous
