"""caret's `train`, for linear and generalized linear models and their stepwise forms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.frames.data_frame import as_data_frame
from pyglmr.base.frames.merge import merge
from pyglmr.base.strings.make_names import make_names
from pyglmr.core.argument_types import FormulaLike, FrameLike, ListLike, MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.lists import List
from pyglmr.core.result import Result
from pyglmr.core.values import frame, pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.formula.model_frame import NaActionLike
from pyglmr.formula.notation import Formula
from pyglmr.packages.caret.learners import LEARNERS, Learner
from pyglmr.packages.caret.pre_process import PreProcess, require_steps
from pyglmr.packages.caret.resampling import Resampled, Trainer, spell_setting
from pyglmr.packages.caret.train_control import draw_resamples, draw_seed, read_control
from pyglmr.packages.caret.training_data import Expansion, read_columns, read_formula
from pyglmr.stats.model.call import FamilyLike
from pyglmr.stats.rng.stream import STREAM

_METHODS = tuple(LEARNERS)
_NAMES = (
    "method modelInfo modelType results pred bestTune call dots metric control finalModel "
    "preProcess trainingData ptype resample resampledCM perfNames maximize yLimits times levels"
)


@dataclass(repr=False, eq=False)
class Train(Result):
    """The result of `train`. R's fields are its attributes, such as `final_model`."""

    method: str
    model_type: str
    results: pd.DataFrame
    pred: pd.DataFrame | None
    best_tune: pd.DataFrame
    metric: str
    control: List
    final_model: Any
    pre_process: PreProcess | None
    training_data: pd.DataFrame
    resample: pd.DataFrame | None
    resampled_cm: pd.DataFrame | None
    perf_names: Array
    maximize: bool
    y_limits: Array | None
    levels: Any
    expansion: Expansion | None  # None if it was given predictors, and no formula.

    r_class = ("train",)
    r_fields = (
        *("method", "modelType", "results", "pred", "bestTune", "metric", "control", "finalModel"),
        *("preProcess", "trainingData", "resample", "resampledCM", "perfNames", "maximize"),
        *("yLimits", "levels", "coefnames", "contrasts", "xlevels"),
    )

    @property
    def r_names(self) -> tuple[str, ...]:
        names = _NAMES.split()
        if self.expansion:
            names += ["terms", "coefnames"]
            names += ["na.action"] if self.expansion.frame.omitted_count else []
            names += ["xlevels"] if self.contrasts is None else ["contrasts", "xlevels"]
        return tuple(names)

    @property
    def learner(self) -> Learner:
        return LEARNERS[self.method]

    @property
    def classes(self) -> list[str] | None:
        return None if self.levels is pd.NA else unpack(self.levels).data.tolist()

    @property
    def coefnames(self) -> Array | None:
        return self.final_model.x_names if self.expansion else None

    @property
    def contrasts(self) -> List | None:
        return self.expansion.layout.shown_contrasts() if self.expansion else None

    @property
    def xlevels(self) -> List | None:
        return self.expansion.list_levels() if self.expansion else None


