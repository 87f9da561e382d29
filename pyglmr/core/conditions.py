"""Errors, warnings and messages."""

from __future__ import annotations

import difflib
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from pyglmr.core.caller import caller

_HELD: ContextVar[list[Warning] | None] = ContextVar("held", default=None)


class PyglmrError(ValueError):
    """Input that cannot give a result. Where R refuses it too, the text has R's words."""


class Unsupported(NotImplementedError):
    """Valid R that pyglmr lacks. It is no `PyglmrError`, so a migrated `try` cannot hide it."""


class RWarning(UserWarning):
    """A warning that R gives too, in R's words."""


class DepartureWarning(UserWarning):
    """pyglmr did not do what R does. `departure` is the entry's name in `DEPARTURES`."""

    departure: str


def warn(warning: str | Warning) -> None:
    """Give R's warning (or the one passed), pointing at the user's line."""
    warning = RWarning(warning) if isinstance(warning, str) else warning
    if (held := _HELD.get()) is not None:
        held.append(warning)
    else:
        warnings.warn(warning, stacklevel=caller()[1] + 1)


@contextmanager
def collected() -> Iterator[list[Warning]]:
    """Hold back what this thread `warn`s of. `warnings.catch_warnings` is not thread-safe."""
    held: list[Warning] = []
    token = _HELD.set(held)
    try:
        yield held
    finally:
        _HELD.reset(token)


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
