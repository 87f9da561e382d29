"""The tables that `kable` printed, found in a step's text and set as tables."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyglmr.parity.compare.styled_tables import as_cells, has_styled_table
from pyglmr.parity.compare.text import Printout
from pyglmr.parity.recording import Step
from pyglmr.report.tree import Node, node

_PIPE_RULE = re.compile(r"\|(?::?-+:?\|)+")
_SIMPLE_RULE = re.compile(r"-+(?: +-+)*")
_CAPTION = "Table: "
_NUMBER = re.compile(r"[-+\d.,e% ]*|NA")
# The characters that fit in a side. The columns of a wider table go on in another, as in R.
_WIDEST = 72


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


def read_printouts(r: Step, python: Step) -> tuple[Printout, Printout]:
    """What each side printed. If R's tables are in HTML or LaTeX, both sides' become Markdown."""
    if shows_kable(r) and has_styled_table(r.text):
        return Printout(_as_markdown(r.text)), Printout(_as_markdown(python.text))
    return Printout(r.text), Printout(python.text)


def _as_markdown(text: str) -> str:
    lines: list[str] = []
    for bars, run in itertools.groupby(
        as_cells(text), lambda line: line[0] == "|" and line.count("|")
    ):
        header, *rows = run
        if bars < 2:
            lines += [header, *rows]
            continue
        columns = zip(*(row.split("|")[1:-1] for row in rows or [header]), strict=True)
        rules = ("-:" if all(map(_NUMBER.fullmatch, column)) else ":-" for column in columns)
        lines += ["", header, f"|{'|'.join(rules)}|", *rows]
    return "\n".join(lines)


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
    sides, shown = table.alignments(lines[table.rule_at - 1]), [table.rule_at - 1, *kept]
    texts = {at: table.split(lines[at]) for at in shown}
    others = texts | {at: table.split(changes[at]) for at in shown if at in changes}

    def paint_row(at: int, columns: list[int]) -> Node:
        kind = "head" if at < table.rule_at else "cell"
        differing = [k for k in columns if [texts[at][k]] != others[at][k : k + 1]]
        cells = [
            node(
                kind, node("mark", texts[at][k]) if k in differing else texts[at][k], style=sides[k]
            )
            for k in columns
        ]
        margin = node(kind, node("sign", sign if differing else ""), style="left")
        return node("row", margin, *cells, style="header" if kind == "head" else "")

    widths = [max(map(len, column)) + 3 for column in zip(*texts.values(), strict=True)]
    parts = (
        node("table", *(paint_row(at, columns) for at in shown), style="printed")
        for columns in _share_columns(widths)
    )
    return node("kable", node("caption", table.caption) if table.caption else None, *parts)


def _share_columns(widths: list[int]) -> list[list[int]]:
    """Groups of columns that fit in a side. Each starts with the first, which names the rows."""
    groups = [[0]]
    for at in range(1, len(widths)):
        if len(groups[-1]) > 1 and sum(widths[k] for k in (*groups[-1], at)) > _WIDEST:
            groups.append([0])
        groups[-1].append(at)
    return groups
