"""What PresenceAbsence's plots share: the thresholds that they mark, and their legends."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import strings
from pyglmr.core.vector import Array
from pyglmr.graphics.canvas import start_plot
from pyglmr.graphics.devices import settings
from pyglmr.graphics.marks import items
from pyglmr.graphics.titles_legends import legend
from pyglmr.packages.presence_absence.data import Predictions, read_thresholds
from pyglmr.packages.presence_absence.thresholds import (
    METHODS,
    Criteria,
    ThresholdSearch,
    read_criteria,
)
from pyglmr.printing.rounding import to_decimals

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SYMBOLS = dict(zip(METHODS, (1, 5, 2, 16, 15, 17, 8, 6, 9, 12, 4, 7), strict=True))
_USUAL_METHODS = (1, 2, 4)


@dataclass(frozen=True)
class ThresholdMarks:
    """The thresholds to mark: the caller's own, the optimal ones, or none."""

    criteria: Criteria
    grid: Array
    given: Array | None
    names: list[str]
    symbols: list[Any]

    def of(self, model: Predictions) -> Array:
        return (
            ThresholdSearch(model, self.grid, self.criteria).optimal()
            if self.given is None
            else self.given
        )

    def key(self, thresholds: Array | None, cex: float) -> dict[str, Any]:
        """The arguments of their legend, which gives their values if they are one model's."""
        labels = self.names
        if thresholds is not None:
            labels = list(map("{}  {}".format, format_hundredths(thresholds), labels))
        return {"legend": labels, "pch": self.symbols, "cex": cex}


def read_marks(
    threshold: Any, opt_thresholds: Any, opt_methods: Any, names: Any, pch: Any, *needs: Any
) -> ThresholdMarks:
    """`needs` are the arguments of `read_criteria` that follow the methods."""
    criteria = read_criteria(_USUAL_METHODS if opt_methods is None else opt_methods, *needs)
    wanted = opt_methods is not None if opt_thresholds is None else opt_thresholds
    given, labels = None, criteria.methods
    symbols = [_SYMBOLS[method] for method in labels]
    if wanted is not True:
        given = np.zeros(0) if wanted is False else read_thresholds(wanted)
        labels, symbols = ["threshold"] * len(given), list(range(1, len(given) + 1))
    if labels:
        labels = labels if names is None else items(strings(names), len(labels))
        symbols = symbols if pch is None else items(pch, len(labels))
    return ThresholdMarks(criteria, read_thresholds(threshold), given, labels, symbols)


def unit_square(ax: Axes | None, span: tuple[float, float] = (0, 1), **titles: Any) -> Axes:
    return start_plot(ax, span, span, settings({"pty": "s"} | titles))


def format_hundredths(values: Any) -> list[str]:
    return [f"{value:.2f}" for value in to_decimals(np.asarray(values), 2)]


def or_default(given: Any, usual: Any) -> Any:
    return usual if given is None else given


def line_looks(count: int, color: Any, line_type: Any, lwd: float, dashes: Any) -> list[Any]:
    """Lines told apart by colour if `color` is True, and otherwise by `dashes`."""
    coloured = color is not None and color is not False
    colours = range(2, count + 2) if color is True else color if coloured else 1
    if line_type is None or isinstance(line_type, bool):
        line_type = dashes if (not coloured if line_type is None else line_type) else 1
    pairs = zip(items(colours, count), items(line_type, count), strict=True)
    return [{"col": col, "lty": lty, "lwd": 2 * lwd if coloured else lwd} for col, lty in pairs]


def line_key(labels: Any, looks: list[dict[str, Any]], cex: float) -> dict[str, Any]:
    return {"legend": labels, "cex": cex, **pd.DataFrame(looks).to_dict("list")}


def stack_legends(ax: Axes, corner: str, *keys: Any) -> None:
    """Legends piled up from a corner. A key that is false is left out."""
    from matplotlib.transforms import offset_copy

    gap, rise = 3, 3.0
    for key in filter(None, keys):
        box: Any = legend(corner, ax=ax, **key).artists[-1]
        figure: Any = ax.figure
        shift = rise if corner.startswith("bottom") else -rise
        box.set_bbox_to_anchor(
            (0, 0, 1, 1), offset_copy(ax.transAxes, figure, -gap, shift, "points")
        )
        rise += gap + box.get_window_extent().height * 72 / figure.dpi
