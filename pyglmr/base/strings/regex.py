"""R's regular expressions, and the functions that take them."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import cycle
from typing import Any

import numpy as np

from pyglmr.base.argument_types import TextLike
from pyglmr.base.strings.characters import characters, drop_names, map_texts, objects, shape_like
from pyglmr.base.strings.regex_syntax import RegexDialect, Translation
from pyglmr.base.vectors.coercion import make_missing
from pyglmr.core.argument_types import MatrixLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.lists import List
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Mask, Vector
from pyglmr.printing.items import label_texts


@lru_cache(maxsize=256)
def _compile(source: str, dialect: RegexDialect, ignore_case: bool) -> tuple[Any, Any, Any]:
    """The pattern that tells whether a text matches, then those for its first and later matches."""
    import regex

    first, later = Translation(source, dialect), Translation(source, dialect, resumed=True)
    flags = regex.V1 | (regex.I if ignore_case else 0) | (regex.S if dialect == "extended" else 0)
    # POSIX takes the longest alternative, where Perl takes the first.
    longest = regex.POSIX if first.has_choice and not first.is_lazy else 0
    try:
        # "(?-f)" keeps "ß" from matching "ss".
        return (
            regex.compile(f"(?-f){first.text}", flags),
            regex.compile(f"(?-f){first.text}", flags | longest),
            regex.compile(f"(?-f){later.text}", flags | longest),
        )
    except regex.error as error:
        if dialect == "extended":
            raise first.invalid(error.msg) from None
        raise Unsupported(f"invalid regular expression, reason '{error.msg}': {source}") from None


class Pattern:
    """One of R's patterns: extended by default, Perl's, stringr's (`icu`), or fixed text."""

    def __init__(
        self, pattern: Any, ignore_case: bool, perl: bool, fixed: bool, icu: bool = False
    ) -> None:
        source = _first(pattern, "pattern")
        if fixed and ignore_case:
            warn("argument 'ignore.case = TRUE' will be ignored")
        self.empty = not source
        self.regex: Any
        if fixed:
            self.regex = self._first = self._later = re.compile(re.escape(source))
        else:
            dialect: RegexDialect = "icu" if icu else "perl" if perl else "extended"
            self.regex, self._first, self._later = _compile(source, dialect, bool(ignore_case))
        self._forgets = not (perl or fixed or icu)

    def find(self, text: str, start: int = 0) -> tuple[re.Match[str], int] | None:
        """The first match from `start`, and the place in `text` from which its spans count."""
        if start and self._forgets:
            # R gives an extended pattern only the rest of the text, so `\\b` holds at its start.
            match = self._later.search(text[start:])
            return match and (match, start)
        match = self._first.search(text, start)
        return match and (match, 0)

    def replace(self, text: str, expand: Callable[[re.Match[str]], str], every: bool) -> str:
        """The first match replaced, or every one but an empty one that touches the one before."""
        parts, start, done, last = [], 0, 0, -1
        while start <= len(text) and (found := self.find(text, start)):
            match, origin = found
            begin, end = origin + match.start(), origin + match.end()
            if end > last:
                parts += [text[done:begin], expand(match)]
                done = last = end
            if not every:
                break
            start = end + (begin == end)
        return "".join(parts) + text[done:]

    def pieces(self, text: str) -> list[str]:
        """The texts between matches, less an empty last one."""
        if self.empty:
            return list(text)
        pieces = []
        while text and (match := self._first.search(text)):
            pieces.append(text[: match.start() if match.end() else 1])
            text = text[max(match.end(), 1) :]
        return [*pieces, text] if text else pieces


def _is_missing(pattern: Any) -> bool:
    return bool(characters(pattern).missing[:1].any())


def _first(value: Any, argument: str) -> str:
    vector = characters(value)
    if not len(vector) or vector.missing[0]:
        raise PyglmrError(f"invalid '{argument}' argument: it is empty or missing")
    if len(vector) > 1:
        warn(f"argument '{argument}' has length > 1 and only the first element will be used")
    return vector.data[0]


