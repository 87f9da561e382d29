"""A model frame and a design as the labelled tables that R shows."""

from __future__ import annotations

from typing import Any

import pandas as pd

from pyglmr.core.attributes import as_attrs
from pyglmr.core.nested import NestedFrame, get_mark, with_marks
from pyglmr.core.values import frame as data_frame
from pyglmr.core.values import matrix
from pyglmr.formula.columns import Layout, column_suffixes
from pyglmr.formula.model_frame import ModelFrame
from pyglmr.formula.terms import Terms


class ModelRows(NestedFrame):
    """R's model frame, whose terms tell the response and the offsets among its columns."""

    r_terms: Terms | None = None

    def copy(self, deep: bool = True) -> ModelRows:
        return _attach_terms(super().copy(deep), self.r_terms)


def _attach_terms(table: pd.DataFrame, terms: Terms | None) -> ModelRows:
    rows = ModelRows(table)
    for name in NestedFrame._metadata:
        if (mark := get_mark(table, name.removeprefix("r_"))) is not None:
            setattr(rows, name, mark)
    rows.attrs, rows.r_terms = table.attrs, terms
    return rows


def label_model_frame(frame: ModelFrame) -> ModelRows:
    """`variables_frame`, as a user is given it."""
    return _attach_terms(variables_frame(frame), frame.terms)


def design_matrix(frame: ModelFrame, layout: Layout) -> pd.DataFrame:
    """R's `model.matrix`."""
    result = matrix(layout.design(frame).expanded(), frame.index, layout.names)
    result.attrs |= as_attrs({"assign": layout.assign})
    if contrasts := layout.shown_contrasts():
        result.attrs |= as_attrs({"contrasts": contrasts})
    return result


def variables_frame(frame: ModelFrame) -> pd.DataFrame:
    """R's `model.frame`. A matrix, such as `poly(x, 2)`, is one column in R, several in pandas."""
    matrices = {}
    columns: dict[str, Any] = {}
    extras = [held.take(frame.rows) for held in frame.extras.values()]
    for variable in [*map(frame.variable, frame.held), *extras]:
        vector, name = variable.vector, variable.name.strip("`")
        suffixes = column_suffixes(vector)
        if len(suffixes) == 1:
            columns[name] = variable.values()
        else:
            labels = [f"{name}.{suffix or j + 1}" for j, suffix in enumerate(suffixes)]
            columns |= dict(zip(labels, vector.grid().T, strict=True))
            matrices[name] = (labels, bool(vector.dimnames and vector.dimnames[-1] is not None))
    table = data_frame(columns, frame.index)
    return with_marks(table, matrices=matrices) if matrices else table
