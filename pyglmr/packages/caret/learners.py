"""The methods of `train`: how each one fits, predicts and is tuned."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyglmr.core.conditions import Unsupported
from pyglmr.core.result import lines
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.packages.leaps.regsubsets import Subsets, coef_subsets, regsubsets
from pyglmr.packages.mass.step_aic import step_aic
from pyglmr.stats.glm import GlmSpecification, LmSpecification
from pyglmr.stats.model.call import ModelCall, Specification
from pyglmr.stats.model.classes import Model
from pyglmr.stats.model.internal_fits import fit_internally
from pyglmr.stats.predict import predict
from pyglmr.syntax import backticked

OUTCOME = ".outcome"
_SEARCH_OPTIONS = ("direction", "trace", "k", "steps")
_GLM_OPTIONS = ("family", "control", "maxit", "epsilon")


class Sample(NamedTuple):
    """Predictors, with their responses (numbers or a Categorical) and their weights."""

    x: pd.DataFrame
    y: Any
    weights: Array | None

    @property
    def classes(self) -> list[str] | None:
        return list(self.y.categories) if isinstance(self.y, pd.Categorical) else None

    def take(self, rows: Array) -> Sample:
        weights = None if self.weights is None else self.weights[rows]
        return Sample(self.x.take(rows).reset_index(drop=True), self.y[rows], weights)


class DroppedCall(ModelCall):
    """caret removes the call of a glm, which R then prints as NULL."""


@lines.register(DroppedCall)
def _dropped_call_lines(value: DroppedCall) -> list[str]:
    return ["NULL"]


def drop_call(model: Model) -> Model:
    parts = (getattr(model.call, one.name) for one in fields(ModelCall))
    return model.with_attributes(call=DroppedCall(*parts))


def _fit_formula(kind: type[Specification], formula: str, sample: Sample, **options: Any) -> Any:
    data, code = sample.x.assign(**{OUTCOME: sample.y}), {"data": "dat", "weights": "wts"}
    return fit_internally(kind, formula, code, data=data, weights=sample.weights, **options)


def _fit_lm(sample: Sample, intercept: Any, options: dict[str, Any]) -> Model:
    return _fit_formula(LmSpecification, f"{OUTCOME} ~ {'.' if intercept else '0 + .'}", sample)


def _fit_lm_stepwise(sample: Sample, setting: Any, options: dict[str, Any]) -> Model:
    return step_aic(_fit_lm(sample, True, {}), **options)


def _fit_glm(sample: Sample, setting: Any, options: dict[str, Any], terms: str = ".") -> Model:
    options = {"family": "binomial" if sample.classes else "gaussian"} | options
    return drop_call(_fit_formula(GlmSpecification, f"{OUTCOME} ~ {terms}", sample, **options))


def _fit_glm_stepwise(sample: Sample, setting: Any, options: dict[str, Any]) -> Model:
    search = {name: value for name, value in options.items() if name in _SEARCH_OPTIONS}
    fitting = {name: value for name, value in options.items() if name not in search}
    if search.get("direction") != "forward":
        return step_aic(_fit_glm(sample, setting, fitting), **search)
    largest = " + ".join(map(backticked, sample.x.columns))
    return step_aic(_fit_glm(sample, setting, fitting, "1"), f"~ {largest}", **search)


def _predict_means(model: Model, x: pd.DataFrame, setting: Any) -> Array:
    return unpack(predict(model, x, type="response")).floats()


def _fit_subsets(method: str, sample: Sample, size: Any, options: dict[str, Any]) -> Subsets:
    if sample.weights is not None:
        raise Unsupported("train takes no weights for a search among subsets")
    return regsubsets(sample.x, sample.y, nvmax=size, method=method)


def _predict_subset(found: Subsets, x: pd.DataFrame, size: Any) -> Array:
    beta = coef_subsets(found, min(size, len(found.models)))
    return beta.iloc[0] + x[beta.index[1:]].to_numpy(float, na_value=np.nan) @ beta.to_numpy()[1:]


@dataclass(frozen=True)
class Learner:
    label: str
    # It is given the largest setting, and its model predicts for the smaller ones too.
    fit: Callable[[Sample, Any, dict[str, Any]], Any]
    # The arguments of `train` that are passed on to `fit`.
    options: tuple[str, ...] = ()
    classifies: bool = False
    # The tuning parameter, and its values for a `tuneLength`.
    parameter: str = "parameter"
    settings: Callable[[int], list[Any]] = lambda length: ["none"]
    # Numbers, or the probabilities of the second class.
    predict: Callable[[Any, pd.DataFrame, Any], Array] = _predict_means


def _build_searcher(label: str, method: str) -> Learner:
    return Learner(
        f"Linear Regression with {label} Selection",
        partial(_fit_subsets, method),
        parameter="nvmax",
        settings=lambda length: list(range(2, length + 2)),
        predict=_predict_subset,
    )


LEARNERS = {
    "leapBackward": _build_searcher("Backwards", "backward"),
    "leapForward": _build_searcher("Forward", "forward"),
    "glm": Learner("Generalized Linear Model", _fit_glm, _GLM_OPTIONS, classifies=True),
    "glmStepAIC": Learner(
        "Generalized Linear Model with Stepwise Feature Selection",
        _fit_glm_stepwise,
        (*_GLM_OPTIONS, *_SEARCH_OPTIONS),
        classifies=True,
    ),
    "lm": Learner(
        "Linear Regression", _fit_lm, parameter="intercept", settings=lambda length: [True]
    ),
    "lmStepAIC": Learner(
        "Linear Regression with Stepwise Selection", _fit_lm_stepwise, _SEARCH_OPTIONS
    ),
}
