"""Bytes of a string that are not UTF-8, which R keeps as they are and prints as `\\xe9`.

Each is held as a character of Unicode's last private plane, since pyarrow refuses surrogates.
"""

from __future__ import annotations

import codecs
import re

_FIRST = 0x10FE00
STRAY_BYTES = f"{chr(_FIRST + 0x80)}-{chr(_FIRST + 0xFF)}"
_STRAY = re.compile(f"[{STRAY_BYTES}]")
_AS_SURROGATES = {_FIRST + byte: 0xDC00 + byte for byte in range(0x80, 0x100)}
# The name of the error handler, for `decode`.
KEEP_BYTES = "pyglmr.keep_bytes"


def _keep_bytes(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return "".join(chr(_FIRST + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error(KEEP_BYTES, _keep_bytes)


def has_stray_bytes(text: str) -> bool:
    return not text.isascii() and _STRAY.search(text) is not None


def encode_with_bytes(text: str) -> bytes:
    """UTF-8, in which each stray byte is itself again."""
    if not has_stray_bytes(text):
        return text.encode()
    return text.translate(_AS_SURROGATES).encode(errors="surrogateescape")


def spell_stray_bytes(text: str) -> str:
    return encode_with_bytes(text).decode(errors="backslashreplace")
