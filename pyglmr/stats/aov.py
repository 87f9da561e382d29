"""`aov`: a linear model that prints as an analysis of variance."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.summary import summary
from pyglmr.core.argument_types import FormulaLike, FrameLike, ListLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.core.lists import List
from pyglmr.core.options import SETTINGS
from pyglmr.core.result import Displayed, lines
from pyglmr.core.values import matrix
from pyglmr.core.vector import EPSILON
from pyglmr.formula.model_frame import NaActionLike
from pyglmr.formula.notation import to_formula
from pyglmr.formula.scope import Scope
from pyglmr.printing.coefficients import coefficient_lines
from pyglmr.printing.numbers import check_digits, format_number, format_numbers
from pyglmr.printing.rounding import zap_small
from pyglmr.printing.style import marked
from pyglmr.printing.text import align_texts
from pyglmr.stats.accessors import coef, vcov
from pyglmr.stats.anova.anova import split_squares
from pyglmr.stats.anova.tables import tests_table
from pyglmr.stats.confint.confint import confint
from pyglmr.stats.glm import LmSpecification
from pyglmr.stats.model.call import fit_specification
from pyglmr.stats.model.classes import Lm, Model, model_covariance
from pyglmr.stats.model.text import omission_lines
from pyglmr.syntax import Call, walk


class Aov(Lm):
    """A linear model, as `aov` gives it."""

    r_class = ("aov", "lm")


_OF_THE_ROWS = ("formula", "data", "subset", "weights", "na_action", "offset")


@dataclass(frozen=True, kw_only=True, eq=False)
class AovSpecification(LmSpecification):
    function = "aov"
    model_class = Aov


@mirrors("stats", "aov", in_data=("weights", "subset", "offset"))
def aov(
    formula: FormulaLike | Model,
    data: FrameLike | None = None,
    *,
    contrasts: ListLike | None = None,
    subset: VectorLike = None,
    weights: VectorLike = None,
    na_action: NaActionLike = None,
    offset: VectorLike = None,
) -> Aov:
    """Fit a linear model for an analysis of variance.

    Parameters
    ----------
    formula
        R's formula in a string, such as "y ~ block + dose". Strata, as in `Error(subject)`, are
        refused. Or a fit, whose rows and variables are then fitted by least squares.
    data, contrasts, subset, weights, na_action, offset
        As for `lm`.

    Returns
    -------
    Aov
        A linear model whose `summary` tests each term in turn. The table is that summary's only
        item.

    Examples
    --------
    >>> m = r.aov("breaks ~ wool + tension", r.data("warpbreaks"))
    >>> r.summary(m)[0]["F value"].dropna().round(3).tolist()
    [3.339, 7.537]
    """
    if isinstance(formula, Model):
        if any(one is not None for one in (data, contrasts, subset, weights, na_action, offset)):
            raise Unsupported("aov of a fit takes no other argument")
        return _refit_as_aov(formula)
    spec = AovSpecification(
        formula=to_formula(formula),
        data=data,
        contrasts=contrasts,
        subset=subset,
        weights=weights,
        na_action=na_action,
        offset=offset,
    )
    if any(isinstance(node, Call) and node.name == "Error" for node in walk(spec.formula.right)):
        raise Unsupported("aov with Error() strata")
    return fit_specification(spec)


def _refit_as_aov(model: Model) -> Aov:
    own = model.call.arguments
    kept = {name: own[name] for name in _OF_THE_ROWS if name in own}
    spec = AovSpecification(**kept)
    call = replace(model.changed_call(), spec=spec, given=tuple(kept))
    return call.fit(Scope(call.remembered))


@coef.register
def _coef_aov(object: Aov, complete: bool = False) -> pd.Series:
    return coef.dispatch(Lm)(object, complete)


@vcov.register
def _vcov_aov(object: Aov, complete: bool = False) -> pd.DataFrame:
    return model_covariance(object, object.dispersion, complete)


@confint.register(Aov)
def _confint_aov(object: Aov, parm: VectorLike = None, level: float = 0.95) -> pd.DataFrame:
    estimable = np.asarray(object.column_names[~object.aliased])
    return confint.dispatch(Lm)(object, estimable if parm is None else parm, level)


def tabulate_terms(model: Lm) -> tuple[dict[str, Any], list[str]]:
    """The columns and rows of `anova`, without the residuals and tests of a saturated fit."""
    columns, rows = split_squares(model)
    columns["Df"] = columns["Df"].astype(float)
    if model.df_residual:
        return columns, rows
    return {name: columns[name][:-1] for name in ("Df", "Sum Sq", "Mean Sq")}, rows[:-1]


def _omission_lines(model: Lm) -> list[str]:
    return [line.strip(" ()") for line in omission_lines(model)]


class AovSummary(Displayed, List):
    """A list of one table, as in R."""

    r_class = ("summary.aov", "listof")
    # What is said of the rows that had missing values.
    notes: list[str]


@summary.register(Aov)
@mirrors("stats", "summary.aov")
def summary_aov(object: Lm) -> AovSummary:
    """Test each term of a linear model in turn. The table is the result's only item."""
    if not isinstance(object, Lm):
        raise Unsupported(f"summary_aov takes a fit by lm or aov, not {type(object).__name__}")
    columns, rows = tabulate_terms(object)
    padded = align_texts([*rows, "(Intercept)" * object.terms.intercept])[:-1]
    table = tests_table(columns, padded, ())
    table.attrs = {}
    result = AovSummary([marked(table, r_class="anova")])
    result.notes = _omission_lines(object)
    return result


@lines.register
def _summary_lines(value: AovSummary, digits: int | None = None, **options: Any) -> list[str]:
    digits = max(3, SETTINGS.digits - 3) if digits is None else digits
    tested = "F value" in value[0]
    table = coefficient_lines(
        value[0],
        digits,
        cs_ind=(),
        tst_ind=[4] if tested else (),
        zap_ind=[1, 2, 3],
        has_Pvalue=tested,
        na_print="",
        **options,
    )
    return table + value.notes


@lines.register
def _aov_lines(model: Aov, digits: int | None = None) -> list[str]:
    digits = check_digits(digits)
    columns, terms = tabulate_terms(model)
    squares = format_numbers(zap_small(columns["Sum Sq"], digits), digits=digits)
    cells = np.array([squares, format_numbers(columns["Df"])], object)
    table = matrix(cells, ["Sum of Squares", "Deg. of Freedom"], terms)
    call = model.call.as_r()
    text = ["Call:", f"   {call[0]}", *call[1:], "", "Terms:"]
    text += [*lines(table, quote=False, right=True), ""]
    if model.df_residual:
        error = format_number(np.sqrt(model.dispersion), digits)
        text.append(f"Residual standard error: {error}")
    if model.rank > model.terms.intercept:
        text += _describe_effects(model)
    return text + _omission_lines(model)


def _describe_effects(model: Aov) -> list[str]:
    """Effects are balanced when the columns of the design are orthogonal."""
    lost, triangle = int(model.aliased.sum()), np.abs(np.asarray(model.qr.triangle))
    triangle = triangle[: model.rank, : model.rank]
    balanced = np.triu(triangle, 1).sum() <= EPSILON**0.5 * np.trace(triangle)
    verdict = f"Estimated effects {'are balanced' if balanced else 'may be unbalanced'}"
    if lost:
        return [f"{lost} out of {len(model.aliased)} effects not estimable", verdict]
    return [verdict]
