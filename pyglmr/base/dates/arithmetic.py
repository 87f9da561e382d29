"""Which operators apply to dates, times and durations, and on what scale."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.dates.dates import as_class_of, as_moments
from pyglmr.base.vectors.coercion import rescale_times
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.departures import MIXED_TIMES
from pyglmr.core.times import time_attributes, time_class
from pyglmr.core.vector import Vector
from pyglmr.printing.items import is_time

SECONDS = {"class": "difftime", "units": "secs"}
_DAYS = {"class": "difftime", "units": "days"}
# The functions of numbers that R defines for each class.
_DEFINED = {
    "Date": ("round", "trunc"),
    "POSIXct": (),
    "difftime": ("abs", "sign", "floor", "ceiling", "trunc", "round", "signif", "sum"),
}


def refuse_undefined(name: str, vector: Vector) -> None:
    """Stop where R has no such function or operator for dates, times or durations."""
    if (r_class := time_class(vector)) is not None and name not in _DEFINED[r_class]:
        shown = f"'{name}'" if r_class != "Date" else name
        kind = "POSIXt" if r_class == "POSIXct" else r_class
        raise PyglmrError(f'{shown} not defined for "{kind}" objects: convert with as_numeric()')


def on_one_scale(symbol: str, a: Vector, b: Vector) -> tuple[Vector, Vector]:
    """Two sides to compare or subtract, of which at least one is a date, a time or a duration."""
    if time_class(a) is None:
        return as_class_of(b, a), b
    if time_class(b) is None:
        return a, as_class_of(a, b)
    if is_time(a) != is_time(b):
        raise PyglmrError("a date and a difference of times cannot be compared or subtracted")
    if time_class(a) != time_class(b):
        return _as_times(symbol, a, b)
    marks = SECONDS if a.attributes.get("units") != b.attributes.get("units") else {}
    return rescale_times(a, marks), rescale_times(b, marks)


def _as_times(symbol: str, a: Vector, b: Vector) -> tuple[Vector, Vector]:
    """A date and a time, both as times."""
    if not MIXED_TIMES.active:
        group = "-" if symbol == "-" else "Ops"
        methods = (f'"{group}.{"Date" if time_class(v) == "Date" else "POSIXt"}"' for v in (a, b))
        warn(f'Incompatible methods ({", ".join(methods)}) for "{symbol}"')
        return a, b
    MIXED_TIMES.announce("A date that met a time was taken as its midnight")
    zone = a.attributes.get("tzone") or b.attributes.get("tzone")
    return as_moments(a, zone), as_moments(b, zone)


def _step(moment: Vector, span: Vector) -> Vector:
    """What is added to a date or a time. R rounds a duration to a date's whole days."""
    if time_class(span) is None:
        return span
    if time_class(moment) == "POSIXct":
        return rescale_times(span, SECONDS)
    return replace(span, data=np.rint(rescale_times(span, _DAYS).data))


def plain_operands(symbol: str, a: Vector, b: Vector) -> tuple[Vector, Vector, dict[str, Any]]:
    """The numbers on which an arithmetic operator works, and the attributes of its result."""
    marks = time_attributes(a) or time_attributes(b)
    both = time_class(a) is not None and time_class(b) is not None
    if is_time(a) or is_time(b):
        a, b, marks = _prepare_date_operands(symbol, a, b)
    elif symbol == "*" and both:
        raise PyglmrError('both arguments of * cannot be "difftime" objects')
    elif symbol == "/" and time_class(a) is None:
        raise PyglmrError('second argument of / cannot be a "difftime" object')
    elif symbol not in ("+", "-", "*", "/"):
        refuse_undefined(symbol, a if time_class(a) else b)
    elif both:
        a, b = on_one_scale(symbol, a, b)
        marks = {} if symbol == "/" else time_attributes(a)
    return replace(a, attributes={}), replace(b, attributes={}), marks


def _prepare_date_operands(
    symbol: str, a: Vector, b: Vector
) -> tuple[Vector, Vector, dict[str, Any]]:
    moment = a if is_time(a) else b
    if symbol not in ("+", "-"):
        refuse_undefined(symbol, moment)
    if is_time(a) and is_time(b):
        if symbol == "+":
            raise PyglmrError(f'binary + is not defined for "{time_class(a)}" objects')
        a, b = on_one_scale(symbol, a, b)
        if time_class(a) != time_class(b):
            return a, b, time_attributes(a if len(a) >= len(b) else b)
        return a, b, _DAYS if time_class(a) == "Date" else SECONDS | {"units": "auto"}
    if moment is a:
        return a, _step(a, b), time_attributes(a)
    if symbol == "-":
        raise PyglmrError(f'can only subtract from "{time_class(b)}" objects')
    return _step(b, a), b, time_attributes(b)
