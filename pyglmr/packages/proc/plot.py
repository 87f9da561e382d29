"""pROC's `roc`, which can draw as it builds, and the plots of a curve."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg
from pyglmr.core.vector import Array
from pyglmr.graphics.canvas import set_axis, start_plot
from pyglmr.graphics.devices import current, settings
from pyglmr.graphics.lines_points import abline, lines, points, polygon, text
from pyglmr.graphics.parameters import DEFAULTS
from pyglmr.graphics.plot import plot as plot_generic
from pyglmr.graphics.translations import Say, build_translator
from pyglmr.packages.proc.ci_auc import INTERVAL_OPTIONS, ci_auc
from pyglmr.packages.proc.coords import coords, points_within
from pyglmr.packages.proc.curve import Auc, Roc, Span, curve_area
from pyglmr.packages.proc.roc import AREA_OPTIONS, CURVE_OPTIONS, build, taken
from pyglmr.packages.rocr.plot import Look, component
from pyglmr.stats.xy_coords import numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COMPONENTS = ("identity", "print_thres", "print_auc", "grid", "max_auc_polygon", "auc_polygon")


@mirrors("pROC", "roc", "roc_", hints=("formula text",))
def roc(
    *arguments: Any,
    ret: str = "roc",
    ci: bool = False,
    ci_method: str | None = None,
    plot: bool = False,
    **options: Any,
) -> Any:
    """A ROC curve, from `response, predictor`, from `"y ~ x", data`, from `data, "y", "x"`, or
    from `controls=` and `cases=`.

    It takes `levels`, `percent`, `na_rm`, `direction`, `quiet` and `auc`, and hands on the options
    of `auc`, of `ci_auc` and, with `plot=True`, of `plot_roc`.
    """
    own, interval = taken(options, CURVE_OPTIONS), taken(options, INTERVAL_OPTIONS)
    if not plot:
        # Options for a plot are harmless without one, but a mistyped name is not.
        _refuse_unknown(options)
    built = build(*arguments, **own)
    for curve in built if isinstance(built, list) else [built]:
        if isinstance(curve, Roc):
            curve.ci = ci_auc(curve, method=ci_method, **interval) if ci else None
            if plot:
                draw_roc(curve, **options)
    if (ret := match_arg(ret, ("roc", "coords", "all_coords"), "ret")) == "roc":
        return built
    return coords(built, ret="all") if ret == "all_coords" else coords(built)


def _refuse_unknown(options: Look) -> None:
    known = {*DEFAULTS, "add", "legacy_axes", "main", "xlab", "ylab", "xlim", "ylim"}
    for name in (name for name in options.keys() - known if not name.startswith(_COMPONENTS)):
        raise TypeError(f"roc() got an unexpected keyword argument '{name}'")


@mirrors(
    "pROC", "plot.roc", invisible=True, effect="plot", dots="graphical", hints=("formula text",)
)
def plot_roc(x: Any, *arguments: Any, **options: Any) -> Any:
    """Draw a curve and return it, building it first from whatever `roc` takes.

    With `ax`, returns `ax`.
    """
    if isinstance(x, Roc):
        draw_roc(x, *arguments, **options)
    else:
        x = roc(x, *arguments, plot=True, **options)
    return options.get("ax") or x


plot_generic.register(Roc, plot_roc)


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
    say, full, given = build_translator(language), x.scale, taken(par, AREA_OPTIONS)
    area = x.auc if reuse_auc and x.auc is not None else curve_area(x, **given)
    parts = {name: component(par, name) for name in _COMPONENTS}
    ax = current(ax) if add else _frame(ax, x, legacy_axes, say, par)
    _grid(ax, grid, full, parts["grid"])
    if max_auc_polygon:
        _shade(ax, _corners(area.span, full), {"col": "#EEEEEE"} | parts["max_auc_polygon"])
    if auc_polygon:
        _shade(ax, _outline(x, area.span), {"col": "gainsboro"} | parts["auc_polygon"])
    if not add if identity is None else identity:
        abline(full, -1, ax=ax, **{"col": "darkgrey"} | parts["identity"])
    lines(x.specificities, x.sensitivities, type, ax=ax, **{"lwd": 2} | par)
    if print_thres is not None and print_thres is not False and str(print_thres) != "no":
        _thresholds(ax, area, "best" if print_thres is True else print_thres, parts["print_thres"])
    if print_auc:
        _area_label(ax, area, say, {"col": par.get("col")} | parts["print_auc"])
    return ax


@lines.register(Roc)
@mirrors("pROC", "lines.roc", invisible=True, effect="plot")
def lines_roc(x: Any, *arguments: Any, ax: Axes | None = None, **options: Any) -> Axes:
    """Add a curve to the current plot."""
    plot_roc(x, *arguments, add=True, ax=ax, **options)
    return current(ax)


def _frame(ax: Axes | None, curve: Roc, legacy: bool, say: Say, par: Look) -> Axes:
    full, unit = curve.scale, " (%)" * curve.percent
    labels = {"xlab": f"{full} - " * legacy + say("Specificity") + unit}
    labels["ylab"] = say("Sensitivity") + unit
    look = settings({"xlim": (full, 0), "ylim": (0, full), "asp": 1} | labels | par)
    ax = start_plot(ax, (0, full), (0, full), look | ({"xaxt": "n"} if legacy else {}))
    if legacy and look.get("axes", True):
        at = np.linspace(0, full, 6)
        set_axis(ax, 1, look, at, [f"{full - x:.{0 if curve.percent else 1}f}" for x in at])
    return ax


def _grid(ax: Axes, grid: Any, full: int, par: Look) -> None:
    steps = np.resize(0.1 * full if grid is True else numbers(grid), 2)
    given = taken(par, ("v", "h"))
    for side, (name, step) in enumerate(zip("vh", steps, strict=True)):
        places = given.get(name, np.arange(0, full + step / 2, step) if step > 0 else None)
        look = {key: np.resize(value, 2)[side].item() for key, value in par.items()}
        abline(**{name: places, "col": "#DDDDDD", "lty": 3} | look, ax=ax)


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


def _filled(pattern: str, *values: float) -> str:
    """R's `sprintf`, which lets a pattern leave the last values out."""
    try:
        return pattern % values[: pattern.replace("%%", "").count("%")]
    except (TypeError, ValueError) as error:
        raise PyglmrError(f"invalid pattern {pattern!r} for {len(values)} numbers") from error


