"""Python's values to R's, and back. Data cross in R's own format, which keeps their attributes."""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Callable
from functools import singledispatch
from typing import Any

import numpy as np

from pyglmr.base.io.read_rds import whole_value
from pyglmr.base.io.save_rds import to_bytes
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.lists import List
from pyglmr.core.values import as_list, forget_na_type, is_atomic, is_frame, is_list, with_na_type
from pyglmr.core.vector import Integer
from pyglmr.formula.notation import Formula
from pyglmr.twin.bridge.embedded import Sexp, helper, interface, is_null, texts
from pyglmr.twin.bridge.handles import FunctionHandle, Handle

# R's numbers for its types.
_NULL, _INTEGER, _LIST = 0, 13, 19
_MOST_INTEGER = 2**31 - 1
# The Python functions that R holds, by number.
FUNCTIONS: dict[int, Callable[..., Any]] = {}
# R's names for the Python names that its code has mentioned: `n.iter` for `n_iter`.
R_NAMES: dict[str, str] = {}
_NUMBERS = itertools.count(1)


def to_r(value: Any) -> Sexp:
    """A parcel, as session.R calls it."""
    kind = type(value)
    if kind is float or kind is bool or (kind is str and "\0" not in value):
        return value
    if kind is int:
        return float(value)
    if kind is Integer and abs(value) <= _MOST_INTEGER:
        return int(value)
    if value is None:
        return interface().NULL
    return convert_object(value)


@singledispatch
def convert_object(value: Any) -> Sexp:
    """The parcel of what is no plain scalar. results.py registers our fits and their kin."""
    if is_list(value) and not is_frame(value):
        items = as_list(value)
        return helper("from_items")(texts(items.names), *map(to_r, items))
    if is_frame(value) or is_atomic(value):
        return send_bytes(value)
    if callable(value) and not type(value).__module__.startswith(("plotnine", "pyglmr.packages")):
        return convert_function(value)
    raise Unsupported(f"R has no value for Python's {type(value).__name__}")


def send_bytes(value: Any) -> Sexp:
    """The parcel of what `save_rds` would write."""
    data = np.frombuffer(to_bytes(value), np.uint8).data
    parcel = helper("from_bytes")(interface().ByteSexpVector.from_memoryview(data))
    if parcel.typeof != _LIST:
        raise PyglmrError(f"R cannot hold this value: {parcel[0]}")
    return parcel


@convert_object.register
def _convert_handle(value: Handle) -> Sexp:
    return value._parcel


def convert_function(function: Callable[..., Any]) -> Sexp:
    """An R function with the same parameters, which calls Python's."""
    from pyglmr.twin.bridge.calls import find_in_r

    if (own := find_in_r(function)) is not None:
        return own
    names = [R_NAMES.get(name, name) for name in list_parameters(function)]
    FUNCTIONS[number := next(_NUMBERS)] = function
    return helper("from_function")(number, texts(names if "..." in names else [*names, "..."]))


def list_parameters(function: Callable[..., Any]) -> list[str]:
    """Its parameters, with `...` in place of `*args`."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        "..." if one.kind is one.VAR_POSITIONAL else one.name
        for one in parameters
        if one.kind is not one.VAR_KEYWORD
    ]


def from_r(parcel: Sexp) -> Any:
    """Python's value for a parcel, or a handle if that would lose any part of it."""
    kind = parcel.typeof
    if kind != _LIST:
        return None if kind == _NULL else Integer(parcel[0]) if kind == _INTEGER else parcel[0]
    form = parcel[1][0]
    if form == "data":
        try:
            forget_na_type()
            return with_na_type(whole_value(np.asarray(parcel[2]).tobytes()))
        except (Unsupported, PyglmrError):
            form = "handle"
    if form == "list":
        return List(map(from_r, parcel[2]), None if is_null(parcel[3]) else parcel[3])
    if form == "formula":
        return Formula(parcel[2][0])
    if form == "function" and not is_null(parcel[2]) and parcel[2][0] in FUNCTIONS:
        return FUNCTIONS[parcel[2][0]]
    return (FunctionHandle if form == "function" else Handle)(helper("as_parcel")(parcel))


def holds_handle(value: Any) -> bool:
    """Whether it is a handle, or a list with one at any depth."""
    if isinstance(value, list | tuple | dict):
        return any(map(holds_handle, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Handle)
