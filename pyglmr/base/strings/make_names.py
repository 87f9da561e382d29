"""Names that R's parser accepts, and names that do not repeat."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from pyglmr.base.vectors.coercion import coerce, strings
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import unpack
from pyglmr.syntax import is_syntactic

_GOOD_START = re.compile(r"[^\W\d_]|\.(?!\d)")
_FORBIDDEN = re.compile(r"[^\w.]|[²³¹¼½¾]")


def unique_names(names: Iterable[str], sep: str = ".") -> list[str]:
    """Each repeat gets the first number that gives a name not in use."""
    result = list(names)
    in_use = set(result)
    if len(in_use) == len(result):
        return result
    last: dict[str, int] = {}
    for place, name in enumerate(result):
        if (number := last.get(name)) is None:
            last[name] = 0
            continue
        while (candidate := f"{name}{sep}{(number := number + 1)}") in in_use:
            pass
        last[name], result[place] = number, candidate
        in_use.add(candidate)
    return result


def _syntactic(name: str) -> str:
    name = _FORBIDDEN.sub(".", name if _GOOD_START.match(name) else f"X{name}")
    return name if is_syntactic(name) or name == "..." else f"{name}."


def syntactic_names(names: Iterable[str], unique: bool = True) -> list[str]:
    """Names that were valid already come first in the choice of unique ones."""
    given = list(names)
    valid = [_syntactic(name) for name in given]
    if unique:
        order = sorted(range(len(given)), key=lambda place: valid[place] != given[place])
        for place, name in zip(order, unique_names(valid[i] for i in order), strict=True):
            valid[place] = name
    return valid


@mirrors("base", "make.names", in_formula=True)
def make_names(names: VectorLike, unique: bool = False) -> Any:
    """The names as R's parser accepts them: a dot for each other character, an X before a digit."""
    vector = coerce(unpack(names), "character")
    return np.array(
        syntactic_names(np.where(vector.missing, "NA", vector.data).tolist(), unique), object
    )


@mirrors("base", "make.unique", in_formula=True)
def make_unique(names: VectorLike, sep: str = ".") -> Any:
    """The names, with `sep` and a number added to each repeat: a, a.1, a.2."""
    if unpack(names).kind != "character":
        raise PyglmrError("'names' must be a character vector")
    return np.array(unique_names(strings(names), sep), object)
