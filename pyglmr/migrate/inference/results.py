"""What fits, their accessors and their fields are."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from pyglmr.core.lists import List
from pyglmr.core.result import Result
from pyglmr.core.vector import Integer
from pyglmr.migrate import static_types
from pyglmr.migrate.inference.call_info import CallInfo, infers
from pyglmr.migrate.library import as_result_class, resolve_annotation, return_type, traits
from pyglmr.migrate.static_types import Kind, Mode, Rows, Shape, Sign, missing_as_read
from pyglmr.syntax import Call, walk
from pyglmr.syntax.queries import function_name, is_call, is_true, variables, words

# By the annotation of a field.
_FIELD_KINDS: dict[object, Kind] = {
    float: static_types.REAL,
    bool: static_types.FLAG,
    str: static_types.STRING,
    Integer: static_types.COUNT,
    List: Kind(Shape.LIST),
}
_VECTOR = Kind(Shape.VECTOR, Mode.DOUBLE, flat=True, array=True)
_PREDICTIONS = replace(_VECTOR, clean=True)
_ESTIMATES = replace(_PREDICTIONS, named=True)
_MATRIX = Kind(Shape.VECTOR, Mode.DOUBLE, array=True)
_DEGREES = Kind(Shape.SCALAR, Mode.NUMBER, clean=True, present=True, sign=Sign.POSITIVE)
_DEVIANCE = replace(static_types.REAL, clean=True, present=True)
_DEVIANCES = {
    "deviance": _DEVIANCE,
    "null_deviance": replace(_DEVIANCE, sign=Sign.POSITIVE),
    "df_residual": _DEGREES,
    "df_null": _DEGREES,
}
_COEFFICIENTS = replace(_MATRIX, named=True)
_SUMMARY = {
    "coefficients": _COEFFICIENTS,
    "cov_unscaled": _MATRIX,
    "cov_scaled": _MATRIX,
    **_DEVIANCES,
}
# By R's class: the fields that are known better than their annotations say.
_FIELDS = {
    "lm": {
        "coefficients": _ESTIMATES,
        "fitted_values": _PREDICTIONS,
        "linear_predictors": _PREDICTIONS,
        "residuals": _PREDICTIONS,
        **_DEVIANCES,
    },
    "summary.glm": _SUMMARY,
    "summary.lm": _SUMMARY,
    "roc": dict.fromkeys(("sensitivities", "specificities"), replace(_PREDICTIONS, bare=True)),
}
# The parts of a formula that make no missing value out of a known one.
_SAFE_TERMS = words("~ + - * : ^ ( factor as.factor cbind")
# The `rows` of a list's item that has those of the list, whatever they come to be.
ROWS_OF_LIST = object()


def _is_fit(kind: Kind) -> bool:
    return "lm" in getattr(kind.result, "r_class", ())


def _is_summary(kind: Kind) -> bool:
    return not {"summary.glm", "summary.lm"}.isdisjoint(getattr(kind.result, "r_class", ()))


@infers("glm lm")
def _infer_fit(given: CallInfo) -> Kind:
    """A fit that leaves no row out has the rows of its data."""
    kind = result_kind(traits(given.name).function)
    # By default, what a fit gives for each row has no NA.
    kind = replace(kind, present=not (given.sets_na_action or given.get("na_action")))
    data, formula = given.get("data"), given.node("formula")
    if not (data and formula and is_call(formula, "~") and given.has_only("data", "family")):
        return kind
    names = set(variables(formula))
    if "." in names and data.complete:
        names = names - {"."} | data.columns.keys()
    calls = {function_name(part) for part in walk(formula) if isinstance(part, Call)}
    if not calls <= _SAFE_TERMS or data.shape is not Shape.FRAME:
        return kind
    kind = replace(kind, former=frozenset(names))
    columns = [data.column(name) for name in names]
    if all(column.is_known for column in columns):
        return replace(kind, rows=data.rows)
    if not (isinstance(data.rows, Rows) and (provided := missing_as_read(columns))):
        return kind
    return replace(kind, rows=Rows(whole=data.rows, provided=provided))


def for_each_row(fit: Kind) -> Kind:
    """The fitted values of a fit, or its residuals."""
    return replace(_PREDICTIONS, rows=fit.rows, present=fit.present)


@infers("predict predict.glm predict.lm fitted fitted.values")
def _infer_prediction(given: CallInfo) -> Kind | None:
    kind, newdata = given.get("type"), given.get("newdata")
    if not _is_fit(given.first) or not given.has_only("newdata", "type", "se_fit"):
        return None
    if kind and "terms".startswith(kind.text or ""):
        return None
    source = newdata or given.first
    rows = source.rows if source.shape in (Shape.FRAME, Shape.RESULT) else None
    if is_true(given.node("se_fit")):
        item = replace(_PREDICTIONS, rows=ROWS_OF_LIST)
        return Kind(Shape.LIST, rows=rows, columns={"fit": item, "se.fit": item})
    if given.get("se_fit"):
        return None
    if not newdata:
        return for_each_row(source)
    # A prediction is missing only if one of the fit's variables is.
    inputs = [newdata.column(name) for name in given.first.former]
    if not inputs or newdata.shape is not Shape.FRAME:
        return replace(_PREDICTIONS, rows=rows)
    present = all(one.is_known for one in inputs)
    return replace(_PREDICTIONS, rows=rows, present=present, as_read=missing_as_read(inputs))


@infers("residuals resid")
def _infer_residuals(given: CallInfo) -> Kind | None:
    kind = given.get("type")
    if not _is_fit(given.first) or (kind and "partial".startswith(kind.text or "")):
        return None
    return for_each_row(given.first)


@infers("coef coefficients hatvalues cooks.distance rstandard rstudent deviance df.residual logLik")
def _infer_accessor(given: CallInfo) -> Kind | None:
    if given.name.startswith("coef") and _is_summary(given.first):
        return _COEFFICIENTS
    if not _is_fit(given.first):
        return None
    known = {"deviance": _DEVIANCE, "logLik": static_types.REAL, "df.residual": _DEGREES}
    known |= dict.fromkeys(("coef", "coefficients"), _ESTIMATES)
    return known.get(given.name, _VECTOR)


@infers("AIC BIC")
def _infer_criterion(given: CallInfo) -> Kind | None:
    is_one = sum(not one.name for one, _ in given.arguments) == 1 and given.arguments[0][1]
    return replace(static_types.REAL, clean=True) if is_one else static_types.VALUE


@infers("update step stepAIC")
def _infer_refit(given: CallInfo) -> Kind:
    if given.first.shape is not Shape.RESULT:
        return static_types.VALUE
    # A stepwise search stops if the rows in use change.
    fit = replace(given.first, former=frozenset())
    return replace(fit, rows=None, present=False) if given.name == "update" else fit


def result_kind(function: Callable[..., Any]) -> Kind:
    """A result of the class that the function's annotation names, if it names one."""
    found = as_result_class(return_type(function))
    return Kind(Shape.RESULT, result=found) if found else static_types.VALUE


