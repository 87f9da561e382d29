"""faraway's half-normal plot."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.graphics.lines_points import points, text
from pyglmr.graphics.plot import plot
from pyglmr.stats.distributions.functions import qnorm
from pyglmr.stats.xy_coords import numbers


@mirrors("faraway", "halfnorm", invisible=True, effect="plot")
def halfnorm(
    x: VectorLike, nlab: int = 2, labs: VectorLike = None, ylab: str = "Sorted Data", **par: Any
) -> None:
    """Plot the absolute values of `x` against half-normal quantiles, to show outliers.

    The `nlab` largest are drawn as their labels `labs`: by default, their positions from 1.
    """
    sizes = np.abs(numbers(x))
    order, count = sizes.argsort(kind="stable"), len(sizes)
    theory = numbers(qnorm((count + np.arange(1, count + 1)) / (2 * count + 1)))
    labels = np.arange(1, count + 1) if labs is None else np.asarray(labs)
    cut = max(count - int(nlab), 0)
    look: dict[str, Any] = {"xlab": "Half-normal quantiles", "ylab": ylab}
    look["ylim"] = (0, np.nanmax(sizes))
    look = {**look, **par, "type": "n"}
    plot(theory, sizes[order], **look)
    points(theory[:cut], sizes[order[:cut]])
    text(theory[cut:], sizes[order[cut:]], labels[order[cut:]])
