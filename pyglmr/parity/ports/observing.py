"""The job that runs a port as a program, and notes what it assigns, prints and writes."""

from __future__ import annotations

import ast
import builtins
import gc
import io
import logging
import runpy
import sys
import traceback
import types
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO, TypeVar

import numpy as np
import pandas as pd

from pyglmr.parity.files import hooks
from pyglmr.parity.files.contents import file_value
from pyglmr.parity.files.view import View, find_python_inputs
from pyglmr.parity.foreign.adapters import find_adapter
from pyglmr.parity.ports.names import name_key
from pyglmr.parity.ports.objects import is_test
from pyglmr.parity.ports.observed import Held, Observed, Output, Place
from pyglmr.parity.recorder.capture import capture
from pyglmr.parity.recorder.streams import Streams
from pyglmr.twin.path_maps import remap_path

T = TypeVar("T")
# How many times a statement's values are copied. Of later ones, only the last is.
MOST_VERSIONS = 25
# A loop's later fits are copied too, since R may keep any of them: up to 5,000, or 160 MB.
_MOST_FIT_NUMBERS, _LEAST_FIT_NUMBERS = 20_000_000, 4000
# Of a variable with more items than this, only the last version is copied.
_LARGE = 100_000
# A variable that R lacks is copied only if it is this small, to suggest a pair.
_SMALL = 100
_MOST_COLUMNS = 200
_NOTE, _FITTED = "_pyglmr_note", "_pyglmr_fitted"
_FITTING_LIBRARIES = ("statsmodels", "sklearn", "glum")
_SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return)


@dataclass(frozen=True, slots=True)
class PortPlan:
    path: Path
    source: str
    # The `name_key` of each variable that may be the counterpart of one of R's.
    wanted: frozenset[str]
    maps: Mapping[str, str]
    found: Mapping[str, str]
    adapters: Sequence[Path]


def run_port(streams: Streams, plan: PortPlan) -> Iterator[Observed]:
    view = View(streams.mirror, Path.cwd(), [streams.temporary])
    view.restore(plan.found)
    observer = _Observer(plan)
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(module)["__file__"] = str(plan.path)
    sys.argv[:] = [str(plan.path)]
    sys.path.insert(0, str(plan.path.parent))
    view.enter()
    hooks.activate(view)
    try:
        for path in plan.adapters:
            runpy.run_path(str(path))
        exec(observer.compile(), vars(module))
    except BaseException as error:
        if not (isinstance(error, SystemExit) and not error.code):
            yield Observed(error=_describe_crash(error, plan.path))
            return
    # A long file is read as many small lists, which the collector would scan again and again.
    gc.disable()
    observed = observer.finish(vars(module))
    # The process ends abruptly, so the files that the port left open are closed here.
    vars(module).clear()
    with hooks.unhooked():
        view.note_step(0)
        observed.inputs = find_python_inputs(view)
        changes = view.changes()
    for change in changes:
        place = observer.find_writer(change.name)
        observed.files[change.name] = Held(change.name, file_value(change), place)
    yield observed


