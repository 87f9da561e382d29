"""One layer, taken through plotnine's steps with ggplot2's rules."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9
from plotnine.layer import layer as PlotnineLayer
from plotnine.mapping.evaluation import evaluate
from plotnine.scales.scale_discrete import scale_discrete

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import unpack
from pyglmr.packages.ggplot2 import positions, smoothers, statistics
from pyglmr.packages.ggplot2.mappings import Code, aesthetic_column, plain_column
from pyglmr.packages.ggplot2.orientation import SWAPPED, is_horizontal, swap_axes

NO_GROUP = -1
NO_SHAPE = "none"
# The column that ties the rows of the panels to those of the layer's data.
ROW = "row of the data"
# The share of the room between two x values that each takes by default.
_WIDTHS = {p9.geom_boxplot: 0.75, p9.geom_tile: 1.0, p9.geom_violin: 0.9, p9.geom_bar: 0.9}
_WIDTHS |= {p9.geom_errorbar: 0.9, p9.geom_crossbar: 0.9}
_PLAIN_MARKS = {"linetype": "solid", "shape": "o"}
_DENSITY_POINTS = 512


def given_setting(part: Any, name: str) -> Any:
    """A geom's or a stat's setting, or None if it is still the object that plotnine put there."""
    value = part.params.get(name)
    return None if value is part.DEFAULT_PARAMS.get(name) else value


def is_after_stat(value: Any) -> bool:
    if isinstance(value, p9.stage):
        return value.after_stat is not None
    return isinstance(value, Code) and value.is_after_stat


def _evaluate_mapping(mapping: dict[str, Any], data: pd.DataFrame, plot: Any) -> dict[str, Any]:
    """The strings of `r.aes` are R code, and those of plotnine's own `aes` are Python."""
    values = {}
    for name, value in mapping.items():
        if isinstance(value, Code):
            value = value.evaluate(data)
        elif isinstance(value, str) and value in data:
            value = data[value]
        elif isinstance(value, str):
            plain = pd.DataFrame({key: _for_python(column) for key, column in data.items()})
            value = evaluate({name: value}, plain, plot.environment)[name]
        if value is not None:
            values[name] = value
    return values


def _for_python(column: pd.Series) -> Any:
    is_plain = isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf"
    return column.to_numpy() if is_plain else plain_column(column)


