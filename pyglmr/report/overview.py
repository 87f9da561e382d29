"""The summary of a report: each script's conclusion, and in full what the first page abridges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from pyglmr.parity.outcomes import CellOutcome, Verdict, weakest
from pyglmr.report import pieces
from pyglmr.report.chapters import Accepted, Chapter, NotRun, Project, Remark
from pyglmr.report.tree import Block, Child, Heading, Node, node
from pyglmr.report.words import Words

MOST_LINKS = 200
# The steps with these verdicts are in none of the lists that follow the count of verdicts.
_UNLISTED = (Verdict.R_IS_WRONG, Verdict.UNSTABLE)
# The numbers of these are not meant to agree.
_SET_APART = (Verdict.R_IS_WRONG, Verdict.UNSTABLE, Verdict.ACCEPTED)


def write_overview(project: Project, with_scripts: bool = True) -> Iterator[Block]:
    words = project.words
    yield Heading(words("overview.title"))
    if with_scripts and len(project.parts) > 1:
        keys = (
            "overview.script",
            "overview.python",
            "overview.conclusion",
            "cells",
            "overview.tolerance",
            "overview.gap",
        )
        yield pieces.table(map(words, keys), map(_script_row, project.parts), "scripts")
        if any(project.counts[verdict] for verdict in _SET_APART):
            yield node("paragraph", words("overview.set_apart"), style="facts")
    yield _verdicts(project)
    if accepted := project.find_accepted():
        yield Heading(words("first_page.accepted"), 3)
        yield tabulate_accepted(accepted, words)
    for key, found in (
        ("first_page.to_fix", list(project.find_failures())),
        ("first_page.not_checked", list(project.find_unchecked())),
    ):
        if found:
            yield Heading(words(key), 3)
            yield _findings(found, words)
    if echoed := sum(outcome.echoed_lines for outcome in project.outcomes):
        yield node("paragraph", words("overview.echo", lines=words.count(echoed, "line")))


def tabulate_accepted(accepted: Iterable[Accepted], words: Words) -> Node:
    keys = ("where", "overview.result", "overview.reason", "overview.author", "overview.date")
    return pieces.table(map(words, keys), accepted, "acceptances")


def count_verdicts(outcomes: Iterable[CellOutcome], words: Words) -> Node:
    counts = Counter(outcome.verdict for outcome in outcomes)
    badges = (pieces.badge(one, words.number(counts[one])) for one in Verdict if counts[one])
    return node("span", *(part for badge in badges for part in (badge, " ")))


def describe_largest_gap(outcomes: Iterable[CellOutcome], words: Words) -> str:
    cell = weakest(outcomes)
    return "" if cell is None or cell.digits is None else words.gap(cell.digits)


def _script_row(part: Chapter | NotRun) -> list[Child]:
    words = part.words
    if isinstance(part, NotRun):
        python = part.python.name if part.python else ""
        badge = pieces.badge(Verdict.R_FAILS, words("overview.not_run"))
        return [part.link(), python, badge, "", "", ""]
    comparison = part.comparison
    key, verdict = pieces.CONCLUSIONS[comparison.conclusion]
    return [
        part.link(),
        words("overview.in_memory") if comparison.in_memory else comparison.case.twin_path.name,
        pieces.badge(verdict, words(key)),
        count_verdicts(comparison.outcomes, words),
        words.share(comparison.tolerance),
        part.describe_gap([one for one in comparison.outcomes if one.verdict not in _SET_APART]),
    ]


def _verdicts(project: Project) -> Node:
    words = project.words
    rows: list[list[Child]] = []
    for verdict in Verdict:
        if not project.counts[verdict] and verdict not in (Verdict.IDENTICAL, Verdict.DIFFERENT):
            continue
        links = [
            chapter.link(outcome)
            for chapter in project.chapters
            for outcome in chapter.comparison.outcomes
            if outcome.verdict is verdict and verdict in _UNLISTED
        ]
        where: list[Child] = [" (", _list_links(links, words), ")"] if links else []
        badge = pieces.badge(verdict, words.verdict(verdict))
        count = words.number(project.counts[verdict])
        rows.append([badge, count, node("span", words.meaning(verdict), *where)])
    return pieces.table(map(words, ("verdict", "cells", "meaning")), rows, "verdicts")


def _findings(found: list[Remark], words: Words) -> Node:
    places: dict[str, list[Child]] = {}
    for place, text, _ in found:
        places.setdefault(pieces.capitalise(text), []).append(place)
    rows = ((text, _list_links(links, words)) for text, links in places.items())
    return pieces.table(map(words, ("overview.what", "where")), rows, "findings")


def _list_links(links: Iterable[Child], words: Words) -> Node:
    shown = list(dict.fromkeys(links))
    if len(shown) > MOST_LINKS:
        shown[MOST_LINKS:] = [words.count(len(shown) - MOST_LINKS, "other")]
    return pieces.commas(shown, words("semicolon"))
