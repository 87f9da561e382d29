"""Firth's penalised likelihood, for tests and profile intervals (Heinze and Schemper 2002).

The penalty is half the log of the determinant of the information. A test holds some coefficients
at zero and keeps the penalty of all the columns: those of two designs are not comparable.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import Array, Mask

_MOST_STEPS, _MOST_HALVINGS = 500, 40
# A step that promises less than this gain in log-likelihood ends a search.
_LEAST_GAIN = 1e-16


class Height(NamedTuple):
    """The penalised log-likelihood at `beta`, and what a step from there needs."""

    beta: Array
    value: float
    score: Array
    # That of the data augmented by their leverages, which is near the penalised curvature.
    information: Array
    leverages: Array

    def step_among(self, free: Mask) -> Array:
        """Newton's step, in which the other coefficients stay where they are."""
        step = np.zeros(len(free))
        step[free] = np.linalg.solve(self.information[np.ix_(free, free)], self.score[free])
        return step


@dataclass(frozen=True)
class PenalisedLikelihood:
    """That of a logistic model, or else of a Poisson one. `x` has a line for each column."""

    x: Array
    y: Array
    weights: Array
    offset: Array | float
    is_logistic: bool = True

    @np.errstate(over="ignore", invalid="ignore")
    def at(self, beta: Array) -> Height:
        """It raises LinAlgError where the information is singular."""
        eta = beta @ self.x + self.offset
        if self.is_logistic:
            tail = np.exp(-np.abs(eta))
            mu, variance = expit(eta), tail / (1 + tail) ** 2
            cumulant = np.maximum(eta, 0) + np.log1p(tail)
        else:
            mu = variance = cumulant = np.exp(eta)
        working = self.weights * variance
        information = (self.x * working) @ self.x.T
        root = np.linalg.cholesky(information)
        whitened = np.linalg.inv(root) @ self.x
        hat = working * np.einsum("ji,ji->i", whitened, whitened)
        value = self.weights @ (self.y * eta - cumulant) + np.log(root.diagonal()).sum()
        pull = 0.5 - mu if self.is_logistic else 0.5
        score = self.x @ (self.weights * (self.y - mu) + hat * pull)
        if self.is_logistic:
            information += (self.x * (hat * variance)) @ self.x.T
        return Height(beta, float(value), score, information, hat)

    def maximise(self, start: Array, free: Mask) -> Height:
        """The highest point at which the coefficients that are not `free` are those of `start`."""
        point = self.at(start)
        for _ in range(_MOST_STEPS):
            step = point.step_among(free)
            if step @ point.score < _LEAST_GAIN or not (higher := self._climb(point, step)):
                return point
            point = higher
        raise PyglmrError("the penalised likelihood did not converge")

    def maximise_widely(self, guess: Array, free: Mask) -> Height:
        """On separated data there can be several peaks, so it also climbs from zero."""
        peaks = []
        for start in (guess, np.where(free, 0, guess)):
            with suppress(np.linalg.LinAlgError):
                peaks.append(self.maximise(start, free))
        if not peaks:
            raise PyglmrError("the penalised likelihood is too flat here to be maximised")
        return max(peaks, key=lambda peak: peak.value)

    def _climb(self, point: Height, step: Array) -> Height | None:
        """A part of the step that gains, or whose loss is rounding and whose score is smaller."""
        slope, noise = abs(step @ point.score), 1e-13 * (1 + abs(point.value))
        for halvings in range(_MOST_HALVINGS):
            try:
                trial = self.at(point.beta + step / 2**halvings)
            except np.linalg.LinAlgError:
                continue
            gain = trial.value - point.value
            if gain > noise or (gain >= -noise and abs(step @ trial.score) < slope):
                return trial
        return None

    def find_bound(self, top: Height, j: int, root: float) -> float:
        """Where the signed root of twice the profile's fall from `top` reaches `root`."""
        free, trace = np.arange(len(top.beta)) != j, np.linalg.inv(top.information)[j]
        # Each fit starts from the nearest one made, moved along the ridge of the likelihood.
        stride, known = trace / np.sqrt(trace[j]) * root, {0.0: top}

        def excess(reach: float) -> float:
            near = min(known, key=lambda other: abs(other - reach))
            known[reach] = self.maximise_widely(known[near].beta + stride * (reach - near), free)
            return float(np.sqrt(max(2 * (top.value - known[reach].value), 0)) - abs(root))

        low, high = 0.0, 1.0
        while excess(high) < 0:
            low, high = high, 1.3 * high
        from scipy.optimize import brentq

        return float(top.beta[j] + stride[j] * brentq(excess, low, high, xtol=1e-10))
