"""ggplot2 and gridExtra, on plotnine."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

from pyglmr.base.io.sources import location
from pyglmr.base.vectors.coercion import size
from pyglmr.core.caller import caller
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.result import Result
from pyglmr.core.safe_writes import replacing
from pyglmr.graphics.devices import in_inches
from pyglmr.packages.ggplot2.mappings import parse_mapping


def _grammar() -> Any:
    try:
        from pyglmr.packages.ggplot2 import plot
    except ModuleNotFoundError as error:
        raise Unsupported("ggplot2 needs plotnine: pip install 'pyglmr[ggplot]'") from error
    return plot


@mirrors("ggplot2", "ggplot")
def ggplot(data: Any = None, mapping: Any = None) -> Any:
    """A plotnine plot. Add plotnine's layers to it, with R's colours, line types and symbols."""
    if isinstance(data, Result):
        raise Unsupported(f"ggplot of a {data.r_class[0]}: for a fit, plot augment(m)")
    plot = _grammar().Plot(data, mapping)
    plot.environment = type(plot.environment).capture(caller()[1])
    return plot


@mirrors("ggplot2", "aes")
def aes(x: Any = None, y: Any = None, **mapping: Any) -> Any:
    """A mapping whose strings are R code, on the layer's data and then the caller's values."""
    grammar = _grammar()
    given = {name: value for name, value in (("x", x), ("y", y)) if value is not None} | mapping
    coded = {name: parse_mapping(code) for name, code in given.items() if isinstance(code, str)}
    return grammar.p9.aes(**given | coded)


@mirrors("gridExtra", "grid.arrange", invisible=True, effect="plot")
def grid_arrange(*plots: Any, grobs: Any = (), nrow: Any = None, ncol: Any = None) -> Any:
    """Draw plots on one page, row by row. Returns plotnine's composition."""
    grammar, cells = _grammar(), [*plots, *grobs]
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


@mirrors("ggplot2", "ggsave", invisible=True, effect="plot", returns="string")
def ggsave(
    filename: Any,
    plot: Any = None,
    *,
    width: float | None = None,
    height: float | None = None,
    units: str = "in",
    dpi: int = 300,
) -> str:
    """Write a plot, or else the last one made, in the format of the file's extension."""
    if plot is None and (plot := _grammar().Plot.last) is None:
        raise PyglmrError("there is no plot to save")
    inches = tuple(7 if side is None else in_inches(side, units, dpi) for side in (width, height))
    with replacing(path := Path(location(filename)).expanduser()) as draft:
        _grammar().drawn(plot, inches, path).savefig(draft, dpi=dpi)
    return location(filename)
