"""The errors of `holdout`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.core.argument_types import FrameLike
from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.values import as_frame
from pyglmr.extras.holdout import Holdout
from pyglmr.graphics.boxplot import boxplot
from pyglmr.graphics.devices import current
from pyglmr.graphics.lines_points import points
from pyglmr.graphics.plot import plot
from pyglmr.graphics.translations import build_translator
from pyglmr.stats.xy_coords import numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@exported()
@plot.register(Holdout)
def plot_holdout(
    x: FrameLike, *, ax: Axes | None = None, language: str | None = None, **par: Any
) -> Axes:
    """Draw a box of held-out errors for each way of fitting, with its mean as a diamond.

    Parameters
    ----------
    x
        The result of `holdout`, or any frame with a column of errors for each way.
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
    >>> d = r.data("mtcars")
    >>> errors = r.holdout(d, r.glm("mpg ~ wt", data=d), times=5, seed=1)
    >>> r.plot_holdout(errors, language="en").get_title()
    '5 splits'
    """
    table, say = as_frame(x, "x"), build_translator(language)
    errors = [(held := numbers(column))[~np.isnan(held)] for _, column in table.items()]
    if not any(map(len, errors)):
        raise PyglmrError("there is no error to plot: every fit is missing")
    names = [
        f"{name}\n({say('{} missing').format(lost)})" if (lost := len(table) - len(held)) else name
        for name, held in zip(map(str, table.columns), errors, strict=True)
    ]
    look: dict[str, Any] = {"main": say("{} splits").format(len(table))}
    look |= {"xlab" if par.get("horizontal") else "ylab": say("Held-out error")} | par
    boxplot(List(errors, names), ax=ax, **look)
    means = [held.mean() if len(held) else np.nan for held in errors]
    places = np.arange(1, len(errors) + 1)
    pair = (means, places) if par.get("horizontal") else (places, means)
    points(*pair, pch=18, cex=1.6, col="#D55E00", ax=ax)
    return current(ax)
