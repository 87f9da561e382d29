"""Printed text that a script keeps, in a file or a variable, rid of what two runs cannot share.

That is the code that it echoes, and the rounding noise that a summary prints for a true zero.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pyglmr.parity.compare.styled_tables import as_cells
from pyglmr.parity.compare.text import Printout
from pyglmr.parity.compare.tolerance import TOLERANCE
from pyglmr.parity.values import Value, atomic

_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"
_HEADING = re.compile(r" +Estimate +Std\. Error +[zt] value ")
_COEFFICIENT = re.compile(rf" ({_NUMBER}) +({_NUMBER}) +-?0(?:\.0+)? +1(?:\.0+)? *$")
_DEVIANCE = re.compile(rf" *(Null|Residual) deviance: +({_NUMBER}) +on ")
# A longer vector is data, and would be slow to scan.
_MOST_LINES = 5000


def comparable_lines(text: str) -> list[str]:
    lines = Printout(text).keys
    zeros = list(_true_zeros(lines))
    if not zeros:
        return lines
    for at, (start, end) in zeros:
        lines[at] = f"{lines[at][:start]}0{lines[at][end:]}"
    # The sign of the noise may widen a column.
    return [" ".join(line.split()) for line in lines]


def _true_zeros(lines: list[str]) -> Iterator[tuple[int, tuple[int, int]]]:
    """The line and span of each estimate or deviance that is 0 within the tolerance."""
    is_in_table, null_deviance = False, 0.0
    for at, line in enumerate(lines):
        is_in_table = bool(line) and (is_in_table or bool(_HEADING.match(line)))
        if is_in_table and (row := _COEFFICIENT.search(line)):
            if abs(float(row[1])) <= TOLERANCE * float(row[2]):
                yield at, row.span(1)
        elif deviance := _DEVIANCE.match(line):
            if deviance[1] == "Null":
                null_deviance = float(deviance[2])
            elif abs(float(deviance[2])) <= TOLERANCE * null_deviance:
                yield at, deviance.span(2)


def as_comparable(value: Value, owner: Value | None) -> Value:
    """The value itself, unless it is what `capture.output` gives for a fit or a test.

    A `kable` is its cells, whatever its format and its style.
    """
    if "knitr_kable" in value.classes and value.kind == "character" and len(value.data):
        return atomic("character", np.array(as_cells("\n".join(value.data)), object))
    is_column = owner is not None and "data.frame" in owner.classes
    if value.kind != "character" or is_column or value.attributes or value.abstract:
        return value
    if len(value.data) > _MOST_LINES or (value.na is not None and value.na.any()):
        return value
    lines = value.data.tolist()
    # Each of those printouts has an empty line.
    if "" not in lines or any("\n" in line for line in lines):
        return value
    comparable = comparable_lines("\n".join([*lines, ""]))
    if comparable == lines:
        return value
    return replace(value, data=np.array(comparable, object), na=None)
