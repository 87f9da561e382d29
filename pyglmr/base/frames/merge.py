"""Joining two frames on their keys."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.argument_types import Subscript, TextLike
from pyglmr.base.frames.bind import stack_column
from pyglmr.base.frames.data_frame import as_data_frame
from pyglmr.base.indexing.subscripts import positions
from pyglmr.base.vectors.coercion import (
    bare,
    coerce,
    join_vectors,
    pick_items,
    strings,
    texts,
    unfactor,
)
from pyglmr.base.vectors.containers import build_frame, frame_columns
from pyglmr.base.vectors.keys import row_identities
from pyglmr.base.vectors.ordering import ordering
from pyglmr.core.argument_types import RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.columns import column_array
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.departures import LEADING_ZEROS
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array, Vector

_SCIENTIFIC = re.compile(r"\d(\.\d+)?e\+(0\d|1[0-5])")


def key_codes(
    x_keys: Sequence[Vector], y_keys: Sequence[Vector], names: Sequence[str]
) -> tuple[Array, Array]:
    """For the rows of each side, numbers that are equal where the keys are. NA matches NA."""
    pairs = [
        pair if all(key.levels is not None for key in pair) else [*map(unfactor, pair)]
        for pair in zip(x_keys, y_keys, strict=True)
    ]
    keys, count = [join_vectors(pair) for pair in pairs], len(x_keys[0])
    codes = row_identities(keys)
    if LEADING_ZEROS.active:
        _refuse_lost_rows(keys, codes, count, names)
    return codes[:count], codes[count:]


def _without_zeros(key: Vector) -> Vector:
    """Codes that are equal for 01 and 1, or the key itself if it spells nothing in two ways."""
    if key.kind not in ("character", "factor"):
        return key
    spelled = key.data.tolist() if key.levels is None else strings(key.levels)
    # Identifiers mostly have one length, which spares looking at each.
    if len(set(map(len, spelled))) < 2:
        return key
    codes, distinct = pd.factorize(unfactor(key).data)
    bare_texts = [
        text.lstrip("0") or "0" if text[:1] == "0" else _in_digits(text) for text in distinct
    ]
    merged, found = pd.factorize(np.array(bare_texts, object))
    return key if len(found) == len(distinct) else key.like(merged[codes], key.na)


def _in_digits(text: str) -> str:
    """Beside text, R writes the number 100000 as 1e+05."""
    return f"{float(text):.0f}" if "e+" in text and _SCIENTIFIC.fullmatch(text) else text


def _refuse_lost_rows(keys: list[Vector], codes: Array, count: int, names: Sequence[str]) -> None:
    """Stop if a row finds no match only because its key is 01 on one side and 1 on the other."""
    loose_keys = [*map(_without_zeros, keys)]
    if all(loose is key for loose, key in zip(loose_keys, keys, strict=True)):
        return
    loose, halves = row_identities(loose_keys), (np.arange(count), np.arange(count, len(codes)))
    for own, other in (halves, halves[::-1]):
        alone = own[~np.isin(codes[own], codes[other])]
        lost = alone[np.isin(loose[alone], loose[other])]
        if len(lost) and pd.Index(codes[own]).is_unique:
            # In a table of codes that lists both 01 and 001, they are two codes.
            lost = lost[~np.isin(loose[lost], loose[np.setdiff1d(own, alone)])]
        if len(lost):
            rows = np.sort([lost[0], other[loose[other] == loose[lost[0]]][0]])
            spelled = (coerce(key.take(rows), "character").data for key in keys)
            name, (in_x, in_y) = next(
                pair for pair in zip(names, spelled, strict=True) if len(set(pair[1])) > 1
            )
            LEADING_ZEROS.refuse(
                f"the key '{name}' is '{in_x}' in x and '{in_y}' in y, so their rows would not "
                'be joined: read it on both sides with colClasses="character", or write it in one '
                "way with sprintf"
            )


def pair_rows(outer: Array, inner: Array, inner_order: Array) -> tuple[Array, Array]:
    """For each of `outer` in turn, its place, beside each row whose `inner` code is the same."""
    sizes = np.bincount(inner, minlength=int(outer.max(initial=0)) + 1)
    counts, starts = sizes[outer], (sizes.cumsum() - sizes)[outer]
    offsets = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
    return np.arange(len(outer)).repeat(counts), inner_order[starts.repeat(counts) + offsets]


def _shell_order(keys: Array) -> Array:
    """Shell's sort with Knuth's gaps, which leaves rows of equal keys in the order that R does."""
    count, gap = len(keys), 1
    if len(pd.unique(keys)) == count:
        return keys.argsort()
    while gap <= count // 9:
        gap = 3 * gap + 1
    order, bits = np.arange(count), count.bit_length()
    while gap:
        # Sorting by insertion at a gap is a stable sort of each column of this table.
        table = np.full(-(-count // gap) * gap, np.iinfo(np.int64).max)
        table[:count] = keys[order] << bits | np.arange(count)
        order = order[np.sort(table.reshape(-1, gap), axis=0).ravel()[:count] & (2**bits - 1)]
        gap //= 3
    return order


def _match_rows(x_codes: Array, y_codes: Array) -> tuple[Array, Array, Array, Array]:
    """The rows of x and of y that go together, then those of x and of y that stay alone."""
    total = int(max(x_codes.max(initial=0), y_codes.max(initial=0))) + 1
    shared = (np.bincount(x_codes, minlength=total) > 0) & (
        np.bincount(y_codes, minlength=total) > 0
    )
    x_keys, y_keys = (np.where(shared[codes], codes + 1, 0) for codes in (x_codes, y_codes))
    x_order, y_order = _shell_order(x_keys), _shell_order(y_keys)
    x_matched = x_order[x_keys[x_order] > 0]
    places, y_rows = pair_rows(x_keys[x_matched], y_keys, y_order)
    return x_matched[places], y_rows, x_order[x_keys[x_order] == 0], y_order[y_keys[y_order] == 0]


def _split_keys(table: pd.DataFrame, by: Any) -> tuple[list[Vector], list[str], list[int]]:
    """The key columns, their names, and the positions of the other columns."""
    columns, wanted = frame_columns(table), strings(by)
    if wanted in (["row.names"], ["0"]):
        return [Vector(texts(table.index))], ["Row.names"], list(range(len(columns)))
    found = positions(by, len(columns), table.columns).tolist()
    if stray := [name for name, i in zip(wanted, found, strict=False) if not 0 <= i < len(columns)]:
        subject = "a uniquely valid column" if len(wanted) == 1 else "uniquely valid columns"
        raise PyglmrError(f"'by' must specify {subject}: {', '.join(stray)} is not one")
    others = [place for place in range(len(columns)) if place not in found]
    return [bare(columns[i]) for i in found], [str(table.columns[i]) for i in found], others


def _sort_keys(keys: list[Vector], outer_join: bool) -> list[Vector]:
    """R sorts an inner join on several keys by their text, pasted together."""
    if outer_join:
        return keys
    if len(keys) == 1:
        return [unfactor(keys[0])]
    parts = [np.where(key.missing, "NA", coerce(key, "character").data) for key in keys]
    return [Vector(np.array(["\r".join(row) for row in zip(*parts, strict=True)], object))]


def add_suffixes(
    x_names: list[str], y_names: list[str], keys: list[str], suffixes: Any
) -> list[str]:
    first, second = strings(suffixes)
    return [name + first if name in y_names else name for name in x_names] + [
        name + second if name in x_names or name in keys else name for name in y_names
    ]


@mirrors("base", "merge", in_formula=True, returns="frame", hints=("new frame",))
def merge(
    x: RValue,
    y: RValue,
    by: Subscript = ...,
    by_x: Subscript = ...,
    by_y: Subscript = ...,
    all: bool = False,
    all_x: bool | None = None,
    all_y: bool | None = None,
    sort: bool = True,
    suffixes: TextLike = (".x", ".y"),
) -> pd.DataFrame:
    """The rows of `x` and `y` whose keys match, by default on the columns that they share."""
    left, right = as_data_frame(x), as_data_frame(y)
    by = (
        np.array([name for name in left.columns if name in right.columns], object)
        if by is ...
        else by
    )
    x_keys, key_names, x_others = _split_keys(left, by if by_x is ... else by_x)
    y_keys, _, y_others = _split_keys(right, by if by_y is ... else by_y)
    if len(x_keys) != len(y_keys):
        raise PyglmrError("'by.x' and 'by.y' specify different numbers of columns")
    if x_keys:
        x_rows, y_rows, x_alone, y_alone = _match_rows(*key_codes(x_keys, y_keys, key_names))
        x_alone = x_alone if (all if all_x is None else all_x) else x_alone[:0]
        y_alone = y_alone if (all if all_y is None else all_y) else y_alone[:0]
        x_rows = np.concatenate((x_rows, x_alone))
        keys = [key.take(x_rows) for key in x_keys]
        if len(y_alone):
            keys = [
                stack_column([key, more.take(y_alone)], (True, True))
                for key, more in zip(keys, y_keys, strict=True)
            ]
        x_rows = np.concatenate((x_rows, np.full(len(y_alone), -1)))
        y_rows = np.concatenate((y_rows, np.full(len(x_alone), -1), y_alone))
        if sort:
            order = ordering(_sort_keys(keys, len(x_alone) + len(y_alone) > 0))
            keys, x_rows, y_rows = [key.take(order) for key in keys], x_rows[order], y_rows[order]
    else:
        keys, (y_rows, x_rows) = [], np.indices((len(right), len(left))).reshape(2, -1)
    columns = keys + [
        pick_items(bare(unpack(column_array(table, place))), found)
        for table, places, found in ((left, x_others, x_rows), (right, y_others, y_rows))
        for place in places
    ]
    x_names, y_names = (
        texts(left.columns)[x_others].tolist(),
        texts(right.columns)[y_others].tolist(),
    )
    names = key_names + add_suffixes(x_names, y_names, key_names, suffixes)
    if len(set(names)) < len(names):
        warn("column names are duplicated in the result")
    return build_frame(columns, names)
