"""One step of the search: which term to drop or to add."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import Array, Mask
from pyglmr.formula.terms import Terms
from pyglmr.printing.console import show
from pyglmr.stats.anova.drop1_add1 import Variants, criteria, variants_columns
from pyglmr.stats.anova.refitted_terms import SIGNS, ranking, refitted_columns
from pyglmr.stats.anova.scopes import find_addable, find_droppable, term_sets
from pyglmr.stats.anova.tables import tests_table
from pyglmr.stats.generics import FittedModel
from pyglmr.stats.model.classes import Model
from pyglmr.stats.step.candidates import MARGIN, Candidates
from pyglmr.stats.step.designs import Widener, for_dropping


class Move(NamedTuple):
    sign: int
    label: str

    def __str__(self) -> str:
        return f"{SIGNS[self.sign]} {self.label}"


@dataclass
class Mover:
    """The rules of R's `step`, and what the search's earlier steps proved."""

    # The function's name in R, and the class of its path.
    function: ClassVar[str] = "step"
    path_class: ClassVar[str] = "data.frame"
    glm_tests: ClassVar[tuple[str, ...]] = ("none", "Chisq", "F", "LRT")

    lower: Terms | None
    upper: Terms | None
    signs: tuple[int, ...]
    scale: float
    k: float
    test: str
    trace: int
    n_jobs: int | None
    _widener: Widener = field(default_factory=Widener)
    _last: dict[int, Candidates] = field(default_factory=dict)

    def best(self, model: FittedModel) -> Move | None:
        """The change that lowers the criterion most, if any does."""
        scopes = {-1: find_droppable(model.terms, self.lower)}
        scopes[1] = _list_addable(model.terms, self.upper) if self.upper else []
        scopes = {sign: scopes[sign] for sign in self.signs if scopes[sign]}
        if not isinstance(model, Model) or self.needs_whole_refits(model):
            return self.choose_by_refitting(model, scopes)
        sides = []
        for sign, labels in scopes.items():
            self.announce_candidates(model, labels, sign)
            sides.append(side := self._build_candidates(model, labels, sign))
            if self.trace or side.is_small or not side.is_regular:
                side.settle(~side.known)
            if sign < 0 and model.rank < model.problem.width:
                variants = side.variants if side.known.all() else side.foreseen()
                if move := self._drop_idle(labels, variants.df, self._criteria(variants)):
                    return move
        if not sides:
            return None
        self._settle_contenders(sides)
        for side in sides:
            side.announce_shortcuts(shown=bool(self.trace))
        # An unknown candidate stands at its bound, which is behind the winner.
        return self._choose_move(scopes, [self.tabulate(side.variants) for side in sides])

    def needs_whole_refits(self, model: Model) -> bool:
        """Whether each candidate takes the model's call again, and not just other columns."""
        return False

    def announce_candidates(self, model: Model, labels: list[str], sign: int) -> None:
        """R's `step` says nothing before it tries them."""

    def tabulate(self, variants: Variants) -> dict[str, Array]:
        return variants_columns(variants, self.scale, self.test, self.k)

    def tabulate_refits(self, model: FittedModel, labels: list[str], sign: int) -> dict[str, Array]:
        return refitted_columns(model, labels, sign, self.k, self.test, False, self.n_jobs)

    def find_idle(self, df: Array, values: Array) -> Mask:
        """Which terms add nothing to the rank. The model comes first in both arguments."""
        return df[1:] == 0

    def count_changes(self, df: Array) -> Array:
        """The column `Df` of the path, from the residual degrees of freedom along it."""
        return np.diff(df)

    def _build_candidates(self, model: Model, labels: list[str], sign: int) -> Candidates:
        if sign > 0 and self.upper:
            columns = self._widener.for_adding(model, labels, self.upper)
        else:
            columns = for_dropping(model, labels)
        side = Candidates(labels, sign, columns, self.n_jobs)
        if sign in self._last:
            side.inherit(self._last[sign])
        self._last[sign] = side
        return side

    def _criteria(self, variants: Variants) -> Array:
        return criteria(variants, self.scale, self.k)

    def _drop_idle(self, labels: list[str], df: Array, values: Array) -> Move | None:
        """The last term that adds nothing to the rank leaves before any other is considered."""
        idle = self.find_idle(df, values)
        return Move(-1, labels[np.flatnonzero(idle)[-1]]) if idle.any() else None

    def _settle_contenders(self, sides: list[Candidates]) -> None:
        """Leave unknown only the candidates whose bound is above the best criterion."""
        if unsettled := [side for side in sides if not side.known.all()]:
            guesses = [self._standings(side.foreseen()) for side in unsettled]
            side, guess = min(zip(unsettled, guesses, strict=True), key=lambda pair: pair[1].min())
            if guess.min() < 0:
                side.settle(guess == guess.min())
            for side in unsettled:
                for damped in (False, True):
                    side.seek_bounds(self._contenders(side, sides), damped)
                side.settle(self._contenders(side, sides))
        # A close call is decided on R's own iterations.
        close = [self._contenders(side, sides) for side in sides]
        if sum(map(np.count_nonzero, close)) + (self._lowest(sides) == 0) > 1:
            for side, wanted in zip(sides, close, strict=True):
                side.settle(wanted, from_start=True)

    def _standings(self, variants: Variants, error: float = 0) -> Array:
        """How far each candidate's criterion is above the model's, were its deviance off by a
        share `error`; infinite for one that is out of the running.
        """
        deviances = variants.deviances * (1 + error)
        deviances[0] = variants.deviances[0]
        values = self._criteria(replace(variants, deviances=deviances))
        standings = values[1:] - values[0]
        return np.where(np.isnan(standings) | (variants.df[1:] == 0), np.inf, standings)

    def _lowest(self, sides: list[Candidates]) -> float:
        """A standing that the model or some candidate is sure to reach."""
        return min(self._standings(s.variants, MARGIN).min(where=s.known, initial=0) for s in sides)

    def _contenders(self, side: Candidates, sides: list[Candidates]) -> Mask:
        return self._standings(side.variants, -MARGIN) <= self._lowest(sides)

    def choose_by_refitting(self, model: FittedModel, scopes: dict[int, list[str]]) -> Move | None:
        tables = []
        for sign, labels in scopes.items():
            table = self.tabulate_refits(model, labels, sign)
            if sign < 0 and (move := self._drop_idle(labels, table["Df"], table["AIC"])):
                return move
            tables.append(table)
        return self._choose_move(scopes, tables) if tables else None

    def _choose_move(
        self, scopes: dict[int, list[str]], tables: list[dict[str, Array]]
    ) -> Move | None:
        moves = [None, *(Move(sign, label) for sign in scopes for label in scopes[sign])]
        table = {
            name: np.concatenate([first, *(other[name][1:] for other in tables[1:])])
            for name, first in tables[0].items()
        }
        rows = np.flatnonzero(table["Df"] != 0)
        rows = rows[ranking(table["Cp" if "Cp" in table else "AIC"][rows])]
        if self.trace:
            show(_build_trace_table(table, [str(move or "<none>") for move in moves], rows))
        return moves[rows[0]]


def _list_addable(current: Terms, upper: Terms) -> list[str]:
    """In a search R names the terms that the scope lacks, which it does not in `add1`."""
    allowed = term_sets(upper)
    if strays := [label for term, label in term_sets(current).items() if term not in allowed]:
        listed = ", ".join(f"‘{label}’" for label in strays)
        raise PyglmrError(
            f"upper scope has term{'s' * (len(strays) > 1)} {listed} not included in model: "
            "write the scope as '~ . + ...' to keep the model's terms"
        )
    return find_addable(current, upper)


def _build_trace_table(table: dict[str, Array], labels: list[str], rows: Array) -> pd.DataFrame:
    columns = {name: column[rows] for name, column in table.items()}
    return tests_table(columns, [labels[row] for row in rows], ())
