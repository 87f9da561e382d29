"""`performance`: a measure against the cutoff, or against another measure."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, suggestion, warn
from pyglmr.core.lists import List
from pyglmr.core.result import Result
from pyglmr.core.vector import Array
from pyglmr.packages.rocr.measures import MEASURES, Measure, Points
from pyglmr.packages.rocr.prediction import Prediction, Run

_WRONG_ARGUMENTS = (
    "Wrong argument types: First argument must be of type 'prediction'; second and optional "
    "third argument must be available performance measures!"
)


@dataclass(repr=False, eq=False)
class Performance(Result):
    """`x_values`, `y_values` and `alpha_values` are lists with one item per run, or empty."""

    r_class = ("performance",)

    @property
    def leaves_line_open(self) -> bool:  # type: ignore[override]
        """ROCR ends its last line only for a single number, such as an AUC."""
        return len(self.y_values) > 1 or np.size(self.y_values[0]) > 1

    s4_package = "ROCR"
    r_fields = ("x.name", "y.name", "alpha.name", "x.values", "y.values", "alpha.values")

    x_name: str
    y_name: str
    alpha_name: str
    # The x values, or the predictions whose cutoffs they are. Naming cutoffs is slow, so it waits.
    _x: List | Prediction
    y_values: List
    alpha_values: List = field(default_factory=List)

    @cached_property
    def x_values(self) -> List:
        return self._x.cutoffs if isinstance(self._x, Prediction) else self._x


@mirrors("ROCR", "performance")
def performance(
    prediction_obj: Prediction,
    measure: str,
    x_measure: str = "cutoff",
    *,
    alpha: float | None = None,
    fpr_stop: float | None = None,
    window_size: int | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
) -> Performance:
    """Compute a measure of a classifier at every cutoff, or set one measure against another.

    Parameters
    ----------
    prediction_obj
        The result of `prediction`.
    measure
        At each cutoff: "acc", "err", "tpr" ("rec", "sens"), "fpr" ("fall"), "tnr" ("spec"), "fnr"
        ("miss"), "ppv" ("prec"), "npv", "pcfall", "pcmiss", "rpp", "rnp", "phi" ("mat"), "mi",
        "chisq", "odds", "lift", "f", "sar", "cost" or "cal". One number: "auc", "aucpr", "mxe" or
        "rmse". Points of their own: "rch", "ecost" or "prbe".
    x_measure
        The measure on the horizontal axis. "tpr" against "fpr" is the ROC curve.
    alpha
        For "f", the weight of precision: by default 0.5.
    fpr_stop
        For "auc", the false positive rate at which the area stops.
    window_size
        For "cal", the number of rows in the sliding window: by default 100.
    cost_fp, cost_fn
        For "cost", the costs of a false positive and of a false negative: by default 1.

    Returns
    -------
    Performance
        `x_values`, `y_values` and `alpha_values` (the cutoffs) are lists with an item for each run.
        `plot` draws it.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("am ~ wt", family="binomial", data=mtcars)
    >>> print(round(r.performance(r.prediction(r.fitted(m), mtcars["am"]), "auc").y_values[0], 4))
    0.9332
    """
    if not isinstance(prediction_obj, Prediction):
        raise PyglmrError(f"{_WRONG_ARGUMENTS} Got {type(prediction_obj).__name__}.")
    options = {"alpha": alpha, "fpr_stop": fpr_stop, "window_size": window_size}
    options |= {"cost_fp": cost_fp, "cost_fn": cost_fn}
    y, x = _measure(measure), None if x_measure == "cutoff" else _measure(x_measure)
    if x is not None and x.alone:
        raise PyglmrError(
            f"The performance measure {x_measure} can only be used as 'measure', because it has "
            "the following obligatory 'x.measure':\n none"
        )
    with np.errstate(divide="ignore", invalid="ignore"):
        if x is None or y.alone:
            return _against_cutoff(prediction_obj, y, _bind_options(y, options))
        curves = [_pair_measures(run, x, y, options) for run in prediction_obj.runs]
    return Performance(x.title, y.title, "Cutoff", *map(List, zip(*curves, strict=True)))


def _measure(name: Any) -> Measure:
    if not isinstance(name, str) or name not in MEASURES:
        hint = suggestion(str(name), MEASURES)
        raise PyglmrError(f"{_WRONG_ARGUMENTS} There is no measure {name!r}{hint}")
    return MEASURES[name]


def _bind_options(measure: Measure, options: dict[str, Any]) -> Callable[[Run], Any]:
    given = {name: options[name] for name in measure.options if options[name] is not None}
    return lambda run: measure.of(run, **given)


def _against_cutoff(given: Prediction, measure: Measure, of: Callable[[Run], Any]) -> Performance:
    values = [of(run) for run in given.runs]
    x_name = "None" if measure.alone else "Cutoff"
    if measure is MEASURES["chisq"]:
        values = [pd.Series(y, np.full(len(y), "X-squared", object)) for y in values]
    if not measure.own_x:
        return Performance(x_name, measure.title, "none", given, List(values))
    xs = List(x for x, _ in values if x is not None)
    return Performance(x_name, measure.title, "none", xs, List(y for _, y in values))


def _pair_measures(
    run: Run, x: Measure, y: Measure, options: dict[str, Any]
) -> tuple[Array, Array, Array]:
    across, up = _bind_options(x, options)(run), _bind_options(y, options)(run)
    if not (x.own_x or y.own_x):
        return across, up, run.cutoffs.copy()
    across, up = (
        (across if x.own_x else (run.cutoffs, across)),
        (up if y.own_x else (run.cutoffs, up)),
    )
    cutoffs = np.union1d(across[0], up[0])[::-1]
    return _at_next_cutoff(across, cutoffs), _at_next_cutoff(up, cutoffs), cutoffs


def _at_next_cutoff(points: Points, cutoffs: Array) -> Array:
    known, group, sizes = np.unique(points[0], return_inverse=True, return_counts=True)
    if len(known) < len(group):
        warn("collapsing to unique 'x' values")
    means = np.bincount(group, points[1]) / sizes
    return means[np.minimum(known.searchsorted(cutoffs), len(known) - 1)]
