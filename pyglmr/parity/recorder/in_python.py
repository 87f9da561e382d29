"""Python's side: the job that runs a twin cell by cell, in a process of its own."""

from __future__ import annotations

import ast
import builtins
import functools
import io
import linecache
import logging
import sys
import types
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyglmr
from pyglmr.base import session as clocks
from pyglmr.core.conditions import DepartureWarning, PyglmrError, RWarning, Unsupported
from pyglmr.core.options import SETTINGS
from pyglmr.core.values import is_atomic
from pyglmr.parity.figures import base_graphics, ggplots
from pyglmr.parity.files import hooks
from pyglmr.parity.files.view import Change, View, find_python_inputs
from pyglmr.parity.notebooks import USUAL_SIZE, Inches
from pyglmr.parity.recorder.branches import Branch, Branches
from pyglmr.parity.recorder.bridged import BridgeWatcher
from pyglmr.parity.recorder.capture import capture
from pyglmr.parity.recorder.modules import ModuleFinder
from pyglmr.parity.recorder.streams import Streams
from pyglmr.parity.recording import SEED, CellStep
from pyglmr.parity.values import Value
from pyglmr.twin import control_flow
from pyglmr.twin.bridge.embedded import OBSERVERS, PackagesUnavailable, RUnavailable
from pyglmr.twin.format import Cell
from pyglmr.twin.gaps import NotMigratedWarning
from pyglmr.twin.path_maps import remap_path

CANVAS = "pyglmr.parity.recorder.canvas"
# R does not take these for numbers.
_TIMES = frozenset({"Date", "POSIXct", "difftime"})
PINNED = {"MPLBACKEND": f"module://{CANVAS}", "TZ": "UTC"}


@dataclass(frozen=True, slots=True)
class Plan:
    path: Path
    source: str
    # Each cell, with the Python name of each R variable to read after it.
    cells: list[tuple[Cell, dict[str, str]]]
    maps: Mapping[str, str]
    strict_r: bool = False
    draws: bool = False
    # The positions of the cells in which R fails, or may, and goes on to its next statement.
    failing: frozenset[int] = frozenset()
    # By the cell's position, the size that a notebook gives to its figures.
    sizes: Mapping[int, Inches] = field(default_factory=dict)
    # From the recording: by cell, the readings of R's clocks; by class, the fields of its objects;
    # and what it found where it wrote.
    clocks: Mapping[int, list[list[float]]] = field(default_factory=dict)
    fields: Mapping[str, list[str]] = field(default_factory=dict)
    found: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Closing:
    # The variables as the twin left them.
    variables: dict[str, Value]
    # Each figure, with the position of the last cell that drew on it.
    figures: list[tuple[int, bytes]]
    changes: list[Change]
    never_ran: list[Branch]
    # The user's files that the twin read.
    inputs: list[Path] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class NoR:
    """The twin uses the bridge, and R or one of its packages is not installed."""

    message: str
    lacks_package: bool


def run_twin(streams: Streams, plan: Plan) -> Iterator[CellStep | Closing | NoR]:
    view = View(streams.mirror, Path.cwd(), [streams.temporary])
    view.restore(plan.found)
    view.enter()
    hooks.activate(view)
    session = _Session(plan)
    OBSERVERS.append(bridge := BridgeWatcher(streams, view, plan.maps, lambda: session.step))
    base_graphics.watch()
    ggplots.watch()
    owners: dict[Any, int] = {}
    for position, (cell, variables) in enumerate(plan.cells):
        bridge.resize(plan.sizes.get(position, USUAL_SIZE))
        try:
            step = session.run(cell, position)
        except RUnavailable as error:
            yield NoR(str(error), isinstance(error, PackagesUnavailable))
            return
        step.assigned = session.read(variables)
        step.base_graphics, step.ggplots = base_graphics.drawn(), ggplots.drawn()
        bridge.add_figures(step, position)
        streams.finish(step)
        with hooks.unhooked():
            view.note_step(position)
        for figure in getattr(sys.modules.get(CANVAS), "FIGURES", ()):
            if figure.stale or figure not in owners:
                owners[figure] = position
            figure.stale = False
        yield step
    bridge.has_ended = True
    final = session.read({r: py for _, names in plan.cells for r, py in names.items()})
    for value in final.values():
        streams.make_portable(value)
    drawn = [(at, figure) for figure, at in owners.items() if figure.axes or figure.artists]
    pictures = [(at, _png(one, plan.sizes.get(at)) if plan.draws else b"") for at, one in drawn]
    # The process ends abruptly, so the files and devices that the twin left open are closed here.
    pictures += bridge.close()
    session.namespace.clear()
    if "matplotlib" in sys.modules:
        pyglmr.graphics_off()
    with hooks.unhooked():
        view.note_step(len(plan.cells) - 1)
        changes, inputs = view.changes(), find_python_inputs(view)
    yield Closing(final, pictures, changes, session.branches.never_ran(), inputs)


def _png(figure: Any, size: Inches | None) -> bytes:
    if size:
        figure.set_size_inches(size)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=100, metadata={"Software": None})
    return buffer.getvalue()