def _describe_crash(error: BaseException, path: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    text = str(error)
    if isinstance(error, SyntaxError) and error.filename == str(path):
        lines, text = [error.lineno], error.msg
    place = f", line {lines[-1]}" if lines else ""
    first = text.strip().partition("\n")[0]
    return f"{place}: the port stops on {type(error).__name__}: {first}".removesuffix(": ")


class _Observer:
    def __init__(self, plan: PortPlan) -> None:
        self.plan, self.observed = plan, Observed()
        # The innermost simple statement on each line.
        self.places: dict[int, Place] = {}
        self._counts: Counter[tuple[int, str]] = Counter()
        # The last value of each variable that was not copied at once.
        self._pending: dict[tuple[int, str], tuple[int, object]] = {}
        self._fit_numbers = 0
        self._last_lines: dict[str, int] = {}
        self._pieces: list[list[str]] = []
        self._print = builtins.print

    def compile(self) -> types.CodeType:
        tree = ast.parse(self.plan.source, str(self.plan.path))
        lines = self.plan.source.split("\n")
        for node in ast.walk(tree):
            if isinstance(node, (*_SIMPLE, ast.withitem)):
                held: Any = node.context_expr if isinstance(node, ast.withitem) else node
                span = range(held.lineno, held.end_lineno + 1)
                place = Place.of(held, span.start, "\n".join(lines[span.start - 1 : span.stop - 1]))
                self.places |= dict.fromkeys(span, place)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                node.value = remap_path(node.value, self.plan.maps)
        tree = ast.fix_missing_locations(_Instrumenter().visit(tree))
        vars(builtins).update({_NOTE: self.note, _FITTED: self.note_fit, "print": self.print})
        sys.stdout, sys.stderr = _Tee(sys.stdout, self), _Tee(sys.stderr, self)
        # pandas would leave out the middle columns of a wide table, where R's numbers may be.
        pd.set_option("display.max_columns", _MOST_COLUMNS, "display.expand_frame_repr", False)
        # A library's warnings and its notes on fonts are not what the port shows.
        warnings.showwarning = lambda *_, **__: None
        logging.getLogger("matplotlib").setLevel(logging.ERROR)
        return compile(tree, str(self.plan.path), "exec", dont_inherit=True)

    def note(self, line: int, /, **variables: object) -> None:
        for name, value in variables.items():
            self._counts[line, name] += 1
            self._last_lines[name] = line
            is_frequent = self._counts[line, name] > MOST_VERSIONS
            if is_frequent and (name or self._fit_numbers > _MOST_FIT_NUMBERS):
                self._pending[line, name] = line, value
            elif _count_items(value) > _LARGE:
                self._pending[0, name] = line, value
            else:
                self._hold(line, name, value)

    def note_fit(self, line: int, result: T) -> T:
        self.note(line, **{"": result})
        return result

    def _hold(self, line: int, name: str, value: object) -> None:
        is_small = 0 < _count_items(value) <= _SMALL and name
        if is_small or name_key(name) in self.plan.wanted or find_adapter(value):
            held = capture(value, as_foreign=True)
            if held.kind not in ("null", "omitted"):
                self.observed.held.append(Held(name, held, self._place_of(line)))
            if not name:
                self._fit_numbers += _LEAST_FIT_NUMBERS + sum(one.length for one in held.parts)

    def _place_of(self, line: int) -> Place:
        return self.places.get(line) or Place(line, "")

    def print(self, *values: object, **options: Any) -> None:
        self._print(*values, **options)
        is_shown = options.get("file") in (None, sys.stdout) and not _is_library(sys._getframe(1))
        if is_shown and self.observed.outputs:
            shown = self.observed.outputs[-1].values
            objects = (one for one in values if not isinstance(one, str))
            if len(shown) < MOST_VERSIONS:
                captured = [capture(one, as_foreign=True) for one in objects]
                shown += captured
                place = self.observed.outputs[-1].place
                self.observed.held += (Held("", one, place) for one in captured if is_test(one))

    def write(self, text: str) -> None:
        frame: types.FrameType | None = sys._getframe()
        while frame and frame.f_code.co_filename != str(self.plan.path):
            if frame.f_code is logging.StreamHandler.emit.__code__:
                # The time and the line number that a log adds are not the port's results.
                text = f"{frame.f_locals['record'].getMessage()}\n"
            elif frame.f_code.co_name == "fit" and _is_library(frame):
                # Nor is an optimiser's account of its iterations.
                return
            frame = frame.f_back
        place, outputs = self._place_of(frame.f_lineno if frame else 1), self.observed.outputs
        if not outputs or outputs[-1].place != place:
            outputs.append(Output(place))
            self._pieces.append([])
        self._pieces[-1].append(text)

    def finish(self, variables: Mapping[str, object]) -> Observed:
        for name, line in self._last_lines.items():
            # A function, or a loop over frames, may have changed it under another name.
            is_wanted = name_key(name) in self.plan.wanted and (0, name) not in self._pending
            if is_wanted and isinstance(variables.get(name), pd.DataFrame | np.ndarray):
                self._pending[0, name] = line, variables[name]
        for (_, name), (line, value) in self._pending.items():
            self._hold(line, name, value)
        self._pending.clear()
        for output, pieces in zip(self.observed.outputs, self._pieces, strict=True):
            output.text = "".join(pieces)
        return self.observed

    def find_writer(self, file: str) -> Place:
        """The last statement that names a file, other than to announce it."""
        name = file.rpartition("/")[2]
        naming = (one for one in self.places.values() if any(name in t for t in one.literals))
        speakers = {output.place for output in self.observed.outputs}
        return max(naming, key=lambda one: (one not in speakers, one.line), default=Place(1, ""))


def _is_library(frame: types.FrameType) -> bool:
    return frame.f_globals.get("__name__", "").partition(".")[0] in _FITTING_LIBRARIES


def _count_items(value: object) -> int:
    if isinstance(value, np.ndarray | pd.Series | pd.DataFrame):
        return int(value.size)
    if isinstance(value, list | tuple | dict):
        return len(value)
    return int(isinstance(value, int | float | np.number))


class _Tee(io.TextIOWrapper):
    """A standard stream that tells the observer what is written to it."""

    def __init__(self, stream: TextIO, observer: _Observer) -> None:
        super().__init__(stream.buffer, "utf-8", "replace", "\n")
        # A wrapper that is collected closes its buffer.
        self._stream, self._observer = stream, observer

    def write(self, text: str) -> int:
        self._observer.write(text)
        return super().write(text)


class _Instrumenter(ast.NodeTransformer):
    """After each statement, hands the observer the variables that it may have changed."""

    def visit(self, node: ast.AST) -> Any:
        node = self.generic_visit(node)
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "").startswith("fit"):
            return _call(_FITTED, node, [node], [])
        if isinstance(node, _SIMPLE) and (names := _find_changed(node)):
            variables = [ast.keyword(name, ast.Name(name, ast.Load())) for name in names]
            variables += [
                ast.keyword(
                    f"self.{name}", ast.Attribute(ast.Name("self", ast.Load()), name, ast.Load())
                )
                for name in _find_own_attributes(node)
            ]
            return [node, ast.copy_location(ast.Expr(_call(_NOTE, node, [], variables)), node)]
        return node


