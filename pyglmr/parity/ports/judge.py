"""Give a verdict to each R statement that fits, shows, writes or draws something."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from textwrap import dedent

from pyglmr.parity.compare import tolerance
from pyglmr.parity.compare.exemptions import Exemption, find_exemption
from pyglmr.parity.files.view import ABSENT
from pyglmr.parity.outcomes import CellOutcome, Finding, Verdict
from pyglmr.parity.ports.about_r import find_statements_about_r
from pyglmr.parity.ports.analysis import Analysis, Version
from pyglmr.parity.ports.displays import Display, Displays
from pyglmr.parity.ports.extras import find_extra_numbers, find_mislabelled, find_misprints
from pyglmr.parity.ports.files import compare_file
from pyglmr.parity.ports.near_misses import find_near_misses
from pyglmr.parity.ports.objects import is_fit, list_fits
from pyglmr.parity.ports.observed import Observed, Output, Place
from pyglmr.parity.ports.printout import PortPrintout
from pyglmr.parity.ports.tables import GridComparer, Tally
from pyglmr.parity.ports.variables import Match, Variables
from pyglmr.parity.recording import CellStep, Step
from pyglmr.parity.values import Value
from pyglmr.syntax.names import variable_name
from pyglmr.twin.format import Cell

_MOST_PLACES = 4


class _Role(Enum):
    # It must have a counterpart, which must agree.
    REQUIRED = auto()
    # It is shown, or nothing reads it. If it has a counterpart, that must agree.
    RESULT = auto()
    # It only leads to results, by which it is judged.
    INTERMEDIATE = auto()


@dataclass(slots=True)
class _Draft:
    """What is known so far of one statement."""

    tally: Tally = field(default_factory=Tally)
    python: CellStep = field(default_factory=CellStep)
    places: list[Place] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    # The differences in variables that are no results, and only lead to some.
    asides: list[Finding] = field(default_factory=list)
    has_result: bool = False

    def add(self, tally: Tally, result: str) -> None:
        self.has_result = True
        self.tally.add(
            replace(tally, findings=[replace(f, result=f.result or result) for f in tally.findings])
        )


class PortJudge:
    def __init__(
        self,
        analysis: Analysis,
        observed: Observed,
        pairs: Mapping[str, str],
        allowed: float,
        cell: range = range(0),
    ) -> None:
        """In a twin's `cell`, each variable needs a counterpart, as the cell leaves it."""
        self.analysis, self.observed, self.cell = analysis, observed, cell
        self.variables = Variables(analysis, observed, pairs, allowed)
        self.printout = PortPrintout(observed.outputs)
        self._about_r = {} if cell else find_statements_about_r(analysis)

    def judge(self, positions: Iterable[int]) -> dict[int, CellOutcome]:
        """The outcome of each of these statements that has a result."""
        drafts = {
            at: _Draft() for at in positions if not self.analysis.statements[at].is_housekeeping
        }
        for at, draft in drafts.items():
            if at not in self._about_r:
                self._judge_variables(at, draft)
            elif self._speaks(at):
                draft.tally.findings.append(Finding(Verdict.NOT_COMPARED, self._about_r[at]))
        speakers = (at for at in drafts if self._speaks(at) and at not in self._about_r)
        displays = Displays(self.variables, self.printout).judge_all(speakers)
        find_near_misses(displays, self.printout, self.variables.allowed)
        find_misprints(displays, self.printout)
        find_mislabelled(displays, self.printout)
        for at, display in displays.items():
            self._note_display(at, display, drafts[at])
        for at, draft in drafts.items():
            self._judge_files(at, draft)
        self._weigh_asides(drafts)
        outcomes = {at: self._conclude(at, draft) for at, draft in drafts.items()}
        self._mark_followers(outcomes)
        return {at: one for at, one in outcomes.items() if drafts[at].has_result or one.findings}

    def judge_extras(self, cell: Place | None = None) -> Iterator[CellOutcome]:
        """What Python does and R does not, in a twin's `cell` or anywhere. It fails nothing."""
        written = {name for step in self.analysis.steps for name in step.files}
        for held in self.variables.find_extra_fits():
            name = held.name or f"at line {held.place.line}"
            if cell in (None, held.place):
                yield _extra(held.place, Finding(Verdict.NOT_COMPARED, "extra fit", name))
        for output, finding in find_extra_numbers(self.variables, self.printout):
            yield _extra(output.place, finding, output.text)
        for name, held in self.observed.files.items():
            if name not in written and held.value.kind != "omitted":
                yield _extra(held.place, Finding(Verdict.NOT_COMPARED, "extra file", name))
            elif name not in written and held.value.text == ABSENT:
                yield _extra(held.place, Finding(Verdict.NOT_COMPARED, "removed file", name))

    def _speaks(self, at: int) -> bool:
        step = self.analysis.steps[at]
        exemption = find_exemption([(self.analysis.statements[at], step)], set())
        is_function = [value.text for value in step.printed] == ["closure"]
        # What `dev.off()` prints is the number of a device.
        is_device = "dev.off" in self.analysis.statements[at].calls and "null device" in step.text
        return bool(step.text or step.messages) and not (exemption.text or is_function or is_device)

    def _judge_variables(self, at: int, draft: _Draft) -> None:
        for name, value in self.analysis.steps[at].assigned.items():
            version = Version(at, name)
            if not (self.cell or is_fit(value)) and any(list_fits(value)):
                for path, inner in self.variables.match_fits_within(version):
                    if inner:
                        self._note_match(name, inner, draft, path)
                    else:
                        draft.add(_lack_fit(path), name)
            role = self._find_role(version, value)
            match = self.variables.match(version) if role else None
            if match and not (match.is_unlike and name not in self.variables.pairs):
                if role is _Role.INTERMEDIATE and not match.agrees:
                    draft.asides += match.tally.failures[:1]
                else:
                    self._note_match(name, match, draft)
            elif role is _Role.REQUIRED and match and value.classes and not is_fit(value):
                draft.add(Tally([Finding(Verdict.NOT_COMPARED, "no adapter", name)]), name)
            elif role is _Role.REQUIRED and is_fit(value) and not self.cell:
                draft.add(_lack_fit(name), name)
            elif role is _Role.REQUIRED:
                draft.add(match.tally if match and self.cell else _lack_counterpart(name), name)

    def _find_role(self, version: Version, value: Value) -> _Role | None:
        """None for a variable that is not compared: a loop's counter, or one that changes later."""
        analysis, at, name = self.analysis, version.position, version.name
        statement, is_last = analysis.statements[at], analysis.last[name] == at
        is_counter = "for" in statement.calls and name not in statement.targets
        if is_counter or value.kind in ("omitted", "null", "formula"):
            return None
        if self.cell:
            later = (analysis.steps[one] for one in self.cell if one > at)
            return None if any(name in step.assigned for step in later) else _Role.REQUIRED
        if is_fit(value):
            return _Role.REQUIRED
        is_end = version not in analysis.read or name in self.variables.pairs
        if version in analysis.shown_whole or (is_last and is_end):
            return _Role.RESULT
        return _Role.INTERMEDIATE if is_last else None

    def _note_match(self, name: str, match: Match, draft: _Draft, path: str = "") -> None:
        kept = [one for one in match.tally.findings if one.kind != "no label" or one.verdict.fails]
        if match.agrees:
            partner = match.held.name or f"the fit at line {match.held.place.line}"
            kept.append(Finding(Verdict.EQUIVALENT, "paired", path or name, python=partner))
        draft.add(replace(match.tally, findings=kept), name)
        draft.python.assigned[path or name] = match.held.value
        draft.places.append(self.variables.find_origin(match.held))

    def _note_display(self, at: int, display: Display, draft: _Draft) -> None:
        if not display.shown:
            return
        tally, result = display.tally, f"line {self.analysis.statements[at].line}"
        if not tally.failures:
            held = dict.fromkeys(match.held.name for _, match in display.leaves if match.held.name)
            is_printed = display.search.found or not held
            kind, partner = ("printed", "") if is_printed else ("paired", ", ".join(held))
            tally.findings.append(Finding(Verdict.EQUIVALENT, kind, "printed", python=partner))
        draft.add(tally, result)
        names = {match.held.name for _, match in display.leaves}
        naming = [one for one in self.observed.outputs if names & one.place.names]
        draft.outputs = list(dict.fromkeys(display.outputs or naming))
        draft.places += [output.place for output in draft.outputs] or display.places
        draft.places += [] if draft.places else [match.held.place for _, match in display.leaves]
        draft.python.printed = [match.held.value for _, match in display.leaves]

    def _judge_files(self, at: int, draft: _Draft) -> None:
        step, strings = self.analysis.steps[at], self.analysis.statements[at].strings
        for name, content in step.files.items():
            comparer = GridComparer(self.variables.gauge(at), self.variables.lessons, name, True)
            held = self.observed.files.get(self.variables.pairs.get(name, name))
            tally = compare_file(
                content, held, comparer, list(strings), self.analysis.find_marks(at)
            )
            if held and content.kind != "omitted":
                draft.python.files[name] = held.value
                draft.places.append(held.place)
                if not tally.failures:
                    tally.findings.append(
                        Finding(Verdict.EQUIVALENT, "paired", name, "", held.name)
                    )
            if tally.findings:
                draft.add(tally, name)
        if step.figures or step.base_graphics or step.ggplots:
            draft.tally.findings.append(Finding(Verdict.NOT_COMPARED, "port figure"))

    def _weigh_asides(self, drafts: dict[int, _Draft]) -> None:
        """A variable on the way to a result that differs may tell why. Any other is only named."""
        pending = {at: draft.asides for at, draft in drafts.items() if draft.asides}
        for at, draft in drafts.items() if pending else ():
            ancestors = self.analysis.ancestors(at) if draft.tally.failures else []
            for aside in [one for source in ancestors for one in pending.pop(source, [])]:
                draft.tally.findings.append(
                    replace(aside, verdict=Verdict.EQUIVALENT, kind="upstream")
                )
        for at, asides in pending.items():
            findings = (Finding(Verdict.NOT_COMPARED, "namesake", one.subject) for one in asides)
            drafts[at].tally.findings += findings

    def _conclude(self, at: int, draft: _Draft) -> CellOutcome:
        statement, step = self.analysis.statements[at], self.analysis.steps[at]
        exemption = find_exemption([(statement, step)], set())
        failures = [step.error] if step.error is not None and not statement.may_fail else []
        findings = [Finding(Verdict.NOT_COMPARED, kind) for kind in exemption.reasons]
        findings += [Finding(Verdict.R_FAILS, "R fails", r=error) for error in failures]
        cell = _as_cell(draft.places)
        draft.python.line = cell.line if cell else 0
        draft.python.text = "".join(output.text for output in draft.outputs)
        outcome = CellOutcome([statement], cell, step, draft.python, exemption, failures)
        outcome.findings = list(dict.fromkeys(findings + draft.tally.findings))
        outcome.numbers, outcome.lines = draft.tally.numbers, step.text.count("\n")
        # The digits of the numbers that were found say nothing of one that was not.
        if failures_digits := [one.digits for one in draft.tally.failures]:
            outcome.digits = min((one for one in failures_digits if one is not None), default=None)
        elif draft.tally.error is not None:
            outcome.digits = tolerance.digits(draft.tally.error)
        return outcome

    def _mark_followers(self, outcomes: dict[int, CellOutcome]) -> None:
        roots: dict[int, int] = {}
        for at, outcome in outcomes.items():
            inherited = [roots[one] for one in self.analysis.sources[at].values() if one in roots]
            if inherited:
                roots[at] = min(inherited)
                outcome.follows = roots[at] if outcome.verdict is Verdict.DIFFERENT else None
            elif outcome.verdict is Verdict.DIFFERENT and _has_a_differing_value(outcome):
                roots[at] = outcome.statements[0].line


def _lack_counterpart(name: str) -> Tally:
    advice = f'. Assign it to {variable_name(name)}; or under [pairs], add "{name}" = "its_name"'
    return Tally.of_difference("no counterpart", name, python=advice)


def _lack_fit(name: str) -> Tally:
    return Tally.of_difference("no fit", name)


def _has_a_differing_value(outcome: CellOutcome) -> bool:
    return any(one.verdict.fails and one.result in outcome.r.assigned for one in outcome.findings)


def _as_cell(places: list[Place]) -> Cell | None:
    kept = sorted({one.line: one for one in places if one.code}.items())[:_MOST_PLACES]
    code = "\n".join(dedent(place.code) for _, place in kept)
    return Cell(code, kept[0][0]) if kept else None


def _extra(place: Place, finding: Finding, text: str = "") -> CellOutcome:
    python = CellStep(place.line, text)
    return CellOutcome([], _as_cell([place]), Step(), python, Exemption(), findings=[finding])
