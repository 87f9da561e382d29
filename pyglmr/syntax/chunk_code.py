"""The statements of a chunk, of the code in prose, and of what knitr does between them."""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyglmr.syntax.blocks import UNSETTLED, Instruction, Role
from pyglmr.syntax.chunk_options import Unsettled
from pyglmr.syntax.literals import constant
from pyglmr.syntax.markdown import Line, join_lines
from pyglmr.syntax.parser import Program, RSyntaxError, parse
from pyglmr.syntax.queries import is_call
from pyglmr.syntax.tree import Node, Span, call


def make_implied_statement(code: str, at: int, role: Role = Role.CODE) -> Instruction:
    """A statement that the notebook's line `at` asks for without holding it."""
    program = parse(code, first_line=at)
    return Instruction(program.statements[0], program, at, at, role, is_implied=True)


def make_failing_statement(reason: str, source: str, at: int) -> Instruction:
    """A statement that fails in R and is a gap in the twin. `source` is shown for it."""
    node = replace(
        call(UNSETTLED, constant(reason.partition("\n")[0])), span=Span(0, len(source), at, at)
    )
    return Instruction(node, Program(source, (node,), ()), at, at, Role.UNSETTLED, is_implied=True)


def parse_lines(code: Sequence[Line], fence: Line, may_fail: bool) -> Program:
    first = code[0] if code else fence
    is_one_stretch = all(
        (line.file, line.number) == (first.file, number)
        for number, line in enumerate(code, first.number)
    )
    try:
        if is_one_stretch:
            return parse(join_lines(code), first.file, first.number)
        return parse(join_lines(code), f"{fence.place}: in the chunk with what it pulls in")
    except RSyntaxError as error:
        if may_fail:
            raise Unsettled(str(error)) from None
        raise


def _line_index(program: Program, offset: int) -> int:
    return program.text.count("\n", 0, offset)


def chunk_instructions(code: Sequence[Line], program: Program, may_fail: bool) -> list[Instruction]:
    ends = list(itertools.accumulate(len(line.text) + 1 for line in code))
    instructions = []
    for node in program.statements:
        first, last = (code[bisect.bisect(ends, at)] for at in (node.span.start, node.span.end - 1))
        instructions.append(
            Instruction(
                node,
                program,
                first.at,
                last.at,
                is_implied=first.is_pulled,
                may_fail=may_fail,
                origin=first.place if first.is_pulled else "",
            )
        )
    return instructions


def pick_statements(
    instructions: list[Instruction], program: Program, positions: Sequence[float]
) -> list[Instruction]:
    """The statements that `eval = c(1, 3)` runs.

    knitr counts an empty line or a comment as one, and so too the statements that share a line.
    """
    if min(positions) < 0 < max(positions):
        raise Unsettled("`eval` mixes positive and negative numbers")
    is_excluding, listed = min(positions) < 0, {abs(position) // 1 for position in positions}
    kept, count, last_line = [], 0, -1
    for instruction in instructions:
        span = instruction.node.span
        count += _line_index(program, span.start) - last_line
        last_line = _line_index(program, span.end)
        if (count in listed) != is_excluding:
            kept.append(instruction)
    return kept


def inline_instructions(lines: Sequence[Line], pattern: re.Pattern[str]) -> Iterator[Instruction]:
    ends = list(itertools.accumulate(len(line.text) + 1 for line in lines))
    for found in pattern.finditer(join_lines(lines)):
        code = found[found.lastindex or 0]
        first, last = (lines[bisect.bisect(ends, at)] for at in (found.start(), found.end() - 1))
        origin = first.place if first.is_pulled else ""
        try:
            program = parse(code, first.file, first.number)
        except RSyntaxError as error:
            yield replace(make_failing_statement(str(error), code, first.at), origin=origin)
            continue
        if len(program.statements) != 1:
            program = parse(f"{{{code}\n}}", first.file, first.number)
        node = program.statements[0]
        yield Instruction(
            node,
            program,
            first.at,
            last.at,
            Role.INLINE,
            is_implied=True,
            origin=origin,
            extent=found.span(),
        )


def apply_inline_hook(instruction: Instruction, hook: str) -> Instruction:
    """Inline code whose value goes through the function `hook`. knitr spares an invisible one."""
    node = instruction.node
    if not hook or instruction.role is not Role.INLINE or is_call(node, "<-", "=", "invisible"):
        return instruction
    if is_call(node, "{", "if", "for", "cat", "print", "library", "set.seed", "options"):
        reason = "only R can tell whether the hook `inline` is given this value"
        return make_failing_statement(reason, instruction.source, instruction.line)
    program = parse(f'paste(({hook})({instruction.source}), collapse = "")')
    return replace(instruction, node=program.statements[0], program=program)


def replace_exits(instruction: Instruction, calls: Sequence[Node], flag: str) -> Instruction:
    """The statement, in which each of `calls` makes the variable `flag` false."""
    text, span = instruction.program.text, instruction.node.span
    pieces, position = [], span.start
    for exit_call in sorted(calls, key=lambda one: one.span):
        pieces += [text[position : exit_call.span.start], f"{{{flag} <- FALSE}}"]
        position = exit_call.span.end
    program = parse("".join([*pieces, text[position : span.end]]), first_line=span.line)
    return replace(instruction, node=program.statements[0], program=program)
