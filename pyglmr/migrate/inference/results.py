"""What fits, their accessors and their fields are."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from pyglmr.core.lists import List
from pyglmr.core.result import Result
from pyglmr.core.vector import Integer
from pyglmr.migrate import static_types
from pyglmr.migrate.inference.call_info import CallInfo, infers
from pyglmr.migrate.inference.coefficients import read_coefficients
from pyglmr.migrate.library import (
    as_result_class,
    methods_of,
    resolve_annotation,
    return_type,
    traits,
)
from pyglmr.migrate.static_types import (
    ATOMIC,
    Coefficients,
    Kind,
    Mode,
    Rows,
    Shape,
    Sign,
    Size,
    count_seen,
    missing_as_read,
)
from pyglmr.syntax import Call, Node, deparse, walk
from pyglmr.syntax.queries import function_name, is_call, is_true, variables, words

# By the annotation of a field.
_FIELD_KINDS: dict[object, Kind] = {
    float: static_types.REAL,
    bool: static_types.FLAG,
    str: static_types.STRING,
    Integer: static_types.COUNT,
    List: Kind(Shape.LIST),
}
_DOUBLES = Kind(Shape.VECTOR, Mode.DOUBLE, flat=True, array=True)
_VECTOR = replace(_DOUBLES, named=True)
_PREDICTIONS = replace(_VECTOR, clean=True)
_ESTIMATES = replace(_PREDICTIONS, coefficients=Coefficients())
_DEGREES = Kind(Shape.SCALAR, Mode.NUMBER, clean=True, present=True, sign=Sign.POSITIVE)
_STATISTIC = replace(static_types.REAL, clean=True, nonzero=True)
_DEVIANCE = replace(_STATISTIC, present=True)
_SPREAD = replace(static_types.REAL, present=True, nonzero=True, sign=Sign.NOT_NEGATIVE)
_DEVIANCES = {
    "deviance": _DEVIANCE,
    "null_deviance": replace(_DEVIANCE, sign=Sign.POSITIVE),
    "df_residual": _DEGREES,
    "df_null": _DEGREES,
    "aic": _STATISTIC,
}
# It has a row for each coefficient. A fit with no residual degree of freedom fills it with NaN.
_MATRIX = replace(_ESTIMATES, flat=False, clean=False, tame=True)
# A summary leaves out those that are aliased.
_COVARIANCES = replace(_MATRIX, present=True)
_COEFFICIENTS = replace(_COVARIANCES, labels=("Estimate", "Std. Error"))
_SUMMARY = {
    "coefficients": _COEFFICIENTS,
    "cov_unscaled": _COVARIANCES,
    "cov_scaled": _COVARIANCES,
    "dispersion": _SPREAD,
    "sigma": _SPREAD,
    **_DEVIANCES,
}
# By R's class, or else by ours: the fields that are known better than their annotations say.
_FIELDS = {
    "lm": {"coefficients": _ESTIMATES, "theta": _DEVIANCE, **_DEVIANCES},
    "summary.glm": _SUMMARY,
    "summary.lm": _SUMMARY,
    "roc": dict.fromkeys(
        ("sensitivities", "specificities"), replace(_DOUBLES, clean=True, bare=True)
    ),
    "CrossValidation": {"delta": replace(_DOUBLES, bare=True, clean=True, rows=2)},
    "confusionMatrix": {
        "table": Kind(Shape.TABLE, Mode.INTEGER, present=True, size=Size.COUNT, rows=Rows(seen=4)),
        "overall": replace(_VECTOR, rows=Rows(seen=7), labels=("Accuracy", "Kappa")),
    },
    "performance": dict.fromkeys(("x_values", "y_values"), Kind(Shape.LIST)),
}
_FOR_EACH_ROW = words("fitted_values linear_predictors residuals")
# The columns of the tables that compare fits. R's `$` would take the start of a name for one.
_ANOVA_COLUMNS = words("Df Deviance Res.Df RSS AIC LRT Cp Pr(>Chi) Pr(>F)").union(
    ("Resid. Df", "Resid. Dev", "Sum of Sq", "Sum Sq", "Mean Sq", "F value", "scaled dev.")
)
# The parts of a formula that make no missing value out of a known one.
_SAFE_TERMS = words("~ + - * : ^ ( factor as.factor cbind I offset poly relevel")
_USUAL_TERMS = _SAFE_TERMS | words("/ log sqrt exp scale ns bs as.numeric")
# The arguments of a fit that leave no row out, but for missing values in the first two.
_SAFE_ARGUMENTS = ("weights", "offset", "data", "family", "control", "maxit", "x", "y", "start")
# The `rows` of a list's item that has those of the list, whatever they come to be.
ROWS_OF_LIST = object()


def _is_fit(kind: Kind) -> bool:
    return "lm" in getattr(kind.result, "r_class", ())


def _is_summary(kind: Kind) -> bool:
    return not {"summary.glm", "summary.lm"}.isdisjoint(getattr(kind.result, "r_class", ()))


@infers("glm lm glm.nb")
def _infer_fit(given: CallInfo) -> Kind:
    """A fit that leaves no row out has the rows of its data."""
    data, formula = given.get("data"), given.node("formula")
    if data is None and formula:
        data = _frame_of_variables(given, formula)
    kind = replace(
        result_kind(traits(given.name).function),
        # By default, what a fit gives for each row has no NA.
        present=not (given.sets_na_action or given.get("na_action")),
        coefficients=read_coefficients(formula, data or static_types.FRAME, given.node("family")),
        count=Rows(),
    )
    if not (data and formula and is_call(formula, "~")):
        return kind
    parts = [formula, *filter(None, map(given.node, _SAFE_ARGUMENTS[:2]))]
    names = {name for part in parts for name in variables(part)}
    if "." in names and data.complete:
        names = names - {"."} | data.columns.keys()
    calls = {function_name(one) for part in parts for one in walk(part) if isinstance(one, Call)}
    if data.shape is not Shape.FRAME or not given.has_only(*_SAFE_ARGUMENTS, "subset"):
        return kind
    if given.get("subset"):
        is_safe = calls <= _SAFE_TERMS and not _may_give_na(parts)
        return replace(kind, former=frozenset(names)) if is_safe else kind
    columns = [data.column(name) for name in names]
    if not calls <= _SAFE_TERMS or _may_give_na(parts):
        # It is likely to have as many rows as its data, which is enough where Python would stop.
        is_likely = all(column.is_known or column.as_read for column in columns)
        likely = Rows(whole=Rows(seen=count_seen(data.rows)))
        return replace(kind, rows=likely) if is_likely and calls <= _USUAL_TERMS else kind
    kind = replace(kind, former=frozenset(names))
    if all(column.is_known for column in columns):
        return replace(kind, rows=data.rows)
    if not (isinstance(data.rows, Rows) and (provided := missing_as_read(columns))):
        return kind
    return replace(kind, rows=Rows(whole=data.rows, provided=provided))


def _may_give_na(parts: Sequence[Node]) -> bool:
    """Whether `I` holds more than a variable's square or cube, which might overflow or be NaN."""
    inner = (one for part in parts for one in walk(part) if is_call(one, "I"))
    return any(not re.fullmatch(r"I\([\w.]+\^[23]\)", deparse(one)) for one in inner)


