"""A fit's data, and the sums over its rows that the iterations need."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from pyglmr.core.vector import Array
from pyglmr.fitting.deviances import binary_deviance
from pyglmr.fitting.families import Family
from pyglmr.fitting.threads import limit_blas, map_on_threads
from pyglmr.formula.design import Design, Rows

R = TypeVar("R")

_PART_ROWS = 32_768
# From this many rows, BLAS wakes its threads even for a product of vectors.
_BLAS_ROWS = 4000
# With fewer products than this in X'WX, a second thread costs more to wake than it saves.
_LEAST_WORK = 6_000_000
# The products that the caller gets done while that thread wakes and goes back to sleep.
_WAKING_WORK = 1_500_000


@dataclass(eq=False, slots=True)
class Point:
    """The sums at some coefficients; None stands for the starting values, which have none.

    With r the working residual, `gram` is [X r]' W [X r], and `score` is [X r]' W r. Both are
    None at a point that is not `valid`, and `gram` also when it was not asked for.
    """

    beta: Array | None
    deviance: float
    valid: bool
    score: Array | None = None
    gram: Array | None = None


class Problem(ABC):
    """Rows that can be visited block by block, wherever they are held."""

    family: Family
    # The number of columns of X.
    width: int

    @abstractmethod
    def map(self, function: Callable[..., R], *arguments: Any) -> Iterable[R]:
        """`function(block, *arguments)` for each `Block`, in the order of the rows."""

    @abstractmethod
    def transformed(self, function: Callable[..., Block], *arguments: Any) -> Problem:
        """The problem whose blocks are `function(block, *arguments)`."""

    def cores(self) -> AbstractContextManager[None]:
        """A context in which passes over the rows may use the cores that BLAS is allowed."""
        return nullcontext()

    def labelled(self, index: pd.Index, function: Callable[..., Array], *arguments: Any) -> Any:
        """The values that `function(block, *arguments)` gives for each row, as one Series."""
        return pd.Series(np.concatenate(list(self.map(function, *arguments))), index, copy=False)

    def select(self, columns: Sequence[int] | Array) -> Problem:
        """The same rows, on some columns of X."""
        return self.transformed(Block.select, columns)

    def total(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """The sum over blocks of a number or an array."""
        return sum(self.map(function, *arguments))

    def at(self, beta: Array | None, gram: bool = True) -> Point:
        """One pass over the rows."""
        points = iter(self.map(Block.sums, beta, gram))
        total = next(points)
        for point in points:
            deviance = total.deviance + point.deviance
            if total.score is None or point.score is None:
                total = Point(beta, deviance, False)
            else:
                summed = total.gram + point.gram if gram else None  # type: ignore[operator]
                total = Point(beta, deviance, True, total.score + point.score, summed)
        return total


@dataclass(eq=False)
class Block(Problem):
    """Rows in memory."""

    design: Design
    family: Family
    y: Array
    weights: Array | None = None
    offset: Array | None = None
    # The totals of a `cbind(successes, failures)` response, which `weights` includes.
    trials: Array | None = None
    eta_start: Array | None = None
    binary: bool = False

    def __post_init__(self) -> None:
        self.width = self.design.width
        self._is_small = len(self.y) * self.width**2 < _LEAST_WORK and len(self.y) < _BLAS_ROWS

    def map(self, function: Callable[..., R], *arguments: Any) -> Iterable[R]:
        if self._is_small:
            return (function(self, *arguments),)
        parts = [self] if len(self.y) <= _PART_ROWS else self._parts
        if len(parts) == 1:
            with self.cores():
                return [function(part, *arguments) for part in parts]
        return map_on_threads(lambda part: function(part, *arguments), parts)

    def at(self, beta: Array | None, gram: bool = True) -> Point:
        return self.sums(beta, gram) if self._is_small else super().at(beta, gram)

    def cores(self) -> AbstractContextManager[None]:
        return limit_blas(self.width, many_rows=not self._is_small)

    @cached_property
    def _parts(self) -> list[Block]:
        # The cuts depend on the shape alone, so the sums do not change with the number of threads.
        size = max(_PART_ROWS, self.width**2 // 8)
        count = -(-len(self.y) // size)
        edges = np.linspace(0, len(self.y), count + count % 2 + 1).astype(int)
        return [self.take(slice(*pair)) for pair in pairwise(edges)]

    def transformed(self, function: Callable[..., Block], *arguments: Any) -> Block:
        return function(self, *arguments)

    def select(self, columns: Sequence[int] | Array) -> Block:
        return replace(self, design=self.design.select(columns))

    def take(self, rows: Rows) -> Self:
        """Some rows, by a slice or by their positions from 0."""
        vectors: dict[str, Any] = {
            name: held[rows]
            for name in ("y", "weights", "offset", "trials", "eta_start")
            if (held := getattr(self, name)) is not None
        }
        return replace(self, design=self.design.take(rows), **vectors)

    def eta(self, beta: Array | None) -> Array:
        """The linear predictor."""
        if beta is not None:
            product = self.design.times(beta)
            return product if self.offset is None else product + self.offset
        if self.eta_start is not None:
            return self.eta_start
        return self._first_eta()

    @np.errstate(all="ignore")
    def _first_eta(self) -> Array:
        trials = self.weights if self.trials is None else self.trials
        family = self.family
        return family.link_function.forward(
            family.distribution.start(self.y, 1.0 if trials is None else trials)
        )

    def mean(self, beta: Array | None) -> Array:
        with np.errstate(all="ignore"):
            return self.family.link_function.inverse(self.eta(beta))[0]

    def deviances(self, mu: Array) -> Array:
        """Each row's share of the deviance."""
        bounded = self.binary and self.family.always_valid
        unit = (binary_deviance if bounded else self.family.distribution.unit_deviance)(self.y, mu)
        return unit if self.weights is None else unit * self.weights

    def working(self, beta: Array | None) -> tuple[Array, Array]:
        """The roots of the working weights, up to their sign, and what is regressed on X."""
        eta = self.eta(beta)
        with np.errstate(all="ignore"):
            return self._working(beta, eta, *self.family.link_function.inverse(eta))

    def _working(
        self, beta: Array | None, eta: Array, mu: Array, slope: Array
    ) -> tuple[Array, Array]:
        roots, r = self.family.working(self.y, mu, slope, self.weights)
        if beta is None:
            # There are no coefficients to update yet, so the whole working response is regressed.
            r += eta if self.offset is None else eta - self.offset
        return roots, r

    @np.errstate(all="ignore")
    def sums(self, beta: Array | None, gram: bool) -> Point:
        eta, family = self.eta(beta), self.family
        mu, slope = family.link_function.inverse(eta)
        deviance = float(np.add.reduce(self.deviances(mu)))
        if not (math.isfinite(deviance) and family.is_valid(eta, mu)):
            return Point(beta, deviance, False)
        roots, r = self._working(beta, eta, mu, slope)
        if gram:
            bordered = (Design.gram if self._is_small else _gram_on_two_threads)(
                self.design, roots, r
            )
            return Point(beta, deviance, True, bordered[-1], bordered)
        weighted, score = roots * roots * r, np.empty(self.width + 1)
        score[:-1], score[-1] = self.design.transposed_times(weighted), weighted.dot(r)
        return Point(beta, deviance, True, score)

    def __getstate__(self) -> dict[str, Any]:
        return {name: held for name, held in vars(self).items() if name != "_parts"}


def _gram_on_two_threads(design: Design, roots: Array, r: Array) -> Array:
    """`design.gram`, with the rows cut in two where the product is large enough.

    The other sums of a pass are too short to gain from a second thread.
    """
    work = len(r) * design.width**2
    if design.cells or work < _LEAST_WORK or len(r) < 16 * design.width:
        return design.gram(roots, r)
    middle = int(len(r) * (1 + _WAKING_WORK / work) / 2)
    halves = (slice(middle), slice(middle, None))
    first, second = map_on_threads(
        lambda rows: design.take(rows).gram(roots[rows], r[rows]), halves
    )
    return first + second
