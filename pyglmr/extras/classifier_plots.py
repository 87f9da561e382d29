"""Plots that analysts build by hand in R, here in one call each."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.base.conditions.stop_warning import suppress_messages
from pyglmr.base.factors import make_factor
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import PyglmrError
from pyglmr.graphics.canvas import set_axis, start_plot
from pyglmr.graphics.devices import settings
from pyglmr.graphics.lines_points import abline, lines, points, segments
from pyglmr.graphics.model_rows import DiagnosticRows
from pyglmr.graphics.titles_legends import legend
from pyglmr.graphics.translations import build_translator
from pyglmr.packages.presence_absence.calibration_plots import bin_count
from pyglmr.packages.questionr import odds_ratios
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Model
from pyglmr.stats.ranking import Ranking
from pyglmr.stats.tests.checks import (
    check_same_length,
    describe_positions,
    levels_of,
    numbers,
    quote_labels,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Blue and vermilion, which colour-blind readers tell apart (Okabe and Ito).
_CLASS_COLOURS = np.array(["#0072B2", "#D55E00"], object)
_LIMIT: dict[str, Any] = {"lty": 2, "col": "gray30"}


def _class_names(rows: DiagnosticRows) -> list[str]:
    """The two classes of a binary model; none for any other."""
    if "binomial" not in rows.model.family.family or not np.isin(rows.response, (0, 1)).all():
        return []
    response = rows.model.frame.factors.get(0)
    levels = [] if response is None else levels_of(response.vector)
    return levels if len(levels) == 2 else ["0", "1"]


def _class_colours(ax: Axes, rows: DiagnosticRows, corner: str, title: str) -> Any:
    """Each row's colour, with a legend if they differ by class."""
    if not (names := _class_names(rows)):
        return _CLASS_COLOURS[0]
    legend(corner, names, fill=_CLASS_COLOURS, title=title, cex=0.8, bty="n", ax=ax)
    return _CLASS_COLOURS[rows.response.astype(int)]


@exported()
def plot_pearson_residuals(
    model: Model,
    limit: float = 2,
    *,
    ax: Axes | None = None,
    language: str | None = None,
    **par: Any,
) -> Axes:
    """Plot each row's Pearson residual against its fitted mean.

    The points of a binary model are coloured by class.

    Parameters
    ----------
    model
        A fit from `glm` or `lm`.
    limit
        Dashed lines are drawn at this distance above and below zero.
    ax
        The matplotlib axes to draw on. By default, the next panel of the current device.
    language
        "en" or "fr", for the words that the plot writes itself.
    **par
        Graphical parameters, such as `main`, `xlab` or `col`.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> m = r.glm("am ~ wt", family="binomial", data=r.data("mtcars"))
    >>> r.plot_pearson_residuals(m, language="en").get_ylabel()
    'Pearson Residuals'
    """
    rows, say = DiagnosticRows(model, "plot_pearson_residuals"), build_translator(language)
    titles = {"xlab": say("Fitted values"), "ylab": say("Pearson Residuals")}
    x, y = rows.fitted, rows.pearson
    ax = start_plot(ax, x, np.append(y, [-limit, limit]), settings(titles | par))
    col = _class_colours(ax, rows, "topright", say("Class"))
    points(x, y, ax=ax, **{"col": col, "pch": 20} | par)
    return abline(h=(-limit, limit), ax=ax, **_LIMIT)


