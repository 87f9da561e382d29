"""A frame's groups, and how any function is run on each of them in turn."""

from __future__ import annotations

import dis
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from types import CodeType, FunctionType
from typing import ClassVar, TypeVar

import numpy as np
import pandas as pd

from pyglmr.base.frames.groups import group_codes
from pyglmr.base.frames.subset import evaluate_on_data
from pyglmr.base.vectors.keys import inverse, stable_order
from pyglmr.core.argument_types import RValue
from pyglmr.core.arrays import from_items
from pyglmr.core.lists import List
from pyglmr.core.values import pack
from pyglmr.core.vector import Array, Integer, Vector, row_numbers
from pyglmr.packages.vctrs import combine_vectors, recycle_single

Rows = TypeVar("Rows", pd.DataFrame, pd.Series)

_SINGLE_TYPES = frozenset((float, int, Integer, bool, np.float64, np.int64, np.bool_))


@dataclass(frozen=True, eq=False)
class Groups:
    """The 0-based rows of the first group, then of the second and so on, and how many each has."""

    rows: Array
    sizes: Array

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def starts(self) -> Array:
        return self.sizes.cumsum() - self.sizes

    def in_frame_order(self, items: Vector) -> Vector:
        """Items that follow `rows`, each at its own row."""
        return items.take(inverse(self.rows))


@dataclass(frozen=True)
class OfColumn:
    """A function of a group that applies `function` to one column, as `across` does."""

    function: Callable[[RValue], RValue]
    name: str

    def __call__(self, group: pd.DataFrame) -> RValue:
        return self.function(group[self.name])


def find_groups(table: pd.DataFrame, keys: Sequence[str], as_met: bool = False) -> Groups:
    """The groups in the order of their keys, or in that in which they are met. No keys make one."""
    if not keys:
        return Groups(np.arange(len(table)), np.array([len(table)]))
    codes = group_codes(table, keys, as_met)
    return Groups(stable_order(codes), np.bincount(codes))


def spans(sizes: Array) -> Iterator[slice]:
    """Where each group lies, once the groups are end to end."""
    return itertools.starmap(slice, itertools.pairwise([0, *sizes.cumsum().tolist()]))


def places_within(sizes: Array) -> Array:
    """The 0-based place of each item in its group, once the groups are end to end."""
    return np.arange(sizes.sum()) - (sizes.cumsum() - sizes).repeat(sizes)


@lru_cache(maxsize=256)
def _columns_read(code: CodeType) -> frozenset[str] | None:
    """The names in `d["name"]`, if a function does nothing else with its first argument `d`."""
    if not code.co_argcount or {"locals", "vars", "eval", "exec"} & set(code.co_names):
        return None
    frame, steps, names = code.co_varnames[0], list(dis.get_instructions(code)), set()
    for place, step in enumerate(steps):
        # From Python 3.13, one instruction may load two variables.
        used = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        if step.opcode in dis.hasconst or frame not in used:
            continue
        if not step.opname.startswith("LOAD_FAST") or frame in used[:-1]:
            return None
        key, action = steps[place + 1], steps[min(place + 2, len(steps) - 1)]
        is_lookup = action.opname == "BINARY_SUBSCR" or action.argrepr == "[]"
        if not (is_lookup and key.opname == "LOAD_CONST" and isinstance(key.argval, str)):
            return None
        names.add(key.argval)
    return frozenset(names)


def _slice_rows(whole: Rows, span: slice, attrs: Mapping[Hashable, RValue]) -> Rows:
    """`attrs` come apart from `whole`, or pandas would make a deep copy of them for each slice."""
    piece = whole.iloc[span]
    # R sees only a group's columns, so a model of them numbers its rows from 1.
    piece.index, piece.attrs = row_numbers(span.stop - span.start), attrs
    return piece


def _sort_rows(whole: Rows, groups: Groups) -> Callable[[slice], Rows]:
    """Slices of one sorted frame or column cost less than picking each group's rows."""
    ordered = whole.take(groups.rows)
    attrs, ordered.attrs = ordered.attrs, {}
    return partial(_slice_rows, ordered, attrs=attrs)


def split_groups(table: pd.DataFrame, groups: Groups) -> Iterable[pd.DataFrame]:
    """The frame of each group. A frame with no groups stands for one, so that types are known."""
    return [table] if len(groups) < 2 else map(_sort_rows(table, groups), spans(groups.sizes))


def holds_list(column: Vector) -> bool:
    return column.kind == "character" and len(column) > 0 and not isinstance(column.data[0], str)


def _summary_at(column: Vector, place: int) -> RValue:
    if holds_list(one := column.take(np.array([place]))):
        return List(one.data)
    # As a scalar, an NA would lose its type.
    one.scalar = one.na is None
    return pack(one)


class _Summarised(pd.DataFrame):
    """A group whose columns are looked up first among the summaries already made."""

    _metadata: ClassVar[list[str]] = ["r_made", "r_place"]

    def __getitem__(self, key: RValue) -> RValue:
        if isinstance(key, str) and key in self.r_made:
            return _summary_at(self.r_made[key], self.r_place)
        return super().__getitem__(key)


def _with_summaries(made: Mapping[str, Vector], place: int, piece: pd.DataFrame) -> pd.DataFrame:
    view = _Summarised(piece)
    view.r_made, view.r_place, view.attrs = made, place, piece.attrs
    return view


@dataclass(slots=True)
class _Columns:
    """A group's columns without their frame, which costs several times as much to make."""

    slicers: Mapping[str, Callable[[slice], pd.Series]]
    made: Mapping[str, Vector]
    place: int
    span: slice

    def __getitem__(self, name: str) -> RValue:
        if name in self.made:
            return _summary_at(self.made[name], self.place)
        return self.slicers[name](self.span)


def run_on_each(
    function: Callable[[pd.DataFrame], RValue],
    table: pd.DataFrame,
    groups: Groups,
    made: Mapping[str, Vector],
) -> list[RValue]:
    """What a function gives for each group. The summaries `made` hide columns of their names."""
    names = _columns_read(function.__code__) if isinstance(function, FunctionType) else None
    names = frozenset([function.name]) if isinstance(function, OfColumn) else names
    pieces: Iterable[object]
    if len(groups) > 1 and names and all(name in made or name in table.columns for name in names):
        plain = pd.DataFrame(table)
        plain.attrs = table.attrs
        slicers = {name: _sort_rows(plain[name], groups) for name in names if name not in made}
        pieces = map(partial(_Columns, slicers, made), itertools.count(), spans(groups.sizes))
    elif made:
        pieces = map(partial(_with_summaries, made), itertools.count(), split_groups(table, groups))
    else:
        pieces = split_groups(table, groups)
    return [evaluate_on_data(function, piece) for piece in pieces]


def combine_results(results: Sequence[RValue], sizes: Array, name: str) -> Vector:
    """The result of each group, recycled to its size, end to end."""
    types = set(map(type, results))
    if types <= _SINGLE_TYPES or types == {str}:
        return from_items(results).take(np.arange(len(sizes)).repeat(sizes))
    pairs = zip(results, sizes.tolist(), strict=True)
    return combine_vectors([recycle_single(one, size, name) for one, size in pairs])
