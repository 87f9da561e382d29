"""What a report knows of each script: its comparison, or why there is none."""

from __future__ import annotations

import contextlib
import datetime
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pyglmr.core.conditions import PyglmrError
from pyglmr.parity.cases import Case
from pyglmr.parity.outcomes import Acceptance, CellOutcome, Comparison, Finding, Verdict, conclude
from pyglmr.parity.recording import Step
from pyglmr.parity.values import Value
from pyglmr.parity.wording import FINDINGS
from pyglmr.report.discretion import Discretion, mask_message
from pyglmr.report.origins import Origin, Origins, find_origins
from pyglmr.report.places import Places
from pyglmr.report.tree import Child, node
from pyglmr.report.words import Words

# What the message of an error that stopped a case holds, for each cause that has words of its own.
STOPS = {
    "crash": "the port stops on",
    "stale": " is stale: ",
    "damaged": " is damaged ",
    "old_format": "needs a recording of format 2",
    "new_format": "this release reads up to",
    "timeout": "did not end within",
    "flood": "printed more than the limit",
    "death": "stopped dead",
    "no_r": "needs R and rpy2",
    "no_package": "R lacks the package",
    "no_pair": "nothing pairs with",
    "no_result": "nothing that a port could match",
    "disorder": "this cell is out of turn",
    "encoding": "is not in UTF-8",
    "decisions": ".parity.toml",
    "no_data": "give its place here with --map",
    "no_file": "cannot open",
}
# These find that values differ, and cannot tell by how much.
_UNMEASURED = frozenset({"fingerprint", "fingerprint whole", "unsampled"})
_OF_PORTS = frozenset({"paired", "printed", "not printed", "no counterpart", "rounded"})


class Remark(NamedTuple):
    """Something that fails or was not checked, in words."""

    step: Child
    text: str
    # The first page has room only for the lowest.
    rank: float


class Accepted(NamedTuple):
    """An accepted difference, in words."""

    step: Child
    result: str
    reason: str
    author: str
    date: str


@dataclass(frozen=True)
class Chapter:
    """A script that was compared."""

    comparison: Comparison
    # Its path from the project's folder.
    name: str
    words: Words
    # The anchor of its part of a document that has several scripts.
    key: str = ""
    # The `id` of each outcome that has a card to link to.
    shown: frozenset[int] = frozenset()

    @cached_property
    def discretion(self) -> Discretion:
        return Discretion(self.comparison)

    @cached_property
    def origins(self) -> Origins:
        return find_origins(self.comparison)

    @cached_property
    def anchors(self) -> dict[int, str]:
        """By the `id` of each outcome, a name that no other has."""
        seen: Counter[str] = Counter()
        anchors = {}
        for one in self.comparison.outcomes:
            name = self.key + (f"R{one.r.line}" if one.statements else f"twin{one.python.line}")
            anchors[id(one)] = f"{name}n{seen[name]}" if seen[name] else name
            seen[name] += 1
        return anchors

    def origin(self, outcome: CellOutcome) -> Origin | None:
        """None where there is no Python code."""
        return self.origins.cells.get(outcome.cell) if outcome.cell else None

    def link(self, outcome: CellOutcome | None = None) -> Child:
        """The place of a step, or of the script, as a link if the document shows it."""
        parts = [self.name] if self.key or outcome is None else []
        if outcome is not None:
            parts.append(describe_lines([outcome], self.words))
        target = self.anchors[id(outcome)] if id(outcome) in self.shown else self.key
        return node("link", ", ".join(parts), name=target) if target else ", ".join(parts)

    def places(self, outcome: CellOutcome | None) -> Places:
        """A finding may name a variable of another step, which this one reads."""
        r = outcome.r if outcome else Step()
        known = replace(r, assigned=self._variables | r.assigned)
        return Places(known, self.words, self.discretion.mask)

    @cached_property
    def _variables(self) -> dict[str, Value]:
        steps = self.comparison.recording.steps
        return {name: value for step in steps for name, value in step.assigned.items()}

    def describe_gap(self, outcomes: Sequence[CellOutcome]) -> str:
        """Their largest relative difference, unless they differ in a way that it does not show."""
        # What differs upstream is no result of these steps.
        findings = [f for one in outcomes for f in one.findings if f.kind != "upstream"]
        if any(one.kind in _UNMEASURED and one.verdict is not Verdict.UNSTABLE for one in findings):
            return ""
        measured = [one.digits for one in outcomes] + [one.digits for one in findings]
        digits = min((one for one in measured if one is not None), default=None)
        # Where R is wrong, the digits are those of the run that keeps its fault.
        differs = any(one.verdict.fails or one.acceptances or one.strict for one in outcomes)
        if digits is None or (differs and 10**-digits <= self.comparison.tolerance):
            return ""
        return self.words.gap(digits)

    def describe(self, finding: Finding, outcome: CellOutcome | None) -> str:
        """A finding in words, with no value that the script did not show."""
        words, mask = self.words, self.discretion.mask
        pattern = (FINDINGS | words.tables["findings"])[finding.kind]
        r, python = finding.r, finding.python
        if finding.kind == "type":
            r, python = (words.tables["types"].get(one, one) for one in (r, python))
        elif finding.kind == "shape":
            r, python = (mask(one).replace(" x ", "\u00a0×\u00a0") for one in (r, python))
        else:
            r, python = mask(r), mask(python)
        place = self.places(outcome).describe(finding.subject)
        text = words.typeset(pattern).format(
            subject=mask(finding.subject), place=place, r=r, python=python
        )
        if finding.digits is None:
            return text
        return f"{text} ({words('gap', size=words.gap(finding.digits))})"

    def explain_failure(self, outcome: CellOutcome) -> str:
        """The one reason that tells most about a step that fails."""
        if outcome.follows is not None:
            return self.words("follows", line=outcome.follows)
        if cause := next((one.cause for one in outcome.findings if one.cause), None):
            return self.words("cause") + self.words.cause(cause)
        return self.describe(next(one for one in outcome.findings if one.verdict.fails), outcome)

    def describe_acceptance(self, acceptance: Acceptance, outcome: CellOutcome) -> Accepted:
        words, date = self.words, acceptance.date
        place = self.places(outcome).describe(acceptance.name)
        if acceptance.tolerance is not None:
            place = words("within", place=place, size=words.share(acceptance.tolerance))
        with contextlib.suppress(ValueError):
            date = words.date(datetime.date.fromisoformat(date))
        return Accepted(self.link(outcome), place, acceptance.reason, acceptance.author, date)


