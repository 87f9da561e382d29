"""The columns that a step's candidates choose from."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pyglmr.core.vector import Mask
from pyglmr.fitting.safeguards import Outcome
from pyglmr.formula.terms import Terms
from pyglmr.stats.anova.refits import Refits
from pyglmr.stats.anova.scopes import Term, term_sets
from pyglmr.stats.model.classes import Model


class Columns(NamedTuple):
    refits: Refits
    # The current model's columns, its fit on them, and the columns of each term that is tried.
    own: Mask
    outcome: Outcome
    terms: Mask


def for_dropping(model: Model, labels: list[str]) -> Columns:
    refits = Refits.of(model)
    terms = np.array([refits.columns_of(label) for label in labels])
    return Columns(refits, np.ones(model.problem.width, bool), model.outcome, terms)


class Widener:
    """Builds the design of a model with every term that it could take, and keeps it.

    Where there is an intercept and every term has its margins, a term's columns do not depend on
    the other terms, so one design serves until a term is tried that it lacks.
    """

    def __init__(self) -> None:
        self._kept: Refits | None = None

    def for_adding(self, model: Model, labels: list[str], upper: Terms) -> Columns:
        present, wanted = term_sets(model.terms), set(labels)
        tried = [term for term, label in term_sets(upper).items() if label in wanted]
        stable = model.terms.intercept and all(_has_margins(t, present) for t in [*present, *tried])
        if stable and self._serves(model, tried):
            return self._selected(model, tried)
        refits = Refits.widened(model, labels)
        if stable and refits.census.rows == model.census.rows:
            self._kept = refits
            if self._serves(model, tried):
                return self._selected(model, tried)
        own = refits.columns_in(model.terms)
        refits.announce([outcome := refits.fit(own)])
        return Columns(refits, own, outcome, np.array([refits.columns_of(x) for x in labels]))

    def _serves(self, model: Model, tried: list[Term]) -> bool:
        # R starts the model itself afresh here, which is another fit if the caller gave a start.
        started = {"start", "etastart", "mustart"}.intersection(model.call.given)
        if self._kept is None or started or model.has_extra_parameters:
            return False
        held = term_sets(self._kept.terms)
        # `b:a` has the columns of `a:b` in another order.
        return set(model.terms.term_labels) <= set(held.values()) and held.keys() >= set(tried)

    def _selected(self, model: Model, tried: list[Term]) -> Columns:
        assert self._kept is not None
        kept = self._kept
        numbers = {term: number for number, term in enumerate(term_sets(kept.terms), 1)}
        order = np.array([0, *(numbers[term] for term in [*term_sets(model.terms), *tried])])
        places, columns = np.nonzero(kept.assign == order[:, None])
        problem, assign = kept.problem.select(columns), kept.assign[columns]
        refits = replace(kept, model=model, assign=assign, problem=problem)
        refits.announce([Outcome(model.fit, model.outcome.warnings)])
        own = places < len(order) - len(tried)
        return Columns(refits, own, model.outcome, assign == order[-len(tried) :, None])


def _has_margins(term: Term, present: dict[Term, str]) -> bool:
    return len(term) == 1 or all(
        frozenset(margin) in present for margin in combinations(term, len(term) - 1)
    )
