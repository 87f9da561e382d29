"""Where a formula's names are looked up: the data, the formula's home, then the caller."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyglmr.core.caller import caller
from pyglmr.core.conditions import Unsupported
from pyglmr.syntax import variable_name

ABSENT: Any = object()
# A longer array is a column of data, which would cost too much to copy.
_MOST_COPIED = 10_000
_SEALED = ContextVar("sealed", default=False)


class Environment(NamedTuple):
    """R's environment of a formula: the frame that made it, and the values passed with it."""

    frame: FrameType
    # As `index_names` gives them.
    passed: Mapping[str, Any]


def index_names(env: Mapping[str, Any] | None) -> dict[str, Any]:
    """A user's functions and variables, under the keys by which a `Scope` remembers them."""
    if env is None:
        return {}
    if not isinstance(env, Mapping):
        raise Unsupported(f"'env' must be a dict of functions and values, not {type(env).__name__}")
    return {f"{name}()" if callable(one) else name: _snapshot(one) for name, one in env.items()}


@contextmanager
def seal_scopes() -> Iterator[None]:
    """Within it, a formula sees its data and what was passed to it, and nothing of the caller's."""
    token = _SEALED.set(True)
    try:
        yield
    finally:
        _SEALED.reset(token)


class Home(NamedTuple):
    """The address of the module or function that held a variable, and the very object it held."""

    namespace: int
    value: Any


class Scope:
    """The caller's variables, for the length of one call.

    `used` collects those that were read: a model keeps them, and so predicts and refits
    anywhere, without keeping the rest of the caller's variables alive. `homes` says where each
    was found.
    """

    def __init__(
        self,
        remembered: Mapping[str, Any] | None = None,
        fallback: Mapping[str, Any] | None = None,
        home: Environment | None = None,
    ) -> None:
        """`remembered` values come before the caller's own, and `fallback` values after them.

        `home` is where the formula was made.
        """
        self._fallback = fallback or {}
        self._caller, _ = caller()
        self._frames = [] if _SEALED.get() else [self._caller]
        self.used = dict(remembered or {})
        if home is not None:
            self.used |= home.passed
            if home.frame is not self._caller:
                self._frames.insert(0, home.frame)
        self.homes: dict[str, Home] = {}

    def variable(self, name: str) -> Any:
        """The value that R code calls `name`, or ABSENT."""
        value = self.used.get(name, ABSENT)
        if value is ABSENT:
            home, value = _find(name, self._frames)
            self.homes[name] = Home(home, value)
            value = _snapshot(value)
        if value is ABSENT:
            value = self._fallback.get(name, ABSENT)
        if not _is_data(value):
            return ABSENT
        self.used[name] = value
        return value

    def function(self, name: str) -> Any:
        """A function that the caller wrote, or a numpy ufunc; else ABSENT.

        What the caller merely imported is out of reach, unless it was passed with the formula.
        """
        value = self.used.get(f"{name}()", ABSENT)
        if value is ABSENT:
            value = self.current(name)
            own = inspect.isfunction(value) and any(
                value.__globals__ is frame.f_globals for frame in self._frames
            )
            if not own and not isinstance(value, np.ufunc):
                value = self._fallback.get(f"{name}()", ABSENT)
        if value is not ABSENT:
            self.used[f"{name}()"] = value
        return value

    def current(self, name: str) -> Any:
        """What the formula's home, or else the caller, holds under `name` now; or ABSENT."""
        return _find(name, self._frames)[1]

    def hidden(self, name: str) -> Any:
        """The caller's own variable, where the formula's home has another of that name."""
        if len(self._frames) < 2 or name in self.used:
            return ABSENT
        value = _find(name, [self._caller])[1]
        return value if _is_data(value) and value is not self.current(name) else ABSENT

    def changed(self, homes: Mapping[str, Home]) -> dict[str, Any]:
        """The remembered variables that now have another value in their `homes`."""
        if not homes or not self._frames:
            return {}
        running = dict(_namespaces(self._caller))
        changes = {}
        for name, home in homes.items():
            value = running.get(home.namespace, {}).get(variable_name(name), ABSENT)
            if _is_data(value) and value is not home.value:
                changes[name] = value
        return changes

    def names(self) -> list[str]:
        return [name for frame in self._frames for _, names in _namespaces(frame) for name in names]


def _snapshot(value: Any) -> Any:
    """A copy of a caller's variable, so that editing it in place later cannot change a model."""
    if isinstance(value, pd.Series):
        return value.copy(deep=False)
    if type(value) is list or (type(value) is np.ndarray and value.size <= _MOST_COPIED):
        return value.copy()
    return value


def _is_data(value: Any) -> bool:
    return not (value is ABSENT or inspect.ismodule(value) or callable(value))


def _find(name: str, frames: list[FrameType]) -> tuple[int, Any]:
    spelled = variable_name(name)
    for frame in frames:
        for address, names in _namespaces(frame):
            if spelled in names:
                return address, names[spelled]
    return 0, ABSENT


def _namespaces(start: FrameType) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """The variables that code in a frame can see, from the nearest, each with an address."""
    # Python closes over no name that only a string mentions, so find the enclosing
    # functions among the frames that are still running.
    frame: FrameType | None = start
    inner = start.f_code
    while frame is not None:
        if frame is start or any(held is inner for held in frame.f_code.co_consts):
            if (names := frame.f_locals) is not frame.f_globals:
                yield id(frame.f_code), names
            inner = frame.f_code
        frame = frame.f_back
    yield id(start.f_globals), start.f_globals
