"""A twin's set-up over time: the options that it remembers, and what an update adds to it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from pyglmr.twin.format import HEADING, read_declarations

_OPTIONS = re.compile(r"^# pyglmr: options: (.*)$", re.M)
_ASSIGNMENT = re.compile(r"^(\w+) = ", re.M)


def write_options(options: Mapping[str, object]) -> list[str]:
    """The comment that names the options of `migrate` that were given. It holds no path."""
    given = {name: value for name, value in sorted(options.items()) if value}
    items = [f"{name}={held}" if isinstance(held, str) else name for name, held in given.items()]
    return [f"# pyglmr: options: {', '.join(items)}"] if items else []


def read_options(set_up: str) -> dict[str, str | bool]:
    found = _OPTIONS.search(set_up)
    pairs = (item.strip().partition("=") for item in found[1].split(",")) if found else ()
    return {name: value or True for name, _, value in pairs}


def is_whole_twin(path: Path) -> bool:
    """Whether the twin exists, and is not a module that other twins import."""
    return path.exists() and "module" not in read_options(path.read_text("utf-8", errors="replace"))


def merge_set_up(edited: str, fresh: str) -> str:
    """A set-up that was edited by hand, with what the new one has and it lacks."""
    heading, *others = fresh.strip("\n").split("\n")
    text = _OPTIONS.sub("", edited) if _OPTIONS.search(fresh) else edited
    lines = text.rstrip("\n").split("\n") if text.strip() else []
    at = next((at for at, line in enumerate(lines) if HEADING.match(line)), None)
    if at is not None:
        lines[at] = heading
    elif not lines or not lines[0].startswith("#!"):
        lines.insert(0, heading)
    # ruff may have spread a statement over several lines.
    statements = re.split(r"\n(?![ )\]])", "\n".join(others))
    for statement in filter(str.strip, statements):
        if _is_present(statement, text):
            continue
        if statement.startswith("import "):
            imports = (at for at, line in enumerate(lines) if line.startswith("import "))
            lines.insert(next(imports, len(lines)), statement)
        else:
            lines.append(statement)
    return "\n".join([*lines, ""])


def _is_present(statement: str, text: str) -> bool:
    if found := _ASSIGNMENT.match(statement):
        return found[1] in _ASSIGNMENT.findall(text)
    if declared := read_declarations(statement):
        return declared.keys() <= read_declarations(text).keys()
    return any(line.partition("  #")[0].strip() == statement for line in text.split("\n"))