@exported()
def plot_cooks_distance(
    model: Model,
    threshold: float | None = None,
    id_n: int = 3,
    *,
    ax: Axes | None = None,
    language: str | None = None,
    **par: Any,
) -> Axes:
    """Plot each row's Cook's distance, and count in the title those above a threshold.

    Parameters
    ----------
    model
        A fit from `glm` or `lm`.
    threshold
        The height of the dashed line. By default 4 / (n - p), for n rows and p coefficients.
    id_n
        How many of the most influential rows are named.
    ax
        The matplotlib axes to draw on. By default, the next panel of the current device.
    language
        "en" or "fr", for the words that the plot writes itself.
    **par
        Graphical parameters, such as `main`, `xlab` or `col`.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> m = r.glm("am ~ wt", family="binomial", data=r.data("mtcars"))
    >>> r.plot_cooks_distance(m, language="en").get_title()
    '2 rows above 0.133'
    """
    rows, say = DiagnosticRows(model, "plot_cooks_distance"), build_translator(language)
    if not model.df_residual:
        raise PyglmrError("the model has no residual degrees of freedom, so no Cook's distances")
    threshold = 4 / model.df_residual if threshold is None else threshold
    x, y = rows.numbers, rows.cook
    titles = {"xlab": say("Obs. number"), "ylab": say("Cook's distance")}
    titles["main"] = say("{} rows above {:.3g}").format((y > threshold).sum(), threshold)
    ax = start_plot(ax, x, (0, 1.08 * max(np.nanmax(y), threshold)), settings(titles | par))
    lines(x, y, "h", ax=ax, **{"col": _class_colours(ax, rows, "topright", say("Class"))} | par)
    rows.name_largest(ax, x, y, y, id_n, pos=3)
    return abline(h=threshold, ax=ax, **_LIMIT)


def _read_scores(scores: Any, labels: Any, function: str) -> tuple[Ranking, list[str]]:
    """Probabilities and their two classes, from a binary model or as given."""
    if isinstance(scores, Model):
        rows = DiagnosticRows(scores, function)
        if labels is not None or not (names := _class_names(rows)):
            raise PyglmrError(f"{function} takes a binary model alone, or scores and their labels")
        return Ranking(rows.fitted, rows.response == 1), names
    values, classes = numbers(scores, "scores"), make_factor(labels)
    check_same_length("scores and labels differ in length", scores=len(values), labels=len(classes))
    faults = {
        "'scores' is missing": np.isnan(values),
        "'labels' is missing": classes.missing,
        "'scores' is outside 0 to 1": (values < 0) | (values > 1),
    }
    for problem, faulty in faults.items():
        if faulty.any():
            raise PyglmrError(f"{problem} {describe_positions(faulty)}")
    if len(names := levels_of(classes)) != 2:
        raise PyglmrError(
            f"'labels' must have two classes, not {len(names)}: {quote_labels(names)}"
        )
    return Ranking(values, classes.data == 1), names


@exported()
def plot_scores(
    scores: Model | VectorLike,
    labels: VectorLike = None,
    bins: int = 10,
    *,
    ax: Axes | None = None,
    language: str | None = None,
    **par: Any,
) -> Axes:
    """Draw each class's histogram of predicted probabilities, side by side.

    Parameters
    ----------
    scores
        Probabilities, or a binary model whose fitted values and response are used.
    labels
        The true class of each score. Leave it out with a model.
    bins
        The number of equal bins from 0 to 1.
    ax
        The matplotlib axes to draw on. By default, the next panel of the current device.
    language
        "en" or "fr", for the words that the plot writes itself.
    **par
        Graphical parameters, such as `main`, `xlab` or `col`.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> m = r.glm("am ~ wt", family="binomial", data=r.data("mtcars"))
    >>> r.plot_scores(m, bins=5, language="en").get_title()
    'Scores by class'
    """
    (ranking, names), say = _read_scores(scores, labels, "plot_scores"), build_translator(language)
    counts = ranking.histogram(bins := bin_count(bins, "bins"))[::-1]
    look = {"main": say("Scores by class"), "xlab": "Score", "ylab": say("Count"), "yaxs": "i"}
    ax = start_plot(ax, (0, 1), (0, 1.1 * counts.max()), settings(look | {"bty": "l"} | par))
    for side, (heights, colour) in enumerate(zip(counts, _CLASS_COLOURS, strict=True)):
        ax.bar((np.arange(bins) + 0.29 + 0.42 * side) / bins, heights, 0.42 / bins, color=colour)
    return legend("top", names, fill=_CLASS_COLOURS, title=say("Class"), bty="n", cex=0.8, ax=ax)


