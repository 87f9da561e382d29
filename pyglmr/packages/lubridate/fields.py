"""Find and read the parts of many dates at once.

A column's texts have few layouts, such as "11/11/1111 1:11". A pattern is matched once for each
layout, and the digits of all the texts are then read at the places that it found.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from pyglmr.base.strings.characters import END, join_texts
from pyglmr.core.times import DAY
from pyglmr.core.vector import Array, Mask
from pyglmr.printing.times import MONTHS, first_days

_ABBREVIATIONS = [month[:3].lower() for month in MONTHS]
_MONTH_NAME = f"(?<![a-z])(?P<name>{'|'.join([*MONTHS, *_ABBREVIATIONS])})(?![a-z])"
# Each part in two digits or more, as it must be where nothing separates it from the next.
_PARTS = {
    "y": r"\d{4}|\d\d",
    "m": "0[1-9]|1[0-2]",
    "d": r"0[1-9]|[12]\d|3[01]",
    "H": r"[01]\d|2[0-4]",
    "M": r"[0-5]\d",
    "S": r"[0-6]\d",
}
# What may follow a time: its half of the day, and its offset from UTC.
_ENDING = (
    r"(?: ?(?P<half>[ap])m)?"
    r"(?: ?(?P<offset>Z|[-+](?P<offset_hours>\d\d)(?::?(?P<offset_minutes>\d\d))?))?"
)
# Every part accepts ones, so a layout fits wherever one of its texts does.
_AS_LAYOUT = str.maketrans("0123456789", "1" * 10)
_NUMBERS = (*_PARTS, "fraction", "offset_hours", "offset_minutes")
# More digits than a double holds exactly change no time.
_MOST_DIGITS = 13


def _part_pattern(part: str, is_apart: bool) -> str:
    pattern = f"(?P<{part}>{_PARTS[part]}{'|[0-9]' if is_apart and part != 'y' else ''})"
    if part == "m":
        pattern = f"(?:{pattern}|{_MONTH_NAME})"
    elif part == "S":
        pattern += r"(?:(?<=\d\d)[.,](?P<fraction>\d+))?"
    edge = r"(?:(?<!\d)|(?!\d))" if is_apart else ""
    return edge + pattern + edge


@cache
def _patterns(order: str) -> list[re.Pattern[str]]:
    """With its parts set apart, where one digit is enough; then with its parts run together."""
    ending = _ENDING if "H" in order else ""
    return [
        re.compile(
            "".join(r"\D*?" + _part_pattern(part, is_apart) for part in order) + ending + r"\D*",
            re.IGNORECASE | re.ASCII,
        )
        for is_apart in (True, False)
    ]


@cache
def _is_accepted(part: str) -> Mask:
    """Whether a part may be each of the numbers of two digits."""
    return np.array([bool(re.fullmatch(_PARTS[part], f"{number:02}")) for number in range(100)])


@dataclass(slots=True)
class Readings:
    """For each text: whether a pattern fits it, and what it says. NaN stands for nothing."""

    fits: Mask
    # The seconds since 1970 on the text's own clock.
    clock: Array
    # The seconds by which that clock is ahead of UTC.
    offset: Array


def _read_digits(codes: Array, starts: Array, widths: Array) -> Array:
    numbers = np.zeros(len(starts), np.int64)
    for place in range(widths.max(initial=0)):
        longer = numbers * 10 + codes.take(starts + place, mode="clip") - ord("0")
        numbers = longer if place < widths.min() else np.where(place < widths, longer, numbers)
    return numbers


def _count_days(year: Array, month: Array, day: Array) -> Array:
    """The days since 1970, or NaN for a day that does not exist."""
    months = (year - 1970) * 12 + month - 1
    low, high = months.min(initial=0), months.max(initial=0)
    firsts = first_days(np.arange(low, high + 2))
    days = firsts[months - low] + day - 1
    exists = (year > 0) & (month > 0) & (day > 0) & (days < firsts[months - low + 1])
    return np.where(exists, days, np.nan)


def _read_by_layout(
    text: str, layouts: list[str], patterns: Sequence[re.Pattern[str]]
) -> tuple[Readings, Mask]:
    """What the joined texts say, and which have a number that their layout's pattern refuses."""
    which, distinct = pd.factorize(np.array(layouts, object))
    matches = [next(filter(None, (p.fullmatch(one) for p in patterns)), None) for one in distinct]
    found = [match.groupdict("") if match else {} for match in matches]
    lengths = np.array([len(one) + 1 for one in distinct], np.intp)[which]
    starts, codes = lengths.cumsum() - lengths, np.frombuffer(text.encode(), np.uint8)
    number, width, is_refused = {}, {}, np.zeros(len(which), bool)
    for part in _NUMBERS:
        places = [m.start(part) if m and part in m.re.groupindex else 0 for m in matches]
        widths = [min(len(one.get(part, "")), _MOST_DIGITS) for one in found]
        width[part] = np.array(widths, np.intp)[which]
        number[part] = _read_digits(codes, starts + np.array(places, np.intp)[which], width[part])
        if part in "mdHMS":
            is_refused |= (width[part] == 2) & ~_is_accepted(part)[number[part]]

    def by_word(part: str, meanings: dict[str, float], absent: float) -> Array:
        size = max(map(len, meanings))
        words = (one.get(part, "")[:size].lower() for one in found)
        return np.array([meanings.get(word, absent) for word in words], float)[which]

    year = number["y"] + np.where(width["y"] == 4, 0, np.where(number["y"] < 69, 2000, 1900))
    month = number["m"] + by_word("name", {m: n for n, m in enumerate(_ABBREVIATIONS, 1)}, 0)
    days = _count_days(year, month.astype(np.int64), np.where(width["d"], number["d"], 1))
    noon = by_word("half", {"a": 0, "p": 12}, -1)
    hour = np.where(noon < 0, number["H"], number["H"] % 12 + noon)
    scale = (10 ** np.arange(_MOST_DIGITS + 1))[width["fraction"]]
    second = (number["S"] * scale + number["fraction"]) / scale
    clock = days * DAY + hour * 3600 + number["M"] * 60 + second
    sign = by_word("offset", {"z": 0, "+": 1, "-": -1}, np.nan)
    offset = sign * (number["offset_hours"] * 3600 + number["offset_minutes"] * 60)
    fits = np.array([match is not None for match in matches], bool)[which]
    return Readings(fits, clock, offset), is_refused


def read_times(texts: Array, orders: Sequence[str]) -> Readings:
    """Read each text by the first of the orders, such as "dmyHM", that fits it."""
    patterns = [pattern for order in orders for pattern in _patterns(order)]
    # No pattern names a character beyond ASCII, so each can be one byte.
    text = join_texts(texts).encode("ascii", "replace").decode()
    read, is_refused = _read_by_layout(text, text.translate(_AS_LAYOUT).split(END)[:-1], patterns)
    if is_refused.any():
        # Another pattern may accept these: each is now its own layout.
        own = np.array(text.split(END)[:-1], object)[is_refused]
        again, _ = _read_by_layout(join_texts(own), own.tolist(), patterns)
        read.fits[is_refused], read.clock[is_refused] = again.fits, again.clock
        read.offset[is_refused] = again.offset
    return read
