"""The drawing of a ROC curve, with its grid, shading and labels."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import Array
from pyglmr.graphics.canvas import set_axis, start_plot
from pyglmr.graphics.devices import current, settings
from pyglmr.graphics.lines_points import abline, lines, points, polygon, text
from pyglmr.graphics.prefixed import Look, pop_prefixed
from pyglmr.graphics.translations import Say, build_translator
from pyglmr.packages.proc.coords import coords, points_within
from pyglmr.packages.proc.curve import Auc, Roc, Span, curve_area
from pyglmr.packages.proc.inputs import AREA_OPTIONS, pop_options
from pyglmr.stats.xy_coords import numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COMPONENTS = ("identity", "print_thres", "print_auc", "grid", "max_auc_polygon", "auc_polygon")


def draw_roc(
    x: Roc,
    add: bool = False,
    reuse_auc: bool = True,
    *,
    legacy_axes: bool = False,
    identity: bool | None = None,
    print_thres: Any = False,
    print_auc: bool = False,
    grid: Any = False,
    auc_polygon: bool = False,
    max_auc_polygon: bool = False,
    type: str = "l",
    ax: Axes | None = None,
    language: str | None = None,
    **par: Any,
) -> Axes:
    """Sensitivity against specificity. `print_auc_y` or `grid_col` style the parts so named."""
    say, full, given = build_translator(language), x.scale, pop_options(par, AREA_OPTIONS)
    area = x.auc if reuse_auc and x.auc is not None else curve_area(x, **given)
    parts = {name: pop_prefixed(par, name) for name in COMPONENTS}
    ax = current(ax) if add else _draw_frame(ax, x, legacy_axes, say, par)
    _draw_grid(ax, grid, full, parts["grid"])
    if max_auc_polygon:
        _shade(ax, _corners(area.span, full), {"col": "#EEEEEE"} | parts["max_auc_polygon"])
    if auc_polygon:
        _shade(ax, _outline(x, area.span), {"col": "gainsboro"} | parts["auc_polygon"])
    if not add if identity is None else identity:
        parts["identity"].setdefault("col", "darkgrey")
        abline(full, -1, ax=ax, **parts["identity"])
    lines(x.specificities, x.sensitivities, type, ax=ax, **{"lwd": 2} | par)
    if print_thres is not None and print_thres is not False and str(print_thres) != "no":
        _draw_thresholds(
            ax, area, "best" if print_thres is True else print_thres, parts["print_thres"]
        )
    if print_auc:
        _draw_area_label(ax, area, say, {"col": par.get("col")} | parts["print_auc"])
    return ax


def _draw_frame(ax: Axes | None, curve: Roc, legacy: bool, say: Say, par: Look) -> Axes:
    full, unit = curve.scale, " (%)" if curve.percent else ""
    labels = {"xlab": (f"{full} - " if legacy else "") + say("Specificity") + unit}
    labels["ylab"] = say("Sensitivity") + unit
    look = settings({"xlim": (full, 0), "ylim": (0, full), "asp": 1} | labels | par)
    ax = start_plot(ax, (0, full), (0, full), look | ({"xaxt": "n"} if legacy else {}))
    if legacy and look.get("axes", True):
        at = np.linspace(0, full, 6)
        set_axis(ax, 1, look, at, [f"{full - x:.{0 if curve.percent else 1}f}" for x in at])
    return ax


def _draw_grid(ax: Axes, grid: Any, full: int, par: Look) -> None:
    steps = np.resize(0.1 * full if grid is True else numbers(grid), 2)
    given = pop_options(par, ("v", "h"))
    for side, (name, step) in enumerate(zip("vh", steps, strict=True)):
        places = given.get(name, np.arange(0, full + step / 2, step) if step > 0 else None)
        look = {key: np.resize(value, 2)[side].item() for key, value in par.items()}
        usual: Look = {name: places, "col": "#DDDDDD", "lty": 3}
        abline(**usual | look, ax=ax)


def _corners(span: Span, full: int) -> Array:
    high, low = np.multiply(span.bounds or (1, 0), full)
    corners = np.array([[low, low, high, high], [0, full, full, 0]])
    return corners if span.focus == "specificity" else corners[::-1]


def _outline(curve: Roc, span: Span) -> Array:
    _, across, up = points_within(curve, span)
    if span.focus == "specificity":
        return np.array([[across[0], *across, across[-1]], [0, *up, 0]])
    return np.array([[0, *across, 0], [up[0], *up, up[-1]]])


def _shade(ax: Axes, outline: Array, par: Look) -> None:
    polygon(outline[0], outline[1], ax=ax, **par)


def _fill_pattern(pattern: str, *values: float) -> str:
    """R's `sprintf`, which lets a pattern leave the last values out."""
    try:
        return pattern % values[: pattern.replace("%%", "").count("%")]
    except (TypeError, ValueError) as error:
        raise PyglmrError(f"invalid pattern {pattern!r} for {len(values)} numbers") from error


def _draw_thresholds(ax: Axes, area: Auc, which: Any, par: Look) -> None:
    usual = "%.1f (%.1f%%, %.1f%%)" if area.roc.percent else "%.3f (%.3f, %.3f)"
    pattern, size = par.pop("pattern", usual), par.pop("pattern_cex", par.get("cex"))
    found = coords(area, which, **pop_options(par, ("best_method", "best_weights")))
    rows, adj = found.to_numpy(float, na_value=np.nan), par.pop("adj", (-0.05, 1.25))
    par.setdefault("pch", 20)
    points(rows[:, 1], rows[:, 2], ax=ax, **par)
    labels = [" " + _fill_pattern(pattern, *row) for row in rows]
    text(rows[:, 1], rows[:, 2], labels, adj, ax=ax, col=par.get("col"), cex=size)


def _draw_area_label(ax: Axes, area: Auc, say: Say, par: Look) -> None:
    curve, span = area.roc, area.span
    figure = "%.1f%%" if curve.percent else "%.3f"
    name = "AUC" if span.bounds is None else "Partial AUC"
    usual = f"{say(name)}: {figure}"
    if curve.ci is not None:
        usual += f" ({figure}–{figure})"
    label = _fill_pattern(par.pop("pattern", None) or usual, float(area), *(curve.ci or ())[::2])
    across, up = par.pop("x", curve.scale / 2), par.pop("y", curve.scale / 2)
    text(across, up, label, par.pop("adj", (0, 1)), ax=ax, **par)
