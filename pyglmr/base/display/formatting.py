"""R's `format` and its relatives."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.display.characters import objects, shaped_like, text_vector
from pyglmr.base.vectors.containers import entries, map_columns
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg
from pyglmr.core.values import as_array, is_frame, is_list, named, unpack
from pyglmr.core.vector import Vector
from pyglmr.printing.frames import item_summary
from pyglmr.printing.items import formatted, is_time, item_texts
from pyglmr.printing.numbers import EPSILON, format_each, format_p_values, notation
from pyglmr.printing.text import aligned

_JUSTIFY = ("left", "right", "centre", "none")
_WHOLE_PART = re.compile(r"(?<![\d.eE+])(?<![eE]-)\d{4,}|(?<=^\+)\d{4,}")
_TRAILING_ZEROS = re.compile(r"(\.\d*[1-9])0+(?=e|$)|\.0+(?=e|$)|e\+00$")
_ZERO = re.compile(r" *-?0(\.0*)?(e\+00)? *")
# A penalty that no width can make up for.
_NEVER = 400


def marked_up(
    texts: list[str], big_mark: str = "", decimal_mark: str = ".", drop0trailing: bool = False
) -> list[str]:
    """Numbers already written, with marks between thousands and before decimals."""

    def grouped(match: re.Match[str]) -> str:
        digits = match[0]
        return f"{int('1' + digits[1:]):_}".replace("1", digits[0], 1).replace("_", "\0")

    if drop0trailing:
        texts = [_TRAILING_ZEROS.sub(r"\1", text) for text in texts]
    if big_mark:
        texts = [_WHOLE_PART.sub(grouped, text) for text in texts]
    if big_mark or decimal_mark != ".":
        texts = [text.replace(".", decimal_mark).replace("\0", big_mark) for text in texts]
    return texts


def _penalty(scientific: Any) -> int | None:
    if scientific is None or scientific is pd.NA:
        return None
    if isinstance(scientific, bool | np.bool_):
        return -_NEVER if scientific else _NEVER
    return int(scientific)


def _time_texts(vector: Vector, pattern: str | None) -> list[str]:
    if not pattern:
        return formatted(vector)
    return pd.DatetimeIndex(as_array(vector), tz="UTC").strftime(pattern).fillna("").tolist()


@mirrors("base", "format", "format.default", "format.Date")
@singledispatch
def format_(
    x: Any,
    trim: bool | str = False,
    digits: int | None = None,
    nsmall: int = 0,
    justify: str = "left",
    width: int | None = None,
    na_encode: bool = True,
    scientific: Any = None,
    big_mark: str = "",
    *,
    decimal_mark: str = ".",
    zero_print: str | None = None,
    drop0trailing: bool = False,
    format: str | None = None,
) -> Any:
    """Values as text in a common format. A date's `format` may also come second, as in R."""
    options = {name: value for name, value in locals().items() if name != "x"}
    if is_frame(x):
        return map_columns(x, lambda column: format_(column, **options | {"justify": "none"}))
    if is_list(x):
        return _format_list(x, options)
    vector = unpack(x)
    if is_time(vector):
        pattern = trim if isinstance(trim, str) else format
        return shaped_like(vector, _time_texts(vector, pattern), vector.na)
    if format is not None or isinstance(trim, str):
        raise PyglmrError("invalid 'trim' argument: only a date takes a format; see format_c()")
    if vector.kind in ("character", "factor"):
        texts = item_texts(
            vector, "<NA>" if vector.kind == "factor" and na_encode else "NA" * na_encode
        ).tolist()
        if (side := match_arg(justify, _JUSTIFY, "justify")) != "none":
            texts = aligned(texts, side, int(width or 0))
        return shaped_like(vector, texts, None if na_encode else vector.na)
    if not 0 <= nsmall <= 20:
        raise PyglmrError(f"invalid 'nsmall' argument: {nsmall} is not within 0...20")
    if vector.kind == "double" or (vector.kind == "integer" and scientific is True):
        style = notation(vector.floats(), vector.na, digits, int(nsmall), _penalty(scientific))
        size = max(0 if trim else style.width, int(width or 0))
        texts = replace(style, width=size).write(vector.floats(), vector.na)
    else:
        texts = item_texts(vector).tolist()
        if width or not trim:
            texts = aligned(texts, "right", int(width or 0))
    if big_mark or decimal_mark != "." or drop0trailing or zero_print is not None:
        texts = _prettified(texts, not trim, zero_print, big_mark, decimal_mark, drop0trailing)
    return shaped_like(vector, texts)


def _prettified(texts: list[str], common: bool, zero_print: str | None, *marks: Any) -> list[str]:
    """`texts` marked up. Marks take the place of the padding where they can."""
    size = min(map(len, texts), default=0)
    pretty = [text.lstrip() for text in marked_up(texts, *marks)]
    if zero_print is not None:
        pretty = [zero_print if _ZERO.fullmatch(text) else text for text in pretty]
    return aligned(pretty, "right", size) if common else pretty


def _format_list(x: Any, options: dict[str, Any]) -> Any:
    items = entries(x)
    texts = [
        item_summary(item)
        if item is None or is_list(item)
        else ", ".join(unpack(format_(item, **options | {"trim": True})).data)
        for item in items
    ]
    return objects(texts) if items.names is None else named(objects(texts), items.names)


@mirrors("base", "prettyNum")
def pretty_num(
    x: Any,
    big_mark: str = "",
    *,
    decimal_mark: str = ".",
    drop0trailing: bool = False,
    digits: int | None = None,
    scientific: Any = None,
) -> Any:
    """Each number in its own format, with marks."""
    vector = unpack(x)
    if vector.kind == "double":
        texts = format_each(vector.data, vector.na, digits, _penalty(scientific))
    else:
        texts = item_texts(vector)
    return shaped_like(vector, marked_up(texts.tolist(), big_mark, decimal_mark, drop0trailing))


@mirrors("base", "format.pval")
def format_pval(
    pv: Any,
    digits: int | None = None,
    eps: float = EPSILON,
    na_form: str = "NA",
    *,
    nsmall: int = 0,
    scientific: Any = None,
) -> Any:
    """P-values as text, with a bound for those below `eps`."""
    p = unpack(pv).floats()
    style = {"nsmall": int(nsmall), "scipen": _penalty(scientific)}
    return text_vector(format_p_values(p, digits and int(digits), eps, na_form, **style))
