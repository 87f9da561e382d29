"""Twelve ways to choose a threshold."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.arithmetic.reductions import average
from pyglmr.core.argument_types import FrameLike, MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.values import frame, unpack
from pyglmr.core.vector import Array
from pyglmr.packages.presence_absence.accuracy import measures_at, predicted_shares
from pyglmr.packages.presence_absence.data import Predictions, read_models, read_thresholds
from pyglmr.stats.tests.checks import number


@dataclass(frozen=True)
class Criteria:
    """The methods that the caller chose, and what they need."""

    methods: list[str]
    req_sens: float
    req_spec: float
    obs_prev: float | None
    smoothing: int
    cost_ratio: float


@dataclass(frozen=True)
class ThresholdSearch:
    """One model over a grid of thresholds."""

    model: Predictions
    grid: Array
    criteria: Criteria

    @cached_property
    def measures(self) -> dict[str, Array]:
        return measures_at(self.model, self.grid)

    @property
    def sens(self) -> Array:
        return self.measures["sensitivity"]

    @property
    def spec(self) -> Array:
        return self.measures["specificity"]

    @property
    def corner_distance(self) -> Array:
        return np.sqrt((1 - self.sens) ** 2 + (1 - self.spec) ** 2)

    @property
    def prevalence(self) -> float:
        return self.model.prevalence if self.criteria.obs_prev is None else self.criteria.obs_prev

    @property
    def cost_slope(self) -> float:
        if self.prevalence == 0:
            return math.inf
        return self.criteria.cost_ratio * (1 - self.prevalence) / self.prevalence

    def optimal(self) -> Array:
        return np.array([METHODS[method](self) for method in self.criteria.methods], float)

    def best(self, merit: Array) -> float:
        """The mean of the thresholds with the `smoothing` highest merits, ties included."""
        least = np.sort(merit)[::-1][min(self.criteria.smoothing, len(merit)) - 1]
        return np.nan if np.isnan(least) else average(self.grid[merit >= least])

    def above_cost_line(self) -> Array:
        # Rounding decides between equally good points. It follows R's when the distance is taken
        # in polar form, with the C library's trigonometry.
        turn = math.atan(self.cost_slope)
        points = zip((1 - self.spec).tolist(), self.sens.tolist(), strict=True)
        return np.array(
            [math.sqrt(x * x + y * y) * math.sin(math.atan2(y, x) - turn) for x, y in points]
        )


def _extreme(thresholds: Array, highest: bool) -> float:
    if not len(thresholds):
        name, value = ("max", "-Inf") if highest else ("min", "Inf")
        warn(f"no non-missing arguments to {name}; returning {value}")
    return float(thresholds.max(initial=-np.inf) if highest else thresholds.min(initial=np.inf))


METHODS: dict[str, Callable[[ThresholdSearch], float]] = {
    "Default": lambda s: 0.5,
    "Sens=Spec": lambda s: s.best(-np.abs(s.sens - s.spec)),
    "MaxSens+Spec": lambda s: s.best(s.sens + s.spec),
    "MaxKappa": lambda s: s.best(s.measures["Kappa"]),
    "MaxPCC": lambda s: s.best(s.measures["PCC"]),
    "PredPrev=Obs": lambda s: s.best(-np.abs(predicted_shares(s.model, s.grid) - s.prevalence)),
    "ObsPrev": lambda s: s.prevalence,
    "MeanProb": lambda s: float(s.model.scores.mean()),
    "MinROCdist": lambda s: s.best(-s.corner_distance),
    "ReqSens": lambda s: _extreme(s.grid[s.sens >= s.criteria.req_sens], highest=True),
    "ReqSpec": lambda s: _extreme(s.grid[s.spec >= s.criteria.req_spec], highest=False),
    "Cost": lambda s: s.best(s.above_cost_line()),
}


def read_criteria(
    opt_methods: Any,
    req_sens: float | None = None,
    req_spec: float | None = None,
    obs_prev: float | None = None,
    smoothing: int = 1,
    FPC: float | None = None,
    FNC: float | None = None,
) -> Criteria:
    known = {name: name for name in METHODS} | dict(enumerate(METHODS, start=1))
    asked = unpack(opt_methods).data.tolist()
    if unknown := [method for method in asked if method not in known]:
        raise PyglmrError(
            f"invalid optimization method {unknown[0]!r}: give 1 to 12, or a method's name"
        )
    methods = [known[method] for method in asked]
    if number(smoothing, "smoothing") < 1:
        raise PyglmrError("'smoothing' must be a single number greater than or equal to 1")
    if obs_prev is not None and not 0 <= number(obs_prev, "obs.prev") <= 1:
        raise PyglmrError("'obs.prev' must be a single number between zero and one")
    required = []
    for method, name, value in (
        ("ReqSens", "req.sens", req_sens),
        ("ReqSpec", "req.spec", req_spec),
    ):
        if value is None and method in methods:
            warn(f"{name} defaults to 0.85")
        required.append(0.85 if value is None else number(value, name))
    if FPC is None or FNC is None:
        if "Cost" in methods:
            warn("costs assumed to be equal")
        FPC = FNC = 1
    if min(number(FPC, "FPC"), number(FNC, "FNC")) <= 0:
        raise PyglmrError("costs must be positive")
    return Criteria(methods, required[0], required[1], obs_prev, int(smoothing), FPC / FNC)


@mirrors("PresenceAbsence", "optimal.thresholds")
def optimal_thresholds(
    DATA: FrameLike | MatrixLike = None,
    threshold: VectorLike = 101,
    which_model: VectorLike = None,
    model_names: VectorLike = None,
    na_rm: bool = False,
    opt_methods: VectorLike = None,
    req_sens: float | None = None,
    req_spec: float | None = None,
    obs_prev: float | None = None,
    smoothing: int = 1,
    FPC: float | None = None,
    FNC: float | None = None,
) -> Any:
    """Choose each model's threshold, by up to twelve criteria.

    Parameters
    ----------
    DATA
        A column of identifiers, one of observed values (above 0 is a presence), then one of
        predicted probabilities for each model.
    threshold
        The candidates: thresholds from 0 to 1, or a whole number of evenly spaced ones.
    which_model
        The models, by name or by number from 1. By default, all.
    model_names
        Names for the models, in place of those of their columns.
    na_rm
        Whether to drop the rows that have a missing value. Otherwise they are an error.
    opt_methods
        The criteria, by name or by number: 1 "Default", 2 "Sens=Spec", 3 "MaxSens+Spec", 4
        "MaxKappa", 5 "MaxPCC", 6 "PredPrev=Obs", 7 "ObsPrev", 8 "MeanProb", 9 "MinROCdist", 10
        "ReqSens", 11 "ReqSpec", 12 "Cost". By default, all.
    req_sens, req_spec
        The sensitivity that "ReqSens" must reach, and the specificity that "ReqSpec" must: by
        default 0.85.
    obs_prev
        The prevalence to assume. By default, that of the data.
    smoothing
        How many of the best candidates are averaged.
    FPC, FNC
        The costs of a false positive and of a false negative, for "Cost". By default they are
        equal.

    Returns
    -------
    DataFrame
        A row for each criterion and a column for each model. Without `DATA`, the criteria's names.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("am ~ wt", family="binomial", data=mtcars)
    >>> d = r.data_frame(id=r.colon(1, 32), seen=mtcars["am"], logit=r.fitted(m))
    >>> r.optimal_thresholds(d, opt_methods=["Sens=Spec", "MaxKappa"])
          Method  logit
    1  Sens=Spec   0.32
    2   MaxKappa   0.32
    """
    if DATA is None:
        return np.array(list(METHODS), object)
    if not (models := read_models(DATA, which_model, na_rm, model_names)):
        return pd.NA
    methods = list(METHODS) if opt_methods is None else opt_methods
    criteria = read_criteria(methods, req_sens, req_spec, obs_prev, smoothing, FPC, FNC)
    grid = read_thresholds(threshold)
    found = {model.name: ThresholdSearch(model, grid, criteria).optimal() for model in models}
    return frame({"Method": criteria.methods} | found)
