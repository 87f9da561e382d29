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
    if not cells:
        raise PyglmrError("grid_arrange needs at least one plot")
    if not nrow and not ncol:
        nrow = len(cells) if len(cells) < 4 else math.ceil(math.sqrt(len(cells)))
    shape = grammar.GridShape(nrow and size(nrow, "nrow"), ncol and size(ncol, "ncol"))
    page = grammar.Page(grammar.fill_rows(cells, shape))
    grammar.show(page)
    return page
