"""The small parts of a report: badges, code, and output with its differences marked."""

from __future__ import annotations

import difflib
import itertools
from collections.abc import Iterable, Iterator

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Number, String

from pyglmr.parity.compare.text import Printout
from pyglmr.parity.outcomes import Verdict
from pyglmr.report.tree import Child, Node, node
from pyglmr.report.words import Words

# A sign goes with each colour, for print and for those who do not see the colours.
SIGNS = {
    Verdict.IDENTICAL: "✓",
    Verdict.EQUIVALENT: "≈",
    Verdict.R_IS_WRONG: "!",
    Verdict.UNSTABLE: "~",
    Verdict.NOT_COMPARED: "○",
    Verdict.R_FAILS: "⊘",
    Verdict.DIFFERENT: "✗",
    Verdict.NOT_MIGRATED: "?",
}
_TOKENS = {Comment: "comment", String: "string", Number: "number", Keyword: "keyword"}
_LONGEST_ALIGNED = 500


def style(verdict: Verdict) -> str:
    return verdict.name.lower().replace("_", "-")


def badge(verdict: Verdict, text: str) -> Node:
    return node("badge", node("sign", SIGNS[verdict]), text, style=style(verdict))


def split_backticks(text: str) -> Iterator[Child]:
    """Text in which backticks enclose code."""
    return (node("mono", part) if at % 2 else part for at, part in enumerate(text.split("`")))


def commas(children: Iterable[Child]) -> Node:
    return node("span", *[part for child in children for part in (", ", child)][1:])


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


def output(printout: Printout, changes: dict[int, str], sign: str, most: int, words: Words) -> Node:
    """What a side printed. `changes` gives, for each line that differs, the other side's."""
    lines: list[Child] = []
    kept = _kept(len(printout.lines), changes, most)
    for previous, at in itertools.pairwise([-1, *kept]):
        if at > previous + 1:
            cut = words("cut", lines=words.count(at - previous - 1, "line"))
            lines.append(node("line", node("sign", " "), cut, style="cut"))
        text = printout.lines[at].expandtabs()
        if at in changes:
            marked = _marked(text, changes[at].expandtabs())
            lines.append(node("line", node("sign", sign), *marked, style="changed"))
        elif at in printout.echoed:
            lines.append(node("line", node("sign", "≡"), text, style="echo"))
        else:
            lines.append(node("line", node("sign", " "), text))
    return node("output", *lines, style="r" if sign == "−" else "python")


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
