"""Tests of independence within strata: Mantel and Haenszel's, Cochran's, and Birch's exact one."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.special import chdtrc, ndtri

from pyglmr.base.factors import drop_unused_levels, make_factor
from pyglmr.base.tables import table
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array, Integer
from pyglmr.stats.tests.checks import check_same_length, confidence_level, numbers
from pyglmr.stats.tests.first_cell import FirstCell
from pyglmr.stats.tests.htest import HTest, build_interval, match_alternative, normal_tail

_RATIO = "common odds ratio"


@mirrors("stats", "mantelhaen.test")
def mantelhaen_test(
    x: MatrixLike,
    y: VectorLike = None,
    z: VectorLike = None,
    alternative: str = "two.sided",
    correct: bool = True,
    exact: bool = False,
    conf_level: float = 0.95,
) -> HTest:
    """Test whether two classifications are independent within each stratum of a third.

    Parameters
    ----------
    x
        A table of three dimensions whose last is the stratum, or the classes of each row.
    y, z
        Each row's second class and its stratum, if `x` is no table.
    alternative
        "two.sided", "less" or "greater". Like the next three, it is for 2 x 2 strata only.
    correct
        Whether to apply a continuity correction.
    exact
        Whether to use the exact distribution given the margins, and not the chi-squared.
    conf_level
        The level of the interval for the common odds ratio.

    Returns
    -------
    HTest
        Its fields include `statistic` and `p_value`, and for 2 x 2 strata `estimate` and
        `conf_int`.

    Examples
    --------
    >>> round(r.mantelhaen_test(r.data("UCBAdmissions")).p_value, 4)
    0.2323
    """
    site = CallSite("x", "y", "z")
    is_table = unpack(x).dim is not None
    strata = np.moveaxis(_read_table(x) if is_table else _cross_classes(x, y, z), 2, 0)
    if (strata.sum(axis=(1, 2)) < 2).any():
        raise PyglmrError("sample size in each stratum must be > 1")
    alternative, level = match_alternative(alternative), confidence_level(conf_level)
    if strata.shape[1:] != (2, 2):
        fields = _test_larger_tables(strata)
    elif exact:
        fields = _test_exactly(strata, alternative, level)
    else:
        fields = _test_odds_ratio(strata, alternative, correct, level)
    sides = "x" if is_table else "xyz"
    return HTest(**fields, data_name=lambda: " and ".join(map(site.source, sides)))


def _read_table(x: MatrixLike) -> Array:
    dim, counts = unpack(x).dim or (), numbers(x, "x")
    if len(dim) != 3:
        raise PyglmrError("'x' must be a 3-dimensional array")
    if np.isnan(counts).any():
        raise PyglmrError("NAs are not allowed")
    if min(dim) < 2:
        raise PyglmrError("each dimension in table must be >= 2")
    if not (np.isfinite(counts) & (counts >= 0)).all():
        raise PyglmrError("all entries of 'x' must be nonnegative and finite")
    return counts.reshape(dim, order="F")


def _cross_classes(x: VectorLike, y: VectorLike, z: VectorLike) -> Array:
    given = {"x": x, "y": y, "z": z}
    for name in "yz":
        if given[name] is None:
            raise PyglmrError(f"if 'x' is not an array, '{name}' must be given")
    refuse_reordered(given)
    factors = {name: make_factor(classes) for name, classes in given.items()}
    lengths = {name: len(factor) for name, factor in factors.items()}
    check_same_length("'x', 'y', and 'z' must have the same length", **lengths)
    known = ~np.any([factor.missing for factor in factors.values()], axis=0)
    counts = unpack(table(*(drop_unused_levels(one.take(known)) for one in factors.values())))
    if min(counts.grid().shape[:2]) < 2:
        raise PyglmrError("'x' and 'y' must have at least 2 levels")
    return counts.grid().astype(float)


def _measure_departure(strata: Array) -> tuple[Array, Array]:
    """Observed less expected counts but for the last row and column, and their covariance."""
    n = strata.sum(axis=(1, 2))
    rows, columns = (strata.sum(axis=axis)[:, :-1] / n[:, None] for axis in (2, 1))
    gaps = strata[:, :-1, :-1].sum(axis=0) - (rows.T * n) @ columns
    covariance = sum(
        np.kron(np.diag(p) - np.outer(p, p), np.diag(q) - np.outer(q, q)) * size**2 / (size - 1)
        for p, q, size in zip(rows, columns, n, strict=True)
    )
    return gaps.ravel(), np.asarray(covariance)


def _test_larger_tables(strata: Array) -> dict[str, Any]:
    gaps, covariance = _measure_departure(strata)
    if np.linalg.matrix_rank(covariance) < len(gaps):
        raise PyglmrError("singular matrix 'a' in solve", detail="a row or a column is empty")
    statistic = gaps @ np.linalg.solve(covariance, gaps)
    return {
        "statistic": {"Cochran-Mantel-Haenszel M^2": statistic},
        "parameter": {"df": float(len(gaps))},
        "p_value": chdtrc(len(gaps), statistic),
        "method": "Cochran-Mantel-Haenszel test",
    }


@np.errstate(all="ignore")
def _test_odds_ratio(
    strata: Array, alternative: str, correct: bool, level: float
) -> dict[str, Any]:
    (gap,), ((variance,),) = _measure_departure(strata)
    yates = 0.5 if correct and abs(gap) >= 0.5 else 0
    statistic = (abs(gap) - yates) ** 2 / variance
    a, b, c, d = strata.reshape(-1, 4).T
    n = a + b + c + d
    along, across = a * d / n, b * c / n
    ratio = along.sum() / across.sum()
    # The variance of its logarithm, by Robins, Breslow and Greenland (1986).
    shares = along / along.sum() + across / across.sum()
    error = np.sqrt((shares * ((a + d) / along.sum() + (b + c) / across.sum()) / n).sum() / 2)
    return {
        "statistic": {"Mantel-Haenszel X-squared": statistic},
        "parameter": {"df": 1.0},
        "p_value": normal_tail(np.sign(gap) * np.sqrt(statistic), alternative),
        "conf_int": build_interval(
            lambda risk: ratio * np.exp(ndtri(risk) * error),
            lambda risk: ratio * np.exp(-ndtri(risk) * error),
            level,
            alternative,
            (0, np.inf),
        ),
        "estimate": {_RATIO: ratio},
        "null_value": {_RATIO: 1.0},
        "alternative": alternative,
        "method": f"Mantel-Haenszel chi-squared test {'with' if yates else 'without'} "
        "continuity correction",
    }


def _test_exactly(strata: Array, alternative: str, level: float) -> dict[str, Any]:
    if (strata != strata.round()).any():
        raise PyglmrError("the exact test needs whole counts")
    cells = FirstCell(strata)
    return {
        "statistic": {"S": Integer(strata[:, 0, 0].sum())},
        "p_value": cells.p_value(1, alternative),
        "conf_int": build_interval(cells.lower, cells.upper, level, alternative, (0, np.inf)),
        "estimate": {_RATIO: cells.estimate()},
        "null_value": {_RATIO: 1.0},
        "alternative": alternative,
        "method": "Exact conditional test of independence in 2 x 2 x k tables",
    }
