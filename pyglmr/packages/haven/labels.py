"""Values with labels: making them, and turning them into factors or plain values."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.factors import factor, make_factor
from pyglmr.base.indexing.brackets import set_item
from pyglmr.base.vectors.coercion import axis, coerce, strings, texts
from pyglmr.base.vectors.containers import entries
from pyglmr.core.argument_types import FrameLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.classed_arrays import LABELLED, column_class
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.values import as_frame, is_atomic, is_frame, named, pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.packages.forcats import fct_inorder
from pyglmr.printing.labelled import label_places


@mirrors("haven", "labelled", also_in=("labelled",), returns="classed")
def labelled(
    x: VectorLike, labels: VectorLike | Mapping[str, Any] = None, label: str | None = None
) -> Any:
    """Give labels to some values of `x`, as in `labelled(x, {"no": 0, "yes": 1})`.

    `label` describes the variable itself.
    """
    vector = unpack(x)
    if vector.kind not in ("integer", "double", "character"):
        raise PyglmrError("`x` must be a numeric or a character vector.")
    marks: dict[str, Any] = {}
    if labels is not None:
        values = unpack(pd.Series(labels) if isinstance(labels, Mapping) else labels)
        if values.names is None:
            raise PyglmrError("`labels` must have names.")
        if (values.kind == "character") != (vector.kind == "character"):
            raise PyglmrError("Can't convert `labels` to match type of `x`.")
        if pd.Index(values.data[~values.missing]).has_duplicates:
            raise PyglmrError("`labels` must be unique.")
        marks["labels"] = named(coerce(values, vector.kind), values.names)
    if label is not None:
        marks["label"] = label
    return pack(replace(vector, attributes=marks | {"class": LABELLED}, scalar=False))


@mirrors("haven", "is.labelled", also_in=("labelled",), returns="flag")
def is_labelled(x: VectorLike | FrameLike) -> bool:
    """Tell whether `x` is a vector whose values may have labels."""
    return is_atomic(x) and column_class(unpack(x)) == LABELLED


def _change_columns(x: Any, change: Callable[[Any], Any], every: bool = False) -> pd.DataFrame:
    """The frame with its labelled columns changed, or with `every` one."""
    table = as_frame(x).copy(deep=False)
    for name, column in entries(table).items():
        if every or is_labelled(column):
            table = set_item(table, name, value=change(column))
    return table


def _level_names(vector: Vector, levels: str) -> tuple[Array, Array]:
    """The name of each item's level, and the levels in order."""
    labels = unpack(vector.attributes.get("labels"))
    if labels.missing.any() and vector.missing.any():
        raise Unsupported("as_factor where missing values have labels, as Stata's .a does")
    values, places = coerce(vector, "character").data, label_places(vector)
    names = np.zeros(0, object) if labels.names is None else texts(labels.names)
    if levels == "both":
        names = np.array(
            [f"[{v}] {n}" for v, n in zip(strings(labels), names, strict=True)], object
        )
    own = np.array([*names, None], object)[places]
    if levels == "labels":
        return own, pd.unique(names)
    is_bare = (places < 0) & ~vector.missing
    order = np.argsort(np.concatenate((labels.data, vector.data[is_bare])), kind="stable")
    ordered = np.concatenate((names, values[is_bare]))[order]
    return np.where(is_bare, values, own), pd.unique(ordered)


@mirrors("haven", "as_factor", in_formula=True, also_in=("forcats",))
def haven_as_factor(
    x: VectorLike | FrameLike, levels: str = "default", ordered: bool = False
) -> Any:
    """Turn labelled values into a factor, or each labelled column of a frame.

    The `levels` are the labels, and the values that have none ("default"); the "labels" alone; the
    "values" alone; or "both". Other text gets its levels in the order in which they appear.
    """
    levels = match_arg(levels, ("default", "labels", "values", "both"), "levels")
    if is_frame(x):
        return _change_columns(x, lambda column: haven_as_factor(column, levels, ordered))
    if not is_labelled(x):
        kind = unpack(x).kind
        if kind == "logical":
            return factor(x, levels=[False, True])
        return fct_inorder(x) if kind == "character" else pack(make_factor(x))
    vector = unpack(x)
    kept = {name: held for name, held in vector.attributes.items() if name == "label"}
    if levels == "values":
        result = make_factor(replace(vector, attributes={}))
    else:
        names, order = _level_names(vector, levels)
        codes = axis(order).get_indexer(axis(names))
        result = replace(vector, data=codes, na=codes < 0, levels=axis(order))
    return pack(replace(result, ordered=bool(ordered), attributes=kept))


def _remove_attributes(x: Any, is_unwanted: Callable[[str], bool]) -> Any:
    if is_frame(x):
        return _change_columns(x, lambda column: _remove_attributes(column, is_unwanted), True)
    vector = unpack(x)
    kept = {name: held for name, held in vector.attributes.items() if not is_unwanted(name)}
    return pack(replace(vector, attributes=kept))


@mirrors("haven", "zap_labels", in_formula=True)
def zap_labels(x: VectorLike | FrameLike) -> Any:
    """Remove the labels of the values, from a vector or from each column. The values stay."""
    if is_frame(x):
        return _change_columns(x, zap_labels)
    return _remove_attributes(x, ("labels", "class").__contains__) if is_labelled(x) else x


@mirrors("haven", "zap_label")
def zap_label(x: VectorLike | FrameLike) -> Any:
    """Remove the label that describes a variable, or that of each column."""
    return _remove_attributes(x, "label".__eq__)


@mirrors("haven", "zap_formats")
def zap_formats(x: VectorLike | FrameLike) -> Any:
    """Remove the display format that SPSS, Stata or SAS gave a variable, or each column."""
    return _remove_attributes(x, lambda name: name.startswith("format."))
