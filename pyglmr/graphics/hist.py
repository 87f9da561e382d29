"""Histograms."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.base.pretty import pretty
from pyglmr.base.vectors.coercion import numeric, strings
from pyglmr.core import result
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg, warn
from pyglmr.core.lists import List
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.graphics.canvas import start_plot
from pyglmr.graphics.devices import current, settings
from pyglmr.graphics.lines_points import fill_boxes, text
from pyglmr.graphics.roles import Echo
from pyglmr.stats.xy_coords import numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BARS = 10**6


@dataclass(frozen=True, repr=False)
class Histogram(result.Result):
    breaks: Array
    counts: Array
    density: Array
    mids: Array
    # It echoes the caller's code, so it is not among the fields that are compared with R's.
    xname: str
    equidist: bool

    r_class = ("histogram",)
    r_fields = ("breaks", "counts", "density", "mids", "equidist")


@result.lines.register
def _histogram_lines(value: Histogram, **options: Any) -> list[str]:
    return [*result.lines(List(vars(value)), **options), 'attr(,"class")', '[1] "histogram"']


def _count_bars(values: Array, rule: str) -> float:
    """How many bars a named rule asks for."""
    rule = match_arg(rule.lower(), ("sturges", "freedman-diaconis", "fd", "scott"), "breaks")
    if rule == "sturges":
        return math.ceil(math.log2(len(values)) + 1)
    width = 3.5 * values.std(ddof=1) if len(values) > 1 else 0
    if rule != "scott":
        rounded = np.array([float(f"{value:.5g}") for value in values])
        # With equal quartiles, R moves out to the eighths, and so on.
        for tail in 0.25 / 2 ** np.arange(8):
            if spread := np.ptp(np.quantile(rounded, [tail, 1 - tail])):
                width = 2 * spread if tail == 0.25 else spread / (1 - 2 * tail)
                break
    return max(1, math.ceil(np.ptp(values) / (width * len(values) ** (-1 / 3)))) if width else 1


def _choose_breaks(values: Array, breaks: Any) -> Array:
    breaks = breaks(values) if callable(breaks) else breaks
    if not isinstance(breaks, str) and len(vector := unpack(breaks)) > 1:
        return np.sort(vector.data)
    count = 0.0
    if len(values):
        count = _count_bars(values, breaks) if isinstance(breaks, str) else numbers(breaks)[0]
    if not 1 <= count < np.inf:
        raise PyglmrError(
            "invalid number of 'breaks': it must be 1 or more, for at least one value"
        )
    if count > _MOST_BARS:
        warn(f"'breaks = {count:g}' is too large and set to 1e6")
    return pretty([values.min(), values.max()], min(count, _MOST_BARS), 1)


def histogram(
    values: Array, breaks: Any = "Sturges", lowest: bool = True, right: bool = True, name: str = "x"
) -> Histogram:
    values = values[np.isfinite(values)]
    edges = _choose_breaks(values, breaks)
    widths = np.diff(edges).astype(float)
    # R nudges the edges, so that rounding cannot put a value that is on one in the wrong bar.
    typical = np.median(widths) if len(edges) > 5 else widths[widths > 0].min()
    nudges = np.full(
        len(edges), 1e-7 * (np.ptp(values) if len(edges) <= 3 and len(values) else typical)
    )
    nudges[0 if right else -1] *= -1 if lowest else 1
    nudged = edges + (nudges if right else -nudges)
    bars = nudged.searchsorted(values, "left" if right else "right") - 1
    if lowest:
        bars[values == nudged[0 if right else -1]] = 0 if right else len(widths) - 1
    if (lost := (bars < 0) | (bars >= len(widths))).any():
        raise PyglmrError(
            f"some 'x' not counted; maybe 'breaks' do not span range of 'x': {values[lost][0]:g}"
        )
    counts = np.bincount(bars, minlength=len(widths))
    even = bool(np.ptp(widths) < 1e-7 * np.ptp(edges))
    with np.errstate(invalid="ignore"):
        density = counts / (len(values) * widths)
    return Histogram(edges, counts, density, 0.5 * (edges[1:] + edges[:-1]), name, even)


@mirrors(
    "graphics",
    "hist",
    invisible=True,
    effect="plot",
    dots="graphical",
    hints=("ignores names", "short names"),
)
def hist(
    x: MatrixLike,
    breaks: VectorLike | Callable[[Array], VectorLike] = "Sturges",
    freq: bool | None = None,
    probability: bool | None = None,
    include_lowest: bool = True,
    right: bool = True,
    *,
    plot: bool = True,
    nclass: VectorLike = None,
    prob: bool | None = None,
    **par: Any,
) -> Histogram:
    """Draw a histogram of `x`, and return its `breaks`, `counts`, `density` and `mids`.

    `breaks` is the bars' edges, a rough number of bars, a function that gives either, or the rule
    "Sturges", "Scott" or "FD". Bars include their right edge, unless `right` is False. `freq=False`
    draws densities in place of counts, and `plot=False` draws nothing. It also takes `labels`,
    `add`, `ax` and graphical parameters: see `par`.
    """
    vector = numeric(x, "'x' must be numeric")
    if vector.kind == "logical":
        raise PyglmrError("'x' must be numeric: it holds logicals")
    name = CallSite("x").as_r("x")
    value = histogram(
        vector.floats(), breaks if nclass is None else nclass, include_lowest, right, name
    )
    if plot:
        shares = probability if prob is None else prob
        draw_histogram(value, freq if shares is None else not shares, **par)
    return value


def draw_histogram(
    x: Histogram,
    freq: bool | None = None,
    *,
    labels: Any = False,
    add: bool = False,
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    if freq and not x.equidist:
        warn("the AREAS in the plot are wrong -- rather use 'freq = FALSE'")
    counted = x.equidist if freq is None else freq
    heights, edges = numbers(x.counts if counted else x.density), numbers(x.breaks)
    titles = {
        "main": Echo(f"Histogram of {x.xname}"),
        "xlab": Echo(x.xname),
        "ylab": "Frequency" if counted else "Density",
    }
    par = settings(titles | {"col": "lightgray", "frame_plot": False} | par)
    ax = current(ax) if add else start_plot(ax, edges, np.r_[0, heights], par)
    fill_boxes(ax, [edges[:-1], np.zeros(1), edges[1:], heights], par)
    if labels is not False:
        text(
            x.mids,
            heights,
            strings(heights.round(3) if labels is True else labels),
            pos=3,
            offset=0.2,
            ax=ax,
        )
    return ax
