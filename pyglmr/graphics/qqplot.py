"""Quantile plots."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.base.vectors.coercion import numeric
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.values import pack
from pyglmr.core.vector import Array, Vector
from pyglmr.graphics.canvas import echo, numbers
from pyglmr.graphics.lines_points import abline, points, text
from pyglmr.graphics.plot import plot
from pyglmr.stats.distributions.functions import qnorm

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@mirrors("stats", "ppoints")
def ppoints(n: Any, a: float | None = None) -> Array:
    """The probabilities at which to take the quantiles of `n` ordered values."""
    count = len(values) if len(values := numbers(n)) != 1 else int(values[0])
    a = (3 / 8 if count <= 10 else 1 / 2) if a is None else a
    return (np.arange(1, count + 1) - a) / (count + 1 - 2 * a)


@mirrors("stats", "qqnorm", invisible=True, effect="plot", returns="list")
def qqnorm(y: Any, *, plot_it: bool = True, datax: bool = False, **par: Any) -> List:
    """A normal quantile plot. Returns its points, in the order of `y`."""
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
        plot(*pairs, xlab=xlab, ylab=ylab, **{"main": "Normal Q-Q Plot"} | par)
    return pairs


@mirrors("stats", "qqline", invisible=True, effect="plot")
def qqline(
    y: Any,
    datax: bool = False,
    distribution: Callable[[Any], Any] = qnorm,
    probs: Any = (0.25, 0.75),
    *,
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    """The line through two quantiles of a quantile plot."""
    ends = numbers(distribution(numbers(probs))), np.nanquantile(numbers(y), numbers(probs))
    across, up = ends[:: -1 if datax else 1]
    slope = (up[1] - up[0]) / (across[1] - across[0])
    return abline(up[0] - slope * across[0], slope, ax=ax, **par)


@mirrors("stats", "qqplot", invisible=True, effect="plot", returns="list")
def qqplot(x: Any, y: Any, plot_it: bool = True, **par: Any) -> List:
    """The quantiles of one sample against another's. The longer is thinned to the shorter."""
    samples = [np.sort(values[~np.isnan(values)]) for values in (numbers(x), numbers(y))]
    count = min(map(len, samples))
    thinned = [
        np.interp(np.linspace(0, len(one) - 1, count), np.arange(len(one)), one) for one in samples
    ]
    if plot_it:
        site = CallSite("x", "y")
        plot(*thinned, **{"xlab": echo(site, "x"), "ylab": echo(site, "y")} | par)
    return List(thinned, ("x", "y"))


@mirrors("faraway", "halfnorm", invisible=True, effect="plot")
def halfnorm(
    x: Any, nlab: int = 2, labs: Any = None, ylab: str = "Sorted Data", **par: Any
) -> None:
    """Absolute values against half-normal quantiles, with a label on the `nlab` largest."""
    sizes = np.abs(numbers(x))
    order, count = sizes.argsort(kind="stable"), len(sizes)
    theory = numbers(qnorm((count + np.arange(1, count + 1)) / (2 * count + 1)))
    labels = np.arange(1, count + 1) if labs is None else np.asarray(labs)
    cut = max(count - int(nlab), 0)
    titles = {"xlab": "Half-normal quantiles", "ylab": ylab, "ylim": (0, np.nanmax(sizes))}
    plot(theory, sizes[order], **titles | par | {"type": "n"})
    points(theory[:cut], sizes[order[:cut]])
    text(theory[cut:], sizes[order[cut:]], labels[order[cut:]])
