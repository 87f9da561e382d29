"""The four plots of one model, on a page."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import frame
from pyglmr.graphics.canvas import font
from pyglmr.graphics.devices import device, par
from pyglmr.graphics.translations import build_translator
from pyglmr.packages.presence_absence.calibration_plots import (
    calibration_plot,
    presence_absence_hist,
)
from pyglmr.packages.presence_absence.curve_plots import auc_roc_plot, error_threshold_plot
from pyglmr.packages.presence_absence.data import read_models
from pyglmr.packages.presence_absence.plot_marks import either


@mirrors("PresenceAbsence", "presence.absence.summary", invisible=True, effect="plot")
def presence_absence_summary(
    DATA: Any,
    threshold: Any = 101,
    find_auc: bool = True,
    which_model: Any = 1,
    na_rm: bool = False,
    main: str | None = None,
    model_names: Any = None,
    alpha: float = 0.05,
    N_bins: int = 5,
    N_bars: int = 10,
    truncate_tallest: bool = False,
    opt_thresholds: Any = None,
    opt_methods: Any = None,
    req_sens: float | None = None,
    req_spec: float | None = None,
    obs_prev: float | None = None,
    smoothing: int = 1,
    vert_lines: bool = False,
    add_legend: bool = True,
    add_opt_legend: bool = True,
    legend_cex: float = 0.6,
    opt_legend_cex: float = 0.6,
    pch: Any = None,
    FPC: float | None = None,
    FNC: float | None = None,
    cost_line: bool = False,
    *,
    ax: Any = None,
    language: str | None = None,
) -> Any:
    """The histogram, the calibration plot, the ROC plot and the threshold plot, on four axes."""
    if not (models := read_models(DATA, which_model, na_rm, model_names, single=True)):
        return pd.NA
    if ax is not None and np.size(ax) != 4:
        raise PyglmrError(f"presence_absence_summary draws on 4 axes, not {np.size(ax)}")
    model, say = models[0], build_translator(language)
    data = frame({" id": model.present, " observed": model.present, model.name: model.scores})
    shared: dict[str, Any] = {"threshold": threshold, "smoothing": smoothing, "pch": pch}
    shared |= {"opt_thresholds": opt_thresholds, "opt_methods": opt_methods, "obs_prev": obs_prev}
    shared |= {"req_sens": req_sens, "req_spec": req_spec, "FPC": FPC, "FNC": FNC}
    shared |= {"add_legend": add_legend, "language": language}
    shared |= {"legend_cex": legend_cex, "opt_legend_cex": opt_legend_cex}
    previous = par(mfrow=(2, 2)) if ax is None else None
    try:
        axes = [device().next_panel() for _ in range(4)] if ax is None else list(np.ravel(ax))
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
        title = either(main, say("Accuracy Plots for {}").format(model.name))
        axes[0].figure.suptitle(title, **font({"cex": 1.6}))
    finally:
        if previous is not None:
            par(previous)
    return np.array(axes).reshape(2, 2) if ax is None else ax
