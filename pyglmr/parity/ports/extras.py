"""What Python prints beyond R's results: a wrong version of one, or something more."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from pyglmr.parity.outcomes import Finding, Verdict
from pyglmr.parity.ports.displays import Display
from pyglmr.parity.ports.names import term_key
from pyglmr.parity.ports.objects import is_fit, is_test
from pyglmr.parity.ports.observed import Output
from pyglmr.parity.ports.printout import PortPrintout, are_alike
from pyglmr.parity.ports.search import NumberIndex
from pyglmr.parity.ports.shown import Item
from pyglmr.parity.ports.variables import Variables
from pyglmr.parity.values import Value

# In a longer vector, some item would agree with any printed number.
_FEW = 200
_MOST_QUOTED = 80


def find_misprints(displays: Mapping[int, Display], printout: PortPrintout) -> None:
    """Fail a result that Python holds, if it prints another number in its place."""
    for display in displays.values():
        if any(not one.result for one in display.tally.failures):
            continue
        found = display.search.found
        rivals = [
            at
            for item in display.shown.items
            if item.is_in_sentence or _is_only_in_a_summary(item, found, printout)
            if not (item in found and printout.has_label(found[item], item))
            for at in printout.find_rivals(item)
        ]
        if any(item.is_required and item not in found for item in display.shown.items):
            held = (match.held for leaf, match in display.leaves if leaf.is_whole)
            names = {one.name for one in held if not (is_fit(one.value) or is_test(one.value))}
            rivals += [
                at for at in printout.find_unused() if names & printout.outputs[at].place.names
            ]
        if rivals:
            quoted = _quote(printout, rivals)
            display.tally.findings.append(Finding(Verdict.DIFFERENT, "misprinted", python=quoted))
            display.outputs.append(printout.outputs[rivals[0]])
            printout.used.update(rivals)


def _is_only_in_a_summary(item: Item, found: Mapping[Item, int], printout: PortPrintout) -> bool:
    """A fit's summary has many numbers, so it must not hide a wrong one under R's own label."""
    is_named_number = item.is_required and not item.heading
    return is_named_number and item in found and printout.is_in_summary(found[item])


def find_mislabelled(displays: Mapping[int, Display], printout: PortPrintout) -> None:
    """Fail a result whose label the port puts on another statement's result instead."""
    placed = [
        (display, item, label, display.search.found.get(item))
        for display in displays.values()
        for item in display.shown.items
        if (label := _read_label(item, display)) is not None
    ]
    # The results that the port prints, and not under their own label, by the label that it gives.
    strays: dict[str, list[tuple[Display, str, int]]] = {}
    for display, _, label, at in placed:
        if at is not None and not are_alike(label, printout.tokens[at].label):
            strays.setdefault(printout.tokens[at].label, []).append((display, label, at))
    strays.pop("", None)
    for display, item, label, at in placed if strays else ():
        given = "" if at is None else printout.tokens[at].label
        if not label or are_alike(label, given) or display.tally.failures:
            continue
        usurpers = (
            other
            for borne, found in strays.items()
            for owner, own, other in found
            # Labels that are only alike prove a mistake if each result has the other's.
            if borne == label or (are_alike(borne, label) and are_alike(own, given))
            if owner is not display and other not in printout.find(item, 0.0)
        )
        if (usurper := next(usurpers, None)) is not None:
            shown = item.subject, item.text, printout.tokens[usurper].text
            display.tally.findings.append(Finding(Verdict.DIFFERENT, "value", *shown))
            display.outputs = [printout.outputs[usurper]]


def _read_label(item: Item, display: Display) -> str | None:
    """Its words in a sentence, or the name of the variable that is shown alone. None in a table."""
    if len(display.shown.items) == 1 and not item.label:
        return term_key(display.variable)
    return item.label if item.is_in_sentence else None


def find_extra_numbers(
    variables: Variables, printout: PortPrintout
) -> Iterator[tuple[Output, Finding]]:
    """The outputs with numbers that R has nowhere."""
    unused = list(printout.find_unused())
    known = set[int]()
    if unused:
        steps = variables.analysis.steps
        values = (one for step in steps for one in (*step.assigned.values(), *step.printed))
        numbers = {one for value in values for one in _list_numbers(value)}
        # The port's own digits of an infinite estimate stand for R's.
        numbers |= variables.lessons.unstable.excused.keys()
        allowed = variables.allowed
        # The 32 of `0,32` is not R's 32.
        wholes = NumberIndex(
            [
                replace(one, readings=one.readings[1:]) if one.is_piece else one
                for one in printout.tokens
            ]
        )
        known = {at for one in numbers for at in wholes.find(one, 0, allowed * abs(one))}
    by_output: dict[Output, list[int]] = {}
    for at in unused:
        if at not in known:
            by_output.setdefault(printout.outputs[at], []).append(at)
    for output, positions in by_output.items():
        quoted = _quote(printout, positions)
        yield output, Finding(Verdict.NOT_COMPARED, "extra number", python=quoted)


def _list_numbers(value: Value) -> Iterator[float]:
    for part in value.walk():
        yield float(part.length)
        if part.is_numeric and len(part.data) <= _FEW:
            yield from part.floats()[np.isfinite(part.floats())].tolist()


def _quote(printout: PortPrintout, positions: list[int]) -> str:
    line = printout.quote_line(positions[0])
    return repr(line if len(line) <= _MOST_QUOTED else f"{line[:_MOST_QUOTED]}...")
