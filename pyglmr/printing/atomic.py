"""The lines of vectors, factors, dates, matrices, arrays and tables."""

from __future__ import annotations

import itertools
from dataclasses import replace

import numpy as np
import pandas as pd

from pyglmr.core.options import SETTINGS
from pyglmr.core.values import unpack
from pyglmr.core.vector import Vector, own_contrasts
from pyglmr.printing import layout
from pyglmr.printing.items import format_items, is_time, item_texts, label_texts
from pyglmr.printing.style import Style
from pyglmr.printing.text import display_width, escape_texts, pad, widest
from pyglmr.printing.times import format_times

# The room that R keeps on a line of levels for its title and an ellipsis.
_LEVELS_MARGIN = 15


def atomic_lines(vector: Vector, style: Style) -> list[str]:
    """The lines of any atomic value, less those of its other attributes."""
    if vector.levels is not None:
        return _factor_lines(vector, vector.levels, style)
    if is_time(vector):
        return _time_lines(vector, style)
    if vector.attributes.get("class") == "difftime":
        return _span_lines(replace(vector, attributes={}), vector.attributes["units"], style)
    if vector.attributes.get("class") in ("table", "xtabs"):
        return table_lines(vector, style)
    if vector.dim is None or len(vector.dim) == 1:
        return _vector_lines(vector, style)
    if len(vector.dim) > 2:
        return _array_lines(vector, vector.dim, style)
    return _matrix_lines(vector, vector.dim, style)


def _span_lines(numbers: Vector, units: str, style: Style) -> list[str]:
    if not len(numbers):
        return ["difftime of length 0"]
    if len(numbers) == 1:
        return [f"Time difference of {_cells(numbers, style)[0]} {units}"]
    return [f"Time differences in {units}", *atomic_lines(numbers, style)]


def as_text(vector: Vector, texts: list[str], keep_na: bool = True) -> Vector:
    """`texts` under the labels and shape of `vector`."""
    result = vector.like(np.array(texts, object), vector.na if keep_na else None)
    return replace(result, attributes={})


def _cells(vector: Vector, style: Style) -> list[str]:
    if vector.kind != "character":
        return format_items(
            vector, style.digits, "NA" if style.na_print is None else style.na_print
        )
    quote = style.quote is None or style.quote
    texts = escape_texts(vector.data.tolist(), '"' if quote else "")
    absent = style.na_print if style.na_print is not None else "NA" if quote else "<NA>"
    for position in np.flatnonzero(vector.missing).tolist():
        texts[position] = absent
    return texts


def _labels(axis: pd.Index | None, count: int | None = None) -> list[str] | None:
    return None if axis is None else escape_texts(label_texts(axis[:count]))


def _titles(vector: Vector) -> list[str] | None:
    """The names of the dimensions, if any has one."""
    names = [None if axis is None else axis.name for axis in vector.dimnames or ()]
    if all(name is None for name in names):
        return None
    return ["" if name is None else str(name) for name in names]


def _vector_lines(vector: Vector, style: Style) -> list[str]:
    if not len(vector):
        kind = "numeric" if vector.kind == "double" else vector.kind
        return [f"{'' if vector.names is None else 'named '}{kind}(0)"]
    count = style.shown(len(vector))
    texts = _cells(vector if count == len(vector) else vector.take(np.arange(count)), style)
    if not texts:
        lines = []
    elif (names := _labels(vector.names, count)) is None:
        right = vector.kind != "character" or bool(style.right)
        lines = layout.indexed_lines(texts, right, style.print_gap, style.width)
    else:
        lines = layout.named_lines(texts, names, style.print_gap, style.width)
    if count < len(vector):
        lines.append(layout.omission_line(f"{len(vector) - count} entries"))
    return [*(_titles(vector) or []), *lines]


def _grid_lines(vector: Vector, style: Style, start: int, rows: int, columns: int) -> list[str]:
    """The first rows and columns of the matrix that begins at item `start`."""
    height = (vector.dim or (0,))[0]
    row_axis, column_axis, *_ = vector.dimnames or (None, None)
    cells = []
    for column in range(columns):
        span = slice(start + column * height, start + (column + 1) * height)
        texts = _cells(
            Vector(vector.data[span], None if vector.na is None else vector.na[span]), style
        )
        cells.append(texts[:rows])
        if 0 < rows < height:
            # Rows that are left out still count for the widths.
            justify = "right" if vector.kind != "character" or style.right else "left"
            cells[-1][0] = pad(texts[0], widest(texts), justify)
    if (row_labels := _labels(row_axis)) is None:
        row_labels = layout.row_positions(rows, height)
    elif 0 < rows < height:
        row_labels = [pad(row_labels[0], widest(row_labels)), *row_labels[1:]]
    if (column_labels := _labels(column_axis, columns)) is None and vector.kind != "character":
        column_labels = [f"[,{j + 1}]" for j in range(columns)]
    titles = _titles(vector)
    return layout.matrix_lines(
        cells,
        None if row_axis is None and not height else row_labels[:rows],
        column_labels,
        vector.kind != "character" or bool(style.right),
        style.print_gap,
        None if titles is None else (titles[0], titles[1]),
        style.width,
    )


