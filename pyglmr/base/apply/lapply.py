"""Functions as values: finding them by name, calling them, and gathering their results."""

from __future__ import annotations

import functools
import inspect
import itertools
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from types import EllipsisType
from typing import Any

import numpy as np

from pyglmr.base.argument_types import Argument, TextLike
from pyglmr.base.arithmetic.logic import is_true
from pyglmr.base.arithmetic.operators import not_
from pyglmr.base.arithmetic.scalars import NUMBERS
from pyglmr.base.indexing.brackets import item
from pyglmr.base.vectors.coercion import (
    axis,
    bare,
    common_kind,
    join_vectors,
    size,
    strings,
    unfactor,
)
from pyglmr.base.vectors.combining import take_items, unlist
from pyglmr.base.vectors.containers import Named, arguments, entries, is_recursive
from pyglmr.base.vectors.names_dims import length, tidy_axes
from pyglmr.base.vectors.sequences import seq_len
from pyglmr.core.argument_types import FunctionLike, ListLike, MatrixLike, RValue
from pyglmr.core.catalogue import argument_name, find_mirror, mirrors, r_names
from pyglmr.core.conditions import PyglmrError, Unsupported, suggestion, warn
from pyglmr.core.lists import List
from pyglmr.core.values import is_atomic, pack, unpack

Function = Callable[..., Any]


@mirrors("base", "match.fun")
def match_fun(FUN: FunctionLike) -> Function:
    """The function itself, or the one of ours that R calls by that name."""
    if callable(FUN):
        return FUN
    if is_recursive(FUN):
        raise Unsupported("a list of functions; apply them one at a time")
    if not isinstance(FUN, str):
        raise PyglmrError("'FUN' is not a function, character or symbol")
    if (mirror := find_mirror(FUN)) is None:
        raise Unsupported(f"pyglmr has no function '{FUN}'{suggestion(FUN, r_names())}")
    return mirror.function


