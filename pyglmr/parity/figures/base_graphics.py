"""Compare figures of base graphics by what they plot.

R's side is its display list (base_graphics.R, base_display_list.py), and Python's is whatever
lies on matplotlib's figures (base_watcher.py, base_artists.py). Both become the plots of
base_marks.py, which base_plots.py compares.
"""

from __future__ import annotations

import importlib.abc
import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.parity.figures.base_marks import Plot, from_value, to_value
from pyglmr.parity.outcomes import Finding
from pyglmr.parity.values import Value

if TYPE_CHECKING:
    from pyglmr.parity.compare.values import ValueComparer
    from pyglmr.parity.figures.base_watcher import Watcher

_FIGURES = "matplotlib.figure"
_watchers: list[Watcher] = []


def _start_watcher() -> None:
    from pyglmr.parity.figures.base_watcher import Watcher

    _watchers.append(Watcher())


class _OnImport(importlib.abc.MetaPathFinder):
    """Starts the watcher when matplotlib's figures are imported, which most twins never do."""

    def find_spec(self, fullname: str, *_: Any) -> ModuleSpec | None:
        if fullname != _FIGURES:
            return None
        sys.meta_path.remove(self)
        spec: Any = importlib.util.find_spec(fullname)
        execute = spec.loader.exec_module

        def execute_and_watch(module: ModuleType) -> None:
            execute(module)
            _start_watcher()

        spec.loader.exec_module = execute_and_watch
        return spec


def watch() -> None:
    """Start to note what the twin draws."""
    if _FIGURES in sys.modules:
        _start_watcher()
    else:
        sys.meta_path.insert(0, _OnImport())


def drawn() -> list[Value]:
    """What the twin drew since the last call."""
    return [to_value(plot) for watcher in _watchers for plot in watcher.take()]


def compare(r: list[Value], python: list[Value], values: ValueComparer) -> list[Finding]:
    """The differences between what a cell's statements drew in R and what the cell drew."""
    if not r and not python:
        return []
    from pyglmr.parity.figures.base_display_list import read_entries

    with np.errstate(all="ignore"):
        return _compare(read_entries(r), python, values)


def compare_twins(first: list[Value], second: list[Value], values: ValueComparer) -> list[Finding]:
    """The same for two runs in Python, of which the first stands for R."""
    if not first and not second:
        return []
    with np.errstate(all="ignore"):
        return _compare([from_value(plot) for plot in first], second, values)


def _compare(r: list[Plot], python: list[Value], values: ValueComparer) -> list[Finding]:
    from pyglmr.parity.figures.base_plots import compare_plots

    plots = [from_value(plot) for plot in python]
    tallies = compare_plots(r, plots, bool(values.memory.excused), values.memory.allowed)
    for tally in tallies:
        if tally.numbers:
            values.numbers += tally.numbers
            values.error = max(values.error or 0.0, tally.error)
    return [finding for tally in tallies for finding in tally.findings]
