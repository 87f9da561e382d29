"""The top of a report: the verdict, the counts, and what exactly was compared."""

from __future__ import annotations

import datetime
import hashlib
import platform
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import PurePosixPath

import pyglmr
from pyglmr.parity.outcomes import CellOutcome, Comparison, Verdict, weakest
from pyglmr.parity.recording import file_digest
from pyglmr.parity.wording import whole_digits
from pyglmr.report import pieces
from pyglmr.report.discretion import Discretion
from pyglmr.report.tree import Child, Node, node
from pyglmr.report.words import Words

MOST_LINKS = 200
# Gives a link to a cell, or its place in plain text when the report does not show it.
Linker = Callable[[CellOutcome], Child]


def opening(comparisons: Sequence[Comparison], words: Words, link: Linker) -> list[Node]:
    outcomes = [outcome for comparison in comparisons for outcome in comparison.outcomes]
    facts = list(_facts(comparisons, outcomes, words, link))
    return [
        _banner(outcomes, any(one.unchecked for one in comparisons), words),
        node("tiles", *_tiles(comparisons, outcomes, words)),
        _verdicts(outcomes, words, link),
        pieces.table((), facts, "facts"),
    ]


def _banner(outcomes: list[CellOutcome], is_partial: bool, words: Words) -> Node:
    verdicts = Counter(outcome.verdict for outcome in outcomes)
    if failures := sum(count for verdict, count in verdicts.items() if verdict.fails):
        verdict, title = Verdict.DIFFERENT, words("failed")
        details = [words("failed_detail", cells=words.count(failures, "cell"))]
    else:
        verdict, title = Verdict.IDENTICAL, words("passed")
        details = [words("passed_departed" if verdicts[Verdict.R_IS_WRONG] else "passed_detail")]
        if verdicts[Verdict.UNSTABLE]:
            details.append(words("passed_unstable"))
        if is_partial:
            verdict, title = Verdict.UNSTABLE, words("partial")
            details.append(words("partial_detail"))
    if errors := sum(one.r.error is not None and not one.r_failures for one in outcomes):
        details.append(words("r_fails", cells=words.count(errors, "cell")))
    heading = node("span", node("sign", pieces.SIGNS[verdict]), title, style="large")
    return node("banner", heading, node("span", " ".join(details)), style=pieces.style(verdict))


def _tiles(
    comparisons: Sequence[Comparison], outcomes: list[CellOutcome], words: Words
) -> Iterator[Node]:
    totals = {
        "cell": len(outcomes),
        "compared_line": sum(outcome.lines for outcome in outcomes),
        "compared_number": sum(outcome.numbers for outcome in outcomes),
    }
    for noun, measure in (("compared_figure", "figures"), ("compared_file", "files")):
        if total := sum(one.total(measure) for one in comparisons if one.recording.version > 1):
            totals[noun] = total
    tiles = [(words.number(total), words.noun(total, noun)) for noun, total in totals.items()]
    if cell := weakest(outcomes):
        tiles.append((str(whole_digits(cell.digits)), words("lowest")))
    for figure, label in tiles:
        yield node("tile", node("span", figure, style="large"), node("span", label, style="facts"))


def _verdicts(outcomes: list[CellOutcome], words: Words, link: Linker) -> Node:
    rows: list[list[Child]] = []
    for verdict in Verdict:
        cells = [outcome for outcome in outcomes if outcome.verdict is verdict]
        if not cells and verdict not in (Verdict.IDENTICAL, Verdict.DIFFERENT):
            continue
        links = [] if verdict is Verdict.IDENTICAL else list(dict.fromkeys(map(link, cells)))
        if len(links) > MOST_LINKS:
            links[MOST_LINKS:] = [words.count(len(links) - MOST_LINKS, "other")]
        badge = pieces.badge(verdict, words.verdict(verdict))
        rows.append([badge, words.number(len(cells)), words.meaning(verdict), pieces.commas(links)])
    return pieces.table(map(words, ("verdict", "cells", "meaning", "where")), rows, "verdicts")


def _facts(
    comparisons: Sequence[Comparison], outcomes: list[CellOutcome], words: Words, link: Linker
) -> Iterator[list[Child]]:
    if (cell := weakest(outcomes)) and cell.digits is not None:
        yield [words("worst"), pieces.commas([words.digits(cell.digits), link(cell)])]
    yield from _unchecked(comparisons, words, link)
    if echoed := sum(outcome.echoed_lines for outcome in outcomes):
        yield [words("echo"), words("echo_detail", lines=words.count(echoed, "line"))]
    recorded = {pair: None for one in comparisons for pair in one.recording.versions.items()}
    origin = words("live" if all(one.live for one in comparisons) else "recorded")
    yield [
        words("side", side="R"),
        ", ".join(f"{name} {number}" for name, number in recorded) + f" ({origin})",
    ]
    ours = {"Python": platform.python_version(), "pyglmr": pyglmr.__version__}
    ours |= {name: version(name) for name in ("numpy", "scipy", "pandas")}
    yield [
        words("side", side="Python"),
        ", ".join(f"{name} {number}" for name, number in ours.items()),
    ]
    yield [words("date"), datetime.date.today().isoformat()]
    if len(comparisons) == 1:
        for name, digest in _digests(comparisons[0], words):
            yield [name, node("span", f"{words('hashes')} ", node("mono", digest))]


def _unchecked(
    comparisons: Sequence[Comparison], words: Words, link: Linker
) -> Iterator[list[Child]]:
    places: dict[str, dict[Child, None]] = {}
    for comparison in comparisons:
        mask = Discretion(comparison).mask
        for outcome, finding in comparison.unchecked:
            text = words.finding(replace(finding, subject=mask(finding.subject)))
            places.setdefault(text, {}).update(dict.fromkeys([link(outcome)] if outcome else []))
    for text, links in list(places.items())[:MOST_LINKS]:
        where: list[Child] = [" (", pieces.commas([*links][:MOST_LINKS]), ")"] if links else []
        yield [words("not_checked"), node("span", text, *where)]
    if len(places) > MOST_LINKS:
        yield [words("not_checked"), words.count(len(places) - MOST_LINKS, "other")]


def _digests(comparison: Comparison, words: Words) -> Iterator[tuple[str, str]]:
    case = comparison.case
    yield case.script.name, comparison.recording.script
    twin = f"Python, {words('in_memory')}" if comparison.in_memory else case.twin_path.name
    yield twin, hashlib.sha256(comparison.twin_source.encode()).hexdigest()
    if not comparison.live:
        yield case.recording_path.name, file_digest(case.recording_path)
    for name, digest in comparison.recording.inputs.items():
        yield PurePosixPath(name).name, digest
