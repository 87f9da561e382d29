"""Find the counterpart of what an R statement shows: in a variable, a fit or printed text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.parity.compare import tolerance
from pyglmr.parity.foreign.values import ERRORS, ESTIMATES
from pyglmr.parity.outcomes import Finding, Verdict
from pyglmr.parity.ports.analysis import Leaf, Version
from pyglmr.parity.ports.grids import as_grid, as_texts, holds_numbers
from pyglmr.parity.ports.objects import (
    compare_coefficient_table,
    compare_objects,
    is_coefficient_table,
    is_fit,
    is_summary,
    is_test,
)
from pyglmr.parity.ports.observed import Held, Output, Place
from pyglmr.parity.ports.printout import PortPrintout, Search
from pyglmr.parity.ports.shown import Item, Shown, find_shown
from pyglmr.parity.ports.tables import GridComparer, Tally
from pyglmr.parity.ports.tokens import Token, read_tokens
from pyglmr.parity.ports.variables import Match, Variables
from pyglmr.parity.values import DTYPES, Value

# A statement that shows more numbers than this must have a variable for its counterpart.
MOST_SEARCHED = 5000
_MOST_REPORTED = 3
_MOST_DEPTH = 10


@dataclass(slots=True)
class Display:
    """What was found for one statement's output."""

    shown: Shown
    tally: Tally = field(default_factory=Tally)
    search: Search = field(default_factory=Search)
    # The variables that it presents, with their counterparts.
    leaves: list[tuple[Leaf, Match]] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    # The name of the one variable that it presents whole, if it presents nothing else.
    variable: str = ""


