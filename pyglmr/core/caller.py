"""The user's side of a call: its frame, and the source of its arguments.

The package `executing` finds a call's source too, but it needs the live frame and indexes the whole
file. It took 0.1 ms for each call in a script, which is as long as a small fit. Here a call only
notes its position, and that one expression is parsed if it is ever printed.
"""

from __future__ import annotations

import ast
import itertools
import linecache
import os
import re
import sys
from functools import cached_property, lru_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

_PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"
# Once the bridge is open, each of the user's calls passes through this file.
_GUARDS = str(Path(_PACKAGE, "twin", "bridge", "forwarding.py"))
# rpy2 calls us back when R asks for something through the bridge.
_GO_BETWEENS = ("functools", "contextlib", "rpy2")


def caller() -> tuple[FrameType, int]:
    """The nearest frame outside pyglmr, and how many frames above the asker's it lies."""
    frame, depth = sys._getframe(1), 0
    while frame.f_back and (
        frame.f_code.co_filename.startswith(_PACKAGE)
        or str(frame.f_globals.get("__name__")).partition(".")[0] in _GO_BETWEENS
    ):
        frame, depth = frame.f_back, depth + 1
    return frame, depth


def is_users(frame: FrameType) -> bool:
    """Whether a call from this frame is one that the user wrote, and not one of pyglmr's."""
    while frame.f_back and frame.f_code.co_filename == _GUARDS:
        frame = frame.f_back
    return frame is caller()[0]


def _unparse(code: ast.expr) -> str:
    """`ast.unparse` prefers single quotes; R and most Python code have double ones."""
    constants = (node.value for node in ast.walk(code) if isinstance(node, ast.Constant))
    quoting = any(isinstance(text, str) and {"'", '"'} & set(text) for text in constants)
    return ast.unparse(code) if quoting else ast.unparse(code).replace("'", '"')


@lru_cache(maxsize=256)
def _read_arguments(code: CodeType, file: str, offset: int) -> tuple[list[str], dict[str, str]]:
    """The source of a call's positional and named arguments, which a loop asks for many times."""
    first, last, start, end = next(itertools.islice(code.co_positions(), offset // 2, None))
    if first is None or last is None:
        return [], {}
    lines = [linecache.getline(file, n).encode() for n in range(first, last + 1)]
    lines[-1] = lines[-1][:end]
    lines[0] = lines[0][start:]
    try:
        call = ast.parse(b"(" + b"".join(lines) + b")", mode="eval").body
    except (SyntaxError, ValueError):
        return [], {}
    if not isinstance(call, ast.Call):
        return [], {}
    named = {keyword.arg: _unparse(keyword.value) for keyword in call.keywords if keyword.arg}
    return [_unparse(value) for value in call.args], named


class CallSite:
    """Where the user called us from, for the lines that echo code (`Call:`, `data:`).

    Creating one costs a microsecond and keeps no variable alive: the source is read only
    when it is asked for. `parameters` names the function's positional parameters, in order.
    """

    def __init__(self, *parameters: str) -> None:
        frame, _ = caller()
        self._parameters = parameters
        self._place: tuple[CodeType, int] = (frame.f_code, frame.f_lasti)

    @cached_property
    def arguments(self) -> dict[str, str]:
        """The source of each argument by parameter; empty when the source is not at hand."""
        code, offset = self._place
        placed, named = _read_arguments(code, code.co_filename, offset)
        return dict(zip(self._parameters, placed, strict=False)) | named

    def source(self, parameter: str) -> str:
        """What the user wrote for `parameter`, or else its name."""
        return self.arguments.get(parameter, parameter)

    def as_r(self, parameter: str) -> str:
        """The same, spelled as in R: `r.log(d["x"])` is `log(d$x)`."""
        source = re.sub(r'r\.field\((\w+), "([\w.]+)"\)', r"\1$\2", self.source(parameter))
        source = re.sub(r'r\.in_r\("([\w.]+)"\)', r"\1", source)
        unqualified = re.sub(r"(?<![\w.])r\.(?=\w+\()", "", source)
        return re.sub(r'\["([\w.]+)"\]', r"$\1", unqualified)

    def __getstate__(self) -> dict[str, Any]:
        return {"arguments": self.arguments}
