"""The text of a script's files."""

from __future__ import annotations

import math
import re
from pathlib import Path

from pyglmr.core.conditions import PyglmrError
from pyglmr.syntax.parser import MAX_CHARACTERS


def read_text(path: Path) -> str:
    """A file in UTF-8, UTF-16 or Windows-1252, with newlines alone at the end of its lines."""
    from charset_normalizer import from_bytes

    try:
        with path.open("rb") as file:
            data = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise PyglmrError(f"cannot open file '{path}': {error.strerror}") from None
    if len(data) > MAX_CHARACTERS:
        raise PyglmrError(f"'{path}' is larger than the limit of {MAX_CHARACTERS:,} bytes")
    readings = from_bytes(data, threshold=math.inf, cp_isolation=["utf_8", "utf_16", "cp1252"])
    # Code is untidy text, and by tidiness alone Windows-1252 can outrank valid UTF-8.
    text = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if text is None:
        raise PyglmrError(f"'{path}' is not text in UTF-8, UTF-16 or Windows-1252")
    return re.sub(r"\r\n?", "\n", str(text))
