"""The numbers in printed text, each with the words that label it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pyglmr.parity.compare.text import half_unit
from pyglmr.parity.ports.names import term_key

_DIGITS = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
# A thousands separator or a decimal comma may join several numbers into one.
_JOINED = r"\d{1,3}(?:[,\u00a0\u202f ]\d{3})+(?:[.,]\d+)?(?!\d)|\d+,\d+"
_NUMBER = re.compile(rf"(?:(?<![\w.)\]])[-+\u2212])?(?<![\w.]){_DIGITS}(?![\d.]*[\d_])")
_ONE_OF_SEVERAL = re.compile(rf"(?:(?<![\w.)\]])[-+\u2212])?(?<![\w.,])(?:{_JOINED})(?![.,]?\d)")
_PERCENT = re.compile(r"\s?%")
# What numpy wraps around a number that is printed inside a list.
_WRAPPER = re.compile(r"\bnp\.\w+\(|\barray\(")
# What `%` or `format` replaces, and the end of a line.
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-+#]?\d*\.?\d*[sdifegr]|(?<=%)%|\n")
_LETTER = re.compile(r"[^\W\d_eE]")
_FIRST_CELL = re.compile(r"\s*(\S+)\s+\S")


@dataclass(frozen=True, slots=True)
class Reading:
    """A way to read a printed number: its value, and how far its rounding reaches."""

    value: float
    reach: float


@dataclass(frozen=True, slots=True, eq=False)
class Token:
    text: str
    readings: tuple[Reading, ...]
    # The position of its line in the text, and its own in that line.
    line: int
    start: int
    # The words just before it, and those that open its line.
    label: str = ""
    row: str = ""
    # Whether it is in the first cell of a line of several, as a row's number or label is.
    may_be_label: bool = False
    # Whether a comma with no space joins it to the next or the previous number.
    is_piece: bool = False

    @property
    def is_whole(self) -> bool:
        return self.text.lstrip("+-").isdigit()

    @property
    def is_vague(self) -> bool:
        """Whether it has so few digits that it could agree with another number by chance."""
        digits = re.sub(r"\D", "", self.text.lower().partition("e")[0]).lstrip("0")
        return len(digits) < (3 if self.is_whole else 2)


def read_tokens(lines: Iterable[str], literals: Collection[str] = ()) -> list[Token]:
    """`literals` are the strings of the code that printed: a number in one is no result."""
    typed = {_in_context(text, found) for text in literals for found in _NUMBER.finditer(text)}
    pieces = {piece for text in literals for piece in _PLACEHOLDER.split(text)}
    phrases = [one for one in pieces if _NUMBER.search(one) and _LETTER.search(one)]
    plain = (_WRAPPER.sub(" ", line) for line in lines)
    return [
        token
        for position, line in enumerate(plain)
        for token in _read_line(line, position, typed, _find_phrases(line, phrases))
    ]


def _find_phrases(line: str, phrases: list[str]) -> list[range]:
    """Where a line has one of these pieces of the code's own text, such as ", 95% CI ["."""
    starts = ((line.find(phrase), len(phrase)) for phrase in phrases)
    return [range(start, start + length + 1) for start, length in starts if start >= 0]


def join_pieces(tokens: Iterable[Token], lines: Sequence[str], marks: str) -> Iterator[Token]:
    """Where these `marks` are known to stand inside numbers, `1,234.5` is one token and not two."""
    line, end = -1, 0
    for token in tokens:
        if token.line == line and token.start < end:
            continue
        whole = _ONE_OF_SEVERAL.match(lines[token.line], token.start)
        # `(18,25]` is an interval, which `cut` makes.
        if whole and set(whole[0]) & set(marks) and not whole.string.startswith("]", whole.end()):
            text = whole[0].replace("\u2212", "-")
            if readings := _read_joined(text, whole.string, whole.end()):
                line, end = token.line, whole.end()
                token = replace(token, text=text, readings=readings)
        yield token


def _in_context(text: str, found: re.Match[str]) -> tuple[str, str]:
    """A number, with the word before it or else the sign after it."""
    before = text[: found.start()].split()
    after = text[found.end() :].lstrip(" ")[:1]
    return found[0], f"{before[-1]} " if before and before[-1][-1:] not in "%{" else after.strip()


def _is_typed(line: str, found: re.Match[str], typed: set[tuple[str, str]]) -> bool:
    after = line[found.end() :].lstrip(" ")[:1]
    return _in_context(line, found) in typed or bool(after and (found[0], after) in typed)


def _read_line(
    line: str, position: int, typed: set[tuple[str, str]], phrases: list[range]
) -> Iterator[Token]:
    matches = [
        one
        for one in _NUMBER.finditer(line)
        if not (typed and _is_typed(line, one, typed))
        and not any(one.start() in span and one.end() in span for span in phrases)
    ]
    if not matches:
        return
    joined = list(_ONE_OF_SEVERAL.finditer(line))
    first_cell = _FIRST_CELL.match(line)
    cell_end = first_cell.end(1) if first_cell else 0
    # A number inside the first cell, as in `age[T.18-25]`, is a part of the row's label.
    after = (one.start() for one in matches if one.start() >= cell_end)
    row, end = term_key(line[: next(after, cell_end)]), 0
    for found in matches:
        text = found[0].replace("\u2212", "-").removesuffix(".")
        readings = _read(text, line, found.end())
        is_piece = False
        for whole in joined:
            if whole.start() <= found.start() < whole.end():
                is_piece = "," in whole[0]
                readings += _read_joined(whole[0].replace("\u2212", "-"), line, whole.end())
        label = term_key(line[end : found.start()].replace(":", " "))
        is_first = found.end() <= cell_end and (text.isdigit() or not _is_alone(line, found))
        yield Token(text, readings, position, found.start(), label, row, is_first, is_piece)
        end = found.end()


def _is_alone(line: str, found: re.Match[str]) -> bool:
    """Whether it is no part of a longer label, such as `18-25` or `age[T.2]`."""
    cell = line.split(maxsplit=1)[0]
    return cell.strip("[](),:;%") == found[0] or "=" in cell


def _read(text: str, line: str, end: int) -> tuple[Reading, ...]:
    value, reach = float(text), half_unit(text.lower())
    if _PERCENT.match(line, end):
        return Reading(value, reach), Reading(value / 100, reach / 100)
    return (Reading(value, reach),)


def _read_joined(text: str, line: str, end: int) -> tuple[Reading, ...]:
    bare = re.sub(r"[\u00a0\u202f ]", "", text)
    spellings = []
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(?:,\d{3})*(?:\.\d+)?", bare) or "," not in bare:
        spellings.append(bare.replace(",", ""))
    if bare.count(",") == 1 and "." not in bare:
        spellings.append(bare.replace(",", "."))
    return tuple(reading for one in spellings for reading in _read(one, line, end))
