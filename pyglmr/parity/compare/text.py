"""Compare two printed texts, in time linear in their length."""

from __future__ import annotations

import difflib
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.parity.compare.styled_tables import as_cells, has_styled_table
from pyglmr.parity.compare.tolerance import TOLERANCE

ECHO = "<code>"
_NUMBER = r"(?<![\w.])[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?!\w)"
_TOKEN = re.compile(rf"({_NUMBER})|([\w.]+|\S)")
_DECIMAL_COMMA = re.compile(r"\d,\d")
_MARK = re.compile(r"(?<=\d)[.,](?=\d)")
_INDEX = re.compile(r"^ *\[\d+\]")
_CALL_LABEL = re.compile(r"(?:Call:|CALL :) *|(?:\$\S+)?\$call$")
# Of all the models, only an analysis of variance indents its call.
_CALL = re.compile(r"[\w.:]+\(|   aov\(")
# logistf prints its call with no label before it.
_BARE_CALL = "logistf(formula = "
# Single lines that hold code among other things. What their groups match is still compared.
_PARTLY_CODE = (
    re.compile(r"Data: .* in (\d+ controls) \(.* (\S+)\) ([<>] \d+ cases) \(.* (\S+)\)\."),
    re.compile(r"<(simple(?:Error|Warning))(?: in .*?\))?: (.*)>"),
)
# The line under one of these titles is the model's call.
_CALL_TITLES = ("Influence measures of", "Potentially influential observations of")
# What a coefficient table prints by the size of its p-values.
_STARS = re.compile(r"^---$|^Signif\. codes:.*|(?<=\d) +(?:\*+|\.) *$|<")
# Under a formula that a function made, R prints where that call's variables lie in its memory.
_ADDRESS = re.compile(r"<environment: 0x[0-9a-f]{6,16}>")
_MOST_ALIGNED = 400


@dataclass(frozen=True)
class Printout:
    text: str

    @cached_property
    def lines(self) -> list[str]:
        lines = self.text.removesuffix("\n").split("\n") if self.text else []
        if not _ADDRESS.search(self.text):
            return lines
        return [line for line in lines if not _ADDRESS.fullmatch(line)]

    @cached_property
    def echoed(self) -> set[int]:
        """The positions of the lines that echo source code."""
        return set(_find_echoes(self.lines))

    @cached_property
    def compared(self) -> list[tuple[int, str]]:
        """Each line with its position, a run of lines that echo code being one `ECHO`."""
        return [
            (at, _mask_code(line) if at in self.echoed else line)
            for at, line in enumerate(self.lines)
            if at not in self.echoed or at - 1 not in self.echoed
        ]

    @property
    def keys(self) -> list[str]:
        return [key for _, key in self.compared]


def _mask_code(line: str) -> str:
    return " ".join(match.groups()) if (match := _partly_code(line)) else ECHO


def _partly_code(line: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(line) for pattern in _PARTLY_CODE)), None)


def _find_echoes(lines: list[str]) -> Iterator[int]:
    end = 0
    for at, line in enumerate(lines):
        if at < end:
            continue
        if label := _CALL_LABEL.match(line):
            rest = line[label.end() :]
            start = at if rest else at + 1
            if start < len(lines) and _CALL.match(rest or lines[start]):
                end = _end_of_call(lines, start)
                yield from range(start, end)
        elif line.startswith(_BARE_CALL):
            end = _end_of_call(lines, at)
            yield from range(at, end)
        elif _is_test_data(lines, at) or _is_titled_call(lines, at) or _partly_code(line):
            yield at


def _is_test_data(lines: list[str], at: int) -> bool:
    """A test's `data:` line stands two lines under its title."""
    return lines[at].startswith("data:  ") and at > 1 and lines[at - 2].startswith("\t")


def _is_titled_call(lines: list[str], at: int) -> bool:
    return at > 0 and lines[at - 1] in _CALL_TITLES and lines[at].endswith(" :")


def _end_of_call(lines: list[str], start: int) -> int:
    depth = 0
    for at in range(start, len(lines)):
        depth += lines[at].count("(") - lines[at].count(")")
        if depth <= 0 or not lines[at].strip():
            return at + bool(lines[at].strip())
    return start + 1


def holds_words(ours: str, theirs: str) -> bool:
    """Whether our error or warning holds R's, whatever its quotes and line breaks."""
    return _plain(theirs) in _plain(ours)


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    return " ".join(re.sub('[‘’“”"`]', "'", text).split())


def same_text(r: Printout, python: Printout) -> bool:
    return r.keys == python.keys and r.text.endswith("\n") == python.text.endswith("\n")


