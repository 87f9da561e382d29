"""What a script's calls of `Sys.setlocale` change in its results."""

from __future__ import annotations

from collections.abc import Iterator

from pyglmr.syntax import Call, Node, walk
from pyglmr.syntax.queries import argument, is_call, text_of

_C_LOCALES = ("C", "POSIX")


def _read_choices(node: Node) -> Iterator[tuple[str, str | None]]:
    """The category and the locale of each call. None is a locale that is computed."""
    for part in walk(node):
        if isinstance(part, Call) and is_call(part, "Sys.setlocale"):
            placed = (one.value for one in part.arguments if not one.name)
            category = argument(part, "category") or next(placed, None)
            locale = argument(part, "locale") or next(placed, None)
            yield text_of(category) or "LC_ALL", text_of(locale) if locale else ""


def changes_language_of_dates(node: Node) -> bool:
    return any(
        category in ("LC_ALL", "LC_TIME")
        and locale not in _C_LOCALES
        and not (locale or "").lower().startswith("en")
        for category, locale in _read_choices(node)
    )


def find_locale_options(node: Node) -> dict[str, str]:
    """pyglmr's options for the statement. Only the C locale treats text otherwise than the rest."""
    found = {}
    for category, locale in _read_choices(node):
        if category in ("LC_ALL", "LC_COLLATE"):
            found["LC_COLLATE"] = "C" if locale in _C_LOCALES else ""
        if category in ("LC_ALL", "LC_CTYPE"):
            found["LC_CTYPE"] = "C" if locale in _C_LOCALES else ""
    return found