@exported()
def plot_reliability(
    scores: Model | VectorLike,
    labels: VectorLike = None,
    bins: int = 10,
    *,
    ax: Axes | None = None,
    language: str | None = None,
    **par: Any,
) -> Axes:
    """Plot the share of positives against the mean probability, in bins of probabilities.

    The points of a well calibrated model lie near the diagonal.

    Parameters
    ----------
    scores
        Probabilities, or a binary model whose fitted values and response are used.
    labels
        The true class of each score. Leave it out with a model.
    bins
        The number of equal bins from 0 to 1. Empty ones are not drawn.
    ax
        The matplotlib axes to draw on. By default, the next panel of the current device.
    language
        "en" or "fr", for the words that the plot writes itself.
    **par
        Graphical parameters, such as `main`, `xlab` or `col`.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> m = r.glm("am ~ wt", family="binomial", data=r.data("mtcars"))
    >>> r.plot_reliability(m, bins=5, language="en").get_title()
    'Reliability diagram, 5 bins'
    """
    (ranking, _), say = _read_scores(scores, labels, "plot_reliability"), build_translator(language)
    inner = np.linspace(0, 1, (bins := bin_count(bins, "bins")) + 1)[1:-1]
    places = inner.searchsorted(ranking.scores)
    sizes, sums, events = (np.bincount(places, w) for w in (None, ranking.scores, ranking.positive))
    x, y = np.array([sums, events])[:, sizes > 0] / sizes[sizes > 0]
    look = {"main": say("Reliability diagram, {} bins").format(bins), "xlab": say("Mean score")}
    look["ylab"] = say("Observed share of positives")
    ax = abline(0, 1, ax=start_plot(ax, (0, 1), (0, 1), settings(look | par)), **_LIMIT)
    return lines(x, y, "o", ax=ax, **{"col": _CLASS_COLOURS[0], "pch": 16} | par)


@exported()
def plot_odds_ratios(
    model: Model,
    level: float = 0.95,
    method: str = "profile",
    *,
    ax: Axes | None = None,
    language: str | None = None,
    **par: Any,
) -> Axes:
    """Draw a forest plot of a logistic model's odds ratios, on a logarithmic axis.

    Parameters
    ----------
    model
        A fit from `glm` with the logit link.
    level
        The confidence level of the intervals.
    method
        "profile" for likelihood intervals, or "wald".
    ax
        The matplotlib axes to draw on. By default, the next panel of the current device.
    language
        "en" or "fr", for the words that the plot writes itself.
    **par
        Graphical parameters, such as `main`, `xlab` or `col`.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> m = r.glm("low ~ smoke + ht", family="binomial", data=r.data("birthwt"))
    >>> r.plot_odds_ratios(m, language="en").get_xlabel()
    'Odds ratio (95% interval)'
    """
    if (link := fitted_model(model, "plot_odds_ratios").family.link) != "logit":
        raise PyglmrError(f"odds ratios need the logit link, and this model's is {link}")
    shown = ~model.aliased & (model.column_names != "(Intercept)")
    if not shown.any():
        raise PyglmrError("the model has no coefficient but the intercept, so no odds ratio")
    table = suppress_messages(lambda: odds_ratios(model, level=level, method=method))
    odds, lower, upper = table.iloc[shown, :3].to_numpy(float, na_value=np.nan).T
    y = np.arange(len(odds), 0.0, -1)
    look = {"log": "x", "yaxt": "n", "ylim": (0.5, len(y) + 0.5)}
    look["xlab"] = build_translator(language)("Odds ratio ({:g}% interval)").format(100 * level)
    span = np.clip(np.concatenate([lower, upper, odds, [1]]), 1e-6, 1e6)
    ax = abline(v=1, ax=start_plot(ax, span, y, settings(look | par)), **_LIMIT)
    set_axis(ax, 2, {"las": 1, "cex_axis": min(1, 25 / len(y))} | par, y, model.column_names[shown])
    # A bound that is infinite, or that the profile never reached, runs off the plot.
    left, right = ax.get_xlim()
    segments(np.fmax(lower, left), y, np.fmin(upper, right), y, col=_CLASS_COLOURS[0], lwd=2, ax=ax)
    return points(odds, y, ax=ax, **{"col": _CLASS_COLOURS[0], "pch": 15, "cex": 1.2} | par)
