"""The text of haven's values with labels."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from pyglmr.core.values import frame, unpack
from pyglmr.core.vector import Vector
from pyglmr.printing.atomic import atomic_lines
from pyglmr.printing.frames import frame_lines
from pyglmr.printing.items import format_items
from pyglmr.printing.style import Style
from pyglmr.printing.text import align_texts

_SHORT_TYPES = {"integer": "int", "double": "dbl", "character": "chr"}


def labelled_type(vector: Vector) -> str:
    return f"{_SHORT_TYPES[vector.kind]}+lbl"


def formatted_values(vector: Vector) -> list[str]:
    """The values in one format and one width."""
    texts = format_items(vector)
    return align_texts(texts) if vector.kind == "character" else texts


def label_places(vector: Vector) -> np.ndarray:
    """For each item, the 0-based place of its value among the labels, or -1."""
    labels = unpack(vector.attributes.get("labels"))
    known = np.flatnonzero(~labels.missing & ~pd.Index(labels.data).duplicated())
    places = np.append(known, -1)[pd.Index(labels.data[known]).get_indexer(pd.Index(vector.data))]
    return np.where(vector.missing, -1, places)


def item_labels(vector: Vector) -> list[str | None]:
    """Each item's label, if its value has one."""
    names = [*getattr(vector.attributes.get("labels"), "index", ()), None]
    return [names[place] for place in label_places(vector).tolist()]


def labelled_lines(vector: Vector) -> list[str]:
    title, labels = vector.attributes.get("label"), vector.attributes.get("labels")
    text = [f"<labelled<{vector.kind}>[{len(vector)}]>" + (f": {title}" if title else "")]
    if len(vector):
        cells = np.array(formatted_values(vector), object)
        text += atomic_lines(replace(vector.like(cells), attributes={}), Style(quote=False))
    if labels is None:
        return text
    table = frame({"value": labels.array, "label": labels.index})
    return [*text, "", "Labels:", *frame_lines(table, Style(row_names=False))]