def _frame_of_variables(given: CallInfo, formula: Node) -> Kind | None:
    """The script's vectors that a formula names, if they have no names and one length."""
    kinds = {name: given.variable(name) or static_types.ANY for name in variables(formula)}
    lengths = {kind.rows if kind.bare and kind.flat else None for kind in kinds.values()}
    if len(lengths) != 1 or not isinstance(rows := lengths.pop(), int):
        return None
    return Kind(Shape.FRAME, columns=kinds, rows=rows)


def for_each_row(fit: Kind) -> Kind:
    """The fitted values of a fit, or its residuals."""
    return replace(_PREDICTIONS, rows=fit.rows, present=fit.present)


def _for_each_coefficient(fit: Kind, kind: Kind) -> Kind:
    # Those that are aliased have no row in a summary.
    rows = fit.count if _is_fit(fit) else None
    known = fit.coefficients or Coefficients()
    return replace(kind, coefficients=known, rows=rows, clean=kind.clean or known.have_errors)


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
        # Those of `lm` may have no names.
        errors = replace(item, named=False)
        return Kind(Shape.LIST, rows=rows, columns={"fit": item, "se.fit": errors})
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


@infers("coef coefficients")
def _infer_coefficients(given: CallInfo) -> Kind | None:
    if _is_summary(given.first):
        return _for_each_coefficient(given.first, _COEFFICIENTS)
    if not _is_fit(given.first):
        return None
    return _for_each_coefficient(given.first, _ESTIMATES) if given.has_only() else _ESTIMATES


@infers("hatvalues cooks.distance rstandard rstudent deviance df.residual logLik weights")
def _infer_accessor(given: CallInfo) -> Kind | None:
    if not _is_fit(fit := given.first):
        return None
    if given.name == "weights":
        # `lm` may have none.
        return for_each_row(fit) if "glm" in getattr(fit.result, "r_class", ()) else None
    known = {"deviance": _DEVIANCE, "logLik": _STATISTIC, "df.residual": _DEGREES}
    # A row that is fitted exactly has NaN. One of no weight is left out.
    diagnostic = replace(_VECTOR, present=fit.present, clean=given.name == "hatvalues")
    return known.get(given.name, diagnostic)


@infers("vcov confint confint.default")
def _infer_matrix_of_coefficients(given: CallInfo) -> Kind | None:
    """With one coefficient, `confint` gives a vector, which neither side indexes as a matrix."""
    if not _is_fit(given.first) or not given.has_only("level"):
        return None
    kind = _for_each_coefficient(given.first, _MATRIX)
    return replace(kind, rows=None, count=kind.rows if given.name == "vcov" else None)


