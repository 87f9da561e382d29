"""The body of a case's report: its prose and its cards, in the script's order."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pyglmr.parity.outcomes import CellOutcome, Comparison, Verdict
from pyglmr.report import pieces
from pyglmr.report.cards import Card, Painter
from pyglmr.report.sourced import find_sourced
from pyglmr.report.tree import Block, Markdown, visible
from pyglmr.report.words import RAISED
from pyglmr.syntax import Chunk, Instruction, Prose, Role


@dataclass(frozen=True, slots=True)
class Context:
    """R statements of which a port needs no counterpart."""

    code: str


Item = Card | Context | Prose | Chunk
# All punctuation but a number's, which may stand in a formula.
_MARKUP = re.compile(r"[!-*/:-@\[-`{-~]")
# A large, small or infinite number, which knitr writes in TeX.
_TEX_NUMBER = re.compile(r"((?:[\d.]+\\times )?10\^\{-?\d+\}|\\infty\{\})")


def arrange_items(comparison: Comparison, port: Comparison | None = None) -> list[Item]:
    """The cards that are shown, among the prose and the chunks that are not run."""
    script = comparison.case.parsed
    members = _share_among_blocks(comparison)
    ported = {one.r.line: one for one in port.outcomes if one.statements} if port else {}
    items: list[Item] = [Card([outcome], "", {}) for outcome in members.get(-1, ())]
    texts, written = _inline_texts(comparison), _Written(comparison)
    for position, block in enumerate(script.blocks):
        if isinstance(block, Prose) and block is not script.header:
            items.append(replace(block, text=_fill_inline_code(block, texts)))
        elif isinstance(block, Chunk) and not block.evaluated and _is_echoed(block):
            items.append(block)
        outcomes = members.get(position, [])
        for group in (
            ([one] for one in outcomes) if comparison.is_port else _groups(outcomes, ported)
        ):
            items += written.skip_to(group)
            others = [ported[one.r.line] for one in group if one.r.line in ported]
            card = replace(written.next_card(group), port=others)
            if _is_shown(card):
                items.append(card)
        if comparison.is_port:
            items += written.skip_past(block)
    return items


def _share_among_blocks(comparison: Comparison) -> dict[int, list[CellOutcome]]:
    """The outcomes that follow each block of the script, by its position, or -1 for the start.

    A cell follows the block of its last statement: it may hold a whole included file.
    """
    case = comparison.case
    owners = [at for at, block in enumerate(case.parsed.blocks) for _ in block.instructions]
    members: dict[int, list[CellOutcome]] = {}
    position, done = -1, 0
    for outcome in comparison.outcomes:
        if outcome.statements:
            done = case.statements.index(outcome.statements[0], done) + len(outcome.statements)
            position = owners[done - 1]
        members.setdefault(position, []).append(outcome)
    return members


def _is_echoed(chunk: Chunk) -> bool:
    return all(Card([], "", chunk.options).shows(name) for name in ("include", "echo"))


class _Written:
    """Hands out the script's code, card by card."""

    def __init__(self, comparison: Comparison) -> None:
        blocks = comparison.case.parsed.blocks
        self._parts = [(block, one) for block in blocks for one in block.instructions]
        self._steps, self._done = comparison.recording.steps, 0
        self._statements, self._sourced = comparison.case.statements, find_sourced(comparison)

    def skip_to(self, group: list[CellOutcome]) -> list[Context]:
        """The statements before a card's that have no outcome."""
        first = next((one for outcome in group for one in outcome.statements), None)
        return self._skip(self._statements.index(first, self._done)) if first else []

    def skip_past(self, block: Prose | Chunk) -> list[Context]:
        stop = self._done
        while stop < len(self._parts) and self._parts[stop][0] is block:
            stop += 1
        return self._skip(stop)

    def _skip(self, stop: int) -> list[Context]:
        shown = [at for at in range(self._done, stop) if self._shows(at, "include", "echo")]
        self._done = stop
        sourced = (text for at in shown for text in self._sourced.get(at, {}).items())
        code = [
            self._join_code(shown),
            *(f"\n# ---- {name} ----\n{text}" for name, text in sourced),
        ]
        return [Context("\n".join(code).strip("\n"))] if code[0] else []

    def _join_code(self, places: Sequence[int]) -> str:
        return "\n".join(filter(None, map(self._code, places))).strip("\n")

    def next_card(self, group: list[CellOutcome]) -> Card:
        start = self._done
        self._done += sum(len(outcome.statements) for outcome in group)
        places = range(start, self._done)
        card = Card(group, "", self._options(places))
        shown = [at for at in places if card.differs or self._shows(at, "include", "echo")]
        sourced = {name: text for at in shown for name, text in self._sourced.get(at, {}).items()}
        return replace(card, r_code=self._join_code(shown), sourced=sourced)

    def _shows(self, at: int, *names: str) -> bool:
        """Whether its chunk's options leave these parts of a statement in view."""
        block, instruction = self._parts[at]
        is_written = isinstance(block, Chunk) and instruction.program is block.program
        options = block.options if isinstance(block, Chunk) else {"include": False}
        return all(Card([], "", options).shows(name) for name in names) and (
            is_written or "echo" not in names
        )

    def _options(self, places: Sequence[int]) -> dict[str, object]:
        """Those of its chunk. A cell of several chunks hides its output if one of them does."""
        blocks = [self._parts[at][0] for at in places]
        chunks = [block for block in blocks if isinstance(block, Chunk)]
        if not chunks:
            return {"include": False} if blocks else {}
        options = {"echo": any(self._shows(at, "include", "echo") for at in places)}
        if all(block is chunks[0] for block in blocks):
            return chunks[0].options | options
        speakers = [at for at in places if self._steps[at].text or self._steps[at].figures]
        hides = [at for at in speakers if not self._shows(at, "include", "results", "output")]
        return {**options, "output": all(self._parts[at][1].role is Role.INLINE for at in hides)}

    def _code(self, at: int) -> str:
        """A statement's lines with the comments above them, but for those handed out before."""
        block, instruction = self._parts[at]
        program = instruction.program
        if not (isinstance(block, Chunk) and program is block.program):
            return instruction.source
        previous = self._parts[at - 1][1] if at else None
        start = _line_end(previous) + 1 if previous and previous.program is program else 0
        return program.text[start : _line_end(instruction)]


