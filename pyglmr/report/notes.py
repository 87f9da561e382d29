"""The notes under a card: what was compared, and why its verdict is what it is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pyglmr.parity.outcomes import CellOutcome, Finding, Verdict
from pyglmr.report import pieces
from pyglmr.report.chapters import Chapter, compares_figures
from pyglmr.report.tree import Child, Node, node
from pyglmr.report.words import Words

MOST_NOTES = 6
MOST_NAMES = 12


def write_notes(outcomes: Sequence[CellOutcome], chapter: Chapter) -> Iterator[Node]:
    """Only the last of a card's outcomes has findings."""
    words, outcome = chapter.words, outcomes[-1]
    if compared := _list_compared(outcomes, chapter):
        yield node("note", words("compared", what=", ".join(compared)), style="compared")
    for acceptance in outcome.acceptances:
        _, result, reason, author, date = chapter.describe_acceptance(acceptance, outcome)
        yield _labelled(
            words("accepted", author=author, date=date), result, words("reason"), reason
        )
    if outcome.follows is not None and outcome.verdict.fails:
        yield node("note", chapter.explain_failure(outcome))
        return
    for cause, remedy in {one.cause: one.remedy for one in outcome.findings if one.cause}.items():
        yield _labelled(words("cause"), words.cause(cause))
        if remedy and outcome.verdict.fails:
            yield _labelled(words("remedy"), *_describe_remedy(cause, remedy, chapter))
    for name in outcome.departures:
        in_r, here = words.departure(name)
        yield node("note", *pieces.split_backticks(words("departure", in_r=in_r, here=here)))
    if outcome.strict and outcome.verdict is not Verdict.R_IS_WRONG:
        yield node("note", words("strict_verdict", verdict=words.verdict(outcome.strict.verdict)))
    # A pairing is told with what was compared.
    findings = (one for one in outcome.findings if one.kind != "paired")
    failures_first = sorted(findings, key=lambda finding: not finding.verdict.fails)
    notes = list(dict.fromkeys(_explain(finding, outcome, chapter) for finding in failures_first))
    yield from notes[:MOST_NOTES]
    if len(notes) > MOST_NOTES:
        yield node("note", "+ " + words.count(len(notes) - MOST_NOTES, "other"))
    if outcome.sampled:
        roots = dict.fromkeys(path.partition("$")[0] for path in outcome.sampled)
        names = ", ".join(map(chapter.places(outcome).describe, roots))
        yield node("note", words("sampled", names=names))


def explain_port(outcomes: Sequence[CellOutcome], words: Words) -> Iterator[Node]:
    """The proved causes for which the middle column differs from R's."""
    causes = (finding.cause for outcome in outcomes for finding in outcome.findings)
    for cause in filter(None, dict.fromkeys(causes)):
        yield _labelled(words("port_cause"), words.cause(cause))


def _describe_remedy(cause: str, remedy: str, chapter: Chapter) -> Sequence[Child]:
    """The comparer's own advice is in English. Another language has one sentence for each cause."""
    if "remedies" in chapter.words.tables:
        return list(pieces.split_backticks(chapter.words(f"remedies.{cause}")))
    return [chapter.discretion.mask_labels(remedy)]


def _labelled(label: str, *text: Child) -> Node:
    return node("note", node("span", label, style="strong"), *text)


def _explain(finding: Finding, outcome: CellOutcome, chapter: Chapter) -> Node:
    text = chapter.describe(finding, outcome)
    if finding.verdict is Verdict.NOT_COMPARED:
        return _labelled(chapter.words("unchecked"), text)
    return node("note", pieces.capitalise(text))


def _list_compared(outcomes: Sequence[CellOutcome], chapter: Chapter) -> list[str]:
    words = chapter.words
    ran = [one for one in outcomes if _has_results(one)]
    names = dict.fromkeys(
        _describe_pair(name, one, chapter) for one in ran for name in _compared_names(one)
    )
    found = list(names)[:MOST_NAMES]
    without_figures = not compares_figures(chapter.comparison)
    counts = {
        "other": max(len(names) - MOST_NAMES, 0),
        "printed_line": sum(one.lines for one in ran),
        "figure": 0 if without_figures else sum(len(one.r.figures) for one in ran),
        "warning": 0 if chapter.comparison.is_port else sum(len(one.r.warnings) for one in ran),
        "error": sum(one.r.error is not None for one in ran),
    }
    return found + [words.count(count, noun) for noun, count in counts.items() if count]


def _describe_pair(name: str, outcome: CellOutcome, chapter: Chapter) -> str:
    """A result of R's, with its name in Python if that is another."""
    place = chapter.places(outcome).describe(name)
    paired = (one for one in outcome.findings if (one.kind, one.subject) == ("paired", name))
    partner = next((one.python for one in paired), name)
    if partner == name or " " in partner:
        return place
    return chapter.words("partner", place=place, name=chapter.discretion.mask(partner))


def _has_results(outcome: CellOutcome) -> bool:
    """Whether Python got far enough for anything to be compared."""
    crashed = outcome.python.error is not None and outcome.r.error is None
    is_migrated = outcome.verdict is not Verdict.NOT_MIGRATED
    return outcome.cell is not None and is_migrated and not crashed


def _compared_names(outcome: CellOutcome) -> Iterator[str]:
    """Its variables, but for functions, which only their results can check; then its files."""
    for name, value in outcome.r.assigned.items():
        is_compared = name in outcome.python.assigned and name not in outcome.exemption.variables
        if is_compared and value.kind != "omitted":
            yield name
    unread = {finding.subject for finding in outcome.unchecked}
    yield from (name for name in outcome.r.files if name not in unread)
