"""Check a twin against R."""

from __future__ import annotations

import ast
import os
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from pyglmr.core.conditions import PyglmrError
from pyglmr.parity.cases import Case, run_r, stored_recording
from pyglmr.parity.compare.exemptions import find_clock_readings, find_exemption
from pyglmr.parity.compare.fields import fields_by_class
from pyglmr.parity.compare.judge import judge
from pyglmr.parity.compare.strictness import needs_strict_run, reconcile
from pyglmr.parity.files.contents import file_value
from pyglmr.parity.notebooks import USUAL_SIZE
from pyglmr.parity.outcomes import CellOutcome, Comparison
from pyglmr.parity.pairing import pair_cells, twin_source
from pyglmr.parity.recorder import in_python, processes
from pyglmr.parity.recorder.in_python import Closing, Plan
from pyglmr.parity.recording import CellStep, Recording, Step, join_steps
from pyglmr.parity.statements import Statement
from pyglmr.parity.terminal import explain
from pyglmr.twin.format import Twin, read_twin


def verify(case: Case, *, live: bool = False, figures: bool = False) -> Comparison:
    """Run the twin, and compare it with the recording; with `live` or no recording, with R.

    A case with no twin is migrated in memory. `figures` draws Python's figures, for a report.
    """
    if case.twin is not None and not case.twin.is_file():
        raise PyglmrError(f"cannot open the twin '{case.twin}': no such file")
    stored = stored_recording(case) if not live and case.recording_path.exists() else None
    recording = stored or run_r(case)
    in_memory = not case.twin_path.exists()
    with tempfile.TemporaryDirectory(prefix="pyglmr-") as folder:
        if in_memory:
            plan = _own_translation(case, recording, Path(folder))
        else:
            plan = Plan(case.twin_path.absolute(), twin_source(case.twin_path), [], case.maps)
        outcomes = _run(case, recording, replace(plan, draws=figures))

        @cache
        def run_own() -> list[CellOutcome]:
            try:
                own = plan if in_memory else _own_translation(case, recording, Path(folder))
            except PyglmrError:
                # A package's data set takes R to export. The verdict then names what is unchecked.
                return []
            return outcomes if _is_same_code(own, plan) else _run(case, recording, own)

        if needs_strict_run(outcomes):
            reconcile(outcomes, _run(case, recording, replace(plan, strict_r=True)), run_own)
    shown = [one for one in outcomes if one.statements or one.findings]
    return Comparison(case, recording, plan.source, shown, stored is None, in_memory)


def assert_parity(
    r_script: str | os.PathLike[str],
    py_script: str | os.PathLike[str] | None = None,
    *,
    live: bool = False,
) -> Comparison:
    """Fail, with the differences, unless the twin does what the R script does."""
    __tracebackhide__ = True
    case = Case(Path(r_script), None if py_script is None else Path(py_script))
    comparison = verify(case, live=live)
    if not comparison.passed:
        raise AssertionError(explain(comparison).plain)
    return comparison


def _own_translation(case: Case, recording: Recording, folder: Path) -> Plan:
    """A twin that exists only in memory. The data sets that it reads are exported to `folder`."""
    from pyglmr.migrate import migrate

    migration = migrate(case.script, sample_kind=recording.sample_kind, maps=dict(case.maps))
    # A twin that was saved has its data sets beside it, and R may not be there to export them.
    absent = [one for one in migration.data_sets if not (case.folder / one.file).exists()]
    for data_set in absent:
        data_set.export(folder)
    maps = dict(case.maps) | {str(one.file): str(folder / one.file) for one in absent}
    return Plan(case.twin_path.absolute(), migration.code, [], maps)


def _is_same_code(first: Plan, second: Plan) -> bool:
    try:
        return ast.dump(ast.parse(first.source)) == ast.dump(ast.parse(second.source))
    except (SyntaxError, RecursionError):
        return False


def _outcomes(case: Case, recording: Recording, twin: Twin) -> list[CellOutcome]:
    """R's half of each cell's outcome."""
    unrecorded: set[Statement] = set()
    if recording.version == 1:
        implied = {statement for statement in case.statements if statement.is_implied}
        unrecorded = implied | find_clock_readings(case.statements)
    outcomes = []
    for cell, span in pair_cells(case, twin):
        pairs = list(zip(case.statements[span], recording.steps[span], strict=True))
        results = [(one, Step(step.line) if one.is_housekeeping else step) for one, step in pairs]
        exemption = find_exemption(results, unrecorded)
        if any(one.is_housekeeping and step.text for one, step in pairs):
            exemption = replace(exemption, reasons=(*exemption.reasons, "machine"))
        failures = [
            step.error for one, step in pairs if step.error is not None and not one.may_fail
        ]
        r = join_steps([step for _, step in results])
        outcomes.append(
            CellOutcome(case.statements[span], cell, r, CellStep(), exemption, failures)
        )
    return outcomes


def _complete(plan: Plan, recording: Recording, twin: Twin, ran: list[CellOutcome]) -> Plan:
    """The plan, with what the twin's process needs to know of R's run."""
    return replace(
        plan,
        cells=[
            (outcome.cell, {name: twin.variable(name) for name in outcome.r.assigned})
            for outcome in ran
            if outcome.cell
        ],
        failing=frozenset(at for at, outcome in enumerate(ran) if outcome.r.error is not None),
        sizes={
            at: statement.figure_size
            for at, outcome in enumerate(ran)
            for statement in outcome.statements
            if statement.figure_size != USUAL_SIZE
        },
        clocks={at: outcome.r.clocks for at, outcome in enumerate(ran)},
        fields=fields_by_class(recording.steps),
        found=recording.found,
    )


def _run(case: Case, recording: Recording, plan: Plan) -> list[CellOutcome]:
    twin = read_twin(plan.source)
    outcomes = _outcomes(case, recording, twin)
    ran = [outcome for outcome in outcomes if outcome.cell]
    plan = _complete(plan, recording, twin, ran)
    environment = dict(os.environ) | in_python.PINNED
    job = processes.Job(
        in_python.run_twin, (plan,), case.folder, environment, case.time_limit, True
    )
    run = processes.run(job)
    done = [result for result in run.results if isinstance(result, CellStep)]
    if run.overrun:
        line = plan.cells[min(len(done), len(ran) - 1)][0].line
        raise PyglmrError(f"{case.twin_path}, cell at line {line}: the twin {run.overrun}")
    closing = next((one for one in run.results if isinstance(one, Closing)), None)
    death = f"the twin's process died. {run.last_words}".strip()
    for position, outcome in enumerate(ran):
        outcome.python = done[position] if position < len(done) else CellStep(error=death)
    if recording.sample_kind:
        # The recorder chose the sampler before the script began, and kept no warning of it.
        set_up = ran[0].python
        set_up.r_warnings = [text for text in set_up.r_warnings if "sampler used" not in text]
    if closing is None:
        ran[-1].python.error = death
    else:
        _share_out(closing, ran)
    judge(outcomes, recording, closing.variables if closing else {})
    return outcomes


def _share_out(closing: Closing, ran: list[CellOutcome]) -> None:
    """Give each cell its part of what is known only once the twin has ended."""
    for position, figure in closing.figures:
        ran[position].python.figures.append(figure)
    for branch in closing.never_ran:
        ran[branch.cell].never_ran.append(branch)
    # The two sides may flush a file at different times, so it goes to the cell where R wrote it.
    writers = {name: outcome for outcome in ran for name in outcome.r.files}
    for change in closing.changes:
        writers.get(change.name, ran[change.position]).python.files[change.name] = file_value(
            change
        )
