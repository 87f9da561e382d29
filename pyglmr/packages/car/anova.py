"""car's `Anova`: tests of types II and III (Fox and Weisberg 2019)."""

from __future__ import annotations

from functools import cache
from typing import NoReturn

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, inform, match_arg, warn
from pyglmr.core.generics import generic
from pyglmr.core.vector import Array, Mask
from pyglmr.fitting import rowwise
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.anova.refits import Refits
from pyglmr.stats.anova.tables import chisq_tail, f_tail, response_name, tests_table
from pyglmr.stats.generics import FittedModel, missing_method
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.summary_glm import estimated_dispersion

_TYPES = {"II": "II", "III": "III", "2": "II", "3": "III"}
_ERRORS = {
    "pearson": "Pearson residuals",
    "dispersion": "estimated dispersion",
    "deviance": "deviance",
}


@mirrors("car", "Anova", in_formula=True)
def Anova(
    mod: FittedModel,
    type: str | int = "II",
    test_statistic: str | None = None,
    *,
    error_estimate: str = "pearson",
    singular_ok: bool | None = None,
) -> pd.DataFrame:
    """Test each term of a model, whatever its place in the formula.

    Parameters
    ----------
    mod
        A fitted model.
    type
        "II" tests a term after all those that do not contain it, and "III" after all others.
    test_statistic
        For a glm, "LR" (the default), "Wald" or "F". A linear model has F tests, and a `polr` or a
        `multinom` likelihood-ratio tests.
    error_estimate
        The denominator of a glm's F tests: "pearson", "dispersion" or "deviance".
    singular_ok
        Whether aliased coefficients are allowed. By default they are for type II only.

    Returns
    -------
    DataFrame
        A row for each term, with its statistic, degrees of freedom and p-value.

    Examples
    --------
    >>> birthwt = r.data("birthwt")
    >>> r.Anova(r.glm("low ~ age + factor(race)", family="binomial", data=birthwt))
    Analysis of Deviance Table (Type II tests)
    <BLANKLINE>
    Response: low
                 LR Chisq Df Pr(>Chisq)
    age            1.5341  1     0.2155
    factor(race)   3.7845  2     0.1507
    """
    kind = _TYPES[match_arg(type if isinstance(type, str) else f"{type:g}", list(_TYPES), "type")]
    if isinstance(mod, FittedModel) and not isinstance(mod, Model):
        # car does not read these models' `test_statistic`.
        return _likelihood_table(mod, kind)
    model = fitted_model(mod, "Anova")
    tests = ("LR", "Wald", "F") if isinstance(model, Glm) else ("F",)
    test = match_arg(test_statistic or tests[0], tests, "test_statistic")
    if kind == "II" and not model.terms.terms:
        warn("the model contains only an intercept: Type III test substituted")
        kind = "III"
    if model.aliased.any() and not (kind == "II" if singular_ok is None else singular_ok):
        refuse_aliased(model, "Drop them, or pass singular_ok=True.")
    if not isinstance(model, Glm):
        return _linear_table(model, kind)
    heading = _write_heading(model, kind)
    if test == "Wald":
        labels, df, changes = _measure_terms(Refits.quadratic(model), kind, ~model.aliased)
    else:
        labels, df, changes = _measure_terms(Refits.of(model), kind, np.ones_like(model.aliased))
    if test == "F":
        estimate, error = _estimate_error(
            model, match_arg(error_estimate, list(_ERRORS), "error_estimate")
        )
        heading.append(f"Error estimate based on {_ERRORS[estimate]} \n")
        columns = _f_columns(model, df, changes, error, "F values" if kind == "III" else "F value")
        return tests_table(columns, [*labels, "Residuals"], heading)
    statistics = changes / estimated_dispersion(model)
    columns = (
        {"Df": df, "Chisq": statistics} if test == "Wald" else {"LR Chisq": statistics, "Df": df}
    )
    return tests_table(columns | {"Pr(>Chisq)": chisq_tail(statistics, df)}, labels, heading)


def refuse_aliased(model: Model, remedy: str) -> NoReturn:
    # Scripts catch this error and show its text, so the names go in a note.
    error = PyglmrError("there are aliased coefficients in the model")
    error.add_note(f"They are {', '.join(model.column_names[model.aliased])}. {remedy}")
    raise error


def _write_heading(model: FittedModel, kind: str) -> list[str]:
    return [
        f"Analysis of Deviance Table (Type {kind} tests)\n",
        f"Response: {response_name(model)}",
    ]


