"""A twin's hand-written cells that hold another library's values are judged as a port is."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from pyglmr.parity.cases import Case
from pyglmr.parity.compare.instability import Memory
from pyglmr.parity.compare.values import ValueComparer
from pyglmr.parity.figures import base_graphics, ggplots
from pyglmr.parity.files.compare import compare_files
from pyglmr.parity.outcomes import CellOutcome, Finding, Verdict
from pyglmr.parity.ports.numbers import PORT_TOLERANCE
from pyglmr.parity.ports.observed import Held, Observed, Output, Place
from pyglmr.parity.recording import Recording, Step
from pyglmr.parity.values import Value
from pyglmr.syntax.names import variable_name

# What the code that `migrate` writes may use.
_OWN_LIBRARIES = frozenset({"pyglmr", "numpy", "pandas", "plotnine", "matplotlib"})
# It stops no iterations early, so its results are held to the twin's tolerance.
_EXACT_LIBRARIES = frozenset({"polars"})
_LEFT_UNCHECKED_IN_A_PORT = ("port figure", "extra file", "removed file")
_IMPORTS_PYGLMR = re.compile(r"(?m)^\s*(?:import|from) .*\bpyglmr\b")


def judge_foreign_cells(
    case: Case, recording: Recording, outcomes: list[CellOutcome], allowed: float
) -> None:
    """Judge again each cell that differs, if it uses another library or one of its results."""
    if recording.version == 1 or not any(one.verdict is Verdict.DIFFERENT for one in outcomes):
        return

    @cache
    def reveal() -> list[Step]:
        from pyglmr.parity.ports.replay import reveal

        return reveal(case, recording)

    # Markers alone do not make a twin: with no pyglmr, each cell is a port's.
    is_plain = not any(_IMPORTS_PYGLMR.search(one.cell.code) for one in outcomes if one.cell)
    start, held = 0, dict[str, Held]()
    for outcome, place, tolerance in _find_tolerances(case, outcomes, allowed, is_plain):
        positions = range(start, start := start + len(outcome.statements))
        python = outcome.python
        for name in outcome.r.assigned:
            held.pop(name, None)
        held |= {k: Held(variable_name(k), one, place) for k, one in python.assigned.items()}
        has_run = python.error is None and outcome.r.error is None
        if tolerance and has_run and positions and outcome.verdict is Verdict.DIFFERENT:
            files = {name: Held(name, one, place) for name, one in python.files.items()}
            output = Output(place, python.text + python.messages, python.printed)
            observed = Observed(list(held.values()), [output], files)
            steps = reveal()
            has_result = _judge_as_port(
                case, recording, steps, outcome, positions, observed, tolerance
            )
            if has_result and not is_plain:
                _judge_files_and_figures(outcome, tolerance, recording.has_drawn)


def _find_tolerances(
    case: Case, outcomes: list[CellOutcome], allowed: float, is_plain: bool
) -> Iterator[tuple[CellOutcome, Place, float]]:
    """Each cell, with the tolerance for its foreign values, or 0 if it has none."""
    loose = case.tolerance or PORT_TOLERANCE
    foreign: dict[str, float] = {}
    for outcome in outcomes:
        try:
            tree = ast.parse(outcome.cell.code if outcome.cell else "")
        except (SyntaxError, ValueError):
            tree = ast.parse("")
        nodes = list(ast.walk(tree))
        for name, library in _find_imports(nodes, case):
            foreign[name] = allowed if library in _EXACT_LIBRARIES else loose
        names = [one for one in nodes if isinstance(one, ast.Name)]
        read = [foreign.get(one.id, 0.0) for one in names if isinstance(one.ctx, ast.Load)]
        values = (*outcome.python.assigned.values(), *outcome.python.printed)
        tolerance = max(
            [*read, allowed if is_plain or any(map(_counts_from_zero, values)) else 0.0]
        )
        defined = [one.name for one in nodes if isinstance(one, ast.FunctionDef)]
        stored = [one.id for one in names if isinstance(one.ctx, ast.Store)]
        changed = map(variable_name, outcome.python.assigned)
        foreign |= dict.fromkeys([*defined, *stored, *changed], tolerance)
        cell = outcome.cell
        yield (
            outcome,
            Place.of(tree, cell.line if cell else 0, cell.code if cell else ""),
            tolerance,
        )


def _find_imports(nodes: list[ast.AST], case: Case) -> Iterator[tuple[str, str]]:
    """Each name that is imported from another library, with that library."""
    for node in nodes:
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            module = getattr(node, "module", None) or alias.name
            library = module.partition(".")[0]
            is_known = library in _OWN_LIBRARIES or library in sys.stdlib_module_names
            beside = case.twin_path.parent / library
            if not (is_known or beside.is_dir() or beside.with_suffix(".py").exists()):
                yield alias.asname or alias.name.partition(".")[0], library


def _counts_from_zero(value: Value) -> bool:
    """Whether it is a frame with pandas' own row labels, which pyglmr never makes."""
    rows = value.attributes.get("row.names")
    return rows is not None and rows.kind == "integer" and 0 in rows.data


