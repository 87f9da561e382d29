"""What a model is made of: its rows, columns, terms, effects and aliases."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import texts
from pyglmr.base.vectors.names_dims import dimnames, length, names
from pyglmr.core.argument_types import RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.result import Result, lines
from pyglmr.core.values import is_atomic, is_frame, matrix, pack, unpack
from pyglmr.core.vector import Array
from pyglmr.fitting import rowwise
from pyglmr.formula.notation import Formula
from pyglmr.formula.terms import Terms
from pyglmr.printing.style import marked
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.model.qr import decompose_model

# A continued fraction stops after this many steps, or at a remainder this small.
_CYCLES, _REMAINDER = 10, 1 / 2000


@mirrors("stats", "case.names", in_formula=True)
def case_names(object: Model, full: bool = False) -> Array:
    """List the labels of the rows that a model was fitted to.

    Parameters
    ----------
    object
        A glm or a linear model.
    full
        Whether to list the rows of weight zero too.

    Returns
    -------
    array
        The labels, as text.

    Examples
    --------
    >>> m = r.lm("mpg ~ wt", r.data("mtcars"))
    >>> r.case_names(m)[:2].tolist()
    ['Mazda RX4', 'Mazda RX4 Wag']
    """
    model = fitted_model(object, "case_names")
    weights = model.per_row(rowwise.prior_weights)
    return texts(weights.index if full else weights.index[weights.to_numpy() > 0])


@mirrors("stats", "variable.names", in_formula=True)
def variable_names(object: Model, full: bool = False) -> Array:
    """List the names of a model's coefficients.

    Parameters
    ----------
    object
        A glm or a linear model.
    full
        Whether to add the aliased ones, at the end.

    Returns
    -------
    array
        The names.

    Examples
    --------
    >>> m = r.lm("mpg ~ wt", r.data("mtcars"))
    >>> r.variable_names(m).tolist()
    ['(Intercept)', 'wt']
    """
    model = fitted_model(object, "variable_names")
    order = np.argsort(model.aliased, kind="stable")
    return texts(model.column_names[order if full else order[: model.rank]])


@mirrors("base", "labels", in_formula=True)
def labels(object: RValue) -> Any:
    """A model's terms that have a coefficient, or any value's names, or else its positions."""
    if isinstance(object, Terms):
        return np.array(object.term_labels, "O")
    if isinstance(object, Model):
        terms = np.unique(object.assign[~object.aliased])
        return np.array(object.terms.term_labels, "O")[terms[terms > 0] - 1]
    if is_frame(object) or (is_atomic(object) and len(unpack(object).dim or ()) > 1):
        return dimnames(object)
    held = names(object)
    return texts(pd.RangeIndex(1, length(object) + 1)) if held is None else held


@mirrors("stats", "effects", in_formula=True)
def effects(object: Model) -> pd.Series:
    """Give the response in the orthogonal basis of the fit.

    Parameters
    ----------
    object
        A glm or a linear model.

    Returns
    -------
    Series
        One item for each coefficient, whose square is its sum of squares, and then the residual
        ones.

    Examples
    --------
    >>> m = r.lm("mpg ~ wt", r.data("mtcars"))
    >>> r.effects(m).iloc[:2].round(3).tolist()
    [-113.65, -29.116]
    """
    model = fitted_model(object, "effects")
    values = decompose_model(model).effects
    if not isinstance(model, Glm):
        values.attrs = {"assign": model.assign, "class": "coef"}
    return pack(unpack(values))


@dataclass(repr=False, eq=False)
class Aliases(Result):
    """`complete` gives each aliased column in terms of the others, and is None if there is none."""

    model: Formula
    complete: pd.DataFrame | None

    r_class = ("listof",)
    r_fields = ("Complete",)


@mirrors("stats", "alias", in_formula=True)
def alias(object: Model) -> Aliases:
    """Find the exact linear relations among a model's columns, which make coefficients NA.

    Parameters
    ----------
    object
        A glm or a linear model.

    Returns
    -------
    Aliases
        Its `complete` gives each aliased column in terms of the others, and is None if there is
        none.

    Examples
    --------
    >>> m = r.lm("mpg ~ wt + I(2 * wt)", r.data("mtcars"))
    >>> r.alias(m).complete["wt"].round(3).to_dict()
    {'I(2 * wt)': 2.0}
    """
    model = fitted_model(object, "alias")
    if not model.aliased.any():
        return Aliases(model.terms.formula, None)
    relations = model.fit.cholesky.null_space()[~model.aliased].T
    # A column that takes no part has a coefficient that is only rounding.
    shares = np.abs(relations) * np.linalg.norm(model.fit.cholesky.root, axis=0)
    relations = np.where(shares > 1e-10 * shares.max(axis=1, keepdims=True), relations, 0.0)
    columns = model.column_names
    table = matrix(relations, columns[model.aliased], columns[~model.aliased])
    return Aliases(model.terms.formula, marked(table, r_class="fractions"))


def as_fraction(number: float) -> Fraction:
    """The first terms of its continued fraction."""
    quotients = [math.floor(number)]
    while len(quotients) <= _CYCLES and (remainder := number - quotients[-1]) > _REMAINDER:
        quotients.append(math.floor(number := 1 / remainder))
    result = Fraction(quotients.pop())
    for quotient in reversed(quotients):
        result = quotient + 1 / result
    return result


@lines.register("fractions")
def _fraction_lines(table: pd.DataFrame) -> list[str]:
    texts = [str(as_fraction(number)) for number in table.to_numpy().ravel()]
    cells = np.array([text.rjust(max(map(len, texts))) for text in texts], object)
    return lines(matrix(cells.reshape(table.shape), table.index, table.columns), quote=False)


@lines.register
def _aliases_lines(aliases: Aliases) -> list[str]:
    found = [] if aliases.complete is None else ["Complete :", *lines(aliases.complete), ""]
    return ["Model :", *lines(aliases.model), "", *found]
