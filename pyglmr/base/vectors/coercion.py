"""R's rules for changing a vector's type and length, on the normal form."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from pyglmr.core.classed_arrays import column_class
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.times import DAY, seconds_in_unit, time_attributes, time_class
from pyglmr.core.values import as_array, as_frame, is_frame, item, pack, unpack
from pyglmr.core.vector import Array, Kind, Mask, Vector, blank_missing
from pyglmr.printing.items import is_time, item_texts

# From the narrowest to the widest: a mixture takes the widest.
DTYPES: dict[Kind, type] = {
    "logical": np.bool_,
    "integer": np.int64,
    "double": np.float64,
    "character": np.object_,
}
INTEGER_MAX = 2**31 - 1
# From about this many items, pandas' methods make up for the time that they take to start.
MANY = 1000

_FEW_LABELS = 64
_WIDTH: dict[Kind, int] = {"logical": 0, "factor": 1, "integer": 1, "double": 2, "character": 3}
_KINDS = tuple(DTYPES)
_DECIMAL = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf(inity)?|nan)", re.I | re.A)
_HEXADECIMAL = re.compile(r"[+-]?0x[\da-f]+(\.[\da-f]*)?(p[+-]?\d+)?", re.I | re.A)
_DIGITS = re.compile(r"[0-9eE.+-]*")
_TRUE, _FALSE = ("TRUE", "true", "True", "T"), ("FALSE", "false", "False", "F")


def common_kind(*vectors: Vector) -> Kind:
    """The type that holds them all. A factor counts as its integer codes."""
    return _KINDS[max([0] + [_WIDTH[vector.kind] for vector in vectors])]


def coerce(vector: Vector, kind: Kind) -> Vector:
    """The same items, labels and shape in another type. A factor gives its codes or its labels."""
    source = vector.kind
    if source == kind:
        return vector
    if kind == "character":
        text = replace(vector, data=item_texts(vector, na=""), levels=None, ordered=False)
        return replace(text, attributes={}) if time_class(vector) or column_class(vector) else text
    if source == "factor":
        if kind == "logical":
            return coerce(coerce(vector, "character"), kind)
        return coerce(vector.like(vector.data.astype(np.int64) + 1, vector.na), kind)
    if source == "character":
        return coerce(_read_logicals(vector) if kind == "logical" else _read_numbers(vector), kind)
    if kind == "double":
        return replace(vector, data=vector.floats())
    if source != "double":
        return replace(vector, data=vector.data.astype(DTYPES[kind]))
    if kind == "logical":
        return vector.like(vector.data != 0, mask_or_none(vector.missing))
    return _truncate_to_integers(vector)


def _truncate_to_integers(vector: Vector) -> Vector:
    na = mask_or_none(~(np.abs(vector.data) < INTEGER_MAX + 1))
    if na is not None and (na & ~vector.missing).any():
        warn("NAs introduced by coercion to integer range")
    with np.errstate(invalid="ignore"):
        return vector.like(vector.data.astype(np.int64), na)


def _read_logicals(vector: Vector) -> Vector:
    texts = pd.Index(vector.data, dtype=object)
    true = texts.isin(_TRUE)
    return vector.like(true, ~(true | texts.isin(_FALSE)))


def _read_numbers(vector: Vector) -> Vector:
    # Python reads more than R does ("1_000"), so it is trusted with plain digits only.
    if _DIGITS.fullmatch("".join(vector.data.tolist())):
        try:
            return vector.like(vector.data.astype(np.float64))
        except ValueError:
            pass
    codes, distinct = pd.factorize(vector.data)
    texts = [text.strip() for text in distinct]
    numbers = [read_number(text) for text in texts]
    if any(n is None and text for n, text in zip(numbers, texts, strict=True)):
        warn("NAs introduced by coercion")
    na = np.array([number is None for number in numbers])
    return vector.like(np.array(numbers, np.float64)[codes], na[codes])


def read_number(text: str) -> float | None:
    if _DECIMAL.fullmatch(text):
        return float(text)
    return float.fromhex(text) if _HEXADECIMAL.fullmatch(text) else None


def numeric(value: Any, complaint: str) -> Vector:
    """The normal form of logicals or numbers; text and factors get R's `complaint`."""
    vector = unpack(value)
    if vector.kind in ("character", "factor"):
        raise PyglmrError(f"{complaint}: {describe_items(vector)}")
    return vector


def refuse_null(value: Any, complaint: str) -> None:
    """Stop with R's `complaint` on NULL, which is what a mistyped column's name gives."""
    if value is None:
        raise PyglmrError(f"{complaint}: it is None, as a column that does not exist would be")


def refuse_frame(value: Any, kind: str) -> None:
    """Stop where R cannot take a frame of several rows for a vector of this kind."""
    if is_frame(value) and len(as_frame(value)) > 1:
        raise PyglmrError(f"'list' object cannot be coerced to type '{kind}': pass one column")


