"""Likelihood-ratio tests between fits that were made apart, and pseudo R-squared."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg, suggestion, warn
from pyglmr.core.values import as_list, frame, is_atomic, named, nullable, unpack
from pyglmr.fitting.problem import Block
from pyglmr.formula.notation import Formula, code, to_formula
from pyglmr.formula.scope import Scope
from pyglmr.formula.terms import expand, update_formula
from pyglmr.packages.lmtest.wald_tests import wald_statistic
from pyglmr.packages.mass.glm_nb import NegativeBinomial
from pyglmr.printing.console import write
from pyglmr.printing.style import marked
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.anova.anova import anova, anova_glm, require_same_size
from pyglmr.stats.anova.refits import require_likelihood_fit
from pyglmr.stats.anova.tables import (
    after_blank,
    chisq_tail,
    f_tail,
    formula_text,
    listed_models,
    numbered,
    response_name,
    tests_table,
    whole,
)
from pyglmr.stats.glm import changed_call
from pyglmr.stats.model.classes import Model
from pyglmr.stats.summary_glm import estimated_dispersion

_INTERCEPT_ONLY = Formula(". ~ 1")


def _succession(first: Any, steps: Sequence[Any], function: str) -> list[Model]:
    """Each step is a model, or a change to the one before: a formula, or terms to drop."""
    models = [fitted_model(first, function)]
    for step in steps or [_INTERCEPT_ONLY]:
        last = models[-1]
        if not isinstance(step, Model):
            step = _on_same_rows(last, _change(last, step))
        elif last.r_class[0] not in step.r_class:
            warn(
                f'original model was of class "{last.r_class[0]}", '
                f'updated model is of class "{step.r_class[0]}"'
            )
        models.append(step)
    require_same_size([model.census.used for model in models])
    return models


def _on_same_rows(model: Model, change: Formula) -> Model:
    """The rows that a dropped variable's missing values excluded stay out."""
    if model.omitted_count and not isinstance(model.problem, Block):
        raise Unsupported("on a Dask frame, drop the incomplete rows before comparing models")
    rows = {"subset": np.asarray(model.frame.rows) + 1} if model.omitted_count else {}
    formula = update_formula(model.terms.formula, change)
    variables = {name.strip("`") for name in expand(formula).names}
    chosen = as_list(model.call.arguments.get("contrasts", {}))
    contrasts = {name: choice for name, choice in chosen.items() if name in variables}
    call = changed_call(model, formula=formula, start=None, contrasts=contrasts or None, **rows)
    return call.fitter(call, Scope(call.remembered))


def _change(model: Model, step: Any) -> Formula:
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
def lrtest(object: Any, *others: Any) -> pd.DataFrame:
    """The likelihood-ratio test of each model against the one before.

    In place of a model, give a formula as for `update`, or the names or positions of terms to
    drop. A single model is compared with its intercept alone.
    """
    models = _succession(object, others, "lrtest")
    for model in models:
        require_likelihood_fit(model)
    counts = np.array([model.parameter_count for model in models], float)
    likelihoods = np.array([model.log_likelihood for model in models])
    df, statistics = after_blank(np.diff(counts)), after_blank(2 * np.abs(np.diff(likelihoods)))
    # On no degree of freedom, R's p-value is 1 for equal likelihoods and 0 for any others.
    equal = statistics <= 1e-12 * np.abs(likelihoods)
    p = np.where((df == 0) & (statistics >= 0), equal, chisq_tail(statistics, np.abs(df)))
    columns = {"#Df": counts, "LogLik": likelihoods, "Df": df, "Chisq": statistics, "Pr(>Chisq)": p}
    formulas = listed_models([formula_text(model) for model in models])
    return tests_table(columns, numbered(len(models)), ["Likelihood ratio test\n", formulas])


@mirrors("lmtest", "waldtest", in_formula=True)
def waldtest(object: Any, *others: Any, vcov: Any = None, test: str = "F") -> pd.DataFrame:
    """Wald's test between nested models, given as for `lrtest`. `test` is "F" or "Chisq".

    `vcov` is the larger model's covariance matrix, or a function that gives a model's.
    """
    test, models = match_arg(test, ("F", "Chisq"), "test"), _succession(object, others, "waldtest")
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
    formulas = listed_models([formula_text(model) for model in models])
    return tests_table(columns, numbered(len(models)), ["Wald test\n", formulas])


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


@anova.register
def anova_negbin(object: NegativeBinomial, *others: Any, test: str = "Chisq") -> pd.DataFrame:
    """For one model theta is held fixed; between models, each has its own."""
    if not others:
        warn("tests made without re-estimating 'theta'")
        return anova_glm(object, test=test)
    if test != "Chisq":
        warn("only Chi-squared LR tests are implemented")
    if not all(isinstance(other, NegativeBinomial) for other in others):
        raise PyglmrError('not all objects are of class "negbin": for other models, use lrtest')
    models = sorted([object, *others], key=lambda model: -model.df_residual)
    require_same_size([model.census.rows for model in models])
    left = np.array([model.df_residual for model in models])
    likelihoods = np.array([model.twologlik for model in models])
    df, statistics = after_blank(-np.diff(left)), after_blank(np.diff(likelihoods))
    columns = {
        "Model": [code(model.terms.formula.right) for model in models],
        "theta": [model.theta for model in models],
        "Resid. df": left,
        "   2 x log-lik.": likelihoods,
        "Test": ["", *(f"{number} vs {number + 1}" for number in range(1, len(models)))],
        "   df": whole(df),
        "LR stat.": nullable(statistics),
        # MASS subtracts from 1, so what is below 1e-16 prints as 0.
        "Pr(Chi)": nullable(
            1 - (1 - np.where(df == 0, statistics <= 0, chisq_tail(statistics, df)))
        ),
    }
    responses = dict.fromkeys(f"Response: {response_name(model)}" for model in models)
    heading = ["Likelihood ratio tests of Negative Binomial Models\n", *responses]
    return marked(frame(columns), r_class="Anova", heading=heading)


@mirrors("pscl", "pR2", in_formula=True)
def p_r2(object: Any) -> pd.Series:
    """The log-likelihoods of a model and of its intercept alone, and three pseudo R-squared.

    They are McFadden's, Cox and Snell's (`r2ML`) and Nagelkerke's (`r2CU`).
    """
    model = fitted_model(object, "p_r2")
    require_likelihood_fit(model)
    write(["fitting null model for pseudo-r2"])
    own, null = model.log_likelihood, _on_same_rows(model, _INTERCEPT_ONLY).log_likelihood
    with np.errstate(all="ignore"):
        ratio, n = 2 * np.float64(own - null), model.census.rows
        cox_snell = -np.expm1(-ratio / n)
        values = [own, null, ratio, 1 - np.float64(own) / null, cox_snell]
        values.append(cox_snell / -np.expm1(2 * null / n))
    return named(nullable(np.array(values)), ["llh", "llhNull", "G2", "McFadden", "r2ML", "r2CU"])
