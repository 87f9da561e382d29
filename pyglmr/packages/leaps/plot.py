"""The plot of `regsubsets`: a row for each model, the best on top, shaded where it has a column."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.conditions import match_arg
from pyglmr.graphics.colours import gray
from pyglmr.graphics.devices import par
from pyglmr.graphics.pairs_image import image
from pyglmr.graphics.plot import plot
from pyglmr.graphics.titles_legends import axis, box
from pyglmr.packages.leaps.regsubsets import Subsets
from pyglmr.packages.leaps.summary import summary_subsets
from pyglmr.printing.numbers import format_each
from pyglmr.printing.rounding import to_significant

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FIELDS = {"bic": "bic", "Cp": "cp", "adjr2": "adjr2", "r2": "rsq"}


@plot.register(Subsets)
def plot_subsets(
    x: Subsets,
    labels: VectorLike = None,
    main: str | None = None,
    scale: str = "bic",
    col: VectorLike = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """`scale` is "bic", "Cp", "adjr2" or "r2". `col` goes from the best models to the worst."""
    scale, models = match_arg(scale, tuple(_FIELDS), "scale"), summary_subsets(x)
    scores, is_cost = getattr(models, _FIELDS[scale]), scale in ("bic", "Cp")
    order = np.argsort(-scores if is_cost else scores, kind="stable")
    shades = scores if is_cost else -np.log(np.maximum(scores, 1e-4))
    cells = np.where(models.which.to_numpy(bool), shades[:, None], np.nan)[order].T
    across, up = (np.arange(1.0, count + 1) for count in cells.shape)
    col = gray(np.linspace(0, 0.9, 10)) if col is None else col
    titles: dict[str, Any] = {"xlab": "", "ylab": scale, "main": main}
    if ax is None:
        # As in R, the next plots keep these wider margins.
        par(mar=[7.1, 5.1, 6.1, 3.1])
    ax = image(across, up, cells, ax=ax, col=col, xaxt="n", yaxt="n", **titles)
    axis(1, across, x.xnames if labels is None else labels, ax=ax, las=2)
    axis(2, up, format_each(to_significant(scores[order], 2)), ax=ax, las=2)
    return box(ax=ax)
