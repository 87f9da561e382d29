"""Accuracy along the thresholds: the ROC plot, and each measure against the threshold."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import FrameLike, MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.values import frame
from pyglmr.core.vector import Array
from pyglmr.graphics.lines_points import abline, lines, points, text
from pyglmr.graphics.marks import items
from pyglmr.graphics.translations import build_translator
from pyglmr.packages.presence_absence.accuracy import area_of, measures_at
from pyglmr.packages.presence_absence.data import Predictions, read_models, read_thresholds
from pyglmr.packages.presence_absence.plot_marks import (
    ThresholdMarks,
    format_hundredths,
    line_key,
    line_looks,
    or_default,
    read_marks,
    stack_legends,
    unit_square,
)
from pyglmr.packages.presence_absence.thresholds import ThresholdSearch
from pyglmr.stats.xy_coords import numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The lines that a method adds to those of sensitivity and specificity, and is marked on.
_OWN_LINES = {
    "MaxSens+Spec": "(Sens+Spec)-1",
    "MaxKappa": "Kappa",
    "MaxPCC": "PCC",
    "MinROCdist": "ROC Distance",
}


@mirrors("PresenceAbsence", "auc.roc.plot", invisible=True, effect="plot")
def auc_roc_plot(
    DATA: FrameLike | MatrixLike,
    threshold: VectorLike = 101,
    find_auc: bool = True,
    which_model: VectorLike = None,
    na_rm: bool = False,
    xlab: str | None = None,
    ylab: str | None = None,
    main: str | None = None,
    model_names: VectorLike = None,
    color: VectorLike = None,
    line_type: VectorLike = None,
    lwd: float = 1,
    mark: VectorLike = 0,
    mark_numbers: bool = True,
    mark_color: VectorLike = None,
    opt_thresholds: VectorLike = None,
    opt_methods: VectorLike = None,
    req_sens: float | None = None,
    req_spec: float | None = None,
    obs_prev: float | None = None,
    smoothing: int = 1,
    add_legend: bool = True,
    legend_text: VectorLike = None,
    legend_cex: float = 0.8,
    add_opt_legend: bool = True,
    opt_legend_text: VectorLike = None,
    opt_legend_cex: float = 0.7,
    counter_diagonal: bool = False,
    pch: VectorLike = None,
    FPC: float | None = None,
    FNC: float | None = None,
    cost_line: bool = False,
    *,
    ax: Axes | None = None,
    language: str | None = None,
) -> Any:
    """Draw each model's ROC curve, with its area in the legend.

    Parameters
    ----------
    DATA
        A column of identifiers, one of observed values (above 0 is a presence), then one of
        predicted probabilities for each model.
    threshold
        Thresholds from 0 to 1, or a whole number of evenly spaced ones.
    find_auc
        Whether to give the area under the ROC curve.
    which_model
        The models, by name or by number from 1. By default, all.
    na_rm
        Whether to drop the rows that have a missing value. Otherwise they are an error.
    xlab, ylab, main
        The titles of the axes and of the plot.
    model_names
        Names for the models, in place of those of their columns.
    color, line_type, lwd
        The lines' colours, types and width. True picks a colour or a type for each line.
    mark, mark_numbers, mark_color
        Thresholds to mark on each curve, whether to write their values, and their colours.
    opt_thresholds
        True to mark the optimal thresholds in place of `mark`.
    opt_methods, req_sens, req_spec, obs_prev, smoothing, FPC, FNC
        How the optimal thresholds are chosen, as in `optimal_thresholds`. The default methods are
        1, 2 and 4.
    add_legend, legend_text, legend_cex
        Whether to draw the legend, its labels, and the size of its text.
    add_opt_legend, opt_legend_text, opt_legend_cex
        The same three settings for the legend of the marked thresholds.
    counter_diagonal
        Whether to draw the line on which sensitivity equals specificity.
    pch
        The symbols of the marked thresholds.
    cost_line
        Whether to draw the line of equal cost that touches the ROC curve.
    ax
        The matplotlib axes to draw on. By default, the next panel of the current device.
    language
        "en" or "fr", for the words that the plot writes itself.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("am ~ wt", family="binomial", data=mtcars)
    >>> d = r.data_frame(id=r.colon(1, 32), seen=mtcars["am"], logit=r.fitted(m))
    >>> r.auc_roc_plot(d, opt_thresholds=True, language="en").get_title()
    'ROC Plot'
    """
    if not (models := read_models(DATA, which_model, na_rm, or_default(legend_text, model_names))):
        return pd.NA
    needs, say = (req_sens, req_spec, obs_prev, smoothing, FPC, FNC), build_translator(language)
    marks = read_marks(threshold, opt_thresholds, opt_methods, opt_legend_text, pch, *needs)
    ax = unit_square(
        ax,
        xlab=or_default(xlab, say("1-Specificity (false positives)")),
        ylab=or_default(ylab, say("Sensitivity (true positives)")),
        main=or_default(main, say("ROC Plot")),
    )
    lines((0, 1), (0, 1), col="lightgray", ax=ax)
    if counter_diagonal:
        abline(1, -1, col="lightgray", ax=ax)
    dashes = range(2, len(models) + 2) if len(models) > 1 else 1
    looks = line_looks(len(models), color, line_type, lwd, dashes)
    usual = [look["col"] for look in looks] if mark_color is None or mark_color is True else None
    inks = items(usual or (1 if mark_color is False else mark_color), len(models))
    for model, look, ink in zip(models, looks, inks, strict=True):
        lines(*_roc_points(model, marks.grid), ax=ax, **look)
        if marks.names:
            _mark_curve(ax, model, marks.of(model), mark_numbers, marks.symbols, ink)
        elif numbers(mark).any():
            _mark_curve(ax, model, read_thresholds(mark), mark_numbers, or_default(pch, 16), ink)
        if cost_line:
            search = ThresholdSearch(model, marks.grid, marks.criteria)
            height = (search.sens - search.cost_slope * (1 - search.spec)).max()
            abline(height, search.cost_slope, col=look["col"], lty=3, ax=ax)
    names = [f"{area_of(m)[0]:.2f} {m.name}" if find_auc else m.name for m in models]
    key = line_key(names, looks, legend_cex) | {"title": say("AUC:")}
    only = marks.of(models[0]) if len(models) == 1 and marks.names else None
    marked = add_opt_legend and marks.names and marks.key(only, opt_legend_cex)
    stack_legends(ax, "bottomright", marked, add_legend and key)
    return ax


def _roc_points(model: Predictions, thresholds: Array) -> tuple[Array, Array]:
    found = measures_at(model, thresholds)
    return 1 - found["specificity"], found["sensitivity"]


def _mark_curve(
    ax: Axes, model: Predictions, thresholds: Array, labelled: bool, pch: Any, col: Any
) -> None:
    x, y = _roc_points(model, thresholds)
    points(x, y, pch=pch, col=col, cex=1.7, ax=ax)
    if labelled:
        text(x, y - 0.03, format_hundredths(thresholds), pos=4, col=col, cex=0.8, ax=ax)


@mirrors("PresenceAbsence", "error.threshold.plot", invisible=True, effect="plot")
def error_threshold_plot(
    DATA: FrameLike | MatrixLike,
    threshold: VectorLike = 101,
    which_model: VectorLike = 1,
    na_rm: bool = False,
    xlab: str | None = None,
    ylab: str | None = None,
    main: str | None = None,
    model_names: VectorLike = None,
    color: VectorLike = None,
    line_type: VectorLike = None,
    lwd: float = 1,
    plot_it: bool = True,
    opt_thresholds: VectorLike = None,
    opt_methods: VectorLike = None,
    req_sens: float | None = None,
    req_spec: float | None = None,
    obs_prev: float | None = None,
    smoothing: int = 1,
    vert_lines: bool = False,
    add_legend: bool = True,
    legend_text: VectorLike = None,
    legend_cex: float = 0.8,
    add_opt_legend: bool = True,
    opt_legend_text: VectorLike = None,
    opt_legend_cex: float = 0.7,
    pch: VectorLike = None,
    FPC: float | None = None,
    FNC: float | None = None,
    *,
    ax: Axes | None = None,
    language: str | None = None,
) -> Any:
    """Plot one model's sensitivity, specificity and other measures against the threshold.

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
    xlab, ylab, main
        The titles of the axes and of the plot.
    model_names
        Names for the models, in place of those of their columns.
    color, line_type, lwd
        The lines' colours, types and width. True picks a colour or a type for each line.
    plot_it
        Whether to draw. If not, only the table of marked thresholds is computed.
    opt_thresholds
        True to mark the optimal thresholds, or thresholds of your own to mark.
    opt_methods, req_sens, req_spec, obs_prev, smoothing, FPC, FNC
        How the optimal thresholds are chosen, as in `optimal_thresholds`. The default methods are
        1, 2 and 4.
    vert_lines
        Whether to mark thresholds by vertical lines.
    add_legend, legend_text, legend_cex
        Whether to draw the legend, its labels, and the size of its text.
    add_opt_legend, opt_legend_text, opt_legend_cex
        The same three settings for the legend of the marked thresholds.
    pch
        The symbols of the marked thresholds.
    ax
        The matplotlib axes to draw on. By default, the next panel of the current device.
    language
        "en" or "fr", for the words that the plot writes itself.

    Returns
    -------
    DataFrame or Axes
        The measures at the marked thresholds. With `ax`, or if none is marked, the axes.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("am ~ wt", family="binomial", data=mtcars)
    >>> d = r.data_frame(id=r.colon(1, 32), seen=mtcars["am"], logit=r.fitted(m))
    >>> marked = r.error_threshold_plot(d, opt_thresholds=True)
    >>> marked[["opt.methods", "threshold"]]
      opt.methods  threshold
    1     Default       0.50
    2   Sens=Spec       0.32
    3    MaxKappa       0.32
    """
    if not (models := read_models(DATA, which_model, na_rm, model_names, single=True)):
        return pd.NA
    needs, say = (req_sens, req_spec, obs_prev, smoothing, FPC, FNC), build_translator(language)
    marks = read_marks(threshold, opt_thresholds, opt_methods, opt_legend_text, pch, *needs)
    model, drawn = models[0], None
    chosen = marks.of(model)
    if plot_it:
        drawn = unit_square(
            ax,
            xlab=or_default(xlab, say("Threshold")),
            ylab=or_default(ylab, say("Accuracy Measures")),
            main=or_default(main, model.name),
        )
        curves = _error_lines(model, marks, marks.grid)
        dashes = [3, 2, *(4, 3, 2, 1)[6 - len(curves) :]] if len(curves) < 6 else range(6, 0, -1)
        looks = line_looks(len(curves), color, or_default(line_type, True), lwd, dashes)
        for values, look in zip(curves.values(), looks, strict=True):
            lines(marks.grid, values, ax=drawn, **look)
        _mark_lines(drawn, model, marks, chosen, vert_lines or marks.given is not None)
        key = line_key(or_default(legend_text, list(map(say, curves))), looks, legend_cex)
        marked = add_opt_legend and marks.names and marks.key(chosen, opt_legend_cex)
        stack_legends(drawn, "bottomright", marked, add_legend and key)
    if ax is not None or not marks.names:
        return drawn
    optimal = marks.given is None
    names = {"opt.methods": marks.criteria.methods} if optimal else {"opt.legend.text": marks.names}
    return frame(names | measures_at(model, chosen))


def _error_lines(model: Predictions, marks: ThresholdMarks, thresholds: Array) -> dict[str, Array]:
    search = ThresholdSearch(model, thresholds, marks.criteria)
    every = search.measures | {
        "(Sens+Spec)-1": search.sens + search.spec - 1,
        "ROC Distance": search.corner_distance,
    }
    own = [line for method, line in _OWN_LINES.items() if method in marks.criteria.methods]
    return {name: every[name] for name in ("sensitivity", "specificity", *own)}


def _mark_lines(
    ax: Axes, model: Predictions, marks: ThresholdMarks, chosen: Array, upright: bool
) -> None:
    if not marks.names:
        return
    methods = marks.criteria.methods if marks.given is None else marks.names
    for method, required in (
        ("ReqSens", marks.criteria.req_sens),
        ("ReqSpec", marks.criteria.req_spec),
    ):
        if method in methods:
            abline(h=required, col="lightgray", ax=ax)
    found, homes = _error_lines(model, marks, chosen), _OWN_LINES | {"ReqSpec": "specificity"}
    heights = [found[homes.get(method, "sensitivity")][at] for at, method in enumerate(methods)]
    if upright:
        abline(v=chosen, col="lightgray", ax=ax)
    points(chosen, np.ones(len(chosen)) if upright else heights, pch=marks.symbols, cex=1.7, ax=ax)
