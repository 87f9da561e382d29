"""Kernel density estimates."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyglmr.base.summary import summary
from pyglmr.base.vectors.coercion import numeric, size
from pyglmr.core import result
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import frame
from pyglmr.core.vector import Array, Integer
from pyglmr.printing.numbers import with_decimal_mark

# Silverman's (1986) and Scott's (1992) rules of thumb.
_RULES = {"nrd0": 0.9, "nrd": 1.06}


@dataclass(frozen=True, repr=False)
class Density(result.Result):
    x: Array
    y: Array
    bw: float
    n: int
    data_name: str

    r_class = ("density",)
    r_fields = ("x", "y", "bw", "n")


@result.lines.register
def _density_lines(value: Density, **options: Any) -> list[str]:
    return [
        "",
        "Call:",
        f"\tdensity.default(x = {value.data_name})",
        "",
        f"Data: {value.data_name} ({value.n} obs.);\tBandwidth 'bw' = "
        + with_decimal_mark(f"{value.bw:.4g}"),
        "",
        *result.lines(summary(frame({"x": value.x, "y": value.y})), **options),
    ]


def _choose_bandwidth(values: Array, rule: str) -> float:
    if rule.lower() not in _RULES:
        raise Unsupported(f"density has the bandwidth rules 'nrd0' and 'nrd', not '{rule}'")
    if len(values) < 2:
        raise PyglmrError("need at least 2 points to select a bandwidth automatically")
    deviation = values.std(ddof=1)
    spread = min(deviation, np.ptp(np.quantile(values, [0.25, 0.75])) / 1.34)
    if rule.lower() == "nrd0":
        spread = spread or deviation or abs(values[0]) or np.float64(1)
    return float(_RULES[rule.lower()] * spread * len(values) ** -0.2)


@mirrors("stats", "density")
def density(
    x: VectorLike,
    bw: str | float = "nrd0",
    adjust: float = 1,
    *,
    n: int = 512,
    from_: float | None = None,
    to: float | None = None,
    cut: float = 3,
    na_rm: bool = False,
) -> Density:
    """A Gaussian kernel estimate of the density of `x`, at `n` points from `from_` to `to`.

    `bw` is the kernel's standard deviation, or the rule of thumb "nrd0" or "nrd"; `adjust`
    multiplies it. By default the range reaches `cut` bandwidths beyond the data.
    """
    vector = numeric(x, "argument 'x' must be numeric")
    if vector.missing.any() and not na_rm:
        raise PyglmrError("'x' contains missing values: give na_rm=True")
    count, values = int((~vector.missing).sum()), vector.floats()[np.isfinite(vector.floats())]
    width = adjust * (_choose_bandwidth(values, bw) if isinstance(bw, str) else bw)
    if not 0 < width < np.inf or not len(values):
        raise PyglmrError("'bw' is not positive, or there is no finite value")
    first = values.min() - cut * width if from_ is None else from_
    last = values.max() + cut * width if to is None else to
    cells = 2 ** max(9, (size(n, "n") - 1).bit_length())
    grid, step = np.linspace(first - 4 * width, last + 4 * width, cells, retstep=True)
    # Each value is shared between the two points of the grid around it.
    share, below = np.modf(np.clip((values - grid[0]) / step + 1, 0, cells + 1))
    masses = sum(
        np.bincount(below.astype(int) + side, part, cells + 3)
        for side, part in enumerate((1 - share, share))
    )
    kernel = np.exp(-0.5 * (np.arange(1 - cells, cells) * step / width) ** 2) / (
        width * np.sqrt(2 * np.pi)
    )
    smooth = np.convolve(kernel, np.asarray(masses)[1 : cells + 1] / count, "valid")
    at = np.linspace(first, last, size(n, "n"))
    return Density(at, np.interp(at, grid, smooth), width, Integer(count), CallSite("x").as_r("x"))
