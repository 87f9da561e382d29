"""The rows of a table of a frame's statistics, or of its own cells."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import MatrixLike
from pyglmr.core.conditions import Unsupported
from pyglmr.core.times import time_class
from pyglmr.core.values import is_frame, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.packages.knitr import table_parts
from pyglmr.packages.stargazer.layout import (
    EMPTY,
    Cell,
    Row,
    Table,
    Words,
    from_name,
    from_numbers,
    plain,
)
from pyglmr.packages.stargazer.numbers import MINUS, NumberStyle
from pyglmr.printing.items import item_texts

_QUANTILES = {"Min": 0, "Pctl(25)": 0.25, "Median": 0.5, "Pctl(75)": 0.75, "Max": 1}


def _holds_numbers(vector: Vector, *kinds: str) -> bool:
    return vector.kind in ("integer", "double", *kinds) and not time_class(vector)


def _summarise(x: Array, shares: list[float], style: NumberStyle) -> list[str]:
    are_whole = bool((x % 1 == 0).all())
    spread = x.std(ddof=1) if len(x) > 1 else np.nan
    quantiles = [
        style.write(q, None if not are_whole else 1 if q % 1 else 0) for q in np.quantile(x, shares)
    ]
    return [style.write(len(x), 0), style.write(x.mean()), style.write(spread), *quantiles]


def summary_table(
    frame: pd.DataFrame, style: NumberStyle, labels: list[Words], median: bool, iqr: bool
) -> Table:
    left_out = ("Median",) * (not median) + ("Pctl(25)", "Pctl(75)") * (not iqr)
    quantiles = {name: share for name, share in _QUANTILES.items() if name not in left_out}
    titles = (Cell(plain(name), side="c") for name in ("N", "Mean", "St. Dev.", *quantiles))
    rows: list[Row] = []
    for name, column in frame.items():
        if not _holds_numbers(vector := unpack(column), "logical"):
            continue
        if len(x := vector.floats()[~np.isnan(vector.floats())]):
            label = labels[len(rows)] if len(rows) < len(labels) else from_name(str(name))
            cells = map(from_numbers, _summarise(x, list(quantiles.values()), style))
            rows.append(Row([Cell(label), *map(Cell, cells)]))
    return Table(["top", Row([Cell(plain("Statistic")), *titles]), "middle", *rows, "middle"])


def _write_cells(vector: Vector, style: NumberStyle) -> list[Words]:
    if not _holds_numbers(vector):
        return [from_name(text) for text in item_texts(vector, na="")]
    texts = [style.write(x, None if x % 1 else 0) for x in vector.floats()]
    signed = (text.replace(MINUS, "-") for text in texts)
    return [Words(f"${text.replace('-', '$-$')}$", text, text) for text in signed]


def direct_table(x: MatrixLike, style: NumberStyle, has_row_labels: bool | None) -> Table:
    if not is_frame(x) and len(unpack(x).dim or ()) != 2:
        raise Unsupported("stargazer takes fits, frames and matrices")
    vectors, names, labels = table_parts(x)
    if names is None:
        raise Unsupported("stargazer of a matrix whose columns have no names")
    columns = [
        [Cell(from_name(name)), *map(Cell, _write_cells(vector, style))]
        for name, vector in zip(names, vectors, strict=True)
    ]
    if labels is None and is_frame(x):
        labels = [str(number) for number in range(1, len(columns[0]))]
    if labels is not None and has_row_labels is not False:
        columns.insert(0, [EMPTY, *(Cell(from_name(label)) for label in labels)])
    heading, *rows = (Row(list(cells)) for cells in zip(*columns, strict=True))
    return Table(["top", heading, "middle", *rows, "middle"], is_direct=True)
