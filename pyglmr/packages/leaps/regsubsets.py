"""`regsubsets`, and the coefficients of the models that it finds."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.frames.reshape import as_matrix
from pyglmr.core.argument_types import FormulaLike, FrameLike, MatrixLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors, snake_case
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.lists import List
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.result import Result
from pyglmr.core.values import is_frame, matrix, named, unpack
from pyglmr.core.vector import Array, Mask
from pyglmr.formula.columns import layout
from pyglmr.formula.data import Table
from pyglmr.formula.evaluator import Evaluator
from pyglmr.formula.model_frame import evaluate_argument, model_frame
from pyglmr.formula.notation import Formula, home_of, to_formula
from pyglmr.formula.scope import Scope
from pyglmr.formula.terms import expand
from pyglmr.packages.leaps.search import find_subsets, fit_subset, reduce_rows, select_columns
from pyglmr.stats.accessors import coef, vcov
from pyglmr.stats.confint.confint import positions_among
from pyglmr.stats.tests.checks import check_same_length

# What leaps holds in place of the sum of squares of a model that it lacks.
_NO_MODEL = 1e35
_MOST_COLUMNS = 50


@dataclass(repr=False, eq=False)
class Subsets(Result):
    """The result of `regsubsets`. The columns forced in come first, and those forced out last."""

    xnames: Array
    triangle: Array
    visited: list[Mask]  # A stepwise search goes on beyond `nvmax`.
    nn: int
    method: str
    nbest: int
    nvmax: int  # It counts the intercept.
    force_in: pd.Series
    force_out: pd.Series
    formula: Formula | None
    data_name: str

    r_class = ("regsubsets",)
    r_fields = (
        *("np", "nvmax", "ress", "nbest", "xnames", "method", "force.in", "force.out", "sserr"),
        *("intercept", "lindep", "nullrss", "nn"),
    )
    intercept = True

    @property
    def models(self) -> list[Mask]:
        return [chosen for chosen in self.visited if chosen.sum() < self.nvmax]

    def sum_squares(self, chosen: Mask) -> float:
        return float(fit_subset(self.triangle, chosen)[1])

    @property
    def sserr(self) -> float:
        return float(self.triangle[-1, -1] ** 2)

    @property
    def nullrss(self) -> float:
        return float(np.sum(self.triangle[1:, -1] ** 2))

    @property
    def lindep(self) -> Mask:
        return np.zeros(len(self.xnames), bool)

    @property
    def ress(self) -> Array:
        """The sums of squares by size and by rank. A size not searched has the first columns."""
        height = self.nvmax if self.method == "exhaustive" else len(self.xnames)
        table = np.full((height, self.nbest), _NO_MODEL)
        table[:, 0] = np.cumsum(self.triangle[::-1, -1] ** 2)[::-1][1 : height + 1]
        for size in {int(chosen.sum()) for chosen in self.visited}:
            found = [self.sum_squares(chosen) for chosen in self.visited if chosen.sum() == size]
            table[size, : len(found)] = found
        return table

    def with_field(self, r_name: str, value: Any) -> Subsets:
        """A field may be added, as caret's `train` adds its own, but none may be changed."""
        if r_name in self.r_fields or hasattr(self, snake_case(r_name)):
            raise Unsupported(f"changing '{r_name}' in the result of regsubsets")
        changed = copy(self)
        setattr(changed, snake_case(r_name), value)
        return changed

    def field(self, r_name: str) -> Any:
        return len(self.xnames) if r_name == "np" else super().field(r_name)


Rows = tuple[Array, Array, list[str], Array | None]


def _read_formula(formula: Formula, data: Any, weights: Any) -> Rows:
    table = Table(data)
    terms = expand(formula.without_home(), None if data is None else table.names)
    if not (terms.response and terms.intercept) or terms.offsets:
        raise Unsupported("regsubsets needs a response and an intercept, and takes no offset")
    extras = {} if weights is None else {"weights": weights}
    frame = model_frame(terms, table, Scope(home=home_of(formula)), extras, None, None, False)
    frame.require_usable()
    columns, y = layout(frame), _read_response(frame.variable(0).vector)
    return columns.design(frame).expanded()[:, 1:], y, columns.names[1:], frame.numbers("weights")


def _read_response(y: Any) -> Array:
    if (vector := unpack(y)).kind == "character" or y is None:
        raise PyglmrError("regsubsets needs a numeric response")
    # leaps takes a factor for its codes.
    return np.where(vector.missing, np.nan, vector.data + (vector.kind == "factor"))


def _read_columns(x: Any, y: Any, weights: Any) -> Rows:
    refuse_reordered({"x": x, "y": y})
    grid, response = unpack(as_matrix(x)), _read_response(y)
    if grid.kind == "character":
        raise PyglmrError("'x' must hold numbers only: use a formula for factors")
    values, labels = grid.floats().reshape(grid.dim or (), order="F"), grid.dimnames
    check_same_length("y and x different lengths", x=len(values), y=len(response))
    if weights is not None:
        weights = unpack(evaluate_argument(weights, Evaluator(Table(None), Scope()))).floats()
        check_same_length("wt and x different lengths", x=len(values), weights=len(weights))
    if not (np.isfinite(values).all() and np.isfinite(response).all()):
        raise PyglmrError("NA/NaN/Inf in 'x' or 'y': drop the incomplete rows first")
    if labels and labels[1] is not None:
        return values, response, list(map(str, labels[1])), weights
    if values.shape[1] > len(ascii_lowercase):
        raise PyglmrError("give names to the columns of 'x'")
    return values, response, list(ascii_lowercase[: values.shape[1]]), weights


