"""Text in R's order: Unicode's root collation, from ICU as in R."""

from __future__ import annotations

from collections.abc import Iterable

import icu

sort_key = icu.Collator.createInstance(icu.Locale.getRoot()).getSortKey


def collate(texts: Iterable[str]) -> list[str]:
    return sorted(texts, key=sort_key)
