"""Which R function each of ours stands for, and how R's names are spelled in Python."""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True, slots=True)
class Mirror:
    package: str
    name: str
    function: Callable[..., Any]


# Filled as folders are imported. Formulas, `migrate`, the reports and the docs all read it.
MIRRORS: dict[str, Mirror] = {}


def mirrors(package: str, *names: str) -> Callable[[F], F]:
    """Declare that a function is R's `package::name`, for each of `names`."""

    def declare(function: F) -> F:
        MIRRORS.update({name: Mirror(package, name, function) for name in names})
        return function

    return declare


def argument_name(r_name: str) -> str:
    """`se.fit` gives `se_fit`, `Sigma` stays, and `from` gives `from_`."""
    name = r_name.replace(".", "_")
    return f"{name}_" if keyword.iskeyword(name) else name


@cache
def snake_case(r_name: str) -> str:
    """The name of a function or a field: `stepAIC` gives `step_aic`, `y.values` `y_values`."""
    return argument_name(re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", r_name).lower())
