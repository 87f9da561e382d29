"""`--map OLD=NEW`, which replaces the start of a path or an address in a script and its twin."""

from __future__ import annotations

from collections.abc import Mapping


def mapped(text: str, maps: Mapping[str, str]) -> str:
    """`text` with the longest of the prefixes in `maps` replaced."""
    old = max((old for old in maps if old and text.startswith(old)), key=len, default=None)
    return text if old is None else maps[old] + text[len(old) :]


def remap_path(text: str, maps: Mapping[str, str]) -> str:
    """A string of either side, under `--map`. One that `migrate` has mapped already stays."""
    if not maps or any(text.startswith(new) and new.startswith(old) for old, new in maps.items()):
        return text
    return mapped(text, maps)
