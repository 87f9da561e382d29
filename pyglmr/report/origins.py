"""Whether each cell's Python was generated or written by hand."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from enum import Enum, auto

from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.migrate import migrate
from pyglmr.parity.cases import Case
from pyglmr.parity.outcomes import Comparison
from pyglmr.parity.pairing import pair_cells
from pyglmr.twin.format import Cell, read_twin


class Origin(Enum):
    GENERATED = auto()
    BY_HAND = auto()
    # The script cannot be migrated here, so there is nothing to tell by.
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class _Code:
    # The positions of the R statements that it stands for.
    span: range
    # Without comments, and in one layout.
    text: str


def find_origins(comparison: Comparison) -> dict[Cell, Origin]:
    """The origin of each cell that holds code.

    A cell is generated if `migrate` writes the same code for the same R statements today.
    """
    if comparison.is_port:
        return {one.cell: Origin.BY_HAND for one in comparison.outcomes if one.cell}
    cells = _read_cells(comparison.twin_source, comparison.case)
    if comparison.in_memory:
        return dict.fromkeys(cells, Origin.GENERATED)
    try:
        own = list(_read_cells(_migrate_again(comparison), comparison.case).values())
    except (PyglmrError, Unsupported):
        return dict.fromkeys(cells, Origin.UNKNOWN)
    return {
        cell: Origin.GENERATED if _is_among(code, own) else Origin.BY_HAND
        for cell, code in cells.items()
    }


def _migrate_again(comparison: Comparison) -> str:
    """What `migrate` writes, under the options that the twin shows it was given."""
    case, source = comparison.case, comparison.twin_source
    return migrate(
        case.script,
        strict_r="r.options(strict_r=True)" in source,
        sample_kind=comparison.recording.sample_kind,
        maps=dict(case.maps),
    ).code


def _read_cells(source: str, case: Case) -> dict[Cell, _Code]:
    return {
        cell: _Code(range(span.start, span.stop), text)
        for cell, span in pair_cells(case, read_twin(source))
        if cell and (text := _normalise(cell.code))
    }


def _normalise(code: str) -> str:
    try:
        return "\n".join(map(ast.unparse, ast.parse(code).body))
    except (SyntaxError, ValueError, RecursionError):
        return code


def _is_among(code: _Code, own: list[_Code]) -> bool:
    if same := [one for one in own if one.span == code.span]:
        return code in same
    # The cells are cut elsewhere, so this one need only be a stretch of those that it overlaps.
    start, stop = code.span.start, code.span.stop
    near = (one.text for one in own if one.span.start < stop and start < one.span.stop)
    return f"\n{code.text}\n" in "\n".join(["", *near, ""])
