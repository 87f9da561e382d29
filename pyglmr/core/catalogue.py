"""One record for each R function that the library mirrors, and the spelling of R's names.

Formulas, `migrate`, the exports, the reports and the reference all read these records.
"""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypedDict, TypeVar, Unpack

from pyglmr.core import index

F = TypeVar("F", bound=Callable[..., Any])


SideEffect = Literal[
    "random",  # It uses R's random stream.
    "plot",  # It draws on a device, or opens, sets up or closes one.
    "console",  # It prints, asks the user or stops the script.
    "clock",  # It reads the time.
    "file",  # It writes, moves or removes a file.
    "session",  # It changes what other code finds: an option, a variable or a folder.
]
Returns = Literal[
    "double",  # One double, with no name.
    "logical",  # One logical, which may be NA.
    "flag",  # TRUE or FALSE.
    "string",  # One string, never NA.
    "count",  # One integer, zero or more.
    "positive count",
    "count or NULL",
    "doubles",  # A vector or a matrix of them.
    "matrix",  # Doubles that are never a scalar.
    "strings",
    "positions",  # A vector of integers, none larger than a number of rows.
    "flags",  # A vector of logicals with no NA.
    "factor",
    "classed",  # A vector to which Python's operators do not apply, such as dates.
    "table",  # Counts, as `table` gives.
    "frame",
    "list",
    "function",
    "anything",  # It may even be a function.
]
ItemType = Literal["double", "integer", "number", "logical", "string", "factor", "classed"]
Dots = Literal[
    "labels",  # Their names are data, and keep R's spelling, as in `c(a.b = 1)`.
    "columns",  # Labels too, and an argument that has no name is named after its code.
    "graphical",  # `cex` is R's graphical parameter, and not the start of `cex.names`.
    "passed on",  # They go to the function that it calls, as they are.
]
# Finer facts for `migrate`. Few functions need any.
Hint = Literal[
    "cannot fail",  # It neither warns nor fails.
    "data once",  # R computes its `formula` and its `data` once only.
    "formula text",  # It reads a string as a formula, whichever parameter takes it.
    "ignores names",  # The names of its arguments' items change nothing.
    "in order",  # R computes its arguments in the order of its parameters.
    "keeps arguments",  # It may hand an argument back, or keep it for later.
    "keeps names",  # The result has the names of its first argument, and of no other.
    "new frame",  # A frame that it returns is a new one, even if nothing was changed.
    "reads condition",  # It only reads a logical argument, and hands back no part of it.
    "regex",  # It only computes text, from the regular expression in `pattern`.
    "short names",  # The start of a name reaches even the parameters after `...`.
    "watches code",  # It runs its argument under handlers, a clock or a capture of its own.
]


@dataclass(frozen=True, slots=True)
class Mirror:
    """An R function, ours that stands for it, and its traits. Most functions need few traits."""

    package: str
    name: str
    function: Callable[..., Any]
    # Whether a formula may call it. None may that writes a file, or calls another by name.
    # "rowwise" adds that each row of the result depends on that row alone, and "levels" that it
    # makes a factor whose levels depend on the values, or on the range, of its first argument.
    in_formula: bool | Literal["rowwise", "levels"] = False
    # R does not print its value.
    invisible: bool = False
    # What it does besides giving a value.
    effect: SideEffect | None = None
    # What it returns, for any arguments. A `Result` needs none: its return annotation tells.
    returns: Returns | None = None
    # It returns one item of this type for each item of its arguments.
    elementwise: ItemType | None = None
    # The parameters that it looks up in `data`, as it does the variables of its formula.
    in_data: tuple[str, ...] = ()
    # The parameter that takes a function, or a function's name, if it has one.
    calls: str = "FUN"
    # What the arguments of its `...` are.
    dots: Dots | None = None
    # Other packages that offer the same function under this name.
    also_in: tuple[str, ...] = ()
    hints: tuple[Hint, ...] = ()


class Traits(TypedDict, total=False):
    """The keywords of `mirrors`. `Mirror` says what each means."""

    in_formula: bool | Literal["rowwise", "levels"]
    invisible: bool
    effect: SideEffect
    returns: Returns
    elementwise: ItemType
    in_data: tuple[str, ...]
    calls: str
    dots: Dots
    also_in: tuple[str, ...]
    hints: tuple[Hint, ...]


# By package and name. Filled as modules are imported: use `find_mirror` or `all_mirrors`.
MIRRORS: dict[tuple[str, str], Mirror] = {}
# The module and the attribute of each public name that is not a mirror's own.
EXPORTS: dict[str, tuple[str, str]] = {}


def mirrors(package: str, *names: str, **traits: Unpack[Traits]) -> Callable[[F], F]:
    """Declare that a function is R's `package::name`, for each of `names`, and make it public.

    A function that stands for those of several packages takes one decorator for each.
    """

    def declare(function: F) -> F:
        for name in names:
            MIRRORS[package, name] = Mirror(package, name, function, **traits)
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
