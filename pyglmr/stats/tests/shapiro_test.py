"""Shapiro and Wilk's test, by Royston's (1992, 1995) approximations."""

from __future__ import annotations

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy.special import ndtr, ndtri

from pyglmr.core.argument_types import MatrixLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import Array
from pyglmr.stats.tests.checks import numbers
from pyglmr.stats.tests.htest import HTest

# Corrections to the last weight and to the one before it, as polynomials in 1 / sqrt(n).
_OUTERMOST = (
    (0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)


@mirrors("stats", "shapiro.test")
def shapiro_test(x: MatrixLike) -> HTest:
    """Test whether a sample is normal, by Shapiro and Wilk's W.

    Parameters
    ----------
    x
        From 3 to 5,000 numbers, not counting missing ones, which are dropped.

    Returns
    -------
    HTest
        Its fields include `statistic` and `p_value`. A small p-value speaks against normality.

    Examples
    --------
    >>> mpg = r.data("mtcars")["mpg"]
    >>> round(r.shapiro_test(mpg).p_value, 6)
    0.122881
    """
    site, values = CallSite("x"), numbers(x, "x")
    values = np.sort(values[~np.isnan(values)])
    if not 3 <= (n := len(values)) <= 5000:
        raise PyglmrError(f"sample size must be between 3 and 5000, not {n}")
    if values[0] == values[-1]:
        raise PyglmrError("all 'x' values are identical")
    centred = (values - values.mean()) / (values[-1] - values[0])
    w = min(float((_weights(n) @ centred) ** 2 / (centred @ centred)), 1.0)
    return HTest(
        statistic={"W": w},
        p_value=_p_value(w, n),
        method="Shapiro-Wilk normality test",
        data_name=lambda: site.source("x"),
    )


def _weights(n: int) -> Array:
    scores = ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    weights = scores / np.linalg.norm(scores)
    if n == 3:
        return weights
    ends = 1 if n <= 5 else 2
    outer = weights[::-1][:ends] + [polyval(n**-0.5, terms) for terms in _OUTERMOST[:ends]]
    inner = scores[ends:-ends] * np.sqrt(1 - 2 * outer @ outer) / np.linalg.norm(scores[ends:-ends])
    return np.concatenate([-outer, inner, outer[::-1]])


def _p_value(w: float, n: int) -> float:
    if n == 3 or w == 1:
        return max(float(6 / np.pi * (np.arcsin(w**0.5) - np.pi / 3)), 0.0)
    y = np.log(1 - w)
    if n <= 11:
        y = -np.log(0.459 * n - 2.273 - y)
        mean = polyval(n, (0.544, -0.39978, 0.025054, -6.714e-4))
        log_sd = polyval(n, (1.3822, -0.77857, 0.062767, -0.0020322))
    else:
        mean = polyval(np.log(n), (-1.5861, -0.31082, -0.083751, 0.0038915))
        log_sd = polyval(np.log(n), (-0.4803, -0.082676, 0.0030302))
    return float(ndtr((mean - y) / np.exp(log_sd)))