def _matrix_lines(vector: Vector, dim: tuple[int, ...], style: Style) -> list[str]:
    height, breadth = dim
    if not height and not breadth:
        return ["<0 x 0 matrix>"]
    columns = min(breadth, style.most)
    rows = min(height, max(1, style.most // breadth)) if breadth else height
    left = {"row": height - rows, "column": breadth - columns}
    note = " and ".join(layout.count_text(count, noun) for noun, count in left.items() if count)
    lines = _grid_lines(vector, style, 0, rows, columns)
    return [*lines, layout.omission_line(note)] if note else lines


def _array_lines(vector: Vector, dim: tuple[int, ...], style: Style) -> list[str]:
    height, breadth, *others = dim
    if 0 in others:
        head = f"<{' x '.join(map(str, dim))} array of {vector.kind}>"
        blank = replace(vector, data=np.full(height * breadth, "", object), na=None)
        grid = _grid_lines(blank, Style(quote=False, right=True), 0, height, breadth)
        return [head, *map(str.rstrip, grid), ""]
    titles, size = _titles(vector), height * breadth
    axes = []
    for k, axis in enumerate((vector.dimnames or (None,) * len(dim))[2:], 2):
        title = "" if titles is None or axis is None else f"{titles[k]} = "
        axes.append(
            [
                title + label
                for label in label_texts(axis if axis is not None else range(1, dim[k] + 1), "NA")
            ]
        )
    slices = list(itertools.product(*axes[::-1]))
    lines: list[str] = []
    for number, labels in enumerate(slices):
        rows = min(height, (style.most - number * size) // breadth) if size else height
        if size and rows <= 0:
            return [
                *lines,
                f"{layout.omission_line(layout.count_text(len(slices) - number, 'slice'))} ",
            ]
        grid = _grid_lines(vector, style, number * size, rows, breadth)
        lines += [f", , {', '.join(labels[::-1])}", "", *grid, ""]
    if rows < height:
        lines.append(f"{layout.omission_line(layout.count_text(height - rows, 'row'))} ")
    return lines


def table_lines(vector: Vector, style: Style) -> list[str]:
    """A table: unlike a matrix's, all its columns share one notation, and NA is left blank."""
    if vector.dim is not None and 0 in vector.dim:
        return [f"< table of extent {' x '.join(map(str, vector.dim))} >"]
    texts = format_items(vector, style.digits)
    numeric = vector.kind in ("integer", "double")
    for position in np.flatnonzero(vector.missing).tolist():
        texts[position] = style.na_print or ""
    if numeric and style.zero_print != "0":
        for position in np.flatnonzero((vector.data == 0) & ~vector.missing).tolist():
            texts[position] = style.zero_print
    text = as_text(vector, texts, keep_na=False)
    return atomic_lines(text, style.preferring(quote=False, right=numeric))


def _time_lines(vector: Vector, style: Style) -> list[str]:
    r_class = vector.attributes["class"]
    if not len(vector):
        return [f"{r_class} of length 0"]
    texts = format_times(vector, with_zone=r_class == "POSIXct")
    return atomic_lines(as_text(vector, texts.tolist()), style)


def _factor_lines(vector: Vector, levels: pd.Index, style: Style) -> list[str]:
    style = style.preferring(quote=False)
    if len(vector):
        text = as_text(vector, item_texts(vector, "<NA>").tolist())
        lines = atomic_lines(text, replace(style, max=None))
    else:
        lines = ["ordered()" if vector.ordered else "factor()"]
    for name in [name for name in ("scores", "label") if name in vector.attributes]:
        lines += [f'attr(,"{name}")', *atomic_lines(unpack(vector.attributes[name]), style)]
    if len(vector) and (contrasts := own_contrasts(vector)) is not None:
        lines += ['attr(,"contrasts")', *atomic_lines(unpack(contrasts), style)]
    if style.max_levels == 0:
        return lines
    labels = escape_texts(label_texts(levels), '"' if style.quote else "")
    separator = " < " if vector.ordered else " "
    ends = np.cumsum([display_width(label) + len(separator) for label in labels])
    room = (style.width or SETTINGS.width) - _LEVELS_MARGIN
    count = style.max_levels or max(1, int((ends <= room).sum()))
    if count >= len(labels):
        return [*lines, f"Levels: {separator.join(labels)}"]
    kept = [*labels[: count - 1], "...", labels[-1]] if count > 1 else [labels[0], "..."]
    return [*lines, f"{len(labels)} Levels: {separator.join(kept)}"]
