"""What a comparison finds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyglmr.parity.cases import Case
    from pyglmr.parity.exemptions import Exemption
    from pyglmr.parity.in_python import CellStep
    from pyglmr.parity.recording import Recording, Step
    from pyglmr.parity.statements import Statement
    from pyglmr.syntax import Cell


class Verdict(StrEnum):
    IDENTICAL = "identical"
    EQUIVALENT = "equivalent"
    R_IS_WRONG = "R is wrong here"
    UNSTABLE = "unstable in R"
    NOT_COMPARED = "not compared"
    DIFFERENT = "different"
    NOT_MIGRATED = "not migrated"

    @property
    def fails(self) -> bool:
        return self in (Verdict.DIFFERENT, Verdict.NOT_MIGRATED)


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


@dataclass(slots=True)
class Outcome:
    """A cell beside its R statements. Either may be absent."""

    statements: list[Statement]
    cell: Cell | None
    r: Step
    python: CellStep
    exemption: Exemption
    has_figure_data: bool = False
    verdict: Verdict = Verdict.IDENTICAL
    findings: list[Finding] = field(default_factory=list)
    # The fewest digits on which two numbers agree; None when it holds no number.
    digits: float | None = None
    lines: int = 0
    numbers: int = 0
    echoed_lines: int = 0
    # The values that were too long to record whole.
    sampled: list[str] = field(default_factory=list)
    # The same cell under `strict_r`, when that decided the verdict, and the departures at work.
    strict: Outcome | None = None
    departures: list[str] = field(default_factory=list)

    @property
    def figures(self) -> int:
        return max(len(self.r.figures), len(self.python.figures))

    @property
    def place(self) -> str:
        """`R 12-15`, or the twin's line for a cell that stands for no statement."""
        if not self.statements:
            return f"twin line {self.cell.line if self.cell else 1}"
        first, last = self.statements[0].line, self.statements[-1].end_line
        return f"R {first}" if first == last else f"R {first}-{last}"


def weakest(outcomes: Iterable[Outcome]) -> Outcome | None:
    """The cell whose numbers agree least, among those where they are meant to agree."""
    measured = (
        outcome
        for outcome in outcomes
        if outcome.digits is not None and outcome.verdict is not Verdict.UNSTABLE
    )
    return min(measured, key=lambda outcome: outcome.digits or 0, default=None)


@dataclass(slots=True)
class Comparison:
    case: Case
    recording: Recording
    twin_source: str
    outcomes: list[Outcome]
    live: bool = False
    in_memory: bool = False

    @property
    def passed(self) -> bool:
        return not any(outcome.verdict.fails for outcome in self.outcomes)

    @property
    def counts(self) -> dict[Verdict, int]:
        """The number of cells for each verdict, in the order of `Verdict`."""
        counts = Counter(outcome.verdict for outcome in self.outcomes)
        return {verdict: counts[verdict] for verdict in Verdict}

    @property
    def digits(self) -> float | None:
        return cell.digits if (cell := weakest(self.outcomes)) else None

    def total(self, measure: str) -> int:
        """The sum over the cells of `lines`, `numbers`, `echoed_lines` or `figures`."""
        return sum(getattr(outcome, measure) for outcome in self.outcomes)
