"""A model fitted again on some columns of one shared design."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from pyglmr.core.conditions import Unsupported, warn
from pyglmr.core.departures import ADDED_TERMS
from pyglmr.core.vector import Array, Mask
from pyglmr.fitting import rowwise
from pyglmr.fitting.families import gaussian
from pyglmr.fitting.irls import Fit, irls
from pyglmr.fitting.likelihood import Census
from pyglmr.fitting.problem import Block, Problem
from pyglmr.fitting.response import are_fractional, fractional_counts
from pyglmr.fitting.safeguards import Outcome, guarded_fit
from pyglmr.fitting.threads import map_on_threads
from pyglmr.formula.design import Design
from pyglmr.formula.notation import Formula
from pyglmr.formula.scope import Scope
from pyglmr.formula.terms import Terms, expand, update_formula
from pyglmr.stats.anova.scopes import term_sets
from pyglmr.stats.anova.shared_design import make_self_sufficient
from pyglmr.stats.glm import LM_CONTROL, build_problem, count_used_rows, read_control
from pyglmr.stats.model.classes import Glm, Model

T = TypeVar("T")
R = TypeVar("R")

_GAUSSIAN = gaussian()
_ONE_SOLVE = replace(LM_CONTROL, maxit=1)
# Below this many products for X'WX, a fit holds Python's lock too long for threads to help.
_WORK_FOR_THREADS = 3_000_000


@dataclass(eq=False)
class Refits:
    """The rows and columns that a model's variants share, and how R would fit each."""

    model: Model
    terms: Terms
    # Each column's term, from 1.
    assign: Array
    problem: Problem
    census: Census
    # Whether a variant is a plain least-squares fit.
    linear: bool

    @classmethod
    def of(cls, model: Model) -> Refits:
        """For variants with fewer terms."""
        require_likelihood_fit(model)
        problem = model.problem.transformed(_prepare_refit)
        return cls(
            model, model.terms, model.assign, problem, model.census, not isinstance(model, Glm)
        )

    @classmethod
    def quadratic(cls, model: Model) -> Refits:
        """For Wald's tests: a variant's deviance is the statistic of the columns that it lacks."""
        whole = cls(model, model.terms, model.assign, model.problem, model.census, True)
        return whole.compressed(model.fit)

    @classmethod
    def widened(cls, model: Model, labels: Sequence[str]) -> Refits:
        """For variants with more terms, on the rows where all their variables are known."""
        require_likelihood_fit(model)
        added = " + ".join(f"({label})" for label in labels)
        formula = update_formula(model.terms.formula, Formula(f"~ . + {added}"))
        call = model.changed_call(formula=formula)
        frame, layout, problem = build_problem(call, Scope(call.remembered), model.family)
        if ADDED_TERMS.active:
            whole = make_self_sufficient(layout, frame.terms, model)
            if whole is not layout and not isinstance(problem, Block):
                raise Unsupported("on a Dask frame, add these terms one at a time, with update")
            if whole is not layout or set(model.terms.term_labels) - set(frame.terms.term_labels):
                ADDED_TERMS.announce("the terms tried do not change how the others are coded")
            if whole is not layout and isinstance(problem, Block):
                layout, problem = whole, replace(problem, design=whole.design(frame))
        problem = problem.transformed(_prepare_refit)
        linear = not isinstance(model, Glm)
        return cls(model, frame.terms, layout.assign, problem, count_used_rows(problem), linear)

    @cached_property
    def _numbers(self) -> dict[Any, int]:
        """Each term's number, by its label and by its set of variables."""
        numbered = enumerate(term_sets(self.terms).items(), 1)
        return {key: number for number, keys in numbered for key in keys}

    def columns_of(self, label: str) -> Mask:
        """The columns of a term, in whichever order its label names the variables."""
        if label in self._numbers:
            return self.assign == self._numbers[label]
        (term,) = term_sets(expand(Formula(f"~{label}")))
        return self.assign == self._numbers[term]

    def columns_in(self, terms: Terms) -> Mask:
        """The intercept and the columns of all these terms."""
        # R looks for labels, and so misses an `a:b` that the shared design calls `b:a`.
        keys = term_sets(terms) if ADDED_TERMS.active else terms.term_labels
        chosen = np.zeros(len(self.terms.terms) + 1, bool)
        chosen[[0, *(self._numbers.get(key, 0) for key in keys)]] = True
        return chosen[self.assign]

    def fit(self, columns: Mask) -> Outcome:
        """The fit on these columns, from R's starting values. It gives no warning yet."""
        part = self.problem.select(np.flatnonzero(columns))
        if self.linear:
            return Outcome(irls(part, _ONE_SOLVE), [])
        return self.guarded(part, bool(self.terms.intercept and columns[0]))

    def guarded(self, problem: Problem, intercept: bool) -> Outcome:
        """A glm's fit of another problem on the same rows, under the model's own control."""
        return guarded_fit(problem, self.census.used, intercept, self._control)

    @cached_property
    def _control(self) -> Any:
        return read_control(self.model.call.spec)

    def fits(self, choices: Sequence[Mask]) -> list[Fit]:
        """The fit on each choice of columns, with the warnings of them all."""
        outcomes = self.each(self.fit, choices)
        self.announce(outcomes)
        return [outcome.fit for outcome in outcomes]

    def each(self, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """`map`, on several threads where they pay."""
        heavy = not self.linear and self.census.rows * self.problem.width**2 > _WORK_FOR_THREADS
        threaded = heavy and isinstance(self.problem, Block) and not self.model.settings.trace
        return list(map_on_threads(function, items) if threaded else map(function, items))

    def announce(self, outcomes: Iterable[Outcome]) -> None:
        """R's warnings for each fit; a departure from R is told once."""
        told = set()
        for outcome in outcomes:
            for warning in (*self._complaints, *outcome.warnings):
                warn(warning)
            if outcome.departure and outcome.departure not in told:
                told.add(outcome.departure)
                outcome.departure.announce(f"in a refit of the model, {outcome.detail}")

    @cached_property
    def _complaints(self) -> list[str]:
        """What R says of the response at every fit."""
        return [] if self.linear else next(filter(None, self.problem.map(_response_warnings)), [])

    def score(
        self, small: Mask, fit: Fit, large: Mask | None, centred: bool, offset: bool = False
    ) -> float:
        """Rao's statistic for the columns `large` (None for all), at a fit on `small`.

        With `offset`, the regression of the working residuals has the model's offset.
        """
        weights_at, beta = (_widen_block(held, small) for held in (fit.weights_at, fit.beta))
        linear = self.problem.transformed(linearise_block, weights_at, beta, offset)
        return sum_explained(
            linear if large is None else linear.select(np.flatnonzero(large)), centred
        )

    def compressed(self, fit: Fit) -> Refits:
        """For least squares: as many rows as `fit`, on all columns, has rank.

        Any choice of columns leaves on them what it leaves on the data, less `fit`'s deviance.
        """
        factor = fit.cholesky
        rows = np.zeros((factor.rank, self.problem.width))
        rows[:, slice(None) if factor.kept is None else factor.kept] = factor.root
        if factor.kept is not None and factor.aliases is not None:
            rows[:, ~factor.kept] = factor.root @ factor.aliases
        problem = Block(Design(rows.T.copy()), _GAUSSIAN, rows @ fit.beta)
        return replace(self, problem=problem, linear=True)


def is_firth(model: object) -> bool:
    return isinstance(model, Glm) and "firth".startswith(model.method)


def require_likelihood_fit(model: object) -> None:
    if is_firth(model):
        raise Unsupported(
            'this needs maximum likelihood, and the model has method="firth": drop1, anova and '
            "confint use its penalised likelihood"
        )


def effects(model: Model) -> Array:
    """For least squares: the root of what each column that is kept adds to those before it."""
    return model.fit.cholesky.root @ model.fit.beta[~model.aliased]


def is_exact(model: Model) -> bool:
    """Whether a linear model leaves nothing but rounding."""
    fitted = effects(model)
    return bool(model.deviance < 1e-10 * (fitted @ fitted))


def _prepare_refit(block: Block) -> Block:
    """R refits proportions and weights, and forgets the caller's starting values."""
    return replace(block, trials=None, eta_start=None)


def _response_warnings(block: Block) -> list[str]:
    if block.family.family == "binomial" and not (block.binary and block.weights is None):
        grouped = block.trials is not None
        successes = block.y * (block.trials if grouped else rowwise.prior_weights(block))
        if are_fractional(successes):
            return [f"non-integer {'counts' if grouped else '#successes'} in a binomial glm!"]
    return fractional_counts(block)


def _widen_block(beta: Array | None, columns: Mask) -> Array | None:
    if beta is None:
        return None
    whole = np.zeros(len(columns))
    whole[columns] = beta
    return whole


def linearise_block(
    block: Block, weights_at: Array | None, beta: Array, offset: bool = False
) -> Block:
    """The working residuals, as a response to regress with the last iteration's weights."""
    residuals = rowwise.working_residuals(block, beta)
    weights = rowwise.working_weights(block, weights_at)
    return Block(block.design, _GAUSSIAN, residuals, weights, block.offset if offset else None)


def sum_explained(linear: Problem, centred: bool) -> float:
    """The sum of squares that a regression explains, about the mean or about zero."""
    squares, total, weight = linear.total(_sum_moments)
    value = float(squares - centred * total**2 / weight - irls(linear, _ONE_SOLVE).deviance)
    # Rounding may take a true zero below zero, where it would have no p-value.
    return 0.0 if -1e-13 * squares < value < 0 else value


def _sum_moments(block: Block) -> Array:
    weights = rowwise.prior_weights(block)
    return np.array([weights @ block.y**2, weights @ block.y, weights.sum()])
