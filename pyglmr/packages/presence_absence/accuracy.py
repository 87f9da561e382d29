"""Confusion matrices, and the measures and tables made from them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.strings.make_names import make_unique
from pyglmr.core.argument_types import FrameLike, MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.departures import EDGE_SCORES, FOLDED_AUC
from pyglmr.core.values import frame, nullable, pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.packages.presence_absence.data import Predictions, read_models, read_thresholds
from pyglmr.stats.kappa import cohen_kappa, kappa_sd
from pyglmr.stats.tests.checks import numbers
from pyglmr.stats.tests.prop_test import exact_lower, exact_upper

# Of confusion matrices, in their last two axes: each share's part and its whole.
_SHARES: dict[str, Callable[[Array], tuple[Array, Array]]] = {
    "PCC": lambda t: (np.trace(t, axis1=-2, axis2=-1), t.sum(axis=(-2, -1))),
    "sensitivity": lambda t: (t[..., 0, 0], t[..., 0, 0] + t[..., 1, 0]),
    "specificity": lambda t: (t[..., 1, 1], t[..., 0, 1] + t[..., 1, 1]),
}
_MEASURES = (*_SHARES, "Kappa")


@np.errstate(divide="ignore", invalid="ignore")
def _compute_measure(name: str, tables: Array, st_dev: bool = False) -> tuple[Array, Any]:
    """A measure and, if asked, its standard deviation."""
    if name == "Kappa":
        return cohen_kappa(tables), st_dev and kappa_sd(tables)
    part, whole = _SHARES[name](tables)
    share = part / whole
    return share, st_dev and np.sqrt(share * (1 - share) / (whole - 1))


def measures_at(model: Predictions, thresholds: Array) -> dict[str, Array]:
    tables = model.tables(thresholds)
    return {"threshold": thresholds} | {
        name: _compute_measure(name, tables)[0] for name in _MEASURES
    }


def area_of(model: Predictions, st_dev: bool = False) -> tuple[float, float]:
    """The AUC and, if asked, its standard deviation."""
    ranking = model.ranking
    if not (ranking.n_pos and ranking.n_neg):
        return np.nan, np.nan
    area = ranking.auc
    if area < 0.5 and FOLDED_AUC.active:
        FOLDED_AUC.announce(f"The AUC of '{model.name}' is {area:.4g}; R gives {1 - area:.4g}")
    elif area < 0.5:
        area = 1 - area
    return area, ranking.auc_variance() ** 0.5 if st_dev else np.nan


def predicted_shares(model: Predictions, thresholds: Array) -> Array:
    # R counts a score that equals the threshold as a presence for the first threshold only.
    first = thresholds[0]
    if first and EDGE_SCORES.active and (model.scores == first).any():
        EDGE_SCORES.announce(f"a score of exactly {first:g} is no presence, as in cmx")
        return model.tables(thresholds)[:, 0].sum(axis=1) / len(model.scores)
    if len(thresholds) == 1:
        return np.array([np.count_nonzero(model.scores >= thresholds[0])]) / len(model.scores)
    above = model.ranking.above(thresholds, inclusive=np.arange(len(thresholds)) == 0)
    return (above[0] + above[1]) / len(model.scores)


def _report_measure(name: str, value: Any, deviation: Any, st_dev: bool) -> Any:
    return (
        frame({name: [float(value)], f"{name}.sd": [float(deviation)]}) if st_dev else float(value)
    )


def measure(name: str, matrix: Any, st_dev: bool) -> Any:
    table = unpack(matrix)
    if table.dim is None or len(table.dim) != 2 or table.dim[0] != table.dim[1]:
        raise PyglmrError("'CMX' must be a confusion matrix: a square table, as from cmx()")
    if name in ("sensitivity", "specificity") and table.dim != (2, 2):
        raise PyglmrError("'CMX' must be a 2 by 2 confusion matrix")
    counts = numbers(table, "CMX").reshape(table.dim).T
    return _report_measure(name, *_compute_measure(name, counts, st_dev), st_dev)


@mirrors("PresenceAbsence", "pcc")
def pcc(CMX: MatrixLike, st_dev: bool = True) -> Any:
    """Compute the proportion of rows that are correctly classified.

    Parameters
    ----------
    CMX
        A confusion matrix, as from `cmx`.
    st_dev
        Whether to give standard deviations too.

    Returns
    -------
    DataFrame or float
        `PCC` and `PCC.sd`, or the proportion alone without `st_dev`.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("am ~ wt", family="binomial", data=mtcars)
    >>> d = r.data_frame(id=r.colon(1, 32), seen=mtcars["am"], logit=r.fitted(m))
    >>> r.pcc(r.cmx(d))
           PCC    PCC.sd
    1  0.90625  0.052351
    """
    return measure("PCC", CMX, st_dev)


@mirrors("PresenceAbsence", "Kappa")
def kappa(CMX: MatrixLike, st_dev: bool = True) -> Any:
    """Compute Cohen's kappa: how far predictions agree with observations, beyond chance.

    Parameters
    ----------
    CMX
        A confusion matrix, as from `cmx`.
    st_dev
        Whether to give standard deviations too.

    Returns
    -------
    DataFrame or float
        `Kappa` and `Kappa.sd`, or kappa alone without `st_dev`.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("am ~ wt", family="binomial", data=mtcars)
    >>> d = r.data_frame(id=r.colon(1, 32), seen=mtcars["am"], logit=r.fitted(m))
    >>> r.kappa(r.cmx(d))
          Kappa  Kappa.sd
    1  0.803279  0.107793
    """
    return measure("Kappa", CMX, st_dev)


def survey_auc(DATA: Any, st_dev: bool = True, which_model: Any = 1, na_rm: bool = False) -> Any:
    models = read_models(DATA, which_model, na_rm, single=True, probabilities=False)
    return _report_measure("AUC", *area_of(models[0], st_dev), st_dev) if models else pd.NA


@mirrors("PresenceAbsence", "cmx")
def cmx(
    DATA: FrameLike | MatrixLike,
    threshold: float = 0.5,
    which_model: VectorLike = 1,
    na_rm: bool = False,
) -> Any:
    """Cross one model's predicted presences with the observed ones.

    Parameters
    ----------
    DATA
        A column of identifiers, one of observed values (above 0 is a presence), then one of
        predicted probabilities for each model.
    threshold
        A probability above this predicts a presence.
    which_model
        The model, by its column's name or by its number among the models, from 1.
    na_rm
        Whether to drop the rows that have a missing value. Otherwise they are an error.

    Returns
    -------
    DataFrame
        The 2 by 2 table, with predictions down, observations across, and presences first.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("am ~ wt", family="binomial", data=mtcars)
    >>> d = r.data_frame(id=r.colon(1, 32), seen=mtcars["am"], logit=r.fitted(m))
    >>> r.cmx(d, threshold=0.5)
    observed      1     0
    predicted
    1          11.0   1.0
    0           2.0  18.0
    """
    cutoff = numbers(threshold, "threshold")
    if len(cutoff) != 1 or not 0 <= cutoff[0] <= 1:
        raise PyglmrError("'threshold' must be a single number between zero and one")
    if not (models := read_models(DATA, which_model, na_rm, single=True, both_classes=False)):
        return pd.NA
    axes = tuple(pd.Index(["1", "0"], name=name) for name in ("predicted", "observed"))
    counts = models[0].tables(cutoff).ravel("F")
    return pack(Vector(counts, dim=(2, 2), dimnames=axes, attributes={"class": "table"}))


@mirrors("PresenceAbsence", "presence.absence.accuracy")
def presence_absence_accuracy(
    DATA: FrameLike | MatrixLike,
    threshold: VectorLike = 0.5,
    find_auc: bool = True,
    st_dev: bool = True,
    which_model: VectorLike = None,
    na_rm: bool = False,
) -> Any:
    """Tabulate the accuracy of one model at several thresholds, or of several models.

    Parameters
    ----------
    DATA
        A column of identifiers, one of observed values (above 0 is a presence), then one of
        predicted probabilities for each model.
    threshold
        Thresholds from 0 to 1, or a whole number of evenly spaced ones. Several models take one
        threshold, or one each.
    find_auc
        Whether to give the area under the ROC curve.
    st_dev
        Whether to give standard deviations too.
    which_model
        The models, by name or by number from 1. By default, all.
    na_rm
        Whether to drop the rows that have a missing value. Otherwise they are an error.

    Returns
    -------
    DataFrame
        `PCC`, `sensitivity`, `specificity`, `Kappa` and `AUC` for each model and threshold.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("am ~ wt", family="binomial", data=mtcars)
    >>> d = r.data_frame(id=r.colon(1, 32), seen=mtcars["am"], logit=r.fitted(m))
    >>> r.presence_absence_accuracy(d, threshold=[0.3, 0.5], st_dev=False)
       model  threshold      PCC  sensitivity  specificity     Kappa       AUC
    1  logit        0.3  0.87500     0.923077     0.842105  0.747036  0.933198
    2  logit        0.5  0.90625     0.846154     0.947368  0.803279  0.933198
    """
    if not (models := read_models(DATA, which_model, na_rm)):
        return pd.NA
    thresholds = read_thresholds(threshold)
    if len(models) > 1 and len(thresholds) not in (1, len(models)):
        raise PyglmrError(
            "either length of 'threshold' doesn't equal number ofmodels, or 'threshold is a "
            f"non-integer greater than 1 ({len(thresholds)} thresholds for {len(models)} models)"
        )
    thresholds = np.resize(thresholds, max(len(models), len(thresholds)))
    shares = np.split(thresholds, len(models))
    tables = np.concatenate([m.tables(own) for m, own in zip(models, shares, strict=True)])
    found = {name: _compute_measure(name, tables, st_dev) for name in _MEASURES}
    if find_auc:
        areas = np.repeat([area_of(model, st_dev) for model in models], len(shares[0]), axis=0)
        found["AUC"] = areas[:, 0], areas[:, 1]
    # R takes the chosen columns from the frame, which numbers the name of one taken twice.
    names = make_unique([model.name for model in models])
    columns = {
        "model": np.repeat(names, len(shares[0])),
        "threshold": thresholds,
    }
    columns |= {name: values for name, (values, _) in found.items()}
    return frame(columns | {f"{name}.sd": sd for name, (_, sd) in found.items() if st_dev})


@mirrors("PresenceAbsence", "roc.plot.calculate")
def roc_plot_calculate(
    DATA: FrameLike | MatrixLike,
    threshold: VectorLike = 101,
    which_model: VectorLike = 1,
    na_rm: bool = False,
) -> Any:
    """Tabulate one model's accuracy along a range of thresholds.

    Parameters
    ----------
    DATA
        A column of identifiers, one of observed values (above 0 is a presence), then one of
        predicted probabilities for each model.
    threshold
        Thresholds from 0 to 1, or a whole number of evenly spaced ones.
    which_model
        The model, by its column's name or by its number among the models, from 1.
    na_rm
        Whether to drop the rows that have a missing value. Otherwise they are an error.

    Returns
    -------
    DataFrame
        `PCC`, `sensitivity`, `specificity` and `Kappa` at each threshold.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("am ~ wt", family="binomial", data=mtcars)
    >>> d = r.data_frame(id=r.colon(1, 32), seen=mtcars["am"], logit=r.fitted(m))
    >>> r.roc_plot_calculate(d, threshold=3)
       threshold      PCC  sensitivity  specificity     Kappa
    1        0.0  0.40625     1.000000     0.000000  0.000000
    2        0.5  0.90625     0.846154     0.947368  0.803279
    3        1.0  0.59375     0.000000     1.000000  0.000000
    """
    models = read_models(DATA, which_model, na_rm, single=True)
    return frame(measures_at(models[0], read_thresholds(threshold))) if models else pd.NA


@mirrors("PresenceAbsence", "predicted.prevalence")
def predicted_prevalence(
    DATA: FrameLike | MatrixLike,
    threshold: VectorLike = 0.5,
    which_model: VectorLike = None,
    na_rm: bool = False,
) -> Any:
    """Compare the observed share of presences with the share that each model predicts.

    Parameters
    ----------
    DATA
        A column of identifiers, one of observed values (above 0 is a presence), then one of
        predicted probabilities for each model.
    threshold
        Thresholds from 0 to 1, or a whole number of evenly spaced ones.
    which_model
        The models, by name or by number from 1. By default, all.
    na_rm
        Whether to drop the rows that have a missing value. Otherwise they are an error.

    Returns
    -------
    DataFrame
        A row for each threshold, with `Obs.Prevalence` and a column for each model.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("am ~ wt", family="binomial", data=mtcars)
    >>> d = r.data_frame(id=r.colon(1, 32), seen=mtcars["am"], logit=r.fitted(m))
    >>> r.predicted_prevalence(d, threshold=[0.3, 0.5])
       threshold  Obs.Prevalence    logit
    1        0.3         0.40625  0.46875
    2        0.5         0.40625  0.37500
    """
    if not (models := read_models(DATA, which_model, na_rm, both_classes=False)):
        return pd.NA
    thresholds = read_thresholds(threshold)
    observed = np.full(len(thresholds), models[0].prevalence)
    predicted = {model.name: predicted_shares(model, thresholds) for model in models}
    return frame({"threshold": thresholds, "Obs.Prevalence": observed} | predicted)


def calibration_bins(model: Predictions, count: int, alpha: float) -> pd.DataFrame:
    """Bins of equal width, closed on the right."""
    edges, ranking = np.linspace(0, 1, int(count) + 1), model.ranking
    ends = ranking.values.searchsorted(edges, "right")
    if ends[0] and EDGE_SCORES.active:
        EDGE_SCORES.announce("the scores of exactly 0 are in the first bin, and R's in none")
        ends[0] = 0
    sizes, present = np.diff(ranking.below[ends]), np.diff(ranking.positives_below[ends])
    weighted = ranking.values * np.diff(ranking.below)
    sums = np.array([part.sum() for part in np.split(weighted, ends)[1:-1]])
    known = np.where(sizes > 0, sizes, np.nan)
    return frame(
        {
            "BinCenter": (edges[:-1] + edges[1:]) / 2,
            "NBin": sizes.astype(float),
            "BinObs": nullable(present / known),
            "BinPred": nullable(sums / known),
            "BinObsCIlower": nullable(exact_lower(present, sizes, alpha / 2) + 0 * known),
            "BinObsCIupper": nullable(exact_upper(present, sizes, alpha / 2) + 0 * known),
        }
    )
