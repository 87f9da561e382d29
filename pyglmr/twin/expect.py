"""What a twin takes for granted of a data file."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import Unsupported
from pyglmr.core.values import unpack

_HELD = {"integer": "numbers", "double": "numbers", "character": "text", "logical": "logicals"}


@exported()
def expect(
    data: pd.DataFrame,
    *,
    numbers: Sequence[str] = (),
    text: Sequence[str] = (),
    logicals: Sequence[str] = (),
) -> pd.DataFrame:
    """Check that these columns hold finite numbers, text or logicals, or NA, and return `data`.

    Python's operators then mean on them what R's do.
    """
    for wanted, names in (("numbers", numbers), ("text", text), ("logicals", logicals)):
        for name in names:
            if (held := _describe_column(data, name)) not in (f"holds {wanted}", None):
                raise Unsupported(
                    f"the column '{name}' held {wanted} when this script was migrated, and now"
                    f" {held}: correct the data, or migrate the script again"
                )
    return data


def _describe_column(data: pd.DataFrame, name: str) -> str | None:
    if name not in data.columns:
        return "is absent"
    vector = unpack(data[name])
    values = vector.data if vector.na is None else vector.data[~vector.na]
    if not len(values):
        return None
    if vector.attributes.get("class") or vector.kind == "factor":
        return "holds dates or a factor"
    if vector.kind == "double" and not np.isfinite(values).all():
        return "holds NaN or Inf"
    return f"holds {_HELD[vector.kind]}"