def bind_arguments(FUN: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Function:
    """`FUN` with R's `...` after its own arguments."""
    function = match_fun(FUN)
    if not args and not kwargs:
        return function
    if kwargs and (taken := _named_places(function, kwargs)):
        rest = {name: value for name, value in kwargs.items() if name not in taken.values()}

        def fill_around(*own: Any, **named: Any) -> Any:
            positional, later = [*own, *args], {}
            for place, name in taken.items():
                if place < len(positional):
                    positional.insert(place, kwargs[name])
                else:
                    later[name] = kwargs[name]
            return function(*positional, **named, **later, **rest)

        return fill_around
    return lambda *own, **named: function(*own, *args, **named, **kwargs)


def _named_places(function: Function, names: Collection[str]) -> dict[int, str]:
    """The parameters that have these names. In R, arguments with no name pass over them."""
    code = getattr(function, "__code__", None)
    parameters = code.co_varnames[: code.co_argcount] if code else ()
    first = code.co_posonlyargcount if code else 0
    return {at: name for at, name in enumerate(parameters) if at >= first and name in names}


def call_with_list(function: Function, items: List) -> Any:
    """The call with a list of arguments, which R matches by name first and then by position."""
    if items.names is None:
        return function(*items)
    parameters = inspect.signature(function).parameters
    has_dots = any(one.kind is one.VAR_POSITIONAL for one in parameters.values())
    takes_names = has_dots and getattr(function, "__module__", "").startswith("pyglmr.")
    positional, named = [], {}
    for name, value in items.items():
        if not name:
            positional.append(value)
        elif argument_name(name) in parameters:
            named[argument_name(name)] = value
        elif takes_names and "kwargs" in parameters:
            positional.append(Named(name, value))
        elif takes_names:
            positional.append(value)
        else:
            named[name] = value
    for place, one in enumerate(parameters.values()):
        if one.kind is one.POSITIONAL_OR_KEYWORD and one.name in named and place < len(positional):
            positional.insert(place, named.pop(one.name))
    return function(*positional, **named)


@mirrors("base", "do.call", returns="anything", calls="what")
def do_call(what: FunctionLike, args: ListLike) -> Any:
    """Call a function with a list of arguments, which are matched by name and then by position."""
    if not is_recursive(args) and not isinstance(args, list | tuple):
        raise PyglmrError("second argument must be a list")
    return call_with_list(match_fun(what), entries(args) if is_recursive(args) else List(args))


def simplify_results(results: List) -> Any:
    """A vector of single values, a matrix of equally long ones, or else the list itself."""
    if results and set(map(type, results)) <= NUMBERS | {str, bool}:
        return unlist(results, recursive=False)
    if not all(one is None or is_atomic(one) or is_recursive(one) for one in results):
        return results
    if len(lengths := set(map(length, results))) != 1 or lengths == {0}:
        return results
    if lengths == {1}:
        return unlist(results, recursive=False)
    if not all(map(is_atomic, results)):
        raise Unsupported("a matrix of lists, from results that are lists; use lapply")
    vectors = [unpack(result) for result in results]
    cells = replace(unfactor(join_vectors(vectors)), attributes={})
    rows = None if vectors[0].names is None else vectors[0].names.rename(None)
    labels = tidy_axes((rows, results.names and axis(results.names)))
    return pack(replace(cells, dim=(len(vectors[0]), len(vectors)), dimnames=labels))


@mirrors("base", "lapply", returns="list", dots="passed on")
def lapply(X: RValue, FUN: FunctionLike, *args: Any, **kwargs: Any) -> List:
    """A list of `FUN` of each item of `X`, under its names. Further arguments go to `FUN`."""
    items = entries(X)
    return List([*map(bind_arguments(FUN, args, kwargs), items)], items.names)


def _result_names(source: Any) -> list[str] | None:
    """The names of the results: those of the source, or its own texts if it has none."""
    names = entries(source).names
    return (
        strings(source)
        if names is None and is_atomic(source) and unpack(source).kind == "character"
        else names
    )


@mirrors("base", "sapply", dots="passed on")
def sapply(
    X: RValue,
    FUN: FunctionLike,
    *args: Any,
    simplify: bool = True,
    USE_NAMES: bool = True,
    **kwargs: Any,
) -> Any:
    """`FUN` of each item of `X`: a vector or a matrix if the results allow it, and else a list."""
    if simplify == "array":
        raise Unsupported('simplify="array"')
    results = lapply(X, FUN, *args, **kwargs)
    if USE_NAMES and results.names is None and is_atomic(X):
        results.names = _result_names(X)
    return simplify_results(results) if simplify else results


@mirrors("base", "vapply", dots="passed on")
def vapply(
    X: RValue,
    FUN: FunctionLike,
    FUN_VALUE: MatrixLike,
    *args: Any,
    USE_NAMES: bool = True,
    **kwargs: Any,
) -> Any:
    """Like `sapply`, but each result must have the length and the type of `FUN_VALUE`."""
    model = unpack(FUN_VALUE)
    results = lapply(X, FUN, *args, **kwargs)
    vectors = [unpack(result) for result in results]
    for place, vector in enumerate(vectors, 1):
        widened = common_kind(vector, model) == model.kind != "character"
        for what, wanted, got, fits in (
            ("length", len(model), len(vector), len(vector) == len(model)),
            ("type", f"'{model.kind}'", f"'{vector.kind}'", widened or vector.kind == model.kind),
        ):
            if not fits:
                raise PyglmrError(
                    f"values must be {what} {wanted},\n"
                    f" but FUN(X[[{place}]]) result is {what} {got}"
                )
    cells = join_vectors([bare(model).take(np.arange(0)), *vectors])
    names = _result_names(X) if USE_NAMES else None
    columns = None if names is None else axis(names)
    if len(model) == 1:
        return pack(replace(cells, index=columns))
    rows = vectors[0].names if model.names is None and vectors else model.names
    labels = tidy_axes((rows if USE_NAMES else None, columns))
    return pack(replace(cells, dim=(len(model), len(vectors)), dimnames=labels))


@mirrors("base", "mapply", dots="passed on")
def mapply(
    FUN: FunctionLike,
    *args: Argument,
    MoreArgs: ListLike | None = None,
    SIMPLIFY: bool = True,
    USE_NAMES: bool = True,
    **kwargs: RValue,
) -> Any:
    """`FUN` of the first items of the arguments, then of the second, and so on."""
    function, given, fixed = match_fun(FUN), arguments(args, kwargs), entries(MoreArgs)
    columns = [entries(value) for value in given]
    count = max(map(len, columns)) if columns and all(columns) else 0
    if count and any(count % len(column) for column in columns):
        warn("longer argument not a multiple of length of shorter")
    names = [name for name, _ in (*given.items(), *fixed.items())]
    results = List(
        call_with_list(
            function,
            List([*(one[i % len(one)] for one in columns), *fixed], names if any(names) else None),
        )
        for i in range(count)
    )
    if USE_NAMES and count and (labels := _result_names(given[0])) is not None:
        results.names = labels + ["<NA>"] * (count - len(labels))
    return simplify_results(results) if SIMPLIFY else results


@mirrors("base", "Map", in_formula=True, returns="list", calls="f")
def Map(f: FunctionLike, *args: Argument, **kwargs: Any) -> List:
    """A list of `f` of the first items of the arguments, then of the second, and so on."""
    return mapply(f, *args, SIMPLIFY=False, **kwargs)


@mirrors("base", "Filter", in_formula=True, calls="f")
def Filter(f: FunctionLike, x: Any) -> Any:
    """The items of `x`, or the columns of a frame, for which `f` is true."""
    kept = np.flatnonzero([is_true(not_(not_(flag))) for flag in lapply(x, f)])
    return x.iloc[:, kept] if hasattr(x, "columns") else take_items(x, kept)


@mirrors(
    "base", "Reduce", in_formula=True, returns="anything", calls="f", hints=("keeps arguments",)
)
def reduce(
    f: FunctionLike, x: RValue, init: RValue | EllipsisType = ..., *, accumulate: bool = False
) -> Any:
    """Combine the items from left to right with `f`, starting from `init` if it is given.

    With `accumulate`, every step's result is returned, and not only the last.
    """
    items = [*entries(x)] if init is ... else [init, *entries(x)]
    if not accumulate:
        return functools.reduce(match_fun(f), items) if items else None
    steps = List(itertools.accumulate(items, match_fun(f)))
    return unlist(steps, recursive=False) if set(map(length, steps)) == {1} else steps


@mirrors("base", "replicate", in_formula=True)
def replicate(n: int, expr: Callable[[], Any], simplify: bool | str = "array") -> Any:
    """`n` values of `expr`, a function of no arguments. Matrices are stacked into an array."""
    if not callable(expr):
        raise PyglmrError("the value is computed already: pass `lambda: ...` to repeat it")
    results = List([expr() for _ in range(size(n, "n"))])
    whole = simplify_results(results) if simplify else results
    if simplify != "array" or not is_atomic(whole) or (grid := unpack(whole)).dim is None:
        return whole
    if (first := unpack(results[0])).dim is None or len(first.dim) < 2:
        return whole
    labels = first.dimnames and (*first.dimnames, None)
    return pack(replace(grid, dim=(*first.dim, len(results)), dimnames=labels))


@mirrors("base", "Vectorize", returns="function")
def vectorize(
    FUN: FunctionLike,
    vectorize_args: TextLike | None = None,
    SIMPLIFY: bool = True,
    USE_NAMES: bool = True,
) -> Function:
    """A function that applies `FUN` item by item, over all its arguments or the named ones."""
    function = match_fun(FUN)
    signature = inspect.signature(function)
    chosen = [argument_name(name) for name in strings(vectorize_args)] or signature.parameters

    @functools.wraps(function)
    def vectorized(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind(*args, **kwargs).arguments
        varying = [Named(name, value) for name, value in given.items() if name in chosen]
        fixed = List({name: value for name, value in given.items() if name not in chosen})
        return mapply(function, *varying, MoreArgs=fixed, SIMPLIFY=SIMPLIFY, USE_NAMES=USE_NAMES)

    return vectorized


@mirrors("utils", "combn")
def combn(x: RValue, m: int, FUN: FunctionLike | None = None, simplify: bool = True) -> Any:
    """Every choice of `m` items, one per column. A single number `x` stands for `1:x`."""
    if length(x) == 1 and unpack(x).kind in ("integer", "double"):
        x = seq_len(item(x, 1))
    if length(x) < size(m, "m"):
        raise PyglmrError("n < m")
    choices = itertools.combinations(range(length(x)), size(m, "m"))
    parts = List([take_items(x, np.array(choice, np.int64)) for choice in choices])
    results = parts if FUN is None else lapply(parts, FUN)
    if not simplify:
        return results
    cells, height = unpack(unlist(results, use_names=False)), length(results[0])
    if len(cells) != height * len(results):
        raise Unsupported("a matrix of lists from combn: pass simplify=False")
    return pack(replace(cells, dim=(height, len(results))) if FUN is None or height > 1 else cells)


@mirrors("base", "identity", in_formula=True, hints=("keeps arguments",))
def identity(x: RValue) -> Any:
    """The argument itself."""
    return x


@mirrors("base", "Negate", returns="function", calls="f")
def negate(f: Callable[..., Any]) -> Callable[..., Any]:
    """The function that gives the opposite answer."""
    return lambda *args, **kwargs: not_(f(*args, **kwargs))
