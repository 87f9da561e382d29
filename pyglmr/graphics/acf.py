"""The autocorrelations of one series, such as a model's residuals, and their plot."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtri

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.result import Result, lines
from pyglmr.core.values import named, unpack
from pyglmr.core.vector import Array, Integer
from pyglmr.graphics.lines_points import abline
from pyglmr.graphics.plot import plot as plot_generic
from pyglmr.graphics.roles import Echo
from pyglmr.stats.xy_coords import numbers


@dataclass(repr=False, eq=False)
class Acf(Result):
    acf: Array
    n_used: Integer
    lag: Array
    series: str
    type: str = "correlation"

    r_class = ("acf",)
    r_fields = ("acf", "type", "n.used", "lag", "series")


@mirrors("stats", "acf", effect="plot", invisible=True, dots="graphical")
def acf(x: VectorLike, lag_max: int | None = None, *, plot: bool = True, **par: Any) -> Acf:
    """Correlate a series with itself at each lag up to `lag_max`, and plot the result.

    Dashed lines mark the 95% limits for white noise. The result's `acf` holds the correlations.
    """
    if not plot or par.keys() & {"type", "na_action", "demean", "ci"}:
        raise Unsupported("acf plots plain autocorrelations, and takes only `lag.max`")
    if len(dim := unpack(x).dim or ()) > 1 and dim[1] > 1:
        raise Unsupported("acf of several series")
    if np.isnan(values := numbers(x)).any():
        raise PyglmrError("missing values in object")
    count, centred = len(values), values - values.mean()
    lags = np.arange(min(int(10 * np.log10(count) if lag_max is None else lag_max), count - 1) + 1)
    heights = np.array([centred[lag:] @ centred[: count - lag] for lag in lags]) / (
        centred @ centred
    )
    name, limit = CallSite("x").as_r("x"), ndtri(0.975) / np.sqrt(count)
    look: dict[str, Any] = {"xlab": "Lag", "ylab": "ACF", "main": Echo(f"Series  {name}")}
    look["ylim"] = min(-limit, heights.min()), max(limit, 1)
    plot_generic(lags, heights, "h", **look | par)
    abline(h=0)
    abline(h=[limit, -limit], col="blue", lty=2)
    return Acf(heights.reshape(-1, 1, 1), Integer(count), lags.reshape(-1, 1, 1) * 1.0, name)


@lines.register
def _acf_lines(value: Acf, digits: int = 3) -> list[str]:
    table = named(value.acf.ravel().round(digits), [str(int(lag)) for lag in value.lag.ravel()])
    return ["", f"Autocorrelations of series ‘{value.series}’, by lag", "", *lines(table)]
