"""The report `parite`: every function, with what the run of all cases found for it."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyglmr.parity.outcomes import CellOutcome, Comparison
from pyglmr.report import pieces
from pyglmr.report.chapters import Chapter, Project
from pyglmr.report.first_page import write_first_page
from pyglmr.report.overview import count_verdicts, describe_largest_gap, write_overview
from pyglmr.report.trail import write_environment
from pyglmr.report.tree import Block, Child, Document, Heading, Markdown, Node, node
from pyglmr.report.usage import Function, find_exercised, public_functions
from pyglmr.report.words import Words

MOST_CASES = 4
_MEASURES = ("cells", "coverage.lines", "coverage.numbers", "coverage.gap", "coverage.verdicts")


def coverage_document(comparisons: list[Comparison], root: Path, words: Words) -> Document:
    chapters = []
    # The cells that exercise each function, by the link to their case.
    uses: dict[str, dict[Node, list[CellOutcome]]] = {name: {} for name in public_functions()}
    rows: list[list[Child]] = []
    for position, comparison in enumerate(comparisons):
        name = comparison.case.script.relative_to(root).with_suffix("").as_posix()
        link = node("link", name.removeprefix("fixtures/"), name=f"case{position}")
        chapters.append(Chapter(comparison, name.removeprefix("fixtures/"), words, link.name))
        for outcome in comparison.outcomes:
            for function in (
                find_exercised(outcome.statements, outcome.cell) if outcome.cell else ()
            ):
                uses[function].setdefault(link, []).append(outcome)
        label = node("span", node("anchor", name=link.name), *link.children)
        rows.append([label, *_measures(comparison.outcomes, words)])
    headers = map(words, ("coverage.case", *_MEASURES))
    project = Project(chapters, words)
    return Document(
        words("coverage.title"),
        words("coverage.subtitle", date=words.date(datetime.date.today())),
        words.language,
        write_first_page(project, with_origins=False),
        [
            Markdown(words("coverage.intro")),
            *_packages(uses, words),
            Heading(words("coverage.cases")),
            pieces.table(headers, rows, "cases"),
            *write_overview(project, with_scripts=False),
            *write_environment(project),
        ],
    )


def _packages(uses: dict[str, dict[Node, list[CellOutcome]]], words: Words) -> Iterator[Block]:
    functions = sorted(public_functions().values(), key=lambda one: one.name.casefold())
    packages = sorted({one.package for one in functions if one.package}, key=str.casefold)
    headers = ["R", "pyglmr", *map(words, (*_MEASURES, "coverage.case"))]
    for package in [*packages, None]:
        yield Heading(words("coverage.package" if package else "coverage.helpers", name=package))
        rows = (_row(one, uses[one.name], words) for one in functions if one.package == package)
        yield pieces.table(headers, rows, "functions")


def _row(function: Function, uses: dict[Node, list[CellOutcome]], words: Words) -> list[Child]:
    cases: list[Child] = [link for link, _ in sorted(uses.items(), key=lambda use: -len(use[1]))]
    if len(cases) > MOST_CASES:
        cases[MOST_CASES - 1 :] = ["+\u00a0" + words.count(len(cases) - MOST_CASES + 1, "other")]
    outcomes = [outcome for cells in uses.values() for outcome in cells]
    return [
        node("mono", ", ".join(function.r_names)),
        node("mono", function.name),
        *_measures(outcomes, words),
        pieces.commas(cases or [words("coverage.uncovered")]),
    ]


def _measures(outcomes: list[CellOutcome], words: Words) -> Iterable[Child]:
    return (
        words.number(len(outcomes)),
        words.number(sum(outcome.lines for outcome in outcomes)),
        words.number(sum(outcome.numbers for outcome in outcomes)),
        describe_largest_gap(outcomes, words),
        count_verdicts(outcomes, words),
    )
