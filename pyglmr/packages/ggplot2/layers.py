"""What the layers of a plot settle together: levels, panels and default labels."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9
from plotnine.layer import Layers as PlotnineLayers
from plotnine.scales.scale_discrete import scale_discrete

from pyglmr.base.factors import as_factor
from pyglmr.core.values import unpack
from pyglmr.packages.ggplot2.layer import NO_SHAPE, ROW
from pyglmr.packages.ggplot2.mappings import MISSING_LEVEL, Code, share_levels
from pyglmr.syntax import Constant

_IN_LEGENDS = ("color", "fill", "shape", "linetype", "size", "alpha")
_SCALES = [[axis + end for end in ("", "min", "max", "end", "intercept")] for axis in "xy"]
_SCALES += [[aesthetic] for aesthetic in _IN_LEGENDS]
_MOST_SHAPES = 6
_GREY = "#7F7F7F"
_FOR_MISSING = {"color": _GREY, "fill": _GREY, "linetype": "none", "shape": NO_SHAPE}


class Layers(PlotnineLayers):
    def update_labels(self, plot: Any) -> None:
        """The labels wait for `map_statistic`, when each layer's orientation is known."""

    def setup(self, plot: Any) -> None:
        super().setup(plot)
        for layer in self:
            layer.evaluate(plot)
        for aesthetics in _SCALES:
            self._share_levels(aesthetics)
        facets = [{ROW: np.arange(len(layer.values))} for layer in self]
        for side in ("vars", "rows", "cols"):
            for name in getattr(plot.facet, side, ()):
                for at, column in self._facet_columns(name, plot):
                    facets[at][name] = column
        for layer, columns in zip(self, facets, strict=True):
            layer.data = pd.DataFrame(columns)

    def _share_levels(self, aesthetics: list[str]) -> None:
        places = [
            (layer, name)
            for layer in self
            for name in aesthetics
            if name in layer.values and layer.values[name].dtype == "category"
        ]
        columns = [layer.values[name] for layer, name in places]
        shared = share_levels(columns, [name in layer.factors for layer, name in places])
        for (layer, name), column in zip(places, shared, strict=True):
            layer.values[name] = column

    def _facet_columns(self, name: str, plot: Any) -> Iterator[tuple[int, Any]]:
        """A facet's variable as a factor, for each layer that has it."""
        found = {at: layer.data[name] for at, layer in enumerate(self) if name in layer.data}
        if not name.replace(".", "_").isidentifier() and not found:
            # plotnine's own facets may be Python code.
            found = {0: plot.environment.eval(name, inner_namespace=self[0].data)}
        factors = [pd.Series(pd.Categorical(as_factor(column))) for column in found.values()]
        is_text = [unpack(column).kind == "character" for column in found.values()]
        return zip(found, share_levels(factors, [not one for one in is_text]), strict=True)

    def compute_aesthetics(self, plot: Any) -> None:
        super().compute_aesthetics(plot)
        plot.scales.add_missing(("x", "y"))
        # The outliers of horizontal boxes must stretch the axis too.
        plot.scales.x.aesthetics = [*plot.scales.x.aesthetics, "xmin_final", "xmax_final"]

    def map_statistic(self, plot: Any) -> None:
        super().map_statistic(plot)
        for name in ("x", "y", *_IN_LEGENDS):
            if name not in plot.written_labels:
                label = self._default_label(name)
                setattr(plot.labels, name, plot.column_labels.get(label, label))

    def _default_label(self, aesthetic: str) -> str:
        """The first layer's that maps the aesthetic to a variable, or else the last fallback."""
        fallbacks = []
        for layer in self:
            value = layer.mapping.get(aesthetic)
            if isinstance(value, p9.stage):
                value = value.after_stat or value.start
            if isinstance(value, pd.Series):
                value = value.name
            if _is_named(value, aesthetic):
                return str(value)
            computed = layer.computed_defaults().get(aesthetic)
            if type(value) is str:
                continue
            if value is not None or (aesthetic in "xy" and _computes_both_axes(layer)):
                fallbacks.append(aesthetic.replace("color", "colour"))
            elif computed is not None:
                fallbacks.append(computed.after_stat)
        return fallbacks[-1] if fallbacks else ""

    def train(self, scales: Any) -> None:
        super().train(scales)
        for scale in scales:
            if isinstance(scale, scale_discrete) and not scale.is_empty():
                self._settle_levels(scale)

    def _settle_levels(self, scale: Any) -> None:
        """Leave unused levels out of a legend, and give missing values no colour of the palette."""
        aesthetic = scale.aesthetics[0]
        columns = [layer.data[aesthetic] for layer in self if aesthetic in layer.data]
        if scale.limits is None and scale.drop:
            used = {level for column in columns for level in column.unique()}
            scale.limits = [level for level in scale.final_limits if level in used]
        if type(scale) in (p9.scale_shape, p9.scale_shape_discrete):
            scale.palette = _with_few_shapes(scale.palette)
        if list(scale.final_limits)[-1:] == [MISSING_LEVEL]:
            scale.palette = _with_missing(scale.palette, _FOR_MISSING.get(aesthetic, 1.0))


def _is_named(value: Any, aesthetic: str) -> bool:
    """Constants have no label, and nor have the columns in which `annotate` keeps its own."""
    if isinstance(value, Code):
        return not isinstance(value.node, Constant)
    return isinstance(value, str) and value != aesthetic


def _computes_both_axes(layer: Any) -> bool:
    return isinstance(layer.stat, p9.stat_function | p9.stat_qq_line)


def _with_few_shapes(palette: Callable[[int], Any]) -> Callable[[int], Any]:
    def limited(count: int) -> Any:
        if count > _MOST_SHAPES:
            message = f"The shape palette can deal with a maximum of {_MOST_SHAPES} discrete values"
            warnings.warn(f"{message}: the points of the others are not drawn", stacklevel=1)
        return [*palette(min(count, _MOST_SHAPES)), *[NO_SHAPE] * (count - _MOST_SHAPES)]

    return limited


def _with_missing(palette: Callable[[int], Any], missing: Any) -> Callable[[int], Any]:
    def extended(count: int) -> Any:
        values = palette(count - 1)
        if isinstance(values, Mapping):
            return {**values, MISSING_LEVEL: missing}
        return [*values[: count - 1], missing]

    return extended
