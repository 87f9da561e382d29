"""Every public function on small inputs, beside R, from the statements of the parity cases.

A function is credited with the statements whose outermost call it is, or else with the one that
uses it and takes R least. A time is that of the whole statement, arguments included, and a row
gives their mean.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean, median

from benchmarks.statements import Timing, timings
from benchmarks.table import HEADER, row
from pyglmr.report.usage import find_exercised, public_functions
from pyglmr.twin.format import Cell


def _outermost(timing: Timing) -> str | None:
    match timing.code:
        case [ast.Expr(call) | ast.Assign(value=call)]:
            match call:
                case ast.Call(ast.Attribute(ast.Name("r"), name)) if name in public_functions():
                    return name
    return None


def credited(measured: Iterable[Timing]) -> dict[str, list[Timing]]:
    own, shared = defaultdict(list), defaultdict(list)
    for timing in measured:
        if timing.printed:
            own[f"show({timing.printed})"].append(timing)
        elif name := _outermost(timing):
            own[name].append(timing)
        cell = Cell("\n".join(map(ast.unparse, timing.code)), 1)
        for name in find_exercised(timing.statements, cell):
            shared[name].append(timing)
    lightest = {name: [min(group, key=lambda one: one.theirs)] for name, group in shared.items()}
    return lightest | own


def lines(wanted: str) -> Iterator[str]:
    measured = timings()
    groups = credited(measured)
    means = {
        name: (fmean(one.ours for one in group), fmean(one.theirs for one in group))
        for name, group in groups.items()
    }
    yield HEADER
    # The largest loss comes first.
    for name, (ours, theirs) in sorted(means.items(), key=lambda pair: pair[1][1] - pair[1][0]):
        if wanted in name:
            yield row(f"`{name}`", ours, {"R": theirs})
    losses = [ours - theirs for ours, theirs in means.values() if ours > theirs]
    yield (
        f"\n{len(means) - len(losses)} of {len(means)} rows are at least as fast as R. "
        f"The median loss of the others is {median(losses) * 1e6:.0f} µs a call. "
        f"All the statements take {sum(one.ours for one in measured):.2f} s, "
        f"and {sum(one.theirs for one in measured):.2f} s in R."
    )
    untimed = sorted(public_functions().keys() - groups.keys())
    yield (
        "\nNot timed, as each of their statements warns, fails or needs a package that this R "
        f"lacks: {', '.join(untimed)}."
    )
