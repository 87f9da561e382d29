"""R's three kinds of patterns, rewritten for the `regex` module.

Base R reads POSIX's extended syntax, or Perl's with `perl = TRUE`; stringr reads ICU's. They differ
in their classes of characters, in their escapes and in what brackets may hold.
"""

from __future__ import annotations

import re
from typing import Literal

from pyglmr.core.conditions import PyglmrError, Unsupported

RegexDialect = Literal["extended", "perl", "icu"]

_ASCII = {
    "alpha": "A-Za-z",
    "digit": "0-9",
    "alnum": "A-Za-z0-9",
    "upper": "A-Z",
    "lower": "a-z",
    "space": r"\t-\r\x20",
    "blank": r"\t\x20",
    "punct": r"\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e",
    "xdigit": "0-9A-Fa-f",
    "cntrl": r"\x00-\x1f\x7f",
    "print": r"\x20-\x7e",
    "graph": r"\x21-\x7e",
    "word": "A-Za-z0-9_",
    "ascii": r"\x00-\x7f",
}
_UNICODE = _ASCII | {
    "alpha": r"\p{Alphabetic}",
    "digit": r"\p{Nd}",
    "alnum": r"\p{Alphabetic}\p{Nd}",
    "upper": r"\p{Uppercase}",
    "lower": r"\p{Lowercase}",
    "space": r"\p{White_Space}",
    "blank": r"\t\p{Zs}",
    "punct": r"\p{P}",
    "xdigit": r"\p{Nd}\p{Hex_Digit}",
    "cntrl": r"\p{Cc}",
    "print": r"[^\p{Cc}\p{Cn}\p{Zl}\p{Zp}]",
    "graph": r"[^\p{Cc}\p{Cn}\p{White_Space}]",
    "word": r"\w",
}
# The C library's, on which extended patterns rest. A no-break space is punctuation there.
_SPACES = r"[\p{White_Space}--[\x85\xa0\u2007\u202f]]"
_LOCALE = _UNICODE | {
    "alpha": r"\p{Alphabetic}[\p{Nd}--[0-9]]",
    "digit": "0-9",
    "upper": r"\p{Uppercase}\p{Lt}",
    "lower": r"\p{Lowercase}\u01c5\u01c8\u01cb\u01f2",
    "space": _SPACES,
    "blank": rf"[{_SPACES}&&[\t\p{{Zs}}]]",
    "punct": rf"[^\p{{Cc}}\p{{Cn}}{_SPACES}\p{{Alphabetic}}\p{{Nd}}]",
    "xdigit": _ASCII["xdigit"],
    "cntrl": r"\p{Cc}\p{Zl}\p{Zp}",
    "graph": rf"[^\p{{Cc}}\p{{Cn}}{_SPACES}]",
    "word": r"\p{Alphabetic}\p{Nd}_",
}
# Perl's, once a pattern starts with (*UCP).
_UCP = _UNICODE | {
    "alpha": r"\p{L}",
    "alnum": r"\p{L}\p{N}",
    "upper": r"\p{Lu}",
    "lower": r"\p{Ll}",
    "punct": r"\p{P}" + _ASCII["punct"],
    "xdigit": _ASCII["xdigit"],
    "word": r"\p{L}\p{N}\p{Mn}\p{Pc}",
}
_CLASSES = {"extended": _LOCALE, "perl": _ASCII, "icu": _UNICODE}
_SHORT_CLASSES = {"w": "word", "d": "digit", "s": "space"}
_LINE_ENDS = r"\n-\r\x85\u2028\u2029"
_CONTROLS = {"a": "\a", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}

_PLAIN_ESCAPE = r"\\(?:Q.*?(?:\\E|\Z)|x\{[0-9a-fA-F]+\}|x[0-9a-fA-F]{1,2}|.|\Z)"
_RICH_ESCAPE = (
    r"\\(?:[pP](?:\{[^}]*\}|\w)|u[0-9a-fA-F]{4}|[0-9]+|[gk](?:\{\w+\}|<\w+>|[0-9]+))|"
    + _PLAIN_ESCAPE
)
_TOKENS = {
    "extended": re.compile(
        rf"{_PLAIN_ESCAPE}|\(\?(?:#[^)]*\)|[a-zA-Z-]*[:)])?|\{{[^}}]*\}}|.", re.S
    ),
    "perl": re.compile(rf"{_RICH_ESCAPE}|\(\?#[^)]*\)|\{{(?:\d+,?\d*|,\d+)\}}|.", re.S),
}
_MEMBERS = {
    "extended": re.compile(r"\[:\^?\w+:\]|\[([.=]).+?\1\]|.", re.S),
    "perl": re.compile(rf"\[:\^?\w+:\]|\[([.=]).+?\1\]|{_RICH_ESCAPE}|.", re.S),
    "icu": re.compile(rf"\[:\^?\w+:\]|{_RICH_ESCAPE}|&&|--|.", re.S),
}
_BOUNDS = re.compile(r"\{(\d*),?(\d*)\}")
_BARE_CLASS = re.compile(r"\[:\^?\w+:\]")
_MOST_REPEATS = 255


