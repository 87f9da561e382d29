"""R's lazy arguments, for the few parameters of a twin's functions where laziness shows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyglmr.base.evaluation import visible
from pyglmr.core.argument_types import RValue
from pyglmr.core.catalogue import exported


@exported()
class Promise:
    """An argument that is computed when the function first reads it with `force`, if ever."""

    def __init__(self, expr: Callable[[], Any]) -> None:
        self.expr: Callable[[], Any] | None = expr
        self.value: Any = None


@exported()
def force(argument: Promise | RValue) -> Any:
    """The value of a `Promise`, which is computed only once. Any other argument is a value."""
    if not isinstance(argument, Promise):
        return visible(argument)
    if argument.expr is None:
        return visible(argument.value)
    argument.value = argument.expr()
    argument.expr = None
    return argument.value
