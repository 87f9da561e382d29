"""`migrate --bridge --check`: a twin that leaves in R whatever must be there for it to verify.

The translator knows what it cannot translate. Only running both sides shows a translation whose
result is not R's.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from pyglmr.core.departures import DEPARTURES
from pyglmr.migrate.writing import WrittenTwin
from pyglmr.parity.cases import Case
from pyglmr.parity.compare.judge import find_names_read, list_names_changed
from pyglmr.parity.outcomes import CellOutcome, Comparison, Verdict
from pyglmr.parity.recording import Recording
from pyglmr.parity.verification import obtain_recording, verify, verify_translation

# Each trial runs the whole twin.
MAX_TRIALS = 10
# By a cell's line, the latest cells before it that assign what it reads.
Sources = dict[int, list[CellOutcome]]


@dataclass(frozen=True, slots=True)
class _Move:
    """Why a statement was moved to R: the line that differed, and the words for the user."""

    for_line: int
    reason: str


def write_checked_twin(
    case: Case, write: Callable[..., WrittenTwin]
) -> tuple[WrittenTwin, Comparison]:
    """The twin, and what `verify` says of it. `write` is `write_twin` with the user's options."""
    case = replace(case, bridge=True)
    # R runs once, and only after `write` has found that it may write the twin.
    recording = cache(partial(obtain_recording, case))

    def check(options: Mapping[str, object]) -> dict[int, str]:
        return find_differing_lines(case, recording(), bool(options.get("strict_r")))

    written = write(case.script, twin=case.twin, check=check)
    return written, verify(replace(case, twin=written.path), recording=recording())


def find_differing_lines(case: Case, recording: Recording, strict_r: bool) -> dict[int, str]:
    """The lines to leave in R, each with its reason. One whose move mends nothing is not listed."""
    moves: dict[int, _Move] = {}
    for trial in range(1, MAX_TRIALS + 1):
        differing = {line: move.reason for line, move in moves.items()}
        comparison = verify_translation(case, recording, strict_r=strict_r, differing=differing)
        cells = [cell for cell in comparison.outcomes if cell.statements]
        more = _choose_moves(cells, moves)
        if not more or trial == MAX_TRIALS:
            break
        moves |= more
    failing = {_line(cell) for cell in cells if cell.verdict.fails}
    return {line: move.reason for line, move in moves.items() if move.for_line not in failing}


def _line(cell: CellOutcome) -> int:
    return cell.statements[0].line


def _choose_moves(cells: Sequence[CellOutcome], moved: dict[int, _Move]) -> dict[int, _Move]:
    """Move each cell that differs by itself. If it is in R already, move what it reads."""
    moves: dict[int, _Move] = {}
    sources = _find_sources(cells)
    for cell in cells:
        line = _line(cell)
        if cell.verdict not in (Verdict.DIFFERENT, Verdict.NOT_MIGRATED) or cell.r_failures:
            continue
        if _departs(cell) or any(_line(one) in moves for one in _ancestors(cell, sources)):
            continue
        if line not in moved:
            moves[line] = _Move(line, "in Python, its result is not R's")
            continue
        for source in _nearest_in_python(cell, sources, moved):
            moves[_line(source)] = _Move(line, f"line {line} needs R's own result from it")
    return moves


def _find_sources(cells: Sequence[CellOutcome]) -> Sources:
    sources: Sources = {}
    homes: dict[str, CellOutcome] = {}
    for cell in cells:
        read = sorted(find_names_read(cell))
        # A function reads its global variables when it is called.
        for name in read:
            if name in homes and _defines_function(homes[name], name):
                read += sorted(find_names_read(homes[name]).difference(read))
        sources[_line(cell)] = [homes[name] for name in read if name in homes]
        homes |= dict.fromkeys(list_names_changed(cell), cell)
    return sources


def _defines_function(cell: CellOutcome, name: str) -> bool:
    return name in cell.r.assigned and cell.r.assigned[name].text == "closure"


def _departs(cell: CellOutcome) -> bool:
    """Whether R is wrong in this cell, whose wrong result a move would bring back unannounced."""
    return any(DEPARTURES[name].changes_result for name in cell.python.departures)


def _ancestors(cell: CellOutcome, sources: Sources) -> list[CellOutcome]:
    """The cells that its result rests on, the nearest first."""
    found, seen = [cell], {_line(cell)}
    for one in found:
        found += [source for source in sources[_line(one)] if _line(source) not in seen]
        seen.update(map(_line, sources[_line(one)]))
    return found[1:]


def _nearest_in_python(
    cell: CellOutcome, sources: Sources, moved: dict[int, _Move]
) -> list[CellOutcome]:
    """The cells that may be moved, and whose results it reads directly or through moved cells."""
    through = {line: read if line in moved else [] for line, read in sources.items()}
    reached = _ancestors(cell, through)
    return [one for one in reached if _line(one) not in moved and not _departs(one)]
