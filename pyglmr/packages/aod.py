"""aod's `wald.test`: Wald's test of any linear hypothesis, with its text."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtr, fdtr

from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.result import Result, lines
from pyglmr.core.values import matrix, named, pack, unpack
from pyglmr.core.vector import Array
from pyglmr.printing.items import format_items, label_texts
from pyglmr.printing.numbers import format_number, format_numbers
from pyglmr.stats.confint.confint import positions_among
from pyglmr.stats.wald import wald_statistic


@dataclass(repr=False, eq=False)
class WaldTest(Result):
    sigma: Any
    b: Any
    terms: Array
    h0: Array
    contrasts: Array
    statistic: float
    verbose: bool
    df: float | None

    r_class = ("wald.test",)
    r_fields = ("Sigma", "b", "Terms", "H0", "L", "result", "verbose", "df")

    @cached_property
    def result(self) -> List:
        """`chi2`, and `Ftest` if there is one. aod subtracts from 1: a p below 1e-16 is 0."""
        chi2, count = self.statistic, len(self.contrasts)
        tests = {"chi2": named([chi2, count, 1 - chdtr(count, chi2)], ["chi2", "df", "P"])}
        if self.df is not None:
            f = [chi2 / count, count, self.df, 1 - fdtr(count, self.df, chi2 / count)]
            tests["Ftest"] = named(f, ["Fstat", "df1", "df2", "P"])
        return List(tests)

    @property
    def l(self) -> pd.DataFrame:  # noqa: E743  (R's field is L)
        rows = [f"L{number}" for number in range(1, len(self.contrasts) + 1)]
        return matrix(self.contrasts, rows, unpack(self.b).names)


def _contrasts(size: int, names: Any, Terms: Any, L: Any) -> tuple[Array, Array]:
    """The hypothesis' matrix, and the positions that R reports for it."""
    if Terms is None and L is None:
        raise PyglmrError("One of the arguments Terms or L must be used.")
    if Terms is not None and L is not None:
        raise PyglmrError("Only one of the arguments Terms or L must be used.")
    if L is None:
        positions = positions_among([""] * size if names is None else names, Terms, "Terms")
        return np.eye(size)[positions], positions + 1
    held = unpack(np.array(L) if isinstance(L, list) else L)
    contrasts = np.atleast_2d(held.like(held.floats()).grid())
    if contrasts.shape[1] != size:
        raise PyglmrError(
            f"non-conformable arguments: 'L' has {contrasts.shape[1]} columns, and 'b' {size}"
        )
    return contrasts, np.flatnonzero(contrasts.sum(axis=0) > 0) + 1


@mirrors("aod", "wald.test", in_formula=True)
def wald_test(
    Sigma: MatrixLike,
    b: VectorLike,
    Terms: VectorLike = None,
    L: MatrixLike = None,
    H0: VectorLike = None,
    df: float | None = None,
    verbose: bool = False,
) -> WaldTest:
    """Test several coefficients at once, or linear combinations of them, by Wald's test.

    Parameters
    ----------
    Sigma
        The covariance matrix of `b`.
    b
        The coefficients.
    Terms
        Those to test, by name or by position from 1. Give this or `L`.
    L
        A matrix with a row for each combination `L @ b` to test.
    H0
        Their values under the hypothesis: by default zero.
    df
        The residual degrees of freedom. With them there is an F test too.
    verbose
        Whether printing shows the coefficients and the hypothesis.

    Returns
    -------
    WaldTest
        `result["chi2"]` holds the statistic, its degrees of freedom and the p-value.

    Examples
    --------
    >>> birthwt = r.data("birthwt")
    >>> m = r.glm("low ~ age + factor(race)", family="binomial", data=birthwt)
    >>> r.wald_test(Sigma=r.vcov(m), b=r.coef(m), Terms=[3, 4])
    Wald test:
    ----------
    <BLANKLINE>
    Chi-squared test:
    X2 = 3.7, df = 2, P(> X2) = 0.15
    """
    estimates, spread = unpack(b), unpack(Sigma)
    size = len(estimates)
    if spread.dim != (size, size):
        raise PyglmrError(
            f"non-conformable arguments: 'b' has {size} values, so 'Sigma' must be {size} by {size}"
        )
    contrasts, terms = _contrasts(size, estimates.names, Terms, L)
    count = len(contrasts)
    null = np.zeros(count) if H0 is None else unpack(H0).floats()
    if len(null) != count or not count:
        raise PyglmrError(
            "Vectors of tested coefficients and of null hypothesis have different lengths\n"
            f"(there are {count} and {len(null)})"
        )
    used = contrasts.any(axis=0)
    rows, covariance = contrasts[:, used], spread.floats().reshape(size, size)[np.ix_(used, used)]
    chi2 = wald_statistic(rows @ estimates.floats()[used] - null, rows @ covariance @ rows.T)
    return WaldTest(Sigma, b, terms, null, contrasts, chi2, verbose, df)


@lines.register
def _wald_lines(test: WaldTest, digits: int = 2) -> list[str]:
    def number(value: float) -> str:
        return format_numbers([value], digits=digits, nsmall=1)[0]

    chi2, df, p = test.result["chi2"]
    text = ["Wald test:", "----------", *(_hypothesis(test, digits) if test.verbose else [])]
    text += ["", "Chi-squared test:", f"X2 = {number(chi2)}, df = {df:.0f}, P(> X2) = {number(p)}"]
    if test.df is not None:
        f, _, left, p = test.result["Ftest"]
        freedoms = f"df1 = {df:.0f}, df2 = {format_number(left)}"
        text += ["", "F test:", f"W = {number(f)}, {freedoms}, P(> W) = {format_number(p, digits)}"]
    return text


def _hypothesis(test: WaldTest, digits: int) -> list[str]:
    def as_text(value: Any) -> list[str]:
        vector = unpack(value)
        return lines(pack(vector.like(np.array(format_items(vector, digits), object))), quote=False)

    names = unpack(test.b).names
    tested = [""] if names is None else label_texts(names[test.terms - 1])
    nulls = format_numbers(test.h0, digits=digits)
    pairs = [
        f"{tested[i % len(tested)]} = {nulls[i % len(nulls)]}"
        for i in range(max(len(tested), len(nulls)) if tested else 0)
    ]
    positions = ", ".join(map(str, test.terms))
    return [
        *("", "Coefficients:", *as_text(test.b)),
        *("", "Var-cov matrix of the coefficients:", *as_text(test.sigma)),
        *("", "Test-design matrix:", *lines(test.l)),
        *("", f"Positions of tested coefficients in the vector of coefficients: {positions} "),
        *("", f"H0:  {'; '.join(pairs)} "),
    ]