@dataclass(frozen=True)
class NotRun:
    """A script whose check stopped on an error."""

    case: Case
    name: str
    words: Words
    key: str
    error: str

    @property
    def sentence(self) -> str:
        stop = next((stop for stop, sign in STOPS.items() if sign in self.error), "other")
        return self.words("not_run.sentence", why=self.words(f"not_run.{stop}"))

    @property
    def python(self) -> Path | None:
        """Its Python file, unless it has none, or the file that names it is what stopped it."""
        with contextlib.suppress(PyglmrError, OSError):
            return self.case.twin_path if self.case.twin_path.is_file() else None
        return None

    @property
    def message(self) -> str:
        return mask_message(self.error, filter(None, (self.case.script, self.python)))

    def link(self) -> Child:
        return node("link", self.name, name=self.key)


@dataclass(frozen=True)
class Project:
    """All the scripts of one document."""

    parts: Sequence[Chapter | NotRun]
    words: Words

    @cached_property
    def chapters(self) -> list[Chapter]:
        return [part for part in self.parts if isinstance(part, Chapter)]

    @cached_property
    def not_run(self) -> list[NotRun]:
        return [part for part in self.parts if isinstance(part, NotRun)]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return [chapter.comparison for chapter in self.chapters]

    @cached_property
    def outcomes(self) -> list[CellOutcome]:
        return [outcome for comparison in self.comparisons for outcome in comparison.outcomes]

    @cached_property
    def counts(self) -> Counter[Verdict]:
        return Counter(outcome.verdict for outcome in self.outcomes)

    @property
    def conclusion(self) -> str:
        """A key of `pieces.CONCLUSIONS`. A script that could not run proves nothing."""
        return "NO PARITY" if self.not_run or not self.chapters else conclude(self.comparisons)

    def find_failures(self) -> Iterator[Remark]:
        """Each script's first failure matters most, and one that follows from another least."""
        for chapter in self.chapters:
            failed = (one for one in chapter.comparison.outcomes if one.verdict.fails)
            for at, one in enumerate(failed):
                rank = at if one.follows is None else math.inf
                yield Remark(chapter.link(one), chapter.explain_failure(one), rank)

    def find_accepted(self) -> list[Accepted]:
        """Each acceptance once, at the first of the steps that it covers."""
        found = []
        for chapter in self.chapters:
            firsts: dict[Acceptance, CellOutcome] = {}
            for outcome in chapter.comparison.outcomes:
                for acceptance in outcome.acceptances:
                    firsts.setdefault(acceptance, outcome)
            found += [chapter.describe_acceptance(*pair) for pair in firsts.items()]
        return found

    def find_unchecked(self) -> Iterator[Remark]:
        """A whole script matters most, then the first remark of each kind."""
        yield from (Remark(part.link(), part.sentence, -1) for part in self.not_run)
        kinds: Counter[str] = Counter()
        for chapter in self.chapters:
            unchecked = chapter.comparison.unchecked
            found = {(chapter.link(at), chapter.describe(one, at)): one for at, one in unchecked}
            for (step, text), finding in found.items():
                yield Remark(step, text, kinds[finding.kind])
                kinds[finding.kind] += 1


def drop_repeats(comparison: Comparison) -> Comparison:
    """In a port that fails, the numbers that R does not print only repeat the failure."""
    if comparison.passed:
        return comparison
    outcomes = [
        replace(outcome, findings=[one for one in outcome.findings if one.kind != "extra number"])
        for outcome in comparison.outcomes
    ]
    return replace(comparison, outcomes=[one for one in outcomes if one.statements or one.findings])


def is_foreign(outcome: CellOutcome) -> bool:
    """Whether a twin's cell was judged by the rules of ports, as it uses another library."""
    return any(finding.kind in _OF_PORTS or finding.cause for finding in outcome.findings)


def compares_figures(comparison: Comparison) -> bool:
    return comparison.recording.version > 1 and not comparison.is_port


def describe_lines(outcomes: Sequence[CellOutcome], words: Words) -> str:
    statements = [statement for outcome in outcomes for statement in outcome.statements]
    if not statements:
        return words("set_up", line=outcomes[0].python.line)
    first, last = statements[0].line, statements[-1].end_line
    return words("line" if first == last else "lines", first=first, last=last)
