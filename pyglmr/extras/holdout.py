"""`holdout`: several ways of fitting, compared over repeated splits into training and test rows."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import size
from pyglmr.core.argument_types import FrameLike
from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import PyglmrError, collect_warnings
from pyglmr.core.departures import DIVERGENCE
from pyglmr.core.values import as_frame, nullable, unpack
from pyglmr.core.vector import Array
from pyglmr.fitting.rowwise import prior_weights
from pyglmr.packages.boot.costs import (
    Cost,
    measure_cost,
    misclassification,
    require_function,
    squared_error,
)
from pyglmr.packages.boot.samples import Sample, first_lone_level, outside_variable
from pyglmr.printing.style import RFrame
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.influence.influence import cooks_distance
from pyglmr.stats.model.classes import Model
from pyglmr.stats.rng.sample import draw_positions
from pyglmr.stats.rng.stream import STREAM
from pyglmr.stats.workers import each_warning_once, map_on_workers

# A way of fitting: a model or a function that fits one, alone or followed by steps that refit it.
Way = Model | Callable[[pd.DataFrame], Model] | Sequence[Model | Callable[[Any], Model]]
Stage = Sample | Callable[[Any], Any]

# A process has one random stream, so its threads take their splits one at a time.
_STREAM_LOCK = threading.RLock()


class Holdout(RFrame):
    """The errors of `holdout`: a DataFrame that `plot` draws as one box for each way."""


@exported()
def holdout(
    data: FrameLike,
    fits: Way | Mapping[str, Way],
    times: int = 100,
    train: float = 2 / 3,
    seed: int | None = None,
    cost: Cost | None = None,
    n_jobs: int | None = None,
) -> Holdout:
    """Compare ways of fitting by their errors over repeated splits into training and test rows.

    Parameters
    ----------
    data
        The rows to split.
    fits
        One way of fitting, or a dict of them by name. A way is a fitted model, whose call is made
        again on the training rows; or a function from the training rows to a model; or a tuple of
        either and then of functions from a model to a model, such as `(m, r.without_influential)`.
    times
        The number of splits.
    train
        The number of training rows or, below 1, their share.
    seed
        Split `i` trains on the rows of R's `set.seed(seed + i); sample(n, size)`. By default the
        seed is drawn from the random stream.
    cost
        A function `cost(y, mu)` of responses and predictions, which gives one number. By default,
        the share of wrong classes for a binary response, and else the mean squared error.
    n_jobs
        How many processes share the fits. The result does not depend on it.

    Returns
    -------
    Holdout
        A DataFrame of errors, with a row for each split and a column for each way. A fit that
        diverged has NA. `plot` draws it.

    Examples
    --------
    >>> d = r.data("mtcars")
    >>> fits = {"small": r.glm("mpg ~ wt", data=d), "large": r.glm("mpg ~ wt + hp", data=d)}
    >>> r.holdout(d, fits, times=3, seed=1)
          small     large
    1  8.603564  7.281074
    2 11.297207  9.485068
    3 20.868834 16.430190
    """
    data, count = as_frame(data), size(times, "times")
    require_function(cost)
    if seed is None:
        seed = int(draw_positions(10**9, 1)[0])
    if not count or abs(seed) + count >= 2**31 or seed != int(seed):
        raise PyglmrError("'times' must be 1 or more, and 'seed' an integer")
    ways = fits if isinstance(fits, Mapping) else {"error": fits}
    splitter = _Splitter(len(data), _training_size(train, len(data)), int(seed), STREAM.sample_kind)
    numbers = range(1, count + 1)
    chains = {
        name: tuple(way) if isinstance(way, tuple | list) else (way,) for name, way in ways.items()
    }
    if not chains or not all(_is_chain(chain) for chain in chains.values()):
        raise PyglmrError("'fits' must map names to fitted models, or to functions that fit one")
    models = {id(chain[0]): chain[0] for chain in chains.values() if isinstance(chain[0], Model)}
    samples = {key: _build_sample(model, data, splitter, numbers) for key, model in models.items()}
    stages = {
        name: (samples.get(id(first), first), *rest) for name, (first, *rest) in chains.items()
    }
    with each_warning_once():
        errors = map_on_workers(
            _Experiment(data, stages, splitter, cost).errors, numbers, n_jobs, "Splits"
        )
    columns = {
        name: nullable(column) for name, column in zip(ways, np.array(errors).T, strict=True)
    }
    table = Holdout(columns, pd.RangeIndex(1, count + 1))
    table.attrs["seed"] = int(seed)
    return table


@exported()
def without_influential(model: Model, threshold: float | None = None) -> Any:
    """Fit a model again without the rows whose Cook's distance is above a threshold.

    Parameters
    ----------
    model
        A fit from `glm` or `lm`.
    threshold
        By default 4 / (n - p), for n rows and p coefficients.

    Returns
    -------
    Model
        The fit of the same call on the rows that remain.

    Examples
    --------
    >>> m = r.glm("mpg ~ wt", data=r.data("mtcars"))
    >>> r.coef(r.without_influential(m))
    (Intercept)    36.137625
    wt             -5.194835
    dtype: float64
    """
    model = fitted_model(model, "without_influential")
    limit = 4 / max(model.df_residual, 1) if threshold is None else threshold
    # Cook's distances skip the rows of weight zero, and have gaps where `na.exclude` puts them.
    whole = replace(model, frame=replace(model.frame, na_action="omit"))
    distances = np.zeros(model.census.rows)
    distances[model.per_row(prior_weights).to_numpy() > 0] = unpack(cooks_distance(whole)).floats()
    return Sample.of(model).take(np.flatnonzero(~(distances > limit))).fit()


def _is_chain(chain: Sequence[Any]) -> bool:
    if not chain:
        return False
    functions = chain[1:] if isinstance(chain[0], Model) else chain
    return all(map(callable, functions))


def _training_size(train: float, rows: int) -> int:
    # Two thirds of 300 rows are 200, whichever way the product rounds.
    count = int(train * rows * (1 + 1e-12)) if train < 1 else int(train)
    if not 0 < count < rows:
        raise PyglmrError(
            f"'train' gives {count} of the {rows} rows: it must leave some on each side"
        )
    return count


@dataclass(frozen=True)
class _Splitter:
    rows: int
    size: int
    seed: int
    sample_kind: str

    def training(self, number: int) -> Array:
        """The training rows of one split. This seeds the random stream."""
        STREAM.sample_kind = self.sample_kind
        STREAM.seed(self.seed + number)
        return draw_positions(self.rows, self.size)

    def test_rows(self, training: Array) -> Array:
        return np.flatnonzero(np.bincount(training, minlength=self.rows) == 0)


def _build_sample(model: Model, data: pd.DataFrame, splitter: _Splitter, numbers: range) -> Sample:
    """The model's call on `data`, once every split is known to train on every level."""
    if outside_variable(model, data) is None:
        sample = Sample.on(model, data)
    elif model.frame.held[0].height == len(data) and data.index.equals(model.frame.table.index):
        sample = Sample.of(model, every_row=True)
    else:
        raise PyglmrError(f"'{outside_variable(model, data)}' must be a column of 'data'")
    if not any(i in model.frame.factors for i in model.terms.predictors):
        return sample
    with collect_warnings(), _STREAM_LOCK, STREAM.aside():
        whole = sample.fit()
        used = np.arange(len(data)) if whole.frame.rows is None else whole.frame.rows
        for number in numbers:
            groups = np.zeros(len(data), int)
            groups[splitter.training(number)] = -1
            if lone := first_lone_level(whole, groups[used]):
                raise PyglmrError(
                    f"factor {lone.factor} has new level {lone.level} in the test rows of split "
                    f"{number}: merge rare levels, or leave out their rows"
                )
    return sample


