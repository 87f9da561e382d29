"""What a notebook asks beyond its statements: the size of figures, and the code in its prose."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from pyglmr.syntax import Call, Chunk, Constant, Node, Prose, Script, deparse

INLINE = re.compile(r"(?<!`)`(?:r|\{r\}) ([^`]+)`(?!`)")
Inches = tuple[float, float]
USUAL_SIZE: Inches = (7.0, 5.0)
_SMALLEST, _LARGEST = 2.5, 20.0


def with_options(script: Script) -> Iterator[tuple[Prose | Chunk, dict[str, Any]]]:
    """Each block, with its own options over those that `opts_chunk$set` gave before it."""
    defaults: dict[str, Any] = {}
    for block in script.blocks:
        if isinstance(block, Prose):
            yield block, {}
        else:
            yield block, defaults | block.options
            defaults |= _chunk_defaults(script, block)


def _chunk_defaults(script: Script, chunk: Chunk) -> dict[str, Any]:
    if "opts_chunk" not in chunk.text:
        return {}
    return {
        argument.name: _option(argument.value)
        for call in script.statements
        if isinstance(call, Call) and chunk.line <= call.span.line <= chunk.end_line
        if deparse(call.function).endswith("opts_chunk$set")
        for argument in call.arguments
        if argument.name and argument.value
    }


def _option(value: Node) -> Any:
    return value.value if isinstance(value, Constant) else deparse(value)


def figure_size(options: dict[str, Any]) -> Inches:
    """On a smaller page R has no room for its margins, and fails."""
    asked: list[Any] = [options.get(name) for name in ("fig.width", "fig.height")]
    width, height = (
        min(max(float(size), _SMALLEST), _LARGEST) if _is_size(size) else usual
        for size, usual in zip(asked, USUAL_SIZE, strict=True)
    )
    return width, height


def _is_size(value: Any) -> bool:
    return isinstance(value, int | float) and value > 0
