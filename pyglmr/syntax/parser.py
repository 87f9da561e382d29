"""R text to statements."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from pyglmr.core.conditions import PyglmrError
from pyglmr.syntax.templates import attach_fields
from pyglmr.syntax.tree import Node, Span, children

MAX_CHARACTERS = 5_000_000
MAX_NESTING = 100
# A chain such as `a + b + c` is a deep tree, but no nesting to its writer.
MAX_CHAIN = 5_000
_SHOWN = 60


class RSyntaxError(PyglmrError):
    """Text that is not R. `line` and `column` count from 1."""

    line: int
    column: int


@dataclass(frozen=True, slots=True)
class Comment:
    """A comment, from its `#` to the end of its line."""

    text: str
    span: Span


@dataclass(frozen=True, slots=True)
class Program:
    text: str
    statements: tuple[Node, ...]
    comments: tuple[Comment, ...]

    def source(self, node: Node) -> str:
        """A node's code, as it was written."""
        return self.text[node.span.start : node.span.end]


def parse(text: str, origin: str = "", first_line: int = 1) -> Program:
    """The top-level statements and the comments of R code. Errors name `origin`.

    Lines are counted from `first_line`.
    """
    from pyglmr.syntax.grammar import Refusal, read

    if len(text) > MAX_CHARACTERS:
        raise PyglmrError(f"{origin or 'the R code'} has more than {MAX_CHARACTERS:,} characters")
    try:
        statements, comments = read(text, first_line)
    except Refusal as refusal:
        raise _error(refusal.reason, text, refusal.offset, origin, first_line) from None
    except RecursionError:
        raise _error("the code is nested too deeply", text, 0, origin, first_line) from None
    if "glue" in text:
        attach_fields(statements, _parse_field)
    _check_depth(statements, text, origin, first_line)
    return Program(text, statements, tuple(Comment(text[s.start : s.end], s) for s in comments))


def _parse_field(text: str) -> Node | None:
    try:
        statements = parse(text).statements
    except RSyntaxError:
        return None
    return statements[0] if len(statements) == 1 else None


@lru_cache(maxsize=1024)
def parse_expression(text: str) -> Node:
    """The one expression that `text` holds, such as a formula."""
    statements = parse(text).statements
    if len(statements) != 1:
        offset = statements[1].span.start if statements else 0
        raise _error(f"expected one R expression, found {len(statements)}", text, offset, "")
    return statements[0]


def _check_depth(statements: tuple[Node, ...], text: str, origin: str, first_line: int) -> None:
    waiting = [(node, 0, 0) for node in statements]
    while waiting:
        node, nesting, chain = waiting.pop()
        if nesting > MAX_NESTING or chain > MAX_CHAIN:
            limit = f"{MAX_CHAIN:,} operators in a row"
            limit = f"{MAX_NESTING} levels of nesting" if nesting > MAX_NESTING else limit
            raise _error(f"more than {limit}", text, node.span.start, origin, first_line)
        for child in children(node):
            # Only a left operand starts where its parent does.
            is_left = child.span.start == node.span.start
            waiting.append((child, nesting + (not is_left), chain + is_left))


def _error(reason: str, text: str, offset: int, origin: str, first_line: int = 1) -> RSyntaxError:
    start = text.rfind("\n", 0, offset) + 1
    line, column = text.count("\n", 0, offset) + first_line, offset - start + 1
    before = text[max(start, offset - _SHOWN) : offset].expandtabs(4)
    after = text[offset : offset + _SHOWN].partition("\n")[0]
    place = f"{origin}, " if origin else ""
    error = RSyntaxError(
        f"{place}line {line}, column {column}: {reason}\n  {before}{after}\n  {' ' * len(before)}^"
    )
    error.line, error.column = line, column
    return error
