"""A card sets R's code, output and figures beside Python's, under their verdict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pyglmr.parity.compare.text import Printout, align_lines
from pyglmr.parity.outcomes import CellOutcome, Verdict, worst
from pyglmr.parity.recording import CellStep, Step
from pyglmr.parity.terminal import cell_code
from pyglmr.report import pieces
from pyglmr.report.chapters import Chapter, describe_lines, is_foreign
from pyglmr.report.kables import read_printouts, shows_kable
from pyglmr.report.notes import MOST_NOTES, explain_port, write_notes
from pyglmr.report.tree import Node, node
from pyglmr.report.words import Words

FOLDED_LINES = 40
# Where R is wrong, differing from it needs no cause.
_AGREEING = (Verdict.IDENTICAL, Verdict.EQUIVALENT)
_PLAIN = (Verdict.IDENTICAL, Verdict.NOT_COMPARED)


@dataclass(frozen=True, slots=True)
class Card:
    """Cells that print nothing, and the cell that follows them."""

    outcomes: list[CellOutcome]
    r_code: str
    # The options of its chunk, by knitr's names.
    options: dict[str, Any]
    # The same cells in another port of the script, which stands between R and Python.
    port: list[CellOutcome] = field(default_factory=list)
    # The text of each file that its R code sources.
    sourced: dict[str, str] = field(default_factory=dict)

    @property
    def verdict(self) -> Verdict:
        return worst(outcome.verdict for outcome in self.outcomes)

    @property
    def differs(self) -> bool:
        return self.verdict.fails or any(outcome.acceptances for outcome in self.outcomes)

    def shows(self, option: str) -> bool:
        """Whether a chunk's option leaves something in view. None can hide a difference."""
        return self.differs or self.options.get(option, True) not in (False, "F", "hide")


