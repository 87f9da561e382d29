"""Predictions in bins: the calibration plot and the histogram."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import FrameLike, MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import Array
from pyglmr.graphics.barplot import barplot
from pyglmr.graphics.canvas import start_plot
from pyglmr.graphics.colours import colours
from pyglmr.graphics.devices import current, device, overlay, settings
from pyglmr.graphics.lines_points import abline, points, rect, segments, text
from pyglmr.graphics.translations import build_translator
from pyglmr.packages.presence_absence.accuracy import calibration_bins
from pyglmr.packages.presence_absence.data import read_models
from pyglmr.packages.presence_absence.plot_marks import (
    or_default,
    read_marks,
    stack_legends,
    unit_square,
)
from pyglmr.printing.console import write
from pyglmr.stats.xy_coords import numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_BINS = 10_000


def bin_count(value: Any, argument: str) -> int:
    counts = numbers(value)
    if len(counts) != 1 or not 1 <= counts[0] <= MOST_BINS or not counts[0].is_integer():
        raise PyglmrError(f"'{argument}' must be a whole number from 1 to {MOST_BINS}, not {value}")
    return int(counts[0])


@mirrors("PresenceAbsence", "calibration.plot", effect="plot")
def calibration_plot(
    DATA: FrameLike | MatrixLike,
    which_model: VectorLike = 1,
    na_rm: bool = False,
    alpha: float = 0.05,
    N_bins: int = 5,
    xlab: str | None = None,
    ylab: str | None = None,
    main: str | None = None,
    color: VectorLike = None,
    model_names: VectorLike = None,
    *,
    ax: Axes | None = None,
    language: str | None = None,
) -> Any:
    """Plot the share of presences in each bin of predictions, with its exact interval.

    Parameters
    ----------
    DATA
        A column of identifiers, one of observed values (above 0 is a presence), then one of
        predicted probabilities for each model.
    which_model
        The model, by its column's name or by its number among the models, from 1.
    na_rm
        Whether to drop the rows that have a missing value. Otherwise they are an error.
    alpha
        One minus the confidence level of each bin's interval.
    N_bins
        The number of equal bins of predictions.
    xlab, ylab, main
        The titles of the axes and of the plot.
    color
        The colour of the points. True gives red.
    model_names
        Names for the models, in place of those of their columns.
    ax
        The matplotlib axes to draw on. By default, the next panel of the current device.
    language
        "en" or "fr", for the words that the plot writes itself.

    Returns
    -------
    DataFrame or Axes
        Each bin's centre, size, observed and predicted shares, and interval. With `ax`, `ax`.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("am ~ wt", family="binomial", data=mtcars)
    >>> d = r.data_frame(id=r.colon(1, 32), seen=mtcars["am"], logit=r.fitted(m))
    >>> bins = r.calibration_plot(d, N_bins=3)
    >>> bins[["BinCenter", "BinObs"]]
       BinCenter    BinObs
    1   0.166667  0.105263
    2   0.500000  0.500000
    3   0.833333  0.909091
    """
    models = read_models(DATA, which_model, na_rm, model_names, single=True, both_classes=False)
    if not models:
        return pd.NA
    say, bins = (
        build_translator(language),
        calibration_bins(models[0], bin_count(N_bins, "N.bins"), alpha),
    )
    drawn = unit_square(
        ax,
        (-0.05, 1.05),
        xlab=or_default(xlab, say("Predicted Probability of Occurrence")),
        ylab=or_default(ylab, say("Observed Occurrence as Proportion of Sites Surveyed")),
        main=or_default(main, f"{say('Observed vs. Predicted')} ({models[0].name})"),
    )
    x, sizes, y, _, lower, upper = bins[bins["NBin"] > 0].to_numpy(float).T
    col = 2 if color is True else 1 if color is None or color is False else color
    abline(0, 1, lty=3, ax=drawn)
    segments(x, lower, x, upper, ax=drawn)
    points(x, y, pch=16, cex=1.4, col=col, ax=drawn)
    text(x, upper + 0.07, [f"{size:.0f}" for size in sizes], ax=drawn)
    return bins if ax is None else ax


@mirrors("PresenceAbsence", "presence.absence.hist", invisible=True, effect="plot")
def presence_absence_hist(
    DATA: FrameLike | MatrixLike,
    which_model: VectorLike = 1,
    na_rm: bool = False,
    xlab: str | None = None,
    ylab: str | None = None,
    main: str | None = None,
    model_names: VectorLike = None,
    color: VectorLike = None,
    N_bars: int = 20,
    truncate_tallest: bool = False,
    ylim: VectorLike = None,
    opt_thresholds: VectorLike = None,
    threshold: VectorLike = 101,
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
    pch: VectorLike = None,
    FPC: float | None = None,
    FNC: float | None = None,
    *,
    ax: Axes | None = None,
    language: str | None = None,
) -> Any:
    """Draw a histogram of one model's predictions, each bar split into presences and absences.

    Parameters
    ----------
    DATA
        A column of identifiers, one of observed values (above 0 is a presence), then one of
        predicted probabilities for each model.
    which_model
        The model, by its column's name or by its number among the models, from 1.
    na_rm
        Whether to drop the rows that have a missing value. Otherwise they are an error.
    xlab, ylab, main
        The titles of the axes and of the plot.
    model_names
        Names for the models, in place of those of their columns.
    color
        Two colours: that of the presences, then that of the absences.
    N_bars
        The number of bars of the histogram.
    truncate_tallest
        Whether to cut short a bar that is more than twice as tall as any other.
    ylim
        The range of the vertical axis.
    opt_thresholds
        True to mark the optimal thresholds, or thresholds of your own to mark.
    threshold
        Thresholds from 0 to 1, or a whole number of evenly spaced ones.
    opt_methods, req_sens, req_spec, obs_prev, smoothing, FPC, FNC
        How the optimal thresholds are chosen, as in `optimal_thresholds`. The default methods are
        1, 2 and 4.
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
    Axes
        The axes of the bars.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("am ~ wt", family="binomial", data=mtcars)
    >>> d = r.data_frame(id=r.colon(1, 32), seen=mtcars["am"], logit=r.fitted(m))
    >>> r.presence_absence_hist(d, N_bars=10).get_title()
    'logit'
    """
    models = read_models(DATA, which_model, na_rm, model_names, single=True, both_classes=False)
    if not models:
        return pd.NA
    needs, say = (req_sens, req_spec, obs_prev, smoothing, FPC, FNC), build_translator(language)
    marks = read_marks(threshold, opt_thresholds, opt_methods, opt_legend_text, pch, *needs)
    if len(fills := colours(or_default(color, ("gray20", "gray80")))) != 2:
        raise PyglmrError("color must be vector of length 2")
    counts = models[0].ranking.histogram(bin_count(N_bars, "N.bars"))
    heights = _truncate_tallest(counts) if truncate_tallest else counts
    look = {
        "xlab": or_default(xlab, say("predicted probability")),
        "ylab": or_default(ylab, say("number of plots")),
        "main": or_default(main, models[0].name),
        "ylim": or_default(ylim, (0, 1.25 * heights.sum(axis=0).max())),
    }
    # The bars are those of `barplot`, and a second scale over them runs from 0 to 1.
    span = (0.1, 0.1 + 1.2 * counts.shape[1])
    barplot(heights, col=fills, xlim=span, ax=ax, **look)
    bars = current(ax)
    # Room for the second scale's numbers.
    bars.xaxis.labelpad = 22 * device().scale
    if len(cut := np.flatnonzero((heights != counts).any(axis=0))):
        _mark_truncated(bars, cut, heights.sum(axis=0), counts.sum(axis=0))
    ax = start_plot(overlay(bars), (0, 1), (0, 1), settings({"yaxt": "n", "frame_plot": False}))
    chosen = marks.of(models[0])
    if marks.names:
        abline(v=chosen, col="lightgray", ax=ax)
        points(chosen, np.full(len(chosen), 0.95), pch=marks.symbols, cex=1.7, ax=ax)
    key = {"legend": or_default(legend_text, [say("present"), say("absent")]), "fill": fills}
    marked = add_opt_legend and marks.names and marks.key(chosen, opt_legend_cex)
    stack_legends(ax, "topright", add_legend and key | {"cex": legend_cex}, marked)
    return bars


def _truncate_tallest(counts: Array) -> Array:
    totals = counts.sum(axis=0)
    second, first = np.sort(np.append(totals, 0))[-2:]
    if not second or first <= 2 * second:
        return counts
    write(['[1] "height of tallest bar truncated to fit on plot"'])
    return counts * np.where(totals == first, 1.2 * second / first, 1)


def _mark_truncated(ax: Axes, cut: Array, heights: Array, counts: Array) -> None:
    """Hatch the bars that were cut short, and write their true counts."""
    window = {"xlim": ax.get_xlim(), "ylim": ax.get_ylim(), "xaxs": "i", "yaxs": "i"}
    cover = start_plot(overlay(ax), (0, 1), (0, 1), window | {"axes": False})
    rect(0.2 + 1.2 * cut, 0, 1.2 + 1.2 * cut, heights[cut], density=20, ax=cover)
    text(0.7 + 1.2 * cut + len(counts) / 40, 1.05 * heights[cut], counts[cut].astype(int), ax=cover)
