"""car's tests of a linear hypothesis, and of outliers (Fox and Weisberg 2019)."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtr

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg
from pyglmr.core.result import Result
from pyglmr.core.values import named, unpack
from pyglmr.core.vector import Array
from pyglmr.packages.lmtest.wald_tests import given_covariance, wald_statistic
from pyglmr.printing.numbers import format_number
from pyglmr.stats.accessors import fitted_model, vcov
from pyglmr.stats.anova.tables import (
    after_blank,
    chisq_tail,
    f_tail,
    formula_text,
    listed_models,
    numbered,
    tests_table,
)
from pyglmr.stats.influence.influence import rstudent
from pyglmr.stats.model.classes import Glm, Model

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"


def _equation(text: str, names: list[str]) -> Array:
    """The factor of each coefficient, then the constant on the right."""
    bare = [name.replace(" ", "") for name in names]
    choices = "|".join(map(re.escape, sorted(bare, key=len, reverse=True)))
    summand = re.compile(rf"([-+]?)({_NUMBER})??\*?({choices})?(?=[-+]|$)")
    row, sides = np.zeros(len(names) + 1), text.replace(" ", "").split("=")
    for sign, side in zip((1, -1), sides, strict=False):
        at = 0
        while at < len(side) or not at:
            found = summand.match(side, at)
            if len(sides) > 2 or not (found and (found[2] or found[3])):
                raise PyglmrError(
                    f'The hypothesis "{text}" is not well formed: contains bad '
                    f"coefficient/variable names. The coefficients are {', '.join(names)}"
                )
            factor = sign * float(found[1] + (found[2] or "1"))
            row[bare.index(found[3]) if found[3] else -1] += factor if found[3] else -factor
            at = found.end()
    return row


def _equations(model: Model, hypothesis: Any, rhs: Any) -> Array:
    given = unpack(np.array(hypothesis) if isinstance(hypothesis, list) else hypothesis)
    names = list(model.column_names)
    if given.kind == "character":
        rows = np.array([_equation(text, names) for text in given.data])
    else:
        rows = np.atleast_2d(given.like(given.floats()).grid())
        if rows.shape[1] != len(names):
            raise PyglmrError(f"non-conformable arguments: the model has {len(names)} coefficients")
        rows = np.column_stack([rows, np.zeros(len(rows))])
    if rhs is not None:
        rows[:, -1] = np.resize(unpack(rhs).floats(), len(rows))
    return rows


def _written(row: Array, names: pd.Index) -> str:
    def signed(number: float, what: str) -> str:
        return f"{'- ' * int(number < 0)}{what}"

    text = ""
    for name, factor in zip(names, row, strict=False):
        if factor:
            size = "" if abs(factor) == 1 else f"{format_number(abs(factor), 15)} "
            joint = "" if not text else " " if factor < 0 else "  + "
            text += joint + signed(factor, size + name)
    return f"{text} = {signed(row[-1], format_number(abs(row[-1]), 15))}"


@mirrors("car", "linearHypothesis", "lht", in_formula=True)
def linear_hypothesis(
    model: Any,
    hypothesis_matrix: Any,
    rhs: Any = None,
    test: str | None = None,
    vcov_: Any = None,
) -> pd.DataFrame:
    """Wald's test of equations such as `"a + 2 b = 1"`, or of `hypothesis_matrix @ coef = rhs`.

    `test` is "Chisq" for a glm and "F" for a linear model, unless given.
    """
    fit = fitted_model(model, "linear_hypothesis")
    if fit.aliased.any():
        raise PyglmrError("there are aliased coefficients in the model")
    is_glm, rows = isinstance(fit, Glm), _equations(fit, hypothesis_matrix, rhs)
    test = match_arg(test or ("Chisq" if is_glm else "F"), ("Chisq", "F"), "test")
    spread = given_covariance(fit, vcov if vcov_ is None else vcov_)
    contrasts, count, left = rows[:, :-1], len(rows), fit.df_residual
    covariance = contrasts @ spread @ contrasts.T
    chi2 = wald_statistic(contrasts @ fit.fit.beta - rows[:, -1], covariance)
    columns: dict[str, Any] = {"Res.Df": np.array([left + count, left], float)}
    if is_glm or vcov_ is not None:
        columns["Df"] = after_blank([count])
    else:
        squares = chi2 * fit.dispersion
        columns["RSS"] = fit.deviance + np.array([squares, 0])
        columns |= {"Df": after_blank([count]), "Sum of Sq": after_blank([squares])}
    statistic = chi2 if test == "Chisq" else chi2 / count
    p = chisq_tail(chi2, count) if test == "Chisq" else f_tail(statistic, count, left)
    columns |= {test: after_blank([statistic]), f"Pr(>{test})": after_blank([p])}
    heading = [
        "\nLinear hypothesis test:",
        *(_written(row, fit.column_names) for row in rows),
        "",
        listed_models(["restricted model", formula_text(fit)]),
        "" if vcov_ is None else "\nNote: Coefficient covariance matrix supplied.\n",
    ]
    return tests_table(columns, numbered(2), heading)


@dataclass(repr=False, eq=False)
class OutlierTest(Result):
    rstudent: pd.Series
    p: pd.Series
    bonf_p: pd.Series
    signif: bool
    cutoff: float

    r_class = ("outlierTest",)
    r_fields = ("rstudent", "p", "bonf.p", "signif", "cutoff")


@mirrors("car", "outlierTest", in_formula=True)
def outlier_test(
    model: Any, cutoff: float = 0.05, n_max: int = 10, order: bool = True
) -> OutlierTest:
    """The studentized residuals whose Bonferroni p is within `cutoff`, or else the largest."""
    fit = fitted_model(model, "outlier_test")
    residuals = rstudent(fit).astype(float).dropna()
    tails = -np.abs(residuals.to_numpy())
    p = 2 * (ndtr(tails) if isinstance(fit, Glm) else stdtr(fit.df_residual - 1, tails))
    adjusted = len(p) * p
    rows = np.argsort(adjusted, kind="stable") if order else np.arange(len(p))
    rows = rows[adjusted[rows] <= cutoff][: int(n_max)]
    if not (is_found := bool(len(rows))):
        rows = tails.argmin(keepdims=True)
    names = residuals.index[rows]
    return OutlierTest(
        residuals.iloc[rows], named(p[rows], names), named(adjusted[rows], names), is_found, cutoff
    )