def describe_items(vector: Vector) -> str:
    """What a vector is, for a message that must name the cause."""
    subject = "it" if vector.column is None else f"column '{vector.column}'"
    example = f", such as {item(vector, 0)!r}" if len(vector) else ""
    holds = {"character": "text", "factor": "a factor's levels"}.get(vector.kind, "numbers")
    return f"{subject} holds {holds}{example}"


def single(value: Any, argument: str) -> Any:
    """The one value that an argument must hold, as a Python scalar."""
    if type(value) in (int, bool, str):
        return value
    vector = unpack(value)
    if len(vector) != 1 or vector.missing[0]:
        got = "a missing one" if len(vector) == 1 else len(vector)
        raise PyglmrError(f"invalid '{argument}' argument: it takes one value, and got {got}")
    return item(vector, 0)


def size(value: Any, argument: str) -> int:
    """An argument that counts something."""
    number = single(value, argument)
    if isinstance(number, str) or not 0 <= number <= INTEGER_MAX:
        raise PyglmrError(f"invalid '{argument}' argument: {number!r} is not a count")
    return int(number)


def on_rows(result: Any, *sources: Any) -> Any:
    """A result that has no names in R, under the index of the first column that it follows."""
    for source in sources:
        is_column = isinstance(source, pd.Series) and source.name is not None
        if is_column and len(source) == len(vector := unpack(result)):
            return pack(replace(vector, index=source.index, column=source.name))
    return result


def is_text_column(value: Any) -> TypeGuard[pd.Series]:
    """Whether it is many strings held by pandas, which tests them faster than it hands them out."""
    return (
        isinstance(value, pd.Series)
        and len(value) >= MANY
        and isinstance(value.dtype, pd.StringDtype)
        and value.name is not None
    )


def gaps_in(column: pd.Series) -> Mask:
    """R's `is.na` of a frame's column."""
    return column.isna().to_numpy() if is_text_column(column) else unpack(column).missing


def mask_or_none(mask: Mask) -> Mask | None:
    return mask if np.count_nonzero(mask) else None


def either_mask(first: Mask | None, second: Mask | None) -> Mask | None:
    if first is None or second is None:
        return second if first is None else first
    return first | second


def na_mask(vector: Vector) -> Mask:
    """Where the items are NA, which NaN is not."""
    return np.zeros(len(vector), bool) if vector.na is None else vector.na


def bare(vector: Vector) -> Vector:
    """The items alone, with no labels or shape. A factor, a date or a labelled value stays one."""
    attributes = vector.attributes if column_class(vector) else time_attributes(vector)
    return Vector(
        vector.data, vector.na, levels=vector.levels, ordered=vector.ordered, attributes=attributes
    )


def make_missing(kind: Kind, count: int) -> Vector:
    """`count` NAs of a type."""
    na = np.ones(count, bool)
    return Vector(blank_missing(np.zeros(count, DTYPES[kind]), na), na)


def all_inside(positions: Array, count: int) -> bool:
    # Read as unsigned, a negative position is a huge one: one pass then tests both ends.
    return bool(
        not len(positions) or positions.astype(np.int64, copy=False).view(np.uint64).max() < count
    )


def pick_items(vector: Vector, positions: Array) -> Vector:
    """The items at 0-based positions, with NA where a position is -1 or past the end."""
    if all_inside(positions, len(vector)):
        return vector.take(positions)
    lost = (positions < 0) | (positions >= len(vector))
    filler = np.array([-1]) if vector.levels is not None else make_missing(vector.kind, 1).data
    names = vector.names
    padded = replace(
        bare(vector),
        data=np.append(vector.data, filler),
        na=np.append(na_mask(vector), True),
        index=None if names is None else axis([*texts(names), None]),
    )
    return padded.take(np.where(lost, len(vector), positions))