class Displays:
    def __init__(self, variables: Variables, printout: PortPrintout) -> None:
        self.variables, self.printout = variables, printout
        self.analysis, self.allowed = variables.analysis, variables.allowed

    def judge_all(self, positions: Iterable[int]) -> dict[int, Display]:
        displays = {at: self.judge(at) for at in positions}
        for display in displays.values():
            self.printout.note_owners(display.search.found)
        for at, display in displays.items():
            # Nothing but its digits ties a lone number to the token that it was found in.
            found = display.search.found
            is_lone = sum(item.is_required for item in display.shown.items) == 1
            if is_lone and any(
                self.printout.is_borrowed(found[item], item) for item in found if item.is_required
            ):
                displays[at] = self.judge(at)
        return displays

    def judge(self, position: int) -> Display:
        gauge = self.variables.gauge(position)
        display = Display(find_shown(self.analysis, position, gauge))
        shown, leaves = display.shown, list(self._resolve_leaves(position))
        display.leaves = [one for one in leaves if one is not None]
        presented = self.analysis.leaves(position)
        if len(presented) == 1 and presented[0] and presented[0].is_whole:
            display.variable = presented[0].version.name
        if len(shown.items) <= MOST_SEARCHED:
            display.search = self.printout.search(shown.items, self.allowed)
        found = display.search.found
        display.outputs = list(dict.fromkeys(self.printout.outputs[at] for at in found.values()))
        display.tally.numbers = len(shown.items)
        if leaves and all(one and _stands_for(*one) for one in leaves):
            self._inherit_differences(display)
            return display
        comparer = GridComparer(gauge, self.variables.lessons, "printed")
        objects = [self._match_printed(one, display, comparer) for one in self._printed(position)]
        unheld = self._find_unheld(display, [one for one in objects if one and one.agrees])
        missing = [item for item in unheld if item not in found]
        # The digits printed are all that is known of the others.
        tokens = ((item, self.printout.tokens[found[item]]) for item in unheld if item in found)
        errors = (_measure_error(item, token) for item, token in tokens if not token.is_vague)
        display.tally.error = max(errors, default=None)
        if required := [item for item in missing if item.is_required]:
            self._explain(display, position, required, [one for one in objects if one])
        else:
            display.tally.findings += self._check_words(display, objects, position)
            details = dict.fromkeys(f"{item.text} ({item.subject})" for item in missing)
            if details:
                subject = "; ".join(list(details)[:_MOST_REPORTED])
                display.tally.findings.append(Finding(Verdict.NOT_COMPARED, "detail", subject))
        return display

    def _inherit_differences(self, display: Display) -> None:
        """Showing a variable that differs is that same difference, and is accepted with it."""
        for leaf, match in display.leaves:
            if match.agrees:
                self._use_excerpts(match.held)
            else:
                failure = replace(match.tally.failures[0], result=leaf.version.name)
                display.tally.findings.append(failure)
                numbers = (part.floats() for part in match.held.value.walk() if part.is_numeric)
                self.printout.use_numbers(np.concatenate([[], *numbers])[:MOST_SEARCHED].tolist())

    def _use_excerpts(self, held: Held) -> None:
        """Account for what a statement prints of a variable: pandas gives a long one's ends."""
        printout = self.printout
        unused = [
            at for at in printout.find_unused() if held.name in printout.outputs[at].place.names
        ]
        parts = list(held.value.walk()) if unused else []
        texts = {text for one in parts if not holds_numbers(one) for text in _list_texts(one)}
        spelled = np.array([token.readings[0].value for token in read_tokens(texts)])
        pool = _Pool([spelled, *(one.floats() for one in parts if one.is_numeric)])
        items = {at: Item(printout.tokens[at].readings, "") for at in unused}
        printout.used.update(at for at, item in items.items() if pool.holds(item, 0.0))

    def _printed(self, position: int) -> list[Value]:
        return self.analysis.steps[position].printed[:MOST_SEARCHED]

    def _resolve_leaves(
        self, position: int, is_whole: bool = True, depth: int = 0
    ) -> Iterator[tuple[Leaf, Match] | None]:
        """A variable that Python lacks is replaced by those that it was merely made to present."""
        definition = self.analysis.definition(position) if depth else None
        if depth and (definition is None or depth > _MOST_DEPTH):
            yield None
            return
        for leaf in self.analysis.leaves(position, definition and definition[1]):
            match = leaf and self.variables.match(leaf.version)
            if leaf is None:
                yield None
            elif match and not match.is_unlike:
                yield Leaf(leaf.version, is_whole and leaf.is_whole), match
            else:
                yield from self._resolve_leaves(leaf.version.position, leaf.is_whole, depth + 1)

    def _match_printed(
        self, value: Value, display: Display, comparer: GridComparer
    ) -> Match | None:
        """An object that R prints, among Python's fits and tests and the objects that it prints."""
        fits = [match.held for _, match in display.leaves if is_fit(match.held.value)]
        if is_coefficient_table(value) and fits:
            return Match(fits[0], compare_coefficient_table(value, fits[0].value, comparer))
        if is_fit(value) or is_summary(value) or is_test(value):
            own = [match.held for _, match in display.leaves]
            named = self.variables.find_nearest(value, own, comparer)
            is_settled = named and not named.is_unlike
            return named if is_settled else self.variables.match_object(value, comparer, None)
        # pandas prints only the ends of a long table. A lone number could agree by chance.
        grid = as_grid(value)
        outputs = self.variables.observed.outputs if grid and grid.size > 1 else []
        for output in outputs:
            for ours in output.values:
                if not (tally := compare_objects(value, ours, comparer)).failures:
                    self.printout.use(output)
                    display.outputs.append(output)
                    return Match(Held("", ours, output.place), tally)
        return None

    def _find_unheld(self, display: Display, objects: list[Match]) -> list[Item]:
        """The items that are in no counterpart of what the statement presents."""
        matches = [*objects, *(match for _, match in display.leaves if match.agrees)]
        display.places += [match.held.place for match in objects]
        proved = _Pool([numbers for match in matches for numbers in match.tally.proved])
        measures = (one for match in matches for one in _read_measures(match.held.value))
        offered = _Pool(list(map(self.variables.lessons.unstable.as_in_r, measures)))
        return [
            item
            for item in display.shown.items
            if not proved.holds(item, 0.0) and not offered.holds(item, self.allowed)
        ]

    def _explain(
        self, display: Display, position: int, missing: list[Item], objects: list[Match]
    ) -> None:
        findings = display.tally.findings
        misplaced = [item for item in missing if item in display.search.misplaced]
        differing = [one for one in objects if not one.agrees and not one.is_unlike]
        if differing:
            findings += differing[0].tally.failures
            display.places.append(differing[0].held.place)
        elif all(self.printout.is_under_other_heading(one, self.allowed) for one in missing):
            findings.append(
                Finding(Verdict.DIFFERENT, "other heading", missing[0].subject, missing[0].text)
            )
        elif misplaced == missing:
            findings.append(Finding(Verdict.DIFFERENT, "order", "printed"))
        else:
            advice = self._suggest_pair(position)
            rows = {item.row for item in missing[:_MOST_REPORTED]}
            in_rows = [item for item in missing if item.row in rows]
            stand_ins = self.printout.find_stand_ins(in_rows, display.search.found)
            for item in missing[:_MOST_REPORTED]:
                findings.append(self._describe_missing(item, stand_ins.get(item), display, advice))
                advice = ""

    def _describe_missing(
        self, item: Item, stand_in: int | None, display: Display, advice: str
    ) -> Finding:
        if stand_in is None:
            return Finding(Verdict.DIFFERENT, "not printed", item.subject, item.text, advice)
        display.outputs.append(self.printout.outputs[stand_in])
        token = self.printout.tokens[stand_in]
        self.printout.used.add(stand_in)
        error = _measure_error(item, token)
        shown = item.subject, item.text, token.text
        return Finding(Verdict.DIFFERENT, "number", *shown, tolerance.digits(error), error)

    def _suggest_pair(self, position: int) -> str:
        """The line of the toml file that would pair a variable which Python holds."""
        for leaf in filter(None, self.analysis.leaves(position)):
            if held := self._find_holder(leaf.version):
                pair = f'"{leaf.version.name}" = "{held.name}"'
                return f". Its {held.name} agrees: under [pairs], add {pair}"
        return ""

    def _find_holder(self, version: Version) -> Held | None:
        if self.variables.match(version):
            return None
        comparer = GridComparer(self.variables.gauge(version.position), self.variables.lessons, "")
        named = (held for held in self.variables.observed.held if held.name)
        nearest = self.variables.find_nearest(self.analysis.value(version), named, comparer)
        return nearest.held if nearest and nearest.agrees else None

    def _check_words(
        self, display: Display, objects: list[Match | None], position: int
    ) -> Iterator[Finding]:
        shown = display.shown
        is_held = objects and all(one and one.agrees for one in objects)
        absent = [
            word for word, at in shown.words.items() if not self.printout.words.holds_word(word, at)
        ]
        if absent and not is_held:
            words = ", ".join(absent[:_MOST_REPORTED])
            advice = self._suggest_pair(position)
            yield Finding(Verdict.DIFFERENT, "no counterpart", f"the text {words}", python=advice)
        for line in shown.choices:
            if not self.printout.words.holds_line(line):
                yield Finding(Verdict.NOT_COMPARED, "wording", r=line.strip())
                return