@generic
def fit_columns(model: FittedModel, kept: Mask) -> tuple[int, float]:
    """The number of coefficients, and the deviance, of a model on some columns of its design."""
    raise missing_method(model, "Anova")


def _likelihood_table(model: FittedModel, kind: str) -> pd.DataFrame:
    fit = cache(lambda lacking: fit_columns(model, ~np.isin(model.layout.assign, list(lacking))))
    steps = [np.subtract(fit(less), fit(more)) for less, more in _pair_models(model, kind)]
    losses, statistics = np.reshape(steps, (-1, 2)).T
    columns = {"LR Chisq": statistics, "Df": -losses, "Pr(>Chisq)": chisq_tail(statistics, -losses)}
    return tests_table(columns, model.terms.term_labels, _write_heading(model, kind))


def _pair_models(model: FittedModel, kind: str) -> list[tuple[frozenset[int], frozenset[int]]]:
    """For each term, the two models that its test compares, each known by the terms it lacks."""
    sets = [frozenset(term) for term in model.terms.terms]
    pairs = []
    for number, term in enumerate(sets, 1):
        wider = [n for n, other in enumerate(sets, 1) if kind == "II" and term < other]
        pairs.append((frozenset([number, *wider]), frozenset(wider)))
    return pairs


def _measure_terms(refits: Refits, kind: str, usable: Mask) -> tuple[list[str], Array, Array]:
    """Each term's label, degrees of freedom, and what it takes from the deviance."""
    model = refits.model
    labels, pairs = list(model.terms.term_labels), _pair_models(model, kind)
    if kind == "III" and refits.linear and model.terms.intercept:
        labels, pairs = ["(Intercept)", *labels], [(frozenset([0]), frozenset()), *pairs]
    wanted = list(dict.fromkeys(lacking for pair in pairs for lacking in pair if lacking))
    fits = refits.fits([usable & ~np.isin(model.assign, list(lacking)) for lacking in wanted])
    found = {lacking: (fit.rank, fit.deviance) for lacking, fit in zip(wanted, fits, strict=True)}
    found[frozenset()] = (model.rank, 0 if refits.linear else model.deviance)
    steps = np.array([np.subtract(found[less], found[more]) for less, more in pairs]).reshape(-1, 2)
    df = np.abs(steps[:, 0])
    return labels, df, np.where(df > 0, steps[:, 1], np.nan)


def _estimate_error(model: Glm, estimate: str) -> tuple[str, float]:
    """The estimate that is used, and its sum of squares."""
    dispersion = estimated_dispersion(model)
    if estimate == "dispersion" and model.family.family in ("binomial", "poisson"):
        warn("dispersion parameter estimated from the Pearson residuals, not taken as 1")
        estimate = "pearson"
    if estimate == "pearson":
        return estimate, model.problem.total(rowwise.working_squares, *[model.fit.beta] * 2)
    if estimate == "deviance":
        return estimate, model.deviance
    return estimate, dispersion * model.df_residual


def _f_columns(
    model: Model, df: Array, squares: Array, error: float, name: str
) -> dict[str, Array]:
    if not model.df_residual:
        raise PyglmrError("residual df = 0: the model has as many coefficients as rows")
    with np.errstate(all="ignore"):
        f = np.append(squares / df / (error / model.df_residual), np.nan)
    df = np.append(df, model.df_residual)
    p = f_tail(f, df, model.df_residual)
    return {"Sum Sq": np.append(squares, error), "Df": df, name: f, "Pr(>F)": p}


def _linear_table(model: Model, kind: str) -> pd.DataFrame:
    labels, df, squares = _measure_terms(Refits.quadratic(model), kind, np.ones_like(model.aliased))
    title, name = [f"Anova Table (Type {kind} tests)\n"], "F value"
    if model.aliased.any():
        # car then compares models, and lays its table out a little differently.
        inform(
            "Note: model has aliased coefficients\n"
            "      sums of squares computed by model comparison"
        )
        title = [title[0].strip(), ""]
        if kind == "III":
            terms, name = slice(model.terms.intercept, None), "F values"
            labels, df, squares = labels[terms], df[terms], np.nan_to_num(squares[terms])
    columns = _f_columns(model, df, squares, model.deviance, name)
    return tests_table(
        columns, [*labels, "Residuals"], [*title, f"Response: {response_name(model)}"]
    )
