"""A case's report, from its comparison."""

from __future__ import annotations

from pathlib import Path

from pyglmr.parity.outcomes import CellOutcome, Comparison
from pyglmr.report.cards import Card, Painter, anchor, place
from pyglmr.report.discretion import Discretion
from pyglmr.report.layout import arrange_items, front_matter_text, paint_items
from pyglmr.report.opening import opening
from pyglmr.report.quarto import render
from pyglmr.report.tree import Child, Document, node
from pyglmr.report.words import words as words_in

# How many lines of one output are shown: a page cannot fold them.
MOST_LINES = {".html": 2000, ".pdf": 160}


def write_report(comparison: Comparison, path: Path, language: str = "fr") -> None:
    """Write the report of a comparison to an .html or .pdf file."""
    render(case_document(comparison, path.suffix.lower(), language), path)


def case_document(
    comparison: Comparison,
    suffix: str,
    language: str,
    port: tuple[str, Comparison] | None = None,
) -> Document:
    """`port` names another twin of the same script, which gets a column of its own."""
    words, case = words_in(language), comparison.case
    items = arrange_items(comparison, port[1] if port else None)
    shown = {anchor(one) for item in items if isinstance(item, Card) for one in item.outcomes}

    def link(outcome: CellOutcome) -> Child:
        text = place([outcome], words)
        return node("link", text, name=anchor(outcome)) if anchor(outcome) in shown else text

    painter = Painter(
        words, MOST_LINES.get(suffix, 0), Discretion(comparison), port[0] if port else None
    )
    return Document(
        front_matter_text(comparison, "title") or words("title"),
        front_matter_text(comparison, "subtitle") or words("subtitle", script=case.script.name),
        language,
        [*opening([comparison], words, link), node("toggle", words("only_differences"))],
        list(paint_items(items, painter)),
        case.folder,
    )
