"""When a port's numbers agree with R's. Every bound on a port's numbers is in this file.

Other libraries stop their iterations at other points, so the tolerance is 1e-4. It is relative to
the number itself, since at that size a neighbour's scale could hide a wrong coefficient.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from pyglmr.core.vector import Array, Mask
from pyglmr.parity.compare import tolerance
from pyglmr.parity.values import Value

PORT_TOLERANCE = 1e-4
# From this length, the items of a vector with both signs are peers, such as residuals.
_MANY = 20
# An item under this share of the largest is a zero, with the noise of a port's iterations.
_NOISE, _NOISE_SCALE = 1e-10, 1e-4
# Rounding excuses nothing once its unit is above both of these: absolute, and relative.
_COARSEST_UNIT, _COARSEST_SHARE = 1e-2, 0.1
# The largest share of rounded items that may fall on the other side of a half.
_MOST_FLIPS = 0.05
_LAST_BITS = 1e-12
_PYTHON_ROUND = re.compile(r"\bround\((?:.*?,\s*)?(?:decimals=|ndigits=)?(\d+)\)")


@dataclass(frozen=True, slots=True)
class Rounding:
    """The digits that code keeps, by `round` and by `signif`."""

    decimals: tuple[int, ...] = ()
    significant: tuple[int, ...] = ()

    @classmethod
    def of_python(cls, code: str) -> Rounding:
        return cls(tuple(map(int, _PYTHON_ROUND.findall(code))))

    def units(self, numbers: Array) -> Array:
        """The unit to which each number was rounded, or zeros if they were not."""
        sizes = np.abs(np.nan_to_num(numbers, posinf=0, neginf=0))
        leading = np.floor(np.log10(np.where(sizes > 0, sizes, 1)))
        units = [np.full(len(sizes), 10.0**-k) for k in sorted(self.decimals, reverse=True)]
        units += [10.0 ** (leading + 1 - k) * (sizes > 0) for k in sorted(self.significant)[::-1]]
        for unit in units:
            with np.errstate(all="ignore"):
                rest = np.abs(sizes - np.round(sizes / unit) * unit)
            if not (rest > _LAST_BITS * sizes).any():
                return np.where(unit > np.fmax(_COARSEST_UNIT, _COARSEST_SHARE * sizes), 0, unit)
        return np.zeros(len(sizes))


@dataclass(frozen=True, slots=True)
class Gauge:
    """What is known of a result, beyond its numbers."""

    allowed: float
    r_rounding: Rounding = Rounding()
    python_rounding: Rounding = Rounding()
    holds_p_values: bool = False
    # The standard error of each of R's coefficients, by the coefficient's value.
    spreads: Mapping[float, float] = field(default_factory=dict)

    def scales(self, r: Value, heading: str = "", are_peers: bool = False) -> Array:
        """The size that each item is measured against, where that is more than its own."""
        numbers = r.floats()
        sizes, largest = np.abs(numbers), tolerance.largest(numbers)
        scales = np.zeros(len(numbers)) + r.floor
        with np.errstate(all="ignore"):
            if heading == "pvalue" or self.holds_p_values:
                # A tail's relative error is its statistic's, times about 2 |log p|.
                tails = np.where((numbers > 0) & (numbers < 1), -2 * sizes * np.log(sizes), 0)
                return np.fmax(scales, tails)
            if heading == "statistic":
                return np.fmax(scales, 1.0)
            if (numbers < 0).any():
                scales = np.fmax(scales, (sizes < _NOISE * largest) * _NOISE_SCALE * largest)
                if are_peers and len(numbers) >= _MANY:
                    scales = np.fmax(scales, np.nanmedian(sizes))
        if self.spreads and len(numbers) <= len(self.spreads):
            scales = np.fmax(scales, [self.spreads.get(one, 0.0) for one in numbers.tolist()])
        return np.fmax(scales, tolerance.LEAST_SCALE)

    def errors(self, r: Value, python: Array, scales: Array) -> tuple[Array, Mask]:
        """Each item's relative error, and whether rounding alone accounts for it."""
        theirs = r.floats()
        errors = tolerance.errors(theirs, python, scales)
        is_rounded = np.zeros(len(errors), bool)
        if (errors > self.allowed).any():
            is_rounded = self._find_rounded(theirs, python, scales) & (errors > self.allowed)
        must_be_equal = tolerance.must_be_equal(r, python) & (errors > _LAST_BITS)
        return np.where(must_be_equal & ~is_rounded, np.inf, errors), is_rounded

    def _find_rounded(self, r: Array, python: Array, scales: Array) -> Mask:
        theirs, ours = self.r_rounding.units(r), self.python_rounding.units(python)
        with np.errstate(invalid="ignore"):
            gaps, reach = np.abs(r - python), self.allowed * np.fmax(np.abs(r), scales)
            units = np.fmax(theirs, ours)
            is_rounded = gaps <= units * 0.5001 + reach
            is_flip = ~is_rounded & (gaps <= theirs * 1.0001) & (theirs > 0)
            # Two numbers within the tolerance round apart about this often.
            expected = np.sum(np.fmin(reach / np.where(theirs > 0, theirs, np.inf), 1))
        may_flip = is_flip.sum() <= min(expected, _MOST_FLIPS * len(r))
        return np.asarray(is_rounded | (is_flip & may_flip))
