"""stringr, on base R's functions. NA stays NA, and patterns are ICU's."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.strings.characters import map_texts
from pyglmr.base.strings.paste_cat import paste
from pyglmr.base.strings.regex import Pattern, build_replacer, find_matching_texts
from pyglmr.base.strings.texts import nchar
from pyglmr.base.vectors.coercion import coerce, cycle_array, on_rows, single, size
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Vector
from pyglmr.printing.text import display_width

# An apostrophe within a word does not end it.
_WORD = re.compile(r"\w+(?:['’]\w+)*")


def _text(string: Any) -> Vector:
    return coerce(unpack(string), "character")


def _missing_like(result: Any, string: Any) -> Any:
    source = _text(string)
    return pack(source.like(unpack(result).data, source.na))


def _pattern(pattern: Any) -> Pattern:
    if len(vector := _text(pattern)) != 1 or vector.names is not None:
        raise Unsupported("stringr's functions with several patterns, or named ones")
    if not vector.data[0]:
        raise PyglmrError("`pattern` can't be missing, nor the empty string")
    return Pattern(vector, ignore_case=False, perl=False, fixed=False, icu=True)


def _map_strings(function: Callable[[str], str], string: Any) -> Any:
    source = _text(string)
    return pack(source.like(map_texts(function, source.data), source.na))


def _replace_matches(string: Any, pattern: Any, replacement: Any, most: int) -> Any:
    compiled, source = _pattern(pattern), _text(string)
    if callable(replacement) or len(new := _text(replacement)) != 1:
        raise Unsupported("stringr's functions with several replacements, or a function")
    if new.missing[0]:
        return pack(
            source.like(source.data, source.missing | find_matching_texts(compiled, source))
        )
    expand = build_replacer(new.data[0], perl=False, fixed=False, whole=True)
    # Plain text needs no call for each match.
    by = expand if "\\" in new.data[0] else new.data[0]
    return _map_strings(partial(compiled.regex.sub, by, count=most), source)


@mirrors("stringr", "str_detect", in_formula=True, hints=("regex",))
def str_detect(string: VectorLike, pattern: str, negate: bool = False) -> Any:
    """Tell whether each string matches a regular expression. NA stays NA."""
    return _missing_like(
        Vector(find_matching_texts(_pattern(pattern), _text(string)) != negate), string
    )


@mirrors("stringr", "str_replace", in_formula=True, hints=("regex",))
def str_replace(string: VectorLike, pattern: str, replacement: str) -> Any:
    """Replace the first match of a regular expression in each string."""
    return _replace_matches(string, pattern, replacement, most=1)


@mirrors("stringr", "str_replace_all", in_formula=True, hints=("regex",))
def str_replace_all(string: VectorLike, pattern: str, replacement: str) -> Any:
    """Replace every match of a regular expression in each string."""
    return _replace_matches(string, pattern, replacement, most=0)


@mirrors("stringr", "str_remove", in_formula=True, hints=("regex",))
def str_remove(string: VectorLike, pattern: str) -> Any:
    """Remove the first match of a regular expression from each string."""
    return str_replace(string, pattern, "")


@mirrors("stringr", "str_remove_all", in_formula=True, hints=("regex",))
def str_remove_all(string: VectorLike, pattern: str) -> Any:
    """Remove every match of a regular expression from each string."""
    return str_replace_all(string, pattern, "")


@mirrors("stringr", "str_to_lower", in_formula=True)
def str_to_lower(string: VectorLike) -> Any:
    """Put each string in lower case."""
    return _map_strings(str.lower, string)


@mirrors("stringr", "str_to_upper", in_formula=True)
def str_to_upper(string: VectorLike) -> Any:
    """Put each string in upper case."""
    return _map_strings(str.upper, string)


@mirrors("stringr", "str_trim", in_formula=True)
def str_trim(string: VectorLike, side: str = "both") -> Any:
    """Remove white space from the ends of each string: "both", "left" or "right"."""
    trims = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}
    return _map_strings(trims[match_arg(side, list(trims), "side")], string)


@mirrors("stringr", "str_length", in_formula=True)
def str_length(string: VectorLike) -> Any:
    """Count the characters of each string. NA stays NA."""
    return _missing_like(nchar(_text(string)), string)


@mirrors("stringr", "str_sub", in_formula=True)
def str_sub(string: VectorLike, start: int = 1, end: int = -1) -> Any:
    """Take the characters from `start` to `end`, from 1. Negative positions count from the end."""
    first, last = int(single(start, "start")), int(single(end, "end"))
    span = slice(first - 1 if first > 0 else first, last if last >= 0 else last + 1 or None)
    return _map_strings(itemgetter(span), string)


@mirrors("stringr", "str_c", in_formula=True)
def str_c(*args: VectorLike, sep: str = "", collapse: str | None = None) -> Any:
    """Join strings item by item, and with `collapse` into one. Unlike in `paste`, NA gives NA."""
    parts = [one for one in args if one is not None]
    pasted = unpack(paste(*parts, sep=sep))
    gaps = reduce(np.logical_or, (cycle_array(_text(one).missing, len(pasted)) for one in parts))
    if collapse is None:
        return on_rows(pack(pasted.like(pasted.data, gaps)), *parts)
    whole = unpack(paste(pasted, collapse=collapse))
    return pack(replace(whole.like(whole.data, np.array([gaps.any()])), scalar=True))


@mirrors("stringr", "str_to_title", in_formula=True)
def str_to_title(string: VectorLike) -> Any:
    """Start each word with a capital, and put the rest of it in lower case."""
    return _map_strings(lambda text: _WORD.sub(lambda word: word[0].capitalize(), text), string)


@mirrors("stringr", "str_squish", in_formula=True)
def str_squish(string: VectorLike) -> Any:
    """Remove white space from the ends of each string, and leave one space between its words."""
    return _map_strings(lambda text: " ".join(text.split()), string)


@mirrors("stringr", "str_pad", in_formula=True)
def str_pad(string: VectorLike, width: int, side: str = "left", pad: str = " ") -> Any:
    """Bring each string to `width` with the character `pad`, on the "left", "right" or "both"."""
    shares, least = {"left": 1, "right": 0, "both": 0.5}, size(width, "width")
    share = shares[match_arg(side, list(shares), "side")]
    if len(pad) != 1:
        raise PyglmrError("each string in `pad` should consist of code points of total width 1")

    def padded(text: str) -> str:
        room = max(least - display_width(text), 0)
        return pad * int(room * share) + text + pad * (room - int(room * share))

    return _map_strings(padded, string)


@mirrors("stringr", "str_count", in_formula=True, hints=("regex",))
def str_count(string: VectorLike, pattern: str) -> Any:
    """Count the matches of a regular expression in each string."""
    regex, source = _pattern(pattern).regex, _text(string)
    counts = map_texts(lambda text: len(regex.findall(text)), source.data, np.int64)
    return pack(source.like(counts, source.na))


@mirrors("stringr", "str_extract", in_formula=True, hints=("regex",))
def str_extract(string: VectorLike, pattern: str) -> Any:
    """Give the first match of a regular expression in each string, or NA."""
    compiled, source = _pattern(pattern), _text(string)
    search = compiled.regex.search
    found = map_texts(lambda text: (match := search(text)) and match[0], source.data)
    return pack(source.like(found, source.missing | pd.isna(found)))


@mirrors("stringr", "str_subset", hints=("regex",))
def str_subset(string: VectorLike, pattern: str, negate: bool = False) -> Any:
    """Keep the strings that match a regular expression, or with `negate` those that do not."""
    source = _text(string)
    kept = find_matching_texts(_pattern(pattern), source) != negate
    return pack(source.take(kept & ~source.missing))
