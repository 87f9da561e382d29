"""Horizontal layers. plotnine has only upright ones, so x and y are swapped, then swapped back."""

from __future__ import annotations

from collections.abc import Set

import pandas as pd
import plotnine as p9

_ENDS = ("", "min", "max", "end", "intercept", "min_final", "max_final")
_PAIRS = {f"x{end}": f"y{end}" for end in _ENDS}
_PAIRS |= {f"x{part}": part for part in ("lower", "middle", "upper")}
SWAPPED = _PAIRS | {second: first for first, second in _PAIRS.items()}
_OF_ONE_VARIABLE = (p9.stat_bin, p9.stat_count, p9.stat_density, p9.stat_ecdf)
_RANGES = (
    p9.geom_errorbar,
    p9.geom_linerange,
    p9.geom_pointrange,
    p9.geom_crossbar,
    p9.geom_ribbon,
)


def swap_axes(data: pd.DataFrame) -> pd.DataFrame:
    return data.rename(columns=SWAPPED)


def is_horizontal(geom: object, stat: object, data: pd.DataFrame, discrete: Set[str]) -> bool:
    """ggplot2's guess at a layer's orientation, from its columns and its `discrete` axes."""
    if isinstance(stat, _OF_ONE_VARIABLE):
        return "y" in data and "x" not in data
    is_by_y = discrete == {"y"}
    if isinstance(stat, p9.stat_boxplot | p9.stat_ydensity):
        if "x" not in data or "y" not in data:
            return "x" in data
        if discrete:
            return is_by_y
        distinct = data.groupby("group")[["x", "y"]].nunique().max()
        return bool(distinct["y"] == 1 < distinct["x"])
    if isinstance(stat, p9.stat_summary):
        return is_by_y
    if not isinstance(stat, p9.stat_identity):
        return False
    if isinstance(geom, _RANGES):
        return "xmin" in data and "ymin" not in data
    return isinstance(geom, p9.geom_bar) and is_by_y
