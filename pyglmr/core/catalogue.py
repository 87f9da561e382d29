"""One record for each R function that the library mirrors, and the spelling of R's names.

Formulas, `migrate`, the exports, the reports and the reference all read these records.
"""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from pyglmr.core import index

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True, slots=True)
class Mirror:
    package: str
    name: str
    function: Callable[..., Any]
    # Whether a formula may call it. None may that writes a file, or calls another by name.
    in_formula: bool = False
    # Whether it uses R's random stream.
    draws: bool = False


# By package and name. Filled as modules are imported: use `find_mirror` or `all_mirrors`.
MIRRORS: dict[tuple[str, str], Mirror] = {}
# The module and the attribute of each public name that is not a mirror's own.
EXPORTS: dict[str, tuple[str, str]] = {}


def mirrors(
    package: str, *names: str, in_formula: bool = False, draws: bool = False
) -> Callable[[F], F]:
    """Declare that a function is R's `package::name`, for each of `names`, and make it public."""

    def declare(function: F) -> F:
        for name in names:
            MIRRORS[package, name] = Mirror(package, name, function, in_formula, draws)
        return function

    return declare


def exported(name: str | None = None) -> Callable[[F], F]:
    """Make public a function or class that R lacks, or give a function a second `name`."""

    def declare(value: F) -> F:
        EXPORTS[name or value.__name__] = (value.__module__, value.__name__)
        return value

    return declare


def export_constants(module: str, *names: str) -> None:
    EXPORTS.update({name: (module, name) for name in names})


def public_name(function: Callable[..., Any]) -> str:
    """`sum_` is `r.sum`: only a keyword of Python's keeps its final underscore."""
    bare = function.__name__.removesuffix("_")
    return function.__name__ if keyword.iskeyword(bare) else bare


def r_names() -> list[str]:
    return list(index.rows(index.R_FUNCTION))


@cache
def find_mirror(name: str, package: str | None = None) -> Mirror | None:
    """The record of the R function of that name: in `package`, or else in the first that has it."""
    index.load(index.R_FUNCTION, name)
    packages = (one for _, one in index.rows(index.R_FUNCTION).get(name, ()))
    return MIRRORS.get((package or next(packages, ""), name))


def all_mirrors() -> list[Mirror]:
    index.load_all()
    return list(MIRRORS.values())


def argument_name(r_name: str) -> str:
    """`se.fit` gives `se_fit`, `Sigma` stays, and `from` gives `from_`."""
    name = r_name.replace(".", "_")
    return f"{name}_" if keyword.iskeyword(name) else name


@cache
def snake_case(r_name: str) -> str:
    """The name of a function or a field: `stepAIC` gives `step_aic`, `y.values` `y_values`."""
    return argument_name(re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", r_name).lower())
