"""Which cell of a twin stands for which statements of its script."""

from __future__ import annotations

import bisect
import tokenize
from collections.abc import Iterator
from pathlib import Path

from pyglmr.core.conditions import PyglmrError
from pyglmr.parity.cases import Case
from pyglmr.twin.format import Cell, Twin


def twin_source(path: Path) -> str:
    try:
        with tokenize.open(path) as file:
            return file.read()
    except (SyntaxError, UnicodeDecodeError):
        raise PyglmrError(f"the twin '{path}' is not in UTF-8, as Python requires") from None


def pair_cells(case: Case, twin: Twin) -> Iterator[tuple[Cell | None, slice]]:
    """Each cell with the statements that it names, and each statement that no cell names."""
    lines = [statement.line for statement in case.statements]
    done = 0
    for cell in twin.cells:
        start = bisect.bisect_left(lines, cell.r_lines.start)
        stop = bisect.bisect_left(lines, cell.r_lines.stop)
        if start < stop:
            if start < done:
                raise PyglmrError(
                    f"{case.twin_path}, line {cell.line}: this cell names R line {lines[start]}, "
                    "out of turn; markers follow the script's order, and name each line once"
                )
            yield from ((None, slice(at, at + 1)) for at in range(done, start))
            done = stop
        yield cell, slice(start, stop)
    yield from ((None, slice(at, at + 1)) for at in range(done, len(lines)))
