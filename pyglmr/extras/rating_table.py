"""`rating_table`: a multiplicative model as the table of a tariff."""

from __future__ import annotations

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import FrameLike, VectorLike
from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import frame as data_frame
from pyglmr.core.values import nullable, unpack
from pyglmr.core.vector import Array
from pyglmr.fitting.problem import Block
from pyglmr.formula.columns import Part
from pyglmr.formula.contrasts import as_logical_factor
from pyglmr.formula.data import Table
from pyglmr.formula.evaluator import Evaluator
from pyglmr.formula.model_frame import ModelFrame, evaluate_argument
from pyglmr.formula.newdata import new_frame
from pyglmr.formula.scope import Scope
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Model
from pyglmr.stats.saved.rowless import RowlessFrame

# The exponential of a coefficient multiplies the mean, or with the logit the odds.
_MULTIPLICATIVE = ("log", "mu^0", "logit")
_COLUMNS = ("term", "level", "coefficient", "relativity", "exposure")


@exported()
def rating_table(
    model: Model, data: FrameLike | None = None, exposure: VectorLike = None
) -> pd.DataFrame:
    """Tabulate a model with a log link as a tariff: each level's relativity and exposure.

    A row's mean is its exposure times the intercept's relativity, times those of its levels. A
    numeric term has a row for each of its columns, whose relativity is for one more unit. With the
    logit link, the same holds of the odds.

    Parameters
    ----------
    model
        A fit of `glm` or `glm_nb`, or one that was read from a file.
    data
        The rows over which to add up the exposure. By default, those of the fit. A model that was
        saved without its rows needs them, or its exposures are NA.
    exposure
        Each row's exposure: a vector, or R code in a string, such as a column's name. By default
        it is the exponential of a log link's offset, times the prior weight; or else 1.

    Returns
    -------
    DataFrame
        The columns `term`, `level`, `coefficient`, `relativity` and `exposure`. Base levels have
        rows too, and so has each cell of an interaction.

    Examples
    --------
    >>> m = r.glm("breaks ~ tension", "poisson", r.data("warpbreaks"))
    >>> r.rating_table(m).round(3)
              term level  coefficient  relativity  exposure
    1  (Intercept)              3.594      36.389      54.0
    2      tension     L        0.000       1.000      18.0
    3      tension     M       -0.321       0.725      18.0
    4      tension     H       -0.518       0.595      18.0
    """
    model = fitted_model(model, "rating_table")
    if model.family.link not in _MULTIPLICATIVE:
        raise PyglmrError(
            f"relativities need a log or a logit link, and the model's is '{model.family.link}'"
        )
    frame, amounts = _measure_exposure(model, data, exposure)
    beta, rows = model.fit.beta, []
    if model.terms.intercept:
        rows.append(("(Intercept)", "", beta[0], np.nan if frame is None else amounts.sum()))
    for term, parts in enumerate(model.layout.parts):
        labels, codings = zip(*(_list_levels(model, part) for part in parts), strict=True)
        # A term's first variable varies fastest, in its columns as in its cells.
        effects = beta[model.assign == term + 1].reshape(
            [one.shape[1] for one in codings], order="F"
        )
        for axis, coding in enumerate(codings):
            effects = np.moveaxis(np.tensordot(coding, effects, (1, axis)), 0, axis)
        totals = np.nan if frame is None else _add_by_cell(frame, parts, amounts)
        totals = np.broadcast_to(totals, effects.shape)
        for cell in product(*map(range, effects.shape)):
            level = ":".join(filter(None, (one[i] for one, i in zip(labels, cell, strict=True))))
            rows.append((model.terms.term_labels[term], level, effects[cell] + 0.0, totals[cell]))
    names, levels, coefficients, exposures = ([row[j] for row in rows] for j in range(4))
    numbers = np.array(coefficients), np.exp(coefficients), nullable(np.array(exposures, float))
    return data_frame(dict(zip(_COLUMNS, (names, levels, *numbers), strict=True)))


def _list_levels(model: Model, part: Part) -> tuple[list[str], Array]:
    """The labels of a variable's rows in the table, and the value of each of its columns there."""
    if part.coding is None:
        return list(part.suffixes), np.eye(len(part.suffixes))
    variable = model.frame.factors.get(part.position) or model.frame.held[part.position]
    return list(as_logical_factor(variable.vector).levels), part.coding.values()  # type: ignore[arg-type]


def _add_by_cell(frame: ModelFrame, parts: list[Part], amounts: Array) -> Array:
    totals = np.zeros([part.coding.count if part.coding else 1 for part in parts])
    codes = [
        frame.variable(part.position).vector.data.astype(np.intp)
        if part.coding
        else np.zeros(len(amounts), np.intp)
        for part in parts
    ]
    np.add.at(totals, tuple(codes), amounts)
    return totals


def _measure_exposure(model: Model, data: Any, exposure: Any) -> tuple[ModelFrame | None, Array]:
    """The rows over which to add, if there are any, and the exposure of each."""
    spec, scope = model.call.spec, Scope(model.call.remembered)
    if data is not None:
        frame = new_frame(model.frame, data, scope, spec.offset, "omit")
    elif isinstance(model.frame, RowlessFrame) or not isinstance(model.problem, Block):
        if exposure is not None:
            raise PyglmrError("the model does not hold its rows: give 'data' with 'exposure'")
        return None, np.empty(0)
    else:
        frame = model.frame
    if exposure is not None:
        return frame, _read_amounts(exposure, "exposure", frame, scope)
    amounts, offset = np.ones(len(frame.index)), frame.offset()
    if offset is not None and model.family.link != "logit":
        amounts = np.exp(offset)
    if data is None:
        weights = model.problem.weights  # type: ignore[attr-defined]
        return frame, amounts if weights is None else amounts * weights
    if spec.weights is None:
        return frame, amounts
    if not isinstance(spec.weights, str):
        raise PyglmrError("the model's weights are those of its own rows: give 'exposure' too")
    return frame, amounts * _read_amounts(spec.weights, "weights", frame, scope)


def _read_amounts(given: Any, argument: str, frame: ModelFrame, scope: Scope) -> Array:
    """A value for each row of the data, on the rows that are in use."""
    table: Table = frame.table
    amounts = unpack(evaluate_argument(given, Evaluator(table, scope))).floats()
    height = next(iter(frame.held.values())).height if frame.held else len(frame.index)
    if len(amounts) != height:
        raise PyglmrError(f"'{argument}' has {len(amounts)} values, and the data {height} rows")
    amounts = amounts if frame.rows is None else amounts[frame.rows]
    if not (amounts >= 0).all():
        row = frame.index[np.argmin(amounts >= 0)]
        raise PyglmrError(f"'{argument}' is missing or negative in row {row}")
    return amounts
