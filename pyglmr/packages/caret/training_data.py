"""The rows that `train` is given: a formula with its data, or predictors with a response."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.factors import as_factor
from pyglmr.base.frames.data_frame import as_data_frame
from pyglmr.base.strings.make_names import make_names
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.lists import List
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import as_frame, is_frame, pack, unpack
from pyglmr.core.vector import is_unlabelled
from pyglmr.formula.columns import Layout, layout
from pyglmr.formula.data import Table
from pyglmr.formula.evaluator import Evaluator
from pyglmr.formula.model_frame import ModelFrame, evaluate_argument, model_frame
from pyglmr.formula.newdata import new_frame
from pyglmr.formula.notation import home_of, symbols, to_formula
from pyglmr.formula.scope import Scope
from pyglmr.formula.terms import expand
from pyglmr.packages.caret.learners import OUTCOME, Sample
from pyglmr.stats.tests.checks import check_same_length, levels_of


@dataclass
class Expansion:
    """How a formula turns rows into numeric predictors, with indicators for the factors."""

    frame: ModelFrame
    layout: Layout
    remembered: dict[str, Any]

    def expand(self, rows: ModelFrame) -> pd.DataFrame:
        kept = self.layout.assign > 0
        values = self.layout.design(rows).expanded()[:, kept]
        if (missing := rows.missing()) is not None:
            values[missing] = np.nan
        return pd.DataFrame(values, rows.index, np.array(self.layout.names, object)[kept])

    def list_levels(self) -> List:
        names, factors = self.frame.terms.names, self.frame.factors.items()
        return List({names[i].strip("`"): np.asarray(x.vector.levels) for i, x in factors if i})

    def expand_new(self, newdata: Any, na_action: Any) -> pd.DataFrame:
        return self.expand(new_frame(self.frame, newdata, Scope(self.remembered), None, na_action))


def _read_response(y: Any) -> Any:
    vector = unpack(y)
    if vector.kind == "logical" or (vector.dim and len(vector.dim) > 1):
        raise PyglmrError("Please make sure that the outcome column is a factor or numeric.")
    if vector.missing.any():
        raise PyglmrError(f"the outcome is missing in row {vector.missing.argmax() + 1}")
    if vector.kind in ("integer", "double"):
        if len(np.unique(vector.data)) == 2:
            warn(
                "You are trying to do regression and your outcome only has two possible values "
                "Are you trying to do classification? If so, use a 2 level factor as your outcome "
                "column."
            )
        return vector.data
    classes = unpack(as_factor(y))
    levels = levels_of(classes)
    counts = np.bincount(classes.data, minlength=len(levels))
    if empty := [f"'{level}'" for level, count in zip(levels, counts, strict=True) if not count]:
        listed = ", ".join(empty)
        raise PyglmrError(f"One or more factor levels in the outcome has no data: {listed}")
    return pd.Categorical.from_codes(classes.data, levels, classes.ordered)


def _name_rows(x: pd.DataFrame) -> pd.DataFrame:
    """caret makes R names of the rows' labels, which its final model then shows."""
    return x.set_axis(unpack(make_names(x.index.astype(str).to_numpy(object), unique=True)).data)


def read_formula(
    form: Any, data: Any, weights: Any, subset: Any, na_action: Any, contrasts: Any
) -> tuple[Sample, pd.DataFrame, Expansion]:
    """The rows to fit, caret's `trainingData`, and what expands other rows alike."""
    if not is_frame(data):
        raise PyglmrError("with a formula, train needs a data frame as 'data'")
    formula, table = to_formula(form), Table(data)
    terms, scope = expand(formula.without_home(), table.names), Scope(home=home_of(formula))
    if not terms.response or not terms.terms:
        raise PyglmrError("train needs a formula with a response and a predictor")
    if terms.offsets:
        raise Unsupported("train with an offset, which caret leaves out of the fit")
    extras = {} if weights is None else {"weights": weights}
    frame = model_frame(terms, table, scope, extras, subset, na_action or "fail", False)
    frame.require_usable()
    expansion = Expansion(frame, layout(frame, contrasts), scope.used)
    y = _read_response(pack(frame.variable(0).vector))
    whole, (response, *_) = as_frame(data), symbols(terms.variables[0])
    used = dict.fromkeys(name for variable in terms.variables for name in symbols(variable))
    given = whole[[name for name in used if name in whole]].rename(columns={response: OUTCOME})
    sample = Sample(_name_rows(expansion.expand(frame)), y, frame.numbers("weights"))
    return sample, given, expansion


def read_columns(x: Any, y: Any, weights: Any) -> tuple[Sample, pd.DataFrame]:
    """The rows to fit, and caret's `trainingData`."""
    if y is None or not (is_frame(x) or isinstance(x, pd.DataFrame)):
        raise PyglmrError("Please use column names for `x`, and give the response as `y`")
    refuse_reordered({"x": x, "y": y})
    predictors, response = as_data_frame(x), _read_response(y)
    check_same_length("nrow(x) == n is not TRUE", x=len(predictors), y=len(response))
    given = predictors.assign(**{OUTCOME: response})
    if weights is not None:
        weights = unpack(evaluate_argument(weights, Evaluator(Table(None), Scope()))).floats()
        check_same_length("each row needs one weight", weights=len(weights), y=len(response))
        given[".weights"] = weights
    if is_frame(x) or not is_unlabelled(x.index):
        predictors = _name_rows(predictors)
    return Sample(predictors, response, weights), given
