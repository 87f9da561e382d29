"""The verdict "R is wrong here", which takes three things.

The twin ran. Under `strict_r` it matches R. And by default it gives what pyglmr's own translation
of the same statements gives, so that a departure hides no mistake of the twin's.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from pyglmr.core.departures import DEPARTURES
from pyglmr.parity.compare.conditions import compare_errors, compare_messages
from pyglmr.parity.compare.instability import Memory
from pyglmr.parity.compare.text import Printout, same_text, same_words
from pyglmr.parity.compare.values import ValueComparer
from pyglmr.parity.figures import base_graphics
from pyglmr.parity.files.compare import compare_files
from pyglmr.parity.outcomes import CellOutcome, Finding, Verdict
from pyglmr.parity.recording import Step, join_steps
from pyglmr.parity.values import listed


def needs_strict_run(outcomes: list[CellOutcome]) -> bool:
    """Whether a departure may explain a cell that does not agree."""
    has_departed = False
    for outcome in outcomes:
        has_departed = has_departed or bool(_departures(outcome))
        if has_departed and outcome.verdict in (Verdict.DIFFERENT, Verdict.UNSTABLE):
            return True
    return False


def _departures(outcome: CellOutcome) -> list[str]:
    return [name for name in outcome.python.departures if DEPARTURES[name].changes_result]


def reconcile(
    outcomes: list[CellOutcome], strict: list[CellOutcome], run_own: Callable[[], list[CellOutcome]]
) -> None:
    """Judge again the cells that differ after a departure. `run_own` runs pyglmr's translation."""
    latest: list[str] = []
    # The departures that each variable's value owes something to.
    owed: dict[str, list[str]] = {}
    for outcome, second in zip(outcomes, strict, strict=True):
        read = sorted({name for one in outcome.statements for name in one.symbols} & owed.keys())
        names = _departures(outcome) or [name for one in read for name in owed[one]]
        owed |= {variable: list(dict.fromkeys(names)) for variable in outcome.r.assigned}
        latest = _departures(outcome) or latest
        # A cell that matches R only by default does so through a mistake that undoes the departure.
        is_different = Verdict.DIFFERENT in (outcome.verdict, second.verdict)
        if not ((latest and is_different) or (names and outcome.verdict is Verdict.UNSTABLE)):
            continue
        outcome.strict, outcome.digits = second, second.digits
        outcome.departures = list(dict.fromkeys(names or latest))
        outcome.findings = list(second.findings)
        if not second.verdict.fails:
            outcome.findings += _check_default_run(outcome, outcomes, run_own())


def _check_default_run(
    outcome: CellOutcome, outcomes: list[CellOutcome], own: list[CellOutcome]
) -> Iterator[Finding]:
    error = outcome.python.error
    if error is not None and not any(statement.may_fail for statement in outcome.statements):
        yield Finding(Verdict.DIFFERENT, "refused", python=error)
        return
    twins, ours = _shared_stretch(outcome, outcomes, own)
    if not ours or any(one.verdict is Verdict.NOT_MIGRATED for one in ours):
        yield Finding(Verdict.NOT_COMPARED, "no translation")
        return
    steps = (join_steps([one.python for one in cells]) for cells in (ours, twins))
    if subjects := [finding.subject for finding in _compare_runs(*steps) if finding.verdict.fails]:
        yield Finding(Verdict.DIFFERENT, "not the translation", subjects[0] or "printed")
    else:
        yield Finding(Verdict.R_IS_WRONG, "departure")


def _shared_stretch(
    outcome: CellOutcome, twin: list[CellOutcome], own: list[CellOutcome]
) -> tuple[list[CellOutcome], list[CellOutcome]]:
    """The fewest cells of each twin that cover the outcome and stand for the same statements."""
    covered = set(map(id, outcome.statements))
    while True:
        cells = [[c for c in side if covered & set(map(id, c.statements))] for side in (twin, own)]
        wider = {id(one) for side in cells for cell in side for one in cell.statements}
        if wider == covered:
            return cells[0], cells[1]
        covered = wider


def _compare_runs(own: Step, twin: Step) -> list[Finding]:
    values = ValueComparer(Memory())
    findings = [*compare_errors(own, twin), *compare_messages(own, twin)]
    findings += compare_files(own.files, twin.files, values, has_drawn=True)
    for name, value in own.assigned.items():
        if name in twin.assigned:
            values.compare(value, twin.assigned[name], name)
    values.compare(listed(own.printed), listed(twin.printed), "printed")
    values.compare(listed(own.written), listed(twin.written), "cat(...)")
    findings += base_graphics.compare_twins(own.base_graphics, twin.base_graphics, values)
    values.compare(listed(own.ggplots), listed(twin.ggplots), "ggplot")
    texts = Printout(own.text), Printout(twin.text)
    if not (same_text(*texts) or same_words(*texts, values.pairs)):
        findings.append(Finding(Verdict.DIFFERENT, "text"))
    return findings + values.findings
