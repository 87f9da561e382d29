"""A plotnine plot that takes R's values, colours, line types and symbols."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from importlib.util import find_spec
from typing import Any, ClassVar

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import plotnine
from plotnine.composition import Compose
from plotnine.layer import layer as Layer

from pyglmr.base.vectors import as_factor
from pyglmr.base.vectors.coercion import recycled, texts
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.result import lines
from pyglmr.core.values import as_frame, is_atomic, is_frame, pack, unpack
from pyglmr.formula.evaluation import Evaluator
from pyglmr.formula.scope import Scope
from pyglmr.formula.table import Table
from pyglmr.plots.graphics.colours import colours
from pyglmr.plots.graphics.devices import device
from pyglmr.plots.graphics.marks import dashes, items, marker
from pyglmr.syntax import Node, Symbol, parse_expression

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
    if layer.stat.params.get("method") == "loess" and not find_spec("skmisc"):
        # plotnine's loess needs scikit-misc. This is what it does itself when given no method.
        layer.stat.params["method"] = "lowess"
    if isinstance(layer.geom, plotnine.geom_text) and "size" in layer.geom.aes_params:
        layer.geom.aes_params["size"] *= _POINTS_PER_MM


class Column(str):
    """The name of the column that will hold the value of some R code. It is also the label."""

    node: Node
    scope: Scope

    def __deepcopy__(self, memo: Any) -> Column:
        return self


def column_for(code: str) -> Column:
    node = parse_expression(code)
    name = node.name if isinstance(node, Symbol) else code
    # plotnine would take these spellings for Python to evaluate, so a zero-width space breaks them.
    column = Column(re.sub(r"(?<=\.)(?=\.)|(?<=stat)(?=\()", "\u200b", name))
    column.node, column.scope = node, Scope()
    return column


def _with_columns(data: Any, mapping: dict[str, Any]) -> Any:
    """`data`, with the values of the R code in a mapping."""
    held = () if data is None else data.columns
    wanted = [name for name in mapping.values() if isinstance(name, Column) and name not in held]
    if not wanted:
        return data
    table = Table(data)
    values = {str(name): unpack(Evaluator(table, name.scope).value(name.node)) for name in wanted}
    rows = max(map(len, values.values())) if data is None else len(data)
    for name, vector in values.items():
        if len(vector) not in (1, rows):
            raise PyglmrError(
                f"Aesthetics must be either length 1 or the same as the data ({rows}): "
                f"{name} has {len(vector)} values"
            )
    added = {name: _plain(pack(recycled(vector, rows))) for name, vector in values.items()}
    return pd.DataFrame(added) if data is None else data.assign(**added)


class Plot(plotnine.ggplot):
    # R's `last_plot()`.
    last: ClassVar[Plot | None] = None

    def __iadd__(self, other: Any) -> Any:  # type: ignore[misc]
        for part in other if isinstance(other, Sequence) else [other]:
            part = deepcopy(part)
            # A geom or a stat adds itself by adding its layer, and so comes back here.
            if isinstance(part, Layer):
                _adapt_layer(part)
            if type(part).__name__.endswith("_manual"):
                values = _translated(part.aesthetics[0], part.palette(0))
                part.palette = lambda _, values=values: values
            super().__iadd__(plain_mapping(part) if isinstance(part, plotnine.aes) else part)
        for layer in self.layers:
            mapping = {**(self.mapping if layer.inherit_aes else {}), **layer.mapping}
            data = self.data if layer._data is None else layer._data
            if not callable(data) and (full := _with_columns(data, mapping)) is not data:
                layer._data = full
        Plot.last = self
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
