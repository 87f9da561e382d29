"""A table that Python prints with some wrong numbers, while the right ones turn up elsewhere.

A result may be held in a fit, or its small numbers found by chance in other tables. That must not
hide a printout which is plainly meant for it, and is wrong.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from pyglmr.parity.outcomes import Finding, Verdict
from pyglmr.parity.ports.displays import Display
from pyglmr.parity.ports.observed import Output
from pyglmr.parity.ports.printout import PortPrintout
from pyglmr.parity.ports.shown import Item

# Of fewer numbers, most could agree by chance. More would take long to look for again.
_FEWEST, _MOST = 3, 500


def find_near_misses(
    displays: Mapping[int, Display], printout: PortPrintout, allowed: float
) -> None:
    """Fail a result of which an output has most numbers, and others in place of the rest."""
    unused: dict[Output, list[int]] = {}
    for at in printout.find_unused():
        unused.setdefault(printout.outputs[at], []).append(at)
    for display in displays.values() if unused else ():
        items = [one for one in display.shown.items if one.is_required]
        if display.tally.failures or not _FEWEST <= len(items) <= _MOST:
            continue
        found = {item: sorted(printout.find(item, allowed)) for item in items}
        holders = (set(map(printout.outputs.__getitem__, places)) for places in found.values())
        for output, count in Counter(one for held in holders for one in held).items():
            is_near = output in unused and 2 * count > len(items)
            if is_near and (miss := _find_miss(found, output, unused[output], printout)):
                item, at = miss
                shown = item.subject, item.text, printout.tokens[at].text
                display.tally.findings.append(Finding(Verdict.DIFFERENT, "value", *shown))
                display.outputs = [output]
                printout.used.update(unused[output])
                break


def _find_miss(
    found: Mapping[Item, list[int]], output: Output, unused: Sequence[int], printout: PortPrintout
) -> tuple[Item, int] | None:
    """The first item that the output lacks, if it has one number to spare for each of those."""
    taken: dict[int, Item] = {}
    missing = []
    for item, places in found.items():
        free = (at for at in places if printout.outputs[at] is output and at not in taken)
        if (at := next((at for at in free if printout.may_stand_for(at, item)), None)) is None:
            missing.append(item)
        else:
            taken[at] = item
    # A port may leave out a whole column of a result that it holds.
    columns = {item.heading for item in taken.values()}
    missing = [item for item in missing if item.heading in columns]
    spare = [at for at in unused if at not in taken]
    if not missing or len(missing) != len(spare) or 2 * len(taken) <= len(found):
        return None
    pairs = list(zip(missing, spare, strict=True))
    is_in_place = all(not item.label or printout.has_label(at, item) for item, at in pairs)
    return pairs[0] if is_in_place else None
