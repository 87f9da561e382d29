"""Confusion matrices, and the measures and tables made from them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.departures import EDGE_SCORES, FOLDED_AUC
from pyglmr.core.values import frame, nullable, pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.packages.agreement import cohen_kappa, kappa_sd
from pyglmr.packages.presence_absence.data import Model, read_models, read_thresholds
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
def _measured(name: str, tables: Array, st_dev: bool = False) -> tuple[Array, Any]:
    """A measure and, if asked, its standard deviation."""
    if name == "Kappa":
        return cohen_kappa(tables), st_dev and kappa_sd(tables)
    part, whole = _SHARES[name](tables)
    share = part / whole
    return share, st_dev and np.sqrt(share * (1 - share) / (whole - 1))


def measures_at(model: Model, thresholds: Array) -> dict[str, Array]:
    tables = model.tables(thresholds)
    return {"threshold": thresholds} | {name: _measured(name, tables)[0] for name in _MEASURES}


def area_of(model: Model, st_dev: bool = False) -> tuple[float, float]:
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


def predicted_shares(model: Model, thresholds: Array) -> Array:
    # R counts a score that equals the threshold as a presence for the first threshold only.
    first = thresholds[0]
    if first and EDGE_SCORES.active and (model.scores == first).any():
        EDGE_SCORES.announce(f"a score of exactly {first:g} is no presence, as in cmx")
        return model.tables(thresholds)[:, 0].sum(axis=1) / len(model.scores)
    if len(thresholds) == 1:
        return np.array([np.count_nonzero(model.scores >= thresholds[0])]) / len(model.scores)
    above = model.ranking.above(thresholds, inclusive=np.arange(len(thresholds)) == 0)
    return (above[0] + above[1]) / len(model.scores)


def _reported(name: str, value: Any, deviation: Any, st_dev: bool) -> Any:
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
    return _reported(name, *_measured(name, counts, st_dev), st_dev)


@mirrors("PresenceAbsence", "pcc")
def pcc(CMX: Any, st_dev: bool = True) -> Any:
    """The proportion correctly classified."""
    return measure("PCC", CMX, st_dev)


@mirrors("PresenceAbsence", "Kappa")
def kappa(CMX: Any, st_dev: bool = True) -> Any:
    """Cohen's kappa."""
    return measure("Kappa", CMX, st_dev)


def survey_auc(DATA: Any, st_dev: bool = True, which_model: Any = 1, na_rm: bool = False) -> Any:
    models = read_models(DATA, which_model, na_rm, single=True, probabilities=False)
    return _reported("AUC", *area_of(models[0], st_dev), st_dev) if models else pd.NA


@mirrors("PresenceAbsence", "cmx")
def cmx(DATA: Any, threshold: float = 0.5, which_model: Any = 1, na_rm: bool = False) -> Any:
    """The confusion matrix of one model: scores above `threshold` predict a presence."""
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
    DATA: Any,
    threshold: Any = 0.5,
    find_auc: bool = True,
    st_dev: bool = True,
    which_model: Any = None,
    na_rm: bool = False,
) -> Any:
    """A row of measures for each threshold of one model, or for each model at its threshold."""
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
    found = {name: _measured(name, tables, st_dev) for name in _MEASURES}
    if find_auc:
        areas = np.repeat([area_of(model, st_dev) for model in models], len(shares[0]), axis=0)
        found["AUC"] = areas[:, 0], areas[:, 1]
    columns = {
        "model": np.repeat([m.name for m in models], len(shares[0])),
        "threshold": thresholds,
    }
    columns |= {name: values for name, (values, _) in found.items()}
    return frame(columns | {f"{name}.sd": sd for name, (_, sd) in found.items() if st_dev})


@mirrors("PresenceAbsence", "roc.plot.calculate")
def roc_plot_calculate(
    DATA: Any, threshold: Any = 101, which_model: Any = 1, na_rm: bool = False
) -> Any:
    """PCC, sensitivity, specificity and kappa of one model at each threshold."""
    models = read_models(DATA, which_model, na_rm, single=True)
    return frame(measures_at(models[0], read_thresholds(threshold))) if models else pd.NA


@mirrors("PresenceAbsence", "predicted.prevalence")
def predicted_prevalence(
    DATA: Any, threshold: Any = 0.5, which_model: Any = None, na_rm: bool = False
) -> Any:
    """The observed prevalence, and the one that each model predicts at each threshold."""
    if not (models := read_models(DATA, which_model, na_rm, both_classes=False)):
        return pd.NA
    thresholds = read_thresholds(threshold)
    observed = np.full(len(thresholds), models[0].prevalence)
    predicted = {model.name: predicted_shares(model, thresholds) for model in models}
    return frame({"threshold": thresholds, "Obs.Prevalence": observed} | predicted)


def calibration_bins(model: Model, count: int, alpha: float) -> pd.DataFrame:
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
