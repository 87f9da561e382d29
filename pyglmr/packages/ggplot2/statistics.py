"""ggplot2's statistics. Each turns the rows of one group into the rows that are drawn."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import unpack
from pyglmr.core.vector import EPSILON, Array
from pyglmr.packages.ggplot2.smoothers import smooth
from pyglmr.stats.density import density
from pyglmr.stats.distributions.ppoints import ppoints

Settings = Mapping[str, Any]
# From a group's rows, the x and y scales of its panel, and the layer's settings.
Statistic = Callable[[pd.DataFrame, Any, Settings], pd.DataFrame]

_MOST_BINS = 1_000_000
# A value this close to a break, as a share of a bin, counts as being on it.
_FUZZ = 1e-8


def resolution(values: Any) -> float:
    """The least distance between distinct values, or 1."""
    gaps = np.diff(np.unique(np.asarray(values, float)[np.isfinite(values)]))
    gaps = gaps[gaps > math.sqrt(EPSILON)]
    return float(gaps.min()) if len(gaps) else 1.0


def _weights(rows: pd.DataFrame) -> Array:
    return rows["weight"].fillna(0).to_numpy(float) if "weight" in rows else np.ones(len(rows))


def _refuse_weights(rows: pd.DataFrame, name: str) -> None:
    if "weight" in rows:
        raise Unsupported(f"{name} with a weight")


def _find_breaks(ends: tuple[float, float], settings: Settings) -> Array:
    low, high = ends
    width, boundary, center = (settings.get(name) for name in ("binwidth", "boundary", "center"))
    if boundary is not None and center is not None:
        raise PyglmrError("Only one of `boundary` and `center` may be specified")
    if width is None:
        bins = settings["bins"] or 30
        if low == high:
            width = 0.1
        elif bins == 1:
            width, boundary, center = high - low, low, None
        else:
            width = (high - low) / (bins - 1)
            if boundary is None and center is None:
                boundary = low - width / 2
            elif boundary is not None and boundary % width in (low % width, high % width):
                width = (high - low) / bins
    if not 0 < width < math.inf or (high - low) / width > _MOST_BINS:
        raise PyglmrError("`binwidth` must be positive, and give at most 1,000,000 bins")
    if boundary is None:
        boundary = width / 2 if center is None else center - width / 2
    origin = boundary + math.floor((low - boundary) / width) * width
    count = math.floor((high + (1 - _FUZZ) * width - origin) / width + 1e-10)
    return origin + width * np.arange(max(count, 1) + 1)


def _find_bins(values: Array, breaks: Array, closed: str = "right") -> Array:
    """The bin of each value, from 0. Both ends of the breaks are included."""
    fuzz = _FUZZ * np.median(np.diff(breaks))
    shifts = np.full(len(breaks), fuzz if closed == "right" else -fuzz)
    shifts[0], shifts[-1] = -fuzz, fuzz
    return np.searchsorted(breaks + shifts, values, "left" if closed == "right" else "right") - 1


def _histogram(rows: pd.DataFrame, scales: Any, settings: Settings) -> pd.DataFrame:
    if settings["breaks"] is None:
        breaks = _find_breaks(scales.x.dimension(), settings)
    else:
        breaks = np.sort(scales.x.transform(unpack(settings["breaks"]).floats()))
    bins = _find_bins(rows["x"].to_numpy(), breaks, settings["closed"])
    counts = np.bincount(bins + 1, _weights(rows), len(breaks) + 1)[1:-1]
    if settings["pad"]:
        counts = np.pad(counts, 1)
        breaks = np.pad(breaks, 1, "reflect", reflect_type="odd")
    widths = np.diff(breaks)
    heights = counts / widths / np.abs(counts).sum()
    return pd.DataFrame(
        {
            "x": (breaks[:-1] + breaks[1:]) / 2,
            "width": widths,
            "count": counts,
            "density": heights,
            "ncount": counts / np.abs(counts).max(),
            "ndensity": heights / np.abs(heights).max(),
        }
    )


def _histogram_2d(rows: pd.DataFrame, scales: Any, settings: Settings) -> pd.DataFrame:
    breaks, bins = {}, {}
    for place, axis in enumerate("xy"):
        sizes = {
            name: None if settings[name] is None else np.resize(settings[name], 2)[place]
            for name in ("bins", "binwidth")
        }
        breaks[axis] = _find_breaks(getattr(scales, axis).dimension(), sizes | {"boundary": 0})
        bins[axis] = _find_bins(rows[axis].to_numpy(), breaks[axis])
    counts = pd.Series(_weights(rows)).groupby([bins["y"], bins["x"]]).sum()
    cells = pd.DataFrame({"count": counts.to_numpy(), "density": counts.to_numpy() / counts.sum()})
    for level, axis in enumerate("yx"):
        filled = counts.index.get_level_values(level).to_numpy()
        cells[f"{axis}min"], cells[f"{axis}max"] = breaks[axis][filled], breaks[axis][filled + 1]
    return cells


def _count(rows: pd.DataFrame, scales: Any, settings: Settings) -> pd.DataFrame:
    places, codes = np.unique(rows["x"], return_inverse=True)
    counts = np.bincount(codes, _weights(rows))
    return pd.DataFrame({"x": places, "count": counts, "prop": counts / np.abs(counts).sum()})


def _estimate_density(values: Array, ends: Any, settings: Settings) -> pd.DataFrame:
    if settings["kernel"] != "gaussian":
        raise Unsupported(f"a density with the kernel '{settings['kernel']}'")
    curve = density(
        values, settings["bw"], settings["adjust"], n=settings["n"], from_=ends[0], to=ends[1]
    )
    scaled = curve.y / curve.y.max()
    columns = {"x": curve.x, "density": curve.y, "scaled": scaled, "ndensity": scaled}
    return pd.DataFrame(columns | {"count": curve.y * len(values), "n": len(values)})


def _density(rows: pd.DataFrame, scales: Any, settings: Settings) -> pd.DataFrame:
    _refuse_weights(rows, "geom_density")
    if len(x := rows["x"].to_numpy()) < 2:
        return pd.DataFrame()
    ends = (x.min(), x.max()) if settings["trim"] else scales.x.dimension()
    return _estimate_density(x, ends, settings)


def _middle_and_width(x: pd.Series, settings: Settings) -> dict[str, float]:
    width = 0.9 * np.ptp(x) if x.nunique() > 1 else settings["width"]
    return {"x": (x.min() + x.max()) / 2, "width": width}


def _violin(rows: pd.DataFrame, scales: Any, settings: Settings) -> pd.DataFrame:
    _refuse_weights(rows, "geom_violin")
    if len(y := rows["y"].to_numpy()) < 2:
        return pd.DataFrame()
    tail = 0 if settings["trim"] else 3 * density(y, settings["bw"]).bw
    outline = _estimate_density(y, (y.min() - tail, y.max() + tail), settings)
    return outline.assign(y=outline["x"], **_middle_and_width(rows["x"], settings))


def scale_violins(panel: pd.DataFrame, scale: str) -> pd.DataFrame:
    """Give the violins of one panel equal areas, equal widths, or areas by their counts."""
    widths = panel["scaled"] if scale == "width" else panel["density"] / panel["density"].max()
    if scale == "count":
        widths = widths * panel["n"] / panel["n"].max()
    return panel.assign(violinwidth=widths)


def _box(rows: pd.DataFrame, scales: Any, settings: Settings) -> pd.DataFrame:
    _refuse_weights(rows, "geom_boxplot")
    y = rows["y"].to_numpy()
    lower, middle, upper = np.quantile(y, [0.25, 0.5, 0.75])
    reach = settings["coef"] * (upper - lower)
    is_far = (y < lower - reach) | (y > upper + reach)
    inside = np.r_[lower, upper, y[~is_far]]
    notch = 1.58 * (upper - lower) / math.sqrt(len(y))
    box = {"ymin": inside.min(), "lower": lower, "middle": middle, "upper": upper}
    box |= {"ymax": inside.max(), "notchlower": middle - notch, "notchupper": middle + notch}
    box |= {"outliers": [y[is_far]], "relvarwidth": math.sqrt(len(y))}
    return pd.DataFrame(box | _middle_and_width(rows["x"], settings))


def _cumulative(rows: pd.DataFrame, scales: Any, settings: Settings) -> pd.DataFrame:
    _refuse_weights(rows, "stat_ecdf")
    x = np.sort(rows["x"])
    at = np.unique(x) if settings["n"] is None else np.linspace(x[0], x[-1], settings["n"])
    if settings["pad"]:
        at = np.r_[-np.inf, at, np.inf]
    return pd.DataFrame({"x": at, "ecdf": np.searchsorted(x, at, "right") / len(x)})


def _normal_quantiles(rows: pd.DataFrame, scales: Any, settings: Settings) -> pd.DataFrame:
    theoretical = special.ndtri(ppoints(len(rows)))
    return pd.DataFrame({"sample": np.sort(rows["sample"]), "theoretical": theoretical})


def _quartile_line(rows: pd.DataFrame, scales: Any, settings: Settings) -> pd.DataFrame:
    x, y = special.ndtri(settings["line_p"]), np.quantile(rows["sample"], settings["line_p"])
    slope = (y[1] - y[0]) / (x[1] - x[0])
    ends = special.ndtri(ppoints(len(rows))[[0, -1]])
    line = {"slope": slope, "intercept": y[0] - slope * x[0]}
    return pd.DataFrame({"x": ends, "y": line["intercept"] + slope * ends} | line)


def _curve(rows: pd.DataFrame, scales: Any, settings: Settings) -> pd.DataFrame:
    ends = scales.x.dimension() if settings["xlim"] is None else unpack(settings["xlim"]).floats()
    x, more = np.linspace(ends[0], ends[1], settings["n"]), settings["args"]

    def height(at: Any) -> Any:
        if isinstance(more, Mapping):
            return settings["fun"](at, **more)
        return settings["fun"](at, *([] if more is None else np.atleast_1d(more)))

    try:
        heights = height(np.asarray(scales.x.inverse(x)))
    except PyglmrError:
        raise
    except (TypeError, ValueError):
        # plotnine also takes a function of one number, such as `math.sin`.
        heights = [height(at) for at in scales.x.inverse(x)]
    return pd.DataFrame({"x": x, "fx": np.resize(unpack(heights).floats(), len(x))})


def _mean_and_error(y: pd.Series) -> pd.DataFrame:
    error = y.std() / math.sqrt(len(y))
    return pd.DataFrame({"y": [y.mean()], "ymin": y.mean() - error, "ymax": y.mean() + error})


def summary_settings(settings: Settings) -> dict[str, Any]:
    """The settings by which plotnine's `stat_summary` gives ggplot2's numbers."""

    def on_numbers(function: Callable[[Array], Any] | None) -> Callable[[pd.Series], float]:
        return lambda y: unpack(function(y.to_numpy())).floats()[0] if function else np.nan

    names = ("fun_y", "fun_ymin", "fun_ymax")
    if settings["fun_args"]:
        return {}
    if any(settings[name] for name in names):
        return {name: on_numbers(settings[name]) for name in names}
    return {"fun_data": _mean_and_error} if settings["fun_data"] == "mean_se" else {}


def align_areas(panel: pd.DataFrame) -> pd.DataFrame:
    """Give the areas of one panel the same x values, so that they can be stacked."""
    if panel["group"].nunique() < 2:
        return panel
    areas = [rows.sort_values("x", kind="stable") for _, rows in panel.groupby("group")]
    # As in ggplot2, a crossing of zero is sought only between rows that follow each other.
    x, y, group = (panel[name].to_numpy() for name in ("x", "y", "group"))
    at = np.flatnonzero(((y[:-1] < 0) != (y[1:] < 0)) & (group[:-1] == group[1:]))
    places = np.union1d(x, x[at] - y[at] * (x[at + 1] - x[at]) / (y[at + 1] - y[at]))
    step = min(0.001 * np.ptp(places), np.diff(places).min(initial=np.inf) / 3)
    places = np.unique([places - step, places, places + step])
    aligned = []
    for area in (one for one in areas if one["x"].nunique() > 1):
        # Of several points at one x, the first moves a step to the left and the last stays.
        at, is_followed = area["x"].to_numpy(), area["x"].duplicated(keep="last").to_numpy()
        kept = ~(is_followed & area["x"].duplicated().to_numpy())
        at = (at - step * is_followed)[kept]
        x = places[(places >= at[0]) & (places <= at[-1])]
        y = np.pad(np.interp(x, at, area["y"][kept]), 1)
        x = np.r_[x[0] - step, x, x[-1] + step]
        aligned.append(area.iloc[[0] * len(x)].assign(x=x, y=y))
    return pd.concat(aligned, ignore_index=True) if aligned else panel.iloc[:0]


# By the name of plotnine's class. Its other statistics compute their own results.
STATISTICS: dict[str, Statistic] = {
    "stat_bin": _histogram,
    "stat_bin_2d": _histogram_2d,
    "stat_bin2d": _histogram_2d,
    "stat_boxplot": _box,
    "stat_count": _count,
    "stat_density": _density,
    "stat_ecdf": _cumulative,
    "stat_function": _curve,
    "stat_qq": _normal_quantiles,
    "stat_qq_line": _quartile_line,
    "stat_smooth": smooth,
    "stat_ydensity": _violin,
}
