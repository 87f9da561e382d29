"""Data typed into a script keep to a few lines. A formatter gives each item a line of its own."""

from __future__ import annotations

import ast
import itertools
import re

_ITEM = re.compile(r' +(?:-?\d[\d.e+-]*|"[^"\\]*"|True|False|r\.NA),')
_FEWEST_ITEMS = 10
_KEEP_LAYOUT = "  # fmt: skip"


def pack_literals(code: str, line_length: int) -> str:
    """Formatted code, with its long runs of constants filled into whole lines."""
    lines = code.split("\n")
    runs = itertools.groupby(lines, lambda line: bool(_ITEM.fullmatch(line)))
    if not any(is_item and len(list(run)) >= _FEWEST_ITEMS for is_item, run in runs):
        return code
    statements = [
        node
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.Assign | ast.Expr | ast.Return)
    ]
    for node in sorted(statements, key=lambda node: -node.lineno):
        span = slice(node.lineno - 1, node.end_lineno)
        if (packed := _pack(lines[span], line_length)) != lines[span]:
            lines[span] = [*packed[:-1], packed[-1] + _KEEP_LAYOUT]
    return "\n".join(lines)


def _pack(lines: list[str], line_length: int) -> list[str]:
    packed: list[str] = []
    for is_item, group in itertools.groupby(lines, lambda line: bool(_ITEM.fullmatch(line))):
        first, *others = group
        packed.append(first)
        fills = is_item and len(others) + 1 >= _FEWEST_ITEMS
        for line in others:
            if fills and len(longer := f"{packed[-1]} {line.lstrip()}") <= line_length:
                packed[-1] = longer
            else:
                packed.append(line)
    return packed
