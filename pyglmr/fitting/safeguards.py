"""R's fit, checked: did it diverge, stop early, or head for infinite estimates?"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.departures import DIVERGENCE, EARLY_STOP, SEPARATION, Departure
from pyglmr.core.vector import EPSILON, Array
from pyglmr.fitting.irls import R_CONTROL, Control, Fit, irls
from pyglmr.fitting.null_model import null_coefficients
from pyglmr.fitting.problem import Block, Point, Problem
from pyglmr.fitting.solve import Cholesky, solve

_PATIENT = Control(maxit=200, descend=True)
# Near a finite optimum Newton's steps vanish; on the way to infinity they stay near 1 on the scale
# of the linear predictor (0.03 at the least, for the complementary log-log link).
_LASTING_STEP = 0.02
_STEPS_WATCHED = 3
_EXTREME_MEANS = {
    "binomial": "glm.fit: fitted probabilities numerically 0 or 1 occurred",
    "poisson": "glm.fit: fitted rates numerically 0 occurred",
}


@dataclass(eq=False, slots=True)
class Outcome:
    """The fit to keep, R's warnings about it, and how it departs from R's own."""

    fit: Fit
    warnings: list[str]
    diverged: bool = False
    departure: Departure | None = None
    detail: str = ""
    # Whether one more step would still move a linear predictor.
    moving: bool = False

    def announce(self) -> None:
        for warning in self.warnings:
            warn(warning)
        if self.departure:
            self.departure.announce(self.detail)


def guarded_fit(
    problem: Problem,
    rows: int,
    intercept: int,
    control: Control | None = None,
    start: Array | None = None,
) -> Outcome:
    """R's fit, unless it went wrong. `rows` counts those of positive weight.

    `control` is None unless the caller gave one, which is then honoured.
    """
    with problem.cores():
        return _fit_and_repair(problem, rows, intercept, control, start)


def _fit_and_repair(
    problem: Problem, rows: int, intercept: int, control: Control | None, start: Array | None
) -> Outcome:
    fit = irls(problem, control or R_CONTROL, start)
    outcome = _inspect_fit(problem, fit)
    if better := _find_better_start(problem, outcome, intercept):
        outcome.diverged = True
        if DIVERGENCE.active:
            patient = replace(control, descend=True, trace=False) if control else _PATIENT
            outcome = _inspect_fit(problem, irls(problem, patient, better.beta))
            outcome.diverged, outcome.departure = True, DIVERGENCE
            outcome.detail = (
                f"R's iterations diverge, to a deviance of {fit.deviance:.7g}; "
                f"halving the steps reaches {outcome.fit.deviance:.7g}"
            )
    elif control is None and EARLY_STOP.active and (further := _finish_fit(problem, fit, rows)):
        outcome = _inspect_fit(problem, further)
        outcome.departure = EARLY_STOP
        outcome.detail = (
            f"R stops at iteration {fit.iterations}, short of the optimum; going on "
            f"lowers the deviance from {fit.deviance:.7g} to {further.deviance:.7g}"
        )
    return outcome


def _inspect_fit(problem: Problem, fit: Fit) -> Outcome:
    outcome = Outcome(fit, fit.warnings.copy())
    if not fit.converged:
        outcome.warnings.append("glm.fit: algorithm did not converge")
    if fit.boundary and problem.width:
        outcome.warnings.append("glm.fit: algorithm stopped at boundary value")
    if problem.family.distribution.reaches_edge and problem.width:
        step = fit.cholesky.solve(fit.point.score[:-1])  # type: ignore[index]
        lowest, highest, moves = zip(*problem.map(_find_extremes, fit.beta, step), strict=True)
        outcome.moving = max(moves) >= _LASTING_STEP / 10
        near = (
            min(min(lowest), problem.family.distribution.means.high - max(highest)) < 10 * EPSILON
        )
        if near and problem.family.family in _EXTREME_MEANS:
            outcome.warnings.append(_EXTREME_MEANS[problem.family.family])
    return outcome


@np.errstate(all="ignore")
def _find_extremes(block: Block, beta: Array, step: Array) -> tuple[float, float, float]:
    """The lowest and highest means, and the furthest that `step` moves a linear predictor."""
    eta, move = block.eta(beta), block.design.times(step)
    if block.weights is not None:
        move *= block.weights > 0
    ends = block.family.link_function.inverse(eta[[eta.argmin(), eta.argmax()]])[0].tolist()
    return min(ends), max(ends), float(np.maximum.reduce(np.abs(move, move)))


def _find_better_start(problem: Problem, outcome: Outcome, intercept: int) -> Point | None:
    """The best point known, if R ended clearly above it."""
    fit = outcome.fit
    best = fit.lowest
    if best.deviance >= fit.deviance and not outcome.warnings:
        return None
    null = problem.at(null_coefficients(problem, intercept), gram=False)
    # Ending above the null model is no sign of divergence when the caller's `maxit` cut the
    # fit short while it was still improving.
    if (
        null.valid
        and null.deviance < best.deviance
        and (fit.converged or best.deviance < fit.deviance)
    ):
        best = null
    return best if fit.deviance - best.deviance > 1e-6 * (abs(best.deviance) + 0.1) else None


def _finish_fit(problem: Problem, fit: Fit, rows: int) -> Fit | None:
    """The optimum, if R stopped well short of it and it can be reached."""
    if fit.boundary or not _is_short(problem, fit.point, fit.cholesky, rows):
        return None
    with suppress(PyglmrError):
        if _is_short(problem, *_recompute_information(problem, fit.beta), rows):
            further = irls(problem, replace(_PATIENT, floor=0), fit.beta)
            further.iterations += fit.iterations
            if not _is_short(problem, *_recompute_information(problem, further.beta), rows):
                return further
    return None


def _recompute_information(problem: Problem, beta: Array) -> tuple[Point, Cholesky]:
    point = problem.at(beta)
    return point, solve(problem, point, R_CONTROL.tolerance)[0]


def _is_short(problem: Problem, point: Point, cholesky: Cholesky, rows: int) -> bool:
    """Whether the next step is above a tenth of a standard error, and above rounding."""
    assert point.score is not None
    assert point.beta is not None
    score, pearson = point.score[:-1], point.score[-1]
    step = cholesky.solve(score)
    gain = step.dot(score)
    dispersion = (
        pearson / max(rows - cholesky.rank, 1) if problem.family.distribution.dispersed else 1
    )
    if not gain > 0.01 * dispersion:
        return False
    fitted = cholesky.root @ (point.beta if cholesky.kept is None else point.beta[cholesky.kept])
    if gain < 1e-20 * (fitted @ fitted):
        return False
    return bool((step * step > 0.01 * dispersion * cholesky.variances).any())


def infinite_columns(problem: Problem, outcome: Outcome) -> Array:
    """The positions of the coefficients that more iterations would take to infinity."""
    none = np.empty(0, int)
    fit = outcome.fit
    if not outcome.moving or fit.boundary or problem.family.link_function.domain.low == 0:
        return none
    beta, slack = fit.beta, 1e-5 * (abs(fit.deviance) + 0.1)
    for _ in range(_STEPS_WATCHED):
        point = problem.at(beta)
        if not point.valid or abs(point.deviance - fit.deviance) > slack:
            return none
        cholesky, step = solve(problem, point, R_CONTROL.tolerance)
        move = max(moved for _, _, moved in problem.map(_find_extremes, beta, step))
        if move < _LASTING_STEP:
            return none
        beta = cholesky.moved(beta, step)
    reach = np.max(list(problem.map(_measure_columns)), axis=0)
    return np.flatnonzero(np.abs(step) * reach > 1e-3 * move)


def _measure_columns(block: Block) -> Array:
    design = block.design
    sizes = np.maximum(design.dense.max(axis=1), -design.dense.min(axis=1))
    if design.mapping is None:
        return sizes
    for cells in design.cells:
        size = 1 if cells.values is None else np.abs(cells.values).max()
        sizes = np.append(sizes, np.full(cells.count, size))
    rows, columns = design.mapping.nonzero()
    reach = np.zeros(design.width)
    np.maximum.at(reach, columns, np.abs(design.mapping[rows, columns]) * sizes[rows])
    return reach


def announce_separation(names: Sequence[str]) -> None:
    listed = ", ".join(names[:8])
    if len(names) > 8:
        listed += f" and {len(names) - 8} more"
    SEPARATION.announce(
        f"the data are separated: the estimates of {listed} are really infinite, and their tests "
        'mean nothing. For a binomial model, method="firth" gives finite ones'
    )
