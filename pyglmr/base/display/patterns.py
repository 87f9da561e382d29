"""R's regular expressions, run by Python's."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import cycle
from typing import Any

import numpy as np

from pyglmr.base.display.characters import characters, mapped, objects, shaped_like, unnamed
from pyglmr.base.vectors.coercion import absent
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.lists import List
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Mask, Vector
from pyglmr.printing.items import label_texts

_CLASSES = {
    "alpha": r"[^\W\d_]",
    "digit": r"[0-9]",
    "alnum": r"[^\W_]",
    "upper": r"[A-ZÀ-ÖØ-ÞŒŸΑ-ΩА-Я]",
    "lower": r"[a-zß-öø-ÿœα-ωа-я]",
    "space": r"[^\S\xa0\u202f]",
    "blank": r"[ \t]",
    "punct": r"(?:[^\w\s\x00-\x1f]|_)",
    "xdigit": r"[0-9A-Fa-f]",
    "cntrl": r"[\x00-\x1f\x7f]",
    "print": r"[^\x00-\x1f\x7f]",
    "graph": r"[^\s\x00-\x1f\x7f]",
}
_CLASS = re.compile(r"\[:(\w+):\]")
# An escape, a bracket expression or a dollar. Only Perl reads escapes inside brackets.
_TOKENS = {
    False: re.compile(r"\\.|\[(\^?)(\]?(?:\[:\w+:\]|[^\]])*)\]|\$", re.S),
    True: re.compile(r"\\.|\[(\^?)(\]?(?:\[:\w+:\]|\\.|[^\]\\])*)\]", re.S),
}
_EXTENDED = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)", "$": r"\Z"}
_NOT_LONGEST = re.compile(r"[*+?}]\?|\$|\\[bB<>]")
# How far past Python's match a longer alternative is looked for.
_REACH = 100


def _bracket(negated: str, body: str, perl: bool) -> str:
    parts = []
    for name in _CLASS.findall(body):
        if name not in _CLASSES:
            raise re.error("Unknown character class name")
        parts.append(_CLASSES[name])
    if rest := _CLASS.sub("", body):
        literal = r"(?<!\\)[\[\]^&~|]" if perl else r"[\[\]^&~|]|\\(?![wWdDsS])"
        parts.append("[" + re.sub(literal, r"\\\g<0>", rest) + "]")
    either = "|".join(parts)
    return f"(?:(?!{either})[\\s\\S])" if negated else f"(?:{either})"


class Pattern:
    """One of R's patterns: extended by default, Perl's, or fixed text."""

    def __init__(self, pattern: Any, ignore_case: bool, perl: bool, fixed: bool) -> None:
        source = _first(pattern, "pattern")
        if fixed and ignore_case:
            warn("argument 'ignore.case = TRUE' will be ignored")
        self.empty = not source
        # POSIX takes the longest alternative, where Perl and Python take the first.
        self.longest = "|" in source and not (perl or fixed or _NOT_LONGEST.search(source))
        try:
            self.regex = (
                re.compile(re.escape(source))
                if fixed
                else self._compiled(source, ignore_case, perl)
            )
        except re.error as error:
            problem = Unsupported if perl else PyglmrError
            raise problem(f"invalid regular expression, reason '{error.msg}': {source}") from None

    @staticmethod
    def _compiled(source: str, ignore_case: bool, perl: bool) -> re.Pattern[str]:
        def translated(token: re.Match[str]) -> str:
            if token[2] is not None:
                return _bracket(token[1], token[2], perl)
            return token[0] if perl else _EXTENDED.get(token[0], token[0])

        # Perl's `\w` knows no accented letter.
        flags = (re.I if ignore_case else re.A * perl) | (0 if perl else re.S)
        return re.compile(_TOKENS[perl].sub(translated, source), flags)

    def find(self, text: str, start: int = 0) -> re.Match[str] | None:
        match = self.regex.search(text, start)
        if match and self.longest:
            for end in range(min(len(text), match.end() + _REACH), match.end(), -1):
                if longer := self.regex.fullmatch(text, match.start(), end):
                    return longer
        return match

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        """Every match, but for an empty one that touches the one before."""
        start, last = 0, -1
        while match := self.find(text, start):
            if match.end() > last:
                yield match
            last = match.end()
            start = last + (match.start() == last)
            if start > len(text):
                return

    def pieces(self, text: str) -> list[str]:
        """The texts between matches, less an empty last one."""
        if self.empty:
            return list(text)
        pieces = []
        while text and (match := self.find(text)):
            pieces.append(text[: match.start() if match.end() else 1])
            text = text[max(match.end(), 1) :]
        return [*pieces, text] if text else pieces


def _first(value: Any, argument: str) -> str:
    vector = characters(value)
    if not len(vector) or vector.missing[0]:
        raise PyglmrError(f"invalid '{argument}' argument: it is empty or missing")
    if len(vector) > 1:
        warn(f"argument '{argument}' has length > 1 and only the first element will be used")
    return vector.data[0]


def _expander(replacement: str, perl: bool, fixed: bool) -> Callable[[re.Match[str]], str]:
    """What replaces a match: `\\1` is a group, and for Perl `\\U`, `\\L` and `\\E` set case."""
    if fixed or "\\" not in replacement:
        return lambda match: replacement
    cases: dict[str, Callable[[str], str]] = (
        {"U": str.upper, "L": str.lower, "E": str} if perl else {}
    )
    parts = re.findall(r"\\(.?)|([^\\]+)", replacement, re.S)

    def expand(match: re.Match[str]) -> str:
        text, case = "", cases.get("E", str)
        for escape, literal in parts:
            if escape.isdigit() and escape != "0":
                text += case(match[int(escape)] or "") if int(escape) <= match.re.groups else ""
            elif escape in cases:
                case = cases[escape]
            else:
                text += escape or literal
        return text

    return expand


def _replaced(every: bool, pattern: Any, replacement: Any, x: Any, *flags: bool) -> Any:
    compiled, vector = Pattern(pattern, *flags), characters(x)
    new = characters(replacement)
    if len(new) and new.missing[0]:
        return shaped_like(vector, vector.data, vector.missing | _found(compiled, vector))
    expand = _expander(_first(new, "replacement"), *flags[1:])

    def rewritten(text: str) -> str:
        parts, end = [], 0
        for match in compiled.matches(text):
            parts += [text[end : match.start()], expand(match)]
            end = match.end()
            if not every:
                break
        return "".join(parts) + text[end:]

    def quickly(text: str) -> str:
        return compiled.regex.sub(expand, text, 0 if every else 1)

    # Python and R agree on a pattern that has no alternative and never matches nothing.
    simple = not compiled.longest and not re.search(
        r"[*?{^$]|\\[bB<>]|^$", _first(pattern, "pattern")
    )
    return shaped_like(vector, mapped(quickly if simple else rewritten, vector.data), vector.na)


@mirrors("base", "sub")
def sub(
    pattern: Any,
    replacement: Any,
    x: Any,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
) -> Any:
    """Replace the first match in each text."""
    return _replaced(False, pattern, replacement, x, ignore_case, perl, fixed)


@mirrors("base", "gsub")
def gsub(
    pattern: Any,
    replacement: Any,
    x: Any,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
) -> Any:
    """Replace every match in each text."""
    return _replaced(True, pattern, replacement, x, ignore_case, perl, fixed)


def _found(pattern: Pattern, vector: Vector) -> Mask:
    return mapped(pattern.regex.search, vector.data, bool) & ~vector.missing


@mirrors("base", "grepl")
def grepl(
    pattern: Any, x: Any, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Any:
    """Whether each text holds a match."""
    vector = characters(x)
    return shaped_like(unnamed(vector), _found(Pattern(pattern, ignore_case, perl, fixed), vector))


@mirrors("base", "grep")
def grep(
    pattern: Any,
    x: Any,
    ignore_case: bool = False,
    perl: bool = False,
    value: bool = False,
    fixed: bool = False,
    *,
    invert: bool = False,
) -> Any:
    """The positions, from 1, of the texts that hold a match; with `value`, those texts."""
    vector = characters(x)
    found = _found(Pattern(pattern, ignore_case, perl, fixed), vector)
    positions = np.flatnonzero(~found if invert else found)
    return pack(vector.take(positions)) if value else positions + 1


@mirrors("base", "strsplit")
def strsplit(x: Any, split: Any, fixed: bool = False, perl: bool = False) -> List:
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
        pieces[position] = pack(absent("character", 1))
    return List(pieces, None if vector.names is None else label_texts(vector.names))
