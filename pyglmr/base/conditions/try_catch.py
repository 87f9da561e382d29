"""R's handling of errors and warnings. The code to watch is a function of no arguments."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from pyglmr.base.evaluation import invisible
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, RWarning, Unsupported, handle_warnings, inform
from pyglmr.core.result import Result, lines
from pyglmr.core.values import pack, unpack

Handler = Callable[["Condition"], Any]
# Our advice on a name that is not found, which is no part of R's message.
_ADVICE = re.compile(r"; (?:did you mean '|the data's columns are ).*", re.DOTALL)


@dataclass(frozen=True, repr=False)
class Condition(Result):
    """An error or a warning that was caught."""

    message: str

    r_class = ("condition",)
    r_fields = ("message",)


class CaughtError(Condition):
    r_class = ("simpleError", "error", "condition")  # type: ignore[assignment]


class CaughtWarning(Condition):
    r_class = ("simpleWarning", "warning", "condition")  # type: ignore[assignment]


@lines.register
def _condition_lines(value: Condition) -> list[str]:
    return [f"<{value.r_class[0]}: {value.message}>"]


@mirrors("base", "conditionMessage", returns="string")
def condition_message(c: Condition) -> str:
    """The text of an error or a warning that a handler was given."""
    return c.message


def _strip_advice(error: PyglmrError) -> str:
    return _ADVICE.sub("", str(error).removesuffix(f": {error.detail}"))


@mirrors("base", "try", hints=("watches code",))
def try_(expr: Callable[[], Any], silent: bool = False) -> Any:
    """The value of `expr()`, or else its error's text, marked with the class "try-error".

    Only a `PyglmrError` is caught: what pyglmr lacks, and Python's own errors, go through.
    """
    try:
        return expr()
    except PyglmrError as error:
        text = f"Error : {_strip_advice(error)}"
        if not silent:
            inform(text)
        attributes = {"class": "try-error", "condition": CaughtError(_strip_advice(error))}
        return invisible(pack(replace(unpack([f"{text}\n"]), attributes=attributes)))


class _WarningExit(Exception):
    """Raised by a warning, to leave the watched code. It holds the handler and the warning."""


@mirrors("base", "tryCatch", hints=("watches code",))
def try_catch(
    expr: Callable[[], Any],
    *,
    error: Handler | None = None,
    warning: Handler | None = None,
    finally_: Callable[[], Any] | None = None,
) -> Any:
    """The value of `expr()`, or of the handler of the first error or warning that it meets."""

    def leave(given: Warning) -> bool:
        if warning and isinstance(given, RWarning):
            raise _WarningExit(leave, CaughtWarning(str(given)))
        return False

    try:
        with handle_warnings(leave):
            return expr()
    except PyglmrError as caught:
        if error is None:
            raise
        return error(CaughtError(_strip_advice(caught)))
    except _WarningExit as left:
        target, condition = left.args
        if target is not leave or warning is None:
            raise
        return warning(condition)
    finally:
        if finally_:
            finally_()


class _Muffled(Exception):
    """A handler has dealt with the warning, and the code that gave it goes on."""


@mirrors("base", "invokeRestart")
def invoke_restart(r: str) -> NoReturn:
    """In a handler of `with_calling_handlers`, "muffleWarning" silences the warning."""
    if r != "muffleWarning":
        raise Unsupported(f"the restart '{r}': pyglmr has only 'muffleWarning'")
    raise _Muffled


@mirrors("base", "withCallingHandlers", hints=("watches code",))
def with_calling_handlers(expr: Callable[[], Any], *, warning: Handler) -> Any:
    """The value of `expr()`. `warning` is called on each of R's warnings, and the code goes on."""

    def handle(given: Warning) -> bool:
        try:
            if isinstance(given, RWarning):
                warning(CaughtWarning(str(given)))
        except _Muffled:
            return True
        return False

    with handle_warnings(handle):
        return expr()
