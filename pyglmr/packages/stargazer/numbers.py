"""How stargazer writes a number."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pyglmr.base.arithmetic.maths import round_
from pyglmr.core.options import SETTINGS

# In a cell's text, the sign of a number. Each type of table has its own way to write it.
MINUS = "\N{MINUS SIGN}"


@dataclass(frozen=True, slots=True)
class NumberStyle:
    digits: int
    # The decimals that may be added to a number which would otherwise read as zero.
    extra: int
    star_cutoffs: Sequence[float]

    def write(self, x: float, digits: int | None = None) -> str:
        """Thousands are grouped, and digits past those that R prints are zeros."""
        sign = MINUS if x < 0 else ""
        if not math.isfinite(x):
            return "" if math.isnan(x) else f"{sign}Inf.{'0' * self.digits}"
        decimals = self.digits if digits is None else digits
        last = decimals + self.extra
        while x and not round_(abs(x), decimals) and decimals < last:
            decimals += 1
        size = round_(abs(x), decimals)
        significant = max(SETTINGS.digits, len(str(int(size))))
        return f"{sign}{float(f'{size:.{significant}g}'):,.{decimals}f}"

    def stars(self, p: float) -> str:
        return "*" * sum(bool(p < cutoff) for cutoff in self.star_cutoffs)
