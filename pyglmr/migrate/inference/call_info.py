"""A call's arguments as inference sees them, and the table of its rules."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from pyglmr.migrate import static_types
from pyglmr.migrate.code import Code
from pyglmr.migrate.library import Matched
from pyglmr.migrate.static_types import Kind
from pyglmr.syntax import Node


@dataclass(frozen=True, slots=True)
class CallInfo:
    """A call of R's function `name`. An argument has no translation if it is R's `...`."""

    name: str
    arguments: Sequence[tuple[Matched, Code | None]]
    # The function's first parameter.
    subject: str | None = None
    # Whether the script may set the option `na.action`.
    sets_na_action: bool = True
    # What the script's variable of that name holds, where no column may hide it.
    variable: Callable[[str], Kind | None] = lambda name: None

    @property
    def all(self) -> list[Kind]:
        return [code.kind if code else static_types.ANY for _, code in self.arguments]

    @property
    def first(self) -> Kind:
        if self.subject:
            return self.get(self.subject) or static_types.ANY
        return (
            self.all[0]
            if self.arguments and not self.arguments[0][0].parameter
            else static_types.ANY
        )

    @property
    def items(self) -> list[Kind]:
        """What goes to R's `...`."""
        pairs = zip(self.arguments, self.all, strict=True)
        return [kind for (one, _), kind in pairs if not one.parameter]

    def get(self, parameter: str) -> Kind | None:
        found = (code for one, code in self.arguments if one.parameter == parameter)
        return next((code.kind if code else static_types.ANY for code in found), None)

    def node(self, parameter: str) -> Node | None:
        return next((one.value for one, _ in self.arguments if one.parameter == parameter), None)

    def has_only(self, *parameters: str) -> bool:
        """Whether it is given no argument but its first and these."""
        allowed = (self.subject or "", *parameters)
        return all(code and one.parameter in allowed for one, code in self.arguments)


# By R function, in the order in which they are tried. A rule that gives None leaves it to the next.
RULES: dict[str, list[Callable[[CallInfo], Kind | None]]] = {}


Rule = TypeVar("Rule", bound=Callable[[CallInfo], Kind | None])


def infers(names: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        for name in names.split():
            RULES.setdefault(name, []).append(function)
        return function

    return register
