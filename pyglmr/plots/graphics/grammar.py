"""A plotnine plot that takes R's values, colours, line types and symbols."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import plotnine
from plotnine.composition import Compose
from plotnine.layer import layer as Layer

from pyglmr.base.vectors import as_factor
from pyglmr.base.vectors.coercion import texts
from pyglmr.core.result import lines
from pyglmr.core.values import as_frame, is_atomic, is_frame, unpack
from pyglmr.plots.graphics.colours import colours
from pyglmr.plots.graphics.devices import device
from pyglmr.plots.graphics.marks import dashes, items, marker

# ggplot2 sizes text in millimetres, and plotnine in points.
_POINTS_PER_MM = 72.27 / 25.4
_TRANSLATIONS: dict[str, Callable[[Any], list[Any]]] = {
    "color": lambda value: colours(value).tolist(),
    "fill": lambda value: colours(value).tolist(),
    "linetype": lambda value: [dashes(lty) for lty in items(value)],
    "shape": lambda value: [pch if isinstance(pch, str) else marker(pch) for pch in items(value)],
}


def _plain(value: Any) -> Any:
    """A column as plotnine wants it: NaN for NA, and text or logicals as a factor in R's order."""
    vector = unpack(value)
    if vector.kind in ("character", "factor") or (vector.kind, vector.na is None) == (
        "logical",
        False,
    ):
        return pd.Categorical(as_factor(value))
    return np.asarray(value) if vector.na is None or vector.attributes else vector.floats()


def plain_frame(data: Any) -> Any:
    if not is_frame(data):
        return data
    return pd.DataFrame({name: _plain(column) for name, column in as_frame(data).items()})


def plain_mapping(mapping: Any) -> Any:
    mapping = deepcopy(mapping)
    for name, value in (mapping or {}).items():
        if is_atomic(value) and len(unpack(value)) > 1:
            mapping[name] = pd.Series(_plain(value))
    return mapping


def _translated(aesthetic: str, value: Any) -> Any:
    translate = _TRANSLATIONS.get(aesthetic.removeprefix("outlier_").replace("colour", "color"))
    if translate is None or value is None or (isinstance(value, str) and value.lower() == "none"):
        return value
    if isinstance(value, Mapping):
        return dict(zip(value, translate(list(value.values())), strict=True))
    if (names := unpack(value).names) is not None:
        return dict(zip(texts(names), translate(value), strict=True))
    return translate(value)[0] if unpack(value).scalar else translate(value)


def _adapt_layer(layer: Any) -> None:
    layer._data, layer.mapping = plain_frame(layer._data), plain_mapping(layer.mapping)
    for settings in (layer.geom.aes_params, layer.geom.params):
        settings.update({name: _translated(name, value) for name, value in settings.items()})
    if isinstance(layer.geom, plotnine.geom_text) and "size" in layer.geom.aes_params:
        layer.geom.aes_params["size"] *= _POINTS_PER_MM


class Plot(plotnine.ggplot):
    def __iadd__(self, other: Any) -> Any:
        for part in other if isinstance(other, Sequence) else [other]:
            part = deepcopy(part)
            # A geom or a stat adds itself by adding its layer, and so comes back here.
            if isinstance(part, Layer):
                _adapt_layer(part)
            if type(part).__name__.endswith("_manual"):
                values = _translated(part.aesthetics[0], part.palette(0))
                part.palette = lambda _, values=values: values
            super().__iadd__(plain_mapping(part) if isinstance(part, plotnine.aes) else part)
        return self


def show(plot: Any) -> None:
    """Draw on a page of the current device."""
    device().add_page(figure := drawn(plot, device().inches or (7, 5)))
    if device().kind is None:
        # plotnine closes what it draws. Given back to pyplot, it shows like any other plot.
        with plt.rc_context({"figure.max_open_warning": 0}):
            plt.figure(FigureClass=lambda *_, **__: figure)  # type: ignore[arg-type]


def drawn(plot: Any, inches: Any) -> Any:
    sized = plotnine.theme(figure_size=inches)
    return (plot & sized if isinstance(plot, Compose) else plot + sized).draw()


@lines.register(plotnine.ggplot)
@lines.register(Compose)
def _printed(value: Any, **options: Any) -> list[str]:
    """Printing a plot draws it, and writes nothing."""
    show(value)
    return []
