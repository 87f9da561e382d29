"""Give each cell its verdict."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from pyglmr.parity.compare.cell import compare_cell
from pyglmr.parity.compare.instability import Memory
from pyglmr.parity.compare.values import ValueComparer
from pyglmr.parity.outcomes import CellOutcome, Finding, Verdict
from pyglmr.parity.recorder.branches import Branch
from pyglmr.parity.recording import Recording
from pyglmr.parity.values import Value
from pyglmr.twin.gaps import abridge

_SHOWN = 60
# How the bridge spells one of the twin's helpers, and a value that has no name, in R code.
_BRIDGE_HELPER, _BRIDGE_VALUE = ".bridge$HELPERS$", re.compile(r"\.value\d+")
# Stands for R's random stream among the variables that a statement reads and writes.
_STREAM = ".Random.seed"
# And this for the current plot, to which `lines` or `legend` add.
_PLOT, _NO_PLOT = ".Plot", "plot.new has not been called yet"
# And this for what these functions set, which any later statement may feel.
_SESSION, _SETTINGS = ".Session", frozenset({"sink", "options", "Sys.setlocale"})


def judge(
    outcomes: list[CellOutcome], recording: Recording, final: dict[str, Value], allowed: float
) -> None:
    """Compare each cell. `final` holds the twin's variables as it left them."""
    memory = Memory(allowed)
    # The line of the statement, not migrated, that each variable depends on.
    gaps: dict[str, int] = {}
    # The latest cell that assigns each variable.
    homes: dict[str, CellOutcome] = {}
    statements = (statement for outcome in outcomes for statement in outcome.statements)
    mentions = Counter(name for one in statements for name in {*one.symbols, *one.strings})
    for outcome in outcomes:
        cause = _unmigrated_input(outcome, gaps)
        if _is_gap(outcome):
            kind = "gap" if outcome.cell else "no cell"
            outcome.findings = [
                Finding(Verdict.NOT_MIGRATED, kind, python=outcome.python.gap or "")
            ]
        elif outcome.cell:
            compare_cell(outcome, recording, memory)
        else:
            outcome.findings = [Finding(Verdict.NOT_COMPARED, k) for k in outcome.exemption.reasons]
        if outcome.verdict.fails and cause is not None:
            outcome.digits = None
            outcome.findings = [Finding(Verdict.NOT_MIGRATED, "depends", str(cause))]
        outcome.findings += [Finding(Verdict.R_FAILS, "R fails", r=e) for e in outcome.r_failures]
        if outcome.python.in_r:
            outcome.findings.append(_still_in_r(outcome.python.in_r))
        if not outcome.verdict.fails:
            outcome.findings += map(_never_ran, outcome.never_ran)
            outcome.findings += _lost_functions(outcome, mentions)
        _track(outcome, gaps, cause)
        for name in outcome.r.removed:
            homes.pop(name, None)
        homes |= dict.fromkeys(outcome.r.assigned, outcome)
    for name, home in homes.items():
        if name in final and name in home.python.assigned:
            _check_unchanged(outcomes[-1], name, home.python.assigned[name], final[name])


def _still_in_r(codes: list[str]) -> Finding:
    first = abridge(_BRIDGE_VALUE.sub("x", codes[0].replace(_BRIDGE_HELPER, "")), _SHOWN)
    return Finding(Verdict.STILL_IN_R, "in R", r=first + (", and more" if codes[1:] else ""))


def _never_ran(branch: Branch) -> Finding:
    kind = "function never ran" if branch.function else "branch never ran"
    return Finding(Verdict.NOT_COMPARED, kind, branch.function, python=branch.place)


def _lost_functions(outcome: CellOutcome, mentions: Counter[str]) -> Iterator[Finding]:
    """R's functions that the twin lacks. One that the script uses is checked by its results."""
    for name, value in outcome.r.assigned.items():
        if value.text == "closure" and name not in outcome.python.assigned and mentions[name] < 2:
            yield Finding(Verdict.NOT_COMPARED, "no function", name)


def _is_gap(outcome: CellOutcome) -> bool:
    if outcome.cell is None:
        needs_none = outcome.exemption.reasons == ("unrecorded",)
        return not (needs_none or all(one.is_housekeeping for one in outcome.statements))
    return outcome.python.gap is not None


def find_names_read(outcome: CellOutcome) -> set[str]:
    """The names in a cell's statements, and the random stream if it draws from where that was."""
    read = {name for statement in outcome.statements for name in statement.symbols}
    return read | {_STREAM} if outcome.r.random and "set.seed" not in read else read


def list_names_changed(outcome: CellOutcome) -> list[str]:
    """The variables that R assigns in a cell, and the random stream if it moves."""
    return [*outcome.r.assigned, _STREAM] if outcome.r.random else list(outcome.r.assigned)


def _unmigrated_input(outcome: CellOutcome, gaps: dict[str, int]) -> int | None:
    read = {_SESSION, *find_names_read(outcome)}
    read |= {_as_file(text) for statement in outcome.statements for text in statement.strings}
    if (outcome.python.error or "").startswith(_NO_PLOT):
        read.add(_PLOT)
    return min((gaps[name] for name in read & gaps.keys()), default=None)


def _as_file(path: str) -> str:
    """Stands for a file among the variables."""
    return f"./{path.rpartition('/')[2]}"


def _track(outcome: CellOutcome, gaps: dict[str, int], cause: int | None) -> None:
    if outcome.verdict is Verdict.NOT_MIGRATED:
        effects = [_PLOT, *map(_as_file, outcome.r.files)]
        if any(statement.calls & _SETTINGS for statement in outcome.statements):
            effects.append(_SESSION)
        gaps |= dict.fromkeys(effects, cause or outcome.r.line)
    for name in list_names_changed(outcome):
        value = outcome.r.assigned.get(name)
        # A function is not compared, so one that reads a gap passes it on unseen.
        is_unseen = value is None or value.kind == "omitted"
        if outcome.verdict is Verdict.NOT_MIGRATED or (is_unseen and cause):
            gaps[name] = cause or outcome.r.line
        else:
            gaps.pop(name, None)


def _check_unchanged(last: CellOutcome, name: str, compared: Value, final: Value) -> None:
    """Python's `b = a; b["x"] = 0` changes `a` too, in a cell where R does not assign it."""
    values = ValueComparer(Memory())
    if compared.kind != "failed":
        values.compare(compared, final, name)
    if any(finding.verdict.fails for finding in values.findings):
        last.findings.append(Finding(Verdict.DIFFERENT, "changed", name))
