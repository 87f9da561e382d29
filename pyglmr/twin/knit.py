"""Makes a Jupyter kernel show a chunk's results as knitr does. A migrated document calls this.

Outside such a kernel, as under `verify`, these functions only check their arguments.
"""

from __future__ import annotations

import base64
import functools
import io
import itertools
import json
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib import import_module
from types import CodeType
from typing import Any, TextIO

import pyglmr
from pyglmr.base.strings.characters import characters
from pyglmr.core.argument_types import RValue
from pyglmr.core.attributes import marked_classes
from pyglmr.core.result import lines
from pyglmr.graphics.devices import device
from pyglmr.twin import control_flow, notebook

# Figures are drawn at twice the size at which a page shows them.
_DPI = 192


@dataclass(frozen=True, slots=True)
class ChunkOptions:
    """The options of knitr that Quarto does not apply to a chunk of Python."""

    # In inches.
    fig_size: tuple[float, float] = (7, 5)
    # Whether messages, warnings, printed text and figures are shown.
    message: bool = True
    warning: bool = True
    results: bool = True
    fig_show: bool = True
    # Gives the figures' captions, when they are computed.
    fig_cap: Callable[[], RValue] | None = None


def start(**defaults: Any) -> None:
    """Show results in R's way from now on. `defaults` are fields of `ChunkOptions`."""
    options = ChunkOptions(**defaults)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None:
        if not _KNITTING:
            _KNITTING.append(_Knitting(shell))
        _KNITTING[0].defaults = options


def next_chunk(**options: Any) -> None:
    """Set fields of `ChunkOptions` for the next chunk alone."""
    ChunkOptions(**options)
    for knitting in _KNITTING:
        knitting.upcoming = options


def set_metadata(fields: dict[str, Any]) -> None:
    """Set fields of the front matter, such as a title that is computed."""
    if _KNITTING:
        entries = (
            f"{json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in fields.items()
        )
        _display({"text/markdown": "\n".join(["", "---", *entries, "---", ""])})


def _display(bundle: dict[str, Any], **options: Any) -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    import_module("IPython.display").display(bundle, raw=True, **options)


class _Stream(io.TextIOBase):
    """Hands a stream's text to `take`."""

    encoding = "utf-8"

    def __init__(self, take: Callable[[str], None]) -> None:
        self.take = take

    def write(self, text: str) -> int:
        self.take(text)
        return len(text)


