"""caret's `createFolds`, `createMultiFolds` and `createResample`."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.base.apply.tapply import find_members
from pyglmr.base.cut import cut
from pyglmr.base.factors import as_factor
from pyglmr.base.vectors.as_is import as_character
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.values import matrix, unpack
from pyglmr.core.vector import Array
from pyglmr.stats.quantiles import quantile
from pyglmr.stats.rng.sample import draw_positions


def number_labels(word: str, count: int) -> list[str]:
    """`Fold01` to `Fold10`: the numbers have one width, so that they sort as text."""
    return [f"{word}{number:0{len(str(count))}}" for number in range(1, count + 1)]


def _read_count(value: float, argument: str) -> int:
    if isinstance(value, str) or not value >= 1:
        raise PyglmrError(f"'{argument}' must be a number, 1 or more, not {value!r}")
    return int(value)


def _assign_folds(y: VectorLike, k: int) -> Array:
    """Each row's fold, from 1. Each class is dealt out evenly, and a missing one gets 0."""
    vector = unpack(y)
    if k >= len(vector):
        return np.arange(1, len(vector) + 1)
    if vector.kind in ("integer", "double"):
        shares = np.linspace(0, 1, np.clip(len(vector) // k, 2, 5))
        y = cut(y, np.unique(unpack(quantile(y, shares)).data), include_lowest=True)
    # caret takes the classes in the order of their labels, whatever that of their levels.
    classes = unpack(as_factor(as_character(y)))
    folds = np.zeros(len(vector), np.int64)
    for rows in find_members(classes.data.astype(np.int64), int(classes.data.max()) + 1):
        rounds, spare = divmod(len(rows), k)
        dealt = np.r_[np.tile(np.arange(k), rounds), draw_positions(k, spare)] + 1
        folds[rows] = dealt[draw_positions(len(rows))] if rounds else dealt
    return folds


@mirrors("caret", "createFolds", effect="random", hints=("in order",))
def create_folds(y: VectorLike, k: int = 10, list: bool = True, returnTrain: bool = False) -> Any:
    """Deal the rows at random into `k` folds, in which each class of `y` has an even share.

    A numeric `y` is first cut at its quantiles. The result lists each fold's rows, from 1, or with
    `returnTrain` all the other rows. With `list=False` it is each row's fold.
    """
    folds = _assign_folds(y, _read_count(k, "k"))
    if not list:
        return folds
    used = np.unique(folds)
    sets = [np.flatnonzero(folds != one if returnTrain else folds == one) + 1 for one in used]
    return List(sets, number_labels("Fold", len(used)))


@mirrors("caret", "createMultiFolds", effect="random", returns="list", hints=("in order",))
def create_multi_folds(y: VectorLike, k: int = 10, times: int = 5) -> List:
    """List the training rows, from 1, of `times` independent cross-validations in `k` folds."""
    sets = {}
    for repeat in number_labels("Rep", _read_count(times, "times")):
        for fold, rows in create_folds(y, k, returnTrain=True).items():
            sets[f"{fold}.{repeat}"] = rows
    return List(sets)


@mirrors("caret", "createResample", effect="random", hints=("in order",))
def create_resample(y: VectorLike, times: int = 10, list: bool = True) -> Any:
    """Draw bootstrap samples of the rows of `y`, from 1: a list, or a column for each sample."""
    count, names = len(unpack(y)), number_labels("Resample", _read_count(times, "times"))
    sets = [np.sort(draw_positions(count, replace=True)) + 1 for _ in names]
    return List(sets, names) if list else matrix(np.column_stack(sets), None, names)
