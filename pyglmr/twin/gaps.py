"""What stands in a migrated script for the R statements that pyglmr cannot translate."""

from __future__ import annotations

from typing import Any, NoReturn

from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import Unsupported, warn

_SHOWN = 120
_BINARY = "add sub mul truediv floordiv mod pow matmul and or"
_OTHERS = "eq ne lt le gt ge neg pos abs invert bool int float index len iter contains call str"
_USES = f"{_BINARY} {_BINARY.replace(' ', ' r')} radd {_OTHERS} format getitem setitem"


@exported()
class NotMigrated(Unsupported):
    """The result of a statement that was not migrated is needed."""


@exported()
class NotMigratedWarning(UserWarning):
    """A statement that was not migrated was reached, and nothing was run in its place."""


class Placeholder:
    """Can be stored and passed on. Any use raises `NotMigrated`, even a test of its class."""

    def __init__(self, source: str) -> None:
        self._source = source

    def __getattribute__(self, name: str) -> Any:
        return _refuse(self)

    def __repr__(self) -> str:
        return f"<not migrated: {object.__getattribute__(self, '_source')}>"


def _refuse(placeholder: Placeholder, *_: Any, **__: Any) -> NoReturn:
    source = object.__getattribute__(placeholder, "_source")
    raise NotMigrated(f"this needs the result of R code that was not migrated: {source}")


for _use in _USES.split():
    setattr(Placeholder, f"__{_use}__", _refuse)


def abridge(source: str, length: int) -> str:
    """The start of some code, on one line."""
    code = " ".join(source.split())
    return code if len(code) <= length else f"{code[:length]}..."


@exported()
def not_migrated(source: str) -> Any:
    """Warn that the R code `source` has no translation, and stand in for its result."""
    code = abridge(source, _SHOWN)
    warn(NotMigratedWarning(f"not migrated: {code}"))
    return Placeholder(code)
