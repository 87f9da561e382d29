"""Errors, warnings and messages."""

from __future__ import annotations

import difflib
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from pyglmr.core.caller import caller
from pyglmr.core.catalogue import exported

# It is given each warning, and tells whether it has dealt with it.
WarningHandler = Callable[[Warning], bool]
# Those in force, the innermost last.
_HANDLERS: ContextVar[tuple[WarningHandler, ...]] = ContextVar("handlers", default=())


@exported()
class PyglmrError(ValueError):
    """Input that cannot give a result. Where R refuses it too, the text has R's words.

    `detail` follows them in the text, and is left out of what a migrated `tryCatch` is given.
    """

    detail = ""

    def __init__(self, message: object = "", *, detail: str = "") -> None:
        super().__init__(f"{message}: {detail}" if detail else message)
        self.detail = detail


@exported()
class Unsupported(NotImplementedError):
    """Valid R that pyglmr lacks. It is no `PyglmrError`, so a migrated `try` cannot hide it."""


@exported()
class RWarning(UserWarning):
    """A warning that R gives too, in R's words."""


@exported()
class DepartureWarning(UserWarning):
    """pyglmr did not do what R does. `departure` is the entry's name in `DEPARTURES`."""

    departure: str


def warn(warning: str | Warning) -> None:
    """Give R's warning (or the one passed), pointing at the user's line.

    As in R, the handlers come first, and `options(warn)` decides only on what they leave.
    """
    # The options are imported late because they raise this file's errors.
    from pyglmr.core.options import SETTINGS

    warning = RWarning(warning) if isinstance(warning, str) else warning
    handlers = _HANDLERS.get()
    for depth in reversed(range(len(handlers))):
        with _use_handlers(handlers[:depth]):
            if handlers[depth](warning):
                return
    if isinstance(warning, RWarning) and SETTINGS.warn >= 2:
        raise PyglmrError(f"(converted from warning) {warning}")
    if not isinstance(warning, RWarning) or SETTINGS.warn >= 0:
        warnings.warn(warning, stacklevel=caller()[1] + 1)


@contextmanager
def _use_handlers(handlers: tuple[WarningHandler, ...]) -> Iterator[None]:
    token = _HANDLERS.set(handlers)
    try:
        yield
    finally:
        _HANDLERS.reset(token)


def handle_warnings(handler: WarningHandler) -> AbstractContextManager[None]:
    """Give `handler` the first look at what this thread `warn`s of."""
    return _use_handlers((*_HANDLERS.get(), handler))


@contextmanager
def collect_warnings() -> Iterator[list[Warning]]:
    """Hold back what this thread `warn`s of. `warnings.catch_warnings` is not thread-safe."""
    held: list[Warning] = []

    def hold(warning: Warning) -> bool:
        held.append(warning)
        return True

    with handle_warnings(hold):
        yield held


def inform(text: str) -> None:
    """R's `message`: a line on standard error."""
    print(text, file=sys.stderr)


def suggestion(name: str, candidates: Iterable[object]) -> str:
    """A clause that offers the candidate nearest to a mistyped name, if any is near."""
    known = {str(candidate).casefold(): candidate for candidate in candidates}
    near = difflib.get_close_matches(name.casefold(), known, n=1)
    return f"; did you mean '{known[near[0]]}'?" if near else ""


def match_arg(value: object, choices: Sequence[str], argument: str) -> str:
    """The choice that `value` names, in full or by an unambiguous start, as R allows."""
    if isinstance(value, str):
        if value in choices:
            return value
        started = [choice for choice in choices if value and choice.startswith(value)]
        if len(started) == 1:
            return started[0]
    listed = ", ".join(f"‘{choice}’" for choice in choices)
    raise PyglmrError(f"'{argument}' should be one of {listed}, not {value!r}")
