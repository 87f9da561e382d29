"""The call that a result keeps, to print it."""

from __future__ import annotations

from dataclasses import dataclass

from pyglmr.core.caller import CallSite
from pyglmr.core.result import Result, lines
from pyglmr.syntax import Argument, Call, Constant, Symbol, deparse_lines


@dataclass(repr=False, eq=False)
class EchoedCall(Result):
    function: str
    site: CallSite

    r_class = ("call",)


@lines.register
def _call_lines(value: EchoedCall) -> list[str]:
    given = value.site.arguments.items()
    shown = (Argument(Constant(None, source), name.replace("_", ".")) for name, source in given)
    return deparse_lines(Call(Symbol(value.function), tuple(shown)), 60)
