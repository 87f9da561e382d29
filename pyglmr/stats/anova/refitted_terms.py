"""A model with one term less or more, by making its whole call again: this suits any model."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from pyglmr.core.conditions import PyglmrError, inform
from pyglmr.core.vector import Array
from pyglmr.formula.data import Table
from pyglmr.formula.notation import Formula
from pyglmr.formula.terms import update_formula
from pyglmr.stats.anova.tables import after_blank, chisq_tail
from pyglmr.stats.generics import FittedModel
from pyglmr.stats.workers import map_on_workers

SIGNS = {-1: "-", 1: "+"}
# Criteria this close, as a share of their size, differ by rounding alone.
_TIE = 1e-12


@np.errstate(invalid="ignore")
def ranking(values: Array) -> Array:
    """Positions from the lowest value up. Ties keep their order, and missing values come last."""
    order = np.argsort(values, kind="stable")
    ordered = values[order]
    tied = np.diff(ordered) <= _TIE * np.abs(ordered[:-1])
    return order[np.lexsort((order, np.r_[0, np.cumsum(~tied)]))]


def refit_with_change(model: FittedModel, sign: int, label: str) -> FittedModel:
    """The model's call, made again without a term or with one more, on the same rows."""
    terms = model.terms
    if sign < 0:
        formula = terms.keeping(other for other in terms.term_labels if other != label)
    else:
        formula = update_formula(terms.formula, Formula(f"~ . + ({label})"))
    new = model.refit(formula)
    if new.observation_count != model.observation_count:
        fewer, more = (
            (new, model) if new.observation_count < model.observation_count else (model, new)
        )
        holes = [
            held.name
            for held in fewer.frame.held.values()
            if held.name not in more.terms.names and held.vector.missing.any()
        ]
        raise PyglmrError(
            "number of rows in use has changed: remove missing values? "
            f"'{', '.join(holes) or label}' has some, so the step '{SIGNS[sign]} {label}' goes "
            f"from {model.observation_count:.12g} rows to {new.observation_count:.12g}. "
            "Fit on na_omit(data) first"
        )
    return new


def refitted_columns(
    model: FittedModel,
    labels: list[str],
    sign: int,
    k: float,
    test: str,
    trace: bool,
    n_jobs: int | None,
) -> dict[str, Array]:
    """The table of a model whose variants each need the whole call made again."""
    if trace:
        for label in labels:
            inform(f"trying {SIGNS[sign]} {label}")
    rows = map_on_workers(partial(_score_change, model, model.frame.table, sign, k), labels, n_jobs)
    ranks, values = np.array([(model.step_df, model.step_criterion(0, k)), *rows]).T
    columns = {"Df": after_blank(sign * (ranks[1:] - ranks[0])), "AIC": values}
    if test != "none":
        misfits = values - k * ranks
        columns["LRT"] = after_blank(sign * (misfits[0] - misfits[1:]))
        columns["Pr(>Chi)"] = chisq_tail(columns["LRT"], columns["Df"])
    return columns


def _score_change(
    model: FittedModel, table: Table, sign: int, k: float, label: str
) -> tuple[float, float]:
    # A model reaches another process without its unused columns, which a term to add may need.
    model = model.with_attributes(frame=replace(model.frame, table=table))
    other = refit_with_change(model, sign, label)
    return other.step_df, other.step_criterion(0, k)
