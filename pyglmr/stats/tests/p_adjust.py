"""P-values adjusted for several comparisons."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import digamma

from pyglmr.core.argument_types import MatrixLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.stats.tests.checks import number, numbers


def _step_up(scaled: Array) -> Array:
    """No p-value ends above one that was larger."""
    return np.minimum.accumulate(scaled[::-1])[::-1]


def _control_discoveries(p: Array, n: int) -> Array:
    return _step_up(n / np.arange(1, len(p) + 1) * p)


def _close_simes_tests(p: Array, n: int) -> Array:
    """Hommel's: the largest of Simes' p-values among the sets that hold each hypothesis."""
    whole = np.append(p, np.ones(n - len(p)))
    adjusted = whole.copy()
    for size in range(2, n + 1):
        # The worst set of this size is the hypothesis and those of the largest p-values.
        largest = (size * whole[-size + 1 :] / np.arange(2, size + 1)).min()
        smallest = np.minimum(whole, whole[-size])
        adjusted = np.maximum(adjusted, np.minimum(size * smallest, largest))
    return adjusted[: len(p)]


# Each takes the p-values in rising order, and the number of comparisons.
_METHODS: dict[str, Callable[[Array, int], Array]] = {
    "holm": lambda p, n: np.maximum.accumulate((n - np.arange(len(p))) * p),
    "hochberg": lambda p, n: _step_up((n - np.arange(len(p))) * p),
    "hommel": _close_simes_tests,
    "bonferroni": lambda p, n: n * p,
    "BH": _control_discoveries,
    "BY": lambda p, n: _control_discoveries(p, n) * (digamma(n + 1) + np.euler_gamma),
    "fdr": _control_discoveries,
    "none": lambda p, _: p,
}


@mirrors("stats", "p.adjust", returns="doubles")
def p_adjust(p: MatrixLike, method: str = "holm", n: int | None = None) -> Any:
    """Adjust p-values for the number of tests that were made.

    Parameters
    ----------
    p
        The p-values. Missing ones stay missing, and are not counted.
    method
        "holm", "hochberg", "hommel" or "bonferroni" bound the chance of any false rejection. "BH"
        (or "fdr") and "BY" bound the expected share of them. "none" changes nothing.
    n
        The number of tests, if more were made than `p` holds.

    Returns
    -------
    array or Series
        The adjusted p-values, in the order and with the names of `p`.

    Examples
    --------
    >>> r.p_adjust([0.01, 0.04, 0.03], "BH").round(3).tolist()
    [0.03, 0.04, 0.04]
    """
    adjust = _METHODS[match_arg(method, tuple(_METHODS), "method")]
    given, values = unpack(p), numbers(p, "p").copy()
    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    count = len(order) if n is None else int(number(n, "n"))
    if count < len(order):
        raise PyglmrError("n >= lp is not TRUE", detail=f"'n' is {count} for {len(order)} p-values")
    if count > 1:
        values[order] = np.minimum(adjust(values[order], count), 1)
    if given.dim is None:
        return pack(replace(given.like(values, given.na), attributes={}))
    return pack(Vector(values, given.na, given.names))