class _Session:
    """The twin's module, with hooks that see what it prints and warns."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.step, self.branches = plan, CellStep(), Branches()
        self.readings: list[list[float]] = []
        name = str(plan.path)
        module = sys.modules["__main__"] = types.ModuleType("__main__")
        self.namespace = vars(module)
        self.namespace |= {"__file__": name, "print": self._print}
        sys.argv[:] = [name]
        sys.path.insert(0, str(plan.path.parent))
        self.position, self.has_quit = 0, False
        sys.meta_path.insert(0, ModuleFinder(plan.path.parent, self._watch, {"print": self._print}))
        # `Call:` lines are read from the source, which may exist only in memory.
        linecache.cache[name] = (0, None, [f"{line}\n" for line in plan.source.split("\n")], name)
        SETTINGS.strict_r = plan.strict_r
        warnings.simplefilter("always")
        warnings.showwarning = self._note_warning
        pyglmr.set_seed(SEED)
        # What matplotlib logs of its fonts is not the twin's message.
        logging.getLogger("matplotlib").setLevel(logging.ERROR)
        watchers = {"show": self._showing, "print": self._showing, "cat": self._writing}
        watchers["inline"] = self._writing
        for public, watcher in watchers.items():
            setattr(pyglmr, public, watcher(getattr(pyglmr, public)))
        # The errors that a chunk expects are compared, so the twin must not swallow them.
        vars(pyglmr)["may_fail"] = nullcontext
        control_flow.show = pyglmr.show
        clocks.read_clock = self._replaying(clocks.read_clock)
        clocks.read_stopwatch = self._replaying(clocks.read_stopwatch)

    def run(self, cell: Cell, position: int) -> CellStep:
        step = self.step = CellStep(cell.line)
        self.position = position
        if self.has_quit:
            return step
        self.readings = list(self.plan.clocks.get(position, ()))
        # Where R fails, or would go on if it did, an error stops only its own statement.
        goes_on = position in self.plan.failing
        with self._noting_failure():
            tree = self._parsed(cell)
            self._watch(tree)
            body = tree.body
            for statements in [[one] for one in body] if goes_on else [body]:
                with self._noting_failure():
                    piece = ast.Module(statements, [])
                    code = compile(piece, str(self.plan.path), "exec", dont_inherit=True)
                    exec(code, self.namespace)
        return step

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        step = self.step
        try:
            yield
        except RUnavailable:
            raise
        except Unsupported as error:
            step.gap = step.gap or str(error)
        except (Exception, SystemExit) as error:
            if isinstance(error, SystemExit) and error.code is None:
                # It stands for R's `quit()`. Whatever R did later is then found missing.
                self.has_quit = True
                return
            is_ours = isinstance(error, PyglmrError)
            message = str(error) if is_ours else f"{type(error).__name__}: {error}"
            if step.error is None:
                step.error = message
            else:
                step.later_errors.append(message)

    def read(self, variables: dict[str, str]) -> dict[str, Value]:
        held = {r: self.namespace[py] for r, py in variables.items() if py in self.namespace}
        return {r: self._capture(x) for r, x in held.items()}

    def _capture(self, value: object) -> Value:
        return capture(value, self.plan.fields)

    def _replaying(self, read: Callable[[], list[float]]) -> Callable[[], list[float]]:
        """A clock that gives R's readings in turn, and its own once the cell has none left."""

        def replay() -> list[float]:
            own = read()
            recorded = next((one for one in self.readings if len(one) == len(own)), None)
            if recorded is not None:
                self.readings.remove(recorded)
            return recorded or own

        return replay

    def _parsed(self, cell: Cell) -> ast.Module:
        try:
            tree = ast.increment_lineno(ast.parse(cell.code, self.plan.path.name), cell.line - 1)
        except SyntaxError as error:
            error.lineno = (error.lineno or 1) + cell.line - 1
            raise
        return tree

    def _watch(self, tree: ast.Module, module: str = "") -> None:
        """Prepare a cell, or a module that it imports, to run."""
        self.branches.mark(tree, self.position, module)
        for node in ast.walk(tree) if self.plan.maps else ():
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                node.value = remap_path(node.value, self.plan.maps)

    def _note_warning(
        self, message: Warning | str, category: type[Warning], *_: Any, **__: Any
    ) -> None:
        text = str(message)
        if isinstance(message, DepartureWarning):
            self.step.departures.setdefault(message.departure, text)
        elif issubclass(category, NotMigratedWarning):
            self.step.gap = self.step.gap or text
        elif not issubclass(category, DeprecationWarning | ResourceWarning):
            self.step.warnings.append(text)
            if issubclass(category, RWarning):
                self.step.r_warnings.append(text)

    def _print(self, *values: Any, **options: Any) -> None:
        builtins.print(*values, **options)
        if len(values) == 1 and not isinstance(values[0], str) and "file" not in options:
            self.step.printed.append(self._capture(values[0]))

    def _showing(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def show(x: Any, *arguments: Any, **options: Any) -> Any:
            self.step.printed.append(self._capture(x))
            return function(x, *arguments, **options)

        return show

    def _writing(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def cat(*values: Any, **options: Any) -> Any:
            vectors = (capture(x) for x in values if not isinstance(x, str) and is_atomic(x))
            numbers = (x for x in vectors if x.is_numeric and _TIMES.isdisjoint(x.classes))
            self.step.written += [Value(x.kind, x.data, x.na) for x in numbers]
            return function(*values, **options)

        return cat
