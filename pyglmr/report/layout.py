"""The body of a case's report: its prose and its cards, in the script's order."""

from __future__ import annotations

import bisect
from collections.abc import Iterator
from typing import Any

from pyglmr.parity.outcomes import Comparison, Outcome, Verdict
from pyglmr.report import pieces
from pyglmr.report.cards import Card, Painter
from pyglmr.report.tree import Block, Markdown, node
from pyglmr.syntax import Call, Chunk, Constant, Node, Prose, Script, deparse

Item = Card | Prose | Chunk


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
    defaults: dict[str, Any] = {}
    for position, block in enumerate(script.blocks):
        if isinstance(block, Prose):
            items.append(block)
            continue
        options, line = defaults | block.options, block.line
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
        defaults |= _chunk_defaults(script, block)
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


def _chunk_defaults(script: Script, chunk: Chunk) -> dict[str, Any]:
    """The options that `knitr::opts_chunk$set` gives to the chunks that follow."""
    if "opts_chunk" not in chunk.text:
        return {}
    return {
        argument.name: _option(argument.value)
        for call in script.statements
        if isinstance(call, Call) and chunk.line <= call.span.line <= chunk.end_line
        if deparse(call.function).endswith("opts_chunk$set")
        for argument in call.arguments
        if argument.name and argument.value
    }


def _option(value: Node) -> Any:
    return value.value if isinstance(value, Constant) else deparse(value)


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
