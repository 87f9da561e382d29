"""R's `format` and its relatives."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import NAType

from pyglmr.base.dates.dates import as_moments
from pyglmr.base.strings.characters import objects, shape_like, text_vector
from pyglmr.base.summary_text import summary_cells
from pyglmr.base.vectors.coercion import strings
from pyglmr.base.vectors.containers import entries, map_columns
from pyglmr.core.argument_types import MatrixLike, RValue, VectorLike
from pyglmr.core.attributes import marked_classes
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.generics import generic
from pyglmr.core.options import SETTINGS
from pyglmr.core.times import time_class
from pyglmr.core.values import is_frame, is_list, named, unpack
from pyglmr.core.vector import EPSILON, Vector
from pyglmr.printing.frames import item_summary
from pyglmr.printing.items import is_duration, is_time, item_texts
from pyglmr.printing.numbers import format_each, format_p_values, notation, with_decimal_points
from pyglmr.printing.text import align_texts, justify_texts
from pyglmr.printing.times import format_times

_JUSTIFY = ("left", "right", "centre", "none")
# A run of digits that is no fraction and no exponent.
_WHOLE_PART = re.compile(r"(?<![\d.])\d{4,}")
_TRAILING_ZEROS = re.compile(r"(\.\d*[1-9])0+$|\.0+$|(\.\d+)e\+00$")
_ZERO = re.compile(r"( *)0((?:\.0*)?(?:e\+00)?)")
# A value of `scipen` so large that it alone decides between fixed and scientific notation.
_NEVER = 400


def _group_thousands(match: re.Match[str]) -> str:
    digits = match[0]
    if digits[0] != "0":
        return f"{int(digits):_}".replace("_", "\1")
    return re.sub(r"\B(?=(\d{3})+$)", "\1", digits)


def add_number_marks(
    texts: list[str],
    big_mark: str = "",
    decimal_mark: str | None = None,
    drop0trailing: bool = False,
) -> list[str]:
    """Numbers already written, with marks between thousands and before decimals."""
    texts, decimal_mark = with_decimal_points(texts), decimal_mark or SETTINGS.OutDec
    if drop0trailing:
        texts = [_TRAILING_ZEROS.sub(r"\1\2", text) for text in texts]
    if not texts or not (big_mark or decimal_mark != "."):
        return texts
    page = "\0".join(texts)
    if big_mark:
        page = _WHOLE_PART.sub(_group_thousands, page)
    return page.replace(".", decimal_mark).replace("\1", big_mark).split("\0")


def _penalty(scientific: Any) -> int | None:
    if scientific is None or scientific is pd.NA:
        return None
    if isinstance(scientific, bool | np.bool_):
        return -_NEVER if scientific else _NEVER
    return int(scientific)


def _time_texts(vector: Vector, pattern: Any, zone: str | None, usetz: bool) -> Any:
    if len(patterns := strings(pattern)) > 1:
        raise Unsupported("several formats for dates at once")
    if zone and time_class(vector) == "POSIXct":
        vector = replace(vector, attributes=vector.attributes | {"tzone": zone})
    texts = format_times(vector, patterns[0] if patterns else None, usetz)
    return shape_like(vector, texts, vector.na)


@mirrors("base", "format", "format.default", "format.Date", in_formula=True)
@generic
def format_(
    x: RValue,
    trim: bool | str = False,
    digits: int | None = None,
    nsmall: int = 0,
    justify: str = "left",
    width: int | None = None,
    na_encode: bool = True,
    scientific: bool | int | NAType | None = None,
    big_mark: str = "",
    *,
    decimal_mark: str | None = None,
    zero_print: str | None = None,
    drop0trailing: bool = False,
    format: str | None = None,
    tz: str | None = None,
    usetz: bool = False,
) -> Any:
    """Values as text in a common format. A date's `format` may also come second, as in R."""
    options = {name: value for name, value in locals().items() if name != "x"}
    if is_frame(x):
        options["justify"] = "none"
        return map_columns(x, lambda column: format_(column, **options))
    if is_list(x):
        return _format_list(x, options)
    if x is None:
        return "NULL"
    vector = unpack(x)
    if "summaryDefault" in marked_classes(x) and vector.dim is None:
        names, cells = summary_cells(vector, digits)
        return named(objects(cells), names)
    if is_time(vector):
        return _time_texts(vector, format if isinstance(trim, bool) else trim, tz, usetz)
    if is_duration(vector):
        numbers = unpack(format_(replace(vector, attributes={}), **options))
        return shape_like(vector, numbers.data + f" {vector.attributes['units']}")
    if format is not None or isinstance(trim, str):
        raise PyglmrError("invalid 'trim' argument: only a date takes a format; see format_c()")
    if vector.kind in ("character", "factor"):
        texts = item_texts(vector, "NA" if na_encode else "").tolist()
        if (side := match_arg(justify, _JUSTIFY, "justify")) != "none":
            texts = justify_texts(texts, side, int(width or 0))
        return shape_like(vector, texts, None if na_encode else vector.na)
    if not 0 <= nsmall <= 20:
        raise PyglmrError(f"invalid 'nsmall' argument: {nsmall} is not within 0...20")
    if vector.kind == "double":
        style = notation(vector.floats(), vector.na, digits, int(nsmall), _penalty(scientific))
        size = max(0 if trim else style.width, int(width or 0))
        texts = replace(style, width=size).write(vector.floats(), vector.na)
    else:
        texts = item_texts(vector).tolist()
        if width or not trim:
            texts = align_texts(texts, "right", int(width or 0))
    if zero_print is not None:
        texts = [_without_zero(text, zero_print) for text in texts]
    texts = add_number_marks(texts, big_mark, decimal_mark, drop0trailing)
    return shape_like(vector, align_texts(texts, "right") if big_mark and not trim else texts)


