"""Text as dates and times, by the rules of R's `strptime`.

Reading starts at the first character, and what follows the format is ignored. A number takes as
many digits as it may. Names of months and days are English, whole or in three letters.
"""

from __future__ import annotations

import datetime
import re
from functools import lru_cache

import numpy as np
import pandas as pd

from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.times import DAY
from pyglmr.core.vector import Array
from pyglmr.printing.times import MONTHS, SHORTHANDS, WEEKDAYS, first_days

# The most digits of each number, and its range.
_NUMBERS = {
    "C": (2, 0, 99),
    "d": (2, 1, 31),
    "g": (2, 0, 99),
    "G": (9, 0, 10**9),
    "H": (2, 0, 24),
    "I": (2, 1, 12),
    "j": (3, 1, 366),
    "m": (2, 1, 12),
    "M": (2, 0, 59),
    "s": (18, 0, 10**18),
    "S": (2, 0, 60),
    "u": (1, 1, 7),
    "U": (2, 0, 53),
    "V": (2, 0, 53),
    "w": (1, 0, 6),
    "W": (2, 0, 53),
    "y": (2, 0, 99),
    "Y": (4, 0, 9999),
}
_NAMES = {"a": WEEKDAYS, "b": MONTHS, "p": ("AM", "PM")}
_OTHERS = {"OS": r" *+([0-9]++(?:\.[0-9]*+)?+)", "z": r" *+([+-][0-9]{4})"}
_SHORTHANDS = SHORTHANDS | {"A": "%a", "B": "%b", "e": "%d", "k": "%H", "l": "%I"}
# On input R puts the year first, unlike on output.
_SHORTHANDS |= {"D": "%y/%m/%d", "x": "%y/%m/%d"}
_TOKEN = re.compile(r"%(OS)|%[EO]?(.?)|(.)", re.S)


@lru_cache(maxsize=64)
def _translate(format: str) -> tuple[str, tuple[str, ...]]:
    """A regular expression, and the code of each of its groups."""
    pattern = ""
    codes: list[str] = []
    for fraction, letter, literal in _TOKEN.findall(format):
        code = fraction or letter
        if code in _SHORTHANDS:
            inner, more = _translate(_SHORTHANDS[code])
            pattern, codes = pattern + inner, [*codes, *more]
        elif literal or code == "%":
            pattern += r"\s*+" if literal.isspace() else re.escape(literal or code)
        elif code == "Z":
            raise PyglmrError("use of %Z for input is not supported")
        else:
            pattern, codes = pattern + _group(code), [*codes, code]
    return pattern, tuple(codes)


def _group(code: str) -> str:
    if code in _NUMBERS:
        return f" *+([0-9]{{1,{_NUMBERS[code][0]}}}+)"
    if code in _NAMES:
        return "((?>(?i:{})))".format("|".join(f"{name}|{name[:3]}" for name in _NAMES[code]))
    # No text fits a code that R does not know.
    return _OTHERS.get(code, "((?!))")


def _number(code: str, text: str) -> float:
    if code in _NAMES:
        return [name[:3].lower() for name in _NAMES[code]].index(text[:3].lower())
    if code == "z":
        hours, minutes = divmod(int(text[1:]), 100)
        seconds = (hours * 3600 + minutes * 60) * (-1 if text[0] == "-" else 1)
        return seconds if int(text[1:]) <= 1400 and minutes < 60 else np.nan
    _, low, high = _NUMBERS.get(code, (2, 0, 61))
    return float(text) if low <= float(text) <= high else np.nan


def _years(fields: dict[str, Array], today: datetime.date) -> Array | int:
    if "Y" in fields:
        return fields["Y"]
    if "C" in fields:
        return fields["C"] * 100 + fields.get("y", 0)
    if "y" in fields:
        return fields["y"] + np.where(fields["y"] < 69, 2000, 1900)
    return today.year


def _within(month: Array, span: int, day: Array) -> Array:
    """The date that is `day` days into `span` months, or NaN where that is past their end."""
    start, end = (first_days(np.asarray(month + more, np.int64)) for more in (0, span))
    return np.where(start + day < end, start + day, np.nan)


def _days(fields: dict[str, Array]) -> Array:
    """What the format lacks comes from today, but a month with no day gives no date."""
    today = datetime.date.today()
    january = np.asarray((_years(fields, today) - 1970) * 12, np.int64)
    month = fields["b"] if "b" in fields else fields["m"] - 1 if "m" in fields else None
    if month is None or "d" not in fields:
        if "j" in fields:
            days = _within(january, 12, fields["j"] - 1)
            for year in np.broadcast_to(january // 12 + 1970, days.shape)[np.isnan(days)]:
                warn(f"day-of-year 366 in year {year} is invalid")
            return days
        weekday = next((fields[code] % 7 for code in "wua" if code in fields), None)
        if weekday is not None and (week := fields.get("U", fields.get("W"))) is not None:
            opening = 0 if "U" in fields else 1
            first_week = (opening - first_days(january) - 4) % 7
            day = first_week + (week - 1) * 7 + weekday - opening
            return _within(january, 12, np.where(day < 0, day + 7, day))
    day = fields.get("d", np.array(today.day if month is None else np.nan))
    return _within(january + (today.month - 1 if month is None else month), 1, day - 1)


def _clock(fields: dict[str, Array]) -> Array:
    hours = fields["I"] % 12 + 12 * fields.get("p", 0) if "I" in fields else fields.get("H", 0)
    rest = fields.get("M", 0) * 60 + fields.get("OS", fields.get("S", 0))
    return np.where((hours == 24) & (rest > 0), np.nan, hours * 3600 + rest)


def fits_format(text: str, format: str) -> bool:
    """Whether the format reads all of the text, with none left over."""
    return re.fullmatch(_translate(format)[0], text) is not None


def parse_times(texts: Array, format: str) -> Array:
    """The seconds since 1970 on the clock that each text reads, or NaN. `%z` makes that UTC's."""
    pattern, codes = _translate(format)
    places, distinct = pd.factorize(texts)
    matches = list(map(re.compile(pattern).match, distinct.tolist()))
    found = np.flatnonzero([match is not None for match in matches])
    fields, is_valid = {}, np.ones(len(found), bool)
    for group, code in enumerate(codes, 1):
        rows, pieces = pd.factorize(np.array([match[group] for match in matches if match], object))
        numbers = np.array([_number(code, piece) for piece in pieces], np.float64)[rows]
        is_valid &= ~np.isnan(numbers)
        fields[code] = np.nan_to_num(numbers)
    read = fields.get("s", _days(fields) * DAY + _clock(fields) - fields.get("z", 0))
    seconds = np.full(len(distinct), np.nan)
    seconds[found] = np.where(is_valid, read, np.nan)
    return seconds[places]
