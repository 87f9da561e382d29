"""The headings of a table that a port prints, and the numbers that stand under each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pyglmr.parity.ports.names import heading_key
from pyglmr.parity.ports.tokens import Token

# A word, or two as in "t value".
_HEADINGS = re.compile(r"(?<!\S)[^\W\d]\S*"), re.compile(r"(?<!\S)[^\W\d]\S* [^\W\d]\S*")
_DECIMAL = re.compile(r"\d\.\d")


@dataclass(frozen=True, slots=True)
class Headings:
    """A line of words, with where each starts and ends, by its `heading_key`."""

    line: int
    spans: dict[str, tuple[int, int]]

    @classmethod
    def of(cls, line: int, text: str) -> Headings:
        found = (one for pattern in _HEADINGS for one in pattern.finditer(text))
        return cls(line, {heading_key(one[0]): one.span() for one in found})

    def covers(self, key: str, token: Token) -> bool:
        """Whether a heading and a number are aligned, on the left or on the right."""
        start, end = self.spans[key]
        return start == token.start or end == token.start + len(token.text)


def find_headings(text: str) -> Iterator[Headings]:
    """Each line that may head a table: one that holds no decimal number."""
    for at, line in enumerate(text.split("\n")):
        if not _DECIMAL.search(line):
            yield Headings.of(at, line)
