"""The four plots of one model, on a page."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import FrameLike, MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import frame
from pyglmr.core.vector import Array
from pyglmr.graphics.canvas import font
from pyglmr.graphics.devices import device, par
from pyglmr.graphics.translations import build_translator
from pyglmr.packages.presence_absence.calibration_plots import (
    calibration_plot,
    presence_absence_hist,
)
from pyglmr.packages.presence_absence.curve_plots import auc_roc_plot, error_threshold_plot
from pyglmr.packages.presence_absence.data import read_models
from pyglmr.packages.presence_absence.plot_marks import or_default

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@mirrors("PresenceAbsence", "presence.absence.summary", invisible=True, effect="plot")
def presence_absence_summary(
    DATA: FrameLike | MatrixLike,
    threshold: VectorLike = 101,
    find_auc: bool = True,
    which_model: VectorLike = 1,
    na_rm: bool = False,
    main: str | None = None,
    model_names: VectorLike = None,
    alpha: float = 0.05,
    N_bins: int = 5,
    N_bars: int = 10,
    truncate_tallest: bool = False,
    opt_thresholds: VectorLike = None,
    opt_methods: VectorLike = None,
    req_sens: float | None = None,
    req_spec: float | None = None,
    obs_prev: float | None = None,
    smoothing: int = 1,
    vert_lines: bool = False,
    add_legend: bool = True,
    add_opt_legend: bool = True,
    legend_cex: float = 0.6,
    opt_legend_cex: float = 0.6,
    pch: VectorLike = None,
    FPC: float | None = None,
    FNC: float | None = None,
    cost_line: bool = False,
    *,
    ax: Sequence[Axes] | Array | None = None,
    language: str | None = None,
) -> Any:
    """Draw a model's histogram, calibration plot, ROC curve and threshold plot on one page.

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
        The model, by its column's name or by its number among the models, from 1.
    na_rm
        Whether to drop the rows that have a missing value. Otherwise they are an error.
    main
        The title.
    model_names
        Names for the models, in place of those of their columns.
    alpha
        One minus the confidence level of each bin's interval.
    N_bins
        The number of equal bins of predictions.
    N_bars
        The number of bars of the histogram.
    truncate_tallest
        Whether to cut short a bar that is more than twice as tall as any other.
    opt_thresholds
        True to mark the optimal thresholds, or thresholds of your own to mark.
    opt_methods, req_sens, req_spec, obs_prev, smoothing, FPC, FNC
        How the optimal thresholds are chosen, as in `optimal_thresholds`. The default methods are
        1, 2 and 4.
    vert_lines
        Whether to mark thresholds by vertical lines.
    add_legend, add_opt_legend, legend_cex, opt_legend_cex
        Whether to draw the legends of the lines and of the marked thresholds, and their text sizes.
    pch
        The symbols of the marked thresholds.
    cost_line
        Whether to draw the line of equal cost that touches the ROC curve.
    ax
        Four matplotlib axes to draw on. By default, a new page.
    language
        "en" or "fr", for the words that the plot writes itself.

    Returns
    -------
    ndarray
        The four axes.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("am ~ wt", family="binomial", data=mtcars)
    >>> d = r.data_frame(id=r.colon(1, 32), seen=mtcars["am"], logit=r.fitted(m))
    >>> r.presence_absence_summary(d).shape
    (2, 2)
    """
    if not (models := read_models(DATA, which_model, na_rm, model_names, single=True)):
        return pd.NA
    given = list(np.asarray(ax, object).flat)
    if ax is not None and len(given) != 4:
        raise PyglmrError(f"presence_absence_summary draws on 4 axes, not {len(given)}")
    model, say = models[0], build_translator(language)
    data = frame({" id": model.present, " observed": model.present, model.name: model.scores})
    shared: dict[str, Any] = {"threshold": threshold, "smoothing": smoothing, "pch": pch}
    shared |= {"opt_thresholds": opt_thresholds, "opt_methods": opt_methods, "obs_prev": obs_prev}
    shared |= {"req_sens": req_sens, "req_spec": req_spec, "FPC": FPC, "FNC": FNC}
    shared |= {"add_legend": add_legend, "language": language}
    shared |= {"legend_cex": legend_cex, "opt_legend_cex": opt_legend_cex}
    previous = par(mfrow=(2, 2)) if ax is None else None
    try:
        axes = [device().next_panel() for _ in range(4)] if ax is None else given
        bars: dict[str, Any] = {"N_bars": N_bars, "truncate_tallest": truncate_tallest}
        presence_absence_hist(data, main="", add_opt_legend=False, ax=axes[0], **bars, **shared)
        titles = {
            "ylab": say("observed as proportion of bin"),
            "main": say("Observed vs. Predicted"),
        }
        calibration_plot(data, 1, False, alpha, N_bins, ax=axes[1], language=language, **titles)
        curve: dict[str, Any] = {"find_auc": find_auc, "cost_line": cost_line}
        auc_roc_plot(data, add_opt_legend=add_opt_legend, ax=axes[2], **curve, **shared)
        shared["add_opt_legend"] = False
        title = say("Error Rate verses Threshold")
        error_threshold_plot(data, main=title, vert_lines=vert_lines, ax=axes[3], **shared)
        title = or_default(main, say("Accuracy Plots for {}").format(model.name))
        axes[0].figure.suptitle(title, **font({"cex": 1.6}))
    finally:
        if previous is not None:
            par(previous)
    return np.array(axes).reshape(2, 2) if ax is None else ax
