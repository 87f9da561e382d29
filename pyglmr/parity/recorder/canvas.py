"""A matplotlib backend that shows nothing, and remembers every figure made."""

from __future__ import annotations

from typing import Any

from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

FIGURES: list[Figure] = []


class FigureManager(FigureManagerBase):
    def __init__(self, canvas: Any, num: int | str) -> None:
        super().__init__(canvas, num)
        FIGURES.append(canvas.figure)

    def show(self) -> None:
        pass

    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        """Close the figures, as a user would to let the script go on."""
        from matplotlib import pyplot

        pyplot.close("all")


class FigureCanvas(FigureCanvasAgg):
    manager_class = FigureManager
