"""Errors and warnings that a script raises, or silences."""

from __future__ import annotations

import contextlib
import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from pyglmr.base.argument_types import Argument
from pyglmr.base.vectors.containers import Named, arguments
from pyglmr.core.argument_types import RValue
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, RWarning, handle_warnings, warn
from pyglmr.core.values import is_atomic, unpack
from pyglmr.core.vector import Vector
from pyglmr.printing.items import item_texts
from pyglmr.syntax import RSyntaxError, children, deparse, parse_expression


def _build_message(parts: Sequence[Any]) -> str:
    if len(parts) == 1 and "condition" in getattr(type(parts[0]), "r_class", ()):
        return str(parts[0].message)
    return "".join(
        "".join(item_texts(unpack(part))) if part is None or is_atomic(part) else str(part)
        for part in parts
    )


@mirrors("base", "stop", in_formula=True, effect="console")
def stop(*args: RValue, call_: bool = True) -> None:
    """Raise a `PyglmrError`. Its traceback shows the call, whatever `call_` says."""
    raise PyglmrError(_build_message(args))


@mirrors("base", "warning", in_formula=True, invisible=True, effect="console", returns="string")
def warning(*args: RValue, call_: bool = True) -> str:
    """Give an `RWarning`. It points at the calling line, whatever `call_` says."""
    warn(text := _build_message(args))
    return text


@mirrors("base", "stopifnot", in_formula=True, invisible=True, effect="console")
def stopifnot(*args: Argument, **kwargs: RValue) -> None:
    """Stop at the first condition that is not all TRUE. A condition's name is its message."""
    for place, (name, condition) in enumerate(arguments(args, kwargs).items()):
        vector = unpack(condition) if is_atomic(condition) else None
        if vector is not None and vector.kind == "logical" and vector.data.all():
            continue
        if name:
            raise PyglmrError(name)
        if isinstance(argument := args[place], Named):
            code = argument.name
        else:
            site = CallSite(*(f"condition {number + 1}" for number in range(len(args))))
            code = site.source(f"condition {place + 1}")
        raise PyglmrError(_describe_failure(code, vector))


def _describe_failure(code: str, value: Vector | None) -> str:
    if value is not None and value.kind == "character" and code.startswith("all.equal("):
        with contextlib.suppress(RSyntaxError):
            target, current = map(deparse, children(parse_expression(code))[1:3])
            return "\n  ".join([f"{target} and {current} are not equal:", *value.data])
    is_several = value is not None and value.kind == "logical" and len(value) > 1
    return f"{code} {'are not all TRUE' if is_several else 'is not TRUE'}"


def _run_deferred(expr: Any) -> Any:
    if not callable(expr):
        raise PyglmrError("the value is computed already: pass `lambda: ...` to silence it")
    return expr()


@mirrors("base", "suppressWarnings", in_formula=True, hints=("watches code",))
def suppress_warnings(expr: Callable[[], Any]) -> Any:
    """The value of `expr()`, without R's warnings. A departure from R is still announced."""
    with handle_warnings(lambda given: isinstance(given, RWarning)):
        return _run_deferred(expr)


@mirrors("base", "suppressMessages", in_formula=True, hints=("watches code",))
def suppress_messages(expr: Callable[[], Any]) -> Any:
    """The value of `expr()`, without its messages. Its warnings come afterwards."""
    caught: list[warnings.WarningMessage] = []
    try:
        with (
            warnings.catch_warnings(record=True) as caught,
            contextlib.redirect_stderr(io.StringIO()),
        ):
            return _run_deferred(expr)
    finally:
        # The warnings were held back only so that they would not be lost with the messages.
        for held in caught:
            warnings.warn_explicit(held.message, held.category, held.filename, held.lineno)
