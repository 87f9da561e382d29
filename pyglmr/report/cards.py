"""A card sets R's code, output and figures beside Python's, under their verdict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pyglmr.parity.compare.text import Printout, align_lines
from pyglmr.parity.outcomes import CellOutcome, Finding, Verdict, worst
from pyglmr.parity.recording import CellStep, Step
from pyglmr.parity.terminal import cell_code
from pyglmr.report import pieces
from pyglmr.report.discretion import Discretion
from pyglmr.report.tree import Node, node
from pyglmr.report.words import Words

FOLDED_LINES = 40
MOST_NOTES = 6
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

    @property
    def verdict(self) -> Verdict:
        return worst(outcome.verdict for outcome in self.outcomes)

    def shows(self, option: str) -> bool:
        """Whether a chunk's option leaves something in view. None can hide a failure."""
        return self.verdict.fails or self.options.get(option, True) not in (False, "F", "hide")


def anchor(outcome: CellOutcome) -> str:
    return f"R{outcome.r.line}" if outcome.statements else f"twin{outcome.python.line}"


def place(outcomes: Sequence[CellOutcome], words: Words) -> str:
    statements = [statement for outcome in outcomes for statement in outcome.statements]
    if not statements:
        return words("set_up", line=outcomes[0].python.line)
    first, last = statements[0].line, statements[-1].end_line
    return words("lines", lines=first if first == last else f"{first}–{last}")


@dataclass(frozen=True)
class Painter:
    words: Words
    # How many lines of one output are shown.
    most_lines: int
    discretion: Discretion
    port_name: str | None = None

    def card(self, card: Card) -> Node:
        last, words = card.outcomes[-1], self.words
        r, python = Printout(last.r.text), Printout(last.python.text)
        compared = last.verdict not in (Verdict.NOT_MIGRATED, Verdict.NOT_COMPARED)
        pairs = list(align_lines(r, python)) if compared else []
        sides = [self._side(card, "R", card.r_code, last.r, _changes(pairs, python), r)]
        if self.port_name:
            sides.append(self._port(card, self.port_name, r))
        mirrored = _changes([(b, a) for a, b in pairs], r)
        name = "Python" if self.port_name is None else "pyglmr"
        sides.append(self._side(card, name, _python(card.outcomes), last.python, mirrored, python))
        length = max(len(r.lines), len(python.lines))
        folds = (
            length > FOLDED_LINES and not pairs and card.shows("results") and card.shows("output")
        )
        style = pieces.style(card.verdict)
        caption = card.options.get("fig.cap") if last.figures else None
        shape = f"of-{len(sides)} captioned" if caption else f"of-{len(sides)}"
        return node(
            "card",
            node("header", *self._header(card)),
            node("sides", *(part for side in sides for part in side), style=shape),
            node("fold", words("unfold", lines=words.count(length, "line"))) if folds else None,
            node("caption", str(caption)) if caption else None,
            *self._notes(last),
            style=f"{style} plain" if card.verdict in _PLAIN else style,
        )

    def _header(self, card: Card) -> Iterator[Node]:
        words, outcomes = self.words, card.outcomes
        facts = [place(outcomes, words)]
        for noun, measure in (("line", "lines"), ("number", "numbers")):
            if total := sum(getattr(outcome, measure) for outcome in outcomes):
                facts.append(words.count(total, noun))
        if digits := [outcome.digits for outcome in outcomes if outcome.digits is not None]:
            facts.append(words.digits(min(digits)))
        anchors = (node("anchor", name=anchor(outcome)) for outcome in outcomes)
        yield node("span", *anchors, pieces.badge(card.verdict, words.verdict(card.verdict)))
        yield node("span", " · ".join(facts), style="facts")

    def _port(self, card: Card, name: str, r: Printout) -> list[Node]:
        ported = [outcome for outcome in card.port if outcome.cell]
        if not ported:
            return [node("input", node("chip", name, style="port")), node("results")]
        text = Printout("".join(outcome.python.text for outcome in ported))
        changes = _changes([(b, a) for a, b in align_lines(r, text)], r)
        # No colour: where R is wrong, differing from it is no fault.
        differs = any(outcome.verdict.fails for outcome in ported)
        sign, label = ("≠", "unlike_r") if differs else ("=", "like_r")
        mark = node("badge", node("sign", sign), self.words(label), style="not-compared")
        return self._side(card, name, _python(ported), ported[-1].python, changes, text, mark)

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
        chip = node("chip", name, style="r" if is_r else "port" if mark else "python")
        shown = pieces.source(code, "r" if is_r else "python") if code else None
        if not is_r and card.outcomes[-1].cell is None:
            shown = node("note", self.words("no_cell"))
        results: list[Node] = []
        if text.lines and card.shows("results") and card.shows("output"):
            sign = "−" if is_r else "+"
            results.append(pieces.output(text, changes, sign, self.most_lines, self.words))
        results += self._conditions(card, step)
        if card.shows("fig.show") and card.shows("output"):
            label = self.words("figure", side=name)
            results += [Node("picture", (label,), png=png) for png in step.figures if png]
        return [
            node("input", chip, mark, shown if card.shows("echo") else None),
            node("results", *results),
        ]

    def _conditions(self, card: Card, step: Step) -> Iterator[Node]:
        mask = self.discretion.mask if isinstance(step, CellStep) else str
        messages = "".join([step.messages, *map(mask, step.tried)]).strip()
        if messages and card.shows("message"):
            yield node("condition", "\n".join(messages.split("\n")[:FOLDED_LINES]))
        departures = step.departures.values() if isinstance(step, CellStep) else ()
        warnings = dict.fromkeys([*step.warnings, *departures]) if card.shows("warning") else {}
        for text in list(warnings)[:MOST_NOTES]:
            yield node("condition", self.words("warning") + mask(text), style="warning")
        if step.error is not None:
            yield node("condition", self.words("error") + mask(step.error), style="error")

    def describe(self, finding: Finding) -> str:
        subject, python = map(self.discretion.mask, (finding.subject, finding.python))
        text = self.words.finding(replace(finding, subject=subject, python=python))
        return (
            self.words("unchecked", what=text) if finding.verdict is Verdict.NOT_COMPARED else text
        )

    def _notes(self, outcome: CellOutcome) -> Iterator[Node]:
        words = self.words
        for name in outcome.departures:
            in_r, here = words.departure(name)
            yield node("note", *pieces.split_backticks(words("departure", in_r=in_r, here=here)))
        if outcome.strict and outcome.verdict is not Verdict.R_IS_WRONG:
            yield node(
                "note", words("strict_verdict", verdict=words.verdict(outcome.strict.verdict))
            )
        if outcome.r.files and not outcome.verdict.fails:
            yield node(
                "note", words("files", names=self.discretion.mask(", ".join(outcome.r.files)))
            )
        texts = list(dict.fromkeys(map(self.describe, outcome.findings)))
        yield from (node("note", text) for text in texts[:MOST_NOTES])
        if len(texts) > MOST_NOTES:
            yield node("note", "+ " + words.count(len(texts) - MOST_NOTES, "other"))
        if outcome.sampled:
            names = ", ".join(dict.fromkeys(path.partition("$")[0] for path in outcome.sampled))
            yield node("note", words("sampled", names=names))


def _python(outcomes: Sequence[CellOutcome]) -> str:
    return "\n".join(filter(None, map(cell_code, outcomes)))


def _changes(pairs: Sequence[tuple[int | None, int | None]], other: Printout) -> dict[int, str]:
    """For each line of one side that differs, the line of the other that stands for it."""
    return {at: "" if to is None else other.lines[to] for at, to in pairs if at is not None}
