"""Run a function of one group once for all the groups, where that gives the same values.

A sealed copy of the function is given a stand-in for the frame, whose columns hold every group. It
can call only the functions listed here. On anything else, and on any warning or error, the attempt
is dropped, and the verb runs the function itself on each group.
"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from types import FunctionType
from typing import Literal

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import bare, pick_items, size
from pyglmr.base.vectors.keys import inverse
from pyglmr.core.argument_types import RValue
from pyglmr.core.arrays import from_items
from pyglmr.core.catalogue import public_name
from pyglmr.core.classed_arrays import column_class
from pyglmr.core.conditions import collect_warnings
from pyglmr.core.index import load_public
from pyglmr.core.times import time_class
from pyglmr.core.values import is_scalar, keep_na_type, unpack
from pyglmr.core.vector import Array, Integer, Vector
from pyglmr.packages.dplyr.group_statistics import STATISTICS, compute_ordinary, count_in_groups
from pyglmr.packages.dplyr.groups import Groups, combine_results, holds_list, places_within, spans
from pyglmr.packages.dplyr.ranks import append_default
from pyglmr.packages.dplyr.sealing import Opaque, OutOfReach, seal
from pyglmr.packages.tidyselect import Quoted
from pyglmr.packages.vctrs import combine_vectors
from pyglmr.syntax.queries import words

Function = Callable[..., RValue]

# Each item of the result depends on that item of the arguments alone, and so does its type.
_ELEMENTWISE = words(
    "add subtract multiply divide pow mod floor_divide equal not_equal less less_equal greater "
    "greater_equal and_ or_ not_ abs sqrt exp log log10 log2 log1p round floor ceiling pmin pmax "
    "is_na as_numeric as_integer plogis qlogis coalesce case_when as_character "
    "year quarter month day wday"
)
# The same, but the result is only as long as the first argument.
_LIKE_FIRST = words("if_else between")
# These are called on each group's bare items, which spares making its frame and its columns.
_SUMMARIES = words(
    "median quantile iqr mad weighted_mean cor cov prod n_distinct which_max which_min"
)
_WINDOWS = words(
    "cumsum cumprod cummax cummin cummean min_rank dense_rank row_number ntile percent_rank "
    "cume_dist desc rev diff unique duplicated"
)
# The unit of a difference of times depends on its size, and so on the group.
_DIFFERENCES = words("subtract diff iqr mad")
# These guess a format from all the texts that they get, so they may only get a constant.
_OF_CONSTANTS = words("as_date ymd dmy mdy")


@dataclass(frozen=True, eq=False)
class _Values:
    """What an expression gives in every group, end to end."""

    vector: Vector
    # How many items each group has, or None if each has a single value.
    sizes: Array | None
    # What Python's operators act on, if it is not what `vector` would be packed as.
    held: pd.Series | Array | list[RValue] | None = None
    # Whether the type varies with the group, as a median of integers does.
    is_mixed: bool = False

    def for_operator(self) -> pd.Series | Array | list[RValue]:
        """Python's and pandas' operators have their own rules, so they need the very same types."""
        if self.held is not None:
            return self.held
        vector = self.vector
        _require(not self.is_mixed and vector.levels is None and not vector.attributes)
        if self.sizes is not None:
            _require(vector.na is None and vector.kind != "character")
            return vector.data
        items = vector.data.tolist()
        items = list(map(Integer, items)) if vector.kind == "integer" else items
        for place in np.flatnonzero(vector.na if vector.na is not None else []):
            items[place] = pd.NA
        return items


def _require(condition: object) -> None:
    if not condition:
        raise OutOfReach


class _StandIn(Opaque):
    """All that sealed code sees of a frame or a value. It has none of pandas' attributes."""

    __slots__ = ("_values",)
    __array_ufunc__ = None

    def __init__(self, values: _Values) -> None:
        self._values = values


class _Frame(_StandIn):
    """Its own values are the groups' sizes."""

    __slots__ = ("_read",)

    def __init__(self, sizes: Array, read: Callable[[str], _Values]) -> None:
        self._values, self._read = _Values(Vector(sizes), sizes), read

    def __getitem__(self, name: str) -> _Column:
        _require(isinstance(name, str))
        return _Column(self._read(name))


class _Column(_StandIn):
    """A column, or what was computed from some. Its operators are set below."""

    __slots__ = ()


def _values_of(value: object) -> _Values:
    if not isinstance(value, _Column):
        raise OutOfReach
    return value._values


