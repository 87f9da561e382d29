"""The call that a result keeps, to print it."""

from __future__ import annotations

from pyglmr.core.caller import CallSite
from pyglmr.core.result import Result, lines
from pyglmr.syntax import Argument, Call, Constant, Symbol, deparse_lines


class EchoedCall(Result):
    r_class = ("call",)

    def __init__(self, function: str, parameters: tuple[str, ...]) -> None:
        self.function, self.parameters, self.site = function, parameters, CallSite(*parameters)


@lines.register
def _call_lines(value: EchoedCall) -> list[str]:
    given = value.site.arguments
    names = dict.fromkeys([*(name for name in value.parameters if name in given), *given])
    shown = (Argument(Constant(None, given[name]), name.replace("_", ".")) for name in names)
    return deparse_lines(Call(Symbol(value.function), tuple(shown)), 60)
