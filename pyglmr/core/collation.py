"""Text in R's order: Unicode's root collation, which R takes from ICU.

Each character has weights on three levels: its letter, its accents, then its case and variant.
Texts compare by all their letters first. `tools/collation_weights.py` writes the table.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pyglmr.core.options import SETTINGS
from pyglmr.core.stray_bytes import encode_with_bytes

WEIGHTS_FILE = Path(__file__).with_name("collation.npz")
# The first code point of each part of the table. Most texts need only the first, which is small.
PARTS = {"alphabets": 0, "others": 0x3000}
# Stands for the middle dot of the Catalan "l·l", which counts as an accent.
CATALAN_DOT = "\ufdd0"
# Above the weight of every known letter. Unassigned characters follow it in their own order.
_UNKNOWN = "\U000fffff"
# In Thai, Lao, New Tai Lue and Tai Viet, these vowels sort after the consonant that follows them.
_LEADING_VOWEL = re.compile(
    "([\u0e40-\u0e44\u0ec0-\u0ec4\u19b5-\u19b7\u19ba\uaab5\uaab6\uaab9\uaabb\uaabc])"
    "([\u0e01-\u0e2e\u0e81-\u0eae\u0edc-\u0edf\u1980-\u19ab\uaa80-\uaaaf])"
)


@cache
def _read_part(name: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Rows of three weights, and the code point to which each row belongs."""
    with np.load(WEIGHTS_FILE) as file:
        table = file[name].cumsum(axis=1)
    return table[0], table[1:]


class _Level(dict[int, str]):
    """One level's weights as characters, for `str.translate`. They are looked up when first met."""

    def __init__(self, level: int) -> None:
        self.level = level

    def __missing__(self, point: int) -> str:
        if 0xAC00 <= point <= 0xD7A3:
            return unicodedata.normalize("NFD", chr(point)).translate(self)
        points, weights = _read_part("others" if point >= PARTS["others"] else "alphabets")
        start, end = points.searchsorted([point, point + 1])
        if start == end:
            return _UNKNOWN + chr(point) if self.level == 0 else "a".translate(self)
        self[point] = "".join(chr(one) for one in weights[self.level, start:end].tolist() if one)
        return self[point]


_LETTERS, _ACCENTS, _CASES = map(_Level, range(3))


def sort_key(text: str) -> str:
    """A text that Python sorts as R sorts `text`."""
    if SETTINGS.LC_COLLATE:
        return text if text.isascii() else encode_with_bytes(text).decode("latin-1")
    if not text.isascii():
        text = _LEADING_VOWEL.sub(r"\2\1", unicodedata.normalize("NFC", text))
        text = text.replace("l·", f"l{CATALAN_DOT}").replace("L·", f"L{CATALAN_DOT}")
    return f"{text.translate(_LETTERS)}\0{text.translate(_ACCENTS)}\0{text.translate(_CASES)}"


def collate(texts: Iterable[str]) -> list[str]:
    return sorted(texts, key=sort_key)