def _judge_as_port(
    case: Case,
    recording: Recording,
    steps: list[Step],
    outcome: CellOutcome,
    positions: range,
    observed: Observed,
    allowed: float,
) -> bool:
    """Whether the cell has a result by a port's rules. If it has none, its findings stand."""
    from pyglmr.parity.ports.analysis import Analysis
    from pyglmr.parity.ports.causes import CauseFinder
    from pyglmr.parity.ports.judge import PortJudge

    def make_judge(steps: Sequence[Step]) -> PortJudge:
        return PortJudge(Analysis(case.statements, steps), observed, {}, allowed, cell=positions)

    def rejudge(steps: Sequence[Step], needed: Sequence[int]) -> Mapping[int, CellOutcome]:
        return make_judge(steps).judge(at for at in needed if at in positions)

    judge = make_judge(steps)
    judged = judge.judge(positions)
    if all(f.verdict is Verdict.NOT_COMPARED for one in judged.values() for f in one.findings):
        return False
    CauseFinder(case, recording, judge.analysis, rejudge).name_causes(judged)
    found = [replace(f, result="") for one in judged.values() for f in one.findings]
    kept = [one for one in outcome.findings if one.kind == "changed"]
    # The variables of earlier cells were judged there.
    extras = (f for one in judge.judge_extras(observed.outputs[0].place) for f in one.findings)
    outcome.findings = _drop_repeats([*found, *kept, *extras])
    outcome.numbers = sum(one.numbers for one in judged.values())
    digits = [one.digits for one in judged.values() if one.digits is not None]
    outcome.digits = min(digits, default=None)
    return True


def _drop_repeats(findings: list[Finding]) -> list[Finding]:
    """A variable's difference is found again by each statement that shows it."""
    firsts: dict[tuple[str, ...], Finding] = {}
    for one in findings:
        firsts.setdefault((one.kind, one.subject, one.r, one.python), one)
    return list(firsts.values())


def _judge_files_and_figures(outcome: CellOutcome, allowed: float, has_drawn: bool) -> None:
    """Unlike a port, a twin must draw what R draws, and may change no other file."""
    r, python, values = outcome.r, outcome.python, ValueComparer(Memory(allowed))
    kept = [one for one in outcome.findings if one.kind not in _LEFT_UNCHECKED_IN_A_PORT]
    # The content of the files that both sides write has been compared as a port's is.
    shared = {name for name, one in r.files.items() if one.kind != "omitted"}
    theirs, ours = (
        {k: one for k, one in side.files.items() if k not in shared} for side in (r, python)
    )
    outcome.findings = [
        *kept,
        *compare_files(theirs, ours, values, has_drawn),
        *base_graphics.compare(r.base_graphics, python.base_graphics, values),
        *ggplots.compare(r.ggplots, python.ggplots, values),
        *values.findings,
    ]
