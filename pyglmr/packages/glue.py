"""glue: values put into a template of text."""

from __future__ import annotations

import itertools
import re
from typing import Any

import numpy as np

from pyglmr.base.strings.paste_cat import paste0
from pyglmr.base.vectors.coercion import on_rows
from pyglmr.base.vectors.names_dims import length
from pyglmr.core.argument_types import RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.classed_arrays import GLUE
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Vector
from pyglmr.packages.tidyselect import Quoted

_FIELD = re.compile(r"(\{\{|\}\}|\{\w*\})")


def _trim(template: str) -> str:
    """The template without its first and last line breaks, nor the indent that its lines share."""
    if "\n" not in template:
        return template
    first, *rest = template.lstrip(" \t").split("\n")
    indent = min((len(line) - len(line.lstrip(" \t")) for line in rest if line.strip()), default=0)
    rest = [line[indent:] if len(line) >= indent else line for line in rest]
    if not rest[-1].strip(" \t"):
        rest.pop()
    return "\n".join([first, *rest] if first else rest).replace("\\\n", "")


@mirrors("glue", "glue")
@mirrors("stringr", "str_glue")
def glue(template: str, /, *args: RValue, **kwargs: RValue) -> Any:
    """Fill each `{}` of `template` with the next argument, and each `{name}` with that keyword.

    Vectors give one text for each item. `{{` and `}}` stand for braces. Nothing is run as code.
    """
    parts: list[Any] = []
    positions = itertools.count()
    given: dict[int | str, Any] = {**dict(enumerate(args)), **kwargs}  # type: ignore[dict-item]
    for is_field, piece in zip(itertools.cycle((False, True)), _FIELD.split(_trim(template))):
        if not is_field or piece in ("{{", "}}"):
            parts.append(piece[0] if is_field else piece)
        elif (key := piece[1:-1] or next(positions)) in given:
            parts.append(str(given[key]) if isinstance(given[key], Quoted) else given[key])
        else:
            raise PyglmrError(f"glue is given no value for {piece}")
    sizes = set(map(length, parts)) - {1}
    if len(sizes) > 1 and 0 not in sizes:
        raise PyglmrError(f"Variables must be length 1 or {max(sizes)}")
    texts = np.zeros(0, object) if 0 in sizes else unpack(paste0(*parts)).data
    result = pack(Vector(texts, attributes={"class": GLUE}, scalar=not sizes))
    return on_rows(result, *parts) if sizes else result
