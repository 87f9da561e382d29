"""MASS's `dropterm` and `addterm`."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, collect_warnings, inform, match_arg, warn
from pyglmr.core.departures import ADDED_TERMS, DROPTERM_CHISQ
from pyglmr.core.vector import Array
from pyglmr.stats.anova.drop1_add1 import (
    Variants,
    additions,
    build_heading,
    deletions,
    given_labels,
    labels_in,
    scope_terms,
    variants_columns,
)
from pyglmr.stats.anova.refitted_terms import SIGNS, ranking, refitted_columns
from pyglmr.stats.anova.scopes import addable, droppable
from pyglmr.stats.anova.tables import tests_table
from pyglmr.stats.generics import FittedModel, require_model
from pyglmr.stats.model.classes import Glm, Model

_RENAMED = {"Pr(>Chi)": "Pr(Chi)", "Pr(>F)": "Pr(F)"}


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
    model = require_model(object, "dropterm")
    labels = droppable(model.terms) if scope is None else labels_in(model, scope)
    return _build_table(model, labels, -1, scale, test, k, sorted, trace)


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
    model = require_model(object, "addterm")
    if scope is None:
        raise PyglmrError('no terms in scope: give the terms to try, as in "~ . + x"')
    if not (labels := given_labels(scope) or addable(model.terms, scope_terms(model, scope))):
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
        variants = (deletions if sign < 0 else additions)(model, labels)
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
