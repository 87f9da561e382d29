"""Check a port against R."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from pyglmr.core.conditions import PyglmrError
from pyglmr.parity.acceptances import Decisions
from pyglmr.parity.cases import Case
from pyglmr.parity.outcomes import CellOutcome, Comparison, Verdict
from pyglmr.parity.ports.analysis import Analysis
from pyglmr.parity.ports.judge import PortJudge
from pyglmr.parity.ports.names import name_key
from pyglmr.parity.ports.numbers import PORT_TOLERANCE
from pyglmr.parity.ports.observed import Observed
from pyglmr.parity.ports.observing import PortPlan, run_port
from pyglmr.parity.recorder import processes
from pyglmr.parity.recorder.head_start import find_slow_imports
from pyglmr.parity.recording import Recording, Step


def verify_port(
    case: Case, recording: Recording, source: str, decisions: Decisions, live: bool
) -> Comparison:
    allowed = case.tolerance or PORT_TOLERANCE
    with ThreadPoolExecutor(1) as pool:
        running: Future[Observed] = pool.submit(_observe, case, recording, source, decisions)
        analysis = Analysis(case.statements, reveal_steps(case, recording))
        observed = running.result()
    _check_pairs(case, analysis, observed, decisions.pairs)

    def rejudge(steps: Sequence[Step], positions: Sequence[int]) -> Mapping[int, CellOutcome]:
        other = Analysis(case.statements, steps)
        return PortJudge(other, observed, decisions.pairs, allowed).judge(positions)

    judge = PortJudge(analysis, observed, decisions.pairs, allowed)
    outcomes = judge.judge(range(len(case.statements)))
    _check_something_pairs(case, list(outcomes.values()), judge)
    if any(one.verdict is Verdict.DIFFERENT for one in outcomes.values()):
        from pyglmr.parity.ports.causes import CauseFinder

        CauseFinder(case, recording, analysis, rejudge).name_causes(outcomes)
    for at, outcome in outcomes.items():
        # What a report or an acceptance takes from R's side is what was recorded.
        outcome.r = recording.steps[at]
    return Comparison(
        case,
        recording,
        source,
        [*outcomes.values(), *judge.judge_extras()],
        live,
        is_port=True,
        tolerance=allowed,
        python_inputs=observed.inputs,
    )


def reveal_steps(case: Case, recording: Recording) -> list[Step]:
    if recording.version == 1:
        raise PyglmrError(
            f"a port needs a recording of format 2: run `pyglmr record {case.script}` again"
        )
    if recording.keeps_data:
        return recording.steps
    from pyglmr.parity.ports.replay import reveal

    return reveal(case, recording)


def _observe(case: Case, recording: Recording, source: str, decisions: Decisions) -> Observed:
    names = [
        *(name for step in recording.steps for name in step.assigned),
        *decisions.pairs.values(),
    ]
    wanted, path = frozenset(map(name_key, names)), case.twin_path.absolute()
    plan = PortPlan(path, source, wanted, case.maps, recording.found, decisions.adapters)
    environment = dict(os.environ) | {"MPLBACKEND": "agg", "TZ": "UTC"}
    imports = find_slow_imports(source)
    job = processes.Job(
        run_port, (plan,), case.folder, environment, case.time_limit, False, imports
    )
    run = processes.run(job)
    if not run.results:
        ending = run.overrun or f"stopped dead. {run.last_words}".strip()
        raise PyglmrError(f"{case.twin_path}: the port {ending}")
    observed: Observed = run.results[0]
    if observed.error:
        raise PyglmrError(f"{case.twin_path}{observed.error}")
    return observed


def _check_pairs(
    case: Case, analysis: Analysis, observed: Observed, pairs: Mapping[str, str]
) -> None:
    held = {one.name for one in observed.held} | observed.files.keys()
    for r_name, name in pairs.items():
        if r_name not in analysis.last:
            raise PyglmrError(f"{case.acceptances_path}, [pairs]: R has no '{r_name}'")
        if name not in held:
            raise PyglmrError(f"{case.acceptances_path}, [pairs]: the port has no '{name}'")


def _check_something_pairs(case: Case, outcomes: list[CellOutcome], judge: PortJudge) -> None:
    if not any(one.verdict is not Verdict.NOT_COMPARED for one in outcomes):
        raise PyglmrError(f"{case.script} fits, prints and writes nothing that a port could match")
    if not (judge.printout.tokens or any(one.cell for one in outcomes)):
        raise PyglmrError(
            f"{case.twin_path}: nothing pairs with {case.script.name}: the port prints no number, "
            "and has none of its fits, variables or files"
        )
