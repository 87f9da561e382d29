"""What the functions of vectors return."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pyglmr.migrate import static_types as kinds
from pyglmr.migrate.inference.call_info import Given, infers
from pyglmr.migrate.static_types import ATOMIC, NUMERIC, PLAIN, Kind, Mode, Shape, Sign, Size
from pyglmr.syntax.queries import is_false, is_true, words

_LAWS = "norm chisq t f logis binom pois gamma beta exp unif nbinom"
# One result for each item of their arguments.
_ELEMENTWISE = {
    name: mode
    for mode, names in {
        Mode.DOUBLE: "exp expm1 log log10 log2 log1p sqrt sin cos tan gamma lgamma as.numeric "
        + "as.double "
        + " ".join(prefix + law for law in _LAWS.split() for prefix in "dpq"),
        Mode.NUMBER: "abs round signif floor ceiling trunc sign",
        Mode.INTEGER: "as.integer nchar",
        Mode.LOGICAL: "is.na is.finite as.logical %in% grepl",
        Mode.TEXT: "as.character toupper tolower trimws gsub sub substr",
        Mode.FACTOR: "factor as.factor ordered as.ordered relevel",
        Mode.OTHER: "droplevels cut as.Date levels<-",
    }.items()
    for name in names.split()
}
# Only their `x` decides the length of the result.
_ONE_SUBJECT = words("%in% factor ordered relevel cut levels<- as.Date gsub sub substr grepl")
# They drop a matrix's shape, and perhaps names.
_FLATTENING = words(
    """as.numeric as.double as.integer as.logical as.character %in% grepl cut factor as.factor
    ordered as.ordered gsub sub as.Date"""
)
_NAMELESS = words("as.numeric as.double as.integer as.logical as.character %in% grepl cut")
# Given numbers alone, they make nothing missing.
_TOTAL = words("as.numeric as.double abs round floor ceiling trunc exp plogis pnorm")
_NEVER_NA = words("is.na is.finite %in% grepl")
_NOT_NEGATIVE = words("exp abs sqrt plogis pnorm nchar")
_DRAWS = {
    **dict.fromkeys(words("rnorm runif rexp rgamma rbeta rchisq rlogis numeric"), Mode.DOUBLE),
    **dict.fromkeys(words("rbinom rpois rnbinom"), Mode.NUMBER),
}


def elementwise(operands: Sequence[Kind], mode: Mode) -> Kind:
    """The kind of what is computed item by item from these."""
    shapes = {kind.shape for kind in operands}
    if Shape.GAP in shapes:
        return kinds.GAP
    if not shapes <= ATOMIC | {Shape.VALUE, Shape.ANY}:
        return kinds.FRAME if Shape.FRAME in shapes and mode in NUMERIC else kinds.VALUE
    if not (longer := [kind for kind in operands if not kind.is_single]):
        if mode in kinds.CLASSED:
            return Kind(Shape.VECTOR, mode, flat=True)
        return Kind(Shape.ITEM if Shape.ITEM in shapes else Shape.SCALAR, mode)
    rows = longer[0].rows if len({kind.rows for kind in longer}) == 1 else None
    # An item gives its name to a result of length one.
    may_be_named = Shape.ITEM in shapes and not (isinstance(rows, int) and rows > 1)
    if may_be_named:
        rows = None if rows is None or Shape.COLUMN in shapes else (Shape.ITEM, rows)
    if not shapes <= ATOMIC:
        return Kind(Shape.VALUE, mode, rows=rows)
    bare = all(kind.bare for kind in longer) and not may_be_named
    are_columns = all(kind.bare or kind.shape is Shape.COLUMN for kind in longer)
    return Kind(
        Shape.COLUMN if rows and are_columns and not (bare or may_be_named) else Shape.VECTOR,
        mode,
        flat=all(kind.is_flat for kind in longer),
        bare=bare,
        array=any(kind.is_array for kind in longer) and not may_be_named,
        rows=rows,
    )


@infers(" ".join(_ELEMENTWISE))
def _item_by_item(given: Given) -> Kind | None:
    name, x = given.name, given.get("x") or given.first
    if not given.arguments or (name == "droplevels" and x.shape is Shape.FRAME):
        return None
    mode = _ELEMENTWISE[name]
    if (name == "cut" and not given.get("labels")) or (
        mode is Mode.OTHER and x.mode is Mode.FACTOR
    ):
        mode = Mode.FACTOR
    elif name == "cut" and is_false(given.node("labels")):
        mode = Mode.INTEGER
    elif mode is Mode.NUMBER and x.mode is Mode.DOUBLE:
        mode = Mode.DOUBLE
    kind = elementwise([x] if name in _ONE_SUBJECT else given.all, mode)
    if name in _FLATTENING and kind.shape is not Shape.GAP:
        kind = _flattened(kind, name, x)
    is_total = name in _TOTAL and given.has_only("digits") and x.mode in NUMERIC | {Mode.LOGICAL}
    makes_only_nan = mode is Mode.DOUBLE and all(
        one.present and (one.mode in NUMERIC or one.is_flag) for one in given.all
    )
    keeps_all = mode in (Mode.FACTOR, Mode.TEXT) and name != "cut" and given.has_only("ref")
    return replace(
        kind,
        clean=(is_total or x.mode is Mode.FACTOR) and x.is_clean,
        present=name in _NEVER_NA or ((is_total or keeps_all) and x.is_known) or makes_only_nan,
        sign=max(Sign.NOT_NEGATIVE, x.sign if name == "sqrt" else Sign.ANY)
        if name in _NOT_NEGATIVE and given.has_only()
        else Sign.ANY,
    )


def _flattened(kind: Kind, name: str, x: Kind) -> Kind:
    if not x.is_flat:
        return Kind(Shape.VECTOR, kind.mode, flat=True)
    if name not in _NAMELESS or kind.bare:
        return kind
    if kind.is_single:
        return replace(kind, shape=Shape.SCALAR)
    return replace(kind, shape=Shape.COLUMN) if kind.is_array else kind


def combined_mode(items: Sequence[Kind]) -> Mode:
    """The mode of a vector made of these."""
    modes = {kind.mode if kind.shape in ATOMIC else Mode.UNKNOWN for kind in items}
    if modes and modes <= NUMERIC:
        return Mode.DOUBLE if modes <= {Mode.DOUBLE, Mode.WHOLE} else Mode.NUMBER
    if modes & kinds.CLASSED:
        return Mode.OTHER
    return modes.pop() if len(modes) == 1 else Mode.UNKNOWN


@infers("c cbind rbind")
def _combined(given: Given) -> Kind | None:
    if not (items := given.items) or any(kind.shape not in ATOMIC for kind in items):
        return None
    kind = kinds.of_items(items, Shape.VECTOR, combined_mode(items), array=True)
    if given.name != "c":
        return kind
    bare = all(one.is_bare for one in items) and not any(one.name for one, _ in given.arguments)
    rows = len(items) if bare and all(one.is_single for one in items) else None
    return replace(kind, flat=True, bare=bare, rows=rows)


def _new(mode: Mode, rows: object, known: bool = True, array: bool = True) -> Kind:
    """A vector with no names."""
    return Kind(Shape.VECTOR, mode, known, known, flat=True, bare=True, array=array, rows=rows)


def _positions(rows: object) -> Kind:
    return replace(_new(Mode.INTEGER, rows), sign=Sign.POSITIVE, within=rows, size=Size.COUNT)


@infers("seq")
def _sequence(given: Given) -> Kind | None:
    are_numbers = given.arguments and all(kind.mode in NUMERIC for kind in given.all)
    if along := given.get("along_with"):
        return _positions(along.rows if along.is_flat else None) if len(given.all) == 1 else None
    if given.first.mode is Mode.OTHER:
        return Kind(Shape.VECTOR, Mode.OTHER, flat=True)
    length = given.get("length_out")
    return _new(Mode.NUMBER, length and length.count) if are_numbers else None


@infers(": seq_len seq_along")
def _counting(given: Given) -> Kind | None:
    if len(given.all) != 1 + (given.name == ":") or any(k.mode is Mode.FACTOR for k in given.all):
        return None
    if given.name != ":":
        length = _length(given) if given.name == "seq_along" else given.first
        return _positions(length and length.count)
    first, last = given.all
    # 1:0 has two items.
    rows = last.count if first.count == 1 and last.sign is Sign.POSITIVE else None
    mode = Mode.INTEGER if first.mode in (Mode.INTEGER, Mode.WHOLE) else Mode.NUMBER
    return replace(_new(mode, rows), sign=min(first.sign, last.sign))


@infers("length")
def _length(given: Given) -> Kind | None:
    x = given.first
    if x.shape not in ATOMIC or not x.is_flat or isinstance(x.rows, tuple):
        return None
    sign = (
        Sign.POSITIVE if x.shape is Shape.COLUMN or isinstance(x.rows, int) else Sign.NOT_NEGATIVE
    )
    return replace(kinds.COUNT, count=x.rows, sign=Sign.NOT_NEGATIVE if x.rows == 0 else sign)


@infers(" ".join(_DRAWS))
def _drawn(given: Given) -> Kind:
    """A parameter out of its range gives missing values, and a warning."""
    kind = _new(_DRAWS[given.name], given.first.count, array=False)
    is_several = isinstance(kind.rows, int) and kind.rows > 1
    present = all(one.present for one in given.all)
    return replace(kind, array=is_several or given.name == "numeric", present=present)


@infers("rep sample rev sort unique head tail unname t diag")
def _same_items(given: Given) -> Kind | None:
    name, x = given.name, given.first
    if x.shape not in ATOMIC:
        return None
    mode = Mode.NUMBER if x.mode in NUMERIC and name in ("sample", "diag") else x.mode
    kind = kinds.of_items([x], Shape.VECTOR, Mode.DOUBLE if mode is Mode.WHOLE else mode)
    if name in ("t", "diag"):
        return replace(kind, sign=Sign.ANY)
    if name == "unname" and x.is_single:
        return replace(kind, shape=Shape.SCALAR, mode=mode)
    length = None
    if name == "sample":
        length = given.get("size")
    elif name == "rep" and x.is_single and given.has_only("times"):
        length = given.get("times")
    rows = length.count if length and x.is_bare else None
    array = isinstance(rows, int) and rows > 1
    return replace(kind, flat=x.is_flat, bare=x.is_bare, array=array, rows=rows)


@infers("sum max min median")
def _reduced(given: Given) -> Kind | None:
    values = [given.first] if given.name == "median" else given.items
    if not values or (given.name != "sum" and combined_mode(values) not in NUMERIC):
        return None
    if given.name == "sum" and values[0].shape is Shape.TABLE:
        return kinds.SIZE if len(values) == 1 else Kind(Shape.SCALAR, Mode.NUMBER)
    modes = {kind.mode for kind in values}
    mode = Mode.DOUBLE if modes == {Mode.DOUBLE} else Mode.NUMBER
    if given.name != "sum":
        kind = kinds.of_items(values, Shape.SCALAR, mode)
        # The median of nothing is NA, and the extremes of nothing are infinite.
        present = given.name != "median" and (kind.is_known or is_true(given.node("na_rm")))
        return replace(kind, present=present, sign=Sign.ANY)
    counts = modes <= {Mode.LOGICAL, Mode.INTEGER}
    kind = kinds.of_items(values, Shape.SCALAR, Mode.INTEGER if counts else mode)
    present = kind.present or is_true(given.node("na_rm"))
    is_count = modes == {Mode.LOGICAL} or kind.sign > Sign.ANY
    kind = replace(kind, size=Size.COUNT if modes == {Mode.LOGICAL} else Size.ANY)
    return replace(kind, present=present, sign=Sign.NOT_NEGATIVE if is_count else Sign.ANY)


@infers("prop.table proportions")
def _shares(given: Given) -> Kind:
    return Kind(Shape.VECTOR, Mode.DOUBLE, present=given.first.present)


@infers("cumsum")
def _running(given: Given) -> Kind | None:
    if (x := given.first).shape not in ATOMIC or x.mode not in NUMERIC:
        return None
    mode = Mode.DOUBLE if x.mode is Mode.DOUBLE else Mode.NUMBER
    return Kind(Shape.VECTOR, mode, flat=True, array=x.is_array)


@infers("var cor")
def _moment(given: Given) -> Kind | None:
    vectors = filter(None, (given.get("x"), given.get("y")))
    return kinds.REAL if all(x.shape in ATOMIC and x.is_flat for x in vectors) else None


@infers("quantile")
def _quantile(given: Given) -> Kind | None:
    if (x := given.first).mode not in NUMERIC | {Mode.READ}:
        return None
    probs = given.get("probs")
    is_one = probs and probs.shape is Shape.SCALAR
    return Kind(Shape.ITEM if is_one else Shape.VECTOR, Mode.NUMBER, x.is_clean, flat=not is_one)


@infers("ifelse if_else")
def _ifelse(given: Given) -> Kind | None:
    if len(given.arguments) != 3 or any(not one.parameter for one, _ in given.arguments):
        return None
    test = given.first
    branches = [
        code.kind for one, code in given.arguments if code and one.parameter != given.subject
    ]
    mode = combined_mode([kind for kind in branches if kind is not kinds.NA] or branches)
    if mode in kinds.CLASSED:
        mode = Mode.UNKNOWN if given.name == "ifelse" else Mode.OTHER
    elif mode is Mode.UNKNOWN and all(kind.mode in PLAIN for kind in branches):
        mode = Mode.READ
    present = test.is_known and all(one.present for one in branches)
    kind = elementwise([test], mode)
    if given.name == "if_else":
        kind = replace(kind, rows=None, bare=False)
    return replace(
        kind,
        clean=all(one.is_clean for one in branches),
        present=present,
        may_be_logical=mode in NUMERIC and not present,
    )


@infers("sapply")
def _applied(given: Given) -> Kind | None:
    function = given.get("FUN")
    each = function and function.returns
    if not each or not each.is_single or each.mode not in PLAIN or given.get("simplify"):
        return None
    mode = Mode.DOUBLE if each.mode is Mode.WHOLE else each.mode
    return kinds.of_items([each], Shape.VECTOR, mode, flat=True, array=True)


@infers("matrix")
def _matrix(given: Given) -> Kind | None:
    if (x := given.first).shape not in ATOMIC or x.mode not in PLAIN:
        return Kind(Shape.VECTOR, Mode.LOGICAL, array=True) if x is kinds.NA else None
    return Kind(Shape.VECTOR, combined_mode([x]), x.is_clean, array=True)


@infers("names colnames levels")
def _labels(given: Given) -> Kind | None:
    x = given.first
    has_them = x.mode is Mode.FACTOR if given.name == "levels" else x.shape is Shape.FRAME
    return _new(Mode.TEXT, None) if has_them else None


@infers("list")
def _list(given: Given) -> Kind:
    named = [(one.name, code.kind) for one, code in given.arguments if one.name and code]
    if any(code is None for _, code in given.arguments):
        return Kind(Shape.LIST)
    items = {name: replace(kind.loose(), owned=False) for name, kind in reversed(named)}
    return Kind(Shape.LIST, columns=items)