@mirrors("caret", "train", effect="random", in_data=("weights", "subset"), hints=("formula text",))
def train(
    x: FormulaLike | MatrixLike | None = None,
    y: VectorLike | FrameLike = None,
    method: str = "rf",
    preProcess: VectorLike = None,
    *,
    form: FormulaLike | None = None,
    data: FrameLike | None = None,
    weights: VectorLike = None,
    subset: VectorLike = None,
    na_action: NaActionLike = None,
    contrasts: ListLike | None = None,
    metric: str | None = None,
    maximize: bool | None = None,
    trControl: ListLike | Callable[[], ListLike] | None = None,
    tuneGrid: FrameLike | None = None,
    tuneLength: int | None = None,
    family: FamilyLike | None = None,
    control: ListLike | None = None,
    maxit: int | None = None,
    epsilon: float | None = None,
    direction: str | None = None,
    trace: int | None = None,
    k: float | None = None,
    steps: int | None = None,
) -> Train:
    """Estimate by resampling how well a model predicts, then fit it to all the rows.

    After `set_seed`, the resamples are caret's, and so are the random numbers that follow.

    Parameters
    ----------
    x, y, form, data
        A formula and its data, or a frame of predictors and their response. A response that is a
        factor, of two classes, is classified.
    method
        "glm", "lm", "glmStepAIC", "lmStepAIC", "leapForward" or "leapBackward".
    preProcess
        "center", "scale" or both. Each resample learns its own means and standard deviations.
    weights, subset, na_action, contrasts
        As for `glm`, but a missing value is an error unless `na_action` is "omit".
    metric, maximize
        The score that chooses among settings, and whether more of it is better.
    trControl
        The resampling, from `train_control`. By default, 25 bootstrap samples. A function that
        gives it is called after the first random draw, which is when R computes this argument.
    tuneGrid, tuneLength
        The values of `nvmax` to try, as a frame, or how many. For "lm", its `intercept`.
    family, control, maxit, epsilon, direction, trace, k, steps
        They go to `glm` and to `step_aic`.

    Returns
    -------
    Train
        `results` has the mean scores, `resample` those of each resample, and `final_model` the fit.

    Examples
    --------
    >>> r.set_seed(1)
    >>> fit = r.train("mpg ~ wt", r.data("mtcars"), "lm", trControl=r.train_control("LOOCV"))
    >>> fit.results["RMSE"].round(3).tolist()
    [3.202]
    """
    if method not in _METHODS:
        raise Unsupported(f'pyglmr\'s train has no method "{method}"')
    if preProcess is not None:
        require_steps(preProcess)
    given = {
        "family": family, "control": control, "maxit": maxit, "epsilon": epsilon,
        "direction": direction, "trace": trace, "k": k, "steps": steps,
    }  # fmt: skip
    options = {name: value for name, value in given.items() if value is not None}
    if unused := options.keys() - set(LEARNERS[method].options):
        raise Unsupported(f"train's method \"{method}\" takes no '{min(unused)}'")
    expansion = None
    if form is not None or isinstance(x, str | Formula):
        formula, rows = (x, y) if form is None else (form, x)
        rows = rows if data is None else data
        sample, kept, expansion = read_formula(formula, rows, weights, subset, na_action, contrasts)
    elif any(one is not None for one in (data, subset, na_action, contrasts)):
        raise Unsupported("'data', 'subset', 'na.action' and 'contrasts' need a formula")
    else:
        sample, kept = read_columns(x, y, weights)
    seed = draw_seed()
    plan = read_control(trControl() if callable(trControl) else trControl)
    metric = metric or ("Accuracy" if sample.classes else "RMSE")
    _check_problem(LEARNERS[method], sample.classes, metric, plan)
    settings = _list_settings(LEARNERS[method], tuneGrid, tuneLength, plan)
    plan = draw_resamples(sample.y, plan, seed)
    trainer = Trainer(method, sample, preProcess, options, settings, plan)
    maximize = metric not in ("RMSE", "MAE", "logLoss") if maximize is None else maximize
    return _tune_and_fit(trainer, metric, maximize, kept, expansion)


def _check_problem(
    learner: Learner, classes: list[str] | None, metric: str, control: dict[str, Any]
) -> None:
    if classes is None:
        if metric in ("Accuracy", "Kappa"):
            raise PyglmrError(f"Metric {metric} not applicable for regression models")
        if control["classProbs"]:
            warn("cannnot compute class probabilities for regression")
            control["classProbs"] = False
        return
    if not learner.classifies:
        raise PyglmrError("wrong model type for classification")
    if len(classes) != 2:
        raise PyglmrError(f"Stopping: glm models can only use 2-class outcomes, not {len(classes)}")
    if control["classProbs"] and (valid := unpack(make_names(classes)).data.tolist()) != classes:
        raise PyglmrError(
            "At least one of the class levels is not a valid R variable name; This will cause "
            "errors when class probabilities are generated because the variables names will be "
            f"converted to  {', '.join(valid)} . Please use factor levels that can be used as "
            "valid R variable names  (see ?make.names for help)."
        )
    if metric in ("RMSE", "Rsquared"):
        raise PyglmrError(f"Metric {metric} not applicable for classification models")
    if metric == "ROC" and not control["classProbs"]:
        raise PyglmrError(
            "Class probabilities are needed to score models using the area under the ROC curve. "
            "Set `classProbs = TRUE` in the trainControl() function."
        )


