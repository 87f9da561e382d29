"""What R's loops, `switch`, `with` and top level do, for migrated scripts."""

from __future__ import annotations

import contextlib
import io
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import pyglmr
from pyglmr.base.arithmetic.operators import not_
from pyglmr.base.indexing.brackets import each
from pyglmr.base.vectors.containers import entries
from pyglmr.base.vectors.sequences import colon
from pyglmr.core import conditions
from pyglmr.core.catalogue import exported, mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array

# The value most recently marked by `invisible`, if any.
_HIDDEN: list[Any] = []


@exported()
def from_to(first: Any, last: Any) -> Iterator[Any]:
    """`for (i in first:last)`: both ends are included, and it counts down if `last` is less."""
    return each(colon(first, last))


@exported()
def switch_key(value: Any) -> Any:
    """The string, or the whole number, on which R's `switch` chooses."""
    vector = unpack(value)
    if len(vector) != 1:
        raise PyglmrError(f"EXPR must be a length 1 vector: it has {len(vector)} values")
    if vector.missing[0]:
        return None
    if vector.kind == "character":
        return vector.data[0]
    return int(vector.data[0]) + (vector.kind == "factor")


@exported()
def column_or(data: Any, name: str, otherwise: Any) -> Any:
    """What `name` means inside `with(data, ...)`: the item of `data`, if it has one."""
    items = entries(data)
    return items[name] if name in (items.names or ()) else otherwise


@mirrors("base", "match.arg", returns="string")
def match_arg(arg: Any, choices: Any) -> str:
    """The choice that `arg` names or starts. Given all the choices, or None, the first."""
    listed, given = unpack(choices).data.tolist(), unpack(arg).data.tolist()
    if given in (listed, []):
        return str(listed[0])
    return conditions.match_arg(given[0] if len(given) == 1 else given, listed, "arg")


@mirrors("base", "invisible", invisible=True, hints=("keeps arguments",))
def invisible(x: Any = None) -> Any:
    """`x`, which `autoprint` will not print."""
    _HIDDEN[:] = [x]
    return x


def visible(x: Any) -> Any:
    """`x`, which `autoprint` will print even if it was made invisible before."""
    _HIDDEN.clear()
    return x


@exported()
def autoprint(expr: Callable[[], Any]) -> None:
    """Print the value of `expr()` as R's top level does: unless it was returned invisibly."""
    _HIDDEN.clear()
    value = expr()
    if not (_HIDDEN and _HIDDEN.pop() is value):
        # By its public name, which is where `verify` watches what is printed.
        pyglmr.show(value)


@mirrors("utils", "capture.output", hints=("watches code",))
def capture_output(expr: Callable[[], Any]) -> Array:
    """The lines that `expr()` prints."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        expr()
    text = printed.getvalue()
    return np.array(text.removesuffix("\n").split("\n") if text else [], object)


@mirrors("base", "deparse")
def deparse(expr: Any, width_cutoff: int = 60) -> Any:
    """The text of a formula, in lines."""
    if not hasattr(expr, "deparsed"):
        raise Unsupported(f"deparse takes a formula, not {type(expr).__name__}")
    text = expr.deparsed(width_cutoff)
    return text[0] if len(text) == 1 else np.array(text, object)


@mirrors("base", "Negate", returns="function", calls="f")
def negate(f: Callable[..., Any]) -> Callable[..., Any]:
    """The function that gives the opposite answer."""
    return lambda *args, **kwargs: not_(f(*args, **kwargs))
