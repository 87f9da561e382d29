"""stringr, on base R's functions. NA stays NA, and patterns are Perl's."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from pyglmr.base.display import grepl, gsub, nchar, paste, sub, substr, tolower, toupper, trimws
from pyglmr.base.vectors.coercion import coerce, cycled, on_rows
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Vector


def _text(string: Any) -> Vector:
    return coerce(unpack(string), "character")


def _missing_like(result: Any, string: Any) -> Any:
    source = _text(string)
    return pack(source.like(unpack(result).data, source.na))


def _pattern(pattern: Any) -> str:
    """stringr reads `[:digit:]` as a class even outside brackets."""
    if not isinstance(pattern, str):
        raise Unsupported("stringr's functions with several patterns")
    return (
        f"[{pattern}]" if pattern.startswith("[:") and pattern.endswith(":]") else _plain(pattern)
    )


def _plain(pattern: str) -> str:
    if pattern.count("[:") > pattern.count("[[:") + pattern.count("[^[:") + pattern.count(":][:"):
        raise Unsupported(f"the pattern {pattern!r}: write a class as [[:alpha:]]")
    return pattern


@mirrors("stringr", "str_detect")
def str_detect(string: Any, pattern: Any, negate: bool = False) -> Any:
    found = unpack(grepl(_pattern(pattern), _text(string), perl=True))
    return _missing_like(Vector(found.data != negate), string)


@mirrors("stringr", "str_replace")
def str_replace(string: Any, pattern: Any, replacement: str) -> Any:
    return _missing_like(sub(_pattern(pattern), replacement, _text(string), perl=True), string)


@mirrors("stringr", "str_replace_all")
def str_replace_all(string: Any, pattern: Any, replacement: str) -> Any:
    return _missing_like(gsub(_pattern(pattern), replacement, _text(string), perl=True), string)


@mirrors("stringr", "str_remove")
def str_remove(string: Any, pattern: Any) -> Any:
    return str_replace(string, pattern, "")


@mirrors("stringr", "str_remove_all")
def str_remove_all(string: Any, pattern: Any) -> Any:
    return str_replace_all(string, pattern, "")


@mirrors("stringr", "str_to_lower")
def str_to_lower(string: Any) -> Any:
    return tolower(pack(_text(string)))


@mirrors("stringr", "str_to_upper")
def str_to_upper(string: Any) -> Any:
    return toupper(pack(_text(string)))


@mirrors("stringr", "str_trim")
def str_trim(string: Any, side: str = "both") -> Any:
    return trimws(pack(_text(string)), side)


@mirrors("stringr", "str_length")
def str_length(string: Any) -> Any:
    return _missing_like(nchar(_text(string)), string)


@mirrors("stringr", "str_sub")
def str_sub(string: Any, start: int = 1, end: int = -1) -> Any:
    """A negative position counts from the end."""
    lengths = unpack(nchar(text := _text(string))).data
    first, last = (place if place >= 0 else lengths + 1 + place for place in (start, end))
    return _missing_like(substr(text, first, last), string)


@mirrors("stringr", "str_c")
def str_c(*args: Any, sep: str = "", collapse: str | None = None) -> Any:
    """`paste`, where NA gives NA."""
    parts = [one for one in args if one is not None]
    pasted = unpack(paste(*parts, sep=sep))
    gaps = reduce(np.logical_or, (cycled(_text(one).missing, len(pasted)) for one in parts))
    if collapse is None:
        return on_rows(pack(pasted.like(pasted.data, gaps)), *parts)
    whole = unpack(paste(pasted, collapse=collapse))
    return pack(replace(whole.like(whole.data, np.array([gaps.any()])), scalar=True))
