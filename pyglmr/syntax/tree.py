"""R code as R itself holds it: symbols, constants, and calls for everything else.

Operators, `(`, `{`, `[`, `[[`, `$`, `if`, `for` and the like are calls of the symbol of that name.
Nodes are equal when their code is, wherever it stands.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Span(NamedTuple):
    """Where a node stands: offsets into the source, and its first and last lines, from 1."""

    start: int = 0
    end: int = 0
    line: int = 0
    end_line: int = 0


@dataclass(frozen=True, slots=True)
class Symbol:
    name: str
    span: Span = field(default=Span(), compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Constant:
    """A float, an `Integer` (`5L`), a str, a bool, `pd.NA`, or None for NULL."""

    value: Any = field(compare=False)
    # As R writes it back: `1e+05`, `5L`, `"a"`, `NA_real_`.
    text: str
    span: Span = field(default=Span(), compare=False, repr=False)
    # For a template of glue's: the code between its braces.
    fields: tuple[Node, ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Argument:
    """An argument, or a parameter with its default. The gap in `x[, 1]` has no value."""

    value: Node | None
    name: str | None = None


@dataclass(frozen=True, slots=True)
class Call:
    function: Node
    arguments: tuple[Argument, ...]
    span: Span = field(default=Span(), compare=False, repr=False)

    @property
    def name(self) -> str | None:
        """The function's name, when it is called by a plain one."""
        return self.function.name if isinstance(self.function, Symbol) else None

    @property
    def operands(self) -> list[Node]:
        """The values of the arguments that have one."""
        return [argument.value for argument in self.arguments if argument.value is not None]


@dataclass(frozen=True, slots=True)
class Function:
    parameters: tuple[Argument, ...]
    body: Node
    span: Span = field(default=Span(), compare=False, repr=False)


Node = Symbol | Constant | Call | Function


def call(name: str, *operands: Node) -> Call:
    """A call with unnamed arguments, such as `call("+", a, b)`."""
    return Call(Symbol(name), tuple(map(Argument, operands)))


def children(node: Node) -> list[Node]:
    """The nodes directly under it: a call's function and operands, or defaults and body."""
    if isinstance(node, Call):
        return [node.function, *node.operands]
    if isinstance(node, Function):
        return [*(p.value for p in node.parameters if p.value is not None), node.body]
    return list(node.fields) if isinstance(node, Constant) else []


def walk(node: Node) -> Iterator[Node]:
    """The node and all under it, parents first, from left to right, without recursion."""
    waiting = [node]
    while waiting:
        yield (current := waiting.pop())
        waiting.extend(reversed(children(current)))
