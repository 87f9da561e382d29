"""What a twin does in R through the bridge, read just as the script's own run was.

A handle is described by R's recorder, so that it is compared with the recording like any value.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from pyglmr.base import session as clocks
from pyglmr.core.conditions import PyglmrError
from pyglmr.migrate.bridging_calls import find_strings, map_paths
from pyglmr.parity.figures.base_marks import to_value
from pyglmr.parity.files import hooks
from pyglmr.parity.files.view import View
from pyglmr.parity.notebooks import USUAL_SIZE, Inches
from pyglmr.parity.recorder import capture, in_r
from pyglmr.parity.recorder.streams import Streams
from pyglmr.parity.recording import SEED, CellStep
from pyglmr.parity.values import Value
from pyglmr.twin.bridge.embedded import Observer, Sexp, interface, is_null, texts
from pyglmr.twin.bridge.handles import FunctionHandle, Handle
from pyglmr.twin.path_maps import remap_path

# R's pages are numbered after any of Python's.
_FIRST_PAGE = 1_000_000


def _read_clock(is_stopwatch: Sexp) -> Sexp:
    """The twin's clocks give the readings of the recording."""
    read = clocks.read_stopwatch if is_stopwatch[0] else clocks.read_clock
    return interface().FloatSexpVector(read())


class BridgeWatcher(Observer):
    """It does nothing until the twin starts R."""

    def __init__(
        self, streams: Streams, view: View, maps: Mapping[str, str], step: Callable[[], CellStep]
    ) -> None:
        self.streams, self.view, self.maps, self.step = streams, view, maps, step
        self.recorder: Sexp = None
        self.size = USUAL_SIZE
        # Each of R's pages, with the position of the cell that began it.
        self.owners: dict[Path, int] = {}
        # The first reading of each handle, which serves again once the twin has ended.
        self._readings: WeakKeyDictionary[Handle, tuple[Sexp, Value]] = WeakKeyDictionary()
        self.has_ended = False
        capture.OWN_READERS.update(dict.fromkeys((Handle, FunctionHandle), self._read_handle))

    def before_start(self) -> None:
        os.environ.update(in_r.PINNED)
        with hooks.unhooked():
            _, self.recorder = in_r.start_r()

    def after_start(self, session: Sexp) -> None:
        recorder = self.recorder
        view = in_r.view_for_r(self.view, interface())
        recorder["start"](texts([str(self.streams.temporary)]), texts([""]), SEED, view)
        self._clock = interface().rternalize(_read_clock)
        recorder["watch_bridge"](session, self._clock)
        self.resize(self.size)

    def resize(self, size: Inches) -> None:
        self.size = size
        if self.recorder is not None:
            self.recorder["resize"](interface().FloatSexpVector(size))

    def rewrite(self, code: str) -> str:
        """A twin that was written without `--map` has its paths inside R code too."""
        with suppress(PyglmrError):
            code = map_paths(code, partial(remap_path, maps=self.maps)) if self.maps else code
        return code

    def before_run(self, code: str) -> None:
        step = self.step()
        if code not in step.in_r:
            step.in_r.append(code)
            with suppress(PyglmrError):
                self.recorder["copy_named_files"](texts([text for _, text in find_strings(code)]))

    def after_run(self) -> None:
        if not is_null(shown := self.recorder["take_shown"]()):
            self.step().printed += map(in_r.read_value, shown[0])
            self.step().written += map(in_r.read_value, shown[1])

    def _read_handle(self, handle: Handle) -> Value:
        parcel, first = self._readings.get(handle, (None, None))
        if first and self.has_ended and parcel is handle._parcel:
            # R changes some objects in place, such as a data.table, for the script too.
            return first
        value = in_r.read_value(self.recorder["describe_parcel"](handle._parcel))
        # A test names its data by their code, which a result's fields are allowed to.
        value.is_result = "htest" in value.classes
        if parcel is not handle._parcel:
            self._readings[handle] = handle._parcel, value
        return value

    def add_figures(self, step: CellStep, position: int) -> None:
        """Give the step what R has drawn since the last one."""
        if self.recorder is None:
            return
        from pyglmr.parity.figures.base_display_list import read_entries

        entries, ggplots = self.recorder["take_drawn"]()
        for plot in read_entries(list(map(in_r.read_value, entries))):
            step.base_graphics.append(to_value(replace(plot, page=_FIRST_PAGE + plot.page)))
        step.ggplots += map(in_r.read_value, ggplots)
        for page in sorted(self.streams.temporary.glob("figure-*.png")):
            self.owners.setdefault(page, position)

    def close(self) -> list[tuple[int, bytes]]:
        """Close R's devices and files, and give each of its figures with its cell's position."""
        if self.recorder is None:
            return []
        self.recorder["close_all"]()
        return [(at, page.read_bytes()) for page, at in self.owners.items() if page.stat().st_size]
