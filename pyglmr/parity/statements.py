"""What the parity check needs to know of an R statement."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pyglmr.migrate.packages import is_housekeeping
from pyglmr.parity.notebooks import USUAL_SIZE, Inches, figure_size
from pyglmr.syntax import (
    Call,
    Chunk,
    Constant,
    Instruction,
    Node,
    Role,
    Script,
    Symbol,
    children,
    deparse,
    quoted,
    walk,
)
from pyglmr.syntax.queries import ASSIGNMENTS
from pyglmr.twin.path_maps import remap_path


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
    # In a notebook, that of its chunk's figures.
    figure_size: Inches = USUAL_SIZE
    # Whether it is code in a notebook's prose.
    is_inline: bool = False
    # Whether its chunk has `error=TRUE`, so that an R error in it is expected.
    may_fail: bool = False
    # Whether it stands in no chunk of the file: inline code, `params`, an included file's code.
    # A recording of format 1 has no step for it.
    is_implied: bool = False
    # As it was written, to be shown. In a notebook, `code` may wrap it in what knitr does.
    source: str = ""


def statements(script: Script, maps: Mapping[str, str]) -> list[Statement]:
    found, size = [], USUAL_SIZE
    for block in script.blocks:
        if isinstance(block, Chunk) and block.instructions:
            size = figure_size(block.options)
        found += [_statement(one, size, maps) for one in block.instructions]
    return found


def _statement(instruction: Instruction, size: Inches, maps: Mapping[str, str]) -> Statement:
    node, role = instruction.node, instruction.role
    nodes = list(walk(node))
    return Statement(
        instruction.line,
        instruction.end_line,
        _code(instruction, maps),
        frozenset(() if role is Role.HIDDEN else _targets(node)),
        frozenset(one.name for one in nodes if isinstance(one, Symbol)),
        frozenset(filter(None, (callee(one) for one in nodes if isinstance(one, Call)))),
        tuple(remap_path(string.value, maps) for string in _strings(node)),
        role is Role.KNITR or (role is Role.CODE and is_housekeeping(node)),
        node,
        size,
        is_inline=role is Role.INLINE,
        may_fail=instruction.may_fail,
        is_implied=instruction.is_implied,
        source=instruction.source,
    )


def _code(instruction: Instruction, maps: Mapping[str, str]) -> str:
    """One R expression. The functions that start with a dot are those of notebook.R."""
    node, text = instruction.node, instruction.program.text
    if instruction.role is Role.UNSETTLED:
        code = deparse(node)
    elif instruction.role is Role.HIDDEN:
        _, name, value = children(node)
        code = f".hide({quoted(deparse(name))}, {_mapped_source(value, text, maps)})"
    elif instruction.role is Role.INLINE:
        code = f".inline({{{_mapped_source(node, text, maps)}}})"
    else:
        code = _mapped_source(node, text, maps)
    return f"if ({' && '.join(instruction.guards)}) {{{code}}}" if instruction.guards else code


def _strings(node: Node) -> list[Constant]:
    return [one for one in walk(node) if isinstance(one, Constant) and isinstance(one.value, str)]


def _mapped_source(node: Node, text: str, maps: Mapping[str, str]) -> str:
    pieces, position = [], node.span.start
    for string in sorted(_strings(node) if maps else (), key=lambda one: one.span):
        if (mapped_text := remap_path(string.value, maps)) != string.value:
            pieces += [text[position : string.span.start], quoted(mapped_text)]
            position = string.span.end
    return "".join(pieces) + text[position : node.span.end]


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
