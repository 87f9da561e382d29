"""Text as a terminal shows it: width, padding, escapes and wrapping."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence

from pyglmr.core.options import SETTINGS
from pyglmr.core.stray_bytes import (
    STRAY_BYTES,
    encode_with_bytes,
    has_stray_bytes,
    spell_stray_bytes,
)

_ESCAPES = dict(zip("\\\a\b\f\n\r\t\v", (f"\\{letter}" for letter in "\\abfnrtv"), strict=True))
_UNPRINTABLE = re.compile(rf"[\\\x00-\x1f\x7f-\x9f\u2028\u2029{STRAY_BYTES}]")
_UNPRINTABLE_IN_C = re.compile(r"[^\x20-\x5b\x5d-\x7e]")
# Outside this range a character may not take one column.
_IRREGULAR = re.compile(r"[^\x20-\x7e\xa0-\u02ff]")
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
_SENTENCE_END = re.compile(r"[.?!][)\"']?$")


def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf", "Cc"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _is_narrow(text: str) -> bool:
    return (text.isascii() and text.isprintable()) or not _IRREGULAR.search(text)


def display_width(text: str) -> int:
    """The columns that a text takes: two for a Chinese character, none for an accent or a tab."""
    return len(text) if _is_narrow(text) else sum(map(_character_width, text))


def widest(texts: Sequence[str]) -> int:
    return max(map(len if _is_narrow("".join(texts)) else display_width, texts), default=0)


def with_plain_quotes(text: str) -> str:
    """The text as R writes it in the present locale: the C locale has no curly quotes."""
    return text.translate(_PLAIN_QUOTES) if SETTINGS.LC_CTYPE else text


def pad(text: str, width: int, justify: str = "left") -> str:
    """`text` in `width` columns; `justify` is "left", "right" or "centre"."""
    room = max(width - display_width(text), 0)
    before = {"left": 0, "right": room, "centre": room // 2}[justify]
    return f"{' ' * before}{text}{' ' * (room - before)}"


def align_texts(texts: Sequence[str], justify: str = "left", width: int = 0) -> list[str]:
    """Texts padded to one width, of at least `width`."""
    width = max(width, widest(texts))
    if justify == "centre" or not _is_narrow("".join(texts)):
        return [pad(text, width, justify) for text in texts]
    padded = str.ljust if justify == "left" else str.rjust
    return [padded(text, width) for text in texts]


def _unprintable() -> re.Pattern[str]:
    return _UNPRINTABLE_IN_C if SETTINGS.LC_CTYPE else _UNPRINTABLE


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    if code > 127 and SETTINGS.LC_CTYPE:
        return "".join(f"\\{byte:03o}" for byte in encode_with_bytes(match[0]))
    if has_stray_bytes(match[0]):
        return spell_stray_bytes(match[0])
    return _ESCAPES.get(match[0], f"\\{code:03o}" if code < 128 else f"\\u{code:04x}")


def escape_texts(texts: Iterable[str], quote: str = "") -> list[str]:
    """R's `encodeString`: control characters spelled out, within `quote` if there is one."""
    texts = list(texts)
    if (unprintable := _unprintable()).search("".join(texts)):
        texts = [unprintable.sub(_escape, text) for text in texts]
    if not quote:
        return texts
    inner = f"\\{quote}"
    return [f"{quote}{text.replace(quote, inner)}{quote}" for text in texts]


def justify_texts(texts: Sequence[str], justify: str = "left", width: int = 0) -> list[str]:
    """R's `format` of texts: like `align_texts`, but a backslash counts as it would be printed."""
    if not _unprintable().search("".join(texts)):
        return align_texts(texts, justify, width)
    shown = escape_texts(texts)
    width = max(width, widest(shown))
    return [
        pad(text, width - display_width(long) + display_width(text), justify)
        for text, long in zip(texts, shown, strict=True)
    ]


def wrap(
    text: str, width: float | None = None, indent: int = 0, exdent: int = 0, prefix: str = ""
) -> list[str]:
    """R's `strwrap`: paragraphs in lines shorter than `width`, each after `prefix`."""
    width = 0.9 * SETTINGS.width if width is None else width
    lines: list[str] = []
    for paragraph in re.split(r"\n[ \t\n]*\n", text):
        line, gap = " " * indent, ""
        for word, space in re.findall(r"([^ \t\n]+)([ \t\n]*)", paragraph):
            if gap and display_width(prefix + line + gap + word) + 1 > width:
                lines.append(line)
                line, gap = " " * exdent, ""
            line += gap + word
            gap = "  " if len(space) > 1 and _SENTENCE_END.search(word) else " "
        lines += [line if gap else "", ""]
    return [prefix + line for line in lines[:-1]]
