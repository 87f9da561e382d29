"""What Python prints beyond R's results: a wrong version of one, or something more."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from pyglmr.parity.outcomes import Finding, Verdict
from pyglmr.parity.ports.displays import Display
from pyglmr.parity.ports.objects import is_fit, is_test
from pyglmr.parity.ports.observed import Output
from pyglmr.parity.ports.printout import PortPrintout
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
            if item.is_in_sentence and not (item in found and printout.has_label(found[item], item))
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


def find_extra_numbers(
    variables: Variables, printout: PortPrintout
) -> Iterator[tuple[Output, Finding]]:
    """The outputs with numbers that R has nowhere."""
    unused = list(printout.find_unused())
    known = set[int]()
    if unused:
        values = (one for step in variables.analysis.steps for one in step.assigned.values())
        numbers = {one for value in values for one in _list_numbers(value)}
        allowed = variables.allowed
        known = {at for one in numbers for at in printout.index.find(one, 0, allowed * abs(one))}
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
