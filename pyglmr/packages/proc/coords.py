"""`coords`: the measures at chosen points of a curve."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg, warn
from pyglmr.core.mixed_doubles import masked_doubles
from pyglmr.core.values import frame, matrix, named, nullable, unpack
from pyglmr.core.vector import Array
from pyglmr.packages.proc.curve import Auc, Roc, Span, curve_of
from pyglmr.stats.tests.checks import numbers

_BASIC = ("threshold", "specificity", "sensitivity")
_ALIASES = {"t": "threshold", "npe": "1-npv", "ppe": "1-ppv"}
_FORMULAS = {
    "threshold": lambda p: nullable(p.threshold),
    "specificity": lambda p: p.sp,
    "sensitivity": lambda p: p.se,
    "accuracy": lambda p: p.full * (p.tp + p.tn) / (p.cases + p.controls),
    "tn": lambda p: p.tn,
    "tp": lambda p: p.tp,
    "fn": lambda p: p.cases - p.tp,
    "fp": lambda p: p.controls - p.tn,
    "npv": lambda p: p.full * p.tn / (p.tn + p["fn"]),
    "ppv": lambda p: p.full * p.tp / (p.tp + p["fp"]),
    "fdr": lambda p: p.full * p["fp"] / (p.tp + p["fp"]),
    "fpr": lambda p: p.full - p.sp,
    "tpr": lambda p: p.se,
    "tnr": lambda p: p.sp,
    "fnr": lambda p: p.full - p.se,
    **{
        f"1-{name}": lambda p, name=name: p.full - p[name]
        for name in ("specificity", "sensitivity", "accuracy", "npv", "ppv")
    },
    "precision": lambda p: p["ppv"],
    "recall": lambda p: p.se,
    "lr_pos": lambda p: p.se / (p.full - p.sp),
    "lr_neg": lambda p: (p.full - p.se) / p.sp,
    "youden": lambda p: p.se + p.weight * p.sp,
    "closest.topleft": lambda p: ((p.full - p.se) ** 2 + p.weight * (p.full - p.sp) ** 2) / p.full,
}


class _Points:
    """Points of a curve, from rows of thresholds, specificities and sensitivities."""

    def __init__(self, roc: Roc, rows: Any, weight: float) -> None:
        self.threshold, self.sp, self.se = rows
        self.full, self.weight = roc.scale, weight
        self.cases, self.controls = roc.ranking.n_pos, roc.ranking.n_neg

    @property
    def tp(self) -> Array:
        return self.se * self.cases / self.full

    @property
    def tn(self) -> Array:
        return self.sp * self.controls / self.full

    def __getitem__(self, name: str) -> Any:
        with np.errstate(divide="ignore", invalid="ignore"):
            return _FORMULAS[name](self)


@mirrors("pROC", "coords")
def coords(
    roc: Roc | Auc,
    x: VectorLike = "all",
    input: str = "threshold",
    ret: str | Sequence[str] = _BASIC,
    ignore_partial_auc: bool = False,
    *,
    best_method: str = "youden",
    best_weights: VectorLike = (1, 0.5),
    transpose: bool = False,
    as_matrix: bool = False,
) -> Any:
    """Read thresholds, sensitivities and other measures at chosen points of a ROC curve.

    Parameters
    ----------
    roc
        A curve from `roc`, or an area from `auc`.
    x
        "best", "all", "local maximas" (the curve's upper corners), or values of `input`.
    input
        What the numbers in `x` are: "threshold", "specificity" or "sensitivity".
    ret
        The measures to give, such as "threshold", "accuracy", "tp", "ppv" or "youden"; or "all".
    ignore_partial_auc
        Whether to search the whole curve, even if its area is partial.
    best_method
        "youden" maximises sensitivity plus specificity, and "closest.topleft" minimises the
        distance to the perfect corner.
    best_weights
        For "best": the cost of a false negative over that of a false positive, then the prevalence.
    transpose, as_matrix
        Give the matrix of pROC's former versions, with a warning.

    Returns
    -------
    DataFrame
        A row for each point and a column for each measure.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> r.coords(r.roc(mtcars["am"], mtcars["wt"], quiet=True), "best")
       threshold  specificity  sensitivity
    1       3.18     0.894737     0.923077
    """
    if (found := curve_of(roc)) is None:
        raise PyglmrError(f"coords needs a curve from roc(), not {type(roc).__name__}")
    curve, span = found[0], Span() if ignore_partial_auc else found[1]
    asked = unpack(ret).data.tolist()
    names = list(_FORMULAS) if asked == ["all"] else [_coordinate(name) for name in asked]
    cost, prevalence = numbers(best_weights, "best.weights")
    weight, known = (1 - prevalence) / (cost * prevalence), set(_BASIC)
    if x is None or isinstance(x, str):
        choice = match_arg(x or "all", ("all", "local maximas", "best"), "x")
        rows = points_within(curve, span, choice)
        if choice == "best":
            method = match_arg(best_method, ("youden", "closest.topleft", "topleft"), "best.method")
            points = _Points(curve, rows, weight)
            merit = points["youden"] if method == "youden" else -points["closest.topleft"]
            rows = [row[merit == merit.max()] for row in rows]
            known.add("youden" if method == "youden" else "closest.topleft")
    else:
        rows = _locate_points(curve, numbers(x, "x"), _coordinate(input))
    points = _Points(curve, rows, weight)
    columns = {name: points[name] for name in names}
    # pROC names a single row "threshold" whenever it has to compute an extra column.
    lone = len(points.se) == 1 and not known.issuperset(names)
    return _shape_table(frame(columns, ["threshold"] if lone else None), transpose, as_matrix)


def _coordinate(name: str) -> str:
    return _ALIASES.get(name) or match_arg(name, list(_FORMULAS), "arg")


def _shape_table(table: pd.DataFrame, transpose: bool, as_matrix: bool) -> Any:
    if not (transpose or as_matrix):
        return table
    values, names = table.to_numpy(float, na_value=np.nan), list(table.columns)
    missing = np.isnan(values) & (table.columns == "threshold")
    if not transpose:
        warn("'as.matrix' is deprecated and will be removed in a future version.")
        return matrix(values, None, names, missing)
    warn(
        "'transpose=TRUE' is deprecated. "
        "Only 'transpose=FALSE' will be allowed in a future version."
    )
    if len(values) == 1:
        return named(masked_doubles(values[0], missing[0]), names)
    return table.iloc[:, 0].array if len(names) == 1 else matrix(values.T, names, None, missing.T)


def points_within(roc: Roc, span: Span, choice: str = "all") -> Any:
    """The thresholds, specificities and sensitivities of the part of a curve that counts."""
    rows = [roc.thresholds, roc.specificities, roc.sensitivities]
    if span.bounds is not None:
        high, low = np.multiply(span.bounds, roc.scale)
        along = rows[_BASIC.index(span.focus)]
        rows = [row[(along >= low) & (along <= high)] for row in rows]
        ends = [low, high] if span.focus == "specificity" else [high, low]
        first, last = (
            _locate_points(roc, np.array([] if end in along else [end]), span.focus) for end in ends
        )
        rows = [np.concatenate(parts) for parts in zip(first, rows, last, strict=True)]
    if choice != "local maximas":
        return rows
    gains, losses = np.diff(rows[1]) > 0, np.diff(rows[2]) < 0
    corner = np.append(True, gains) & (np.append(losses, True) | (rows[2] == 0))
    return [row[corner] for row in rows]


def _locate_points(roc: Roc, values: Array, input: str) -> Any:
    if np.isnan(values).any():
        raise PyglmrError("Missing values are not allowed in 'x'")
    if input == "threshold":
        at = roc.ranking.values.searchsorted(roc.sign * values)
        return [values, roc.specificities[at], roc.sensitivities[at]]
    if input not in _BASIC:
        raise Unsupported(
            f"coords takes a threshold, a specificity or a sensitivity, not '{input}'"
        )
    if len(outside := values[(values < 0) | (values > roc.scale)]):
        raise PyglmrError(f"Input {input} ({outside[0]:g}) not in range (0-{roc.scale})")
    step = 1 if input == "specificity" else -1
    along, other = (roc.specificities, roc.sensitivities)[::step]
    along, other, thresholds = along[::step], other[::step], roc.thresholds[::step]
    # Of several points with that value, the first is the best on the other measure.
    at = along.searchsorted(values)
    exact, before = along[at] == values, np.maximum(at - 1, 0)
    with np.errstate(invalid="ignore"):
        share = (along[at] - values) / (along[at] - along[before])
    between = np.where(exact, other[at], other[at] + share * (other[before] - other[at]))
    return [np.where(exact, thresholds[at], np.nan), *(values, between)[::step]]
