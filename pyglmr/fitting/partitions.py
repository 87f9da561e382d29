"""Rows that stay in their partitions, and become a block only while a task runs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd

from pyglmr.core.conditions import Unsupported, collect_warnings
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.fitting.families import Family
from pyglmr.fitting.problem import Block, Problem
from pyglmr.fitting.response import build_block
from pyglmr.formula.columns import Layout
from pyglmr.formula.data import Table
from pyglmr.formula.learning import Learned
from pyglmr.formula.model_frame import ModelFrame, drop_incomplete, evaluate_argument, whole_frame
from pyglmr.formula.predictor import Predictor
from pyglmr.formula.scope import Scope
from pyglmr.formula.terms import Terms

R = TypeVar("R")
Step = tuple[Callable[..., Block], tuple[Any, ...]]


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that a worker needs to make a block of a partition.

    The `witnesses` are a few rows that hold every level and extreme of the whole data. Added to a
    partition while its variables are evaluated, they make `factor`, `relevel` and `cut` come out
    as they would on all rows.
    """

    terms: Terms
    extras: dict[str, str]
    subset: str | None
    na_action: Any
    remembered: dict[str, Any]
    learned: Learned
    family: Family
    witnesses: pd.DataFrame | None = None
    # The levels of each factor, by its position among the variables.
    levels: dict[int, pd.Index] = field(default_factory=dict)
    layout: Layout | None = None
    steps: tuple[Step, ...] = ()

    def evaluator(self, rows: pd.DataFrame) -> Predictor:
        return Predictor(Table(rows), Scope(self.remembered), self.learned, as_r=False)

    def frame(self, partition: pd.DataFrame, witnessed: bool = True) -> ModelFrame:
        added = witnessed and self.witnesses is not None and len(self.witnesses)
        evaluator = self.evaluator(pd.concat([partition, self.witnesses]) if added else partition)
        frame = whole_frame(self.terms, evaluator, self.extras)
        frame.index = partition.index
        if added:
            frame.rows = np.arange(len(partition))
        if self.subset is not None:
            chosen = unpack(evaluate_argument(self.subset, evaluator))
            if chosen.kind != "logical":
                raise Unsupported("on a Dask frame, 'subset' must be a condition, not positions")
            frame.rows = np.flatnonzero((chosen.data | chosen.missing)[: len(partition)])
            frame.index, frame.omitted = partition.index[frame.rows], chosen.missing[frame.rows]
        drop_incomplete(frame, self.na_action)
        return frame

    def block(self, frame: ModelFrame) -> Block:
        assert self.layout is not None
        for i, levels in self.levels.items():
            frame.factors[i] = frame.held[i].take(frame.rows).with_levels(levels)
        block = build_block(frame, self.layout.design(frame), self.family, lambda _: None)
        for function, arguments in self.steps:
            block = function(block, *arguments)
        return block


def delay_on_partitions(
    function: Callable[..., R], partitions: Sequence[Any], *shared: Any
) -> list[Any]:
    """A task for each partition. What they share is sent once, and Dask does not look inside."""
    held = dask.delayed(_Opaque(shared), traverse=False)
    return [dask.delayed(_run)(function, partition, held) for partition in partitions]


def compute_on_partitions(
    function: Callable[..., R], partitions: Sequence[Any], *shared: Any
) -> list[R]:
    return list(dask.compute(*delay_on_partitions(_run_quietly, partitions, function, *shared)))


def _run_quietly(partition: pd.DataFrame, function: Callable[..., R], *shared: Any) -> R:
    """Drop R's warnings, which were given once when the partitions were first read."""
    with collect_warnings():
        return function(partition, *shared)


@dataclass(frozen=True, eq=False)
class _Opaque:
    values: tuple[Any, ...]


def _run(function: Callable[..., R], partition: pd.DataFrame, shared: _Opaque) -> R:
    return function(partition, *shared.values)


def _run_on_block(
    partition: pd.DataFrame, recipe: Recipe, function: Callable[..., R], *arguments: Any
) -> list[R]:
    return list(recipe.block(recipe.frame(partition)).map(function, *arguments))


def _run_on_rows(
    partition: pd.DataFrame, recipe: Recipe, function: Callable[..., Array], *arguments: Any
) -> pd.Series:
    frame = recipe.frame(partition)
    return recipe.block(frame).labelled(frame.index, function, *arguments)


@dataclass(eq=False)
class Partitions(Problem):
    """Each pass reads the partitions again, so the data may be larger than memory."""

    recipe: Recipe
    partitions: list[Any]
    # One real row, on which a transformation shows what it does to the columns and the family.
    sample: Block

    def __post_init__(self) -> None:
        self.family, self.width = self.sample.family, self.sample.width

    def map(self, function: Callable[..., R], *arguments: Any) -> Iterable[R]:
        results = compute_on_partitions(
            _run_on_block, self.partitions, self.recipe, function, *arguments
        )
        return [part for parts in results for part in parts]

    def transformed(self, function: Callable[..., Block], *arguments: Any) -> Partitions:
        recipe = replace(self.recipe, steps=(*self.recipe.steps, (function, arguments)))
        return Partitions(recipe, self.partitions, function(self.sample, *arguments))

    def labelled(self, index: pd.Index, function: Callable[..., Array], *arguments: Any) -> Any:
        tasks = delay_on_partitions(
            _run_on_rows, self.partitions, self.recipe, function, *arguments
        )
        return dd.from_delayed(tasks, meta=pd.Series([], index[:0], float), verify_meta=False)
