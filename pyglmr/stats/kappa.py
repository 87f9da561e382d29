"""Cohen's kappa. A table of counts fills the last two axes, so that tables may be stacked."""

from __future__ import annotations

import math

import numpy as np

from pyglmr.core.conditions import warn
from pyglmr.core.vector import Array

# Where a table has an empty row, kappa's variance is 0 but for rounding, which R prints. The C
# library's power rounds as R's does, and numpy's own does not.
_power = np.vectorize(math.pow, otypes=[float])
_NEGLIGIBLE = 1e-16


def _agreements(tables: Array) -> tuple[Array, Array]:
    """The share of agreements that is seen, and the one that chance would give."""
    n, margins = tables.sum(axis=(-2, -1)), tables.sum(axis=-1) * tables.sum(axis=-2)
    return np.trace(tables, axis1=-2, axis2=-1) / n, margins.sum(axis=-1) / n**2


@np.errstate(divide="ignore", invalid="ignore")
def cohen_kappa(tables: Array) -> Array:
    seen, chance = _agreements(tables)
    return (seen - chance) / (1 - chance)


@np.errstate(divide="ignore", invalid="ignore")
def kappa_sd(tables: Array) -> Array:
    """The large-sample standard deviation (Bishop, Fienberg and Holland, 1975)."""
    n, rows, columns = tables.sum(axis=(-2, -1)), tables.sum(axis=-1), tables.sum(axis=-2)
    seen, chance = _agreements(tables)
    third = (np.diagonal(tables, axis1=-2, axis2=-1) * (rows + columns)).sum(axis=-1) / n**2
    crossed = columns[..., :, None] + rows[..., None, :]
    fourth = (tables * crossed**2).sum(axis=(-2, -1)) / _power(n, 3)
    variance = (
        seen * (1 - seen) / (1 - chance) ** 2
        + 2 * (1 - seen) * (2 * seen * chance - third) / _power(1 - chance, 3)
        + (1 - seen) ** 2 * (fourth - 4 * chance**2) / _power(1 - chance, 4)
    ) / n
    if (variance <= -_NEGLIGIBLE).any():
        warn("NaNs produced")
    return np.sqrt(np.where(np.abs(variance) < _NEGLIGIBLE, 0, variance))