def _literal(text: str) -> str:
    return "".join(one if one.isalnum() else f"\\U{ord(one):08x}" for one in text)


class Translation:
    """`text` is the pattern for `regex`. With `resumed`, it is for the rest of a text."""

    def __init__(self, source: str, dialect: RegexDialect, resumed: bool = False) -> None:
        self.source, self.dialect, self.resumed = source, dialect, resumed
        self.classes, self.place = _CLASSES[dialect], 0
        if dialect == "perl" and source.startswith("(*UCP)"):
            self.classes, self.place = _UCP, len("(*UCP)")
        # Whether the longest match may be another than the first one found.
        self.has_choice = self.is_lazy = False
        self.text = self._extended() if dialect == "extended" else self._rich()

    def invalid(self, reason: str) -> PyglmrError:
        return PyglmrError(f"invalid regular expression '{self.source}', reason '{reason}'")

    def _next(self, pattern: re.Pattern[str]) -> str:
        token = pattern.match(self.source, self.place)
        self.place = token.end() if token else self.place
        return token[0] if token else ""

    def _extended(self) -> str:
        parts: list[str] = []
        depth, last = 0, "("
        while token := self._next(_TOKENS["extended"]):
            if token == "(?":
                raise self.invalid("Invalid regexp")
            if token[:2] == "(?" and token[2] != "#" and set(token[2:-1]) - set("i-"):
                raise Unsupported(f"the option {token} in a pattern")
            if token[0] in "*+?{":
                parts.append(self._repetition(token, last))
            elif token == ")" and not depth:
                parts.append(r"\)")
            elif token[0] in "()|.":
                depth += (token[0] == "(") - (token[-1] == ")")
                parts.append(token)
            elif token in ("^", "$"):
                parts.append(r"\Z" if token == "$" else "(?!)" if self.resumed else r"(?:\A)")
            elif token == "[":
                parts.append(self._bracket())
            else:
                parts.append(self._extended_escape(token) if token[0] == "\\" else _literal(token))
            self.has_choice |= token == "|" or (last, token) == (")", "?")
            last = token
        return "".join(parts)

    def _repetition(self, token: str, last: str) -> str:
        if token[0] == "{":
            bounds = _BOUNDS.fullmatch(token)
            numbers = [int(one) for one in bounds.groups() if one] if bounds else []
            if not numbers or numbers != sorted(numbers) or numbers[-1] > _MOST_REPEATS:
                raise self.invalid("Missing '}'" if token == "{" else "Invalid contents of {}")
        # With nothing before it, as in "*.csv", it repeats the empty text.
        if last[0] in "(|^":
            return f"(?:){token}"
        if last[0] in "*+?{" and token != "?":
            raise self.invalid("Invalid use of repetition operators")
        self.is_lazy |= last[0] in "*+?{"
        return token

    def _extended_escape(self, token: str) -> str:
        word = f"[{self.classes['word']}]"
        opening, closing = f"(?<!{word})(?={word})", f"(?<={word})(?!{word})"
        edge = rf"(?:\A|\Z|{opening}|{closing})"
        anchors = {"<": opening, ">": closing, "b": edge, "B": f"(?!{edge})", "0": "(?:)"}
        if token[1:] in anchors:
            return anchors[token[1:]]
        if token[1:].isdigit():
            return rf"\g<{token[1:]}>"
        return self._set(token) or _literal(self._character(token) or token[1:].removeprefix("Q"))

    def _rich(self) -> str:
        parts = []
        is_icu = self.dialect == "icu"
        if re.search(
            r"\(\?[a-zA-Z]*[UJnw]|\(\*(?!SKIP|FAIL|F\)|PRUNE)[A-Z]", self.source[self.place :]
        ):
            raise Unsupported(f"the option that is set in the pattern {self.source!r}")
        while token := self._next(_BARE_CLASS) or self._next(_TOKENS["perl"]):
            if _BARE_CLASS.fullmatch(token):
                if not is_icu:
                    raise self.invalid("POSIX named classes are supported only within a class")
                parts.append(self._set(token))
            elif token == "[":
                parts.append(self._bracket())
            elif token[0] == "\\":
                parts.append(self._rich_escape(token))
            elif is_icu and token == ".":
                parts.append(rf"(?:[^{_LINE_ENDS}]|(?=\n).)")
            else:
                parts.append(r"\{" if token == "{" else token)
        return "".join(parts)

    def _rich_escape(self, token: str) -> str:
        word = f"[{self.classes['word']}]"
        edge = f"(?:(?<!{word})(?={word})|(?<={word})(?!{word}))"
        anchors = {"b": edge, "B": f"(?!{edge})", "Z": r"(?=\n?\Z)", "z": r"\Z", "E": ""}
        anchors |= {"N": r"[^\n]", "R": rf"(?>\r\n|[{_LINE_ENDS}])"}
        if token[1:] in anchors:
            return anchors[token[1:]]
        if token[1:] in tuple("AGKX") or token[1:].isdigit():
            return token
        if token[1:2] in ("g", "k") and len(token) > 2:
            return rf"\g<{token[2:].strip('{}<>')}>"
        return self._set(token) or _literal(self._known_character(token))

    def _set(self, token: str) -> str:
        """The set that a class such as `[:alpha:]` or `\\d` stands for, or else nothing."""
        is_extended = self.dialect == "extended"
        if token.startswith("[:"):
            name = token[2:-2] if is_extended else token[2:-2].removeprefix("^")
            if name not in self.classes or (is_extended and name in ("word", "ascii")):
                if self.dialect == "icu":
                    return rf"\{'P' if token[2] == '^' else 'p'}{{{name}}}"
                raise self.invalid("Unknown character class name")
            return f"[{'^' if token[2] == '^' else ''}{self.classes[name]}]"
        letter = token[1:2] if token[0] == "\\" else ""
        sets = {short: self.classes[name] for short, name in _SHORT_CLASSES.items()}
        if not is_extended:
            sets |= {"h": r"\t\p{Zs}", "v": _LINE_ENDS}
            if letter in ("p", "P"):
                return token
        if letter.lower() not in sets:
            return ""
        return f"[{'^' if letter.isupper() else ''}{sets[letter.lower()]}]"

    def _character(self, token: str) -> str:
        """What an escape such as `\\n`, `\\x41` or `\\Q...\\E` spells, or else nothing."""
        letter, rest = token[1:2], token[2:]
        if not letter:
            raise self.invalid("Trailing backslash")
        if letter == "Q":
            return rest.removesuffix("\\E")
        if rest and (letter == "x" or (letter == "u" and self.dialect == "icu")):
            if (point := int(rest.strip("{}"), 16)) > 0x10FFFF:
                raise self.invalid("Character code point value is too large")
            return chr(point)
        return _CONTROLS.get(letter, "")

    def _known_character(self, token: str) -> str:
        if (spelled := self._character(token)) or token[1] == "Q":
            return spelled
        if re.fullmatch(r"[0-7]{1,3}", token[1:]):
            return chr(int(token[1:], 8))
        if token[1] in "cCoU":
            raise Unsupported(f"the escape {token} in a pattern")
        if token[1].isascii() and token[1].isalnum() and self.dialect == "perl":
            raise self.invalid(f"unrecognized character follows \\: {token}")
        return token[1:]

    def _member(self, token: str) -> tuple[str, str]:
        """A member of a bracket expression: a set, or else characters."""
        if token in ("&&", "--"):
            return token, ""
        if token == "[" and self.dialect == "icu":
            return self._bracket(), ""
        if len(token) == 1:
            return "", token
        if token[:2] in ("[.", "[="):
            raise self.invalid("Unknown collating element")
        if found := self._set(token):
            return found, ""
        return "", "\b" if token == r"\b" else self._known_character(token)

    def _bracket(self) -> str:
        """What follows a `[`. In an extended pattern, a backslash there is only a backslash."""
        members = _MEMBERS[self.dialect]
        negation = self._next(re.compile(r"\^"))
        parts: list[str] = []
        low = ""
        while (token := self._next(members)) != "]" or not parts:
            if not token:
                raise self.invalid("Missing ']'")
            if token == "-" and parts and self.source[self.place : self.place + 1] not in "]":
                if low:
                    _, high = self._member(self._next(members))
                    if len(high) != 1 or high < low:
                        raise self.invalid("Invalid character range")
                    parts.append(f"-{_literal(high)}")
                    low = ""
                    continue
                is_range = parts[-1][0] == "-"
                if self.dialect == "extended" or (self.dialect == "perl" and not is_range):
                    raise self.invalid("Invalid character range")
            found, characters = self._member(token)
            parts.append(found or _literal(characters))
            low = characters[-1:]
        return f"[{negation}{''.join(parts)}]"