@dataclass
class _Knitting:
    """Keeps a chunk's outputs in order: a figure stands where it was last drawn on."""

    shell: Any
    defaults: ChunkOptions = field(default_factory=ChunkOptions)
    options: ChunkOptions = field(default_factory=ChunkOptions)
    upcoming: dict[str, Any] = field(default_factory=dict)
    # The kernel's own streams, while a chunk runs.
    streams: tuple[TextIO, TextIO] | None = None
    # Figures, and the functions that write what came after the first of them.
    waiting: list[Any] = field(default_factory=list)

    # The latest statement of the chunk to show a value, and the latest to have written text.
    statement: CodeType | None = None
    speaker: CodeType | None = None
    # The departures that the chunk has announced.
    departures: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.pyplot = import_module("matplotlib.pyplot")
        self.pyplot.switch_backend("agg")
        self.pyplot.ioff()
        # What R shows is shown by `r.show`, and not as the value of a chunk's last line.
        self.shell.ast_node_interactivity = "none"
        self.shell.events.register("pre_run_cell", self.open_chunk)
        self.shell.events.register("post_run_cell", self.close_chunk)
        warnings.simplefilter("always", pyglmr.RWarning)
        warnings.showwarning = self.warn
        pyglmr.show = control_flow.show = self.showing_tables(pyglmr.show)
        notebook.InlineText.is_printed = False

    def open_chunk(self, _: object) -> None:
        self.options, self.upcoming = replace(self.defaults, **self.upcoming), {}
        self.statement = self.speaker = None
        self.departures = set()
        if device().kind is None:
            device().inches = self.options.fig_size
        self.streams = sys.stdout, sys.stderr
        sys.stdout, sys.stderr = _Stream(self.write_result), _Stream(self.write_message)

    def close_chunk(self, _: object) -> None:
        if self.streams is None:
            return
        self.note_figures()
        sys.stdout, sys.stderr = self.streams
        waiting, self.waiting, self.streams = self.waiting, [], None
        compute = self.options.fig_cap
        captions = itertools.cycle(characters(compute()).data.tolist() if compute else [""])
        for output in waiting:
            if callable(output):
                output()
            elif self.options.fig_show and (output.axes or output.artists):
                self.show_figure(output, next(captions, ""))
        self.pyplot.close("all")

    def note_figures(self) -> None:
        for manager in import_module("matplotlib._pylab_helpers").Gcf.get_all_fig_managers():
            figure = manager.canvas.figure
            if figure.stale or figure not in self.waiting:
                self.waiting = [*(one for one in self.waiting if one is not figure), figure]
                self.speaker = None
            figure.stale = False

    def emit(self, output: Callable[[], object]) -> None:
        self.note_figures()
        if self.waiting:
            self.waiting.append(output)
        else:
            output()

    def write(self, text: str, is_error: bool) -> None:
        streams = self.streams or (sys.stdout, sys.stderr)

        def send() -> None:
            # The kernel buffers each stream apart, which would change their order.
            streams[not is_error].flush()
            streams[is_error].write(text)

        self.emit(send)

    def write_result(self, text: str) -> None:
        if self.options.results and text:
            is_next = self.statement is not self.speaker and self.speaker is not None
            self.write(f"\n{text}" if is_next and text[0] != "\n" else text, is_error=False)
            self.speaker = self.statement

    def begin_result(self, caller: CodeType) -> None:
        """An empty line parts the results of two statements. The kernel compiles each apart."""
        if caller.co_name == "<module>":
            self.statement = caller

    def write_message(self, text: str) -> None:
        if self.options.message or text.startswith("Error"):
            self.write(text, is_error=True)

    def warn(self, message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        if isinstance(message, pyglmr.DepartureWarning):
            # A simulation would repeat it for each of its fits.
            if message.departure in self.departures:
                return
            self.departures.add(message.departure)
        if self.options.warning and not issubclass(category, DeprecationWarning):
            self.write(f"Warning: {message}\n", is_error=True)

    def display(self, bundle: dict[str, Any]) -> None:
        for stream in self.streams or ():
            stream.flush()
        _display(bundle)

    def showing_tables(self, show: Callable[..., Any]) -> Any:
        @functools.wraps(show)
        def show_or_display(x: Any, *arguments: Any, **options: Any) -> Any:
            # Under `sink` or `capture.output`, a table is text.
            if not isinstance(sys.stdout, _Stream):
                return show(x, *arguments, **options)
            if "knitr_kable" not in marked_classes(x):
                self.begin_result(sys._getframe(1).f_code)
                return show(x, *arguments, **options)
            table = {"text/markdown": "\n".join(["", *lines(x), ""])}
            if self.options.results:
                self.emit(lambda: self.display(table))
            return x

        return show_or_display

    def show_figure(self, figure: Any, caption: str) -> None:
        figure.set_size_inches(self.options.fig_size)
        figure.savefig(picture := io.BytesIO(), format="png", dpi=_DPI)
        width = round(self.options.fig_size[0] * _DPI / 2)
        data = base64.b64encode(picture.getvalue()).decode()
        if caption:
            image = f"![{caption}](data:image/png;base64,{data}){{width={width}}}"
            _display({"text/markdown": f"\n{image}\n"})
        else:
            _display({"image/png": data}, metadata={"image/png": {"width": width}})


_KNITTING: list[_Knitting] = []