def _common_sizes(arguments: Iterable[object]) -> Array | None:
    """The sizes of the arguments that have several items in a group, which must be alike."""
    every = (_values_of(one).sizes for one in arguments if isinstance(one, _StandIn))
    found = [sizes for sizes in every if sizes is not None]
    _require(all(np.array_equal(sizes, found[0]) for sizes in found[1:]))
    return found[0] if found else None


def _constant(value: object) -> RValue:
    _require(value is None or is_scalar(value))
    return value


def _vector_of(value: object) -> Vector:
    return value._values.vector if isinstance(value, _Column) else unpack(_constant(value))


def _apply_operator(function: Function, *operands: object) -> _Column:
    sizes = _common_sizes(operands)
    held = [
        _values_of(one).for_operator() if isinstance(one, _StandIn) else _constant(one)
        for one in operands
    ]
    if sizes is None:
        columns = [one if isinstance(one, list) else itertools.repeat(one) for one in held]
        items = list(map(function, *columns))
        # An NA takes the type of the other groups' values.
        _require(len(set(map(type, items)) - {type(pd.NA)}) == 1)
        return _Column(_Values(from_items(items), None, items))
    spread = [_spread_items(one, sizes) if isinstance(one, list) else one for one in held]
    result = function(*spread)
    return _Column(_Values(bare(unpack(result)), sizes, result))


def _spread_items(items: list[RValue], sizes: Array) -> Array:
    _require((array := np.array(items)).dtype.kind in "bif")
    return array.repeat(sizes)


def _make_operator(function: Function, reflected: bool = False) -> Callable[..., _Column]:
    return lambda *operands: _apply_operator(function, *operands[:: -1 if reflected else 1])


for _name in words("add sub mul truediv pow mod and or eq ne lt le gt ge neg invert"):
    _function = getattr(operator, f"__{_name}__")
    setattr(_Column, f"__{_name}__", _make_operator(_function))
    if _name in words("add sub mul truediv and or"):
        setattr(_Column, f"__r{_name}__", _make_operator(_function, reflected=True))


def _call_elementwise(function: Function, *args: object, **kwargs: object) -> _Column:
    name = public_name(function)
    # `case_when` takes pairs.
    flat = [part for one in args for part in (one if name == "case_when" else (one,))]  # type: ignore[attr-defined]
    sizes = _common_sizes(given := [*flat, *kwargs.values()])
    columns = [_values_of(one) for one in given if isinstance(one, _StandIn)]
    _require(columns)
    if name in _LIKE_FIRST or name == "ifelse":
        _require((_values_of(args[0]).sizes is None) == (sizes is None))
    is_mixed = any(one.is_mixed for one in columns)
    _require(not is_mixed or name in ("divide", "round"))

    def whole(one: object) -> RValue:
        if not isinstance(one, _Column):
            return _constant(one)
        vector = one._values.vector
        if sizes is None or one._values.sizes is not None:
            return replace(vector)
        return vector.take(np.arange(len(sizes)).repeat(sizes))

    positional = list(map(whole, flat))
    if name == "case_when":
        _require(all(len(one) == 2 for one in args))  # type: ignore[arg-type]
        positional = list(zip(positional[::2], positional[1::2], strict=True))
    result = function(*positional, **{key: whole(one) for key, one in kwargs.items()})
    return _Column(_Values(bare(unpack(result)), sizes, is_mixed=is_mixed and name != "divide"))


def _ifelse(function: Function, test: object, yes: object, no: object) -> _Column:
    """Its type is that of the branches that a group uses."""
    branches = [one() if isinstance(one, FunctionType) else one for one in (yes, no)]
    kinds = {_vector_of(one).kind for one in branches if one is not pd.NA}
    _require(len(kinds) < 2 or "character" not in kinds)
    result = _call_elementwise(function, test, *branches)
    return _Column(replace(result._values, is_mixed=len(kinds) > 1))


def _is_in(function: Function, x: object, table: object) -> _Column:
    values = _values_of(x)
    _require(not values.is_mixed)
    for one in table if isinstance(table, list | range) else [table]:
        _constant(one)
    return _Column(_Values(bare(unpack(function(values.vector, table))), values.sizes))


def _split_items(value: object, places: Sequence[int]) -> Iterable[RValue]:
    """What an argument is in each of some groups."""
    if not isinstance(value, _StandIn):
        return itertools.repeat(_constant(value), len(places))
    values = _values_of(value)
    if values.sizes is None:
        return map(values.for_operator().__getitem__, places)
    where = list(spans(values.sizes))
    return (values.vector.take(where[place]) for place in places)  # type: ignore[arg-type]