def _line_end(instruction: Instruction) -> int:
    text = instruction.program.text
    end = text.find("\n", instruction.node.span.end)
    return len(text) if end < 0 else end


def _is_silent(outcome: CellOutcome) -> bool:
    steps = (outcome.r, outcome.python)
    has_output = any(
        s.text or s.messages or s.tried or s.warnings or s.error or s.figures or s.files
        for s in steps
    )
    is_plain = not outcome.findings and not outcome.sampled
    return is_plain and not has_output and not outcome.python.departures


def _groups(
    outcomes: list[CellOutcome], ported: dict[int, CellOutcome]
) -> Iterator[list[CellOutcome]]:
    group: list[CellOutcome] = []
    for outcome in outcomes:
        # A failure or a reservation stands alone, so that its card holds only the code at fault.
        is_reserved = outcome.verdict in (Verdict.ACCEPTED, Verdict.STILL_IN_R)
        if group and (outcome.verdict.fails or is_reserved):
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


def _inline_texts(comparison: Comparison) -> dict[int, str]:
    """What R wrote for each piece of inline code that did not fail, by its instruction's id."""
    recording, texts = comparison.recording, {}
    # Format 1 has no step for it: a step holds the text of the code in the prose that follows.
    holders = [step for step in recording.steps if step.inline]
    steps = zip(comparison.case.parsed.instructions, recording.steps, strict=True)
    for instruction, step in steps:
        if instruction.role is not Role.INLINE or step.error is not None:
            continue
        if recording.version > 1 or step.text:
            texts[id(instruction)] = step.text
        elif before := bisect.bisect_left(holders, instruction.line, key=lambda one: one.line):
            held = {code.strip(): text for code, text in holders[before - 1].inline.items()}
            if instruction.source in held:
                texts[id(instruction)] = held[instruction.source]
    return texts


def _fill_inline_code(prose: Prose, texts: dict[int, str]) -> str:
    """The prose with R's values in the place of its code. They stay text, whatever they hold."""
    text = prose.text
    for instruction in reversed(prose.instructions):
        if (value := texts.get(id(instruction))) is not None:
            start, end = instruction.extent
            in_formula = text[:start].rpartition("\n\n")[2].replace("$$", "$").count("$") % 2 == 1
            text = text[:start] + _as_markdown(value, in_formula) + text[end:]
    return text


def _as_markdown(value: str, in_formula: bool) -> str:
    parts = _TEX_NUMBER.split(visible(" ".join(value.split())))
    parts[::2] = [_MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", part) for part in parts[::2]]
    if not in_formula:
        parts[1::2] = map(_without_tex, parts[1::2])
    return "".join(parts)


def _without_tex(number: str) -> str:
    plain = number.replace("\\infty{}", "∞").replace("\\times ", " × ")
    return re.sub(r"\^\{(.*)\}", lambda power: power[1].translate(RAISED), plain)


def front_matter_text(comparison: Comparison, name: str) -> str:
    """A field of the notebook's front matter, with R's values in the place of its code."""
    script, texts = comparison.case.parsed, _inline_texts(comparison)
    text = str(script.front_matter.get(name) or "")
    for one in script.header.instructions if script.header else ():
        if script.header and id(one) in texts:
            value = _TEX_NUMBER.sub(lambda found: _without_tex(found[0]), texts[id(one)].strip())
            text = text.replace(script.header.text[slice(*one.extent)], value, 1)
    return text


def paint_items(items: list[Item], painter: Painter) -> Iterator[Block]:
    for item in items:
        if isinstance(item, Prose):
            yield Markdown(item.text)
        elif isinstance(item, Card):
            yield painter.card(item)
        elif isinstance(item, Context):
            yield pieces.listing(painter.words("context"), item.code, "R")
        else:
            yield pieces.listing(painter.words("not_run"), item.text, "R")
