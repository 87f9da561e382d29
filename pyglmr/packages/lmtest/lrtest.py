"""lmtest's `lrtest` and `waldtest`: tests between nested models."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import FormulaLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg, suggestion, warn
from pyglmr.core.values import as_list, is_atomic, unpack
from pyglmr.formula.notation import Formula, to_formula
from pyglmr.formula.scope import Scope
from pyglmr.formula.terms import expand, update_formula
from pyglmr.packages.argument_types import CovarianceLike
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.anova.anova import require_same_size
from pyglmr.stats.anova.refits import require_likelihood_fit
from pyglmr.stats.anova.tables import (
    after_blank,
    chisq_tail,
    f_tail,
    formula_text,
    list_models,
    number_rows,
    tests_table,
)
from pyglmr.stats.generics import FittedModel, ModelT, require_model
from pyglmr.stats.model.classes import Model, is_partitioned
from pyglmr.stats.summary_glm import estimated_dispersion
from pyglmr.stats.wald import wald_statistic

INTERCEPT_ONLY = Formula(". ~ 1")


def _fit_sequence(first: ModelT, steps: Sequence[Any]) -> list[ModelT]:
    """Each step is a model, or a change to the one before: a formula, or terms to drop."""
    models = [first]
    for step in steps or [INTERCEPT_ONLY]:
        last = models[-1]
        if not isinstance(step, FittedModel):
            step = refit_on_same_rows(last, _read_change(last, step))
        elif last.r_class[0] not in step.r_class:
            warn(
                f'original model was of class "{last.r_class[0]}", '
                f'updated model is of class "{step.r_class[0]}"'
            )
        models.append(step)
    require_same_size([round(model.observation_count) for model in models])
    return models


def refit_on_same_rows(model: ModelT, change: Formula) -> ModelT:
    """The rows that a dropped variable's missing values excluded stay out."""
    if model.omitted_count and is_partitioned(model.call.spec.data):
        raise Unsupported("on a Dask frame, drop the incomplete rows before comparing models")
    rows = {"subset": np.asarray(model.frame.rows) + 1} if model.omitted_count else {}
    formula = update_formula(model.terms.formula, change)
    variables = {name.strip("`") for name in expand(formula).names}
    chosen = as_list(model.call.arguments.get("contrasts", {}))
    contrasts = {name: choice for name, choice in chosen.items() if name in variables}
    call = model.changed_call(formula=formula, start=None, contrasts=contrasts or None, **rows)
    return call.fit(Scope(call.remembered))


def _read_change(model: FittedModel, step: Any) -> Formula:
    if not is_atomic(step) or (isinstance(step, str) and "~" in step):
        return to_formula(step)
    labels, dropped = model.terms.term_labels, []
    for term in unpack(step).data:
        if not (term in labels if isinstance(term, str) else 1 <= term <= len(labels)):
            hint = suggestion(str(term), labels) or f"; its terms are {', '.join(labels)}"
            raise PyglmrError(f"the model has no term {term} to drop{hint}")
        dropped.append(term if isinstance(term, str) else labels[int(term) - 1])
    return Formula(". ~ ." + "".join(f" - ({label})" for label in dropped))


