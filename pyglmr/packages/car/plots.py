"""car's plots of residuals, with its tests of curvature, and its quantile plot."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from scipy.special import chdtrc, ndtr, ndtri, stdtr

from pyglmr.base.vectors.coercion import axis, texts
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.values import matrix, named, nullable, pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.fitting import rowwise
from pyglmr.graphics.boxplot import boxplot, split_by_factors
from pyglmr.graphics.devices import par
from pyglmr.graphics.lines_points import abline, lines, points, polygon, text
from pyglmr.graphics.plot import plot
from pyglmr.graphics.roles import Echo
from pyglmr.graphics.titles_legends import grid
from pyglmr.printing.coefficients import coefficient_lines
from pyglmr.printing.console import write
from pyglmr.stats.accessors import fitted_model, residuals
from pyglmr.stats.distributions.ppoints import ppoints
from pyglmr.stats.glm_fit import glm_fit
from pyglmr.stats.loess_model import loess_smooth
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.xy_coords import numbers

_RESIDUALS = ("pearson", "deviance", "response", "working")
_TEST_TITLES = ["Test stat", "Pr(>|Test stat|)"]
# The rows and columns of a page, by the number of plots that it holds.
_PAGES = [(1, 1), (1, 2), (2, 2), (2, 2), (3, 2), (3, 2), (3, 3)]


def _scatter_on_grid(x: Array, y: Array, **labels: Any) -> None:
    plot(x, y, type="n", **labels)
    grid(lty=1)
    points(x, y)


def _read_fit(model: Model, function: str) -> Model:
    fit = fitted_model(model, function)
    if fit.r_class[0] not in ("glm", "lm") or fit.frame.na_action == "exclude":
        raise Unsupported(f'{function} takes a fit by glm or lm, without na_action="exclude"')
    if fit.aliased.any() or fit.census.used < fit.census.rows:
        raise Unsupported(f"{function} with aliased coefficients, or with weights of zero")
    _require_spread(fit, _linear_predictor(fit), "the linear predictor")
    return fit


def _require_spread(model: Model, x: Array, label: str) -> None:
    """A linear model's trend is a parabola, and a glm's a loess, which many ties would break."""
    counts = np.unique(x, return_counts=True)[1]
    if len(counts) < 3 or (
        isinstance(model, Glm) and (len(counts) < 10 or counts.max() > len(x) / 3)
    ):
        raise Unsupported(f"the trend of the residuals against {label}, which has few values")


def _linear_predictor(model: Model) -> Array:
    return numbers(model.linear_predictors if isinstance(model, Glm) else model.fitted_values)


def _test_square(model: Model, x: Array) -> tuple[float, float]:
    """Add the square of `x`: the fall in deviance, or in a linear model the t statistic."""
    design = np.column_stack([model.layout.design(model.frame).expanded(), x**2])
    weights, offset = numbers(model.per_row(rowwise.prior_weights)), model.frame.offset()
    wider = glm_fit(design, numbers(model.response), weights, offset=offset, family=model.family)
    if math.isnan(curvature := numbers(wider["coefficients"])[-1]):
        raise Unsupported("a test of curvature for a term whose square is in the model already")
    fall, df = model.deviance - wider["deviance"], model.df_residual - 1
    if isinstance(model, Glm):
        return fall, chdtrc(1, fall)
    t = math.copysign(math.sqrt(fall / (wider["deviance"] / df)), curvature)
    return t, 2 * stdtr(df, -abs(t))


def _test_fitted(model: Model) -> tuple[float, float]:
    """Tukey's test of additivity, which is for linear models."""
    if isinstance(model, Glm):
        return math.nan, math.nan
    t, _ = _test_square(model, _linear_predictor(model))
    return t, 2 * ndtr(-abs(t))


def _draw_boxes(y: Array, groups: Vector, **labels: Any) -> None:
    """The ten furthest outliers on each side of a box are labelled with their positions."""
    boxes = boxplot(split_by_factors(y, [pack(groups)]), **labels)
    for code, (low, *_, high) in enumerate(numbers(boxes["stats"]).reshape(-1, 5)):
        for excess in (low - y, y - high):
            rows = np.flatnonzero((groups.data == code) & (excess > 0))
            if len(rows := rows[np.argsort(-excess[rows], kind="stable")[:10]]):
                text(np.full(len(rows), code + 1), y[rows], texts(rows + 1), pos=2)


def _draw_residuals(model: Model, against: Vector | None, label: str, type: str) -> None:
    y = numbers(residuals(model, type := match_arg(type, _RESIDUALS, "type")))
    ylab = f"{type.capitalize()} residuals"
    if against is not None and against.levels is not None:
        _draw_boxes(y, against, xlab=label, ylab=ylab)
        abline(h=0, lty=2)
        return
    x = _linear_predictor(model) if against is None else against.floats()
    _scatter_on_grid(x, y, xlab=label, ylab=ylab)
    abline(h=0, lty=2)
    if isinstance(model, Glm):
        lines(loess_smooth(x, y), col="magenta", lwd=2)
    else:
        at = np.linspace(x.min(), x.max(), 200)
        lines(at, np.polynomial.Polynomial.fit(x, y, 2)(at), col="blue")


