"""Vectors that a function pairs by position, though their labels tell another order."""

from __future__ import annotations

from collections.abc import Mapping

import pandas as pd

from pyglmr.core.departures import REORDERED_ROWS
from pyglmr.core.vector import Vector


def is_reordered(labels: pd.Index, others: pd.Index) -> bool:
    """Whether two indexes hold the same labels in different orders."""
    if len(labels) != len(others) or labels.nlevels != others.nlevels:
        return False
    if labels.is_(others) or labels.equals(others):
        return False
    return bool(labels.isin(others).all() and others.isin(labels).all())


def refuse_reordered(arguments: Mapping[str, object]) -> None:
    """Stop if two of these arguments, given by name, hold the same rows in different orders."""
    if not REORDERED_ROWS.active:
        return
    seen: dict[str, pd.Index] = {}
    for name, value in arguments.items():
        if (labels := _row_labels(value)) is None:
            continue
        for earlier, others in seen.items():
            if is_reordered(labels, others):
                REORDERED_ROWS.refuse(
                    f"'{name}' has the rows of '{earlier}' in another order: line them up with "
                    ".loc or sort_index(), or pass plain arrays to pair them by position"
                )
        seen[name] = labels


def _row_labels(value: object) -> pd.Index | None:
    if isinstance(value, Vector):
        return value.dimnames[0] if value.dimnames else value.index
    return value.index if isinstance(value, pd.Series | pd.DataFrame) else None