def _thresholds(ax: Axes, area: Auc, which: Any, par: Look) -> None:
    usual = "%.1f (%.1f%%, %.1f%%)" if area.roc.percent else "%.3f (%.3f, %.3f)"
    pattern, size = par.pop("pattern", usual), par.pop("pattern_cex", par.get("cex"))
    found = coords(area, which, **taken(par, ("best_method", "best_weights")))
    rows, adj = found.to_numpy(float, na_value=np.nan), par.pop("adj", (-0.05, 1.25))
    points(rows[:, 1], rows[:, 2], ax=ax, **{"pch": 20} | par)
    labels = [" " + _filled(pattern, *row) for row in rows]
    text(rows[:, 1], rows[:, 2], labels, adj, ax=ax, col=par.get("col"), cex=size)


def _area_label(ax: Axes, area: Auc, say: Say, par: Look) -> None:
    curve, span = area.roc, area.span
    figure = "%.1f%%" if curve.percent else "%.3f"
    name = "AUC" if span.bounds is None else "Partial AUC"
    usual = f"{say(name)}: {figure}" + f" ({figure}–{figure})" * (curve.ci is not None)
    label = _filled(par.pop("pattern", None) or usual, float(area), *(curve.ci or ())[::2])
    across, up = par.pop("x", curve.scale / 2), par.pop("y", curve.scale / 2)
    text(across, up, label, par.pop("adj", (0, 1)), ax=ax, **par)