def same_words(
    r: Printout, python: Printout, pairs: Sequence[tuple[Array, ...]], ignore_stars: bool = False
) -> bool:
    """Whether the texts differ only by layout, and by digits that compared values account for.

    `pairs` holds the numbers that were compared at full precision, R's and Python's. Where a
    fingerprint stood for R's, it holds Python's twice, then how far from them R's may be.
    """
    if has_styled_table(r.text):
        r, python = (Printout("\n".join(as_cells(side.text))) for side in (r, python))
    witnesses = _Witnesses(pairs)
    if _same_tokens(r, python, ignore_stars, witnesses.explain):
        return True
    if not _DECIMAL_COMMA.search(r.text):
        return False
    # Under `OutDec = ","`. The comma may as well part two numbers, so only a witness will do.
    r, python = (Printout(_MARK.sub(_swap_mark, side.text)) for side in (r, python))
    return _same_tokens(r, python, ignore_stars, witnesses.are_roundings)


def _swap_mark(mark: re.Match[str]) -> str:
    return "." if mark[0] == "," else ","


def _same_tokens(
    r: Printout, python: Printout, ignore_stars: bool, excuses: Callable[[str, str], bool]
) -> bool:
    theirs, ours = _tokens(r, ignore_stars), _tokens(python, ignore_stars)
    # A number is an empty word here, so each must stand at the same place among the words.
    if [word for _, word in theirs] != [word for _, word in ours]:
        return False
    numbers = [[number for number, _ in side if number] for side in (theirs, ours)]
    return all(a == b or excuses(a, b) for a, b in zip(*numbers, strict=True))


def _tokens(printout: Printout, ignore_stars: bool) -> list[tuple[str, str]]:
    lines = (_INDEX.sub("", line) for line in _unwrap_vectors(printout.keys))
    if ignore_stars:
        lines = (_STARS.sub(" ", line) for line in lines)
    return [token for line in lines for token in _TOKEN.findall(line)]


def _unwrap_vectors(lines: list[str]) -> Iterator[str]:
    """A named vector's lines end in a space. Its names come first here, wherever it wraps."""
    for is_vector, group in itertools.groupby(lines, lambda line: line.endswith(" ")):
        run = list(group)
        yield from run[::2] + run[1::2] if is_vector else run


class _Witnesses:
    def __init__(self, pairs: Sequence[tuple[Array, ...]]) -> None:
        rows = ((r, python, *slack, np.zeros(len(r)))[:3] for r, python, *slack in pairs)
        held = np.hstack([np.zeros((3, 0)), *map(np.array, rows)])
        self.r, self.python, self.slack = held[:, np.argsort(held[1])]

    def explain(self, theirs: str, ours: str) -> bool:
        """Whether two printed numbers are equal, or are roundings of two that were compared."""
        a, b = float(theirs), float(ours)
        if a == b:
            return True
        # Whole numbers are counts and labels, which no rounding explains.
        is_whole = theirs.lstrip("+-").isdigit() and ours.lstrip("+-").isdigit()
        if not is_whole and abs(a - b) <= TOLERANCE * max(abs(a), abs(b)):
            return True
        return self.are_roundings(theirs, ours)

    def are_roundings(self, theirs: str, ours: str) -> bool:
        """Whether two printed numbers are roundings of two that were compared."""
        a, b, reach = float(theirs), float(ours), half_unit(ours)
        start = np.searchsorted(self.python, b - reach)
        near = slice(start, np.searchsorted(self.python, b + reach, "right"))
        return bool((np.abs(self.r[near] - a) <= half_unit(theirs) + self.slack[near]).any())


def half_unit(number: str) -> float:
    """Half a unit of the last printed digit, and a little for the rounding of this test."""
    mantissa, _, exponent = number.partition("e")
    return float(f"0.5001e{int(exponent or 0) - len(mantissa.partition('.')[2])}")


def align_lines(r: Printout, python: Printout) -> Iterator[tuple[int | None, int | None]]:
    """The positions of the lines that differ, paired where they stand for each other."""
    theirs, ours = r.keys, python.keys
    shorter = min(len(theirs), len(ours))
    start = next((at for at in range(shorter) if theirs[at] != ours[at]), shorter)
    ends = (n for n in range(shorter - start) if theirs[-1 - n] != ours[-1 - n])
    tail = next(ends, shorter - start)
    theirs, ours = theirs[start : len(theirs) - tail], ours[start : len(ours) - tail]
    blocks: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(theirs), 0, len(ours))]
    # Finding the best alignment takes quadratic time, so long stretches pair off in order.
    if max(len(theirs), len(ours)) <= _MOST_ALIGNED:
        blocks = difflib.SequenceMatcher(None, theirs, ours, autojunk=False).get_opcodes()
    for _, first, last, other_first, other_last in blocks:
        for a, b in itertools.zip_longest(range(first, last), range(other_first, other_last)):
            if a is None or b is None or theirs[a] != ours[b]:
                yield (
                    None if a is None else r.compared[start + a][0],
                    None if b is None else python.compared[start + b][0],
                )
