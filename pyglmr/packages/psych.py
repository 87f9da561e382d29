"""psych's `describe`."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pyglmr.base.arithmetic.maths import round_
from pyglmr.base.factors import make_factor
from pyglmr.base.vectors.coercion import axis
from pyglmr.core.argument_types import FrameLike, VectorLike
from pyglmr.core.attributes import SUBCLASS
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.core.result import lines
from pyglmr.core.times import time_class
from pyglmr.core.values import as_frame, frame, is_frame, unpack
from pyglmr.core.vector import Array, Vector

_STATISTICS = ["n", "mean", "sd", "median", "trimmed", "mad", "min", "max", "range"]
_STATISTICS += ["skew", "kurtosis", "se"]
# It makes the median absolute deviation estimate a normal law's standard deviation.
_MAD_SCALE = 1.4826


def _read_numbers(vector: Vector) -> Array:
    if vector.kind == "logical" or time_class(vector):
        raise Unsupported("describe of logical values or dates: make them numbers or factors")
    if vector.kind in ("character", "factor"):
        codes = make_factor(vector).data
        x = codes[codes >= 0] + 1.0
    else:
        x = vector.floats()[~np.isnan(vector.floats())]
    if len(x) < 2:
        raise Unsupported("describe of a column with fewer than two values")
    return x


@np.errstate(all="ignore")
def _describe_numbers(x: Array, trim: float) -> list[float]:
    n, mean, sd, median = len(x), x.mean(), x.std(ddof=1), np.median(x)
    cut = int(n * trim)
    trimmed, mad = np.sort(x)[cut : n - cut].mean(), _MAD_SCALE * np.median(np.abs(x - median))
    skew, kurtosis = np.mean((x - mean) ** 3) / sd**3, np.mean((x - mean) ** 4) / sd**4 - 3
    spread = [x.min(), x.max(), np.ptp(x)]
    return [n, mean, sd, median, trimmed, mad, *spread, skew, kurtosis, sd / np.sqrt(n)]


@mirrors("psych", "describe")
def describe(x: FrameLike | VectorLike, *, trim: float = 0.1) -> pd.DataFrame:
    """Give each column's count, centre, spread and shape, without its missing values.

    Text and factors count by their codes, and their names take a star. `trim` is the share that
    the trimmed mean leaves out at each end. The table prints with two decimals.
    """
    if not 0 <= trim < 0.5:
        raise Unsupported("describe's 'trim' must be at least 0, and below 0.5")
    if is_frame(x):
        columns = [(str(name), unpack(column)) for name, column in as_frame(x).items()]
    elif unpack(x).dim is None and unpack(x).kind in ("integer", "double"):
        columns = [("X1", unpack(x))]
    else:
        raise Unsupported("describe takes a frame, or a vector of numbers")
    names = [name + "*" * (one.kind in ("character", "factor")) for name, one in columns]
    rows = np.array([_describe_numbers(_read_numbers(one), trim) for _, one in columns])
    statistics = dict(zip(_STATISTICS, rows.reshape(-1, len(_STATISTICS)).T, strict=True))
    table = frame({"vars": np.arange(1, len(names) + 1), **statistics}, axis(names))
    table.attrs[SUBCLASS] = ("psych", "Pdescribe")
    return table


@lines.register("Pdescribe")
def _description_lines(table: pd.DataFrame, digits: int = 2) -> list[str]:
    return lines(
        frame({str(name): round_(one, digits) for name, one in table.items()}, table.index)
    )
