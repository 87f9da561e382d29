"""R's functions about code: arguments' choices, invisible values, and captured output."""

from __future__ import annotations

import contextlib
import io
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.base.argument_types import TextLike
from pyglmr.core import conditions
from pyglmr.core.argument_types import RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array

if TYPE_CHECKING:
    from pyglmr.formula.notation import Formula

# The value most recently marked by `invisible`, if any.
_HIDDEN: list[Any] = []


@mirrors("base", "match.arg", returns="string")
def match_arg(arg: TextLike | None, choices: TextLike) -> str:
    """The choice that `arg` names or starts. Given all the choices, or None, the first."""
    listed, given = unpack(choices).data.tolist(), unpack(arg).data.tolist()
    if given in (listed, []):
        return str(listed[0])
    return conditions.match_arg(given[0] if len(given) == 1 else given, listed, "arg")


@mirrors("base", "invisible", invisible=True, hints=("keeps arguments",))
def invisible(x: RValue = None) -> Any:
    """`x`, marked so that a twin's top level does not print it."""
    _HIDDEN[:] = [x]
    return x


def visible(x: Any) -> Any:
    """`x`, which `autoprint` will print even if it was made invisible before."""
    _HIDDEN.clear()
    return x


def compute_with_visibility(expr: Callable[[], Any]) -> tuple[Any, bool]:
    """The value of `expr()`, and whether R's top level would print it."""
    _HIDDEN.clear()
    value = expr()
    return value, not (_HIDDEN and _HIDDEN.pop() is value)


@mirrors("utils", "capture.output", hints=("watches code",))
def capture_output(expr: Callable[[], Any]) -> Array:
    """The lines that `expr()` prints."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        expr()
    text = printed.getvalue()
    return np.array(text.removesuffix("\n").split("\n") if text else [], object)


@mirrors("base", "deparse")
def deparse(expr: Formula, width_cutoff: int = 60) -> Any:
    """The text of a formula, in lines."""
    if not hasattr(expr, "deparsed"):
        raise Unsupported(f"deparse takes a formula, not {type(expr).__name__}")
    text = expr.deparsed(width_cutoff)
    return text[0] if len(text) == 1 else np.array(text, object)
