"""R's `options`."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, suggestion


@dataclass(slots=True)
class Settings:
    strict_r: bool = False
    digits: int = 7
    scipen: int = 0
    width: int = 80
    max_print: int = 99999
    show_signif_stars: bool = True
    contrasts: tuple[str, str] = ("contr.treatment", "contr.poly")
    na_action: str = "na.omit"
    # Of the labels on plots: "en" or "fr".
    language: str = "en"


SETTINGS = Settings()

_RANGES = {
    "digits": range(23),
    "scipen": range(-9, 10000),
    "width": range(10, 10001),
    "max_print": range(1, 2**31),
}


class Previous(dict[str, Any]):
    """The values that `options` replaced. Leaving a `with` block puts them back."""

    def __enter__(self) -> Previous:
        return self

    def __exit__(self, *_: object) -> None:
        options(self)


def _checked(name: str, value: Any) -> Any:
    if name not in Settings.__slots__:
        raise Unsupported(f"pyglmr has no option '{name}'{suggestion(name, Settings.__slots__)}")
    if name in _RANGES:
        allowed = _RANGES[name]
        if not allowed[0] <= value <= allowed[-1]:
            raise PyglmrError(
                f"invalid '{name}' parameter, allowed {allowed[0]}...{allowed[-1]}: got {value}"
            )
        return int(value)
    return tuple(value) if name == "contrasts" else value


@mirrors("base", "options")
def options(previous: dict[str, Any] | None = None, /, **changes: Any) -> Previous:
    """Set options for the whole process, or for a `with` block. With none, list them all.

    `strict_r=True` turns off every departure from R.
    """
    changes = {name: _checked(name, value) for name, value in ((previous or {}) | changes).items()}
    current = asdict(SETTINGS)
    for name, value in changes.items():
        setattr(SETTINGS, name, value)
    return Previous({name: current[name] for name in changes or current})
