"""What fits, their accessors and their fields are."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from pyglmr.core.lists import List
from pyglmr.core.result import Result
from pyglmr.migrate import static_types as kinds
from pyglmr.migrate.inference.call_info import Given, infers
from pyglmr.migrate.library import entries
from pyglmr.migrate.static_types import Kind, Mode, Shape, Sign
from pyglmr.syntax import Call, walk
from pyglmr.syntax.queries import function_name, is_call, is_true, variables, words

_ANNOTATED = {"float": kinds.REAL, "bool": kinds.FLAG, "str": kinds.STRING, "Integer": kinds.COUNT}
_VECTOR = Kind(Shape.VECTOR, Mode.DOUBLE, flat=True, array=True)
_PREDICTIONS = replace(_VECTOR, clean=True)
_ESTIMATES = replace(_PREDICTIONS, named=True)
_MATRIX = Kind(Shape.VECTOR, Mode.DOUBLE, array=True)
_DEGREES = Kind(Shape.SCALAR, Mode.NUMBER, clean=True, present=True, sign=Sign.POSITIVE)
_DEVIANCE = replace(kinds.REAL, clean=True, present=True)
_DEVIANCES = {
    "deviance": _DEVIANCE,
    "null_deviance": replace(_DEVIANCE, sign=Sign.POSITIVE),
    "df_residual": _DEGREES,
    "df_null": _DEGREES,
}
_SUMMARY = {"coefficients": _MATRIX, "cov_unscaled": _MATRIX, "cov_scaled": _MATRIX, **_DEVIANCES}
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
# They make no missing value out of a known one.
_SAFE_TERMS = words("~ + - * : ^ ( factor as.factor cbind")
# In a list's item: it has the rows of the list.
FOLLOWS = "\0list"


def _is_fit(kind: Kind) -> bool:
    return "lm" in getattr(kind.result, "r_class", ())


@infers("glm lm")
def _fit(given: Given) -> Kind:
    """A fit that leaves no row out has the rows of its data."""
    kind = annotated(entries()[given.name].function)
    data, formula = given.get("data"), given.node("formula")
    if not (data and formula and is_call(formula, "~") and given.has_only("data", "family")):
        return kind
    names = set(variables(formula))
    if "." in names and data.complete:
        names = names - {"."} | data.columns.keys()
    calls = {function_name(part) for part in walk(formula) if isinstance(part, Call)}
    is_whole = calls <= _SAFE_TERMS and all(data.column(name).is_known for name in names)
    return replace(kind, rows=data.rows) if is_whole and data.shape is Shape.FRAME else kind


@infers("predict predict.glm predict.lm fitted fitted.values")
def _prediction(given: Given) -> Kind | None:
    kind, newdata = given.get("type"), given.get("newdata")
    if not _is_fit(given.first) or not given.has_only("newdata", "type", "se_fit"):
        return None
    if kind and "terms".startswith(kind.text or ""):
        return None
    source = newdata or given.first
    rows = source.rows if source.shape in (Shape.FRAME, Shape.RESULT) else None
    if is_true(given.node("se_fit")):
        item = replace(_PREDICTIONS, rows=FOLLOWS)
        return Kind(Shape.LIST, rows=rows, columns={"fit": item, "se.fit": item})
    return None if given.get("se_fit") else replace(_PREDICTIONS, rows=rows)


@infers("residuals resid")
def _residuals(given: Given) -> Kind | None:
    kind = given.get("type")
    if not _is_fit(given.first) or (kind and "partial".startswith(kind.text or "")):
        return None
    return replace(_PREDICTIONS, rows=given.first.rows)


@infers("coef coefficients hatvalues cooks.distance rstandard rstudent deviance df.residual logLik")
def _accessed(given: Given) -> Kind | None:
    if not _is_fit(given.first):
        return None
    known = {"deviance": _DEVIANCE, "logLik": kinds.REAL, "df.residual": _DEGREES}
    return known.get(given.name, _VECTOR if given.name[:4] != "coef" else _ESTIMATES)


@infers("AIC BIC")
def _criterion(given: Given) -> Kind | None:
    is_one = sum(not one.name for one, _ in given.arguments) == 1 and given.arguments[0][1]
    return replace(kinds.REAL, clean=True) if is_one else kinds.VALUE


@infers("update step stepAIC")
def _refitted(given: Given) -> Kind:
    return replace(given.first, rows=None) if given.first.shape is Shape.RESULT else kinds.VALUE


@cache
def annotated(function: Callable[..., Any]) -> Kind:
    function = inspect.unwrap(function)
    return _annotation(getattr(function, "__annotations__", {}).get("return"), function.__module__)


def _annotation(text: object, module: str) -> Kind:
    named = getattr(sys.modules[module], str(text), None)
    if isinstance(named, type) and issubclass(named, Result):
        return Kind(Shape.RESULT, result=named)
    return Kind(Shape.LIST) if named is List else _ANNOTATED.get(str(text), kinds.VALUE)


@cache
def field_kind(result: type, attribute: str) -> Kind:
    """The kind of a result's field, from its annotation."""
    for r_class in getattr(result, "r_class", ()):
        if attribute in _FIELDS.get(r_class, ()):
            return _FIELDS[r_class][attribute]
    for owner in result.__mro__:
        member = vars(owner).get(attribute)
        if getter := getattr(member, "fget", None) or getattr(member, "func", None):
            return _loosened(annotated(getter))
        if attribute in (annotations := inspect.get_annotations(owner)):
            return _loosened(_annotation(annotations[attribute], owner.__module__))
    return kinds.VALUE


def _loosened(kind: Kind) -> Kind:
    """A field declared as a number may be NA, as the AIC of a quasi family is."""
    return replace(kind, present=False, sign=Sign.ANY) if kind.is_number else kind
