"""Pieces of Python source. Every string and comment of a script goes through this file."""

from __future__ import annotations

import keyword
import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from pyglmr.migrate.static_types import VALUE, Kind, Shape
from pyglmr.twin.format import is_directive

INDENT = "    "
_ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\", '"': '\\"'}


class Untranslatable(Exception):
    """The statement at hand has no faithful translation. `subject` is the function at fault."""

    def __init__(self, reason: str, subject: str = "") -> None:
        self.reason, self.subject = reason, subject


class Binding(IntEnum):
    """Python's precedences, from the loosest."""

    LAMBDA = auto()
    CONDITIONAL = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    BIT_OR = auto()
    BIT_AND = auto()
    SUM = auto()
    PRODUCT = auto()
    UNARY = auto()
    POWER = auto()
    ATOM = auto()


@dataclass(frozen=True, slots=True)
class Code:
    """A Python expression."""

    text: str
    kind: Kind = VALUE
    binding: Binding = Binding.ATOM
    # The value of a number written out.
    number: float | None = None
    # pandas has combined two columns, and so made what would pass for a named vector.
    stray_names: bool = False
    # pandas may give this condition in pyarrow's logicals, which its other types do not mix with.
    # It will do for the library to read. Any other use takes this form of it.
    stored: Code | None = None

    def __str__(self) -> str:
        return self.text

    def within(self, binding: int) -> str:
        """The text as an operand of something that binds this tightly."""
        return self.text if self.binding >= binding else f"({self.text})"

    @property
    def atom(self) -> str:
        return self.within(Binding.ATOM)

    @property
    def is_deferred(self) -> bool:
        """Whether it is a function, whose code runs only when the library calls it."""
        return self.binding is Binding.LAMBDA or self.kind.shape is Shape.FUNCTION

    @property
    def as_float(self) -> str:
        """A whole number written so that numpy takes it for a double, as R does."""
        return self.text if self.number is None else float_text(self.number)


class _Unpacked(str):
    """A keyword that is told by its identity, since a script may give an argument any name."""


# An argument, and its keyword if it has one.
Passed = tuple[str | None, Code | str]
# The keyword of a mapping that is unpacked with `**`.
UNPACKED = _Unpacked("**")


def float_text(value: float) -> str:
    return repr(float(value)) if math.isfinite(value) else f"np.{value}".replace("np.-", "-np.")


def string(text: str) -> str:
    """A Python literal, on one line whatever the text holds."""

    def escape(character: str) -> str:
        plain = character if character.isprintable() else ascii(character)[1:-1]
        return _ESCAPES.get(character, plain)

    return f'"{"".join(map(escape, text))}"'


def strings(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(string, texts))}]"


def comment(text: str) -> str:
    """A comment that can neither end its line nor pass for a marker."""
    line = "".join(c if c == "\t" or c.isprintable() else " " for c in text).rstrip()
    line = line if line.startswith("#") else f"# {line}".rstrip()
    return f"# {line}" if is_directive(" ".join(line.split())) else line


def is_keyword_argument(name: str) -> bool:
    """Whether Python reads `name=` as that very name."""
    reserved = keyword.iskeyword(name) or name == "__debug__"
    return name.isidentifier() and not reserved and unicodedata.is_normalized("NFKC", name)


def call_text(function: str, arguments: Sequence[Passed]) -> str:
    """A call. Positional arguments come first; names that Python can't spell go in a dict."""
    parts = [str(value) for name, value in arguments if name is None]
    named = [(name, value) for name, value in arguments if name is not None]
    if all(name is UNPACKED or is_keyword_argument(name) for name, _ in named):
        parts += [f"**{value}" if name is UNPACKED else f"{name}={value}" for name, value in named]
    else:
        items = (
            f"**{value}" if name is UNPACKED else f"{string(name)}: {value}"
            for name, value in named
        )
        parts.append(f"**{{{', '.join(items)}}}")
    return f"{function}({', '.join(parts)})"


def helper(name: str, *arguments: Code | str, kind: Kind = VALUE) -> Code:
    """A call of `r.name`."""
    return Code(f"r.{name}({', '.join(map(str, arguments))})", kind)


def drop_stray_names(code: Code) -> Code:
    """The value without the names that pandas may have made up."""
    if not code.stray_names:
        return code
    return helper(
        "unname", code, kind=replace(code.kind, shape=Shape.VECTOR, bare=True, array=False)
    )


def indent_block(lines: Sequence[str]) -> list[str]:
    """The body of a compound statement."""
    has_code = any(line and not line.lstrip().startswith("#") for line in lines)
    return [line and INDENT + line for line in (lines if has_code else [*lines, "pass"])]
