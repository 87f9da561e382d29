"""MASS's `dropterm` and `addterm`."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import FormulaLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, collect_warnings, inform, match_arg, warn
from pyglmr.core.departures import ADDED_TERMS, DROPTERM_CHISQ
from pyglmr.core.vector import Array
from pyglmr.stats.anova.drop1_add1 import (
    Variants,
    build_heading,
    fit_additions,
    fit_deletions,
    given_labels,
    labels_in,
    scope_terms,
    variants_columns,
)
from pyglmr.stats.anova.refitted_terms import SIGNS, ranking, refitted_columns
from pyglmr.stats.anova.scopes import find_addable, find_droppable
from pyglmr.stats.anova.tables import tests_table
from pyglmr.stats.generics import FittedModel, ModelLike, require_model
from pyglmr.stats.model.classes import Glm, Model

_RENAMED = {"Pr(>Chi)": "Pr(Chi)", "Pr(>F)": "Pr(F)"}


@mirrors("MASS", "dropterm")
def dropterm(
    object: ModelLike,
    scope: FormulaLike | VectorLike = None,
    scale: float = 0,
    test: str = "none",
    k: float = 2,
    sorted: bool = False,
    trace: bool = False,
) -> pd.DataFrame:
    """Fit the model without each of its terms, with MASS's table.

    Unlike `drop1`, it estimates the theta of a `glm_nb` again for each term.

    Parameters
    ----------
    object
        A fitted model of any kind.
    scope
        The terms to try, as a formula or as labels. By default, those that no other term contains.
    scale
        A known dispersion. For a linear model, it replaces the AIC by Mallows' Cp.
    test
        "none", "Chisq", or "F" for a glm or a linear model.
    k
        The penalty for each degree of freedom: 2 for the AIC, and log(n) for the BIC.
    sorted
        Whether to sort the rows by the criterion.
    trace
        Whether to name each term as it is tried.

    Returns
    -------
    DataFrame
        A row `<none>` for the model, and one for each term.

    Examples
    --------
    >>> m = r.glm("low ~ age + smoke", "binomial", r.data("birthwt"))
    >>> r.dropterm(m, sorted=True)["AIC"].round(2).to_dict()
    {'<none>': 233.28, 'age': 233.8, 'smoke': 235.91}
    """
    model = require_model(object, "dropterm")
    labels = find_droppable(model.terms) if scope is None else labels_in(model, scope)
    return _build_table(model, labels, -1, scale, test, k, sorted, trace)


@mirrors("MASS", "addterm")
def addterm(
    object: ModelLike,
    scope: FormulaLike | VectorLike = None,
    scale: float = 0,
    test: str = "none",
    k: float = 2,
    sorted: bool = False,
    trace: bool = False,
) -> pd.DataFrame:
    """Fit the model with each of some further terms, with MASS's table.

    Unlike `add1`, it estimates the theta of a `glm_nb` again for each term.

    Parameters
    ----------
    object
        A fitted model of any kind.
    scope
        The terms to try, as labels or as a formula such as "~ . + x". Of a formula's terms, only
        those whose margins are in the model are tried.
    scale
        A known dispersion. For a linear model, it replaces the AIC by Mallows' Cp.
    test
        "none", "Chisq", or "F" for a glm or a linear model.
    k
        The penalty for each degree of freedom: 2 for the AIC, and log(n) for the BIC.
    sorted
        Whether to sort the rows by the criterion.
    trace
        Whether to name each term as it is tried.

    Returns
    -------
    DataFrame
        A row `<none>` for the model, and one for each term.

    Examples
    --------
    >>> m = r.glm("low ~ age + smoke", "binomial", r.data("birthwt"))
    >>> r.addterm(m, "~ . + lwt + ht", sorted=True)["AIC"].round(2).to_dict()
    {'lwt': 230.88, 'ht': 231.28, '<none>': 233.28}
    """
    model = require_model(object, "addterm")
    if scope is None:
        raise PyglmrError('no terms in scope: give the terms to try, as in "~ . + x"')
    if not (labels := given_labels(scope) or find_addable(model.terms, scope_terms(model, scope))):
        raise PyglmrError("no terms in scope for adding to object: the model has them all")
    return _build_table(model, labels, 1, scale, test, k, sorted, trace)


def _build_table(
    model: FittedModel,
    labels: list[str],
    sign: int,
    scale: float,
    test: str,
    k: float,
    by_criterion: bool,
    trace: bool,
) -> pd.DataFrame:
    if model.has_extra_parameters or not isinstance(model, Model):
        test = match_arg(test, ("none", "Chisq"), "test")
        columns = rename_columns(refitted_columns(model, labels, sign, k, test, trace, None))
    else:
        test = match_arg(test, ("none", "Chisq", "F"), "test")
        if trace and isinstance(model, Glm):
            for label in labels:
                inform(f"trying {SIGNS[sign]} {label}")
        variants = (fit_deletions if sign < 0 else fit_additions)(model, labels)
        columns = mass_columns(variants, scale, test, k)
    rows = np.arange(len(labels) + 1)
    if by_criterion:
        rows = ranking(columns.get("Cp", columns.get("AIC", rows)))
    return tests_table(
        {name: column[rows] for name, column in columns.items()},
        np.array(["<none>", *labels], object)[rows].tolist(),
        build_heading(model, sign, scale),
    )


def rename_columns(columns: dict[str, Array]) -> dict[str, Array]:
    return {_RENAMED.get(name, name): column for name, column in columns.items()}


def mass_columns(variants: Variants, scale: float, test: str, k: float) -> dict[str, Array]:
    """The columns of `drop1` or `add1`, and their warnings, in MASS's words."""
    if isinstance(variants.model, Glm) and variants.rows < variants.model.census.rows:
        if not ADDED_TERMS.active:
            raise PyglmrError(
                "(subscript) logical subscript too long: a term to add has missing values"
            )
        ADDED_TERMS.announce("R fails, as a term to add has missing values; complete rows are used")
    with collect_warnings() as said:
        columns = variants_columns(variants, scale, test, k)
    for warning in said:
        warn(re.sub(r" (quasi\w+) ", r" '\1' ", str(warning)))
    if isinstance(variants.model, Glm):
        return rename_columns(columns)
    if test == "Chisq" and variants.sign < 0 and not scale:
        if DROPTERM_CHISQ.active:
            DROPTERM_CHISQ.announce("R divides by a scale of zero, and gives p = 0")
        else:
            columns["Pr(>Chi)"] *= 0
    names = _RENAMED | {"F value": "F Value"}
    return {names.get(name, name): column for name, column in columns.items()}
