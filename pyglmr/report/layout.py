"""The body of a case's report: its prose and its cards, in the script's order."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator
from dataclasses import replace

from pyglmr.parity.notebooks import INLINE, with_options
from pyglmr.parity.outcomes import Comparison, Outcome, Verdict
from pyglmr.parity.recording import Step
from pyglmr.report import pieces
from pyglmr.report.cards import Card, Painter
from pyglmr.report.tree import Block, Markdown, node, visible
from pyglmr.syntax import Chunk, Prose

Item = Card | Prose | Chunk
# All punctuation but a number's, which may stand in a formula.
_MARKUP = re.compile(r"[!-*/:-@\[-`{-~]")


def arranged(comparison: Comparison, port: Comparison | None = None) -> list[Item]:
    """The cards that are shown, among the prose and the chunks that are not run."""
    script = comparison.case.parsed
    starts = [block.line for block in script.blocks]
    members: dict[int, list[Outcome]] = {}
    position = -1
    for outcome in comparison.outcomes:
        if outcome.statements:
            position = bisect.bisect_right(starts, outcome.r.line) - 1
        members.setdefault(position, []).append(outcome)
    ported = {one.r.line: one for one in port.outcomes if one.statements} if port else {}
    code = script.program.text.split("\n")
    items: list[Item] = [Card([outcome], "", {}) for outcome in members.get(-1, ())]
    for position, (block, options) in enumerate(with_options(script)):
        if isinstance(block, Prose):
            items.append(_filled(block, comparison.recording.steps))
            continue
        line = block.line
        if not block.evaluated and all(Card([], "", options).shows(x) for x in ("include", "echo")):
            items.append(block)
        for group in _groups(members.get(position, []), ported):
            statements = [statement for outcome in group for statement in outcome.statements]
            end = statements[-1].end_line if statements else line - 1
            start = min(line, statements[0].line) if statements else line
            others = [ported[one.r.line] for one in group if one.r.line in ported]
            card = Card(group, "\n".join(code[start - 1 : end]).strip("\n"), options, others)
            items += [card] * _is_shown(card)
            line = end + 1
    return items


def _is_silent(outcome: Outcome) -> bool:
    steps = (outcome.r, outcome.python)
    has_output = any(s.text or s.messages or s.warnings or s.error or s.figures for s in steps)
    is_plain = outcome.verdict is Verdict.IDENTICAL and not outcome.sampled
    return is_plain and not has_output and not outcome.python.departures


def _groups(outcomes: list[Outcome], ported: dict[int, Outcome]) -> Iterator[list[Outcome]]:
    group: list[Outcome] = []
    for outcome in outcomes:
        # A failure stands alone, so that its card holds only the code at fault.
        if group and outcome.verdict.fails:
            yield group
            group = []
        group.append(outcome)
        other = ported.get(outcome.r.line)
        port_speaks = other and (other.python.text or other.python.warnings or other.python.error)
        if port_speaks or not _is_silent(outcome):
            yield group
            group = []
    if group:
        yield group


def _is_shown(card: Card) -> bool:
    last = card.outcomes[-1]
    has_text = bool(last.r.text) and card.shows("results")
    has_results = card.shows("output") and (has_text or (last.figures and card.shows("fig.show")))
    return card.shows("include") and bool(card.shows("echo") or has_results)


def _filled(prose: Prose, steps: list[Step]) -> Prose:
    """The prose with R's values in the place of its code. They stay text, whatever they hold."""
    before = bisect.bisect_left(steps, prose.line, key=lambda step: step.line)
    values = steps[before - 1].inline if before else {}

    def shown(code: re.Match[str]) -> str:
        if code[1] not in values:
            return code[0]
        text = visible(" ".join(values[code[1]].split()))
        return _MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", text)

    return replace(prose, text=INLINE.sub(shown, prose.text))


def painted(items: list[Item], painter: Painter) -> Iterator[Block]:
    for item in items:
        if isinstance(item, Prose):
            yield Markdown(item.text)
        elif isinstance(item, Card):
            yield painter.card(item)
        else:
            title = node("span", painter.words("not_run"), style="facts")
            chip = node("chip", "R", style="r")
            code = node("input", chip, pieces.source(item.text, "r"), style="alone")
            yield node("card", node("header", title), code, style="not-compared plain")