def _mark_forced(names: list[str], chosen: VectorLike, argument: str) -> Mask:
    if chosen is None:
        return np.zeros(len(names), bool)
    return np.isin(np.arange(len(names)), positions_among(names, chosen, argument))


@mirrors("leaps", "regsubsets", in_data=("weights",), hints=("formula text",), also_in=("bestglm",))
def regsubsets(
    x: FormulaLike | MatrixLike,
    y: VectorLike | FrameLike = None,
    weights: VectorLike = None,
    nbest: int = 1,
    nvmax: int | None = 8,
    force_in: VectorLike = None,
    force_out: VectorLike = None,
    intercept: bool = True,
    method: str = "exhaustive",
    really_big: bool = False,
    *,
    data: FrameLike | None = None,
) -> Subsets:
    """Find, for each number of columns, the linear models with the least sum of squares.

    Parameters
    ----------
    x, y, data
        A formula and its data, or a matrix of predictors and their response. Each indicator of a
        factor is a column of its own.
    weights
        As for `lm`.
    nbest, nvmax
        How many models of each size to keep, and the largest size; None for every size.
    force_in, force_out
        The columns that every model has, and that none has, by name or by position from 1.
    intercept
        It must be True.
    method
        "exhaustive", "forward" or "backward". The last two keep one model of each size.
    really_big
        Whether to allow an exhaustive search of more than 50 columns, which may be very long.

    Returns
    -------
    Subsets
        Its `summary` has each model's columns, `adjr2`, `cp` and `bic`. `coef(result, id)` gives
        the coefficients of a model by its position there, from 1, and `plot` ranks the models.

    Examples
    --------
    >>> found = r.regsubsets("mpg ~ wt + hp + qsec + drat", r.data("mtcars"))
    >>> r.coef(found, 2).round(3).to_dict()
    {'(Intercept)': 37.227, 'wt': -3.878, 'hp': -0.032}
    """
    method = match_arg(method, ("exhaustive", "backward", "forward", "seqrep"), "method")
    if method == "seqrep" or not intercept:
        raise Unsupported('regsubsets with method "seqrep", or with no intercept')
    if nbest != 1 and method != "exhaustive":
        raise Unsupported("'nbest' above 1 needs the exhaustive method")
    formula = to_formula(x) if isinstance(x, str | Formula) else None
    if formula is not None:
        values, response, names, weights = _read_formula(
            formula, y if data is None else data, weights
        )
    elif data is None and not is_frame(y):
        values, response, names, weights = _read_columns(x, y, weights)
    else:
        raise PyglmrError("'data' goes with a formula; with a matrix 'x', give the response as 'y'")
    forced, barred = (
        _mark_forced(names, *pair) for pair in ((force_in, "force.in"), (force_out, "force.out"))
    )
    if (forced & barred).any():
        raise PyglmrError("Can't force the same variable in and out")
    first, free = int(forced.sum()), int((~forced & ~barred).sum())
    largest = len(names) if nvmax is None else min(int(nvmax), len(names))
    if nbest < 1 or largest <= first or not free:
        raise PyglmrError("no subset to search: check 'nbest', 'nvmax' and the forced columns")
    if weights is not None and not (weights >= 0).all():
        raise PyglmrError("missing or negative weights not allowed")
    if method == "exhaustive" and len(names) > _MOST_COLUMNS and not really_big:
        raise PyglmrError("Exhaustive search will be S L O W, must specify really.big=T")
    order = np.argsort(barred.astype(int) - forced, kind="stable")
    ordered = [names[j] for j in order]
    triangle = reduce_rows(values[:, order], response, ordered, weights)
    rest = select_columns(triangle[first + 1 :], [*range(first + 1, first + 1 + free), -1])
    found = find_subsets(rest, method, min(largest - first, free), int(nbest))
    models = [np.r_[forced[forced], chosen, ~barred[barred]] for chosen in found]
    flags = named(np.r_[True, forced], ["", *names]), named(np.r_[False, barred], ["", *names])
    return Subsets(
        np.array(["(Intercept)", *ordered], object), triangle, models, len(response), method,
        int(nbest), largest + 1, *flags, formula and formula.without_home(),
        CallSite("x", "y").source("y" if data is None else "data"),
    )  # fmt: skip


def _describe_each(found: Subsets, id: VectorLike, describe: Callable[..., Any]) -> Any:
    numbers = unpack(id).floats()
    if not len(numbers) or not ((numbers >= 1) & (numbers < len(found.models) + 1)).all():
        raise PyglmrError(f"subscript out of bounds: 'id' goes from 1 to {len(found.models)}")
    models = [found.models[int(number) - 1] for number in numbers]
    results = [
        describe(found.xnames[np.r_[True, chosen]], *fit_subset(found.triangle, chosen))
        for chosen in models
    ]
    return results[0] if len(results) == 1 else List(results)


@coef.register(Subsets)
def coef_subsets(object: Subsets, id: VectorLike) -> Any:
    return _describe_each(object, id, lambda names, beta, squares, root: named(beta, names))


@vcov.register(Subsets)
def _vcov_subsets(object: Subsets, id: VectorLike) -> Any:
    def estimate(names: Array, beta: Array, squares: float, root: Array) -> pd.DataFrame:
        inverse = np.linalg.inv(root)
        return matrix(inverse @ inverse.T * squares / (object.nn - len(beta)), names, names)

    return _describe_each(object, id, estimate)
