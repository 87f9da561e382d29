"""R's tables of several dimensions, and the ways in which pandas holds their cells.

`table(a, b, c)` may be a Series with three levels in its index, a pivot with two of them in its
index and one in its columns, or a frame with a column for each. Cells pair by their labels.
"""

from __future__ import annotations

import itertools

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.parity.ports.grids import Column, Grid, as_texts
from pyglmr.parity.ports.names import name_key, term_key
from pyglmr.parity.values import Value, atomic

# Each order of the dimensions is tried.
_MOST_DIMENSIONS = 6


def line_up_cells(r: Value, python: Grid) -> tuple[Grid, Grid] | None:
    """Both sides' cells as two vectors with R's labels, if Python has the dimensions of R's."""
    axes = [r.labels(axis) for axis in range(len(r.dim))]
    if not (1 < len(axes) <= _MOST_DIMENSIONS and all(axes) and r.is_numeric) or r.fingerprint:
        return None
    keys, numbers = _melt(python, len(axes))
    if not len(numbers) or (order := _find_order(r, axes, keys)) is None:
        return None
    places = np.zeros(len(numbers), int)
    for labels, key in reversed(list(zip(axes, order, strict=True))):
        known = {term_key(label): at for at, label in enumerate(labels)}
        places = places * len(labels) + [known[one] for one in _read_keys(key)]
    if len(set(places.tolist())) < len(places):
        return None
    # pandas leaves out the cells that no row falls in, where R has 0 or NA.
    cells = np.full(r.length, 0.0 if "table" in r.classes else np.nan)
    cells[places] = numbers
    names = [", ".join(cell[::-1]) for cell in itertools.product(*axes[::-1])]
    sides = (r, atomic("double", cells))
    theirs, ours = (Grid([Column("", one)], r.length, names, is_table=True) for one in sides)
    return theirs, ours


def _melt(grid: Grid, dimensions: int) -> tuple[list[Column], Array]:
    """A column of labels for each dimension, and the number in each cell. No labels if it fails."""
    keys, held = grid.index, grid.columns
    if not keys and grid.kind == "frame" and len(held) == dimensions + 1:
        keys, held = held[:-1], held[-1:]
    if not held or not all(one.value.is_numeric for one in held):
        return [], np.zeros(0)
    numbers = np.concatenate([one.value.floats() for one in held])
    texts = [(one.name, np.tile(as_texts(one.value), len(held))) for one in keys]
    if len(held) > 1:
        texts.append(("", np.array([one.name for one in held], object).repeat(grid.size)))
    return [Column(name, atomic("character", labels)) for name, labels in texts], numbers


def _read_keys(column: Column) -> list[str]:
    return list(map(term_key, column.value.texts()))


def _find_order(r: Value, axes: list[list[str]], keys: list[Column]) -> tuple[Column, ...] | None:
    """The first order of Python's dimensions where each has R's labels, and no other's name."""
    if len(keys) != len(axes):
        return None
    names = [name_key(one) if one else "" for one in r.attributes["dimnames"].names]
    known = [set(map(term_key, labels)) for labels in axes]
    found = {id(key): set(_read_keys(key)) for key in keys}
    for order in itertools.permutations(keys):
        own = [name_key(key.name) if key.name else "" for key in order]
        is_misplaced = any(one and one in names and names[at] != one for at, one in enumerate(own))
        if not is_misplaced and all(
            found[id(key)] <= labels and len(labels) == len(axis)
            for key, labels, axis in zip(order, known, axes, strict=True)
        ):
            return order
    return None