@mirrors("lmtest", "lrtest", in_formula=True)
def lrtest(object: FittedModel, *others: FittedModel | FormulaLike | VectorLike) -> pd.DataFrame:
    """Test each model against the one before, by their likelihood ratio.

    Parameters
    ----------
    object
        A fitted model.
    *others
        The next models. Each is a fit, or a change to the model before: a formula as for `update`,
        or the names or positions of terms to drop. With none, the model is compared with its
        intercept alone.

    Returns
    -------
    DataFrame
        Each model's parameter count and log-likelihood, and the chi-squared tests.

    Examples
    --------
    >>> birthwt = r.data("birthwt")
    >>> m = r.glm("low ~ age + smoke", family="binomial", data=birthwt)
    >>> r.lrtest(m, "age")
    Likelihood ratio test
    <BLANKLINE>
    Model 1: low ~ age + smoke
    Model 2: low ~ smoke
      #Df  LogLik Df  Chisq Pr(>Chisq)
    1   3 -113.64
    2   2 -114.90 -1 2.5283     0.1118
    """
    models = _fit_sequence(require_model(object, "lrtest"), others)
    for model in models:
        require_likelihood_fit(model)
    counts = np.array([model.parameter_count for model in models], float)
    likelihoods = np.array([model.log_likelihood for model in models])
    df, statistics = after_blank(np.diff(counts)), after_blank(2 * np.abs(np.diff(likelihoods)))
    # On no degree of freedom, R's p-value is 1 for equal likelihoods and 0 for any others.
    equal = statistics <= 1e-12 * np.abs(likelihoods)
    p = np.where((df == 0) & (statistics >= 0), equal, chisq_tail(statistics, np.abs(df)))
    columns = {"#Df": counts, "LogLik": likelihoods, "Df": df, "Chisq": statistics, "Pr(>Chisq)": p}
    formulas = list_models([formula_text(model) for model in models])
    return tests_table(columns, number_rows(len(models)), ["Likelihood ratio test\n", formulas])


@mirrors("lmtest", "waldtest", in_formula=True)
def waldtest(
    object: Model,
    *others: Model | FormulaLike | VectorLike,
    vcov: CovarianceLike = None,
    test: str = "F",
) -> pd.DataFrame:
    """Test each model against the one before, by Wald's test. The models must be nested.

    Parameters
    ----------
    object
        A fitted model.
    *others
        The next models. Each is a fit, or a change to the model before: a formula as for `update`,
        or the names or positions of terms to drop. With none, the model is compared with its
        intercept alone.
    vcov
        The larger model's covariance matrix, or a function that gives a model's.
    test
        "F" or "Chisq".

    Returns
    -------
    DataFrame
        Each model's residual degrees of freedom, and the tests.

    Examples
    --------
    >>> birthwt = r.data("birthwt")
    >>> m = r.glm("low ~ age + smoke", family="binomial", data=birthwt)
    >>> r.waldtest(m, "age", test="Chisq")
    Wald test
    <BLANKLINE>
    Model 1: low ~ age + smoke
    Model 2: low ~ smoke
      Res.Df Df  Chisq Pr(>Chisq)
    1    186
    2    187 -1 2.4241     0.1195
    """
    test = match_arg(test, ("F", "Chisq"), "test")
    sequence = _fit_sequence(fitted_model(object, "waldtest"), others)
    models = [fitted_model(model, "waldtest") for model in sequence]
    if len(models) > 2 and vcov is not None and not callable(vcov):
        raise PyglmrError("to compare more than 2 models `vcov' needs to be a function")
    left = np.array([model.df_residual for model in models], float)
    df = after_blank(-np.diff(left))
    statistics = after_blank([_nested_wald(*pair, vcov) for pair in pairwise(models)])
    if test == "F":
        statistics /= np.abs(df)
        p = f_tail(statistics, np.abs(df), after_blank(np.minimum(left[1:], left[:-1])))
    else:
        p = chisq_tail(statistics, np.abs(df))
    columns = {"Res.Df": left, "Df": df, test: statistics, f"Pr(>{test})": p}
    formulas = list_models([formula_text(model) for model in models])
    return tests_table(columns, number_rows(len(models)), ["Wald test\n", formulas])


def _nested_wald(first: Model, second: Model, vcov: Any) -> float:
    small, large = sorted((first, second), key=lambda model: model.rank)
    inner, outer = (model.column_names[~model.aliased] for model in (small, large))
    tested = np.flatnonzero(~large.aliased)[~outer.isin(inner)]
    if not inner.isin(outer).all() or not len(tested):
        raise PyglmrError(
            "nesting of models cannot be determined: the coefficients of one model must be some "
            "of the other's"
        )
    if vcov is None:
        covariance = estimated_dispersion(large) * large.fit.cholesky.covariance
    else:
        covariance = unpack(vcov(large) if callable(vcov) else vcov).grid()
        if covariance.shape != (large.problem.width,) * 2:
            raise PyglmrError(f"'vcov' must have {large.problem.width} rows and columns")
    return wald_statistic(large.fit.beta[tested], covariance[np.ix_(tested, tested)])
