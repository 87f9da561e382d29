"""One step of the search: which term to drop or to add."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyglmr.core.conditions import PyglmrError, inform, warn
from pyglmr.core.vector import Array, Mask
from pyglmr.formula.terms import Terms
from pyglmr.packages.mass.dropterm_addterm import (
    SIGNS,
    estimates_theta,
    mass_columns,
    ranking,
    refitted_columns,
)
from pyglmr.printing.console import show
from pyglmr.stats.anova.drop1_add1 import Variants, criteria, variants_columns
from pyglmr.stats.anova.scopes import addable, droppable, term_sets
from pyglmr.stats.anova.tables import tests_table
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.step.candidates import MARGIN, Candidates
from pyglmr.stats.step.designs import Widener, for_dropping


class Move(NamedTuple):
    sign: int
    label: str

    def __str__(self) -> str:
        return f"{SIGNS[self.sign]} {self.label}"


@dataclass
class Mover:
    """A search's rules, and what its earlier steps proved."""

    # Whether it is MASS's `stepAIC`.
    mass: bool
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

    def best(self, model: Model) -> Move | None:
        """The change that lowers the criterion most, if any does."""
        scopes = {-1: droppable(model.terms, self.lower)}
        scopes[1] = _addable(model.terms, self.upper) if self.upper else []
        scopes = {sign: scopes[sign] for sign in self.signs if scopes[sign]}
        if self.mass and estimates_theta(model):
            return self._by_refitting(model, scopes)
        sides = []
        for sign, labels in scopes.items():
            if self.mass and self.trace > 1 and isinstance(model, Glm):
                for label in labels:
                    inform(f"trying {Move(sign, label)}")
            sides.append(side := self._candidates(model, labels, sign))
            if self.trace or side.is_small or not side.is_regular:
                side.settle(~side.known)
            if sign < 0 and model.rank < model.problem.width:
                variants = side.variants if side.known.all() else side.foreseen()
                if move := self._idle(labels, variants.df, self._criteria(variants)):
                    return move
        if not sides:
            return None
        self._settle_contenders(sides)
        for side in sides:
            side.announce_shortcuts(shown=bool(self.trace))
        # An unknown candidate stands at its bound, which is behind the winner.
        columns = mass_columns if self.mass else variants_columns
        tables = [columns(side.variants, self.scale, self.test, self.k) for side in sides]
        return self._chosen(scopes, tables)

    def _candidates(self, model: Model, labels: list[str], sign: int) -> Candidates:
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

    def _idle(self, labels: list[str], df: Array, values: Array) -> Move | None:
        """The last term that adds nothing to the rank leaves before any other is considered."""
        idle = df[1:] == 0
        if self.mass and (changing := idle & (np.abs(values[1:] - values[0]) > 0.01)).any():
            warn("0 df terms are changing AIC")
            idle &= ~changing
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

    def _by_refitting(self, model: Model, scopes: dict[int, list[str]]) -> Move | None:
        tables = []
        for sign, labels in scopes.items():
            told = self.trace > 1
            table = refitted_columns(model, labels, sign, self.k, self.test, told, self.n_jobs)
            if sign < 0 and (move := self._idle(labels, table["Df"], table["AIC"])):
                return move
            tables.append(table)
        return self._chosen(scopes, tables) if tables else None

    def _chosen(self, scopes: dict[int, list[str]], tables: list[dict[str, Array]]) -> Move | None:
        moves = [None, *(Move(sign, label) for sign in scopes for label in scopes[sign])]
        table = {
            name: np.concatenate([first, *(other[name][1:] for other in tables[1:])])
            for name, first in tables[0].items()
        }
        rows = np.flatnonzero(table["Df"] != 0)
        rows = rows[ranking(table["Cp" if "Cp" in table else "AIC"][rows])]
        if self.trace:
            show(_printed(table, [str(move or "<none>") for move in moves], rows))
        return moves[rows[0]]


def _addable(current: Terms, upper: Terms) -> list[str]:
    """In a search R names the terms that the scope lacks, which it does not in `add1`."""
    allowed = term_sets(upper)
    if strays := [label for term, label in term_sets(current).items() if term not in allowed]:
        listed = ", ".join(f"‘{label}’" for label in strays)
        raise PyglmrError(
            f"upper scope has term{'s' * (len(strays) > 1)} {listed} not included in model: "
            "write the scope as '~ . + ...' to keep the model's terms"
        )
    return addable(current, upper)


def _printed(table: dict[str, Array], labels: list[str], rows: Array) -> pd.DataFrame:
    columns = {name: column[rows] for name, column in table.items()}
    return tests_table(columns, [labels[row] for row in rows], ())
