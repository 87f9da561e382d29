"""`cv.glm`: K-fold cross-validation, with the adjustment of Davison and Hinkley (1997, 6.48)."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import single
from pyglmr.core.argument_types import FrameLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, collect_warnings, warn
from pyglmr.core.departures import CV_ROWS, DOLLAR_COLUMNS
from pyglmr.core.result import Result
from pyglmr.core.values import as_frame, nullable
from pyglmr.core.vector import Array, Vector
from pyglmr.fitting.problem import Block
from pyglmr.packages.boot.costs import Cost, require_function
from pyglmr.packages.boot.echo import EchoedCall
from pyglmr.packages.boot.folds import Folds
from pyglmr.packages.boot.samples import Sample, outside_variable
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.rng.sample import draw_positions
from pyglmr.stats.rng.stream import STREAM
from pyglmr.stats.workers import each_warning_once, map_on_workers, worker_count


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


@mirrors("boot", "cv.glm", effect="random")
def cv_glm(
    data: FrameLike,
    glmfit: Model,
    cost: Cost | None = None,
    K: float | None = None,
    *,
    n_jobs: int | None = None,
) -> CrossValidation:
    """Estimate a model's prediction error by K-fold cross-validation.

    After the same `set_seed`, the folds are those that R draws.

    Parameters
    ----------
    data
        The frame that the model was fitted on.
    glmfit
        A fit from `glm`, `glm_nb` or `lm`.
    cost
        A function `cost(y, mu)` of two arrays, which gives one number. By default, the mean squared
        error.
    K
        The number of folds. By default each row is a fold.
    n_jobs
        How many processes share the fits. The result does not depend on it.

    Returns
    -------
    CrossValidation
        `delta` holds the error, then the error adjusted for training on fewer rows. `folds` and
        `predictions` give each row's fold and its prediction from the other folds.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("mpg ~ wt", data=mtcars)
    >>> r.set_seed(1)
    >>> r.cv_glm(mtcars, m, K=4).delta.round(4)
    array([10.031 ,  9.8427])
    """
    call = EchoedCall("cv.glm", ("data", "glmfit", "cost", "K"))
    model, data = fitted_model(glmfit, "cv_glm"), as_frame(data)
    if not isinstance(model.problem, Block):
        raise Unsupported("cv_glm needs a model whose rows are in memory")
    require_function(cost, f": for folds, write K={cost}" if isinstance(cost, int) else "")
    with each_warning_once():
        base, sample = _choose_rows(model, data)
        count, seed = len(sample.data), STREAM.state()
        k = _fold_count(count if K is None else single(K, "K"), count, len(data))
        folds = draw_positions(k * -(-count // k), count) % k
        y = Vector(model.problem.y if isinstance(model, Glm) or base else np.zeros(0))
        work = Folds(base, sample, folds, y, cost)
        work.require_shared_levels()
        scores = map_on_workers(
            work.scores, work.tasks(worker_count(n_jobs)), n_jobs, "Cross-validation"
        )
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


def _choose_rows(model: Model, data: pd.DataFrame) -> tuple[Model | None, Sample]:
    """A model fitted on exactly the rows to split, and those rows.

    There is no such model where `strict_r` asks for rows that do not line up with the fit's.
    """
    as_in_r = Sample.on(model, data)
    outside = outside_variable(model, data)
    if outside is None and _is_fitted_on(model, data):
        base: Model | None = model
    else:
        base = None if outside else _refit_if_aligned(model, as_in_r)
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


def _refit_if_aligned(model: Model, sample: Sample) -> Model | None:
    """The fit on other data, if it uses them all and finds the same responses in the same order."""
    if len(sample.data) == model.census.rows:
        with suppress(PyglmrError), collect_warnings():
            other = sample.fit()
            if np.array_equal(other.response, model.response):
                return other
    return None
