"""`migrate --update`: the new translation of a script, with the cells that were edited by hand."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyglmr.core.conditions import PyglmrError
from pyglmr.syntax import Instruction
from pyglmr.twin.format import CONFLICT, PERCENT, STAMPS, Cell, Notation, read_twin, stamp_set_up
from pyglmr.twin.placing import place_cells
from pyglmr.twin.set_up import merge_set_up
from pyglmr.twin.stamps import ALPHABET, digest_statement, find_runs, stamp_statements

# The end of a marker that has lost some of its stamps' characters.
_BROKEN_STAMPS = re.compile(
    rf"R [\d -]+\([{ALPHABET}]*(?:\.[{ALPHABET}]*\)?|[{ALPHABET}]{{4}}\)?|)"
)
_KNOWN_WORDS = re.compile(r"^R\s+\d+(?:\s*-\s*\d+)?|^\[markdown\]")
_UNSTAMPED = "cells that had no stamps are kept as edited, though they may be out of date: verify"


@dataclass(slots=True)
class Update:
    text: str = ""
    rewritten: int = 0
    kept: int = 0
    conflicts: int = 0
    # What the user should look at.
    notes: list[str] = field(default_factory=list)


@dataclass(slots=True)
class _Former:
    """A cell of the twin as it stands."""

    cell: Cell
    span: range
    # The stamp of the code that it holds now.
    stamp: str

    @property
    def is_generated(self) -> bool:
        return self.stamp == self.cell.code_stamp

    @property
    def is_extra(self) -> bool:
        return not (self.cell.r_lines or self.cell.code_stamp)


class Merger:
    """Reads a twin, or refuses it. `merge` then takes a translation that is cut at `kept`.

    `is_in_step` says whether the script is known not to have changed since the twin was written,
    which a marker with no stamp cannot tell.
    """

    def __init__(
        self,
        text: str,
        path: Path,
        instructions: Sequence[Instruction],
        notation: Notation,
        is_in_step: bool,
    ) -> None:
        self.path, self.instructions, self.notation = path, instructions, notation
        self.is_in_step = is_in_step
        try:
            self.twin = read_twin(text, notation)
        except PyglmrError as error:
            raise PyglmrError(f"{path}: {error}") from None
        self._check_markers(text)
        self.digests = [digest_statement(one.node) for one in instructions]
        spans = place_cells(self.twin, instructions, path)
        self.cells = [
            _Former(cell, span, notation.stamp(cell.body))
            for cell, span in zip(self.twin.cells[1:], spans[1:], strict=True)
        ]
        self._follow_reordered()

    @property
    def kept(self) -> list[range]:
        """The runs of statements that stay whole: edited cells, and those before an extra cell."""
        following = [*self.cells[1:], None] if self.cells else []
        return [
            one.span
            for one, after in zip(self.cells, following, strict=True)
            if one.span and (not one.is_generated or (after and after.is_extra))
        ]

    @property
    def knows_script(self) -> bool:
        """Whether a stamp shows that it was written from these statements."""
        return any(map(self._has_same_statements, self.cells))

    def _check_markers(self, text: str) -> None:
        if not self.twin.origin and not any(cell.r_lines for cell in self.twin.cells):
            raise PyglmrError(f"'{self.path}' is not a twin: no marker names lines of R")
        if self.twin.origin and len(self.twin.cells) == 1 and not self._has_generated_set_up():
            raise PyglmrError(f"'{self.path}' has lost its markers")
        for number, line in enumerate(text.split("\n"), 1):
            found, stamps = self.notation.marker.fullmatch(line), STAMPS.search(line)
            title = (found and found[1]) or ""
            is_stray = stamps and stamps["r"] and not re.match(r"R\s+\d", title)
            if is_stray or (not stamps and _BROKEN_STAMPS.fullmatch(title)):
                raise PyglmrError(f"{self.path}, line {number}: this marker is damaged: {line}")

    def _has_generated_set_up(self) -> bool:
        set_up = self.twin.cells[0]
        return stamp_set_up(set_up.code, self.notation) == set_up.code_stamp

    def _has_same_statements(self, one: _Former) -> bool:
        digests = self.digests[one.span.start : one.span.stop]
        return bool(one.span) and stamp_statements(digests) == one.cell.r_stamp

    def _follow_reordered(self) -> None:
        """An edited cell goes with its statements when they have changed places with others."""
        settled = [one for one in self.cells if self._has_same_statements(one)]
        taken = {at for one in settled for at in one.span}
        edited = (one for one in self.cells if one.cell.r_stamp and not one.is_generated)
        lost = {one.cell.r_stamp: one for one in edited if not self._has_same_statements(one)}
        for stamp, run in find_runs(self.digests, list(lost)) if lost else ():
            if stamp in lost and taken.isdisjoint(run):
                lost.pop(stamp).span = run
                taken.update(run)

    def merge(self, translation: str) -> Update:
        new = read_twin(translation, self.notation)
        fresh, spans = new.cells, place_cells(new, self.instructions, self.path)
        rivals, followers, titles = self._assign(fresh, spans)
        self._check_lost_markers(fresh, spans)
        generated = {one.stamp: one.cell for one in self.cells if one.is_generated}
        update = Update()
        pieces = [self._merge_set_up(fresh[0], update)]
        for at, cell in enumerate(fresh):
            if at:
                opening = cell.code.partition("\n")[0]
                title = self.notation.marker.sub(r"\1", opening)
                pieces.append(
                    self.notation.template.format(f"{title} {titles.get(at, '')}".strip())
                )
            if at in rivals:
                pieces.append(self._merge_cell(rivals[at], cell, spans[at], update))
            elif at:
                # A cell that is still right keeps the layout that a formatter gave it.
                same = generated.get(cell.code_stamp)
                pieces.append(_end_like(same.body, cell.body) if same else cell.body)
                update.rewritten += same is None and bool(cell.r_lines)
            for one in followers.get(at, ()):
                pieces[-1] = pieces[-1] if pieces[-1].endswith("\n") else f"{pieces[-1]}\n"
                pieces.append(self._keep_apart(one, update))
        update.notes = list(dict.fromkeys(update.notes))
        update.text = "\n".join(pieces).rstrip("\n") + "\n"
        return update

    def _assign(
        self, fresh: Sequence[Cell], spans: Sequence[range]
    ) -> tuple[dict[int, list[_Former]], dict[int, list[_Former]], dict[int, str]]:
        """By new cell: the edited cells that it replaces, those that follow it, and its title."""
        homes = {position: at for at, span in enumerate(spans) for position in span}
        known = {one.cell.code_stamp or one.stamp for one in self.cells}
        rivals: dict[int, list[_Former]] = {}
        followers: dict[int, list[_Former]] = {}
        titles: dict[int, str] = {}
        last = 0
        for one in self.cells:
            home = homes[one.span.start] if one.span else self._find_text(one, fresh, last, known)
            if home is None:
                if not one.is_generated:
                    followers.setdefault(last, []).append(one)
                continue
            if title := self._read_title(one.cell):
                titles[home] = f"{titles.get(home, '')} {title}".strip()
            if not one.is_generated and one.stamp != fresh[home].code_stamp:
                rivals.setdefault(home, []).append(one)
            last = homes[one.span[-1]] if one.span else home
        return rivals, followers, titles

    def _find_text(
        self, one: _Former, fresh: Sequence[Cell], last: int, known: set[str]
    ) -> int | None:
        """The new cell for prose or comments: the same text, or else a new one in its place."""
        if one.cell.r_lines:
            return None
        texts = [at for at in range(1, len(fresh)) if not fresh[at].r_lines]
        same = [at for at in texts if fresh[at].code_stamp in (one.cell.code_stamp, one.stamp)]
        if same:
            return next((at for at in same if at > last), same[-1])
        is_new = last + 1 in texts and fresh[last + 1].code_stamp not in known
        return last + 1 if is_new and not one.is_extra else None

    def _read_title(self, cell: Cell) -> str:
        """The words that were added to its marker by hand."""
        title = self.notation.marker.sub(r"\1", cell.code.partition("\n")[0])
        return _KNOWN_WORDS.sub("", STAMPS.sub("", f" {title}").strip()).strip()

    def _check_lost_markers(self, fresh: Sequence[Cell], spans: Sequence[range]) -> None:
        """Once a marker is deleted, its code passes for an edit of the cell above."""
        sure = (one for one in self.cells if self._has_same_statements(one) or not one.is_generated)
        claimed = {at for one in sure for at in one.span}
        holders = {-1: self.twin.cells[0]} | {
            one.span[-1]: one.cell for one in self.cells if one.span and not one.is_generated
        }
        for above, cell, span in zip(fresh, fresh[1:], spans[1:], strict=False):
            holder = holders.get(span.start - 1) if span and claimed.isdisjoint(span) else None
            code = list(filter(str.strip, cell.body.split("\n")))
            if not holder or not code or code[-1] in above.code.split("\n"):
                continue
            if "\n".join(["", *code, ""]) in re.sub(r"\n+", "\n", f"{holder.code}\n"):
                raise PyglmrError(
                    f"{self.path}, line {holder.line}: this cell also holds the code of R line "
                    f"{cell.r_lines.start}, whose marker is missing; add the marker, or delete "
                    "that code"
                )

    def _merge_set_up(self, fresh: Cell, update: Update) -> str:
        former = self.twin.cells[0]
        if self._has_generated_set_up():
            return former.code if former.code_stamp == fresh.code_stamp else fresh.code
        if self.notation is PERCENT:
            return merge_set_up(former.code, fresh.code)
        if former.code_stamp == fresh.code_stamp:
            return former.code
        update.conflicts += 1
        # Whichever version is kept, it must bear the new stamp.
        edited = former.code.replace(f"({former.code_stamp})", f"({fresh.code_stamp})", 1)
        return _show_both([edited], fresh.code)

    def _merge_cell(self, rivals: list[_Former], fresh: Cell, span: range, update: Update) -> str:
        one = rivals[0]
        is_whole = len(rivals) == 1 and one.span == span
        is_in_step = self.is_in_step and bool(span) and fresh.r_lines[0] in one.cell.r_lines
        is_unchanged = self._has_same_statements(one) if one.cell.r_stamp else is_in_step
        is_same_translation = one.cell.code_stamp == fresh.code_stamp
        # A document's cell holds prose and options too, which its statements do not tell.
        is_enough = self.notation is PERCENT and bool(span)
        if not (is_whole and (is_same_translation or (is_unchanged and is_enough))):
            update.conflicts += 1
            return _show_both([one.cell.body for one in rivals], fresh.body)
        update.kept += 1
        if not one.cell.code_stamp:
            update.notes.append(_UNSTAMPED)
        elif not is_same_translation:
            update.notes.append(
                f"line {fresh.r_lines.start}: your edit is kept, but the translation of this cell "
                "has changed, through its comments or other statements: verify it"
            )
        return _end_like(one.cell.body, fresh.body)

    def _keep_apart(self, one: _Former, update: Update) -> str:
        """A cell that was added by hand, or an edited one whose R is gone."""
        if one.is_extra:
            update.kept += 1
            return one.cell.code
        update.conflicts += 1
        return f"{self.notation.template.format('edited')}\n{_show_both([one.cell.body], '')}"


def _end_like(text: str, model: str) -> str:
    """The text, ending in as many empty lines as `model`, and at least in its own."""
    count = max(len(one) - len(one.rstrip("\n")) for one in (text, model))
    return text.rstrip("\n") + "\n" * count


def _show_both(edited: Sequence[str], translated: str) -> str:
    opening, middle, closing = CONFLICT
    lines = [opening, *edited, middle, translated, closing]
    return "\n".join(filter(None, (line.strip("\n") for line in lines))) + "\n"
