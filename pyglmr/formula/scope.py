"""Where a formula's names are looked up: the data, then the caller."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping
from types import FrameType
from typing import Any

import numpy as np

from pyglmr.core.caller import caller
from pyglmr.syntax import variable_name

ABSENT: Any = object()


class Scope:
    """The caller's variables, for the length of one call.

    `used` collects those that were read: a model keeps them, and so predicts and refits
    anywhere, without keeping the rest of the caller's variables alive.
    """

    def __init__(
        self, remembered: Mapping[str, Any] | None = None, fallback: Mapping[str, Any] | None = None
    ) -> None:
        """`remembered` values come before the caller's own, and `fallback` values after them."""
        self._fallback = fallback or {}
        self._frame, _ = caller()
        self.used = dict(remembered or {})

    def variable(self, name: str) -> Any:
        """The value that R code calls `name`, or ABSENT."""
        value = self.used.get(name, ABSENT)
        if value is ABSENT:
            value = self.current(name)
        if value is ABSENT:
            value = self._fallback.get(name, ABSENT)
        if value is ABSENT or inspect.ismodule(value) or callable(value):
            return ABSENT
        self.used[name] = value
        return value

    def function(self, name: str) -> Any:
        """A function that the caller wrote, or a numpy ufunc; else ABSENT.

        What the caller merely imported is out of reach, so a formula cannot run it.
        """
        value = self.used.get(f"{name}()", ABSENT)
        if value is ABSENT:
            value = self.current(name)
            own = inspect.isfunction(value) and value.__globals__ is self._frame.f_globals
            if not own and not isinstance(value, np.ufunc):
                value = self._fallback.get(f"{name}()", ABSENT)
        if value is not ABSENT:
            self.used[f"{name}()"] = value
        return value

    def current(self, name: str) -> Any:
        """What the caller holds under `name` now, or ABSENT."""
        spelled = variable_name(name)
        for names in self._namespaces():
            if spelled in names:
                return names[spelled]
        return ABSENT

    def names(self) -> list[str]:
        return [name for names in self._namespaces() for name in names]

    def _namespaces(self) -> Iterator[Mapping[str, Any]]:
        # Python closes over no name that only a string mentions, so find the enclosing
        # functions among the frames that are still running.
        frame: FrameType | None = self._frame
        inner = self._frame.f_code
        while frame is not None:
            if frame is self._frame or any(held is inner for held in frame.f_code.co_consts):
                yield frame.f_locals
                inner = frame.f_code
            frame = frame.f_back
        yield self._frame.f_globals