@infers("summary")
def _infer_summary(given: CallInfo) -> Kind | None:
    if not _is_fit(fit := given.first):
        return None
    kind = result_kind(methods_of(traits("summary"), fit.result)[0])
    return replace(kind, coefficients=fit.coefficients)


@infers("anova drop1 add1")
def _infer_comparison_of_fits(given: CallInfo) -> Kind | None:
    if not _is_fit(given.first) or "negbin" in getattr(given.first.result, "r_class", ()):
        return None
    fits = sum(map(_is_fit, given.all))
    rows = Rows(seen=fits if fits > 1 else 0)
    columns = dict.fromkeys(_ANOVA_COLUMNS, Kind(Shape.COLUMN, Mode.NUMBER))
    return Kind(Shape.FRAME, rows=rows, columns=columns, doubtful=_ANOVA_COLUMNS, tibble=False)


@infers("AIC BIC")
def _infer_criterion(given: CallInfo) -> Kind | None:
    is_one = sum(not one.name for one, _ in given.arguments) == 1 and given.arguments[0][1]
    return _STATISTIC if is_one else static_types.VALUE


@infers("update step stepAIC")
def _infer_refit(given: CallInfo) -> Kind:
    if given.first.shape is not Shape.RESULT:
        return static_types.VALUE
    # A stepwise search stops if the rows in use change.
    fit = replace(given.first, former=frozenset(), coefficients=None, count=Rows())
    if given.name == "update":
        return replace(fit, rows=None, present=False)
    if (known := given.first.coefficients) and not given.get("scope"):
        return replace(fit, coefficients=replace(known, is_exact=False, are_kept=False))
    return fit


@infers("confusionMatrix")
def _infer_confusion(given: CallInfo) -> Kind | None:
    """Given a fit of caret's, it has another class."""
    is_default = any(one.shape in ATOMIC and not one.is_single for one in given.all[:2])
    return result_kind(traits(given.name).function) if is_default else None


@infers("roc")
def _infer_curve(given: CallInfo) -> Kind | None:
    """A formula with several predictors gives a list of curves."""
    from pyglmr.packages.proc.curve import Roc

    names = {one.name for one, _ in given.arguments if one.name}
    formulas = [one.value for one, _ in given.arguments if is_call(one.value, "~")]
    is_one = all(
        len(set(variables(one)) - {"."}) == 2 and "+" not in deparse(one) for one in formulas
    )
    is_one &= len(given.arguments) > 1 and all(code for _, code in given.arguments)
    is_plain = not any(name.startswith(("ret", "smooth")) for name in names)
    return Kind(Shape.RESULT, result=Roc) if is_one and is_plain and _are_in_sight(given) else None


def _are_in_sight(given: CallInfo) -> bool:
    """Whether the first argument is surely no formula held in a variable."""
    return is_call(given.arguments[0][0].value, "~", "$") or given.all[0].shape in ATOMIC


def parameters_of_optim(start: Kind) -> Kind:
    """What `optim` gives to its functions, and finds. One parameter is a scalar."""
    kind = Kind(Shape.VECTOR, Mode.DOUBLE, present=True, flat=True)
    if start.is_bare and isinstance(start.rows, int) and start.rows > 1:
        return replace(kind, bare=True, array=True, rows=start.rows)
    return kind


@infers("optim")
def _infer_optimum(given: CallInfo) -> Kind:
    items = {"par": parameters_of_optim(given.first), "value": static_types.REAL}
    items |= dict.fromkeys(("counts", "convergence"), static_types.VALUE)
    if is_true(given.node("hessian")):
        items["hessian"] = Kind(Shape.VECTOR, Mode.DOUBLE, present=True, array=True)
    return Kind(Shape.LIST, columns=items)


def result_kind(function: Callable[..., Any]) -> Kind:
    """A result of the class that the function's annotation names, if it names one."""
    found = as_result_class(return_type(function))
    return Kind(Shape.RESULT, result=found) if found else static_types.VALUE


def field_kind(result: Kind, attribute: str) -> Kind:
    if _is_fit(result) and attribute in _FOR_EACH_ROW:
        return for_each_row(result)
    r_class: type = result.result or Result
    kind = _declared_field(r_class, attribute)
    if "roc" in getattr(r_class, "r_class", ()) and kind.is_flat and kind.bare:
        return replace(kind, rows=result.rows)
    if isinstance(kind.rows, Rows):
        # Two results have as many, under labels of their own.
        return replace(kind, rows=replace(kind.rows))
    return _for_each_coefficient(result, kind) if kind.coefficients else kind


@cache
def _declared_field(result: type, attribute: str) -> Kind:
    """The kind of a result's field, from its annotation."""
    for r_class in (*getattr(result, "r_class", ()), result.__name__):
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
