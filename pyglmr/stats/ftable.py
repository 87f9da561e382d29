"""A table of any number of dimensions, laid flat."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.tables import dimension_titles, dimensions, margin_sums, table
from pyglmr.base.vectors.containers import arguments
from pyglmr.core.argument_types import RValue, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.core.lists import List
from pyglmr.core.result import lines
from pyglmr.core.values import is_atomic, pack, unpack
from pyglmr.core.vector import Vector, is_unlabelled
from pyglmr.printing.items import format_items, label_texts
from pyglmr.printing.style import marked
from pyglmr.printing.text import justify_texts


@mirrors("stats", "ftable", in_formula=True, dots="labels")
def ftable(
    *args: RValue, row_vars: VectorLike = None, col_vars: VectorLike = None, **named: Any
) -> pd.DataFrame:
    """Lay a table of any number of dimensions flat, as one matrix of counts.

    It takes a table, or what `table` takes. `row_vars` and `col_vars` pick variables by name or by
    number; by default the last one makes the columns. The labels are in the result's
    `attrs["row.vars"]` and `attrs["col.vars"]`.
    """
    if any("formula" in getattr(one, "r_class", ()) for one in args):
        raise Unsupported("ftable of a formula: give a table, with row_vars and col_vars")
    given = arguments(args, named)
    tabulated = len(given) == 1 and is_atomic(given[0]) and unpack(given[0]).dim is not None
    grid = unpack(given[0] if tabulated else table(*args, **named))
    every = range(len(grid.dim or ()))
    rows, columns = dimensions(grid, row_vars), dimensions(grid, col_vars)
    if col_vars is None:
        columns = [every[-1]] if row_vars is None else [k for k in every if k not in rows]
    if row_vars is None:
        rows = [k for k in every if k not in columns]
    # The last variable of each side varies fastest.
    flat = unpack(margin_sums(grid, [k + 1 for k in rows[::-1] + columns[::-1]]))
    titles, axes = dimension_titles(grid), grid.dimnames or ()
    sides = [
        List(
            [np.array(label_texts(axes[k], "NA"), object) for k in side], [titles[k] for k in side]
        )
        for side in (rows, columns)
    ]
    dim = tuple(math.prod(map(len, side)) for side in sides)
    counts = pack(Vector(flat.data, flat.na, dim=dim, attributes={"class": "ftable"}))
    # The printer reads these names to notice that pandas has transposed the table.
    counts = counts.rename_axis(index="rows", columns="columns")
    return marked(counts, **{"row.vars": sides[0], "col.vars": sides[1]})


def _nest_labels(variables: List) -> list[list[str]]:
    """For each variable, its label wherever it changes, over all combinations."""
    total, run, result = math.prod(map(len, variables)), 1, []
    for labels in variables[::-1]:
        result.append(["" if i % run else labels[i // run % len(labels)] for i in range(total)])
        run *= len(labels)
    return result[::-1]


@lines.register("ftable")
def _flat_lines(x: pd.DataFrame, digits: int | None = None) -> list[str]:
    rows, columns = x.attrs["row.vars"], x.attrs["col.vars"]
    shape = tuple(math.prod(map(len, side)) for side in (rows, columns))
    if x.shape != shape or x.index.name == "columns" or not all(map(is_unlabelled, x.axes)):
        # pandas has moved its cells, so the labels no longer apply.
        return lines(pack(replace(unpack(x), attributes={})), digits=digits)
    cells, height, above = format_items(unpack(x), digits), len(x), [""] * len(columns)
    left = [
        [*above, title, *labels]
        for (title, _), labels in zip(rows.items(), _nest_labels(rows), strict=True)
    ]
    left.append([*(columns.names or []), *[""] * (height + 1)])
    heads = _nest_labels(columns)
    right = [
        [*(labels[j] for labels in heads), "", *cells[j * height : (j + 1) * height]]
        for j in range(x.shape[1])
    ]
    page = [*map(justify_texts, left), *(justify_texts(column, "right") for column in right)]
    return list(map(" ".join, zip(*page, strict=True)))
