"""R's `by`: `tapply` on the rows of a frame, printed group by group."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from pyglmr.base.apply.tapply import tapply
from pyglmr.base.argument_types import Argument
from pyglmr.base.frames.data_frame import as_data_frame
from pyglmr.base.vectors.as_is import is_matrix
from pyglmr.base.vectors.coercion import texts
from pyglmr.base.vectors.containers import Named, entries, is_recursive
from pyglmr.core.argument_types import FunctionLike, RValue
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.lists import List
from pyglmr.core.options import SETTINGS
from pyglmr.core.result import lines
from pyglmr.core.values import item, unpack
from pyglmr.printing.style import marked


class _Groups(List):
    title = ""


@mirrors("base", "by")
def by(
    data: RValue,
    INDICES: Argument,
    FUN: FunctionLike,
    *args: Any,
    simplify: bool = True,
    **kwargs: Any,
) -> Any:
    """`FUN` of the rows in each group. A lone factor is named after its code, or by `Named`."""
    if not isinstance(INDICES, Named):
        INDICES = Named(CallSite("data", "INDICES").as_r("INDICES"), INDICES)
    rows, title = (as_data_frame(data), "INDICES") if is_matrix(data) else (data, INDICES.name)
    factors = entries(INDICES.value if is_recursive(INDICES.value) else {title: INDICES.value})
    results = tapply(rows, factors, FUN, *args, simplify=simplify, **kwargs)
    if not isinstance(results, List):
        return marked(results, r_class="by")
    groups = _Groups(results, results.names)
    groups.title = (factors.names or [""])[0]
    return groups


def _format_blocks(axes: Sequence[pd.Index], results: Iterable[Any], options: Any) -> list[str]:
    headings = [[f"{axis.name or ''}: {label}" for label in texts(axis)] for axis in axes[::-1]]
    text: list[str] = []
    for heading, result in zip(itertools.product(*headings), results, strict=True):
        text += ["-" * int(0.75 * SETTINGS.width) + " ", *heading[::-1], *lines(result, **options)]
    return text[1:]


@lines.register
def _list_lines(value: _Groups, **options: Any) -> list[str]:
    return _format_blocks([pd.Index(value.names, name=value.title)], value, options)


@lines.register("by")
def _array_lines(value: Any, **options: Any) -> list[str]:
    cells: Any = unpack(value)
    return _format_blocks(cells.dimnames, (item(cells, i) for i in range(len(cells))), options)