def _fitted_label(model: Model) -> str:
    return "Linear Predictor" if isinstance(model, Glm) else "Fitted values"


@mirrors("car", "residualPlot", invisible=True, effect="plot")
def residual_plot(model: Model, *, type: str = "pearson") -> Any:
    """Plot a fit's residuals against its linear predictor, with a curve that shows their trend.

    For a linear model, the result is Tukey's test of additivity: its statistic and its p-value.
    """
    fit = _read_fit(model, "residual_plot")
    _draw_residuals(fit, None, _fitted_label(fit), type)
    if isinstance(fit, Glm):
        return pack(Vector(np.zeros(2, bool), np.ones(2, bool)))
    return named(nullable(np.array(_test_fitted(fit))), ["Test", "Pvalue"])


@mirrors("car", "residualPlots", invisible=True, effect="plot")
def residual_plots(model: Model, *, type: str = "pearson", tests: bool = True) -> Any:
    """Plot a fit's residuals against each main effect, then against its linear predictor.

    With `tests`, it prints and returns the test of adding each numeric term's square.
    """
    fit = _read_fit(model, "residual_plots")
    terms, frame = fit.terms, fit.frame
    shown = {
        label: (frame.factors.get(term[0]) or frame.variable(term[0])).vector
        for label, term in zip(terms.term_labels, terms.terms, strict=True)
        if len(term) == 1
    }
    if any(one.dim is not None for one in shown.values()):
        raise Unsupported("residual_plots of a term of several columns, such as poly")
    for label, variable in shown.items():
        if variable.levels is None:
            _require_spread(fit, variable.floats(), label)
    found = {
        label: _test_square(fit, one.floats()) if one.levels is None else (math.nan, math.nan)
        for label, one in (shown.items() if tests else ())
    }
    former = par(mfrow=_PAGES[min(len(shown), len(_PAGES) - 1)])
    for label, variable in shown.items():
        _draw_residuals(fit, variable, label, type)
    _draw_residuals(fit, None, _fitted_label(fit), type)
    par(former)
    if not tests:
        return None
    if not isinstance(fit, Glm):
        found["Tukey test"] = _test_fitted(fit)
    values = np.array([*found.values()]).reshape(-1, 2)
    table = matrix(values, list(found), _TEST_TITLES, np.isnan(values))
    write(coefficient_lines(table, has_Pvalue=True, na_print=""))
    return table


@mirrors("car", "qqPlot", effect="plot")
def qq_plot(
    x: VectorLike,
    *,
    ylab: str | None = None,
    xlab: str = "norm quantiles",
    main: str | None = None,
    envelope: float = 0.95,
) -> Any:
    """Plot values against normal quantiles, in a pointwise `envelope` around their quartiles' line.

    The result holds the positions, from 1, of the two most extreme, which the plot labels.
    """
    if isinstance(x, Model) or isinstance(envelope, bool):
        raise Unsupported("qq_plot takes a vector, and the level of its envelope")
    ylab = Echo(CallSite("x").source("x")) if ylab is None else ylab
    values, names = numbers(x), unpack(x).names
    if len(order := np.argsort(values, kind="stable")[: np.isfinite(values).sum()]) < 2:
        raise PyglmrError("qq_plot needs two values or more")
    y, shares = values[order], numbers(ppoints(len(order)))
    z, (low, high) = ndtri(shares), np.quantile(y, [0.25, 0.75])
    centre, slope = (low + high) / 2, (high - low) / (2 * ndtri(0.75))
    densities = np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi)
    reach = ndtri((1 + envelope) / 2) * slope / densities * np.sqrt(shares * (1 - shares) / len(y))
    _scatter_on_grid(z, y, xlab=xlab, ylab=ylab, main=main)
    abline(centre, slope, col="blue", lwd=2)
    outline = np.r_[centre + slope * z + reach, (centre + slope * z - reach)[::-1]]
    polygon(np.r_[z, z[::-1]], outline, col="#0000FF26", border="#0000FF")
    extreme = np.argsort(-np.abs(y - y.mean()), kind="stable")[:2]
    positions = order[extreme] + 1
    labels = texts(positions) if names is None else texts(names)[positions - 1]
    text(z[extreme], y[extreme], labels, pos=np.where(z[extreme] > 0, 2, 4), offset=0.25)
    is_numbered = labels.tolist() == texts(positions).tolist()
    return positions if is_numbered else named(positions, axis(labels))
