"""What a comparison finds."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyglmr.parity.cases import Case
    from pyglmr.parity.compare.exemptions import Exemption
    from pyglmr.parity.recorder.branches import Branch
    from pyglmr.parity.recording import CellStep, Recording, Step
    from pyglmr.parity.statements import Statement
    from pyglmr.twin.format import Cell


class Verdict(StrEnum):
    IDENTICAL = "identical"
    EQUIVALENT = "equivalent"
    R_IS_WRONG = "R is wrong here"
    UNSTABLE = "unstable in R"
    NOT_COMPARED = "not compared"
    STILL_IN_R = "still in R"
    ACCEPTED = "accepted"
    R_FAILS = "R fails"
    DIFFERENT = "different"
    NOT_MIGRATED = "not migrated"

    @property
    def fails(self) -> bool:
        return self in (Verdict.R_FAILS, Verdict.DIFFERENT, Verdict.NOT_MIGRATED)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=list(Verdict).index, default=Verdict.IDENTICAL)


@dataclass(frozen=True, slots=True)
class Finding:
    """One way in which a cell is less than identical.

    `kind` is a key of `wording.FINDINGS`, whose sentence takes `subject`, `r` and `python`.
    """

    verdict: Verdict
    kind: str
    subject: str = ""
    r: str = ""
    python: str = ""
    digits: float | None = None
    # The least tolerance under which it would not have been found.
    error: float = math.inf
    # A key of `wording.CAUSES`, if that slip reproduces Python's numbers, and how to mend it.
    cause: str = ""
    remedy: str = ""
    # The variable, the file or the `line 12` that it is about, as an acceptance names it.
    result: str = ""


@dataclass(frozen=True, slots=True)
class Acceptance:
    """A person's decision on one result: a variable, a written file, or `line 12`."""

    name: str
    reason: str
    author: str
    date: str
    # With a tolerance, any difference within it is accepted. Without, only the one between the
    # results that had these digests.
    tolerance: float | None = None
    r: str = ""
    python: str = ""


# These leave a cell its verdict, since all that it showed was compared.
_BESIDE_THE_RESULTS = frozenset(
    {"function never ran", "branch never ran", "no function", "no field", "figure warning"}
    | {"detail", "extra column"}
)


@dataclass(slots=True)
class CellOutcome:
    """A cell beside its R statements. Either may be absent."""

    statements: list[Statement]
    cell: Cell | None
    r: Step
    python: CellStep
    exemption: Exemption
    # R's errors that the script does not expect.
    r_failures: list[str] = field(default_factory=list)
    never_ran: list[Branch] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # The fewest digits on which two numbers agree; None when it holds no number.
    digits: float | None = None
    lines: int = 0
    numbers: int = 0
    echoed_lines: int = 0
    # The values of which a recording of format 1 has only a sample.
    sampled: list[str] = field(default_factory=list)
    # The same cell under `strict_r`, when that decided the verdict, and the departures at work.
    strict: CellOutcome | None = None
    departures: list[str] = field(default_factory=list)
    acceptances: list[Acceptance] = field(default_factory=list)
    # The line of the first statement that differs, and whose result this one reads.
    follows: int | None = None

    @property
    def verdict(self) -> Verdict:
        return worst(
            finding.verdict
            for finding in self.findings
            if finding.verdict.fails or finding.kind not in _BESIDE_THE_RESULTS
        )

    @property
    def unchecked(self) -> list[Finding]:
        partial = (Verdict.NOT_COMPARED, Verdict.STILL_IN_R)
        return [finding for finding in self.findings if finding.verdict in partial]

    @property
    def files(self) -> int:
        return len(self.r.files)

    @property
    def figures(self) -> int:
        return max(len(self.r.figures), len(self.python.figures))

    @property
    def place(self) -> str:
        """`R 12-15`, or the twin's line for a cell that stands for no statement."""
        if not self.statements:
            return f"Python line {self.cell.line if self.cell else 1}"
        first, last = self.statements[0].line, self.statements[-1].end_line
        return f"R {first}" if first == last else f"R {first}-{last}"


_APART = (Verdict.UNSTABLE, Verdict.ACCEPTED)


def weakest(outcomes: Iterable[CellOutcome]) -> CellOutcome | None:
    """The cell whose numbers agree least, among those where they are meant to agree."""
    measured = (
        outcome
        for outcome in outcomes
        if outcome.digits is not None and outcome.verdict not in _APART
    )
    return min(measured, key=lambda outcome: outcome.digits or 0, default=None)


@dataclass(slots=True)
class Comparison:
    case: Case
    recording: Recording
    twin_source: str
    outcomes: list[CellOutcome]
    live: bool = False
    in_memory: bool = False
    # Whether the Python has no cell markers. Each outcome is then one R statement with a result,
    # and its cell holds the lines of the port that made the counterpart.
    is_port: bool = False
    tolerance: float = 1e-8
    # The user's files that the Python read.
    python_inputs: list[Path] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not any(outcome.verdict.fails for outcome in self.outcomes)

    @property
    def unchecked(self) -> list[tuple[CellOutcome | None, Finding]]:
        """All that was not checked, each with its cell if it has one."""
        found: list[tuple[CellOutcome | None, Finding]] = []
        if self.recording.version == 1:
            found.append((None, Finding(Verdict.NOT_COMPARED, "format 1")))
        return found + [(one, finding) for one in self.outcomes for finding in one.unchecked]

    @property
    def conclusion(self) -> str:
        return conclude([self])

    @property
    def counts(self) -> dict[Verdict, int]:
        """The number of cells for each verdict, in the order of `Verdict`."""
        counts = Counter(outcome.verdict for outcome in self.outcomes)
        return {verdict: counts[verdict] for verdict in Verdict}

    @property
    def digits(self) -> float | None:
        return cell.digits if (cell := weakest(self.outcomes)) else None

    @property
    def statements_in_python(self) -> tuple[int, int]:
        """How many statements run in Python alone, and of how many. Loading a package is none."""
        are_ours = [
            not outcome.python.in_r and outcome.verdict is not Verdict.NOT_MIGRATED
            for outcome in self.outcomes
            for statement in outcome.statements
            if not statement.is_housekeeping
        ]
        return sum(are_ours), len(are_ours)

    @property
    def share_in_python(self) -> float:
        ours, total = self.statements_in_python
        return ours / total if total else 1.0

    def total(self, measure: str) -> int:
        """The sum over the cells of `lines`, `numbers`, `echoed_lines`, `files` or `figures`."""
        return sum(getattr(outcome, measure) for outcome in self.outcomes)


def conclude(comparisons: Sequence[Comparison]) -> str:
    if not all(comparison.passed for comparison in comparisons):
        return "NO PARITY"
    return "partial parity" if any(one.unchecked for one in comparisons) else "parity"
