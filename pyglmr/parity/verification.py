"""Check a twin against R."""

from __future__ import annotations

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from pyglmr.core.conditions import PyglmrError
from pyglmr.parity import in_python, processes
from pyglmr.parity.cases import Case, run_r, stored_recording
from pyglmr.parity.exemptions import exempt, exemption
from pyglmr.parity.in_python import CellStep, Plan
from pyglmr.parity.judge import judge
from pyglmr.parity.notebooks import USUAL_SIZE
from pyglmr.parity.operands import set_floors
from pyglmr.parity.outcomes import Comparison, Outcome, Verdict
from pyglmr.parity.pairing import paired, twin_source
from pyglmr.parity.recording import Recording, Step, joined
from pyglmr.parity.strictness import needs_strict_run, reconcile
from pyglmr.parity.terminal import explain
from pyglmr.syntax import Twin, read_twin


def verify(case: Case, *, live: bool = False, figures: bool = False) -> Comparison:
    """Run the twin, and compare it with the recording; with `live` or no recording, with R.

    A case with no twin is migrated in memory. `figures` draws Python's figures, for a report.
    """
    if case.twin is not None and not case.twin.is_file():
        raise PyglmrError(f"cannot open the twin '{case.twin}': no such file")
    stored = stored_recording(case) if not live and case.recording_path.exists() else None
    recording = stored or run_r(case)
    set_floors(case.statements, recording.steps)
    in_memory = not case.twin_path.exists()
    with tempfile.TemporaryDirectory(prefix="pyglmr-") as folder:
        source, maps = (
            _migrated(case, recording, Path(folder))
            if in_memory
            else (twin_source(case.twin_path), {})
        )
        plan = Plan(case.twin_path.absolute(), source, [], dict(case.maps) | maps, draws=figures)
        outcomes = _run(case, recording, plan)
        if needs_strict_run(outcomes):
            reconcile(outcomes, _run(case, recording, replace(plan, strict_r=True, draws=False)))
    shown = [one for one in outcomes if one.statements or one.verdict is not Verdict.IDENTICAL]
    return Comparison(case, recording, source, shown, stored is None, in_memory)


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


def _migrated(case: Case, recording: Recording, folder: Path) -> tuple[str, dict[str, str]]:
    """A twin that exists only in memory, and where it finds the data sets exported for it."""
    from pyglmr.migrate import migrate

    migration = migrate(case.script, sample_kind=recording.sample_kind, maps=dict(case.maps))
    migration.export_data(folder)
    return migration.code, {str(one.file): str(folder / one.file) for one in migration.data_sets}


def _outcomes(case: Case, recording: Recording, twin: Twin) -> list[Outcome]:
    """R's half of each cell's outcome."""
    exempted, outcomes = exempt(case.statements), []
    steps = [
        Step(step.line) if statement.is_housekeeping else step
        for statement, step in zip(case.statements, recording.steps, strict=True)
    ]
    for cell, span in paired(case, twin):
        statements = case.statements[span]
        spared = exemption(list(zip(statements, steps[span], strict=True)), exempted)
        outcomes.append(
            Outcome(
                statements, cell, joined(steps[span]), CellStep(), spared, recording.version > 1
            )
        )
    return outcomes


def _run(case: Case, recording: Recording, plan: Plan) -> list[Outcome]:
    twin = read_twin(plan.source)
    outcomes = _outcomes(case, recording, twin)
    ran = [outcome for outcome in outcomes if outcome.cell]
    cells = [
        (outcome.cell, {name: twin.variable(name) for name in outcome.r.assigned})
        for outcome in ran
        if outcome.cell
    ]
    environment = dict(os.environ) | in_python.PINNED
    failing = frozenset(at for at, outcome in enumerate(ran) if outcome.r.error is not None)
    sizes = {
        at: statement.figure_size
        for at, outcome in enumerate(ran)
        for statement in outcome.statements
        if statement.figure_size != USUAL_SIZE
    }
    arguments = (replace(plan, cells=cells, failing=failing, sizes=sizes),)
    job = processes.Job(
        in_python.run_twin, arguments, case.folder, environment, case.time_limit, True
    )
    run = processes.run(job)
    done = [result for result in run.results if isinstance(result, CellStep)]
    if run.overrun:
        line = cells[min(len(done), len(cells) - 1)][0].line
        raise PyglmrError(f"{case.twin_path}, cell at line {line}: the twin {run.overrun}")
    closing = next((one for one in run.results if isinstance(one, in_python.Closing)), None)
    death = f"the twin's process died. {run.last_words}".strip()
    for position, outcome in enumerate(ran):
        outcome.python = done[position] if position < len(done) else CellStep(error=death)
    if recording.sample_kind:
        # The recorder chose the sampler before the script began, and kept no warning of it.
        set_up = ran[0].python
        set_up.r_warnings = [text for text in set_up.r_warnings if "sampler used" not in text]
    if closing is None:
        ran[-1].python.error = death
    for position, figure in closing.figures if closing else ():
        ran[position].python.figures.append(figure)
    judge(outcomes, closing.variables if closing else {})
    return outcomes