def field_kind(result: Kind, attribute: str) -> Kind:
    if _is_fit(result) and attribute in ("fitted_values", "linear_predictors", "residuals"):
        return for_each_row(result)
    r_class: type = result.result or Result
    return _declared_field(r_class, attribute)


@cache
def _declared_field(result: type, attribute: str) -> Kind:
    """The kind of a result's field, from its annotation."""
    for r_class in getattr(result, "r_class", ()):
        if attribute in _FIELDS.get(r_class, ()):
            return _FIELDS[r_class][attribute]
    for owner in result.__mro__:
        member = vars(owner).get(attribute)
        if getter := getattr(member, "fget", None) or getattr(member, "func", None):
            return _declared_kind(return_type(getter))
        if attribute in (annotations := inspect.get_annotations(owner)):
            return _declared_kind(resolve_annotation(annotations[attribute], owner.__module__))
    return static_types.VALUE


def _declared_kind(declared: object) -> Kind:
    if found := as_result_class(declared):
        return Kind(Shape.RESULT, result=found)
    kind = (
        _FIELD_KINDS.get(declared, static_types.VALUE)
        if isinstance(declared, type)
        else static_types.VALUE
    )
    # A field declared as a number may be NA, as the AIC of a quasi family is.
    return replace(kind, present=False, sign=Sign.ANY) if kind.is_number else kind
