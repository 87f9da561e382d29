"""`anova`: a model's terms in turn, or several models side by side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg, warn
from pyglmr.core.generics import generic
from pyglmr.core.mixed_doubles import masked_doubles
from pyglmr.core.vector import Array
from pyglmr.fitting.problem import Block
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.anova.penalised import compare_penalised, require_ratio_test
from pyglmr.stats.anova.refits import (
    Refits,
    effects,
    is_exact,
    is_firth,
    linearise_block,
    sum_explained,
)
from pyglmr.stats.anova.tables import (
    after_blank,
    chisq_tail,
    f_tail,
    formula_text,
    list_models,
    number_rows,
    response_name,
    tests_table,
    whole,
)
from pyglmr.stats.generics import ModelLike, missing_method
from pyglmr.stats.model.classes import Glm, Lm, Model
from pyglmr.stats.summary_glm import estimated_dispersion
from pyglmr.syntax import quoted

_TESTS = ("Rao", "LRT", "Chisq", "F", "Cp")


class Scale(NamedTuple):
    """What a change of deviance is measured against."""

    dispersion: float
    df: float
    rows: int


@mirrors("stats", "anova", in_formula=True, hints=("short names",))
@generic
def anova(
    object: ModelLike, *others: ModelLike, test: str | bool | None = None, **options: float | None
) -> pd.DataFrame:
    """Test a model's terms in turn, or each model against the one before.

    Parameters
    ----------
    object
        A fitted model of any kind.
    *others
        Further models, fitted to the same rows.
    test
        For a glm: "Chisq" (or "LRT"), "Rao", "F", "Cp", or False for none. The default is "F" where
        the dispersion is estimated, and "Chisq" elsewhere. Between linear models: "F" (the
        default), "Chisq" or "Cp".
    **options
        A known `dispersion` for a glm, or a known variance `scale` for linear models.

    Returns
    -------
    DataFrame
        A row for each term or model. It prints as R's table.

    Examples
    --------
    >>> m = r.glm("low ~ age + smoke", "binomial", r.data("birthwt"))
    >>> r.anova(m)["Deviance"].dropna().round(3).to_dict()
    {'age': 2.76, 'smoke': 4.636}
    """
    raise missing_method(object, "anova")


@anova.register
def anova_glm(
    object: Glm, *others: Any, dispersion: float | None = None, test: str | bool | None = None
) -> pd.DataFrame:
    """`test` is "Chisq" (or "LRT"), "Rao", "F", "Cp" or False.

    By default it is "F" where the dispersion is estimated, and "Chisq" elsewhere.
    """
    glms = [other for other in others if isinstance(fitted_model(other, "anova"), Glm)]
    if len(glms) < len(others):
        # R leaves them out too, and says nothing.
        warn(UserWarning("anova compares a glm with glms only: the linear models are left out"))
    models = _keep_comparable([object, *glms])
    if any(map(is_firth, models)):
        require_ratio_test(test, dispersion)
        return compare_penalised(models)
    largest = min(models, key=lambda model: model.df_residual)
    chosen = _choose_test(largest, test, dispersion)
    if len(models) == 1:
        columns, rows, heading = _add_in_turn(object, chosen == "Rao")
    else:
        columns, rows, heading = _compare_glms(models, chosen == "Rao")
    scale = _choose_scale(largest, dispersion, chosen)
    changes = columns["Rao" if chosen == "Rao" else "Deviance"]
    tests = _tabulate_tests(chosen, scale, columns["Resid. Df"], columns["Resid. Dev"], changes)
    columns |= tests
    if len(models) == 1:
        if np.isnan(object.null_deviance):
            columns = {name: _mark_undefined_start(name, held) for name, held in columns.items()}
        columns |= {name: whole(columns[name]) for name in ("Df", "Resid. Df")}
    return tests_table(columns, rows, heading)


def _mark_undefined_start(name: str, values: Array) -> Any:
    """With no intercept, the null model may have no valid mean: R then shows NaN, not a blank."""
    blank = np.isnan(values)
    blank[0 if name in ("Resid. Dev", "Cp") else 1 : 2] = False
    return values if name.endswith("Df") else masked_doubles(values, blank)


def _choose_scale(model: Glm, dispersion: float | None, test: str | None) -> Scale:
    value, family = estimated_dispersion(model) if dispersion is None else dispersion, model.family
    fixed = not family.distribution.dispersed if family.states_dispersion else value == 1
    if test == "F" and fixed:
        cause = f"'{family.family}' family" if family.states_dispersion else "fixed dispersion"
        warn(f"using F test with a {cause} is inappropriate")
    return Scale(value, np.inf if fixed else model.df_residual, model.census.rows)


def _choose_test(model: Model, test: str | bool | None, dispersion: float | None) -> str | None:
    if test is not None:
        return None if test is False else match_arg(test, _TESTS, "test")
    if dispersion is None and not model.family.states_dispersion:
        return None
    return "F" if dispersion is None and model.family.distribution.dispersed else "Chisq"


def _keep_comparable(models: Sequence[Any]) -> list[Any]:
    """Those with the first one's response, which must have as many rows."""
    responses = [response_name(model) for model in models]
    if strays := [quoted(name) for name in responses if name != responses[0]]:
        listed = strays[0] if len(strays) == 1 else f"c({', '.join(strays)})"
        warn(f"models with response ‘{listed}’ removed because response differs from model 1")
    kept = [model for model, name in zip(models, responses, strict=True) if name == responses[0]]
    require_same_size([model.census.rows for model in kept])
    return kept


