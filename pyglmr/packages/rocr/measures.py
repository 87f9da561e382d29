"""ROCR's measures of one run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import xlogy

from pyglmr.base.vectors.keys import stable_order
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.departures import BREAK_EVEN, TIED_PRECISION
from pyglmr.core.vector import Array
from pyglmr.packages.rocr.prediction import Run
from pyglmr.stats.ranking import area
from pyglmr.stats.tests.checks import levels_of, quote_labels

Points = tuple[Any, Any]


@dataclass(frozen=True, slots=True)
class Measure:
    """`of(run, **options)` gives a value at each cutoff or, if `own_x`, a pair of x and y.

    A measure that is `alone` cannot be set against another.
    """

    title: str
    of: Callable[..., Any]
    options: tuple[str, ...] = ()
    own_x: bool = False
    alone: bool = False


def accuracy(run: Run) -> Array:
    return (run.tp + run.tn) / run.n


def recall(run: Run) -> Array:
    return run.tp / run.n_pos


def precision(run: Run) -> Array:
    return run.tp / (run.tp + run.fp)


def fallout(run: Run) -> Array:
    return run.fp / run.n_neg


def phi(run: Run) -> Array:
    margins = run.n_pos * run.n_neg * (run.tp + run.fp) * (run.tn + run.fn)
    return (run.tp * run.tn - run.fp * run.fn) / np.sqrt(margins)


def chi_square(run: Run) -> Array:
    # The first cutoff predicts no positive, so that its table always has an empty row.
    warn("Chi-squared approximation may be incorrect")
    return run.n * phi(run) ** 2


def mutual_information(run: Run) -> Array:
    def entropy(a: Any, b: Any) -> Array:
        return -(xlogy(a, a / (a + b)) + xlogy(b, b / (a + b))) / (run.n * np.log(2))

    return entropy(run.n_pos, run.n_neg) - entropy(run.tp, run.fp) - entropy(run.fn, run.tn)


def f_measure(run: Run, alpha: float = 0.5) -> Array:
    return 1 / (alpha * (1 / precision(run)) + (1 - alpha) * (1 / recall(run)))


def explicit_cost(run: Run, cost_fp: float = 1, cost_fn: float = 1) -> Array:
    missed = run.n_pos / run.n * (run.fn / run.n_pos)
    return missed * cost_fn + run.n_neg / run.n * fallout(run) * cost_fp


def roc_area(run: Run, fpr_stop: float = 1) -> float:
    if not (run.n_pos and run.n_neg):
        raise PyglmrError(
            "Not enough distinct predictions to compute area under the ROC curve. "
            "A run has one class only."
        )
    return run.ranking.auc if fpr_stop >= 1 else area(fallout(run), recall(run), 0, fpr_stop)


def precision_recall_area(run: Run) -> float:
    """Trapezoids from full precision through each gain in recall.

    A gain of three positives or more is taken one at a time (Davis and Goadrich, 2006).
    """
    roc_area(run)
    rising = np.append(0, np.flatnonzero(run.tp[1:] > run.tp[:-1]) + 1)
    corners, fp = run.tp[rising], run.fp[rising]
    gains = np.diff(corners).astype(np.intp)
    wide, path = np.flatnonzero(gains > 2), corners
    if len(wide) > 1 and not TIED_PRECISION.active:
        # ROCR inserts each gain's steps at its original position, ignoring earlier insertions.
        steps = corners.tolist()
        for at in wide.tolist():
            steps[at + 1 : at + 1] = range(int(corners[at]) + 1, int(corners[at + 1]) + 1)
        path = np.array(steps, float)
    elif len(wide):
        wanted = np.append(True, np.repeat(gains > 2, gains))
        wanted[corners.astype(np.intp)] = True
        path = np.flatnonzero(wanted).astype(float)
        if len(wide) > 1:
            TIED_PRECISION.announce("The area under the precision curve takes tied scores in order")
    wrong = np.interp(path[1:], corners, fp) if len(wide) else fp[1:]
    return float(np.trapezoid(np.append(1, path[1:] / (path[1:] + wrong)), path / run.n_pos))


def break_even(run: Run) -> Points:
    cutoffs, precisions, recalls = run.cutoffs[1:], precision(run)[1:], recall(run)[1:]
    gap = precisions - recalls
    equal = np.flatnonzero(gap == 0)
    before = np.flatnonzero(gap[:-1] * gap[1:] < 0)
    share = gap[before] / (gap[before] - gap[before + 1])

    def crossing(values: Array) -> Array:
        return values[before] + share * (values[before + 1] - values[before])

    heights = crossing(recalls) if BREAK_EVEN.active else np.zeros(len(before))
    if heights.any():
        BREAK_EVEN.announce(f"Precision and recall cross at {heights[0]:.4g}; ROCR gives 0")
    x, y = np.append(cutoffs[equal], crossing(cutoffs)), np.append(recalls[equal], heights)
    return (x, y) if len(x) else (None, None)


def convex_hull(run: Run) -> Points:
    from scipy.optimize import isotonic_regression

    # The hull's slopes are the isotonic regression of the labels on the scores.
    sizes = np.diff(run.tp + run.fp)
    ends = isotonic_regression(np.diff(run.tp) / sizes, weights=sizes, increasing=False).blocks
    across, up = np.diff(run.fp[ends]), np.diff(run.tp[ends])
    corners = ends[np.r_[True, up[:-1] * across[1:] > up[1:] * across[:-1], True]]
    return run.fp[corners] / run.n_neg, run.tp[corners] / run.n_pos


def expected_cost(run: Run) -> Points:
    """The corners of the lower envelope of the cost lines (Drummond and Holte, 2000)."""
    fpr, tpr = convex_hull(run)
    x = np.diff(fpr) / (np.diff(fpr) + np.diff(tpr))
    y = (1 - tpr[1:]) * x + fpr[1:] * (1 - x)
    inner = (x > 0) & (x < 1)
    return np.r_[0, x[inner], 1], np.r_[0, y[inner], 0]


def calibration_error(run: Run, window_size: int = 100) -> Points:
    scores, size = run.ranking.scores, int(window_size)
    if scores.min() < 0 or scores.max() > 1:
        raise PyglmrError("Calibration error needs predictions between 0 and 1")
    if not 1 <= size <= run.n:
        raise PyglmrError(f"Window size exceeds number of predictions. It is {size}, for {run.n}.")
    order = stable_order(scores)[::-1]
    ordered, count = scores[order], run.n - size + 1
    excess = np.append(0, np.cumsum(ordered - run.ranking.positive[order], dtype=np.longdouble))
    medians = (ordered[(size - 1) // 2 :][:count] + ordered[size // 2 :][:count]) / 2
    return medians, np.abs(excess[size:] - excess[:count]).astype(float) / size


def cross_entropy(run: Run) -> float:
    scores = run.ranking.scores
    if levels_of(run.labels) != ["0", "1"] or scores.min() < 0 or scores.max() > 1:
        raise PyglmrError(
            "Class labels need to be 0 and 1 and predictions between 0 and 1 "
            "for mean cross entropy."
        )
    return float(-np.log(np.where(run.ranking.positive, scores, 1 - scores)).mean())


def root_mean_square(run: Run) -> float:
    try:
        codes = np.array(levels_of(run.labels), float)
    except ValueError:
        raise PyglmrError(
            "For rmse predictions have to be numeric. "
            f"The labels are {quote_labels(levels_of(run.labels))}."
        ) from None
    return float(np.sqrt(np.mean((run.ranking.scores - codes[run.labels.data]) ** 2)))


def sar(run: Run) -> Array:
    return (accuracy(run) + (1 - root_mean_square(run)) + roc_area(run)) / 3


def _summary(title: str, of: Callable[..., float], *options: str) -> Measure:
    return Measure(title, lambda run, **given: (None, of(run, **given)), options, True, True)


MEASURES = {
    "acc": Measure("Accuracy", accuracy),
    "err": Measure("Error Rate", lambda run: (run.fp + run.fn) / run.n),
    "fpr": Measure("False positive rate", fallout),
    "fall": Measure("Fallout", fallout),
    "tpr": Measure("True positive rate", recall),
    "rec": Measure("Recall", recall),
    "sens": Measure("Sensitivity", recall),
    "fnr": Measure("False negative rate", lambda run: run.fn / run.n_pos),
    "miss": Measure("Miss", lambda run: run.fn / run.n_pos),
    "tnr": Measure("True negative rate", lambda run: run.tn / run.n_neg),
    "spec": Measure("Specificity", lambda run: run.tn / run.n_neg),
    "ppv": Measure("Positive predictive value", precision),
    "prec": Measure("Precision", precision),
    "npv": Measure("Negative predictive value", lambda run: run.tn / (run.tn + run.fn)),
    "pcfall": Measure("Prediction-conditioned fallout", lambda run: run.fp / (run.tp + run.fp)),
    "pcmiss": Measure("Prediction-conditioned miss", lambda run: run.fn / (run.tn + run.fn)),
    "rpp": Measure("Rate of positive predictions", lambda run: (run.tp + run.fp) / run.n),
    "rnp": Measure("Rate of negative predictions", lambda run: (run.tn + run.fn) / run.n),
    "phi": Measure("Phi correlation coefficient", phi),
    "mat": Measure("Matthews correlation coefficient", phi),
    "mi": Measure("Mutual information", mutual_information),
    "chisq": Measure("Chi-square test statistic", chi_square),
    "odds": Measure("Odds ratio", lambda run: run.tp * run.tn / (run.fn * run.fp)),
    "lift": Measure("Lift value", lambda run: recall(run) / ((run.tp + run.fp) / run.n)),
    "f": Measure("Precision-Recall F measure", f_measure, ("alpha",)),
    "sar": Measure("SAR", sar),
    "cost": Measure("Explicit cost", explicit_cost, ("cost_fp", "cost_fn")),
    "cal": Measure("Calibration error", calibration_error, ("window_size",), own_x=True),
    "rch": Measure("ROC convex hull", convex_hull, own_x=True, alone=True),
    "ecost": Measure("Expected cost", expected_cost, own_x=True, alone=True),
    "prbe": Measure("Precision/recall break-even point", break_even, own_x=True, alone=True),
    "auc": _summary("Area under the ROC curve", roc_area, "fpr_stop"),
    "aucpr": _summary("Area under the Precision/Recall curve", precision_recall_area),
    "mxe": _summary("Mean cross-entropy", cross_entropy),
    "rmse": _summary("Root-mean-square error", root_mean_square),
}
