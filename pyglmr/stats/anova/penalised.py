"""Penalised likelihood-ratio tests and profile intervals, for `glm(method="firth")`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.vector import Array, Mask
from pyglmr.fitting.penalised_likelihood import PenalisedLikelihood
from pyglmr.fitting.problem import Block
from pyglmr.fitting.rowwise import prior_weights
from pyglmr.stats.anova.refits import is_firth
from pyglmr.stats.anova.tables import (
    after_blank,
    chisq_tail,
    formula_text,
    list_models,
    number_rows,
    response_name,
    tests_table,
)
from pyglmr.stats.model.classes import Model

_TITLE = "Penalized likelihood ratio tests\n"


class _Penalised:
    """A model's own penalised likelihood, on its columns that are not aliased."""

    def __init__(self, model: Model) -> None:
        if not isinstance(block := model.problem, Block):
            raise Unsupported('the tests and profiles of method="firth" need data in memory')
        self.kept = ~model.aliased
        x, offset = block.design.expanded().T[self.kept], block.offset
        rows = (block.y, np.broadcast_to(prior_weights(block), len(block.y)))
        self.likelihood = PenalisedLikelihood(
            x, *rows, 0.0 if offset is None else offset, block.family.is_binomial
        )
        self.top = self.likelihood.maximise(model.fit.beta[self.kept], np.ones(len(x), bool))

    def restrict(self, columns: Mask) -> tuple[int, float]:
        """The degrees of freedom and the statistic of holding all other coefficients at zero."""
        free = columns[self.kept]
        if free.all():
            return 0, 0.0
        restricted = self.likelihood.maximise_widely(self.top.beta * free, free)
        return int((~free).sum()), 2 * (self.top.value - restricted.value)


def find_penalised_bounds(model: Model, positions: Array, roots: Array) -> Array:
    """Each coefficient's limits, which are NaN for one that is aliased."""
    fit, bounds = _Penalised(model), np.full((len(positions), len(roots)), np.nan)
    for row in np.flatnonzero(fit.kept[positions]):
        j = int(fit.kept[: positions[row]].sum())
        bounds[row] = [fit.likelihood.find_bound(fit.top, j, root) for root in roots]
    return bounds


def _tabulate(tests: Array, rows: Sequence[str], heading: list[str]) -> pd.DataFrame:
    df, statistics = map(after_blank, np.reshape(tests, (-1, 2)).T)
    columns = {"Df": df, "LRT": statistics, "Pr(>Chi)": chisq_tail(np.abs(statistics), np.abs(df))}
    return tests_table(columns, rows, [_TITLE, *heading])


def require_ratio_test(test: object, dispersion: float | None) -> None:
    if dispersion or test not in (None, "none", "Chisq", "LRT"):
        raise Unsupported('method="firth" has likelihood-ratio tests only, with no dispersion')


def drop_penalised(model: Model, labels: Sequence[str]) -> pd.DataFrame:
    """The test of each term, with all the others in the model."""
    if model.aliased.any():
        raise Unsupported('drop1 with method="firth" and aliased coefficients: drop them first')
    fit, numbers = _Penalised(model), [model.terms.term_labels.index(one) + 1 for one in labels]
    tests = np.array([fit.restrict(model.assign != number) for number in numbers])
    return _tabulate(tests, ["<none>", *labels], [f"Model: {formula_text(model)}"])


def compare_penalised(models: Sequence[Model]) -> pd.DataFrame:
    """One model's terms in turn, or each model against the one before, under one penalty."""
    if not all(map(is_firth, models)):
        raise PyglmrError('fit all the models with method="firth", or none of them')
    largest = max(models, key=lambda model: model.rank)
    if len(models) == 1:
        labels = largest.terms.term_labels
        choices = [largest.assign <= number for number in range(len(labels) + 1)]
        rows, heading = ["NULL", *labels], f"Response: {response_name(largest)}"
        heading += "\n\nTerms added sequentially (first to last)\n"
    else:
        choices = [_find_columns(model, largest) for model in models]
        rows, heading = number_rows(len(models)), list_models(list(map(formula_text, models)))
        if any((a & ~b).any() and (b & ~a).any() for a, b in pairwise(choices)):
            raise PyglmrError("each model must be nested in the next, or the next in it")
    fit = _Penalised(largest)
    return _tabulate(-np.diff([fit.restrict(one) for one in choices], axis=0), rows, [heading])


def _find_columns(model: Model, largest: Model) -> Mask:
    """Which columns of the largest model make up this one."""
    places = largest.column_names.get_indexer(model.column_names[~model.aliased])
    whole, own = (one.layout.design(one.frame).expanded() for one in (largest, model))
    is_part = (places >= 0).all() and np.array_equal(whole[:, places], own[:, ~model.aliased])
    if not is_part or not np.all(model.offset == largest.offset):
        raise PyglmrError("the columns of each model must be some of those of the largest")
    return np.isin(np.arange(whole.shape[1]), places)
