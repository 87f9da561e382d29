"""The log-likelihood behind AIC and BIC."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.fitting.deviances import BINOMIAL, is_whole, poisson_peak
from pyglmr.fitting.family import Family
from pyglmr.fitting.problem import Block, Problem


class Census(NamedTuple):
    """What a likelihood needs to know of all the rows at once."""

    rows: int
    # The rows of positive weight.
    used: int
    weight: float
    # How many rows of a two-column response have more than one trial.
    grouped: int
    fractional_trials: int
    fractional_weights: int

    @property
    def rounded_in_r(self) -> bool:
        """Whether R's binomial likelihood rounds the numbers of trials."""
        return bool(self.fractional_trials if self.grouped else self.fractional_weights)


def take_census(problem: Problem) -> Census:
    return Census(*map(sum, zip(*problem.map(_count_rows), strict=True)))


def _count_rows(block: Block) -> tuple[float, ...]:
    rows, weights, trials = len(block.y), block.weights, block.trials
    if weights is None:
        return rows, rows, rows, 0, 0, 0
    grouped = (
        (0, 0) if trials is None else (int((trials > 1).sum()), int((~is_whole(trials)).sum()))
    )
    fractional = int((~is_whole(weights)).sum())
    return rows, int(np.count_nonzero(weights)), float(weights.sum()), *grouped, fractional


def has_dispersion_parameter(family: Family) -> bool:
    """Whether the likelihood counts the dispersion among its parameters."""
    return family.family in ("gaussian", "Gamma", "inverse.gaussian")


def log_likelihood(
    problem: Problem, beta: Array, deviance: float, rows: Census, as_r: bool
) -> float:
    """At the dispersion that R takes; NaN for a quasi family.

    `as_r` keeps rows of weight zero in a gaussian likelihood, and rounds fractional trials.
    """
    family = problem.family
    if family.distribution.saturated is None:
        return np.nan
    if family.family == "binomial":
        rounding = as_r or not rows.rounded_in_r
        return float(problem.total(_sum_binomial, beta, bool(rows.grouped), rounding))
    if not has_dispersion_parameter(family):
        return float(problem.total(_sum_saturated, 1.0) - deviance / 2)
    if family.family != "gaussian":
        return float(problem.total(_sum_saturated, deviance / rows.weight) - rows.weight / 2)
    # Gaussian weights divide the variance; in other families they repeat the row.
    count = rows.rows if as_r else rows.used
    with np.errstate(divide="ignore"):
        spread = count * (np.log(2 * np.pi * np.float64(deviance) / count) + 1)
    return float(problem.total(_sum_log_weights, as_r) - spread) / 2


@np.errstate(all="ignore")
def compute_family_aic(
    family: Family, y: Array, trials: Array, mu: Array, weights: Array, deviance: float
) -> float:
    """The AIC of given means, before the coefficients are counted. One weight may serve all."""
    law, each = family.distribution, np.broadcast_to(weights, y.shape)
    assert law.saturated
    if family.family == "binomial":
        return -2 * _sum_binomial_rows(y, mu, each, trials if (trials > 1).any() else each, True)
    if family.family == "gaussian":
        return len(y) * (np.log(2 * np.pi * deviance / len(y)) + 1) + 2 - np.log(weights).sum()
    estimated = has_dispersion_parameter(family)
    dispersion = deviance / weights.sum() if estimated else 1.0
    misfit = deviance if family.family == "inverse.gaussian" else each @ law.unit_deviance(y, mu)
    return misfit / dispersion - 2 * each @ law.saturated(y, dispersion) + 2 * estimated


@np.errstate(all="ignore")
def _sum_saturated(block: Block, dispersion: float) -> float:
    assert block.family.distribution.saturated
    peaks = block.family.distribution.saturated(block.y, np.float64(dispersion))
    return float(peaks.sum() if block.weights is None else block.weights @ peaks)


@np.errstate(divide="ignore")
def _sum_log_weights(block: Block, as_r: bool) -> float:
    weights = block.weights
    return 0 if weights is None else np.log(weights if as_r else weights[weights > 0]).sum()


@np.errstate(all="ignore")
def _sum_binomial(block: Block, beta: Array, grouped: bool, rounding: bool) -> float:
    mu = block.mean(beta)
    if block.binary and block.weights is None:
        return -block.deviances(mu).sum() / 2
    weights = np.ones_like(mu) if block.weights is None else block.weights
    trials = block.trials if grouped and block.trials is not None else weights
    return _sum_binomial_rows(block.y, mu, weights, trials, rounding)


def _sum_binomial_rows(y: Array, mu: Array, weights: Array, trials: Array, rounding: bool) -> float:
    n, k = (np.rint(trials), np.rint(trials * y)) if rounding else (trials, trials * y)
    peaks = poisson_peak(k) + poisson_peak(n - k) - poisson_peak(n)
    densities = peaks - n * BINOMIAL.unit_deviance(k / n, mu) / 2
    return (weights / trials * densities)[n > 0].sum()
