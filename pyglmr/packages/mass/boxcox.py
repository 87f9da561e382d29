"""`boxcox`: the profile likelihood of a power of the response (Box and Cox 1964)."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.linalg import qr
from scipy.special import chdtri

from pyglmr.core.argument_types import FormulaLike, FrameLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.lists import List
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.stats.generics import FittedModel
from pyglmr.stats.glm import lm
from pyglmr.stats.model.classes import Lm
from pyglmr.stats.spline import spline
from pyglmr.stats.step.step import require_own_data

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The number of points of an interpolated profile.
_SMOOTH = 100


def _compute_profile(model: Lm, powers: Array, eps: float) -> Array:
    y = model.frame.variable(0).vector.floats()
    if (y <= 0).any():
        raise PyglmrError("response variable must be positive")
    logs = np.log(y) - np.log(y).mean()
    x = model.layout.design(model.frame).expanded()[:, ~model.aliased]
    basis, squares = qr(x, mode="economic", check_finite=False)[0], []
    for power in powers:
        z = power * logs
        # Near zero MASS takes four terms of the series.
        is_far = abs(power) > eps
        values = np.expm1(z) / power if is_far else logs * (1 + z / 2 * (1 + z / 3 * (1 + z / 4)))
        values -= basis @ (values @ basis)
        squares.append(values @ values)
    return -len(y) / 2 * np.log(squares)


def _draw_profile(x: Array, y: Array, xlab: str, ylab: str, ax: Axes | None) -> None:
    from pyglmr.graphics.devices import par
    from pyglmr.graphics.lines_points import abline, segments, text
    from pyglmr.graphics.plot import plot

    top, limit = int(y.argmax()), y.max() - chdtri(1, 0.05) / 2
    ax = plot(x, y, "l", ax=ax, xlab=xlab, ylab=ylab, ylim=[min(y.min(), limit), y.max()])
    abline(h=limit, lty=3, ax=ax)
    # The label stands a tenth of an inch from the start of the line.
    right, up = 0.1 * np.ptp([ax.get_xlim(), ax.get_ylim()], axis=1) / par("pin")
    text(x[0] + right, limit + up, " 95%", ax=ax, xpd=True)
    marks = [(x[top], y[top])] if 0 < top < len(x) - 1 else []
    first, last = np.flatnonzero(y > limit)[[0, -1]]
    for pair in ([first - 1, first], [last + 1, last]):
        if 0 <= pair[0] < len(x):
            marks.append((np.interp(limit, y[pair], x[pair]), limit))
    for place, height in marks:
        segments(place, ax.get_ylim()[0], place, height, lty=3, ax=ax)


@mirrors("MASS", "boxcox", invisible=True, effect="plot", hints=("formula text",))
def boxcox(
    object: Lm | FormulaLike,
    lambda_: VectorLike = None,
    plotit: bool = True,
    interp: bool | None = None,
    eps: float = 1 / 50,
    xlab: str = "λ",
    ylab: str = "log-Likelihood",
    *,
    data: FrameLike | None = None,
    ax: Axes | None = None,
) -> List:
    """Give the log-likelihood of a linear model for each power of its positive response.

    Parameters
    ----------
    object, data
        A model fitted by `lm` or `aov` with no weights or offset, or a formula and its data.
    lambda_
        The powers, where 0 stands for the log. By default, -2 to 2 in steps of 0.1.
    plotit
        Whether to draw the profile, with the 95% confidence interval of the power.
    interp
        Whether to interpolate it at 100 points. By default it is, for a plot of fewer.
    eps
        Powers this close to zero are computed from a series.
    xlab, ylab, ax
        The titles of the axes, and the matplotlib axes to draw on.

    Returns
    -------
    List
        The powers as `x`, and their log-likelihoods, up to a constant, as `y`.

    Examples
    --------
    >>> profile = r.boxcox("dist ~ speed", data=r.data("cars"), plotit=False)
    >>> print(profile.x[profile.y.argmax()].round(1))
    0.4
    """
    model = object if isinstance(object, FittedModel) else lm(object, data)
    if not isinstance(model, Lm):
        raise Unsupported("boxcox takes a linear model, or its formula")
    if model.weights is not None or model.offset is not None:
        raise Unsupported("boxcox of a model with weights or an offset")
    if data is not None and model is object:
        require_own_data(model, data)
    x = -2 + np.arange(41) * 0.1 if lambda_ is None else unpack(lambda_).floats().copy()
    if not len(x) or not np.isfinite(x).all():
        raise PyglmrError("'lambda' must hold finite numbers")
    y = _compute_profile(model, x, eps)
    if (plotit and len(x) < _SMOOTH) if interp is None else interp:
        x, y = spline(x, y, n=_SMOOTH)
    if plotit:
        _draw_profile(x, y, xlab, ylab, ax)
    return List({"x": x, "y": y})
