"""Short, distinct labels, by the rules of R's `abbreviate`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from pyglmr.core.conditions import warn

_VOWELS = "aeiouàáâãäåèéêëìíîïòóôõöøùúûü"
# What goes first, each from right to left; never the first character of a word.
_DROPPED = (
    lambda char, last: last and char in _VOWELS,
    lambda char, _: char in _VOWELS,
    lambda char, last: last and char.islower(),
    lambda char, _: char.islower(),
    lambda char, _: not char.isspace(),
)


def abbreviate_names(names: Sequence[str], length: int = 4) -> list[str]:
    """Names that would become the same are given one more character, until they differ."""
    if not all(name.isascii() for name in names):
        warn("abbreviate used with non-ASCII chars")
    short = {name: _shorten_name(name, length) for name in names}
    while clashing := {text for text, count in Counter(short.values()).items() if count > 1}:
        length += 1
        if length > max(map(len, names)):
            break
        short |= {name: _shorten_name(name, length) for name in short if short[name] in clashing}
    return [short[name] for name in names]


def _shorten_name(name: str, length: int) -> str:
    text = name.strip()
    spaces = len(re.findall(r"\s", text))
    for dropped in _DROPPED:
        for i in range(len(text) - 1, 0, -1):
            if len(text) - spaces <= length:
                break
            last = i == len(text) - 1 or text[i + 1].isspace()
            if not text[i - 1].isspace() and dropped(text[i], last):
                text = text[:i] + text[i + 1 :]
    for i in range(len(text) - 1, 0, -1):
        if len(text) > length and text[i].isspace():
            text = text[:i] + text[i + 1 :]
    return text