def _call_on_groups(
    function: Function, args: Sequence[object], kwargs: Mapping[str, object], places: Sequence[int]
) -> list[RValue]:
    split = [_split_items(one, places) for one in (*args, *kwargs.values())]
    return [
        keep_na_type(partial(function, *one[: len(args)], **dict(zip(kwargs, one[len(args) :]))))  # noqa: B905
        for one in zip(*split, strict=True)
    ]


def _sizes_of_first(args: Sequence[object]) -> Array:
    if (sizes := _values_of(args[0]).sizes) is None:
        raise OutOfReach
    return sizes


def _summarise(function: Function, *args: object, **kwargs: object) -> _Column:
    name, sizes, source = public_name(function), _sizes_of_first(args), _values_of(args[0])
    is_mixed = any(_values_of(one).is_mixed for one in args if isinstance(one, _StandIn))
    done, parts, na_rm = np.arange(0), [], kwargs.get("na_rm", False)
    if name in STATISTICS and len(args) == 1 and kwargs.keys() <= {"na_rm"} and type(na_rm) is bool:
        done, ordinary = compute_ordinary(name, source.vector, sizes, na_rm)
        parts = [ordinary] if len(done) else []
    rest = np.flatnonzero(np.bincount(done, minlength=len(sizes)) == 0)
    results = _call_on_groups(function, args, kwargs, rest.tolist()) if len(rest) else []
    if results:
        parts.append(combine_results(results, np.ones(len(rest), np.intp), name))
    vector = combine_vectors(parts).take(inverse(np.concatenate((done, rest))))
    is_mixed |= len({part.kind for part in parts}) > 1 or {Integer, float} <= {*map(type, results)}
    return _Column(_Values(vector, None, is_mixed=is_mixed))


def _call_window(function: Function, *args: object, **kwargs: object) -> _Column:
    sizes = _sizes_of_first(args)
    _require(not _values_of(args[0]).is_mixed)
    parts = [
        bare(unpack(one)) for one in _call_on_groups(function, args, kwargs, range(len(sizes)))
    ]
    _require(len({part.kind for part in parts}) == 1)
    return _Column(_Values(combine_vectors(parts), np.array([*map(len, parts)])))


def _paste(function: Function, *args: object, **kwargs: object) -> _Column:
    _require(not any(_values_of(one).is_mixed for one in args if isinstance(one, _StandIn)))
    if isinstance(kwargs.get("collapse"), str):
        return _summarise(function, *args, **kwargs)
    # An empty vector is pasted as one empty text.
    _require((sizes := _common_sizes(args)) is None or sizes.all())
    _require(kwargs.keys() <= {"sep"} and isinstance(kwargs.get("sep", ""), str))
    return _call_elementwise(function, *args, **kwargs)


def _shift(step: int, _: Function, x: object, n: int = 1, default: object = None) -> _Column:
    """`lag`, whose `step` is -1, and `lead`."""
    sizes, values, by = _sizes_of_first([x]), _values_of(x), step * size(_constant(n), "n")
    _require(not values.is_mixed)
    wanted = places_within(sizes) + by
    is_inside = (wanted >= 0) & (wanted < sizes.repeat(sizes))
    padded = append_default(values.vector, _constant(default))
    return _Column(
        _Values(padded.take(np.where(is_inside, np.arange(len(wanted)) + by, -1)), sizes)
    )


def _pick_places(x: object, wanted: Array | int) -> _Column:
    """The item at a 0-based place of each group, or NA."""
    sizes, values = _sizes_of_first([x]), _values_of(x)
    places = np.where((wanted >= 0) & (wanted < sizes), sizes.cumsum() - sizes + wanted, -1)
    return _Column(_Values(pick_items(values.vector, places), None, is_mixed=values.is_mixed))


def _nth(_: Function, x: object, n: float) -> _Column:
    return _pick_places(x, int(n) - 1 if n > 0 else _sizes_of_first([x]) + int(n))


def _at(function: Function, x: object, where: object) -> _Column:
    if not isinstance(where, _Column) or where._values.sizes is None:
        places = _vector_of(where)
        _require(places.kind in ("integer", "double") and (places.data >= 1).all())
        return _pick_places(x, places.data.astype(np.intp) - 1)
    values, flags = _values_of(x), where._values.vector
    _common_sizes((x, where))
    _require(flags.kind == "logical")
    sizes = count_in_groups(flags.data | flags.missing, _sizes_of_first([x]))
    kept = bare(unpack(function(values.vector, flags)))
    return _Column(_Values(kept, sizes, is_mixed=values.is_mixed))


