"""Text for a stream that may lack some characters, as a pipe on Windows does."""

from __future__ import annotations

import codecs
import io
import sys
from typing import TextIO

# The signs that pyglmr itself prints, as R's packages write them where there is no Unicode.
_PLAIN_SIGNS = {"ℹ": "i", "×": "x", "…": "~", "‘": "'", "’": "'", "“": '"', "”": '"'}
# The name of the error handler, for `encode` and `reconfigure`.
SPELL_OUT = "pyglmr.spell_out"


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """Other characters appear as in R, by their number: `<U+03B2>`."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    lacking = error.object[error.start : error.end]
    return "".join(_PLAIN_SIGNS.get(one, f"<U+{ord(one):04X}>") for one in lacking), error.end


codecs.register_error(SPELL_OUT, _spell_out)


def write_to(stream: TextIO, text: str) -> None:
    """Write `text`, and spell out the characters that the stream's encoding lacks."""
    try:
        stream.write(text)
    except UnicodeEncodeError:
        stream.write(text.encode(stream.encoding, SPELL_OUT).decode(stream.encoding))


def spell_out_on_standard_streams() -> None:
    """For a program of our own: make all its output spell out what a pipe cannot encode."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.encoding.lower().startswith("utf"):
            stream.reconfigure(errors=SPELL_OUT)
