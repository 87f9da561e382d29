"""The kind of value that a function of the library returns."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from pyglmr.core.lists import List
from pyglmr.core.result import Result
from pyglmr.migrate import kinds
from pyglmr.migrate.analysis import is_true, label, words
from pyglmr.migrate.code import Code
from pyglmr.migrate.files import READERS, read_kind
from pyglmr.migrate.kinds import ATOMIC, NUMERIC, Kind, Mode, Shape
from pyglmr.migrate.library import Entry, Matched
from pyglmr.migrate.translator import Translator
from pyglmr.syntax import Symbol, is_syntactic

Given = Sequence[tuple[Matched, Code | None]]


def _table(rows: dict[Any, str]) -> dict[str, Any]:
    return {name: key for key, names in rows.items() for name in names.split()}


_LAWS = "norm chisq t f logis binom pois gamma beta exp unif nbinom"
# One result for each item of the first argument.
_ELEMENTWISE = _table(
    {
        Mode.DOUBLE: "exp expm1 log log10 log2 log1p sqrt sin cos tan gamma lgamma "
        + "as.numeric as.double "
        + " ".join(prefix + law for law in _LAWS.split() for prefix in "dpq"),
        Mode.NUMBER: "abs round signif floor ceiling trunc sign",
        Mode.INTEGER: "as.integer nchar",
        Mode.LOGICAL: "is.na is.finite as.logical %in% grepl",
        Mode.TEXT: "as.character toupper tolower trimws",
        Mode.OTHER: "factor as.factor ordered as.ordered relevel droplevels cut as.Date levels<-",
    }
)
# Only their first argument decides the length of the result.
_ONE_SUBJECT = words("%in% factor ordered relevel cut levels<- as.Date")
_NEVER_NAN = words("as.numeric as.double abs round")
_FIXED = {
    name: kind
    for kind, names in (
        (kinds.COUNT, "length NROW NCOL nlevels"),
        (kinds.SIZE, "nobs"),
        (kinds.REAL, "mean sd prod weighted.mean IQR mad det"),
        (Kind(Shape.SCALAR, Mode.NUMBER), "df.residual"),
        (Kind(Shape.SCALAR, Mode.INTEGER), "nrow ncol"),
        (Kind(Shape.SCALAR, Mode.LOGICAL), "any all"),
        (Kind(Shape.VECTOR, Mode.INTEGER, clean=True, flat=True), "seq_len seq_along dim order"),
        (Kind(Shape.VECTOR, Mode.NUMBER, clean=True, flat=True), ": rbinom rpois"),
        (Kind(Shape.VECTOR, Mode.DOUBLE, clean=True, flat=True), "rnorm runif numeric"),
        (
            Kind(Shape.VECTOR, Mode.DOUBLE),
            """coef coefficients vcov residuals resid confint var cor confint.default hatvalues
            cooks.distance rstandard rstudent solve %*% rowSums colSums rowMeans colMeans
            prop.table proportions rexp rgamma model.matrix scale""",
        ),
        (Kind(Shape.VECTOR, Mode.INTEGER, clean=True), "which"),
        (Kind(Shape.TABLE, Mode.INTEGER), "table"),
        (Kind(Shape.VECTOR, Mode.TEXT, flat=True), "paste paste0 sprintf"),
        (Kind(Shape.VECTOR, Mode.OTHER), "gl interaction Sys.time Sys.Date"),
        (Kind(Shape.LIST), "list lapply Map split strsplit"),
        (Kind(Shape.FUNCTION), "Vectorize Negate colorRampPalette"),
        (kinds.ANY, "do.call Reduce"),
        (kinds.FRAME, "as.data.frame merge expand.grid tibble as_tibble model.frame bind_rows"),
    )
    for name in names.split()
}
_ANNOTATED = {"float": kinds.REAL, "bool": kinds.FLAG, "str": kinds.STRING, "Integer": kinds.COUNT}
_PREDICTIONS = Kind(Shape.VECTOR, Mode.DOUBLE, clean=True, flat=True)
# The fields of a fit that are known better than their annotations say.
_FIELDS = {
    "null_deviance": replace(kinds.REAL, divisor=True),
    "coefficients": Kind(Shape.VECTOR, Mode.DOUBLE),
    "fitted_values": _PREDICTIONS,
    "linear_predictors": _PREDICTIONS,
}
_SAME_COLUMNS = words("na.omit head tail unique droplevels rownames<- row.names<-")
_SAME_ITEMS = words("rep rev sort unique head tail sample unname t diag")


def elementwise(operands: Sequence[Kind], mode: Mode) -> Kind:
    """The kind of what is computed item by item from these."""
    shapes = {kind.shape for kind in operands}
    if Shape.GAP in shapes:
        return kinds.GAP
    if not shapes <= ATOMIC | {Shape.VALUE, Shape.ANY}:
        return kinds.FRAME if Shape.FRAME in shapes and mode in NUMERIC else kinds.VALUE
    if not shapes <= ATOMIC:
        return Kind(Shape.VALUE, mode)
    longer = [kind for kind in operands if kind.shape is not Shape.SCALAR]
    frames = {kind.frame for kind in longer}
    # Logicals and integers hold no NaN, and in a vector their NA spreads as R's does.
    clean = bool(longer) and mode in (Mode.LOGICAL, Mode.INTEGER) and Shape.TABLE not in shapes
    if len(frames) == 1 and None not in frames:
        return Kind(Shape.COLUMN, mode, clean, frame=frames.pop())
    shape = Shape.VECTOR if longer or mode is Mode.OTHER else Shape.SCALAR
    return Kind(shape, mode, clean, flat=bool(longer) and all(kind.is_flat for kind in longer))


def returned_kind(
    t: Translator, entry: Entry, methods: Sequence[Callable[..., Any]], given: Given
) -> Kind:
    name = entry.r_name
    arguments = [code.kind if code else kinds.ANY for _, code in given]
    first = arguments[0] if given and not given[0][0].name else kinds.ANY
    if name in READERS:
        return read_kind(t, entry, given)
    if first.shape is Shape.FRAME and (kind := _of_frame(name, first)):
        return kind
    if name in _ELEMENTWISE and given:
        subjects = [first] if name in _ONE_SUBJECT else arguments
        kind = elementwise(subjects, _ELEMENTWISE[name])
        keeps_clean = name in _NEVER_NAN and first.mode in NUMERIC | {Mode.LOGICAL}
        return replace(kind, clean=kind.clean or (keeps_clean and first.clean))
    if name in _SPECIAL:
        return _SPECIAL[name](first, arguments, given)
    if name in _SAME_ITEMS and first.shape in ATOMIC:
        mode = Mode.NUMBER if first.mode in NUMERIC else first.mode
        return Kind(Shape.VECTOR, mode, flat=first.is_flat and name not in ("t", "diag"))
    if name in _FIXED:
        return _FIXED[name]
    return _annotated(methods[0]) if len(methods) == 1 else kinds.VALUE


def _of_frame(name: str, frame: Kind) -> Kind | None:
    if name in ("nrow", "ncol"):
        return kinds.SIZE
    if name in _SAME_COLUMNS or name == "as.data.frame":
        return frame.with_other_rows()
    if name in ("names<-", "colnames<-", "setNames"):
        return frame.with_other_columns()
    return kinds.FRAME if name in ("cbind", "rbind") else None


def _common_mode(arguments: Sequence[Kind]) -> Mode:
    modes = {kind.mode if kind.shape in ATOMIC else Mode.UNKNOWN for kind in arguments}
    if modes and modes <= NUMERIC:
        return Mode.DOUBLE if modes <= {Mode.DOUBLE, Mode.WHOLE} else Mode.NUMBER
    return modes.pop() if len(modes) == 1 else Mode.UNKNOWN


def _combined(first: Kind, arguments: list[Kind], given: Given) -> Kind:
    if not arguments or any(kind.shape not in ATOMIC for kind in arguments):
        return kinds.VALUE
    return Kind(Shape.VECTOR, _common_mode(arguments), all(kind.clean for kind in arguments))


def _vector(first: Kind, arguments: list[Kind], given: Given) -> Kind:
    kind = _combined(first, arguments, given)
    return replace(kind, flat=kind.shape is Shape.VECTOR)


def _sum(first: Kind, arguments: list[Kind], given: Given) -> Kind:
    return (
        kinds.SIZE
        if first.shape is Shape.TABLE and len(given) == 1
        else Kind(Shape.SCALAR, Mode.NUMBER)
    )


def _extreme(first: Kind, arguments: list[Kind], given: Given) -> Kind:
    values = [kind for (one, _), kind in zip(given, arguments, strict=True) if one.name != "na.rm"]
    is_number = _common_mode(values) in NUMERIC
    return Kind(Shape.SCALAR, Mode.NUMBER) if is_number else kinds.VALUE


def _ifelse(first: Kind, arguments: list[Kind], given: Given) -> Kind:
    mode = _common_mode(arguments[1:])
    kind = elementwise([first], Mode.UNKNOWN if mode is Mode.OTHER or not first.clean else mode)
    return replace(kind, clean=kind.shape in ATOMIC and all(one.clean for one in arguments))


def _prediction(first: Kind, arguments: list[Kind], given: Given) -> Kind:
    is_fit = "lm" in getattr(first.result, "r_class", ())
    if is_fit and any(one.parameter == "se_fit" and is_true(one.value) for one, _ in given):
        return Kind(Shape.LIST)
    is_plain = all(one.parameter in ("object", "newdata", "type") for one, _ in given)
    return (
        _PREDICTIONS
        if is_fit and is_plain and "terms" not in [k.text for k in arguments]
        else kinds.VALUE
    )


def _criterion(first: Kind, arguments: list[Kind], given: Given) -> Kind:
    return kinds.REAL if sum(not one.name for one, _ in given) == 1 and given[0][1] else kinds.VALUE


def _refitted(first: Kind, arguments: list[Kind], given: Given) -> Kind:
    return first if first.shape is Shape.RESULT else kinds.VALUE


def _data_frame(first: Kind, arguments: list[Kind], given: Given) -> Kind:
    if any(one.parameter for one, _ in given):
        return kinds.FRAME
    columns: dict[str, Kind] = {}
    for (one, _), kind in zip(given, arguments, strict=True):
        is_variable = isinstance(one.value, Symbol) and kind.shape in ATOMIC
        name = one.name or (label(one.value) if is_variable else None) or ""
        # A variable of unknown kind may be a matrix, which gives several columns.
        is_single = kind.shape in ATOMIC or (kind.shape is Shape.VALUE and not label(one.value))
        if is_syntactic(name) and is_single:
            columns.setdefault(name, kinds.as_column(kind))
    return Kind(Shape.FRAME, columns=columns, complete=len(columns) == len(given))


_SPECIAL = _table(
    {
        _combined: "cbind rbind",
        _vector: "c seq",
        _sum: "sum",
        _extreme: "max min median",
        _ifelse: "ifelse",
        _prediction: "predict predict.glm fitted fitted.values",
        _criterion: "AIC BIC",
        _refitted: "update step stepAIC",
        _data_frame: "data.frame",
    }
)


@cache
def _annotated(function: Callable[..., Any]) -> Kind:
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
    if attribute in _FIELDS and "lm" in getattr(result, "r_class", ()):
        return _FIELDS[attribute]
    for owner in result.__mro__:
        member = vars(owner).get(attribute)
        if getter := getattr(member, "fget", None) or getattr(member, "func", None):
            return _loosened(_annotated(getter))
        if attribute in (annotations := inspect.get_annotations(owner)):
            return _loosened(_annotation(annotations[attribute], owner.__module__))
    return kinds.VALUE


def _loosened(kind: Kind) -> Kind:
    """A field declared as a number may be NA, as the AIC of a quasi family is."""
    return replace(kind, clean=False) if kind.is_number else kind
