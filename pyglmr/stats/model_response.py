"""The parts of a model frame that are no predictors: its response, offset and weights."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import coerce
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.nested import r_columns, r_names
from pyglmr.core.values import as_frame, pack, unpack
from pyglmr.core.vector import Array
from pyglmr.formula.labelled import ModelRows
from pyglmr.formula.notation import code, join_sides
from pyglmr.formula.terms import Terms, expand
from pyglmr.syntax import Call, deparse, walk

# R's terms of a fit remember what these learned from the training rows.
_LEARNING = ("poly", "ns", "bs", "scale")


def _read_terms(data: pd.DataFrame) -> Terms:
    terms = data.r_terms if isinstance(data, ModelRows) else None
    names = [name.strip("`") for name in terms.names] if terms else []
    if terms is None or r_names(data).tolist()[: len(names)] != names:
        raise Unsupported("this frame has no terms: pass the result of model_frame as it came")
    return terms


@mirrors("stats", "model.response", in_formula=True)
def model_response(data: pd.DataFrame, type: str = "any") -> Any:
    """Give the response of a model frame.

    Parameters
    ----------
    data
        The result of `model_frame`.
    type
        "any" leaves it as it is. "numeric" or "double" makes doubles of it, unless it is a factor.

    Returns
    -------
    Series or DataFrame
        It is labelled by row, and is None if the formula has no response.

    Examples
    --------
    >>> rows = r.model_frame("log(mpg) ~ wt", r.data("mtcars"))
    >>> r.model_response(rows).iloc[:2].round(3).to_dict()
    {'Mazda RX4': 3.045, 'Mazda RX4 Wag': 3.045}
    """
    if not _read_terms(data).response:
        return None
    response = unpack(r_columns(data)[0][1])
    if match_arg(type, ("any", "numeric", "double"), "type") != "any":
        if response.levels is not None:
            raise Unsupported(f'type = "{type}" for a response that is a factor')
        response = response.like(coerce(response, "double").data, response.na)
    if response.dim is None:
        return pack(replace(response, index=data.index, column=None))
    return pack(replace(response, dimnames=(data.index, (response.dimnames or (None, None))[1])))


@mirrors("stats", "model.offset", in_formula=True)
def model_offset(x: pd.DataFrame) -> Array | None:
    """Give the sum of the offsets in `x`, the result of `model_frame`, or None if it has none."""
    columns = r_columns(x)
    offsets = [columns[position][1] for position in _read_terms(x).offsets]
    offsets += [column for name, column in columns if name == "(offset)"]
    return np.sum([unpack(offset).floats() for offset in offsets], axis=0) if offsets else None


@mirrors("stats", "model.weights", in_formula=True)
def model_weights(x: pd.DataFrame) -> Any:
    """Give the prior weights in `x`, the result of `model_frame`, or None if it has none."""
    rows = as_frame(x, "x")
    return pack(unpack(rows["(weights)"].array)) if "(weights)" in rows else None


@mirrors("stats", "delete.response", in_formula=True)
def delete_response(termobj: Terms) -> Terms:
    """Remove the response from a model's terms, so that they apply to rows that lack it.

    Parameters
    ----------
    termobj
        The result of `terms`. One with `poly`, `ns`, `bs` or `scale` is refused, because the terms
        do not hold what these learned from the training rows.

    Returns
    -------
    Terms
        For `model_matrix` or `model_frame`.

    Examples
    --------
    >>> r.as_formula(r.delete_response(r.terms("y ~ a * b")))
    ~a * b
    """
    if not isinstance(termobj, Terms):
        raise PyglmrError(
            f"delete_response takes the result of terms, not {type(termobj).__name__}"
        )
    for node in walk(termobj.formula.right):
        if isinstance(node, Call) and deparse(node.function).rpartition(":")[2] in _LEARNING:
            raise Unsupported(
                f"delete_response would lose what {deparse(node)} learned: "
                "use predict, or model_matrix(fit, rows)"
            )
    return expand(join_sides(None, code(termobj.formula.right)))
