"""Columns that R leaves as text, although each of their values is a number.

One decimal mark holds for a whole column. Codes and addresses stay text.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NoReturn

import numpy as np
import pandas as pd

from pyglmr.base.io.columns import GLANCE, Column, convert_column, is_text
from pyglmr.base.io.notation import OTHER_MARK, decimal_marks, is_address, normalise_number
from pyglmr.core.conditions import PyglmrError, warn

# A column's position and its name.
Key = tuple[int, str]

# The decimal mark that goes with a separator.
USUAL_MARKS = {";": ",", ",": "."}
# The boxes ticked for one question: 3, or 1,2.
_ANSWERS = re.compile(r"(1\d|[1-9])(?:,(?!\1$)(?:1\d|[1-9]))?")
# The shapes of registration numbers and of postal codes.
_GROUPED_CODE = re.compile(r"\d{3}(?:[ .,]\d{3})+|\d\d[ .]\d{3}")


@dataclass(frozen=True, kw_only=True)
class NumberNotation:
    """What is known of a file's numbers."""

    sep: str
    dec: str
    # Whether the caller chose `dec`.
    settled: bool = False
    # Whether R has this separator and this decimal mark too.
    as_in_r: bool = False
    na: Collection[str] = ()
    # Whether the file's writer put a value in quotes because it is text.
    is_declared_text: Callable[[str], bool] = lambda _: False
    # The words that place a row, from 0, in its file.
    where: Callable[[int], str]
    # The arguments that ask for a decimal point and for a decimal comma.
    remedies: tuple[str, str] = ('dec="."', 'dec=","')

    def texts(self, fields: Iterable[str]) -> list[str]:
        return [text for field in fields if (text := field.strip()) and text not in self.na]

    def possible_marks(self, texts: Sequence[str]) -> set[str]:
        """The decimal marks under which these texts are quantities."""
        marks = decimal_marks(texts) if texts else set()
        has_only_points = marks == {","} and not any("," in text for text in texts)
        if has_only_points and (self.sep != ";" or all(map(is_address, texts))):
            return set()
        return set() if marks and self.is_declared_text(max(texts, key=len)) else marks

    def may_be_answers(self, texts: Sequence[str]) -> bool:
        """Whether each could list the answers to a question, and they are not all halves."""
        if self.sep == ";" or not all(map(_ANSWERS.fullmatch, texts)):
            return False
        return not all(text.endswith(",5") for text in texts if "," in text)

    def shown_marks(self, columns: Iterable[Sequence[str]]) -> set[str]:
        """The decimal marks that some column cannot be read without."""
        found = (self.possible_marks(texts) for texts in columns if not self.may_be_answers(texts))
        return {mark for marks in found if len(marks) == 1 for mark in marks}


def find_decimal_mark(rows: Sequence[Sequence[str]], reading: NumberNotation) -> str:
    """The file's decimal mark, as its first rows show it."""
    columns = [reading.texts(set(column)) for column in zip_longest(*rows, fillvalue="")]
    shown = reading.shown_marks(columns)
    # A column that R reads as decimal numbers stays so, whatever the text beside it.
    is_usual = reading.as_in_r and USUAL_MARKS.get(reading.sep, reading.dec) == reading.dec
    if is_usual and any(
        reading.dec in "".join(texts) and reading.dec in decimal_marks(texts) for texts in columns
    ):
        return reading.dec
    if len(shown) == 1 and (reading.sep != "," or shown == {"."}):
        return shown.pop()
    return reading.dec if reading.as_in_r else USUAL_MARKS.get(reading.sep, reading.dec)


def repair_numbers(columns: dict[Key, Column], reading: NumberNotation) -> dict[Key, Column]:
    """Those of the columns that hold numbers in another notation, as numbers."""
    candidates = {
        key: texts
        for key, column in columns.items()
        if is_text(column) and decimal_marks(reading.texts(_distinct(column[:GLANCE])))
        if reading.possible_marks(texts := reading.texts(_distinct(column)))
    }
    if not candidates:
        return {}
    has_fractions = any(map(_has_fractions, columns.values()))
    shown = reading.shown_marks(candidates.values()) | ({reading.dec} if has_fractions else set())
    # Where R finds decimal numbers, it reads the file well, and the other mark is text.
    is_fixed = reading.settled or (has_fractions and (reading.as_in_r or reading.sep == ","))
    mended = {}
    for key, texts in candidates.items():
        marks = reading.possible_marks(texts)
        if is_fixed and reading.dec not in marks:
            continue
        dec = reading.dec if reading.settled else _choose_mark(texts, marks, shown, reading)
        if _are_codes(texts, dec):
            _warn_of_codes(key[1], texts[0])
        elif dec is None:
            _refuse(key[1], columns[key], texts, reading)
        else:
            mended[key] = read_numbers(columns[key], dec, reading.na)
    return mended


def _distinct(column: Column) -> list[str]:
    return column.dropna().unique().tolist()


def _has_fractions(column: Column) -> bool:
    return column.dtype.kind == "f" and bool(np.nansum(np.asarray(column, float) % 1))


def _choose_mark(
    texts: list[str], marks: set[str], shown: set[str], reading: NumberNotation
) -> str | None:
    """The column's decimal mark, or None if it reads either way, as 1,234 does."""
    if len(marks) == 1:
        return None if reading.may_be_answers(texts) and "," not in shown else min(marks)
    mark = next((mark for mark in ",." if any(mark in text for text in texts)), None)
    if mark is None:
        return "."
    other, usual = OTHER_MARK[mark], USUAL_MARKS.get(reading.sep)
    if shown == {mark} or (not shown and mark == usual == ","):
        return mark
    if shown == {other} and usual != mark and (other == "." or reading.as_in_r):
        return other
    return None


def _are_codes(texts: list[str], dec: str | None) -> bool:
    """Whether they are groups of digits, all of one length, such as 552 100 554 or 75 001."""
    if dec is None or any(dec in text for text in texts):
        return False
    return len(set(map(len, texts))) == 1 and all(map(_GROUPED_CODE.fullmatch, texts))


def _warn_of_codes(name: str, example: str) -> None:
    # Amounts of one length are rare above a million, and common below.
    if len(example) <= len("100 000"):
        warn(
            UserWarning(
                f"column '{name}' stays text, as in R: '{example}' may be a code or an amount. "
                "For numbers, take the mark out with gsub, then use as_numeric."
            )
        )


def _refuse(name: str, column: Column, texts: list[str], reading: NumberNotation) -> NoReturn:
    example = next(text for text in texts if "," in text or "." in text)
    row = next(row for row, text in enumerate(column) if str(text).strip() == example)
    pointed = (
        normalise_number(example, ".") if "." in decimal_marks([example]) else "a list of codes"
    )
    raise PyglmrError(
        f"'{example}' in column '{name}', {reading.where(row)}, is {pointed} or "
        f"{normalise_number(example, ',')}: give {reading.remedies[0]} for the first, "
        f"{reading.remedies[1]} for the second"
    )


def read_numbers(column: Column, dec: str, na: Collection[str]) -> Column:
    """Text that holds numbers with this decimal mark, and any marks between thousands."""
    codes, distinct = column.factorize()
    stripped = (text.strip() for text in distinct.to_numpy(object))
    texts = [None if text in na else normalise_number(text, dec) for text in stripped]
    return convert_column(pd.array(texts, dtype="string").take(codes, allow_fill=True))
