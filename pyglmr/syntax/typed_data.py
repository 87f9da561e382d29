"""Data on the lines after `scan()` or `read.table(stdin())`, which R's console reads as input."""

from __future__ import annotations

import re
from itertools import takewhile

from pyglmr.core.conditions import PyglmrError
from pyglmr.syntax.literals import quoted
from pyglmr.syntax.parser import parse
from pyglmr.syntax.queries import argument, function_name, is_call, text_of
from pyglmr.syntax.tree import Call, Function, Node, walk

_MAY_READ = re.compile(r"\b(scan|stdin) *\(")
_READERS = ("scan", "read.table", "read.csv", "read.csv2", "read.delim", "read.delim2")
# With these, the reading may stop before the blank line.
_LIMITS = ("n", "nmax", "nlines", "nrows")


def quote_typed_data(text: str) -> str:
    """The script, with such data as the `text` of the call that reads them. No line moves."""
    lines, at = text.split("\n"), 0
    while at < len(lines):
        data = list(takewhile(str.strip, lines[at + 1 :])) if _MAY_READ.search(lines[at]) else []
        reader = _find_reader(lines[at]) if data else None
        if reader and _read_statements("\n".join(lines[:at])) is not None:
            lines[at : at + len(data) + 1] = _give_text(lines[at], reader, data).split("\n")
            at += len(data)
        at += 1
    return "\n".join(lines)


def _read_statements(code: str) -> tuple[Node, ...] | None:
    try:
        return parse(code).statements
    except PyglmrError:
        return None


def _find_reader(line: str) -> Call | None:
    """The line's one call that reads the console up to a blank line, if it surely runs once."""
    nodes = [node for statement in _read_statements(line) or () for node in walk(statement)]
    if any(isinstance(node, Function) or is_call(node, "if", "for", "while") for node in nodes):
        return None
    readers = [node for node in nodes if isinstance(node, Call) and _reads_console(node)]
    return readers[0] if len(readers) == 1 else None


def _reads_console(node: Call) -> bool:
    if not is_call(node, *_READERS) or any(argument(node, name) for name in ("text", *_LIMITS)):
        return False
    match [one.value for one in node.arguments if one.name in (None, "file")]:
        case []:
            return is_call(node, "scan")
        case [file]:
            return is_call(file, "stdin") or text_of(file) == ""
    return False


def _give_text(line: str, reader: Call, data: list[str]) -> str:
    options = "".join(
        f"{one.name} = {line[one.value.span.start : one.value.span.end]}, "
        for one in reader.arguments
        if one.value and one.name not in (None, "file")
    )
    string = "\n".join(quoted(row)[1:-1] for row in data)
    call = f'{function_name(reader)}({options}text =\n"{string}")'
    return line[: reader.span.start] + call + line[reader.span.end :]
