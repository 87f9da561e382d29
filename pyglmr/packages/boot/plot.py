"""The plot of a bootstrap's replicates."""

from __future__ import annotations

import math

import numpy as np

from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import unpack
from pyglmr.graphics.devices import par
from pyglmr.graphics.hist import hist
from pyglmr.graphics.lines_points import abline
from pyglmr.graphics.plot import plot
from pyglmr.packages.boot.boot import Boot
from pyglmr.stats.distributions.functions import qnorm


@plot.register(Boot)
def _plot_boot(x: Boot, index: int = 1, nclass: int | None = None) -> Boot:
    """A histogram with an edge at the statistic's own value, and a normal quantile plot."""
    if not 1 <= index <= len(observed := unpack(x.t0).floats()):
        raise PyglmrError(f"subscript out of bounds: the statistic has {len(observed)} values")
    t0, t = observed[int(index) - 1], unpack(x.t).grid()[:, int(index) - 1].astype(float)
    t = np.sort(t[np.isfinite(t)])
    if len(t) < 2 or t[0] == t[-1] or not t[0] <= t0 <= t[-1]:
        raise Unsupported("the plot of a bootstrap whose replicates do not surround its statistic")
    count = min(max(math.ceil(len(t) / 25), 10), 100) if nclass is None else nclass
    margin = 0.05 * np.ptp(t)
    width = (np.ptp(t) + 2 * margin) / (count - 2)
    below, above = (math.ceil((far + margin) / width) for far in (t0 - t[0], t[-1] - t0))
    par(mfrow=(1, 2))
    breaks = t0 + width * np.arange(-below, above + 1)
    hist(t, breaks, probability=True, xlab="t*", main="Histogram of t")
    abline(v=t0, lty=2)
    theory = qnorm(np.arange(1, len(t) + 1) / (len(t) + 1))
    plot(theory, t, xlab="Quantiles of Standard Normal", ylab="t*")
    abline(t.mean(), t.std(ddof=1), lty=2)
    par(mfrow=(1, 1))
    return x
