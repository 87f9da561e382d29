"""Plots on matplotlib: R's base graphics, and those of models and of their evaluation."""

from pyglmr.plots import diagnostics, graphics, performance  # noqa: F401
from pyglmr.plots.classifier import (
    plot_cooks_distance,
    plot_odds_ratios,
    plot_pearson_residuals,
    plot_reliability,
    plot_scores,
)
from pyglmr.plots.graphics import *  # noqa: F403
from pyglmr.plots.holdout import plot_holdout
from pyglmr.plots.presence.bins import calibration_plot, presence_absence_hist
from pyglmr.plots.presence.curves import auc_roc_plot, error_threshold_plot
from pyglmr.plots.presence.overview import presence_absence_summary
from pyglmr.plots.roc_curves import lines_roc, plot_roc, roc
from pyglmr.plots.smoothing import lowess

__all__ = [
    "auc_roc_plot",
    "calibration_plot",
    "error_threshold_plot",
    "lines_roc",
    "lowess",
    "plot_cooks_distance",
    "plot_holdout",
    "plot_odds_ratios",
    "plot_pearson_residuals",
    "plot_reliability",
    "plot_roc",
    "plot_scores",
    "presence_absence_hist",
    "presence_absence_summary",
    "roc",
]
__all__ += graphics.__all__
