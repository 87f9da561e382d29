"""ggplot2's stacking, dodging and jittering."""

from __future__ import annotations

from collections.abc import Mapping, Set
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.values import unpack
from pyglmr.core.vector import EPSILON
from pyglmr.packages.ggplot2.statistics import resolution
from pyglmr.stats.rng.draws import runif
from pyglmr.stats.rng.sample import sample_int
from pyglmr.stats.rng.stream import STREAM

_LARGEST_INTEGER = 2**31 - 1
# By default a mark moves by up to this share of the room between neighbours.
_JITTER = 0.4


def stack(data: pd.DataFrame, settings: Mapping[str, Any], fill: bool) -> pd.DataFrame:
    """Pile up the marks at each x, the last group first, on the axis as it is transformed."""
    if "y" not in data:
        return data
    data = data.dropna(subset=[name for name in ("x", "xmin", "xmax", "y") if name in data])
    data = data.sort_values("group", ascending=bool(settings["reverse"]), kind="stable")
    piles = [data["PANEL"], data["xmin" if "xmin" in data else "x"], data["y"] < 0]
    tops = data["y"].groupby(piles, observed=True).cumsum()
    bottoms = tops.groupby(piles, observed=True).shift(fill_value=0)
    if fill:
        totals = tops.groupby(piles, observed=True).transform("last").abs()
        totals = totals.where(totals > np.sqrt(EPSILON), 1)
        tops, bottoms = tops / totals, bottoms / totals
    low, high = np.minimum(tops, bottoms), np.maximum(tops, bottoms)
    y = (1 - settings["vjust"]) * low + settings["vjust"] * high
    if "ymin" in data and "ymax" in data:
        # Under the axis, an area's outline stays on its far side.
        hangs = (data["ymax"] < data["ymin"]) & (data["ymax"] != 0)
        low, high = np.where(hangs, high, low), np.where(hangs, low, high)
    return data.assign(y=y, ymin=low, ymax=high).sort_index()


def dodge(data: pd.DataFrame, settings: Mapping[str, Any]) -> pd.DataFrame:
    """Set the groups at each x side by side."""
    if "x" not in data:
        data = data.assign(x=(data["xmin"] + data["xmax"]) / 2)
    if "xmin" not in data or "xmax" not in data:
        half = (settings["width"] or 0) / 2
        data = data.assign(xmin=data["x"] - half, xmax=data["x"] + half)
    places = [data["PANEL"], data["xmin"]]
    widths = data["xmax"] - data["xmin"]
    groups = data["group"].groupby(places, observed=True)
    count = groups.transform("nunique")
    if settings["preserve"] == "single":
        count = count.max()
    room = widths if settings["width"] is None else settings["width"]
    x = data["x"] + room * ((groups.rank(method="dense") - 0.5) / count - 0.5)
    half = widths.groupby(places, observed=True).transform("max") / count / 2
    moved = {"xend": data["xend"] + x - data["x"]} if "xend" in data else {}
    return data.assign(x=x, xmin=x - half, xmax=x + half, **moved)


def jitter(data: pd.DataFrame, settings: Mapping[str, Any], discrete: Set[str]) -> pd.DataFrame:
    """Move each mark at random.

    As in ggplot2, one draw from R's stream gives a seed, from which each panel starts again.
    """
    seed = settings["random_state"]
    if seed is None:
        seed = sample_int(_LARGEST_INTEGER, 1)
    elif isinstance(seed, np.random.RandomState):
        seed = seed.randint(_LARGEST_INTEGER)
    panels = []
    for _, rows in data.groupby("PANEL", observed=True):
        with STREAM.aside():
            STREAM.seed(int(seed))
            for axis, amount in (("x", settings["width"]), ("y", settings["height"])):
                if amount is None:
                    amount = _JITTER * (1 if axis in discrete else resolution(rows[axis]))
                if amount > 0:
                    shifts = unpack(runif(len(rows), -amount, amount)).floats()
                    moved = [axis + end for end in ("", "min", "max", "end") if axis + end in rows]
                    rows = rows.assign(**{name: rows[name] + shifts for name in moved})
        panels.append(rows)
    return pd.concat(panels)
