"""pROC's `roc`, `plot.roc` and `lines.roc`, each of which can build a curve and draw it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pyglmr.core.argument_types import FormulaLike, FrameLike, MatrixLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import match_arg
from pyglmr.graphics.devices import current
from pyglmr.graphics.lines_points import lines
from pyglmr.graphics.parameters import DEFAULTS
from pyglmr.graphics.plot import plot as plot_generic
from pyglmr.graphics.prefixed import Look
from pyglmr.packages.argument_types import CurveInput
from pyglmr.packages.proc.ci_auc import INTERVAL_OPTIONS, ci_auc
from pyglmr.packages.proc.coords import coords
from pyglmr.packages.proc.curve import Roc
from pyglmr.packages.proc.inputs import CURVE_OPTIONS, build_curves, pop_options
from pyglmr.packages.proc.plot import COMPONENTS, draw_roc

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@mirrors("pROC", "roc", "roc_", hints=("formula text",))
def roc(
    *arguments: FormulaLike | MatrixLike | FrameLike,
    ret: str = "roc",
    ci: bool = False,
    ci_method: str | None = None,
    plot: bool = False,
    **options: Any,
) -> Any:
    """Build a ROC curve, with the area under it.

    Parameters
    ----------
    *arguments
        `response, predictor`; or a formula `"y ~ x"` and its data; or a frame and the names of two
        columns. Or leave them out, and give the scores as `controls=` and `cases=`.
    ret
        "roc" for the curve; "coords" or "all_coords" for a table of its points.
    ci, ci_method
        Whether to compute the area's confidence interval, and the `method` of `ci_auc`.
    plot
        Whether to draw the curve.
    **options
        `levels` names the control and the case. `direction` is "<" if cases score higher, ">" if
        lower, and by default follows the medians. `percent=True` counts from 0 to 100, `quiet=True`
        silences the messages, `na_rm=False` gives NA if a value is missing, and `auc=False` skips
        the area. Others go to `auc`, `ci_auc` and `plot_roc`.

    Returns
    -------
    Roc
        The curve, with `thresholds`, `sensitivities`, `specificities` and `auc`. A formula with
        several predictors gives a list of curves.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> curve = r.roc(mtcars["am"], mtcars["mpg"], quiet=True)
    >>> curve.auc
    Area under the curve: 0.83
    """
    own, interval = pop_options(options, CURVE_OPTIONS), pop_options(options, INTERVAL_OPTIONS)
    if not plot:
        # Options for a plot are harmless without one, but a mistyped name is not.
        _refuse_unknown(options)
    built = build_curves(*arguments, **own)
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
    if unknown := [name for name in options.keys() - known if not name.startswith(COMPONENTS)]:
        raise TypeError(f"roc() got an unexpected keyword argument '{min(unknown)}'")


@mirrors(
    "pROC", "plot.roc", invisible=True, effect="plot", dots="graphical", hints=("formula text",)
)
@plot_generic.register(Roc)
def plot_roc(x: CurveInput, *arguments: Any, **options: Any) -> Any:
    """Draw a ROC curve: sensitivity against specificity.

    Parameters
    ----------
    x, *arguments
        A curve from `roc`, or what `roc` takes to build one.
    **options
        `add=True` draws on the current plot, and `legacy_axes=True` labels the axis as 1 -
        specificity. `print_auc`, `print_thres`, `grid`, `identity`, `auc_polygon` and
        `max_auc_polygon` turn those parts on, and a prefix styles one, as in `grid_col`. It also
        takes `ax`, `language`, and graphical parameters such as `col`.

    Returns
    -------
    Roc or Axes
        The curve or, with `ax`, `ax`.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> curve = r.plot_roc(mtcars["am"], mtcars["mpg"], print_auc=True, quiet=True)
    >>> curve.auc
    Area under the curve: 0.83
    """
    if isinstance(x, Roc):
        draw_roc(x, *arguments, **options)
    else:
        x = roc(x, *arguments, plot=True, **options)
    return options.get("ax") or x


@lines.register(Roc)
@mirrors("pROC", "lines.roc", invisible=True, effect="plot")
def lines_roc(
    x: CurveInput, *arguments: CurveInput, ax: Axes | None = None, **options: Any
) -> Axes:
    """Add a ROC curve to a plot.

    Parameters
    ----------
    x, *arguments
        A curve from `roc`, or what `roc` takes to build one.
    ax
        The matplotlib axes to draw on. By default, the current plot.
    **options
        Those of `plot_roc`, such as `col` and `lty`.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> d = r.data("mtcars")
    >>> first = r.plot_roc(d["am"], d["mpg"], quiet=True)
    >>> ax = r.lines_roc(d["am"], d["wt"], col="red", quiet=True)
    """
    plot_roc(x, *arguments, add=True, ax=ax, **options)
    return current(ax)
