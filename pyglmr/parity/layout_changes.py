"""A recording outlasts changes to its script's comments, layout and prose, which R never sees."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from pyglmr.core.conditions import PyglmrError
from pyglmr.parity.files.view import path_from
from pyglmr.parity.recording import Recording, file_digest
from pyglmr.parity.statements import Statement
from pyglmr.syntax import Call, Script, read_script, walk
from pyglmr.syntax.queries import is_call, text_of
from pyglmr.twin.stamps import digest_statement

# With this option, R keeps the text of functions, comments and all.
_KEEPS_TEXT = "keep.source"


def digest_code(script: Script, statements: Sequence[Statement]) -> str:
    """SHA-256 of all that R is given of a script; empty if R may see the script's layout."""
    digest = hashlib.sha256()
    for instruction, statement in zip(script.instructions, statements, strict=True):
        if _KEEPS_TEXT in statement.code:
            return ""
        manner = (instruction.role.name, instruction.guards, statement.figure_size)
        digest.update(digest_statement(instruction.node) + repr(manner).encode())
    for name, sourced in _read_sourced(script).items():
        digest.update(ascii(name).encode() + b"".join(map(digest_statement, sourced.statements)))
    return digest.hexdigest()


def _read_sourced(script: Script) -> dict[str, Script]:
    """By path from its folder, the scripts that it names only to run them, with no option."""
    nodes = [node for statement in script.statements for node in walk(statement)]
    calls = (node for node in nodes if isinstance(node, Call) and is_call(node, "source"))
    sourced = Counter(text_of(call.operands[0]) for call in calls if len(call.operands) == 1)
    named, folder = Counter(map(text_of, nodes)), script.path.absolute().parent
    found = {}
    for name in (name for name, count in sourced.items() if name and count == named[name]):
        with suppress(PyglmrError, ValueError):
            if name.lower().endswith(".r"):
                found[path_from(folder, folder / name)] = read_script(folder / name)
    return {name: one for name, one in found.items() if _KEEPS_TEXT not in one.program.text}


def follow_layout(recording: Recording, script: Script, statements: Sequence[Statement]) -> None:
    """If the script's statements are those that were recorded, give the steps their new lines."""
    is_same = recording.code and recording.code == digest_code(script, statements)
    if is_same and len(recording.steps) == len(statements):
        recording.script = file_digest(script.path)
        for name, sourced in _read_sourced(script).items():
            if name in recording.inputs:
                recording.inputs[name] = file_digest(sourced.path)
        for step, statement in zip(recording.steps, statements, strict=True):
            step.line = statement.line