def _call(
    function: str, at: ast.expr | ast.stmt, values: list[ast.expr], keywords: list[ast.keyword]
) -> ast.Call:
    arguments = [ast.Constant(at.lineno), *values]
    return ast.copy_location(ast.Call(ast.Name(function, ast.Load()), arguments, keywords), at)


def _find_own_attributes(statement: ast.stmt) -> list[str]:
    """The attributes of `self` that it assigns."""
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    targets = [one for target in targets for one in getattr(target, "elts", [target])]
    attributes = (one for one in targets if isinstance(one, ast.Attribute))
    return sorted({one.attr for one in attributes if getattr(one.value, "id", "") == "self"})


def _find_changed(statement: ast.stmt) -> list[str]:
    """The variables that it assigns, or whose method it calls, as in `model.fit(X, y)`."""
    waiting: list[ast.expr] = []
    if isinstance(statement, ast.Assign):
        waiting += statement.targets
    elif isinstance(statement, ast.AugAssign | ast.AnnAssign) and statement.value:
        waiting.append(statement.target)
    elif isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call):
        is_wrapped = getattr(call.func, "id", "") == _FITTED
        method = getattr(call.args[1], "func", None) if is_wrapped else call.func
        # `d.to_csv(...)` leaves its object as it was.
        if isinstance(method, ast.Attribute) and not method.attr.startswith("to_"):
            waiting.append(method)
    names = []
    while waiting:
        target = waiting.pop()
        if isinstance(target, ast.Name):
            names.append(target.id)
        elif isinstance(target, ast.Tuple | ast.List):
            waiting += target.elts
        elif isinstance(target, ast.Attribute | ast.Subscript | ast.Starred):
            waiting.append(target.value)
    return list(dict.fromkeys(names))
