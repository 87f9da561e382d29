"""Which cell of a twin stands for which statements of its script."""

from __future__ import annotations

import tokenize
from collections.abc import Iterator
from pathlib import Path

from pyglmr.core.conditions import PyglmrError
from pyglmr.parity.cases import Case
from pyglmr.twin.documents import extract_python, is_document, read_twin_text
from pyglmr.twin.format import Cell, Twin
from pyglmr.twin.placing import place_cells


def twin_source(path: Path) -> str:
    """The twin's Python code. That of a document keeps the document's line numbers."""
    if is_document(path):
        return extract_python(read_twin_text(path), path.name)
    try:
        with tokenize.open(path) as file:
            return file.read()
    except (SyntaxError, UnicodeDecodeError):
        raise PyglmrError(f"the twin '{path}' is not in UTF-8, as Python requires") from None


def pair_cells(case: Case, twin: Twin) -> Iterator[tuple[Cell | None, slice]]:
    """Each cell with the statements that it names, and each statement that no cell names."""
    done = 0
    spans = place_cells(twin, case.parsed.instructions, case.twin_path)
    for cell, span in zip(twin.cells, spans, strict=True):
        if span:
            if span.start < done:
                raise PyglmrError(f"{case.twin_path}, line {cell.line}: this cell is out of turn")
            yield from ((None, slice(at, at + 1)) for at in range(done, span.start))
            done = span.stop
        yield cell, slice(span.start, span.stop)
    yield from ((None, slice(at, at + 1)) for at in range(done, len(case.statements)))
