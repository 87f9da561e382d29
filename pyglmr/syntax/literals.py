"""R's names, strings and numbers: reading them from source, and writing them back."""

from __future__ import annotations

import math
import re
from typing import Any

import pandas as pd

from pyglmr.core.vector import Integer
from pyglmr.syntax.tree import Constant, Span

KEYWORD_CONSTANTS: dict[str, Any] = {
    "TRUE": True,
    "FALSE": False,
    "NULL": None,
    "Inf": math.inf,
    "NaN": math.nan,
    **dict.fromkeys(("NA", "NA_integer_", "NA_real_", "NA_character_"), pd.NA),
}
_KEYWORDS = {"if", "else", "for", "in", "while", "repeat", "function", "break", "next"}
_NAME = re.compile(r"(?:[^\W\d_]|\.(?!\d))[\w.]*")
_CONTROLS = dict(zip("ntrabfv", "\n\t\r\a\b\f\v", strict=True))
_ESCAPED = {character: f"\\{letter}" for letter, character in _CONTROLS.items()}
_ESCAPE = re.compile(
    r"""\\(?: (?P<octal>[0-7]{1,3})
            | (?P<hex>x[0-9a-fA-F]{1,2} | u[0-9a-fA-F]{1,4} | U[0-9a-fA-F]{1,8}
                      | [uU]\{[0-9a-fA-F]{1,8}\})
            | (?P<plain>.))""",
    re.VERBOSE | re.DOTALL,
)


def is_syntactic(name: str) -> bool:
    """Whether R reads it as a name without backticks."""
    return bool(_NAME.fullmatch(name)) and name not in _KEYWORDS and name not in KEYWORD_CONSTANTS


def backticked(name: str) -> str:
    """The name, in backticks if R needs them."""
    return name if is_syntactic(name) else quoted(name, "`")


def quoted(text: str, quote: str = '"') -> str:
    """Text as an R string literal."""

    def escape(character: str) -> str:
        if character in (quote, "\\"):
            return f"\\{character}"
        if character < " " or character == "\x7f":
            return _ESCAPED.get(character, f"\\{ord(character):03o}")
        return character

    return quote + "".join(map(escape, text)) + quote


def unquoted(literal: str) -> str:
    """The text of a quoted string or name. A bad escape is a `ValueError`."""

    def unescape(match: re.Match[str]) -> str:
        if plain := match["plain"]:
            if plain not in _CONTROLS and plain not in "\\\"'` \n":
                raise ValueError(
                    f"'\\{plain}' is an unrecognized escape in character string"
                    " (write a path with / or \\\\)"
                )
            return _CONTROLS.get(plain, plain)
        code = int(match["octal"], 8) if match["octal"] else int(match["hex"][1:].strip("{}"), 16)
        if not 0 < code <= 0x10FFFF or 0xD800 <= code <= 0xDFFF:
            raise ValueError(f"'{match[0]}' is not a character that a string can hold")
        return chr(code)

    return _ESCAPE.sub(unescape, literal[1:-1])


def number(literal: str) -> Any:
    """The value of a numeric literal."""
    digits = literal.rstrip("Li")
    is_hex = digits[:2].lower() == "0x"
    value = float.fromhex(digits[:258]) if is_hex else float(digits)
    if literal.endswith("L") and value.is_integer() and value < 2**31:
        return Integer(value)
    return complex(0, value) if literal.endswith("i") else value


def constant(value: Any, span: Span = Span()) -> Constant:  # noqa: B008
    """The node for a scalar or None."""
    return Constant(value, _text(value), span)


def _text(value: Any) -> str:
    if value is None or value is pd.NA:
        return "NULL" if value is None else "NA"
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, complex):
        return f"0+{_double(value.imag)}i"
    return f"{value}L" if isinstance(value, Integer) else _double(value)


def _double(value: float) -> str:
    """Up to 15 significant digits, in fixed notation unless scientific is shorter."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    mantissa, exponent = f"{value:.14e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = len(mantissa.partition(".")[2]) - int(exponent)
    return min(f"{value:.{max(decimals, 0)}f}", f"{mantissa}e{exponent}", key=len)
