"""Scatter plots with a smooth curve."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.base.vectors.containers import entries
from pyglmr.core.argument_types import ListLike, RValue, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.graphics.coordinates import coordinates
from pyglmr.graphics.lines_points import lines, points
from pyglmr.graphics.plot import plot
from pyglmr.stats.loess_model import loess_smooth
from pyglmr.stats.lowess import lowess
from pyglmr.stats.xy_coords import numbers


@mirrors("stats", "scatter.smooth", invisible=True, effect="plot", dots="graphical")
def scatter_smooth(
    x: RValue,
    y: VectorLike = None,
    span: float = 2 / 3,
    degree: int = 1,
    family: str = "symmetric",
    *,
    evaluation: int = 50,
    lpars: ListLike | None = None,
    **par: Any,
) -> None:
    """Plot points with their `loess_smooth` curve, whose graphical parameters are in `lpars`."""
    given = coordinates(x, y, CallSite("x", "y"))
    across, up = numbers(given.x), numbers(given.y)
    curve = loess_smooth(across, up, span, degree, family, evaluation)
    heights = np.r_[up, curve["y"]]
    look: dict[str, Any] = {"xlab": given.xlab, "ylab": given.ylab}
    look["ylim"] = np.nanmin(heights), np.nanmax(heights)
    plot(across, up, **look | par)
    lines(curve, **dict(entries(lpars).items()) if lpars else {})


@mirrors("graphics", "panel.smooth", invisible=True, effect="plot", dots="graphical")
def panel_smooth(
    x: VectorLike,
    y: VectorLike,
    *,
    col_smooth: VectorLike = 2,
    span: float = 2 / 3,
    iter: int = 3,
    **par: Any,
) -> None:
    """Add points and their `lowess` curve to the current plot, as a `panel` of `pairs` does."""
    across, up = numbers(x), numbers(y)
    marks = {name: par.pop(name) for name in ("col", "bg", "pch", "cex") if name in par}
    points(across, up, **marks)
    if (known := np.isfinite(across + up)).any():
        lines(lowess(across[known], up[known], span, iter), col=col_smooth, **par)
