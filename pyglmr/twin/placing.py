"""Which statements each cell of a twin stands for, now that the script may have changed.

A cell is found by its stamp. Those whose statements changed share what lies between the others.
A wrong guess can raise a false alarm but hides nothing, since every statement is still compared.
"""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Sequence
from pathlib import Path

from pyglmr.core.conditions import PyglmrError
from pyglmr.syntax import Instruction, Role
from pyglmr.twin.format import Cell, Twin
from pyglmr.twin.stamps import digest_statement, find_runs, stamp_statements

_WORD = re.compile(r"[^\W_]+")
# A statement goes to a changed cell only if the cell holds more than this share of its words.
_LEAST_SHARE = 0.3
# The most pairs of a cell and a statement that are weighed. Beyond, markers go by their lines.
_MOST_PAIRS = 10_000_000


def place_cells(twin: Twin, instructions: Sequence[Instruction], path: Path) -> list[range]:
    """For each cell, the positions of its statements. They follow one another, and may be none."""
    cells = [cell for cell in twin.cells if cell.r_lines]
    lines = [one.line for one in instructions]
    spans = [_name_statements(cell, lines) for cell in cells]
    is_stamped = any(cell.r_stamp for cell in cells)
    if is_stamped:
        _check_turns([cell for cell in cells if cell.r_stamp], path)
    else:
        _check_turns([cell for cell, span in zip(cells, spans, strict=True) if span], path, lines)
    # A twin that was written by hand may name lines loosely, and is taken at its word.
    # One of the first release has no stamp either, and no cell for inline code.
    in_chunks = [one.line for one in instructions if one.role is not Role.INLINE]
    has_moved = not any(_fit_lines(cells, named, 0) for named in (lines, in_chunks))
    may_follow = is_stamped or (twin.origin and has_moved)
    if may_follow and len(cells) * len(lines) <= _MOST_PAIRS:
        spans = _follow(cells, instructions, spans)
    found = iter(spans)
    return [next(found) if cell.r_lines else range(0) for cell in twin.cells]


def _name_statements(cell: Cell, lines: Sequence[int], shift: int = 0) -> range:
    ends = (cell.r_lines.start + shift, cell.r_lines.stop + shift)
    return range(*(bisect.bisect_left(lines, end) for end in ends))


def _check_turns(cells: Sequence[Cell], path: Path, lines: Sequence[int] = ()) -> None:
    """Given the statements' lines, two markers may overlap where no statement starts."""
    for before, cell in itertools.pairwise(cells):
        first = lines[_name_statements(cell, lines).start] if lines else cell.r_lines.start
        if first < before.r_lines.stop:
            raise PyglmrError(
                f"{path}, line {cell.line}: this cell names R line {first}, "
                "out of turn; markers follow the script's order, and name each line once"
            )


def _fit_lines(cells: Sequence[Cell], lines: Sequence[int], shift: int) -> bool:
    """Whether each marker names statements by their first lines, up to the last statement."""
    ends = {end + shift for cell in cells for end in (cell.r_lines[0], cell.r_lines[-1])}
    return ends <= set(lines) and max(ends, default=0) == max(lines, default=0)


def _follow(
    cells: list[Cell], instructions: Sequence[Instruction], named: list[range]
) -> list[range]:
    lines = [one.line for one in instructions]
    digests = [digest_statement(one.node) for one in instructions]
    stamps = [stamp_statements(digests[span.start : span.stop]) for span in named]
    if stamps == [cell.r_stamp for cell in cells]:
        return named
    anchors = _find_anchors(cells, digests, lines)
    spans: list[range] = []
    start = shift = 0
    for at, anchor in [*anchors.items(), (len(cells), range(len(lines), len(lines)))]:
        loose, free = cells[len(spans) : at], range(start, anchor.start)
        if spans and not loose:
            # A cell that was merged with the next by hand names more lines than it has stamped.
            last = cells[at - 1]
            moved = lines[spans[-1].start] - last.r_lines.start
            stop = min(_name_statements(last, lines, moved).stop, anchor.start)
            spans[-1] = range(spans[-1].start, max(stop, spans[-1].stop))
        spans += _share_out(loose, instructions, free, shift)
        if anchor:
            spans.append(anchor)
            start, shift = anchor.stop, lines[anchor[-1]] - cells[at].r_lines[-1]
    return spans


def _find_anchors(cells: list[Cell], digests: list[bytes], lines: list[int]) -> dict[int, range]:
    """As many cells as can keep their order, each with its statements, by the cell's position."""
    runs: dict[str, list[range]] = {cell.r_stamp: [] for cell in cells if cell.r_stamp}
    for stamp, run in find_runs(digests, runs):
        runs[stamp].append(run)
    # Among the first n statements, the best chain: its length, how little it moved, its last link.
    best = [(0, 0, -1)] * (len(lines) + 1)
    links: list[tuple[int, range, int]] = []
    for at, cell in enumerate(cells):
        offers = []
        for run in runs.get(cell.r_stamp, ()):
            shift = lines[run.start] - cell.r_lines.start
            if not _is_split(cells[at + 1 : at + 2], lines[run[-1]] - shift):
                count, stillness, link = best[run.start]
                offers.append((run.stop, (count + 1, stillness - abs(shift), len(links))))
                links.append((at, run, link))
        for stop, offer in offers:
            best[stop] = max(best[stop], offer)
        if offers:
            best = list(itertools.accumulate(best, max))
    anchors, link = {}, best[-1][2]
    while link >= 0:
        at, anchors[at], link = links[link]
    return dict(reversed(anchors.items()))


def _is_split(following: list[Cell], last_line: int) -> bool:
    """Whether a marker written by hand takes the last statements of the cell before it."""
    return any(not cell.r_stamp and cell.r_lines.start <= last_line for cell in following)


def _share_out(
    cells: list[Cell], instructions: Sequence[Instruction], free: range, shift: int
) -> list[range]:
    """Give changed cells the statements between two others, by their lines if those still fit."""
    if not cells:
        return []
    statements = instructions[free.start : free.stop]
    lines = [one.line for one in statements]
    spans = [_name_statements(cell, lines, shift) for cell in cells]
    if not _fit_lines(cells, lines, shift) or sum(map(len, spans)) != len(lines):
        spans = _match_words(cells, statements)
    return [range(free.start + span.start, free.start + span.stop) for span in spans]


def _match_words(cells: list[Cell], statements: Sequence[Instruction]) -> list[range]:
    """Share out statements in their order, so that cells hold as many of their words as can be."""
    held = [set(_WORD.findall(cell.body.lower())) for cell in cells]
    # totals[s][c] is the best score of the first s statements in the first c cells.
    totals = [[0.0] * (len(cells) + 1)]
    gains = []
    for statement in statements:
        words = set(_WORD.findall(statement.source.lower()))
        gains.append([len(words & one) / max(len(words), 1) - _LEAST_SHARE for one in held])
        scores = (
            total + max(gain, 0) for total, gain in zip(totals[-1][1:], gains[-1], strict=True)
        )
        totals.append([0.0, *itertools.accumulate(scores, max)])
    spans, count = [range(0)] * len(cells), len(cells)
    for at in reversed(range(len(statements))):
        while count > 1 and totals[at + 1][count] == totals[at + 1][count - 1]:
            count -= 1
        if gains[at][count - 1] > 0:
            spans[count - 1] = range(at, spans[count - 1].stop or at + 1)
    return spans
