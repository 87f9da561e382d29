"""The tables that `kable` printed, found in a step's text and set as tables."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyglmr.parity.recording import Step
from pyglmr.report.tree import Node, node

_PIPE_RULE = re.compile(r"\|(?::?-+:?\|)+")
_SIMPLE_RULE = re.compile(r"-+(?: +-+)*")
_CAPTION = "Table: "


@dataclass(frozen=True, slots=True)
class Kable:
    # The positions of its lines, with its caption and the blank lines before it.
    lines: range
    caption: str
    # The position and the text of the line of dashes, under the header and above the rows.
    rule_at: int
    rule: str

    def split(self, line: str) -> list[str]:
        if self.rule.startswith("|"):
            return [cell.strip().replace("&#124;", "|") for cell in line.split("|")[1:-1]]
        starts = [dashes.start() for dashes in re.finditer("-+", self.rule)]
        return [line[start:stop].strip() for start, stop in itertools.pairwise([*starts, None])]

    def alignments(self, header: str) -> list[str]:
        """A pipe table has colons in its rule; in a simple one, the header stands to one side."""
        if self.rule.startswith("|"):
            flush = [(dashes[0] == ":", dashes[-1] == ":") for dashes in self.split(self.rule)]
        else:
            names = (header[one.start() : one.end()] for one in re.finditer("-+", self.rule))
            flush = [(name[:1].strip() != "", name[-1:].strip() != "") for name in names]
        return ["right" if right and not left else "left" for left, right in flush]


def shows_kable(r: Step) -> bool:
    return any("knitr_kable" in value.classes for value in r.printed)


def find_kables(lines: Sequence[str]) -> Iterator[Kable]:
    done = 0
    for at, rule in enumerate(lines):
        is_pipe = _PIPE_RULE.fullmatch(rule)
        if at <= done or not (is_pipe or _SIMPLE_RULE.fullmatch(rule)):
            continue
        # Every line of a table has the same shape, which is all that tells it from other text.
        fits = (
            line.count("|") == rule.count("|") if is_pipe else len(line) == len(rule)
            for line in itertools.islice(lines, at - 1, None)
        )
        stop = at - 1 + sum(1 for _ in itertools.takewhile(bool, fits))
        if stop <= at:
            continue
        start, caption = at - 1, ""
        if start - 2 >= done and lines[start - 2].startswith(_CAPTION) and not lines[start - 1]:
            start, caption = start - 2, lines[start - 2].removeprefix(_CAPTION)
        while start > done and not lines[start - 1]:
            start -= 1
        yield Kable(range(start, stop), caption, at, rule)
        done = stop


def paint_kable(
    table: Kable, lines: Sequence[str], changes: dict[int, str], sign: str, kept: Sequence[int]
) -> Node:
    """`kept` holds the positions of the rows to show. A cell that differs is marked."""
    sides = table.alignments(lines[table.rule_at - 1])

    def row(at: int, kind: str) -> Node:
        texts = table.split(lines[at])
        others = table.split(changes[at]) if at in changes else texts
        cells = [
            node(kind, text if [text] == others[k : k + 1] else node("mark", text), style=sides[k])
            for k, text in enumerate(texts)
        ]
        margin = node(kind, node("sign", "" if texts == others else sign), style="left")
        return node("row", margin, *cells, style="header" if kind == "head" else "")

    rows = [row(table.rule_at - 1, "head"), *(row(at, "cell") for at in kept)]
    caption = node("caption", table.caption) if table.caption else None
    return node("kable", caption, node("table", *rows, style="printed"))
