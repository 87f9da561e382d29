"""dplyr's `glimpse`: a frame on its side."""

from __future__ import annotations

from typing import Any

import pandas as pd

from pyglmr.base.vectors.classes import classes
from pyglmr.core.argument_types import FrameLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.classed_arrays import LABELLED, column_class
from pyglmr.core.conditions import Unsupported
from pyglmr.core.options import SETTINGS
from pyglmr.core.values import as_frame, is_list, unpack
from pyglmr.printing.console import write
from pyglmr.printing.items import format_items, item_texts, label_texts
from pyglmr.printing.labelled import formatted_values
from pyglmr.printing.text import align_texts, escape_texts
from pyglmr.printing.tibbles import groups_summary, shorten_text, type_tag
from pyglmr.syntax import backticked


def _format_item(item: Any) -> str:
    if not isinstance(item, pd.DataFrame):
        raise Unsupported("glimpse of a column that is a list of anything but frames")
    return f"[<{classes(item)[0]}[{len(item)} x {item.shape[1]}]>]"


def _format_values(column: pd.Series) -> str:
    if is_list(column):
        return ", ".join(map(_format_item, column))
    vector = unpack(column)
    if column_class(vector) == LABELLED and vector.kind != "character":
        return ", ".join(formatted_values(vector))
    texts = (
        [text.strip() for text in format_items(vector)]
        if vector.kind != "character"
        else item_texts(vector).tolist()
    )
    if vector.kind == "character" or any("," in text for text in texts):
        quoted = zip(escape_texts(texts, '"'), vector.missing, strict=True)
        texts = ["NA" if na else text for text, na in quoted]
    return ", ".join(texts)


@mirrors(
    "dplyr",
    "glimpse",
    in_formula=True,
    invisible=True,
    effect="console",
    also_in=("tibble", "pillar"),
)
def glimpse(x: FrameLike, width: int | None = None) -> Any:
    """Print each column on one line, with its name, type and first values, and give back `x`."""
    table, width = as_frame(x, "x"), int(width or SETTINGS.width)
    text = [f"Rows: {len(table):,}", f"Columns: {table.shape[1]:,}"]
    if groups := groups_summary(table):
        text.append(f"Groups: {groups}")
    names = align_texts([backticked(name) for name in label_texts(table.columns)])
    for name, (_, column) in zip(names, table.items(), strict=True):
        line = f"$ {name} {type_tag(column)} {_format_values(column.iloc[: width // 3])}"
        text.append(shorten_text(line, width - 1))
    write(text)
    return x
