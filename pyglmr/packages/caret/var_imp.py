"""caret's `varImp`: how much each predictor matters to a model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.summary import summary
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.generics import generic
from pyglmr.core.result import Result, lines
from pyglmr.core.values import frame, unpack
from pyglmr.packages.caret.learners import OUTCOME
from pyglmr.packages.caret.post_resample import rank_area
from pyglmr.packages.caret.train import Train
from pyglmr.stats.model.classes import Model
from pyglmr.stats.model.text import model_digits


@dataclass(repr=False, eq=False)
class Importance(Result):
    """What `var_imp` gives for the result of `train`."""

    importance: pd.DataFrame
    model: str
    called_from: str = "varImp"

    r_class = ("varImp.train",)
    r_fields = ("importance", "model", "calledFrom")


@mirrors("caret", "varImp")
@generic
def var_imp(object: Model | Train, scale: bool = True) -> pd.DataFrame | Importance:
    """Rank the columns of a glm or an lm by the absolute values of their z or t statistics.

    For the result of `train` they are rescaled from 0 to 100, unless `scale` is False. As in caret,
    the predictors of "glmStepAIC" are ranked instead by the area under each one's own ROC curve.
    """
    if isinstance(object, Result):
        raise Unsupported(f"varImp has no method for a {object.r_class[0]}")
    raise PyglmrError(f"var_imp needs a fitted model, not {type(object).__name__}")


@var_imp.register(Model)
def _var_imp_model(object: Model, scale: bool = True) -> pd.DataFrame:
    """R does not rescale these either, whatever `scale` says."""
    statistics = summary(object).coefficients.iloc[:, 2].drop("(Intercept)", errors="ignore")
    return frame({"Overall": np.abs(unpack(statistics.array).floats())}, statistics.index)


def _measure_areas(fit: Train, classes: list[str]) -> pd.DataFrame:
    predictors = fit.training_data.drop(columns=OUTCOME)
    is_case, areas = (fit.training_data[OUTCOME] == classes[0]).to_numpy(bool), []
    for name, column in predictors.items():
        if (vector := unpack(column.array)).kind == "character" or is_case.all() == is_case.any():
            raise Unsupported(f"varImp needs a numeric '{name}', and a response that is a factor")
        area = rank_area(np.where(vector.missing, np.nan, vector.data), is_case)
        areas.append(max(area, 1 - area))
    return frame(dict.fromkeys(classes, np.array(areas)), predictors.columns)


@var_imp.register(Train)
def _var_imp_train(object: Train, scale: bool = True) -> Importance:
    if object.method in ("glm", "lm"):
        table, model = _var_imp_model(object.final_model), object.method
    elif object.classes:
        table, model = _measure_areas(object, object.classes), "ROC curve"
    else:
        raise Unsupported(f'varImp of a regression by "{object.method}"')
    if scale:
        table = table - table.min(axis=None)
        table = table / table.max(axis=None) * 100
    return Importance(table, model)


@lines.register(Importance)
def _importance_lines(value: Importance, top: Any = 20, digits: int | None = None) -> list[str]:
    table, text = value.importance, [f"{value.model} variable importance", ""]
    if table.shape[1] == 2:
        table = table.iloc[:, :1].set_axis(["Importance"], axis=1)
    if (top := int(top)) < len(table):
        text += [f"  only {top} most important variables shown (out of {len(table)})", ""]
    ranked = table.take(np.argsort(-table.iloc[:, 0].to_numpy(float), kind="stable")[:top])
    return text + lines(ranked, digits=model_digits(digits))
