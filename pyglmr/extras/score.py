"""`score`: predictions under a stated policy for unseen levels and missing values."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import FrameLike
from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg, suggestion
from pyglmr.core.values import as_array, collect_lazy, is_frame, is_scalar, pack, unpack
from pyglmr.core.vector import Array, Mask, Vector, blank_missing
from pyglmr.formula.data import Table
from pyglmr.formula.newdata import list_trained_types, name_rows, require_trained_types
from pyglmr.formula.variables import NewLevels, Variable
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Glm, Model, is_partitioned
from pyglmr.stats.one_row import predict_one_row
from pyglmr.stats.predict import like_newdata, predict
from pyglmr.stats.saved.scorable import find_offset, list_inputs, walk_evaluated
from pyglmr.syntax import Call, Symbol, deparse

Policy = Literal["error", "na"]
_POLICIES = ("error", "na")


@exported()
def score(
    model: Model,
    newdata: FrameLike,
    *,
    type: str = "response",
    se_fit: bool = False,
    unseen: Policy = "error",
    missing: Policy = "error",
) -> Any:
    """Predict new rows, and let none go unscored in silence.

    The numbers are those of `predict`, which follows R: it gives NA for a missing value without a
    word, and refuses the whole batch for one unseen level.

    Parameters
    ----------
    model
        A fit of `glm`, `lm` or `glm_nb`, or one that was read from a file.
    newdata
        A pandas or polars frame, a dict of columns, or a dict of one row's values.
    type
        "response" for means or probabilities, or "link" for the linear predictor.
    se_fit
        Whether to give standard errors too.
    unseen
        For rows with a level that the model was fitted without: an "error" that names them, or
        "na" for those rows alone.
    missing
        The same, for rows in which a term has no value: one of its columns is missing, or lies
        outside the breaks of `cut` or the domain of a function.

    Returns
    -------
    Series, DataFrame or float
        pandas' for pandas, polars' for polars, and a number for a dict of values. With `se_fit`,
        a frame of the columns `fit` and `se_fit`.

    Examples
    --------
    >>> m = r.glm("breaks ~ tension", "poisson", r.data("warpbreaks"))
    >>> r.score(m, {"tension": ["L", "XL"]}, unseen="na").round(1).tolist()
    [36.4, <NA>]
    >>> round(r.score(m, {"tension": "M"}), 1)
    26.4
    """
    model, kind = fitted_model(model, "score"), match_arg(type, ("link", "response"), "type")
    policies = match_arg(unseen, _POLICIES, "unseen"), match_arg(missing, _POLICIES, "missing")
    is_one_row = isinstance(newdata, dict) and not se_fit and all(map(_is_value, newdata.values()))
    if is_one_row and (quick := predict_one_row(model, newdata, kind)) is not None:
        return quick.item()
    if is_partitioned(newdata):
        raise Unsupported("score takes no Dask frame: use map_partitions, or predict")
    table = Table(newdata := collect_lazy(newdata), "newdata")
    index = pd.RangeIndex(1) if table.index is None else table.index
    columns = _read_columns(model, table, len(index))
    values, scored = _predict_seen(model, columns, index, kind, se_fit, policies[0])
    if policies[1] == "error" and (unscored := scored & np.isnan(values[0])).any():
        raise PyglmrError(
            f"{name_rows(index, unscored)} cannot be scored: {_explain(model, columns, unscored)}. "
            'With missing="na", such rows get NA'
        )
    if is_one_row:
        return values.item()
    na = np.isnan(values[0])
    fit, *errors = (pd.Series(as_array(Vector(blank_missing(v, na), na)), index) for v in values)
    result = pd.DataFrame({"fit": fit.array, "se_fit": errors[0].array}, index) if se_fit else fit
    return like_newdata(result, newdata) if is_frame(newdata) else result


def _is_value(value: object) -> bool:
    return value is None or is_scalar(value)


def _read_columns(model: Model, table: Table, height: int) -> dict[str, Any]:
    """The columns that the formula reads. None of the caller's variables stands in for one."""
    frame, offset = model.frame, find_offset(model)
    inputs = list_inputs(model.terms, offset if isinstance(offset, str) else None)
    types, columns = list_trained_types(frame), {}
    settings = {*model.call.remembered, "pi", "T", "F"}
    for node in walk_evaluated(inputs, frame.learned.constants):
        if isinstance(node, Call) and node.name == "$":
            node = node.operands[-1]
        if not isinstance(node, Symbol) or node.name.startswith("contr."):
            continue
        if node.name in table:
            columns[node.name] = _read_column(table, node.name, types.get(node.name), height)
        elif node in inputs or (node.name in types and node.name not in settings):
            hint = suggestion(node.name, table.names)
            raise PyglmrError(f"'newdata' has no column '{node.name}'{hint}")
    require_trained_types(frame, Table(columns))
    return columns


def _read_column(table: Table, name: str, trained: Vector | None, height: int) -> Any:
    """A column in which every value is missing has no type, and takes that of the fit."""
    column = table[name]
    column = [column] * height if _is_value(column) else column
    first = column.iloc[:1] if isinstance(column, pd.Series) else column[:1]
    if not (height and unpack(first).missing.all() and unpack(column).missing.all()):
        return column
    na = np.ones(height, bool)
    if trained is not None and trained.kind in ("character", "factor"):
        return pack(Vector(np.full(height, "", object), na))
    dtype = bool if trained is not None and trained.kind == "logical" else float
    return pack(Vector(blank_missing(np.zeros(height, dtype), na), na))


def _predict_seen(
    model: Model, columns: dict[str, Any], index: pd.Index, kind: str, se_fit: bool, unseen: str
) -> tuple[Array, Mask]:
    """The predictions and their errors, one in each row, and the rows that have no unseen level."""
    options: dict[str, Any] = {"type": kind} if isinstance(model, Glm) else {}
    values, seen = np.full((1 + se_fit, len(index)), np.nan), np.ones(len(index), bool)
    causes: list[str] = []
    while seen.any():
        rows = np.flatnonzero(seen)
        kept = {name: _take(one, rows) for name, one in columns.items()} if causes else columns
        try:
            found = predict(model, kept or {"": rows}, se_fit=se_fit, **options)
        except NewLevels as error:
            marked = np.zeros(len(index), bool)
            marked[rows[error.rows]] = True
            cause = str(error).removesuffix(f": {error.detail}")
            causes.append(f"{cause}, in {name_rows(index, marked)}")
            seen &= ~marked
        else:
            values[:, rows] = [unpack(one).floats() for one in (found[:2] if se_fit else [found])]
            break
    if causes and unseen == "error":
        raise PyglmrError(f'{"; ".join(causes)}. With unseen="na", such rows get NA')
    return values, seen


def _take(column: Any, rows: Array) -> Any:
    if isinstance(column, pd.Series):
        return column.iloc[rows]
    return pack(Variable("", unpack(column)).take(rows).vector)


def _explain(model: Model, columns: dict[str, Any], rows: Mask) -> str:
    absent = [
        f"'{name}'"
        for name, column in columns.items()
        if unpack(_take(column, np.flatnonzero(rows))).missing.any()
    ]
    if absent:
        return f"a value is missing in {', '.join(absent)}"
    calls = [deparse(node) for node in list_inputs(model.terms, None) if isinstance(node, Call)]
    return f"a value lies outside the domain of {' or of '.join([*calls, 'the link'])}"
