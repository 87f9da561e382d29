"""The words and the lines of text that a port prints."""

from __future__ import annotations

import re
from collections.abc import Iterable

from pyglmr.parity.ports.names import term_key


class PrintedWords:
    def __init__(self, texts: Iterable[str]) -> None:
        text = "\n".join(texts)
        self._lines = {term_key(line): line for line in text.split("\n")}
        self._words = _list_words(text)

    def holds_word(self, word: str, opening: str = "") -> bool:
        """Where a line has the same `opening` as R's, the word must be in that line."""
        key = term_key(opening.replace(":", " "))
        alike = [one for one in self._lines.values() if key and _opens_with(one, key)]
        words = _list_words("\n".join(alike)) if alike else self._words
        return term_key(word) in words or words.issuperset(re.findall(r"\w+", word.casefold()))

    def holds_line(self, line: str) -> bool:
        return term_key(line) in self._lines


def _opens_with(line: str, key: str) -> bool:
    return term_key(line.replace(":", " ")).startswith(key)


def _list_words(text: str) -> set[str]:
    """A level inside the name of a term, as in `arm[T.low]`, is no word of its own."""
    pieces = set(re.split(r"[\s,'\"]+", text))
    plain = (piece for piece in pieces if not re.search(r"[\w)]\[", piece))
    words = {word for piece in plain for word in re.findall(r"\w+", piece.casefold())}
    return words | set(map(term_key, pieces))
