"""The many ways to give R a set of points."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyglmr.base.vectors.containers import entries, is_recursive
from pyglmr.core.caller import CallSite
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import is_frame, unpack
from pyglmr.graphics.canvas import echo, numbers
from pyglmr.graphics.roles import Echo
from pyglmr.stats.formulas import model_frame_


class Points(NamedTuple):
    x: Any
    y: Any
    xlab: str
    ylab: str


def variables(given: Any, data: Any, subset: Any = None) -> pd.DataFrame:
    """A formula's variables, the response first, with their missing values."""
    return model_frame_(given, data=data, subset=subset, na_action="na.pass")


def on_rows(par: dict[str, Any], data: Any, table: pd.DataFrame) -> dict[str, Any]:
    """Parameters given for each row of `data`, cut down to the rows that a subset kept."""
    if not isinstance(data, pd.DataFrame) or len(data) == len(table) or not data.index.is_unique:
        return par
    kept = data.index.get_indexer(table.index)
    each = [name for name in ("col", "pch", "cex", "bg", "labels", "lwd") if name in par]
    vectors = {name: unpack(par[name]) for name in each}
    return par | {
        name: vector.take(kept) for name, vector in vectors.items() if len(vector) == len(data)
    }


def columns(value: Any) -> list[np.ndarray]:
    """The columns of a matrix or a frame as numbers; a vector is one column."""
    if is_frame(value):
        return [numbers(column) for column in entries(value)]
    rows = (unpack(value).dim or (-1,))[0]
    return list(numbers(value).reshape(-1, rows)) if rows > 0 else [numbers(value)]


def coordinates(x: Any, y: Any, site: CallSite | None = None) -> Points:
    """R's `xy.coords`: two vectors, two columns, a list with x and y, or values by their index."""
    xlab, ylab = (echo(site, "x"), echo(site, "y")) if site else ("", "")
    if y is not None:
        if (lengths := (len(unpack(x)), len(unpack(y))))[0] != lengths[1]:
            raise PyglmrError("'x' and 'y' lengths differ: {} and {}".format(*lengths))
        return Points(x, y, xlab, ylab)
    if is_frame(x) and len(parts := entries(x)) > 1:
        return Points(parts[0], parts[1], *(parts.names or ())[:2])
    if is_recursive(x) and not is_frame(x):
        if not {"x", "y"} <= set((parts := entries(x)).names or ()):
            raise PyglmrError("'x' is a list, but does not have components 'x' and 'y'")
        return Points(parts["x"], parts["y"], Echo(f"{xlab}$x"), Echo(f"{xlab}$y"))
    first, *others = columns(x)
    if not others:
        return Points(np.arange(1, len(first) + 1), first, "Index", xlab)
    names = (unpack(x).dimnames or (None, None))[1]
    labels = (Echo(f"{xlab}[,1]"), Echo(f"{xlab}[,2]")) if names is None else names[:2]
    return Points(first, others[0], *labels)
