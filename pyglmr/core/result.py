"""Objects that print R's text."""

from __future__ import annotations

from typing import Any, ClassVar

from pyglmr.core.catalogue import snake_case
from pyglmr.core.conditions import Unsupported
from pyglmr.core.generics import generic


@generic
def lines(value: Any, **options: Any) -> list[str]:
    """The lines that R's `print(value, ...)` writes, without their newlines.

    `printing` registers the plain values, and each result's text file registers its class.
    """
    raise NotImplementedError(type(value))


@generic
def html(value: Any) -> str | None:
    """What a notebook shows in place of `lines`, or None if the text is as good."""
    raise NotImplementedError(type(value))


class Displayed:
    """A value that shows its tables as HTML in a notebook."""

    def _repr_html_(self) -> str | None:
        return html(self)

    def _repr_markdown_(self) -> str | None:
        """For PDF and Word, Quarto would keep the HTML's tables and drop the text around them."""
        if html(self) is None:
            return None
        text = repr(self).strip("\n")
        fence = "`" * max(3, text.count("`") + 1)
        return f"{fence}{{.text shortcodes=false}}\n{text}\n{fence}"


class Result(Displayed):
    """An R object with a class: a fit, a test, a summary.

    `r_class` is R's `class()`. `r_fields` holds R's names of the fields that `$` and `@` reach
    and that `verify` compares; each is the attribute of the same name in snake_case.
    A dataclass that derives from this one takes `repr=False`.
    """

    r_class: ClassVar[tuple[str, ...]]
    r_fields: ClassVar[tuple[str, ...]] = ()
    # Whether R's `print` writes no newline after its last line.
    leaves_line_open: ClassVar[bool] = False

    @property
    def r_names(self) -> tuple[str, ...]:
        """R's `names()`, which may list fields that we lack or do not compare."""
        return self.r_fields

    def field(self, r_name: str) -> Any:
        """The field that R calls `r_name`."""
        if r_name not in self.r_fields and not hasattr(self, snake_case(r_name)):
            raise Unsupported(f"pyglmr's {self.r_class[0]} has no field '{r_name}'")
        return getattr(self, snake_case(r_name))

    def with_field(self, r_name: str, value: Any) -> Result:
        """R's `x$name <- value`: another object, in which that field is changed."""
        raise Unsupported(f"changing a field of a {self.r_class[0]} object")

    def __repr__(self) -> str:
        return "\n".join(lines(self))