@dataclass(frozen=True)
class _Experiment:
    data: pd.DataFrame
    ways: dict[Any, tuple[Stage, ...]]
    splitter: _Splitter
    cost: Cost | None

    def errors(self, number: int) -> list[float]:
        with _STREAM_LOCK, STREAM.aside():
            training = self.splitter.training(number)
            tested, pairs = self.splitter.test_rows(training), {}
            fitted: dict[Any, Any] = {}
            for name, chain in self.ways.items():
                try:
                    if (model := self._fit_chain(chain, training, fitted)) is not None:
                        pairs[name] = self._observed_and_predicted(model, chain[0], tested)
                except PyglmrError as error:
                    raise PyglmrError(f"in split {number}, for '{name}': {error}") from error
            # Every way is judged on the same rows.
            known = np.ones(len(tested), bool)
            for y, mu, _ in pairs.values():
                known &= ~np.isnan(y + mu)
            costs = {
                name: measure_cost(self.cost or default, y[known], mu[known])
                for name, (y, mu, default) in pairs.items()
                if known.any()
            }
        return [costs.get(name, np.nan) for name in self.ways]

    def _fit_chain(self, chain: tuple[Stage, ...], training: Array, done: dict[Any, Any]) -> Any:
        """Ways that begin alike share those stages. One that ends on a diverged fit gives None."""
        key = tuple(map(id, chain))
        if key not in done:
            last = chain[-1]
            if len(chain) > 1:
                earlier = self._fit_chain(chain[:-1], training, done)
                model = None if earlier is None else last(earlier)  # type: ignore[operator]
            elif isinstance(last, Sample):
                model = last.take(training).fit()
            else:
                model = last(self.data.take(training))
            if model is not None and fitted_model(model, "holdout").diverged:
                model = model if DIVERGENCE.active else None
            done[key] = model
        return done[key]

    def _observed_and_predicted(
        self, model: Model, first: Stage, tested: Array
    ) -> tuple[Array, Array, Cost]:
        sample = (first if isinstance(first, Sample) else Sample.on(model, self.data)).take(tested)
        mu = unpack(sample.predicted(model)).floats()
        y = sample.observed(model)
        is_binary = model.family.is_binomial and getattr(model.problem, "binary", False)
        return y, mu, misclassification if is_binary else squared_error
