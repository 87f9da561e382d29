"""readr's `locale`: how a country writes its numbers and dates."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.io.notation import OTHER_MARK
from pyglmr.base.io.sources import codec
from pyglmr.base.strings.characters import END, join_texts
from pyglmr.base.vectors.coercion import coerce, strings
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.result import Result, lines
from pyglmr.core.times import in_zone
from pyglmr.core.values import pack, unpack


@dataclass(frozen=True, repr=False)
class Locale(Result):
    """The result of `locale`."""

    r_class = ("locale",)
    r_fields = ("date_format", "time_format", "decimal_mark", "grouping_mark", "tz", "encoding")

    date_format: str = "%AD"
    time_format: str = "%AT"
    decimal_mark: str = "."
    grouping_mark: str = ","
    tz: str = "UTC"
    encoding: str = "UTF-8"


@lines.register(Locale)
def _locale_lines(x: Locale) -> list[str]:
    return [
        "<locale>",
        f"Numbers:  123{x.grouping_mark}456{x.decimal_mark}78",
        f"Formats:  {x.date_format} / {x.time_format}",
        f"Timezone: {x.tz}",
        f"Encoding: {x.encoding}",
    ]


@mirrors("readr", "locale", "default_locale")
def locale(
    date_names: str = "en",
    date_format: str = "%AD",
    *,
    decimal_mark: str | None = None,
    grouping_mark: str | None = None,
    tz: str = "UTC",
    encoding: str = "UTF-8",
) -> Locale:
    """Say how a file writes numbers, dates and text, for the `locale` of readr's readers.

    Given one of the two marks, the other is whichever of "." and "," is left. `tz` is the zone of
    times that name none. Months can be named in English only.
    """
    if date_names != "en" and re.search("%[aAbB]", date_format.replace("%AD", "")):
        raise Unsupported(f"months and days named in the language '{date_names}'")
    decimal_mark = decimal_mark or ("," if grouping_mark == "." else ".")
    if decimal_mark not in OTHER_MARK:
        raise PyglmrError(f'`decimal_mark` must be "." or ",", not "{decimal_mark}"')
    grouping_mark = OTHER_MARK[decimal_mark] if grouping_mark is None else grouping_mark
    if grouping_mark == decimal_mark:
        raise PyglmrError("`decimal_mark` and `grouping_mark` must be different")
    codec(encoding)
    in_zone(np.zeros(0), tz or "UTC")
    return Locale(date_format, "%AT", decimal_mark, grouping_mark, tz, encoding)


@mirrors("readr", "parse_number")
def parse_number(x: VectorLike, na: VectorLike = ("", "NA"), locale: Locale | None = None) -> Any:
    """Read the first number in each text, whatever stands around it, as in "1,200 EUR"."""
    if (texts := unpack(x)).kind != "character" and not texts.missing.all():
        raise PyglmrError("is.character(x) is not TRUE")
    marks, texts = locale or Locale(), coerce(texts, "character")
    point, group = re.escape(marks.decimal_mark), re.escape(marks.grouping_mark) or "(?!)"
    digits = rf"\d+(?:{group}\d*)*"
    number = rf"-?(?:{digits}(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?"
    codes, distinct = pd.factorize(texts.data[~texts.missing])
    stripped = [*map(str.strip, distinct.tolist())]
    is_absent = np.fromiter(map(set(strings(na)).__contains__, stripped), bool, len(distinct))
    places = np.flatnonzero(~is_absent)
    found = re.findall(
        f"(?:[^{END}]*?({number}))?[^{END}]*{END}", join_texts(np.array(stripped, object)[places])
    )
    if "" in found:
        place = places[found.index("")]
        row = np.flatnonzero(~texts.missing)[codes == place][0]
        raise Unsupported(f"item {row + 1}, '{stripped[place]}', holds no number: name it in `na`")
    plain = END.join(found).replace(marks.grouping_mark, "").replace(marks.decimal_mark, ".")
    values, numbers = np.full(len(distinct), np.nan), np.full(len(texts), np.nan)
    values[places] = np.fromiter(map(float, plain.split(END)), np.float64, len(places))
    numbers[~texts.missing] = values[codes]
    return pack(texts.like(numbers, np.isnan(numbers)))
