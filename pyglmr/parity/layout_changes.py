"""A recording outlasts changes to its script's comments, layout and prose, which R never sees."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence

from pyglmr.parity.recording import Recording, file_digest
from pyglmr.parity.statements import Statement
from pyglmr.syntax import Script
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
    return digest.hexdigest()


def follow_layout(recording: Recording, script: Script, statements: Sequence[Statement]) -> None:
    """If the script's statements are those that were recorded, give the steps their new lines."""
    is_same = recording.code and recording.code == digest_code(script, statements)
    if is_same and len(recording.steps) == len(statements):
        recording.script = file_digest(script.path)
        for step, statement in zip(recording.steps, statements, strict=True):
            step.line = statement.line
