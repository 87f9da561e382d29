"""A step's candidates, and the least work that ranks them as fitting them all would."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.departures import DIVERGENCE
from pyglmr.core.vector import Array, Mask
from pyglmr.fitting.batch import Batcher, batch_size
from pyglmr.fitting.irls import R_CONTROL, Control, irls
from pyglmr.fitting.problem import Block
from pyglmr.fitting.safeguards import Outcome, guarded_fit
from pyglmr.stats.anova.drop1_add1 import Variants
from pyglmr.stats.glm import read_control
from pyglmr.stats.model.classes import Glm
from pyglmr.stats.step.bounds import curvature, has_bounds, is_canonical, is_convex, lower_bounds
from pyglmr.stats.step.designs import Columns
from pyglmr.stats.step.newton import Steps, newton_steps
from pyglmr.stats.workers import map_on_workers

# Iterations from any start stop within this share of the lowest deviance; bounds are far closer.
MARGIN = 2 * R_CONTROL.epsilon
_WARM = Control(floor=0, descend=True)
# A deviance that falls to this share of the current one owes its digits to R's stopping rule.
_VANISHING = 1e-3
# Rows times candidates, where the model is narrow.
_SMALL = 20_000


class Candidates:
    """The models with one term less (`sign` -1) or more, after the current one.

    `variants` holds each one's deviance once it is `known`, and until then a lower bound.
    """

    def __init__(self, labels: list[str], sign: int, columns: Columns, n_jobs: int | None) -> None:
        self.refits, self._own, self._outcome, self._terms = columns
        refits, model = self.refits, self.refits.model
        self.model, self.labels, self.sign, self._n_jobs = model, labels, sign, n_jobs
        self._choices = self._own ^ self._terms
        # How far each warm fit ended from its Newton step. The next step's is much the same.
        self._corrections = np.zeros(self._terms.shape)
        self._fit = self._outcome.fit
        self._beta, self._kept = np.zeros(len(self._own)), self._own.copy()
        self._beta[self._own] = self._fit.beta
        if self._fit.cholesky.kept is not None:
            self._kept[self._own] = self._fit.cholesky.kept
        self.known = np.zeros(len(labels), bool)
        self._from_start, self._doubtful = self.known.copy(), self.known.copy()
        ranks = np.full(len(labels) + 1, float(self._fit.rank))
        deviances = np.r_[self._fit.deviance, np.zeros(len(labels))]
        self.variants = Variants(model, labels, sign, refits.census.rows, ranks, deviances)
        self.ranks, self.deviances = ranks[1:], deviances[1:]
        # Whether a warm fit ended on extreme means.
        self._extreme = False
        self._plain = read_control(model.call.spec) is None
        self._squares = (model.family.family, model.family.link) == ("gaussian", "identity")

    @cached_property
    def _gram(self) -> Any:
        return self.refits.problem.at(self._beta).gram

    @cached_property
    def _moved(self) -> Mask:
        """Each term's columns, but for those known to add nothing to the rank."""
        return self._terms & (self._kept if self.sign < 0 else self._gram.diagonal()[:-1] > 0)

    @cached_property
    def _newton(self) -> Steps:
        """Where it is `sure`, a candidate's rank is known without fitting it."""
        found = newton_steps(self._gram, self._beta, self._kept, self._moved, self.sign)
        if self.sign < 0 and (aliases := self._fit.cholesky.aliases) is not None:
            # An aliased column of another term may stand in for those that are dropped.
            kept, sizes = self._kept, np.sqrt(self._gram.diagonal()[:-1])
            linked = np.abs(aliases) * sizes[kept, None] > 1e-9 * sizes[~kept]
            stand_ins = (self._terms[:, kept] @ linked) & ~self._terms[:, ~kept]
            found.sure[stand_ins.any(axis=1)] = False
        unset = found.sure & ~self.known
        self.ranks[unset] = self._fit.rank + self.sign * self._moved[unset].sum(axis=1)
        return found

    @property
    def is_regular(self) -> bool:
        """Whether the current fit is the optimum of a convex deviance."""
        astray = self._outcome.diverged and not self._outcome.departure
        sound = self._fit.converged and not self._fit.boundary and not astray
        return sound and self._plain and is_convex(self.model.family)

    def foreseen(self) -> Variants:
        """Fit those whose rank is in doubt, and give Newton's guess at the others' deviances."""
        self.settle(~self._newton.sure)
        guesses = np.maximum(self._fit.deviance + self._newton.changes, 0)
        deviances = np.r_[self._fit.deviance, np.where(self.known, self.deviances, guesses)]
        return replace(self.variants, deviances=deviances)

    def inherit(self, earlier: Candidates) -> None:
        """Take what the last step learned of the same changes."""
        rows = _places(self.labels, earlier.labels)
        if earlier._corrections.any():
            columns = _places(self._column_keys(), earlier._column_keys())
            shared = (rows >= 0)[:, None] & (columns >= 0)
            self._corrections = earlier._corrections[rows][:, columns] * shared
        # If columns have only left since, no model with a term less fits better than it did then.
        names, before = self.model.layout.names, earlier.model.layout.names
        nested = len(set(before)) == len(before) and set(names) <= set(before)
        if self.sign < 0 and nested and earlier.is_regular:
            floors = np.where(earlier.known, earlier.deviances * (1 - MARGIN), earlier.deviances)
            self._raise_bounds(np.where((rows < 0) | earlier._doubtful[rows], 0, floors[rows]))

    def _column_keys(self) -> list[tuple[str, int]]:
        labels, assign = ("", *self.refits.terms.term_labels), self.refits.assign.tolist()
        return [(labels[term], j - assign.index(term)) for j, term in enumerate(assign)]

    def _raise_bounds(self, floors: Array) -> None:
        np.maximum(self.deviances, floors, out=self.deviances, where=~self.known)

    def seek_bounds(self, wanted: Mask, damped: bool) -> None:
        """Look for better bounds by duality. Damping copes with outliers, and costs more."""
        wanted, problem, root = wanted & ~self.known, self.refits.problem, None
        if wanted.sum() <= damped or not has_bounds(problem.family):
            return
        if damped:
            root = np.zeros((len(self._own), self._fit.rank))
            root[self._own] = self._fit.cholesky.inverse_root
        if not damped and is_canonical(problem.family):
            found = self._newton
        else:
            gram = curvature(problem, self._beta, root)
            found = newton_steps(gram, self._beta, self._kept, self._moved, self.sign)
        floors = lower_bounds(problem, self._beta, root, found._replace(sure=found.sure & wanted))
        self._raise_bounds(floors * (1 - MARGIN))

    def settle(self, wanted: Mask, from_start: bool = False) -> None:
        """Find these candidates' deviances; with `from_start`, by R's own iterations."""
        pending = np.flatnonzero(wanted & ~(self._from_start if from_start else self.known))
        if not len(pending):
            return
        if self._squares and self.is_regular and not from_start:
            pending = self._by_formula(pending)
        # R's diverged candidates lose, so its own path needs its own start.
        warm = DIVERGENCE.active and self.is_regular and not (from_start or self._squares)
        warm = warm and not self.is_small and bool(self._newton.sure.any())
        if not warm and len(pending) > 2 and self._plain and isinstance(self.model, Glm):
            pending = self._together(pending)
        answers = self._each(self._warm if warm else self._cold, pending.tolist())
        for i, (outcome, cold) in zip(pending, answers, strict=True):
            self.ranks[i], self.deviances[i] = outcome.fit.rank, outcome.fit.deviance
            self.known[i], self._from_start[i] = True, cold
            self._doubtful[i] = outcome.diverged or not outcome.fit.converged
        self._extreme |= any(outcome.warnings and not cold for outcome, cold in answers)
        self.refits.announce(outcome for outcome, _ in answers)

    def announce_shortcuts(self, shown: bool) -> None:
        """Say what R's own iterations on the candidates would have said, or might have shown."""
        if self._from_start.all():
            return
        self.refits.announce([Outcome(self._fit, self._outcome.warnings)])
        if shown and DIVERGENCE.active and (self._outcome.warnings or self._extreme):
            DIVERGENCE.announce(
                "the trace shows each candidate at its lowest deviance; with fitted values this "
                "extreme, R's iterations may diverge on some and show a far higher one"
            )

    @property
    def is_small(self) -> bool:
        """Whether R's iterations on every candidate cost next to nothing."""
        rows, width = self.refits.census.rows, self._fit.rank + 1
        return rows * len(self.labels) * (1 + width * width / 400) < _SMALL

    def _each(self, function: Callable[[int], Any], items: Sequence[int]) -> list[Any]:
        if self._n_jobs is None:
            return self.refits.each(function, items)
        return map_on_workers(function, items, self._n_jobs, prefer="threads")

    def _by_formula(self, pending: Array) -> Array:
        deviances = self._fit.deviance + self._newton.changes[pending]
        exact = self._newton.sure[pending] & (deviances > _VANISHING * self._fit.deviance)
        self.deviances[pending[exact]], self.known[pending[exact]] = deviances[exact], True
        return pending[~exact]

    def _together(self, pending: Array) -> Array:
        """Fit what can be fitted in batches, and give back the rest."""
        problem, rank = self.refits.problem, self._fit.rank
        size = batch_size(self.refits.census.rows, rank + 4)
        if not isinstance(problem, Block) or not size or rank < self._own.sum():
            return pending
        # Each term to add widens the design that the whole batch works on.
        size = size if self.sign < 0 else min(size, max(rank, 8))
        batcher = Batcher(problem) if self.sign < 0 else None
        for start in range(0, len(pending), size):
            group = pending[start : start + size]
            used = self._own | self._choices[group].any(axis=0)
            if not batcher and not batch_size(self.refits.census.rows, int(used.sum()) // 2):
                continue
            fits = batcher or Batcher(problem.select(np.flatnonzero(used)))
            batch = fits.fit(columns=self._choices[group][:, used])
            done = group[batch.regular]
            self.ranks[done] = self._choices[done].sum(axis=1)
            self.deviances[done] = batch.deviances[batch.regular]
            self.known[done] = self._from_start[done] = True
        self.refits.announce([Outcome(self._fit, [])])
        return pending[~self._from_start[pending]]

    def _cold(self, i: int) -> tuple[Outcome, bool]:
        return self.refits.fit(self._choices[i]), True

    def _warm(self, i: int) -> tuple[Outcome, bool]:
        if not self._newton.sure[i]:
            return self._cold(i)
        columns = np.flatnonzero(self._kept ^ self._moved[i])
        part = self.refits.problem.select(columns)
        aimed = (self._beta + self._newton.steps[i])[columns]
        start = aimed + self._corrections[i, columns]
        with suppress(PyglmrError):
            if self._outcome.warnings:
                # There is nothing to inspect it for: it would say what the current fit said.
                outcome = Outcome(irls(part, _WARM, start), [])
            else:
                rows, intercept = self.refits.census.used, self.model.terms.intercept
                outcome = guarded_fit(part, rows, intercept, _WARM, start)
            fit = outcome.fit
            sound = fit.converged and not (fit.boundary or fit.warnings or outcome.diverged)
            vanishing = fit.deviance < _VANISHING * self._fit.deviance
            if sound and fit.rank == len(columns) and not vanishing:
                self._corrections[i, columns] = fit.beta - aimed
                return outcome, False
        return self._cold(i)


def _places(keys: Sequence[Any], among: Sequence[Any]) -> Array:
    """-1 where a key is absent."""
    places = {key: place for place, key in enumerate(among)}
    return np.array([places.get(key, -1) for key in keys], np.intp)
