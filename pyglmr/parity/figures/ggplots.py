"""What a figure of ggplot2 plots.

Both sides describe each plot that they draw as an entry, a list with these items:

- `file`: its name, or "" on screen;
- `labels`: the titles, of the plot and of its axes;
- `panels`: for each, its `strip`, and the `breaks` and `labels` of its `x` and `y`,
  which are under `ticks` where the library chose them;
- `scales`: for `x` and `y`, the type, the transformation and the limits that were asked for;
- `legends`: for each aesthetic, the `title` and any levels;
- `layers`: for each, its kind of `geom`, and its `marks` as columns.

`unchecked`, at any depth, names something there that could not be described.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.parity.figures.ggplot_comparison import PlotComparer
from pyglmr.parity.outcomes import Finding, Verdict
from pyglmr.parity.values import Value, atomic, listed

if TYPE_CHECKING:
    from pyglmr.parity.compare.values import ValueComparer

_READER = "pyglmr.parity.figures.ggplot_reading"


class _PlotnineFinder:
    """Starts the reader as soon as plotnine is imported, which most twins never do."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "plotnine" else None
        if spec is None or (loader := spec.loader) is None:
            return None
        load = loader.exec_module

        def load_and_watch(module: ModuleType) -> None:
            load(module)
            _start_reader()

        loader.exec_module = load_and_watch  # type: ignore[method-assign]
        return spec


def _start_reader() -> None:
    from pyglmr.parity.figures import ggplot_reading

    ggplot_reading.watch_plotnine()


def watch() -> None:
    """Start to note what the twin draws."""
    if "plotnine" in sys.modules:
        _start_reader()
    else:
        sys.meta_path.insert(0, _PlotnineFinder())


def drawn() -> list[Value]:
    """What the twin drew since the last call."""
    reader = sys.modules.get(_READER)
    return [] if reader is None else [_as_value(entry) for entry in reader.take_entries()]


def compare(r: list[Value], python: list[Value], values: ValueComparer) -> list[Finding]:
    """The findings on the plots that a cell and its R statements drew, taken in order."""
    if len(r) != len(python):
        return [Finding(Verdict.DIFFERENT, "figure count", "ggplot", str(len(r)), str(len(python)))]
    comparer = PlotComparer(values)
    for number, (theirs, ours) in enumerate(zip(r, python, strict=True), 1):
        comparer.compare(_as_entry(theirs), _as_entry(ours), f"ggplot[[{number}]]")
    return comparer.findings


def _as_value(part: Any) -> Value:
    if isinstance(part, dict):
        return listed(map(_as_value, part.values()), part)
    if isinstance(part, list):
        return listed(map(_as_value, part))
    items = np.atleast_1d(part)
    return atomic({"b": "logical", "f": "double"}.get(items.dtype.kind, "character"), items)


def _as_entry(value: Value) -> Any:
    """Lists as dicts, by name or else by position from 1, and vectors as arrays."""
    if value.kind != "list":
        return value.floats() if value.is_numeric else value.data
    parts = dict(zip(value.names or range(1, value.length + 1), value.parts, strict=True))
    return {name: _as_entry(part) for name, part in parts.items()}
