"""The plot of a response's means by two factors."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.base.apply.tapply import tapply
from pyglmr.base.arithmetic.reductions import mean
from pyglmr.base.factors import make_factor
from pyglmr.base.vectors.coercion import texts
from pyglmr.core.argument_types import FunctionLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.lists import List
from pyglmr.graphics.canvas import echo
from pyglmr.graphics.plot import matplot
from pyglmr.graphics.roles import Echo
from pyglmr.graphics.titles_legends import axis
from pyglmr.graphics.titles_legends import legend as draw_legend


@mirrors("stats", "interaction.plot", invisible=True, effect="plot")
def interaction_plot(
    x_factor: VectorLike,
    trace_factor: VectorLike,
    response: VectorLike,
    fun: FunctionLike = mean,
    type: str = "l",
    legend: bool = True,
    trace_label: str | None = None,
    **par: Any,
) -> None:
    """Plot the mean of `response` against `x_factor`, with a line for each level of `trace_factor`.

    Parallel lines suggest that the two factors do not interact. `fun` replaces the mean.
    """
    site = CallSite("x_factor", "trace_factor", "response", "fun")
    across, traces = make_factor(x_factor), make_factor(trace_factor)
    cells = tapply(response, List([across, traces]), fun)
    places, labels = np.arange(1, len(texts(across.levels)) + 1), texts(traces.levels)
    summary = site.as_r("fun").removeprefix("r.") if "fun" in site.arguments else "mean"
    titles: dict[str, Any] = {"xlab": echo(site, "x_factor")}
    titles["ylab"] = Echo(f"{summary} of {site.as_r('response')}")
    if legend:
        # The legend has its own room, on the right.
        span, longest = len(places) - 1, max(map(len, labels))
        titles["xlim"] = 1 - 0.2 * span / len(places), len(places) + (0.2 + 0.02 * longest) * span
    par = {**titles, "col": 1, "lty": np.arange(len(labels), 0, -1), **par, "xaxt": "n"}
    matplot(places, cells, type, **par)
    axis(1, places, texts(across.levels))
    if legend:
        title = trace_label or echo(site, "trace_factor")
        keys = {"col": par["col"], "title": title, "bty": "n"}
        if type != "p":
            keys["lty"] = par["lty"]
        if type != "l":
            keys["pch"] = par.get("pch", list("1234567890"))
        draw_legend("topright", legend=labels, **keys)
