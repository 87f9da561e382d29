"""Where a plain R script says that it expects an error: after knitr's line `#+ error=TRUE`."""

from __future__ import annotations

import bisect
import re
from dataclasses import replace

from pyglmr.parity.statements import Statement
from pyglmr.syntax import Script

# As for `knitr::spin`, a chunk ends at the next line of options or of prose.
_CHUNK_START = re.compile(r"#+[+']")
_EXPECTS_ERRORS = re.compile(r"#+\+(?:.*[ ,])?error *= *T(?:RUE)?\b.*")


def mark_expected_failures(script: Script, statements: list[Statement]) -> list[Statement]:
    lines = enumerate(script.program.text.split("\n"), 1)
    chunks = {number: line for number, line in lines if _CHUNK_START.match(line)}
    starts = list(chunks)
    marked = []
    for statement in statements:
        before = bisect.bisect_left(starts, statement.line)
        is_expected = before and _EXPECTS_ERRORS.fullmatch(chunks[starts[before - 1]])
        marked.append(replace(statement, may_fail=True) if is_expected else statement)
    return marked
