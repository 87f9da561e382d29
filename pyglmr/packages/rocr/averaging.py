"""ROCR's curves as they are drawn: thinned, and averaged over runs (Fawcett, 2006)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import Array
from pyglmr.packages.rocr.performance import Performance

# The row of a curve along which each kind of average is taken.
ALONG = {"vertical": 0, "horizontal": 1, "threshold": 2}


@dataclass(frozen=True)
class DrawnCurve:
    """`rows` holds x, y and, if the curve has them, the cutoffs."""

    rows: Array

    def at(self, along: int, places: Array) -> Array:
        """Every row, interpolated where row `along` has these values. Ties count as their mean."""
        known, group, sizes = np.unique(self.rows[along], return_inverse=True, return_counts=True)
        found = [np.interp(places, known, np.bincount(group, row) / sizes) for row in self.rows]
        found[along] = places
        return np.array(found)


def curves_of(performance: Performance, downsampling: float) -> list[DrawnCurve]:
    if len(performance.x_values) != len(performance.y_values):
        raise PyglmrError(
            "Performance object cannot be plotted. Length of x and y values does not match. "
            f"'{performance.y_name}' is one number: read it in y_values."
        )
    parts = [performance.x_values, performance.y_values, performance.alpha_values]
    runs = zip(*(part for part in parts if part), strict=True)
    return [_prepare_curve(np.array(run, float), downsampling) for run in runs]


def _prepare_curve(rows: Array, downsampling: float) -> DrawnCurve:
    count = rows.shape[1]
    if downsampling and downsampling != 1:
        wanted = int(np.ceil(count * downsampling if downsampling < 1 else downsampling))
        rows = rows[:, np.linspace(1, count, wanted).round().astype(int) - 1]
    if len(rows) == 3 and len(finite := rows[2][np.isfinite(rows[2])]):
        # The infinite cutoff is shown one average step above the highest score.
        step = np.ptp(finite) / (len(finite) - 1) if len(finite) > 1 else 1
        rows[2] = np.minimum(rows[2], finite.max() + step)
    return DrawnCurve(rows[:, np.isfinite(rows[:2]).all(axis=0)])


def space_evenly(curves: list[DrawnCurve], along: int, count: int) -> Array:
    values = np.concatenate([curve.rows[along] for curve in curves])
    return np.linspace(values.min(), values.max(), count)


def spread_places(curves: list[DrawnCurve], along: int) -> Array:
    """Eleven even places. For cutoffs ROCR takes 0 to 1, whatever the scores."""
    return np.linspace(0, 1, 11) if along == ALONG["threshold"] else space_evenly(curves, along, 11)


def average_curves(curves: list[DrawnCurve], along: int) -> DrawnCurve:
    places = space_evenly(curves, along, max(curve.rows.shape[1] for curve in curves))
    places = places[::-1] if along == ALONG["threshold"] else places
    return DrawnCurve(np.mean([curve.at(along, places) for curve in curves], axis=0))
