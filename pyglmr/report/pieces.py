"""The small parts of a report: badges, code, and output with its differences marked."""

from __future__ import annotations

import difflib
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Number, String

from pyglmr.parity.compare.text import Printout
from pyglmr.parity.outcomes import Verdict
from pyglmr.report.kables import find_kables, paint_kable
from pyglmr.report.tree import Child, Node, node
from pyglmr.report.words import Words

# A sign goes with each colour, for print and for those who do not see the colours.
SIGNS = {
    Verdict.IDENTICAL: "✓",
    Verdict.EQUIVALENT: "≈",
    Verdict.R_IS_WRONG: "!",
    Verdict.UNSTABLE: "~",
    Verdict.NOT_COMPARED: "○",
    Verdict.STILL_IN_R: "↪",
    Verdict.ACCEPTED: "±",
    Verdict.R_FAILS: "⊘",
    Verdict.DIFFERENT: "✗",
    Verdict.NOT_MIGRATED: "?",
}
# For each conclusion, the key of its words and the verdict whose sign and colour it takes.
CONCLUSIONS = {
    "parity": ("first_page.passed", Verdict.IDENTICAL),
    "partial parity": ("first_page.partial", Verdict.UNSTABLE),
    "NO PARITY": ("first_page.failed", Verdict.DIFFERENT),
}
_TOKENS = {Comment: "comment", String: "string", Number: "number", Keyword: "keyword"}
_LONGEST_ALIGNED = 500


def style(verdict: Verdict) -> str:
    return verdict.name.lower().replace("_", "-")


def badge(verdict: Verdict, text: str) -> Node:
    return node("badge", node("sign", SIGNS[verdict]), text, style=style(verdict))


def capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]


def split_backticks(text: str) -> Iterator[Child]:
    """Text in which backticks enclose code."""
    return (node("mono", part) if at % 2 else part for at, part in enumerate(text.split("`")))


def commas(children: Iterable[Child], comma: str = ", ") -> Node:
    return node("span", *[part for child in children for part in (comma, child)][1:])


def table(headers: Iterable[str], rows: Iterable[Iterable[Child]], kind: str) -> Node:
    head = [node("head", header) for header in headers]
    body = (node("row", *(node("cell", cell) for cell in row)) for row in rows)
    return node("table", node("row", *head, style="header") if head else None, *body, style=kind)


def source(code: str, language: str) -> Node:
    tokens = get_lexer_by_name(language, ensurenl=False).get_tokens(code.expandtabs(4))
    styled = (
        (next((name for kind, name in _TOKENS.items() if token in kind), ""), text)
        for token, text in tokens
    )
    runs = (
        (name, "".join(text for _, text in run))
        for name, run in itertools.groupby(styled, lambda pair: pair[0])
    )
    return node(
        "source", *(node("token", text, style=name) if name else text for name, text in runs)
    )


def listing(title: str, code: str, side: str) -> Node:
    """A card with the code of one side alone, "R" or "Python"."""
    chip = node("chip", side, style=side.lower())
    alone = node("input", chip, source(code, side.lower()), style="alone")
    header = node("header", node("span", title, style="facts"))
    return node("card", header, alone, style="not-compared plain")


@dataclass(frozen=True)
class Output:
    """What a side printed. `changes` gives, for each line that differs, the other side's."""

    printout: Printout
    changes: dict[int, str]
    sign: str
    most_lines: int
    words: Words

    def paint(self, with_tables: bool) -> Iterator[Node]:
        lines, done = self.printout.lines, 0
        kept = _kept(len(lines), self.changes, self.most_lines)
        for table in find_kables(lines) if with_tables else ():
            yield from self._text(range(done, table.lines.start), kept)
            rows = range(table.rule_at + 1, table.lines.stop)
            shown = [at for at in kept if at in rows]
            yield paint_kable(table, lines, self.changes, self.sign, shown)
            if len(shown) < len(rows):
                yield node("output", self._cut(len(rows) - len(shown)))
            done = table.lines.stop
        yield from self._text(range(done, len(lines)), kept)

    def _text(self, span: range, kept: list[int]) -> Iterator[Node]:
        lines: list[Child] = []
        edges = [span.start - 1, *(at for at in kept if at in span), span.stop]
        for previous, at in itertools.pairwise(edges):
            if at > previous + 1:
                lines.append(self._cut(at - previous - 1))
            if at in span:
                lines.append(self._line(at))
        if lines:
            yield node("output", *lines, style="r" if self.sign == "−" else "python")

    def _cut(self, count: int) -> Node:
        text = self.words("cut", lines=self.words.count(count, "line"))
        return node("line", node("sign", " "), text, style="cut")

    def _line(self, at: int) -> Node:
        text = self.printout.lines[at].expandtabs()
        if at in self.changes:
            marked = _marked(text, self.changes[at].expandtabs())
            return node("line", node("sign", self.sign), *marked, style="changed")
        if at in self.printout.echoed:
            return node("line", node("sign", "≡"), text, style="echo")
        return node("line", node("sign", " "), text)


def _kept(count: int, changes: dict[int, str], most: int) -> list[int]:
    """The lines of a long output that are shown: its start, its end, and its first changes."""
    if count <= most:
        return list(range(count))
    ends = {*range(most * 3 // 4), *range(count - most // 4, count)}
    return sorted(ends | set(itertools.islice(changes, most)))


def _marked(text: str, other: str) -> Iterator[Child]:
    if max(len(text), len(other)) > _LONGEST_ALIGNED:
        yield node("mark", text)
        return
    matcher = difflib.SequenceMatcher(None, text, other, autojunk=False)
    for tag, start, stop, _, _ in matcher.get_opcodes():
        if start < stop:
            yield from [text[start:stop]] if tag == "equal" else _tight(text[start:stop])


def _tight(change: str) -> list[Child]:
    """A mark that leaves out the padding before what changed."""
    ink = change.lstrip() or change
    return [change.removesuffix(ink), node("mark", ink)]
