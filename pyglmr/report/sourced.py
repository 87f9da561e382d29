"""The R files that a script's statements run with `source`."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from pyglmr.core.conditions import PyglmrError
from pyglmr.parity.outcomes import Comparison
from pyglmr.parity.statements import Statement, statements
from pyglmr.syntax import read_script

_SOURCING = frozenset({"source", "sys.source"})


def find_sourced(comparison: Comparison) -> dict[int, dict[str, str]]:
    """By the position of a statement, the text of each file that it is the first to source.

    The recording knows which files R read, and the statements' strings tell where. The files
    that no string names, as in a loop over a folder, go to the first statement that names none.
    """
    case = comparison.case
    included = {path.resolve() for path in case.parsed.included}
    unplaced = [
        name
        for name in comparison.recording.inputs
        if name.lower().endswith(".r") and (case.folder / name).resolve() not in included
    ]

    def follow(names: Iterable[str]) -> Iterator[tuple[str, str]]:
        for name in names:
            if name in unplaced:
                unplaced.remove(name)
                with contextlib.suppress(PyglmrError):
                    script = read_script(case.folder / name)
                    yield name, script.program.text
                    for inner in statements(script, case.maps):
                        yield from follow(_named_by(inner, unplaced))

    sourcing = {at: one for at, one in enumerate(case.statements) if one.calls & _SOURCING}
    # One that sources a file a second time names it too.
    vague = [at for at, one in sourcing.items() if not _named_by(one, unplaced)]
    found = {at: dict(follow(_named_by(one, unplaced))) for at, one in sourcing.items()}
    for at in (vague or list(sourcing))[:1]:
        found[at] |= dict(follow(list(unplaced)))
    return found


def _named_by(statement: Statement, files: list[str]) -> list[str]:
    """After a `setwd`, or in a `file.path`, a string gives only the end of a file's path."""
    found: list[str] = []
    for text in statement.strings if statement.calls & _SOURCING else ():
        path = PurePosixPath(text.replace("\\", "/"))
        exact = [name for name in files if PurePosixPath(name) == path]
        found += exact or [name for name in files if PurePosixPath(name).name == path.name]
    return found