def require_same_size(sizes: Sequence[int]) -> None:
    if len(set(sizes)) > 1:
        raise PyglmrError(
            "models were not all fitted to the same size of dataset: they have "
            f"{', '.join(map(str, sizes))} rows. Drop the incomplete rows first, with na_omit"
        )


def _add_in_turn(model: Glm, rao: bool) -> tuple[dict[str, Array], list[str], list[str]]:
    refits, labels = Refits.of(model), model.terms.term_labels
    choices = [model.assign <= count for count in range(len(labels) + 1)]
    fits = refits.fits(choices[not rao : -1])
    steps = [*fits[rao:], model.fit] if labels else []
    left = np.array([model.df_null, *(model.census.used - fit.rank for fit in steps)], float)
    deviances = np.array([model.null_deviance, *(fit.deviance for fit in steps)])
    columns = {
        "Df": after_blank(-np.diff(left)),
        "Deviance": after_blank(np.maximum(-np.diff(deviances), 0)),
        "Resid. Df": left,
        "Resid. Dev": deviances,
    }
    if rao:
        pairs = zip(pairwise(choices), fits, strict=True)
        centred = bool(model.terms.intercept)
        scores = [refits.score(small, fit, large, centred) for (small, large), fit in pairs]
        columns["Rao"] = after_blank(scores)
    heading = (
        f"Analysis of Deviance Table\n\nModel: {model.family.family}, link: {model.family.link}\n\n"
        f"Response: {response_name(model)}\n\nTerms added sequentially (first to last)\n\n"
    )
    return columns, ["NULL", *labels], [heading]


def _tabulate_differences(models: Sequence[Model], names: Sequence[str]) -> dict[str, Array]:
    left, deviances = np.array([(model.df_residual, model.deviance) for model in models]).T
    changes = (after_blank(values[:-1] - values[1:]) for values in (left, deviances))
    return dict(zip(names, (left, deviances, *changes), strict=True))


def _compare_glms(models: list[Glm], rao: bool) -> tuple[dict[str, Array], list[str], list[str]]:
    columns = _tabulate_differences(models, ("Resid. Df", "Resid. Dev", "Df", "Deviance"))
    if rao:
        columns["Rao"] = after_blank([_compute_score(*pair) for pair in pairwise(models)])
    formulas = list_models([formula_text(model) for model in models])
    return columns, number_rows(len(models)), ["Analysis of Deviance Table\n", formulas]


