"""MASS's `dropterm` and `addterm`, and a model with one term changed."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, collected, inform, match_arg, warn
from pyglmr.core.departures import ADDED_TERMS, DROPTERM_CHISQ
from pyglmr.core.vector import Array
from pyglmr.formula.notation import Formula
from pyglmr.formula.terms import update_formula
from pyglmr.printing.numbers import format_number
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.aic import step_criterion
from pyglmr.stats.anova.drop1_add1 import (
    Variants,
    additions,
    deletions,
    given_labels,
    labels_in,
    scope_terms,
    variants_columns,
)
from pyglmr.stats.anova.scopes import addable, droppable
from pyglmr.stats.anova.tables import after_blank, chisq_tail, tests_table
from pyglmr.stats.glm import refit
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.workers import mapped

SIGNS = {-1: "-", 1: "+"}

_RENAMED = {"Pr(>Chi)": "Pr(Chi)", "Pr(>F)": "Pr(F)"}
# Criteria this close, as a share of their size, differ by rounding alone.
_TIE = 1e-12


@mirrors("MASS", "dropterm")
def dropterm(
    object: Any,
    scope: Any = None,
    scale: float = 0,
    test: str = "none",
    k: float = 2,
    sorted: bool = False,
    trace: bool = False,
) -> pd.DataFrame:
    """`drop1` as MASS has it: it can sort by AIC, and estimates theta anew for `glm_nb`."""
    model = fitted_model(object, "dropterm")
    labels = droppable(model.terms) if scope is None else labels_in(model, scope)
    return _table(model, labels, -1, scale, test, k, sorted, trace)


@mirrors("MASS", "addterm")
def addterm(
    object: Any,
    scope: Any = None,
    scale: float = 0,
    test: str = "none",
    k: float = 2,
    sorted: bool = False,
    trace: bool = False,
) -> pd.DataFrame:
    """`add1` as MASS has it: see `dropterm`."""
    model = fitted_model(object, "addterm")
    if scope is None:
        raise PyglmrError('no terms in scope: give the terms to try, as in "~ . + x"')
    if not (labels := given_labels(scope) or addable(model.terms, scope_terms(model, scope))):
        raise PyglmrError("no terms in scope for adding to object: the model has them all")
    return _table(model, labels, 1, scale, test, k, sorted, trace)


def _table(
    model: Model,
    labels: list[str],
    sign: int,
    scale: float,
    test: str,
    k: float,
    by_criterion: bool,
    trace: bool,
) -> pd.DataFrame:
    if estimates_theta(model):
        test = match_arg(test, ("none", "Chisq"), "test")
        columns = refitted_columns(model, labels, sign, k, test, trace, None)
    else:
        test = match_arg(test, ("none", "Chisq", "F"), "test")
        for label in labels if trace and isinstance(model, Glm) else ():
            inform(f"trying {SIGNS[sign]} {label}")
        variants = (deletions if sign < 0 else additions)(model, labels)
        columns = mass_columns(variants, scale, test, k)
    rows = np.arange(len(labels) + 1)
    if by_criterion:
        rows = ranking(columns.get("Cp", columns.get("AIC", rows)))
    title = "Single term deletions" if sign < 0 else "Single term additions"
    heading = [title, "\nModel:", *model.terms.formula.deparsed()]
    return tests_table(
        {name: column[rows] for name, column in columns.items()},
        np.array(["<none>", *labels], object)[rows].tolist(),
        heading + [f"\nscale:  {format_number(scale)} \n"] * (scale > 0),
    )


def mass_columns(variants: Variants, scale: float, test: str, k: float) -> dict[str, Array]:
    """The columns of `drop1` or `add1`, and their warnings, in MASS's words."""
    if isinstance(variants.model, Glm) and variants.rows < variants.model.census.rows:
        if not ADDED_TERMS.active:
            raise PyglmrError(
                "(subscript) logical subscript too long: a term to add has missing values"
            )
        ADDED_TERMS.announce("R fails, as a term to add has missing values; complete rows are used")
    with collected() as said:
        columns = variants_columns(variants, scale, test, k)
    for warning in said:
        warn(re.sub(r" (quasi\w+) ", r" '\1' ", str(warning)))
    if isinstance(variants.model, Glm):
        return {_RENAMED.get(name, name): column for name, column in columns.items()}
    if test == "Chisq" and variants.sign < 0 and not scale:
        if DROPTERM_CHISQ.active:
            DROPTERM_CHISQ.announce("R divides by a scale of zero, and gives p = 0")
        else:
            columns["Pr(>Chi)"] *= 0
    names = _RENAMED | {"F value": "F Value"}
    return {names.get(name, name): column for name, column in columns.items()}


@np.errstate(invalid="ignore")
def ranking(values: Array) -> Array:
    """Positions from the lowest value up. Ties keep their order, and missing values come last."""
    order = np.argsort(values, kind="stable")
    ordered = values[order]
    tied = np.diff(ordered) <= _TIE * np.abs(ordered[:-1])
    return order[np.lexsort((order, np.r_[0, np.cumsum(~tied)]))]


def estimates_theta(model: Model) -> bool:
    return model.r_class[0] == "negbin"


def changed(model: Model, sign: int, label: str) -> Any:
    """The model's call, made again without a term or with one more, on the same rows."""
    terms = model.terms
    if sign < 0:
        formula = terms.keeping(other for other in terms.term_labels if other != label)
    else:
        formula = update_formula(terms.formula, Formula(f"~ . + ({label})"))
    new = refit(model, formula)
    if new.census.used != model.census.used:
        fewer, more = (new, model) if new.census.used < model.census.used else (model, new)
        holes = [
            held.name
            for held in fewer.frame.held.values()
            if held.name not in more.terms.names and held.vector.missing.any()
        ]
        raise PyglmrError(
            "number of rows in use has changed: remove missing values? "
            f"'{', '.join(holes) or label}' has some, so the step '{SIGNS[sign]} {label}' goes "
            f"from {model.census.used} rows to {new.census.used}. Fit on na_omit(data) first"
        )
    return new


def refitted_columns(
    model: Model, labels: list[str], sign: int, k: float, test: str, trace: bool, n_jobs: int | None
) -> dict[str, Array]:
    """The table of a model whose variants each need the whole call made again."""
    for label in labels if trace else ():
        inform(f"trying {SIGNS[sign]} {label}")
    rows = mapped(partial(_refitted, model, sign, k), labels, n_jobs)
    ranks, values = np.array([(model.rank, step_criterion(model, 0, k)), *rows]).T
    columns = {"Df": after_blank(sign * (ranks[1:] - ranks[0])), "AIC": values}
    if test != "none":
        misfits = values - k * ranks
        columns["LRT"] = after_blank(sign * (misfits[0] - misfits[1:]))
        columns["Pr(Chi)"] = chisq_tail(columns["LRT"], columns["Df"])
    return columns


def _refitted(model: Model, sign: int, k: float, label: str) -> tuple[int, float]:
    other = changed(model, sign, label)
    return other.rank, step_criterion(other, 0, k)
