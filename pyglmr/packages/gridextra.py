"""gridExtra's `grid.arrange`: several ggplots on one page."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from pyglmr.base.vectors.coercion import size
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.packages.argument_types import PlotLike
from pyglmr.packages.ggplot2.ggplot import load_plot_module


@mirrors("gridExtra", "grid.arrange", invisible=True, effect="plot")
def grid_arrange(
    *plots: PlotLike,
    grobs: Iterable[PlotLike] = (),
    nrow: int | None = None,
    ncol: int | None = None,
) -> Any:
    """Draw several ggplots on one page, row by row, and give plotnine's composition of them."""
    grammar, cells = load_plot_module(), [*plots, *grobs]
    from plotnine.composition import Beside, plot_spacer

    if not cells:
        raise PyglmrError("grid_arrange needs at least one plot")
    if ncol is None:
        count = len(cells)
        rows = size(nrow, "nrow") if nrow else count if count < 4 else math.ceil(math.sqrt(count))
        ncol = math.ceil(count / rows)
    width = max(size(ncol, "ncol"), 1)
    if nrow is not None and nrow * width < len(cells):
        raise PyglmrError(f"nrow * ncol >= n is not TRUE: {len(cells)} plots do not fit")
    cells += [plot_spacer() for _ in range(-len(cells) % width)]
    starts = range(0, len(cells), width)
    page = grammar.Page([Beside(cells[first : first + width]) for first in starts])
    grammar.show(page)
    return page
