"""What the parity check needs to know of an R statement."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from pyglmr.migrate import mapped
from pyglmr.migrate.analysis import ASSIGNMENTS
from pyglmr.migrate.packages import is_housekeeping
from pyglmr.parity.notebooks import INLINE, USUAL_SIZE, Inches, figure_size, with_options
from pyglmr.syntax import Call, Constant, Node, Prose, Script, Symbol, children, quoted, walk


@dataclass(frozen=True, slots=True)
class Statement:
    line: int
    end_line: int
    # With `--map` applied.
    code: str
    targets: frozenset[str]
    # Every name in it, and the names of the functions that it calls.
    symbols: frozenset[str]
    calls: frozenset[str]
    strings: tuple[str, ...]
    # Whether it only loads packages or sets up knitr, which a twin has no need of.
    is_housekeeping: bool
    tree: Node = field(compare=False, repr=False)
    # In a notebook: its chunk's figures, and the R code in the prose up to the next statement.
    figure_size: Inches = USUAL_SIZE
    inline: tuple[str, ...] = ()
    # Whether it is code in a notebook's prose.
    is_inline: bool = False
    # Whether its chunk has `error=TRUE`, so that an R error in it is expected.
    may_fail: bool = False
    # Whether it stands in no chunk of the file: inline code, `params`, an included file's code.
    # A recording of format 1 has no step for it.
    is_implied: bool = False


def statements(script: Script, maps: Mapping[str, str]) -> list[Statement]:
    found = [_statement(script, node, maps) for node in script.statements]
    lines = [statement.line for statement in found]
    for block, options in with_options(script):
        first, end = bisect_left(lines, block.line), bisect_right(lines, block.end_line)
        if isinstance(block, Prose) and first:
            inline = (*found[first - 1].inline, *INLINE.findall(block.text))
            found[first - 1] = replace(found[first - 1], inline=inline)
        elif options:
            size, may_fail = figure_size(options), options.get("error") in (True, "T")
            found[first:end] = [
                replace(one, figure_size=size, may_fail=may_fail) for one in found[first:end]
            ]
    return found


def remapped(text: str, maps: Mapping[str, str]) -> str:
    """A string of either side, under `--map`. One that `migrate` has mapped already stays."""
    if not maps or any(text.startswith(new) and new.startswith(old) for old, new in maps.items()):
        return text
    return mapped(text, dict(maps))


def _statement(script: Script, node: Node, maps: Mapping[str, str]) -> Statement:
    nodes = list(walk(node))
    strings = [one for one in nodes if isinstance(one, Constant) and isinstance(one.value, str)]
    pieces, position = [], node.span.start
    for string in sorted(strings, key=lambda one: one.span):
        if (text := remapped(string.value, maps)) != string.value:
            pieces += [script.program.text[position : string.span.start], quoted(text)]
            position = string.span.end
    return Statement(
        node.span.line,
        node.span.end_line,
        "".join(pieces) + script.program.text[position : node.span.end],
        frozenset(_targets(node)),
        frozenset(one.name for one in nodes if isinstance(one, Symbol)),
        frozenset(filter(None, (callee(one) for one in nodes if isinstance(one, Call)))),
        tuple(remapped(string.value, maps) for string in strings),
        is_housekeeping(node),
        node,
    )


def callee(call: Call) -> str | None:
    function = call.function
    if isinstance(function, Call) and function.name in ("::", ":::"):
        function = function.operands[-1]
    return function.name if isinstance(function, Symbol) else None


def _targets(statement: Node) -> Iterator[str]:
    """The variables that it assigns, outside the functions that it defines or calls."""
    pending = [statement]
    while pending:
        node = pending.pop()
        if not isinstance(node, Call):
            continue
        if node.name in ASSIGNMENTS:
            target = node.operands[0]
            while isinstance(target, Call) and target.operands:
                target = target.operands[0]
            if isinstance(target, Symbol):
                yield target.name
        if node.name in (*ASSIGNMENTS, "{", "(", "if", "for", "while", "repeat"):
            pending.extend(children(node))
