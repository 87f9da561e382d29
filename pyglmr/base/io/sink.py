"""R's `sink`: printed text sent to a file."""

from __future__ import annotations

import io
import sys
from typing import TextIO

from pyglmr.base.argument_types import PathLike
from pyglmr.base.io.sources import location
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported, match_arg, warn
from pyglmr.core.safe_writes import expand_path, write_text
from pyglmr.core.streams import write_to
from pyglmr.core.vector import Integer


class _Diversion(io.TextIOBase):
    """Stands for standard output. Text reaches the file at once, so a failure loses none."""

    def __init__(self, file: str, former: TextIO, split: bool) -> None:
        # The working folder may change before the diversion ends.
        self.path, self.former, self.split = expand_path(file).absolute(), former, split

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if text:
            write_text(text, self.path, append=True)
        if self.split:
            write_to(self.former, text)
        return len(text)


_DIVERSIONS: list[_Diversion] = []


@mirrors("base", "sink", invisible=True, effect="file")
def sink(
    file: PathLike | None = None, append: bool = False, type: str = "output", split: bool = False
) -> None:
    """Send all that is printed to `file`, or with no file end the last such diversion.

    With `split`, the text also goes where it went before. Messages and warnings are not diverted.
    """
    if match_arg(type, ("output", "message"), "type") == "message":
        raise Unsupported("sink diverts printed text, and not messages")
    if file is not None:
        write_text("", location(file), append)
        _DIVERSIONS.append(_Diversion(location(file), sys.stdout, split))
        sys.stdout = _DIVERSIONS[-1]
    elif _DIVERSIONS:
        sys.stdout = _DIVERSIONS.pop().former
    else:
        warn("no sink to remove")


@mirrors("base", "sink.number", returns="count")
def sink_number() -> Integer:
    """Count the diversions that `sink` has started and not ended."""
    return Integer(len(_DIVERSIONS))
