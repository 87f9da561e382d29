"""`cv.glm`: K-fold cross-validation, with the adjustment of Davison and Hinkley (1997, 6.48)."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.random.sampling import positions
from pyglmr.base.random.stream import STREAM
from pyglmr.base.vectors.coercion import common_length, picked, recycled, single
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, collected, warn
from pyglmr.core.departures import CV_ROWS, DOLLAR_COLUMNS
from pyglmr.core.result import Result
from pyglmr.core.values import as_array, as_frame, nullable, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.models.accessors import fitted_model
from pyglmr.models.engine.problem import Block
from pyglmr.models.engine.safeguards import guarded_fit
from pyglmr.models.fitting import control_of, start_of
from pyglmr.models.model import Glm, Model
from pyglmr.selection.batch import Batcher, batch_size
from pyglmr.selection.costs import Cost, measured, squared_error
from pyglmr.selection.echo import EchoedCall
from pyglmr.selection.samples import Sample, first_lone_level, outside_variable, shares_design
from pyglmr.selection.workers import each_warning_once, mapped

# For some folds: the cost of each on its own rows and on all rows, and its own rows' predictions.
Scores = tuple[Array, Array, Array]

_TASKS = 64


@dataclass(repr=False, eq=False)
class CrossValidation(Result):
    """R's list, and what R discards: each row's fold, and its prediction from the other folds."""

    call: EchoedCall
    k: int
    delta: Any
    seed: Array
    _folds: Array
    _predictions: Array
    _index: pd.Index

    r_class = ("list",)
    r_fields = ("call", "K", "delta", "seed")

    @property
    def K(self) -> int:
        return self.k

    @cached_property
    def folds(self) -> pd.Series:
        return pd.Series(self._folds + 1, self._index)

    @cached_property
    def predictions(self) -> pd.Series:
        return pd.Series(nullable(self._predictions), self._index)


@mirrors("boot", "cv.glm")
def cv_glm(
    data: Any, glmfit: Any, cost: Cost | None = None, K: Any = None, *, n_jobs: int | None = None
) -> CrossValidation:
    """The prediction error over `K` folds drawn from R's stream; by default, one row in each.

    `cost(y, mu)` takes two arrays and gives a number: by default, the mean squared error.
    """
    call = EchoedCall("cv.glm", ("data", "glmfit", "cost", "K"))
    model, data = fitted_model(glmfit, "cv_glm"), as_frame(data)
    if not isinstance(model.problem, Block):
        raise Unsupported("cv_glm needs a model whose rows are in memory")
    if cost is not None and not callable(cost):
        raise PyglmrError(f"'cost' must be a function, not {cost!r}: for folds, write K={cost!r}")
    with each_warning_once():
        base, sample = _rows(model, data)
        count, seed = len(sample.data), STREAM.state()
        k = _fold_count(count if K is None else single(K, "K"), count, len(data))
        folds = positions(k * -(-count // k), count) % k
        y = Vector(model.problem.y if isinstance(model, Glm) or base else np.zeros(0))
        work = _Folds(base, sample, folds, y, cost)
        work.require_shared_levels()
        scores = mapped(work.scores, work.tasks(), n_jobs, "Cross-validation")
        held_out, overall, ordered = map(np.concatenate, zip(*scores, strict=True))
        shares = np.bincount(folds) / count
        raw, apparent = (
            shares @ held_out,
            work.cost_of(y, Vector(model.problem.mean(model.fit.beta))),
        )
    delta = np.array([raw, raw + apparent - shares @ overall])
    predictions = np.empty(count)
    predictions[np.argsort(folds, kind="stable")] = ordered
    delta = nullable(delta) if len(y) else delta
    return CrossValidation(call, k, delta, seed, folds, predictions, sample.data.index)


def _fold_count(asked: Any, rows: int, given_rows: int) -> int:
    """The nearest number of folds that can all have about the same size."""
    asked = rows if asked == given_rows else asked
    if isinstance(asked, str) or not 1 < asked <= rows:
        raise PyglmrError(f"'K' outside allowable range: it is {asked}, and there are {rows} rows")
    possible = np.rint(rows / np.arange(1, rows // 2 + 1))
    k = int(possible[np.abs(possible - round(asked)).argmin()])
    if k != asked:
        warn(f"'K' has been set to {k:f}")
    return k


def _rows(model: Model, data: pd.DataFrame) -> tuple[Model | None, Sample]:
    """The rows to split, and a model fitted on exactly those, unless they are R's wrong ones."""
    as_in_r = Sample.on(model, data)
    outside = outside_variable(model, data)
    if outside is None and _is_fitted_on(model, data):
        base: Model | None = model
    else:
        base = None if outside else _refitted_alike(model, as_in_r)
    if base and isinstance(model, Glm):
        return base, as_in_r
    if not CV_ROWS.active:
        return None, as_in_r
    if outside:
        DOLLAR_COLUMNS.announce(f"'{outside}' is split into folds too, which R does not do")
    elif base:
        CV_ROWS.announce("R's cv.glm finds no response in a linear model, and gives NaN")
    else:
        CV_ROWS.announce(
            f"the {len(data)} rows of 'data' do not line up with the model's {model.census.rows}: "
            "the folds are drawn from the model's own"
        )
    return model, Sample.of(model)