def cycle_array(data: Array, count: int) -> Array:
    """An array repeated or cut to `count` items."""
    if len(data) >= count:
        return data[:count]
    return data.repeat(count) if len(data) == 1 else np.tile(data, -(-count // len(data)))[:count]


def recycle_vector(vector: Vector, count: int) -> Vector:
    """The bare items, repeated or cut to `count`. No items give NAs."""
    if len(vector) == 0:
        return pick_items(bare(vector), np.full(count, -1))
    result = bare(vector)
    result.data = cycle_array(vector.data, count)
    result.na = None if vector.na is None else mask_or_none(cycle_array(vector.na, count))
    return result


def common_length(*vectors: Vector) -> int:
    """The length that recycling gives, with R's warning where one does not fit evenly."""
    lengths = [len(vector) for vector in vectors]
    longest = max(lengths) if all(lengths) else 0
    if longest and any(longest % length for length in lengths):
        warn("longer object length is not a multiple of shorter object length")
    return longest


def rescale_times(vector: Vector, marks: dict[str, Any]) -> Vector:
    """A duration in other units, or dates as times and back. Other vectors stay as they are."""
    target = Vector(vector.data, attributes=marks)
    if not time_class(vector) or not time_class(target) or is_time(vector) != is_time(target):
        return vector
    old, new = seconds_in_unit(vector), seconds_in_unit(target)
    if old != new and marks["class"] == "Date":
        return replace(vector, data=vector.data // DAY, attributes=marks)
    return replace(vector, data=vector.floats() * (old / new), attributes=marks)


def _shared_time_attributes(vectors: Sequence[Vector]) -> dict[str, Any]:
    """The first vector's. Durations that differ become seconds, and zones that differ go."""
    marks = time_attributes(vectors[0])
    others = [vector.attributes for vector in vectors if time_class(vector)] if marks else []
    if "units" in marks and any(
        one.get("units", marks["units"]) != marks["units"] for one in others
    ):
        return marks | {"units": "secs"}
    if "tzone" in marks and any(one.get("tzone") != marks["tzone"] for one in others):
        return {"class": "POSIXct"}
    # Times with no zone pass for dates where they are all midnight: keep the others' hours.
    if marks.get("class") == "Date" and {"class": "POSIXct"} in others:
        return {"class": "POSIXct"}
    return marks


def join_vectors(vectors: Sequence[Vector]) -> Vector:
    """The bare items end to end. Factors alone give a factor; among others, their codes."""
    if not vectors:
        return Vector(np.zeros(0, bool))
    na = None
    if any(vector.na is not None for vector in vectors):
        na = np.concatenate([na_mask(vector) for vector in vectors])
    first = vectors[0]
    if all(vector.levels is not None for vector in vectors):
        groups = [texts(vector.levels) for vector in vectors]
        levels = axis(pd.unique(np.concatenate(groups)))
        codes = [
            np.append(text_places(vector.levels, levels), -1)[vector.data] for vector in vectors
        ]
        ordered = all(v.ordered and np.array_equal(v.levels, first.levels) for v in vectors)  # type: ignore[arg-type]
        return Vector(np.concatenate(codes), na, levels=levels, ordered=ordered)
    kind = common_kind(*vectors)
    plain = [
        coerce(vector, "integer") if vector.levels is not None else vector for vector in vectors
    ]
    if marks := _shared_time_attributes(vectors):
        plain = [rescale_times(vector, marks) for vector in plain]
    data = np.concatenate([coerce(vector, kind).data for vector in plain])
    return Vector(data, na, attributes=marks if kind == "double" else {})


def unfactor(vector: Vector) -> Vector:
    """A factor's labels, or any other vector as it is."""
    return vector if vector.levels is None else coerce(vector, "character")


@lru_cache(maxsize=512)
def _known_axis(labels: tuple[str, ...], dtype: Any) -> pd.Index:
    items = np.array(labels, object)
    items.flags.writeable = False
    return pd.Index(items, dtype, copy=False)


def axis(labels: Any, name: str | None = None, dtype: Any = object) -> pd.Index:
    """An Index of text. None stands for a name that is NA."""
    is_few = isinstance(labels, (list, np.ndarray)) and len(labels) <= _FEW_LABELS
    if not is_few or set(map(type, labels)) != {str}:
        return pd.Index(labels, dtype=dtype, name=name)
    # Loops use the same few labels again and again, and pandas is slow to make and to hash them.
    index = _known_axis(tuple(labels), dtype).view()
    index.name = name
    return index


def text_places(wanted: Any, among: Any) -> Array:
    """Where each text stands among distinct ones, or -1."""
    if len(wanted) + len(among) >= MANY:
        return axis(among).get_indexer(axis(wanted))
    places = {text: place for place, text in enumerate(among.tolist())}
    return np.array([places.get(text, -1) for text in wanted.tolist()], np.int64)


def names_along(vector: Vector, place: int) -> pd.Index | None:
    """The names on one dimension of an array, without that dimension's own name."""
    labels = None if vector.dimnames is None else vector.dimnames[place]
    return None if labels is None else labels.rename(None)


def as_axis(value: Any) -> pd.Index:
    """Any vector as names."""
    vector = coerce(unpack(value), "character")
    return axis(vector.data if vector.na is None else np.where(vector.na, None, vector.data))  # type: ignore[call-overload]


def label_vector(labels: Any) -> Vector:
    """The labels of an axis as R's character vector, whatever pandas holds them as."""
    return coerce(unpack(labels), "character")


def texts(labels: Any) -> Array:
    """The labels of an axis as an array of text, with None for NA."""
    if labels.dtype == object and labels.inferred_type == "string":
        return labels.to_numpy()
    if isinstance(labels.dtype, pd.StringDtype):
        return labels.to_numpy(object, na_value=None)
    return as_axis(labels).to_numpy()


def strings(value: Any) -> list[str]:
    """An argument that holds names, as a list."""
    return [] if value is None else coerce(unpack(value), "character").data.tolist()


def column_of(vector: Vector) -> Any:
    """The items as a frame's column holds them."""
    return as_array(bare(vector))