def _list_settings(
    learner: Learner, grid: Any, length: int | None, control: dict[str, Any]
) -> list[Any]:
    is_single = control["method"] == "none"
    if grid is None:
        settings = learner.settings(int(length or (1 if is_single else 3)))
    else:
        table = as_data_frame(grid)
        if [str(name).removeprefix(".") for name in table] != [learner.parameter]:
            raise PyglmrError(f"The tuning parameter grid should have columns {learner.parameter}")
        settings = np.unique(unpack(table.iloc[:, 0].array).data).tolist()
    if len(settings) > 1 and learner.parameter != "nvmax":
        raise Unsupported(f"train tries one value of '{learner.parameter}' only")
    if len(settings) > 1 and is_single:
        raise PyglmrError("Only one model should be specified in tuneGrid with no resampling")
    return settings


def _choose_setting(trainer: Trainer, results: pd.DataFrame, metric: str, maximize: bool) -> Any:
    trainer.say("Aggregating results")
    scores = unpack(results[metric].array).floats()
    if np.isnan(scores).all():
        raise PyglmrError(f"Stopping: all the {metric} metric values are missing")
    if len(trainer.settings) > 1:
        trainer.say("Selecting tuning parameters")
    if np.isnan(scores).any():
        warn("missing values found in aggregated results")
    setting = trainer.settings[np.nanargmax(scores if maximize else -scores)]
    subject = f"{trainer.learner.parameter} = {spell_setting(setting)}"
    subject = subject if len(trainer.settings) > 1 else "final model"
    trainer.say(f"Fitting {subject} on full training set")
    return setting


def _tune_and_fit(
    trainer: Trainer, metric: str, maximize: bool, kept: pd.DataFrame, expansion: Expansion | None
) -> Train:
    control, parameter, sample = trainer.control, trainer.learner.parameter, trainer.sample
    names = trainer.name_scores()
    if metric not in names:
        warn(f'The metric "{metric}" was not in the result set. {names[0]} will be used instead.')
        metric = names[0]
    if control["method"] == "none":
        setting = trainer.settings[0]
        found = Resampled(frame({name: [0.0] for name in names} | {parameter: [setting]})[:0])
        trainer.say(f"Fitting {parameter} = {spell_setting(setting)} on full training set")
    else:
        found = trainer.resample()
        setting = _choose_setting(trainer, found.results, metric, maximize)
        STREAM.seed(control["seeds"][-1])
    best = frame({parameter: [setting]}, [trainer.settings.index(setting) + 1])
    predictions, scores = found.predictions, found.scores
    if control["savePredictions"] == "final":
        # With no resample, R merges with NULL, which leaves this empty column.
        empty = frame({"x[FALSE, ]": [setting]})[:0]
        predictions = empty if predictions is None else merge(best, predictions)
    if scores is not None and control["returnResamp"] == "final":
        scores = merge(scores, best).drop(columns=parameter)
    limits = None
    if sample.classes is None:
        limits = np.array([sample.y.min(), sample.y.max()]) + np.ptp(sample.y) * np.r_[-0.05, 0.05]
        control["yLimits"] = limits
    model, scaling = _fit_final_model(trainer, best, setting)
    return Train(
        trainer.method, model.problem_type, found.results, predictions, best, metric, List(control),
        model, scaling, kept, None if control["returnResamp"] == "none" else scores,
        found.confusions, np.array(names, object), maximize, limits, model.obs_levels, expansion,
    )  # fmt: skip


def _fit_final_model(
    trainer: Trainer, best: pd.DataFrame, setting: Any
) -> tuple[Any, PreProcess | None]:
    """The model of all the rows, with the fields that caret gives it."""
    sample = trainer.sample
    model, scaling = trainer.fit(sample, setting)
    levels = pd.NA
    if sample.classes:
        ordered = {"ordered": bool(sample.y.ordered)}
        levels = pack(Vector(np.array(sample.classes, object), attributes=ordered))
    added = {
        "xNames": sample.x.columns.to_numpy(object),
        "problemType": "Classification" if sample.classes else "Regression",
        "tuneValue": best,
        "obsLevels": levels,
        "param": List(trainer.options),
    }
    for name, value in added.items():
        model = model.with_field(name, value)
    return model, scaling
