"""The fits of a cross-validation, each by the fastest method that gives R's predictions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyglmr.base.vectors.coercion import common_length, pick_items, recycle_vector
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import as_array, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.fitting.batch import Batcher, batch_size
from pyglmr.fitting.safeguards import Outcome, guarded_fit
from pyglmr.fitting.threads import map_on_threads
from pyglmr.packages.boot.costs import Cost, measure_cost, squared_error
from pyglmr.packages.boot.samples import Sample, first_lone_level, shares_design
from pyglmr.stats.glm import count_used_rows, read_control, read_start
from pyglmr.stats.model.classes import Model

# For some folds: the cost of each on its own rows and on all rows, and its own rows' predictions.
Scores = tuple[Array, Array, Array]

_TASKS = 64
# How many folds one process takes at a time, to share them among its threads.
_THREADED = 10


@dataclass
class Folds:
    """`model` is a fit on exactly the rows of `sample`; with none, every fold is a fresh call."""

    model: Model | None
    sample: Sample
    folds: Array
    y: Vector
    cost: Cost | None

    def __post_init__(self) -> None:
        model = self.model
        self.block: Any = None
        self.size = 0
        if model and model.call.function in ("glm", "lm") and shares_design(model):
            spec = model.call.spec
            if spec.method == "glm.fit":
                self.block = model.problem
                self.control, self.start = read_control(spec), read_start(spec, model.layout)
                self.rank, self.intercept = model.rank, model.terms.intercept
                if self.control is None and self.start is None and self.rank == self.block.width:
                    self.size = batch_size(len(self.folds), self.rank)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"model": None, "_batcher": None}

    def require_shared_levels(self) -> None:
        if self.model and (lone := first_lone_level(self.model, self.folds)):
            try:
                self._predict_by_new_call(lone.group)
            except PyglmrError as error:
                raise PyglmrError(
                    f"{error}. Every row of that level is in fold {lone.group + 1}: "
                    "merge rare levels, or leave out their rows"
                ) from None

    def tasks(self, workers: int) -> list[range]:
        """Batches depend on the data alone, so that the result is the same for any workers."""
        count = int(self.folds.max()) + 1
        unit = self.size or (_THREADED if workers == 1 and self.block is not None else 1)
        size = unit * -(-count // (_TASKS * unit))
        return [range(count)[start : start + size] for start in range(0, count, size)]

    def scores(self, task: range) -> Scores:
        if self.size:
            parts = [
                self._score_batch(task[i : i + self.size]) for i in range(0, len(task), self.size)
            ]
        else:
            outcomes = (
                list(map_on_threads(self._fit_fold, task)) if self.block else [None] * len(task)
            )
            parts = list(map(self._score_fold, task, outcomes))
        held_out, overall, predictions = map(np.concatenate, zip(*parts, strict=True))
        return held_out, overall, predictions

    @np.errstate(all="ignore")
    def _score_batch(self, task: range) -> Scores:
        batcher = vars(self).get("_batcher") or Batcher(self.block)
        self._batcher = batcher
        inside = self.folds == np.array(task)[:, None]
        batch = batcher.fit(rows=~inside)
        means, y = self.block.mean(batch.betas), self.y.data
        if self.cost is None:
            squares = (y - means) ** 2
            costs = [np.vecdot(squares, inside) / np.maximum(inside.sum(1), 1), squares.mean(1)]
        else:
            costs = [np.zeros(len(task)), np.zeros(len(task))]
            for i in np.flatnonzero(batch.regular):
                rows, mu = inside[i], means[i]
                costs[0][i] = measure_cost(self.cost, y[rows], mu[rows]) if rows.any() else 0
                costs[1][i] = measure_cost(self.cost, y, mu)
        for i in np.flatnonzero(~batch.regular):
            (costs[0][i],), (costs[1][i],), means[i, inside[i]] = self._score_fold(
                task[i], self._fit_fold(task[i])
            )
        return costs[0], costs[1], means[inside]

    def _score_fold(self, fold: int, outcome: Outcome | None) -> Scores:
        rows = np.flatnonzero(self.folds == fold)
        if not len(rows):
            return np.zeros(1), np.zeros(1), np.zeros(0)
        # With a lower rank some predictions are doubtful, and `predict` must say so.
        if outcome is None or outcome.fit.rank < self.rank:
            own, everywhere = self._predict_by_new_call(fold)
        else:
            outcome.announce()
            everywhere = Vector(self.block.mean(outcome.fit.beta))
            own = everywhere.take(rows)
        costs = self.cost_of(pick_items(self.y, rows), own), self.cost_of(self.y, everywhere)
        predictions = own.floats() if len(own) == len(rows) else np.full(len(rows), np.nan)
        return np.array(costs[:1]), np.array(costs[1:]), predictions

    def _fit_fold(self, fold: int) -> Outcome:
        part = self.block.take(np.flatnonzero(self.folds != fold))
        return guarded_fit(
            part, count_used_rows(part).used, self.intercept, self.control, self.start
        )

    def _predict_by_new_call(self, fold: int) -> tuple[Vector, Vector]:
        inside = self.folds == fold
        model = self.sample.take(np.flatnonzero(~inside)).fit()
        own = self.sample.take(np.flatnonzero(inside)).predicted(model)
        return unpack(own), unpack(self.sample.predicted(model))

    def cost_of(self, y: Vector, mu: Vector) -> float:
        count = common_length(y, mu)
        y, mu = recycle_vector(y, count), recycle_vector(mu, count)
        if self.cost is None:
            return squared_error(y.floats(), mu.floats()) if count else np.nan
        return measure_cost(self.cost, as_array(y), as_array(mu))
