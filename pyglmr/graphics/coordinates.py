"""The points that a plot is given, as vectors or as a formula, with their default labels."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.arithmetic.reductions import range_
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.graphics.canvas import echo
from pyglmr.graphics.roles import Echo
from pyglmr.stats.formulas import model_frame_
from pyglmr.stats.xy_coords import Points, numbers, read_points


def variables(given: Any, data: Any, subset: Any = None) -> pd.DataFrame:
    """A formula's variables, the response first, with their missing values."""
    return model_frame_(given, data=data, subset=subset, na_action="na.pass")


def subset_parameters(par: dict[str, Any], data: Any, table: pd.DataFrame) -> dict[str, Any]:
    """Parameters given for each row of `data`, cut down to the rows that a subset kept."""
    if not isinstance(data, pd.DataFrame) or len(data) == len(table) or not data.index.is_unique:
        return par
    kept = data.index.get_indexer(table.index)
    each = [name for name in ("col", "pch", "cex", "bg", "labels", "lwd") if name in par]
    vectors = {name: unpack(par[name]) for name in each}
    return par | {
        name: vector.take(kept) for name, vector in vectors.items() if len(vector) == len(data)
    }


def coordinates(x: Any, y: Any, site: CallSite | None = None) -> Points:
    """The points of `x` and `y`, labelled with the code that was written for them at `site`."""
    xlab, ylab = (echo(site, "x"), echo(site, "y")) if site else ("", "")
    return read_points(x, y, xlab, ylab, Echo)


@mirrors("grDevices", "extendrange", returns="doubles")
def extendrange(x: VectorLike = None, r: VectorLike = None, f: VectorLike = 0.05) -> Array:
    """The range of `x`, or else the range `r`, widened on each side by the share `f` of it."""
    ends = numbers(range_(x, na_rm=True) if r is None else r)
    if len(ends) != 2:
        raise PyglmrError("'r' must be a range, hence of length 2")
    return ends + np.resize(numbers(f), 2) * [-1, 1] * (ends[1] - ends[0])
