"""The lines of a data frame."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.columns import column_arrays
from pyglmr.core.nested import NestedFrame
from pyglmr.core.values import as_list, is_atomic, is_list, is_scalar, unpack
from pyglmr.core.vector import Vector
from pyglmr.printing import layout
from pyglmr.printing.atomic import atomic_lines
from pyglmr.printing.items import format_items, is_time, label_texts
from pyglmr.printing.style import Style
from pyglmr.printing.text import escape_texts


def is_list_column(column: Any) -> bool:
    if column.dtype != object or pd.api.types.infer_dtype(column) == "string":
        return False
    return not all(item is None or is_scalar(item) for item in column.tolist())


def item_summary(item: Any, digits: int | None = None) -> str:
    """An item of a list on one line, as R's `format` gives it."""
    if item is None:
        return "NULL"
    if is_list(item):
        return ", ".join(item_summary(part, digits) for part in as_list(item))
    if not is_atomic(item):
        return f"<{type(item).__name__}>"
    return ", ".join(text.strip() for text in format_items(unpack(item), digits))


def column_texts(column: Any, digits: int | None = None, na: str = "<NA>") -> list[str]:
    """A column's cells. `na` is for text, factors and dates: numbers always show `NA`."""
    if is_list_column(column):
        return [item_summary(item, digits) for item in column]
    vector = unpack(column)
    textual = vector.kind in ("character", "factor") or is_time(vector)
    return format_items(vector, digits, na if textual else "NA")


def frame_lines(frame: pd.DataFrame, style: Style) -> list[str]:
    height, breadth = frame.shape
    if not breadth:
        return [f"data frame with 0 columns and {layout.count_text(height, 'row')}"]
    names = label_texts(frame.columns)
    if not height:
        head = atomic_lines(Vector(np.array(names, object)), Style(quote=False))
        return [*head, "<0 rows> (or 0-length row.names)"]
    shown = frame if frame.size <= style.most else frame.iloc[: style.most // breadth]
    absent = "<NA>" if style.na_print is None else style.na_print
    columns = [
        escape_texts(column_texts(column, style.digits, absent), '"' if style.quote else "")
        for column in column_arrays(shown)
    ]
    for name, members in frame.whole_matrices().items() if isinstance(frame, NestedFrame) else ():
        # R gives the columns of a matrix one format.
        cells = format_items(unpack(frame[name]), style.digits)
        for start, member in zip(range(0, len(cells), height), members, strict=True):
            columns[names.index(member)] = cells[start : start + len(shown)]
    rows = escape_texts(label_texts(shown.index, "NA")) if style.row_names else [""] * len(shown)
    right = style.right is None or style.right
    lines = layout.matrix_lines(
        columns, rows, escape_texts(names), right, style.print_gap, width=style.width
    )
    if len(shown) < height:
        lines.append(layout.omission_line(f"{height - len(shown)} rows"))
    return lines
