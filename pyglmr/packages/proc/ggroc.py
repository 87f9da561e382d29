"""pROC's `ggroc`: ROC curves as a ggplot."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import as_list, is_list
from pyglmr.packages.ggplot2.ggplot import aes, ggplot, load_plot_module
from pyglmr.packages.proc.curve import Roc


def _list_points(curve: Roc) -> pd.DataFrame:
    if not isinstance(curve, Roc):
        raise PyglmrError("All elements in 'data' must be 'roc' objects.")
    columns = {"specificity": curve.specificities, "sensitivity": curve.sensitivities}
    points = pd.DataFrame({name: np.asarray(values) for name, values in columns.items()})
    points["1-specificity"] = (100 if curve.percent else 1) - points["specificity"]
    return points.iloc[::-1].sort_values("sensitivity", kind="stable")


@mirrors("pROC", "ggroc")
def ggroc(
    data: Roc | Sequence[Roc] | Mapping[str, Roc],
    *,
    legacy_axes: bool = False,
    colour: VectorLike = None,
    color: VectorLike = None,
    linewidth: float | None = None,
    linetype: VectorLike = None,
    alpha: float | None = None,
) -> Any:
    """Make a ggplot of a ROC curve, or of a list of curves in colours.

    With `legacy_axes`, x is one minus the specificity, in place of the specificity in reverse.
    """
    p9 = load_plot_module().p9
    mapping = {"x": "`1-specificity`" if legacy_axes else "specificity", "y": "sensitivity"}
    if is_list(data):
        curves = as_list(data)
        names = curves.names or [str(place + 1) for place in range(len(curves))]
        parts = [_list_points(one).assign(name=n) for n, one in zip(names, curves, strict=True)]
        points = pd.concat(parts).astype({"name": pd.CategoricalDtype(names)})
        mapping |= {"color": "name", "group": "name"}
    else:
        points = _list_points(data)  # type: ignore[arg-type]
    look = {"color": color or colour, "size": linewidth, "linetype": linetype, "alpha": alpha}
    line = p9.geom_line(**{name: value for name, value in look.items() if value is not None})
    plot = ggplot(points, aes(**mapping)) + line
    top = points["specificity"].max()
    return plot + (p9.xlim(0, top) if legacy_axes else p9.scale_x_reverse(limits=(top, 0)))