@dataclass(frozen=True)
class Painter:
    chapter: Chapter
    # How many lines of one output are shown.
    most_lines: int
    port_name: str | None = None

    @property
    def words(self) -> Words:
        return self.chapter.words

    def card(self, card: Card) -> Node:
        last, words = card.outcomes[-1], self.words
        r, python = read_printouts(last.r, last.python)
        compared = last.verdict not in (Verdict.NOT_MIGRATED, Verdict.NOT_COMPARED)
        # A port prints in its own way, and only the numbers of its text are compared.
        is_aligned = compared and not (self.chapter.comparison.is_port or is_foreign(last))
        pairs = list(align_lines(r, python)) if is_aligned else []
        sides = [self._side(card, "R", card.r_code, last.r, _changes(pairs, python), r)]
        if self.port_name:
            sides.append(self._port(card, self.port_name))
        mirrored = _changes([(b, a) for a, b in pairs], r)
        name = "Python" if self.port_name is None else "pyglmr"
        code, origin = _python(card.outcomes), self._origin(card)
        sides.append(self._side(card, name, code, last.python, mirrored, python, origin))
        length = max(len(r.lines), len(python.lines))
        is_long = length > FOLDED_LINES and not pairs and not shows_kable(last.r)
        folds = is_long and card.shows("results") and card.shows("output")
        style = pieces.style(card.verdict)
        caption = card.options.get("fig.cap") if last.figures else None
        shape = f"of-{len(sides)} captioned" if caption else f"of-{len(sides)}"
        return node(
            "card",
            node("header", *self._header(card)),
            node("sides", *(part for side in sides for part in side), style=shape),
            node("fold", words("unfold", lines=words.count(length, "line"))) if folds else None,
            node("caption", str(caption)) if caption else None,
            *write_notes(card.outcomes, self.chapter),
            *explain_port(card.port if card.verdict in _AGREEING else [], words),
            style=f"{style} plain" if card.verdict in _PLAIN else style,
        )

    def _header(self, card: Card) -> Iterator[Node]:
        words, outcomes = self.words, card.outcomes
        facts = [describe_lines(outcomes, words)]
        if numbers := sum(outcome.numbers for outcome in outcomes):
            facts.append(words.count(numbers, "compared_number"))
        if gap := self.chapter.describe_gap(outcomes):
            facts.append(words("no_gap") if gap == "0" else words("largest_gap", size=gap))
        anchors = (node("anchor", name=self.chapter.anchors[id(one)]) for one in outcomes)
        yield node("span", *anchors, pieces.badge(card.verdict, words.verdict(card.verdict)))
        yield node("span", " · ".join(facts), style="facts")

    def _origin(self, card: Card) -> Node | None:
        origins = dict.fromkeys(filter(None, map(self.chapter.origin, card.outcomes)))
        text = ", ".join(self.words(f"origins.{origin.name}") for origin in origins)
        cell = next((outcome.cell for outcome in card.outcomes if outcome.cell), None)
        if text and cell and self.chapter.comparison.is_port:
            text += f" · {self.words('line', first=cell.line)}"
        return node("span", text, style="facts") if text else None

    def _port(self, card: Card, name: str) -> list[Node]:
        ported = [outcome for outcome in card.port if outcome.cell]
        if not ported:
            return [node("input", node("chip", name, style="port")), node("results")]
        text = Printout("".join(outcome.python.text for outcome in ported))
        # No colour: where R is wrong, differing from it is no fault.
        differs = any(outcome.verdict.fails for outcome in ported)
        sign, label = ("≠", "unlike_r") if differs else ("=", "like_r")
        mark = node("badge", node("sign", sign), self.words(label), style="not-compared")
        return self._side(card, name, _python(ported), ported[-1].python, {}, text, mark)

    def _side(
        self,
        card: Card,
        name: str,
        code: str,
        step: Step,
        changes: dict[int, str],
        text: Printout,
        mark: Node | None = None,
    ) -> list[Node]:
        is_r = name == "R"
        chip = node("chip", name, style={"R": "r", self.port_name: "port"}.get(name, "python"))
        shown = [pieces.source(code, "r" if is_r else "python")] if code else []
        if not is_r and card.outcomes[-1].cell is None:
            shown = [node("note", self.words("no_cell"))]
        if is_r and not card.outcomes[-1].statements:
            shown = [node("note", self.words("no_statement"))]
        for file, sourced in card.sourced.items() if is_r else ():
            title = node("paragraph", self.words("sourced", name=file), style="facts")
            shown += [title, pieces.source(sourced.strip("\n"), "r")]
        results: list[Node] = []
        if text.lines and card.shows("results") and card.shows("output"):
            output = pieces.Output(text, changes, "−" if is_r else "+", self.most_lines, self.words)
            results += output.paint(with_tables=shows_kable(card.outcomes[-1].r))
        results += self._conditions(card, step)
        if card.shows("fig.show") and card.shows("output"):
            label = self.words("figure", side=name)
            results += [Node("picture", (label,), png=png) for png in step.figures if png]
        return [
            node("input", chip, mark, *(shown if card.shows("echo") else ())),
            node("results", *results),
        ]

    def _conditions(self, card: Card, step: Step) -> Iterator[Node]:
        mask = self.chapter.discretion.mask if isinstance(step, CellStep) else str
        messages = "".join([step.messages, *map(mask, step.tried)]).strip()
        if messages and card.shows("message"):
            yield node("condition", "\n".join(messages.split("\n")[:FOLDED_LINES]))
        departures = step.departures.values() if isinstance(step, CellStep) else ()
        warnings = dict.fromkeys([*step.warnings, *departures]) if card.shows("warning") else {}
        for text in list(warnings)[:MOST_NOTES]:
            yield node("condition", self.words("warning") + mask(text), style="warning")
        if step.error is not None:
            yield node("condition", self.words("error") + mask(step.error), style="error")


def _python(outcomes: Sequence[CellOutcome]) -> str:
    return "\n".join(filter(None, map(cell_code, outcomes)))


def _changes(pairs: Sequence[tuple[int | None, int | None]], other: Printout) -> dict[int, str]:
    """For each line of one side that differs, the line of the other that stands for it."""
    return {at: "" if to is None else other.lines[to] for at, to in pairs if at is not None}
