"""Quantile plots."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.base.vectors.coercion import numeric
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.values import pack
from pyglmr.core.vector import Vector
from pyglmr.graphics.canvas import echo
from pyglmr.graphics.lines_points import abline
from pyglmr.graphics.plot import plot
from pyglmr.stats.distributions.functions import qnorm
from pyglmr.stats.distributions.ppoints import ppoints
from pyglmr.stats.xy_coords import numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@mirrors("stats", "qqnorm", invisible=True, effect="plot", returns="list")
def qqnorm(y: MatrixLike, *, plot_it: bool = True, datax: bool = False, **par: Any) -> List:
    """Plot the values of `y` against normal quantiles, and return the points' `x` and `y`.

    `datax` puts the data on the horizontal axis, and `plot_it=False` draws nothing.
    """
    vector = numeric(y, "non-numeric argument to mathematical function")
    if not len(known := np.flatnonzero(~vector.missing)):
        raise PyglmrError("y is empty or has only NAs")
    theory = np.full(len(vector), np.nan)
    theory[known[vector.data[known].argsort(kind="stable")]] = qnorm(ppoints(len(known)))
    normal = pack(vector.like(theory, vector.na) if vector.na is not None else Vector(theory))
    order = -1 if datax else 1
    pairs = List((normal, y)[::order], ("x", "y"))
    if plot_it:
        labels = par.pop("xlab", "Theoretical Quantiles"), par.pop("ylab", "Sample Quantiles")
        xlab, ylab = labels[::order]
        par.setdefault("main", "Normal Q-Q Plot")
        plot(pairs["x"], pairs["y"], xlab=xlab, ylab=ylab, **par)
    return pairs


@mirrors("stats", "qqline", invisible=True, effect="plot")
def qqline(
    y: MatrixLike,
    datax: bool = False,
    distribution: Callable[[Any], Any] = qnorm,
    probs: VectorLike = (0.25, 0.75),
    *,
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    """Add to a quantile plot the line through the quantiles `probs` of `y` and of `distribution`.

    It draws on the matplotlib axes `ax`, if given. See `par` for the graphical parameters.
    """
    ends = numbers(distribution(numbers(probs))), np.nanquantile(numbers(y), numbers(probs))
    across, up = ends[:: -1 if datax else 1]
    slope = (up[1] - up[0]) / (across[1] - across[0])
    return abline(up[0] - slope * across[0], slope, ax=ax, **par)


@mirrors("stats", "qqplot", invisible=True, effect="plot", returns="list")
def qqplot(x: VectorLike, y: VectorLike, plot_it: bool = True, **par: Any) -> List:
    """Plot the quantiles of `y` against those of `x`, and return the points' `x` and `y`.

    The longer sample is interpolated down to the length of the shorter.
    """
    samples = [np.sort(values[~np.isnan(values)]) for values in (numbers(x), numbers(y))]
    count = min(map(len, samples))
    thinned = [
        np.interp(np.linspace(0, len(one) - 1, count), np.arange(len(one)), one) for one in samples
    ]
    if plot_it:
        site = CallSite("x", "y")
        par = {"xlab": echo(site, "x"), "ylab": echo(site, "y")} | par
        plot(thinned[0], thinned[1], **par)
    return List(thinned, ("x", "y"))