def _is_fitted_on(model: Model, data: pd.DataFrame) -> bool:
    own = model.frame.table.snapshot
    return model.frame.rows is None and isinstance(own, pd.DataFrame) and own.equals(data)


def _refitted_alike(model: Model, sample: Sample) -> Model | None:
    """The fit on other data, if it uses them all and finds the same responses in the same order."""
    if len(sample.data) == model.census.rows:
        with suppress(PyglmrError), collected():
            other = sample.fit()
            if np.array_equal(other.y, model.y):
                return other
    return None


@dataclass
class _Folds:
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
            given = model.call.arguments
            if given.get("method", "glm.fit") == "glm.fit":
                self.block = model.problem
                self.control, self.start = control_of(given), start_of(given, model.layout)
                self.rank, self.intercept = model.rank, model.terms.intercept
                if self.control is None and self.start is None and self.rank == self.block.width:
                    self.size = batch_size(len(self.folds), self.rank)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"model": None, "_batcher": None}

    def require_shared_levels(self) -> None:
        if self.model and (lone := first_lone_level(self.model, self.folds)):
            try:
                self._afresh(lone.group)
            except PyglmrError as error:
                raise PyglmrError(
                    f"{error}. Every row of that level is in fold {lone.group + 1}: "
                    "merge rare levels, or leave out their rows"
                ) from None

    def tasks(self) -> list[range]:
        """They depend on the data alone, so that the result is the same for any workers."""
        count = int(self.folds.max()) + 1
        size = max(self.size, 1) * -(-count // (_TASKS * max(self.size, 1)))
        return [range(count)[start : start + size] for start in range(0, count, size)]

    def scores(self, task: range) -> Scores:
        if self.size:
            parts = [
                self._together(task[i : i + self.size]) for i in range(0, len(task), self.size)
            ]
        else:
            parts = list(map(self._alone, task))
        held_out, overall, predictions = map(np.concatenate, zip(*parts, strict=True))
        return held_out, overall, predictions

    def _together(self, task: range) -> Scores:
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
                costs[0][i] = measured(self.cost, y[rows], mu[rows]) if rows.any() else 0
                costs[1][i] = measured(self.cost, y, mu)
        for i in np.flatnonzero(~batch.regular):
            (costs[0][i],), (costs[1][i],), means[i, inside[i]] = self._alone(task[i])
        return costs[0], costs[1], means[inside]

    def _alone(self, fold: int) -> Scores:
        rows = np.flatnonzero(self.folds == fold)
        if not len(rows):
            return np.zeros(1), np.zeros(1), np.zeros(0)
        own, everywhere = self._on_design(fold) or self._afresh(fold)
        costs = self.cost_of(picked(self.y, rows), own), self.cost_of(self.y, everywhere)
        predictions = own.floats() if len(own) == len(rows) else np.full(len(rows), np.nan)
        return np.array(costs[:1]), np.array(costs[1:]), predictions

    def _on_design(self, fold: int) -> tuple[Vector, Vector] | None:
        if self.block is None:
            return None
        part = self.block.take(np.flatnonzero(self.folds != fold))
        used = len(part.y) if part.weights is None else np.count_nonzero(part.weights)
        outcome = guarded_fit(part, used, self.intercept, self.control, self.start)
        # With a lower rank some predictions are doubtful, and `predict` must say so.
        if outcome.fit.rank < self.rank:
            return None
        outcome.announce()
        means = self.block.mean(outcome.fit.beta)
        return Vector(means[self.folds == fold]), Vector(means)

    def _afresh(self, fold: int) -> tuple[Vector, Vector]:
        inside = self.folds == fold
        model = self.sample.take(np.flatnonzero(~inside)).fit()
        own = self.sample.take(np.flatnonzero(inside)).predicted(model)
        return unpack(own), unpack(self.sample.predicted(model))

    def cost_of(self, y: Vector, mu: Vector) -> float:
        count = common_length(y, mu)
        y, mu = recycled(y, count), recycled(mu, count)
        if self.cost is None:
            return squared_error(y.floats(), mu.floats()) if count else np.nan
        return measured(self.cost, as_array(y), as_array(mu))
