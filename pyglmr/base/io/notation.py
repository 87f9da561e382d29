"""Numbers as people type them: decimal commas, and marks between thousands."""

from __future__ import annotations

import re
from collections.abc import Iterable

_SPACERS = " \u00a0\u202f\u2009'’"
OTHER_MARK = {".": ",", ",": "."}


def _pattern(dec: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<mark>[{_SPACERS}{OTHER_MARK[dec]}])\d{{3}}(?:(?P=mark)\d{{3}})*"
    whole = rf"{grouped}|\d+|(?=[{dec}]\d)"
    return re.compile(rf"[-+−]?(?:{whole})(?:[{dec}]\d+)?(?:[eE][-+]?\d+)?|-?Inf|NaN", re.ASCII)


_NUMBER = {dec: _pattern(dec) for dec in OTHER_MARK}
_PLAIN = {
    dec: str.maketrans({"−": "-", dec: "."} | dict.fromkeys(_SPACERS + other, ""))
    for dec, other in OTHER_MARK.items()
}


def is_number(text: str) -> bool:
    return any(pattern.fullmatch(text.strip()) for pattern in _NUMBER.values())


def is_present(field: str) -> bool:
    return field.strip() not in ("", "NA")


def mostly_numbers(fields: Iterable[str]) -> bool:
    numbers = [is_number(field) for field in fields if is_present(field)]
    return 2 * sum(numbers) > len(numbers)


def is_address(text: str) -> bool:
    """Whether it is a network address, such as 192.168.100.200."""
    parts = text.split(".")
    return len(parts) == 4 and all(part.isdecimal() and int(part) < 256 for part in parts)


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks under which each of these stripped texts is a number."""
    possible = set(_NUMBER)
    for text in texts:
        if not (possible := {dec for dec in possible if _NUMBER[dec].fullmatch(text)}):
            break
    return possible


def normalise_number(text: str, dec: str) -> str:
    """A number as R reads it."""
    return text.translate(_PLAIN[dec])
