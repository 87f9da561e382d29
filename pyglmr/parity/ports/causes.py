"""Name the cause of a difference: a slip that, made in R's analysis, gives Python's numbers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pyglmr.parity.cases import Case
from pyglmr.parity.outcomes import CellOutcome, Finding, Verdict
from pyglmr.parity.ports import penalty
from pyglmr.parity.ports.analysis import Analysis
from pyglmr.parity.ports.objects import is_fit
from pyglmr.parity.ports.replay import list_codes, replay
from pyglmr.parity.ports.slips import (
    Facts,
    Slip,
    propose_row_slips,
    propose_slips,
    run_to_convergence,
)
from pyglmr.parity.recording import Recording, Step
from pyglmr.syntax import Call, Function, Node, deparse, parse, walk
from pyglmr.syntax.literals import backticked
from pyglmr.syntax.queries import is_call

# Each trial runs a part of the analysis again, so their number is bounded.
MOST_RESULTS, MOST_TRIALS = 6, 40
# A slip cannot explain these.
_INEXPLICABLE = frozenset({"no counterpart", "concealed", "misprinted", "unreadable"})
_P_VALUE_HEADING = "Pr("
# A difference above this is not for want of one more iteration.
_SLIGHT = 1e-2

# Judges the port against other steps in place of R's, as far as these positions.
Rejudge = Callable[[Sequence[Step], Sequence[int]], Mapping[int, CellOutcome]]


@dataclass(frozen=True, slots=True)
class _Trial:
    cause: str
    remedy: str
    # The code that stands for each call.
    changes: tuple[tuple[Node, str], ...]


_NO_SLIP = _Trial("", "", ())


class CauseFinder:
    def __init__(
        self, case: Case, recording: Recording, analysis: Analysis, rejudge: Rejudge
    ) -> None:
        self.case, self.recording, self.analysis, self.rejudge = case, recording, analysis, rejudge
        self._proved: list[_Trial] = []

    def name_causes(self, outcomes: Mapping[int, CellOutcome]) -> None:
        """Put each cause that is proved on the first finding that it explains."""
        roots = [at for at, one in outcomes.items() if one.follows is None and _explicable(one)]
        # The line of the first result that each slip explains.
        firsts: dict[tuple[str, str], int] = {}
        for at in roots[:MOST_RESULTS]:
            if trial := self._find_cause(at, outcomes):
                line = outcomes[at].statements[0].line
                if (first_line := firsts.setdefault((trial.cause, trial.remedy), line)) != line:
                    folded = [one for one in outcomes.values() if one.follows == line]
                    for outcome in (outcomes[at], *folded):
                        outcome.follows = first_line
                findings, first = outcomes[at].findings, _explicable(outcomes[at])[0]
                named = replace(first, cause=trial.cause, remedy=trial.remedy)
                findings[findings.index(first)] = named

    def _find_cause(self, at: int, outcomes: Mapping[int, CellOutcome]) -> _Trial | None:
        positions = self._find_needed(at)
        if self._is_penalty(at, positions, outcomes):
            return _Trial("penalty", penalty.REMEDY, ())
        trials = list(dict.fromkeys(self._propose(at, outcomes)))
        # If the translation agrees with the port as it stands, any slip would seem proved.
        if not trials or not self._differs_as_it_stands(at, positions, outcomes[at]):
            return None
        trials.sort(key=lambda trial: trial not in self._proved)
        for trial in trials[:MOST_TRIALS]:
            left = self._find_failures(at, positions, trial)
            if left is not None and trial.cause == "dispersion":
                # Whether p-values come from t or from z is a separate choice in statsmodels.
                is_beyond = any(
                    _P_VALUE_HEADING not in f.subject for f in _explicable(outcomes[at])
                )
                left = [one for one in left if not (is_beyond and _P_VALUE_HEADING in one.subject)]
            if left == []:
                self._proved.append(trial)
                return trial
        return None

    def _differs_as_it_stands(self, at: int, positions: list[int], outcome: CellOutcome) -> bool:
        """Whether the port also differs from R's analysis done right. If not, a note says why."""
        strict = self._find_failures(at, positions, _NO_SLIP)
        if not strict:
            return False
        if self._find_failures(at, positions, _NO_SLIP, strict_r=False) == []:
            outcome.findings.append(Finding(Verdict.EQUIVALENT, "R misleads"))
            return False
        is_slight = all(one.error <= _SLIGHT for one in strict if one.kind == "number")
        converged = _Trial("", "", tuple(self._converge(at)))
        if is_slight and converged.changes and self._find_failures(at, positions, converged) == []:
            outcome.findings.append(Finding(Verdict.EQUIVALENT, "R stops early"))
            return False
        return True

    def _converge(self, at: int) -> Iterator[tuple[Node, str]]:
        for position in (at, *self.analysis.ancestors(at)):
            for node in walk(self.analysis.statements[position].tree):
                if isinstance(node, Call) and is_call(node, "glm"):
                    yield node, run_to_convergence(node)

    def _find_needed(self, at: int) -> list[int]:
        """A statement, those that it reads, and those that may set something up for it."""
        steps = self.analysis.steps
        needed = {at, *self.analysis.ancestors(at)}
        is_random = any(steps[one].random for one in needed)
        for earlier, step in enumerate(steps[:at]):
            is_silent = not (step.assigned or step.text or step.files)
            if (
                is_silent
                or (is_random and step.random)
                or self.analysis.statements[earlier].is_housekeeping
            ):
                needed |= {earlier, *self.analysis.ancestors(earlier)}
        return sorted(needed)

    def _find_failures(
        self, at: int, positions: list[int], trial: _Trial, strict_r: bool = True
    ) -> list[Finding] | None:
        """What still differs after a slip. None if the analysis does not run with it."""
        codes = list_codes(self.case, self.analysis.steps, positions)
        for position in codes:
            codes[position] = deparse(_rewrite(self.analysis.statements[position].tree, trial))
        own = replay(self.case, self.recording, codes, strict_r)
        if not {at, *self.analysis.ancestors(at)} & codes.keys() <= own.keys():
            return None
        steps = [own.get(position, step) for position, step in enumerate(self.analysis.steps)]
        # A slip that leaves NA where R has a number has not reproduced anything.
        if _count_missing(steps[at]) > _count_missing(self.analysis.steps[at]):
            return None
        outcome = self.rejudge(steps, positions).get(at)
        return [one for one in outcome.findings if one.verdict.fails] if outcome else None

    def _propose(self, at: int, outcomes: Mapping[int, CellOutcome]) -> Iterator[_Trial]:
        slips: dict[tuple[str, str, int], list[tuple[Node, str]]] = {}
        for position in [at, *reversed(self.analysis.ancestors(at))]:
            for node, found in self._propose_at(position, outcomes.get(position)):
                for rank, slip in enumerate(found):
                    slips.setdefault((slip.cause, slip.remedy, rank), []).append((node, slip.code))
        for (cause, remedy, _), changes in slips.items():
            # A slip that is made once is likely to be made everywhere.
            yield _Trial(cause, remedy, tuple(changes))
            yield from (_Trial(cause, remedy, (change,)) for change in changes)

    def _propose_at(
        self, position: int, outcome: CellOutcome | None
    ) -> Iterator[tuple[Node, list[Slip]]]:
        definition, step = self.analysis.definition(position), self.analysis.steps[position]
        # A loop defines nothing, but may leave a fit behind.
        fits = [name for name, one in step.assigned.items() if is_fit(one)]
        name = definition[0] if definition else fits[0] if len(fits) == 1 else ""
        value = step.assigned.get(name)
        python = outcome.python.assigned.get(name) if outcome else None
        is_sound = bool(
            value and python and outcome and is_fit(value) and not outcome.verdict.fails
        )
        for node in walk(self.analysis.statements[position].tree):
            if isinstance(node, Call):
                slips = list(propose_slips(node, Facts(value, python)))
                # A fit with the right coefficients may still have the wrong standard errors.
                kinds = ("dispersion", "weights")
                yield node, [one for one in slips if not is_sound or one.cause in kinds]
        if definition and value and "data.frame" in value.classes:
            yield definition[1], list(propose_row_slips(definition[1], value))

    def _is_penalty(
        self, at: int, positions: list[int], outcomes: Mapping[int, CellOutcome]
    ) -> bool:
        for name, python in outcomes[at].python.assigned.items():
            if (
                name in self.analysis.steps[at].assigned
                and is_fit(python)
                and penalty.is_penalised(python)
            ):
                codes = list_codes(self.case, self.analysis.steps, positions)
                codes[at] = f"{{{codes[at]}; print(model.matrix({backticked(name)}), max = 1)}}"
                step = replay(self.case, self.recording, codes).get(at)
                if step and step.printed and name in step.assigned:
                    return penalty.explains(step.assigned[name], step.printed[-1], python)
        return False


def _count_missing(step: Step) -> int:
    """A quasi family has no AIC, which is no failure of the fit."""
    return len(re.findall(r"(?<!AIC: )\b(?:NA|NaN|Inf)\b", step.text))


def _explicable(outcome: CellOutcome) -> list[Finding]:
    differences = (one for one in outcome.findings if one.verdict is Verdict.DIFFERENT)
    return [one for one in differences if one.kind not in _INEXPLICABLE]


def _rewrite(node: Node, trial: _Trial) -> Node:
    for old, code in trial.changes:
        if old is node:
            return parse(code).statements[0]
    if isinstance(node, Function):
        return replace(node, body=_rewrite(node.body, trial))
    if not isinstance(node, Call):
        return node
    arguments = (
        replace(one, value=one.value and _rewrite(one.value, trial)) for one in node.arguments
    )
    return replace(node, arguments=tuple(arguments))
