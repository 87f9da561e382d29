"""The twin as a whole: its set-up, its cells and its prose."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from types import CodeType

from pyglmr.core.conditions import PyglmrError
from pyglmr.migrate.analysis import assigned
from pyglmr.migrate.code import Untranslatable, comment
from pyglmr.migrate.kinds import Shape
from pyglmr.migrate.translator import Findings, Translator, Use
from pyglmr.syntax import PROSE_MARKER, Node, Prose, Script, declaration, heading, marker

_IMPORTS = {"np": "import numpy as np", "p9": "import plotnine as p9"}
_LINE_LENGTH = 100


@dataclass(slots=True)
class Translated:
    """One top-level statement."""

    node: Node
    lines: list[str]
    findings: Findings
    modules: set[str]
    # It needs a cell to itself: its verdict must not spread to its neighbours.
    alone: bool = False
    # It prints, draws or fits, and so ends its cell.
    closes: bool = False


def translate(t: Translator, node: Node) -> Translated:
    t.begin(node)
    restart = t.checkpoint()
    try:
        t.statement(node, Use.SHOW)
        modules = _modules(compile("\n".join(t.lines), "twin", "exec", dont_inherit=True))
    except (RecursionError, SyntaxError, MemoryError) as error:
        restart()
        reason = getattr(error, "msg", "it is too deeply nested")
        t.lines += t.comments.before(node.span.end)
        t.refuse(node, Use.SHOW, Untranslatable(f"Python cannot express it: {reason}"))
        modules = set()
    found, changed = t.findings, assigned(node)
    fits = any(kind and kind.shape is Shape.RESULT for kind in map(t.kind_of, changed))
    is_idle = all(line.startswith("#") for line in t.lines if line)
    alone = bool(found.gaps) or found.needs_gap or not found.comparable
    closes = not is_idle and (fits or not changed or t.lines[-1].startswith(" "))
    return Translated(node, t.lines, found, modules, alone, closes)


def _modules(code: CodeType) -> set[str]:
    inner = (_modules(held) for held in code.co_consts if isinstance(held, CodeType))
    return (_IMPORTS.keys() & code.co_names).union(*inner)


def _cells(statements: Sequence[Translated]) -> Iterator[list[str]]:
    """A cell is a run of assignments and the statement that shows their result."""
    start = 0
    for end, (current, following) in enumerate(
        zip(statements, [*statements[1:], None], strict=False), 1
    ):
        if following:
            distance = following.node.span.line - current.node.span.end_line
            is_break = distance > 1 or current.closes or current.alone or following.alone
            if following.node.span.line == current.node.span.line or not is_break:
                continue
        group, start = statements[start:end], end
        head = marker(group[0].node.span.line, group[-1].node.span.line)
        yield [head, *(line for one in group for line in one.lines)]


def _prose(text: str) -> list[str]:
    return [PROSE_MARKER, *(comment(f"# {line}") for line in text.strip("\n").split("\n"))]


def body(t: Translator, script: Script) -> tuple[list[list[str]], list[Translated]]:
    """The lines of each cell, in the order of the script, and what each statement gave."""
    waiting = list(reversed(script.statements))
    line_ends = [0, *accumulate(len(line) + 1 for line in script.program.text.split("\n"))]
    # For each block, its statements and then a cell of text. Either may be empty.
    parts: list[tuple[list[Translated], list[str]]] = []
    if script.header:
        parts.append(([], _prose(script.header)))
    for block in script.blocks:
        if isinstance(block, Prose):
            parts.append(([], _prose(block.text)))
        elif not block.evaluated:
            parts.append(([], _prose(f"```r\n{block.text}\n```")))
        else:
            chunk = []
            while waiting and waiting[-1].span.line <= block.end_line:
                chunk.append(translate(t, waiting.pop()))
            last_comments = t.comments.before(line_ends[block.end_line])
            parts.append((chunk, last_comments and ["# %%", *last_comments]))
    # Only now are the cells of `attach` whole.
    cells = [cell for chunk, text in parts for cell in (*_cells(chunk), text) if cell]
    return cells, [statement for chunk, _ in parts for statement in chunk]


def setup(
    t: Translator, script: Script, done: Sequence[Translated], settings: Sequence[str]
) -> list[str]:
    used = {module for one in done for module in one.modules}
    imports = [line for module, line in _IMPORTS.items() if module in used]
    lines = [
        comment(heading(script.path.name)),
        *imports,
        *[""] * bool(imports),
    ]
    lines += ["import pyglmr as r", ""]
    lines += [declaration(*pair) for pair in t.names.declared.items() if pair[0].isprintable()]
    return [*lines, *settings, *(f"{name} = {code}" for name, code in t.surroundings.setup.items())]


def formatted(t: Translator, cells: Sequence[Sequence[str]]) -> str:
    """The twin's text, laid out by ruff."""
    source = t.readings.checked("\n\n".join("\n".join(cell).strip("\n") for cell in cells))
    # With -P, no file of the working directory is taken for one of Python's modules.
    ruff = [sys.executable, "-P", "-m", "ruff"]
    command = [*ruff, "format", "--isolated", f"--line-length={_LINE_LENGTH}", "-"]
    done = subprocess.run(command, input=source.encode(), capture_output=True)
    if done.returncode:
        raise PyglmrError(f"ruff could not format the twin: {done.stderr.decode().strip()}")
    return done.stdout.decode()