def _without_zero(text: str, mark: str) -> str:
    zero = _ZERO.fullmatch(text)
    return text if zero is None else (zero[1] + mark).ljust(len(text))


def _format_list(x: Any, options: dict[str, Any]) -> Any:
    items = entries(x)
    options["trim"] = True
    texts = [
        item_summary(item)
        if item is None or is_list(item)
        else ", ".join(unpack(format_(item, **options)).data)
        for item in items
    ]
    return objects(texts) if items.names is None else named(objects(texts), items.names)


@mirrors("base", "strftime", in_formula=True)
def strftime(x: VectorLike, format: str = "", tz: str = "", usetz: bool = False) -> Any:
    """Dates, times or their standard text, written by `format`."""
    vector = unpack(x)
    return _time_texts(
        vector if is_time(vector) else as_moments(vector, tz), format, tz or "UTC", usetz
    )


@mirrors("base", "prettyNum", in_formula=True)
def pretty_num(
    x: MatrixLike,
    big_mark: str = "",
    *,
    decimal_mark: str | None = None,
    drop0trailing: bool = False,
    digits: int | None = None,
    scientific: bool | int | NAType | None = None,
) -> Any:
    """Each number in its own format, with marks."""
    vector = unpack(x)
    if vector.kind == "double":
        texts = format_each(vector.data, vector.na, digits, _penalty(scientific))
    else:
        texts = item_texts(vector)
    return shape_like(
        vector, add_number_marks(texts.tolist(), big_mark, decimal_mark, drop0trailing)
    )


@mirrors("base", "format.pval", in_formula=True)
def format_pval(
    pv: VectorLike,
    digits: int | None = None,
    eps: float = EPSILON,
    na_form: str = "NA",
    *,
    nsmall: int = 0,
    scientific: bool | int | NAType | None = None,
) -> Any:
    """P-values as text, with a bound for those below `eps`."""
    p = unpack(pv).floats()
    style = {"nsmall": int(nsmall), "scipen": _penalty(scientific)}
    return text_vector(format_p_values(p, digits and int(digits), eps, na_form, **style))
