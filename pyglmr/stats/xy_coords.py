"""The many ways to give R a set of points, which plots and smoothers share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pyglmr.base.vectors.coercion import coerce
from pyglmr.base.vectors.containers import entries, is_recursive
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import is_frame, unpack
from pyglmr.core.vector import Array


def numbers(value: Any) -> Array:
    """Coordinates: NaN where they are missing, a factor's codes, days or seconds since 1970."""
    return coerce(unpack(value), "double").data


class Points(NamedTuple):
    x: Any
    y: Any
    xlab: str
    ylab: str


def columns(value: Any) -> list[np.ndarray]:
    """The columns of a matrix or a frame as numbers; a vector is one column."""
    if is_frame(value):
        return [numbers(column) for column in entries(value)]
    rows = (unpack(value).dim or (-1,))[0]
    return list(numbers(value).reshape(-1, rows)) if rows > 0 else [numbers(value)]


def read_points(
    x: Any, y: Any, xlab: str = "", ylab: str = "", mark: Callable[[str], str] = str
) -> Points:
    """R's `xy.coords`: two vectors, two columns, a list with x and y, or values by their index.

    `mark` is applied to each label that is built from `xlab`, such as "fit$x".
    """
    if y is not None:
        if (lengths := (len(unpack(x)), len(unpack(y))))[0] != lengths[1]:
            raise PyglmrError("'x' and 'y' lengths differ: {} and {}".format(*lengths))
        return Points(x, y, xlab, ylab)
    if is_frame(x) and len(parts := entries(x)) > 1:
        return Points(parts[0], parts[1], *(parts.names or ())[:2])
    if is_recursive(x) and not is_frame(x):
        if not {"x", "y"} <= set((parts := entries(x)).names or ()):
            raise PyglmrError("'x' is a list, but does not have components 'x' and 'y'")
        return Points(parts["x"], parts["y"], mark(f"{xlab}$x"), mark(f"{xlab}$y"))
    first, *others = columns(x)
    if not others:
        return Points(np.arange(1, len(first) + 1), first, "Index", xlab)
    names = (unpack(x).dimnames or (None, None))[1]
    labels = (mark(f"{xlab}[,1]"), mark(f"{xlab}[,2]")) if names is None else names[:2]
    return Points(first, others[0], *labels)
