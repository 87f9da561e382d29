"""car's `linearHypothesis`: Wald's test of equations on coefficients (Fox and Weisberg 2019)."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.packages.argument_types import CovarianceLike
from pyglmr.printing.numbers import format_number
from pyglmr.stats.accessors import fitted_model, vcov
from pyglmr.stats.anova.tables import (
    after_blank,
    chisq_tail,
    f_tail,
    formula_text,
    list_models,
    number_rows,
    tests_table,
)
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.wald import given_covariance, wald_statistic

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"


def _parse_equation(text: str, names: list[str]) -> Array:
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


def _read_hypothesis(model: Model, hypothesis: Any, rhs: Any) -> Array:
    given = unpack(np.array(hypothesis) if isinstance(hypothesis, list) else hypothesis)
    names = list(model.column_names)
    if given.kind == "character":
        rows = np.array([_parse_equation(text, names) for text in given.data])
    else:
        rows = np.atleast_2d(given.like(given.floats()).grid())
        if rows.shape[1] != len(names):
            raise PyglmrError(f"non-conformable arguments: the model has {len(names)} coefficients")
        rows = np.column_stack([rows, np.zeros(len(rows))])
    if rhs is not None:
        rows[:, -1] = np.resize(unpack(rhs).floats(), len(rows))
    return rows


def _format_equation(row: Array, names: pd.Index) -> str:
    def signed(number: float, what: str) -> str:
        return f"- {what}" if number < 0 else what

    text = ""
    for name, factor in zip(names, row, strict=False):
        if factor:
            size = "" if abs(factor) == 1 else f"{format_number(abs(factor), 15)} "
            joint = "" if not text else " " if factor < 0 else "  + "
            text += joint + signed(factor, size + name)
    return f"{text} = {signed(row[-1], format_number(abs(row[-1]), 15))}"


@mirrors("car", "linearHypothesis", "lht", in_formula=True)
def linear_hypothesis(
    model: Model,
    hypothesis_matrix: MatrixLike,
    rhs: VectorLike = None,
    test: str | None = None,
    vcov_: CovarianceLike = None,
) -> pd.DataFrame:
    """Test linear equations on a model's coefficients, by Wald's test.

    Parameters
    ----------
    model
        A fitted model with no aliased coefficient.
    hypothesis_matrix
        Equations such as `"a + 2 b = 1"`, or a matrix with a row for each equation and a column for
        each coefficient.
    rhs
        The right side of each equation. With a matrix it is zero by default.
    test
        "Chisq" (the default for a glm) or "F" (the default for a linear model).
    vcov_
        The coefficients' covariance matrix, or a function that gives it from the model.

    Returns
    -------
    DataFrame
        The restricted and the full model, with the test on the second row.

    Examples
    --------
    >>> birthwt = r.data("birthwt")
    >>> m = r.glm("low ~ smoke + ht", family="binomial", data=birthwt)
    >>> print(round(r.linear_hypothesis(m, "smoke = ht")["Chisq"].iloc[1], 4))
    0.5704
    """
    fit = fitted_model(model, "linear_hypothesis")
    if fit.aliased.any():
        raise PyglmrError("there are aliased coefficients in the model")
    is_glm, rows = isinstance(fit, Glm), _read_hypothesis(fit, hypothesis_matrix, rhs)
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
        *(_format_equation(row, fit.column_names) for row in rows),
        "",
        list_models(["restricted model", formula_text(fit)]),
        "" if vcov_ is None else "\nNote: Coefficient covariance matrix supplied.\n",
    ]
    return tests_table(columns, number_rows(2), heading)
