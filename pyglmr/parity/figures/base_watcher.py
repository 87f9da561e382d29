"""Python's side: which figures a cell drew on, and what is new on them."""

from __future__ import annotations

import functools
import hashlib
import itertools
import os
import traceback
import warnings
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pyglmr.parity.figures.base_marks import Label, Marks, Plot

_DEVICES = {"jpg": "jpeg", "tif": "tiff"}


@dataclass(slots=True)
class _Reading:
    """What was last seen of one plot."""

    marks: Counter[bytes] = field(default_factory=Counter)
    labels: set[tuple[str, str, bool]] = field(default_factory=set)
    frame: tuple[object, ...] = ()


class Watcher:
    """Follows every figure that is made, but for plotnine's."""

    def __init__(self) -> None:
        self.pages: dict[Figure, int] = {}
        self.numbers = itertools.count()
        self.changed: set[Figure] = set()
        self.readings: dict[Axes | Figure, _Reading] = {}
        # The plots of the figures that were saved, as they then were.
        self.saved: list[Plot] = []
        make, save = Figure.__init__, Figure.savefig

        @functools.wraps(make)
        def made(figure: Figure, *arguments: Any, **options: Any) -> None:
            make(figure, *arguments, **options)
            self._follow(figure)

        @functools.wraps(save)
        def saved(figure: Figure, fname: Any, *arguments: Any, **options: Any) -> None:
            if figure in self.pages:
                self._note_file(figure, fname, options.get("format"))
            save(figure, fname, *arguments, **options)
            self.changed.discard(figure)

        def set_stale(figure: Figure, is_stale: bool) -> None:
            stale.fset(figure, is_stale)
            if is_stale and figure in self.pages:
                self.changed.add(figure)

        # A change to any artist makes its figure stale.
        stale: Any = Figure.stale
        hooks = {"__init__": made, "savefig": saved, "stale": property(stale.fget, set_stale)}
        for name, hook in hooks.items():
            setattr(Figure, name, hook)

    def take(self) -> list[Plot]:
        """The plots that were begun, changed or saved since the last call."""
        plots, self.saved = self.saved, []
        for figure in sorted(self.changed, key=self.pages.__getitem__):
            plots += self._read(figure)
        self.changed.clear()
        return plots

    def _follow(self, figure: Figure) -> None:
        modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
        if any(name.startswith("plotnine") for name in modules):
            return
        self.pages[figure] = next(self.numbers)
        self.changed.add(figure)

    def _note_file(self, figure: Figure, target: Any, kind: str | None) -> None:
        from pyglmr.graphics.roles import FILES

        if figure in FILES:
            self.saved += self._read(figure)
        elif isinstance(target, str | os.PathLike) or type(target).__name__ == "PdfPages":
            path = Path(target if isinstance(target, str | os.PathLike) else "")
            kind = (kind or path.suffix[1:] or "png").lower()
            # A figure that is saved is shown anew, whatever earlier cells drew of it.
            self.readings.pop(figure, None)
            for ax in figure.axes:
                self.readings.pop(ax, None)
            device = _DEVICES.get(kind, kind)
            self.saved += [
                replace(plot, device=device, file=path.name) for plot in self._read(figure)
            ]
            self.pages[figure] = next(self.numbers)

    def _read(self, figure: Figure) -> list[Plot]:
        from pyglmr.graphics.roles import FILES
        from pyglmr.parity.figures.base_artists import read_axes, read_page

        was_stale = figure.stale
        with warnings.catch_warnings(action="ignore"):
            found: dict[Axes | Figure, Plot] = {
                ax: read_axes(ax)
                for ax in figure.axes
                if ax.get_visible() and ax.get_label() != "<colorbar>"
            }
        found[figure] = read_page(figure)
        figure.stale = was_stale
        for owner, plot in found.items():
            plot.page = self.pages[figure]
            plot.device, plot.file = FILES.get(figure, ("screen", ""))
            self.readings[owner] = _mark_changes(plot, self.readings.get(owner, _Reading()))
        return list(found.values())


def _digest(marks: Marks) -> bytes:
    digest = hashlib.blake2b(marks.kind.encode() + "\0".join(marks.words).encode(errors="replace"))
    digest.update(marks.at.tobytes() + marks.look.tobytes())
    return digest.digest()


def _identity(label: Label) -> tuple[str, str, bool]:
    return label.place, label.text, label.echo


def _mark_changes(plot: Plot, before: _Reading) -> _Reading:
    """Tell what is fresh in `plot`, and whether it lost or changed anything."""
    now = _Reading(frame=(plot.x, plot.y, plot.panel))
    for marks in plot.marks:
        now.marks[digest := _digest(marks)] += 1
        marks.fresh = now.marks[digest] > before.marks[digest]
    for label in (*plot.labels, *plot.outer):
        now.labels.add(_identity(label))
        label.fresh = _identity(label) not in before.labels
    plot.outer = [label for label in plot.outer if label.fresh]
    lost = [text for _, text, echo in before.labels - now.labels if not echo]
    was_reframed = bool(before.marks) and before.frame != now.frame
    plot.altered = bool(before.marks - now.marks or lost) or was_reframed
    return now
