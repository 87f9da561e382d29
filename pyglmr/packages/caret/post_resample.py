"""How caret scores predictions: `postResample`, `RMSE`, `twoClassSummary` and their kin."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.arithmetic.operators import subtract
from pyglmr.base.arithmetic.reductions import mean
from pyglmr.base.vectors.ordering import rank
from pyglmr.core.argument_types import FrameLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import as_frame, named, nullable, pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.printing.items import item_texts
from pyglmr.stats.kappa import cohen_kappa
from pyglmr.stats.moments import cor
from pyglmr.stats.tests.checks import check_same_length, levels_of


def _average_error(pred: VectorLike, obs: VectorLike, power: int, na_rm: bool) -> Any:
    errors = unpack(subtract(pred, obs))
    average = mean(pack(errors.like(np.abs(errors.floats()) ** power, errors.na)), na_rm=na_rm)
    return average if average is pd.NA else average ** (1 / power)


@mirrors("caret", "RMSE", returns="double")
def rmse(pred: VectorLike, obs: VectorLike, na_rm: bool = False) -> Any:
    """Give the root of the mean squared difference between predictions and observations."""
    return _average_error(pred, obs, 2, na_rm)


@mirrors("caret", "MAE", returns="double")
def mae(pred: VectorLike, obs: VectorLike, na_rm: bool = False) -> Any:
    """Give the mean absolute difference between predictions and observations."""
    return _average_error(pred, obs, 1, na_rm)


@mirrors("caret", "R2")
def r2(pred: VectorLike, obs: VectorLike, formula: str = "corr", na_rm: bool = False) -> Any:
    """Give the squared correlation of predictions with observations.

    With `formula="traditional"` it is one less the share of the variance that the errors leave.
    """
    if match_arg(formula, ("corr", "traditional"), "formula") == "corr":
        return cor(obs, pred, use="complete.obs" if na_rm else "everything") ** 2
    errors, truth = unpack(subtract(pred, obs)).floats(), unpack(obs).floats()
    if not na_rm and np.isnan(errors).any():
        return pd.NA
    spread = np.nanvar(truth, ddof=1) * (np.count_nonzero(~np.isnan(errors)) - 1)
    return float(1 - np.nansum(errors**2) / spread)


def _as_scores(**scores: float) -> pd.Series:
    return named(nullable(np.array(list(scores.values()), float)), list(scores))


def _cross_classes(guess: Vector, truth: Vector) -> Array:
    """The counts, with the predictions down and the observations across."""
    levels = pd.Index(levels_of(truth))
    if guess.levels is not None and guess.levels.equals(truth.levels):
        codes = guess.data
    else:
        codes = levels.get_indexer(item_texts(guess))
    known = (codes >= 0) & ~guess.missing & ~truth.missing
    cells = codes[known].astype(np.int64) * len(levels) + truth.data[known]
    return np.bincount(cells, minlength=len(levels) ** 2).reshape(len(levels), -1).astype(float)


def count_confusions(data: pd.DataFrame) -> Array:
    """The confusion table of the columns `pred` and `obs`."""
    return _cross_classes(unpack(data["pred"].array), unpack(data["obs"].array))


@mirrors("caret", "postResample")
@np.errstate(divide="ignore", invalid="ignore")
def post_resample(pred: VectorLike, obs: VectorLike) -> pd.Series:
    """Score predictions: by accuracy and kappa if `obs` is a factor, else by RMSE, R² and MAE.

    Rows with no prediction are left out.
    """
    refuse_reordered({"pred": pred, "obs": obs})
    guess, truth = unpack(pred), unpack(obs)
    check_same_length("each observation needs one prediction", pred=len(guess), obs=len(truth))
    if truth.kind == "factor":
        counts = _cross_classes(guess, truth)
        return _as_scores(Accuracy=counts.trace() / counts.sum(), Kappa=float(cohen_kappa(counts)))
    if {guess.kind, truth.kind} & {"factor", "character"}:
        raise PyglmrError("'obs' must be a factor, or else 'pred' and 'obs' must both be numbers")
    x, y = guess.floats()[~guess.missing], truth.floats()[~guess.missing]
    errors, both = np.abs(x - y), ~np.isnan(y)
    varies = both.any() and np.ptp(x[both]) > 0 and np.ptp(y[both]) > 0
    return _as_scores(
        RMSE=np.sqrt(np.sum(errors**2) / np.float64(len(x))),
        Rsquared=np.corrcoef(x[both], y[both])[0, 1] ** 2 if varies else np.nan,
        MAE=np.sum(errors) / np.float64(len(x)),
    )


@mirrors("caret", "defaultSummary")
def default_summary(data: FrameLike, lev: VectorLike = None, model: str | None = None) -> pd.Series:
    """Give `post_resample` of the columns `pred` and `obs`. It ignores `lev` and `model`."""
    table = as_frame(data)
    return post_resample(table["pred"].array, table["obs"].array)


def rank_area(scores: Array, is_case: Array) -> float:
    """The area under the ROC curve: the chance that a case scores above a control."""
    known = ~np.isnan(scores)
    ranks, is_case = np.asarray(rank(scores[known])), is_case[known]
    cases, controls = int(is_case.sum()), int((~is_case).sum())
    if not cases or not controls:
        return np.nan
    return float((ranks[is_case].sum() - cases * (cases + 1) / 2) / (cases * controls))


@mirrors("caret", "twoClassSummary")
@np.errstate(invalid="ignore")
def two_class_summary(
    data: FrameLike, lev: VectorLike = None, model: str | None = None
) -> pd.Series:
    """Give the area under the ROC curve, the sensitivity and the specificity of two classes.

    `data` has the factors `pred` and `obs`, and each class's probabilities under its name. The
    first of the classes `lev` is the positive one. `model` is not read.
    """
    table, classes = as_frame(data), item_texts(unpack(lev)).tolist()
    levels = levels_of(unpack(table["obs"].array))
    if len(classes) != 2 or sorted(classes) != sorted(levels):
        raise PyglmrError(f"twoClassSummary needs 'lev' to be the two classes of 'obs': {levels}")
    counts, first = count_confusions(table), levels.index(classes[0])
    rates, area = counts.diagonal() / counts.sum(axis=0), np.nan
    if classes[0] in table:
        is_case = unpack(table["obs"].array).data == first
        area = rank_area(unpack(table[classes[0]].array).floats(), is_case)
    return _as_scores(ROC=area, Sens=rates[first], Spec=rates[1 - first])
