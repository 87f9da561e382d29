"""The first page of a report, for a reader who will read no other."""

from __future__ import annotations

import math
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator

from pyglmr.parity.outcomes import CellOutcome, Verdict, weakest
from pyglmr.report import pieces
from pyglmr.report.chapters import Project, Remark, compares_figures
from pyglmr.report.origins import Origin
from pyglmr.report.overview import tabulate_accepted
from pyglmr.report.tree import Child, Node, node
from pyglmr.report.words import Words

# With these bounds it fits on one page. The summary has every list in full.
MOST_ITEMS = 3
MOST_CHARACTERS = 170
# From so many digits of agreement, a difference has a name in everyday words.
_PLAINLY = {9: "first_page.billionth", 6: "first_page.millionth", 4: "first_page.ten_thousandth"}


def write_first_page(project: Project, with_origins: bool = True) -> list[Node]:
    words = project.words
    panels = [_panel("checked", _describe_checked(project, with_origins), "identical", words)]
    if failures := list(project.find_failures()):
        # The banner counts those that follow from another.
        firsts = [one for one in failures if math.isfinite(one.rank)] or failures
        panels.append(_panel("to_fix", _shorten(firsts, words), "different", words))
    unchecked = [*_shorten(list(project.find_unchecked()), words), words("first_page.limits")]
    panels.append(_panel("not_checked", unchecked, "unstable", words))
    return [
        _banner(project),
        *_list_accepted(project),
        node("panels", *panels),
        node("tiles", *_tiles(project)),
    ]


def _agreeing(outcomes: Iterable[CellOutcome]) -> list[CellOutcome]:
    """The steps whose numbers are R's, within the tolerance."""
    return [one for one in outcomes if one.verdict in (Verdict.IDENTICAL, Verdict.EQUIVALENT)]


def _banner(project: Project) -> Node:
    key, verdict = pieces.CONCLUSIONS[project.conclusion]
    title = node("span", node("sign", pieces.SIGNS[verdict]), project.words(key), style="large")
    details = node("span", " ".join(_explain_conclusion(project)))
    return node("banner", title, details, style=pieces.style(verdict))


def _explain_conclusion(project: Project) -> Iterator[str]:
    words, counts, outcomes = project.words, project.counts, project.outcomes
    reservations = [
        words(f"first_page.{key}", cells=words.count(counts[verdict], "cell"))
        for verdict, key in (
            (Verdict.STILL_IN_R, "in_r_detail"),
            (Verdict.R_IS_WRONG, "departed_detail"),
            (Verdict.UNSTABLE, "unstable_detail"),
        )
        if counts[verdict]
    ]
    if accepted := len(project.find_accepted()):
        differences = words.count(accepted, "difference")
        reservations.insert(0, words("first_page.accepted_detail", differences=differences))
    if failures := sum(count for verdict, count in counts.items() if verdict.fails):
        cells, total = words.count(failures, "cell"), words.number(len(outcomes))
        yield words("first_page.failed_detail", cells=cells, total=total)
    if following := sum(one.verdict.fails and one.follows is not None for one in outcomes):
        yield words("first_page.following", count=following)
    if project.not_run:
        scripts = words.count(len(project.not_run), "script")
        yield words("first_page.not_run_detail", scripts=scripts, total=len(project.parts))
    if project.conclusion != "NO PARITY":
        yield words("first_page.passed_except" if reservations else "first_page.passed_detail")
    yield from reservations
    if project.conclusion == "partial parity":
        yield words("first_page.partial_detail")
    if errors := sum(one.r.error is not None and not one.r_failures for one in outcomes):
        yield words("first_page.r_fails", cells=words.count(errors, "cell"))
    if not accepted:
        yield words("first_page.none_accepted")


def _list_accepted(project: Project) -> Iterator[Node]:
    words, accepted = project.words, project.find_accepted()
    if not accepted:
        return
    rubric = words("first_page.accepted")
    if len(accepted) > MOST_ITEMS:
        rubric = words("first_page.accepted_in_part", shown=MOST_ITEMS, total=len(accepted))
    yield node("rubric", rubric)
    rows = (one._replace(reason=_clip(one.reason)) for one in accepted[:MOST_ITEMS])
    yield tabulate_accepted(rows, words)


def _panel(key: str, items: Iterable[Child], style: str, words: Words) -> Node:
    entries = (node("item", item) for item in items)
    rubric = node("rubric", words(f"first_page.{key}"))
    return node("panel", rubric, node("list", *entries), style=style)


def _shorten(found: list[Remark], words: Words) -> Iterator[Child]:
    for place, text, _ in sorted(found, key=lambda remark: remark.rank)[:MOST_ITEMS]:
        yield node("span", place, " — ", pieces.capitalise(_clip(text)), ".")
    if len(found) > MOST_ITEMS:
        yield words("first_page.more", others=words.count(len(found) - MOST_ITEMS, "other"))


def _clip(text: str) -> str:
    lines = textwrap.wrap(text, MOST_CHARACTERS)
    return "".join(lines[:1]) + ("…" if len(lines) > 1 else "")


def _describe_checked(project: Project, with_origins: bool) -> Iterator[str]:
    words, chapters = project.words, project.chapters
    if not chapters:
        yield words("first_page.nothing")
        return
    scope = "first_page.scope" if len(project.parts) > 1 else "first_page.scope_of_one"
    yield words(scope, scripts=words.count(len(chapters), "script"))
    if (cell := weakest(_agreeing(project.outcomes))) and cell.digits is not None:
        plainly = next((words(key) for least, key in _PLAINLY.items() if cell.digits > least), "")
        size = words.gap(cell.digits)
        yield words(f"first_page.{'exact' if size == '0' else 'worst'}", size=size, plainly=plainly)
    if any(outcome.python.in_r for outcome in project.outcomes):
        shares = [comparison.statements_in_python for comparison in project.comparisons]
        ours, total = (words.number(sum(counts)) for counts in zip(*shares, strict=True))
        yield words("first_page.in_python", count=ours, total=total)
    if not with_origins:
        return
    origins = Counter(one.origin(cell) for one in chapters for cell in one.comparison.outcomes)
    for origin in filter(origins.get, Origin):
        cells = words.count(origins[origin], "cell")
        yield words("first_page.origin", origin=words(f"origins.{origin.name}"), cells=cells)
    modules = {
        path.resolve(): origin for one in chapters for path, origin in one.origins.modules.items()
    }
    if by_hand := sum(origin is Origin.BY_HAND for origin in modules.values()):
        yield words("first_page.modules", count=by_hand)
    if unsaved := sum(comparison.in_memory for comparison in project.comparisons):
        yield words("first_page.in_memory", scripts=words.count(unsaved, "script"))


def _tiles(project: Project) -> Iterator[Node]:
    words, outcomes = project.words, project.outcomes
    totals = {
        "examined_cell": len(outcomes),
        "compared_line": sum(outcome.lines for outcome in outcomes),
        "compared_number": sum(outcome.numbers for outcome in outcomes),
    }
    drawn = filter(compares_figures, project.comparisons)
    rare = {
        "compared_figure": sum(comparison.total("figures") for comparison in drawn),
        "compared_file": sum(outcome.files for outcome in outcomes),
    }
    totals |= {noun: total for noun, total in rare.items() if total}
    for noun, total in totals.items():
        figure = node("span", words.number(total), style="large")
        yield node("tile", figure, node("span", words.noun(total, noun), style="facts"))
