"""The call that made a model: what to print after `Call:`, and what `update` starts from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pyglmr.core.caller import CallSite
from pyglmr.core.result import Result, lines
from pyglmr.fitting.families import Family
from pyglmr.formula.data import Table
from pyglmr.formula.notation import Formula
from pyglmr.formula.scope import Scope
from pyglmr.syntax import Argument, Call, Constant, Node, Symbol, deparse_lines, quoted


@dataclass(repr=False, eq=False)
class ModelCall(Result):
    function: str
    fitter: Callable[[ModelCall, Scope], Any]
    # Those that were given, by their Python names; `formula` is always a `Formula`.
    arguments: dict[str, Any]
    site: CallSite
    # Where `update` gave an argument anew.
    later_sites: dict[str, CallSite] = field(default_factory=dict)
    # The caller's variables that the formula read.
    remembered: dict[str, Any] = field(default_factory=dict)
    # For a refit: the data as they were, whatever the caller has done to them since.
    table: Table | None = None

    r_class = ("call",)

    @property
    def formula(self) -> Formula:
        return self.arguments["formula"]

    def source(self, name: str) -> str | None:
        """The caller's code for an argument, if it can be found."""
        return self.later_sites.get(name, self.site).arguments.get(name)

    def tree(self, as_r: bool = False) -> Call:
        shown = [
            Argument(self._echo(name, as_r), name.replace("_", ".")) for name in self.arguments
        ]
        return Call(Symbol(self.function), tuple(shown))

    def as_r(self) -> list[str]:
        """Its lines, with the R code that a string stands for out of its quotes."""
        return deparse_lines(self.tree(as_r=True), 60)

    def _echo(self, name: str, as_r: bool) -> Node:
        value, source = self.arguments[name], self.source(name)
        if as_r and isinstance(value, str) and name != "method":
            return Constant(value, value)
        if isinstance(value, Formula):
            return value.tree
        if isinstance(value, str) and not (source or "").isidentifier():
            return Constant(value, quoted(value))
        if source is None and isinstance(value, Family):
            source = f'{value.family}(link = "{value.link}")'
        if source is None:
            source = repr(value) if isinstance(value, int | float) else name
        return Constant(None, source)


@lines.register
def _call_lines(value: ModelCall) -> list[str]:
    return deparse_lines(value.tree(), 60)
