"""Compare a file that R writes with the port's file of that name."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pyglmr.parity.compare import tolerance
from pyglmr.parity.files.contents import BYTES, PICTURE
from pyglmr.parity.outcomes import Finding, Verdict
from pyglmr.parity.ports.grids import Column, Grid, as_grid, as_texts, take_items
from pyglmr.parity.ports.objects import compare_objects
from pyglmr.parity.ports.observed import Held, Output
from pyglmr.parity.ports.printout import PortPrintout
from pyglmr.parity.ports.shown import find_text_items
from pyglmr.parity.ports.tables import GridComparer, Tally
from pyglmr.parity.values import Value

_NO_HEADING = ("", "Unnamed: 0")


def compare_file(
    r: Value, python: Held | None, comparer: GridComparer, literals: list[str], marks: str
) -> Tally:
    """`literals` are the strings of the R statement that wrote it. `marks` are in its numbers."""
    name = comparer.path
    if r.kind == "omitted":
        # A folder, or a file that R removed, holds no result.
        return Tally([Finding(Verdict.NOT_COMPARED, "port figure")] if r.text == PICTURE else [])
    if python is None or python.value.kind == "omitted":
        return Tally.of_difference("no counterpart", f"the file {name}")
    if BYTES in (*r.classes, *python.value.classes):
        return Tally([Finding(Verdict.NOT_COMPARED, "file unchecked", name)])
    if r.kind == "character":
        return _compare_text(r, python, comparer, literals, marks)
    if r.kind == "list" and not r.classes and r.length == python.value.length == 1:
        # The one sheet of a workbook has a default name, which is each library's own.
        r, python = r.parts[0], replace(python, value=python.value.parts[0])
    theirs, ours = _read_table(r), _read_table(python.value)
    if theirs is None or ours is None:
        return compare_objects(r, python.value, comparer)
    tally = comparer.compare(theirs, ours)
    layouts = [_read_layout(one) for one in (r, python.value)]
    if all(layouts) and layouts[0] != layouts[1] and len(theirs.columns) > 1:
        tally.add(Tally.of_difference("value", f'attr({name}, "layout")', *layouts))
    return tally


def _read_layout(table: Value) -> str:
    """The separator and the decimal mark, which another program needs in order to read it."""
    texts = table.attributes["layout"].texts() if table.has("layout") else []
    return " ".join("".join(texts).split()[:2])


def _read_table(table: Value) -> Grid | None:
    grid = as_grid(table) if "data.frame" in table.classes else None
    if grid is None or not grid.columns:
        return grid
    if not table.names and all(one.value.kind == "character" for one in grid.columns):
        grid = _take_headings(grid)
    first = grid.columns[0].value
    has_labels = grid.columns[0].name in _NO_HEADING and any(one.name for one in grid.columns[1:])
    if not has_labels:
        return grid
    rest = replace(grid, columns=grid.columns[1:])
    if first.fingerprint or (first.is_numeric and tolerance.is_whole(first.floats()).all()):
        return rest
    return replace(rest, labels=as_texts(first).tolist())


def _take_headings(grid: Grid) -> Grid:
    """With no column of numbers to tell by, the reader took the headings for a row."""
    if any(one.value.fingerprint for one in grid.columns):
        return grid
    rows = np.arange(1, grid.size)
    columns = [Column(one.value.data[0], take_items(one.value, rows)) for one in grid.columns]
    return replace(grid, columns=columns, size=grid.size - 1)


def _compare_text(
    r: Value, python: Held, comparer: GridComparer, literals: list[str], marks: str
) -> Tally:
    """A report in words is read as printed output is."""
    if r.fingerprint:
        return Tally.of_difference("concealed", comparer.path)
    cells = (one for part in python.value.walk() for one in part.texts())
    printout = PortPrintout([Output(python.place, "\n".join(cells))])
    items = find_text_items(r.texts(), literals, marks, comparer.gauge)
    if not items:
        is_same = all(map(printout.words.holds_line, r.texts()))
        return (
            Tally()
            if is_same
            else Tally.of_difference("no counterpart", f"the text of {comparer.path}")
        )
    found = printout.search(items, comparer.gauge.allowed).found
    tally = Tally(numbers=len(items))
    for item in [one for one in items if one not in found][:1]:
        tally.add(
            Tally.of_difference("not printed", f"{item.subject} in {comparer.path}", item.text)
        )
    return tally