class Layer(PlotnineLayer):
    data: pd.DataFrame
    # The aesthetics for each row of the data, and the names of those that were factors.
    values: pd.DataFrame
    factors: set[str]
    # The axes whose scales are discrete.
    discrete: set[str]
    is_horizontal = False

    def evaluate(self, plot: Any) -> None:
        """Fill `values`, before the rows are shared out among the panels."""
        starting = {
            name: value.start if isinstance(value, p9.stage) else value
            for name, value in self.mapping.items()
            if isinstance(value, p9.stage) or not is_after_stat(value)
        }
        found = _evaluate_mapping(starting, self.data, plot)
        vectors = {name: unpack(value) for name, value in found.items()}
        rows = len(self.data) if self.data.shape[1] else max(map(len, vectors.values()), default=0)
        if not self.data.shape[1] or isinstance(self.stat, p9.stat_function):
            rows = max([rows, *map(len, vectors.values())])
        columns = {name: aesthetic_column(name, value, rows) for name, value in found.items()}
        self.values = pd.DataFrame(columns, index=range(rows))
        self.factors = {name for name, vector in vectors.items() if vector.kind == "factor"}

    def compute_aesthetics(self, plot: Any) -> None:
        data = self.values.iloc[self.data[ROW]].reset_index(drop=True)
        plot.scales.add_defaults(data, {name: name for name in data})
        keys = [name for name, dtype in data.dtypes.items() if dtype == "category"]
        keys = ["group"] if "group" in data else keys
        groups = data.groupby(keys, observed=True, dropna=False).ngroup() + 1 if keys else NO_GROUP
        self.data = data.assign(PANEL=self.data["PANEL"].array, group=groups)

    def use_defaults(self, data: pd.DataFrame, *arguments: Any, **options: Any) -> pd.DataFrame:
        """Across panels, plotnine would take one tuple of dashes, or of a symbol, for several."""
        settings = self.geom.aes_params
        single = {
            name: value
            for name in _PLAIN_MARKS
            if isinstance(value := settings.get(name), tuple) and isinstance(value[0], int)
        }
        self.geom.aes_params = settings | {name: _PLAIN_MARKS[name] for name in single}
        try:
            data = super().use_defaults(data, *arguments, **options)
        finally:
            self.geom.aes_params = settings
        return data.assign(**{name: [value] * len(data) for name, value in single.items()})

    def _upright(self, data: pd.DataFrame) -> pd.DataFrame:
        """The data of a horizontal layer as those of an upright one, or the other way round."""
        return swap_axes(data) if self.is_horizontal else data

    def _resolution(self, data: pd.DataFrame, axis: str) -> float:
        """The room between neighbours along an axis of the upright data."""
        if (SWAPPED[axis] if self.is_horizontal else axis) in self.discrete:
            return 1.0
        return statistics.resolution(data[axis])

    def compute_statistic(self, layout: Any) -> None:
        if self.data.empty:
            return
        scales = layout.get_scales(1)
        self.discrete = {one for one in "xy" if isinstance(getattr(scales, one), scale_discrete)}
        self.is_horizontal = is_horizontal(self.geom, self.stat, self.data, self.discrete)
        self.data = self._upright(self.data)
        if isinstance(self.stat, p9.stat_summary):
            self.stat.params.update(statistics.summary_settings(self.stat.params))
        if isinstance(self.stat, p9.stat_ellipse):
            # plotnine counts the points of the outline, which are one more than its segments.
            self.stat.params["segments"] += 1
        if self._has_own_statistic():
            self.data = self._compute_groups(self.data, layout)
        elif type(self.geom) is p9.geom_area and isinstance(self.stat, p9.stat_identity):
            panels = self.data.dropna(subset=["x", "y"]).groupby("PANEL", observed=True)
            self.data = pd.concat([statistics.align_areas(rows) for _, rows in panels])
        elif not isinstance(self.stat, p9.stat_identity):
            super().compute_statistic(layout)
        self.data = self._upright(self.data).reset_index(drop=True)

    def _has_own_statistic(self) -> bool:
        """Whether ggplot2 has this statistic with these settings. Others are left to plotnine."""
        settings = self.stat.params
        return (
            type(self.stat).__name__ in statistics.STATISTICS
            and settings.get("method", "auto") in smoothers.METHODS
            and settings.get("distribution", "norm") == "norm"
            and not any(given_setting(self.stat, name) for name in ("dparams", "bounds"))
        )

    def _prepare_statistic(self, data: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Any]]:
        stat, settings = self.stat, dict(self.stat.params)
        name = type(stat).__name__
        if isinstance(stat, p9.stat_boxplot | p9.stat_ydensity):
            data = data if "x" in data else data.assign(x=0.0)
            share = _WIDTHS[p9.geom_boxplot if name == "stat_boxplot" else p9.geom_violin]
            width = given_setting(self.geom, "width")
            settings["width"] = width or share * self._resolution(data, "x")
        if isinstance(stat, p9.stat_density | p9.stat_ydensity):
            settings["n"] = given_setting(stat, "n") or _DENSITY_POINTS
        if isinstance(stat, p9.stat_bin | p9.stat_count) and "y" in data:
            raise PyglmrError(f"`{name}()` must only have an x or y aesthetic.")
        if isinstance(stat, p9.stat_bin):
            if ("y" if self.is_horizontal else "x") in self.discrete:
                raise PyglmrError("`stat_bin()` requires a continuous x aesthetic.")
            settings["pad"] = settings["pad"] or isinstance(self.geom, p9.geom_freqpoly)
        data = data.assign(**stat.aes_params)
        if absent := sorted(stat.REQUIRED_AES - set(data.columns)):
            raise PyglmrError(f"`{name}()` requires the following missing aesthetics: {absent[0]}")
        if isinstance(stat, p9.stat_smooth):
            smoothers.check_method(data, settings)
        is_finite = np.isfinite(data[sorted(stat.REQUIRED_AES)].to_numpy(float)).all(axis=1)
        return data[is_finite], settings

    def _compute_groups(self, data: pd.DataFrame, layout: Any) -> pd.DataFrame:
        data, settings = self._prepare_statistic(data)
        compute = statistics.STATISTICS[type(self.stat).__name__]
        panels = []
        for panel, inside in data.groupby("PANEL", observed=True):
            scales = layout.get_scales(panel)
            if self.is_horizontal:
                scales = SimpleNamespace(x=scales.y, y=scales.x)
            groups = inside.groupby("group")
            # An aesthetic that varies within a group cannot describe what the group becomes.
            is_steady = groups.nunique(dropna=False).max() <= 1
            steady = ["group", *is_steady.index[is_steady]]
            results = []
            for _, rows in groups:
                with np.errstate(all="ignore"):
                    result = compute(rows, scales, settings)
                if len(result):
                    kept = rows[[name for name in steady if name not in result]]
                    results.append(result.join(kept.iloc[[0] * len(result)].reset_index(drop=True)))
            if results:
                panels.append(pd.concat(results, ignore_index=True))
        if isinstance(self.stat, p9.stat_ydensity):
            panels = [statistics.scale_violins(panel, settings["scale"]) for panel in panels]
        return pd.concat(panels, ignore_index=True) if panels else data.iloc[:0]

    def computed_defaults(self) -> dict[str, Any]:
        """The statistic's own mappings, such as y to `count`, on the axes as they are drawn."""
        return {
            SWAPPED.get(name, name) if self.is_horizontal else name: value
            for name, value in self.stat.DEFAULT_AES.items()
            if is_after_stat(value)
        }

    def map_statistic(self, plot: Any) -> None:
        defaults = self.computed_defaults()
        if not isinstance(self.stat, p9.stat_function):
            defaults = {name: one for name, one in defaults.items() if name not in self.mapping}
        mapping = defaults | {name: one for name, one in self.mapping.items() if is_after_stat(one)}
        if self.data.empty or not mapping:
            return
        codes = {
            name: value.after_stat if isinstance(value, p9.stage) else value
            for name, value in mapping.items()
            if name not in self.geom.aes_params
        }
        found = _evaluate_mapping(codes, plot.scales.inverse_df(self.data.copy()), plot)
        rows = len(self.data)
        added = pd.DataFrame({key: aesthetic_column(key, one, rows) for key, one in found.items()})
        plot.scales.add_defaults(added, {name: name for name in added})
        self.data = self.data.assign(**plot.scales.transform_df(added))

    def setup_data(self) -> None:
        if self.data.empty:
            return
        data, geom = self._upright(self.data), self.geom
        share = next((one for kind, one in _WIDTHS.items() if isinstance(geom, kind)), None)
        sizes = {"width": "x", "height": "y"} if isinstance(geom, p9.geom_tile) else {"width": "x"}
        for size, axis in sizes.items():
            if share and size not in data and axis in data:
                panels = data.groupby("PANEL", observed=True)
                room = min(self._resolution(rows, axis) for _, rows in panels)
                data[size] = given_setting(geom, size) or geom.aes_params.get(size, share * room)
        if isinstance(geom, p9.geom_ribbon) and "x" in data:
            data = data.sort_values(["PANEL", "group", "x"], ignore_index=True)
        self.data = data
        super().setup_data()
        self.data = self._upright(self.data).reset_index(drop=True)

    def compute_position(self, layout: Any) -> None:
        if self.data.empty:
            return
        position, settings = self.position, self.position.params
        if isinstance(position, p9.position_jitter):
            self.data = positions.jitter(self.data, settings, self.discrete)
        elif isinstance(position, p9.position_stack | p9.position_dodge):
            # Text and points follow the bars that they go with.
            is_swapped = self.is_horizontal or self.discrete == {"y"}
            self.data = swap_axes(self.data) if is_swapped else self.data
            if isinstance(position, p9.position_stack):
                self.data = positions.stack(self.data, settings, position.fill)
            elif not isinstance(position, p9.position_dodge2):
                self.data = positions.dodge(self.data, settings)
            elif settings["width"] is not None or "xmin" in self.data:
                super().compute_position(layout)
            self.data = swap_axes(self.data) if is_swapped else self.data
        elif not isinstance(position, p9.position_identity):
            super().compute_position(layout)
        self.data = self.data.reset_index(drop=True)

    def draw(self, layout: Any, coord: Any) -> None:
        if self.data.empty:
            return
        data = self._upright(self.data)
        if self.is_horizontal:
            coord = p9.coord_cartesian() if isinstance(coord, p9.coord_flip) else p9.coord_flip()
        if isinstance(self.geom, p9.geom_pointrange):
            # A point is drawn even without its range, as for a factor's reference level.
            data = data.dropna(subset=["x", "y"])
        else:
            data = self.geom.handle_na(data)
        if isinstance(self.geom, p9.geom_point):
            data = data.loc[data["shape"] != NO_SHAPE]
        self.data = self._upright(data)
        self.geom.draw_layer(data.copy(), layout, coord)
