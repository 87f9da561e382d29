"""R's classes: reading a value's, testing for one, and removing it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.argument_types import TextLike
from pyglmr.base.vectors.as_is import MODES, as_list, mode
from pyglmr.base.vectors.coercion import coerce, strings
from pyglmr.base.vectors.containers import is_record
from pyglmr.core import values
from pyglmr.core.argument_types import RValue
from pyglmr.core.attributes import class_names
from pyglmr.core.catalogue import mirrors
from pyglmr.core.classed import FormalClass
from pyglmr.core.classed_arrays import LABELLED, column_class
from pyglmr.core.conditions import Unsupported
from pyglmr.core.lists import List
from pyglmr.core.nested import get_mark
from pyglmr.core.result import Result
from pyglmr.core.values import as_frame, is_frame, pack, unpack

# The classes that R gives along with the one that a value is marked with.
_LINEAGES = {
    "xtabs": ("xtabs", "table"),
    "summaryDefault": ("summaryDefault", "table"),
    "POSIXct": ("POSIXct", "POSIXt"),
    "glue": ("glue", "character"),
    "tbl_df": ("tbl_df", "tbl", "data.frame"),
}


def _expand_classes(attributes: dict[str, Any]) -> tuple[str, ...]:
    """The classes that a value is marked with, and those that they come with."""
    names = class_names(attributes)
    return tuple(dict.fromkeys(one for name in names for one in _LINEAGES.get(name, (name,))))


def classes(x: Any) -> tuple[str, ...]:
    """R's `class`, always as a tuple."""
    if isinstance(x, Result | List) and hasattr(type(x), "r_class"):
        return x.r_class
    if is_frame(x):
        attrs, read = as_frame(x).attrs, ("spec_tbl_df",) if get_mark(x, "spec") else ()
        first = ("grouped_df",) if attrs.get("groups") else read
        return tuple(dict.fromkeys((*first, *_expand_classes(attrs), "data.frame")))
    if not values.is_atomic(x):
        return (mode(x),)
    source = unpack(x)
    if source.levels is not None:
        return ("ordered", "factor") if source.ordered else ("factor",)
    if column_class(source) == LABELLED:
        return (LABELLED, "vctrs_vctr", source.kind)
    if marked := _expand_classes(source.attributes):
        return marked
    if source.dim is not None:
        return ("matrix", "array") if len(source.dim) == 2 else ("array",)
    return ("numeric" if source.kind == "double" else source.kind,)


@mirrors("base", "class", in_formula=True)
def class_(x: RValue) -> Any:
    """The name of R's class for `x`, or a vector of names if it has several."""
    found = classes(x)
    if package := getattr(type(x), "s4_package", None):
        name = FormalClass(found[0])
        name.attrs = {"package": package}
        return name
    return found[0] if len(found) == 1 else np.array(found, object)


@mirrors("base", "inherits", returns="flag")
def inherits(x: RValue, what: TextLike) -> bool:
    """Whether any of the names in `what` is among R's classes for `x`."""
    return not set(classes(x)).isdisjoint(strings(what))


@mirrors("base", "is.table", returns="flag")
def is_table(x: RValue) -> bool:
    """Whether `x` is a table of counts, as `table` and `xtabs` give."""
    return inherits(x, "table")


@mirrors("base", "unclass", in_formula=True)
def unclass(x: RValue) -> Any:
    """`x` without its class: a factor's codes, a date's number, or a frame's list of columns."""
    if is_frame(x) or is_record(x):
        return as_list(x)
    if not values.is_atomic(x):
        return x
    source = unpack(x)
    attributes = {key: value for key, value in source.attributes.items() if "class" not in key}
    if source.levels is not None:
        attributes["levels"] = source.levels.tolist()
        source = coerce(source, "integer")
    return pack(replace(source, attributes=attributes))


@mirrors("base", "class<-", in_formula=True)
def set_class(x: RValue, value: TextLike | None) -> Any:
    """A copy in the type that `value` names, or with no class for None. Others are refused."""
    if value is None:
        return unclass(x)
    if (wanted := tuple(strings(value))) == classes(x):
        return x
    if len(wanted) != 1 or wanted[0] not in MODES:
        raise Unsupported(f"classes of one's own, such as {wanted[0]!r}")
    source = unpack(unclass(x))
    keep = wanted == ("numeric",) and source.kind == "integer"
    return pack(source if keep else coerce(source, MODES[wanted[0]]))
