"""R's handling of errors and warnings. The code to watch is a function of no arguments."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from pyglmr.base.language.evaluation import invisible
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, RWarning, inform
from pyglmr.core.result import Result, lines
from pyglmr.core.values import pack, unpack

Handler = Callable[["Condition"], Any]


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


@mirrors("base", "conditionMessage")
def condition_message(c: Condition) -> str:
    return c.message


@mirrors("base", "try")
def try_(expr: Callable[[], Any], silent: bool = False) -> Any:
    """The value of `expr()`, or else its error's text, marked with the class "try-error".

    Only a `PyglmrError` is caught: what pyglmr lacks, and Python's own errors, go through.
    """
    try:
        return expr()
    except PyglmrError as error:
        text = f"Error : {error}"
        if not silent:
            inform(text)
        attributes = {"class": "try-error", "condition": CaughtError(str(error))}
        return invisible(pack(replace(unpack([f"{text}\n"]), attributes=attributes)))


@mirrors("base", "tryCatch")
def try_catch(
    expr: Callable[[], Any],
    *,
    error: Handler | None = None,
    warning: Handler | None = None,
    finally_: Callable[[], Any] | None = None,
) -> Any:
    """The value of `expr()`, or of the handler of the first error or warning that it meets."""
    try:
        with warnings.catch_warnings():
            if warning:
                warnings.simplefilter("error", RWarning)
            return expr()
    except PyglmrError as caught:
        if error is None:
            raise
        return error(CaughtError(str(caught)))
    except RWarning as caught:
        if warning is None:
            raise
        return warning(CaughtWarning(str(caught)))
    finally:
        if finally_:
            finally_()
