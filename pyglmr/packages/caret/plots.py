"""The plots of `train`'s scores and of `var_imp`, which R draws with lattice."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.core.conditions import PyglmrError
from pyglmr.graphics.lines_points import segments
from pyglmr.graphics.plot import plot
from pyglmr.graphics.titles_legends import axis
from pyglmr.packages.caret.train import Train
from pyglmr.packages.caret.var_imp import Importance

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@plot.register(Importance)
def plot_importance(
    x: Importance, top: int | None = None, *, main: str | None = None, ax: Axes | None = None
) -> Axes:
    """A line for each of the `top` predictors, the most important first."""
    scores = x.importance.iloc[:, 0].sort_values(ascending=False, kind="stable")[:top][::-1]
    values, heights = scores.to_numpy(float), np.arange(1.0, len(scores) + 1)
    limits: dict[str, Any] = {"xlim": [0, values.max()], "ylim": [0.5, len(scores) + 0.5]}
    titles = {"xlab": "Importance", "ylab": "", "main": main}
    ax = plot(values, heights, ax=ax, pch=16, yaxt="n", **limits, **titles)
    axis(2, heights, scores.index.to_numpy(object), ax=ax, las=1)
    return segments(0, heights, values, heights, ax=ax)


@plot.register(Train)
def plot_train(x: Train, *, main: str | None = None, ax: Axes | None = None) -> Axes:
    """The resampled score of each setting that was tried."""
    if len(x.results) < 2:
        raise PyglmrError("There are no tuning parameters with more than 1 value.")
    settings, scores = (x.results[name].to_numpy(float) for name in ("nvmax", x.metric))
    titles = {"xlab": "Maximum Number of Predictors", "ylab": x.metric, "main": main}
    return plot(settings, scores, "o", ax=ax, **titles)
