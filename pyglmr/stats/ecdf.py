"""The empirical distribution function."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.result import Result, lines
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.printing.numbers import check_digits
from pyglmr.stats.tests.checks import numbers


@dataclass(frozen=True, repr=False, eq=False)
class Ecdf(Result):
    """A step function. Call it on values for the share of the sample at or below each."""

    # The distinct values in order, and the function's height before the first and from each on.
    knots: Array
    heights: Array
    site: CallSite

    r_class = ("ecdf", "stepfun", "function")

    def __call__(self, v: MatrixLike) -> Any:
        given, at = unpack(v), numbers(v, "v")
        shares = np.where(np.isnan(at), at, self.heights[np.searchsorted(self.knots, at, "right")])
        if given.column is not None:
            return pack(replace(given.like(shares, given.na), attributes={}))
        return pack(Vector(shares, given.na, scalar=given.scalar))

    @property
    def call_text(self) -> str:
        return f"ecdf({self.site.as_r('x')})"


@mirrors("stats", "ecdf", returns="function")
def ecdf(x: VectorLike) -> Ecdf:
    """Make the empirical cumulative distribution function of a sample.

    Parameters
    ----------
    x
        Numbers. Missing ones are left out.

    Returns
    -------
    Ecdf
        Call it on values, or pass it to `plot`, `lines` or `knots`.

    Examples
    --------
    >>> r.ecdf([3, 1, 2, 2])([0, 2, 2.5]).tolist()
    [0.0, 0.75, 0.75]
    """
    values = numbers(x, "x")
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if not len(distinct):
        raise PyglmrError("'x' must have 1 or more non-missing values")
    return Ecdf(distinct, np.append(0, counts.cumsum()) / counts.sum(), CallSite("x"))


@mirrors("stats", "knots", returns="doubles")
def knots(Fn: Ecdf) -> Array:
    """Give the places at which the result of `ecdf` jumps: the sample's distinct values."""
    if not isinstance(Fn, Ecdf):
        raise PyglmrError(f"knots takes the result of ecdf, not {type(Fn).__name__}")
    return Fn.knots.copy()


@lines.register
def _ecdf_lines(value: Ecdf, digits: int | None = None) -> list[str]:
    shown = check_digits(None) - 2 if digits is None else check_digits(digits)
    count = len(value.knots)
    ends = value.knots if count <= 5 else value.knots[[0, 1, 2, -2, -1]]
    texts = [f"{knot:{shown + 1}.{shown}g}".replace("inf", "Inf") for knot in ends]
    if count > 5:
        texts.insert(3, " ...")
    return ["Empirical CDF ", f"Call: {value.call_text}", f" x[1:{count}] = {', '.join(texts)}"]