def _count_items(kind: type[_StandIn], _: Function, x: object) -> _Column:
    if not isinstance(x, kind) or x._values.sizes is None:
        raise OutOfReach
    return _Column(_Values(Vector(x._values.sizes.astype(np.int64)), None))


def _seq_len(_: Function, count: object) -> _Column:
    values = _values_of(count)
    sizes = values.vector.data
    _require(values.sizes is None and values.vector.kind == "integer" and sizes.min() > 0)
    return _Column(_Values(Vector(places_within(sizes) + 1), sizes))


def _item(_: Function, data: object, name: str) -> _Column:
    if not isinstance(data, _Frame):
        raise OutOfReach
    return data[name]


def _unquote(function: Function, argument: object, data: object) -> object:
    if not isinstance(argument, Quoted):
        return argument
    return argument.compute(data) if argument.compute else _item(function, data, argument.name)


_RULES: dict[str, Callable[..., object]] = {
    **dict.fromkeys((*_ELEMENTWISE, *_LIKE_FIRST), _call_elementwise),
    **dict.fromkeys((*STATISTICS, *_SUMMARIES), _summarise),
    **dict.fromkeys(_WINDOWS, _call_window),
    **dict.fromkeys(("n", "nrow"), partial(_count_items, _Frame)),
    "length": partial(_count_items, _Column),
    **dict.fromkeys(("paste", "paste0"), _paste),
    "lag": partial(_shift, -1),
    "lead": partial(_shift, 1),
    "nth": _nth,
    "first": lambda function, x: _nth(function, x, 1),
    "last": lambda function, x: _nth(function, x, -1),
    "ifelse": _ifelse,
    "is_in": _is_in,
    "at": _at,
    "seq_len": _seq_len,
    "item": _item,
    "unquote": _unquote,
}


def _call_by_rule(function: Function, *args: object, **kwargs: object) -> object:
    name, given = public_name(function), (*args, *kwargs.values())
    if (name in _ELEMENTWISE or name in _OF_CONSTANTS) and all(map(is_scalar, given)):
        return function(*args, **kwargs)
    if name in _DIFFERENCES:
        _require(all(time_class(_vector_of(one)) != "POSIXct" for one in given))
    return _RULES[name](function, *args, **kwargs)


def _substitute(value: object) -> object | None:
    if value is range or value is Integer:
        return value
    name = public_name(value) if isinstance(value, FunctionType) else ""
    is_known = (name in _RULES or name in _OF_CONSTANTS) and load_public(name) is value
    return partial(_call_by_rule, value) if is_known else None  # type: ignore[arg-type]


def _read_column(
    table: pd.DataFrame, groups: Groups, made: Mapping[str, Vector], name: str
) -> _Values:
    if name in made:
        _require(not holds_list(made[name]) and not column_class(made[name]))
        return _Values(made[name], None)
    column = table[name]
    _require(isinstance(column, pd.Series) and column.name is not None)
    column = column.take(groups.rows).reset_index(drop=True)
    vector = bare(unpack(column))
    _require(not column_class(vector))
    # pandas keeps a narrow type such as float32 beside a single value, but not beside an array.
    _require(column.dtype.kind not in "iuf" or column.dtype.itemsize == 8)
    return _Values(vector, groups.sizes, None if time_class(vector) else column)


def compute_at_once(
    function: object,
    table: pd.DataFrame,
    groups: Groups,
    wanted: Literal["rows", "groups"],
    made: Mapping[str, Vector] | None = None,
) -> Vector | None:
    """One item for each group, or for each of `groups.rows`. None if it cannot be done at once.

    `made` are summaries, which hide the columns of their names.
    """
    if len(groups) < 2:
        return None
    frame = _Frame(groups.sizes, partial(_read_column, table, groups, made or {}))
    try:
        with collect_warnings() as warnings, np.errstate(all="raise"):
            values = _values_of(seal(function, _substitute)(frame))  # type: ignore[operator]
    except Exception:
        # If the error is the function's own, it comes again when that runs on its group.
        return None
    if warnings:
        return None
    vector, sizes = combine_vectors([values.vector]), values.sizes
    if sizes is None and wanted == "rows":
        return vector.take(np.arange(len(groups)).repeat(groups.sizes))
    fits = sizes is None or (sizes == (groups.sizes if wanted == "rows" else 1)).all()
    return vector if fits else None
