"""The arguments of R's `print`, and the values that print in a way of their own."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from pyglmr.core.conditions import Unsupported, suggestion
from pyglmr.core.options import SETTINGS
from pyglmr.core.result import Displayed, lines


@dataclass(frozen=True, slots=True)
class Style:
    """None leaves the choice to the class of what is printed."""

    digits: int | None = None
    quote: bool | None = None
    right: bool | None = None
    na_print: str | None = None
    zero_print: str = "0"
    print_gap: int = 1
    max: int | None = None
    width: int | None = None
    row_names: bool = True
    max_levels: int | None = None

    @classmethod
    def of(cls, options: dict[str, Any]) -> Style:
        known = cls.__slots__
        if name := next((name for name in options if name not in known), None):
            raise Unsupported(f"print has no argument '{name}' here{suggestion(name, known)}")
        # R's counts are often doubles.
        counts: dict[str, Any] = {
            name: int(value) for name, value in options.items() if isinstance(value, float)
        }
        return cls(**options | counts)

    def preferring(self, **defaults: Any) -> Style:
        """The same, with a class's own defaults wherever the caller made no choice."""
        unset = {name: value for name, value in defaults.items() if getattr(self, name) is None}
        return replace(self, **unset)

    @property
    def most(self) -> int:
        return SETTINGS.max_print if self.max is None else self.max

    def shown(self, count: int) -> int:
        """How many of a vector's items are printed: R never omits just one."""
        return count if count <= self.most + 1 else self.most


# The arguments of the print methods that scripts shorten.
_PRINT_ARGUMENTS = (*Style.__slots__, "signif_stars", "signif_legend", "correlation", "dig_tst")


def with_full_names(options: dict[str, Any]) -> dict[str, Any]:
    """R takes the start of an argument's name for the whole: `signif.st` is `signif.stars`."""

    def complete(name: str) -> str:
        started = [known for known in _PRINT_ARGUMENTS if known.startswith(name)]
        # `n` is a tibble's own argument, and not the start of `na_print`.
        return started[0] if len(started) == 1 and name != "n" else name

    return {complete(name): value for name, value in options.items()}


class _PrintedAsR(Displayed):
    """Python's `print` gives R's text for this value. What is computed from it is plain pandas."""

    def __repr__(self) -> str:
        return "\n".join(lines(self))


class RSeries(_PrintedAsR, pd.Series):
    """A Series that prints R's text."""


class RFrame(_PrintedAsR, pd.DataFrame):
    """A DataFrame that prints R's text."""


def marked(value: pd.Series | pd.DataFrame, **attrs: Any) -> Any:
    """The same data with more `attrs`, as a value that prints R's text.

    `r_class="anova"` puts that class in front, and so chooses `@lines.register("anova")`.
    """
    result = (RSeries if isinstance(value, pd.Series) else RFrame)(value)
    result.attrs = value.attrs | attrs
    return result
