"""A model's rows, with what its diagnostic plots show of each."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.fitting import rowwise
from pyglmr.graphics.lines_points import text
from pyglmr.printing.items import label_texts
from pyglmr.stats.influence.cases import Cases

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class DiagnosticRows:
    """The rows that were fitted with a positive weight."""

    def __init__(self, model: Any, function: str) -> None:
        self.model, self._cases = model, Cases(model, function)
        self.is_glm = self._cases.is_glm
        self.index = self._drop_excluded(self._cases.index)
        # From 1, counting the rows that `na.exclude` keeps a place for.
        self.numbers = self._drop_excluded(np.arange(1.0, len(self._cases.index) + 1))

    def _drop_excluded(self, values: Any) -> Any:
        excluded = self._cases.excluded
        return values if excluded is None else values[~excluded]

    def _compute_by_row(self, function: Any, *arguments: Any) -> Array:
        return self._drop_excluded(self._cases.rows(function, *arguments))

    @cached_property
    def predicted(self) -> Array:
        """On the scale of the link."""
        return self._compute_by_row(rowwise.linear_predictors, self.model.fit.beta)

    @property
    def fitted(self) -> Array:
        return self._compute_by_row(rowwise.means, self.model.fit.beta)

    @property
    def response(self) -> Array:
        return self._compute_by_row(rowwise.responses)

    @property
    def pearson(self) -> Array:
        return self._drop_excluded(self._cases.pearson)

    @property
    def hat(self) -> Array:
        return self._drop_excluded(self._cases.hat)

    @cached_property
    def cook(self) -> Array:
        return self._drop_excluded(self._cases.cooks_distances())

    def standardised(self, deviance: bool = False) -> Array:
        residuals = self._cases.residuals if deviance else self._cases.pearson
        return self._drop_excluded(self._cases.standardised(residuals, self.model.dispersion))

    def name_largest(
        self, ax: Axes, x: Array, y: Array, size: Array, count: int, labels: Any = None, **look: Any
    ) -> None:
        """Write the names of the `count` rows of largest `size` beside their points."""
        at = np.argsort(-np.nan_to_num(size, nan=-1), kind="stable")[: int(count)]
        if len(at):
            names = label_texts(self.index[at]) if labels is None else labels[at]
            beside = np.where(x[at] > np.mean(ax.get_xlim()), 2, 4)
            style: dict[str, Any] = {"pos": beside, "offset": 0.25, "cex": 0.75, **look}
            text(x[at], y[at], names, ax=ax, **style)
