"""What was seen of Python as it ran."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from pathlib import Path

from pyglmr.parity.values import Value


@dataclass(frozen=True, slots=True)
class Place:
    """A statement of the Python, or a cell of a twin."""

    line: int
    code: str
    # The variables that it mentions.
    names: frozenset[str] = frozenset()
    # Its strings. A number that is typed there is no result, even if it is printed.
    literals: tuple[str, ...] = ()

    @classmethod
    def of(cls, node: ast.AST, line: int, code: str) -> Place:
        nodes = list(ast.walk(node))
        names = frozenset(one.id for one in nodes if isinstance(one, ast.Name))
        constants = (one.value for one in nodes if isinstance(one, ast.Constant))
        return cls(line, code, names, tuple(one for one in constants if isinstance(one, str)))


@dataclass(frozen=True, slots=True, eq=False)
class Held:
    """A variable as a statement left it. A fit that was never assigned has no name."""

    name: str
    value: Value
    place: Place


@dataclass(slots=True, eq=False)
class Output:
    """What one statement printed, and the objects that it gave to `print`."""

    place: Place
    text: str = ""
    values: list[Value] = field(default_factory=list)


@dataclass(slots=True)
class Observed:
    held: list[Held] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    files: dict[str, Held] = field(default_factory=dict)
    inputs: list[Path] = field(default_factory=list)
    # Why it stopped early, with the line.
    error: str | None = None