def _list_texts(value: Value) -> list[str]:
    return as_texts(value).tolist() if value.kind in DTYPES else []


def _measure_error(item: Item, token: Token) -> float:
    values = np.array([(a.value, b.value) for a in item.readings for b in token.readings])
    return float(tolerance.errors(*values.T).min())


def _stands_for(leaf: Leaf, match: Match) -> bool:
    """Whether a variable's counterpart accounts for anything that can be shown of it."""
    value = match.held.value
    is_complete = not (match.lacking or is_fit(value) or is_test(value))
    return is_complete and (match.agrees or leaf.is_whole)


def _read_measures(value: Value) -> Iterator[Array]:
    """The numbers that a fit or a test offers, beyond those that were compared."""
    if is_fit(value) or is_test(value):
        names = (name for name in value.names if name not in ("penalty", "fitted.values"))
        yield from map(value.numbers, names)
    estimates, errors = value.numbers(ESTIMATES), value.numbers(ERRORS)
    if is_fit(value) and len(errors) == len(estimates):
        with np.errstate(all="ignore"):
            yield estimates / errors


class _Pool:
    def __init__(self, parts: list[Array]) -> None:
        self.numbers = np.sort(np.concatenate([np.zeros(0), *parts]))

    def holds(self, item: Item, allowed: float) -> bool:
        for reading in item.readings:
            width = reading.reach + allowed * max(abs(reading.value), item.scale)
            at = np.searchsorted(self.numbers, reading.value - width)
            if at < len(self.numbers) and self.numbers[at] <= reading.value + width:
                return True
        return False