def build_replacer(
    replacement: str, perl: bool, fixed: bool, whole: bool = False
) -> Callable[[re.Match[str]], str]:
    """What replaces a match: `\\1` is a group, and for Perl `\\U`, `\\L` and `\\E` set case.

    With `whole`, `\\0` is the whole match.
    """
    if fixed or "\\" not in replacement:
        return lambda match: replacement
    cases: dict[str, Callable[[str], str]] = (
        {"U": str.upper, "L": str.lower, "E": str} if perl else {}
    )
    parts = re.findall(r"\\(.?)|([^\\]+)", replacement, re.S)

    def expand(match: re.Match[str]) -> str:
        text, case = "", cases.get("E", str)
        for escape, literal in parts:
            if escape.isdigit() and (whole or escape != "0"):
                text += case(match[int(escape)] or "") if int(escape) <= match.re.groups else ""
            elif escape in cases:
                case = cases[escape]
            else:
                text += escape or literal
        return text

    return expand


def _replace_matches(every: bool, pattern: Any, replacement: Any, x: Any, *flags: bool) -> Any:
    if _is_missing(pattern):
        return shape_like(vector := characters(x), vector.data, np.ones(len(vector), bool))
    compiled, vector = Pattern(pattern, *flags), characters(x)
    new = characters(replacement)
    if len(new) and new.missing[0]:
        return shape_like(
            vector, vector.data, vector.missing | find_matching_texts(compiled, vector)
        )
    expand = build_replacer(_first(new, "replacement"), *flags[1:])

    def quickly(text: str) -> str:
        return compiled.regex.sub(expand, text, 0 if every else 1)

    # Python's own substitution is R's if the pattern has no alternative, anchor or empty match.
    is_simple = not re.search(r"[*?{^$|]|\\[^wWdDsS.]|^$|\(\)", _first(pattern, "pattern"))
    rewrite = quickly if is_simple else partial(compiled.replace, expand=expand, every=every)
    return shape_like(vector, map_texts(rewrite, vector.data), vector.na)


@mirrors("base", "sub", in_formula=True, elementwise="string", hints=("regex",))
def sub(
    pattern: TextLike,
    replacement: TextLike,
    x: MatrixLike,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
) -> Any:
    """Replace the first match in each text."""
    return _replace_matches(False, pattern, replacement, x, ignore_case, perl, fixed)


@mirrors("base", "gsub", in_formula=True, elementwise="string", hints=("regex",))
def gsub(
    pattern: TextLike,
    replacement: TextLike,
    x: MatrixLike,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
) -> Any:
    """Replace every match in each text."""
    return _replace_matches(True, pattern, replacement, x, ignore_case, perl, fixed)


def find_matching_texts(pattern: Pattern, vector: Vector) -> Mask:
    return map_texts(pattern.regex.search, vector.data, bool) & ~vector.missing


@mirrors("base", "grepl", in_formula=True, elementwise="logical", hints=("regex",))
def grepl(
    pattern: TextLike,
    x: MatrixLike,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
) -> Any:
    """Whether each text holds a match."""
    vector = characters(x)
    if _is_missing(pattern):
        return shape_like(
            drop_names(vector), np.zeros(len(vector), bool), np.ones(len(vector), bool)
        )
    return shape_like(
        drop_names(vector), find_matching_texts(Pattern(pattern, ignore_case, perl, fixed), vector)
    )


@mirrors("base", "grep", in_formula=True, hints=("regex",))
def grep(
    pattern: TextLike,
    x: MatrixLike,
    ignore_case: bool = False,
    perl: bool = False,
    value: bool = False,
    fixed: bool = False,
    *,
    invert: bool = False,
) -> Any:
    """The positions, from 1, of the texts that hold a match; with `value`, those texts."""
    vector = characters(x)
    found = find_matching_texts(Pattern(pattern, ignore_case, perl, fixed), vector)
    positions = np.flatnonzero(~found if invert else found)
    return pack(vector.take(positions)) if value else positions + 1


@mirrors("base", "strsplit", in_formula=True, returns="list")
def strsplit(
    x: MatrixLike, split: TextLike | None, fixed: bool = False, perl: bool = False
) -> List:
    """A list of the pieces of each text."""
    vector = unpack(x)
    if vector.kind != "character":
        raise PyglmrError(f"non-character argument: got {vector.kind} values")
    patterns = [
        Pattern(text, False, perl, fixed) for text in characters(split).data.tolist() or [""]
    ]
    pieces = [
        objects(pattern.pieces(text))
        for text, pattern in zip(vector.data.tolist(), cycle(patterns))
    ]
    for position in np.flatnonzero(vector.missing):
        pieces[position] = pack(make_missing("character", 1))
    return List(pieces, None if vector.names is None else label_texts(vector.names))
