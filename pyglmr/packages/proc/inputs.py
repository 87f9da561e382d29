"""A curve from any of the forms that pROC takes: vectors, a formula, a frame, or two samples."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.factors import make_factor
from pyglmr.core.caller import CallSite
from pyglmr.core.conditions import PyglmrError, Unsupported, inform, match_arg, suggestion, warn
from pyglmr.core.lists import List
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import as_frame, is_frame, unpack
from pyglmr.core.vector import Mask, Vector
from pyglmr.packages.proc.curve import Roc, curve_area
from pyglmr.printing.items import item_texts
from pyglmr.stats.tests.checks import check_same_length, levels_of, numbers, quote_labels
from pyglmr.stats.tests.formula_variables import is_formula, variables

AREA_OPTIONS = (
    "partial_auc",
    "partial_auc_focus",
    "partial_auc_correct",
    "allow_invalid_partial_auc_correct",
)
CURVE_OPTIONS = (
    *("response", "predictor", "controls", "cases", "formula", "data", "subset", "levels"),
    *("percent", "na_rm", "direction", "algorithm", "quiet", "smooth", "auc", *AREA_OPTIONS),
)


def pop_options(options: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    """Move out of `options` those that another step needs: pROC hands them on through `...`."""
    return {name: options.pop(name) for name in names if name in options}


def build_curves(*arguments: Any, data: Any = None, subset: Any = None, **options: Any) -> Any:
    """A curve, or a list of them for a formula with several predictors."""
    first = arguments[0] if arguments else options.get("formula")
    if is_formula(first):
        if len(arguments) > 2:
            raise Unsupported("after a formula and its data, give the arguments of roc by name")
        options.pop("formula", None)
        table = arguments[1] if len(arguments) > 1 else data
        (y, response), *predictors = variables(first, table, subset).items()
        if not predictors:
            raise PyglmrError("Invalid formula: at least 1 predictor is required, as in 'y ~ x'")
        site = CallSite("formula", "data")
        curves = {
            x: _build_curve(site, (y, x), response, value, **options) for x, value in predictors
        }
        return List(curves) if len(curves) > 1 else curves[predictors[0][0]]
    if subset is not None:
        raise PyglmrError("'subset' needs a formula, as in 'y ~ x'")
    if data is None and not is_frame(first):
        return _build_curve(CallSite("response", "predictor"), None, *arguments, **options)
    table, names = (data, arguments) if data is not None else (first, arguments[1:])
    names += tuple(pop_options(options, ("response", "predictor")).values())
    if len(names) != 2:
        raise PyglmrError("with a data frame, name a 'response' and a 'predictor' column")
    columns = [_column(as_frame(table), name) for name in names]
    return _build_curve(CallSite("data", "response", "predictor"), names, *columns, **options)


def _column(table: pd.DataFrame, name: Any) -> Any:
    if not isinstance(name, str):
        raise PyglmrError("with a data frame, 'response' and 'predictor' are names of columns")
    if name not in table:
        raise PyglmrError(f"Column '{name}' not present in data{suggestion(name, table.columns)}")
    return table[name]


def _build_curve(
    site: CallSite,
    names: Any,
    response: Any = None,
    predictor: Any = None,
    controls: Any = None,
    cases: Any = None,
    *,
    levels: Any = None,
    percent: bool = False,
    na_rm: bool = True,
    direction: str = "auto",
    algorithm: int = 2,
    quiet: bool = False,
    smooth: bool = False,
    auc: bool = True,
    **area_options: Any,
) -> Any:
    if smooth or algorithm != 2:
        raise Unsupported("pyglmr has neither smoothed ROC curves nor pROC's former algorithms")
    direction = match_arg(direction, ("auto", "<", ">"), "direction")
    if response is not None and (controls is not None or cases is not None):
        raise PyglmrError("give 'response' and 'predictor', or 'controls' and 'cases', not both")
    if response is None or predictor is None:
        response, predictor, levels, names = *_stack_samples(controls, cases), np.arange(2.0), ()
    refuse_reordered({"response": response, "predictor": predictor})
    truth, given = _copy_vector(response), _copy_vector(predictor)
    coded = make_factor(truth)
    levels, pair = _two_levels(coded, levels, quiet)
    scores = _scores(given)
    check_same_length(
        "Response and predictor must be vectors of the same length.",
        response=len(truth),
        predictor=len(scores),
    )
    if not na_rm and (coded.missing | scores.missing).any():
        return pd.NA
    is_control, is_case = (_rows(coded, level) & ~scores.missing for level in pair)
    for kind, rows, level in zip(("control", "case"), (is_control, is_case), pair, strict=True):
        if not rows.any():
            raise PyglmrError(f"No {kind} observation. No complete row has the response '{level}'.")
    if (np.isinf(scores.data) & (is_control | is_case)).any():
        warn(
            "Infinite values(s) in predictor, cannot build a valid ROC curve. NaN returned instead."
        )
        return np.nan
    if direction == "auto":
        low, high = (np.median(scores.data.compress(rows)) for rows in (is_control, is_case))
        direction = "<" if low <= high else ">"
        if not quiet:
            inform(f"Setting direction: controls {direction} cases")
    kept = is_control | is_case
    curve = Roc(truth, given, scores, kept, is_case, levels, direction, percent, site, names)
    curve.auc = curve_area(curve, **area_options) if auc else None
    return curve


def _copy_vector(value: Any) -> Vector:
    vector = unpack(value)
    return replace(vector, data=vector.data.copy())


def _stack_samples(controls: Any, cases: Any) -> tuple[Any, Any]:
    if controls is None or cases is None:
        raise PyglmrError(
            "No valid data provided. Give 'response' and 'predictor', or 'controls' and 'cases'."
        )
    samples = numbers(controls, "controls"), numbers(cases, "cases")
    return np.repeat([0.0, 1.0], [len(sample) for sample in samples]), np.concatenate(samples)


def _rows(coded: Vector, level: str) -> Mask:
    found = levels_of(coded)
    return coded.data == (found.index(level) if level in found else -2)


def _two_levels(coded: Vector, levels: Any, quiet: bool) -> tuple[Any, list[str]]:
    if levels is not None:
        if len(pair := item_texts(unpack(levels)).tolist()) != 2:
            raise PyglmrError(f"'levels' argument must have length 2, not {len(pair)}")
        return levels, pair
    found = levels_of(coded)
    if len(found) < 2:
        raise PyglmrError(
            f"'response' must have two levels, but has one class only: {quote_labels(found)}"
        )
    if len(found) > 2:
        warn(
            "'response' has more than two levels. Consider setting 'levels' explicitly or using "
            "'multiclass.roc' instead"
        )
    if not quiet:
        inform(f"Setting levels: control = {found[0]}, case = {found[1]}")
    return np.array(found[:2], object), found[:2]


def _scores(given: Vector) -> Vector:
    if given.dim is not None and len(given.dim) == 2:
        warn(
            "Deprecated use a matrix as predictor. Unexpected results may be produced, "
            "please pass a numeric vector."
        )
    if given.kind in ("double", "integer"):
        return given
    if not given.ordered:
        raise PyglmrError(f"Predictor must be numeric or ordered. It is {given.kind}.")
    try:
        values = np.array(levels_of(given), float)
    except ValueError:
        values = np.arange(1.0, len(levels_of(given)) + 1)
        warn(
            "Ordered predictor converted to numeric vector. "
            "Threshold values will not correspond to values in predictor."
        )
    return given.like(values[given.data], given.na)