def _compute_score(first: Glm, second: Glm) -> float:
    """Rao's statistic for the larger model at the smaller's fit, with the sign of the step."""
    growth = first.df_residual - second.df_residual
    small, large = (first, second) if growth > 0 else (second, first)
    if not isinstance(small.problem, Block) or not isinstance(large.problem, Block):
        raise Unsupported("Rao's test between models needs their rows in memory: use drop1")
    linear = linearise_block(small.problem, small.fit.weights_at, small.fit.beta)
    linear = replace(linear, design=large.problem.design)
    return sum_explained(linear, bool(large.terms.intercept)) * (-1 if growth < 0 else 1)


@np.errstate(all="ignore")
def _tabulate_tests(
    test: str | None, scale: Scale, left: Array, deviances: Array, changes: Array
) -> dict[str, Array]:
    """The columns of a test, given each row's residual degrees of freedom and deviance."""
    if test is None:
        return {}
    if test == "Cp":
        return {"Cp": deviances + 2 * scale.dispersion * (scale.rows - left)}
    df = after_blank(-np.diff(left))
    statistics = changes * np.sign(df) / scale.dispersion
    # A larger model that fits worse does not contain the smaller one.
    statistics[(df == 0) | (statistics < 0)] = np.nan
    if test != "F":
        return {"Pr(>Chi)": chisq_tail(statistics, np.abs(df))}
    f = statistics / np.abs(df)
    return {"F": f, "Pr(>F)": f_tail(f, np.abs(df), scale.df)}


@anova.register
def anova_lm(
    object: Lm, *others: Any, scale: float = 0, test: str | bool | None = "F"
) -> pd.DataFrame:
    """Between models, `test` is "F", "Chisq", "Cp" or None, and `scale` a known variance."""
    models = _keep_comparable([object, *(fitted_model(other, "anova") for other in others)])
    if len(models) == 1:
        return _tabulate_squares(object)
    columns = _tabulate_differences(models, ("Res.Df", "RSS", "Df", "Sum of Sq"))
    largest = min(models, key=lambda model: model.df_residual)
    df = largest.df_residual
    against = Scale(scale or (largest.deviance / df if df else np.nan), df, largest.census.rows)
    chosen = match_arg(test, _TESTS[1:], "test") if test else None
    columns |= _tabulate_tests(
        chosen, against, columns["Res.Df"], columns["RSS"], columns["Sum of Sq"]
    )
    formulas = list_models([formula_text(model) for model in models])
    return tests_table(
        columns, number_rows(len(models)), ["Analysis of Variance Table\n", formulas]
    )


def _tabulate_squares(model: Lm) -> pd.DataFrame:
    if is_exact(model):
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    heading = ["Analysis of Variance Table\n", f"Response: {response_name(model)}"]
    return tests_table(*split_squares(model), heading)


@np.errstate(all="ignore")
def split_squares(model: Lm) -> tuple[dict[str, Any], list[str]]:
    """The columns and the rows of the table in which a linear model's terms enter in turn."""
    assign = model.assign[~model.aliased]
    counts = np.bincount(assign, minlength=1)
    shown = np.flatnonzero(counts[1:]) + 1
    df = np.append(counts[shown], model.df_residual)
    squares = np.bincount(assign, effects(model) ** 2, minlength=1)[shown]
    squares = np.append(squares, model.deviance if model.df_residual else 0)
    means = squares / df
    f = np.append(means[:-1] / means[-1], np.nan)
    columns = {"Df": df, "Sum Sq": squares, "Mean Sq": means, "F value": f}
    rows = [*(model.terms.term_labels[term - 1] for term in shown), "Residuals"]
    return columns | {"Pr(>F)": f_tail(f, df, model.df_residual)}, rows
