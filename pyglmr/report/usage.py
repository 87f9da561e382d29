"""Which of pyglmr's functions each cell of a twin exercises."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import pyglmr
from pyglmr.core.catalogue import all_mirrors
from pyglmr.parity.statements import Statement
from pyglmr.twin.format import Cell

_COMMENT = re.compile(r"(?m)^\s*#.*")
_CALLED = re.compile(r"\br\.(\w+)")
_WORD = re.compile(r"[\w.]+")
_STRING = re.compile(r""""[^"\n]*"|'[^'\n]*'""")


@dataclass(frozen=True, slots=True)
class Function:
    name: str
    # None, and no R names, for a helper that stands for no function of R.
    package: str | None
    r_names: tuple[str, ...]


@cache
def public_functions() -> dict[str, Function]:
    found, declared = {}, all_mirrors()
    values = {name: getattr(pyglmr, name) for name in sorted(dir(pyglmr))}
    for name, value in values.items():
        mirrors = [mirror for mirror in declared if mirror.function is value]
        if mirrors or (callable(value) and not isinstance(value, type)):
            package = mirrors[0].package if mirrors else None
            found[name] = Function(name, package, tuple(dict.fromkeys(one.name for one in mirrors)))
    return found


@cache
def _by_r_name() -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for function in public_functions().values():
        for r_name in function.r_names:
            names.setdefault(r_name, []).append(function.name)
    return names


def find_exercised(statements: Iterable[Statement], cell: Cell) -> set[str]:
    """The functions that a cell names as `r.name`, or in a string as R does: `poly(x, 2)` in a
    formula, or `family="binomial"`."""
    code = _COMMENT.sub("", cell.code)
    in_r = {name for statement in statements for name in statement.symbols}
    quoted = {word for text in _STRING.findall(code) for word in _WORD.findall(text)}
    by_string = {name for word in quoted & in_r for name in _by_r_name().get(word, ())}
    called = set(_CALLED.findall(code)) & public_functions().keys()
    # `show` and `print` are one function under two names.
    aliases = (public_functions()[name].r_names for name in called)
    return (
        by_string | called | {one for names in aliases if names for one in _by_r_name()[names[0]]}
    )
