"""What can be asked of the result of `train`: predictions, a summary, and its confusion matrix."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.frames.data_frame import as_data_frame
from pyglmr.base.summary import summary
from pyglmr.core.argument_types import MatrixLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.result import Result
from pyglmr.core.values import frame, named, nullable, pack, unpack
from pyglmr.core.vector import Vector
from pyglmr.formula.model_frame import NaActionLike
from pyglmr.packages.caret.confusion_matrix import confusion_matrix
from pyglmr.packages.caret.pre_process import predict_pre_process
from pyglmr.packages.caret.resampling import choose_classes
from pyglmr.packages.caret.train import Train
from pyglmr.packages.caret.train_control import describe_scheme
from pyglmr.stats.accessors import fitted, residuals
from pyglmr.stats.predict import predict


@predict.register(Train)
def predict_train(
    object: Train,
    newdata: MatrixLike | None = None,
    type: str = "raw",
    na_action: NaActionLike = "omit",
) -> Any:
    if type not in ("raw", "prob"):
        raise PyglmrError('type must be either "raw" or "prob"')
    if type == "prob" and not object.classes:
        raise PyglmrError("only classification models that produce probabilities are allowed")
    rows = object.training_data if newdata is None else newdata
    x = object.expansion.expand_new(rows, na_action) if object.expansion else as_data_frame(rows)
    if object.pre_process:
        x = predict_pre_process(object.pre_process, x)
    values = object.learner.predict(object.final_model, x, object.best_tune.iloc[0, 0])
    if not (classes := object.classes):
        return named(nullable(values), x.index)
    if type == "raw":
        return pack(unpack(choose_classes(values, classes)))
    return frame({classes[0]: nullable(1 - values), classes[1]: nullable(values)}, x.index)


@summary.register(Train)
def _summary_train(object: Train) -> Any:
    return summary(object.final_model)


@fitted.register(Train)
def _fitted_train(object: Train) -> Any:
    return fitted(object.final_model)


@residuals.register(Train)
def _residuals_train(object: Train) -> Any:
    if object.classes:
        raise PyglmrError("train() only produces residuals on numeric outcomes")
    return residuals(object.final_model)


def _select_best_rows(fit: Train, table: pd.DataFrame) -> pd.DataFrame:
    parameter = fit.learner.parameter
    return table[table[parameter] == fit.best_tune.iloc[0, 0]]


@mirrors("caret", "getTrainPerf", returns="frame")
def get_train_perf(x: Train) -> pd.DataFrame:
    """Give the resampled scores of the setting that `train` chose, and its method, in one row."""
    if not isinstance(x, Train):
        raise PyglmrError(f"get_train_perf needs the result of train, not {type(x).__name__}")
    best = _select_best_rows(x, x.results)
    scores = {f"Train{name}": best[name].array for name in x.perf_names}
    return frame(scores | {"method": np.full(len(best), x.method, object)})


@dataclass(repr=False, eq=False)
class ResampledConfusion(Result):
    """The predictions for the rows that `train` held out, crossed with their true classes."""

    table: pd.DataFrame
    norm: str
    b: int
    text: str

    r_class = ("confusionMatrix.train",)
    r_fields = ("table", "norm", "B", "text")


@confusion_matrix.register(Train)
def _confusion_matrix_train(data: Train, norm: str = "overall") -> ResampledConfusion:
    if not data.classes:
        raise PyglmrError("confusion matrices are only valid for classification models")
    if data.resampled_cm is None:
        raise PyglmrError(
            "cannot compute confusion matrices for leave-one-out, out-of-bag resampling, "
            "or no resampling"
        )
    cells = _select_best_rows(data, data.resampled_cm).filter(regex="^cell").to_numpy(float)
    divisors = {"none": 1, "overall": cells.sum() / 100, "average": len(cells)}
    if norm not in divisors:
        raise PyglmrError("values for norm should be 'none', 'overall', or 'average'")
    axes = tuple(pd.Index(data.classes, name=title) for title in ("Prediction", "Reference"))
    counts = cells.sum(axis=0) / divisors[norm]
    table = pack(Vector(counts, dim=(2, 2), dimnames=axes, attributes={"class": "table"}))
    title = f"{describe_scheme(data.control)} Confusion Matrix"
    return ResampledConfusion(table, norm, len(cells), title)
