"""`xtabs`: a table from a formula."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.factors import drop_unused_levels, make_factor
from pyglmr.base.tables import cross
from pyglmr.core.argument_types import FormulaLike, FrameLike, MatrixLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import pack
from pyglmr.core.vector import Vector
from pyglmr.formula.columns import column_suffixes
from pyglmr.formula.model_frame import NaActionLike
from pyglmr.formula.variables import Variable
from pyglmr.stats.formulas import frame_of


@mirrors("stats", "xtabs", in_formula=True, in_data=("subset",))
def xtabs(
    formula: FormulaLike = "~ .",
    data: FrameLike | MatrixLike = None,
    subset: VectorLike = None,
    na_action: NaActionLike = "pass",
    *,
    na_rm: bool = False,
    addNA: bool = False,
    drop_unused_levels: bool = False,
) -> Any:
    """A contingency table from a formula: "~ a + b" counts rows, and "n ~ a + b" sums `n`.

    `addNA` gives missing values a level of their own, and `na_rm` leaves them out of the sums.
    """
    frame = frame_of(formula, data, subset=subset, na_action=na_action, drop_unused_levels=False)
    terms = frame.terms
    if any(len(term) > 1 for term in terms.terms):
        raise PyglmrError("interactions are not allowed: join the variables with '+'")
    variables = [frame.variable(i) for i in frame.held if i or not terms.response]
    factors = [_build_factor(variable.vector, addNA, drop_unused_levels) for variable in variables]
    titles = [variable.name.strip("`") for variable in variables]
    table = (
        _sum_response(frame.variable(0), factors, titles, na_rm)
        if terms.response
        else cross(factors, titles)
    )
    source = "" if data is None else f", data = {CallSite('formula', 'data').source('data')}"
    call = f"xtabs(formula = {' '.join(terms.given.deparsed(500))}{source})"
    return pack(replace(table, attributes={"class": "xtabs", "call": call}))


def _build_factor(vector: Vector, add_na: bool, drop_unused: bool) -> Vector:
    factor = drop_unused_levels(make_factor(vector)) if drop_unused else make_factor(vector)
    if not add_na or factor.na is None or factor.levels is None:
        return factor
    codes = np.where(factor.na, len(factor.levels), factor.data.astype(np.int64))
    return Vector(codes, levels=pd.Index([*factor.levels, None], dtype=object))


def _sum_response(
    response: Variable, factors: list[Vector], titles: list[str], na_rm: bool
) -> Vector:
    vector, suffixes = response.vector, column_suffixes(response.vector)
    if vector.levels is not None:
        raise PyglmrError(f"'sum' not meaningful for factors: {response.name} holds no numbers")
    if len(suffixes) > 1:
        # A matrix gives one more dimension, for its columns.
        rows = np.tile(np.arange(response.height), len(suffixes))
        columns = np.repeat(np.arange(len(suffixes)), response.height)
        factors = [factor.take(rows) for factor in factors]
        is_named = vector.dimnames is not None and vector.dimnames[-1] is not None
        names = [name if is_named and name else f"V{j}" for j, name in enumerate(suffixes, 1)]
        factors.append(Vector(columns, levels=pd.Index(names, dtype=object)))
        titles = [*titles, ""]
    values = np.where(vector.missing, 0, vector.floats())
    table = cross(factors, titles, values)
    lost = None if na_rm else cross(factors, titles, vector.missing).data > 0
    return table.like(table.data if vector.kind == "double" else table.data.astype(np.int64), lost)
